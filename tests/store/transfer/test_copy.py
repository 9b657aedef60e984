import sqlite3
from contextlib import ExitStack, closing
from datetime import date
from pathlib import Path

import pytest

from newsbeat._structs import replace
from newsbeat.errors import UsageError
from newsbeat.records import Rule
from newsbeat.search.engine import Searcher
from newsbeat.store import (
    CAPTURES,
    RENAMES,
    ROBOTS,
    RULE_EDITS,
    SEEN_LINKS,
    CaptureLog,
    Fingerprint,
    LinkState,
    LoggedCapture,
    Rename,
    RobotsCopy,
    RuleEdit,
    RuleEdits,
    SeenLinks,
    Sighting,
    copy_store,
    open_store,
)
from newsbeat.store._json_records import KINDS
from newsbeat.store.records._watches import (
    ChannelState,
    CopyStart,
    Delivery,
    Match,
    ReplacedTexts,
    SeenFetches,
    WatchLog,
)

from support.servers import driver
from support.stored import LATER, PAGE, article, contents, fill, link, message, site_record

# What a copy leaves behind on purpose. Any other table must have as many rows in the target as in the source.
NOT_COPIED = {"leases", "receipts", "workers"}
# What each store works out from its articles.
DERIVED = {
    "site_changes",
    "changes",
    "figures",
    "totals",
    "identity",
    "stamps",
    "dropped",
    "progress",
    "drops",
    "counters",
}
MAY_BE_EMPTY = {"parts"}
OF_WATCHES = (
    WatchLog(looks=1),
    SeenFetches(minute=1, looks={"a1": 1}),
    CopyStart(identity="other", position=1, at=LATER),
    ReplacedTexts(article="a", texts=(article("a"),), at=LATER),
    Match(watch="ferries", article=article("a"), sentence="Ferry", found=LATER, since=LATER),
    Delivery(watch="ferries", article="a", at=LATER),
    ChannelState(watch="ferries", channel="mail", at=LATER),
)


@pytest.fixture(params=["sqlite to mongodb", "mongodb to sqlite"])
def addresses(request, tmp_path, mongodb):
    return [mongodb if kind == "mongodb" else tmp_path / "store.db" for kind in request.param.split(" to ")]


@pytest.fixture
def stores(addresses):
    with ExitStack() as stack:
        source, target = (stack.enter_context(closing(open_store(each))) for each in addresses)
        fill(source)
        yield source, target


def copy(source, target):
    tallies = {tally.table: tally for tally in copy_store(source, target)}.values()
    kinds = ("new", "updated", "kept", "wrong", "damaged")
    return {kind: total for kind in kinds if (total := sum(getattr(tally, kind) for tally in tallies))}


def sizes(address):
    if isinstance(address, Path):
        with closing(sqlite3.connect(address)) as connection:
            names = [
                row[1]
                for row in connection.execute("PRAGMA main.table_list")
                if row[2] == "table" and "sqlite_" not in row[1]
            ]
            return {name: connection.execute(f"SELECT count(*) FROM {name}").fetchone()[0] for name in names}
    with driver(address) as client:
        database = client.get_database()
        return {name: database[name].count_documents({}) for name in database.list_collection_names()}


def retitle(store, name, title):
    store.articles.update([(replace(store.articles.get(name), title=title), Fingerprint((), b"p"))])


def test_everything_arrives_and_a_repeat_writes_nothing(stores):
    source, target = stores
    assert copy(source, target) == {"new": 11}
    assert contents(target) == contents(source)
    assert copy(source, target) == copy(target, source) == {}


def test_no_table_is_forgotten(addresses, stores, tmp_path, new_mongodb):
    """A new table fails this until `fill` fills it and a copy carries it, or it is named above."""
    back = tmp_path / "back.db" if isinstance(addresses[0], Path) else new_mongodb()
    seen = SeenLinks(
        site="daily", shard="a", listings=("/",), groups={"skipped": {"a1": Sighting(1, 0, reason="too_old")}}
    )
    stores[0].records(SEEN_LINKS).put([seen])
    stores[0].records(CAPTURES).put([CaptureLog(id="a1", captures=(LoggedCapture(1.0, "digest"),), article="a")])
    stores[0].records(RENAMES).put([Rename(old="weekly", new="daily", begun=LATER, done=True)])
    edit = RuleEdit(field="title", at=LATER, before='"h1"', after=(Rule("h2", without="b"),))
    stores[0].records(RULE_EDITS).put([RuleEdits(site="daily", written=LATER, edits=(edit,))])
    stores[0].records(ROBOTS).put([RobotsCopy(origin="https://daily.example", fetched=LATER)])
    for record in OF_WATCHES:
        stores[0].records(next(kind for kind in KINDS if kind.type is type(record))).put([record])
    with closing(open_store(back)) as third:
        copy(*stores)
        copy(stores[1], third)
    before, after = (
        {k: v for k, v in sizes(each).items() if k not in NOT_COPIED | DERIVED} for each in (addresses[0], back)
    )
    assert before == after
    assert {name for name, size in before.items() if not size} <= MAY_BE_EMPTY


def change_everything(store):
    retitle(store, "c", "Read again")
    store.articles.revise(article("a", revision=4), PAGE, Fingerprint((40,), b"r"))
    store.articles.update([(replace(store.articles.earlier("a")[0], title="Old, read again"), Fingerprint())])
    store.articles.mark_taken_down("b", None)
    store.links.put([link("waits", state=LinkState.STORED, article="a"), link("dropped")])
    store.sites.put(site_record(link_rules="changed without a round"))
    store.messages.update([message("x", waiting=False)])


def test_a_repeat_brings_over_what_changed_in_the_source(stores):
    source, target = stores
    copy(source, target)
    change_everything(source)
    source.articles.add(article("d"), PAGE, Fingerprint(), [])
    assert copy(source, target) == {"new": 1, "updated": 7}
    assert contents(target) == contents(source)


def test_what_changed_in_the_target_is_kept_and_can_be_copied_back(stores):
    source, target = stores
    copy(source, target)
    change_everything(target)
    later = contents(target)
    assert copy(source, target) == {"kept": 7}
    assert copy(target, source) == {"updated": 7}
    assert contents(source) == contents(target) == later


def test_a_change_that_was_undone_is_not_brought_back(stores):
    source, target = stores
    copy(source, target)
    retitle(target, "c", "Changed")
    copy(target, source)
    retitle(source, "c", "Ferry c")
    assert copy(target, source) == {"kept": 1} and copy(source, target) == {"updated": 1}
    assert target.articles.get("c").title == "Ferry c"


def test_between_stores_that_never_met_the_later_record_wins(stores):
    source, target = stores
    target.articles.add(article("a", title="Behind"), PAGE, Fingerprint(), [])
    target.articles.add(ahead := article("b", fetched=LATER), PAGE, Fingerprint(), [])
    target.sites.put(site_record(LATER))
    assert copy(source, target) == {"new": 8, "updated": 1, "kept": 2}
    assert (target.articles.get("a").revision, target.articles.get("b")) == (3, ahead)
    assert target.sites.get("daily") == site_record(LATER)


def test_a_record_that_arrives_changed_is_noticed(stores, monkeypatch):
    source, target = stores
    add = target.articles.add
    monkeypatch.setattr(target.articles, "add", lambda new, page, *more: add(new, replace(page, html=b"?"), *more))
    assert copy(source, target) == {"new": 8, "wrong": 3}


def test_a_damaged_page_does_not_hold_up_the_rest(addresses, stores):
    if isinstance(addresses[0], Path):
        with closing(sqlite3.connect(addresses[0])) as connection, connection:
            connection.execute("UPDATE pages SET html = x'00' WHERE article = 'c'")
    else:
        with driver(addresses[0]) as client:
            client.get_database().pages.update_one({"_id": "c/1"}, {"$set": {"html": b"\0"}})
    assert copy(*stores) == {"new": 11, "damaged": 1}
    assert stores[1].articles.get("c") == stores[0].articles.get("c")


def test_pruned_pages_are_no_fault_and_what_the_target_lacks_is_filled_in(stores):
    source, target = stores
    source.pruning.drop_pages(["c"])
    assert copy(source, target) == {"new": 11}
    target.pruning.drop_pages(["a"])
    assert copy(target, source) == {} and copy(source, target) == {"updated": 1}
    assert contents(target) == contents(source)


def test_a_copy_undoes_the_pruning_of_an_article(stores):
    source, target = stores
    copy(source, target)
    target.pruning.drop_articles(["a"])
    copy(source, target)
    assert target.transfer.bundles(["a"]) == source.transfer.bundles(["a"])
    assert target.articles.count() == source.articles.count()


def test_a_store_is_not_copied_onto_itself_under_another_spelling(address, store, tmp_path):
    if isinstance(address, Path):
        (other := tmp_path / "link.db").symlink_to(address)
    else:
        other = address.replace("127.0.0.1", "localhost")
    with closing(open_store(other)) as same, pytest.raises(UsageError, match="onto itself"):
        copy(store, same)


def test_search_and_figures_are_right_after_a_copy_and_after_another(stores):
    source, target = stores

    def readings(store):
        searches = [Searcher(store).find(query, limit=99).articles for query in ("", "zeppelin", "-zeppelin")]
        return searches, store.figures.days(date.min), store.articles.count()

    copy(source, target)
    assert readings(target) == readings(source)
    cursor, changed = Searcher(target).changes(None).cursor, replace(next(source.articles.each()), title="Zeppelin")
    source.articles.update([(changed, Fingerprint())])
    copy(source, target)
    assert readings(target) == readings(source)
    assert Searcher(target).find("zeppelin").articles == list(Searcher(target).changes(cursor).articles) == [changed]
