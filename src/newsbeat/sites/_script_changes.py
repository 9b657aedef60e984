"""Checks what a script did to an article, before any of it is believed."""

from collections.abc import Callable
from dataclasses import replace
from datetime import date, datetime
from typing import Any

from newsbeat.records import EXTRACTED, Article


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
}
