"""Whether a site's listings and its stories are rendered in the browser, and what is remembered of that."""

from collections.abc import Callable
from datetime import datetime, timedelta

from newsbeat._clock import Clock
from newsbeat._structs import replace
from newsbeat.crawl import Context, CrawlError, Failure, Fetcher, Options, Response
from newsbeat.health import SCRIPTED
from newsbeat.sites import Site
from newsbeat.store import BrowserNeed, PageKind, SiteRecord

_UNKNOWN = BrowserNeed()
_MOST_VAIN = 3  # renderings in a row that add nothing, after which the browser rests
_FIRST_REST, _LONGEST_REST = timedelta(minutes=10), timedelta(days=1)
_ENOUGH_PLAIN = 5  # pages in a row that needed no browser, after which the site is taken not to


class BrowserUse:
    def __init__(self, site: Site, record: SiteRecord, fetcher: Fetcher, options: Options, clock: Clock) -> None:
        self._site, self._record, self._fetcher, self._options, self._clock = site, record, fetcher, options, clock
        self._plain: set[PageKind] = set()  # kinds that have done without it in this round
        self._needs = record.browser  # replaced, never changed
        self.problem = record.browser_problem if site.browser != "never" else None
        self.was_missed = False  # in this round

    @property
    def is_always_used(self) -> bool:
        return self._site.browser == "always"

    def is_needed(self, kind: PageKind) -> bool:
        return self._needs.get(kind, _UNKNOWN).needed

    def is_likely_needed(self, kind: PageKind) -> bool:
        """Unless the site has shown otherwise, slight signs of a shell are worth a try."""
        if self.is_needed(kind) or kind in self._plain:
            return self.is_needed(kind)
        listings = self._record.listings.values()
        return not (self._record.health.body_size if kind == "stories" else any(each.stories for each in listings))

    def rests(self, kind: PageKind) -> bool:
        until, now = self._needs.get(kind, _UNKNOWN).rest_until, self._clock.now()
        return until is not None and now < until <= now + _LONGEST_REST and self._site.browser == "auto"

    async def render(self, page: Response, may_follow: Callable[[str], bool]) -> Response:
        """Raises CrawlError, also where the site's file forbids the browser."""
        if self._site.browser == "never":
            raise BrowserForbiddenError(Context(page.url))
        try:
            rendered = await self._fetcher.render(
                page, options=self._options, public_only=not page.private, may_follow=may_follow
            )
        except CrawlError as error:
            if error.kind is Failure.NO_BROWSER:
                self.problem, self.was_missed = error.reason, True
            raise
        self.problem = None
        return rendered

    def noted_in(self, record: SiteRecord) -> SiteRecord:
        if self._needs is record.browser and self.problem == record.browser_problem:
            return record
        return replace(record, browser=self._needs, browser_problem=self.problem)

    def note_rendered(self, kind: PageKind, *, helped: bool) -> None:
        self._note(kind, after_rendering(self._needs.get(kind, _UNKNOWN), helped, self._clock.now()))

    def note_plain(self, kind: PageKind) -> None:
        """After a page that gave what it was fetched for, without the browser."""
        self._plain.add(kind)
        if (need := self._needs.get(kind, _UNKNOWN)).needed:
            self._note(kind, _UNKNOWN if need.plain + 1 >= _ENOUGH_PLAIN else replace(need, plain=need.plain + 1))

    def _note(self, kind: PageKind, need: BrowserNeed) -> None:
        if need != self._needs.get(kind, _UNKNOWN):
            self._needs = {each: value for each, value in {**self._needs, kind: need}.items() if value != _UNKNOWN}


class BrowserForbiddenError(CrawlError):
    def __init__(self, ctx: Context) -> None:
        super().__init__(ctx, Failure.NO_BROWSER, 'it needs JavaScript, and its site has browser = "never"')

    @property
    def label(self) -> str:
        return SCRIPTED


def after_rendering(need: BrowserNeed, helped: bool, now: datetime) -> BrowserNeed:
    """A site that has needed the browser never rests from it, since each rest would cost it stories."""
    if helped:
        return BrowserNeed(needed=True)
    if need.needed:
        return need
    vain = need.vain + 1
    rest = min(_FIRST_REST * 2 ** min(vain - _MOST_VAIN, 10), _LONGEST_REST) if vain >= _MOST_VAIN else None
    return BrowserNeed(vain=vain, rest_until=now + rest if rest else None)
