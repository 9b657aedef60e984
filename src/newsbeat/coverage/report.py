"""What `coverage` answers, alike on the command line, in the API and in Python."""

from collections.abc import Iterator
from dataclasses import dataclass, fields
from datetime import date
from typing import TYPE_CHECKING, Any

from newsbeat._imports import import_pandas

if TYPE_CHECKING:
    import pandas

PERIODS = ("day", "week", "month")
GROUPINGS = (*PERIODS, "site", "tag", "language", "author", "topic")
NOT_YET_COLLECTED = "not_yet_collected"


@dataclass(frozen=True, slots=True, kw_only=True)
class Marks:
    """The sites that were not collected as they should be, under the names of the store's causes."""

    failing: tuple[str, ...] = ()
    losing_stories: tuple[str, ...] = ()
    no_round: tuple[str, ...] = ()
    failed_briefly: tuple[str, ...] = ()
    not_yet_collected: int = 0  # only their number, or each day of an old story would name every site


CAUSES = tuple(each.name for each in fields(Marks))  # the gravest first


@dataclass(frozen=True, slots=True, kw_only=True)
class Row(Marks):
    """One query's count for one key."""

    key: str | None  # None for the stories that lack one
    query: str
    matches: int
    total: int
    since: date | None = None  # the days of a period that were counted
    until: date | None = None

    @property
    def share(self) -> float | None:
        return self.matches / self.total if self.total else None


@dataclass(frozen=True, slots=True)
class SiteInterruption:
    site: str
    cause: str  # a field of Marks
    since: date | None  # None for the time before its first round
    until: date

    def to_dict(self) -> dict[str, Any]:
        return {each.name: _plain(getattr(self, each.name)) for each in fields(self)}


@dataclass(frozen=True, slots=True)
class SharedInterruption:
    """That of some sites at once, as when nothing ran."""

    cause: str
    since: date | None
    until: date
    sites: frozenset[str]

    @property
    def order(self) -> tuple[int, int]:
        """The gravest and latest first."""
        return CAUSES.index(self.cause), -self.until.toordinal()


@dataclass(frozen=True, slots=True, kw_only=True)
class Coverage:
    """Gives a row for each key and query. Periods come oldest first, and other keys by their number of matches."""

    by: str
    matches: dict[str, int]  # by query, with each story counted once
    total: int
    rows: list[Row]
    shared: list[SharedInterruption]  # of the chosen sites within the chosen days, in their order
    keys: int  # with those that were left without rows

    def __iter__(self) -> Iterator[Row]:
        return iter(self.rows)

    def __len__(self) -> int:
        return len(self.rows)

    @property
    def interruptions(self) -> list[SiteInterruption]:
        """The gravest and latest first."""
        found = sorted(
            ((each, site) for each in self.shared for site in each.sites), key=lambda it: (it[0].order, it[1])
        )
        return [SiteInterruption(site, each.cause, each.since, each.until) for each, site in found]

    @property
    def columns(self) -> list[str]:
        days = ["since", "until"] * (self.by in PERIODS)
        marks = [*CAUSES] * (self.by in (*PERIODS, "site", "tag"))
        return ["key", "query", "matches", "total", "share", *days, *marks]

    def records(self) -> Iterator[dict[str, Any]]:
        """The rows as JSON values."""
        columns = self.columns
        return ({name: _plain(getattr(row, name)) for name in columns} for row in self.rows)

    def to_pandas(self) -> "pandas.DataFrame":
        frame = import_pandas().DataFrame(list(self.records()), columns=self.columns)
        dtypes = {"key": "string", "query": "string", "matches": "int64", "total": "int64", "share": "float64"}
        return frame.astype(dtypes | dict.fromkeys(["since", "until"] * (self.by in PERIODS), "datetime64[s]"))


def _plain(value: object) -> object:
    if isinstance(value, float):
        return float(f"{value:.6g}")
    return value.isoformat() if isinstance(value, date) else list(value) if isinstance(value, tuple) else value
