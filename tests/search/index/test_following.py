"""The index against its store, over random writes, drops, restores and interrupted updates."""

import random
import shutil
import sqlite3
from contextlib import closing, suppress
from itertools import count
from pathlib import Path

import pytest

from newsbeat._structs import replace
from newsbeat.search.index.audit import audit_index
from newsbeat.search.index.disk import checkpoint, writer
from newsbeat.search.index.live import SearchIndex
from newsbeat.store import Fingerprint, rename_articles

from support.archive import add, story
from support.indexed import index_some, is_right, is_whole, opened, titles_seen, titles_stored, words_on_disk
from support.servers import driver


class Killed(BaseException):
    pass


def dump(address, folder):
    """As a copy of the file or mongodump would, so that the identity stays. Gives what restores it."""
    if isinstance(address, Path):
        copy(address, saved := folder / f"{len(list(folder.iterdir()))}.saved")
        return lambda: copy(saved, address)
    with driver(address) as client:
        database = client.get_default_database()
        documents = {name: list(database[name].find()) for name in database.list_collection_names()}

    def restore():
        with driver(address) as client:
            database = client.get_default_database()
            for name in database.list_collection_names():
                database[name].delete_many({})
                if documents.get(name):
                    database[name].insert_many(documents[name])

    return restore


def copy(source, target):
    with closing(sqlite3.connect(source)) as one, closing(sqlite3.connect(target)) as other:
        one.backup(other)


class History:
    def __init__(self, store, address, folder, seed):
        self.store, self.address, self.folder, self.chance = store, address, folder, random.Random(seed)
        self.titles, self.dumps = (f"t{number}" for number in count()), [dump(address, folder)]
        self.had = {}  # every title that each id has had

    def some(self, most):
        articles = list(self.store.articles.each())
        return self.chance.sample(articles, min(len(articles), self.chance.randint(1, most)))

    def title(self, name):
        self.had.setdefault(name, set()).add(title := next(self.titles))
        return title

    def add(self):
        for name in self.chance.sample("abcdefghijklmnop", self.chance.randint(1, 5)):
            add(self.store, story(name, self.title(name), site=self.chance.choice(["daily", "weekly"])))

    def revise(self):
        for each in self.some(3):
            revised = replace(each, title=self.title(each.id), revision=each.revision + 1)
            self.store.articles.revise(revised, None, Fingerprint())

    def reextract(self):
        self.store.articles.update([(replace(each, title=self.title(each.id)), Fingerprint()) for each in self.some(4)])

    def rename(self):
        sum(rename_articles(self.store, *self.chance.sample(["daily", "weekly"], 2)))

    def drop(self):
        self.store.pruning.drop_articles([each.id for each in self.some(3)])

    def dump(self):
        self.dumps.append(dump(self.address, self.folder))

    def restore(self):
        self.chance.choice(self.dumps)()

    def delete_files(self):
        for file in self.store.index.folder.glob(self.chance.choice(["*", "*.idx", "meta.json", "checkpoint-*"])):
            file.unlink()

    def update_some(self):
        index_some(self.store, self.chance.randint(1, 4))

    def update(self):
        assert is_whole(self.store)
        assert [each.text for each in audit_index(self.store, full=True)[1] if not each.mild] == []

    def purge(self):
        assert SearchIndex(self.store).forget_dropped()
        if (self.store.index.folder / "meta.json").exists():
            gone = self.had.keys() - {each.id for each in self.store.articles.each()}
            assert words_on_disk(self.store.index.folder).isdisjoint(title for name in gone for title in self.had[name])

    def interrupt(self):
        owner, name = self.chance.choice(
            [(writer, "write_checkpoint"), (writer, "remove_others"), (writer, "as_indexed")]
        )
        real, calls, error = (
            getattr(owner, name),
            count(-self.chance.randint(0, 3)),
            self.chance.choice([Killed, KeyboardInterrupt]),
        )

        def interrupted(*arguments):
            result = real(*arguments)
            if next(calls) == 0:
                raise error
            return result

        with pytest.MonkeyPatch.context() as patch, suppress(error):
            patch.setattr(owner, name, interrupted)
            self.chance.choice([SearchIndex.catch_up, SearchIndex.forget_dropped])(SearchIndex(self.store))


STEPS = {
    History.add: 5, History.revise: 3, History.reextract: 2, History.rename: 1, History.drop: 4, History.dump: 2,
    History.restore: 2, History.delete_files: 1, History.update_some: 4, History.update: 3, History.purge: 2,
    History.interrupt: 5,
}  # fmt: skip


@pytest.mark.parametrize("seed", range(3))
def test_a_search_sees_just_what_is_stored_whatever_happened(address, tmp_path, monkeypatch, seed):
    monkeypatch.setattr(writer, "BATCH", 2)
    monkeypatch.setattr("newsbeat.search.index.disk.purging.BATCH", 2)
    monkeypatch.setattr(writer, "_COMMIT_EVERY", 3)
    with opened(address, tmp_path / "index") as store:
        history = History(store, address, tmp_path, seed)
        for step in history.chance.choices(list(STEPS), list(STEPS.values()), k=90):
            step(history)
            if history.chance.random() < 0.5:  # on MongoDB, the changes otherwise stay without numbers
                assert titles_seen(SearchIndex(store).view()) == titles_stored(store), step
        assert is_whole(store)


def test_a_restored_store_that_has_overtaken_the_index_is_noticed(address, tmp_path):
    with opened(address, tmp_path / "index") as store:
        add(store, story("a", "ferry"), story("b", "tram"))
        restore = dump(address, tmp_path)
        store.pruning.drop_articles(["a"])
        assert is_whole(store)
        restore()
        store.pruning.drop_articles(["b"])  # as many changes and articles as before
        assert is_right(store)
        assert is_whole(store)


def test_a_released_store_that_took_another_way_before_a_second_upgrade_is_noticed(tmp_path):
    released = (Path(__file__).parents[2] / "store/sqlite/formats/2.sql").read_text(encoding="utf-8")
    for title in ("ferry", "tram"):
        with closing(sqlite3.connect(path := tmp_path / f"{title}.db")) as connection:
            connection.executescript(f"{released}; UPDATE articles SET title = '{title}'")
        with opened(path, tmp_path / "index") as store:
            assert is_whole(store)


def test_a_checkpoint_whose_commit_never_came_stays_without_force(store, monkeypatch):
    add(store, story("a", "ferry"))
    assert is_whole(store)
    add(store, story("b", "tram"), story("c", "bus"))

    def killed(*arguments):
        checkpoint.write_checkpoint(*arguments)
        raise Killed

    with monkeypatch.context() as patch, pytest.raises(Killed):
        patch.setattr(writer, "write_checkpoint", killed)
        SearchIndex(store).catch_up()
    assert SearchIndex(store).behind() == 2
    index_some(store, 1)
    assert (SearchIndex(store).behind(), is_right(store)) == (1, True)


def test_a_home_that_was_copied_keeps_its_index(address, tmp_path):
    with opened(address, tmp_path / "index") as store:
        add(store, story("a", "ferry"))
        assert is_whole(store)
    (tmp_path / "copy").mkdir()
    for file in sorted((tmp_path / "index").iterdir(), key=lambda file: file.name != "meta.json"):
        shutil.copyfile(file, tmp_path / "copy" / file.name)
    with opened(address, tmp_path / "copy") as store:
        assert (SearchIndex(store).behind(), is_right(store)) == (0, True)


def test_only_the_segments_that_held_a_dropped_article_are_written_again(store):
    store.index.on_progress = lambda *given: totals.append(given[1])
    for names in ("abc", "defg"):
        totals = []
        add(store, *(story(name, f"title{name}") for name in names))
        assert is_whole(store)
    store.pruning.drop_articles(["b"])
    assert is_whole(store)
    totals = []
    assert "titleb" in words_on_disk(store.index.folder)
    assert SearchIndex(store).forget_dropped()
    assert (totals, words_on_disk(store.index.folder)) == ([2], {f"title{name}" for name in "acdefg"})
    assert (SearchIndex(store).behind(), is_right(store)) == (0, True)
