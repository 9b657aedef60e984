from collections.abc import Iterable, Iterator

from newsbeat.store._codec import from_json, to_json
from newsbeat.store._mongo._database import Database, Document
from newsbeat.store._mongo._documents import Documents
from newsbeat.store._mongo._lot import Lot
from newsbeat.store._records import SiteRecord


class MongoSites:
    def __init__(self, database: Database, lot: Lot) -> None:
        self._sites, self._lot = Documents(database, "sites"), lot

    def get(self, name: str) -> SiteRecord:
        stored = self._lot.answer("record", name, self._documents)
        found = self._sites.read("the record of site", lambda each: from_json(SiteRecord, each["record"]), [stored])
        return found[0] if found else SiteRecord(name=name)

    def put(self, record: SiteRecord) -> None:
        self._sites.put([{"_id": record.name, "record": to_json(record)}])

    def reading_ahead(self, names: Iterable[str]) -> Iterator[str]:
        return self._lot.through(names)

    def _documents(self, names: list[str]) -> dict[str, Document]:
        return {each["_id"]: each for each in self._sites.among(names)}
