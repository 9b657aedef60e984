"""What a reader of the archive asks for, and gets."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from datetime import date

from newsbeat.records import Article

COUNTED_FIELDS = ("title", "authors", "published", "topics", "body")


@dataclass(frozen=True, slots=True, kw_only=True)
class Filters:
    """An article must pass all that are given."""

    sites: tuple[str, ...] = ()  # any of them
    # The day of publication as the publisher gave it, else of first sight in UTC. Both ends are included.
    since: date | None = None
    until: date | None = None
    # A whole name, in any case and with or without accents.
    author: str | None = None
    topic: str | None = None
    language: str | None = None  # "en" takes "en-GB" too
    story: str | None = None


UNFILTERED = Filters()


@dataclass(frozen=True, slots=True)
class Results:
    articles: list[Article]
    next: str | None  # asks for the page after this one; None on the last


@dataclass(frozen=True, slots=True)
class Changes:
    articles: Iterator[Article]
    cursor: str  # to be kept only once all of `articles` is in safe hands
    more: bool = False  # whether some were left for that cursor


@dataclass(frozen=True, slots=True)
class Marked:
    text: str
    marks: tuple[tuple[int, int], ...] = ()  # slices of `text`, in order and apart


@dataclass(frozen=True, slots=True)
class DayFigures:
    """Of the stories that were first seen on one day, in UTC."""

    site: str
    day: date
    stories: int
    paywalled: int
    filled: Mapping[str, int]  # for each of COUNTED_FIELDS, among the stories that are not paywalled
