"""Ranks the selectors for an element by what they give on its page, and on the site's other pages."""

import math
from collections.abc import Sequence
from dataclasses import replace
from operator import itemgetter

from newsbeat.extraction.page._frame import lineage
from newsbeat.extraction.picking._fragility import sturdiest_selectors
from newsbeat.extraction.picking._meant import LISTS, Meant, is_marked_up_alike, with_peers
from newsbeat.extraction.picking._story import Story, classes_of, keys_of, overlap
from newsbeat.markup import Node
from newsbeat.records import Rule

_HOLDERS = 2  # around the element, that a selector may name in its place
_MOST_TRIED, _MOST_COMPARED = 400, 100  # selectors: on the element's page, and on the others
_MOST_MATCHES = 200
_WRONG_HERE = 40.0
_ELSEWHERE = 24.0  # for a rule that fails on all other pages
_ALIKE = 0.6


def best_rules(meant: Meant, story: Story, others: Sequence[Story], most: int, *, exactly: bool = False) -> list[Rule]:
    """The best first. Unless it is meant `exactly`, an element around it that gives the same will do."""
    wanted = story.read(meant.reading, with_peers(meant.element, story))
    is_trusted = keys_of(wanted) == keys_of(story.stored)
    best: list[tuple[float, Rule]] = []
    compared = 0
    for rule, (cost, element) in _proposals(meant, wanted, story, exactly=exactly):
        # Doubts only add to a cost, so most rules are out before they are tried on every page.
        to_beat = best[-1][0] if len(best) == most else math.inf
        if cost >= to_beat or compared == _MOST_COMPARED:
            break
        if (doubt := _doubt_here(rule, element, wanted, story)) is None:
            continue
        cost += doubt
        compared += doubt < _WRONG_HERE / 2
        for other in others:
            if cost < to_beat:
                doubt = _doubt_elsewhere(rule, element, story.setting_of(element), other, is_trusted)
                cost += _ELSEWHERE * doubt / len(others)
        best = sorted([*best, (cost, rule)], key=itemgetter(0))[:most]
    return [rule for _, rule in best]


def _proposals(
    meant: Meant, wanted: str | list[str] | None, story: Story, *, exactly: bool
) -> list[tuple[Rule, tuple[float, Node]]]:
    """Each with its cost and the element that it is made for, the cheapest first."""
    elements = [meant.element]
    if wanted and not exactly and not meant.reading.without:
        around = (each for each in lineage(meant.element)[1 : _HOLDERS + 1] if each.is_element_node)
        elements += [each for each in around if story.read(meant.reading, with_peers(each, story)) == wanted]
    proposals = {
        replace(meant.reading, css=css): (cost + 1.5 * far, element)
        for far, element in reversed(list(enumerate(elements)))
        for css, cost in sturdiest_selectors(element, story.field, wanted, _MOST_TRIED).items()
    }
    return sorted(proposals.items(), key=lambda each: each[1][0])


def _doubt_here(rule: Rule, element: Node, wanted: str | list[str] | None, story: Story) -> float | None:
    """None if it does not find the element."""
    nodes = story.matched(rule.css)
    if len(nodes) > _MOST_MATCHES or element.mem_id not in (ids := [each.mem_id for each in nodes]):
        return None
    value: str | list[str] | None = story.read(rule)
    if story.field not in LISTS:  # the first match counts, and on another page another may be first
        return _WRONG_HERE * (value != wanted) + 2.0 * (len(ids) > 1) + 4.0 * (ids[0] != element.mem_id)
    given, peers = keys_of(value), keys_of(wanted)
    if given == peers or peers < given <= keys_of(story.stored):
        return 0.5 * (len(ids) > len(with_peers(element, story)))
    return _WRONG_HERE * (1 if given > peers else 0.5)


def _doubt_elsewhere(rule: Rule, element: Node, setting: frozenset[str], story: Story, is_trusted: bool) -> float:
    """To find nothing is better than to find something else: the page may lack the field, or have an earlier layout."""
    nodes = story.matched(rule.css)
    if len(nodes) > _MOST_MATCHES:
        return 1.5
    if not (value := story.read(rule)):
        return 1.0
    read = nodes if story.field in LISTS else nodes[:1]
    likeness = [overlap(setting, story.setting_of(each)) * _is_alike(each, element) for each in read]
    agrees = story.confirms(value)
    if max(likeness) < _ALIKE and not agrees:
        return 1.5
    doubt = 0.3 * (is_trusted and bool(story.stored) and not agrees)
    if story.field in LISTS and not (agrees and is_trusted):
        peers = with_peers(read[likeness.index(max(likeness))], story)
        doubt += 0.9 * (keys_of(value) != keys_of(story.read(rule, peers)))
    return doubt


def _is_alike(node: Node, element: Node) -> bool:
    """A name is a link only where its author has a page."""
    return is_marked_up_alike(node, element) or bool({*classes_of(node)} & {*classes_of(element)})
