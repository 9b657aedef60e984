"""What is remembered of a site's pace."""

from dataclasses import dataclass, field
from datetime import datetime


@dataclass(frozen=True, slots=True, kw_only=True)
class PublishRate:
    """How often a site publishes. All sums fade with age."""

    until: datetime | None = None  # it was watched up to here
    stories: tuple[float, ...] = ()  # by hour of the day in UTC
    hours: tuple[float, ...] = ()  # for how long each of those hours was watched
    lately: float = 0.0  # stories of the last hour or so
    lately_expected: float = 0.0  # how many would have been usual
    room: int = 0  # stories that its listings hold
    backlog: int = 0  # stories that were found and not yet fetched


@dataclass(frozen=True, slots=True, kw_only=True)
class Schedule:
    next_round: datetime | None = None  # under the settings of its last round; None: at once
    failures: int = 0  # rounds in a row
    rhythm: PublishRate = field(default_factory=PublishRate)
