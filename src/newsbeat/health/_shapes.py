"""From a few addresses to a pattern for all that are built like them."""

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from urllib.parse import urlsplit

_ANY = "[^/?]+"
_HOST = "//[^/]+"
_SUFFIX = re.compile(r"\.[a-z]{2,5}$")
_PARTS = (  # the first that fits a whole part of a path stands for it
    (re.compile(r"\d+"), r"\d+"),
    (re.compile(r"\d{3,}[-_].+"), r"\d+[-_][^/?]+"),
    (re.compile(r".+[-_]\d{4,}"), r"[^/?]+[-_]\d+"),
)
_FIXED = re.compile(r"[a-zA-Z]+(?:[-_][a-zA-Z]+)?")
_MONTH = re.compile("jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec")
_MOST_PATTERNS = 3

Shape = tuple[str, ...]


def shape_of(url: str) -> str:
    return "".join(_parts(url))


def propose(stories: Sequence[str], others: Iterable[str]) -> list[str]:
    """Patterns that match most of `stories`, and are no wider than `others` allows."""
    groups: defaultdict[Shape, list[str]] = defaultdict(list)
    for url in stories:
        groups[tuple("word" if _is_word(part) else part for part in _parts(url))].append(url)
    largest = sorted(groups.values(), key=len, reverse=True)[:_MOST_PATTERNS]
    others = list(others)
    return [_pattern(urls, others) for urls in largest if len(urls) > 1 or urls is largest[0]]


def _pattern(urls: list[str], others: list[str]) -> str:
    columns = [sorted(set(column)) for column in zip(*map(_parts, urls), strict=True)]
    wide = "".join(each[0] if len(each) == 1 else f"/{_ANY}" for each in columns)
    named = "".join(each[0] if len(each) == 1 else f"(?:{'|'.join(each)})" for each in columns)
    wordy = re.sub(r"(.*/)\[\^/\?\]\+", r"\1[^/?]+-[^/?]+-[^/?]+", wide, count=1)  # a slug, and no section's name
    tries = [_HOST + each for each in (wide, wordy, named)]
    fitting = [each for each in tries if all(re.search(each, url) for url in urls)]
    return min(fitting or tries, key=lambda each: sum(bool(re.search(each, url)) for url in others))


def _parts(url: str) -> Shape:
    address = urlsplit(url)
    path = address.path.removesuffix("/")
    suffix = found[0] if (found := _SUFFIX.search(path)) else ""
    names = path.removesuffix(suffix).split("/")[1:]
    key = next((found[1] for pair in address.query.split("&") if (found := re.match(r"(\w+)=.*\d", pair))), None)
    parts = ["/" + _part(name, last=place == len(names) and not key) for place, name in enumerate(names, 1)]
    return (*parts, re.escape(suffix) + (rf"/?\?(?:.*&)?{key}=" if key else r"/?(?:\?|$)"))


def _part(name: str, *, last: bool) -> str:
    if general := next((general for form, general in _PARTS if form.fullmatch(name)), None):
        return general
    return name if _FIXED.fullmatch(name) and not last and not _MONTH.fullmatch(name) else _ANY if name else ""


def _is_word(part: str) -> bool:
    return part.startswith("/") and bool(_FIXED.fullmatch(part[1:]))
