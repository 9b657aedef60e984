"""Which parts of a site's sitemaps are worth a request, and what is new in a part that has no dates. No I/O."""

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from datetime import datetime, time, timedelta

from newsbeat._addresses import path_of
from newsbeat.collect._periods import sitemap_period
from newsbeat.collect._window import Window, date_of
from newsbeat.records import Entry

_MOST_DATED = 12
_MOST_UNDATED = 6
_MOST_ADDED = 500  # more than this at once is a sitemap rebuilt in another order, and no news
_ANCHORS = 3
_SETTLED = timedelta(days=2)  # after which nothing is added to a day, in any time zone
_NUMBER = re.compile(r"\d{1,9}")
_NEWS = re.compile(r"news(?!letter)|latest|recent|fresh|today", re.I)
_NO_STORIES = re.compile(
    r"newsletter|categor|(?<![a-z])tag|author|user|taxonom|topic|section(?![-_](?!sitemap)[a-z])|video|image", re.I
)
_STORIES = re.compile(r"(?<![a-z])(?:posts?|articles?|stories|news)(?![a-z]|-page)", re.I)
_PAGES = re.compile(r"[-_/]pages?[-_.]", re.I)  # standing pages, or the pages of the only series that there is


def is_outside(part: Entry, window: Window) -> bool:
    """A part's name outweighs its lastmod, which often tells only when the whole index was built."""
    if (changed := date_of(part)) and changed + (_SETTLED if _is_a_day(changed) else timedelta()) < window.oldest:
        return True
    period = sitemap_period(part.url)
    if period is None or period.start.year > window.now.year + 1:  # a number that only looks like a year
        return False
    return period.is_before(window.oldest) or period.is_after(window.now)


def likeliest_parts(parts: Iterable[Entry], window: Window) -> list[Entry]:
    """Those that should hold the window's stories."""
    by_url = {part.url: part for part in parts if not _NO_STORIES.search(path_of(part.url))}
    candidates = [part for part in by_url.values() if not is_outside(part, window)]
    candidates = [part for part in candidates if not _PAGES.search(path_of(part.url))] or [
        part for part in candidates if _NUMBER.search(path_of(part.url))
    ]
    if window.archive:
        return candidates
    news = _freshest([part for part in candidates if is_for_news(part)], window)
    return news + _freshest([part for part in candidates if not is_for_news(part)], window)


def is_for_news(part: Entry) -> bool:
    return bool(_NEWS.search(part.url, part.url.index("/", 8)))


def is_for_stories(url: str) -> bool:
    """Whether a part's name says that it holds nothing else, so that a short slug counts as well."""
    return bool(_STORIES.search(path_of(url).rpartition("/")[2]))


def _freshest(chosen: list[Entry], window: Window) -> list[Entry]:
    moments = {part.url: _moment_of(part) for part in chosen}
    dated = [part for part in chosen if moments[part.url]]
    if len({moment.replace(second=0, microsecond=0) for moment in moments.values() if moment}) < 2:
        dated = []  # one time for all says nothing of their order
    dated.sort(key=lambda part: moments[part.url] or window.oldest, reverse=True)
    undated = [part for part in chosen if not (dated and moments[part.url])]
    return dated[:_MOST_DATED] + _ends_of_series(undated)[:_MOST_UNDATED]


def stamp_of(part: Entry, now: datetime) -> str | None:
    """A text that stays the same for as long as the part does; None if only asking for the part can tell."""
    if changed := date_of(part):
        return None if _is_a_day(changed) and now - changed < _SETTLED else changed.isoformat()
    period = sitemap_period(part.url)
    return "over" if period and now - period.end > _SETTLED else None


def ends_of(ids: Sequence[str]) -> tuple[str, ...]:
    """The few ids by which `added_since` finds its place again. A single one might be withdrawn."""
    return (*ids[:_ANCHORS], *ids[-_ANCHORS:])


def added_since(ends: Sequence[str], ids: Sequence[str]) -> Sequence[str]:
    """What now stands before a list's old beginning or after its old end. All of it, if the list was empty."""
    half = len(ends) // 2
    heads, tails = ([at for at, key in enumerate(ids) if key in anchors] for anchors in (ends[:half], ends[half:]))
    added = [*ids[: heads[0] if heads else 0], *ids[tails[-1] + 1 if tails else len(ids) :]] if ends else ids
    return added if len(added) <= _MOST_ADDED else ()


def _is_a_day(moment: datetime) -> bool:
    return moment.time() == time()


def _moment_of(part: Entry) -> datetime | None:
    period = sitemap_period(part.url)
    return period.start if period else date_of(part)


def _ends_of_series(parts: list[Entry]) -> list[Entry]:
    """A numbered series has its newest part at one end or the other, and the last may only just have begun."""
    series: defaultdict[str, list[Entry]] = defaultdict(list)
    for part in parts:
        series[_NUMBER.sub("", part.url)].append(part)
    for each in series.values():
        each.sort(key=lambda part: [int(number) for number in _NUMBER.findall(part.url)])
    return [part for each in series.values() for part in (*each[:1], *each[1:][-2:])]
