"""Drops articles. The intent is written first, so that whoever next reads the figures finishes what a kill left."""

from collections.abc import Callable, Collection

from newsbeat.store._mongo._article_documents import revision_key
from newsbeat.store._mongo._database import Database, Document
from newsbeat.store._mongo._documents import Documents
from newsbeat.store._mongo._overflow import parts_of
from newsbeat.store._records import PRUNED


def unfinished_drops(database: Database) -> list[Document]:
    return Documents(database, "drops").find({})


def plan_drop(database: Database, ids: list[str]) -> int:
    if found := Documents(database, "articles").find({"_id": {"$in": ids}}, ["site", "first_seen", "revision"]):
        days = {(each["site"], each["first_seen"].date().isoformat()) for each in found}
        with database:
            drop = {"ids": [each["_id"] for each in found], "revisions": revision_keys(found), "days": list(days)}
            database["drops"].insert_one(drop)
    return len(found)


def carry_out(database: Database, drop: Document, recount: Callable[[Collection[tuple[str, str]]], None]) -> None:
    ids, sites = drop["ids"], list({site for site, _ in drop["days"]})
    with database:
        # A kill may have come between the article and its own link, which would then be fetched again.
        for key in ids:
            unsettled = {"_id": key, "state": "waiting"}
            database["links"].update_one(unsettled, {"$set": {"state": "stored", "article": key, "due": None}})
        rechecked = {"site": {"$in": sites}, "checked": {"$gte": 0}, "article": {"$in": ids}}
        database["links"].update_many(rechecked, {"$set": {"checked": None}})
        database["links"].update_many({"_id": {"$in": ids}, "state": "stored"}, {"$set": {"reason": PRUNED}})
    delete_whole(database, "articles", ids)
    delete_whole(database, "search", ids)
    delete_whole(database, "revisions", drop["revisions"])
    delete_whole(database, "pages", drop["revisions"])
    recount([(site, day) for site, day in drop["days"]])
    with database:
        database["drops"].delete_one({"_id": drop["_id"]})


def revision_keys(articles: list[Document]) -> list[str]:
    """With the next of each, whose page a kill may have left."""
    return [revision_key(each["_id"], number) for each in articles for number in range(1, each["revision"] + 2)]


def delete_whole(database: Database, name: str, keys: list[str]) -> int:
    """With the parts of those that were too large for one document."""
    with database:
        split = list(database[name].find({"_id": {"$in": keys}, "whole": {"$exists": True}}, ["whole"]))
        deleted = database[name].delete_many({"_id": {"$in": keys}}).deleted_count
        if parts := [part for each in split for part in parts_of(each)]:
            database["parts"].delete_many({"_id": {"$in": parts}})
    return deleted
