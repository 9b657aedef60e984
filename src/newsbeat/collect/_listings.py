"""The first half of a round: reads start pages, feeds, sitemaps and sections, and stores the story links on them."""

import re
from collections import deque
from dataclasses import replace
from datetime import timedelta

from newsbeat._addresses import address_id, origin_of, path_of, resolve
from newsbeat._traps import TrapWatch, family_of
from newsbeat.collect import _sections as sections
from newsbeat.collect._catch_up import CatchUp
from newsbeat.collect._cut_pages import Ending, ending_of
from newsbeat.collect._discovery import Search
from newsbeat.collect._entry_links import in_index
from newsbeat.collect._intake import LinkIntake
from newsbeat.collect._link_gate import Skip
from newsbeat.collect._listing_request import cause_of, count_failure, fetch_listing, findings_in, is_cleared, validator
from newsbeat.collect._work import Work
from newsbeat.crawl import Context, CrawlError, Response
from newsbeat.errors import MarkupError
from newsbeat.records import Entry
from newsbeat.store import Lead, Listing, Role, SiteRecord

_DEEPEST = 3  # listings between a start page and the last one read
_DEEPEST_SITEMAP = 5
_REST = timedelta(hours=12)  # for a listing that we chose ourselves and that was not there
_LONG_GAP = timedelta(days=1)
_TRAP_PATIENCE = 10
_FRONT_PAGE = re.compile(r"/(?:(?:index|default)\.\w+)?").fullmatch
_UNREAD = Listing()


class ListingReader:
    def __init__(self, work: Work, record: SiteRecord) -> None:
        self._work, self._last_success = work, record.last_success
        self._known = {} if work.window.archive else dict(record.listings)
        self._most_leads, self._kept_for_stories = work.budget, work.budget // 2
        self._queued: set[str] = set()
        self._traps = TrapWatch(_TRAP_PATIENCE)
        self._gap = False  # a start page or a feed had nothing but new stories
        self._mapped = self._on_reserves = False  # a sitemap that is no reserve has stories; the reserves are read
        self._read_now: dict[str, Listing] = {}
        self.listings = dict(self._known)  # one that the round does not get to stays as it was
        self.intake = LinkIntake(work)
        self.catch_up = CatchUp(work, self.intake, self.listings)
        self.starts_read = 0
        self.causes: list[str] = []  # these three: see Observed
        self.strays: dict[str, None] | None = None
        self.others: list[str] = []
        self.listed = 0  # see RoundSummary

    async def read_all(self) -> None:
        """Sections come last, so that each is credited only with the stories that nothing else shows."""
        work, postponed = self._work, []
        queue = deque((Lead(url, Role.START), 0) for url in work.site.start)
        reserves: list[tuple[Lead, int]] = []
        while queue or (reserves and self._needs_reserves()):
            (lead, depth), fresh = queue.popleft() if queue else reserves.pop(0), len(self.intake.fresh)
            if lead.role is Role.RESERVE:
                reserves.append((replace(lead, role=Role.SITEMAP), depth))
                continue
            if (key := address_id(lead.url)) in self._queued:
                continue
            self._queued.add(key)
            if lead.role is Role.SECTION:
                postponed.append(lead)
            elif depth > 1 and self._traps.is_spent(lead.url):
                work.progress.counts[Skip.TRAP] += 1
            elif lead.role is Role.START or self._affords(depth, lead.role):
                listing = await self._read(lead)
                if lead.role is Role.FOLLOW and (family := family_of(lead.url)):
                    self._traps.note(family, fruitful=len(self.intake.fresh) > fresh)
                queue.extend((further, depth + 1) for further in listing.leads)
                self._mapped |= lead.role is Role.SITEMAP and listing.stories > 0 and not self._on_reserves
                self.starts_read += lead.role is Role.START
            elif lead.url in self._known:
                self._note(lead, self._known[lead.url])
        if postponed:
            await self._read_sections(postponed)
        for url in self.listings.keys() - self._read_now.keys():  # nothing leads there any more
            del self.listings[url]

    def _needs_reserves(self) -> bool:
        """A news sitemap may be gone or no longer kept up, and it holds two days at most."""
        away = self._last_success is not None and self._work.window.now - self._last_success > _LONG_GAP
        self._on_reserves = away or not self._mapped
        return self._on_reserves

    def _affords(self, depth: int, role: Role) -> bool:
        deepest = _DEEPEST_SITEMAP if role is Role.SITEMAP else _DEEPEST
        if self._work.budget > self._kept_for_stories and depth <= deepest:
            return True
        self._work.progress.counts["listing_over_budget"] += 1
        return False

    async def _read_sections(self, leads: list[Lead]) -> None:
        work, now = self._work, self._work.window.now
        portal = not any(listing.stories for listing in self._read_now.values())  # the sections are all that it has
        widely = self._gap or self._last_success is None
        tries = len(leads) if work.window.archive else sections.EXPLORED_AT_FIRST if widely else sections.EXPLORED
        for lead in sorted(leads, key=lambda lead: sections.place_in_line(self._known.get(lead.url, _UNREAD))):
            known = self._known.get(lead.url, _UNREAD)
            regular = sections.is_productive(known) or (portal and known.stories > 0)
            spare = tries > 0 and work.budget > len(self.intake.fresh)
            explored = not regular and spare and (self._gap or sections.is_due(known, now))
            if (regular or explored) and not self._rests(lead, known) and self._affords(1, lead.role):
                tries, before = tries - explored, len(self.intake.fresh)
                if not (listing := await self._read(lead)).rest_until:
                    brought = len(self.intake.fresh) > before
                    self._note(lead, sections.after_reading(listing, known, brought=brought, now=now))
            elif known is not _UNREAD:
                self._note(lead, sections.after_passing_over(known))

    def _rests(self, lead: Lead, known: Listing) -> bool:
        if known.rest_until and known.rest_until > self._work.window.now:
            return True
        return origin_of(lead.url) in self._work.unreachable or (lead.stamp is not None and lead.stamp == known.stamp)

    def _note(self, lead: Lead, listing: Listing) -> Listing:
        self.listings[lead.url] = self._read_now[lead.url] = listing
        # Of an unchanged listing only the size is known, and not which of its stories the others share.
        self.listed = max(self.listed, listing.stories, len(self.intake.met))
        if listing.trail:
            self.catch_up.add(lead)
        return listing

    async def _read(self, lead: Lead) -> Listing:
        known = self._known.get(lead.url, _UNREAD)
        if lead.role is not Role.START and self._rests(lead, known):
            return self._note(lead, known)
        try:
            return self._note(lead, await self._fetch(lead, known))
        except (CrawlError, MarkupError) as error:
            return self._note(lead, self._after_failure(lead, known, error))

    def _after_failure(self, lead: Lead, known: Listing, error: CrawlError | MarkupError) -> Listing:
        lasting = count_failure(self._work, error)
        if lead.role is Role.START:
            self.causes.append(cause_of(error))
            self._work.progress.errors.append(f"{lead.url}: {error.reason if isinstance(error, CrawlError) else error}")
        elif lasting and lead.role is not Role.FOLLOW:
            # One that has worked gets a second chance before it is rested.
            return Listing(trail=known.trail) if known.read else Listing(rest_until=self._work.window.now + _REST)
        return replace(
            known, cleared=None
        )  # what it led to is still worth reading: a feed often works while its front page is down

    async def _fetch(self, lead: Lead, known: Listing) -> Listing:
        response = await fetch_listing(self._work, lead, known)
        public = lead.public_only or not response.private
        if response.status != 304:
            listing = await self._harvest(response, lead, known, public)
        else:
            listing = known if lead.stamp == known.stamp else replace(known, stamp=lead.stamp)
            if is_cleared(known, self._work):
                return listing
        if lead.role is Role.START and _FRONT_PAGE(path_of(lead.url)):
            listing = await self._with_sitemaps(listing, lead, public)
        return self._with_clearance(listing, lead)

    def _with_clearance(self, listing: Listing, lead: Lead) -> Listing:
        """It halves the requests of a quiet round in a new process. A day is what RFC 9309 2.4 allows."""
        work = self._work
        seconds = (
            work.services.fetcher.clearance(lead.url, work.options) if listing.etag or listing.last_modified else 0
        )
        return replace(listing, cleared=work.window.now + timedelta(seconds=seconds) if seconds else None)

    async def _harvest(self, response: Response, lead: Lead, known: Listing, public: bool) -> Listing:
        work, before = self._work, len(self.intake.fresh)
        findings = await findings_in(
            work, response, Search(lead, work.site.links, work.scope, work.window, ends=known.ends)
        )
        if findings.of_comments:
            work.progress.counts["listing_of_comments"] += 1
            return Listing(rest_until=work.window.now + 14 * _REST)
        if work.site.links.articles and (lead.role is Role.START or (lead.role is Role.FEED and findings.strays)):
            self.strays = (self.strays or {}) | dict.fromkeys(findings.strays)
            self.others += findings.others
        if lead.url not in work.site.start:  # or a chain of forwarding pages would never end
            findings.leads = [each for each in findings.leads if each.role is not Role.START]
        leads = tuple(replace(each, public_only=public) for each in findings.leads[: self._most_leads])
        listing = replace(known, leads=leads, stories=len(findings.stories), rest_until=None)
        # The links go in before the ETag can, or a kill followed by a 304 would lose them.
        cut = findings.is_page and ending_of(response) is Ending.CUT
        if not await self.intake.take(findings, public=public) or cut:
            return replace(listing, etag=None, last_modified=None, stamp=None)
        if lead.role is not Role.SECTION and lead.role is not Role.FOLLOW:
            trail = self.catch_up.trail_from(lead, findings, known, known.read or self._last_success, public=public)
            self._gap |= self._last_success is not None and 1 < len(findings.stories) == len(self.intake.fresh) - before
            self._gap |= self._last_success is not None and trail is not known.trail
        elif work.window.archive or (known.read and len(self.intake.fresh) > before):
            trail = self.catch_up.trail_from(lead, findings, known, known.read, public=public)
        else:
            trail = known.trail
        self._expect_new_parts(known, leads)
        return replace(
            listing,
            etag=validator(response, "ETag"),
            last_modified=validator(response, "Last-Modified"),
            read=work.window.now,
            outdated="too_old" in findings.skipped,
            scripted=findings.scripted,
            trail=trail,
            stamp=lead.stamp,
            ends=findings.ends,
        )

    def _expect_new_parts(self, index: Listing, leads: tuple[Lead, ...]) -> None:
        """A part that an index has gained was empty before, so even its undated entries are new."""
        if index.read and index.leads:
            for lead in leads:
                if lead.role is Role.SITEMAP and all(lead.url != each.url for each in index.leads):
                    self._known.setdefault(lead.url, Listing(ends=()))

    async def _with_sitemaps(self, listing: Listing, start: Lead, public: bool) -> Listing:
        """The sitemaps in robots.txt cover a whole host, so they are read for a front page and not for a section."""
        work = self._work
        robots = await work.services.fetcher.robots(Context(start.url), options=work.options)
        leads = [lead for lead in listing.leads if lead.role not in (Role.SITEMAP, Role.RESERVE)]
        hrefs = robots.sitemaps or (["/sitemap.xml"] if listing.scripted else [])
        if parts := [Entry(url) for href in hrefs if (url := resolve(start.url, href))]:
            chosen = in_index(parts, Search(start, work.site.links, work.scope, work.window)).leads
            leads += [replace(lead, public_only=public) for lead in chosen]
        return listing if tuple(leads) == listing.leads else replace(listing, leads=tuple(leads))
