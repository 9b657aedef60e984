import json
from collections.abc import Collection, Sequence
from datetime import datetime
from typing import Any

from newsbeat.records import Entry
from newsbeat.store._records import LinkRecord, LinkState
from newsbeat.store._sqlite._database import Database, as_text, as_time, as_written
from newsbeat.store._sqlite._sifting import TolerantReader

_COLUMNS = ("id", "site", "url", "found", "position", "state", "reason", "attempts", "due", "article", "public_only",
            "entry", "checked", "etag")  # fmt: skip
LINK_COLUMNS = ", ".join(_COLUMNS)
_INSERT = f"INSERT INTO links ({', '.join(_COLUMNS)}) VALUES ({', '.join('?' * len(_COLUMNS))}) ON CONFLICT (id) DO"
_OVERWRITE = ", ".join(f"{column} = excluded.{column}" for column in _COLUMNS[1:])
_AMONG = "id IN (SELECT value FROM json_each(?))"


class SqliteLinks:
    def __init__(self, database: Database) -> None:
        self._database, self._rows = database, TolerantReader(database, "links", LINK_COLUMNS, "link", link_from)

    def get(self, ids: Collection[str]) -> dict[str, LinkRecord]:
        return {link.id: link for link in self._rows.records(f"WHERE {_AMONG}", [json.dumps(list(ids))])}

    def add(self, links: Sequence[LinkRecord]) -> None:
        if links:
            self._database.run_for_each(f"{_INSERT} NOTHING", map(_row, links))

    def update(self, links: Sequence[LinkRecord]) -> None:
        if links:
            self._database.run_for_each(f"{_INSERT} UPDATE SET {_OVERWRITE} WHERE state != 'stored'", map(_row, links))

    def put(self, links: Sequence[LinkRecord]) -> None:
        if links:
            self._database.run_for_each(f"{_INSERT} UPDATE SET {_OVERWRITE}", map(_row, links))

    def forget(self, ids: Collection[str]) -> None:
        if ids:
            self._database.run(f"DELETE FROM links WHERE {_AMONG}", [json.dumps(list(ids))])

    def due(self, site: str, now: datetime, limit: int) -> list[LinkRecord]:
        return self._rows.records(
            "WHERE site = ? AND state = 'waiting' AND (due IS NULL OR due <= ?) "
            "ORDER BY attempts, found DESC, position LIMIT ?",
            (site, as_text(now), limit),
        )

    def unchecked(self, site: str, age: float, after: datetime, until: datetime | None, limit: int) -> list[LinkRecord]:
        query = "WHERE site = ? AND found > ? AND found <= ? AND checked < ? ORDER BY found LIMIT ?"
        values = (site, as_text(after), as_text(until) or "9", age, limit)
        return self._rows.records(query, values)

    def dropped(self, site: str) -> list[LinkRecord]:
        return self._rows.records("WHERE site = ? AND state = 'dropped'", [site])

    def count(self, site: str, state: LinkState) -> dict[str | None, int]:
        query = "SELECT reason, count(*) FROM links WHERE site = ? AND state = ? GROUP BY reason"
        return dict(self._database.run(query, (site, state.value)))


def entry_text(entry: Entry | None) -> str | None:
    return json.dumps(entry.to_dict(), ensure_ascii=False) if entry else None


def entry_from(text: str | None) -> Entry | None:
    return Entry.from_dict(json.loads(text)) if text else None


def _row(link: LinkRecord) -> tuple[object, ...]:
    return (
        link.id, link.site, link.url, as_text(link.found), link.position, link.state.value, link.reason, link.attempts,
        as_text(link.due), link.article, link.public_only, entry_text(link.entry), link.checked, link.etag,
    )  # fmt: skip


def link_from(row: Sequence[Any]) -> LinkRecord:
    row = as_written(row)
    link_id, site, url, found, position, state, reason, attempts, due, article, public_only, entry, checked, etag = row
    return LinkRecord(
        id=link_id, site=site, url=url, found=datetime.fromisoformat(found), position=position, state=LinkState(state),
        reason=reason, attempts=attempts, due=as_time(due), article=article, public_only=bool(public_only),
        entry=entry_from(entry), checked=checked, etag=etag,
    )  # fmt: skip
