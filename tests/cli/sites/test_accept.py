import json
from functools import partial

import pytest

from support.layouts import Desk, collect_through_redesign, hashed
from support.web import Answer


@pytest.fixture
def degraded(newsbeat, host):
    desk = Desk(host)
    newsbeat.site("daily", desk.url, 'timezone = "UTC"')
    told = collect_through_redesign(newsbeat, desk, partial(hashed, byline=False))
    assert "newsbeat accept daily authors" in told
    return desk


def report(newsbeat):
    return json.loads(newsbeat("status", "--json").stdout)["sites"][0]


def test_an_accepted_trouble_stays_ended_with_no_message(newsbeat, degraded):
    assert "newsbeat accept daily authors" in newsbeat("status").stdout
    alerts, articles = newsbeat("alerts", "--json").stdout, newsbeat.export()
    assert 'Accepted for daily: "authors" was missing' in newsbeat("accept", "daily", "authors").stderr
    assert newsbeat.export() == articles
    newsbeat("reextract")
    degraded.publish(7)
    newsbeat("collect")
    assert (report(newsbeat)["state"], [each["field"] for each in report(newsbeat)["accepted"]]) == ("ok", ["authors"])
    assert newsbeat("alerts", "--json").stdout == alerts and "accepted on" in newsbeat("status", "daily").stdout
    assert "One was accepted on" in newsbeat("accept", degraded.url, status=2).stderr


def test_a_mistake_is_explained_and_ends_nothing(newsbeat, degraded):
    for arguments, said in {
        ("dialy",): 'Did you mean "daily"?',
        ("daily", "author"): 'Did you mean "authors"?',
        ("daily", "date"): 'Did you mean "published"?',
        ("daily", "gap"): "newsbeat accept daily",
        ("daily", "body"): 'no trouble with "body". Open: trouble with authors.',
    }.items():
        assert said in newsbeat("accept", *arguments, status=2).stderr
    assert report(newsbeat)["state"] == "degraded"


def test_an_outage_cannot_be_accepted(newsbeat, host):
    host.pages["/"] = Answer(status=404)
    newsbeat.site("daily", host.url + "/")
    for _ in range(3):
        newsbeat("collect", status=1)
    assert "newsbeat pause daily" in newsbeat("accept", "daily", status=2).stderr
