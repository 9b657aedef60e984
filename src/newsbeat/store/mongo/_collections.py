"""The collections beside the articles: links, keyed records, messages, leases and workers."""

from collections.abc import Callable, Collection, Hashable, Iterable, Iterator, Mapping, Sequence
from datetime import UTC, datetime
from itertools import islice
from typing import Any, Generic

from newsbeat.store._interface import MESSAGES_KEPT
from newsbeat.store._json_records import SITES, Kind, T, from_json, pack_table, to_json, unpack_table
from newsbeat.store.mongo._changes import change_mark, mark_sites
from newsbeat.store.mongo._database import Database, Document
from newsbeat.store.mongo._documents import Documents
from newsbeat.store.mongo._encoding import as_number, from_number, link_document, link_in
from newsbeat.store.records._articles import LinkRecord, LinkState
from newsbeat.store.records._health import Message
from newsbeat.store.records._sites import Backlog, SiteRecord
from newsbeat.store.records._workers import Claim, Lease, WorkerRecord

_SITES_AT_ONCE = 500
_MOST_IDS = 50_000  # in one query, which is a document too
_DUE_ORDER = [("attempts", 1), ("found", -1), ("position", 1)]
_RECORDS_AT_ONCE = 50
_NEWEST_FIRST = [("at", -1), ("number", -1)]


def batches_of(names: Iterable[str], size: int = _SITES_AT_ONCE) -> Iterator[list[str]]:
    left = iter(names)
    while batch := list(islice(left, size)):
        yield batch


class ReadAhead:
    """The sites that a loop is going through. A question about one of them is asked for all, once."""

    def __init__(self) -> None:
        self._names: frozenset[str] = frozenset()
        self._answers: dict[Hashable, Mapping[str, Any]] = {}

    def through(self, names: Iterable[str]) -> Iterator[str]:
        try:
            for batch in batches_of(names):
                self._names, self._answers = frozenset(batch), {}
                yield from batch
        finally:
            self._names, self._answers = frozenset(), {}

    def answer(self, question: Hashable, name: str, ask: Callable[[list[str]], Mapping[str, T]]) -> T | None:
        if name not in self._names:
            return ask([name]).get(name)
        if question not in self._answers:
            self._answers[question] = ask(list(self._names))
        return self._answers[question].get(name)


class MongoLinks:
    def __init__(self, database: Database, ahead: ReadAhead) -> None:
        self._links, self._ahead = Documents(database, "links"), ahead

    def get(self, ids: Collection[str]) -> dict[str, LinkRecord]:
        found = (each for some in batches_of(ids, _MOST_IDS) for each in self._links.among(some))
        return {link.id: link for link in self._links.read("link", link_in, found)}

    def add(self, links: Sequence[LinkRecord]) -> None:
        self._links.insert_new([link_document(link) for link in links])

    def update(self, links: Sequence[LinkRecord]) -> None:
        self._links.put_where([link_document(link) for link in links], {"state": {"$ne": "stored"}})

    def put(self, links: Sequence[LinkRecord]) -> None:
        self._links.put([link_document(link) for link in links])

    def forget(self, ids: Collection[str]) -> None:
        for some in batches_of(ids, _MOST_IDS):
            self._links.delete(some)

    def due(self, site: str, now: datetime, limit: int) -> list[LinkRecord]:
        condition = {"site": site, "state": "waiting", "due": {"$not": {"$gt": as_number(now)}}}
        return self._read(condition, limit, sort=_DUE_ORDER, hint="by_site")

    def unchecked(self, site: str, age: float, after: datetime, until: datetime | None, limit: int) -> list[LinkRecord]:
        found = {"$gt": as_number(after)} | ({"$lte": as_number(until)} if until else {})
        condition = {"site": site, "found": found, "checked": {"$gte": 0, "$lt": age}}
        return self._read(condition, limit, sort=["found"], hint="to_recheck")

    def dropped(self, site: str) -> list[LinkRecord]:
        return self._links.read("link", link_in, self._links.find({"site": site, "state": "dropped"}, hint="by_site"))

    def count(self, site: str, state: LinkState) -> dict[str | None, int]:
        return self._ahead.answer(state, site, lambda sites: self._counts(sites, state)) or {}

    def _counts(self, sites: list[str], state: LinkState) -> dict[str, dict[str | None, int]]:
        counts, condition = dict[str, dict[str | None, int]](), {"site": {"$in": sites}, "state": state.value}
        for site, reason, number in self._links.sums(condition, ("site", "reason"), "by_site"):
            counts.setdefault(site, {})[reason] = number
        return counts

    def _read(self, condition: Document, limit: int, **options: Any) -> list[LinkRecord]:
        if limit <= 0:  # to MongoDB that means no limit
            return []
        found = self._links.find(condition, limit=limit, batch_size=min(limit, _MOST_IDS), **options)
        return self._links.read("link", link_in, found)


class MongoRecords(Generic[T]):
    def __init__(self, database: Database, kind: Kind[T]) -> None:
        self._database, self._kind, self.documents = database, kind, Documents(database, kind.name)

    def get(self, keys: Collection[str]) -> dict[str, T]:
        found = (each for some in batches_of(keys) for each in self.documents.among(some))
        return {self._kind.key(each): each for each in self.read(found)}

    def put(self, records: Sequence[T]) -> None:
        documents = [{"_id": self._kind.key(each), "record": to_json(each)} for each in records]
        self.documents.put([each | change_mark() for each in documents] if self._kind is SITES else documents)

    def forget(self, keys: Collection[str]) -> None:
        for some in batches_of(keys):
            self.documents.delete(some)
            if self._kind is SITES:
                mark_sites(self._database, some)

    def each(self) -> Iterator[T]:
        reached = ""
        while found := self.documents.find({"_id": {"$gt": reached}}, sort=["_id"], limit=_RECORDS_AT_ONCE):
            reached = found[-1]["_id"]
            yield from self.read(found)

    def read(self, found: Iterable[Document | None]) -> list[T]:
        return self.documents.read(self._kind.label, lambda each: self._kind.read(each["record"]), found)


class MongoSites:
    def __init__(self, database: Database, ahead: ReadAhead) -> None:
        self._records, self._ahead = MongoRecords(database, SITES), ahead

    def get(self, name: str) -> SiteRecord:
        found = self._records.read([self._ahead.answer("record", name, self._documents)])
        return found[0] if found else SiteRecord(name=name)

    def among(self, names: Collection[str]) -> dict[str, SiteRecord]:
        return self._records.get(names)

    def put(self, record: SiteRecord) -> None:
        self._records.put([record])

    def backlogs(self, names: Collection[str], now: datetime) -> dict[str, Backlog]:
        return {}  # the last article of each would take a query of its own

    def reading_ahead(self, names: Iterable[str]) -> Iterator[str]:
        return self._ahead.through(names)

    def _documents(self, names: list[str]) -> dict[str, Document]:
        return {each["_id"]: each for each in self._records.documents.among(names)}


class MongoMessages:
    def __init__(self, database: Database) -> None:
        self._database, self._messages = database, Documents(database, "messages")

    def add(self, message: Message) -> None:
        place = {"at": as_number(message.at), "number": self._database.next_number("messages")}
        self._messages.insert({"_id": message.id, **place, **_content(message)})
        oldest = self._messages.find({"site": message.site}, ["site"], sort=_NEWEST_FIRST, skip=MESSAGES_KEPT)
        self._messages.delete([each["_id"] for each in oldest])

    def update(self, messages: Sequence[Message]) -> None:
        self._messages.change([({"_id": each.id}, _content(each), {}) for each in messages])

    def waiting(self) -> list[Message]:
        return self._read({"waiting": True}, sort=["at", "number"], hint="waiting")

    def recent(self, site: str | None, limit: int) -> list[Message]:
        return self._read({} if site is None else {"site": site}, sort=_NEWEST_FIRST, limit=limit) if limit else []

    def _read(self, condition: Document, **options: Any) -> list[Message]:
        found = self._messages.find(condition, **options)
        return self._messages.read("message", lambda each: from_json(Message, each["record"]), found)


def _content(message: Message) -> Document:
    return {"site": message.site, "waiting": message.waiting, "record": to_json(message)}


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


class MongoWorkers:
    """A worker's sites have a document of their own: MongoDB would write them all again with each heartbeat."""

    def __init__(self, database: Database) -> None:
        self._database, self._workers, self._sites = database, database["workers"], database["worker_sites"]

    def enrol(self, record: WorkerRecord, sites: Mapping[str, str]) -> None:
        with self._database:
            self._sites.replace_one(
                {"_id": record.id}, {"rules": record.rules, "sites": pack_table(sites)}, upsert=True
            )
            self._workers.replace_one({"_id": record.id}, {"record": to_json(record)}, upsert=True)

    def update(self, record: WorkerRecord) -> bool:
        with self._database:
            return bool(self._workers.replace_one({"_id": record.id}, {"record": to_json(record)}).matched_count)

    def forget(self, worker_id: str) -> None:
        with self._database:
            self._workers.delete_one({"_id": worker_id})
            self._sites.delete_one({"_id": worker_id})

    def each(self) -> list[WorkerRecord]:
        with self._database:
            return [from_json(WorkerRecord, each["record"]) for each in self._workers.find()]

    def sites(self, worker_id: str, rules: str) -> dict[str, str] | None:
        with self._database:
            found = self._sites.find_one({"_id": worker_id, "rules": rules})
        return unpack_table(found["sites"]) if found else None

    def time(self) -> datetime:
        with self._database:
            moment: datetime = self._database.driver.command("hello")["localTime"]
        return moment.replace(tzinfo=UTC)
