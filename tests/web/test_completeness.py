import asyncio
from urllib.parse import urlencode

import pytest

from newsbeat.web.api import _schema as schema

from support.paper import paragraphs, story
from support.served import as_described
from support.web import Answer


@pytest.fixture
def store(served):
    return served.store


@pytest.fixture(autouse=True)
def collected(served, host, one_round):
    """One story is whole, one is gone, and of one there is only the feed's summary."""
    summary = f"<title>Fares rise</title><description>{paragraphs(1)[0]}</description>"
    items = (("/news/70001", ""), ("/news/70002?a='b'&amp;c", ""), ("/news/70003", summary))
    feed = "".join(f"<item><link>{link}</link>{more}</item>" for link, more in items)
    host.otherwise = Answer(status=410)
    host.pages |= {
        "/feed": f"<rss><channel>{feed}</channel></rss>",
        "/news/70001": story(),
        "/news/70003": Answer(status=403),
    }
    served.site("daily", host.url + "/feed")
    asyncio.run(one_round(host.url + "/feed"))


def why(served, url):
    return served.get("/api/why?" + urlencode({"url": url}))


def test_the_api_gives_the_counts_the_addresses_and_the_answer_for_one(served, host):
    counts = as_described(served.get("/api/sites/daily"), schema.Site)["completeness"]
    assert [counts[name] for name in ("listed", "whole", "partial", "waiting", "lost")] == [3, 1, 1, 0, 1]
    lost, partial = as_described(served.get("/api/sites/daily/incomplete"), schema.Answers)["items"]
    assert (lost["reason"], partial["reason"], partial["partial"]) == ("http_410", "http_403", True)
    assert as_described(why(served, lost["url"]), schema.Answer) == lost
    wrong = [served.get("/api/why"), why(served, "a b"), served.get("/api/sites/other/incomplete")]
    assert [each.status for each in wrong] == [400, 400, 404]


def test_the_metrics_and_the_pages_show_what_is_not_whole(served, host):
    assert 'newsbeat_site_listed_stories{site="daily",state="lost"} 1.0' in served.get("/metrics").text
    page = served.get("/sites/daily").text
    assert "Of 3 stories" in page and "/news/70002" in page and "410 (Gone)" in page
    article = why(served, host.url + "/news/70003").json()["article"]
    assert "not the whole story" in served.get(f"/articles/{article}").text
    assert paragraphs(1)[0] in served.get(f"/articles/{article}/sandbox").text
