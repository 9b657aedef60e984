"""What a site's first round would find: its own steps, cut short, on a store in memory."""

import asyncio
from collections import Counter
from collections.abc import Callable
from contextlib import closing
from dataclasses import dataclass

from newsbeat._structs import replace
from newsbeat.collect.context import RoundContext, context_for
from newsbeat.collect.listings.reader import ListingReader
from newsbeat.collect.moves.steps import MoveSteps
from newsbeat.collect.stories.fetcher import StoryFetcher
from newsbeat.discovery.link_filter import Skip
from newsbeat.health import in_words
from newsbeat.records import Article
from newsbeat.runtime.leases import Leaseholder
from newsbeat.runtime.progress import Progress
from newsbeat.runtime.quarantine import Quarantine
from newsbeat.runtime.services import Services
from newsbeat.runtime.write_batcher import WriteBatcher
from newsbeat.sites import Site
from newsbeat.store import Role, SiteRecord, Store, open_memory_store
from newsbeat.urls.addresses import address_id, origin_of
from newsbeat.urls.redaction import masked, redacted, redacted_start, without_keys

MOST_SECONDS = 45.0
_MOST_REQUESTS = 24  # a round gives half of them to its listings
_HEADLINES, _READ, _MOST_TRIED = 6, 2, 6  # stories


@dataclass(frozen=True, slots=True)
class Headline:
    url: str
    text: str  # a sitemap may give none


@dataclass(frozen=True, slots=True, kw_only=True)
class SitePreview:
    """It holds none of the site's keys."""

    feeds: tuple[str, ...] = ()
    sitemaps: tuple[str, ...] = ()
    stories: int = 0  # links to them
    more: bool = False  # some listings were left unread
    headlines: tuple[Headline, ...] = ()
    articles: tuple[Article, ...] = ()
    problem: str | None = None  # why there are no stories, or why none could be read
    notes: tuple[str, ...] = ()


async def preview_site(
    site: Site, services: Services, on_listed: Callable[[SitePreview], None], seconds: float = MOST_SECONDS
) -> SitePreview:
    """It shares the fetcher of `services`, and so each host's pace. `on_listed` is told before stories are read."""
    site = replace(site, max_requests=min(site.max_requests, _MOST_REQUESTS), max_time=min(site.max_time, seconds))
    with closing(open_memory_store()) as store:
        record = SiteRecord(name=site.name)
        context = context_for(site, record, _apart(services, store), Progress(site.name))
        listings = ListingReader(context, record)
        follower = MoveSteps(site, context, record, listings).follower
        stories = StoryFetcher(context, record.notices, follower, listings.in_hand, in_outage=False)
        listed, timed_out = None, False
        try:
            async with asyncio.timeout(seconds):
                await listings.read_all()
                on_listed(listed := _listed(context, listings))
                await _read_some(context, stories)
        except TimeoutError:
            timed_out = True
        found = listed or replace(_listed(context, listings), more=True)
        articles = tuple(each.without_keys(site.keys) for each in store.articles.latest(site.name))[::-1][:_READ]
        problem = None if articles else _why_none(context, listings, stories, seconds if timed_out else None)
        notes = tuple(_shown(note, site) for note in _notes(context, listings, problem))
        return replace(found, articles=articles, problem=problem and _shown(problem, site), notes=notes)


def _apart(services: Services, store: Store) -> Services:
    leases, writes = Leaseholder(store.leases, services.clock), WriteBatcher(store)
    return replace(services, store=store, leases=leases, writes=writes, quarantine=Quarantine(None), home=None)


async def _read_some(context: RoundContext, stories: StoryFetcher) -> None:
    progress, before = context.progress, -1
    while before < progress.tried < _MOST_TRIED and (wanted := _READ - len(progress.headlines)) > 0:
        before, context.budget.left = progress.tried, wanted
        await stories.fetch_all()


def _listed(context: RoundContext, listings: ListingReader) -> SitePreview:
    site, texts, read = context.site, listings.intake.fresh, listings.listings.items()
    announced = {ref.url for _, each in read for ref in each.leads if ref.role is Role.FEED}
    feeds = [url for url, each in read if each.is_feed or (each.deferred and url in announced)]
    links = context.store.links.due(site.name, context.window.now, _HEADLINES)
    return SitePreview(
        feeds=tuple(_shown(redacted_start(url), site) for url in feeds),
        sitemaps=tuple(_shown(url, site) for url, each in read if each.stories and each.undated is not None),
        stories=len(texts),
        more=bool(context.progress.counts["listing_over_budget"]),
        headlines=tuple(
            Headline(redacted(without_keys(link.url, site.keys)), _shown(texts.get(link.id, ""), site))
            for link in links
        ),
    )


def _shown(text: str, site: Site) -> str:
    return redacted(masked(text, site.keys))


def _why_none(context: RoundContext, listings: ListingReader, stories: StoryFetcher, timeout: float | None) -> str:
    if reasons := Counter(reason for reason, _ in stories.first_failures):
        reason = in_words(reasons.most_common(1)[0][0], lower=True)
        return f"None of the links that were tried gave a story: {reason}."
    if context.progress.errors:
        return _why_unread(context)
    if timeout:
        delay = context.time.delay()
        slow = f"It asks for {delay:g} s between requests" if 4 * delay > timeout else "It is slow to answer"
        return f"{slow}, so no story was read within the preview’s {timeout:g} s. A round waits longer."
    read = listings.listings.values()
    if moved_to := next((each.moved_to for each in read if each.moved_to), None):
        return f"Its page says that it has moved to {moved_to}. Add that address instead."
    if context.progress.counts[Skip.TOO_OLD]:
        return f"It lists no story of the last {context.site.max_age / 86400:g} days. New ones will be collected."
    if any(each.scripted for each in read):
        if context.site.browser == "never":
            return "Its page needs JavaScript, and the browser is switched off in the settings."
        problem = context.browser.problem or "the browser found no stories in it either"
        return f"Its page needs JavaScript, and {problem.rstrip('.')}."
    if any(each.is_feed for each in read):
        return "Its feed lists no stories at present."
    return "No links to stories were found. Try the address of its news page, or of a feed."


def _why_unread(context: RoundContext) -> str:
    reason = context.progress.errors[0].partition(": ")[2]
    return f"The address could not be read: {reason.rstrip('.')}."


def _notes(context: RoundContext, listings: ListingReader, problem: str | None) -> list[str]:
    start, notes = context.site.start[0], []
    if address_id(start) in listings.intake.fresh:
        notes.append(f"This is one story, not a page that lists them. To follow the site, add {origin_of(start)}/")
    if context.progress.errors and problem != _why_unread(context):
        notes.append(_why_unread(context))
    if context.browser.is_needed("listings") or context.browser.is_needed("stories"):
        notes.append("Its pages need JavaScript, so they are read in a browser.")
    elif context.browser.was_missed and not problem:
        notes.append(f"Some of its pages need JavaScript, and {(context.browser.problem or '').rstrip('.')}.")
    if context.progress.from_feed:
        notes.append("Story pages could not be read, so the text is what the feed gives.")
    return notes
