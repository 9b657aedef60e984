"""The fields of a record, as the columns of a table."""

from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import fields
from datetime import UTC, date, datetime

from newsbeat.errors import UsageError
from newsbeat.records import Article

FIELDS = tuple(each.name for each in fields(Article))
_AS_GIVEN = ("published", "modified")
TIMES = (*_AS_GIVEN, *(each.name for each in fields(Article) if each.type == datetime | None))
DAYS = tuple(f"{name}_day" for name in _AS_GIVEN)
LISTS = tuple(each.name for each in fields(Article) if each.type == list[str])


def chosen_fields(given: str | Iterable[str] | None) -> tuple[str, ...]:
    """In the order given, each once. Text has commas or spaces between the names."""
    if given is None:
        return FIELDS
    names = tuple(dict.fromkeys(given.lower().replace(",", " ").split() if isinstance(given, str) else given))
    if (wrong := next((name for name in names if name not in FIELDS), None)) is not None or not names:
        from difflib import get_close_matches

        near = get_close_matches(str(wrong), FIELDS, 1)
        advice = f'Did you mean "{near[0]}"?' if near else f"There are {', '.join(FIELDS)}."
        raise UsageError(f'There is no field "{wrong or ""}". {advice}')
    return names


def typed_columns(names: Sequence[str]) -> list[str]:
    """A day alone or a time with no zone is no instant, so the publisher's dates come as text and as days too."""
    return [name + end for name in names for end in (("", "_text", "_day") if name in _AS_GIVEN else ("",))]


def typed_value(article: Article, column: str) -> object:
    value = getattr(article, column.removesuffix("_text").removesuffix("_day"))
    return _instant(value) if column in _AS_GIVEN else _day(value) if column in DAYS else _encodable(value)


def _instant(text: str | None) -> datetime | None:
    with suppress(ValueError, OverflowError):
        moment = datetime.fromisoformat(text or "")
        return moment.astimezone(UTC) if moment.tzinfo else None
    return None


def _day(text: str | None) -> date | None:
    with suppress(ValueError):
        return datetime.fromisoformat(text or "").date()
    return None


def _encodable(value: object) -> object:
    """Arrow takes no half of a character."""
    if isinstance(value, list):
        return list(map(_encodable, value))
    return value.encode(errors="replace").decode() if isinstance(value, str) and not value.isascii() else value
