"""Proposes rules for the text: the element that holds it, less what else is in there, and a standfirst outside it."""

from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import accumulate

from newsbeat._markup import Node
from newsbeat.extraction._chrome import lineage
from newsbeat.extraction._outline import Block, Box, Outline
from newsbeat.extraction._text import key_of
from newsbeat.extraction.induction._selectors import BY_POSITION, Costs, selectors_for, steps_to
from newsbeat.extraction.induction._witness import Witness
from newsbeat.records import Rule

_OWN_WORDS = 25  # letters; a shorter line is part of the text only if it was a whole line of it
_NEVER_TEXT = ("figcaption", "aside")
_MOST_SELECTORS = 80
_MOST_LEADS = 3
_EDGE = 4  # children at either end of the text's element that may be told by their place


class _Layout:
    """Where the known text lies on a page."""

    def __init__(self, witness: Witness) -> None:
        self.witness, self.tree = witness, witness.now.document.tree
        assert self.tree.root is not None
        self.outline = Outline(self.tree.body or self.tree.root)
        known = witness.known.body or ""
        self.text, lines = key_of(known), set(map(key_of, known.split("\n")))
        self.keys = [key_of(block.text) for block in self.outline.blocks]
        self.is_text = [
            bool(key) and (key in lines or (len(key) > _OWN_WORDS and key in self.text)) for key in self.keys
        ]

    @cached_property
    def box(self) -> Box:
        """The element with the most of the text and the least else."""
        gains = (len(key) if wanted else -len(key) / 2 for key, wanted in zip(self.keys, self.is_text, strict=True))
        sums = list(accumulate(gains, initial=0.0))
        return max(self.outline.boxes, key=lambda box: (sums[box.end] - sums[box.start], box.depth))

    @cached_property
    def wanted(self) -> list[Block]:
        """Less teasers and pull quotes outside the element, which repeat its words."""
        box, blocks = self.box, [block for block in self.outline.blocks if self.is_text[block.index]]
        inside = "".join(self.keys[box.start : box.end])
        return [block for block in blocks if box.holds(block.index) or self.keys[block.index] not in inside]

    @cached_property
    def needed(self) -> set[int]:
        """The elements that hold any of it. A quotation that is pulled out of a longer paragraph does not count."""
        keys = [self.keys[block.index] for block in self.wanted]
        own = [b for b, key in zip(self.wanted, keys, strict=True) if not any(key in k and key != k for k in keys)]
        return {holder.mem_id for block in own for holder in lineage(block.box.node)}

    def others_in(self, box: Box) -> list[Node]:
        """The largest parts that hold words, and none of the text."""
        inner = (
            each for each in self.outline.boxes if each.parent and each.depth > box.depth and box.holds(each.start)
        )
        return [
            each.node
            for each in inner
            if each.parent and each.node.mem_id not in self.needed and each.parent.node.mem_id in self.needed
        ]


def is_on_the_page(witness: Witness) -> bool:
    return all(map(witness.now.shows, (witness.known.body or "").split("\n")))


def body_rules(witnesses: Sequence[Witness]) -> Iterator[tuple[Rule, float]]:
    layouts = [layout for witness in witnesses if (layout := _Layout(witness)).wanted]
    leads = _leads(layouts)
    for layout in layouts[:2]:
        longest = max(layout.wanted, key=lambda block: block.size).box
        kinds = ", ".join(
            sorted({_plain_step(block.box.node) for block in layout.wanted if layout.box.holds(block.index)})
        )
        for up, box in enumerate([*list(layout.box.lineage())[:3], longest, longest.parent or longest]):
            for css, cost in _cheapest(selectors_for(box.node)):
                if not _matches_the_text(css, layouts):
                    continue
                # Paragraphs that are picked by their kind leave out a kind that only a later story has.
                forms = [(Rule(css, without=_others(css, layouts)), cost + up), (Rule(f"{css} :is({kinds})"), cost + 6)]
                for rule, total in forms:
                    yield rule, total
                    for lead, more in leads:
                        yield Rule(f"{lead}, {rule.css}", without=rule.without), total + more


def _cheapest(costs: Costs) -> list[tuple[str, float]]:
    ranked = sorted(costs.items(), key=lambda each: each[1])
    return ranked[:_MOST_SELECTORS] + [each for each in ranked[_MOST_SELECTORS:] if each[1] > BY_POSITION][:400]


def _plain_step(node: Node) -> str:
    costs = {step: cost for step, cost in steps_to(node).items() if "contains" not in step and step[0] != "#"}
    return min(costs, key=costs.__getitem__)


def _matches_the_text(css: str, layouts: list[_Layout]) -> bool:
    """On each page, and nothing that lies apart from it."""
    for layout in layouts:
        nodes = layout.tree.css(css)
        if not any(node.mem_id in layout.needed for node in nodes):
            return False
        if any(node.mem_id not in layout.needed and node.text(strip=True) and _is_apart(node, nodes) for node in nodes):
            return False
    return True


def _is_apart(node: Node, matched: list[Node]) -> bool:
    return not {each.mem_id for each in matched} & {holder.mem_id for holder in lineage(node)[1:]}


def _others(css: str, layouts: list[_Layout]) -> str | None:
    """A selector for the parts of the element that are not the text."""
    chosen: list[str] = []
    for layout in layouts:
        matched = {node.mem_id for node in layout.tree.css(css)}
        for box in (box for box in layout.outline.boxes if box.node.mem_id in matched):
            for node in layout.others_in(box):
                if not any(node.mem_id in {each.mem_id for each in layout.tree.css(step)} for step in chosen):
                    costs = steps_to(node) | _at_the_edge(css, node, box)
                    usable = (step for step in sorted(costs, key=costs.__getitem__) if _spares(step, css, layouts))
                    chosen += [step] if (step := next(usable, None)) else []
    if not any(layout.witness.known.sources.get("body", "").startswith("rule:") for layout in layouts):
        chosen += [tag for tag in _NEVER_TEXT if tag not in chosen and _spares(tag, css, layouts)]
    return ", ".join(chosen) or None


def _at_the_edge(css: str, node: Node, box: Box) -> Costs:
    children = [each.mem_id for each in box.node.iter() if each.is_element_node]
    if node.mem_id not in children:
        return {}
    at = children.index(node.mem_id)
    places = {"nth-child": at + 1, "nth-last-child": len(children) - at}
    return {f"{css} > :{kind}({place})": BY_POSITION + place for kind, place in places.items() if place <= _EDGE}


def _spares(step: str, css: str, layouts: list[_Layout]) -> bool:
    """Whether leaving out what `step` matches takes none of the text."""
    if step in ("p", "a", "b", "i", "em", "strong", "span", "h2", "h3", "h4", "ul", "ol", "blockquote", "table", "*"):
        return False  # any later story may have its text in one
    return not any(
        each.mem_id in layout.needed and each.mem_id != holder.mem_id
        for layout in layouts
        for holder in layout.tree.css(css)
        for each in holder.css(step)
    )


def _leads(layouts: list[_Layout]) -> list[tuple[str, float]]:
    """Selectors for what stands before the element, and is part of the text wherever they match."""
    for layout in layouts:
        if outside := [block for block in layout.wanted if not layout.box.holds(block.index)]:
            ranked = _cheapest(selectors_for(outside[0].box.node))
            return [each for each in ranked if all(_is_lead(each[0], other) for other in layouts)][:_MOST_LEADS]
    return []


def _is_lead(css: str, layout: _Layout) -> bool:
    nodes = layout.tree.css(css)
    due = any(not layout.box.holds(block.index) for block in layout.wanted)
    return (bool(nodes) or not due) and all(key_of(node.text()) in layout.text for node in nodes)
