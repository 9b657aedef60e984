"""The tables beside the articles: links, keyed records, messages, leases, workers and figures."""

import json
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from datetime import UTC, date, datetime
from typing import Any, Generic

from newsbeat.errors import DamagedStoreError
from newsbeat.records import Entry
from newsbeat.store._interface import MESSAGES_KEPT
from newsbeat.store._json_records import KINDS, SITES, Kind, T, from_json, pack_table, to_json, unpack_table
from newsbeat.store.records._articles import COUNTED_FIELDS, DayFigures, LinkRecord, LinkState
from newsbeat.store.records._health import Message
from newsbeat.store.records._sites import Backlog, SiteRecord
from newsbeat.store.records._workers import Claim, Lease, WorkerRecord
from newsbeat.store.sqlite._database import Database, as_text, as_time, as_written
from newsbeat.store.sqlite._schema import COLLECTED
from newsbeat.store.sqlite._tolerant_reader import TolerantReader

_LINK_FIELDS = LinkRecord.__struct_fields__
LINK_COLUMNS = ", ".join(_LINK_FIELDS)
_INSERT_LINK = f"INSERT INTO links ({LINK_COLUMNS}) VALUES ({', '.join('?' * len(_LINK_FIELDS))}) ON CONFLICT (id) DO"
_OVERWRITE = ", ".join(f"{column} = excluded.{column}" for column in _LINK_FIELDS[1:])

_AMONG = "IN (SELECT value FROM json_each(?))"
_RECORDS_AT_ONCE = 50

_DUE = "state = 'waiting' AND (due IS NULL OR due <= ?)"
_BACKLOGS = f"""SELECT column1, EXISTS (SELECT 1 FROM links WHERE site = column1 AND {_DUE}),
    (SELECT id FROM articles INDEXED BY collected_by_site WHERE {COLLECTED} AND site = column1 ORDER BY number DESC)"""

_NEWEST_FIRST = "ORDER BY at DESC, number DESC"
_ADD_MESSAGE = "INSERT OR IGNORE INTO messages (id, site, at, waiting, record) VALUES (?, ?, ?, ?, ?)"
_TRIM_MESSAGES = f"""DELETE FROM messages WHERE number IN (
    SELECT number FROM messages WHERE site = ? {_NEWEST_FIRST} LIMIT -1 OFFSET {MESSAGES_KEPT})"""

_SINCE = "FROM totals CROSS JOIN figures USING (site) WHERE day >= ? AND stories"
_FIGURES = f"SELECT site, day, stories, paywalled, {', '.join(COUNTED_FIELDS)} {_SINCE}"


class SqliteLinks:
    def __init__(self, database: Database) -> None:
        self._database, self._rows = database, TolerantReader(database, "links", LINK_COLUMNS, "link", link_from)

    def get(self, ids: Collection[str]) -> dict[str, LinkRecord]:
        if len(ids) == 1:  # a list costs SQLite a table of its own
            return {link.id: link for link in self._rows.records("WHERE id = ?", list(ids))}
        return {link.id: link for link in self._rows.records(f"WHERE id {_AMONG}", [json.dumps(list(ids))])}

    def add(self, links: Sequence[LinkRecord]) -> None:
        if links:
            self._database.run_for_each(f"{_INSERT_LINK} NOTHING", map(_link_row, links))

    def update(self, links: Sequence[LinkRecord]) -> None:
        if links:
            self._database.run_for_each(
                f"{_INSERT_LINK} UPDATE SET {_OVERWRITE} WHERE state != 'stored'", map(_link_row, links)
            )

    def put(self, links: Sequence[LinkRecord]) -> None:
        if links:
            self._database.run_for_each(f"{_INSERT_LINK} UPDATE SET {_OVERWRITE}", map(_link_row, links))

    def forget(self, ids: Collection[str]) -> None:
        if ids:
            self._database.run(f"DELETE FROM links WHERE id {_AMONG}", [json.dumps(list(ids))])

    def due(self, site: str, now: datetime, limit: int) -> list[LinkRecord]:
        return self._rows.records(
            f"WHERE site = ? AND {_DUE} ORDER BY attempts, found DESC, position LIMIT ?",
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


def _link_row(link: LinkRecord) -> tuple[object, ...]:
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


class SqliteRecords(Generic[T]):
    def __init__(self, database: Database, kind: Kind[T]) -> None:
        self._database, self._kind = database, kind
        self._rows = TolerantReader(database, kind.name, "name, record", kind.label, lambda row: kind.read(row[1]))

    def get(self, keys: Collection[str]) -> dict[str, T]:
        found = self._rows.records(f"WHERE name {_AMONG}", [json.dumps(list(keys))])
        return {self._kind.key(each): each for each in found}

    def under(self, keys: Sequence[str]) -> list[T]:
        """By key. Unlike `get`, it finds one with a lone surrogate, as a file's name may have."""
        return self._rows.records(f"WHERE name IN ({', '.join('?' * len(keys))}) ORDER BY name", keys)

    def put(self, records: Sequence[T]) -> None:
        if rows := [(self._kind.key(each), to_json(each)) for each in records]:
            self._database.run_for_each(f"REPLACE INTO {self._kind.name} VALUES (?, ?)", rows)

    def forget(self, keys: Collection[str]) -> None:
        if keys:
            self._database.run(f"DELETE FROM {self._kind.name} WHERE name {_AMONG}", [json.dumps(list(keys))])

    def each(self) -> Iterator[T]:
        for keys in keys_in(self._database, self._kind.name, _RECORDS_AT_ONCE):
            yield from self.under(keys)


class SqliteSites:
    def __init__(self, database: Database) -> None:
        self._database, self._records = database, SqliteRecords(database, SITES)

    def get(self, name: str) -> SiteRecord:
        return next(iter(self._records.under([name])), None) or SiteRecord(name=name)

    def among(self, names: Collection[str]) -> dict[str, SiteRecord]:
        return {each.name: each for each in self._records.under(list(names))}

    def put(self, record: SiteRecord) -> None:
        self._records.put([record])

    def backlogs(self, names: Collection[str], now: datetime) -> dict[str, Backlog]:
        query = f"{_BACKLOGS} FROM (VALUES {', '.join(['(?)'] * len(names))})"
        try:
            rows = map(as_written, self._database.run(query, [as_text(now), *names]) if names else ())
        except DamagedStoreError:  # each round then reads its own, past the damage
            return {}
        return {name: Backlog(bool(is_due), last) for name, is_due, last in rows}

    def reading_ahead(self, names: Iterable[str]) -> Iterator[str]:
        return iter(names)  # a query here costs no round trip


class SqliteSiteChanges:
    def __init__(self, database: Database) -> None:
        self._database = database

    def head(self) -> int:
        return int(self._database.run("SELECT max(change) FROM site_changes")[0][0] or 0)

    def after(self, head: int) -> set[str]:
        rows = self._database.run("SELECT site FROM site_changes WHERE change > ?", [head])
        return set(as_written([site for (site,) in rows]))


def keys_in(database: Database, table: str, size: int) -> Iterator[list[str]]:
    """In batches. Keyed records come by their keys, since each write moves the row; the others as they arrived."""
    key, order, reached = ("name", "name", "") if any(kind.name == table for kind in KINDS) else ("id", "rowid", 0)
    query = f"SELECT {key}, {order} FROM {table} WHERE {order} > ? ORDER BY {order} LIMIT ?"
    while rows := database.run(query, (reached, size)):
        reached = rows[-1][1]
        yield [row[0] for row in rows]


class SqliteMessages:
    def __init__(self, database: Database) -> None:
        self._database = database
        self.rows = TolerantReader(
            database, "messages", "id, record", "message", lambda row: from_json(Message, row[1])
        )

    def add(self, message: Message) -> None:
        with self._database.transaction():
            self._database.run(
                _ADD_MESSAGE, (message.id, message.site, as_text(message.at), message.waiting, to_json(message))
            )
            self._database.run(_TRIM_MESSAGES, [message.site])

    def update(self, messages: Sequence[Message]) -> None:
        if messages:
            rows = ((each.site, each.waiting, to_json(each), each.id) for each in messages)
            self._database.run_for_each("UPDATE messages SET site = ?, waiting = ?, record = ? WHERE id = ?", rows)

    def waiting(self) -> list[Message]:
        return self.rows.records("WHERE waiting ORDER BY at, number", [])

    def recent(self, site: str | None, limit: int) -> list[Message]:
        condition, values = ("", []) if site is None else ("WHERE site = ?", [site])
        return self.rows.records(f"{condition} {_NEWEST_FIRST} LIMIT ?", [*values, limit])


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


class SqliteWorkers:
    def __init__(self, database: Database) -> None:
        self._database = database

    def enrol(self, record: WorkerRecord, sites: Mapping[str, str]) -> None:
        self._database.run("REPLACE INTO workers VALUES (?, ?, ?)", (record.id, to_json(record), pack_table(sites)))

    def update(self, record: WorkerRecord) -> bool:
        query = "UPDATE workers SET record = ? WHERE id = ? RETURNING id"
        return bool(self._database.run(query, (to_json(record), record.id)))

    def forget(self, worker_id: str) -> None:
        self._database.run("DELETE FROM workers WHERE id = ?", [worker_id])

    def each(self) -> list[WorkerRecord]:
        return [from_json(WorkerRecord, row[0]) for row in self._database.run("SELECT record FROM workers")]

    def sites(self, worker_id: str, rules: str) -> dict[str, str] | None:
        rows = self._database.run("SELECT record, sites FROM workers WHERE id = ?", [worker_id])
        return unpack_table(rows[0][1]) if rows and from_json(WorkerRecord, rows[0][0]).rules == rules else None

    def time(self) -> datetime:
        return datetime.now(UTC)


class SqliteFigures:
    def __init__(self, database: Database) -> None:
        self._database = database

    def days(self, since: date, *sites: str) -> list[DayFigures]:
        condition, values = (f"AND site {_AMONG}", [json.dumps(sites)]) if sites else ("", [])
        rows = self._database.run(f"{_FIGURES} {condition} ORDER BY site, day", [since.isoformat(), *values])
        return [
            DayFigures(name, date.fromisoformat(day), stories, walled, dict(zip(COUNTED_FIELDS, filled, strict=True)))
            for name, day, stories, walled, *filled in rows
        ]

    def stories(self, since: date, *sites: str) -> list[tuple[str, str, int]]:
        condition, values = (f"AND site {_AMONG}", [json.dumps(sites)]) if sites else ("", [])
        return self._database.run(f"SELECT site, day, stories {_SINCE} {condition}", [since.isoformat(), *values])
