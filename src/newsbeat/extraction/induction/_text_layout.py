"""Where a known text lies on a page."""

from functools import cached_property
from itertools import accumulate

from newsbeat.extraction._chrome import lineage
from newsbeat.extraction._outline import Block, Box
from newsbeat.extraction._text import key_of
from newsbeat.extraction.fields import matches
from newsbeat.extraction.induction._witness import ReferencePage
from newsbeat.markup import Node


class TextLayout:
    def __init__(self, reference: ReferencePage) -> None:
        self.reference, self.tree, self.outline = reference, reference.now.document.tree, reference.now.outline
        self._keys = [key_of(block.text) for block in self.outline.blocks]
        self._is_text = _aligned(self._keys, reference.text)
        self._matched: dict[str, list[Node]] = {}

    def outermost(self, css: str) -> list[Node]:
        if css not in self._matched:
            self._matched[css] = matches(css, self.reference.now.document)
        return self._matched[css]

    @cached_property
    def box(self) -> Box:
        """The element with the most of the text and the least else. The first line may be a standfirst outside it."""
        first = self._is_text.index(True) if sum(self._is_text) > 2 else -1
        pairs = enumerate(zip(self._keys, self._is_text, strict=True))
        gains = (0 if at == first else len(key) if wanted else -len(key) / 4 for at, (key, wanted) in pairs)
        sums = list(accumulate(gains, initial=0.0))
        best = max(self.outline.boxes, key=lambda box: (sums[box.end] - sums[box.start], box.depth))
        rest = [at for at, wanted in enumerate(self._is_text) if wanted and at != first and not self._repeats(at, best)]
        return next(box for box in best.lineage() if all(map(box.holds, rest)) or box.parent is None)

    @cached_property
    def wanted(self) -> list[Block]:
        blocks = [block for block in self.outline.blocks if self._is_text[block.index]]
        return [block for block in blocks if not self._repeats(block.index, self.box)]

    @cached_property
    def lead(self) -> Node | None:
        return None if self.box.holds(self.wanted[0].index) else self.wanted[0].box.node

    @cached_property
    def needed(self) -> set[int]:
        """The elements that hold any of it."""
        return {holder.mem_id for block in self.wanted for holder in lineage(block.box.node)}

    @cached_property
    def _written_in(self) -> set[int]:
        return {block.box.node.mem_id for block in self.wanted}

    def has_text(self, node: Node) -> bool:
        if node.mem_id in self.needed:
            return True
        inline = node.parent is not None and node.parent.mem_id in self._written_in
        return inline and bool(key := key_of(node.text())) and key in "".join(self.reference.text)

    def others_in(self, box: Box) -> list[Node]:
        """The largest parts that hold words, and none of the text."""
        holders = [
            each.node for each in self.outline.boxes if each.node.mem_id in self.needed and box in each.lineage()
        ]
        children = (child for holder in holders for child in holder.iter() if child.is_element_node)
        return [child for child in children if key_of(child.text()) and not self.has_text(child)]

    def _repeats(self, at: int, box: Box) -> bool:
        """As a teaser outside the element does."""
        return not box.holds(at) and self._keys[at] in self._keys[box.start : box.end]


def _aligned(keys: list[str], lines: list[str]) -> list[bool]:
    """Which blocks are the text: each is whole lines of it, or one of a run that makes up a line."""
    text, ends = "".join(lines), set(accumulate(map(len, lines), initial=0))
    found, at = [False] * len(keys), 0
    while at < len(keys):
        run = next((run for start in sorted(ends) if (run := _run(keys, at, text, start, ends))), 0)
        found[at : at + run] = [True] * run
        at += run or 1
    return found


def _run(keys: list[str], first: int, text: str, start: int, ends: set[int]) -> int:
    at = first
    while at < len(keys) and keys[at] and text.startswith(keys[at], start):
        start, at = start + len(keys[at]), at + 1
        if start in ends:
            return at - first
    return 0
