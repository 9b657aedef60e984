"""Finds the times in which stories may have come and gone on a listing, and that no other listing covers."""

from collections.abc import Collection, Mapping, Sequence
from datetime import datetime, timedelta

from msgspec import Struct

from newsbeat._structs import replace
from newsbeat.collect.context import RoundContext
from newsbeat.collect.retry import has_failed
from newsbeat.discovery.findings import Findings
from newsbeat.discovery.link_filter import Skip
from newsbeat.store import Gap, LinkRecord, LinkState, Listing, SiteRecord

_LEAST_STORIES = 3
_MOST_STICKY = 3
_FULL = 10  # stories; a shorter list that was replaced within _MOMENT was edited, not outrun
_MOMENT = timedelta(hours=1)
_NEWS_SITEMAP_SPAN = timedelta(days=2)
_BACKDATED = timedelta(days=2)
_EDITION = timedelta(hours=6)  # no site has two within this time
_USUAL_INTERVALS = 1.5
_SAMPLE = 10
_TOLD_AFTER = 3  # failures of an older page


def has_turned_over(runs: Sequence[Sequence[str]], new: Mapping[str, bool]) -> bool:
    """Whether only sticky stories and side lists are left of a listing. Ids that `new` lacks do not count."""
    main = max(([new[key] for key in run if key in new] for run in runs), key=len, default=[])
    rest = main[next((at for at, mark in enumerate(main[: _MOST_STICKY + 1]) if mark), 0) :]
    return len(rest) >= _LEAST_STORIES and all(rest) and 2 * sum(new.values()) >= len(new)


def leaves_no_room(times: Sequence[datetime], since: datetime, now: datetime) -> bool:
    """Whether stories published at these times are all that there can have been: one edition, or an unbroken run."""
    first, last = min(times), max(times)
    if first == last:
        return now - since < _EDITION and since < first
    return abs(first - since) <= (last - first) / (len(times) - 1) * _USUAL_INTERVALS


class _Reading(Struct, frozen=True):
    runs: list[list[str]]
    too_old: Collection[str]
    known: Listing  # as it stood before
    horizon: datetime  # links that were found by then are not new
    telling: bool  # its turning over is a gap; else it can only cover another's

    @property
    def since(self) -> datetime:
        return self.known.checked or self.horizon


class GapFinder:
    """Judges when the round is over, since a new link may prove to be a known story or no story."""

    def __init__(self, context: RoundContext, record: SiteRecord, found: Mapping[str, datetime]) -> None:
        """`found`: see LinkIntake."""
        self._context, self._record, self._found = context, record, found
        self._readings: dict[str, _Reading] = {}
        self._covering: list[tuple[Collection[str], datetime]] = []  # a listing's ids, and how far back it reaches
        self.told: list[Gap] = []  # these two: see Observed
        self.filled: list[Gap] = []

    def reaches_back(self, findings: Findings, known: Listing, horizon: datetime) -> bool:
        """Whether it is plain at once that a listing has not turned over. If not, `note` it."""
        since, found = known.checked or horizon, self._found
        if findings.is_sitemap and not self._may_be_the_latest_few(findings, known, since):
            reach = since if findings.is_news else self._context.window.oldest
            self._covering.append((findings.stories.keys(), reach))
            return True
        if 2 * sum(key in found and found[key] <= horizon for key in findings.stories) <= len(findings.stories):
            return not findings.stories
        self._covering.append((findings.stories.keys(), since))
        return True

    def note_unchanged(self, stories: Collection[str], since: datetime) -> None:
        self._covering.append((stories, since))

    def _may_be_the_latest_few(self, sitemap: Findings, known: Listing, since: datetime) -> bool:
        """Most sitemaps keep their entries. One for news keeps two days' worth, and some keep a fixed number."""
        if sitemap.skipped[Skip.TOO_OLD] or sitemap.skipped[Skip.UNDATED] or not known.stories:
            return False
        lapsed = sitemap.is_news and self._context.window.now - since > _NEWS_SITEMAP_SPAN
        return lapsed or len(sitemap.stories) >= max(known.stories, _FULL)

    def note(self, url: str, findings: Findings, known: Listing, horizon: datetime, *, telling: bool) -> None:
        runs = findings.runs or [list(findings.stories)]
        self._readings[url] = _Reading(runs, findings.too_old, known, horizon, telling)

    def note_overflow(self, url: str, known: Listing) -> None:
        now = self._context.window.now
        self.told.append(Gap(url, known.checked or known.read or now, now))

    def finish(self, listings: dict[str, Listing], closed: Collection[str]) -> None:
        """A gap that a catch-up is still to close stays with its listing. `closed`: see CatchUp."""
        for url, gap in self._uncovered(listings, closed).items():
            pending = listings[url].gap
            listings[url] = replace(listings[url], gap=replace(gap, start=pending.start) if pending else gap)
        self.filled += filter(self._is_covered, self._record.health.gaps)
        for url, listing in listings.items():
            if listing.gap is None:
                continue
            if filled := url in closed or self._is_covered(listing.gap):
                self.filled.append(listing.gap)
            elif listing.trail is None or listing.trail.failures >= _TOLD_AFTER:
                self.told.append(listing.gap)
            if filled or listing.trail is None:
                listings[url] = replace(listing, gap=None)

    def _is_covered(self, gap: Gap) -> bool:
        shown = {key for key in gap.sample for ids, since in self._covering if since <= gap.start and key in ids}
        return 2 * len(shown) >= len(gap.sample) > 0

    def _uncovered(self, listings: Mapping[str, Listing], closed: Collection[str]) -> dict[str, Gap]:
        if not (self._record.health.gaps or any(reading.telling for reading in self._readings.values())):
            return {}
        marks = {url: self._marks(reading) for url, reading in self._readings.items() if url in listings}
        turned = [url for url in marks if url not in closed and self._was_outrun(self._readings[url], marks[url])]
        self._covering += [(marks[url], self._readings[url].since) for url in marks if url not in turned]
        last, now, gaps = self._record.last_round, self._context.window.now, {}
        covered = {key for key, found in self._found.items() if last and found <= last.ended}  # by other listings
        covered.update(*(ids for ids, _ in self._covering))
        # Of listings that show the same stories one is named, and best the one whose older pages are being read.
        for url in sorted(turned, key=lambda url: listings[url].trail is None):
            reading, new = self._readings[url], [key for key, mark in marks[url].items() if mark]
            edited = now - reading.since < _MOMENT and len(new) < _FULL
            if reading.telling and not edited and 2 * len(covered.intersection(new)) < len(new):
                gaps[url] = Gap(url, reading.since, now, tuple(new[:_SAMPLE]))
                covered.update(new)
        return gaps

    def _was_outrun(self, reading: _Reading, new: Mapping[str, bool]) -> bool:
        if not has_turned_over(reading.runs, new):
            return False
        store = self._context.store
        links = store.links.get([key for key, mark in new.items() if mark]).values()
        articles = [store.articles.get(link.article) for link in links if link.article]
        published = [each.published for each in articles if each and each.published and "T" in each.published]
        times = [moment for moment in map(datetime.fromisoformat, published) if moment.tzinfo]
        return 2 * len(times) <= len(links) or not leaves_no_room(times, reading.since, self._context.window.now)

    def _marks(self, reading: _Reading) -> dict[str, bool]:
        """Whether each story is new. A link that proved to be no story is left out."""
        links = self._context.store.links.get([key for run in reading.runs for key in run])
        stories = {key: link for key, link in links.items() if link.state is not LinkState.DROPPED or has_failed(link)}
        marks = {key: self._is_new(link, reading.horizon) for key, link in stories.items()}
        return marks | dict.fromkeys(reading.too_old, False)

    def _is_new(self, link: LinkRecord, horizon: datetime) -> bool:
        if link.id in self._found and link.found <= horizon:
            return False
        article = self._context.store.articles.get(link.article) if link.article else None
        if article is None:
            return True
        known = article.first_seen is not None and article.first_seen < link.found and article.first_seen <= horizon
        return not known and (article.published or "9") >= (horizon - _BACKDATED).date().isoformat()
