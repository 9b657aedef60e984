"""The second half of a round: fetches the waiting story links, and stores a page and an article for each."""

import asyncio
import logging
from collections import Counter, defaultdict
from collections.abc import Awaitable
from itertools import islice
from typing import TypeVar

from newsbeat import extraction
from newsbeat.collect.context import RoundContext
from newsbeat.collect.page_fetch import CUT_SHORT, Ending, Fetched, Slimmed, ending_of, read_slimmed, slim_response
from newsbeat.collect.retry import (
    FATAL,
    NOT_HTML,
    RetryPolicy,
    after_failure,
    excused,
    has_failed,
    policy_for,
    policy_for_page,
)
from newsbeat.collect.saving import keep, settled
from newsbeat.crawl import Context, CrawlError, Failure, Response
from newsbeat.dedup.notices import notice_hash, with_notices_among
from newsbeat.discovery.autodiscovery import forwarding
from newsbeat.discovery.findings import why_ruled_out
from newsbeat.discovery.link_filter import LinkContext, Skip, why_not_story_link
from newsbeat.discovery.window import window_of
from newsbeat.errors import MarkupError
from newsbeat.records import Article
from newsbeat.runtime.quarantine import FatalPageError
from newsbeat.sites import Site
from newsbeat.store import LinkRecord, LinkState
from newsbeat.urls.addresses import address_id, host_of, origin_of, path_of
from newsbeat.urls.variants import full_size, names_the_way_back

log = logging.getLogger("newsbeat.collect")

T = TypeVar("T")

_BLANK = 200  # characters
_LONGEST_ERROR = 500  # bytes of plain text or JSON
_COMPARED = 10  # of a site's latest stories, with a page that may be a notice
_PATIENCE = 8  # passing failures in a row, after which a host's other stories wait for the next round


class StoryFetcher:
    def __init__(self, context: RoundContext, *, in_outage: bool) -> None:
        """`in_outage`: the site, or all of its story pages, failed in the rounds before."""
        self._context, self._store, self._progress = context, context.services.store, context.progress
        self._starts = set(map(address_id, context.site.start))
        self._failures: Counter[str] = Counter()  # in a row, by origin
        self._tried: set[str] = set()
        self._in_outage = in_outage
        self._held: list[tuple[LinkRecord, Fetched]] = []  # pages that may prove to be one and the same notice
        self._vain_retries = 0
        self._overcome: set[str | None] = set()  # reasons for which a link had failed that now gave its story
        self.dropped: list[LinkRecord] = []  # stories that could not be had, and whose tries ran out in this round
        self.setbacks: Counter[str] = Counter()  # by reason
        self.first_failures: list[tuple[str, str]] = []  # the reason and the address
        self.rule_misses: Counter[str] = Counter()  # by field

    def date_of(self, link: LinkRecord) -> str | None:
        article = self._store.articles.get(link.article) if link.article else None
        return article.published if article else None

    async def fetch_all(self) -> None:
        """A catch-up calls this again for each page that it reads."""
        by_host: defaultdict[str, list[LinkRecord]] = defaultdict(list)
        # An AMP or mobile copy comes last, since it needs no request once its original is stored.
        for link in sorted(self._due(), key=lambda link: full_size(link.url) != link.url):
            by_host[host_of(link.url)].append(link)
            self._progress.planned += 1
        self._progress.stage = "fetching"
        if by_host:
            async with asyncio.TaskGroup() as workers:
                for links in by_host.values():
                    workers.create_task(self._work_through(links))
        await self.keep_held()

    async def keep_held(self) -> None:
        """Stores the pages that were held back, but for the notices among them."""
        if not self._held:
            return
        context = self._context
        await context.services.leases.hold_site(context.site.name)
        latest = islice(self._store.articles.latest(context.site.name), _COMPARED)
        context.notices = with_notices_among(
            context.notices, [*(each.reading.article for _, each in self._held), *latest]
        )
        while self._held:
            link, fetched = self._held.pop(0)
            if notice_hash(fetched.reading.article) in context.notices:
                self._progress.failed += 1
                self._set_back(link, extraction.NotStory.ERROR, RetryPolicy.TRANSIENT)
            else:
                await self._store_story(link, fetched)

    def excuse_failures(self, *, site_answered: bool) -> None:
        """A link is not given up on for a failure of the whole site, or for a limit that lets some through."""
        out = not site_answered or (self._in_outage and not self._progress.headlines)
        now = self._context.services.clock.now()
        spared = {
            link.id: waiting
            for link in self.dropped
            if (out or link.reason in self._overcome) and (waiting := excused(link, now))
        }
        self._store.links.update(list(spared.values()))
        self.dropped = [link for link in self.dropped if link.id not in spared]

    def _due(self) -> list[LinkRecord]:
        """Less those that rules written since they were found now rule out."""
        context = self._context
        while context.budget > 0 or not self._tried:
            links = self._store.links.due(context.site.name, context.services.clock.now(), max(context.budget, 1))
            ruled_out = {link.id: skip for link in links if (skip := why_ruled_out(link.url, context.site.links))}
            if not ruled_out:
                links = [link for link in links if link.id not in self._tried]  # those wait for the next round
                self._tried.update(link.id for link in links)
                return links
            self._progress.counts.update(ruled_out.values())
            self._store.links.forget(ruled_out)
        return []

    async def _work_through(self, links: list[LinkRecord]) -> None:
        context = self._context
        for link in links:
            spared = link.attempts and self._in_outage and self._vain_retries >= _PATIENCE
            if origin_of(link.url) not in context.unreachable and not spared:
                await context.services.leases.hold_site(context.site.name)
                # A redirect may have settled it meanwhile, or another collector while this one was suspended.
                plain = address_id(full_size(link.url))
                if plain != link.id:
                    await self.keep_held()
                known = self._store.links.get({link.id, plain})
                if known.get(link.id) == link:
                    if plain in known and known[plain].state is LinkState.STORED:
                        self._settle_like(link, known[plain])
                    else:
                        context.budget -= 1
                        context.asked.add(origin_of(link.url))
                        await self._take(link)
            self._progress.tried += 1

    async def _take(self, link: LinkRecord) -> None:
        slimmed = await self._fetch(link)
        if slimmed and (fetched := await self._unless_unreadable(link, read_slimmed(self._context, slimmed))):
            await self._keep(link, fetched)

    async def _fetch(self, link: LinkRecord, forwarded: Context | None = None) -> Slimmed | None:
        """None if the link is settled or set back."""
        context, ctx = self._context, forwarded or Context(link.url, public_only=link.public_only)
        refusal: list[LinkRecord | str] = []

        def may_follow(url: str) -> bool:
            if (why := self._why_not_follow(link, url)) is not None:
                refusal.append(why)
            return why is None

        try:
            response = await context.services.fetcher.fetch(ctx, options=context.options, may_follow=may_follow)
            if not response.ok:
                raise CrawlError.for_status(ctx, response.status)
        except CrawlError as error:
            if not refusal:
                self._failed(link, error)
            elif isinstance(refusal[0], str):
                ruled_out = refusal[0] is Skip.IGNORED_BY_RULE
                self._set_back(link, refusal[0], RetryPolicy.NONE if ruled_out else RetryPolicy.DOUBTFUL)
            else:
                self._settle_like(link, refusal[0])
            return None
        self._failures[origin_of(link.url)] = 0
        onward = None if forwarded else forwarding(response)
        if onward and onward in context.scope and self._why_not_follow(link, onward) is None:
            return await self._fetch(link, Context(onward, public_only=ctx.public_only or not response.private))
        if response.status == 202 or not response.body.strip():
            self._set_back(link, "empty_answer", RetryPolicy.TRANSIENT)
        elif link.entry is None and response.url not in context.scope:
            self._set_back(link, Skip.OTHER_SITE, RetryPolicy.DOUBTFUL)
        elif not response.is_html and len(response.body) < _LONGEST_ERROR:
            self._set_back(link, extraction.NotStory.ERROR, RetryPolicy.DOUBTFUL)
        elif not response.is_html:
            self._set_back(link, NOT_HTML, RetryPolicy.NONE)
        elif _is_cut_short(link, response):
            self._progress.failed += 1
            self._set_back(link, CUT_SHORT, RetryPolicy.TRANSIENT)
        else:
            return await self._unless_unreadable(link, slim_response(context, response, link.entry))
        return None

    def _why_not_follow(self, link: LinkRecord, url: str) -> LinkRecord | str | None:
        """A reason, or the settled link that `url` is."""
        if (target := address_id(url)) == link.id:
            return None
        if self._context.site.links.ignores(url):
            return Skip.IGNORED_BY_RULE
        # A feed's links may pass through a click counter, and a sign-on host names the address to come back to.
        if link.entry is None and url not in self._context.scope and host_of(link.url) not in url.partition("?")[2]:
            return Skip.OTHER_SITE
        if target in self._starts or (path_of(url) == "/" and "?" not in url):
            return "redirect_to_front_page"
        known = self._store.links.get([target]).get(target)
        return known if known and known.state is LinkState.STORED else None

    async def _unless_unreadable(self, link: LinkRecord, reading: Awaitable[T]) -> T | None:
        try:
            return await reading
        except FatalPageError:
            self._set_back(link, FATAL, RetryPolicy.NONE)
        except MarkupError:
            self._set_back(link, Failure.MARKUP, RetryPolicy.NONE)
        except Exception as error:  # a fault of ours must cost this page alone
            log.warning("%s: %s could not be read: %r. Please report it.", self._context.site.name, link.url, error)
            self._set_back(link, "extraction_error", RetryPolicy.DOUBTFUL)
        return None

    async def _keep(self, link: LinkRecord, fetched: Fetched) -> None:
        context, moved, reading = self._context, address_id(fetched.page.url) != link.id, fetched.reading
        if verdict := reading.not_story or (
            extraction.NotStory.WALL if moved and _is_a_detour(link, reading.article, context.site) else None
        ):
            policy = policy_for_page(verdict)
            unsure = policy in (RetryPolicy.UNLIKELY, RetryPolicy.NONE) and (moved or _is_blank(reading.article))
            self._progress.failed += policy is RetryPolicy.TRANSIENT
            self._set_back(link, verdict, RetryPolicy.DOUBTFUL if unsure else policy)
        elif notice_hash(reading.article):
            self._held.append((link, fetched))
        else:
            await self._store_story(link, fetched)

    async def _store_story(self, link: LinkRecord, fetched: Fetched) -> None:
        context, article = self._context, fetched.reading.article
        self._vain_retries = 0
        if context.window.archive and _is_before_window(context, link, article):
            self._progress.counts[Skip.TOO_OLD] += 1
            self._store.links.forget([link.id])  # an earlier date may ask for it later
        elif await keep(context, link, fetched):
            self.rule_misses.update(context.site.rules.missed(article))
            self._overcome.add(link.reason)

    def _settle_like(self, link: LinkRecord, other: LinkRecord) -> None:
        self._store.links.update([settled(link, other.article)])
        self._progress.counts["duplicate"] += 1

    def _failed(self, link: LinkRecord, error: CrawlError) -> None:
        origin = origin_of(link.url)
        self._failures[origin] = self._failures[origin] + 1 if error.passing else 0
        host_is_away = error.kind in (Failure.ROBOTS_UNREADABLE, Failure.PAUSED) and origin_of(error.ctx.url) == origin
        if host_is_away or self._failures[origin] >= _PATIENCE:
            self._context.unreachable.add(origin)
        self._progress.failed += error.kind not in (Failure.DISALLOWED, Failure.BINARY)
        self._set_back(link, error.label, policy_for(error))

    def _set_back(self, link: LinkRecord, reason: str, policy: RetryPolicy) -> None:
        self._progress.counts[reason] += 1
        self.setbacks[reason] += 1
        if not link.attempts:
            self.first_failures.append((str(reason), link.url))
        self._vain_retries += bool(link.attempts)
        link = after_failure(link, str(reason), policy, self._context.services.clock.now())
        self._store.links.update([link])
        if link.state is LinkState.DROPPED and has_failed(link):
            self.dropped.append(link)


def _is_before_window(context: RoundContext, link: LinkRecord, article: Article) -> bool:
    """A link that an ordinary round left waiting is kept if such a round would still want it."""
    ordinary = window_of(context.window.now, context.site.max_age, None)
    inherited = link.found < context.window.now and not ordinary.excludes_date(article.published)
    return context.window.excludes_date(article.published) and not inherited


def _is_a_detour(link: LinkRecord, article: Article, site: Site) -> bool:
    """A redirect may end at a notice, such as "you have read all your free articles", that reads like a story."""
    if extraction.dates_itself(article):
        return False
    if names_the_way_back(article.url, link.url):
        return True
    skip = None if site.links.is_article(article.url) else why_not_story_link(LinkContext(article.url))
    return skip is not None and not (article.published and skip is Skip.UNLIKELY)


def _is_blank(article: Article) -> bool:
    """As is a bot check that lives in a script or a frame."""
    return article.sources.get("title") in (None, "feed") and len(article.body or "") < _BLANK


def _is_cut_short(link: LinkRecord, response: Response) -> bool:
    """A page that is merely doubtful is believed once it has ended so several times."""
    ending, believed = ending_of(response), link.reason == CUT_SHORT and link.attempts > 1
    return ending is Ending.CUT or (ending is Ending.DOUBTFUL and not believed)
