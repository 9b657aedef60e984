"""Proposes rules for the text: the element that holds it, less what else is in there, and a standfirst outside it."""

import re
from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import accumulate, islice

from newsbeat.extraction._rules import names_one_story
from newsbeat.extraction.fields._by_rule import matches
from newsbeat.extraction.induction._reference_pages import ReferencePage
from newsbeat.extraction.induction._selectors import (
    BY_POSITION,
    Costs,
    by_content,
    quotes_story,
    selectors_for,
    steps_to,
)
from newsbeat.extraction.page._frame import lineage
from newsbeat.extraction.page._outline import Block, Box
from newsbeat.extraction.page._text import key_of
from newsbeat.markup import Node
from newsbeat.records import Rule

_NEVER_TEXT = ("figcaption", "aside")
_STRUCTURE = ("h2", "h3", "blockquote", "li")
_NEVER_ALONE = ("a", "span")  # in a kind of element that only wraps paragraphs
# Any later story may have its text in one of these.
_MAY_BE_TEXT = frozenset("p a b i em strong span div section h2 h3 h4 ul ol li blockquote table *".split())
_RISKS = {",": 0.5, "contains(": 1, "nth-": 3}  # in what is left out
_COUNTED_ID = re.compile(r"#[\w-]*[-_]\d+$").fullmatch  # as the blocks of one story have
_OWN_VALUE = re.compile(r'contains\(|^#|\[data-(?!testid|component|role|qa)[\w-]+="').search
_MOST_TRIED = 600  # selectors for one element
_MOST_KEPT = 8
_MOST_LEADS = 3
_EDGE = 4  # children at either end of the text's element that may be told by their place


class _TextPlacement:
    """Where a known text lies on a page."""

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


def body_rules(references: Sequence[ReferencePage]) -> Iterator[tuple[Rule, float]]:
    layouts = [layout for reference in references if (layout := _TextPlacement(reference)).wanted]
    leads, tried = _leads(layouts), set[str]()
    steps = {_plain_step(block.box.node) for each in layouts for block in each.wanted if each.box.holds(block.index)}
    kinds = ", ".join(sorted(step + ":not([class])" * (step in _STRUCTURE) for step in {*steps, *_STRUCTURE}))
    for layout in sorted(layouts, key=lambda each: -len(each.wanted))[:2]:
        paragraph = max(layout.wanted, key=lambda block: block.size).box
        for far, box in enumerate(
            dict.fromkeys([*islice(layout.box.lineage(), 3), paragraph.parent or paragraph, paragraph])
        ):
            fitting = (each for each in _cheapest(selectors_for(box.node)) if _matches_the_text(each[0], layouts))
            for css, cost in islice(fitting, _MOST_KEPT):
                if css not in tried:
                    tried.add(css)
                    # Parts that are picked by their kind leave out a kind that only a later story has.
                    forms = [
                        (css, cost + 2 * far + 10 * (box is paragraph is not layout.box)),
                        (f"{css} :is({kinds})", cost + 10),
                    ]
                    for form, total in forms:
                        others = _others(form, layouts)
                        total += sum(weight * (others or "").count(mark) for mark, weight in _RISKS.items())
                        yield Rule(form, without=others), total
                        yield from ((Rule(f"{lead}, {form}", without=others), total + more / 4) for lead, more in leads)


def _cheapest(costs: Costs) -> list[tuple[str, float]]:
    return sorted(costs.items(), key=lambda each: each[1])[:_MOST_TRIED]


def _plain_step(node: Node) -> str:
    costs = {step: cost for step, cost in steps_to(node).items() if "contains" not in step and step[0] != "#"}
    return min(costs, key=costs.__getitem__)


def _matches_the_text(css: str, layouts: list[_TextPlacement]) -> bool:
    """On each page all of it, and nothing that lies apart from it."""
    for layout in layouts:
        nodes = layout.outermost(css)
        if any(node.mem_id not in layout.needed and node.text(strip=True) for node in nodes):
            return False
        matched = {node.mem_id for node in nodes}
        longest = max(layout.wanted, key=lambda block: block.size).box.node
        if not any(holder.mem_id in matched for holder in lineage(longest)):
            return False
    return True


def _others(css: str, layouts: list[_TextPlacement]) -> str | None:
    """A selector for the parts of the element that are not the text."""
    chosen: list[str] = []
    for layout in layouts:
        taken = {each.mem_id for step in chosen for each in layout.tree.css(step)}
        matched = {node.mem_id for node in layout.outermost(css)}
        for box in (box for box in layout.outline.boxes if box.node.mem_id in matched):
            for node in layout.others_in(box):
                if node.mem_id not in taken and (step := _step_for(node, css, box, layouts)):
                    chosen.append(step)
                    taken.update(each.mem_id for each in layout.tree.css(step))
    if not any(layout.reference.known.sources.get("body", "").startswith("rule:") for layout in layouts):
        chosen += [tag for tag in _NEVER_TEXT if tag not in chosen and _spares(tag, css, layouts)]
    shapes = [re.sub(r'"[^"]*[^":：]"', "", step) for step in chosen if "contains(" in step]
    if len(set(shapes)) < len(shapes):  # they spell out the values of some stories, and the next has another
        chosen = [step for step in chosen if "contains(" not in step]
    return ", ".join(chosen) or None


def _step_for(node: Node, css: str, box: Box, layouts: list[_TextPlacement]) -> str | None:
    costs = steps_to(node) | by_content(node) | _at_the_edge(css, node, box)
    if not any(block.box.tag == node.tag for layout in layouts for block in layout.wanted):
        inner = {child.tag for child in node.iter() if child.tag in _NEVER_ALONE}
        costs |= {f"{node.tag}:has(> {tag})": 4.6 for tag in sorted(map(str, inner))}
    steps = (step for step in sorted(costs, key=costs.__getitem__) if not _quotes_one_story(step, layouts))
    return next((step for step in steps if _spares(step, css, layouts)), None)


def _quotes_one_story(step: str, layouts: list[_TextPlacement]) -> bool:
    """Words are a label if they end in a colon, or stand on most pages and are no topic. An id or a value must too."""
    if ':")' in step or '：")' in step:
        return False
    if names_one_story(step) or _COUNTED_ID(step) or any(quotes_story(step, each.reference) for each in layouts):
        return True
    if not _OWN_VALUE(step):
        return False
    return 2 * sum(layout.tree.css_first(step) is not None for layout in layouts) <= len(layouts)


def _at_the_edge(css: str, node: Node, box: Box) -> Costs:
    children = [each.mem_id for each in box.node.iter() if each.is_element_node]
    if node.mem_id not in children:
        return {}
    at = children.index(node.mem_id)
    places = {"nth-child": at + 1, "nth-last-child": len(children) - at}
    return {f"{css} > :{kind}({place})": BY_POSITION + place for kind, place in places.items() if place <= _EDGE}


def _spares(step: str, css: str, layouts: list[_TextPlacement]) -> bool:
    """Whether leaving out what `step` matches takes none of the text."""
    return step not in _MAY_BE_TEXT and not any(
        each.mem_id != holder.mem_id and layout.has_text(each)
        for layout in layouts
        for holder in layout.outermost(css)
        for each in holder.css(step)
    )


def _leads(layouts: list[_TextPlacement]) -> list[tuple[str, float]]:
    """Selectors for what stands before the element, and is part of the text wherever they match."""
    for layout in layouts:
        if layout.lead:
            fitting = (
                each for each in _cheapest(selectors_for(layout.lead)) if all(_is_lead(each[0], it) for it in layouts)
            )
            return list(islice(fitting, _MOST_LEADS))
    return []


def _is_lead(css: str, layout: _TextPlacement) -> bool:
    nodes = layout.tree.css(css)
    if layout.lead:
        return [node.mem_id for node in nodes] == [layout.lead.mem_id]
    # The extractor may have missed this story's.
    return all(len(key := key_of(node.text())) > 40 and layout.reference.before.shows(key) for node in nodes)
