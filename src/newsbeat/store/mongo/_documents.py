"""One collection, whose documents go in and come out whole, whatever their size or their text.

A field that a document cannot hold (too large, a lone surrogate, a key with a NUL or a dollar) gets the nearest value
that fits, for queries. The exact one is kept under `whole.FIELD`: packed in place, or as the ids of its pieces in
`parts`. The pieces are written before the document that names them.
"""

import json
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from hashlib import blake2b
from typing import Any

import bson
import zstandard
from bson.errors import InvalidDocument
from pymongo import ReplaceOne, UpdateOne
from pymongo.errors import BulkWriteError, DuplicateKeyError
from zstandard import ZstdError

from newsbeat.errors import StoreError
from newsbeat.store._json_records import T
from newsbeat.store.mongo._database import Database, Document

_TAKEN = 11000

_MOST_FOR_A_DOCUMENT = 4 * 2**20  # of MongoDB's 16 MB; a document's fields may be written in several goes
_MOST_FOR_A_FIELD = 2**18
_PIECE = 2**22


class Documents:
    """A condition on a write names one `_id`."""

    def __init__(self, database: Database, name: str) -> None:
        self._database, self._name, self.collection = database, name, database[name]
        self._split: set[str] = set()  # ids that were seen with parts, which a write may leave unused

    def get(self, key: str) -> Document | None:
        with self._database:
            found = self.collection.find_one({"_id": key})
            return found and self._whole(found)

    def among(self, keys: Sequence[str]) -> list[Document]:
        if len(keys) == 1:  # the server has a short cut for one id
            return list(filter(None, [self.get(*keys)]))
        return self.find({"_id": {"$in": keys}}, batch_size=len(keys) + 1)

    def find(self, condition: Document, fields: Sequence[str] = (), **options: Any) -> list[Document]:
        chosen = [*fields, *(f"whole.{name}" for name in fields)] or None
        with self._database:
            return [self._whole(each) for each in self.collection.find(condition, chosen, **options)]

    def read(self, kind: str, reader: Callable[[Document], T], found: Iterable[Document | None]) -> list[T]:
        """As records, less those that are missing or damaged."""
        records = (self._database.damage.or_none(kind, each["_id"], reader, each) for each in found if each)
        return [record for record in records if record is not None]

    def sums(self, condition: Document, fields: Sequence[str], hint: str, of: object = 1) -> list[tuple[Any, ...]]:
        """Each row has the values of `fields`, then the sum of `of`."""
        group = {"_id": [f"${name}" for name in fields], "sum": {"$sum": of}}
        with self._database:
            found = self.collection.aggregate([{"$match": condition}, {"$group": group}], hint=hint)
            return [(*each["_id"], each["sum"]) for each in found]

    def insert(self, document: Document) -> bool:
        """False if its id is taken."""
        with self._database, suppress(DuplicateKeyError):
            self.collection.insert_one(self._fitted(document["_id"], document))
            return True
        return False

    def insert_new(self, documents: Sequence[Document]) -> None:
        """Those whose ids are taken are left out."""
        if documents:
            with self._database, _refusals([]):
                self.collection.insert_many([self._fitted(each["_id"], each) for each in documents], ordered=False)

    def put(self, documents: Sequence[Document]) -> None:
        """Inserts or replaces them, in their order."""
        if documents:
            with self._database:
                writes = self._replacements(documents, {}, upsert=True)
                with self._tidying(documents):
                    self.collection.bulk_write(writes)

    def put_where(self, documents: Sequence[Document], condition: Document) -> None:
        """Inserts those that are missing, and replaces those that meet the condition."""
        if not documents:
            return
        with self._database:
            writes, refused = self._replacements(documents, condition, upsert=True), list[int]()
            with self._tidying(documents):
                with _refusals(refused):
                    self.collection.bulk_write(writes, ordered=False)
                if refused:  # by the condition; or another writer inserted one between the look and the write
                    again = [documents[index] for index in refused]
                    self.collection.bulk_write(self._replacements(again, condition, upsert=False))

    def change(self, changes: Sequence[tuple[Document, Document, Document]]) -> int:
        """Each is a condition, the fields to set, and further update operators. Gives how many met their condition."""
        if not changes:
            return 0
        with self._database:
            writes = [UpdateOne(which, self._setting(which["_id"], new, more)) for which, new, more in changes]
            with self._tidying([which for which, _, _ in changes]):
                return self.collection.bulk_write(writes).matched_count

    def swap(self, changes: Sequence[tuple[Document, Document]]) -> list[str]:
        """Sets plain fields where the condition holds or the id is free. Gives the ids at which neither was so."""
        refused: list[int] = []
        if changes:
            with self._database, _refusals(refused):
                writes = [UpdateOne(which, {"$set": new}, upsert=True) for which, new in changes]
                self.collection.bulk_write(writes, ordered=False)
        return [changes[index][0]["_id"] for index in refused]

    def delete(self, keys: Sequence[str]) -> None:
        if keys:
            with self._database, self._tidying([{"_id": key} for key in keys]):
                self.collection.delete_many({"_id": {"$in": keys}})

    def _replacements(
        self, documents: Sequence[Document], condition: Document, *, upsert: bool
    ) -> list[ReplaceOne[Document]]:
        return [
            ReplaceOne({"_id": each["_id"], **condition}, self._fitted(each["_id"], each), upsert) for each in documents
        ]

    def _setting(self, key: str, fields: Document, more: Document) -> Document:
        values = dict(self._fitted(key, fields))
        whole = values.pop("whole", {})
        plain = {f"whole.{name}": "" for name in fields if name not in whole}
        values |= {f"whole.{name}": kept for name, kept in whole.items()}
        return more | {"$set": values | more.get("$set", {}), "$unset": plain | more.get("$unset", {})}

    def _fitted(self, key: str, fields: Document) -> Document:
        document = _split_fields(self._database, f"{self._name}/{key}", fields)
        if document is not fields and parts_of(document):
            self._split.add(key)
        return document

    def _whole(self, document: Document) -> Document:
        if "whole" not in document:
            return document
        key, found = document["_id"], document
        if parts_of(document):
            self._split.add(key)
        for _ in range(3):
            with suppress(_MissingPartError, ZstdError):
                return _restored(self._database, dict(found))
            found = self.collection.find_one({"_id": key}) or found
        raise StoreError(f'{self._database.name}: the document "{key}" in "{self._name}" is damaged.')

    @contextmanager
    def _tidying(self, documents: Sequence[Document]) -> Iterator[None]:
        """Afterwards, deletes the parts that these documents no longer name."""
        keys = [each["_id"] for each in documents if each["_id"] in self._split] if self._split else []
        before = self._parts(keys) if keys else set()
        yield
        if before and (unused := before - self._parts(keys)):
            self._database["parts"].delete_many({"_id": {"$in": list(unused)}})

    def _parts(self, keys: list[str]) -> set[str]:
        return {part for each in self.collection.find({"_id": {"$in": keys}}, ["whole"]) for part in parts_of(each)}


@contextmanager
def _refusals(indexes: list[int]) -> Iterator[None]:
    """Collects the writes of a batch that met a taken id. Any other fault is raised."""
    try:
        yield
    except BulkWriteError as error:
        faults = error.details["writeErrors"]
        if error.details.get("writeConcernErrors") or any(each["code"] != _TAKEN for each in faults):
            raise
        indexes += [each["index"] for each in faults]


class _MissingPartError(Exception):
    """The document was replaced while it was read, or is damaged."""


def _split_fields(database: Database, owner: str, fields: Document) -> Document:
    if _fits(fields, _MOST_FOR_A_DOCUMENT):
        return fields
    odd = {name: value for name, value in fields.items() if not _fits({name: value}, _MOST_FOR_A_FIELD)}
    whole = {name: _put_away(database, f"{owner}/{name}", value) for name, value in odd.items()}
    return fields | {name: _nearest(value) for name, value in odd.items()} | {"whole": whole}


def _restored(database: Database, document: Document) -> Document:
    for name, kept in document.pop("whole", {}).items():
        packed = kept if isinstance(kept, bytes) else b"".join(_piece(database, key) for key in kept)
        data = zstandard.decompress(packed)
        document[name] = data[1:] if data[:1] == b"b" else json.loads(data[1:].decode(errors="surrogatepass"))
    return document


def parts_of(document: Document | None) -> set[str]:
    return {key for kept in (document or {}).get("whole", {}).values() if isinstance(kept, list) for key in kept}


def _fits(fields: Document, most: int) -> bool:
    for value in fields.values():
        if type(value) is dict and any(key.startswith("$") for key in value):  # some would be read as a reference
            return False
    try:
        return len(bson.encode(fields)) <= most
    except (UnicodeEncodeError, InvalidDocument):
        return False


def _put_away(database: Database, owner: str, value: object) -> bytes | list[str]:
    if isinstance(value, bytes):
        data = b"b" + value
    else:
        data = b"j" + json.dumps(value, ensure_ascii=False).encode(errors="surrogatepass")
    if len(packed := zstandard.ZstdCompressor(level=1, write_checksum=True).compress(data)) <= _MOST_FOR_A_FIELD:
        return packed
    digest, keys = blake2b(packed, digest_size=12).hexdigest(), list[str]()
    for start in range(0, len(packed), _PIECE):
        keys.append(f"{owner}/{digest}/{len(keys)}")
        database["parts"].replace_one({"_id": keys[-1]}, {"data": packed[start : start + _PIECE]}, upsert=True)
    return keys


def _piece(database: Database, key: str) -> bytes:
    if (found := database["parts"].find_one({"_id": key})) is None:
        raise _MissingPartError
    return bytes(found["data"])


def _nearest(value: Any, most: int = _MOST_FOR_A_FIELD) -> object:
    if isinstance(value, str):
        return value[:most].encode(errors="replace")[:most].decode(errors="ignore")
    if isinstance(value, list | tuple):
        return [_nearest(each, most // 256) for each in value[:256]]
    return {} if isinstance(value, dict) else None
