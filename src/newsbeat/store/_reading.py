"""The reading side of the interface: search, cursors and figures, and the deletion that must keep them right."""

from collections.abc import Callable, Collection, Iterator
from datetime import date
from typing import Protocol

from newsbeat.records import Article
from newsbeat.store._reading_records import UNFILTERED, Changes, DayFigures, Filters, Results


class Search(Protocol):
    """Any text is a query, and an empty one matches all. Each answer takes in all that was stored before the call."""

    def find(
        self,
        query: str = "",
        filters: Filters = UNFILTERED,
        *,
        newest: bool = False,
        limit: int = 20,
        after: str | None = None,
    ) -> Results:
        """One page, best or newest first. Raises UsageError if `after` is not a `next` of the same search."""

    def count(self, query: str = "", filters: Filters = UNFILTERED, *, most: int = 10_000) -> int:
        """The number of matches, or `most` if there are more."""

    def each(self, query: str = "", filters: Filters = UNFILTERED) -> Iterator[Article]:
        """Every match in the order of arrival, in constant memory. The store may be written to meanwhile."""

    def latest(
        self, query: str = "", filters: Filters = UNFILTERED, *, after: str | None = None
    ) -> Iterator[tuple[Article, str]]:
        """Every match, the last to arrive first, in constant memory. Each has the `after` that gives those behind it.

        Raises UsageError if `after` is not one of the same search.
        """

    def changes(
        self, cursor: str | None, query: str = "", filters: Filters = UNFILTERED, *, most: int | None = None
    ) -> Changes:
        """The matches that are new or changed since `cursor`, each once, in constant memory. None gives all.

        New `rules` or `sources` alone, for the same values, are no change. `most` looks at only so many changes.
        What is written meanwhile comes now or under the next cursor. Raises UsageError for another store's cursor.
        """

    def catch_up(self, most: int | None = None, on_progress: Callable[[int], None] | None = None) -> bool:
        """Indexes what is new or changed, or about `most` of it, and reports how many it has done so far.

        False if some is left, or if the store cannot be written to now. Answers are right either way, only slower.
        """

    def behind(self) -> int:
        """About how many articles wait to be indexed."""


class Figures(Protocol):
    def days(self, since: date, site: str | None = None) -> list[DayFigures]:
        """By site, then by day. A day without stories is left out."""


class Pruning(Protocol):
    def count_pages(self, ids: Collection[str]) -> dict[str, int]:
        """For each of these articles that has any."""

    def spare(self) -> int | None:
        """The bytes that are free within the store's file. None if a server sees to its own space."""

    def shrink(self) -> int:
        """Gives them back to the disk, and says how many. Writers wait meanwhile."""

    def drop_pages(self, ids: Collection[str]) -> int:
        """Of every revision of these articles. Gives the number of pages."""

    def drop_articles(self, ids: Collection[str]) -> int:
        """With their revisions, pages and index entries. Their links stay `stored`, and are not rechecked."""
