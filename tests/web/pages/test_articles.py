import pytest
from hypothesis import given
from hypothesis import strategies as st

from newsbeat._structs import replace
from newsbeat.discovery.link_filter import Skip
from newsbeat.extraction import NotStory
from newsbeat.health import in_words
from newsbeat.markup import parse
from newsbeat.store import Fingerprint
from newsbeat.web.pages.articles._stored_page import inert, markup

from support.pages import HOSTILE, href, said, texts, tree
from support.stored import PAGE, article


def add(served, name, **fields):
    served.store.articles.add(article(name, **fields), PAGE, Fingerprint(), [])


def test_a_search_marks_its_words_and_keeps_its_filters_in_every_link(served):
    for number in range(6):
        add(served, f"a{number}", title=f"Café {number}", body="A café shuts.", site="daily" if number else "other")
    page, titles = tree(served, "/articles", q="cafe", site="daily", limit=3), []
    assert texts(page, "mark")[:2] == ["Café", "café"] and "5 articles" in said(page)
    assert href(page, "main a[href^='/feed.atom']") == "/feed.atom?q=cafe&site=daily"
    assert texts(tree(served, href(page, ".results h2 a")), ".prose mark") == ["café"]
    assert texts(tree(served, href(page, ".chips a:last-child")), ".chips [aria-current]") == ["Newest first"]
    titles = texts(page, ".results h2") + texts(last := tree(served, href(page, "[rel=next]")), ".results h2")
    assert sorted(titles) == [f"Café {number}" for number in range(1, 6)] and not last.css("[rel=next]")
    assert "Nothing found" in said(tree(served, "/articles", q='"unclosed ('))


def test_a_wrong_date_leaves_the_form_as_it_was_typed(served):
    page = tree(served, "/articles", 400, q="ferry", since="soon")
    assert [page.css_first(f"[name={name}]").attributes["value"] for name in ("q", "since")] == ["ferry", "soon"]


def test_a_misspelt_site_is_named_with_the_likely_one(served):
    add(served, "a")
    assert 'Did you mean "daily"?' in said(tree(served, "/articles", 400, site="dayly"))


def test_the_api_too_takes_the_beginning_of_an_id(served):
    for name in ("abc1", "abd2"):
        add(served, name)
    served.store.articles.revise(article("abc1", revision=2), PAGE, Fingerprint())
    assert served.get("/api/articles/abc").json()["id"] == "abc1"
    assert len(served.get("/api/articles/abc/revisions").json()["items"]) == 2
    assert [served.get(f"/api/articles/{key}").status for key in ("ab", "ff")] == [400, 404]


def test_the_reading_view_has_language_sources_and_other_copies(served):
    add(served, "abc1", body="NATO أولا\n\nثانيا", language="ar-EG", sources={"body": "rule:.text"}, story="s")
    add(served, "def2", title="A copy", site="other", story="s")
    page = tree(served, "/articles/abc")
    assert texts(page, ".prose[lang=ar-EG][dir=rtl] p") == ["NATO أولا", "ثانيا"]
    assert texts(page, ".facts code") == ["rule:.text"]
    assert texts(page, "[aria-labelledby=elsewhere] .headline") == ["A copy"]


def test_changes_are_shown_by_word_and_unchanged_paragraphs_are_folded(served):
    add(served, "a", title="Ferry", body="One.\n\nTwo.\n\nThe fare is ten pounds.")
    assert "No edit has been seen" in said(tree(served, "/articles/a/changes"))
    edited = article("a", title="Ferry", body="One.\n\nTwo.\n\nThe fare is six pounds.", revision=2)
    served.store.articles.revise(edited, replace(PAGE, html=b"<p>Later</p>"), Fingerprint())
    page = tree(served, "/articles/a/changes")
    assert (texts(page, "dd del"), texts(page, "dd ins"), texts(page, ".change dt")) == (["ten"], ["six"], ["Body"])
    assert "2 paragraphs unchanged" in said(page)
    assert [said(tree(served, "/articles/a/sandbox", revision=each), "p") for each in (1, 2)] == ["Паром", "Later"]


def test_a_pruned_page_is_said_to_be_so(served):
    add(served, "a")
    served.store.pruning.drop_pages(["a"])
    for path, status in (("page", 200), ("markup", 200), ("sandbox", 404)):
        assert "not stored" in said(tree(served, f"/articles/a/{path}", status))


def test_marks_are_shown_and_only_web_addresses_are_links(hostile):
    page = tree(hostile, "/articles/a")
    assert texts(page, "main > header .badge") == ["Taken down", "Paywalled"] and HOSTILE in said(page, "h1")
    assert all(link.attributes["href"].startswith(("/", "#")) for link in page.css("a"))


FRAGMENTS = [
    *"<svg> <math> <noscript> </noscript> <style> </style> <table> <td> <select> <xmp> </xmp> <form> <!-- --> ".split(),
    *"<template> <plaintext> </p> <frameset> <textarea> &lt;img&gt; \" ' > < text".split(),
    "<a href=//x ping=//x>", "<img src=x alt='<b onclick=x>'>", "<p lang='\"><img>' style=x>", "<script>x</script>",
    "<meta http-equiv=refresh content=0>", "<link rel=preconnect href=//x>", "<iframe srcdoc=x>", "<base href=//x>",
]  # fmt: skip


@given(st.lists(st.sampled_from(FRAGMENTS), max_size=25).map("".join))
def test_no_markup_leaves_anything_active_in_a_stored_page(html):
    for node in parse(inert(html.encode()).encode()).css("body *"):
        assert node.tag in {"div", "p", "a", "samp", "table", "tbody", "tr", "td"} and set(node.attributes) <= {"lang"}
    assert markup(html.encode()).startswith("<html")


def test_markup_is_indented_and_deep_pages_are_no_trouble():
    assert '\n    <p class="a">\n      By\n      <b>Wren</b>\n    </p>' in markup(b"<p class=a>By <b>Wren</b></p>")
    assert "deep" in inert(deep := b"<div>" * 5000 + b"deep") and "deep" in markup(deep)


@pytest.mark.parametrize("reason", [*Skip, *NotStory])
def test_each_reason_has_words_of_its_own(reason):
    assert in_words(reason).lower() != reason.replace("_", " ")


def test_a_reason_names_its_stage_and_status():
    assert in_words("recheck_http_404") == "A check for edits: the server answered 404 (Not Found)"
    assert (in_words("http_599"), in_words("odd_one")) == ("The server answered 599", "Odd one")


def test_the_reading_view_keeps_the_stored_page_s_structure(served):
    html = b"<p>Text</p><h2>Next <i>steps</i></h2><ul><li>One<li><p>Two</ul><blockquote><p>Said</blockquote><li>Last"
    body = "Text\n\nNext steps\n\nOne\n\nTwo\n\nSaid\n\nLast"
    served.store.articles.add(article("a", body=body), replace(PAGE, html=html), Fingerprint(), [])
    page = tree(served, "/articles/a", q="steps")
    assert [each.tag for each in page.css(".prose > *")] == ["p", "h2", "ul", "blockquote", "ul"]
    assert (texts(page, ".prose li"), texts(page, ".prose h2 mark")) == (["One", "Two", "Last"], ["steps"])
    served.store.pruning.drop_pages(["a"])
    assert texts(tree(served, "/articles/a"), ".prose > p") == body.split("\n\n")


def test_a_title_cannot_turn_itself_backwards(served):
    add(served, "a", title="\u202eFerry")
    assert texts(tree(served, "/articles/a"), "h1") == ["Ferry"]


def test_text_in_the_markup_is_not_taken_for_a_tag():
    assert "<p>&lt;b&gt;</p>" in markup(b"<p>&lt;b&gt;</p>")
    assert "<script>a<b</script>" in markup(b"<script>a<b</script>")


def test_links_and_pictures_are_shown_as_text_and_nothing_is_loaded(served):
    links = [{"url": "https://port.example/a", "text": HOSTILE}, {"url": "javascript:alert(1)", "text": "odd"}]
    add(served, "a", links=links, images=[{"url": "https://port.example/a.jpg", "caption": HOSTILE, "credit": "Osk"}])
    page = tree(served, "/articles/a")
    assert texts(page, "[aria-labelledby=pictures] bdi") == [HOSTILE, "(Osk)"] and not page.css("main img")
    assert [each.attributes["href"] for each in page.css("[aria-labelledby=links] a")] == [links[0]["url"]]


def test_a_search_looks_at_the_sites_files_only_when_their_keys_have_changed(served, monkeypatch):
    served.site("daily")
    key = "k3y9x7q2w8z5m1n4b6v0"
    add(served, "a", title="Ferry", body=f"See {key}")
    assert len(served.get("/api/articles", q=key).json()["items"]) == 1
    served.site("herald", "https://example.com/")
    with monkeypatch.context() as patched:
        patched.delattr("newsbeat.sites.Masks.files_hash")
        assert served.get("/api/articles", q="ferry").status == 200
    served.site("daily", f"https://example.org/feed?token={key}")
    assert served.get("/api/articles", q=key).json()["items"] == []
