"""The rules for a text: its container, less the clutter in there, and with a standfirst that stands outside it."""

from collections import Counter
from collections.abc import Iterator, Sequence
from functools import cache
from itertools import islice
from operator import itemgetter
from statistics import fmean

from newsbeat.extraction._rules import is_tied
from newsbeat.extraction.induction._selectors import by_content, steps_to
from newsbeat.extraction.page._outline import Box
from newsbeat.extraction.picking._fragility import fragility, sturdiest_selectors
from newsbeat.extraction.picking._story import Story
from newsbeat.extraction.picking._text import Text, paragraph_at, paragraph_like
from newsbeat.markup import Node
from newsbeat.records import Rule

_JUDGING = 7  # other stories
_MOST_TRIED, _MOST_FINISHED = 80, 8  # selectors for one element, and of all
_MISSED, _CLUTTERED = 100.0, 30.0  # the costs of a rule that gives none of the text, and of one that gives only else
_MOST_PARTS, _MOST_LEFT_OUT = 100, 8
_SURE, _LASTING = 4.6, 7.0  # the highest costs of a selector for a part that is left out
_LASTING_LEAD = 9.0
_NEVER_TEXT = frozenset("figure figcaption aside h1 header footer nav form".split())


def ranked_body_rules(clicked: Node, story: Story, others: Sequence[Story]) -> list[Rule]:
    """The best first. `clicked` is a text or an element."""
    if (paragraph := paragraph_at(clicked, story)) is None:
        return []
    texts = [Text(paragraph, story)]
    setting = story.setting_of(texts[0].longest.box.node)
    texts += islice((Text(block, each) for each in others if (block := paragraph_like(setting, each))), _JUDGING)
    boxes = texts[0].containers
    costs = {
        css: cost
        for box in dict.fromkeys([*boxes[:2], *boxes[-1:], *filter(None, [boxes[-1].parent])])
        for css, cost in sturdiest_selectors(box.node, "body", None, _MOST_TRIED).items()
    }
    rough = sorted(costs, key=lambda css: costs[css] + _doubt(Rule(css), texts, clutter_stays=0.3))
    rules = {_finished(css, texts, others): costs[css] for css in rough[:_MOST_FINISHED]}
    return sorted(rules, key=lambda rule: rules[rule] + len(rule.without or "") / 50 + _doubt(rule, texts))


def _doubt(rule: Rule, texts: list[Text], clutter_stays: float = 1.0) -> float:
    """The clicked page counts as much as all others."""
    doubts = []
    for text in texts:
        boxes = text.boxes_of(text.story.matched(rule.css))
        parts = _parts(rule.without, boxes, text) if rule.without else []
        apart = text.clutter_in([box for box in boxes if not text.within([box])])  # as a teaser's text is
        clutter = clutter_stays * (text.clutter_in(boxes) - text.clutter_in(parts)) + apart
        found = text.within(boxes) - text.within(parts)
        doubts.append(_MISSED * (1 - found / text.size) + _CLUTTERED * clutter / (clutter + text.size))
    return (doubts[0] + fmean(doubts[1:] or doubts)) / 2


def _parts(css: str, holders: list[Box], text: Text) -> list[Box]:
    """What the selector matches within the holders, and none that is inside another."""
    around = set(holders)
    found = set(text.boxes_of(text.story.document.tree.css(css))) - around

    def is_outermost(box: Box) -> bool:
        return (
            next((each for each in islice(box.lineage(), 1, None) if each in found or each in around), None) in around
        )

    return list(filter(is_outermost, found))


def _finished(css: str, texts: list[Text], others: Sequence[Story]) -> Rule:
    """Few stories may have a picture, so captions are looked for in all."""
    steps, lead = _left_out(css, texts), _lead(css, texts)
    unjudged = (each for each in others if all(each is not text.story for text in texts))
    has_captions = any(node.css_first("figcaption") for each in unjudged for node in each.matched(css))
    steps += ["figcaption"] * (has_captions and not {"figure", "figcaption"} & {*steps})
    return Rule(f"{lead}, {css}" if lead else css, without=", ".join(steps) or None)


def _left_out(css: str, texts: list[Text]) -> list[str]:
    """Selectors for the most clutter, which take none of any text. A doubtful one must serve on two pages."""
    holders = {text: text.boxes_of(text.story.matched(css)) for text in texts}

    @cache
    def serves(step: str, is_doubtful: bool) -> bool:
        parts = {text: _parts(step, boxes, text) for text, boxes in holders.items()}
        is_usual = not is_doubtful or sum(map(bool, parts.values())) > 1
        return is_usual and not any(text.within(boxes) for text, boxes in parts.items())

    sizes = Counter[str]()
    for text, boxes in holders.items():
        for box in islice(text.clutter(boxes), _MOST_PARTS):
            steps = (step for step, cost in _steps_for(box, text) if serves(step, cost > _SURE))
            if step := next(steps, None):
                sizes[step] += text.clutter_in([box])
    return [step for step, _ in sizes.most_common(_MOST_LEFT_OUT) if step != "figcaption" or "figure" not in sizes]


def _steps_for(box: Box, text: Text) -> list[tuple[str, float]]:
    """By it, or by an element in it that holds all its words. A later story's text may be in any plain tag."""
    costs: dict[str, float] = {}
    for node in _holding_all(box, text):
        steps = {step: cost for step, cost in steps_to(node).items() if step != node.tag or step in _NEVER_TEXT}
        if node.tag == "div":
            steps |= {step: cost for step, cost in by_content(node).items() if step.endswith("> img)")}
        for step, cost in steps.items():
            if ("contains(" not in step or ':")' in step) and not is_tied(Rule(step)):
                costs[step] = 0.0 if step in _NEVER_TEXT else cost + fragility(step, "body")
    return sorted(((step, cost) for step, cost in costs.items() if cost <= _LASTING), key=itemgetter(1))


def _holding_all(box: Box, text: Text) -> Iterator[Node]:
    inner = text.story.outline.blocks[box.start].box.lineage()
    return (each.node for each in inner if each.depth >= box.depth and each.end == box.end)


def _lead(css: str, texts: list[Text]) -> str | None:
    """A selector for the standfirst, if it is a part of the text wherever it matches."""
    for text in texts:
        boxes, first = text.boxes_of(text.story.matched(css)), text.blocks[0]
        if boxes and first.index < boxes[0].start and first.box.end <= boxes[0].start:
            selectors = sturdiest_selectors(first.box.node, "lead", None, _MOST_TRIED)
            lasting = (each for each, cost in selectors.items() if cost <= _LASTING_LEAD)
            return next((each for each in lasting if all(_is_lead(each, css, it) for it in texts)), None)
    return None


def _is_lead(lead: str, css: str, text: Text) -> bool:
    """The extractor may have missed one story's."""
    boxes, rest = (text.boxes_of(text.story.matched(each)) for each in (lead, css))
    return all(not text.clutter_in([box]) or (len(boxes) == 1 and rest and box.end <= rest[0].start) for box in boxes)
