"""The first half of a round: reads start pages, feeds, sitemaps and sections, and stores the story links on them."""

import re
from collections import deque
from collections.abc import Collection, Iterable
from dataclasses import replace
from datetime import timedelta

from newsbeat.collect.context import RoundContext
from newsbeat.collect.listings.catch_up import CatchUp
from newsbeat.collect.listings.gaps import GapFinder
from newsbeat.collect.listings.intake import LinkIntake
from newsbeat.collect.listings.request import cause_of, count_failure, fetch_listing, findings_in, is_cleared, validator
from newsbeat.collect.page_fetch import Ending, ending_of
from newsbeat.crawl import Context, CrawlError, Response
from newsbeat.discovery import sections
from newsbeat.discovery.entry_links import in_index
from newsbeat.discovery.findings import Findings, Search
from newsbeat.discovery.link_filter import Skip
from newsbeat.discovery.listing_state import (
    REST,
    UNREAD,
    after_refusal,
    as_asked_for,
    is_as_stamped,
    is_live,
    still_working,
)
from newsbeat.discovery.sitemaps import OVER, is_for_news, is_unlikely
from newsbeat.errors import MarkupError
from newsbeat.records import Entry
from newsbeat.store import Listing, ListingRef, Role, SiteRecord
from newsbeat.urls.addresses import address_id, origin_of, path_of, resolve
from newsbeat.urls.traps import TrapWatch, family_of

_DEEPEST = 3  # listings between a start page and the last one read
_DEEPEST_SITEMAP = 5
_LONG_GAP = timedelta(days=1)
_TRAP_PATIENCE = 10
_LEAST_READ = 2  # listings, however long they take
_FRONT_PAGE = re.compile(r"/(?:(?:index|default)\.\w+)?").fullmatch
_SITEMAPS = (Role.SITEMAP, Role.RESERVE)


class ListingReader:
    def __init__(self, context: RoundContext, record: SiteRecord, sought: Collection[str] = ()) -> None:
        self._context, self._last_success, self._sought = context, record.last_success, sought
        self._known = {} if context.window.archive else dict(record.listings)
        self._most_refs, self._kept_for_stories = context.budget, context.budget // 2
        self._overdue = max(self._known.values(), key=lambda each: each.deferred, default=UNREAD)
        self._was_out = bool(record.last_round and record.last_round.error)
        self._left = record.last_round.left if record.last_round else 0
        self._queued: set[str] = set()
        self._sections: list[ListingRef] = []
        self._reserves: deque[tuple[ListingRef, int]] = deque()
        self._traps = TrapWatch(_TRAP_PATIENCE)
        self._gap = False  # a start page or a feed had nothing but new stories
        self._mapped = False  # a sitemap that should have all the latest stories has some
        self._read_now: dict[str, Listing] = {}
        self.listings = dict(self._known)  # one that the round does not get to stays as it was
        self.intake = LinkIntake(context)
        self.catch_up = CatchUp(context, self.intake, self.listings)
        self.gaps = GapFinder(context, record, self.intake.found)
        self.starts_read = 0
        self.answered = False  # some listing showed what it is there for, so the site is up
        self.start_failed = False  # or showed a notice
        self.causes: list[str] = []  # these three: see Observed
        self.strays: dict[str, None] | None = None
        self.others: list[str] = []
        self.listed = 0  # see RoundSummary

    async def read_all(self) -> None:
        """Reserves and sections come last, so that each is credited only with the stories that nothing else shows."""
        await self._walk(ListingRef(url, Role.START) for url in self._context.site.start)
        await self._read_reserves()
        await self._read_sections()
        for url in self.listings.keys() - self._read_now.keys():  # nothing leads there any more
            del self.listings[url]

    async def _walk(self, starts: Iterable[ListingRef]) -> None:
        queue = deque((ref, 0) for ref in self._in_turn(starts))
        while queue:
            (ref, depth), fresh = queue.popleft(), len(self.intake.fresh)
            if ref.role is Role.RESERVE:
                self._reserves.append((ref, depth))
            elif not self._is_first_mention(ref):
                continue
            elif ref.role is Role.SECTION:
                self._sections.append(ref)
            elif depth > 1 and self._traps.is_spent(ref.url):
                self._context.progress.counts[Skip.TRAP] += 1
            elif self._is_within_reach(ref, depth):
                listing = await self._read(ref)
                if ref.role is Role.FOLLOW and (family := family_of(ref.url)):
                    self._traps.note(family, fruitful=len(self.intake.fresh) > fresh)
                queue.extend((further, depth + 1) for further in self._in_turn(listing.leads))
                if ref.role is Role.SITEMAP and listing.stories:
                    self._mapped |= listing.is_news or not is_for_news(ref.url)

    def _in_turn(self, refs: Iterable[ListingRef]) -> list[ListingRef]:
        return sorted(refs, key=lambda ref: -self._known.get(ref.url, UNREAD).deferred)

    def _is_first_mention(self, ref: ListingRef) -> bool:
        first = (key := address_id(ref.url)) not in self._queued
        self._queued.add(key)
        return first

    def _is_within_reach(self, ref: ListingRef, depth: int) -> bool:
        if depth > (_DEEPEST_SITEMAP if ref.role in _SITEMAPS else _DEEPEST):
            self._context.progress.counts["listing_over_budget"] += 1
            return False
        return True

    def _affords(self, ref: ListingRef, known: Listing) -> bool:
        """The listing that has been put off the longest is read in any case, so that each has its turn."""
        context = self._context
        in_budget = ref.role is Role.START or context.budget > self._kept_for_stories
        read, waiting = self._most_refs - context.budget, self._left + len(self.intake.fresh)
        in_time = read < _LEAST_READ or context.time.allows_listing(read, waiting)
        if (in_budget and in_time) or (known is self._overdue and known.deferred and context.budget > 1):
            return True
        context.progress.counts["listing_over_budget"] += 1
        return False

    async def _read_reserves(self) -> None:
        """All are read if the other sitemaps fall short: a news sitemap may be gone, and it holds two days at most."""
        now = self._context.window.now
        last = max((each.checked for each in self._known.values() if each.checked), default=self._last_success)
        away = last is not None and now - last > _LONG_GAP
        needed, tries = away or not self._mapped, self._tries()
        while self._reserves:
            self._reserves = deque(sorted(self._reserves, key=lambda each: self._place_in_line(each[0])))
            ref, depth = self._reserves.popleft()
            if self._is_first_mention(ref) and self._is_within_reach(ref, depth):
                known = self._known.get(ref.url, UNREAD)
                tries -= await self._read_if_due(
                    ref, regular=known.live or (needed and not is_unlikely(ref.url)), spare=tries > 0
                )
                further = self._read_now.get(ref.url, UNREAD).leads
                self._reserves.extend((replace(each, role=Role.RESERVE), depth + 1) for each in further)

    async def _read_sections(self) -> None:
        portal = not any(listing.stories for listing in self._read_now.values())  # the sections are all that it has
        tries = len(self._sections) if self._context.window.archive else self._tries()
        for ref in sorted(self._sections, key=self._place_in_line):
            regular = portal and self._known.get(ref.url, UNREAD).stories > 0
            tries -= await self._read_if_due(ref, regular=regular, spare=tries > 0)

    def _tries(self) -> int:
        return sections.EXPLORED_AT_FIRST if self._gap or self._last_success is None else sections.EXPLORED

    def _place_in_line(self, ref: ListingRef) -> tuple[bool, int]:
        return sections.place_in_line(self._known.get(ref.url, UNREAD))

    async def _read_if_due(self, ref: ListingRef, *, regular: bool, spare: bool) -> bool:
        """For a section or a reserve. True if it was read although it is not known to be productive."""
        context, known, before = self._context, self._known.get(ref.url, UNREAD), len(self.intake.fresh)
        regular, now = regular or sections.is_productive(known), context.window.now
        explored = not regular and spare and context.budget > before and (self._gap or sections.is_due(known, now))
        wanted = (regular or explored or known.deferred) and not self._rests(ref, known)
        if not (wanted and self._affords(ref, known)):
            kept = self._put_off(ref, known)
            if wanted or kept is not UNREAD:
                self._note(
                    ref, sections.after_passing_over(replace(kept, deferred=known.deferred + 1) if wanted else kept)
                )
            return False
        listing = await self._ask(ref, known)
        if ref.role is Role.RESERVE and context.window.unseen_since and known.checked and listing.checked != now:
            self.listings[ref.url] = replace(listing, deferred=1)  # which keeps the window open for it
        elif not listing.rest_until:
            brought = len(self.intake.fresh) > before
            self.listings[ref.url] = sections.after_reading(listing, known, brought=brought, now=now)
        return explored

    def _rests(self, ref: ListingRef, known: Listing) -> bool:
        now = self._context.window.now
        is_back = self._was_out and not self._context.progress.errors  # its listings failed because all of it did
        if known.rest_until and known.rest_until > now and not is_back:
            return True
        return origin_of(ref.url) in self._context.unreachable or is_as_stamped(ref, known, now)

    def _note(self, ref: ListingRef, listing: Listing, *, failed: bool = False) -> Listing:
        self.listings[ref.url] = self._read_now[ref.url] = listing
        # Of an unchanged listing only the size is known, and not which of its stories the others share.
        self.listed = max(self.listed, listing.stories, len(self.intake.met))
        if listing.trail and not failed:
            self.catch_up.add(ref)
        return listing

    async def _read(self, ref: ListingRef) -> Listing:
        known = self._known.get(ref.url, UNREAD)
        if ref.role is not Role.START and self._rests(ref, known):
            return self._note(ref, self._put_off(ref, known))
        if not self._affords(ref, known):
            return self._note(ref, replace(self._put_off(ref, known), deferred=known.deferred + 1))
        listing = await self._ask(ref, known)
        self.starts_read += ref.role is Role.START
        return listing

    def _put_off(self, ref: ListingRef, known: Listing) -> Listing:
        """A sitemap that came up during a long absence keeps the window open until it has been read."""
        window = self._context.window
        if ref.stamp == known.stamp == OVER:
            return replace(known, checked=window.now)
        if known.checked is None and window.unseen_since and ref.role in _SITEMAPS:
            return replace(known, checked=window.unseen_since)
        return replace(known, deferred=0) if known.deferred else known

    async def _ask(self, ref: ListingRef, known: Listing) -> Listing:
        known = as_asked_for(ref, known, self._context.window.now)
        try:
            return self._note(ref, await self._fetch(ref, known))
        except (CrawlError, MarkupError) as error:
            return self._note(ref, self._after_failure(ref, known, error), failed=True)

    def _after_failure(self, ref: ListingRef, known: Listing, error: CrawlError | MarkupError) -> Listing:
        """What it led to is still worth reading: a feed often works while its front page is down."""
        lasting, known = count_failure(self._context, error), self._put_off(replace(ref, stamp=None), known)
        if ref.role is Role.START:
            self.start_failed = True
            self.causes.append(cause_of(error))
            self._context.progress.errors.append(
                f"{ref.url}: {error.reason if isinstance(error, CrawlError) else error}"
            )
        elif lasting and ref.role is not Role.FOLLOW:
            return after_refusal(known, cause_of(error), self._context.window.now)
        return replace(known, cleared=None)

    async def _fetch(self, ref: ListingRef, known: Listing) -> Listing:
        context, response = self._context, await fetch_listing(self._context, ref, known)
        public = ref.public_only or not response.private
        if response.status != 304:
            listing = await self._harvest(response, ref, known, public)
        else:
            shows = known.checked or known.stories or known.outdated or ref.role in _SITEMAPS
            listing = replace(known, stamp=ref.stamp, checked=context.window.now if shows else None)
            self.answered |= bool(shows)
            if is_cleared(known, context):
                return listing
        if ref.role is Role.START and _FRONT_PAGE(path_of(ref.url)):
            listing = await self._with_sitemaps(listing, known, ref, public)
        return self._with_clearance(listing, ref)

    def _with_clearance(self, listing: Listing, ref: ListingRef) -> Listing:
        """It halves the requests of a quiet round in a new process. A day is what RFC 9309 2.4 allows."""
        context = self._context
        seconds = (
            context.services.fetcher.clearance(ref.url, context.options) if listing.etag or listing.last_modified else 0
        )
        return replace(listing, cleared=context.window.now + timedelta(seconds=seconds) if seconds else None)

    async def _harvest(self, response: Response, ref: ListingRef, known: Listing, public: bool) -> Listing:
        context, before, now = self._context, len(self.intake.fresh), self._context.window.now
        undated = [each.undated for url, each in self._known.items() if each.undated and url != ref.url]
        search = Search(
            ref, context.site.links, context.scope, context.window, known=known, undated=undated, sought=self._sought
        )
        findings = await findings_in(context, response, search)
        if findings.of_comments:
            context.progress.counts["listing_of_comments"] += 1
            return Listing(rest_until=now + 14 * REST)
        if context.site.links.articles and (ref.role is Role.START or (ref.role is Role.FEED and findings.strays)):
            self.strays = (self.strays or {}) | dict.fromkeys(findings.strays)
            self.others += findings.others
        self.answered |= not (findings.is_page and findings.is_bare)
        self.start_failed |= ref.role is Role.START and findings.is_page and findings.is_bare and bool(known.checked)
        refs = self._refs_from(ref, findings, known, public)
        listing = replace(known, leads=refs, stories=len(findings.stories), rest_until=None)
        unfinished = replace(listing, etag=None, last_modified=None, stamp=None)
        if findings.is_bare and (known.checked or known.stories):  # it is read as if this round had not been
            return replace(unfinished, outdated=False, scripted=findings.scripted)
        # The links go in before the ETag can, or a kill followed by a 304 would lose them.
        cut = findings.is_page and ending_of(response) is Ending.CUT
        if not await self.intake.take(findings, public=public) or cut:
            return unfinished
        brought = len(self.intake.fresh) - before
        if findings.is_page and not brought and 2 * len(findings.stories) < known.stories:  # a notice, and a side list
            return replace(known, etag=None, last_modified=None, rest_until=None)
        if ref.role is not Role.SECTION and ref.role is not Role.FOLLOW:
            cursor = self.catch_up.cursor_from(ref, findings, known, known.read or self._last_success, public=public)
            self._gap |= self._last_success is not None and 1 < len(findings.stories) == brought
            self._gap |= self._last_success is not None and cursor is not known.trail
        elif context.window.archive or (known.read and brought):
            cursor = self.catch_up.cursor_from(ref, findings, known, known.read, public=public)
        else:
            cursor = known.trail
        await self._look_for_gap(response, search, findings, brought)
        for url in findings.new_parts:  # it was empty before, so even its undated entries are new
            self._known.setdefault(url, Listing(undated=b""))
        return replace(
            listing,
            etag=validator(response, "ETag"),
            last_modified=validator(response, "Last-Modified"),
            validated_at=None if response.url == ref.url else response.url,
            read=now,
            checked=None if findings.is_bare else now,
            is_feed=findings.is_feed,
            is_index=findings.is_index,
            outdated="too_old" in findings.skipped,
            scripted=findings.scripted,
            trail=cursor,
            stamp=ref.stamp,
            live=is_live(ref, findings, known, brought),
            is_news=findings.is_news,
            undated=findings.undated,
            ends=None,
        )

    def _refs_from(self, ref: ListingRef, findings: Findings, known: Listing, public: bool) -> tuple[ListingRef, ...]:
        """A notice in a listing's place leads nowhere, so the feeds and sections that were known are kept."""
        forwards = ref.url in self._context.site.start  # or a chain of forwarding pages would never end
        given = [each for each in findings.leads if forwards or each.role is not Role.START][: self._most_refs]
        urls, has_feed = {each.url for each in given}, any(each.role is Role.FEED for each in given)
        lost = [each for each in known.leads if findings.is_bare or (each.role is Role.FEED and not has_feed)]
        kept = still_working((each for each in lost if each.url not in urls), self._known, self._context.window.now)
        return (*(replace(each, public_only=public) for each in given), *kept)

    async def _look_for_gap(self, response: Response, search: Search, findings: Findings, brought: int) -> None:
        ref, known = search.ref, search.known
        horizon = known.read or self._last_success
        if findings.overflow:
            self.gaps.note_overflow(ref.url, known)
        if horizon is None or self._context.window.archive or self.gaps.reaches_back(findings, known, horizon):
            return
        if findings.is_page and not findings.runs:
            findings = await findings_in(self._context, response, replace(search, with_runs=True))
        main = ref.role not in (Role.SECTION, Role.FOLLOW) or 2 * brought > len(findings.stories)
        self.gaps.note(ref.url, findings, known, horizon, telling=main and bool(known.checked or known.stories))

    async def _with_sitemaps(self, listing: Listing, known: Listing, start: ListingRef, public: bool) -> Listing:
        """The sitemaps in robots.txt cover a whole host, so they are read for a front page and not for a section."""
        context = self._context
        robots = await context.services.fetcher.robots(Context(start.url), options=context.options)
        refs = [ref for ref in listing.leads if ref.role not in _SITEMAPS]
        if not robots.sitemaps:  # as when robots.txt is refused, or a notice stands in its place
            refs += still_working(
                (each for each in known.leads if each.role in _SITEMAPS), self._known, context.window.now
            )
        hrefs = robots.sitemaps or (["/sitemap.xml"] if listing.scripted else [])
        if parts := [Entry(url) for href in hrefs if (url := resolve(start.url, href))]:
            chosen = in_index(parts, Search(start, context.site.links, context.scope, context.window)).leads
            refs += [replace(ref, public_only=public) for ref in chosen]
        unique = tuple(dict.fromkeys(refs))
        return listing if unique == listing.leads else replace(listing, leads=unique)
