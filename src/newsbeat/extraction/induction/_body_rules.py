"""Proposes rules for the text: the element that holds it, less what else is in there, and a standfirst outside it."""

import re
from collections.abc import Iterator, Sequence
from itertools import islice

from newsbeat.extraction._chrome import lineage
from newsbeat.extraction._outline import Box
from newsbeat.extraction._text import key_of
from newsbeat.extraction.induction._selectors import BY_POSITION, Costs, by_content, selectors_for, steps_to
from newsbeat.extraction.induction._text_layout import TextLayout
from newsbeat.extraction.induction._witness import ReferencePage
from newsbeat.markup import Node
from newsbeat.records import Rule

_NEVER_TEXT = ("figcaption", "aside")
_STRUCTURE = ("h2", "h3", "blockquote", "li")
_NEVER_ALONE = ("a", "span")  # in a kind of element that only wraps paragraphs
# Any later story may have its text in one of these.
_MAY_BE_TEXT = frozenset("p a b i em strong span div section h2 h3 h4 ul ol li blockquote table *".split())
_RISKS = {",": 0.5, "contains(": 1, "nth-": 3}  # in what is left out
_MOST_TRIED = 600  # selectors for one element
_MOST_KEPT = 8
_MOST_LEADS = 3
_EDGE = 4  # children at either end of the text's element that may be told by their place


def body_rules(references: Sequence[ReferencePage]) -> Iterator[tuple[Rule, float]]:
    layouts = [layout for reference in references if (layout := TextLayout(reference)).wanted]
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


def _matches_the_text(css: str, layouts: list[TextLayout]) -> bool:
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


def _others(css: str, layouts: list[TextLayout]) -> str | None:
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


def _step_for(node: Node, css: str, box: Box, layouts: list[TextLayout]) -> str | None:
    costs = steps_to(node) | by_content(node) | _at_the_edge(css, node, box)
    if not any(block.box.tag == node.tag for layout in layouts for block in layout.wanted):
        inner = {child.tag for child in node.iter() if child.tag in _NEVER_ALONE}
        costs |= {f"{node.tag}:has(> {tag})": 4.6 for tag in sorted(map(str, inner))}
    steps = (step for step in sorted(costs, key=costs.__getitem__) if not _quotes_one_story(step, layouts))
    return next((step for step in steps if _spares(step, css, layouts)), None)


def _quotes_one_story(step: str, layouts: list[TextLayout]) -> bool:
    """Words are a label if they end in a colon, or stand on most pages and are no topic."""
    if "contains(" not in step or ':")' in step or '：")' in step:
        return False
    if any(f'("{topic}")' in step for layout in layouts for topic in layout.reference.known.topics):
        return True
    return 2 * sum(layout.tree.css_first(step) is not None for layout in layouts) <= len(layouts)


def _at_the_edge(css: str, node: Node, box: Box) -> Costs:
    children = [each.mem_id for each in box.node.iter() if each.is_element_node]
    if node.mem_id not in children:
        return {}
    at = children.index(node.mem_id)
    places = {"nth-child": at + 1, "nth-last-child": len(children) - at}
    return {f"{css} > :{kind}({place})": BY_POSITION + place for kind, place in places.items() if place <= _EDGE}


def _spares(step: str, css: str, layouts: list[TextLayout]) -> bool:
    """Whether leaving out what `step` matches takes none of the text."""
    return step not in _MAY_BE_TEXT and not any(
        each.mem_id != holder.mem_id and layout.has_text(each)
        for layout in layouts
        for holder in layout.outermost(css)
        for each in holder.css(step)
    )


def _leads(layouts: list[TextLayout]) -> list[tuple[str, float]]:
    """Selectors for what stands before the element, and is part of the text wherever they match."""
    for layout in layouts:
        if layout.lead:
            fitting = (
                each for each in _cheapest(selectors_for(layout.lead)) if all(_is_lead(each[0], it) for it in layouts)
            )
            return list(islice(fitting, _MOST_LEADS))
    return []


def _is_lead(css: str, layout: TextLayout) -> bool:
    nodes = layout.tree.css(css)
    if layout.lead:
        return [node.mem_id for node in nodes] == [layout.lead.mem_id]
    # The extractor may have missed this story's.
    return all(len(key := key_of(node.text())) > 40 and layout.reference.before.shows(key) for node in nodes)
