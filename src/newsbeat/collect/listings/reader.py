"""The first half of a round: reads start pages, feeds, sitemaps and sections, and stores the story links on them."""

import re
from collections import deque
from collections.abc import Collection, Iterable
from dataclasses import replace
from datetime import timedelta

from newsbeat.collect.context import Work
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
from newsbeat.discovery.sitemaps import OVER, is_for_news
from newsbeat.errors import MarkupError
from newsbeat.records import Entry
from newsbeat.store import Lead, Listing, Role, SiteRecord
from newsbeat.urls.addresses import address_id, origin_of, path_of, resolve
from newsbeat.urls.traps import TrapWatch, family_of

_DEEPEST = 3  # listings between a start page and the last one read
_DEEPEST_SITEMAP = 5
_LONG_GAP = timedelta(days=1)
_TRAP_PATIENCE = 10
_SHARE_OF_TIME = 1 / 2  # the rest of a round is for its stories
_LEAST_READ = 2  # listings, however long they take
_FRONT_PAGE = re.compile(r"/(?:(?:index|default)\.\w+)?").fullmatch
_SITEMAPS = (Role.SITEMAP, Role.RESERVE)


class ListingReader:
    def __init__(self, work: Work, record: SiteRecord, sought: Collection[str] = ()) -> None:
        self._work, self._last_success, self._sought = work, record.last_success, sought
        self._known = {} if work.window.archive else dict(record.listings)
        self._most_leads, self._kept_for_stories = work.budget, work.budget // 2
        self._overdue = max(self._known.values(), key=lambda each: each.deferred, default=UNREAD)
        self._was_out = bool(record.last_round and record.last_round.error)
        self._queued: set[str] = set()
        self._sections: list[Lead] = []
        self._reserves: deque[tuple[Lead, int]] = deque()
        self._traps = TrapWatch(_TRAP_PATIENCE)
        self._gap = False  # a start page or a feed had nothing but new stories
        self._mapped = False  # a sitemap that should have all the latest stories has some
        self._read_now: dict[str, Listing] = {}
        self.listings = dict(self._known)  # one that the round does not get to stays as it was
        self.intake = LinkIntake(work)
        self.catch_up = CatchUp(work, self.intake, self.listings)
        self.gaps = GapFinder(work, record, self.intake.found)
        self.starts_read = 0
        self.answered = False  # some listing showed what it is there for, so the site is up
        self.causes: list[str] = []  # these three: see Observed
        self.strays: dict[str, None] | None = None
        self.others: list[str] = []
        self.listed = 0  # see RoundSummary

    async def read_all(self) -> None:
        """Reserves and sections come last, so that each is credited only with the stories that nothing else shows."""
        await self._walk(Lead(url, Role.START) for url in self._work.site.start)
        await self._read_reserves()
        await self._read_sections()
        for url in self.listings.keys() - self._read_now.keys():  # nothing leads there any more
            del self.listings[url]

    async def _walk(self, starts: Iterable[Lead]) -> None:
        queue = deque((lead, 0) for lead in self._in_turn(starts))
        while queue:
            (lead, depth), fresh = queue.popleft(), len(self.intake.fresh)
            if lead.role is Role.RESERVE:
                self._reserves.append((lead, depth))
            elif not self._is_first_mention(lead):
                continue
            elif lead.role is Role.SECTION:
                self._sections.append(lead)
            elif depth > 1 and self._traps.is_spent(lead.url):
                self._work.progress.counts[Skip.TRAP] += 1
            elif self._is_within_reach(lead, depth):
                listing = await self._read(lead)
                if lead.role is Role.FOLLOW and (family := family_of(lead.url)):
                    self._traps.note(family, fruitful=len(self.intake.fresh) > fresh)
                queue.extend((further, depth + 1) for further in self._in_turn(listing.leads))
                if lead.role is Role.SITEMAP and listing.stories:
                    self._mapped |= listing.is_news or not is_for_news(lead.url)

    def _in_turn(self, leads: Iterable[Lead]) -> list[Lead]:
        return sorted(leads, key=lambda lead: -self._known.get(lead.url, UNREAD).deferred)

    def _is_first_mention(self, lead: Lead) -> bool:
        first = (key := address_id(lead.url)) not in self._queued
        self._queued.add(key)
        return first

    def _is_within_reach(self, lead: Lead, depth: int) -> bool:
        if depth > (_DEEPEST_SITEMAP if lead.role in _SITEMAPS else _DEEPEST):
            self._work.progress.counts["listing_over_budget"] += 1
            return False
        return True

    def _affords(self, lead: Lead, known: Listing) -> bool:
        """The listing that has been put off the longest is read in any case, so that each has its turn."""
        work = self._work
        in_budget = lead.role is Role.START or work.budget > self._kept_for_stories
        in_time = self._most_leads - work.budget < _LEAST_READ or work.time.is_within(_SHARE_OF_TIME)
        if (in_budget and in_time) or (known is self._overdue and known.deferred and work.budget > 1):
            return True
        work.progress.counts["listing_over_budget"] += 1
        return False

    async def _read_reserves(self) -> None:
        """All are read if the other sitemaps fall short: a news sitemap may be gone, and it holds two days at most."""
        now = self._work.window.now
        away = self._last_success is not None and now - self._last_success > _LONG_GAP
        needed, tries = bool(away or self._work.window.unseen_since) or not self._mapped, self._tries()
        while self._reserves:
            self._reserves = deque(sorted(self._reserves, key=lambda each: self._place_in_line(each[0])))
            lead, depth = self._reserves.popleft()
            if self._is_first_mention(lead) and self._is_within_reach(lead, depth):
                known = self._known.get(lead.url, UNREAD)
                tries -= await self._read_if_due(lead, regular=needed or known.live, spare=tries > 0)
                further = self._read_now.get(lead.url, UNREAD).leads
                self._reserves.extend((replace(each, role=Role.RESERVE), depth + 1) for each in further)

    async def _read_sections(self) -> None:
        portal = not any(listing.stories for listing in self._read_now.values())  # the sections are all that it has
        tries = len(self._sections) if self._work.window.archive else self._tries()
        for lead in sorted(self._sections, key=self._place_in_line):
            regular = portal and self._known.get(lead.url, UNREAD).stories > 0
            tries -= await self._read_if_due(lead, regular=regular, spare=tries > 0)

    def _tries(self) -> int:
        return sections.EXPLORED_AT_FIRST if self._gap or self._last_success is None else sections.EXPLORED

    def _place_in_line(self, lead: Lead) -> tuple[bool, int]:
        return sections.place_in_line(self._known.get(lead.url, UNREAD))

    async def _read_if_due(self, lead: Lead, *, regular: bool, spare: bool) -> bool:
        """For a section or a reserve. True if it was read although it is not known to be productive."""
        work, known, before = self._work, self._known.get(lead.url, UNREAD), len(self.intake.fresh)
        regular, now = regular or sections.is_productive(known), work.window.now
        explored = not regular and spare and work.budget > before and (self._gap or sections.is_due(known, now))
        if not (regular or explored) or self._rests(lead, known) or not self._affords(lead, known):
            if (kept := self._put_off(lead, known)) is not UNREAD:
                self._note(lead, sections.after_passing_over(kept))
            return False
        if not (listing := await self._ask(lead, known)).rest_until:
            brought = len(self.intake.fresh) > before
            self.listings[lead.url] = sections.after_reading(listing, known, brought=brought, now=now)
        return explored

    def _rests(self, lead: Lead, known: Listing) -> bool:
        now = self._work.window.now
        is_back = self._was_out and not self._work.progress.errors  # its listings failed because all of it did
        if known.rest_until and known.rest_until > now and not is_back:
            return True
        return origin_of(lead.url) in self._work.unreachable or is_as_stamped(lead, known, now)

    def _note(self, lead: Lead, listing: Listing, *, failed: bool = False) -> Listing:
        self.listings[lead.url] = self._read_now[lead.url] = listing
        # Of an unchanged listing only the size is known, and not which of its stories the others share.
        self.listed = max(self.listed, listing.stories, len(self.intake.met))
        if listing.trail and not failed:
            self.catch_up.add(lead)
        return listing

    async def _read(self, lead: Lead) -> Listing:
        known = self._known.get(lead.url, UNREAD)
        if lead.role is not Role.START and self._rests(lead, known):
            return self._note(lead, self._put_off(lead, known))
        if not self._affords(lead, known):
            return self._note(lead, replace(self._put_off(lead, known), deferred=known.deferred + 1))
        listing = await self._ask(lead, known)
        self.starts_read += lead.role is Role.START
        return listing

    def _put_off(self, lead: Lead, known: Listing) -> Listing:
        """A sitemap that came up during a long absence keeps the window open until it has been read."""
        window = self._work.window
        if lead.stamp == known.stamp == OVER:
            return replace(known, checked=window.now)
        if known.checked is None and window.unseen_since and lead.role in _SITEMAPS:
            return replace(known, checked=window.unseen_since)
        return replace(known, deferred=0) if known.deferred else known

    async def _ask(self, lead: Lead, known: Listing) -> Listing:
        known = as_asked_for(lead, known, self._work.window.now)
        try:
            return self._note(lead, await self._fetch(lead, known))
        except (CrawlError, MarkupError) as error:
            return self._note(lead, self._after_failure(lead, known, error), failed=True)

    def _after_failure(self, lead: Lead, known: Listing, error: CrawlError | MarkupError) -> Listing:
        """What it led to is still worth reading: a feed often works while its front page is down."""
        lasting, known = count_failure(self._work, error), self._put_off(replace(lead, stamp=None), known)
        if lead.role is Role.START:
            self.causes.append(cause_of(error))
            self._work.progress.errors.append(f"{lead.url}: {error.reason if isinstance(error, CrawlError) else error}")
        elif lasting and lead.role is not Role.FOLLOW:
            return after_refusal(known, cause_of(error), self._work.window.now)
        return replace(known, cleared=None)

    async def _fetch(self, lead: Lead, known: Listing) -> Listing:
        work, response = self._work, await fetch_listing(self._work, lead, known)
        public = lead.public_only or not response.private
        if response.status != 304:
            listing = await self._harvest(response, lead, known, public)
        else:
            shows = known.checked or known.stories or known.outdated or lead.role in _SITEMAPS
            listing = replace(known, stamp=lead.stamp, checked=work.window.now if shows else None)
            self.answered |= bool(shows)
            if is_cleared(known, work):
                return listing
        if lead.role is Role.START and _FRONT_PAGE(path_of(lead.url)):
            listing = await self._with_sitemaps(listing, known, lead, public)
        return self._with_clearance(listing, lead)

    def _with_clearance(self, listing: Listing, lead: Lead) -> Listing:
        """It halves the requests of a quiet round in a new process. A day is what RFC 9309 2.4 allows."""
        work = self._work
        seconds = (
            work.services.fetcher.clearance(lead.url, work.options) if listing.etag or listing.last_modified else 0
        )
        return replace(listing, cleared=work.window.now + timedelta(seconds=seconds) if seconds else None)

    async def _harvest(self, response: Response, lead: Lead, known: Listing, public: bool) -> Listing:
        work, before, now = self._work, len(self.intake.fresh), self._work.window.now
        undated = [each.undated for url, each in self._known.items() if each.undated and url != lead.url]
        search = Search(
            lead, work.site.links, work.scope, work.window, known=known, undated=undated, sought=self._sought
        )
        findings = await findings_in(work, response, search)
        if findings.of_comments:
            work.progress.counts["listing_of_comments"] += 1
            return Listing(rest_until=now + 14 * REST)
        if work.site.links.articles and (lead.role is Role.START or (lead.role is Role.FEED and findings.strays)):
            self.strays = (self.strays or {}) | dict.fromkeys(findings.strays)
            self.others += findings.others
        self.answered |= not (findings.is_page and findings.is_bare)
        leads = self._leads_from(lead, findings, known, public)
        listing = replace(known, leads=leads, stories=len(findings.stories), rest_until=None)
        unfinished = replace(listing, etag=None, last_modified=None, stamp=None)
        if findings.is_bare and (known.checked or known.stories):  # it is read as if this round had not been
            return replace(unfinished, outdated=False, scripted=findings.scripted)
        # The links go in before the ETag can, or a kill followed by a 304 would lose them.
        cut = findings.is_page and ending_of(response) is Ending.CUT
        if not await self.intake.take(findings, public=public) or cut:
            return unfinished
        brought = len(self.intake.fresh) - before
        if lead.role is not Role.SECTION and lead.role is not Role.FOLLOW:
            trail = self.catch_up.trail_from(lead, findings, known, known.read or self._last_success, public=public)
            self._gap |= self._last_success is not None and 1 < len(findings.stories) == brought
            self._gap |= self._last_success is not None and trail is not known.trail
        elif work.window.archive or (known.read and brought):
            trail = self.catch_up.trail_from(lead, findings, known, known.read, public=public)
        else:
            trail = known.trail
        await self._look_for_gap(response, search, findings, brought)
        self._expect_new_parts(known, leads)
        return replace(
            listing,
            etag=validator(response, "ETag"),
            last_modified=validator(response, "Last-Modified"),
            validated_at=None if response.url == lead.url else response.url,
            read=now,
            checked=None if findings.is_bare else now,
            is_feed=findings.is_feed,
            is_index=findings.is_sitemap and (findings.undated is None or bool(leads)),
            outdated="too_old" in findings.skipped,
            scripted=findings.scripted,
            trail=trail,
            stamp=lead.stamp,
            live=is_live(lead, findings, known, brought),
            is_news=findings.is_news,
            undated=findings.undated,
            ends=None,
        )

    def _leads_from(self, lead: Lead, findings: Findings, known: Listing, public: bool) -> tuple[Lead, ...]:
        """A notice in a listing's place leads nowhere, so the feeds and sections that were known are kept."""
        forwards = lead.url in self._work.site.start  # or a chain of forwarding pages would never end
        given = [each for each in findings.leads if forwards or each.role is not Role.START][: self._most_leads]
        urls, has_feed = {each.url for each in given}, any(each.role is Role.FEED for each in given)
        lost = [each for each in known.leads if findings.is_bare or (each.role is Role.FEED and not has_feed)]
        kept = still_working((each for each in lost if each.url not in urls), self._known, self._work.window.now)
        return (*(replace(each, public_only=public) for each in given), *kept)

    async def _look_for_gap(self, response: Response, search: Search, findings: Findings, brought: int) -> None:
        lead, known = search.lead, search.known
        horizon = known.read or self._last_success
        if findings.overflow:
            self.gaps.note_overflow(lead.url, known)
        if horizon is None or self._work.window.archive or self.gaps.reaches_back(findings, known, horizon):
            return
        if findings.is_page and not findings.runs:
            findings = await findings_in(self._work, response, replace(search, with_runs=True))
        main = lead.role not in (Role.SECTION, Role.FOLLOW) or 2 * brought > len(findings.stories)
        self.gaps.note(lead.url, findings, known, horizon, telling=main and bool(known.checked or known.stories))

    def _expect_new_parts(self, index: Listing, leads: tuple[Lead, ...]) -> None:
        """A part that an index has gained was empty before, so even its undated entries are new."""
        if index.read and index.leads:
            had = {each.url for each in index.leads}
            for lead in leads:
                if lead.role is Role.SITEMAP and lead.url not in had:
                    self._known.setdefault(lead.url, Listing(undated=b""))

    async def _with_sitemaps(self, listing: Listing, known: Listing, start: Lead, public: bool) -> Listing:
        """The sitemaps in robots.txt cover a whole host, so they are read for a front page and not for a section."""
        work = self._work
        robots = await work.services.fetcher.robots(Context(start.url), options=work.options)
        leads = [lead for lead in listing.leads if lead.role not in _SITEMAPS]
        if not robots.sitemaps:  # as when robots.txt is refused, or a notice stands in its place
            leads += still_working(
                (each for each in known.leads if each.role in _SITEMAPS), self._known, work.window.now
            )
        hrefs = robots.sitemaps or (["/sitemap.xml"] if listing.scripted else [])
        if parts := [Entry(url) for href in hrefs if (url := resolve(start.url, href))]:
            chosen = in_index(parts, Search(start, work.site.links, work.scope, work.window)).leads
            leads += [replace(lead, public_only=public) for lead in chosen]
        unique = tuple(dict.fromkeys(leads))
        return listing if unique == listing.leads else replace(listing, leads=unique)
