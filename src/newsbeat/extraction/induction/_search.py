"""Picks the rule that reads a field best on some known stories."""

from collections.abc import Iterator, Sequence, Set
from dataclasses import dataclass, replace
from itertools import combinations
from typing import Any

from newsbeat.extraction._text import key_of
from newsbeat.extraction.fields import matches
from newsbeat.extraction.induction._body_rules import body_rules
from newsbeat.extraction.induction._grades import Grade, grade
from newsbeat.extraction.induction._places import places_of
from newsbeat.extraction.induction._selectors import BY_POSITION, selectors_for
from newsbeat.extraction.induction._witness import Sample, Witness
from newsbeat.records import Rule

_MOST_TRIED = 12_000
_ENOUGH = 60  # rules that are right on every story
_MOST_JOINED = 12
_PROPOSING = 3  # stories whose pages rules are made from


@dataclass(frozen=True, slots=True)
class Candidate:
    rule: Rule
    score: int  # the sum of its grades
    cost: float


def induce(
    name: str, witnesses: Sequence[Witness], recent: Sequence[Sample], notices: Set[str] = frozenset()
) -> Candidate | None:
    """It must be right on all `witnesses`. The stories stored in the new layout decide between equals."""
    known = [each for each in witnesses if getattr(each.known, name)]
    proposals = dict(sorted(_proposals(name, known), key=lambda each: -each[1]))  # each at its lowest cost
    found = _right_on_all(name, proposals, known, notices)
    if name == "topics" and not any(each.score == Grade.EXACT * len(known) for each in found):
        found += _right_on_all(name, dict(_joined(found, known)), known, notices)
    found.sort(key=lambda each: (-each.score, each.cost))
    best = [each for each in found[:_ENOUGH] if each.score == found[0].score]
    doubted = [replace(each, cost=each.cost + _doubt(name, each.rule, witnesses, recent)) for each in best]
    if name == "published":
        doubted = _without_later_dates(doubted, recent)
    return min(doubted, key=lambda each: each.cost, default=None)


def _proposals(name: str, witnesses: Sequence[Witness]) -> Iterator[tuple[Rule, float]]:
    if name == "body":
        yield from body_rules(witnesses)
        return
    # A story with several names shows best how a list is marked up.
    fullest = sorted(
        witnesses, key=lambda each: -len(value) if isinstance(value := getattr(each.known, name), list) else 0
    )
    for witness in fullest[:_PROPOSING]:
        selectors: dict[int, dict[str, float]] = {}
        for place in places_of(name, witness, witness.now):
            if place.node.mem_id not in selectors:
                selectors[place.node.mem_id] = selectors_for(place.node)
            for css, cost in selectors[place.node.mem_id].items():
                yield replace(place.reading, css=css), cost + place.cost + 0.001 * len(css)


def _right_on_all(
    name: str, proposals: dict[Rule, float], witnesses: Sequence[Witness], notices: Set[str]
) -> list[Candidate]:
    found, perfect = [], 0
    grades: dict[tuple[int, int], Grade] = {}  # a sample gives the same object for the same elements
    for rule in sorted(proposals, key=proposals.__getitem__)[:_MOST_TRIED]:
        score = 0
        for number, witness in enumerate(witnesses):
            value = witness.now.read(rule, name)
            if (key := (number, id(value))) not in grades:
                grades[key] = grade(name, value, witness, notices)
            if grades[key] is Grade.WRONG:
                break
            score += grades[key]
        else:
            found.append(Candidate(rule, score, proposals[rule]))
            if (perfect := perfect + (score == Grade.EXACT * len(witnesses))) >= _ENOUGH:
                break
    return found


def _joined(parts: list[Candidate], witnesses: Sequence[Witness]) -> Iterator[tuple[Rule, float]]:
    """The section may stand above the story and the tags below it."""
    distinct: dict[str, Candidate] = {}
    for each in parts:
        if each.rule == Rule(each.rule.css):
            distinct.setdefault(repr([witness.now.read(each.rule, "topics") for witness in witnesses]), each)
    for one, other in combinations(list(distinct.values())[:_MOST_JOINED], 2):
        yield Rule(f"{one.rule.css}, {other.rule.css}"), one.cost + other.cost


def _doubt(name: str, rule: Rule, witnesses: Sequence[Witness], recent: Sequence[Sample]) -> float:
    """What speaks against a rule beyond the known values."""
    doubt, known = 0.0, [getattr(each.known, name) for each in witnesses]
    for witness, value in zip(witnesses, known, strict=True):
        if not value:
            doubt += 2 * BY_POSITION * bool(witness.now.read(rule, name))
        elif name in ("title", "published") and len(matches(rule.css, witness.now.document)) > 1:
            doubt += 2 / len(witnesses)  # being first is a position too
        # While a redesign is rolled out, pages of both layouts arrive.
        if (old := witness.before.read(rule, name)) and grade(name, old, witness) is Grade.WRONG:
            doubt += 1 / len(witnesses)
    for sample in recent:
        value = sample.read(rule, name)
        doubt += (4 * BY_POSITION * _is_odd(name, value, known, sample) if value else 2 * BY_POSITION) / len(recent)
    return doubt


def _is_odd(name: str, value: Any, known: list[Any], sample: Sample) -> bool:
    if name == "title":
        return key_of(value)[:20] not in key_of(sample.document.meta.title)
    if name in ("authors", "topics"):
        usual = [text for texts in known for text in texts]
        numbers = any(char.isdigit() for text in usual for char in text)
        return any(
            len(text) > 2 * max(map(len, usual)) or (not numbers and any(map(str.isdigit, text))) for text in value
        )
    return False


def _without_later_dates(candidates: list[Candidate], recent: Sequence[Sample]) -> list[Candidate]:
    """Of two elements that agree on the known stories, the one that is later on others tells of updates."""
    later: set[Rule] = set()
    for sample in recent:
        dates = {each.rule: date for each in candidates if (date := sample.read(each.rule, "published"))}
        for rule, date in dates.items():
            rivals = (other for each, other in dates.items() if each.format == rule.format and other[19:] == date[19:])
            if any(len(other) == len(date) and other[:16] < date[:16] for other in rivals):
                later.add(rule)
    return [each for each in candidates if each.rule not in later] or candidates
