"""How far the repair of a site has come."""

from dataclasses import dataclass
from datetime import datetime

from newsbeat.records import LearntRule


@dataclass(frozen=True, slots=True, kw_only=True)
class Repairs:
    settled: datetime | None = None  # the stories fetched up to here were looked at for a change of layout
    layout: datetime | None = None  # the first fetch in the layout that was examined last
    vain: int = 0  # changes in a row that turned out to break nothing
    next_look: datetime | None = None
    broke: datetime | None = None  # since when a field is misread
    tries: int = 0  # in a row, that left one so
    next_try: datetime | None = None
    rules: str = ""  # their version at the last try
    backfill: datetime | None = None  # the stories fetched from here on are still to be extracted again
    undone: tuple[LearntRule, ...] = ()  # by the operator
