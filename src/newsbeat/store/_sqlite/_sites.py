from newsbeat.store._codec import from_json, to_json
from newsbeat.store._records import SiteRecord
from newsbeat.store._sqlite._database import Database


class SqliteSites:
    def __init__(self, database: Database) -> None:
        self._database = database

    def get(self, name: str) -> SiteRecord:
        rows = self._database.run("SELECT record FROM sites WHERE name = ?", [name])
        return from_json(SiteRecord, rows[0][0]) if rows else SiteRecord(name=name)

    def put(self, record: SiteRecord) -> None:
        self._database.run("REPLACE INTO sites VALUES (?, ?)", (record.name, to_json(record)))
