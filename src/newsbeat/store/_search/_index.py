"""What a back end provides for searching."""

from collections.abc import Collection, Iterator
from typing import Protocol

from newsbeat.records import Article
from newsbeat.store._search._matching import Rank, Wanted, Weights


class Feed(Protocol):
    """The articles in the order of their latest change, which has a number, and in the order of their arrival."""

    def identity(self) -> str:
        """Of this store. A copy has another."""

    def head(self) -> int:
        """A number that takes in every change so far, and at or below which no other will ever appear."""

    def between(self, after: int, until: int) -> Iterator[Article]: ...

    def arrived(self, after: int, sites: Collection[str], limit: int) -> list[tuple[int, Article]]:
        """Each with the number of its arrival. With no sites, those of all."""

    def latest(self, before: int, sites: Collection[str], limit: int) -> list[tuple[int, Article | None]]:
        """As `arrived`, but backwards, and with None for one that is damaged."""

    def load(self, ids: Collection[str]) -> dict[str, Article]: ...


class Index(Protocol):
    """It follows the feed at a distance, and may give an article as it was before a change."""

    def advance(self) -> int:
        """Indexes some of what is behind, and says how many."""

    def behind(self) -> int: ...

    def unindexed(self) -> Iterator[Article]: ...

    def ranked(self, wanted: Wanted, weights: Weights, below: Rank | None, limit: int) -> list[Rank]: ...

    def arrived(self, wanted: Wanted, after: int, limit: int) -> list[tuple[int, str]]:
        """The number of arrival and the id of the next matches."""

    def latest(self, wanted: Wanted, before: int, limit: int) -> list[tuple[int, str]]:
        """As `arrived`, but backwards."""

    def count(self, wanted: Wanted, most: int) -> int: ...
