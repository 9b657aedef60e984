import json
import stat

import pytest

from newsbeat import open as open_archive

from support.paper import story
from support.web import Answer


@pytest.fixture
def wire(newsbeat, host):
    """A feed of two stories, one of which is gone."""
    host.pages |= {
        "/feed": "<rss><channel>"
        + "".join(f"<item><link>/news/{number}</link></item>" for number in (70001, 70002))
        + "</channel></rss>",
        "/news/70001": story(),
        "/news/70002": Answer(status=410),
    }
    newsbeat.site("daily", host.url + "/feed")
    return host


def ask(newsbeat, *arguments):
    return [json.loads(line) for line in newsbeat("why", *arguments, "--json").stdout.splitlines()]


@pytest.mark.parametrize("kind", ["sqlite", "mongodb"])
def test_status_leads_from_a_lost_count_to_the_address_and_its_reason(newsbeat, wire, request, kind):
    if kind == "mongodb":
        settings = newsbeat.home / "newsbeat.toml"
        settings.write_text(f'store = "{request.getfixturevalue("mongodb")}"\n{settings.read_text()}')
    newsbeat("collect")
    counts = json.loads(newsbeat("status", "--json").stdout)["sites"][0]["completeness"]
    assert [counts[name] for name in ("listed", "whole", "partial", "waiting", "lost")] == [2, 1, 0, 0, 1]
    table = newsbeat("status").stdout
    assert "1 of 2, 1 lost" in table and "newsbeat why --site daily" in table
    (lost,) = ask(newsbeat, "--site", "daily")
    assert (lost["url"], lost["reason"], lost["listing"]) == (wire.url + "/news/70002", "http_410", wire.url + "/feed")
    assert newsbeat("why", lost["url"]).stdout.startswith(f"dropped: {lost['url']}\n  The server answered 410")


def test_a_home_that_is_empty_or_cannot_be_written_is_answered_for(newsbeat, wire):
    assert ask(newsbeat, wire.url + "/news/70001")[0]["reason"] == "no_round"
    assert sorted(each.name for each in newsbeat.home.iterdir()) == ["newsbeat.toml", "sites"]
    newsbeat("collect")
    for each in (*newsbeat.home.iterdir(), newsbeat.home):
        each.chmod(each.stat().st_mode & ~stat.S_IWUSR)
    assert ask(newsbeat, wire.url + "/news/70001")[0]["outcome"] == "stored"
    newsbeat.home.chmod(0o700)


def test_what_is_no_address_or_no_site_is_a_mistake(newsbeat, wire):
    assert "not a web address" in newsbeat("why", "nonsense", status=2).stderr
    assert "daily" in newsbeat("why", "--site", "dailly", status=2).stderr


def test_a_site_without_a_story_is_not_ok_after_its_first_round(newsbeat, wire):
    wire.pages["/news/70001"] = Answer(status=404)
    newsbeat("collect")
    (report,) = json.loads(newsbeat("status", "--json").stdout)["sites"]
    assert report["state"] == "degraded" and "never given a story" in report["advice"][0]


def test_a_link_that_the_script_refused_names_the_script(newsbeat, wire):
    (newsbeat.home / "sites" / "daily.py").write_text("def should_visit(link):\n    return '70002' not in link.url\n")
    newsbeat("collect")
    (answer,) = ask(newsbeat, wire.url + "/news/70002")
    assert (answer["outcome"], answer["reason"]) == ("skipped", "skipped_by_script") and "daily.py" in answer["advice"]
    assert json.loads(newsbeat("status", "--json").stdout)["sites"][0]["completeness"]["listed"] == 1


def test_python_gives_the_same_answer(newsbeat, wire):
    newsbeat("collect")
    with open_archive(newsbeat.home) as archive:
        assert [archive.why(wire.url + "/news/70002").to_dict()] == ask(newsbeat, wire.url + "/news/70002")
