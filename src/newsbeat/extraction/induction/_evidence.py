"""All that a rule is judged by: known stories in the new layout, and the archive before and since the change."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta
from functools import cached_property
from math import comb
from typing import Any

from newsbeat.extraction._rules import Rules
from newsbeat.extraction._text import key_of
from newsbeat.extraction.induction._places import reads_an_update
from newsbeat.extraction.induction._witness import ReferencePage, Sample
from newsbeat.records import Article, Page, Rule

_THINNER = 0.15  # by which the share of stories with a value must have fallen
_CHANCE = 0.01  # of such a fall, at most, where the known stories show no change of markup
_SUMMER_TIME = timedelta(hours=1, minutes=2)  # with play for the seconds that a page leaves out
_CONFUSED_WITH = {"authors": "topics", "topics": "authors"}


@dataclass
class Evidence:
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

    def has_thinned(self, name: str) -> bool:
        """Whether fewer stories have the field than used to, though the known ones may not show it."""
        now, before = (
            [bool(getattr(each, name)) for each in stories] for stories in ([a for a, _ in self.recent], self.past)
        )
        if now.count(False) < 2 or sum(now) / len(now) >= sum(before) / len(before) - _THINNER:
            return False
        changes = Counter(mark for each in self.references for mark in each.old_marks ^ each.new_marks)
        return 2 * max(changes.values(), default=0) > len(self.references) or _by_chance(now, before) < _CHANCE

    def fills_more(self, name: str, rule: Rule) -> bool:
        stored = sum(bool(getattr(article, name)) for article, _ in self.recent)
        return sum(bool(sample.read(rule, name)) for sample in self.samples) > stored

    def refutes(self, name: str, rule: Rule, references: Sequence[ReferencePage] | None = None) -> bool:
        """Whether it gives what cannot be a value, even where no known one says so."""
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
