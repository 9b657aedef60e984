"""Filters and counts, whether the index holds the articles or not."""

import sys
from datetime import date
from types import SimpleNamespace

import pytest

from newsbeat._structs import replace
from newsbeat.search.filters import Filters
from newsbeat.search.index import documents
from newsbeat.search.retrieval import pending
from newsbeat.store import Fingerprint

from support.archive import PAGE, add, found, ids, story

ALL = Filters()


def test_filters_choose_with_a_query_or_without(store, fill):
    searcher = fill(
        story("a", "Ferry", published="2020-03-04T23:30:00-11:00", authors=["Zoë Quill"], language="en-GB", story="s"),
        story("b", "Ferry", published="2020-03-06", topics=["Ports", "Спорт", "?"], site="weekly", story="s"),
        story("c", "Ferry", site="monthly", language="de", authors=["Quill", "\udcff" + "x" * 70_000]),
    )
    expected = {
        ALL: "cba",
        Filters(sites=("daily", "weekly")): "ba",
        Filters(sites=("\udcff",)): "",
        Filters(sites=()): "",
        Filters(until=date(2020, 3, 4)): "a",
        Filters(since=date(2020, 3, 5)): "cb",
        Filters(since=date(2020, 3, 6), until=date(2020, 3, 6)): "b",
        Filters(since=date(2020, 3, 6), until=date(2020, 3, 4)): "",
        Filters(authors=("zoe quill",)): "a",
        Filters(authors=("zoe quill", "QUILL", "\udcff")): "ca",
        Filters(topics=("СПОРТ",)): "b",
        Filters(topics=("?",)): "b",
        Filters(topics=("!",)): "",
        Filters(languages=("EN",)): "a",
        Filters(languages=("en_gb", "de")): "ca",
        Filters(languages=("en-US",)): "",
        Filters(stories=("s", "t")): "ba",
        Filters(stories=("s",), sites=("weekly",), languages=("de",)): "",
        Filters(missing=("published",)): "c",
        Filters(missing=("published", "authors")): "cb",
        Filters(missing=("title",)): "",
    }
    for filters, keys in expected.items():
        for query in ("", "ferry", "-tram"):
            assert found(store, query, filters) == list(keys)
            assert searcher.count(query, filters) == len(keys)
            assert ids(searcher.each(query, filters)) == sorted(keys)
            assert ids(searcher.changes(None, query, filters).articles) == sorted(keys)


def test_matches_are_counted_by_each_field(fill):
    searcher = fill(
        story("a", "Ferry fares", published="2020-03-04T23:30:00-11:00", language="en-GB", topics=["Ports", "Money"]),
        story("b", "Tram fares", published="2020-03-04", language="EN", topics=["Money"], site="weekly"),
        story("c", "Fares of the old ferry", published="1851-09-18", language="de"),
        story("d", "Ferry fares"),
    )
    today = story("d").first_seen.date().isoformat()
    assert list(searcher.counts("", ALL, "day").items()) == [("1851-09-18", 1), ("2020-03-04", 2), (today, 1)]
    assert searcher.counts("fares", ALL, "site") == {"daily": 3, "weekly": 1}
    assert searcher.counts("", ALL, "language") == {"en": 2, "de": 1, None: 1}
    assert searcher.counts("ferry", ALL, "topic") == {"Money": 1, "Ports": 1, None: 2}
    assert searcher.counts("ferry NEAR/1 fares", ALL, "topic") == {"Money": 1, "Ports": 1, None: 1}
    assert searcher.counts("", Filters(sites=("weekly",)), "author") == {None: 1}
    assert searcher.counts("zeppelin", ALL, "author") == {}


def test_a_name_has_one_key_for_all_its_spellings_and_in_every_search(fill):
    names = (["ZOE QUILL", "Zoe Quill"], ["Zoë Quill"], ["Zoë Quill", "2020"], ["zoe quill"])
    searcher = fill(*(story(str(n), "Tram" if n else "Ferry", authors=each) for n, each in enumerate(names)))
    assert searcher.counts("", ALL, "author") == {"Zoë Quill": 4, "2020": 1}
    assert searcher.counts("ferry", ALL, "author") == {"Zoë Quill": 1}


def test_more_names_than_one_aggregation_gives_are_all_counted(fill, monkeypatch):
    monkeypatch.setattr("newsbeat.search.retrieval.counting._BUCKETS", 3)
    searcher = fill(*(story(str(n), authors=[f"Writer {n % 8}", "Desk"] * (n < 16)) for n in range(17)))
    assert searcher.counts("", ALL, "author") == {f"Writer {n}": 2 for n in range(8)} | {"Desk": 16, None: 1}


def test_a_revised_or_dropped_article_counts_as_it_is_now(store, fill):
    first = story("a", "Ferry", topics=["Ports"])
    searcher = fill(first, *(story(key, "Ferry", topics=["Ports"]) for key in "bcd"))
    store.articles.revise(replace(first, title="Tram", topics=["Rails"], revision=2), PAGE, Fingerprint())
    store.pruning.drop_articles(["b"])
    assert (searcher.count("ferry"), searcher.count("tram"), found(store, "ferry")) == (2, 1, ["d", "c"])
    assert searcher.counts("", ALL, "topic") == {"Ports": 2, "Rails": 1}


@pytest.mark.parametrize("has_room", [True, False])
def test_a_large_backlog_is_searched_in_a_temporary_folder_or_else_in_memory(store, tmp_path, monkeypatch, has_room):
    monkeypatch.setattr("newsbeat.search.retrieval.pending._MOST_IN_MEMORY", 1)
    monkeypatch.setattr("newsbeat.search.index.live.SearchIndex.catch_up", lambda _: False)
    monkeypatch.setattr("tempfile.tempdir", str(temporary := tmp_path / "temporary"))
    if has_room:
        temporary.mkdir()
    folders = []

    def noting(folder):
        folders.append(folder)
        return documents.new_index(folder)

    monkeypatch.setattr(pending, "documents", SimpleNamespace(new_index=noting, values=documents.values))
    add(store, story("a", "Ferry"), story("b", "Tram"), story("c", "Ferry"))
    assert found(store, "ferry") == ["c", "a"]
    assert [folder is not None for folder in folders] == [has_room]
    assert sys.platform == "win32" or not list(temporary.glob("*"))
