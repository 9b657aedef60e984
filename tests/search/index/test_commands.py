"""The index under real commands: progress, signals, the web interface, and MongoDB's read-only user."""

import shutil
import signal
import sys
from contextlib import closing

import pytest

from newsbeat.search.engine import Searcher
from newsbeat.search.index.disk.folder import IndexFolder
from newsbeat.search.index.live import SearchIndex
from newsbeat.store import LONG_UPDATE, open_store
from newsbeat.store.mongo import _figures
from newsbeat.store.mongo._database import Database
from newsbeat.store.mongo._schema import MIGRATIONS, migrate

from support.archive import add, found, story
from support.command import patch_commands
from support.indexed import is_right, is_whole, opened
from support.served import address_of, ask
from support.servers import driver

MANY = LONG_UPDATE + 100


@pytest.fixture
def store(newsbeat):
    with closing(open_store(newsbeat.home / "newsbeat.db")) as store:
        with store.together():
            add(store, *(story(f"s{number}", "ferry" if number % 100 else "tram") for number in range(MANY)))
        yield store


@pytest.mark.parametrize("command", [["search", "tram"], ["coverage", "tram"], ["export", "--language", "en"]])
def test_a_command_that_waits_shows_its_progress_once(newsbeat, store, command):
    first, second = (newsbeat(*command).stderr for _ in range(2))
    assert ("Indexing 2,100 articles" in first, "Indexed 2,100 of 2,100." in first) == (True, True)
    assert "Index" not in second


@pytest.mark.skipif(sys.platform == "win32", reason="it has no such signals")
@pytest.mark.parametrize(("name", "status", "kept"), [("SIGINT", 130, 600), ("SIGKILL", -9, 0)])
def test_a_signal_leaves_a_sound_index(newsbeat, store, monkeypatch, name, status, kept):
    raising = f"lambda self, done, total: done == 600 and __import__('signal').raise_signal({getattr(signal, name)})"
    patch_commands(monkeypatch, "newsbeat.cli.index_progress.IndexProgress.__call__", raising)
    newsbeat("search", "tram", status=status)
    assert (SearchIndex(store).behind(), is_right(store), is_whole(store)) == (MANY - kept, True, True)


def test_the_web_interface_waits_for_the_background_and_survives_a_deleted_index(newsbeat, store, monkeypatch):
    updating = "newsbeat.search.index.disk.updating"
    patch_commands(monkeypatch, f"{updating}._MANY", f"setattr(sys.modules[{updating!r}], '_FOR_BACKGROUND', 0.3) or 0")
    with closing(IndexFolder(store.index.folder).lock(0)):  # the build takes long
        url = address_of(newsbeat.start("serve", "--listen", "127.0.0.1:0"))
        answer = ask(url, "/api/articles", q="tram")
        assert (answer.status, answer.headers["Retry-After"], "being built" in answer.text) == (503, "10", True)
    for _ in range(2):
        while (answer := ask(url, "/api/articles", q="tram", limit=50)).status == 503:
            pass
        assert len(answer.json()["items"]) == 21
        shutil.rmtree(store.index.folder, ignore_errors=True)


def test_a_backup_has_no_index_and_gets_its_own(newsbeat, store, tmp_path):
    newsbeat("search", "tram")
    newsbeat("backup", tmp_path / "backup")
    assert not list((tmp_path / "backup").glob("*index*"))
    store.close()
    shutil.copyfile(tmp_path / "backup" / "newsbeat.db", newsbeat.home / "newsbeat.db")
    assert "WARNING  index" in newsbeat("doctor").stdout
    assert "Indexing 2,100" in newsbeat("search", "tram").stderr


def test_a_user_who_may_only_read_has_an_index_and_misses_nothing(users, tmp_path, monkeypatch):
    with closing(open_store(users("writer", "news"))) as writer:
        add(writer, story("a", "ferry"), story("b", "ferry"), story("c", "ferry"))
        writer.articles.count()
        add(writer, story("d", "ferry"))  # it has no number yet
        with opened(users("reader", "news"), tmp_path / "index", create=False) as reader:
            assert (found(reader, "ferry", newest=True), SearchIndex(reader).behind()) == (list("dcba"), 1)
            real = _figures._delete_whole
            monkeypatch.setattr(_figures, "_delete_whole", lambda *given: real(*given) / 0)
            with pytest.raises(ZeroDivisionError):  # killed as soon as the article is gone
                writer.pruning.drop_articles(["b"])
            assert (Searcher(reader).count("ferry"), is_right(reader)) == (3, True)


def test_a_released_database_is_searched_by_a_reader_and_migrated_by_a_writer(users, tmp_path):
    with closing(open_store(users("writer", "old"))) as writer, driver(users("writer", "old")) as client:
        add(writer, story("a", "ferry"), story("b", "tram"))
        cursor = Searcher(writer).changes(None).cursor
        for name in ("stamps", "dropped"):
            client.old[name].drop()
        client.old.articles.drop_index("collected_by_site")
        client.old.schema.update_one({}, {"$set": {"version": 0}})
        with closing(Database(users("writer", "old"))) as database:
            migrate(database, {1: MIGRATIONS[1]}, create=True)
        client.old.progress.insert_one({"_id": "search 1", "reached": 2})
        for user in ("reader", "writer"):
            with opened(users(user, "old"), tmp_path / user, create=False) as store:
                assert (found(store, "ferry"), list(Searcher(store).changes(cursor).articles)) == (["a"], [])
            left = ["search" in client.old.list_collection_names(), bool(client.old.progress.find_one("search 1"))]
            assert left == [user == "reader"] * 2
