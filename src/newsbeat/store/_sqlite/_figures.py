from datetime import date

from newsbeat.store._reading_records import COUNTED_FIELDS, DayFigures
from newsbeat.store._sqlite._database import Database

_SELECT = f"""SELECT site, day, stories, paywalled, {", ".join(COUNTED_FIELDS)}
    FROM totals CROSS JOIN figures USING (site) WHERE day >= ? AND stories"""


class SqliteFigures:
    def __init__(self, database: Database) -> None:
        self._database = database

    def days(self, since: date, site: str | None = None) -> list[DayFigures]:
        condition, values = ("", []) if site is None else ("AND site = ?", [site])
        rows = self._database.run(f"{_SELECT} {condition} ORDER BY site, day", [since.isoformat(), *values])
        return [
            DayFigures(name, date.fromisoformat(day), stories, walled, dict(zip(COUNTED_FIELDS, filled, strict=True)))
            for name, day, stories, walled, *filled in rows
        ]
