from newsbeat.store._codec import from_json, to_json
from newsbeat.store._mongo._database import Database
from newsbeat.store._mongo._documents import Documents
from newsbeat.store._records import SiteRecord


class MongoSites:
    def __init__(self, database: Database) -> None:
        self._sites = Documents(database, "sites")

    def get(self, name: str) -> SiteRecord:
        found = self._sites.read(
            "the record of site", lambda each: from_json(SiteRecord, each["record"]), [self._sites.get(name)]
        )
        return found[0] if found else SiteRecord(name=name)

    def put(self, *records: SiteRecord) -> None:
        self._sites.put([{"_id": each.name, "record": to_json(each)} for each in records])
