"""What each paragraph of a flat text was in its page: a heading, a quotation or an item of a list."""

from bisect import bisect_left
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from newsbeat.extraction.page._outline import HEADINGS, Block, Box, Outline
from newsbeat.markup import parse
from newsbeat.markup.numbering import Numbering, list_of

_LONGEST_HEADING = 120  # a longer one is a standfirst
_DEEPEST = 6  # lists in lists


@dataclass(frozen=True, slots=True)
class ListItem:
    """The ids tell items, and lists, of one page apart."""

    id: int
    list_id: int
    number: int | None  # None: it has a bullet
    counted_in: str  # the list's `type`: "1", "a", "A", "i" or "I"


@dataclass(frozen=True, slots=True)
class Structure:
    role: Literal["text", "heading", "quotation"] = "text"
    items: tuple[ListItem, ...] = ()  # that it stands in, the outermost first


def structure_of(paragraphs: Sequence[str], html: bytes) -> list[Structure]:
    """For each paragraph. One that the page does not show is plain text. Raises MarkupError."""
    root = parse(html).body
    blocks = _blocks_of(paragraphs, Outline(root).blocks if root else [])
    found, numbering = [block for block in blocks if block], Numbering()
    layout = _layout_around(found)
    return [_structure(block, layout, numbering) if block else Structure() for block in blocks]


def _blocks_of(paragraphs: Sequence[str], blocks: list[Block]) -> list[Block | None]:
    """From the end, as the same words may stand earlier in a table of contents or in another list."""
    places: dict[str, list[int]] = {}
    for block in blocks:
        places.setdefault(_first_line(block.text), []).append(block.index)
    found: list[Block | None] = []
    following = len(blocks)
    for text in reversed(paragraphs):
        if indexes := places.get(_first_line(text)):
            following = indexes[max(0, bisect_left(indexes, following) - 1)]
        found.append(blocks[following] if indexes else None)
    return found[::-1]


def _first_line(text: str) -> str:
    return "".join(text.strip().partition("\n")[0].split())


def _layout_around(blocks: list[Block]) -> set[Box]:
    """What holds the whole text is no part of it, as the item of a page that lists its posts is not."""
    if len(blocks) < 2:
        return set()
    return set(blocks[0].box.lineage()) & set(blocks[-1].box.lineage())


def _structure(block: Block, layout: set[Box], numbering: Numbering) -> Structure:
    boxes = [box for box in block.box.lineage() if box not in layout][::-1]
    items = tuple(_item(box, numbering) for box in boxes if box.tag == "li")[:_DEEPEST]
    if block.box.tag in HEADINGS and len(block.text) <= _LONGEST_HEADING:
        return Structure("heading", items)
    return Structure("quotation" if any(box.tag == "blockquote" for box in boxes) else "text", items)


def _item(box: Box, numbering: Numbering) -> ListItem:
    holder = list_of(box.node) or box.node.parent or box.node
    kind = holder.attrs.get("type") or ""
    counted_in = kind if kind in ("a", "A", "i", "I") else "1"
    return ListItem(box.node.mem_id, holder.mem_id, numbering.number_of(box.node), counted_in)
