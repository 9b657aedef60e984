"""A digest's cron line as people choose and read it: hourly, daily at a time, or weekly."""

import re
from dataclasses import dataclass
from typing import Self

from newsbeat.errors import UsageError

AT_ONCE = "at once"
DAYS = {
    "mon": "Monday", "tue": "Tuesday", "wed": "Wednesday", "thu": "Thursday", "fri": "Friday", "sat": "Saturday",
    "sun": "Sunday",
}  # fmt: skip

_PLAIN_LINE = re.compile(rf"([0-5]?[0-9]) ([01]?[0-9]|2[0-3]) \* \* (\*|[0-7]|{'|'.join(DAYS)})").fullmatch
_TIME = re.compile(r"([01]?[0-9]|2[0-3])[:.]([0-5][0-9])(?::00)?").fullmatch


@dataclass(frozen=True, slots=True)
class DigestTime:
    """Of `time`, `day` and `line`, only what its kind needs counts."""

    kind: str = "once"  # or "hourly", "daily", "weekly" or "cron"
    time: str = "07:00"
    day: str = "mon"
    line: str = ""

    @classmethod
    def of(cls, line: str | None) -> Self:
        if line is None:
            return cls()
        if line == "0 * * * *":
            return cls("hourly")
        if not (found := _PLAIN_LINE(line.lower())):
            return cls("cron", line=line)
        time, day = f"{int(found[2]):02}:{int(found[1]):02}", found[3]
        return cls("daily", time) if day == "*" else cls("weekly", time, day if day in DAYS else [*DAYS][int(day) - 1])

    def as_written(self) -> str:
        """For `when` in a file. Raises UsageError."""
        if self.kind in ("once", "hourly"):
            return AT_ONCE if self.kind == "once" else "hourly"
        if self.kind == "cron":
            return self.line.strip()
        if self.kind not in ("daily", "weekly") or self.day not in DAYS:
            raise UsageError("Choose when the messages are sent.")
        if not (found := _TIME(self.time.strip())):
            raise UsageError("Give the digest's time of day, such as 07:00 or 18:30.")
        hour, minute = int(found[1]), int(found[2])
        return f"{hour:02}:{minute:02}" if self.kind == "daily" else f"{minute} {hour} * * {self.day}"

    def __str__(self) -> str:
        return {
            "once": AT_ONCE,
            "hourly": "every hour",
            "daily": f"daily at {self.time}",
            "weekly": f"every {DAYS.get(self.day)} at {self.time}",
        }.get(self.kind, f"by the cron line {self.line}")
