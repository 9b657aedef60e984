from collections.abc import Collection, Sequence
from datetime import datetime
from typing import Any

from newsbeat.records import Entry
from newsbeat.store._mongo._database import Database, Document
from newsbeat.store._mongo._documents import Documents
from newsbeat.store._mongo._lot import Lot
from newsbeat.store._mongo._times import as_number, from_number
from newsbeat.store._records import LinkRecord, LinkState

_MOST_IDS = 50_000  # in one query, which is a document too
_BY_TURN = [("attempts", 1), ("found", -1), ("position", 1)]


class MongoLinks:
    def __init__(self, database: Database, lot: Lot) -> None:
        self._links, self._lot = Documents(database, "links"), lot

    def get(self, ids: Collection[str]) -> dict[str, LinkRecord]:
        found = (each for some in _in_lots(ids) for each in self._links.among(some))
        return {link.id: link for link in self._links.read("link", _link, found)}

    def add(self, links: Sequence[LinkRecord]) -> None:
        self._links.insert_new([_document(link) for link in links])

    def update(self, links: Sequence[LinkRecord]) -> None:
        self._links.put_where([_document(link) for link in links], {"state": {"$ne": "stored"}})

    def put(self, links: Sequence[LinkRecord]) -> None:
        self._links.put([_document(link) for link in links])

    def forget(self, ids: Collection[str]) -> None:
        for some in _in_lots(ids):
            self._links.delete(some)

    def due(self, site: str, now: datetime, limit: int) -> list[LinkRecord]:
        condition = {"site": site, "state": "waiting", "due": {"$not": {"$gt": as_number(now)}}}
        return self._read(condition, limit, sort=_BY_TURN, hint="by_site")

    def unchecked(self, site: str, age: float, after: datetime, until: datetime | None, limit: int) -> list[LinkRecord]:
        found = {"$gt": as_number(after)} | ({"$lte": as_number(until)} if until else {})
        condition = {"site": site, "found": found, "checked": {"$gte": 0, "$lt": age}}
        return self._read(condition, limit, sort=["found"], hint="to_recheck")

    def dropped(self, site: str) -> list[LinkRecord]:
        return self._links.read("link", _link, self._links.find({"site": site, "state": "dropped"}, hint="by_site"))

    def count(self, site: str, state: LinkState) -> dict[str | None, int]:
        return self._lot.answer(state, site, lambda sites: self._counts(sites, state)) or {}

    def _counts(self, sites: list[str], state: LinkState) -> dict[str, dict[str | None, int]]:
        counts, condition = dict[str, dict[str | None, int]](), {"site": {"$in": sites}, "state": state.value}
        for site, reason, number in self._links.sums(condition, ("site", "reason"), "by_site"):
            counts.setdefault(site, {})[reason] = number
        return counts

    def _read(self, condition: Document, limit: int, **options: Any) -> list[LinkRecord]:
        if limit <= 0:  # to MongoDB that means no limit
            return []
        found = self._links.find(condition, limit=limit, batch_size=min(limit, _MOST_IDS), **options)
        return self._links.read("link", _link, found)


def _in_lots(ids: Collection[str]) -> list[list[str]]:
    listed = list(ids)
    return [listed[start : start + _MOST_IDS] for start in range(0, len(listed), _MOST_IDS)]


def _document(link: LinkRecord) -> Document:
    return {
        "_id": link.id, "site": link.site, "url": link.url, "found": as_number(link.found), "position": link.position,
        "state": link.state.value, "reason": link.reason, "attempts": link.attempts,
        "due": link.due and as_number(link.due), "article": link.article, "public_only": link.public_only,
        "entry": link.entry and link.entry.to_dict(), "etag": link.etag,
        "checked": None if link.checked is None else float(link.checked),
    }  # fmt: skip


def _link(document: Document) -> LinkRecord:
    due, entry = document["due"], document["entry"]
    return LinkRecord(
        id=document["_id"], site=document["site"], url=document["url"], found=from_number(document["found"]),
        position=document["position"], state=LinkState(document["state"]), reason=document["reason"],
        attempts=document["attempts"], due=None if due is None else from_number(due), article=document["article"],
        public_only=document["public_only"], entry=entry and Entry.from_dict(entry), checked=document["checked"],
        etag=document["etag"],
    )  # fmt: skip
