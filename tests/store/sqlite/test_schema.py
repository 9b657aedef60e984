import json
import sqlite3
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from pathlib import Path

import pytest

from newsbeat.errors import NewerStoreError, StoreError
from newsbeat.search.engine import Searcher
from newsbeat.store import LinkState, SiteRecord, cursor_at, open_store
from newsbeat.store.sqlite._database import Database
from newsbeat.store.sqlite._schema import MIGRATIONS, migrate
from newsbeat.store.sqlite.recovery._inspector import SqliteInspector
from newsbeat.text.minhash import INDEXED, runs_in, smallest

FORMATS = Path(__file__).parent / "formats"
LATEST = max(MIGRATIONS)


def sql(path, script):
    with closing(sqlite3.connect(path)) as connection:
        connection.executescript(script)


def ask(path, query):
    with closing(sqlite3.connect(path)) as connection:
        return connection.execute(query).fetchone()[0]


@pytest.fixture
def path(tmp_path):
    open_store(tmp_path / "made.db").close()
    return tmp_path / "made.db"


def test_a_new_store_is_in_wal_mode_and_carries_its_version(path):
    assert (ask(path, "PRAGMA journal_mode"), ask(path, "PRAGMA user_version")) == ("wal", LATEST)


@pytest.mark.parametrize("version", MIGRATIONS)
def test_a_store_of_each_format_opens_whole(tmp_path, version):
    sql(tmp_path / "old.db", (FORMATS / f"{version}.sql").read_text(encoding="utf-8"))
    expected = [json.loads(line) for line in (FORMATS / f"{version}.jsonl").read_bytes().splitlines()]
    with closing(open_store(tmp_path / "old.db")) as store:
        for article, record in zip(store.articles.each(), expected, strict=True):
            assert record.items() <= article.to_dict().items()
            assert record["title"].encode() in store.articles.page(article.id, article.revision).html
            assert [each.revision for each in store.articles.earlier(article.id)] == [*range(1, article.revision)]
            assert (article.id, "gazette") in store.articles.alike(smallest(runs_in(article.body), INDEXED))
        assert store.sites.get("gazette").last_round.stored == len(expected) == 2
        assert store.links.count("gazette", LinkState.WAITING) == {"http_404": 1}


def test_a_store_from_a_newer_release_is_refused_and_left_as_it_is(path):
    sql(path, f"PRAGMA user_version = {LATEST + 1}")
    before = path.read_bytes()
    with pytest.raises(NewerStoreError, match=r"newer release.*Upgrade newsbeat"):
        open_store(path)
    assert path.read_bytes() == before


def test_the_steps_make_the_tables_that_were_released(tmp_path):
    def schema(path):
        with closing(sqlite3.connect(path)) as connection:
            return {
                name: (text or "").split() for name, text in connection.execute("SELECT name, sql FROM sqlite_master")
            }

    sql(tmp_path / "released.db", (FORMATS / "2.sql").read_text(encoding="utf-8"))
    sql(tmp_path / "made.db", ";".join(MIGRATIONS[2]))
    assert schema(tmp_path / "made.db") == schema(tmp_path / "released.db")


def released(path):
    sql(path, (FORMATS / "2.sql").read_text(encoding="utf-8"))
    return cursor_at(ask(path, "SELECT identity FROM indexing"), ask(path, "SELECT min(change) FROM changes"))


@pytest.mark.parametrize("damaged", [False, True])
def test_the_old_index_goes_unless_it_is_damaged_and_cursors_stay_valid(tmp_path, damaged):
    cursor = released(path := tmp_path / "old.db")
    if damaged:
        with path.open("r+b") as file:
            page = ask(path, "SELECT rootpage FROM sqlite_master WHERE name = 'words_data'")
            file.seek((page - 1) * ask(path, "PRAGMA page_size"))
            file.write(b"\xfe" * 100)
    with closing(open_store(path)) as store:
        first, second = store.changes.between(0, 2**62)
        assert list(Searcher(store).changes(cursor).articles) == [second]
        assert Searcher(store).count() == 2
        store.pruning.drop_articles([first.id])
        assert Searcher(store).count() == 1
    assert ask(path, "SELECT count(*) FROM sqlite_master WHERE name IN ('words', 'catalog', 'outdated')") == 3 * damaged


def test_a_released_store_that_cannot_be_migrated_is_searched(tmp_path, monkeypatch):
    released(path := tmp_path / "old.db")
    before = path.read_bytes()
    monkeypatch.setattr("os.access", lambda *_: False)  # permissions do not bind root
    with closing(open_store(path, create=False)) as store:
        article = next(store.articles.each())
        assert article in Searcher(store).find(f'"{article.title}"').articles
    assert (path.read_bytes(), list(tmp_path.iterdir())) == (before, [path])


def test_the_inspector_gives_the_format_of_the_file_and_leaves_it(tmp_path):
    released(path := tmp_path / "old.db")
    inspector = SqliteInspector(path)
    with closing(inspector.store):
        assert "format 2," in inspector.summary()
    assert ask(path, "PRAGMA user_version") == 2


def test_format_1_is_refused_and_left_as_it_is(path):
    sql(path, "PRAGMA user_version = 1")
    before = path.read_bytes()
    with pytest.raises(StoreError, match="format 1, from before the first release"):
        open_store(path)
    assert path.read_bytes() == before


def test_migrations_run_in_order_and_all_or_not_at_all(path):
    steps = {**MIGRATIONS, LATEST + 1: ("CREATE TABLE extra (a)",), LATEST + 2: ("ALTER TABLE extra ADD b",)}
    with closing(Database(path, create=False)) as database:
        with pytest.raises(StoreError):
            migrate(database, steps | {LATEST + 3: ("NONSENSE",)})
        assert ask(path, "PRAGMA user_version") == LATEST
        migrate(database, steps)
    assert (ask(path, "PRAGMA user_version"), ask(path, "SELECT count(b) FROM extra")) == (LATEST + 2, 0)


def test_another_program_s_file_is_refused_and_left_as_it_is(tmp_path):
    sql(tmp_path / "other.db", "CREATE TABLE recipes (name)")
    (tmp_path / "text.db").write_text("not a database\n" * 50)
    for name, problem in {"other.db": "another program", "text.db": "damaged or is something else"}.items():
        before = (tmp_path / name).read_bytes()
        with pytest.raises(StoreError, match=problem):
            open_store(tmp_path / name)
        assert (tmp_path / name).read_bytes() == before


def test_a_reader_does_not_wait_for_a_writer(path):
    with closing(sqlite3.connect(path, isolation_level=None)) as writer:
        writer.execute("BEGIN EXCLUSIVE")
        writer.execute("INSERT INTO sites VALUES ('daily', 'half written')")
        with closing(open_store(path, create=False)) as reader:
            assert reader.sites.get("daily") == SiteRecord(name="daily")


def test_many_may_make_one_store_at_once(tmp_path):
    with ThreadPoolExecutor(8) as pool:
        list(pool.map(lambda _: open_store(tmp_path / "new.db").close(), range(8)))
    assert ask(tmp_path / "new.db", "PRAGMA user_version") == LATEST


def test_reading_a_missing_store_makes_no_file(tmp_path):
    with closing(open_store(tmp_path / "none" / "store.db", create=False)) as store:
        assert list(store.articles.each()) == []
    assert not (tmp_path / "none").exists()
