from collections.abc import Mapping
from datetime import UTC, datetime

from newsbeat.store._codec import from_json, packed, to_json, unpacked
from newsbeat.store._mongo._database import Database
from newsbeat.store._worker_records import WorkerRecord


class MongoWorkers:
    """A worker's sites have a document of their own: MongoDB would write them all again with each heartbeat."""

    def __init__(self, database: Database) -> None:
        self._database, self._workers, self._sites = database, database["workers"], database["worker_sites"]

    def enrol(self, record: WorkerRecord, sites: Mapping[str, str]) -> None:
        with self._database:
            self._sites.replace_one({"_id": record.id}, {"rules": record.rules, "sites": packed(sites)}, upsert=True)
            self._workers.replace_one({"_id": record.id}, {"record": to_json(record)}, upsert=True)

    def update(self, record: WorkerRecord) -> bool:
        with self._database:
            return bool(self._workers.replace_one({"_id": record.id}, {"record": to_json(record)}).matched_count)

    def forget(self, worker_id: str) -> None:
        with self._database:
            self._workers.delete_one({"_id": worker_id})
            self._sites.delete_one({"_id": worker_id})

    def each(self) -> list[WorkerRecord]:
        with self._database:
            return [from_json(WorkerRecord, each["record"]) for each in self._workers.find()]

    def sites(self, worker_id: str, rules: str) -> dict[str, str] | None:
        with self._database:
            found = self._sites.find_one({"_id": worker_id, "rules": rules})
        return unpacked(found["sites"]) if found else None

    def time(self) -> datetime:
        with self._database:
            moment: datetime = self._database.driver.command("hello")["localTime"]
        return moment.replace(tzinfo=UTC)
