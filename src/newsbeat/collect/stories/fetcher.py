"""Fetches the waiting story links, and stores a page and an article for each."""

import asyncio
from collections import Counter, defaultdict
from itertools import islice

from newsbeat import extraction
from newsbeat._structs import replace
from newsbeat.collect.attached_pdf import read_story
from newsbeat.collect.context import RoundContext
from newsbeat.collect.limits import MAX_FAILURES
from newsbeat.collect.moves.follower import Follower
from newsbeat.collect.page_fetch import CUT_SHORT, NoPage
from newsbeat.collect.page_reading import Fetched
from newsbeat.collect.retry import (
    PART,
    WITHDRAWN,
    RetryPolicy,
    after_failure,
    excused,
    has_failed,
    is_unwanted,
    policy_for,
)
from newsbeat.collect.stories.comparison import Comparison, may_be_overruled
from newsbeat.collect.stories.feed_entries import (
    SharedPages,
    is_announced_by,
    may_have_own_page,
    noting_entry,
    read_entry,
)
from newsbeat.collect.stories.parts import FINAL, with_parts
from newsbeat.collect.stories.request import StoryRequester, is_a_detour, is_a_wall
from newsbeat.collect.stories.saving import Saved, save_story, settle_as, settled
from newsbeat.collect.stories.stored import StoredStory, stored_story
from newsbeat.crawl import Failure, Response
from newsbeat.dedup.notices import notice_hash, with_notices_among
from newsbeat.discovery.date_window import window_of
from newsbeat.discovery.findings import why_ruled_out
from newsbeat.discovery.link_filter import Skip, is_file
from newsbeat.records import Article
from newsbeat.store import PRUNED, LinkRecord, LinkState
from newsbeat.urls.addresses import address_id, host_of, points_into_page
from newsbeat.urls.variants import (
    full_size,
    learnt_ignored_parameters,
    sole_difference,
)

_BLANK = 200  # characters
_TELLING = 100  # stories whose addresses show that a parameter matters
_COMPARED = 10  # of a site's latest stories, with a page that may be a notice
_MOST_HELD = 30  # pages that wait to be compared with the site's stories


class StoryFetcher:
    def __init__(
        self,
        context: RoundContext,
        notices: tuple[str, ...],
        follower: Follower,
        in_hand: dict[str, Response],
        *,
        in_outage: bool,
    ) -> None:
        """`in_hand`: pages that the round has fetched already, by id.

        `in_outage`: the site, or all of its story pages, failed in the rounds before.
        """
        self._context, self._store, self._progress = context, context.store, context.progress
        self._requester = StoryRequester(context, in_hand)
        self._variants = defaultdict[str, set[str]](set)  # stories met again, by the parameter that differed
        self._tried: set[str] = set()
        self._in_outage = in_outage
        self._held: list[tuple[LinkRecord, Fetched]] = []  # pages that may prove to be notices or standing pages
        self._comparison: Comparison | None = None  # from the round's first doubtful page on
        self._shared = SharedPages(context)
        self._stored: dict[str, StoredStory | None] = {}  # by link, while it is being tried
        self._vain_retries = 0
        self._overcome: set[str | None] = set()  # reasons for which a link had failed that now gave its story
        self.notices = notices  # see SiteRecord
        self.follower = follower
        self.dropped: list[LinkRecord] = []  # stories that could not be had, and whose tries ran out in this round
        self.failures: Counter[str] = Counter()  # by reason
        self.first_failures: list[tuple[str, str]] = []  # the reason and the address
        self.rule_misses: Counter[str] = Counter()  # by field

    def date_of(self, link: LinkRecord) -> str | None:
        article = self._store.articles.get(link.article) if link.article else None
        return article.published if article else None

    async def fetch_all(self) -> None:
        """A catch-up calls this again for each page that it reads."""
        await self._fetch_due()
        if self._comparison:
            await self._context.hold_site()
            if Comparison(self._context).recover(self._held):
                await self._fetch_due()
        await self._store_held()

    async def _fetch_due(self) -> None:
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

    async def _store_held(self) -> None:
        """Stores the pages that were held back, but for the notices and standing pages among them."""
        if not self._held:
            return
        context = self._context
        await context.hold_site()
        latest = islice(self._store.articles.latest(context.site.name), _COMPARED)
        self.notices = with_notices_among(self.notices, [*(each.reading.article for _, each in self._held), *latest])
        held, self._held = self._held, []
        refusals = Comparison(context).refusals(held)
        for link, fetched in held:
            if notice_hash(fetched.reading.article) in self.notices:
                self._progress.failed += 1
                await self._record_failure(link, extraction.NotStory.ERROR, RetryPolicy.TRANSIENT)
            elif reason := refusals.get(link.id):
                await self._refuse(link, fetched, reason)
            else:
                await self._store_story(link, fetched)
        self._comparison = self._comparison and Comparison(context)

    async def finish(self, *, site_answered: bool) -> None:
        """A link is not given up on for a failure of the whole site, or for a limit that lets some through."""
        await self._store_held()
        out = not site_answered or (self._in_outage and not self._progress.pages_read)
        now = self._context.services.clock.now()
        spared = {
            link.id: waiting
            for link in self.dropped
            if (out or link.reason in self._overcome) and (waiting := excused(link, now))
        }
        self._store.links.update(list(spared.values()))
        self.dropped = [link for link in self.dropped if link.id not in spared]

    def ignored_parameters(self) -> tuple[str, ...]:
        """The site's, with those that this round's duplicates have shown to make no difference."""
        if not self._variants:
            return self._context.ignored_parameters
        latest = [each.url for each in islice(self._store.articles.latest(self._context.site.name), _TELLING)]
        return learnt_ignored_parameters(self._context.ignored_parameters, self._variants, latest)

    def _due(self) -> list[LinkRecord]:
        """Less those that rules written since they were found now rule out."""
        context = self._context
        while context.budget.left > 0 or not self._tried:
            links = self._store.links.due(context.site.name, context.services.clock.now(), max(context.budget.left, 1))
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
            spared = link.attempts and self._in_outage and self._vain_retries >= MAX_FAILURES
            is_asked = link.url not in context.unreachable and not spared
            if is_asked or (link.entry and link.entry.has_text):
                await context.hold_site()
                # A redirect may have settled it meanwhile, or another collector while this one was suspended.
                plain = address_id(full_size(link.url))
                if plain != link.id:
                    await self._store_held()
                known = self._store.links.get({link.id, plain})
                if known.get(link.id) != link:
                    pass
                elif plain in known and known[plain].state is LinkState.STORED:
                    self._settle_like(link, known[plain])
                elif link.article and self._earlier(link) is None:
                    self._store.links.update([replace(settled(link, link.article), reason=PRUNED)])
                elif points_into_page(link.url):
                    await self._take_from_shared_page(link)
                else:
                    await (self._take(link) if is_asked else self._keep_entry(link))
                self._stored.pop(link.id, None)
            self._progress.tried += 1

    def _earlier(self, link: LinkRecord) -> StoredStory | None:
        """What its earlier tries stored."""
        if link.article and link.id not in self._stored:
            self._stored[link.id] = stored_story(link.article, self._store.articles)
        return self._stored.get(link.id)

    async def _save(self, link: LinkRecord, fetched: Fetched, *, is_last_try: bool = True) -> Saved:
        saved = await save_story(self._context, link, fetched, self._earlier(link), is_last_try=is_last_try)
        self._stored.pop(link.id, None)
        return saved

    async def _take_from_shared_page(self, link: LinkRecord) -> None:
        """The page is asked for only if the feed gives less than the whole text, or if it looks like one story's."""
        entry = await read_entry(self._context, link)
        is_enough = entry and not entry.reading.article.partial and not may_have_own_page(link)
        found = None if is_enough else await self._shared.read(link)
        if isinstance(found, NoPage):
            self._progress.failed += 1
            await self._record_failure(link, found.reason, policy_for(found.reason, transient=found.transient))
        elif story := found or entry:
            if not await self.follower.recognise(link, story):
                await self._save(link, story)
        else:
            await self._record_failure(link, extraction.NotStory.NO_TEXT, RetryPolicy.DOUBTFUL)

    async def _take(self, link: LinkRecord) -> None:
        if link.entry and is_file(link.url) and not self._context.site.links.is_article(link.url):
            await self._record_failure(link, Failure.BINARY, RetryPolicy.NONE)
            return
        before = earlier.page if (earlier := self._earlier(link)) else None
        entry = link.entry if before is None or (link.entry and link.entry.has_text) else before.entry
        outcome = await read_story(self._context, await self._requester.fetch(link), entry)
        if isinstance(outcome, Fetched):
            await self._judge(link, outcome)
        elif outcome.reason != Failure.OUT_OF_SCOPE:
            kind = outcome.error and outcome.error.kind
            self._progress.failed += outcome.reason == CUT_SHORT or kind not in (
                None,
                Failure.DISALLOWED,
                Failure.BINARY,
            )
            await self._record_failure(link, outcome.reason, policy_for(outcome.reason, transient=outcome.transient))
        elif isinstance(why := self._requester.why_not_follow(link, outcome.url) or outcome.reason, str):
            why = extraction.NotStory.WALL if why is Skip.IGNORED_BY_RULE and is_a_wall(outcome.url, link) else why
            await self._record_failure(link, why, policy_for(why))
        else:
            self._settle_like(link, why)

    async def _judge(self, link: LinkRecord, fetched: Fetched) -> None:
        context, moved, reading = self._context, address_id(fetched.page.url) != link.id, fetched.reading
        wall = extraction.NotStory.WALL if moved and is_a_detour(link, reading.article, context.site) else None
        if link.article:  # a part of the story is stored already
            fetched = replace(fetched, reading=replace(reading, doubt=None))
        refusal = None if may_be_overruled(fetched.reading) else fetched.reading.refusal
        if verdict := reading.not_story or wall or refusal:
            await self._refuse(link, fetched, verdict)
        elif await self.follower.recognise(link, fetched):
            return
        elif self._must_wait(link, fetched) or notice_hash(reading.article):
            self._held.append((link, fetched))
            if len(self._held) >= _MOST_HELD:
                await self._store_held()
        else:
            await self._store_story(link, fetched)

    async def _refuse(self, link: LinkRecord, fetched: Fetched, verdict: str) -> None:
        article, moved = fetched.reading.article, address_id(fetched.page.url) != link.id
        entry = None if link.entry and link.entry.of_link else link.entry
        if is_unwanted(verdict) and entry and not is_announced_by(entry, article):
            verdict = extraction.NotStory.WALL  # such as an offer to subscribe, in the story's place
        policy = policy_for(verdict, transient=verdict is extraction.NotStory.ERROR)
        unsure = policy in (RetryPolicy.UNLIKELY, RetryPolicy.NONE) and (moved or _is_blank(article))
        self._progress.failed += policy is RetryPolicy.TRANSIENT
        await self._record_failure(link, verdict, RetryPolicy.DOUBTFUL if unsure else policy)

    def _must_wait(self, link: LinkRecord, fetched: Fetched) -> bool:
        if fetched.reading.doubt is None:
            return False
        self._comparison = self._comparison or Comparison(self._context)
        return self._comparison.must_wait(link, fetched)

    async def _store_story(self, link: LinkRecord, fetched: Fetched) -> None:
        context, article = self._context, fetched.reading.article
        self._vain_retries = 0
        if context.window.archive and not link.article and _is_before_window(context, link, article):
            self._progress.counts[Skip.TOO_OLD] += 1
            self._store.links.forget([link.id])  # an earlier date may ask for it later
            return
        fetched = await with_parts(context, link, fetched, self._earlier(link), from_start=True)
        missing = fetched.missing if fetched.missing and fetched.missing.reason not in FINAL else None
        saved = await self._save(link, fetched, is_last_try=missing is None)
        if saved.is_new:
            self.rule_misses.update(context.site.rules.missed(article))
        if saved.is_new or link.article:
            self._overcome.add(link.reason)
        elif saved.merged_with and (name := sole_difference(saved.merged_with, article.url)):
            self._variants[name].add(saved.merged_with)
        if missing and saved.link:
            await self._record_failure(saved.link, PART + missing.reason, policy_for(PART, transient=missing.transient))

    def _settle_like(self, link: LinkRecord, other: LinkRecord) -> None:
        settle_as(self._context, link, other.article)
        self._progress.counts["duplicate"] += 1

    async def _keep_entry(self, link: LinkRecord) -> LinkRecord | None:
        """Stores what its feed gave of the story. None if that has settled the link."""
        if (entry := await read_entry(self._context, link)) is None:
            return noting_entry(link)
        if await self.follower.recognise(link, entry):
            return None
        return (await self._save(link, entry, is_last_try=False)).link

    async def _record_failure(self, link: LinkRecord, reason: str, policy: RetryPolicy) -> None:
        kept = noting_entry(link) if is_unwanted(reason) else await self._keep_entry(link)
        if kept is None:
            return
        link = kept
        if reason == WITHDRAWN and link.article:
            self._store.articles.mark_taken_down(link.article, self._context.services.clock.now())
        self._progress.counts[reason] += 1
        self.failures[reason] += 1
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


def _is_blank(article: Article) -> bool:
    """As is a bot check that lives in a script or a frame."""
    return article.sources.get("title") in (None, "feed") and len(article.body or "") < _BLANK
