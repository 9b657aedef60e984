"""Cursors, figures and deletion, on any back end."""

from contextlib import closing
from datetime import date, timedelta

import pytest

from newsbeat._structs import replace
from newsbeat.errors import UsageError
from newsbeat.search.engine import Searcher
from newsbeat.search.filters import Filters
from newsbeat.store import DayFigures, Fingerprint, LinkState, open_store

from support.archive import PAGE, add, found, ids, story
from support.clock import START

DAY = START.date()


class Reader:
    def __init__(self, store, *which):
        self.store, self.which, self.cursor = store, which, None

    def __call__(self):
        changes = Searcher(self.store).changes(self.cursor, *self.which)
        self.cursor = changes.cursor
        return ids(changes.articles)


def test_a_cursor_gives_each_kind_of_change_once(store):
    read, (a, b, c) = Reader(store), (story(name, "Ferry") for name in "abc")
    assert read() == []
    add(store, a, b, c)
    assert (read(), read()) == (["a", "b", "c"], [])
    store.articles.revise(replace(a, title="Tram", revision=2), PAGE, Fingerprint())
    store.articles.update([(replace(b, authors=["Wren"]), Fingerprint())])
    store.articles.mark_taken_down("c", START)
    assert (read(), read()) == (["a", "b", "c"], [])


def test_a_write_that_changes_no_value_is_no_change(store):
    read, (a, b) = Reader(store), (story(name, "Ferry") for name in "ab")
    add(store, a, b)
    store.articles.revise(replace(a, revision=2), PAGE, Fingerprint())
    read()
    add(store, b)
    store.articles.update(
        [(replace(b, rules="new"), Fingerprint()), (replace(a, title="An earlier revision"), Fingerprint())]
    )
    store.articles.mark_taken_down("b", None)
    assert (read(), store.articles.get("b").rules) == ([], "new")


def test_what_is_written_during_an_export_comes_with_the_next(store):
    add(store, *(story(f"{n:03}") for n in range(210)))
    changes = Searcher(store).changes(None)
    first = [next(changes.articles).id]
    add(store, story("new"))
    for key in ("000", "209"):
        store.articles.mark_taken_down(key, START)
    assert first + ids(changes.articles) == [f"{n:03}" for n in range(209)]
    assert sorted(ids(Searcher(store).changes(changes.cursor).articles)) == ["000", "209", "new"]


def test_a_cursor_takes_a_query_and_filters(store):
    read = Reader(store, "ferry", Filters(sites=("daily",)))
    add(store, story("a", "Ferry"), story("b", "Tram"), story("c", "Ferry", site="weekly"))
    assert read() == ["a"]
    store.articles.update([(story("b", "Ferries"), Fingerprint())])
    assert read() == ["b"]


def test_a_cursor_of_another_store_or_a_damaged_one_is_refused(store, tmp_path):
    with closing(open_store(tmp_path / "other.db")) as other:
        for each in (store, other):
            add(each, story("a"))
        cursor = Searcher(other).changes(None).cursor
    for given, problem in {cursor: "another store", cursor[:-2]: "damaged", "": "damaged", "{}": "damaged"}.items():
        with pytest.raises(UsageError, match=problem):
            Searcher(store).changes(given)


def figures(site, day, stories, paywalled=0, **filled):
    none = dict.fromkeys(("title", "authors", "published", "topics", "body"), 0)
    return DayFigures(site, day, stories, paywalled, none | filled)


def test_figures_count_each_day_and_follow_reextraction_and_deletion(store):
    whole = story("a", "Ferry", "Text", authors=["Wren"], published="2020-01-01", topics=["Ports"])
    add(store, whole, story("b", "Tram", ""), replace(whole, id="c", paywalled=True))
    add(store, story("d", minute=1440), story("e", "Bus", site="weekly"))
    tomorrow, weekly = figures("daily", DAY + timedelta(1), 1), figures("weekly", DAY, 1, title=1)
    today = figures("daily", DAY, 3, 1, title=2, authors=1, published=1, topics=1, body=1)
    assert (store.figures.days(date.min), store.articles.count()) == (
        [today, tomorrow, weekly],
        {"daily": 4, "weekly": 1},
    )
    assert (store.figures.days(tomorrow.day), store.figures.days(DAY, "weekly")) == ([tomorrow], [weekly])
    store.articles.update([(story("a", "Ferry"), Fingerprint()), (story("c", topics=["Ports"]), Fingerprint())])
    store.pruning.drop_articles(["b", "d", "e"])
    assert store.figures.days(date.min) == [figures("daily", DAY, 2, title=1, topics=1)]
    assert store.articles.count() == {"daily": 2} and store.articles.sites() == {"daily"}


def test_dropped_pages_leave_their_articles(store):
    add(store, story("a", "Ferry"), story("b"))
    store.articles.revise(story("a", "Ferry", revision=2), PAGE, Fingerprint())
    assert store.pruning.drop_pages(["a", "unknown"]) == 2
    assert [store.articles.page(*which) for which in (("a", 1), ("a", 2), ("b", 1))] == [None, None, PAGE]
    assert (found(store, "ferry"), len(store.articles.earlier("a"))) == (["a"], 1)


def test_a_dropped_article_leaves_only_its_settled_link(store):
    read = Reader(store)
    add(store, story("a", "Ferry"), story("b", "Ferry"))
    store.articles.revise(story("b", "Ferry", revision=2), PAGE, Fingerprint())
    assert (len(found(store, "ferry")), len(read())) == (2, 2)
    assert [store.pruning.drop_articles(["b", "unknown"]) for _ in range(2)] == [1, 0]
    store.articles.add(story("c", "Tram"), PAGE, Fingerprint(), [])
    assert (found(store, "ferry"), store.articles.alike([7]), read()) == (["a"], [("a", "daily")], ["c"])
    assert (store.articles.get("b"), store.articles.earlier("b"), store.articles.page("b", 1)) == (None, [], None)
    link = store.links.get(["b"])["b"]
    assert (link.state, link.checked) == (LinkState.STORED, None)
