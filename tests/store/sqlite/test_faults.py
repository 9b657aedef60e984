"""A full disk, a store that may only be read, a lock, and damage."""

import os
import random
import shutil
import sqlite3
from contextlib import closing, suppress

import pytest

from newsbeat._structs import replace
from newsbeat.errors import DamagedStoreError, StoreError
from newsbeat.search.engine import Searcher
from newsbeat.store import Fingerprint, LinkState, SiteRecord, audit_store, open_inspector, open_store, salvage
from newsbeat.store.sqlite import _access
from newsbeat.store.sqlite._schema import MIGRATIONS
from newsbeat.store.sqlite.recovery._btree_scan import rows_in

from support.stored import PAGE, article, contents, fill, link

SIZE = 4096


def add(store, number):
    name, chance = f"a{number:03}", random.Random(number)
    story = article(name, title=f"Ferry {name}", body=chance.randbytes(chance.choice((300, 700, 4000))).hex())
    done = link(name, state=LinkState.STORED, article=name, checked=0)
    store.articles.add(story, replace(PAGE, html=story.body.encode()), Fingerprint(), [done])
    return story


def sql(path, query):
    with closing(sqlite3.connect(path, isolation_level=None)) as connection:
        return connection.execute(query).fetchall()


def faults(path):
    inspector = open_inspector(path)
    with closing(inspector.store):
        return [each.text for each in audit_store(inspector, [], full=True) if not each.mild]


def read(path):
    with closing(open_store(path, create=False)) as store:
        return list(store.articles.each())


def zero(path, page):
    with path.open("r+b") as file:
        file.seek((page - 1) * SIZE)
        file.write(bytes(SIZE))


def page_with(path, data):
    return path.read_bytes().index(data) // SIZE + 1


@pytest.fixture
def path(tmp_path):
    return tmp_path / "store.db"


@pytest.fixture
def stories(path):
    with closing(open_store(path)) as store:
        return [add(store, number) for number in range(60)]


@pytest.fixture
def read_only(monkeypatch):
    """Permissions do not bind root."""

    def opened(path):
        with monkeypatch.context() as patch:
            patch.setattr(os, "access", lambda *_: False)
            return closing(open_store(path, create=False))

    return opened


@pytest.mark.parametrize("room", range(0, 24, 3))
def test_a_disk_that_fills_loses_nothing_and_halves_nothing(path, room):
    with closing(open_store(path)) as store:
        stored = [add(store, 0)]
        store.database.run(f"PRAGMA max_page_count = {store.database.run('PRAGMA page_count')[0][0] + room}")
        with pytest.raises(StoreError, match="disk is full"):
            stored.extend(add(store, number) for number in range(1, 99))
        assert store.links.count("daily", LinkState.STORED) == {None: len(stored)}
        store.database.run("PRAGMA max_page_count = 1000000")
        stored.append(add(store, len(stored)))
    assert (read(path), faults(path)) == (stored, [])


def test_a_reader_who_may_not_write_sees_what_a_writer_adds_meanwhile(path, stories, read_only):
    with read_only(path) as reader:
        assert list(reader.articles.each()) == stories
        with closing(open_store(path)) as writer:
            stories.append(add(writer, 60))
        assert list(reader.articles.each()) == stories
        with pytest.raises(StoreError, match="read-only for this user"):
            add(reader, 61)


@pytest.mark.parametrize("ends", [("", "-wal", "-shm"), ("", "-wal")])
def test_a_reader_who_may_not_write_sees_what_a_kill_left_in_the_log(path, tmp_path, read_only, ends):
    (left := tmp_path / "left").mkdir()
    with closing(open_store(path)) as writer:
        stories = [add(writer, number) for number in range(3)]
        before = {shutil.copy(f"{path}{end}", left): None for end in ends}
    with read_only(left / path.name) as reader:
        assert list(reader.articles.each()) == stories
        assert set(map(str, left.iterdir())) == set(before)


def test_an_older_store_that_may_not_be_written_is_read_as_it_is(path, read_only, request, monkeypatch):
    monkeypatch.setitem(MIGRATIONS, max(MIGRATIONS) + 1, ("CREATE TABLE later (a)",))
    with closing(sqlite3.connect(path)) as connection:
        connection.executescript((request.path.parent / "formats" / "2.sql").read_text(encoding="utf-8"))
    before = path.read_bytes()
    with read_only(path) as store:
        assert store.articles.count() == {"gazette": 2}
        with pytest.raises(StoreError, match="read-only"):
            store.sites.put(SiteRecord(name="daily"))
    assert (faults(path), path.read_bytes()) == ([], before)


def test_a_lock_is_told_of_early_and_waited_for_once(path, caplog, monkeypatch):
    monkeypatch.setattr(_access, "_TELL_AFTER", 0)
    with closing(open_store(path, lock_wait=0.2)) as store, closing(sqlite3.connect(path)) as other:
        for wait in (1, 2):
            other.execute("BEGIN IMMEDIATE")
            for _ in range(3):
                with pytest.raises(StoreError, match="another program keeps it locked"):
                    add(store, wait)
            assert caplog.text.count("Waiting up to") == wait
            other.rollback()
            add(store, wait)


@pytest.mark.parametrize("change", ["authors = '[broken'", "body = CAST(x'fffe' AS TEXT)", "fetched = 'soon'"])
def test_a_damaged_article_costs_itself_alone(path, stories, caplog, change):
    sql(path, f"UPDATE articles SET {change} WHERE id = 'a007'")
    del stories[7]
    with closing(open_store(path)) as store:
        assert list(store.articles.each()) == list(store.articles.latest("daily"))[::-1] == stories
        assert list(Searcher(store).each("ferry")) == list(Searcher(store).changes(None).articles) == stories
        assert Searcher(store).behind() == 0
    assert caplog.messages == [f"{path}: article a007 is damaged, and cannot be read."]


def test_a_zeroed_page_costs_the_articles_on_it_and_they_are_named(path, stories, caplog):
    zero(path, page_with(path, b"Ferry a030"))
    left = read(path)
    lost = [each.id for each in stories if each not in left]
    assert "a030" in lost and len(lost) < 6
    assert caplog.messages == [f"{path}: article {name} is damaged, and cannot be read." for name in lost]


def test_a_file_that_is_cut_short_gives_what_is_left(path, stories, caplog):
    os.truncate(path, page_with(path, b"Ferry a040") * SIZE + 100)
    assert read(path)[:35] == stories[:35] and "cut short" in caplog.text
    with pytest.raises(DamagedStoreError, match="newsbeat salvage"):
        open_store(path)


def test_salvage_reads_committed_pages_from_the_log(path, tmp_path):
    (left := tmp_path / "left").mkdir()
    with closing(open_store(path)) as writer:
        stories = [add(writer, number) for number in range(3)]
        writer.database.run("PRAGMA cache_size = 1")  # so that pages reach the log before their commit
        with writer.together():
            for number in range(3, 30):
                add(writer, number)
            for end in ("", "-wal"):
                shutil.copy(f"{path}{end}", left)
    assert b"Ferry a004" in (left / "store.db-wal").read_bytes()
    found = [values[1] for _, values in rows_in(left / path.name) if len(values) > 20]
    assert sorted(found) == [each.id for each in stories]


def test_leaf_pages_are_read_as_sqlite_reads_them(path, stories):
    sql(path, "DELETE FROM articles WHERE number > 50")
    rows = sql(path, "SELECT * FROM articles")
    assert sorted((rowid, *values[1:]) for rowid, values in rows_in(path) if len(values) == len(rows[0])) == rows


@pytest.mark.parametrize("page", [None, 1, 2, 3])
def test_salvage_needs_neither_the_schema_nor_the_root_of_a_table(path, stories, tmp_path, page):
    with closing(open_store(path)) as store:
        fill(store)
        before = contents(store)
    if page:
        zero(path, page)
    salvage(path, tmp_path / "new.db")
    with closing(open_store(tmp_path / "new.db")) as store:
        assert contents(store) | {"alike": None} == before | {"alike": None}
    assert faults(tmp_path / "new.db") == []


def test_salvage_has_a_lost_story_fetched_again_and_a_pruned_one_not(path, stories, tmp_path):
    with closing(open_store(path)) as store:
        store.pruning.drop_articles(["a001"])
    sql(path, "UPDATE articles SET authors = '[' WHERE id = 'a002'")
    before = path.read_bytes()
    assert salvage(path, tmp_path / "new.db").reopened == 1
    assert sql(tmp_path / "new.db", "SELECT id FROM links WHERE state = 'waiting'") == [("a002",)]
    assert path.read_bytes() == before


@pytest.mark.parametrize("seed", range(25))
def test_any_damage_is_a_message_and_salvage_gives_a_sound_store(path, stories, tmp_path, seed):
    chance, data = random.Random(seed), bytearray(path.read_bytes())
    for at in chance.sample(range(0, len(data), 512), 3):
        data[at : at + 512] = chance.choice((bytes(512), chance.randbytes(512)))
    path.write_bytes(data[: chance.choice((len(data), len(data) * 3 // 4))])
    for reading in (read, faults):
        with suppress(StoreError):
            reading(path)
    assert salvage(path, tmp_path / "new.db").rows["articles"] > 30
    assert faults(tmp_path / "new.db") == []
