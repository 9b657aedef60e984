from urllib.parse import parse_qsl, urlsplit

import pytest

from newsbeat._structs import replace
from newsbeat.reextract import trial
from newsbeat.store import Fingerprint
from newsbeat.web.api._picking import PickedRules

from support.pages import HOSTILE, href, said, texts, tree
from support.ruled import BARE, NEW, name_of, stock
from support.served import as_described
from support.stored import PAGE, article
from support.tabs import assert_usable

PICK = "/bench/pick"


@pytest.fixture
def stocked(served):
    served.site("daily")
    stock(served, [BARE, NEW, NEW, NEW])
    return served


def parameters(address):
    return dict(parse_qsl(urlsplit(address).query))


def link_to(page, words):
    return next(each.attributes["href"] for each in page.css(".shown a") if words in each.text())


def test_a_click_lands_on_the_bench_with_a_rule_that_works(stocked):
    answer = stocked.get(link_to(tree(stocked, PICK, site="daily", field="authors"), name_of(3)))
    bench = answer.headers["Location"]
    assert (answer.status, urlsplit(bench).path) == (303, "/bench")
    assert parameters(bench).keys() == {"site", "field", "article", "css"} and parameters(bench)["article"] == "daily3"
    assert "3 gained" in said(tree(stocked, bench))


def test_the_rule_in_hand_is_marked_judged_and_kept_from_story_to_story(stocked):
    rule = {"site": "daily", "field": "authors", "css": ".z9", "match": "(.+)", "drop": "0"}
    page = tree(stocked, PICK, **rule)
    assert texts(page, ".shown mark") == [name_of(3)] and "on 2 of 3 other pages" in said(page, "#chosen")
    assert not page.css("[rel=prev]") and "Wider" in texts(page, "#near h3")
    for _ in range(3):
        page = tree(stocked, href(page, "[rel=next]"))
    assert "Matches nothing on this page" in said(page, "#chosen") and not page.css("[rel=next]")
    assert parameters(href(page, "#back")) == parameters(href(page, "#chosen .button")) == rule | {"article": "daily0"}


def test_a_click_that_reads_nothing_and_a_wrong_rule_leave_the_page_to_pick_in(stocked):
    first = tree(stocked, PICK, article="daily3", field="published")
    for address, problem in (
        (link_to(first, name_of(3)), "No date can be read there"),
        (f"{PICK}?article=daily3&text=9999", "no such text"),
        (f"{PICK}?article=daily3&css=//b", "looks like XPath"),
    ):
        page = tree(stocked, address)
        assert problem in said(page, "#problem") and link_to(page, name_of(3))


def test_what_cannot_be_picked_in_says_why(stocked):
    stocked.site("empty")
    stocked.store.pruning.drop_pages(["daily1"])
    assert "No stored pages" in said(tree(stocked, PICK, site="empty"))
    assert "not stored" in said(page := tree(stocked, PICK, article="daily1")) and page.css("[rel=next]")
    assert 'Did you mean "daily"?' in said(tree(stocked, PICK, 404, site="dayly"))
    assert "is none of" in said(tree(stocked, PICK, 400, site="daily", field="colour"))


def test_an_earlier_revision_is_picked_in_as_it_was(served):
    served.store.articles.add(article("a"), replace(PAGE, html=b"<h2>First</h2>"), Fingerprint(), [])
    served.store.articles.revise(article("a", revision=2), replace(PAGE, html=b"<h3>Second</h3>"), Fingerprint())
    click = link_to(tree(served, PICK, article="a", field="title", revision=1), "First")
    assert parameters(served.get(click).headers["Location"])["css"] == "h2"


def test_a_rule_that_never_ends_is_stopped(served, monkeypatch):
    monkeypatch.setattr(trial.Trial.__init__, "__defaults__", (3.0,))
    served.store.articles.add(article("a"), replace(PAGE, html=b"<div>" * 150 + b"Deep"), Fingerprint(), [])
    answer = served.get("/api/articles/a/pick", field="title", css="p " + "div " * 12)
    assert answer.status == 400 and "was stopped" in answer.json()["error"]


def test_the_api_picks_by_words_or_begins_from_a_selector(stocked):
    path = "/api/articles/daily3/pick"
    for given in ({"text": name_of(3)}, {"css": "aside u"}, {"css": "aside u", "revision": 1}):
        found = as_described(stocked.get(path, field="authors", **given), PickedRules)
        first = found["items"][0]
        assert (first["kind"], first["value"], first["elsewhere"], found["other_pages"]) == (
            "chosen",
            [name_of(3)],
            2,
            3,
        )
    for wrong in ({"text": "not there"}, {"css": "//b"}, {"css": "u", "text": "desk"}, {"txt": "desk"}):
        assert stocked.get(path, field="authors", **wrong).status == 400


@pytest.mark.parametrize(("scheme", "width"), [("light", 1200), ("dark", 360)])
def test_a_hostile_page_stays_text_and_asks_for_nothing(served, tabs, host, scheme, width):
    html = f"""<base href="{host.url}/"><link rel=stylesheet href=s><meta name=author content='Wren {"W" * 90}'>
        <body onload="alert(1)"><img src=i><p class='"><img src=x>' style="background:url(u)"><a href=a ping=p>Ferry</a>
        </main></div>{HOSTILE}<xmp>{HOSTILE} {"W" * 150}</xmp>{"<ul><li><blockquote>deep" * 60}"""
    served.store.articles.add(article("a"), replace(PAGE, html=html.encode()), Fingerprint(), [])
    tab = tabs.open(served, f"{PICK}?article=a&css=p", color_scheme=scheme, viewport={"width": width, "height": 700})
    assert_usable(tab)
    assert HOSTILE in tab.inner_text(".shown") and host.paths == []
    assert set(tab.eval_on_selector_all(".shown *", "all => all.map(each => each.localName)")) <= {
        "div",
        "span",
        "a",
        "mark",
    }


def test_a_byline_is_picked_by_keyboard_without_javascript_and_a_title_by_a_tap(running, tabs, new_paper):
    running.command("collect", new_paper(3).url)
    story = running.get("/api/changes").json()["items"][0]
    tab = tabs.open(running, f"/articles/{story['id']}", java_script_enabled=False)
    tab.get_by_label("Pick the authors").click()
    tab.get_by_text("Skip to the stored page").press("Enter")
    for _ in range(20):
        tab.keyboard.press("Tab")
        if story["authors"][0] in tab.inner_text(":focus"):
            break
    tab.keyboard.press("Enter")
    tab.wait_for_url("**/bench?*")
    assert "3 same" in tab.inner_text("main")
    tab = tabs.open(running, f"/articles/{story['id']}/page", has_touch=True, viewport={"width": 375, "height": 700})
    tab.get_by_label("Pick the title").tap()
    tab.locator(".shown").get_by_text(story["title"]).tap()
    tab.wait_for_url("**/bench?*")
    assert tab.get_by_label("CSS selector").input_value() == "h1"
