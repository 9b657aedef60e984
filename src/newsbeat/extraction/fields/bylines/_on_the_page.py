"""Bylines around the story, known by a label or by their markup."""

import re
from collections.abc import Iterator

from newsbeat.extraction._document import Document
from newsbeat.extraction.fields.bylines import _labels as labels
from newsbeat.extraction.fields.bylines import _words as words_for
from newsbeat.extraction.fields.bylines._east_asian import is_east_asian, reporters_in
from newsbeat.extraction.fields.bylines._mention import (
    Mention,
    is_other_credit,
    mention_of,
    place_of,
    rank_of,
)
from newsbeat.extraction.fields.bylines._name_kinds import has_a_given_name, is_full_name
from newsbeat.extraction.fields.bylines._pieces import (
    Byline,
    Piece,
    links_to_a_profile,
    pieces_in,
    pieces_of,
    read_byline,
)
from newsbeat.extraction.page import _hints as hint
from newsbeat.extraction.page._nearby import AT_THE_END
from newsbeat.extraction.page._outline import HEADINGS, Block, HintedElement, Outline

_ANOTHER_STORY = hint.RELATED | hint.COMMENTS | hint.PROMO | hint.MENU | hint.CONSENT
_DESCRIBES_THE_AUTHOR = re.compile(r"author[-_]*(?:description|job|role|position|designation|location)", re.I).search
_ELEMENTS_READ = 4
_MOST_BEFORE = 4  # pieces before the one that is marked as the name
_ALIKE_WITHIN = 8  # blocks
_SHORT_LINE = 60


def confirming(stated: Mention, lines: list[Block], document: Document) -> Mention | None:
    """The line by the headline that shows just these names. Most pages have one, and need no further search."""
    first, last, blocks = stated.names[0], stated.names[-1], document.outline.blocks
    for line in lines:
        if first not in line.text or (rank := rank_of(line, document)) is None or rank >= AT_THE_END:
            continue
        before, after = line.text.partition(first)[0], line.text.rpartition(last)[2]
        beside = [each for each in blocks[max(0, line.index - 1) : line.index + 2] if each is not line]
        if last not in line.text or _may_list_more(line, before, after, beside):
            return None
        if is_other_credit(first, line, document.outline):
            return None
        signs = {
            "label": before and labels.is_a_label(" ".join(before.split()[-1:])),
            "class": (line.hints | document.text.survey.around[line.box]) & hint.AUTHOR,
            "profile_link": links_to_a_profile(line),
        }
        return Mention(stated.names, "page", {name: 1.0 for name, holds in signs.items() if holds} | place_of(rank))
    return None


def _may_list_more(line: Block, before: str, after: str, beside: list[Block]) -> bool:
    if before.rstrip().endswith(",") or after.startswith((",", "、")) or links_to_a_profile(line) > 1:
        return True
    if not words_for.CONJUNCTIONS.isdisjoint(before.split()[-1:] + after.split()[:4]):
        return True
    box = line.box
    twins = (each.text for each in beside if each.box.names == box.names and each.box.tag == box.tag)
    return any(each.text in words_for.CONJUNCTIONS or each.text == "," for each in beside) or any(
        map(is_full_name, twins)
    )


def announced(document: Document, lines: list[Block]) -> Iterator[Mention]:
    """After "By", "Autor:" and their like."""
    for line in lines:
        text, kind, byline = line.text, "label", None
        if line.size > _SHORT_LINE and text[-1] in ".?!。" and ":" not in text[:12] and not line.linked:
            continue
        if not text.isascii() and is_east_asian(text) and (names := reporters_in(text)):
            if (rank := rank_of(line, document)) is not None and text[-1] not in ".?!。":
                yield Mention(names, "page", {kind: 1.0} | place_of(rank))
            continue
        if text.endswith(labels.POSTPOSITIONS):
            byline = read_byline([Piece(text.rpartition(" ")[0], line.box.node, None)])
        elif not labels.may_hold_a_label(text):
            continue
        elif labels.is_a_label(text):
            byline = _after_a_label(line, document.outline)
        elif label := labels.label_in(text):
            byline = read_byline(pieces_of(line, label.end()), at_once=True)
        elif label := labels.DOUBTFUL_LABEL.match(text):
            byline, kind = read_byline(pieces_of(line, label.end()), at_once=True), "doubtful_label"
        # "By Car" may head a part of the text.
        is_doubtful = kind != "label" or (line.box.tag in HEADINGS and not line.linked and text.count(" ") == 1)
        if not byline or (is_doubtful and not is_full_name(byline.names[0])):
            continue
        if (rank := rank_of(line, document)) is not None or _is_own_aside(line, document):
            yield mention_of(byline, rank, kind)


def announced_elsewhere(document: Document) -> Iterator[Mention]:
    """Anywhere under the headline. Several are teasers' labels, and an "Author" with no profile may be a book's."""
    blocks = document.outline.blocks[document.nearby.top + 1 :]
    lines = [line for line in blocks if line.size <= _SHORT_LINE and line.text.startswith(labels.AUTHOR_LABELS)]
    if len(lines) == 1:
        is_by = "by" in lines[0].text.lower().split()
        yield from (each for each in announced(document, lines) if is_by or "profile_link" in each.evidence)


def _is_own_aside(line: Block, document: Document) -> bool:
    """Whether a line in a box that looks like a teaser, or is far from the text, still speaks of this story."""
    if document.text.survey.around[line.box] & (_ANOTHER_STORY | hint.CAPTION):
        return False
    top, start = document.nearby.top, document.nearby.start
    if top < line.index < start:
        return line.index - top <= 3 or start - line.index <= _ALIKE_WITHIN
    return line.text.startswith(labels.AUTHOR_LABELS)


def _after_a_label(label: Block, outline: Outline) -> Byline | None:
    """In a table, a list of definitions or a row of boxes, the label has a line of its own."""
    is_a_job = (label.text.lower() in words_for.JOBS or label.text == "Author") and label.box.tag not in (
        "th",
        "td",
        "dt",
    )
    if is_a_job and label.index and is_full_name(outline.blocks[label.index - 1].text):
        return None  # it stands under a name
    lines = outline.blocks[label.index + 1 : label.index + 1 + _ALIKE_WITHIN]
    if not lines or not (byline := read_byline(pieces_of(lines[0]), at_once=True)):
        return None
    names, box = list(byline.names), lines[0].box
    if label.text.isalpha() and label.text.lower() != "by" and not is_full_name(names[0]) and not lines[0].linked:
        return None  # "Text" may be a heading
    for line in lines[1:]:
        if line.text.lower() in words_for.CONJUNCTIONS or line.text == ",":
            continue
        is_alike = (line.box.tag, line.box.names) == (box.tag, box.names) and (box.tag in ("li", "dd") or line.linked)
        further = read_byline(pieces_of(line), at_once=True) if is_alike else None
        if not further or not is_full_name(further.names[0]):
            break
        names += further.names
    return Byline(names, byline.first)


def marked(document: Document, *, only_at_the_top: bool) -> Iterator[Mention]:
    """In elements whose class, `rel` or microdata says "author"."""
    around, blocks = document.text.survey.around, document.outline.blocks
    hinted = [
        (rank, element)
        for rank, element in document.nearby.hinted(hint.AUTHOR)[: 6 * _ELEMENTS_READ]
        if not around.get(element.box, 0) & hint.CAPTION and (rank < AT_THE_END or not only_at_the_top)
    ]
    done: set[HintedElement] = set()
    read: set[int] = set()  # the blocks in which names were found
    tries = _ELEMENTS_READ
    for rank, element in hinted:
        if read and rank >= AT_THE_END:
            break
        if element in done or element.index in read:
            continue
        if (tries := tries - 1) < 0:
            break
        found: list[Byline] = []
        for other in [other for _, other in hinted if other is element or _are_alike(other, element)]:
            done.add(other)
            if (byline := _marked_byline(other)) and (not found or is_full_name(byline.names[0])):
                lines = [line for line in blocks[other.index : other.index + 3] if byline.names[0] in line.text]
                if not any(is_other_credit(byline.names[0], line, document.outline) for line in lines):
                    found.append(byline)
                    read.update(line.index for line in lines[:1] if is_full_name(byline.names[0]))
        names = [name for each in found for name in each.names]
        if len(names) == 1 or any(is_full_name(name) or has_a_given_name(name) for name in names):  # else, topics
            mention = mention_of(Byline(names, found[0].first), rank, "class")
            if "author" in (element.node.attrs.get("itemprop") or "") or found[0].first.is_marked_as_a_name:
                mention.evidence["marked_as_name"] = 1
            yield mention


def _marked_byline(element: HintedElement) -> Byline | None:
    pieces = pieces_in(element.node)
    if len(pieces) == 1 and _DESCRIBES_THE_AUTHOR(element.node.attrs.get("class") or ""):
        return None
    if element.node.tag == "address" and not any(piece.leads_to_a_profile for piece in pieces):
        return None
    for at, piece in enumerate(pieces[:_MOST_BEFORE] if len(pieces) > 1 else ()):
        if labels.other_credit_in(piece.text) or has_a_given_name(piece.text):
            break
        if (piece.leads_to_a_profile or piece.is_marked_as_a_name) and (
            byline := read_byline(pieces[at:], at_once=True)
        ):
            return byline
    return read_byline(pieces)


def _are_alike(one: HintedElement, other: HintedElement) -> bool:
    if abs(one.index - other.index) > _ALIKE_WITHIN or one.hints != other.hints or one.node.tag != other.node.tag:
        return False
    ours, theirs = one.node.attributes, other.node.attributes
    return all(ours.get(name) == theirs.get(name) for name in ("class", "itemprop", "rel"))
