"""A site's script: checked when it is loaded, and its changes to an article checked after each call."""

import re
import warnings
from collections.abc import Callable
from dataclasses import dataclass, field
from datetime import date, datetime
from pathlib import Path
from typing import Any

from newsbeat._structs import replace
from newsbeat.errors import SettingsError
from newsbeat.records import EXTRACTED, Article


@dataclass(frozen=True, slots=True)
class Script:
    path: Path
    source: str = field(repr=False)

    def line_that_sets(self, name: str) -> int | None:
        """The line that seems to change an article's field: the last that assigns it, else the last that names it."""
        for pattern in (rf"\.{name}\s*\+?=(?!=)", rf"[.'\"]{name}\b", r"\bdef extract\b"):
            if found := list(re.finditer(pattern, self.source)):
                return self.source.count("\n", 0, found[-1].start()) + 1
        return None


class _ItemError(ValueError):
    """Its text begins with the way to the faulty part of a field, such as `[2]["url"]`."""


def checked_script(path: Path, source: str) -> Script | None:
    """None for a blank file. Raises SettingsError with the line that does not compile."""
    if not source.strip():
        return None
    try:
        with warnings.catch_warnings(action="ignore"):
            compile(source, str(path), "exec", dont_inherit=True)
    except (SyntaxError, ValueError, RecursionError, MemoryError) as error:
        line = getattr(error, "lineno", None) or source.count("\n", 0, max(source.find("\0"), 0)) + 1
        what = getattr(error, "msg", str(error)) or "it is nested too deeply"
        raise SettingsError(f"{path}: line {line} is not valid Python: {what.removesuffix('.')}.") from None
    return Script(path, source)


def changed_by_script(article: Article, record: dict[str, Any]) -> Article:
    """`record` is the article as the script left it. Raises ValueError with a field's name and what is wrong."""
    changes: dict[str, Any] = {}
    for name, before in article.to_dict().items():
        if (value := record[name]) == before or name == "sources":
            continue
        if name not in EXTRACTED:
            raise ValueError(name, f"article.{name} cannot be changed. These can: {', '.join(EXTRACTED)}")
        try:
            value = _READERS.get(name, _text)(value)
        except _ItemError as error:
            raise ValueError(name, f"article.{name}{error}") from None
        except ValueError as error:
            raise ValueError(name, f"article.{name} must be {error}, not {_shown(value)}") from None
        if value != before:
            changes[name] = value
    return replace(article, **changes, sources=article.sources | dict.fromkeys(changes, "script"))


def _text(value: object) -> str | None:
    if value is None:
        return None
    if not isinstance(value, str):
        raise ValueError("text or None")
    # No store takes half of a surrogate pair, which json.loads lets through.
    return value.encode(errors="replace").decode().replace("\0", "").strip() or None


def _texts(value: object) -> list[str]:
    if value is None:
        return []
    if not isinstance(value, list) or not all(isinstance(each, str) for each in value):
        raise ValueError("a list of texts")
    return list(filter(None, map(_text, value)))


def _links(value: object) -> list[dict[str, str | None]]:
    return [each | {"text": each["text"] or ""} for each in _objects(value, "text")]


def _images(value: object) -> list[dict[str, str | None]]:
    return _objects(value, "caption", "credit")


def _objects(value: object, *optional: str) -> list[dict[str, str | None]]:
    names = ("url", *optional)
    if not isinstance(items := [] if value is None else value, list):
        raise ValueError(f"a list of dicts with the keys {', '.join(names)}")
    return [_object(item, at, names) for at, item in enumerate(items)]


def _object(item: object, at: int, names: tuple[str, ...]) -> dict[str, str | None]:
    if not isinstance(item, dict) or "python_type" in item:
        raise _ItemError(f"[{at}] must be a dict with the keys {', '.join(names)}, not {_shown(item)}")
    for name, value in item.items():
        if name not in names:
            raise _ItemError(f"[{at}] cannot have the key {_shown(name)}. It can have: {', '.join(names)}")
        if not isinstance(value, str | None):
            raise _ItemError(f'[{at}]["{name}"] must be text or None, not {_shown(value)}')
    if not (_text(url := item.get("url")) or "").lower().startswith(("http://", "https://")):
        raise _ItemError(f'[{at}]["url"] must be a whole http(s) address, not {_shown(url)}')
    return {name: _text(item.get(name)) for name in names}


def _moment(value: object) -> str | None:
    try:
        if (text := _text(value)) is None:
            return None
        if len(text) <= len("2026-03-04"):
            return date.fromisoformat(text).isoformat()
        return datetime.fromisoformat(text).isoformat(timespec="seconds")
    except ValueError:
        raise ValueError('a datetime, a date, ISO 8601 text such as "2026-03-04T09:30:00+01:00", or None') from None


def _flag(value: object) -> bool:
    if not isinstance(value, bool):
        raise ValueError("True or False")
    return value


def _shown(value: object) -> str:
    if isinstance(value, dict):
        return f"a {value.get('python_type', 'dict')}"
    if isinstance(value, list) and (odd := [each for each in value if not isinstance(each, str)]):
        return f"a list with {_shown(odd[0])} in it"
    return text if len(text := repr(value)) <= 60 else f"{text[:60]}..."


_READERS: dict[str, Callable[[object], object]] = {
    "authors": _texts,
    "topics": _texts,
    "published": _moment,
    "modified": _moment,
    "paywalled": _flag,
    "partial": _flag,
    "links": _links,
    "images": _images,
}
