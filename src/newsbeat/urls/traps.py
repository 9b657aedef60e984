"""Addresses that a site makes without end: repeating paths, calendars, facets and session ids."""

import re
from collections import Counter

from newsbeat.text.lazy_patterns import compile_lazily

_LONGEST = 4000  # characters
_MOST_SEGMENTS = 40
_MOST_PARAMETERS = 40
_MOST_REPEATS = 3  # of one name in a path; /2012/12/12/12 has only numbers
_MOST_FAMILIES = 50_000
_NUMBER = compile_lazily(r"\d+")
_CALENDAR = compile_lazily(
    r"[?&](?:[\w-]*[_-])?(?:year|month|week|day|date|jahr|monat|cal\w*|y|m|ym)=|/(?:\w+-)?(?:calend|kalend|agenda)|"
    r"/\d{4}[/-]\d\d?(?:[/-]\d\d?)?/?$",
    re.I,
)
_ONE_THING = compile_lazily(
    r"(?:^|&)(?:(?:p|t|no|nr|\w*id|article|story)=\d{1,12}(?:&|$)|(?:article|story|news)?_?id=)", re.I
)
_SESSION = compile_lazily(
    r"((?:^|[&;])(?!(?:article|story|news)?_?id=)[\w-]+=)(?=[a-z_-]*\d)[\da-z]{16,}(?=[&;]|$)", re.I
)
_FACET_IN_PATH = compile_lazily(r"/(?:filters?|facets?)[/_-]|/[^/=]+=[^/]", re.I)


def is_overgrown(url: str) -> bool:
    """As a wrong relative link makes it, by adding to it on every page."""
    if len(url) > _LONGEST or url.count("&") >= _MOST_PARAMETERS:
        return True
    if url.count("/") <= _MOST_REPEATS + 2:
        return False
    segments = url.partition("?")[0].split("/")[3:]
    if len(segments) <= _MOST_SEGMENTS and len(segments) - len(set(segments)) < _MOST_REPEATS:
        return False
    names = Counter(segment for segment in segments if not segment.isdigit())
    return len(segments) > _MOST_SEGMENTS or max(names.values(), default=0) > _MOST_REPEATS


def family_of(url: str) -> str | None:
    """What the addresses of one possible trap have in common. None for an ordinary address."""
    page, _, query = url.partition("?")
    start = url.index("/", 8)
    if _CALENDAR.search(url, start):
        return page[:start] + _NUMBER.sub("#", page[start:]).partition("#")[0]
    if query and _SESSION.search(query):
        return page + "?" + _SESSION.sub(r"\1", query)
    if "&" in query and not _ONE_THING.search(query):
        return page
    if facet := _FACET_IN_PATH.search(page, start):
        return page[: facet.start() + 1]
    return None


class TrapWatch:
    """A family whose pages lead to nothing new but more of the family is left after `limit` of them."""

    def __init__(self, limit: int) -> None:
        self._limit = limit
        self._barren: dict[str, int] = {}  # pages in a row, by family

    def note(self, family: str, *, fruitful: bool) -> None:
        if fruitful:
            self._barren.pop(family, None)
        elif family in self._barren or len(self._barren) < _MOST_FAMILIES:
            self._barren[family] = self._barren.get(family, 0) + 1

    def is_spent(self, url: str) -> bool:
        return bool(self._barren) and self._barren.get(family_of(url) or "", 0) >= self._limit
