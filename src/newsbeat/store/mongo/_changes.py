"""The sequence of changes, with several writers and no transactions.

A writer takes no number, since it might commit after one that took a later number. It sets `change` to a fresh mark in
the write itself. A reader lists the marks, then takes numbers, then swaps each mark for one if it is still there.
An article that is dropped leaves its id in `dropped`, which is numbered in the same way.
"""

from collections.abc import Collection, Iterator, Sequence
from contextlib import suppress
from functools import partial
from hashlib import blake2b
from secrets import randbits

from bson import ObjectId
from pymongo import UpdateOne

from newsbeat.errors import ReadOnlyStoreError
from newsbeat.records import ARTICLE_FIELDS, Article, Trait
from newsbeat.store.mongo._database import Database, Document
from newsbeat.store.mongo._documents import Documents
from newsbeat.store.mongo._encoding import shown_article

_BATCH = 200
_NUMBERED_AT_ONCE = 2000

# Every document holds its hash, so this list and its order stay, and a later field counts only once it has a value.
_HASHED = "title authors published modified topics summary body language image canonical_url paywalled story".split()
_HASHED_IF_SET = [
    each for each in ARTICLE_FIELDS if each.added and each.rewritten and Trait.PROVENANCE not in each.traits
]

UNNUMBERED: Document = {"$or": [{"change": {"$gte": ObjectId(bytes(12))}}, {"change": None}]}


def change_mark(article: Article | None = None) -> Document:
    """The fields that every write must set that changes an article."""
    return {"change": ObjectId()} | ({"digest": content_hash(article)} if article else {})


def content_hash(article: Article) -> bytes:
    """Lets a re-extraction tell, within its write, whether it changes anything."""
    added = [(each.name, value) for each in _HASHED_IF_SET if (value := getattr(article, each.name)) != each.default]
    values = ascii([*(getattr(article, name) for name in _HASHED), *added])
    return blake2b(values.encode(), digest_size=8).digest()


class MongoChanges:
    def __init__(self, database: Database) -> None:
        self._read = partial(shown_article, database)
        self._database, self._articles = database, Documents(database, "articles")
        self._dropped = Documents(database, "dropped")

    def identity(self) -> str:
        return str((Documents(self._database, "progress").get("identity") or {})["value"])

    def head(self) -> int:
        """Whoever holds a number up to the head listed its mark before now, so the second pass leaves them none."""
        self._number_all()
        head = int((Documents(self._database, "counters").get("changes") or {}).get("last", 0))
        self._number_all()
        self._stamp(head)
        return head

    def changed(self, after: int, until: int, fields: Sequence[str] = (), limit: int = _BATCH) -> list[Document]:
        condition = {"change": {"$gt": after, "$lte": until}}
        return self._articles.find(condition, fields, sort=["change"], hint="by_change", limit=limit, batch_size=limit)

    def between(self, after: int, until: int) -> Iterator[Article]:
        while found := self.changed(after, until):
            after = found[-1]["change"]
            yield from self._articles.read("article", self._read, found)

    def arrived(self, after: int, sites: Collection[str], limit: int) -> list[tuple[int, Article]]:
        condition, index = ({"site": {"$in": list(sites)}}, "by_site") if sites else ({}, "by_arrival")
        found = self._articles.find(condition | {"number": {"$gt": after}}, sort=["number"], hint=index, limit=limit)
        return self._articles.read("article", lambda each: (each["number"], self._read(each)), found) or (
            self.arrived(found[-1]["number"], sites, limit) if found else []
        )

    def latest(self, before: int, sites: Collection[str], limit: int) -> list[tuple[int, Article | None]]:
        condition, index = ({"site": {"$in": list(sites)}}, "by_site") if sites else ({}, "by_arrival")
        earlier = condition | {"number": {"$lt": before}}
        found = self._articles.find(earlier, sort=[("number", -1)], hint=index, limit=limit)
        sound = {each.id: each for each in self._articles.read("article", self._read, found)}
        return [(each["number"], sound.get(each["_id"])) for each in found]

    def load(self, ids: Collection[str]) -> dict[str, Article]:
        found = self._articles.find({"_id": {"$in": list(ids)}})
        return {each.id or "": each for each in self._articles.read("article", self._read, found)}

    def numbered(self, numbers: Collection[int]) -> dict[int, Article]:
        found = self._articles.find({"number": {"$in": list(numbers)}}, hint="by_arrival", batch_size=len(numbers) + 1)
        return dict(self._articles.read("article", lambda each: (each["number"], self._read(each)), found))

    def last_arrival(self) -> int:
        found = self._articles.find({}, ["number"], sort=[("number", -1)], limit=1)
        return int(found[0]["number"]) if found else 0

    def _stamp(self, head: int) -> None:
        """Shows a user who may only read that all is settled up to here, and tells this history from another."""
        with suppress(ReadOnlyStoreError), self._database:
            self._database["stamps"].update_one({"_id": head}, {"$setOnInsert": {"stamp": randbits(63)}}, upsert=True)

    def _number_all(self) -> None:
        for marked in (self._articles, self._dropped):
            number_marks(self._database, marked, "changes")


def number_marks(database: Database, marked: Documents, counter: str) -> None:
    while marks := marked.find(UNNUMBERED, ["change"], limit=_NUMBERED_AT_ONCE):
        first = database.next_number(counter, len(marks))
        swaps = [
            UpdateOne({"_id": each["_id"], "change": each.get("change")}, {"$set": {"change": number}})
            for number, each in enumerate(marks, first)
        ]
        with database:
            marked.collection.bulk_write(swaps, ordered=False)
        if len(marks) < _NUMBERED_AT_ONCE:
            return


def mark_sites(database: Database, names: Collection[str]) -> None:
    """For a change that leaves no mark in a site's record."""
    Documents(database, "site_changes").put([{"_id": name} | change_mark() for name in names])


class Checkpoint:
    """How far along the sequence of changes something has come. It moves only once the work is written."""

    def __init__(self, database: Database, name: str) -> None:
        self._database, self._which = database, {"_id": name}

    def reached(self) -> int:
        with self._database:
            return int((self._database["progress"].find_one(self._which) or {}).get("reached", 0))

    def move_to(self, change: int) -> None:
        with self._database:
            self._database["progress"].update_one(self._which, {"$max": {"reached": change}}, upsert=True)
