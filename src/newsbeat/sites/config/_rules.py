"""A site's rules: the patterns under [links], and the selectors under [fields], which are also written as TOML."""

import re
from collections.abc import Callable
from dataclasses import dataclass, field, fields
from typing import Any
from urllib.parse import unquote

from newsbeat import extraction
from newsbeat.records import Rule
from newsbeat.sites.config._toml import quoted
from newsbeat.sites.config._values import closest, flag, pattern, selector, text
from newsbeat.text.patterns import TIME_LIMIT, search

Patterns = tuple[re.Pattern[str], ...]

_MAX_TIMEOUTS = 3  # addresses on which a pattern may use up its time, before it gets far less
_SHORT_LIMIT = TIME_LIMIT / 50

_ONLY_FOR = {"format": "published", "utc": "published", "plus": "topics"}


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
        variants = (url, unquote(url)) if "%" in url else (url,)
        return any(self._end(each.pattern, text) is not None for each in patterns for text in variants)

    def _end(self, pattern: str, url: str) -> int | None:
        in_full = len(self._slow.get(pattern, ())) < _MAX_TIMEOUTS
        try:
            found = search(pattern, url, TIME_LIMIT if in_full else _SHORT_LIMIT)
        except TimeoutError:
            self._slow.setdefault(pattern, []).extend([url] * in_full)
            return None
        return found.end() if found else None


def _date_format(value: object) -> str:
    if (order := text(value).strip().upper()) in extraction.DATE_ORDERS:
        return order
    extraction.format_pattern(text(value))
    return text(value)


_RULE_KEYS: dict[str, Callable[[object], Any]] = {
    "css": selector,
    "without": selector,
    "attribute": lambda value: text(value).strip().lower(),
    "match": lambda value: pattern(value).pattern,
    "plus": selector,
    "format": _date_format,
    "utc": flag,
}


def rule_for(field: str) -> Callable[[object], str | Rule]:
    return lambda value: _rule_table(field, value) if isinstance(value, dict) else selector(value)


def _rule_table(field: str, table: dict[str, object]) -> Rule:
    values = {}
    for key, value in table.items():
        if key not in _RULE_KEYS:
            advice = (
                f'Did you mean "{near}"?'
                if (near := closest(key, _RULE_KEYS))
                else f"A rule has {', '.join(_RULE_KEYS)}."
            )
            raise ValueError(f'unknown key "{key}". {advice}')
        if _ONLY_FOR.get(key, field) != field:
            raise ValueError(f'"{key}" is only for "{_ONLY_FOR[key]}".')
        try:
            values[key] = _RULE_KEYS[key](value)
        except ValueError as error:
            raise ValueError(f'"{key}": {error}') from None
    if "css" not in values:
        raise ValueError('"css" is missing. A rule looks like { css = ".byline", without = ".role" }')
    return Rule(**values)


def rule_as_toml(rule: Rule) -> str:
    if rule == Rule(rule.css):
        return quoted(rule.css)
    given = ((each.name, getattr(rule, each.name)) for each in fields(rule))
    return (
        "{ "
        + ", ".join(f"{key} = {'true' if value is True else quoted(value)}" for key, value in given if value)
        + " }"
    )
