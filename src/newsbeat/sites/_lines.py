"""Finds the line on which a value is written, which tomllib does not tell."""

import tomllib
from bisect import bisect_left
from contextlib import suppress
from typing import Any

from newsbeat.sites._letter_case import loads

Place = tuple[str | int, ...]  # the keys and list positions that lead to a value

# What may be open at the end of a line: lists, the inline tables around them, and a long string within them.
_ENDINGS = [
    quotes + brackets for quotes in ("", '"""', "'''") for brackets in ("", "]", "}", "]}", "]]", "}}", "]}}", "]}]")
]


def line_of(place: Place, text: str) -> int:
    """The least number of lines that hold the value. `text` must be valid TOML."""
    lines = text.split("\n")
    return 1 + bisect_left(range(1, len(lines)), True, key=lambda count: holds(_beginning(lines, count), place))


def holds(value: Any, place: Place) -> bool:
    try:
        for step in place:
            value = value[step]
    except (LookupError, TypeError):
        return False
    return True


def _beginning(lines: list[str], count: int) -> dict[str, Any]:
    """What the first lines say, once whatever they leave open is closed."""
    for end in range(count, len(lines) + 1):
        for ending in _ENDINGS:
            with suppress(tomllib.TOMLDecodeError):
                return loads("\n".join([*lines[:end], ending]))
    return {}
