"""Which differences between two revisions are the publisher's."""

from collections.abc import Iterable

from newsbeat.records import EXTRACTED, Article

_DATES = ("published", "modified")  # a time zone or a date order changes them, and leaves their source


def incomparable(old: Article, new: Article, names: Iterable[str]) -> list[str]:
    """Those of the fields that differ, and may do so only because the revisions were read under different rules."""
    if old.rules == new.rules:
        return []
    differing = (name for name in names if name in EXTRACTED and getattr(old, name) != getattr(new, name))
    return [name for name in differing if name in _DATES or not _read_alike(old, new, name)]


def _read_alike(old: Article, new: Article, name: str) -> bool:
    return old.sources.get(name) == new.sources.get(name) != "script"
