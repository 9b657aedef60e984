"""Reads a date in a stated format, such as "%d.%m.%y", and finds the formats in which a text shows a known date."""

import re
from collections.abc import Iterator
from datetime import datetime, time
from functools import lru_cache
from itertools import islice

from newsbeat.extraction.dates._days import (
    day_of,
    month_number,
)
from newsbeat.extraction.dates._moment import Conventions, Moment
from newsbeat.extraction.dates._parsing import plain

_MONTH_NAME = r"[^\W\d_]{1,20}+(?: (?:ال[^\W\d_]{1,9}|ماه))?"
# What each directive matches, and the part of a date that it gives.
_DIRECTIVES = {
    "Y": (r"(?:1[3-9]|2\d)\d\d|1\d\d", "year"), "y": (r"\d\d", "year"),
    "m": (r"\d\d?", "month"), "d": (r"\d\d?", "day"),
    "H": (r"\d\d?", "hour"), "I": (r"\d\d?", "hour"), "M": (r"\d\d", "minute"), "S": (r"\d\d", "second"),
    "B": (_MONTH_NAME, "month"), "b": (_MONTH_NAME, "month"), "p": (r"[ap]\.?m\b\.?", "half"),
}  # fmt: skip
_PART = re.compile(r"%.?|\s+|.", re.S)
_TOKEN = re.compile(r"[0-9]+|[ap]\.?m\b\.?|[^\W\d_]+|.", re.I)
_MOST_TOKENS = 40
_MOST_FORMATS = 12


@lru_cache(256)
def format_pattern(form: str) -> re.Pattern[str]:
    """Raises ValueError for what is no format."""
    pieces, parts = [], []
    for piece in _PART.findall(form):
        if piece[0] != "%" or piece == "%%":
            pieces.append(r"\s*" if piece.isspace() else re.escape(piece[-1]))
        elif piece[1:] not in _DIRECTIVES:
            raise ValueError(f"{piece} is not one of {' '.join('%' + name for name in _DIRECTIVES)}.")
        else:
            shape, part = _DIRECTIVES[piece[1]]
            pieces.append(f"(?P<{part}>{shape})")
            parts.append(part)
    if len(parts) > len(set(parts)) or not {"year", "month", "day"} <= set(parts):
        raise ValueError('it must be "DMY", "MDY" or "YMD", or name the day, month and year once, as "%d.%m.%y" does.')
    return re.compile(rf"(?<!\d){''.join(pieces)}(?!\d)", re.I)


def read_format(text: str, form: str, conventions: Conventions) -> Moment | None:
    """The first date of this format in `text`."""
    for found in format_pattern(form).finditer(plain(text, len(text))):
        parts = found.groupdict()
        if (day := day_of(parts["year"], parts["month"], parts["day"], conventions)) is None:
            continue
        hour, minute, second = (int(parts.get(name, 0)) for name in ("hour", "minute", "second"))
        if half := parts.get("half"):
            hour = hour % 12 + 12 * (half[0] in "pP")
        try:
            value = datetime.combine(day.value, time(hour, minute, second))
        except ValueError:
            continue
        moment = Moment(value.replace(tzinfo=conventions.zone), True) if "hour" in parts else Moment(value, False)
        if moment.is_plausible(conventions.now):
            return moment
    return None


def formats_showing(known: datetime, text: str, conventions: Conventions) -> list[str]:
    """The formats in which `text` holds this date, those that tell the most first."""
    tokens, formats = _TOKEN.findall(plain(text))[:_MOST_TOKENS], set[str]()
    shown = {name: f"{known:%{name}}" for name in "YymdHIMS"}
    words = {token: name for token in tokens if (name := _directive_of_word(token, known, conventions))}
    for start, token in enumerate(tokens):
        if token.isdigit() or words.get(token) == "B":
            formats.update(islice(_formats(tokens[start:], "", frozenset(), shown, words), 4 * _MOST_FORMATS))
    return sorted(formats, key=lambda form: (-form.count("%"), "%I" in form, len(form), form))[:_MOST_FORMATS]


def _directive_of_word(token: str, known: datetime, conventions: Conventions) -> str | None:
    if token.lower().replace(".", "") in ("am", "pm"):
        return "p"
    return "B" if token.isalpha() and month_number(token, conventions.language) == known.month else None


def _formats(
    tokens: list[str], form: str, used: frozenset[str], shown: dict[str, str], words: dict[str, str]
) -> Iterator[str]:
    """Each way to go on from `form`. Every number must be a part of the date."""
    whole = {"year", "month", "day"} <= used and ("hour" in used) == ("minute" in used)
    if whole and form[-2] == "%" and ("%I" in form) == ("half" in used) and ("second" not in used or "hour" in used):
        yield form
    if not tokens:
        return
    token, rest = tokens[0], tokens[1:]
    if token == shown["Y"] and "year" not in used:  # and not the hour 20 before a short year
        yield from _formats(rest, f"{form}%Y", used | {"year"}, shown, words)
    elif token.isdigit():
        for name, text in shown.items():
            part = _DIRECTIVES[name][1]
            unpadded = name in "mdHI" and token == text.lstrip("0")
            if part not in used and (unpadded or token.startswith(text)):
                more = [token[len(text) :]] if len(token) > len(text) else []
                yield from _formats(more + rest, f"{form}%{name}", used | {part}, shown, words)
    elif (name := words.get(token, "")) and _DIRECTIVES[name][1] not in used:
        yield from _formats(rest, f"{form}%{name}", used | {_DIRECTIVES[name][1]}, shown, words)
    elif token != "%":
        yield from _formats(rest, form + token, used, shown, words)
