"""Figures for each site and day, and pruning, which must keep them right.

A day is counted anew when one of its articles changes: an increment could be lost or doubled by a kill. A drop is
written down before it is carried out, so that whoever next reads the figures finishes what a kill left.
"""

from collections import Counter
from collections.abc import Callable, Collection, Iterator, Sequence
from contextlib import contextmanager
from datetime import date, datetime, time, timedelta
from itertools import groupby
from operator import itemgetter

from newsbeat.errors import StoreError
from newsbeat.records import Article
from newsbeat.store.mongo._changes import UNNUMBERED, Checkpoint, MongoChanges, change_mark, mark_sites
from newsbeat.store.mongo._collections import batches_of
from newsbeat.store.mongo._database import Database, Document
from newsbeat.store.mongo._documents import Documents, parts_of
from newsbeat.store.mongo._encoding import revision_key
from newsbeat.store.records._articles import COUNTED_FIELDS, PRUNED, DayFigures

_CHANGES_AT_ONCE = 20_000
_FILLED = {name: {"$not": {"$or": ["$paywalled", {"$in": [f"${name}", [None, "", []]]}]}} for name in COUNTED_FIELDS}
_DAY = {"$dateToString": {"date": "$first_seen", "format": "%Y-%m-%d"}}
_SUMS = {
    name: {"$sum": {"$toInt": when}} for name, when in ({"stories": 1, "paywalled": "$paywalled"} | _FILLED).items()
}
_COUNTING: list[Document] = [
    {"$group": {"_id": {"site": "$site", "day": _DAY}} | _SUMS},
    {"$set": {"site": "$_id.site", "day": "$_id.day"}},
]
_IDS_AT_ONCE = 1000


class MongoFigures:
    def __init__(self, database: Database, changes: MongoChanges) -> None:
        self._database, self._changes, self._checkpoint = database, changes, Checkpoint(database, "figures")
        self._days, self._totals = Documents(database, "figures"), Documents(database, "totals")

    def days(self, since: date, *sites: str) -> list[DayFigures]:
        return sorted(map(_figures, self._since(since, sites)), key=lambda each: (each.site, each.day))

    def stories(self, since: date, *sites: str) -> list[tuple[str, str, int]]:
        fields = ("site", "day", "stories")
        return list(map(itemgetter(*fields), self._since(since, sites, fields)))

    def _since(self, since: date, sites: Collection[str], fields: Sequence[str] = ()) -> list[Document]:
        which = _among("site", sites or None)
        if self._caught_up():
            return self._days.find(which | {"day": {"$gte": since.isoformat()}, "stories": {"$gt": 0}}, fields)
        return self._counted(which | {"first_seen": {"$gte": datetime.combine(since, time())}})

    def totals(self, sites: Collection[str] | None) -> dict[str, int]:
        if self._caught_up():
            found = self._totals.find(_among("_id", sites) | {"articles": {"$gt": 0}})
            return {each["_id"]: each["articles"] for each in found}
        return dict(Documents(self._database, "articles").sums(_among("site", sites), ["site"], "by_site"))

    def total(self) -> int:
        if self._caught_up():
            return sum(number for (number,) in self._totals.sums({}, [], "_id_", of="$articles"))
        return sum(self.totals(None).values())

    def uncounted_sites(self) -> set[str]:
        """Those whose changes are still to be counted, once as many were counted as this user may."""
        if self._caught_up():
            return set()
        later = {"$or": [*UNNUMBERED["$or"], {"change": {"$gt": self._checkpoint.reached()}}]}
        return {site for site, _ in Documents(self._database, "articles").sums(later, ["site"], "by_change")}

    def catch_up(self) -> None:
        for drop in _unfinished_drops(self._database):
            _carry_out(self._database, drop, self.recount)
        reached, head = self._checkpoint.reached(), self._changes.head()
        while found := self._changes.changed(reached, head, ("site", "first_seen", "change"), _CHANGES_AT_ONCE):
            self.recount({(each["site"], each["first_seen"].date().isoformat()) for each in found})
            self._checkpoint.move_to(reached := found[-1]["change"])

    @contextmanager
    def leaving_day(self, article: Article) -> Iterator[None]:
        """Around a change of its `first_seen`. Noted first for a kill's sake, and again as a reader may be early."""
        assert article.first_seen is not None
        drop: Document = {"ids": [], "revisions": [], "days": [(article.site, article.first_seen.date().isoformat())]}
        with self._database:
            self._database["drops"].insert_one(dict(drop))
        yield
        with self._database:
            self._database["drops"].insert_one(drop)

    def _caught_up(self) -> bool:
        """False for a user who may only read. If the server is away, the next read says so."""
        try:
            self.catch_up()
        except StoreError:
            return False
        return True

    def recount(self, days: Collection[tuple[str, str]]) -> None:
        """A count takes a serial number before it reads, and never replaces one that began later."""
        serial = self._database.next_number("recounts")
        for day, same_day in groupby(sorted(days, key=itemgetter(1)), itemgetter(1)):
            for sites in batches_of(site for site, _ in same_day):
                self._days.put_where(
                    [each | {"turn": serial} for each in self._day(sites, day)], {"turn": {"$lt": serial}}
                )
        serial = self._database.next_number("recounts")
        for sites in batches_of({site for site, _ in days}):
            sums = dict(self._days.sums({"site": {"$in": sites}}, ["site"], "by_site", of="$stories"))
            totals = [{"_id": site, "articles": sums.get(site, 0), "turn": serial} for site in sites]
            self._totals.put_where(totals, {"turn": {"$lt": serial}})
            mark_sites(self._database, sites)

    def _day(self, sites: list[str], day: str) -> list[Document]:
        start = datetime.fromisoformat(day)
        condition = {"site": {"$in": sites}, "first_seen": {"$gte": start, "$lt": start + timedelta(days=1)}}
        found = {each["site"]: each for each in self._counted(condition)}
        return [found.get(site, {"site": site, "day": day, "stories": 0}) | {"_id": f"{site}/{day}"} for site in sites]

    def _counted(self, condition: Document) -> list[Document]:
        with self._database:
            steps = [{"$match": condition}, *_COUNTING]
            return list(self._database["articles"].aggregate(steps, hint="by_site_and_sight"))


def _among(field: str, values: Collection[str] | None) -> Document:
    return {} if values is None else {field: {"$in": list(values)}}


def _figures(found: Document) -> DayFigures:
    filled = {name: found[name] for name in COUNTED_FIELDS}
    return DayFigures(found["site"], date.fromisoformat(found["day"]), found["stories"], found["paywalled"], filled)


class MongoPruning:
    def __init__(self, database: Database, figures: MongoFigures) -> None:
        self._database, self._figures = database, figures

    def count_pages(self, ids: Collection[str]) -> dict[str, int]:
        articles, pages = (Documents(self._database, name) for name in ("articles", "pages"))
        keys = (
            _revision_keys(articles.find({"_id": {"$in": batch}}, ["revision"]))
            for batch in batches_of(ids, _IDS_AT_ONCE)
        )
        found = (page for each in keys for page in pages.find({"_id": {"$in": each}}, ["slimmer"]))
        return dict(Counter(page["_id"].rpartition("/")[0] for page in found))

    def spare(self) -> None:
        return None

    def shrink(self) -> int:
        return 0

    def drop_pages(self, ids: Collection[str]) -> int:
        articles = Documents(self._database, "articles")
        found = (articles.find({"_id": {"$in": batch}}, ["revision"]) for batch in batches_of(ids, _IDS_AT_ONCE))
        return sum(_delete_whole(self._database, "pages", _revision_keys(each)) for each in found)

    def drop_articles(self, ids: Collection[str]) -> int:
        dropped = 0
        for batch in batches_of(ids, _IDS_AT_ONCE):
            dropped += _plan_drop(self._database, batch)
            self._figures.catch_up()
        return dropped


def _unfinished_drops(database: Database) -> list[Document]:
    return Documents(database, "drops").find({})


def _plan_drop(database: Database, ids: list[str]) -> int:
    if found := Documents(database, "articles").find({"_id": {"$in": ids}}, ["site", "first_seen", "revision"]):
        days = {(each["site"], each["first_seen"].date().isoformat()) for each in found}
        with database:
            drop = {"ids": [each["_id"] for each in found], "revisions": _revision_keys(found), "days": list(days)}
            database["drops"].insert_one(drop)
    return len(found)


def _carry_out(database: Database, drop: Document, recount: Callable[[Collection[tuple[str, str]]], None]) -> None:
    ids, sites = drop["ids"], list({site for site, _ in drop["days"]})
    with database:
        # A kill may have come between the article and its own link, which would then be fetched again.
        for key in ids:
            unsettled = {"_id": key, "state": "waiting"}
            database["links"].update_one(unsettled, {"$set": {"state": "stored", "article": key, "due": None}})
        rechecked = {"site": {"$in": sites}, "checked": {"$gte": 0}, "article": {"$in": ids}}
        database["links"].update_many(rechecked, {"$set": {"checked": None}})
        database["links"].update_many({"_id": {"$in": ids}, "state": "stored"}, {"$set": {"reason": PRUNED}})
    _delete_whole(database, "articles", ids)
    Documents(database, "dropped").put([{"_id": key} | change_mark() for key in ids])
    _delete_whole(database, "revisions", drop["revisions"])
    _delete_whole(database, "pages", drop["revisions"])
    recount([(site, day) for site, day in drop["days"]])
    with database:
        database["drops"].delete_one({"_id": drop["_id"]})


def _revision_keys(articles: list[Document]) -> list[str]:
    """With the next of each, whose page a kill may have left."""
    return [revision_key(each["_id"], number) for each in articles for number in range(1, each["revision"] + 2)]


def _delete_whole(database: Database, name: str, keys: list[str]) -> int:
    """With the parts of those that were too large for one document."""
    with database:
        split = list(database[name].find({"_id": {"$in": keys}, "whole": {"$exists": True}}, ["whole"]))
        deleted = database[name].delete_many({"_id": {"$in": keys}}).deleted_count
        if parts := [part for each in split for part in parts_of(each)]:
            database["parts"].delete_many({"_id": {"$in": parts}})
    return deleted
