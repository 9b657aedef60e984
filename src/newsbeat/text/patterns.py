"""Searches with a regular expression that a person wrote, which may take for ever on the wrong text."""

import re
from functools import lru_cache
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    import regex

TIME_LIMIT = 0.05  # seconds; a sound pattern needs some microseconds
MOST_UNROLLED = 20_000  # each takes about 300 bytes

_PIECE = re.compile(r"\{(\d+)(?:,\d*)?\}|\\.|\[\^?\]?(?:\\.|[^\]\\])*\]|\S", re.S)


def search(pattern: str, text: str, seconds: float = TIME_LIMIT) -> "regex.Match[str] | None":
    """Raises TimeoutError. The standard library's search cannot be stopped."""
    return _compiled(pattern).search(text, timeout=seconds)


def unrolled_size(pattern: str) -> int:
    """About how many parts a valid pattern is compiled to. `regex` writes each repeat out, with no limit of time."""
    groups, last = [0], 0
    for piece in _PIECE.finditer(pattern):
        if piece[0] == "(":
            groups.append(0)
        elif piece[1]:
            groups[-1] += last * max(int(piece[1]) - 1, 0)
        else:
            last = groups.pop() if piece[0] == ")" and groups[1:] else 1
            groups[-1] += last
    return sum(groups)


@lru_cache(4096)
def _compiled(pattern: str) -> "regex.Pattern[str]":
    import regex

    return regex.compile(pattern)
