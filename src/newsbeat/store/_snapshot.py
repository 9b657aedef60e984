"""Writes a store of either kind into a new SQLite file, while it is in use, and checks that file."""

from contextlib import closing
from dataclasses import dataclass
from pathlib import Path

from newsbeat.errors import StoreError
from newsbeat.store._cargo import CARGOES
from newsbeat.store._copy import copy_store
from newsbeat.store._interface import Store
from newsbeat.store._sqlite import SqliteStore


@dataclass(frozen=True, slots=True)
class Snapshot:
    articles: int
    pages: int
    damaged: int  # articles with a page that cannot be read, in the source too
    of_one_moment: bool


def snapshot(store: Store, path: Path) -> Snapshot:
    if isinstance(store, SqliteStore):
        store.upkeep.write_to(path)
    with closing(SqliteStore(path, create=True)) as copy:
        left_behind = 0 if isinstance(store, SqliteStore) else _copy_records(store, copy)
        copy.upkeep.detach()
        pages, damaged = copy.upkeep.check()
        return Snapshot(copy.transfer.count("articles"), pages, damaged + left_behind, isinstance(store, SqliteStore))


def _copy_records(store: Store, copy: Store) -> int:
    """Against the order in which a round writes, so that no ETag lacks its links and no stored link its article."""
    tallies = {each.table: each for each in copy_store(store, copy, CARGOES[::-1])}.values()
    for each in tallies:
        if each.wrong:
            raise StoreError(f"{each.wrong:,} of the {each.table} did not arrive as sent, such as {each.examples[0]}.")
    return sum(each.damaged for each in tallies)
