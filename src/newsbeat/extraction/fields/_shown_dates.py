"""The dates that a page shows for its own story, told from all the other dates on it."""

import re
from collections.abc import Iterator

from newsbeat.extraction import _hints as hint
from newsbeat.extraction._chrome import lineage
from newsbeat.extraction._document import Document
from newsbeat.extraction._hints import BY_NAMES, BY_TAG
from newsbeat.extraction._nearby import AT_THE_END, text_of
from newsbeat.extraction._outline import HEADINGS, Block, Mark
from newsbeat.extraction.dates import Conventions, Moment, find_dates, parse_date
from newsbeat.extraction.fields._byline_words import ANNOUNCED
from newsbeat.markup import Node

_SAYS_UPDATED = re.compile(
    r"updat|modif|edited|aktualis|aktualiz|geändert|mis à jour|mise à jour|actualiz|atualiz|aggiorn|bijgewerkt|"
    r"frissít|ενημερώθηκε|עודכן|cập nhật|diperbarui|ažuriran|अपडेट|bearbeitet|\bmaj ?:|\bmaj le|zaktualiz|"
    r"oppdat|uppdat|opdat|päivit|güncel|обновл|оновл|изменен|更新|修改|수정|تحديث",
).search
_SAYS_PUBLISHED = re.compile(r"publi|posted|dat(?:e|um) ?:|veröffentl|erstellt|опублик|发布|公開|입력", re.I).search
_SAYS_TODAY = re.compile(r"today is|heute ist|сегодня\W*$|©|copyright", re.I).search
_SET_OFF = re.compile(r"\d\s*[-–—|:.]\s").search
_LIST_OF_TAGS = re.compile(r", .*, |^(?:posted|filed|tags?|categor|veröffentl|abgelegt)", re.I).search
_DATELINE = re.compile(r"\(|(?:[A-ZА-Я][\w./-]+ ?){1,3}(?:, (?:den |le )?|\()").fullmatch
_ONE_WORD = re.compile(r"[a-zà-ÿа-я'’іїє-]+,? ", re.I).fullmatch  # such as a long name of a weekday
_VALUE_ATTRIBUTES = ("datetime", "content", "data-datetime", "data-timestamp", "data-date", "data-time", "title")
_MARKS_READ = 8
_OPENING = 4  # blocks


def moment_in(node: Node, conventions: Conventions) -> Moment | None:
    """The date that an element holds for machines, else the one that it shows."""
    attributes = node.attributes
    values = (parse_date(value, conventions) for name in _VALUE_ATTRIBUTES if (value := attributes.get(name)))
    return next(filter(None, values), None)


def shown_dates(document: Document, ranks: range, *, updates: bool) -> Iterator[Moment]:
    """The dates of updates, or the others, in these places near the story: first those marked as dates."""
    around, blocks = document.text.survey.around, document.outline.blocks
    for rank, mark in document.nearby.marks(hint.DATE | hint.UPDATED)[:_MARKS_READ]:
        line = blocks[mark.index] if mark.index < len(blocks) else None
        if (
            rank in ranks
            and not around.get(mark.box, 0) & hint.CAPTION
            and not (line and _dates_a_link(rank, line, document))
        ):
            yield from _in_mark(mark, line.text if line else "", document.conventions, updates=updates)
    for rank, line in document.nearby.lines:
        caption = around[line.box] & hint.CAPTION and not (rank <= 2 and line.text[0].isdigit())
        if rank in ranks and not caption and not _dates_a_link(rank, line, document):
            yield from _in_line(line, document, updates=updates)


def opening_date(document: Document) -> Iterator[Moment]:
    """A date that opens the text, as in a press release: "Berlin, 25 January 2022 – ..."."""
    for block in document.text.blocks[:_OPENING]:
        for moment, lead in find_dates(block.text[:50], document.conventions)[:1]:
            if _DATELINE(lead) or (not lead and _SET_OFF(block.text, 0, 40)):
                yield moment


def sole_marked_date(document: Document) -> str:
    """If the page marks just one date of publication, that is the story's, however far from it."""
    nodes = document.tree.css("[itemprop~=datePublished],time[pubdate]")[:5]
    values = {node.attrs.get("datetime") or node.attrs.get("content") or text_of(node) for node in nodes}
    return values.pop() if len(values) == 1 and not any(map(_is_another_s, lineage(nodes[0])[:-3])) else ""


def _in_mark(mark: Mark, line: str, conventions: Conventions, *, updates: bool) -> Iterator[Moment]:
    named = bool(mark.hints & hint.UPDATED) and "publish" not in (mark.node.attrs.get("class") or "")
    if updates and not named and not _SAYS_UPDATED(line[:200].lower()):
        return
    text = text_of(mark.node)
    if moment := moment_in(mark.node, conventions):
        lead = line.partition(text)[0][-30:] + text if text and text in line else text
        if (named or is_update(lead)) == updates:
            yield moment
    elif len(text) < 160 and mark.node.css_first("time[datetime]") is None:
        yield from (moment for moment, lead in find_dates(text, conventions) if (named or is_update(lead)) == updates)


def _in_line(line: Block, document: Document, *, updates: bool) -> Iterator[Moment]:
    sentence, label = line.text[-1] in ".!?。", _label_before(line, document)
    if (sentence and line.size > 70) or (updates and not _SAYS_UPDATED((label + line.text).lower())):
        return
    # A subheading or a standfirst may tell of a day without a full stop.
    display = line.box.tag in HEADINGS or line.box.hints & hint.LEAD or line is document.text.standfirst
    for moment, before in find_dates(line.text, document.conventions):
        lead = before or label
        labelled = _SAYS_PUBLISHED(lead) or is_update(lead) or ANNOUNCED.match(lead)
        wordy = len(lead) > 12 and not _ONE_WORD(lead)
        told_of = wordy and not labelled and (sentence or (display and not moment.has_time))
        if is_update(lead) == updates and not told_of and not _SAYS_TODAY(lead):
            yield moment


def _label_before(line: Block, document: Document) -> str:
    """In a list of facts, "Updated" stands in a line of its own."""
    before = document.outline.blocks[line.index - 1] if line.index else line
    return before.text if before is not line and before.size < 25 and not any(map(str.isdigit, before.text)) else ""


def _dates_a_link(rank: int, line: Block, document: Document) -> bool:
    """After the story, a date beside a headline that is a link belongs to that link."""
    if rank < AT_THE_END or _SAYS_PUBLISHED(line.text, 0, 20):
        return False
    before = document.outline.blocks[line.index - 1]
    together = line.box.parent in (before.box, before.box.parent) or line.box is before.box.parent
    lines = (line, before) if together else (line,)
    return any(each.linked > 0.5 and each.size * each.linked > 18 and not _LIST_OF_TAGS(each.text) for each in lines)


def _is_another_s(holder: Node) -> bool:
    attributes = holder.attributes
    names = BY_NAMES[attributes.get("class") or ""] | BY_NAMES[attributes.get("id") or ""]
    beside = (names | BY_TAG.get(holder.tag or "", 0)) & (hint.COMMENTS | hint.RELATED | hint.SIDEBAR)
    return bool(beside) or "Comment" in (attributes.get("itemtype") or "")


def has_an_update(text: str) -> bool:
    return bool(_SAYS_UPDATED(text.lower()))


def is_update(lead: str) -> bool:
    lead = lead.lower()
    if (said := _SAYS_UPDATED(lead)) is None:
        return False
    return not _SAYS_PUBLISHED(lead, said.end()) and not _SAYS_PUBLISHED(lead[: said.start()][-12:])
