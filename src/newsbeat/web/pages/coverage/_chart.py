"""Coverage as bars on a scale. Places and sizes are in percent, so that a chart fits any width and its text stays."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import date
from itertools import count, groupby

from newsbeat.coverage.periods import period_of
from newsbeat.coverage.report import Coverage, Row
from newsbeat.coverage.wording import causes_of, marks_in_words, share_in_words
from newsbeat.web.pages._formats import counted, day
from newsbeat.web.pages.coverage._links import StoryLinks

_MOST_STEPS = 4  # of a scale
_SMALLEST = 1.2  # percent, so that one story beside a thousand still shows
_MOST_LABELS = 4  # under the bars on a phone; a desk has one more between each two


@dataclass(frozen=True, slots=True)
class Bar:
    matches: int
    share: str
    size: float
    link: str  # empty without a match
    figures: str


@dataclass(frozen=True, slots=True)
class Group:
    """The bars of one key, one for each query."""

    row: Row  # the first query's
    label: str
    bars: list[Bar]
    cause: str  # of its gravest mark, if any
    marks: str


@dataclass(frozen=True, slots=True)
class Tick:
    at: float
    label: str
    is_minor: bool = False


@dataclass(frozen=True, slots=True)
class Band:
    """Periods in a row whose gravest mark is the same."""

    at: float
    width: float
    cause: str


@dataclass(frozen=True, slots=True)
class Chart:
    by: str
    groups: list[Group]
    scale: list[Tick]

    @property
    def bands(self) -> Iterator[Band]:
        at, width = 0, 100 / len(self.groups)
        for cause, alike in groupby(self.groups, lambda group: group.cause):
            length = len(list(alike))
            if cause:
                yield Band(round(at * width, 3), round(length * width, 3), cause)
            at += length

    @property
    def days(self) -> list[Tick]:
        """The labels under a chart over time."""
        starts, size = [each.row.since or date.min for each in self.groups], len(self.groups)
        has_years = self.by == "month" or (starts[-1] - starts[0]).days > 366
        most = _MOST_LABELS - has_years
        step = -(-size // (2 * most))
        return [
            Tick(
                round(100 * (at + 0.5) / size, 3),
                f"{starts[at]:%b} {starts[at].year}" if has_years else day(starts[at]),
                size > most and number % 2 == 1,
            )
            for number, at in enumerate(range(step // 2, size, step))
        ]


def chart_of(coverage: Coverage, links: StoryLinks, *, by_share: bool) -> Chart:
    def value_of(row: Row) -> float:
        return (row.share or 0) if by_share else row.matches

    top, scale = _scale(max(map(value_of, coverage), default=0), by_share=by_share)

    def bar(row: Row) -> Bar:
        share, stories = share_in_words(row.matches, row.total), counted(row.total, "story", "stories")
        figures = f"{row.matches:,} of {stories} ({share})" if row.query and row.total else stories
        if not row.matches:
            return Bar(0, share, 0, "", figures)
        return Bar(row.matches, share, round(max(100 * value_of(row) / top, _SMALLEST), 2), links.of(row), figures)

    def group(rows: Sequence[Row]) -> Group:
        row, by = rows[0], coverage.by
        return Group(
            row, _label(row, by), list(map(bar, rows)), next(iter(causes_of(row)), ""), marks_in_words(row, by)
        )

    queries = len(coverage.matches)
    return Chart(
        coverage.by, [group(coverage.rows[at : at + queries]) for at in range(0, len(coverage), queries)], scale
    )


def days_in_words(first: date, last: date) -> str:
    end = f"{day(last)} {last.year}"
    if first == last:
        return end
    return f"{day(first)} {first.year} to {end}" if first.year != last.year else f"{day(first)} to {end}"


def _label(row: Row, by: str) -> str:
    if row.since and row.until:
        is_whole_month = by == "month" and row.until == period_of(row.since, by).last and row.since.day == 1
        return f"{row.since:%B} {row.since.year}" if is_whole_month else days_in_words(row.since, row.until)
    return row.key or f"(no {by})"


def _scale(largest: float, *, by_share: bool) -> tuple[float, list[Tick]]:
    """Its top, and its ticks in round steps from 0."""
    unit = 10_000 if by_share else 1  # the finest step of a share is 0.01%
    reach = largest * unit or unit
    steps = (digit * 10**power for power in count() for digit in (1, 2, 5))
    step = 2500 if by_share and reach > 8000 else next(each for each in steps if each * _MOST_STEPS >= reach)
    top = int(-(-reach // step)) * step
    ticks = [
        Tick(round(100 * at / top, 2), f"{at / 100:g}%" if by_share else _short(at)) for at in range(0, top + 1, step)
    ]
    return top / unit, ticks


def _short(number: int) -> str:
    return f"{number / 1e6:g}M" if number >= 1e6 else f"{number / 1e3:g}k" if number >= 1e4 else f"{number:,}"
