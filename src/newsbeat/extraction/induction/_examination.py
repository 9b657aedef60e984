"""Judges one field after a change of layout: is it still read rightly, and if not, can a rule for it be proved?"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import date
from enum import Enum
from functools import cached_property
from typing import Any

from newsbeat.extraction._rules import Rules
from newsbeat.extraction._text import key_of
from newsbeat.extraction.induction._body_rules import is_on_the_page
from newsbeat.extraction.induction._grades import Grade, grade
from newsbeat.extraction.induction._places import places_of
from newsbeat.extraction.induction._search import Candidate, induce
from newsbeat.extraction.induction._selectors import BY_POSITION
from newsbeat.extraction.induction._witness import Sample, Witness
from newsbeat.records import Article, Lesson, Page, Rule

_LEAST = 2  # known values to induce a rule from, and as many to prove it on
_MOST_EDITED = 1 / 3  # the share of known values that may be nowhere on their pages any more


class Verdict(Enum):
    SOUND = "sound"
    REPAIRED = "repaired"
    UNPROVED = "unproved"  # it is misread, and more known stories may yet give a rule
    BROKEN = "broken"


@dataclass(frozen=True, slots=True)
class Finding:
    field: str
    verdict: Verdict
    rule: Rule | None = None  # repaired without one: the extractor is right by itself
    why: str = ""
    proved_on: int = 0
    example: tuple[Article, Any] | None = None  # a known story, and what today's rules make of its field


@dataclass
class Evidence:
    rules: Rules
    inducing: Sequence[Witness]
    proving: Sequence[Witness]
    recent: Sequence[Page]  # stored since the change
    past: Sequence[Article]  # stored before it

    @property
    def witnesses(self) -> list[Witness]:
        return [*self.inducing, *self.proving]

    @cached_property
    def samples(self) -> list[Sample]:
        return [Sample(page, self.rules) for page in self.recent]

    @cached_property
    def notices(self) -> set[str]:
        """The lines that every page has now. They are learnt as furniture in time."""
        pages = [{key_of(block.text) for block in each.now.document.outline.blocks} for each in self.witnesses]
        return set.intersection(*pages) if len(pages) > 1 else set()


def agrees(name: str, witnesses: Sequence[Witness]) -> bool:
    """Whether today's rules give each known value exactly, and leave nothing to learn."""
    return all(
        grade(name, getattr(each.today, name), each) is Grade.EXACT
        and name not in each.rules.missed(each.today)
        and not (name == "published" and _has_a_new_order(each))
        for each in witnesses
        if getattr(each.known, name)
    )


def examine(name: str, evidence: Evidence) -> Finding:
    known = [each for each in evidence.witnesses if getattr(each.known, name)]
    if agrees(name, known):
        return Finding(name, Verdict.SOUND)
    wrong = [each for each in known if _is_misread(name, each, evidence)]
    missed = 2 * sum(name in evidence.rules.missed(each.today) for each in known) > len(known)
    finding = _Trial(name, evidence, known, missed=missed).finding()
    if finding.verdict is not Verdict.REPAIRED and not missed and (len(wrong) < _LEAST or 2 * len(wrong) <= len(known)):
        return Finding(name, Verdict.SOUND)  # the publisher may have changed those few values
    examples = ((each.known, getattr(each.today, name)) for each in wrong)
    return replace(finding, example=next(examples, None))


def _is_misread(name: str, witness: Witness, evidence: Evidence) -> bool:
    """More topics than before, or more text around the whole of the old, is no sign of a fault by itself."""
    known, value = getattr(witness.known, name), getattr(witness.today, name)
    if name in ("topics", "authors") and set(map(key_of, known)) < set(map(key_of, value)):
        return False
    return grade(name, value, witness, evidence.notices if name == "body" else set()) is Grade.WRONG


def _has_a_new_order(witness: Witness) -> bool:
    """Whether the date is now shown in numbers whose order the extractor has only guessed."""
    if witness.today.sources.get("published") != "page":
        return False
    now, before = (
        {place.reading.format for place in places_of("published", witness, sample)[:1]}
        for sample in (witness.now, witness.before)
    )
    return bool(now - before - {None, witness.now.document.conventions.order})


class _Trial:
    def __init__(self, name: str, evidence: Evidence, known: list[Witness], *, missed: bool) -> None:
        self._name, self._evidence, self._missed = name, evidence, missed
        self._notices = evidence.notices if name == "body" else set()
        self._gone = [each for each in known if not self._is_shown(each)]
        self._known = [each for each in known if each not in self._gone]

    def finding(self) -> Finding:
        name, evidence = self._name, self._evidence
        everyone = self._known + self._gone
        # Its metadata may hold what no element shows.
        unaided = self._score(None, everyone) if self._missed or evidence.rules.learnt else None
        if len(self._gone) > _MOST_EDITED * len(everyone) and not (name == "body" and self._widen()):
            why = f"its old values are on only {len(self._known)} of {len(everyone)} pages that were fetched again"
            return self._unaided(unaided, everyone) or Finding(name, Verdict.BROKEN, why=why.replace("only 0", "none"))
        inducing = [each for each in evidence.inducing if each not in self._gone]
        proving = [each for each in evidence.proving if each in self._known]
        if min(len(proving), len(self._known) - len(proving)) < _LEAST:
            return Finding(name, Verdict.UNPROVED, why="too few stories with a known value could be fetched again")
        candidate = induce(name, inducing, evidence.samples, self._notices)
        if isinstance(score := self._proved(candidate, proving), Finding):
            return self._unaided(unaided, everyone) or score
        assert candidate is not None
        if unaided is not None and (unaided, candidate.cost >= BY_POSITION) > (score + 2 * len(self._gone), False):
            if finding := self._unaided(unaided, everyone):
                return finding
        return self._adopted(candidate.rule, score, len(proving))

    def _widen(self) -> bool:
        """A text that was edited a little still shows where texts are."""
        self._known, self._gone = self._known + self._gone, []
        return True

    def _proved(self, candidate: Candidate | None, proving: list[Witness]) -> int | Finding:
        name = self._name
        if candidate is None:
            return Finding(name, Verdict.BROKEN, why="no one rule finds its old values on all the pages fetched again")
        if (score := self._score(candidate.rule, self._known)) is None:
            why = f'the best rule, "{candidate.rule.css}", was wrong on a story that it was not made from'
            return Finding(name, Verdict.UNPROVED, why=why)
        if self._is_one_value(candidate.rule):
            why = "the stories that could be fetched again all have the same value, which proves no rule"
            return Finding(name, Verdict.UNPROVED, why=why)
        return score

    def _adopted(self, rule: Rule, score: int, proved_on: int) -> Finding:
        name = self._name
        today = sum(grade(name, getattr(each.today, name), each, self._notices) for each in self._known)
        new_order = name == "published" and rule.format and any(map(_has_a_new_order, self._known))
        if not (score > today or self._missed or (score == today and new_order)):
            return Finding(name, Verdict.BROKEN, why="no rule reads it better than the present ones")
        if any(each.today.sources.get(name, "").startswith("rule:") for each in self._known) and not self._missed:
            why = "the site's own rule comes first, and now matches something else"
            return Finding(name, Verdict.BROKEN, rule, why, proved_on)
        return Finding(name, Verdict.REPAIRED, rule, proved_on=proved_on)

    def _unaided(self, score: int | None, witnesses: list[Witness]) -> Finding | None:
        """The extractor may be right where a rule no longer is. It was made from none of the stories."""
        name = self._name
        if score is None or len(witnesses) < 2 * _LEAST:
            return None
        today = sum(grade(name, getattr(each.today, name), each, self._notices) for each in witnesses)
        return Finding(name, Verdict.REPAIRED, proved_on=len(witnesses)) if self._missed or score > today else None

    def _score(self, rule: Rule | None, witnesses: list[Witness]) -> int | None:
        """Through slimming and extraction, as in a round. None if it is wrong on any."""
        name, rules = self._name, self._evidence.rules
        lesson = Lesson(name, rule, min(each.new.fetched for each in witnesses)) if witnesses else None
        others = {field: own for field, own in rules.fields.items() if field != name}
        tried = replace(rules, fields=others, learnt=(*rules.learnt, *filter(None, [lesson])))
        grades = []
        for witness in witnesses:
            article = witness.collected(tried)
            by_the_rule = rule is None or article.sources.get(name, "").startswith("learnt:")
            grades.append(by_the_rule and grade(name, getattr(article, name), witness, self._notices))
        return sum(grades) if all(grades) else None

    def _is_one_value(self, rule: Rule) -> bool:
        """A menu item or a masthead would then pass too. That does no harm where the site never had another value."""
        name, past = self._name, self._evidence.past
        values = {repr(each.now.read(rule, name)) for each in self._known}
        if len(values) > 1:
            return False
        if name == "published":
            day = self._known[0].now.read(rule, name)
            return abs(self._known[0].new.fetched.date().toordinal() - _ordinal(day)) <= 1 and not any(
                (other := sample.read(rule, name)) and other != day for sample in self._evidence.samples
            )
        return len({repr(value) for each in past if (value := getattr(each, name))}) > 1

    def _is_shown(self, witness: Witness) -> bool:
        return is_on_the_page(witness) if self._name == "body" else bool(places_of(self._name, witness, witness.now))


def _ordinal(iso: str) -> int:
    return date.fromisoformat(iso[:10]).toordinal()
