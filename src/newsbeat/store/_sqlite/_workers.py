from collections.abc import Mapping
from datetime import UTC, datetime

from newsbeat.store._codec import from_json, packed, to_json, unpacked
from newsbeat.store._sqlite._database import Database
from newsbeat.store._worker_records import WorkerRecord


class SqliteWorkers:
    def __init__(self, database: Database) -> None:
        self._database = database

    def enrol(self, record: WorkerRecord, sites: Mapping[str, str]) -> None:
        self._database.run("REPLACE INTO workers VALUES (?, ?, ?)", (record.id, to_json(record), packed(sites)))

    def update(self, record: WorkerRecord) -> bool:
        query = "UPDATE workers SET record = ? WHERE id = ? RETURNING id"
        return bool(self._database.run(query, (to_json(record), record.id)))

    def forget(self, worker_id: str) -> None:
        self._database.run("DELETE FROM workers WHERE id = ?", [worker_id])

    def each(self) -> list[WorkerRecord]:
        return [from_json(WorkerRecord, row[0]) for row in self._database.run("SELECT record FROM workers")]

    def sites(self, worker_id: str, rules: str) -> dict[str, str] | None:
        rows = self._database.run("SELECT record, sites FROM workers WHERE id = ?", [worker_id])
        return unpacked(rows[0][1]) if rows and from_json(WorkerRecord, rows[0][0]).rules == rules else None

    def time(self) -> datetime:
        return datetime.now(UTC)
