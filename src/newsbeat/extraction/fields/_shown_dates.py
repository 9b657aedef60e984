"""The dates that a page shows its readers, each with the evidence of its place, its markup and the words beside it."""

import re
from collections.abc import Iterator
from functools import cached_property
from itertools import islice
from math import log

from newsbeat.extraction._document import Document
from newsbeat.extraction._ranking import Candidate
from newsbeat.extraction.dates._labels import has_an_update, is_publication, is_today, is_update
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
_NEVER = hint.COMMENTS | hint.CONSENT
_BESIDE = hint.RELATED | hint.SIDEBAR | hint.MENU | hint.PROMO

# In lines of text.
_ABOVE, _BELOW, _INTO, _AFTER = 6, 40, 2, 12
_TEASER = 8
_MOST_MARKED = 12  # elements of one line, or far from the story
# In characters.
_LONGEST_LINE = 160
_LABEL = 25
_OPENING = 50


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
        self._marked: dict[int, list[HintedElement]] = {}
        for element in document.outline.hinted:
            if element.hints & (hint.DATE | hint.UPDATED):
                self._marked.setdefault(element.index, []).append(element)

    def at_the_head(self) -> Iterator[Mention]:
        """Nearest to the headline first."""
        return (mention for index, place in self._head.items() for mention in self._at(index, place))

    def everywhere(self) -> Iterator[Mention]:
        end, box = self._nearby.end, self._document.text.box
        after = (*range(max(0, end - _INTO), end + _AFTER), *(range(box.end - _INTO, box.end + _AFTER) if box else ()))
        places = self._head | {index: "after_text" for index in after if index not in self._head and index >= 0}
        places |= dict.fromkeys(islice((index for index in self._marked if index not in places), _MOST_MARKED), "far")
        for index, place in places.items():
            yield from self._at(index, place)
        if not self._updates:
            yield from self._dateline()

    @cached_property
    def _head(self) -> dict[int, str]:
        top, start = self._nearby.top, self._nearby.start
        below = [*range(top, min(start + _INTO, top + _BELOW) + 1), *range(max(top, start - 3), start + 1)]
        places = dict.fromkeys(below, "below_headline") | dict.fromkeys(range(max(0, top - _ABOVE), top), "above")
        return {at: places[at] for at in sorted(places, key=lambda at: at - top if at >= top else 2 * (top - at) + 2)}

    def _at(self, index: int, place: str) -> Iterator[Mention]:
        line = self._blocks[index] if index < len(self._blocks) else None
        in_markup = False
        for element in self._marked.get(index, ())[:_MOST_MARKED]:
            own = line if line and line.box.depth >= element.box.depth and element.box.holds(index) else None
            for moment, said in self._in_element(element, own):
                in_markup = True
                yield from self._placed(moment, said, index, element.box, own, place)
        if line and line.size <= _LONGEST_LINE and line is not self._document.headline.block and place != "far":
            for moment, said in self._in_line(line):
                yield from self._placed(moment, said | {"marked": in_markup}, index, line.box, line, place)

    def _in_element(self, element: HintedElement, line: Block | None) -> Iterator[tuple[Moment, Evidence]]:
        node, around = element.node, line.text[:200] if line else ""
        attributes, label = node.attributes, self._label_before(line) if line else ""
        of_publication = "pubdate" in attributes or "datePublished" in (attributes.get("itemprop") or "")
        is_named = of_publication or "publish" in (attributes.get("class") or "")
        named_update = bool(element.hints & hint.UPDATED) and not is_named
        if self._updates and not named_update and not has_an_update(label + around):
            return
        text = text_of(node)
        before = around.partition(text)[0][-30:] if text and text in around else ""
        if moment := moment_in(node, self._conventions):
            found = [(moment, (before or label) + text)]
        elif len(text) < _LONGEST_LINE and node.css_first("time[datetime]") is None:
            found = [(each, lead or before or label) for each, lead in find_dates(text, self._conventions)]
        else:
            return
        for moment, lead in found:
            if (named_update or is_update(lead)) == self._updates and not is_today(lead):
                labelled = self._updates or is_publication(lead)
                yield moment, {"marked": 1, "microdata": of_publication, "labelled": labelled}

    def _in_line(self, line: Block) -> Iterator[tuple[Moment, Evidence]]:
        sentence = line.text[-1] in ".!?。"
        if (sentence and line.size > 70) or (self._updates and not has_an_update(self._label_before(line) + line.text)):
            return
        for moment, before in find_dates(line.text, self._conventions):
            lead = before or self._label_before(line)
            labelled = self._updates or is_publication(lead)
            # A subheading or a standfirst may tell of a day without a full stop.
            display = line.box.tag in HEADINGS or line.box.hints & hint.LEAD or line is self._document.text.standfirst
            wordy = len(lead) > 12 and not (labelled or _ONE_WORD(lead) or ANNOUNCED.match(lead))
            told_of = wordy and (sentence or (display and not moment.has_time))
            if is_update(lead) == self._updates and not told_of and not is_today(lead):
                yield moment, {"labelled": labelled, "long_line": max(0, line.size - 40) / 60}

    def _label_before(self, line: Block) -> str:
        """In a list of facts, "Updated" stands in a line of its own."""
        before = self._blocks[line.index - 1] if line.index else line
        is_label = before is not line and before.size < _LABEL and not any(map(str.isdigit, before.text))
        return before.text if is_label else ""

    def _placed(
        self, moment: Moment, said: Evidence, index: int, box: Box, line: Block | None, place: str
    ) -> Iterator[Mention]:
        nearby, hints, is_teaser = self._nearby, 0, False
        for outer in box.lineage():
            if outer.holds(nearby.top) or outer.holds(nearby.start):
                break
            hints |= outer.hints
            is_teaser = is_teaser or self._is_teaser(outer)
        if hints & _NEVER:
            return
        rank = nearby.distance(index, box)
        if place == "above" and not (rank < FAR_ABOVE if rank is not None else outer.tag == "article"):
            place = "masthead"
        is_caption = self._document.text.survey.around.get(box, 0) & hint.CAPTION
        away = index - nearby.end if place == "after_text" else index - nearby.top
        evidence = said | {
            place: 1,
            "lines_away": 0 if place == "far" else log(abs(away) or 1),
            "set_apart": bool(hints & _BESIDE) if place == "far" else rank is None,
            "teaser": is_teaser or (place != "below_headline" and line is not None and self._dates_a_link(line)),
            "caption": bool(is_caption) and not (line and 0 <= away <= 2 and line.text[0].isdigit()),
            "byline": self._has_byline(index, hints),
            "time_shown": moment.has_time,
        }
        yield Candidate(moment, "microdata" if place == "far" and said.get("microdata") else "page", evidence)

    def _is_teaser(self, box: Box) -> bool:
        """A few lines with a headline of their own."""
        lines = self._blocks[box.start : box.end] if box.end - box.start <= _TEASER else []
        return any(line.box.tag in HEADINGS and line.size > _LABEL and line.linked > 0.5 for line in lines)

    def _dates_a_link(self, line: Block) -> bool:
        """A date beside a headline that is a link belongs to that link."""
        if is_publication(line.text[:20]):
            return False
        before = self._blocks[line.index - 1]
        together = line.box.parent in (before.box, before.box.parent) or line.box is before.box.parent
        lines = (line, before) if together and line.index else (line,)
        return any(
            each.linked > 0.5 and each.size * each.linked > 18 and not _LIST_OF_TAGS(each.text) for each in lines
        )

    def _has_byline(self, index: int, hints: int) -> bool:
        lines = self._blocks[max(0, index - 1) : index + 2]
        return bool(hints & hint.AUTHOR) or any(
            (line.hints | line.box.hints) & hint.AUTHOR or (line.size < _LONGEST_LINE and ANNOUNCED.match(line.text))
            for line in lines
        )

    def _dateline(self) -> Iterator[Mention]:
        """A date that opens the text, as in a press release: "Berlin, 25 January 2022 – ..."."""
        for block in self._document.text.blocks[:4]:
            for moment, lead in find_dates(block.text[:_OPENING], self._conventions)[:1]:
                if _DATELINE(lead) or (not lead and _SET_OFF(block.text, 0, 40)):
                    yield Candidate(moment, "page", {"dateline": 1})
