"""Decodes a page's JSON-LD scripts, which are often not quite JSON."""

import json
import re
from collections.abc import Iterable, Iterator
from typing import Any

from newsbeat.markup import unescape

ARTICLE_TYPE = re.compile(r"Article$|Posting$|^Report$|^Review$|^Blog$", re.I).search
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
_LONG_KEY = re.compile(r'"(?:schema:|https?://schema\.org/)(\w++"\s*+:)')
_DECODER = json.JSONDecoder(strict=False)


def decoded(scripts: Iterable[str]) -> Iterator[Any]:
    """A key such as "schema:author" comes as "author"."""
    return (value for script in _affordable(scripts) for value in _decode(_LONG_KEY.sub(r'"\1', script)))


def _affordable(scripts: Iterable[str]) -> Iterator[str]:
    left = _MOST_TEXT
    for script in scripts:
        if len(script) <= left:
            left -= len(script)
            yield script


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
    item: dict[str, Any] = {}
    for key, value in _SALVAGED.findall(text[:200_000] + _CUT):
        if not value.endswith(_CUT) and (key != "@type" or ARTICLE_TYPE(value)):
            try:
                item.setdefault(key, _DECODER.decode('"' + re.sub(r'(?<!\\)"', r'\\"', value) + '"'))
            except ValueError:
                continue
    if author := _SALVAGED_AUTHOR.search(text):
        item["author"] = author[1]
    return [item] if "@type" in item else []
