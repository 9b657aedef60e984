"""The dates that a page shows its readers, each with the evidence of its place, its markup and the words beside it."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import cached_property

from newsbeat.extraction._document import Document
from newsbeat.extraction._ranking import Candidate
from newsbeat.extraction.dates._agreement import may_be_another_day
from newsbeat.extraction.dates._labels import has_an_update, is_publication
from newsbeat.extraction.dates._moment import Moment
from newsbeat.extraction.fields.dating._declared import Mention
from newsbeat.extraction.fields.dating._places import evidence_of_place
from newsbeat.extraction.fields.dating._wording import (
    BARE,
    HAS_A_FIGURE,
    LABEL,
    LONGEST_LINE,
    OPENING,
    Evidence,
    Wording,
)
from newsbeat.extraction.page import _hints as hint
from newsbeat.extraction.page._outline import HintedElement

_NUMBERS = re.compile(r"\d+(?::\d+)*").findall
_HAS_A_TIME = re.compile(r"\d[:.h]\d\d").search
_HAS_A_YEAR = re.compile(r"20\d\d").search
_OF_A_DATE = hint.DATE | hint.UPDATED

# In lines of text.
_ABOVE, _CLOSE, _BELOW, _INTO, _AFTER = 6, 7, 40, 2, 12
_FEW_MARKED, _MOST_MARKED = 2, 12  # elements of one line, or far from the story


def may_add_to(declared: Moment, document: Document) -> bool:
    """Whether the story's head seems to show another day, or a time that gives the offset. No date is parsed."""
    top, start, day = document.nearby.top, document.nearby.start, declared.value
    lines = document.outline.blocks[max(0, top - _ABOVE) : min(start + _INTO, top + _BELOW) + 1]
    dated = [line.text for line in lines if line.size <= LONGEST_LINE and "20" in line.text]
    if may_be_another_day(declared) and any(map(_HAS_A_TIME, dated)):
        return True
    numbers = [{number.lstrip("0") for number in _NUMBERS(text)} for text in dated if _HAS_A_YEAR(text)]
    return bool(numbers) and not any(str(day.day) in each and str(day.year) in each for each in numbers)


class ShownDates:
    """Reads either the dates that are labelled as updates, or the others."""

    def __init__(self, document: Document, *, updates: bool) -> None:
        self._document, self._updates = document, updates
        self._blocks, self._nearby, self._conventions = document.outline.blocks, document.nearby, document.conventions
        self._wording = Wording(document, updates=updates)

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
            yield from self._datelines()
        yield from self._far()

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
        wordy = BARE if self._conventions.now else 0
        for at in indexes:
            if at not in marked:
                if at >= count:
                    continue
                size, text = blocks[at].size, blocks[at].text
                if not (" 20" in text[:OPENING] if size > LONGEST_LINE else size < wordy or HAS_A_FIGURE(text)):
                    continue
            if not self._updates or self._has_a_label(at) or self._is_named_an_update(at):
                yield at

    def _is_named_an_update(self, index: int) -> bool:
        return any(element.hints & hint.UPDATED for element in self._marked.get(index, ()))

    def _has_a_label(self, index: int) -> bool:
        lines = self._blocks[max(0, index - 1) : index + 1]
        before = lines[0].text if len(lines) > 1 and lines[0].size < LABEL else ""
        text = f"{before} {lines[-1].text[:LONGEST_LINE]}" if lines else ""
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
            for moment, said in self._wording.in_element(element, own):
                days.add(moment.value.date())
                if where := evidence_of_place(self._document, place, index, element.box, own):
                    yield _mention(moment, said | where)
        if line and line is not self._document.headline.block and place != "far":
            for moment, said in self._wording.in_line(line):
                if where := evidence_of_place(self._document, place, index, line.box, line):
                    yield _mention(moment, said | where | {"marked": moment.value.date() in days})

    def _datelines(self) -> Iterator[Mention]:
        top = self._nearby.top
        for block in dict.fromkeys([*self._blocks[top + 1 : top + 3], *self._document.text.blocks[:4]]):
            yield from (Candidate(moment, "page", {"dateline": 1}) for moment in self._wording.in_dateline(block))

    def _far(self) -> list[Mention]:
        """Far from the headline and the text's end, a marked date needs a label too, or a byline."""
        near = {*self._head, *self._tail}
        far = [at for at in self._marked if at not in near][:_MOST_MARKED]
        if self._updates or len(far) > _FEW_MARKED:
            far = list(filter(self._has_a_label, far))
        found = [mention for index in far for mention in self._at(index, "far")]
        is_a_row = len({mention.value.value.date() for mention in found}) > 1
        tied = (each for each in found if any(map(each.evidence.get, ("labelled", "byline", "below_heading"))))
        return [replace(each, evidence={**each.evidence, "one_of_a_row": is_a_row}) for each in tied]


def _mention(moment: Moment, evidence: Evidence) -> Mention:
    evidence["time_shown"] = moment.has_time
    return Candidate(moment, "page", evidence)
