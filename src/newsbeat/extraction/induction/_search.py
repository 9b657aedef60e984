"""Picks the rule that reads a field best on some known stories, and that the site's other stories do not refute."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence, Set
from dataclasses import dataclass, replace
from datetime import datetime, timedelta
from functools import cached_property
from itertools import islice
from math import comb
from typing import Any

from newsbeat.extraction._rules import Rules, is_tied
from newsbeat.extraction.fields._by_rule import matches
from newsbeat.extraction.induction._body_rules import body_rules
from newsbeat.extraction.induction._candidates import places_of, reads_an_update
from newsbeat.extraction.induction._reference_pages import ReferencePage, Sample
from newsbeat.extraction.induction._scoring import Grade, grade, score
from newsbeat.extraction.induction._selectors import BY_POSITION, quotes_story, selectors_for
from newsbeat.extraction.page._text import key_of
from newsbeat.records import Article, Page, Rule

_THINNER = 0.15  # by which the share of stories with a value must have fallen
_CHANCE = 0.01  # of such a fall, at most, where the known stories show no change of markup
_SUMMER_TIME = timedelta(hours=1, minutes=2)  # with play for the seconds that a page leaves out
_CONFUSED_WITH = {"authors": "topics", "topics": "authors"}

_MOST_TRIED = 8000
_ENOUGH = 40  # rules that are right on every story
_MOST_KEPT = 400
_MOST_JOINED = 4
_LONGEST = 600  # characters of an element that shows a date
_OTHER_FACT = re.compile(r"[\d|]").search
_PROPOSING = 3  # stories whose pages rules are made from


@dataclass
class Evidence:
    """All that a rule is judged by: known stories in the new layout, and the archive before and since the change."""

    rules: Rules
    inducing: Sequence[ReferencePage]
    proving: Sequence[ReferencePage]
    recent: Sequence[tuple[Article, Page]]  # stored since the change
    past: Sequence[Article]  # stored before it

    @property
    def references(self) -> list[ReferencePage]:
        return [*self.inducing, *self.proving]

    @cached_property
    def samples(self) -> list[Sample]:
        return [Sample(page, self.rules) for _, page in self.recent]

    @cached_property
    def notices(self) -> set[str]:
        """The keys of the lines that every page has now."""
        pages = [{key_of(block.text) for block in each.now.outline.blocks} for each in self.references]
        return set.intersection(*pages) if len(pages) > 1 else set()

    def since(self, moment: datetime | None) -> "Evidence":
        """With only the known stories that were fetched from then on."""
        references = [each for each in self.references if moment is None or each.old.fetched >= moment]
        past = [each for each in self.past if moment is None or (each.fetched or moment) >= moment]
        if (len(references), len(past)) == (len(self.references), len(self.past)):
            return self
        inducing = len(references) - min(len(self.proving), len(references) // 2)
        return replace(self, inducing=references[:inducing], proving=references[inducing:], past=past)

    def has_thinned(self, name: str) -> bool:
        """Whether fewer stories have the field than used to, though the known ones may not show it."""
        now, before = (
            [bool(getattr(each, name)) for each in stories] for stories in ([a for a, _ in self.recent], self.past)
        )
        if now.count(False) < 2 or not before or sum(now) / len(now) >= sum(before) / len(before) - _THINNER:
            return False
        changes = Counter(key for each in self.references for key in each.old_hashes ^ each.new_hashes)
        return 2 * max(changes.values(), default=0) > len(self.references) or _by_chance(now, before) < _CHANCE

    def fills_more(self, name: str, rule: Rule) -> bool:
        stored = sum(bool(getattr(article, name)) for article, _ in self.recent)
        return sum(bool(sample.read(rule, name)) for sample in self.samples) > stored

    def refutes(self, name: str, rule: Rule, references: Sequence[ReferencePage] | None = None) -> bool:
        """Whether it gives what cannot be a value, even where no known one says so."""
        if self._is_tied(rule, references or self.references):
            return True
        if name == "published":
            samples = [*self.samples, *(each.now for each in references or self.references)]
            if _drifts(rule, references or self.references) or _drops_the_time(rule, references or self.references):
                return True
            return any(reads_an_update(rule, each) for each in samples)
        if name not in _CONFUSED_WITH:
            return False
        lacking = [each for each in references or self.references if not getattr(each.known, name)]
        if any(not each.before.shows(text) for each in lacking for text in each.now.read(rule, name)):
            return True
        read = [
            (sample, text)
            for sample in (*self.samples, *(each.now for each in lacking))
            for text in sample.read(rule, name)
        ]
        if (
            name == "authors"
            and not self._editors_count
            and any(sample.credits_otherwise(text) for sample, text in read)
        ):
            return True
        return any(self._is_odd(name, text) for _, text in read)

    def _is_tied(self, rule: Rule, references: Sequence[ReferencePage]) -> bool:
        """To one story, or to comments. It would keep those from being slimmed away even if it read nothing there."""
        selectors = [css for css in (rule.css, rule.plus) if css]
        spelt = ", ".join([*selectors, rule.without or ""])
        if is_tied(rule) or any(quotes_story(spelt, each) for each in references):
            return True
        samples = (*(each.now for each in references), *self.samples)
        return any(each.matches_a_comment(css) for each in samples for css in selectors)

    @cached_property
    def _editors_count(self) -> bool:
        """On some sites nobody but the editor is ever named, and the archive has them as authors."""
        named = [each for each in self.references if each.known.authors]
        return 2 * sum(each.now.credits_otherwise(each.known.authors[0]) for each in named) > len(named)

    def _is_odd(self, name: str, text: str) -> bool:
        own, other = self._values[name], self._values[_CONFUSED_WITH[name]]
        if key_of(text) in own:
            return False
        marks = ":：" if name == "topics" else ":：0123456789"
        unusual = any(mark in text for mark in marks) and not any(
            mark in each for each in own.values() for mark in marks
        )
        return unusual or (name == "authors" and key_of(text) in other)

    @cached_property
    def _values(self) -> dict[str, dict[str, Any]]:
        return {
            name: {key_of(text): text for each in self.past for text in getattr(each, name)} for name in _CONFUSED_WITH
        }


def _drifts(rule: Rule, references: Sequence[ReferencePage]) -> bool:
    """A time with no zone may be hours from the known one, but by the same hours on each story, summer time apart."""
    pairs = [(each.known.published or "", each.now.read(rule, "published") or "") for each in references]
    gaps = [
        datetime.fromisoformat(read) - datetime.fromisoformat(known[:19])
        for known, read in pairs
        if known.endswith("+00:00") and "T" in read and not datetime.fromisoformat(read).tzinfo
    ]
    return bool(gaps) and max(gaps) - min(gaps) > _SUMMER_TIME


def _drops_the_time(rule: Rule, references: Sequence[ReferencePage]) -> bool:
    """Whether it mostly gives the day that is read today, less the time. The known time may be the wrong one."""
    pairs = [(each.today.published or "", each.now.read(rule, "published")) for each in references]
    return 2 * sum("T" in today and today[:10] == read for today, read in pairs) > len(pairs)


def _by_chance(now: list[bool], before: list[bool]) -> float:
    """How likely it is that at least so many of all the stories without a value are recent ones."""
    lacking = now.count(False) + before.count(False)
    ways = (
        comb(len(now), count) * comb(len(before), lacking - count) for count in range(now.count(False), lacking + 1)
    )
    return sum(ways) / comb(len(now) + len(before), lacking)


@dataclass(frozen=True, slots=True)
class Candidate:
    rule: Rule
    score: int  # the sum of its grades
    cost: float


def induce(name: str, references: Sequence[ReferencePage], evidence: Evidence) -> Candidate | None:
    """It must be right on all `references`. The stories stored in the new layout decide between equals."""
    known = [each for each in references if getattr(each.known, name)]

    def right(proposals: Iterator[tuple[Rule, float]]) -> list[Candidate]:
        cheapest = dict(sorted(proposals, key=lambda each: -each[1]))
        found = _right_on_all(name, cheapest, known, evidence.notices)
        standing = (each for each in found if not evidence.refutes(name, each.rule, references))
        return list(islice(_until_enough(standing, Grade.EXACT * len(known)), _MOST_KEPT))

    found = right(_proposals(name, known))
    if name == "topics" and not any(each.score == Grade.EXACT * len(known) for each in found):
        found += right(_joined(found, known))
    found.sort(key=lambda each: (-each.score, each.cost))
    best = [each for each in found[:_ENOUGH] if each.score == found[0].score]
    doubted = [replace(each, cost=each.cost + _doubt(name, each.rule, references, evidence.samples)) for each in best]
    if name == "published":
        doubted = _without_later_dates(doubted, evidence.samples)
    return min(doubted, key=lambda each: each.cost, default=None)


def _proposals(name: str, references: Sequence[ReferencePage]) -> Iterator[tuple[Rule, float]]:
    if name == "body":
        yield from body_rules(references)
        return
    # A story with several names shows best how a list is marked up.
    fullest = sorted(
        references, key=lambda each: -len(value) if isinstance(value := getattr(each.known, name), list) else 0
    )
    for reference in fullest[:_PROPOSING]:
        selectors: dict[int, dict[str, float]] = {}
        for place in places_of(name, reference, reference.now):
            if place.node.mem_id not in selectors:
                selectors[place.node.mem_id] = selectors_for(place.node)
            for css, cost in selectors[place.node.mem_id].items():
                yield replace(place.reading, css=css), cost + place.cost + 0.001 * len(css)


def _right_on_all(
    name: str, proposals: dict[Rule, float], references: Sequence[ReferencePage], notices: Set[str]
) -> Iterator[Candidate]:
    """The cheapest first."""
    grades: dict[tuple[int, int], Grade] = {}  # a sample gives the same object for the same elements

    def graded(rule: Rule, reference: ReferencePage) -> tuple[Grade, bool]:
        value = reference.now.read(rule, name)
        if (key := (id(reference), id(value))) not in grades:
            grades[key] = grade(name, value, reference, notices)
        return grades[key], bool(value)

    for rule in sorted(proposals, key=proposals.__getitem__)[:_MOST_TRIED]:
        if total := score(name, (graded(rule, each) for each in references), len(references)):
            yield Candidate(rule, total, proposals[rule])


def _until_enough(candidates: Iterator[Candidate], full_score: int) -> Iterator[Candidate]:
    perfect = 0
    for each in candidates:
        yield each
        if (perfect := perfect + (each.score == full_score)) >= _ENOUGH:
            return


def _joined(parts: list[Candidate], references: Sequence[ReferencePage]) -> Iterator[tuple[Rule, float]]:
    """The section may stand above the story and the tags below it."""
    distinct: dict[str, Candidate] = {}
    for each in sorted(parts, key=lambda each: each.cost):
        distinct.setdefault(repr([reference.now.read(each.rule, "topics") for reference in references]), each)
    fullest = max(references, key=lambda each: len(each.known.topics))
    nodes = [place.node for place in places_of("topics", fullest, fullest.now) if place.reading == Rule("")]
    others = {css: cost for node in nodes for css, cost in selectors_for(node).items()}
    for one in list(distinct.values())[:_MOST_JOINED]:
        for css in sorted(others, key=others.__getitem__)[:_MOST_KEPT]:
            yield replace(one.rule, plus=css), one.cost + others[css]


def _doubt(name: str, rule: Rule, references: Sequence[ReferencePage], recent: Sequence[Sample]) -> float:
    """What speaks against a rule beyond the known values."""
    doubt, known = 0.0, [getattr(each.known, name) for each in references]
    for reference, value in zip(references, known, strict=True):
        if not value:
            doubt += 2 * BY_POSITION * bool(reference.now.read(rule, name))
        elif name in ("title", "published") and len(matches(rule.css, reference.now.document)) > 1:
            doubt += 2 / len(references)  # being first is a position too
        if name == "published" and any(
            len(each.text()) > _LONGEST for each in matches(rule.css, reference.now.document)
        ):
            doubt += 2 * BY_POSITION / len(references)  # any date in the story's text could be taken
        if name == "authors" and not rule.match and _shows_other_facts(rule, reference.now):
            doubt += 1.5 * BY_POSITION / len(references)  # where a story has no author, another would come first
        if name != "title" and rule.match and _spans_the_headline(rule, reference):
            doubt += 2 * BY_POSITION / len(references)  # a later headline could fit the pattern
        # While a redesign is rolled out, pages of both layouts arrive.
        if (old := reference.before.read(rule, name)) and grade(name, old, reference) is Grade.WRONG:
            doubt += 1 / len(references)
    for sample in recent:
        value = sample.read(rule, name)
        doubt += (4 * BY_POSITION * _is_odd(name, value, sample) if value else 2 * BY_POSITION) / len(recent)
    return doubt


def _shows_other_facts(rule: Rule, sample: Sample) -> bool:
    if rule.attribute or rule.without:
        return False
    return any(_OTHER_FACT(node.text()[:_LONGEST]) for node in matches(rule.css, sample.document))


def _spans_the_headline(rule: Rule, reference: ReferencePage) -> bool:
    title = key_of(reference.known.title or "")
    return bool(title) and any(title in key_of(node.text()) for node in matches(rule.css, reference.now.document))


def _is_odd(name: str, value: Any, sample: Sample) -> bool:
    return name == "title" and key_of(value)[:20] not in key_of(sample.document.meta.title)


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
