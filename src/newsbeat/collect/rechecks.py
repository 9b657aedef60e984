"""Fetches stored stories again at their `recheck` times, to see edits and removals."""

import logging
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import replace
from datetime import datetime, timedelta
from itertools import islice

from newsbeat import extraction
from newsbeat.collect.context import RoundContext
from newsbeat.collect.listings.request import fetch_listing, findings_in
from newsbeat.collect.page_fetch import Ending, Fetched, ending_of, read_response
from newsbeat.collect.saving import replace_article, update_reservations, was_edited
from newsbeat.crawl import Context, CrawlError, Failure, Response
from newsbeat.dedup.features import ArticleFeatures
from newsbeat.dedup.notices import notice_hash
from newsbeat.discovery.findings import Search
from newsbeat.errors import MarkupError, StoreError
from newsbeat.health import pages_are_out
from newsbeat.records import Article
from newsbeat.reextract.site_job import as_learnt
from newsbeat.runtime.progress import Progress
from newsbeat.runtime.services import Services
from newsbeat.sites import Site
from newsbeat.store import TAKEN_DOWN, LinkRecord, Listing, ListingRef, Role, SiteRecord
from newsbeat.text.minhash import containment
from newsbeat.urls.addresses import address_id, origin_of
from newsbeat.urls.variants import names_the_way_back

log = logging.getLogger("newsbeat.collect")

_GONE = (404, 410, 451)
_GONE_AGAIN = timedelta(days=1)  # also the longest wait after a failure
_PATIENCE = 3  # passing failures in a row, after which the others wait
_USUAL = 10  # stories that show whether a site dates them
_SLACK = 0.1  # of the shortest `recheck`; waiting this long gathers a busy site's rechecks into batches
_STILL_ITSELF = 0.3  # of its text, on a page that a story's address redirects to


async def run_rechecks(site: Site, services: Services, progress: Progress) -> None:
    """A round that reads no listing."""
    await services.leases.hold_site(site.name)
    record = services.store.sites.get(site.name)
    context = RoundContext(as_learnt(site, record), services, progress)
    context.mining, context.notices, progress.stage = record.mining, record.notices, "fetching"
    with suppress(TimeoutError):
        async with context.time.enforced():
            await recheck(context, is_up=False if pages_are_out(record.health) else None)
    record = with_rechecks_planned(replace(record, mining=context.mining), context)
    await services.leases.hold_site(site.name)
    services.store.sites.put(record)
    services.leases.release_site(site.name)
    progress.stage = "done"


async def recheck(context: RoundContext, *, is_up: bool | None, listed: Iterable[LinkRecord] = ()) -> None:
    """`is_up`: whether the site answers for other pages, if that is known. `listed`: marked stories that it shows."""
    now, failures, site = context.services.clock.now(), 0, _SiteProbe(context, is_up)
    due = {link.id: link for age in context.site.recheck for link in _unchecked(context, age, now, past=True)}
    due |= {link.id: replace(link, due=None) if context.window.archive else link for link in listed}
    for link in due.values():
        if context.budget <= 0 or failures >= _PATIENCE:
            return
        if (link.due is None or link.due <= now) and origin_of(link.url) not in context.unreachable:
            await context.services.leases.hold_site(context.site.name)
            context.budget -= 1
            context.asked.add(origin_of(link.url))
            failures = 0 if await _Recheck(context, link, site).run() else failures + 1


def may_have_rechecks(record: SiteRecord, site: Site, now: datetime) -> bool:
    """As far as its plan tells, which saves a quiet round the queries."""
    return record.recheck_ages != site.recheck or (record.next_recheck is not None and record.next_recheck <= now)


def with_rechecks_planned(record: SiteRecord, context: RoundContext) -> SiteRecord:
    """The site is woken for its next recheck, if no round comes first."""
    return replace(record, next_recheck=_next_recheck(context), recheck_ages=context.site.recheck)


def _next_recheck(context: RoundContext) -> datetime | None:
    now, site = context.services.clock.now(), context.site
    times = [
        max(link.found + timedelta(seconds=age), link.due or now)
        for age in site.recheck
        for past in (True, False)
        for link in _unchecked(context, age, now, past=past)
    ]
    return max(min(times), now + timedelta(seconds=_SLACK * min(site.recheck))) if times else None


def _unchecked(context: RoundContext, age: float, now: datetime, *, past: bool) -> list[LinkRecord]:
    """Those that have reached `age`, or the next that will. A recheck that is late by `max_age` is not made."""
    links, site, edge = context.services.store.links, context.site, now - timedelta(seconds=age)
    if past:
        return links.unchecked(site.name, age, edge - timedelta(seconds=site.max_age), edge, site.max_requests)
    return links.unchecked(site.name, age, edge, None, 1)


class _SiteProbe:
    """Tells a story that is gone from a site that answers so for everything."""

    def __init__(self, context: RoundContext, is_up: bool | None) -> None:
        self._context, self._is_up = context, is_up

    async def is_up(self) -> bool:
        for url in self._context.site.start if self._is_up is None else ():
            self._is_up = self._is_up or await self._answers(ListingRef(url, Role.START))
        return bool(self._is_up)

    async def _answers(self, start: ListingRef) -> bool:
        context = self._context
        try:
            response = await fetch_listing(context, start, Listing())
            findings = await findings_in(
                context, response, Search(start, context.site.links, context.scope, context.window)
            )
        except (CrawlError, MarkupError):
            return False
        return (
            findings.scripted
            or any(each.role is Role.FEED for each in findings.leads)
            or not (findings.is_page and findings.is_bare)
        )


class _Recheck:
    def __init__(self, context: RoundContext, link: LinkRecord, site: _SiteProbe) -> None:
        self._context, self._store, self._link, self._site = context, context.services.store, link, site

    async def run(self) -> bool:
        """False if the host gave no answer to go by. The story is then asked for again later."""
        link, old = self._link, self._store.articles.get(self._link.article or "")
        try:
            if old is not None and not self._context.site.links.ignores(link.url):
                await self._compare(old)
        except CrawlError as error:
            self._context.progress.counts[f"recheck_{error.label}"] += 1
            if error.passing or (error.kind is Failure.STATUS and not await self._site.is_up()):
                self._put_off()
                return False
        except MarkupError:
            self._context.progress.counts[f"recheck_{Failure.MARKUP}"] += 1
        except StoreError:
            raise
        except Exception as error:  # a fault of ours must cost this page alone
            log.warning("%s: %s could not be read: %r. Please report it.", self._context.site.name, link.url, error)
        self._store.links.put([self._done(old)])
        return True

    def _done(self, old: Article | None) -> LinkRecord:
        """A story that is gone, or may be a notice, is asked for daily for as long as its last recheck may be late."""
        link, now = self._link, self._context.services.clock.now()
        age = (now - link.found).total_seconds()
        later = [timedelta(seconds=each - age) for each in self._context.site.recheck if each > age]
        if link.reason == TAKEN_DOWN or (not later and old and self._may_be_a_notice(old)):
            return replace(link, checked=age if later else link.checked, due=now + min([*later, _GONE_AGAIN]))
        return replace(link, checked=age, due=None)

    def _may_be_a_notice(self, old: Article) -> bool:
        if notice_hash(old) is None or self._store.articles.get(old.id or "") != old:
            return False
        latest = [extraction.dates_itself(each) for each in islice(self._store.articles.latest(old.site or ""), _USUAL)]
        return 2 * sum(latest) > len(latest)

    async def _compare(self, old: Article) -> None:
        context, response = self._context, await self._fetch(old)
        if response is None or response.status == 304:
            await self._mark(old, gone=response is None)
            return
        before = self._store.articles.page(old.id or "", old.revision)
        fetched = await read_response(context, response, before.entry if before else None)
        moved, verdict = address_id(response.url) != self._link.id, _verdict_on(fetched, self._link.url)
        new = fetched.reading.article
        if (
            verdict is extraction.NotStory.ERROR
            or notice_hash(new) in context.notices
            or (not (verdict or moved) and _stands_in(old, new))
        ):
            raise CrawlError(Context(response.url), Failure.BROKEN, "the server sent a notice in the story's place")
        if verdict in (extraction.NotStory.WALL, extraction.NotStory.NO_TEXT) or (
            verdict and not moved and verdict != extraction.NotStory.NOT_FOUND
        ):
            if not await self._site.is_up():
                raise CrawlError(Context(response.url), Failure.BROKEN, "the site shows a notice on all its pages")
            context.progress.counts[f"recheck_{verdict}"] += 1
        elif verdict or (moved and not _is_still(old, fetched)):
            await self._mark(old, gone=not new.paywalled)
        else:
            await self._mark(old, gone=False)
            self._link = replace(self._link, etag=None if moved else fetched.etag)
            was_a_notice = notice_hash(old) is not None and (
                notice_hash(old) in context.notices or _stands_in(new, old)
            )
            if was_a_notice or was_edited(context, old, fetched):
                await replace_article(context, old, fetched, old.revision + (not was_a_notice))
                self._link = replace(self._link, etag=fetched.etag)
                self._link = replace(self._link, id=address_id(fetched.page.url), url=fetched.page.url)
                return
            await update_reservations(context, old, fetched)
            if moved:
                alias = replace(self._link, id=address_id(fetched.page.url), url=fetched.page.url, checked=None)
                self._store.links.update([alias])

    async def _fetch(self, old: Article) -> Response | None:
        """None if the story is gone."""
        context, link = self._context, self._link
        ctx = Context(link.url, public_only=link.public_only)
        headers = {"If-None-Match": link.etag} if link.etag else {}
        response = await context.services.fetcher.fetch(
            ctx, headers=headers, options=context.options, may_follow=lambda url: not context.site.links.ignores(url)
        )
        target = address_id(response.url)
        other = self._store.links.get([target]).get(target)
        at_front_page = target != link.id and response.url == origin_of(response.url) + "/"
        if response.status in _GONE or at_front_page or (other and other.article not in (None, old.id)):
            return None
        if response.status == 304 and headers:
            return response
        if not response.ok:
            raise CrawlError.for_status(ctx, response.status)
        if response.status == 202 or not response.body.strip() or not response.is_html:
            raise CrawlError(ctx, Failure.BROKEN, "the server sent no page")
        if ending_of(response) is not Ending.WHOLE:
            raise CrawlError(ctx, Failure.BROKEN, "the page ends early")
        return response

    async def _mark(self, old: Article, *, gone: bool) -> None:
        if gone and not await self._site.is_up():
            raise CrawlError(Context(old.url), Failure.BROKEN, "the site answers so for all its pages")
        self._link = replace(self._link, reason=TAKEN_DOWN if gone else None)
        if gone != (old.taken_down is not None):
            self._store.articles.mark_taken_down(old.id or "", self._context.services.clock.now() if gone else None)
            if gone:
                self._context.progress.taken_down.append((old.id or "", old.title or old.url))

    def _put_off(self) -> None:
        """The later it is already, the longer it waits."""
        link, now, ages = self._link, self._context.services.clock.now(), self._context.site.recheck
        late = now - link.found - timedelta(seconds=min((age for age in ages if age > (link.checked or 0)), default=0))
        wait = max(min(late, _GONE_AGAIN), timedelta(seconds=_SLACK * min(ages, default=0)))
        self._store.links.put([replace(link, due=now + wait)])


def _verdict_on(fetched: Fetched, asked: str) -> "extraction.NotStory | None":
    verdict = fetched.reading.not_story
    detour = names_the_way_back(fetched.page.url, asked) and not extraction.dates_itself(fetched.reading.article)
    return extraction.NotStory.WALL if detour and verdict is not extraction.NotStory.NOT_FOUND else verdict


def _stands_in(old: Article, new: Article) -> bool:
    """Whether `new` is a notice in words that we do not know: it has nothing of the story, not even its date."""
    if extraction.dates_itself(new) or (new.title == old.title and new.sources.get("title") != "feed"):
        return False
    poorer = extraction.dates_itself(old) or len(new.body or "") * 2 < len(old.body or "")
    return poorer and containment(ArticleFeatures(old).runs, ArticleFeatures(new).runs) < _STILL_ITSELF


def _is_still(old: Article, fetched: Fetched) -> bool:
    before, after = ArticleFeatures(old), ArticleFeatures(fetched.reading.article)
    same_name = old.title == after.article.title or (before.number and before.number == after.number)
    return bool(same_name) or containment(before.runs, after.runs) >= _STILL_ITSELF
