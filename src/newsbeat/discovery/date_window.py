"""How old the stories that a round looks for may be, and the span of time that an address names."""

import re
from datetime import UTC, datetime, time, timedelta
from typing import NamedTuple

from msgspec import Struct

from newsbeat.records import Entry
from newsbeat.text.lazy_patterns import compile_lazily

ZONE_SLACK = timedelta(hours=14)  # the publisher's day may begin this much sooner or later than UTC's

_MONTHS = "jan feb mar apr may jun jul aug sep oct nov dec".split()
_YEAR, _MONTH, _DAY = r"(?P<y>199\d|20\d\d)", r"(?P<m>1[0-2]|0?[1-9])", r"(?P<d>3[01]|[12]\d|0?[1-9])"
_NAMED_MONTH = rf"(?P<m>{'|'.join(_MONTHS)})(?:uary|ruary|ch|il|e|y|ust|tember|ober|ember)?(?![a-z])"
_IN_STORY = [
    compile_lazily(rf"/{_YEAR}/{month}/(?:{_DAY}/)?") for month in (_MONTH, _NAMED_MONTH)
] + [compile_lazily(rf"/{_YEAR}-{_MONTH}-{_DAY}/")]  # fmt: skip
_IN_SITEMAP = [
    compile_lazily(rf"(?<!\d){pattern}(?!\d)")
    for pattern in (
        rf"{_YEAR}[-_/.](?P<m>1[0-2]|0[1-9])(?:[-_/.](?P<d>3[01]|[12]\d|0[1-9]))?",
        rf"{_YEAR}/{_MONTH}(?:/{_DAY})?",
        rf"{_YEAR}[-_/.]{_NAMED_MONTH}",
        rf"{_YEAR}(?P<m>1[0-2]|0[1-9])(?P<d>3[01]|[12]\d|0[1-9])?",
        rf"(?P<m>1[0-2]|0[1-9])[-_.]{_YEAR}",
        _YEAR,
    )
]
_IN_QUERY = [
    compile_lazily(rf"[?&](?:{names})={value}(?!\d)")
    for names, value in (("y+|year|jahr", _YEAR), ("m+|month|monat", _MONTH), ("d+|day", _DAY))
]

_EARLIEST_YEAR = 1971  # a date before this is a program's way of saying "unknown"
_LISTED_WITHIN = timedelta(days=1)


class Period(NamedTuple):
    start: datetime
    end: datetime

    def is_before(self, moment: datetime) -> bool:
        return self.end + ZONE_SLACK <= moment

    def is_after(self, moment: datetime) -> bool:
        return self.start - ZONE_SLACK > moment


def story_period(url: str) -> Period | None:
    """Only whole segments of the path count, since a date in a slug may be the story's subject."""
    return _first(_IN_STORY, url.partition("?")[0].lower())


def sitemap_period(url: str) -> Period | None:
    name = url[url.index("/", 8) :].lower()
    parts = {key: text for each in _IN_QUERY if (found := each.search(name)) for key, text in found.groupdict().items()}
    return _period(parts) if "y" in parts else _first(_IN_SITEMAP, name)


def _first(patterns: list[re.Pattern[str]], text: str) -> Period | None:
    return next((_period(found.groupdict()) for each in patterns if (found := each.search(text))), None)


def _period(parts: dict[str, str]) -> Period | None:
    year, name, day = int(parts["y"]), parts.get("m"), parts.get("d")
    if not name:
        return Period(datetime(year, 1, 1, tzinfo=UTC), datetime(year + 1, 1, 1, tzinfo=UTC))
    month = int(name) if name.isdigit() else _MONTHS.index(name) + 1
    try:
        start = datetime(year, month, int(day or 1), tzinfo=UTC)
    except ValueError:
        return None
    return Period(start, start + timedelta(days=1) if day else (start + timedelta(days=31)).replace(day=1))


class Window(Struct, frozen=True):
    now: datetime  # when the round began
    oldest: datetime
    archive: bool = False  # the operator named `oldest`: known stories end nothing, and older ones are not stored
    unseen_since: datetime | None = None  # if it reaches beyond `max_age` for the sake of a time without rounds

    def excludes_address(self, url: str) -> bool:
        period = story_period(url)
        return period is not None and period.is_before(self.oldest)

    def excludes_date(self, published: str | None) -> bool:
        """For an article's date, which may be a day alone."""
        try:
            moment = datetime.fromisoformat(published or "")
        except ValueError:
            return False
        if len(published or "") <= len("2026-03-04"):
            return moment.date() < self.oldest.date()
        return self.excludes(moment)

    def excludes(self, moment: datetime) -> bool:
        """A day that the operator names is the publisher's day, so midnight is compared in the story's own zone."""
        if self.archive and self.oldest.time() == time():
            return moment.date() < self.oldest.date()
        return moment.replace(tzinfo=moment.tzinfo or UTC) < self.oldest


def window_of(now: datetime, max_age: float, since: datetime | None) -> Window:
    return Window(now, since, archive=True) if since else Window(now, now - timedelta(seconds=max_age))


def reaching_back(window: Window, unseen_since: datetime | None) -> Window:
    """Wide enough for all that was published while the site went unread. A story may be dated before it is listed."""
    if window.archive or unseen_since is None:
        return window
    oldest = unseen_since - min((window.now - window.oldest) / 2, _LISTED_WITHIN)
    return Window(window.now, oldest, unseen_since=unseen_since) if oldest < window.oldest else window


def date_of(entry: Entry) -> datetime | None:
    for moment in (entry.published, entry.modified):
        if moment and moment.year >= _EARLIEST_YEAR:
            return moment.replace(tzinfo=moment.tzinfo or UTC)
    return None
