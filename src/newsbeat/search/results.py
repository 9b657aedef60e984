"""What a search gives."""

from collections.abc import Iterator
from dataclasses import dataclass, field

from newsbeat.records import Article


@dataclass(frozen=True, slots=True)
class Copies:
    """The matches that are one story."""

    count: int  # with the one that is shown
    sites: tuple[str, ...]  # in the order in which they published it
    first_site: str  # of all that the archive has the story from, even if the search leaves that one out


@dataclass(frozen=True, slots=True)
class Results:
    articles: list[Article]
    next: str | None  # asks for the page after this one; None on the last
    copies: dict[str, Copies] = field(default_factory=dict)  # by id, for each article of a collapsed page


@dataclass(frozen=True, slots=True, kw_only=True)
class NumberedResults(Results):
    number: int  # from 1
    previous: str | None


@dataclass(frozen=True, slots=True)
class Changes:
    articles: Iterator[Article]
    cursor: str  # to be kept only once all of `articles` is in safe hands
    more: bool = False  # whether some were left for that cursor
