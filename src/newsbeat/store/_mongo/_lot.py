"""Reads about many sites in few round trips."""

from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping
from itertools import islice
from typing import Any

from newsbeat.store._damage import T

_SIZE = 500


def lots_of(names: Iterable[str]) -> Iterator[list[str]]:
    left = iter(names)
    while lot := list(islice(left, _SIZE)):
        yield lot


class Lot:
    """The sites that a loop is going through. A question about one of them is asked for all, once."""

    def __init__(self) -> None:
        self._names: frozenset[str] = frozenset()
        self._answers: dict[Hashable, Mapping[str, Any]] = {}

    def through(self, names: Iterable[str]) -> Iterator[str]:
        try:
            for lot in lots_of(names):
                self._names, self._answers = frozenset(lot), {}
                yield from lot
        finally:
            self._names, self._answers = frozenset(), {}

    def answer(self, question: Hashable, name: str, ask: Callable[[list[str]], Mapping[str, T]]) -> T | None:
        if name not in self._names:
            return ask([name]).get(name)
        if question not in self._answers:
            self._answers[question] = ask(list(self._names))
        return self._answers[question].get(name)
