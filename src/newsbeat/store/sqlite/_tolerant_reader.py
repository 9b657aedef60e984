"""Reads rows as records. Where a query meets damage its rows are read one by one, so that each costs only itself."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from typing import Any, Generic

from newsbeat.errors import DamagedStoreError
from newsbeat.store._json_records import T
from newsbeat.store.sqlite._database import Database


class TolerantReader(Generic[T]):
    """The first of `columns` names a record. Results pair each rowid with its record, or None if that is damaged."""

    def __init__(self, database: Database, table: str, columns: str, kind: str, read: Callable[[Any], T]) -> None:
        self._database, self._table, self._kind, self._read = database, table, kind, read
        self._select, self._key = f"SELECT {columns}, rowid FROM {table}", columns.partition(",")[0]

    def records(self, which: str, values: Sequence[object]) -> list[T]:
        return [record for _, record in self.rows(which, values) if record is not None]

    def rows(self, which: str, values: Sequence[object]) -> list[tuple[int, T | None]]:
        """`which` is the query from WHERE on."""
        try:
            return self._whole(which, values)
        except DamagedStoreError:
            rowids = self._database.run(f"SELECT rowid FROM {self._table} {which}", values)
            return self._singly([rowid for (rowid,) in rowids])

    def among(self, rowids: list[int]) -> list[tuple[int, T | None]]:
        try:
            return self._whole("WHERE rowid IN (SELECT value FROM json_each(?))", [str(rowids)]) if rowids else []
        except DamagedStoreError:
            return self._singly(rowids)

    def after(self, rowid: int, limit: int, condition: str, values: Sequence[object]) -> list[tuple[int, T | None]]:
        """In the order of arrival. It gets past a part of the table that is gone."""
        first = f"SELECT rowid FROM {self._table} WHERE rowid > ? AND {condition} ORDER BY rowid LIMIT {limit}"
        try:
            return self._whole(f"WHERE rowid IN ({first}) ORDER BY rowid", [rowid, *values])
        except DamagedStoreError:
            if (last := self._last()) <= rowid:
                self._database.damage.note(f"the end of the table {self._table} is damaged.")
            return self._singly(range(rowid + 1, min(rowid + limit, last) + 1), condition, values)

    def _whole(self, which: str, values: Sequence[object]) -> list[tuple[int, T | None]]:
        or_none, rows = self._database.damage.or_none, self._database.run(f"{self._select} {which}", values)
        return [(row[-1], or_none(self._kind, row[0], self._read, row[:-1])) for row in rows]

    def _singly(
        self, rowids: Sequence[int], condition: str = "1", values: Sequence[object] = ()
    ) -> list[tuple[int, T | None]]:
        found, lost = dict[int, T | None].fromkeys(rowids), []
        for rowid in rowids:
            try:
                found.update(self._whole(f"NOT INDEXED WHERE rowid = ? AND {condition}", [rowid, *values]))
            except DamagedStoreError:
                lost.append(rowid)
        for name in self._names(lost) if lost else ():
            self._database.damage.lost(self._kind, name)
        return list(found.items())

    def _names(self, rowids: list[int]) -> list[str]:
        with suppress(DamagedStoreError):
            query = f"SELECT {self._key} FROM {self._table} INDEXED BY {self._index} WHERE +rowid IN {(0, *rowids)}"
            return [name for (name,) in self._database.run(query)]
        return [f"number {rowid}" for rowid in rowids]

    def _last(self) -> int:
        with suppress(DamagedStoreError):
            return int(self._database.run(f"SELECT max(+rowid) FROM {self._table} INDEXED BY {self._index}")[0][0] or 0)
        return int(
            self._database.run("SELECT total(seq) FROM sqlite_sequence")[0][0]
        )  # no article came without a change

    @property
    def _index(self) -> str:
        return f"sqlite_autoindex_{self._table}_1"
