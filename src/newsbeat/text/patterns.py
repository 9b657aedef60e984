"""Searches with a regular expression that a person wrote, which may take for ever on the wrong text."""

from functools import lru_cache
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    import regex

TIME_LIMIT = 0.05  # seconds; a sound pattern needs some microseconds


def search(pattern: str, text: str, seconds: float = TIME_LIMIT) -> "regex.Match[str] | None":
    """Raises TimeoutError. The standard library's search cannot be stopped."""
    return _compiled(pattern).search(text, timeout=seconds)


@lru_cache(4096)
def _compiled(pattern: str) -> "regex.Pattern[str]":
    import regex

    return regex.compile(pattern)
