import json
from collections.abc import Collection, Mapping
from datetime import datetime

from newsbeat.store._records import Claim, Lease
from newsbeat.store._sqlite._database import Database, as_text


class SqliteLeases:
    def __init__(self, database: Database) -> None:
        self._database = database

    def claim(self, keys: Collection[str], holder: str, now: datetime, until: datetime) -> dict[str, Claim]:
        claims, end = dict.fromkeys(keys, Claim(won=True, before=None)), as_text(until)
        with self._database.transaction():
            query = "SELECT * FROM leases WHERE key IN (SELECT value FROM json_each(?))"
            for key, owner, expiry in self._database.run(query, [json.dumps(list(keys))]):
                before = Lease(owner, datetime.fromisoformat(expiry))
                claims[key] = Claim(owner in (None, holder) or before.until <= now, before)
            won = [(key, holder, end) for key, claim in claims.items() if claim.won]
            self._database.run_for_each("REPLACE INTO leases VALUES (?, ?, ?)", won)
        return claims

    def renew(self, holder: str, until: datetime) -> set[str]:
        with self._database.transaction():
            self._database.run("UPDATE leases SET until = ? WHERE holder = ?", (as_text(until), holder))
            return {row[0] for row in self._database.run("SELECT key FROM leases WHERE holder = ?", [holder])}

    def release(self, holder: str, free_at: Mapping[str, datetime]) -> None:
        if free_at:
            rows = ((as_text(moment), key, holder) for key, moment in free_at.items())
            self._database.run_for_each("UPDATE leases SET holder = NULL, until = ? WHERE key = ? AND holder = ?", rows)
