"""What is remembered of a site's pace."""

from dataclasses import dataclass
from datetime import datetime


@dataclass(frozen=True, slots=True, kw_only=True)
class Schedule:
    next_round: datetime | None = None  # None: at once
    failures: int = 0  # rounds in a row
