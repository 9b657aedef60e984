"""The pages of a list whose length is known."""

from dataclasses import dataclass
from math import ceil
from typing import Self

ON_A_PAGE = 50


@dataclass(frozen=True, slots=True)
class Paging:
    number: int  # from 1
    pages: int

    @classmethod
    def of(cls, items: int, asked: int) -> Self:
        """The nearest page that there is, since the list may have shrunk."""
        pages = max(1, ceil(items / ON_A_PAGE))
        return cls(min(max(asked, 1), pages), pages)

    @property
    def start(self) -> int:
        return (self.number - 1) * ON_A_PAGE

    @property
    def stop(self) -> int:
        return self.number * ON_A_PAGE
