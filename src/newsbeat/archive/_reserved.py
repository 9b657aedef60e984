"""Chooses articles by their publishers' wishes."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Self

from newsbeat.errors import UsageError
from newsbeat.records import RESERVATIONS, Article


@dataclass(frozen=True, slots=True)
class Reserved:
    without: frozenset[str]
    only: frozenset[str]

    @classmethod
    def named(cls, without: Iterable[str], only: Iterable[str]) -> Self:
        """Each text has commas between its names."""
        return cls(_names(without), _names(only))

    def __bool__(self) -> bool:
        return bool(self.without or self.only)

    def among(self, articles: Iterable[Article]) -> Iterator[Article]:
        allowed = (each for each in articles if self.without.isdisjoint(each.reservations))
        return (each for each in allowed if not self.only or not self.only.isdisjoint(each.reservations))


def _names(texts: Iterable[str]) -> frozenset[str]:
    names = {name.strip() for text in texts for name in text.lower().split(",")}
    if wrong := sorted(names - {*RESERVATIONS, "any"}):
        raise UsageError(f'There is no reservation "{wrong[0]}". There are {", ".join(RESERVATIONS)}, and "any".')
    return frozenset(RESERVATIONS if "any" in names else names)
