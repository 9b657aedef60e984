"""Which lines of a page are the text that a clicked paragraph is a part of."""

from collections.abc import Iterator
from itertools import accumulate, islice

from newsbeat.extraction.page import _hints as hint
from newsbeat.extraction.page._frame import PARAGRAPH, lineage
from newsbeat.extraction.page._outline import HEADINGS, Block, Box
from newsbeat.extraction.page._text import key_of
from newsbeat.extraction.picking._story import Story, classes_of, overlap
from newsbeat.markup import Node

_LINES = HEADINGS - {"h1"} | {"p", "li", "ul", "ol", "blockquote", "pre", "td", "th", "tr", "tbody", "thead", "table"}
_NOT_TEXT = hint.CLUTTER | hint.CAPTION | hint.AUTHOR | hint.DATE | hint.TOPIC | hint.META | hint.FORM
_CLIMB = 4  # elements around a paragraph's container in which the rest of its text may lie
_ALIKE, _AKIN = 0.7, 0.5  # the second will do where the extractor has found that paragraph too
_MOST_LEAD = 3  # lines


class Text:
    """The extractor knows best what in a text is clutter. But it may have taken the wrong text, or only a part."""

    def __init__(self, paragraph: Block, story: Story) -> None:
        self.story, blocks = story, story.outline.blocks
        places = {(block.box.node.mem_id, block.text): block for block in blocks}
        found = [
            places[key] for each in story.document.text.blocks if (key := (each.box.node.mem_id, each.text)) in places
        ]
        own, known = _in_container(paragraph, blocks), set(found)
        missed = _size_of([block for block in own if _is_prose(block) and block not in known])
        is_among = bool(found) and found[0].index <= paragraph.index <= found[-1].index
        is_among |= 2 * _size_of([each for each in own if each in known]) > _size_of(own)
        self.blocks = found if is_among and 2 * missed <= _size_of(found) else own
        self.size, wanted = _size_of(self.blocks), set(self.blocks)
        self._wanted = list(accumulate((block.size * (block in wanted) for block in blocks), initial=0))
        self._all = list(accumulate((block.size for block in blocks), initial=0))
        self._boxes = {box.node.mem_id: box for box in story.outline.boxes}

    @property
    def longest(self) -> Block:
        return max(self.blocks, key=lambda block: block.size)

    @property
    def containers(self) -> list[Box]:
        """From that of its longest paragraph outwards, up to the one that holds all but a standfirst."""
        containers, innermost = [], _container_of(self.longest.box)
        lead = [block for block in self.blocks[:_MOST_LEAD] if block.index < innermost.start]
        rest = self.blocks[len(lead) :] or self.blocks
        for box in innermost.lineage():
            containers.append(box)
            if box.holds(rest[0].index) and box.holds(rest[-1].index):
                break
        return containers

    def boxes_of(self, nodes: list[Node]) -> list[Box]:
        return [box for node in nodes if (box := self._boxes.get(node.mem_id))]

    def within(self, boxes: list[Box]) -> int:
        """How much of it they hold."""
        return sum(self._wanted[box.end] - self._wanted[box.start] for box in boxes)

    def clutter_in(self, boxes: list[Box]) -> int:
        """How much else."""
        return sum(self._all[box.end] - self._all[box.start] for box in boxes) - self.within(boxes)

    def clutter(self, holders: list[Box]) -> Iterator[Box]:
        """The largest parts of these that hold none of it."""
        inside = set(holders)
        for box in self.story.outline.boxes:
            if box.parent in inside and box.end > box.start:
                if self.within([box]):
                    inside.add(box)
                else:
                    yield box


def paragraph_at(clicked: Node, story: Story) -> Block | None:
    """Of a text, the line that it is in. Of an element, its longest."""
    boxes = {box.node.mem_id: box for box in story.outline.boxes}
    box = next((boxes[each.mem_id] for each in lineage(clicked) if each.mem_id in boxes), None)
    blocks, key = story.outline.blocks[box.start : box.end] if box else [], key_of(clicked.text())[:50]
    own = [block for block in blocks if clicked.is_text_node and block.box is box and key in key_of(block.text)]
    return max(own or blocks, key=lambda block: block.size, default=None)


def paragraph_like(setting: frozenset[str], story: Story) -> Block | None:
    """The one that stands as a paragraph of another page does."""
    prose = list(filter(_is_prose, story.outline.blocks))
    likeness = {block: round(overlap(setting, story.setting_of(block.box.node)), 1) for block in prose}
    best = max(prose, key=lambda block: (likeness[block], block.size), default=None)
    if best is None or likeness[best] < _AKIN:
        return None
    is_found = any(best.text == each.text for each in story.document.text.blocks)
    return best if is_found or likeness[best] >= _ALIKE else None


def _is_prose(block: Block) -> bool:
    return block.size >= PARAGRAPH and block.linked < 0.5


def _size_of(blocks: list[Block]) -> int:
    return sum(block.size for block in blocks)


def _in_container(paragraph: Block, blocks: list[Block]) -> list[Block]:
    """The lines of the element that holds it, and of that element's like: a text may come in several sections."""
    holder = _container_of(paragraph.box)
    around = list(islice(holder.lineage(), _CLIMB + 1))
    path = list(map(_kind_of, around))

    def is_like_it(box: Box) -> bool:
        theirs = list(islice(box.lineage(), len(around)))
        return any(names for _, names in path[:2]) and theirs[-1] is around[-1] and list(map(_kind_of, theirs)) == path

    def is_text(block: Block) -> bool:
        container = _container_of(block.box)
        inner = islice(block.box.lineage(), block.box.depth - container.depth)
        is_clutter = any(box.hints & _NOT_TEXT for box in inner)
        return not is_clutter and (container is holder or is_like_it(container))

    return [block for block in blocks if block is paragraph or is_text(block)]


def _container_of(box: Box) -> Box:
    """A paragraph may be any element that holds one line."""
    first = box.parent if box.end - box.start == 1 and box.parent and not box.names and box.tag == "div" else box
    return next(each for each in first.lineage() if each.tag not in _LINES or each.parent is None)


def _kind_of(box: Box) -> tuple[str, list[str]]:
    return box.tag, classes_of(box.node)[:1]
