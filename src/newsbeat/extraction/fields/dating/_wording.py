"""Reads the dates in a line or an element, with the evidence of their markup and of the words beside them."""

import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import islice

from propcache.api import cached_property

from newsbeat.extraction._document import Document
from newsbeat.extraction.dates._days import has_all_number_date
from newsbeat.extraction.dates._labels import has_an_update, is_label, is_publication, is_today, is_update
from newsbeat.extraction.dates._moment import Certainty, Conventions, Guess, Moment
from newsbeat.extraction.dates._parsing import find_dates, parse_date
from newsbeat.extraction.fields.bylines._labels import ANNOUNCED
from newsbeat.extraction.fields.dating._order import DateOrder
from newsbeat.extraction.page import _hints as hint
from newsbeat.extraction.page._dated_lines import BARE, HAS_A_FIGURE, LONGEST_LINE, OPENING
from newsbeat.extraction.page._nearby import text_of
from newsbeat.extraction.page._outline import HEADINGS, Block, HintedElement
from newsbeat.markup import Node

Evidence = dict[str, float]

_VALUE_ATTRIBUTES = (
    "datetime", "content", "data-datetime", "data-published", "data-timestamp", "data-date", "data-time", "title",
)  # fmt: skip
_SET_OFF = re.compile(r"\d\s*[-–—|:.]\s").search
_DATELINE = re.compile(r"\(|(?:[A-ZА-Я][\w./-]+ ?){1,3}(?:, (?:den |le )?|\()").fullmatch
_RELEASE = re.compile(r"press|release|mitteilung|meldung|communiqué|comunicad|comunicato|bericht", re.I).search
_ONE_WORD = re.compile(r"[a-zà-ÿа-я'’іїє-]+,? ", re.I).fullmatch  # such as a long name of a weekday
_OF_THIS_PAGE = re.compile(
    r"\b(?:this|diese[rs]?|cet|cette|est[ea]|quest[oa]|dit|deze) "
    r"(?:arti|post|page|stor|entry|piece|guide|blog|beitrag|eintrag|seite|text|entrada|bericht)",
    re.I,
).search
_RUN_TOGETHER = re.compile(r"[a-z][A-Z][a-z]{2,8}\.? \d|[ /.]20\d{3}").search

# In characters.
LABEL = 25
_SHORT_SENTENCE, _DATELINE_ROOM, _FIRST_WORDS, _PART_OF_A_DATE = 70, 50, 24, 10
_LONGEST_MARKUP = 2000
# In lines of text.
_FEW_LINES = 8


def moment_in(node: Node, conventions: Conventions) -> Moment | None:
    """The date that an element holds for machines, else the one that it shows."""
    attributes = node.attributes
    values = (parse_date(value, conventions) for name in _VALUE_ATTRIBUTES if (value := attributes.get(name)))
    return next(filter(None, values), None)


class Wording:
    """Reads either the dates that are labelled as updates, or the others."""

    def __init__(self, document: Document, *, updates: bool) -> None:
        self._document, self._updates = document, updates
        self._blocks, self._conventions = document.outline.blocks, document.conventions
        self._read: dict[str, list[tuple[Moment, str]]] = {}

    def in_element(self, element: HintedElement, line: Block | None) -> Iterator[tuple[Moment, Evidence]]:
        node, around = element.node, line.text[:LONGEST_LINE] if line else ""
        attributes, label = node.attributes, self._label_before(line) if line else ""
        of_publication = "pubdate" in attributes or "datePublished" in (attributes.get("itemprop") or "")
        is_named = of_publication or "publish" in (attributes.get("class") or "")
        named_update = bool(element.hints & hint.UPDATED) and not is_named
        if self._updates and not named_update and not has_an_update(label + around):
            return
        text = self._text_of(node, line)
        before = (around.partition(text)[0][-BARE:] if text and text in around else "") or label
        if moment := moment_in(node, self._conventions):
            found = [(moment, before + text)]
        elif len(text) < LONGEST_LINE and node.css_first("time[datetime]") is None:
            found = [(each, lead or before) for each, lead in self._dates_in(text)]
        else:
            return
        for moment, lead in found:
            if (named_update or is_update(lead)) == self._updates and not is_today(lead):
                yield moment, self._evidence(lead, len(around)) | {"marked": 1, "microdata": of_publication}

    def _text_of(self, node: Node, line: Block | None) -> str:
        """From the outline where it can be, since to walk the element again takes longer than all else here."""
        for box in islice(line.box.lineage(), _FEW_LINES) if line else ():
            if box.node.mem_id == node.mem_id:
                lines = self._blocks[box.start : box.end] if box.end - box.start <= _FEW_LINES else []
                return " ".join([each.text[:LONGEST_LINE] for each in lines])
        text = " ".join(node.text()[:_LONGEST_MARKUP].split())
        return text if not text or (line and text in line.text) else text_of(node)

    def in_line(self, line: Block) -> Iterator[tuple[Moment, Evidence]]:
        sentence = line.text[-1] in ".!?。"
        is_prose = line.size > (_SHORT_SENTENCE if sentence else LONGEST_LINE)
        text = line.text[:OPENING] if is_prose else self._as_it_is_seen(line)
        if is_prose and not (HAS_A_FIGURE(text) and _opens_as_a_credit(text)):
            return
        for moment, before in self._dates_in(text):
            lead = before or self._label_before(line)
            if is_update(lead) != self._updates or is_today(lead):
                continue
            said = self._evidence(lead, line.size)
            # A subheading or a standfirst may tell of a day without a full stop.
            display = line.box.tag in HEADINGS or line.box.hints & hint.LEAD or line is self._document.text.standfirst
            if sentence or is_prose or (display and not moment.has_time):
                is_credit = _opens_as_a_credit(lead) or (said["labelled"] and (not sentence or self._updates))
                if len(lead) > 12 and not (is_credit or _ONE_WORD(lead)):
                    continue
            yield moment, said | {"long_line": max(0, min(line.size, LONGEST_LINE) - 40) / 60}

    def in_dateline(self, block: Block) -> Moment | None:
        """A date that opens the text, as in a press release: "Berlin, 25 January 2022 – ..."."""
        if not HAS_A_FIGURE(block.text, 0, _DATELINE_ROOM):
            return None
        for moment, lead in find_dates(block.text[:_DATELINE_ROOM], self._conventions)[:1]:
            is_set_off = _SET_OFF(block.text, len(lead), len(lead) + 40) and not has_an_update(lead)
            if _DATELINE(lead) or (is_set_off and (not lead or _RELEASE(lead))):
                return moment
        return None

    def _dates_in(self, text: str) -> list[tuple[Moment, str]]:
        """An element and its line often have one text."""
        if text not in self._read:
            found = find_dates(text, conventions := self._conventions)
            is_open = found[0][0].guess is Guess.ORDER if found else not conventions.order
            is_open = is_open and conventions.order_is is Certainty.GUESSED and conventions.order != "YMD"
            if is_open and has_all_number_date(text) and (order := self._order.of(text)):
                found = find_dates(text, replace(conventions, order=order))
            self._read[text] = found
        return self._read[text]

    @cached_property
    def _order(self) -> DateOrder:
        return DateOrder(self._document)

    def _as_it_is_seen(self, line: Block) -> str:
        """Only styling may part a date from the words beside it, or set its day, month and year in one row."""
        box, text = line.box, line.text
        if len(text) == 4 and text.isdigit():
            parts = [each.text for each in self._blocks[max(0, line.index - 2) : line.index + 1]]
            return " ".join(parts) if max(map(len, parts)) <= _PART_OF_A_DATE else text
        if box.end - box.start > 1 or not _RUN_TOGETHER(text):
            return text
        return " ".join(box.node.text(separator=" ")[:_LONGEST_MARKUP].split())

    def _evidence(self, lead: str, size: int) -> Evidence:
        labelled = self._updates or is_publication(lead)
        other_label = not labelled and lead.rstrip().endswith((":", "："))
        return {"labelled": labelled, "other_label": other_label, "bare": size < BARE and not other_label}

    def _label_before(self, line: Block) -> str:
        """In a list of facts, "Updated" stands in a line of its own."""
        before = self._blocks[line.index - 1] if line.index else line
        if before is line or before.size >= LABEL or before.linked > 0.5 or before is self._document.headline.block:
            return ""
        return before.text if is_label(before.text) and not any(map(str.isdigit, before.text)) else ""


def _opens_as_a_credit(text: str) -> bool:
    """As "Last updated on" and "This story was first published on" do, and "The report was published on" does not."""
    if ANNOUNCED.match(text) or is_label(" ".join(text[:_FIRST_WORDS].split()[:2])):
        return True
    return bool(_OF_THIS_PAGE(text)) and is_label(text)
