"""Daily figures as bars. The templates draw them."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import UTC, date, datetime, timedelta

from newsbeat.store import COUNTED_FIELDS, DayFigures
from newsbeat.web.pages._formats import counted, day, percent

_DAYS = 30
_LOWEST = 6  # so that one story beside a thousand still shows


@dataclass(frozen=True, slots=True)
class Bar:
    height: int | None  # of 100; None where there is nothing to measure
    label: str


@dataclass(frozen=True, slots=True)
class FillRate:
    field: str
    bars: list[Bar]
    latest: float  # on the last day with stories
    overall: float


def days_up_to(now: datetime) -> list[date]:
    return [now.astimezone(UTC).date() - timedelta(days=back) for back in reversed(range(_DAYS))]


def count_bars(days: Sequence[date], counts: Sequence[int]) -> list[Bar]:
    most = max(counts)
    return [
        Bar(count and _height(count / most), f"{day(each)}: {counted(count, 'story', 'stories')}")
        for each, count in zip(days, counts, strict=True)
    ]


def fill_rates(days: Sequence[date], figures: Sequence[DayFigures]) -> list[FillRate]:
    """Of one site. There are none without a story that counts."""
    judged = {each.day: each for each in figures if each.day in days and _open(each)}
    return [_fill_rate(field, days, judged) for field in COUNTED_FIELDS] if judged else []


def _fill_rate(field: str, days: Sequence[date], judged: dict[date, DayFigures]) -> FillRate:
    shares = {when: each.filled[field] / _open(each) for when, each in judged.items()}
    bars = [
        Bar(_height(shares[when]), f"{day(when)}: {percent(shares[when])} of {_open(judged[when]):,}")
        if when in shares
        else Bar(None, f"{day(when)}: no stories")
        for when in days
    ]
    overall = sum(each.filled[field] for each in judged.values()) / sum(map(_open, judged.values()))
    return FillRate(field, bars, shares[max(shares)], overall)


def _open(figures: DayFigures) -> int:
    return figures.stories - figures.paywalled


def _height(share: float) -> int:
    return max(round(100 * share), _LOWEST) if share else 0
