"""The span of time that an address names, as in /2026/03/ferry or sitemap.xml?yyyy=2026&mm=03."""

import re
from datetime import UTC, datetime, timedelta
from typing import NamedTuple

ZONE_SLACK = timedelta(hours=14)  # the publisher's day may begin this much sooner or later than UTC's

_MONTHS = "jan feb mar apr may jun jul aug sep oct nov dec".split()
_YEAR, _MONTH, _DAY = r"(?P<y>199\d|20\d\d)", r"(?P<m>1[0-2]|0?[1-9])", r"(?P<d>3[01]|[12]\d|0?[1-9])"
_NAMED_MONTH = rf"(?P<m>{'|'.join(_MONTHS)})(?:uary|ruary|ch|il|e|y|ust|tember|ober|ember)?(?![a-z])"
_IN_STORY = [
    re.compile(rf"/{_YEAR}/{month}/(?:{_DAY}/)?") for month in (_MONTH, _NAMED_MONTH)
] + [re.compile(rf"/{_YEAR}-{_MONTH}-{_DAY}/")]  # fmt: skip
_IN_SITEMAP = [
    re.compile(rf"(?<!\d){pattern}(?!\d)")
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
    re.compile(rf"[?&](?:{names})={value}(?!\d)")
    for names, value in (("y+|year|jahr", _YEAR), ("m+|month|monat", _MONTH), ("d+|day", _DAY))
]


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
