"""The dates that a page shows its readers, each with the evidence of its place, its markup and the words beside it."""

import re
from collections.abc import Iterator
from dataclasses import replace

from newsbeat.extraction._document import Document
from newsbeat.extraction._ranking import Candidate
from newsbeat.extraction.dates._agreement import may_be_another_day
from newsbeat.extraction.dates._labels import has_an_update, is_publication
from newsbeat.extraction.dates._moment import Moment
from newsbeat.extraction.fields.dating._declared import Mention
from newsbeat.extraction.fields.dating._places import evidence_of_place
from newsbeat.extraction.fields.dating._wording import LABEL, Evidence, Wording
from newsbeat.extraction.page import _hints as hint
from newsbeat.extraction.page._dated_lines import ABOVE, BARE, BELOW, INTO, LONGEST_LINE

_NUMBERS = re.compile(r"\d+(?::\d+)*").findall
_HAS_A_TIME = re.compile(r"\d[:.h]\d\d").search
_MAY_HAVE_A_TIME = re.compile(r"\d ?(?:[:：h时時시]|\.\d\d(?![\d.])|[apAP]\.? ?[mM])").search
_HAS_A_YEAR = re.compile(r"20\d\d").search
_FEW_MARKED, _MOST_MARKED = 2, 12  # elements of one line, or far from the story


def may_add_to(declared: Moment, document: Document) -> bool:
    """Whether the story's head seems to show another day, or a time that gives the offset. No date is parsed."""
    top, start, day = document.nearby.top, document.nearby.start, declared.value
    lacks_offset, shows_a_year, shows_the_day = may_be_another_day(declared), False, False
    for line in document.outline.blocks[max(0, top - ABOVE) : min(start + INTO, top + BELOW) + 1]:
        if line.size <= LONGEST_LINE and "20" in line.text:
            if lacks_offset and _HAS_A_TIME(line.text):
                return True
            if not shows_the_day and _HAS_A_YEAR(line.text):
                shows_a_year, numbers = True, _NUMBERS(line.text)
                shows_the_day = str(day.year) in numbers and (str(day.day) in numbers or f"0{day.day}" in numbers)
    return shows_a_year and not shows_the_day


def may_show_an_update(document: Document) -> bool:
    """Most pages show none, and one search of their dated lines tells so."""
    lines = document.dated_lines
    near = lines.head + lines.tail
    if any(each.hints & hint.UPDATED for at in near for each in lines.marked.get(at, ())):
        return True
    return has_an_update("\n".join([_with_its_label(at, document) for at in near + lines.far()[:_MOST_MARKED]]))


class ShownDates:
    """Reads either the dates that are labelled as updates, or the others."""

    def __init__(self, document: Document, *, updates: bool) -> None:
        self._document, self._updates = document, updates
        self._blocks, self._lines, self._top = document.outline.blocks, document.dated_lines, document.nearby.top
        self._wording = Wording(document, updates=updates)

    def at_the_head(self) -> Iterator[Mention]:
        """Nearest to the headline first."""
        for index in self._lines.head:
            yield from self._at(index, "above" if index < self._top else "below_headline")

    def everywhere(self) -> Iterator[Mention]:
        yield from self.at_the_head()
        yield from self.beyond_the_head()

    def times_after_the_text(self) -> Iterator[Mention]:
        for index in self._lines.tail:
            if index in self._lines.marked or _MAY_HAVE_A_TIME(self._blocks[index].text, 0, LONGEST_LINE):
                yield from self._at(index, "after_text")

    def beyond_the_head(self) -> Iterator[Mention]:
        for index in self._lines.tail:
            yield from self._at(index, "after_text")
        if not self._updates:
            yield from self._datelines()
        if self._lines.marked:
            yield from self._far()

    def _at(self, index: int, place: str) -> Iterator[Mention]:
        if self._updates and not _may_be_an_update(index, self._document):
            return
        line = self._blocks[index] if index < len(self._blocks) else None
        days = set()
        for element in self._lines.marked.get(index, ())[:_MOST_MARKED]:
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
        for block in dict.fromkeys([*self._blocks[self._top + 1 : self._top + 3], *self._document.text.blocks[:4]]):
            is_read = block.size < BARE and block.index in self._lines.head
            if not is_read and (moment := self._wording.in_dateline(block)):
                yield Candidate(moment, "page", {"dateline": 1})

    def _far(self) -> list[Mention]:
        """Far from the headline and the text's end, a marked date needs a label too, or a byline."""
        far = self._lines.far()[:_MOST_MARKED]
        if self._updates or len(far) > _FEW_MARKED:
            is_labelled = has_an_update if self._updates else is_publication
            far = [at for at in far if is_labelled(_with_its_label(at, self._document))]
        if not (found := [mention for index in far for mention in self._at(index, "far")]):
            return []
        is_a_row = len({mention.value.value.date() for mention in found}) > 1
        tied = (each for each in found if any(map(each.evidence.get, ("labelled", "byline", "below_heading"))))
        return [replace(each, evidence={**each.evidence, "one_of_a_row": is_a_row}) for each in tied]


def _may_be_an_update(index: int, document: Document) -> bool:
    for element in document.dated_lines.marked.get(index, ()):
        if element.hints & hint.UPDATED:
            return True
    return has_an_update(_with_its_label(index, document))


def _with_its_label(index: int, document: Document) -> str:
    """A line's text, after that of the line before it if that is short."""
    lines = document.outline.blocks[max(0, index - 1) : index + 1]
    before = lines[0].text if len(lines) > 1 and lines[0].size < LABEL else ""
    return f"{before} {lines[-1].text[:LONGEST_LINE]}" if lines else ""


def _mention(moment: Moment, evidence: Evidence) -> Mention:
    evidence["time_shown"] = moment.has_time
    if evidence.get("microdata") or evidence["byline"]:
        evidence["outside_story"] = False
    return Candidate(moment, "page", evidence)
