"""Writers whom the story's own text names: in its first line, its dateline, its last brackets or a closing note."""

import re
from collections.abc import Iterator

from newsbeat.extraction._document import Document
from newsbeat.extraction.fields._names import names_in
from newsbeat.extraction.fields.bylines import _words as words_for
from newsbeat.extraction.fields.bylines._east_asian import is_east_asian, reporters_in, signers_of
from newsbeat.extraction.fields.bylines._labels import ANNOUNCED
from newsbeat.extraction.fields.bylines._mention import LONGEST_LINE, Mention
from newsbeat.extraction.fields.bylines._name_kinds import is_full_name
from newsbeat.extraction.fields.bylines._pieces import pieces_of, read_byline
from newsbeat.extraction.page import _hints as hint
from newsbeat.extraction.page._outline import Block

_WIRE_CREDIT = re.compile(r"\((?:Reporting|Writing|Reportage|Bericht|Reporte|Reportagem) (?:by|de|von|por) ([^;)]+)")
_AGENCY_CREDIT = re.compile(r"\(([\w/, ]{2,30})\)(?: ?[-–—]|\.?$)")
_NOTE = re.compile(r"\W{0,2}((?:\S+ ){1,3}?\S+) (?:is|ist|est|es|é|è|är|er|writes|covers|schreibt|arbeitet) ").match
_ENDS_A_SENTENCE = "。.!?！？」”"
_EDGE = 80  # characters at either end of the text, where a dateline or a signature stands
_NOTE_WITHIN = 8  # blocks after the text


def opening_byline(document: Document) -> Iterator[Mention]:
    """A byline that was typed into the text. The template's own then names whoever uploaded it."""
    blocks, start = document.outline.blocks, document.nearby.start
    paragraph = blocks[start].box if start < len(blocks) else None
    if not paragraph or not paragraph.parent or paragraph.parent.holds(document.nearby.top):
        return
    for line in blocks[max(0, start - 2) : start]:
        box = line.box
        is_typed = box.parent is paragraph.parent and box.tag == "p" and box.names == paragraph.names
        if is_typed and not line.linked and line.size <= LONGEST_LINE and (label := ANNOUNCED.match(line.text)):
            byline = read_byline(pieces_of(line, label.end()), at_once=True)
            if byline and is_full_name(byline.names[0]):
                yield Mention(byline.names, "page", {"label": 1, "near_headline": 1, "opens_text": 1})


def credits(document: Document) -> Iterator[Mention]:
    """In the dateline of the first paragraph, or after the last sentence."""
    story, standfirst = document.text.blocks, document.text.standfirst
    for block in [block for block in story[:3] if block is not standfirst][:2]:
        if is_east_asian(edge := block.text[:_EDGE]):
            if names := reporters_in(_before_sentences(edge)) or signers_of(block.text):
                yield Mention(names, "page", {"dateline": 1, "opens_text": 1})
        elif "(" in edge:
            yield from _agencies_in(edge)
    for block in story[-2:]:
        if is_east_asian(edge := block.text[-_EDGE:]):
            if names := reporters_in(_after_sentences(edge)) or signers_of(block.text):
                yield Mention(names, "page", {"dateline": 1})
        elif ")" in edge and (credit := _WIRE_CREDIT.search(block.text)):
            yield Mention(names_in(credit[1], set(), strict=True), "page", {"dateline": 1})
        elif ")" in edge:
            yield from _agencies_in(edge)


def _agencies_in(edge: str) -> Iterator[Mention]:
    if credit := _AGENCY_CREDIT.search(edge):
        names = [name for name in re.split("[/, ]+", credit[1]) if name.lower() in words_for.AGENCIES]
        yield Mention(names, "page", {"agency_credit": 1})


def _before_sentences(opening: str) -> str:
    """Within a sentence, a reporter is someone in the story."""
    return opening[: max(map(opening.rfind, ")）]】〕=")) + 1].partition("。")[0]


def _after_sentences(close: str) -> str:
    return "" if close[-1] in _ENDS_A_SENTENCE else close[max(close.rfind("。"), close.rfind("다.")) + 1 :]


def closing_note(document: Document) -> Iterator[Mention]:
    """As in "Wren Quill is a columnist", set apart at the end."""
    end = document.nearby.end
    for block in document.outline.blocks[max(1, end - 1) : end + _NOTE_WITHIN]:
        if _is_set_apart(block, document) and (note := _NOTE(block.text)) and is_full_name(note[1]):
            if not words_for.JOBS.isdisjoint(block.text[: _EDGE * 2].lower().replace(",", " ").split()):
                yield Mention([note[1]], "page", {"closing_note": 1})


def _is_set_apart(block: Block, document: Document) -> bool:
    hints = document.text.survey.around[block.box]
    return not hints & (hint.COMMENTS | hint.RELATED) and (
        block.stressed > 0.5 or bool(hints & (hint.AUTHOR | hint.BIO))
    )
