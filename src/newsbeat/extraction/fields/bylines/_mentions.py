"""Finds each place on a page that may name its writers, and says what speaks for it."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from newsbeat.extraction._document import Document
from newsbeat.extraction.fields._names import has_a_given_name, is_full_name, names_in
from newsbeat.extraction.fields.bylines import _labels as labels
from newsbeat.extraction.fields.bylines import _words as words_for
from newsbeat.extraction.fields.bylines._east_asian import is_east_asian, reporters_in, signers_of
from newsbeat.extraction.fields.bylines._pieces import Byline, pieces_in, pieces_of, read_byline
from newsbeat.extraction.page import _hints as hint
from newsbeat.extraction.page._headline import AT_THE_END, FAR_ABOVE
from newsbeat.extraction.page._outline import HEADINGS, Block, HintedElement, Outline
from newsbeat.extraction.page._text import SENTENCE_ENDS

_HAS_A_YEAR = re.compile(r"(?:19|20)\d\d|\d:\d\d|\d (?:min|hours?|days?)").search
_WIRE_CREDIT = re.compile(r"\((?:Reporting|Writing|Reportage|Bericht|Reporte|Reportagem) (?:by|de|von|por) ([^;)]+)")
_AGENCY_CREDIT = re.compile(r"\(([\w/, ]{2,30})\)(?: ?[-–—]|\.?$)")
_ELEMENTS_READ = 6
_ALIKE_WITHIN = 8  # blocks
_BARE_WITHIN = 10  # the rank up to which a name needs no label or markup to be a candidate
_SHORT_LINE = 60
_EDGE = 80  # characters at either end of the text, where a dateline or a signature stands


class Mention(NamedTuple):
    names: list[str]
    source: str
    evidence: dict[str, float]


def is_other_credit(name: str, line: Block, outline: Outline) -> bool:
    """Whether a label before it names an editor or a photographer. In a table, the label has a line of its own."""
    before, found, _ = line.text.partition(name or "\n")
    before = before or (outline.blocks[line.index - 1].text if line.index else "")
    return bool(found and labels.OTHER_CREDIT_LABEL(before[-40:]))


def _mention(byline: Byline, rank: int, kind: str) -> Mention:
    evidence = {kind: 1.0} | _place(rank)
    if byline.first.leads_to_a_profile:
        evidence["profile_link"] = 1
    return Mention(byline.names, "page", evidence)


def _place(rank: int) -> dict[str, float]:
    if rank < AT_THE_END:
        return {"near_headline": 6 / (5 + max(rank, 1))}
    return {"near_end": 6 / (6 + rank - AT_THE_END)} if rank < FAR_ABOVE else {}


def announced(document: Document, lines: list[tuple[int, Block]]) -> Iterator[Mention]:
    """After "By", "Autor:" and their like."""
    for rank, line in lines:
        text = line.text
        if text[-1] in ".?!" and line.size > _SHORT_LINE and ":" not in text[:12] and not line.linked:
            continue
        if is_east_asian(text) and (names := reporters_in(text)):
            yield Mention(names, "page", {"label": 1.0} | _place(rank))
        elif line.size < 30 and labels.IS_A_LABEL(text):
            if byline := _after_a_label(line, document.outline):
                yield _mention(byline, rank, "label")
        elif label := labels.ANNOUNCED.match(text) or labels.ANNOUNCED_LATER.search(text):
            if byline := read_byline(pieces_of(line, label.end()), at_once=True):
                yield _mention(byline, rank, "label")
        elif label := labels.MAYBE_ANNOUNCED.match(text) or labels.DESK.search(text):
            byline = read_byline(pieces_of(line, label.end()), at_once=True)
            if byline and is_full_name(byline.names[0]):
                yield _mention(byline, rank, "doubtful_label")


def _after_a_label(label: Block, outline: Outline) -> Byline | None:
    """In a table, a list of definitions or a row of boxes, the label has a line of its own."""
    lines = outline.blocks[label.index + 1 : label.index + 1 + _ALIKE_WITHIN]
    if not lines or not (byline := read_byline(pieces_of(lines[0]), at_once=True)):
        return None
    names, box = list(byline.names), lines[0].box
    for line in lines[1:]:
        if line.text.lower() in words_for.CONJUNCTIONS or line.text == ",":
            continue
        is_alike = (line.box.tag, line.box.names) == (box.tag, box.names) and (box.tag in ("li", "dd") or line.linked)
        if not is_alike or not is_full_name(name := line.text.rstrip(", ")):
            break
        names.append(name)
    return Byline(names, byline.first)


def marked(document: Document) -> Iterator[Mention]:
    """In elements whose class, `rel` or microdata says "author"."""
    around, blocks = document.text.survey.around, document.outline.blocks
    hinted = [
        (rank, element)
        for rank, element in document.nearby.hinted(hint.AUTHOR)[: 4 * _ELEMENTS_READ]
        if not around.get(element.box, 0) & hint.CAPTION
    ]
    done: set[HintedElement] = set()
    for rank, element in hinted[:_ELEMENTS_READ]:
        if element in done:
            continue
        found: list[Byline] = []
        for other in [other for _, other in hinted if other is element or _are_alike(other, element)]:
            done.add(other)
            if byline := _marked_byline(other):
                lines = blocks[other.index : other.index + 3]
                if not any(is_other_credit(byline.names[0], line, document.outline) for line in lines):
                    found.append(byline)
        if found:
            mention = _mention(Byline([name for each in found for name in each.names], found[0].first), rank, "class")
            if "author" in (element.node.attrs.get("itemprop") or "") or found[0].first.is_marked_as_a_name:
                mention.evidence["marked_as_name"] = 1
            yield mention


def _marked_byline(element: HintedElement) -> Byline | None:
    pieces = pieces_in(element.node)
    if element.node.tag == "address" and not any(piece.leads_to_a_profile for piece in pieces):
        return None
    return read_byline(pieces)


def _are_alike(one: HintedElement, other: HintedElement) -> bool:
    if abs(one.index - other.index) > _ALIKE_WITHIN or one.node.tag != other.node.tag:
        return False
    ours, theirs = one.node.attributes, other.node.attributes
    return all(ours.get(name) == theirs.get(name) for name in ("class", "itemprop", "rel"))


def unlabelled(document: Document, lines: list[tuple[int, Block]]) -> Iterator[Mention]:
    """A name by the headline or under the text that only its place, its link or its neighbours make a byline."""
    blocks = document.outline.blocks
    for rank, line in lines:
        if rank % AT_THE_END > _BARE_WITHIN or rank >= FAR_ABOVE or line.hints & (hint.TOPIC | hint.CRUMB):
            continue
        is_dated = bool(_HAS_A_YEAR(line.text))
        if not is_dated and (line.size > _SHORT_LINE or line.text[-1] in ".?!:。"):
            continue
        if not (byline := _bare_byline(line, is_dated=is_dated)) or is_other_credit(
            byline.names[0], line, document.outline
        ):
            continue
        mention = _mention(byline, rank, "profile_link" if byline.first.leads_to_a_profile else "unlabelled")
        beside = [each.text for each in blocks[max(0, line.index - 1) : line.index + 2] if each.size <= _SHORT_LINE]
        if rank < AT_THE_END and (is_dated or any(map(_HAS_A_YEAR, beside))):
            mention.evidence["beside_date"] = 1
        if not words_for.JOBS.isdisjoint(" ".join([line.text, *beside[-1:]]).lower().replace(",", " ").split()):
            mention.evidence["beside_job"] = 1
        if byline.first.link and not byline.first.leads_to_a_profile:
            mention.evidence["other_link"] = 1
        if line.box.tag in HEADINGS:
            mention.evidence["heading"] = 1
        if _is_a_signature(line, document):
            mention.evidence["signature"] = 1
        yield mention


def _bare_byline(line: Block, *, is_dated: bool) -> Byline | None:
    if not is_dated and not line.linked and not is_full_name(" ".join(line.text.replace(",", " ").split()[:2])):
        return None
    pieces = pieces_of(line)
    for at, piece in enumerate(pieces[:_ALIKE_WITHIN]):
        is_own = piece.leads_to_a_profile and not (at and labels.OTHER_CREDIT_LABEL(pieces[at - 1].text))
        if is_own and (byline := read_byline(pieces[at:], at_once=True)):
            return byline
    byline = read_byline(pieces, at_once=not is_dated)
    return byline if byline and (is_full_name(byline.names[0]) or has_a_given_name(byline.names[0])) else None


def _is_a_signature(line: Block, document: Document) -> bool:
    """A paragraph of the text's own element, just before the text or at its end, that is set apart."""
    story = document.text.blocks
    if not story or line.box.tag != "p" or line.linked:
        return False
    if line.index == story[0].index - 1 and line.box.parent is story[0].box.parent:
        return line.stressed > 0.8 and line.text.isupper()
    is_last = 0 <= line.index - story[-1].index <= 1 and line.box.parent is story[-1].box.parent
    return is_last and (line.stressed > 0.8 or "right" in (line.box.node.attrs.get("style") or ""))


def in_the_text(document: Document) -> Iterator[Mention]:
    """In the dateline of the first paragraph, or in brackets that close the last."""
    story = [block for block in document.text.blocks[:3] if block is not document.text.standfirst][:2]
    for block in story + document.text.blocks[-2:]:
        text, is_first = block.text, block in story
        edge = text[:_EDGE] if is_first else text[-_EDGE:]
        if is_east_asian(edge):
            if names := reporters_in(_credit_in(edge, is_first=is_first)) or signers_of(text):
                yield Mention(names, "page", {"dateline": 1})
        elif "(" not in text:
            continue
        elif credit := _WIRE_CREDIT.search(text):
            yield Mention(names_in(credit[1], set(), strict=True), "page", {"dateline": 1})
        elif credit := _AGENCY_CREDIT.search(edge):
            names = [name for name in re.split("[/, ]+", credit[1]) if name.lower() in words_for.AGENCIES]
            yield Mention(names, "page", {"agency_credit": 1})


def _credit_in(edge: str, *, is_first: bool) -> str:
    """What stands before the first sentence or after the last. Within one, a reporter is someone in the story."""
    if is_first:
        return edge[: max(map(edge.rfind, ")）]】〕=")) + 1].partition("。")[0]
    return "" if edge[-1] in SENTENCE_ENDS[:8] else edge[max(edge.rfind("。"), edge.rfind("다.")) + 1 :]
