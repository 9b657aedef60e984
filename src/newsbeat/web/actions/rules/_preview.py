"""What re-extraction would make of a sample of a site's stories, with a rule in front of the present ones."""

import asyncio
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Literal

from newsbeat import extraction
from newsbeat._structs import replace
from newsbeat.errors import ConflictError, UsageError
from newsbeat.markup import parse_again
from newsbeat.records import EXTRACTED, Article, Page, Rule
from newsbeat.reextract.changes import Changes
from newsbeat.reextract.site_job import Reextraction, Selection
from newsbeat.reextract.trial import Trial
from newsbeat.sites import Site, rule_from
from newsbeat.store import Store
from newsbeat.web.actions.rules._sample import Group, Sample
from newsbeat.web.actions.rules._site_rules import Draft, SiteRules

Origin = Literal["tried", "fallback", "learnt", "script", "extractor"]

OUTCOMES = ("same", "changed", "gained", "lost")
_ORIGINS: dict[str, Origin] = {"rule": "fallback", "learnt": "learnt", "script": "script"}
_AT_ONCE = 2
_LONGEST = 20.0  # seconds for all pages; a busy machine needs several for a sound rule


@dataclass(frozen=True, slots=True)
class Row:
    group: Group
    before: Article
    after: Article
    field: str
    origin: Origin | None = None  # of the value afterwards
    elements: int | None = None  # that the tried selector matches, where the value is not from it

    @property
    def outcome(self) -> str:
        before, after = getattr(self.before, self.field), getattr(self.after, self.field)
        if before and after:
            return "same" if before == after else "changed"
        return "gained" if after else "lost" if before else "same"


@dataclass(frozen=True, slots=True)
class Preview:
    tried: Rule | None
    rules: tuple[Rule, ...]  # all that the field would have
    rows: list[Row]
    result: Reextraction
    without_script: bool  # the site has one, and it was not run

    @property
    def counts(self) -> dict[str, int]:
        return {outcome: sum(row.outcome == outcome for row in self.rows) for outcome in OUTCOMES}

    @property
    def by_tried(self) -> int:
        return sum(row.origin == "tried" for row in self.rows)


class Previewer:
    """Readers have seats of their own, so that they cannot keep the owner out."""

    def __init__(self) -> None:
        self._seats = {is_owner: threading.Semaphore(_AT_ONCE) for is_owner in (True, False)}

    def run(self, rules: SiteRules, draft: Draft, sample: Sample, store: Store, *, is_owner: bool) -> Preview:
        """Raises UsageError for a rule that is wrong or too slow. A script can do anything, so no reader runs it."""
        with self.trial(is_owner) as trial:
            tried = trial.call(rule_from, draft.field, draft.keys) if draft.keys else None
            if isinstance(tried, str):
                raise UsageError(tried)
            chain = draft.rules(tried, rules.present(draft.field))
            site = rules.site_with(draft.field, chain)
            without_script = site.script is not None and not is_owner
            site = replace(site, script=None) if without_script else site
            result = Reextraction(changes=(changes := _KeptChanges(keep_scripted=without_script)))
            ids = tuple(article.id or "" for _, article in sample.stories)
            asyncio.run(trial.dry_run(site, store, Selection(sample=None if sample.is_whole else ids), result))
            rows = [
                Row(group, *changes.pairs.get(each.id, (each, each)), draft.field) for group, each in sample.stories
            ]
            rows = [_with_origin(row, tried, site, store, trial) for row in rows]
        return Preview(tried, chain, rows, result, without_script)

    @contextmanager
    def trial(self, is_owner: bool) -> Iterator[Trial]:
        if not self._seats[is_owner].acquire(timeout=1):
            raise ConflictError("The bench is busy with other rules. Try again in a few seconds.")
        try:
            with Trial(in_all=_LONGEST) as trial:
                yield trial
        finally:
            self._seats[is_owner].release()


class _KeptChanges(Changes):
    """Keeps each article as it was and as it would be."""

    def __init__(self, *, keep_scripted: bool) -> None:
        super().__init__()
        self._keep_scripted, self.pairs = keep_scripted, dict[str | None, tuple[Article, Article]]()

    def note(self, old: Article, new: Article) -> None:
        if self._keep_scripted:
            scripted = {name: getattr(old, name) for name in EXTRACTED if old.sources.get(name) == "script"}
            new = replace(new, sources=new.sources | dict.fromkeys(scripted, "script"), **scripted)
        self.pairs[old.id] = old, new
        super().note(old, new)


def _with_origin(row: Row, tried: Rule | None, site: Site, store: Store, trial: Trial) -> Row:
    after, field = row.after, row.field
    source = after.sources.get(field, "")
    origin = _ORIGINS.get(source.partition(":")[0], "extractor") if getattr(after, field) else None
    if tried is None:
        return replace(row, origin=origin)
    # A source names only the selector, which a fallback may share.
    may_be_tried = origin == "fallback" and source == f"rule:{tried.css}"
    if may_be_tried and all(extraction.as_rule(each).css != tried.css for each in site.rules.fields[field][1:]):
        return replace(row, origin="tried")
    if (page := store.articles.page(after.id or "", after.revision)) is None:
        return replace(row, origin=origin)
    if may_be_tried and trial.call(_gives_a_value, page, field, replace(site.rules, fields={field: (tried,)})):
        return replace(row, origin="tried")
    return replace(row, origin=origin, elements=trial.call(_count_elements, page.html, tried.css))


def _gives_a_value(page: Page, field: str, rules: extraction.Rules) -> bool:
    return extraction.read_page(page, rules).article.sources.get(field, "").startswith("rule:")


def _count_elements(html: bytes, css: str) -> int:
    return len(parse_again(html).css(css))
