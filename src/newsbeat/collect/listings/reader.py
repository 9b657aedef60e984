"""Decides which of a site's start pages, feeds, sitemaps and sections a round reads, and in which order."""

from collections import deque
from collections.abc import Collection, Iterable
from datetime import timedelta

from newsbeat._structs import replace
from newsbeat.collect.context import RoundContext
from newsbeat.collect.listings.catch_up import CatchUp
from newsbeat.collect.listings.gaps import GapFinder
from newsbeat.collect.listings.intake import LinkIntake
from newsbeat.collect.listings.probes import Prober
from newsbeat.collect.listings.updater import ListingUpdater
from newsbeat.discovery import sections
from newsbeat.discovery.link_filter import Skip
from newsbeat.discovery.listing_state import (
    SITEMAPS,
    UNREAD,
    after_putting_off,
    is_as_stamped,
)
from newsbeat.discovery.sitemaps import is_for_news, is_unlikely
from newsbeat.store import Listing, ListingRef, Role, SiteRecord
from newsbeat.urls.addresses import address_id
from newsbeat.urls.traps import TrapWatch, family_of

_DEEPEST = 3  # listings between a start page and the last one read
_DEEPEST_SITEMAP = 5
_LONG_GAP = timedelta(days=1)
_TRAP_LIMIT = 10  # pages of one family in a row that bring no story
_LEAST_READ = 2  # listings, however long they take


class ListingReader:
    def __init__(self, context: RoundContext, record: SiteRecord, sought: Collection[str] = ()) -> None:
        self._context, self._last_success = context, record.last_success
        self._known = {} if context.window.archive else dict(record.listings)
        self._overdue = max(self._known.values(), key=lambda each: each.deferred, default=UNREAD)
        self._was_out = bool(record.last_round and record.last_round.error)
        self._left = record.last_round.left if record.last_round else 0
        self._queued: set[str] = set()
        self._sections: list[ListingRef] = []
        self._reserves: deque[tuple[ListingRef, int]] = deque()
        self._traps = TrapWatch(_TRAP_LIMIT)
        self._mapped = False  # a sitemap that should have all the latest stories has some
        self._read_now: dict[str, Listing] = {}
        self.listings = dict(self._known)  # one that the round does not get to stays as it was
        self.intake = LinkIntake(context)
        self.prober = Prober(context, self._known)
        self.in_hand = self.prober.in_hand
        self.catch_up = CatchUp(context, self.intake, self.prober, self.listings)
        self.gaps = GapFinder(context, record, self.intake.found)
        self.updater = ListingUpdater(
            context, self._known, record.last_success, sought, self.intake, self.prober, self.catch_up, self.gaps
        )
        self.starts_read = 0
        self.listed = 0  # see RoundSummary

    @property
    def site_is_up(self) -> bool:
        """A sitemap may go on answering when all else is gone, so a start page or a new story must bear it out."""
        return self.updater.answered and (not self.updater.start_failed or bool(self._context.progress.pages_read))

    def finish(self) -> None:
        """Once the stories are fetched."""
        self.gaps.finish(self.listings, self.catch_up.closed)
        self.updater.digests.finish(self.listings, self.updater.strays or ())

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
        if depth > (_DEEPEST_SITEMAP if ref.role in SITEMAPS else _DEEPEST):
            self._context.progress.counts["listing_over_budget"] += 1
            return False
        return True

    def _affords(self, ref: ListingRef, known: Listing) -> bool:
        """The listing that has been put off the longest is read in any case, so that each has its turn."""
        context = self._context
        in_budget = ref.role is Role.START or context.budget.left > context.budget.limit // 2
        read, waiting = context.budget.limit - context.budget.left, self._left + len(self.intake.fresh)
        in_time = read < _LEAST_READ or context.time.allows_listing(read, waiting)
        if (in_budget and in_time) or (known is self._overdue and known.deferred and context.budget.left > 1):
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
        return sections.EXPLORED_AT_FIRST if self.updater.all_new or self._last_success is None else sections.EXPLORED

    def _place_in_line(self, ref: ListingRef) -> tuple[bool, int]:
        return sections.place_in_line(self._known.get(ref.url, UNREAD))

    async def _read_if_due(self, ref: ListingRef, *, regular: bool, spare: bool) -> bool:
        """For a section or a reserve. True if it was read although it is not known to be productive."""
        context, known, before = self._context, self._known.get(ref.url, UNREAD), len(self.intake.fresh)
        regular, now = regular or sections.is_productive(known), context.window.now
        explored = (
            not regular
            and spare
            and context.budget.left > before
            and (self.updater.all_new or sections.is_due(known, now))
        )
        wanted = (regular or explored or known.deferred) and not self._rests(ref, known)
        if not (wanted and self._affords(ref, known)):
            kept = after_putting_off(ref, known, self._context.window)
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
        return (
            ref.url in self._context.unreachable
            or is_as_stamped(ref, known, now)
            or self.prober.has_proved_a_story(ref, known)
        )

    def _note(self, ref: ListingRef, listing: Listing, *, failed: bool = False) -> Listing:
        self.listings[ref.url] = self._read_now[ref.url] = listing
        # Of a listing that gave a 304 only the size is known, and not which of its stories the others share.
        self.listed = max(self.listed, listing.stories, len(self.intake.met))
        if listing.trail and not failed:
            self.catch_up.add(ref)
        return listing

    async def _read(self, ref: ListingRef) -> Listing:
        known = self._known.get(ref.url, UNREAD)
        if ref.role is not Role.START and self._rests(ref, known):
            return self._note(ref, after_putting_off(ref, known, self._context.window))
        if not self._affords(ref, known):
            return self._note(
                ref, replace(after_putting_off(ref, known, self._context.window), deferred=known.deferred + 1)
            )
        listing = await self._ask(ref, known)
        self.starts_read += ref.role is Role.START
        return listing

    async def _ask(self, ref: ListingRef, known: Listing) -> Listing:
        listing, failed = await self.updater.update(ref, known)
        return self._note(ref, listing, failed=failed)
