"""Judges one field after a change of layout: is it still read rightly, and if not, can a rule for it be proved?"""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import date
from enum import Enum
from typing import Any

from newsbeat.extraction.induction._candidates import places_of
from newsbeat.extraction.induction._losses import Loss, Losses
from newsbeat.extraction.induction._reference_pages import ReferencePage
from newsbeat.extraction.induction._scoring import Grade, grade, is_on_the_page, is_truer, score
from newsbeat.extraction.induction._search import Evidence, induce
from newsbeat.extraction.induction._selectors import BY_POSITION
from newsbeat.markup import Node
from newsbeat.records import Article, LearntRule, Rule

_LEAST = 2  # known values to induce a rule from, and as many to prove it on
_MOST_EDITED = 1 / 3  # the share of known values that may be nowhere on their pages any more


class Verdict(Enum):
    SOUND = "sound"
    REPAIRED = "repaired"
    UNPROVED = "unproved"  # more known stories may yet give a rule
    BROKEN = "broken"


@dataclass(frozen=True, slots=True)
class Finding:
    field: str
    verdict: Verdict
    rule: Rule | None = None  # repaired without one: the extractor is right by itself
    why: str = ""
    proved_on: int = 0
    example: tuple[Article, Any, Loss] | None = None  # if most known stories lost something: one, and its value now
    intact: bool = False  # hardly any has


def agrees(name: str, references: Sequence[ReferencePage]) -> bool:
    """Whether today's rules give each known value exactly, and leave nothing to learn."""
    return all(
        grade(name, getattr(each.today, name), each) is Grade.EXACT
        and name not in each.rules.missed(each.today)
        and not (name == "published" and _has_a_new_order(each))
        for each in references
        if getattr(each.known, name)
    )


def examine(name: str, evidence: Evidence) -> Finding:
    known = [each for each in evidence.references if getattr(each.known, name)]
    if (
        not known
        or (name == "title" and (_were_padded(known) or _were_all_one(known)))
        or (agrees(name, known) and not evidence.has_thinned(name))
    ):
        return Finding(name, Verdict.SOUND)
    losses = Losses(name, evidence, known)
    finding = _FieldProof(name, evidence, known, losses).finding()
    lost = [(each, loss) for each in known if (loss := losses.on(each))]
    if len(lost) < _LEAST or 2 * len(lost) <= len(known):  # the publisher may have changed so few values
        return replace(finding, intact=4 * len(lost) <= len(known))
    usual = Counter(loss.what for _, loss in lost).most_common(1)[0][0]
    story, loss = next(each for each in lost if each[1].what == usual)
    return replace(finding, example=(story.known, getattr(story.today, name), loss))


def _were_padded(references: Sequence[ReferencePage]) -> bool:
    """Whether most known titles are today's with the same words, such as the site's name, added."""
    titles = [(each.known.title or "", each.today.title or "") for each in references]
    added = Counter(old.replace(new, "") for old, new in titles if new and new in old)
    unchanged = added.pop("", 0)
    return len(added) == 1 and all(new for _, new in titles) and 2 * (unchanged + added.total()) > len(titles)


def _were_all_one(references: Sequence[ReferencePage]) -> bool:
    """Whether the masthead was taken for every title, and no longer is."""
    return len({each.known.title for each in references}) == 1 < len({each.today.title for each in references} - {None})


def _is_one_of_a_list(node: Node) -> bool:
    item = node.parent if node.parent and node.parent.tag == "li" else node
    kind = (item.tag, item.attrs.get("class"))
    return (
        item.parent is not None
        and sum((each.tag, each.attrs.get("class")) == kind for each in item.parent.iter() if each.is_element_node) > 2
    )


def _has_a_new_order(reference: ReferencePage) -> bool:
    """Whether the date is now shown in numbers whose order the extractor has only guessed."""
    if reference.today.sources.get("published") != "page":
        return False
    now, before = (
        {place.reading.format for place in places_of("published", reference, sample)[:1]}
        for sample in (reference.now, reference.before)
    )
    return bool(now - before - {None, reference.now.document.conventions.order})


class _FieldProof:
    def __init__(self, name: str, evidence: Evidence, known: list[ReferencePage], losses: Losses) -> None:
        self._name, self._evidence, self._known, self._losses = name, evidence, known, losses
        self._shown = [each for each in known if self._is_shown(each)]
        self._missed = 2 * sum(name in evidence.rules.missed(each.today) for each in known) > len(known)

    def finding(self) -> Finding:
        """Where a rule of its own or a learnt one has failed, the extractor may be right by itself."""
        found, sure = self._by_a_rule()
        if self._missed or self._evidence.rules.lesson(self._name, None):
            unaided = self._score(None, self._known)
            if unaided is not None and len(self._known) >= 2 * _LEAST and self._is_needed(None, unaided, self._known):
                rival = self._score(found.rule, self._known) if found.verdict is Verdict.REPAIRED else None
                # It would name the editor wherever a story has no author, which a rule does not.
                if rival is None or (self._name != "authors" and (unaided, not sure) > (rival, False)):
                    found = Finding(self._name, Verdict.REPAIRED, proved_on=len(self._known))
        ruled = any(each.today.sources.get(self._name, "").startswith("rule:") for each in self._known)
        if found.verdict is Verdict.REPAIRED and ruled and not self._missed:
            return replace(found, verdict=Verdict.BROKEN, why="the site's own rule comes first, and is wrong now")
        return found

    def _by_a_rule(self) -> tuple[Finding, bool]:
        """And whether that rule goes by names and not by places."""
        name, evidence, shown = self._name, self._evidence, self._shown
        if len(shown) < (1 - _MOST_EDITED) * len(self._known):
            count = f"only {len(shown)}" if shown else "none"
            return self._failed(f"its old values are on {count} of the {len(self._known)} pages fetched again"), False
        inducing = [each for each in evidence.inducing if each in shown or each not in self._known]
        proving = [each for each in evidence.proving if each in shown]
        if min(len(proving), len(shown) - len(proving)) < _LEAST:
            return self._unproved("too few stories with a known value could be fetched again"), False
        if (candidate := induce(name, inducing, evidence)) is None:
            return self._failed("no one rule finds its old values on all the pages fetched again"), False
        return self._proved(candidate.rule, proving), candidate.cost < BY_POSITION

    def _proved(self, rule: Rule, proving: list[ReferencePage]) -> Finding:
        total = self._score(rule, self._shown)
        right = sum(
            bool(grade(self._name, each.now.read(rule, self._name), each, self._evidence.notices)) for each in proving
        )
        if total is None or right < _LEAST or self._evidence.refutes(self._name, rule):
            return self._unproved(f'the best rule, "{rule.css}", was wrong on a story that it was not made from')
        if self._is_one_value(rule):
            return self._unproved("the stories fetched again all have the same value, which proves no rule")
        if not self._is_needed(rule, total, self._shown):
            return self._failed("no rule reads it better than the present ones")
        return Finding(self._name, Verdict.REPAIRED, rule, proved_on=right)

    def _is_needed(self, rule: Rule | None, total: int, references: list[ReferencePage]) -> bool:
        name, evidence = self._name, self._evidence
        if self._missed:
            return True
        today = sum(map(self._grade_of_today, references))
        if total != today or rule is None:
            return total > today
        if name == "published" and rule.format and any(map(_has_a_new_order, references)):
            return True
        return evidence.has_thinned(name) and evidence.fills_more(name, rule)

    def _grade_of_today(self, reference: ReferencePage) -> Grade:
        """Other topics that are as good as the known ones are not given up for some of those."""
        name = self._name
        if is_truer(name, reference) or (self._losses.is_fuller(reference) and not self._losses.on(reference)):
            return Grade.EXACT
        least = Grade(name == "topics" and not self._losses.on(reference))
        return max(least, grade(name, getattr(reference.today, name), reference, self._evidence.notices))

    def _score(self, rule: Rule | None, references: list[ReferencePage]) -> int | None:
        """Through slimming and extraction, as in a round."""
        name, rules = self._name, self._evidence.rules
        others = {field: own for field, own in rules.fields.items() if field != name}
        learnt = LearntRule(name, rule, min(each.new.fetched for each in references))
        articles = [
            each.collected(replace(rules, fields=others, learnt=(*rules.learnt, learnt))) for each in references
        ]
        own = [rule is None or each.sources.get(name, "").startswith("learnt:") for each in articles]
        values = (getattr(each, name) if by_it else None for each, by_it in zip(articles, own, strict=True))
        grades = (
            (grade(name, value, each, self._evidence.notices), bool(value))
            for value, each in zip(values, references, strict=True)
        )
        return score(name, grades, len(references))

    def _is_one_value(self, rule: Rule) -> bool:
        """A menu item or a masthead would then pass too. That does no harm where the site never had another value."""
        name, first = self._name, self._shown[0]
        if len({repr(value) for each in self._shown if (value := each.now.read(rule, name))}) > 1:
            return False
        if name == "title":
            return True
        if name != "published":
            varied = len({repr(value) for each in self._evidence.past if (value := getattr(each, name))}) > 1
            nodes = first.now.document.tree.css(rule.css)
            return varied or any(_is_one_of_a_list(each) for node in nodes for each in (node, *node.css("li")[:1]))
        day = first.now.read(rule, name)
        varies = any(sample.read(rule, name) not in (None, day) for sample in self._evidence.samples)
        return abs((first.new.fetched.date() - date.fromisoformat(day[:10])).days) <= 1 and not varies

    def _is_shown(self, reference: ReferencePage) -> bool:
        return (
            is_on_the_page(reference) if self._name == "body" else bool(places_of(self._name, reference, reference.now))
        )

    def _failed(self, why: str) -> Finding:
        return Finding(self._name, Verdict.BROKEN, why=why)

    def _unproved(self, why: str) -> Finding:
        return Finding(self._name, Verdict.UNPROVED, why=why)
