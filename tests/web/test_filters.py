import re

import pytest

from newsbeat.web.api import _schema as schema

from support.archive import add, story
from support.served import as_described
from support.tagged import fill


@pytest.fixture
def served(served):
    fill(served.home, served.store)
    served.site("weekly")
    return served


def ids(answer):
    return " ".join(sorted(each["id"] for each in answer.json()["items"]))


def entries(answer):
    return " ".join(sorted(re.findall(r"urn:newsbeat:article:(\w+)", answer.text)))


def test_every_filter_may_be_repeated_on_every_route(served):
    for parameters, found in [
        ({"tag": ["Daily", "inland"]}, "c1 p1"),
        ({"tag": "coast", "language": ["de", "es"]}, "h2"),
        ({"missing": ["authors"], "since": ["2024", "2026"]}, "h2 p1"),
    ]:
        assert ids(served.get("/api/articles", **parameters)) == ids(served.get("/api/changes", **parameters)) == found
        assert entries(served.get("/feed.atom", **parameters)) == found
        assert (
            " ".join(sorted(re.findall(r'href="/articles/(\w+)', served.get("/articles", **parameters).text))) == found
        )


def test_a_mistake_is_a_400(served):
    for parameters, cause in [
        ({"tag": "cost"}, "Did you mean"),
        ({"missing": "colour"}, "does not know the field"),
        ({"collapse": "maybe"}, "is neither"),
        ({"q": ["ferry", "tram"]}, "is given 2 times"),
    ]:
        for path in ("/api/articles", "/feed.atom", "/articles"):
            answer = served.get(path, **parameters)
            assert (answer.status, cause in answer.text) == (400, True)


def test_of_a_parameter_with_one_value_the_last_counts(served):
    assert len(served.get("/api/articles", limit=[2, 1, 2], order=["oldest", "best"]).json()["items"]) == 2


def test_the_page_marks_the_places_of_an_ambiguous_query(served):
    page = served.get("/articles", q='ferry (<b> "tram').text
    assert "ferry <mark>(</mark>&lt;b&gt; <mark>&#34;" in page and "never closed" in page


def test_an_ambiguous_query_says_how_it_was_read(served):
    for path, model in (("/api/articles", schema.Articles), ("/api/changes", schema.Changes)):
        answer = as_described(served.get(path, q="ferry (strike"), model)
        assert (answer["read_as"], answer["ambiguities"][0]["start"], len(answer["items"])) == (
            "ferry AND strike",
            6,
            2,
        )
        assert "Read as" in answer["notes"][0] and "notes" not in served.get(path, q="ferry").json()
    for path in ("/articles", "/feed.atom"):
        text = served.get(path, q="ferry (<script>").text
        assert "Read as: ferry" in text and "(<script>" not in text


def test_collapsed_answers_hold_their_copies(served):
    (item,) = as_described(served.get("/api/articles", q="strike", collapse="true"), schema.Articles)["items"]
    assert (item["copies"], item["copy_sites"], item["first_site"]) == (2, ["herald", "courier"], "herald")
    page = served.get("/articles", q="strike", collapse="on").text
    assert ">2 copies</a>" in page and "story=wire" in page and "12:00 UTC+02:00" in served.get("/articles").text


def test_a_collapsed_feed_does_not_repeat_a_story_when_another_copy_arrives(served):
    assert entries(served.get("/feed.atom", q="strike", collapse="1")) == "c1"
    add(served.store, story("p2", "Ferry strike ends", site="post", story="wire", minute=9))
    assert entries(served.get("/feed.atom", q="strike", collapse="1")) == "c1"


def test_sites_show_their_tags_and_are_chosen_by_them(served):
    items = as_described(served.get("/api/sites", tag="coast"), schema.Sites)["items"]
    assert {each["name"]: each["tags"] for each in items} == {"courier": ["coast", "daily"], "herald": ["coast"]}
    assert 'href="/articles?tag=inland"' in served.get("/sites/post").text
    assert served.get("/api/alerts", tag="coast").json() == {"items": []}
