"""Fetches known stories again, and examines each field on them."""

import asyncio
from collections import deque
from collections.abc import Iterable, Iterator, Sequence
from datetime import datetime
from functools import partial
from itertools import chain, islice, takewhile

from newsbeat import extraction
from newsbeat._structs import replace
from newsbeat.collect.context import RoundContext
from newsbeat.collect.page_fetch import NoPage, fetch_page
from newsbeat.collect.page_reading import read_plainly
from newsbeat.collect.story_rendering import with_rendered_response
from newsbeat.crawl import Response
from newsbeat.errors import MarkupError
from newsbeat.extraction import (
    Evidence,
    Finding,
    LayoutChange,
    ReferencePage,
    Rules,
    Verdict,
    agrees,
    examine,
    layout_hashes,
)
from newsbeat.health import (
    RepairAttempt,
    RepairResult,
    confirm_finding,
    fetch_time,
    most_varied_first,
    plain_stories,
    read_alike,
    stories_before,
)
from newsbeat.records import Article, LayoutSignature, Page, is_from_feed
from newsbeat.text.minhash import containment, runs_in
from newsbeat.urls.addresses import address_id, points_into_page

MOST_REQUESTS = 15
_AT_FIRST, _ENOUGH, _PROVING = 4, 11, 4  # stories
_LEAST = 4
_MOST_RECENT = 16
_STILL_ITSELF = 0.5  # the share of its text that a page must show
_MOST_MARKED = 200  # the first stories since the change, among which its start is looked for


async def examine_site(context: RoundContext, attempt: RepairAttempt) -> RepairResult | str:
    """A finding for each field, or why there are none. The last stories fetched are kept apart for the proof."""
    past = await _read_alike(context, stories_before(attempt.known_before, context.site.name, context.store.articles))
    if len(past) < _LEAST:
        return "too few stories were collected before the change to learn from"
    fetcher = _ReferenceFetcher(context, past, max(attempt.known_since.values(), default=None))
    references = await fetcher.more(_AT_FIRST)
    evidence = Evidence(context.site.rules, references, (), await _recent(context, attempt), past)
    if len(references) >= _LEAST - 1 and await asyncio.to_thread(_all_is_well, attempt, evidence):
        return RepairResult([Finding(name, Verdict.SOUND) for name in attempt.fields], attempt.since, LayoutSignature())
    references += await fetcher.more(_ENOUGH - len(references))
    change = await _change(context, attempt, references, past)
    if change.earlier_fetches:
        fetcher.keep_to([each for each in past if fetch_time(each) in change.earlier_fetches])
    if len(references := change.informative(references)) < _LEAST:
        references += change.informative(await fetcher.more(_PROVING))
    if len(references) < _LEAST:
        few = f"only {len(references)}" if references else "none"
        return f"{few} of the older stories could be fetched again in the new layout"
    proving = min(_PROVING, len(references) // 2)
    evidence = replace(evidence, inducing=references[:-proving], proving=references[-proving:])
    findings = await asyncio.to_thread(_examined, attempt.fields, attempt, evidence)
    unproved = [name for name, each in findings.items() if each.verdict is Verdict.UNPROVED]
    if unproved and len(further := change.informative(await fetcher.more(_PROVING))) > 1:
        evidence = replace(evidence, inducing=references, proving=further)
        findings |= await asyncio.to_thread(_examined, unproved, attempt, evidence)
    checked = [await asyncio.to_thread(confirm_finding, each, evidence, change.signs) for each in findings.values()]
    return RepairResult(checked, change.since(attempt.since), change.signs)


class _ReferenceFetcher:
    def __init__(self, context: RoundContext, stories: Sequence[Article], preferred_since: datetime | None) -> None:
        later = [each for each in stories if preferred_since is None or fetch_time(each) >= preferred_since]
        earlier = [each for each in stories if preferred_since and fetch_time(each) < preferred_since]
        self._stories: Iterator[Article] = chain(most_varied_first(later), most_varied_first(earlier))
        self._context, self._left = context, MOST_REQUESTS
        self._options = replace(context.options, retries=0)

    def keep_to(self, stories: Sequence[Article]) -> None:
        wanted = {each.id for each in stories}
        self._stories = (each for each in self._stories if each.id in wanted)

    async def more(self, count: int) -> list[ReferencePage]:
        found: list[ReferencePage] = []
        while len(found) < count and self._left > 0 and (story := next(self._stories, None)):
            old = self._context.store.articles.page(story.id or "", story.revision)
            is_of_page = old and not is_from_feed(story) and not points_into_page(old.url)
            if old and is_of_page and (response := await self._fetch(old.url)):
                old = replace(old, parts=(), lacks_part=False)  # only first pages are compared
                new = Page(old.url, response.utf8, self._context.services.clock.now(), 0, old.entry)
                found += await asyncio.to_thread(self._reference, old, new)
        return found

    async def _fetch(self, url: str) -> Response | None:
        context, key = self._context, address_id(url)
        if (link := context.store.links.get([key]).get(key)) is None or context.site.links.ignores(url):
            return None
        await context.hold_site()
        self._spend(url)
        answer = await fetch_page(
            context.services.fetcher,
            self._options,
            url,
            public_only=link.public_only,
            may_follow=self._spend,
            trust_ending=True,
        )
        # It is read under quarantine first, which the examination is not.
        plainly = partial(read_plainly, context, entry=None)
        read = answer if isinstance(answer, NoPage) else await plainly(answer)
        if not isinstance(read, NoPage):
            read = await with_rendered_response(context.browser, context.site.links, read, plainly)
        if isinstance(read, NoPage):
            context.progress.counts[f"repair_{read.reason}"] += 1
            return None
        return read.response or (answer if isinstance(answer, Response) else None)

    def _spend(self, url: str) -> bool:
        self._left -= 1
        return self._left >= 0 and not self._context.site.links.ignores(url)

    def _reference(self, old: Page, new: Page) -> list[ReferencePage]:
        """The stored page is read again, so that neither a script nor a change of rules counts as a difference."""
        rules = self._context.site.rules
        try:
            reference = ReferencePage(_trusted(extraction.read_page(old, rules).article, rules), old, new, rules)
            known, today = reference.known, reference.today
            shown = (
                reference.now.shows(known.title or "")
                or containment(runs_in(known.body or ""), runs_in(today.body or "")) > _STILL_ITSELF
            )
            if extraction.assembled_since(old, reference.slim(rules)):  # the stored page may lack some of its text
                reference.known = replace(known, body=None)
        except MarkupError:
            return []
        return [reference] if shown and not today.paywalled else []


def _trusted(article: Article, rules: Rules) -> Article:
    """Where the operator's rule found no author, the one that the extractor saw is likely someone else."""
    guessed = "authors" in rules.missed(article) and article.sources.get("authors") == "page"
    return replace(article, authors=[]) if guessed else article


def _all_is_well(attempt: RepairAttempt, evidence: Evidence) -> bool:
    by_field = ((name, evidence.since(attempt.known_since.get(name))) for name in attempt.fields)
    return all(agrees(name, own.references) and not own.has_thinned(name) for name, own in by_field)


def _examined(fields: Sequence[str], attempt: RepairAttempt, evidence: Evidence) -> dict[str, Finding]:
    return {name: examine(name, evidence.since(attempt.known_since.get(name))) for name in fields}


def _since(context: RoundContext, attempt: RepairAttempt) -> Iterable[Article]:
    stories = plain_stories(context.store.articles, context.site.name)
    return takewhile(lambda each: fetch_time(each) >= attempt.since, stories)


async def _recent(context: RoundContext, attempt: RepairAttempt) -> list[tuple[Article, Page]]:
    stories = await _read_alike(context, list(islice(_since(context, attempt), _MOST_RECENT)))
    return [(each, page) for each in stories if (page := context.store.articles.page(each.id or "", each.revision))]


async def _read_alike(context: RoundContext, stories: list[Article]) -> list[Article]:
    """What only an older extractor took for a value is nothing that a rule should bring back."""
    alike = []
    for story in read_alike(stories, context.site.rules, context.store.articles):
        alike.append(story)
        await asyncio.sleep(0)
    return alike


async def _change(
    context: RoundContext, attempt: RepairAttempt, references: list[ReferencePage], past: list[Article]
) -> LayoutChange:
    stories = iter(_since(context, attempt))
    ends = [*islice(stories, _MOST_RECENT), *deque(stories, _MOST_MARKED)]
    return await asyncio.to_thread(LayoutChange, references, await _marked(context, past), await _marked(context, ends))


async def _marked(context: RoundContext, stories: list[Article]) -> list[tuple[datetime, set[int]]]:
    marked = []
    for story in stories:
        if page := context.store.articles.page(story.id or "", story.revision):
            marked.append((page.fetched, await asyncio.to_thread(layout_hashes, page.html)))
    return sorted(marked, key=lambda each: each[0])
