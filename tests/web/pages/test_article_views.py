from urllib.parse import parse_qsl, urlsplit

import pytest

from newsbeat import extract
from newsbeat._structs import replace
from newsbeat.store import Fingerprint
from newsbeat.web.pages.articles._stored_page import markup

from support.pages import HOSTILE, href, said, texts, tree
from support.stored import PAGE, article

PROSE = "<p>The harbour trust said on Monday that the ferry would sail again, once the new ramp had been tested.</p>"
LISTS = (
    "<ol start=4><li>Fares<ol type=a><li>Adults<li>Children</ol><li><p>Times<p>By day<ul><li>Yes</ul></ol>"
    "<ol reversed><li>Bronze<li>Silver<li>Gold</ol><ol><li>Yes<li value=7>Seven<br>and on<li>Eight</ol>"
)
RULE = {"field": "published", "css": "a[b='&#']", "without": "i", "attribute": "x", "match": r"(\d+) ?", "utc": "true"}


def store(served, html, body):
    served.store.articles.add(article("a", body=body), replace(PAGE, html=html.encode()), Fingerprint(), [])


def link_named(page, words):
    return next(each.attributes["href"] for each in page.css("main a") if each.text().strip() == words)


def parameters(address):
    return dict(parse_qsl(urlsplit(address).query))


@pytest.fixture
def edited(served):
    store(served, "<p>First</p>", "First")
    later = article("a", body="Second", revision=2)
    served.store.articles.revise(later, replace(PAGE, html=b"<p>Second</p>"), Fingerprint())
    return served


def test_the_reading_view_numbers_lists_as_the_page_did(served):
    html = f"<article><h1>Ferry</h1>{PROSE}{LISTS}{PROSE.replace('Monday', 'Friday')}</article>"
    store(served, html, extract(html).body)
    page = tree(served, "/articles/a")
    numbered = [
        (each.attributes["value"], each.css_first("p").text().split()[0]) for each in page.css(".prose ol > li")
    ]
    assert " ".join(map(".".join, numbered)) == (
        "4.Fares 1.Adults 2.Children 5.Times 3.Bronze 2.Silver 1.Gold 1.Yes 7.Seven 8.Eight"
    )
    assert texts(page, ".prose > ol > li > ol.letters > li") == ["Adults", "Children"]
    assert texts(page, ".prose li[value='5'] > *") == ["Times", "By day", "Yes"] and texts(page, ".prose ul") == ["Yes"]


def test_a_table_of_contents_or_a_list_of_posts_makes_no_list_of_the_text(served):
    store(served, "<ol><li><ol><li>Fares</ol><p>One<h2>Fares</h2><p>Two</ol>", "One\n\nFares\n\nTwo")
    assert [each.tag for each in tree(served, "/articles/a").css(".prose *")] == ["p", "h2", "p"]


def test_a_browser_shows_the_numbers_in_both_views(served, tabs):
    store(served, LISTS, "Fares\n\nAdults\n\nChildren\n\nTimes\n\nBronze\n\nSilver\n\nGold")
    for path in ("/articles/a", "/articles/a/sandbox"):
        tab = tabs.open(served, path)
        nodes = tab.context.new_cdp_session(tab).send("Accessibility.getFullAXTree")["nodes"]
        markers = {each["name"]["value"].strip() for each in nodes if each["role"]["value"] == "ListMarker"}
        assert markers >= {"4.", "a.", "b.", "5.", "3.", "2.", "1."}, path


def test_every_view_keeps_the_revision(edited):
    page = tree(edited, link_named(tree(edited, "/articles/a/changes"), "The page before"))
    for view in ("Markup", "Changes", "Read", "Stored page", "Markup"):
        page = tree(edited, link_named(page, view))
        assert "revision 1 of 2" in said(page, "main > header")
        assert view not in ("Markup", "Read") or ("First" in said(page) and "Second" not in said(page))
    assert edited.get(link_named(page, "Download as text")).text == "<p>First</p>"
    assert parameters(link_named(page, "Body"))["revision"] == "1"
    assert "Second" in said(tree(edited, link_named(page, "Go to the latest")), "pre")
    assert "The latest is 2" in said(tree(edited, "/articles/a", 404, revision=3))


def test_the_rule_in_hand_goes_through_every_view_and_back_to_the_bench(edited):
    page = tree(edited, "/articles/a/markup", **RULE)
    for step in ("Read", "Changes", "The page before", "Go to the latest"):
        page = tree(edited, link_named(page, step))
        assert parameters(href(page, "#in-hand a")) == RULE | {"site": "daily", "article": "a"}
    for words in ("Try a rule", "Published"):
        assert parameters(link_named(page, words)) == RULE | {"site": "daily", "article": "a"}
    assert parameters(link_named(page, "Title")) == {"site": "daily", "article": "a", "field": "title"}


def test_the_stored_page_is_downloaded_as_text_that_no_browser_runs(served):
    store(served, HOSTILE, "Text")
    answer = served.get("/articles/a/download")
    assert (answer.text, answer.headers.get_content_type()) == (HOSTILE, "text/plain")
    assert (answer.headers.get_content_disposition(), answer.headers.get_filename()) == ("attachment", "page-a-1.txt")
    assert markup(b"<p>" + b"word " * 110_000).endswith("The download has the rest.")
