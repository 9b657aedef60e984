from collections.abc import Iterable, Iterator

from newsbeat.store._codec import from_json, to_json
from newsbeat.store._records import SiteRecord
from newsbeat.store._sqlite._database import Database
from newsbeat.store._sqlite._sifting import TolerantReader


class SqliteSites:
    def __init__(self, database: Database) -> None:
        self._database = database
        self._rows = TolerantReader(
            database, "sites", "name, record", "the record of site", lambda row: from_json(SiteRecord, row[1])
        )

    def get(self, name: str) -> SiteRecord:
        return next(iter(self._rows.records("WHERE name = ?", [name])), None) or SiteRecord(name=name)

    def put(self, record: SiteRecord) -> None:
        self._database.run("REPLACE INTO sites VALUES (?, ?)", (record.name, to_json(record)))

    def reading_ahead(self, names: Iterable[str]) -> Iterator[str]:
        return iter(names)  # a query here costs no round trip
