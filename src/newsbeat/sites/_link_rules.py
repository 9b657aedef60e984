"""The [links] of a site."""

import re
from dataclasses import dataclass, field
from urllib.parse import unquote

from newsbeat.text.patterns import TIME_LIMIT, search

Patterns = tuple[re.Pattern[str], ...]

_PATIENCE = 3  # addresses on which a pattern may use up its time, before it gets far less
_SHORT_LIMIT = TIME_LIMIT / 50


@dataclass(frozen=True, slots=True)
class LinkRules:
    articles: Patterns = ()
    follow: Patterns = ()
    ignore: Patterns = ()
    _slow: dict[str, list[str]] = field(default_factory=dict, compare=False, repr=False)  # addresses, by pattern

    def is_article(self, url: str) -> bool:
        return bool(self.articles) and self._matches(self.articles, url)

    def follows(self, url: str) -> bool:
        return bool(self.follow) and self._matches(self.follow, url)

    def is_followed_in_full(self, url: str) -> bool:
        """Whether a `follow` pattern matches up to the address's end."""
        return any(
            (end := self._end(each.pattern, url)) is not None and not url[end:].strip("/") for each in self.follow
        )

    def ignores(self, url: str) -> bool:
        return bool(self.ignore) and self._matches(self.ignore, url)

    def take_slow(self) -> dict[str, str]:
        """The patterns that ran out of time since the last call, each with an address. That counted as no match."""
        slow = {pattern: urls[0] for pattern, urls in self._slow.items()}
        self._slow.clear()
        return slow

    def _matches(self, patterns: Patterns, url: str) -> bool:
        """An address is searched both as it is sent and as a browser shows it."""
        spellings = (url, unquote(url)) if "%" in url else (url,)
        return any(self._end(each.pattern, text) is not None for each in patterns for text in spellings)

    def _end(self, pattern: str, url: str) -> int | None:
        patient = len(self._slow.get(pattern, ())) < _PATIENCE
        try:
            found = search(pattern, url, TIME_LIMIT if patient else _SHORT_LIMIT)
        except TimeoutError:
            self._slow.setdefault(pattern, []).extend([url] * patient)
            return None
        return found.end() if found else None
