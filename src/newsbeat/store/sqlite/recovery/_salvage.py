"""Makes a sound store of what can be read in a damaged one, which is left as it is."""

import json
import os
from collections.abc import Callable, Iterator
from contextlib import closing, suppress
from dataclasses import dataclass
from functools import partial
from itertools import islice
from pathlib import Path
from typing import Any

from newsbeat._structs import replace
from newsbeat.errors import DamagedStoreError, StoreError, UsageError
from newsbeat.records import Article
from newsbeat.store._integrity import UNREADABLE
from newsbeat.store._json_records import KINDS, Kind, from_json
from newsbeat.store.records._articles import PRUNED
from newsbeat.store.records._health import Message
from newsbeat.store.sqlite._access import require_sqlite
from newsbeat.store.sqlite._articles import ARTICLE_COLUMNS, PAGE_COLUMNS, article_from, page_from
from newsbeat.store.sqlite._database import Database
from newsbeat.store.sqlite._schema import migrate
from newsbeat.store.sqlite._store import SqliteStore
from newsbeat.store.sqlite._tables import LINK_COLUMNS, SqliteSites, link_from
from newsbeat.store.sqlite.recovery._btree_scan import rows_in
from newsbeat.text.minhash import INDEXED, runs_in, smallest

Row = dict[str, Any]
_BATCH = 200  # rows to a transaction
_LOST = "article NOT IN (SELECT id FROM articles)"

_REOPEN = f"""UPDATE links SET state = 'waiting', article = NULL, checked = NULL, etag = NULL, attempts = 0
    WHERE state = 'stored' AND {_LOST} AND article NOT IN (SELECT id FROM links WHERE reason = '{PRUNED}')
    RETURNING 1"""


def _picked(row: Row, columns: str) -> list[Any]:
    return [row[name] for name in columns.split(", ")]


def _readers() -> dict[str, Callable[[Row], object]]:
    """The tables that are not derived. A row is sound if it reads as its record. Triggers make the rest anew."""
    return {
        "articles": lambda row: article_from(_picked(row, ARTICLE_COLUMNS)),
        "revisions": lambda row: from_json(Article, row["record"]),
        "pages": lambda row: page_from(_picked(row, PAGE_COLUMNS)),
        "links": lambda row: link_from(_picked(row, LINK_COLUMNS)),
        **{kind.name: partial(_keyed_record, kind) for kind in KINDS},
        "messages": lambda row: from_json(Message, row["record"]),
    }


def _keyed_record(kind: Kind[Any], row: Row) -> object:
    """To a scan, the tables of all kinds look alike. A row belongs to the kind whose fields are nearest to its own."""
    given = set(json.loads(row["record"]))
    nearest = min(KINDS, key=lambda each: len(given ^ set(each.type.__struct_fields__)))
    return nearest is kind and kind.read(row["record"])


@dataclass(frozen=True, slots=True)
class Salvaged:
    rows: dict[str, int]  # by table
    reopened: int  # links whose article is lost, and which wait to be fetched again


def salvage(source: Path, target: Path) -> Salvaged:
    """The target appears whole or not at all."""
    require_sqlite()
    if os.path.lexists(target):
        raise UsageError(f"{target} exists already. Name another file.")
    draft = target.with_name(f".{target.name}.{os.getpid()}.draft")
    try:
        with closing(Database(draft, create=True)) as database:
            migrate(database)
            _fill(database, source)
            result = _mended(database)
            database.run("PRAGMA wal_checkpoint(TRUNCATE)")  # to close would hide a full disk
        if not any(result.rows.values()):
            raise StoreError(f"{source}: nothing in it can be read. Restore a backup, or move it away to begin anew.")
        draft.rename(target)
    finally:
        for end in ("", "-wal", "-shm"):
            with suppress(OSError):
                Path(f"{draft}{end}").unlink()
    return result


def _fill(database: Database, source: Path) -> None:
    blanks = {table: _blank_row(database, table) for table in _readers()}
    whole = False
    with (
        suppress(DamagedStoreError),
        closing(SqliteStore(source, create=False, read_only=True)) as old,
        suppress(StoreError),  # if the target is at fault, that shows again below
    ):
        for table, blank in blanks.items():
            _keep(database, _listed(old.database, table, list(blank)))
        whole = old.database.run("PRAGMA quick_check(1)") == [("ok",)]
    if not whole:
        _keep(database, _scanned(source, blanks))


def _blank_row(database: Database, table: str) -> Row:
    columns = database.run("SELECT name, dflt_value FROM pragma_table_info(?)", [table])
    return {name: database.run(f"SELECT {default or 'NULL'}")[0][0] for name, default in columns}


def _listed(old: Database, table: str, columns: list[str]) -> Iterator[tuple[str, Row]]:
    query, reached = f"SELECT rowid, {', '.join(columns)} FROM {table} WHERE rowid > ? ORDER BY rowid LIMIT {_BATCH}", 0
    while rows := old.run(query, [reached]):
        reached = rows[-1][0]
        yield from ((table, dict(zip(columns, row[1:], strict=True))) for row in rows)
        if len(rows) < _BATCH:
            return


def _scanned(source: Path, blanks: dict[str, Row]) -> Iterator[tuple[str, Row]]:
    """A row lacks the columns that were added after it was written."""
    for rowid, values in rows_in(source):
        for table, blank in blanks.items():
            if len(blank) // 2 < len(values) <= len(blank):
                row = blank | dict(zip(blank, values, strict=False))
                yield table, row | ({"number": rowid} if "number" in row else {})


def _keep(database: Database, rows: Iterator[tuple[str, Row]]) -> None:
    readers = _readers()
    while batch := list(islice(rows, _BATCH)):
        with database.transaction():
            for table, row in batch:
                if _is_sound(readers[table], row):
                    database.run(f"INSERT OR IGNORE INTO {table} VALUES ({', '.join('?' * len(row))})", [*row.values()])


def _is_sound(read: Callable[[Row], object], row: Row) -> bool:
    with suppress(*UNREADABLE):
        return bool(read(row))
    return False


def _mended(database: Database) -> Salvaged:
    sites = SqliteSites(database)
    with database.transaction():
        reopened = len(database.run(_REOPEN))
        for table in ("pages", "revisions"):
            database.run(f"DELETE FROM {table} WHERE {_LOST}")
        # Links may be lost too, so every listing is read afresh.
        for (name,) in database.run("SELECT name FROM sites"):
            sites.put(replace(sites.get(name), link_rules=""))
    _index_bodies(database)
    return Salvaged({table: database.run(f"SELECT count(*) FROM {table}")[0][0] for table in _readers()}, reopened)


def _index_bodies(database: Database) -> None:
    query, reached = "SELECT number, body FROM articles WHERE number > ? ORDER BY number LIMIT 500", 0
    while rows := database.run(query, [reached]):
        reached = rows[-1][0]
        keys = ((key, number) for number, body in rows for key in smallest(runs_in(body or ""), INDEXED))
        database.run_for_each("INSERT INTO likeness VALUES (?, ?)", keys)
