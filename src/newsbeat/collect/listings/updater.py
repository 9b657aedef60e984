"""Reads one listing: stores its story links, and works out what to remember of it."""

import re
from collections.abc import Collection
from datetime import datetime, timedelta

from newsbeat._structs import replace
from newsbeat.collect.context import RoundContext
from newsbeat.collect.listings.catch_up import CatchUp
from newsbeat.collect.listings.digests import Digests, stories_in
from newsbeat.collect.listings.gaps import GapFinder
from newsbeat.collect.listings.intake import LinkIntake
from newsbeat.collect.listings.probes import STORY_REST, Prober
from newsbeat.collect.listings.rendering import read_listing
from newsbeat.collect.listings.request import cause_of, count_failure, fetch_listing, findings_in, is_cleared
from newsbeat.collect.moves.announcement import announced_origin
from newsbeat.collect.page_fetch import Ending, ending_of, validator
from newsbeat.crawl import Context, CrawlError, Response
from newsbeat.discovery.entry_links import in_index
from newsbeat.discovery.findings import Findings, Search
from newsbeat.discovery.listing_state import (
    REST,
    SITEMAPS,
    after_putting_off,
    after_refusal,
    as_asked_for,
    is_live,
    still_working,
)
from newsbeat.discovery.sections import is_productive
from newsbeat.errors import MarkupError
from newsbeat.records import Entry
from newsbeat.store import Digest, Listing, ListingRef, Role
from newsbeat.urls.addresses import path_of, resolve

_FRONT_PAGE = re.compile(r"/(?:(?:index|default)\.\w+)?").fullmatch


def _is_unproven(ref: ListingRef, known: Listing) -> bool:
    """It may be a story itself. Extracting a page costs several times what reading its links does."""
    return known.read is None or (ref.role is Role.SECTION and not is_productive(known))


class ListingUpdater:
    def __init__(
        self,
        context: RoundContext,
        known: dict[str, Listing],
        last_success: datetime | None,
        sought: Collection[str],
        intake: LinkIntake,
        prober: Prober,
        catch_up: CatchUp,
        gaps: GapFinder,
    ) -> None:
        """`known`: the site's listings before this round. `sought`: see Revival."""
        self._context, self._known, self._last_success, self._sought = context, known, last_success, sought
        self._intake, self._prober, self._catch_up, self._gaps = intake, prober, catch_up, gaps
        self.digests = Digests(context, known, intake, prober)
        self.all_new = False  # a start page or a feed had nothing but new stories
        self.answered = False  # some listing showed what it is there for
        self.start_failed = False  # or showed a notice
        self.causes: list[str] = []  # these three: see Observed
        self.strays: dict[str, None] | None = None
        self.others: list[str] = []
        self.ruled_out: dict[str, ListingRef] = {}  # where each start led whose stories the rule all leaves out

    async def update(self, ref: ListingRef, known: Listing) -> tuple[Listing, bool]:
        """The listing as it is afterwards, and whether the request failed."""
        known = as_asked_for(ref, known, self._context.window.now)
        try:
            return await self._fetch(ref, known), False
        except (CrawlError, MarkupError) as error:
            return self._after_failure(ref, known, error), True

    def _after_failure(self, ref: ListingRef, known: Listing, error: CrawlError | MarkupError) -> Listing:
        """What it led to is still worth reading: a feed often works while its front page is down."""
        lasting, known = (
            count_failure(self._context, error),
            after_putting_off(replace(ref, stamp=None), known, self._context.window),
        )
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
        context, before = self._context, len(self._intake.fresh)
        response = self._prober.page_of(ref) or await fetch_listing(context, ref, known)
        public = ref.public_only or not response.private
        has_sitemaps = ref.role is Role.START and _FRONT_PAGE(path_of(ref.url))
        if response.status == 304:
            shows = known.checked or known.stories or known.outdated or ref.role in SITEMAPS
            listing = replace(known, stamp=ref.stamp, checked=context.window.now if shows else None)
            self.answered |= bool(shows)
            is_quiet = True
        elif not _is_unproven(ref, known) and (digest := self.digests.matching(response, ref, known, public)):
            listing, is_quiet = self._take_in_again(response, ref, known, digest), True
        else:
            listing = await self._take_in(response, ref, replace(known, digest=None), public)
            is_quiet = listing.checked == context.window.now and len(self._intake.fresh) == before
            if is_quiet and is_cleared(known, context) and has_sitemaps:  # robots.txt gave them
                mapped = (each for each in known.leads if each.role in SITEMAPS)
                listing = replace(listing, leads=tuple(dict.fromkeys([*listing.leads, *mapped])))
        if is_quiet and is_cleared(known, context):
            return listing
        if has_sitemaps:
            del response  # or its tree would stay in memory while robots.txt waits for the host's delay
            listing = await self._with_sitemaps(listing, known, ref, public)
        return self._with_clearance(listing, ref)

    def _with_clearance(self, listing: Listing, ref: ListingRef) -> Listing:
        """It spares a quiet round in a new process the loading and parsing of robots.txt."""
        context = self._context
        seconds = context.services.fetcher.clearance(ref.url, context.options)
        return replace(listing, cleared=context.window.now + timedelta(seconds=seconds) if seconds else None)

    def _take_in_again(self, response: Response, ref: ListingRef, known: Listing, digest: Digest) -> Listing:
        """Does all that `_take_in` would, for a listing that matches its digest."""
        context, stories, now = self._context, stories_in(digest), self._context.window.now
        self._intake.take_again(stories, digest.skipped)
        self._gaps.note_unchanged(stories, known.checked or now)
        self.answered = True
        if ref.role is Role.START and not (known.is_feed or known.is_news):
            context.browser.note_plain("listings")
        if ref.role is Role.START and context.site.links.articles:
            self.strays = self.strays or {}
        return replace(
            known,
            etag=validator(response, "ETag"),
            last_modified=validator(response, "Last-Modified"),
            digest=digest,
            rest_until=None,
            read=now,
            checked=now,
            stamp=ref.stamp,
        )

    async def _take_in(self, response: Response, ref: ListingRef, known: Listing, public: bool) -> Listing:
        context, before, now = self._context, len(self._intake.fresh), self._context.window.now
        undated = [each.undated for url, each in self._known.items() if each.undated and url != ref.url]
        search = Search(
            ref, context.site.links, context.scope, context.window, known=known, undated=undated, sought=self._sought
        )
        response, findings = await read_listing(context, response, search)
        if findings.of_comments:
            context.progress.counts["listing_of_comments"] += 1
            return Listing(rest_until=now + 14 * REST)
        unproven = findings.is_bare or _is_unproven(ref, known)
        is_story = unproven and await self._prober.add_itself(ref.url, response, findings)
        if is_story and self._prober.is_only_a_story(ref, known, findings):
            await self._intake.take(findings, search, public=public)
            return Listing(rest_until=now + STORY_REST)
        probed = await self._prober.sort_out(findings, search, public=public)
        if context.site.links.articles and (ref.role is Role.START or (ref.role is Role.FEED and findings.strays)):
            self.strays = (self.strays or {}) | dict.fromkeys(findings.strays)
            self.others += findings.others
        if ref.role is Role.START and findings.strays and not findings.stories:
            self.ruled_out[ref.url] = ListingRef(response.url, Role.START, public)
        self.answered |= not (findings.is_page and findings.is_bare)
        self.start_failed |= ref.role is Role.START and findings.is_page and findings.is_bare and bool(known.checked)
        refs = self._refs_from(ref, findings, known, public)
        listing = replace(known, leads=refs, stories=len(findings.stories), rest_until=None)
        moved_to = announced_origin(response) if ref.role is Role.START and findings.is_bare else None
        listing = replace(listing, tried=probed.tried, shapes=probed.shapes, moved_to=moved_to)
        unfinished = replace(listing, etag=None, last_modified=None, stamp=None)
        if findings.is_bare and (known.checked or known.stories):  # it is read as if this round had not been
            return replace(unfinished, outdated=False, scripted=findings.scripted)
        # The links go in before the ETag can, or a kill followed by a 304 would lose them.
        cut = findings.is_page and ending_of(response) is not Ending.WHOLE
        if not await self._intake.take(findings, search, public=public) or cut:
            return unfinished
        brought = len(self._intake.fresh) - before
        if findings.is_page and not brought and 2 * len(findings.stories) < known.stories:  # a notice, and a side list
            return replace(known, etag=None, last_modified=None, rest_until=None)
        if ref.role is not Role.SECTION and ref.role is not Role.FOLLOW:
            cursor = self._catch_up.cursor_from(ref, findings, known, known.read or self._last_success, public=public)
            self.all_new |= self._last_success is not None and 1 < len(findings.stories) == brought
            self.all_new |= self._last_success is not None and cursor is not known.trail
        elif context.window.archive or (known.read and brought):
            cursor = self._catch_up.cursor_from(ref, findings, known, known.read, public=public)
        else:
            cursor = known.trail
        await self._look_for_gap(response, search, findings, brought)
        for url in findings.new_parts:  # it was empty before, so even its undated entries are new
            self._known.setdefault(url, Listing(undated=b"", tried=b""))
        listing = replace(
            listing,
            etag=validator(response, "ETag"),
            last_modified=validator(response, "Last-Modified"),
            validated_at=None if response.url == ref.url else response.url,
            read=now,
            links_hash=findings.links_hash,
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
        if probed.finished and not findings.shell:  # a shell stays the same while its stories change
            if not is_story:
                self.digests.note(response, ref, findings, public)
            return listing
        as_before = findings.undated if known.undated is None else known.undated  # so that the new stay new
        return replace(listing, etag=None, last_modified=None, stamp=None, undated=as_before)

    def _refs_from(self, ref: ListingRef, findings: Findings, known: Listing, public: bool) -> tuple[ListingRef, ...]:
        """A notice in a listing's place leads nowhere, so the feeds and sections that were known are kept."""
        forwards = ref.url in self._context.site.start  # or a chain of forwarding pages would never end
        given = [each for each in findings.leads if forwards or each.role is not Role.START][
            : self._context.budget.limit
        ]
        urls, has_feed = {each.url for each in given}, any(each.role is Role.FEED for each in given)
        lost = [each for each in known.leads if findings.is_bare or (each.role is Role.FEED and not has_feed)]
        kept = still_working((each for each in lost if each.url not in urls), self._known, self._context.window.now)
        return (*(replace(each, public_only=public) for each in given), *kept)

    async def _look_for_gap(self, response: Response, search: Search, findings: Findings, brought: int) -> None:
        ref, known = search.ref, search.known
        horizon = known.read or self._last_success
        if findings.overflow:
            self._gaps.note_overflow(ref.url, known)
        if horizon is None or self._context.window.archive or self._gaps.reaches_back(findings, known, horizon):
            return
        if findings.is_page and not findings.runs:
            findings = await findings_in(self._context, response, replace(search, with_runs=True))
        main = ref.role not in (Role.SECTION, Role.FOLLOW) or 2 * brought > len(findings.stories)
        self._gaps.note(ref.url, findings, known, horizon, telling=main and bool(known.checked or known.stories))

    async def _with_sitemaps(self, listing: Listing, known: Listing, start: ListingRef, public: bool) -> Listing:
        """The sitemaps in robots.txt cover a whole host, so they are read for a front page and not for a section."""
        context = self._context
        robots = await context.services.fetcher.robots(Context(start.url), options=context.options)
        refs = [ref for ref in listing.leads if ref.role not in SITEMAPS]
        if not robots.sitemaps:  # as when robots.txt is refused, or a notice stands in its place
            refs += still_working(
                (each for each in known.leads if each.role in SITEMAPS), self._known, context.window.now
            )
        hrefs = robots.sitemaps or (["/sitemap.xml"] if listing.scripted else [])
        if parts := [Entry(url) for href in hrefs if (url := resolve(start.url, href))]:
            chosen = in_index(parts, Search(start, context.site.links, context.scope, context.window)).leads
            refs += [replace(ref, public_only=public) for ref in chosen]
        unique = tuple(dict.fromkeys(refs))
        return listing if unique == listing.leads else replace(listing, leads=unique)
