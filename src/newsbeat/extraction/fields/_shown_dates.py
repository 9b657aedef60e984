"""The dates that a page shows its readers, each with the evidence of its place, its markup and the words beside it."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import replace
from datetime import date
from functools import cached_property
from itertools import islice
from math import log

from newsbeat.extraction._document import Document
from newsbeat.extraction._ranking import Candidate
from newsbeat.extraction.dates._labels import has_an_update, is_label, is_publication, is_today, is_update
from newsbeat.extraction.dates._moment import Conventions, Moment
from newsbeat.extraction.dates._parsing import find_dates, parse_date
from newsbeat.extraction.fields._declared_dates import Mention
from newsbeat.extraction.fields._names import ANNOUNCED
from newsbeat.extraction.page import _hints as hint
from newsbeat.extraction.page._headline import FAR_ABOVE, text_of
from newsbeat.extraction.page._outline import HEADINGS, Block, Box, HintedElement
from newsbeat.markup import Node

Evidence = dict[str, float]

_VALUE_ATTRIBUTES = ("datetime", "content", "data-datetime", "data-timestamp", "data-date", "data-time", "title")
_SET_OFF = re.compile(r"\d\s*[-–—|:.]\s").search
_LIST_OF_TAGS = re.compile(r", .*, |^(?:posted|filed|tags?|categor|veröffentl|abgelegt)", re.I).search
_DATELINE = re.compile(r"\(|(?:[A-ZА-Я][\w./-]+ ?){1,3}(?:, (?:den |le )?|\()").fullmatch
_ONE_WORD = re.compile(r"[a-zà-ÿа-я'’іїє-]+,? ", re.I).fullmatch  # such as a long name of a weekday
_RELEASE = re.compile(r"press|release|mitteilung|meldung|communiqué|comunicad|comunicato|bericht", re.I).search
_RUN_TOGETHER = re.compile(r"[a-z][A-Z][a-z]{2,8}\.? \d|[ /.]20\d{3}").search
_FIGURE = re.compile(r"[\d年]").search
_NUMBERS = re.compile(r"\d+(?::\d+)*").findall
_HAS_A_YEAR = re.compile(r"20\d\d").search
_OF_A_DATE = hint.DATE | hint.UPDATED
_NEVER = hint.COMMENTS | hint.CONSENT | hint.EMBED
_OF_A_BYLINE = hint.AUTHOR | hint.DATE | hint.META
_BESIDE = hint.RELATED | hint.SIDEBAR | hint.MENU | hint.PROMO

# In lines of text.
_ABOVE, _CLOSE, _BELOW, _INTO, _AFTER = 6, 7, 40, 2, 12
_TEASER = 8
_MOST_MARKED = 12  # elements of one line, or far from the story
# In characters.
_LONGEST_LINE = 160
_LABEL, _BARE = 25, 32
_OPENING = 50
_LONGEST_MARKUP = 2000


def moment_in(node: Node, conventions: Conventions) -> Moment | None:
    """The date that an element holds for machines, else the one that it shows."""
    attributes = node.attributes
    values = (parse_date(value, conventions) for name in _VALUE_ATTRIBUTES if (value := attributes.get(name)))
    return next(filter(None, values), None)


class ShownDates:
    """Reads either the dates that are labelled as updates, or the others."""

    def __init__(self, document: Document, *, updates: bool) -> None:
        self._document, self._updates = document, updates
        self._blocks, self._nearby, self._conventions = document.outline.blocks, document.nearby, document.conventions

    def may_contradict(self, day: date) -> bool:
        """Whether the head has a line with a year, and none with the numbers of this day. No date is parsed."""
        top = self._nearby.top
        lines = self._blocks[max(0, top - _ABOVE) : min(self._nearby.start + _INTO, top + _BELOW) + 1]
        dated = [line.text for line in lines if line.size <= _LONGEST_LINE and _HAS_A_YEAR(line.text)]
        numbers = ({number.lstrip("0") for number in _NUMBERS(text)} for text in dated)
        return bool(dated) and not any(str(day.day) in each and str(day.year) in each for each in numbers)

    def at_the_head(self) -> Iterator[Mention]:
        """Nearest to the headline first."""
        for index in self._worth_reading(self._head):
            yield from self._at(index, self._head[index])

    def everywhere(self) -> Iterator[Mention]:
        yield from self.at_the_head()
        yield from self.beyond_the_head()

    def after_the_text(self) -> Iterator[Mention]:
        for index in self._worth_reading(self._tail):
            yield from self._at(index, "after_text")

    def beyond_the_head(self) -> Iterator[Mention]:
        yield from self.after_the_text()
        if not self._updates:
            yield from self._dateline()
        far = [at for at in self._marked if at not in self._tail and at not in self._head][:_MOST_MARKED]
        found = (mention for index in far if self._has_a_label(index) for mention in self._at(index, "far"))
        labelled = [mention for mention in found if mention.evidence["labelled"]]
        is_a_row = len({mention.value.value.date() for mention in labelled}) > 1
        yield from (replace(each, evidence={**each.evidence, "one_of_a_row": is_a_row}) for each in labelled)

    @cached_property
    def _marked(self) -> dict[int, list[HintedElement]]:
        """The elements whose tag or names tell of a date, by their line."""
        marked: dict[int, list[HintedElement]] = {}
        for element in self._document.outline.hinted:
            if element.hints & _OF_A_DATE:
                marked.setdefault(element.index, []).append(element)
        return marked

    def _worth_reading(self, indexes: Iterable[int]) -> Iterator[int]:
        """Most lines have no figure. Only a date that counts from the fetch, such as "yesterday", needs none."""
        blocks, marked, count = self._blocks, self._marked, len(self._blocks)
        wordy = _BARE if self._conventions.now else 0
        for at in indexes:
            size = blocks[at].size if at < count else _LONGEST_LINE + 1
            if at in marked or size < wordy or (size <= _LONGEST_LINE and _FIGURE(blocks[at].text)):
                is_named = at in marked and any(element.hints & hint.UPDATED for element in marked[at])
                if not self._updates or is_named or self._has_a_label(at):
                    yield at

    def _has_a_label(self, index: int) -> bool:
        lines = self._blocks[max(0, index - 1) : index + 1]
        before = lines[0].text if len(lines) > 1 and lines[0].size < _LABEL else ""
        text = f"{before} {lines[-1].text[:_LONGEST_LINE]}" if lines else ""
        return has_an_update(text) if self._updates else is_publication(text)

    @cached_property
    def _head(self) -> dict[int, str]:
        top, start = self._nearby.top, self._nearby.start
        below = range(top, min(start + _INTO, top + _BELOW) + 1)
        places = dict.fromkeys(below[:_CLOSE], "below_headline")
        places |= dict.fromkeys(reversed(range(max(0, top - _ABOVE), top)), "above")
        return places | dict.fromkeys((*below[_CLOSE:], *range(max(top, start - 3), start + 1)), "below_headline")

    @cached_property
    def _tail(self) -> list[int]:
        end, box = self._nearby.end, self._document.text.box
        last = max(end, box.end) if box else end
        lines = {*range(max(0, end - _INTO), end + _AFTER), *range(max(0, last - _INTO), last + _AFTER)}
        return sorted(lines.difference(self._head))

    def _at(self, index: int, place: str) -> Iterator[Mention]:
        line = self._blocks[index] if index < len(self._blocks) else None
        days = set()
        for element in self._marked.get(index, ())[:_MOST_MARKED]:
            own = line if line and line.box.depth >= element.box.depth and element.box.holds(index) else None
            for moment, said in self._in_element(element, own):
                days.add(moment.value.date())
                yield from self._placed(moment, said, index, element.box, own, place)
        if line and line.size <= _LONGEST_LINE and line is not self._document.headline.block and place != "far":
            for moment, said in self._in_line(line):
                said["marked"] = moment.value.date() in days
                yield from self._placed(moment, said, index, line.box, line, place)

    def _in_element(self, element: HintedElement, line: Block | None) -> Iterator[tuple[Moment, Evidence]]:
        node, around = element.node, line.text[:_LONGEST_LINE] if line else ""
        attributes, label = node.attributes, self._label_before(line) if line else ""
        of_publication = "pubdate" in attributes or "datePublished" in (attributes.get("itemprop") or "")
        is_named = of_publication or "publish" in (attributes.get("class") or "")
        named_update = bool(element.hints & hint.UPDATED) and not is_named
        if self._updates and not named_update and not has_an_update(label + around):
            return
        text = self._text_of(node, line)
        before = (around.partition(text)[0][-_BARE:] if text and text in around else "") or label
        if moment := moment_in(node, self._conventions):
            found = [(moment, before + text)]
        elif len(text) < _LONGEST_LINE and node.css_first("time[datetime]") is None:
            found = [(each, lead or before) for each, lead in find_dates(text, self._conventions)]
        else:
            return
        for moment, lead in found:
            if (named_update or is_update(lead)) == self._updates and not is_today(lead):
                yield moment, self._wording(lead, len(around)) | {"marked": 1, "microdata": of_publication}

    def _text_of(self, node: Node, line: Block | None) -> str:
        """From the outline where it can be, since to walk the element again takes longer than all else here."""
        for box in islice(line.box.lineage(), _TEASER) if line else ():
            if box.node.mem_id == node.mem_id:
                lines = self._blocks[box.start : box.end] if box.end - box.start <= _TEASER else []
                return " ".join([each.text[:_LONGEST_LINE] for each in lines])
        text = " ".join(node.text()[:_LONGEST_MARKUP].split())
        return text if not text or (line and text in line.text) else text_of(node)

    def _in_line(self, line: Block) -> Iterator[tuple[Moment, Evidence]]:
        sentence = line.text[-1] in ".!?。"
        if sentence and line.size > 70:
            return
        for moment, before in find_dates(_spaced(line), self._conventions):
            lead = before or self._label_before(line)
            said = self._wording(lead, line.size)
            # A subheading or a standfirst may tell of a day without a full stop.
            display = line.box.tag in HEADINGS or line.box.hints & hint.LEAD or line is self._document.text.standfirst
            wordy = len(lead) > 12 and not (said["labelled"] or _ONE_WORD(lead) or ANNOUNCED.match(lead))
            told_of = wordy and (sentence or (display and not moment.has_time))
            if is_update(lead) == self._updates and not told_of and not is_today(lead):
                yield moment, said | {"long_line": max(0, line.size - 40) / 60}

    def _wording(self, lead: str, size: int) -> Evidence:
        labelled = self._updates or is_publication(lead)
        other_label = not labelled and lead.rstrip().endswith((":", "："))
        return {"labelled": labelled, "other_label": other_label, "bare": size < _BARE and not other_label}

    def _label_before(self, line: Block) -> str:
        """In a list of facts, "Updated" stands in a line of its own."""
        before = self._blocks[line.index - 1] if line.index else line
        if before is line or before.size >= _LABEL or before.linked > 0.5 or before is self._document.headline.block:
            return ""
        return before.text if is_label(before.text) and not any(map(str.isdigit, before.text)) else ""

    def _placed(
        self, moment: Moment, said: Evidence, index: int, box: Box, line: Block | None, place: str
    ) -> Iterator[Mention]:
        nearby, hints, is_teaser = self._nearby, 0, False
        for outer in box.lineage():
            if outer.holds(nearby.top) or outer.holds(nearby.start):
                break
            # A byline also counts the comments.
            hints |= outer.hints & ~(hint.COMMENTS if place == "below_headline" and outer.hints & _OF_A_BYLINE else 0)
            is_teaser = is_teaser or self._is_teaser(outer)
        if hints & _NEVER or "blockquote" in (box.tag, box.parent and box.parent.tag):
            return
        rank = nearby.distance(index, box)
        if place == "above" and not (rank < FAR_ABOVE if rank is not None else outer.tag == "article"):
            place = "masthead"
        around = self._document.text.survey.around.get(box, 0)
        is_caption = box.tag == "figcaption" or (around & hint.CAPTION and not hints & hint.AUTHOR)
        away = index - nearby.end if place == "after_text" else index - nearby.top
        evidence = said | {
            place: 1,
            "lines_away": 0 if place == "far" else log(abs(away) or 1),
            "set_apart": bool(hints & _BESIDE) if place == "far" else rank is None,
            "teaser": is_teaser or (place != "below_headline" and line is not None and self._dates_a_link(line)),
            "caption": bool(is_caption) and not (line and 0 <= away <= 2 and line.text[0].isdigit()),
            "byline": self._has_byline(index, hints),
            "in_story_box": place == "masthead" and bool(outer.hints & hint.STORY) and not hints & hint.HEADER,
            "time_shown": moment.has_time,
        }
        yield Candidate(moment, "page", evidence)

    def _is_teaser(self, box: Box) -> bool:
        """A few lines with a headline of their own."""
        if box.end - box.start > _TEASER or box.hints & hint.AUTHOR:
            return False
        lines = self._blocks[box.start : box.end]
        return any(line.box.tag in HEADINGS and line.size > _LABEL and line.linked > 0.5 for line in lines)

    def _dates_a_link(self, line: Block) -> bool:
        """A date beside a headline that is a link belongs to that link."""
        if is_publication(line.text[:20]):
            return False
        before, holder = self._blocks[line.index - 1], line.box.parent
        together = holder in (before.box, before.box.parent) or line.box is before.box.parent
        opens_the_story = line.index < self._nearby.top and holder is not None and holder.holds(self._nearby.top)
        return any(map(_is_a_headline_s_link, (line, before) if together and not opens_the_story else (line,)))

    def _has_byline(self, index: int, hints: int) -> bool:
        lines = self._blocks[max(0, index - 1) : index + 2]
        return bool(hints & hint.AUTHOR) or any(
            (line.hints | line.box.hints) & hint.AUTHOR or (line.size < _LONGEST_LINE and ANNOUNCED.match(line.text))
            for line in lines
        )

    def _dateline(self) -> Iterator[Mention]:
        """A date that opens the text, as in a press release: "Berlin, 25 January 2022 – ..."."""
        top, text = self._nearby.top, self._document.text
        for block in dict.fromkeys([*self._blocks[top + 1 : top + 3], *text.blocks[:4]]):
            opening = block.text[:_OPENING]
            for moment, lead in find_dates(opening, self._conventions)[:1] if _FIGURE(opening) else ():
                is_set_off = _SET_OFF(block.text, len(lead), len(lead) + 40) and not has_an_update(lead)
                if _DATELINE(lead) or (not lead and is_set_off) or (is_set_off and _RELEASE(lead)):
                    yield Candidate(moment, "page", {"dateline": 1})


def _is_a_headline_s_link(line: Block) -> bool:
    if line.linked <= 0.5 or line.size * line.linked <= 18:
        return False
    return not (line.hints | line.box.hints) & (hint.AUTHOR | hint.TOPIC | hint.CRUMB) and not _LIST_OF_TAGS(line.text)


def _spaced(line: Block) -> str:
    """Only styling may part a date from the name before it, or from the number after it."""
    box = line.box
    if box.end - box.start > 1 or not _RUN_TOGETHER(line.text):
        return line.text
    return " ".join(box.node.text(separator=" ")[:_LONGEST_MARKUP].split())
