"""schema.org data in JSON-LD: graphs, references, and JSON that is not quite JSON."""

import json
import re
from collections.abc import Iterable, Iterator
from itertools import islice
from typing import Any

from newsbeat._markup import unescape
from newsbeat.extraction._text import LONGEST_VALUE, clean

Item = dict[str, Any]

_ARTICLE = re.compile(r"Article$|Posting$|^Report$|^Review$|^Blog$", re.I).search
_WRAPPING = re.compile(
    r"^\s*+(?://|/\*)?\s*+(?:<!\[CDATA\[|<!--)\s*+(?:\*/)?|(?:(?://|/\*)\s*+)?(?:\]\]>|-->)\s*+(?:\*/)?\s*+$"
)
# Strings come first and are kept, so that only what stands between them is mended.
_SLIP = re.compile(r'("(?:[^"\\]++|\\.)*+"?|/\*(?:(?!\*/).)*+\Z)|,(?=\s*+[]},])|//[^\n]*|/\*.*?\*/', re.S)
_SINGLE_QUOTED = re.compile(r"(?<!\\)'((?:[^'\\]++|\\.)*+)'")
_BAD_ESCAPE = re.compile(r'\\(?:(["\\/bfnrt]|u[\da-fA-F]{4})|)')
_SALVAGED = re.compile(
    r'"(@type|headline|datePublished|dateModified|articleSection|articleBody)"\s*:\s*"(.*?)(?:"\s*(?=,\s*+"[@\w]++"\s*+:|\}|\n)|\Z)',
    re.S,
)
_SALVAGED_AUTHOR = re.compile(r'"author"\s*+:\s*+\[?\s*+(?:\{[^{}]{0,300}?"name"\s*:\s*)?"([^"]+)"')
_CUT = "\0"  # marks a value that runs on to the end
_MOST_TEXT = 3_000_000  # characters on one page; decoded, they may take thirty times the room
_MOST_ITEMS = 1000  # on one page, and values under one key
_MOST_KEYS = 200
_FEW = 20
_DECODER = json.JSONDecoder(strict=False)


class LinkedData:
    def __init__(self, scripts: Iterable[str], address: str) -> None:
        decoded = (value for script in _affordable(scripts) for value in _decode(script))
        self.items = list(islice((item for value in decoded for item in _top_level(value, 0)), _MOST_ITEMS))
        self._by_id: dict[str, Item] = {}
        for item in self.items:
            for each in (item, *_as_list(item.get("author")), *_as_list(item.get("publisher"))):
                if isinstance(each, dict) and isinstance(key := each.get("@id"), str):
                    known = self._by_id.get(key, {})
                    self._by_id[key] = each | known if len(each) + len(known) <= _MOST_KEYS else known
        articles = [item for item in self.items if any(map(_ARTICLE, types_of(item)))]
        own = [item for item in articles if address and address in _addresses_of(item)]
        first, own_ids = (own or articles)[:1], set(map(id, own))
        # Plug-ins describe one story several times over. An item with another headline is another story.
        self.articles = first + [
            item
            for item in articles
            if item is not first[0]
            and (id(item) in own_ids or item.get("headline") in (None, first[0].get("headline")))
        ]
        self.pages = [item for item in self.items if any(kind.endswith("Page") for kind in types_of(item))]

    def values(self, key: str, *, pages: bool = False) -> list[Any]:
        """What the story says under `key`, references looked up. With `pages`, else what its page says."""
        for item in self.articles + self.pages if pages else self.articles:
            if found := [value for value in self.within(item, key) if value not in (None, "", [], {})]:
                return found
        return []

    def within(self, item: Item, key: str) -> list[Any]:
        return [self._resolved(value) for value in _as_list(item.get(key))]

    def text(self, key: str, *, pages: bool = False) -> str:
        return next(filter(None, map(name_of, self.values(key, pages=pages))), "")

    def of_type(self, *kinds: str) -> list[Item]:
        return [item for item in self.items if any(kind.endswith(kinds) for kind in types_of(item))][:_FEW]

    def _resolved(self, value: Any) -> Any:
        if isinstance(value, dict) and isinstance(key := value.get("@id"), str):
            return self._by_id.get(key, {}) | value
        return self._by_id.get(value, value) if isinstance(value, str) else value


def types_of(item: Item) -> list[str]:
    return [kind.rpartition("/")[2] for kind in _as_list(item.get("@type")) if isinstance(kind, str)]


def name_of(value: Any) -> str:
    """A value as text, whether it is a string or a thing with a name."""
    if isinstance(value, dict):
        parts = [value.get("name") or value.get("@value")]
        parts = parts if parts[0] else [value.get("givenName"), value.get("familyName")]
        if isinstance(parts[0], list):
            return ", ".join(_cleaned(parts[0][:_FEW]))
        return " ".join(_cleaned(parts))
    return clean(str(value)[:LONGEST_VALUE]) if isinstance(value, str | int) and not isinstance(value, bool) else ""


def _cleaned(parts: list[Any]) -> Iterator[str]:
    return (clean(part[: LONGEST_VALUE // len(parts)]) for part in parts if isinstance(part, str))


def _affordable(scripts: Iterable[str]) -> Iterator[str]:
    left = _MOST_TEXT
    for script in scripts:
        if len(script) <= left:
            left -= len(script)
            yield script


def _as_list(value: Any) -> list[Any]:
    if isinstance(value, list):
        return [item for each in value for item in (each if isinstance(each, list) else [each])][:_MOST_ITEMS]
    return [] if value is None else [value]


def _addresses_of(item: Item) -> list[str]:
    page = item.get("mainEntityOfPage")
    given = (item.get("url"), item.get("@id"), page.get("@id") if isinstance(page, dict) else page)
    return [each.partition("#")[0] for each in given if isinstance(each, str)]


def _top_level(value: Any, depth: int) -> Iterator[Item]:
    for item in _as_list(value) if depth < 4 else ():
        if isinstance(item, dict):
            yield item
            yield from _top_level(item.get("@graph"), depth + 1)
            yield from _top_level(item.get("mainEntity"), depth + 1)


def _decode(script: str) -> list[Any]:
    try:
        return [_DECODER.decode(script)]
    except (ValueError, RecursionError):
        text = _WRAPPING.sub("", script)
    if "&quot;@" in text:
        text = unescape(text)
    if "'@type'" in text:
        text = _SINGLE_QUOTED.sub(lambda found: json.dumps(found[1].replace("\\'", "'")), text)
    mended = _BAD_ESCAPE.sub(lambda escape: escape[0] if escape[1] else "", text)
    return _one_after_another(_SLIP.sub(lambda found: found[1] or "", mended)) or _salvage(mended)


def _one_after_another(text: str) -> list[Any]:
    values: list[Any] = []
    while (text := text.lstrip(" \t\r\n,;")).startswith(("{", "[")) and len(values) < 50:
        try:
            value, end = _DECODER.raw_decode(text)
        except (ValueError, RecursionError):
            break
        values.append(value)
        text = text[end:]
    return values


def _salvage(text: str) -> list[Any]:
    """The main facts out of JSON that is past mending, as when a headline's quotes were not escaped."""
    item: Item = {}
    for key, value in _SALVAGED.findall(text[:200_000] + _CUT):
        if not value.endswith(_CUT) and (key != "@type" or _ARTICLE(value)):
            try:
                item.setdefault(key, _DECODER.decode('"' + re.sub(r'(?<!\\)"', r'\\"', value) + '"'))
            except ValueError:
                continue
    if author := _SALVAGED_AUTHOR.search(text):
        item["author"] = author[1]
    return [item] if "@type" in item else []
