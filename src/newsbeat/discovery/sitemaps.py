"""Which parts of a site's sitemaps are worth a request, and how often. No I/O."""

import re
from collections import defaultdict
from collections.abc import Iterable
from datetime import datetime, time, timedelta

from newsbeat.discovery.date_window import Window, date_of, sitemap_period
from newsbeat.records import Entry
from newsbeat.store import ListingRef, Role
from newsbeat.text.lazy_patterns import compile_lazily
from newsbeat.urls.addresses import path_of

OVER = "over"  # the stamp of a part that is named for a period in the past

_MOST_DATED = 12
_MOST_UNDATED = 6
_MOST_RESERVES = 60
_SETTLED = timedelta(days=2)  # after which nothing is added to a day, in any time zone
_NUMBER = compile_lazily(r"\d{1,9}")
_NEWS = compile_lazily(r"news(?!letter)|latest|recent|fresh|today", re.I)
_WORD_BREAK = compile_lazily(r"(?i:site-?maps?)|(?<=[a-z])(?=[A-Z])")
_OF_LISTINGS = compile_lazily(
    r"(?<![a-z])(?:newsletters?|categor[a-z]*|tags?|authors?|users?|taxonom[a-z]*|topics?|"
    r"sections?(?![-_][a-z]))(?![a-z])"
)
_OF_MEDIA = compile_lazily(r"(?<![a-z])(?:videos?|images?)(?![a-z])")
_STORIES = compile_lazily(r"(?<![a-z])(?:posts?|articles?|stories|news)(?![a-z]|-page)", re.I)
_PAGES = compile_lazily(r"[-_/]pages?[-_.]", re.I)  # standing pages, or the pages of the only series that there is


def parts_to_read(parts: Iterable[Entry], window: Window) -> list[ListingRef]:
    """Sitemaps for the parts that should hold the window's stories, and reserves for those that only might.

    A name or a `lastmod` is a hint, and no more. So hints decide how often a part is read, and rule out few.
    """
    current = [part for part in {part.url: part for part in parts}.values() if not _is_named_outside(part, window)]
    likely, doubtful, unlikely = _by_name(current)
    series = _series(likely)
    sole = [each[0] for each in series if len(each) == 1 and not sitemap_period(each[0].url)]
    always = {part.url for part in sole if is_for_news(part.url)}  # whatever its index says
    fresh = [part for part in likely if part.url in always or not _is_stale(part, window)]
    # An index may not have been written since its parts were first made.
    stale = [part for each in series if all(_is_stale(part, window) for part in each) for part in _ends(each)]
    stale = [part for part in stale if part.url not in always]
    doubtful = _ends_of_series(doubtful)[:_MOST_UNDATED] + stale[:_MOST_RESERVES]
    unlikely = [each[0] for each in _series(unlikely)][:_MOST_UNDATED]
    if window.archive:
        chosen, reserves = fresh + doubtful + unlikely, []
    else:
        news, more_news = _freshest([part for part in fresh if is_for_news(part.url)], window)
        plain, more_plain = _freshest([part for part in fresh if not is_for_news(part.url)], window)
        chosen, reserves = news or plain, [*(plain if news else ()), *doubtful, *more_news, *unlikely, *more_plain]
    return [
        ListingRef(part.url, role, stamp=None if part.url in always else _stamp_of(part, window.now))
        for role, group in ((Role.SITEMAP, chosen), (Role.RESERVE, reserves[:_MOST_RESERVES]))
        for part in group
    ]


def is_outside(part: Entry, window: Window) -> bool:
    return _is_stale(part, window) or _is_named_outside(part, window)


def is_for_news(url: str) -> bool:
    return bool(_NEWS.search(url, url.index("/", 8)))


def is_for_stories(url: str) -> bool:
    """Whether a part's name says that it holds nothing else, so that a short slug counts as well."""
    name = path_of(url).rpartition("/")[2]
    return bool(_STORIES.search(name)) and not _OF_LISTINGS.search(_words(name))


def is_unlikely(url: str) -> bool:
    """Whether a part is named for tags, authors, standing pages, videos or pictures."""
    name = _words(path_of(url)).rpartition("/")[2]
    if _NEWS.search(name) or sitemap_period(url):
        return False
    standing = _PAGES.search(path_of(url)) and not _NUMBER.search(name)
    return bool(_OF_LISTINGS.search(name) or standing or (_OF_MEDIA.search(name) and not _STORIES.search(name)))


def is_for_other_pages(url: str) -> bool:
    """In such a part only an entry that is marked as news counts. One for pictures lists the stories themselves."""
    return is_unlikely(url) and "image" not in path_of(url).lower().rpartition("/")[2]


def _by_name(parts: list[Entry]) -> tuple[list[Entry], list[Entry], list[Entry]]:
    """Those whose names promise stories, those whose names leave it open, and the unlikely ones."""
    likely, doubtful, unlikely = list[Entry](), list[Entry](), list[Entry]()
    for part in parts:
        folder, _, name = _words(path_of(part.url)).rpartition("/")
        elsewhere = (_OF_LISTINGS.search(folder) or _OF_MEDIA.search(folder)) and not (
            _NEWS.search(name) or _STORIES.search(name)
        )
        (unlikely if is_unlikely(part.url) else doubtful if elsewhere or _OF_LISTINGS.search(name) else likely).append(
            part
        )
    paged = [part for part in likely if _PAGES.search(path_of(part.url)) and not is_for_news(part.url)]
    if any(part not in paged and not is_for_news(part.url) for part in likely):
        return [part for part in likely if part not in paged], doubtful, unlikely + paged
    return likely, doubtful, unlikely


def _words(path: str) -> str:
    return _WORD_BREAK.sub(".", path).lower()


def _is_stale(part: Entry, window: Window) -> bool:
    """A part's name outweighs its lastmod, which often tells only when the whole index was built."""
    if (changed := date_of(part)) is None or ((period := sitemap_period(part.url)) and period.start >= window.oldest):
        return False
    return changed + (_SETTLED if _is_a_day(changed) else timedelta()) < window.oldest


def _is_named_outside(part: Entry, window: Window) -> bool:
    period = sitemap_period(part.url)
    if period is None or period.start.year > window.now.year + 1:  # a number that only looks like a year
        return False
    return period.is_before(window.oldest) or period.is_after(window.now)


def _freshest(parts: list[Entry], window: Window) -> tuple[list[Entry], list[Entry]]:
    """As many as a round can read, and the next best."""
    moments = {part.url: _moment_of(part) for part in parts}
    dated = [part for part in parts if moments[part.url]]
    if len({moment.replace(second=0, microsecond=0) for moment in moments.values() if moment}) < 2:
        dated = []  # one time for all says nothing of their order
    dated.sort(key=lambda part: moments[part.url] or window.oldest, reverse=True)
    undated = _ends_of_series([part for part in parts if not (dated and moments[part.url])])
    named = [
        part for part in dated[_MOST_DATED:] if sitemap_period(part.url)
    ]  # each is read once, when its period is over
    rest = [part for part in dated[_MOST_DATED:] if not sitemap_period(part.url)]
    return dated[:_MOST_DATED] + named + undated[:_MOST_UNDATED], rest + undated[_MOST_UNDATED:]


def _stamp_of(part: Entry, now: datetime) -> str | None:
    """A text that should stay the same for as long as the part does; None if only asking for the part can tell."""
    if changed := date_of(part):
        return None if _is_a_day(changed) and now - changed < _SETTLED else changed.isoformat()
    period = sitemap_period(part.url)
    return OVER if period and now - period.end > _SETTLED else None


def _is_a_day(moment: datetime) -> bool:
    return moment.time() == time()


def _moment_of(part: Entry) -> datetime | None:
    period = sitemap_period(part.url)
    return period.start if period else date_of(part)


def _series(parts: list[Entry]) -> list[list[Entry]]:
    series: defaultdict[str, list[Entry]] = defaultdict(list)
    for part in parts:
        series[_NUMBER.sub("", part.url)].append(part)
    for each in series.values():
        each.sort(key=lambda part: [int(number) for number in _NUMBER.findall(part.url)])
    return list(series.values())


def _ends(series: list[Entry]) -> list[Entry]:
    """A numbered series has its newest part at one end or the other, and the last may only just have begun."""
    return [*series[:1], *series[1:][-2:]]


def _ends_of_series(parts: list[Entry]) -> list[Entry]:
    return [part for each in _series(parts) for part in _ends(each)]
