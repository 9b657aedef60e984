from collections.abc import Collection, Mapping
from datetime import datetime

from newsbeat.store._mongo._database import Database, Document
from newsbeat.store._mongo._documents import Documents
from newsbeat.store._mongo._times import as_number, from_number
from newsbeat.store._records import Claim, Lease


class MongoLeases:
    def __init__(self, database: Database) -> None:
        self._database, self._leases = database, Documents(database, "leases")

    def claim(self, keys: Collection[str], holder: str, now: datetime, until: datetime) -> dict[str, Claim]:
        """Each is written only if it still stands as it was read. One that changed meanwhile is read again."""
        claims, open_keys, ours = dict[str, Claim](), list(keys), {"holder": holder, "until": as_number(until)}
        while open_keys:
            claims |= dict.fromkeys(open_keys, Claim(won=True, before=None))
            for found in self._leases.find({"_id": {"$in": open_keys}}):
                before = Lease(found["holder"], from_number(found["until"]))
                claims[found["_id"]] = Claim(before.holder in (None, holder) or before.until <= now, before)
            won = [key for key in open_keys if claims[key].won]
            open_keys = self._leases.swap([(_as_it_stood(key, claims[key].before), ours) for key in won])
        return claims

    def renew(self, holder: str, until: datetime) -> set[str]:
        with self._database:
            self._leases.collection.update_many({"holder": holder}, {"$set": {"until": as_number(until)}})
        return {each["_id"] for each in self._leases.find({"holder": holder})}

    def release(self, holder: str, free_at: Mapping[str, datetime]) -> None:
        freed = {key: {"holder": None, "until": as_number(moment)} for key, moment in free_at.items()}
        self._leases.change([({"_id": key, "holder": holder}, fields, {}) for key, fields in freed.items()])


def _as_it_stood(key: str, lease: Lease | None) -> Document:
    if lease is None:
        return {"_id": key, "until": {"$exists": False}}
    return {"_id": key, "holder": lease.holder, "until": as_number(lease.until)}
