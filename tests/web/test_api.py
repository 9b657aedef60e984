import pytest

from newsbeat._structs import replace
from newsbeat.store import Fingerprint, Message, MessageKind
from newsbeat.web.api import _schema as schema

from support.archive import PAGE, add, story
from support.clock import START
from support.served import as_described, ill_site


@pytest.fixture
def served(serve, address):
    return serve(f'store = "{address}"' if isinstance(address, str) else "")


def ids(answer):
    return [each["id"] for each in answer["items"]]


def test_pages_stay_put_while_articles_arrive(served):
    add(served.store, *(story(f"a{n}", "Ferry", minute=n) for n in range(5)))
    page = as_described(served.get("/api/articles", q="ferry", limit=2), schema.Articles)
    seen = ids(page)
    add(served.store, story("late", "Ferry", minute=99))
    while page["next"]:
        page = served.get("/api/articles", q="ferry", limit=2, after=page["next"]).json()
        seen += ids(page)
    assert seen == ["a4", "a3", "a2", "a1", "a0"]


def test_filters_apply_and_blank_ones_do_not(served):
    add(served.store, story("a", "Выборы", authors=["Ann"]), story("b", "Выборы", site="weekly", minute=1))
    blank = dict.fromkeys(schema.SEARCH, "")
    assert ids(served.get("/api/articles", **blank).json()) == ["b", "a"]
    assert ids(served.get("/api/articles", **blank | {"q": "выборы", "author": "ann"}).json()) == ["a"]
    assert ids(served.get("/api/articles", site=["weekly", "daily"], since="1d").json()) == ["b", "a"]
    assert ids(served.get("/api/articles", until="2026-02").json()) == []


def test_an_article_comes_whole_with_its_revisions(served):
    add(served.store, first := story("a", "Half a pair \ud83d", "One"))
    served.store.articles.revise(second := replace(first, body="Two", revision=2), PAGE, Fingerprint())
    assert served.get("/api/articles/a").json() == second.to_dict()
    assert served.get("/api/articles/a/revisions").json()["items"] == [first.to_dict(), second.to_dict()]
    assert served.get("/api/articles/b").status == served.get("/api/articles/b/revisions").status == 404


def test_changes_come_in_pages_and_none_is_skipped(served):
    def follow(cursor):
        seen, page = [], {"more": True, "cursor": cursor}
        while page["more"]:
            page = as_described(served.get("/api/changes", cursor=page["cursor"], limit=2), schema.Changes)
            assert len(page["items"]) <= 2
            seen += ids(page)
        return sorted(seen), page["cursor"]

    nothing, cursor = follow("")
    add(served.store, *(story(name, "Ferry") for name in "abcde"))
    every, cursor = follow(cursor)
    served.store.articles.revise(story("b", "Ferry sails", revision=2), PAGE, Fingerprint())
    add(served.store, story("f", "Ferry"))
    changed, cursor = follow(cursor)
    assert (nothing, every, changed, follow(cursor)[0]) == ([], list("abcde"), ["b", "f"], [])


def test_sites_are_reported_even_if_their_file_is_broken(served):
    ill_site(served, "daily")
    served.site("weekly", rules="dealy = 1")
    daily, weekly = as_described(served.get("/api/sites"), schema.Sites)["items"]
    assert (daily["state"], daily["troubles"][0]["field"], weekly["state"]) == ("degraded", "authors", "failing")
    assert "dealy" in weekly["error"]
    assert served.get("/api/sites/daily").json() == daily
    assert served.get("/api/sites/dialy").json() == {"error": 'There is no site "dialy". Did you mean "daily"?'}


def test_alerts_come_newest_first(served):
    served.site("daily")
    for hour, site in enumerate(["daily", "weekly", "daily"]):
        at = START.replace(hour=hour)
        served.store.messages.add(Message(id=str(hour), site=site, at=at, kind=MessageKind.ALERT, title="T", text="t"))
    assert ids(as_described(served.get("/api/alerts", limit=2), schema.Alerts)) == ["2", "1"]
    assert ids(served.get("/api/alerts", site="daily").json()) == ["2", "0"]


def test_a_store_that_appears_later_is_seen(served):
    assert served.get("/api/articles").json() == {"items": [], "next": None}
    assert not list(served.home.glob("*.db"))
    add(served.store, story("a", "Ferry"))
    assert ids(served.get("/api/articles").json()) == ["a"]
