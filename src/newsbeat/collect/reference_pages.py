"""Fetches known stories again, and examines each field on them."""

import asyncio
from collections import deque
from collections.abc import Iterable, Sequence
from dataclasses import replace
from datetime import datetime
from itertools import islice, takewhile

from newsbeat.collect.context import Work
from newsbeat.collect.page_fetch import Ending, ending_of, read_response
from newsbeat.crawl import Context, CrawlError, Response
from newsbeat.errors import MarkupError
from newsbeat.extraction import (
    Change,
    Evidence,
    Finding,
    Rules,
    Verdict,
    Witness,
    agrees,
    examine,
    marks_of_design,
    read_page,
)
from newsbeat.health import Attempt, Outcome, confirmed, fetch_time, most_telling, plain_stories, stories_before
from newsbeat.records import Article, Page, Signs
from newsbeat.text.minhash import containment, runs_in
from newsbeat.urls.addresses import address_id

MOST_REQUESTS = 15
_GLANCE, _ENOUGH, _PROVING = 4, 11, 4  # stories
_LEAST = 4
_MOST_RECENT = 16
_STILL_ITSELF = 0.5  # the share of its text that a page must show
_MOST_MARKED = 200  # the first stories since the change, among which its start is looked for


async def examine_site(work: Work, attempt: Attempt) -> Outcome | str:
    """A finding for each field, or why there are none. The last stories fetched are kept apart for the proof."""
    past = stories_before(attempt.known_before, work.site.name, work.services.store.articles)
    if len(past) < _LEAST:
        return "too few stories were collected before the change to learn from"
    summons = _Summons(work, past)
    witnesses = await summons.more(_GLANCE)
    evidence = Evidence(work.site.rules, witnesses, (), _recent(work, attempt), past)
    if len(witnesses) >= _LEAST - 1 and await asyncio.to_thread(_all_is_well, attempt.fields, evidence):
        return Outcome([Finding(name, Verdict.SOUND) for name in attempt.fields], attempt.since, Signs())
    witnesses += await summons.more(_ENOUGH - len(witnesses))
    change = await _change(work, attempt, witnesses, past)
    if change.first_time_round:
        summons.keep_to([each for each in past if fetch_time(each) in change.first_time_round])
    if len(witnesses := change.telling(witnesses)) < _LEAST:
        witnesses += change.telling(await summons.more(_PROVING))
    if len(witnesses) < _LEAST:
        return f"only {len(witnesses)} of the older stories could be fetched again in the new layout"
    proving = min(_PROVING, len(witnesses) // 2)
    evidence = replace(evidence, inducing=witnesses[:-proving], proving=witnesses[-proving:])
    findings = {name: await asyncio.to_thread(examine, name, evidence) for name in attempt.fields}
    unproved = [name for name, each in findings.items() if each.verdict is Verdict.UNPROVED]
    if unproved and len(further := change.telling(await summons.more(_PROVING))) > 1:
        evidence = replace(evidence, inducing=witnesses, proving=further)
        findings |= {name: await asyncio.to_thread(examine, name, evidence) for name in unproved}
    checked = [await asyncio.to_thread(confirmed, each, evidence, change.signs) for each in findings.values()]
    return Outcome(checked, change.since(attempt.since), change.signs)


class _Summons:
    def __init__(self, work: Work, stories: Sequence[Article]) -> None:
        self._work, self._stories, self._left = work, most_telling(stories), MOST_REQUESTS
        self._options = replace(work.options, retries=0)

    def keep_to(self, stories: Sequence[Article]) -> None:
        wanted = {each.id for each in stories}
        self._stories = (each for each in self._stories if each.id in wanted)

    async def more(self, count: int) -> list[Witness]:
        found: list[Witness] = []
        while len(found) < count and self._left > 0 and (story := next(self._stories, None)):
            old = self._work.services.store.articles.page(story.id or "", story.revision)
            if old and (response := await self._fetch(old.url)):
                new = Page(old.url, response.utf8, self._work.services.clock.now(), 0, old.entry)
                found += await asyncio.to_thread(self._witness, old, new)
        return found

    async def _fetch(self, url: str) -> Response | None:
        work, key = self._work, address_id(url)
        if (link := work.services.store.links.get([key]).get(key)) is None or work.site.links.ignores(url):
            return None
        await work.services.leases.hold_site(work.site.name)
        self._spend(url)
        try:
            ctx = Context(url, public_only=link.public_only)
            response = await work.services.fetcher.fetch(ctx, options=self._options, may_follow=self._spend)
            if not (response.ok and response.is_html) or ending_of(response) is Ending.CUT:
                return None
            await read_response(work, response, None)  # under quarantine, which the examination is not
        except MarkupError:
            return None
        except CrawlError as error:
            work.progress.counts[f"repair_{error.label}"] += 1
            return None
        return response

    def _spend(self, url: str) -> bool:
        self._left -= 1
        return self._left >= 0 and not self._work.site.links.ignores(url)

    def _witness(self, old: Page, new: Page) -> list[Witness]:
        """The stored page is read again, so that neither a script nor a change of rules counts as a difference."""
        rules = self._work.site.rules
        try:
            witness = Witness(_trusted(read_page(old, rules).article, rules), old, new, rules)
            known, today = witness.known, witness.today
            shown = (
                witness.now.shows(known.title or "")
                or containment(runs_in(known.body or ""), runs_in(today.body or "")) > _STILL_ITSELF
            )
        except MarkupError:
            return []
        return [witness] if shown and not today.paywalled else []


def _trusted(article: Article, rules: Rules) -> Article:
    """Where the operator's rule found no author, the one that the extractor saw is likely someone else."""
    guessed = "authors" in rules.missed(article) and article.sources.get("authors") == "page"
    return replace(article, authors=[]) if guessed else article


def _all_is_well(fields: Sequence[str], evidence: Evidence) -> bool:
    return all(agrees(name, evidence.witnesses) and not evidence.has_thinned(name) for name in fields)


def _since(work: Work, attempt: Attempt) -> Iterable[Article]:
    stories = plain_stories(work.services.store.articles, work.site.name)
    return takewhile(lambda each: fetch_time(each) >= attempt.since, stories)


def _recent(work: Work, attempt: Attempt) -> list[tuple[Article, Page]]:
    articles, stories = work.services.store.articles, islice(_since(work, attempt), _MOST_RECENT)
    return [(each, page) for each in stories if (page := articles.page(each.id or "", each.revision))]


async def _change(work: Work, attempt: Attempt, witnesses: list[Witness], past: list[Article]) -> Change:
    stories = iter(_since(work, attempt))
    ends = [*islice(stories, _MOST_RECENT), *deque(stories, _MOST_MARKED)]
    return await asyncio.to_thread(Change, witnesses, await _marked(work, past), await _marked(work, ends))


async def _marked(work: Work, stories: list[Article]) -> list[tuple[datetime, set[int]]]:
    marked = []
    for story in stories:
        if page := work.services.store.articles.page(story.id or "", story.revision):
            marked.append((page.fetched, await asyncio.to_thread(marks_of_design, page.html)))
    return sorted(marked, key=lambda each: each[0])
