"""How far the repair of a site has come."""

from dataclasses import dataclass
from datetime import datetime

from newsbeat.records import Lesson


@dataclass(frozen=True, slots=True, kw_only=True)
class Repairs:
    settled: datetime | None = None  # the stories fetched up to here were looked at for a change of layout
    broke: datetime | None = None  # the first fetch in a layout that is still misread
    tries: int = 0  # in a row, that repaired nothing or not all
    next_try: datetime | None = None
    rules: str = ""  # their version at the last try
    backfill: datetime | None = None  # the stories fetched from here on are still to be extracted again
    undone: tuple[Lesson, ...] = ()  # by the operator; they are not learnt again
