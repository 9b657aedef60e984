"""A stored page as pieces to show, with a number for each text that can be clicked.

No tag or attribute of the publisher's is among them: only texts, and the few kinds of element that give them a shape.
"""

from collections.abc import Iterator, Set
from dataclasses import dataclass
from typing import Literal

from newsbeat.extraction.page._outline import HEADINGS
from newsbeat.markup import Node, Tree
from newsbeat.markup.numbering import Numbering

_NOT_SHOWN = frozenset(
    "head script style template svg math select textarea iframe object embed video audio canvas map title rt rp "
    "noembed noframes datalist button".split()
)
_INLINE = frozenset(
    "a abbr acronym b bdi bdo big cite code data del dfn em font i ins kbd label mark nobr q ruby s samp small span "
    "strike strong sub sup time tt u var".split()
)
_SHAPES = {
    **dict.fromkeys(HEADINGS, "heading"),
    **dict.fromkeys(("b", "strong"), "bold"),
    **dict.fromkeys(("i", "em", "cite"), "italic"),
    **dict.fromkeys(("td", "th"), "cell"),
    **dict.fromkeys(("ul", "ol"), "list"),
    "h1": "headline",
    "p": "paragraph",
    "li": "item",
    "blockquote": "quotation",
    "tr": "cells",
    "a": "linked",
    "figcaption": "caption",
}
_MOST_TEXTS, _MOST_CHARACTERS, _MOST_PIECES = 5_000, 500_000, 60_000
_DEEPEST = 200  # elements; a browser stops nesting at 512


@dataclass(frozen=True, slots=True)
class Piece:
    """A "block" or a "span" lasts until its end. A "space" parts two texts, and a "cut" ends a very long page."""

    kind: Literal["block", "end of block", "span", "end of span", "text", "space", "break", "number", "cut"]
    text: str = ""  # of a block or a span: its shape
    number: int = 0  # of a text
    is_marked: bool = False


def texts_of(tree: Tree) -> Iterator[Node]:
    """In the order of their numbers."""
    return (node for node, _ in _walk(tree) if _has_words(node))


def pieces_of(tree: Tree, matched: Set[int], left_out: Set[int]) -> list[Piece]:
    """The texts are marked that are in a matched element, and in no part of it that is left out."""
    pieces, numbering, marks = list[Piece](), Numbering(), [False]
    number = size = 0
    for node, opening in _walk(tree):
        if number >= _MOST_TEXTS or size >= _MOST_CHARACTERS or len(pieces) >= _MOST_PIECES:
            return [*pieces, *_ends_of(pieces), Piece("cut")]
        if _has_words(node):
            pieces.append(Piece("text", text := (node.text_content or "")[:_MOST_CHARACTERS], number, marks[-1]))
            number, size = number + 1, size + len(text)
        elif node.is_text_node or node.tag == "br":
            if opening and pieces and pieces[-1].kind in ("text", "end of span", "span"):
                pieces.append(Piece("space" if node.is_text_node else "break"))
        elif opening:
            marks.append(node.mem_id in matched or (marks[-1] and node.mem_id not in left_out))
            if len(marks) <= _DEEPEST:
                pieces += _opening(node, numbering)
        else:
            if len(marks) <= _DEEPEST:
                _close(node, pieces)
            marks.pop()
    return pieces


def _has_words(node: Node) -> bool:
    return node.is_text_node and bool((node.text_content or "").strip())


def _opening(node: Node, numbering: Numbering) -> list[Piece]:
    shape = _SHAPES.get(node.tag or "", "")
    if node.tag == "li" and (number := numbering.number_of(node)) is not None:
        return [Piece("block", "numbered"), Piece("number", str(number))]
    return [Piece("span" if node.tag in _INLINE else "block", shape)]


def _close(node: Node, pieces: list[Piece]) -> None:
    """An element without text leaves nothing, not even a bullet."""
    if pieces[-1].kind == "number":
        pieces.pop()
    if pieces[-1].kind in ("block", "span"):
        pieces.pop()
    else:
        pieces.append(Piece("end of span" if node.tag in _INLINE else "end of block"))


def _ends_of(pieces: list[Piece]) -> list[Piece]:
    ends: list[Piece] = []
    for piece in pieces:
        if piece.kind in ("block", "span"):
            ends.append(Piece("end of block" if piece.kind == "block" else "end of span"))
        elif piece.kind in ("end of block", "end of span"):
            ends.pop()
    return ends[::-1]


def _walk(tree: Tree) -> Iterator[tuple[Node, bool]]:
    """Each text, and each element as it opens (True) and closes. Pages nest too deeply for recursion."""
    pending = [(tree.body, True)] if tree.body else []
    while pending:
        node, opening = pending.pop()
        if node.tag in _NOT_SHOWN or not (node.is_text_node or node.is_element_node):
            continue
        yield node, opening
        if opening and node.is_element_node:
            pending.append((node, False))
            pending += [(child, True) for child in node.iter(include_text=True)][::-1]
