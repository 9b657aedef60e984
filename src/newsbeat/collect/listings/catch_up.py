"""Reads a listing's older pages, until their stories are known or too old."""

from collections.abc import Iterable, Mapping, Sequence
from datetime import datetime, timedelta

from newsbeat._structs import replace
from newsbeat.collect.context import RoundContext
from newsbeat.collect.listings.intake import LinkIntake
from newsbeat.collect.listings.probes import Prober
from newsbeat.collect.listings.rendering import read_listing
from newsbeat.collect.listings.request import cause_of, count_failure, fetch_listing
from newsbeat.collect.retry import RetryPolicy, has_failed
from newsbeat.collect.stories.fetcher import StoryFetcher
from newsbeat.crawl import CrawlError
from newsbeat.discovery.findings import Findings, Search
from newsbeat.errors import MarkupError
from newsbeat.store import LinkRecord, LinkState, Listing, ListingRef, PagingCursor, Role
from newsbeat.urls.addresses import address_id

_NEARLY_ALL = 2 / 3
_ENOUGH_FOR_AN_ARCHIVE = 1 / 4  # there, a page too many costs less than a page missed
_LAST_PAGE = 500
_LAST_ARCHIVE_PAGE = 20_000
_LAST_BLIND_PAGE = 5  # where there is neither a known story nor a date to stop at
_MOST_STALE = 3
_MOST_STICKY = 100
_CLOSED_TO_US = ("disallowed", "private_address")
_NO_SUCH_PAGE = (*_CLOSED_TO_US, "http_400", "http_404", "http_410")
_NO_GUESSING = timedelta(days=7)


def goes_on(runs: Sequence[Sequence[str]], wanted: Mapping[str, bool], share: float = _NEARLY_ALL) -> bool:
    """Whether the page after this one is likely to hold wanted stories. Ids that `wanted` lacks do not count.

    One list that is wanted to its end is enough: a sticky story stands at the top, and a sidebar is another list.
    """
    lists = [marks for run in runs if (marks := [wanted[key] for key in run if key in wanted])]
    longest = max(map(len, lists), default=0)
    if any(marks[-1] and sum(marks) * 2 >= len(marks) >= min(longest, 3) for marks in lists):
        return True
    return bool(wanted) and sum(wanted.values()) >= share * len(wanted)


class _Repeats:
    """What page after page shows, such as a sidebar, says nothing of how far back a page lies."""

    def __init__(self) -> None:
        self._shown: set[str] = set()
        self._last: list[list[str]] = []
        self._stale = 0  # pages in a row with nothing that was not shown before

    def own_stories(self, page: Findings) -> set[str]:
        ids, same = page.ids, page.runs == self._last
        own = ids - self._shown
        self._shown |= ids
        self._last, self._stale = page.runs, 0 if own else self._stale + 1
        # A list of the latest stories may have shown all of this page in advance.
        return own or (set() if same or self._stale > _MOST_STALE else ids)


class CatchUp:
    """It notes its place in `listings` after each page, so that the next round can go on from there.

    A kill loses that place but no story: what a round found counts as known only once that round has ended.
    """

    def __init__(self, context: RoundContext, intake: LinkIntake, prober: Prober, listings: dict[str, Listing]) -> None:
        self._context, self._intake, self._prober, self._listings = context, intake, prober, listings
        self._refs: dict[str, ListingRef] = {}
        self._first_pages: dict[str, Findings] = {}
        self.closed: set[str] = set()  # listings whose older pages led back to stories that were known or too old

    @property
    def unfinished(self) -> list[PagingCursor]:
        """Those that go on in the next round."""
        return [cursor for url in self._refs if (cursor := self._listings[url].trail) and cursor.due is None]

    def add(self, ref: ListingRef) -> None:
        self._refs.setdefault(ref.url, ref)

    def cursor_from(
        self, ref: ListingRef, findings: Findings, known: Listing, horizon: datetime | None, *, public: bool
    ) -> PagingCursor | None:
        """A new cursor if the listing shows a gap since `horizon`, else the one that it had."""
        older = findings.older
        if older is None or (
            older.guessed and known.no_guess_until and known.no_guess_until > self._context.window.now
        ):
            return known.trail
        links = self._new_links(findings, horizon, findings.ids)
        if not self._goes_on(findings, links, ()):
            return known.trail
        self._first_pages[ref.url] = findings
        horizon = known.trail.horizon if known.trail else horizon  # one trail then closes both gaps
        sticky = tuple(key for key in findings.stories if key in links and links[key] is None)[:_MOST_STICKY]
        return PagingCursor(
            url=older.url,
            horizon=horizon,
            guessed=older.guessed,
            behind=known.trail.behind if known.trail else known.stories,
            sticky=sticky,
            public_only=public,
        )

    async def run(self, stories: StoryFetcher) -> None:
        for ref in self._refs.values():
            await self._follow(ref, stories)

    async def _follow(self, ref: ListingRef, stories: StoryFetcher) -> None:
        context, findings = self._context, self._first_pages.pop(ref.url, None)
        passed: set[str] = set()
        repeats, blocked = _Repeats(), 0
        while (cursor := self._listings[ref.url].trail) and context.budget.left > 0:
            if cursor.url in context.unreachable or (cursor.due and cursor.due > context.window.now):
                return
            if findings:
                own = repeats.own_stories(findings)
                links = self._new_links(findings, cursor.horizon, own)
                blocked = blocked + 1 if links and all(link and has_failed(link) for link in links.values()) else 0
                if not self._is_worth_reading(ref, cursor, findings, links, stories, blocked=bool(blocked)):
                    self._end(ref, in_vain=cursor.guessed and cursor.number == 3 and not own)
                    return
                if blocked > 1:  # the older pages can wait until their stories can be had
                    self._put_off(ref, cursor)
                    return
                if cursor.failures and not blocked:
                    self._move(ref, cursor := replace(cursor, failures=0))
            passed.add(address_id(cursor.url))
            if (findings := await self._read(ref, cursor, passed)) is None:
                return
            await stories.fetch_all()

    async def _read(self, ref: ListingRef, cursor: PagingCursor, passed: set[str]) -> Findings | None:
        context, before = self._context, len(self._intake.fresh)
        page = ListingRef(cursor.url, Role.FOLLOW if cursor.url in context.scope else Role.FEED, cursor.public_only)
        search = Search(ref, context.site.links, context.scope, context.window, cursor.number, passed)
        try:
            response = await fetch_listing(context, page, Listing(is_feed=self._listings[ref.url].is_feed))
            response, findings = await read_listing(context, response, search)
        except (CrawlError, MarkupError) as error:
            count_failure(context, error)
            if cause_of(error) in (_NO_SUCH_PAGE if cursor.guessed else _CLOSED_TO_US):
                self._end(ref, in_vain=cursor.number == 2 and cursor.guessed)
            else:
                self._put_off(ref, cursor)
            return None
        public = cursor.public_only or not response.private
        await self._prober.sort_out(findings, search, public=public)
        await self._prober.add_itself(cursor.url, response, findings)
        if not await self._intake.take(findings, search, public=public):
            return None
        if len(self._intake.fresh) == before and self._may_be_a_notice(ref, cursor, findings):
            context.progress.counts["listing_error_page"] += 1
            self._put_off(ref, cursor)
            return None
        if older := findings.older:
            following = replace(cursor, url=older.url, guessed=older.guessed, public_only=public, due=None)
            self._move(ref, replace(following, number=cursor.number + 1))
        else:
            self._move(ref, None)
            if self._shows_known_stories(cursor, findings):
                self.closed.add(ref.url)
        return findings

    def _may_be_a_notice(self, ref: ListingRef, cursor: PagingCursor, findings: Findings) -> bool:
        """For a page that brought nothing. A true last page has most of what the listing showed before the gap."""
        if not findings.is_page or (findings.older and not findings.older.guessed):
            return False
        if not findings.ids or cursor.horizon is None:
            return not findings.ids
        size = self._listings[ref.url].stories
        if findings.older and len(findings.ids) >= size:
            return False
        known = sum(link is None for link in self._new_links(findings, cursor.horizon, findings.ids).values())
        return not self._shows_known_stories(cursor, findings) or known < _NEARLY_ALL * min(cursor.behind, size)

    def _shows_known_stories(self, cursor: PagingCursor, findings: Findings) -> bool:
        return None in self._new_links(findings, cursor.horizon, findings.ids.difference(cursor.sticky)).values()

    def _move(self, ref: ListingRef, cursor: PagingCursor | None) -> None:
        self._listings[ref.url] = replace(self._listings[ref.url], trail=cursor)

    def _put_off(self, ref: ListingRef, cursor: PagingCursor) -> None:
        """Whatever the failure, the page is asked for again as a story would be after a transient one."""
        waits: tuple[int, ...] = RetryPolicy.TRANSIENT.value
        if cursor.failures >= len(waits):
            self._end(ref, in_vain=cursor.number == 2 and cursor.guessed)
        else:
            due = self._context.window.now + timedelta(minutes=wait) if (wait := waits[cursor.failures]) else None
            self._move(ref, replace(cursor, failures=cursor.failures + 1, due=due))

    def _end(self, ref: ListingRef, *, in_vain: bool) -> None:
        """`in_vain`: a guessed second page was not there. Only after a gap is it certain that there should be one."""
        listing = self._listings[ref.url]
        if in_vain and listing.trail and listing.trail.horizon:
            listing = replace(listing, no_guess_until=self._context.window.now + _NO_GUESSING)
        self._listings[ref.url] = replace(listing, trail=None)

    def _is_worth_reading(
        self,
        ref: ListingRef,
        cursor: PagingCursor,
        before: Findings,
        links: Mapping[str, LinkRecord | None],
        stories: StoryFetcher,
        *,
        blocked: bool,
    ) -> bool:
        """Judged once the stories of the page before are fetched, since most listings show no dates."""
        window = self._context.window
        dates = {key: stories.date_of(link) for key, link in links.items() if link}
        old = {key for key, date in dates.items() if window.excludes_date(date)}
        if window.archive:
            last = _LAST_ARCHIVE_PAGE
        else:
            dated = any(dates.values()) or any(
                story.entry and story.entry.published for story in before.stories.values()
            )
            last = _LAST_PAGE if cursor.horizon or dated or blocked else _LAST_BLIND_PAGE
        if not self._goes_on(before, links, old):
            if old or self._shows_known_stories(cursor, before):
                self.closed.add(ref.url)
            return False
        if cursor.number > last:
            self._context.progress.counts["listing_over_budget"] += 1
        return cursor.number <= last

    def _goes_on(self, findings: Findings, links: Mapping[str, LinkRecord | None], old: Iterable[str]) -> bool:
        wanted = {key: link is not None for key, link in links.items()} | dict.fromkeys(old, False)
        return goes_on(findings.runs, wanted, _ENOUGH_FOR_AN_ARCHIVE if self._context.window.archive else _NEARLY_ALL)

    def _new_links(self, findings: Findings, horizon: datetime | None, own: set[str]) -> dict[str, LinkRecord | None]:
        """By id; None for a story that is known or too old. A link that proved to be no story is left out."""
        intake = self._intake
        stored = intake.records(sorted(own - findings.too_old))
        links: dict[str, LinkRecord | None] = {key: None for key in own - intake.refused if key not in stored}
        for key, link in stored.items():
            if link.state is LinkState.STORED or link.reason is None or has_failed(link):
                known = horizon is not None and link.found <= horizon and key not in intake.fresh
                links[key] = None if known and not self._context.window.archive else link
        return links
