"""The collections and their indexes, as numbered steps. A step that was released is never edited.

A step may be cut short, or run by two processes at once, so it must be safe to repeat.
"""

from collections.abc import Callable, Mapping
from contextlib import nullcontext, suppress
from secrets import token_hex

from pymongo import IndexModel

from newsbeat._version import __version__
from newsbeat.errors import NewerStoreError, ReadOnlyStoreError, StoreError
from newsbeat.store._json_records import KINDS
from newsbeat.store.mongo._database import Database

Steps = Mapping[int, Callable[[Database], None]]
_STAMP = {"_id": "newsbeat"}
_FORMAT_1 = {
    "articles": [
        IndexModel("number", name="by_arrival"),
        IndexModel(["site", "number"], name="by_site"),
        IndexModel(["keys", ("number", -1)], name="by_likeness"),
        IndexModel([("published", -1)], name="by_date"),
        IndexModel(["site", ("published", -1)], name="by_site_and_date"),
        IndexModel("story", name="by_story"),
        IndexModel(["site", "first_seen"], name="by_site_and_sight"),
        IndexModel("change", name="by_change"),
    ],
    "search": [
        IndexModel("words", name="by_word"),
        IndexModel("number", name="by_arrival"),
        IndexModel(["moment", "_id"], name="by_time"),
        IndexModel(["site", "moment", "_id"], name="by_site"),
    ],
    "figures": [IndexModel(["site", "day"], name="by_site"), IndexModel("day", name="by_day")],
    "revisions": [IndexModel(["article", "revision"], name="by_article")],
    "links": [
        IndexModel(["site", "state", "attempts", ("found", -1), "position"], name="by_site"),
        IndexModel(["site", "found", "checked"], name="to_recheck", partialFilterExpression={"checked": {"$gte": 0}}),
    ],
    "messages": [
        IndexModel("number", name="by_arrival"),
        IndexModel(["at", "number"], name="by_time"),
        IndexModel(["site", "at", "number"], name="by_site"),
        IndexModel(["waiting", "at", "number"], name="waiting", partialFilterExpression={"waiting": True}),
    ],
    "leases": [IndexModel("holder", name="by_holder")],
}
INDEXES = {name: indexes for name, indexes in _FORMAT_1.items() if name != "search"} | {
    "articles": [*_FORMAT_1["articles"], IndexModel(["site", "imported", "number"], name="collected_by_site")],
    **{name: [IndexModel("change", name="by_change")] for name in ("dropped", "sites", "site_changes")},
}
_NAMES = {
    *_FORMAT_1,
    *INDEXES,
    *"pages parts receipts counters totals progress drops stamps workers worker_sites".split(),
}


def _first_indexes(database: Database) -> None:
    for name, indexes in _FORMAT_1.items():
        database[name].create_indexes(indexes)
    database["progress"].update_one({"_id": "identity"}, {"$setOnInsert": {"value": token_hex(8)}}, upsert=True)


def _format_2(database: Database) -> None:
    """It holds what SQLite's format 3 does."""
    for name in ("articles", "dropped", "sites", "site_changes"):
        database[name].create_indexes(INDEXES[name])
    database["search"].drop()
    database["parts"].delete_many({"_id": {"$regex": "^search/"}})
    database["progress"].delete_many({"_id": {"$regex": "^search "}})


MIGRATIONS: Steps = {1: _first_indexes, 2: _format_2}


def migrate(database: Database, migrations: Steps = MIGRATIONS, *, create: bool) -> bool:
    """Brings the store to the latest version. False if there is none, and none was to be made."""
    with database:
        if (version := _checked_version(database, max(migrations))) is None:
            if not create:
                return False
            _stamp(database, version := 0)
    # A user who may only read can do without what the later steps add.
    with suppress(ReadOnlyStoreError) if version and not create else nullcontext(), database:
        for step in range(version + 1, max(migrations) + 1):
            migrations[step](database)
            _stamp(database, step)
    return True


def version_of(database: Database) -> int | None:
    with database:
        return _checked_version(database, max(MIGRATIONS))


def _stamp(database: Database, version: int) -> None:
    database["schema"].update_one(_STAMP, {"$max": {"version": version}}, upsert=True)


def _checked_version(database: Database, latest: int) -> int | None:
    if (stamp := database["schema"].find_one(_STAMP)) is None:
        ours = _NAMES | {kind.name for kind in KINDS}
        if not (taken := sorted(ours.intersection(database.driver.list_collection_names()))):
            return None
        if (stamp := database["schema"].find_one(_STAMP)) is None:  # another process may have just made the store
            raise StoreError(f'{database.name}: its "{taken[0]}" belongs to another program. Name another database.')
    if stamp["version"] > latest:
        raise NewerStoreError(
            f"{database.name}: a newer release of newsbeat wrote this store (format {stamp['version']}; newsbeat "
            f"{__version__} reads up to {latest}). Upgrade newsbeat. The store was not changed."
        )
    return int(stamp["version"])
