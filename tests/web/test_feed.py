from xml.etree.ElementTree import fromstring

import feedparser
import pytest
from hypothesis import given
from hypothesis import strategies as st

from newsbeat.store import Fingerprint
from newsbeat.web._feed import FEED_END, NEVER, as_entry, feed_start

from support.archive import PAGE, add, story
from support.clock import START

any_text = st.text(st.characters(exclude_categories=()))


def read(answer):
    feed = feedparser.parse(answer.text.encode())
    assert feed.version == "atom10" and not feed.bozo
    return feed


def test_a_search_is_a_feed_in_which_markup_stays_text(served):
    title, body = "Ferry <b>&amp; ]]>", "<script>x</script>\x00\n\nTwo"
    add(served.store, story("a", title, body, published="2026-03-04T10:00:00+03:00"), story("b", "Bridge"))
    feed = read(served.get("/feed.atom", q="ferry"))
    (entry,) = feed.entries
    assert (feed.feed.title, entry.title, entry.title_detail.type) == ("newsbeat: ferry", title, "text/plain")
    assert entry.content[0].value == "<p>&lt;script&gt;x&lt;/script&gt; </p>\n<p>Two</p>"
    assert (entry.published, entry.link, entry.author) == (
        "2026-03-04T10:00:00+03:00",
        "https://example.org/a",
        "daily",
    )


def test_a_time_without_an_offset_is_left_out(served):
    add(served.store, story("a", published="2026-03-04"), story("b", published="2026-03-04T10:00:00"))
    assert ["published" in each for each in read(served.get("/feed.atom")).entries] == [False, False]


def test_it_is_unchanged_until_a_story_is_and_ids_stay(served):
    add(served.store, story("a", "Ferry"))
    first = served.get("/feed.atom")
    known = {"If-None-Match": f"W/{first.headers['ETag']}"}
    assert served.get("/feed.atom", known).status == 304
    served.store.articles.revise(story("a", "Ferry sails", revision=2, minute=5), PAGE, Fingerprint())
    before, after = read(first), read(served.get("/feed.atom", known))
    assert (before.feed.id, before.entries[0].id) == (after.feed.id, after.entries[0].id)
    assert after.entries[0].updated > before.entries[0].updated


def test_it_links_to_its_next_page(served):
    add(served.store, story("a", "Ferry"), story("b", "Bridge", minute=1))
    (link,) = [each.href for each in read(served.get("/feed.atom", limit=1)).feed.links if each.rel == "next"]
    assert read(served.get(link.removeprefix(served.url))).entries[0].title == "Ferry"


@given(any_text)
def test_any_text_gives_well_formed_xml(text):
    fields = {"authors": [text], "topics": [text], "summary": text, "language": text, "published": text}
    article = story("a", text, text, url=f"https://example.org/{text}", **fields)
    start = feed_start(key="k", title=text, updated=NEVER, links={"self": text})
    assert len(fromstring(start + as_entry(article) + FEED_END).findall("{*}entry")) == 1


def names(feed):
    return [entry.id.rpartition(":")[2] for entry in feed.entries]


def next_page(served, feed):
    (link,) = [each.href for each in feed.feed.links if each.rel == "next"]
    return read(served.get(link.removeprefix(served.url)))


def test_a_new_match_with_an_old_date_comes_first(served):
    add(served.store, *(story(f"s{n}", "Ferry", minute=-600, published="2026-03-04T01:00:00Z") for n in range(25)))
    add(served.store, story("day", "Ferry", published="2026-03-04"), story("old", "Ferry", published="2019-01-01"))
    assert names(read(served.get("/feed.atom", q="ferry"))) == ["old", "day", *(f"s{n}" for n in range(24, 6, -1))]
    assert "old" not in names(read(served.get("/feed.atom", q="ferry", order="newest")))


@pytest.mark.parametrize("search", [{}, {"q": "ferry"}, {"site": "daily"}])
def test_it_holds_all_that_arrived_in_the_last_hours_and_links_to_the_rest(served, search):
    add(served.store, *(story(f"old{n}", "Ferry", minute=-600) for n in range(22)))
    add(served.store, *(story(f"new{n}", "Ferry", minute=-70 if n != 100 else -900) for n in range(230)))
    feed = read(served.get("/feed.atom", **search))
    assert names(feed) == [f"new{n}" for n in reversed(range(230))]
    second = next_page(served, feed)
    assert names(second) + names(next_page(served, second)) == [f"old{n}" for n in reversed(range(22))]


def test_a_story_whose_link_was_seen_days_ago_is_new_when_it_is_fetched(served):
    add(served.store, *(story(f"s{n}", minute=-5000, fetched=START) for n in range(25)))
    assert [each.updated for each in read(served.get("/feed.atom")).entries] == [START.isoformat()] * 25


def test_a_wrong_page_token_is_refused(served):
    add(served.store, story("a"))
    assert served.get("/feed.atom", after="nonsense").status == 400
