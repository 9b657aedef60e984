import json
import sqlite3
from contextlib import closing

import pytest

from support.paper import story
from support.web import Answer


def test_add_writes_files_makes_no_request_and_goes_on_past_a_bad_address(newsbeat, host):
    done = newsbeat("add", "not an address", host.url, host.url + "/", status=2)
    (file,) = (newsbeat.home / "sites").iterdir()
    assert set(done.stdout.split()) == {str(file)} and "not a web address" in done.stderr and not host.asked


def test_a_broken_file_and_a_dead_site_are_named_and_cost_the_others_nothing(newsbeat, new_paper, host):
    host.stop()
    newsbeat.site("sound", new_paper(2).url)
    newsbeat.site("dead", host.url)
    assert "dead failed" in (message := newsbeat("collect", status=1).stderr) and "connection refused" in message
    newsbeat.site("mistyped", host.url, "dealy = 1")
    assert 'mistyped.toml: line 2: unknown key "dealy"' in newsbeat("collect", status=2).stderr
    sites = json.loads(newsbeat("status", "--json").stdout)["sites"]
    assert [(site["name"], site["state"], site["articles"]) for site in sites] == [
        ("dead", "failing", 0),
        ("mistyped", "failing", 0),
        ("sound", "ok", 2),
    ]
    assert len(newsbeat.export()) == 2 and "connection refused" in newsbeat("status").stdout


def test_a_site_is_collected_by_its_name_alone(newsbeat, new_paper):
    papers = {name: new_paper(1) for name in ("daily", "weekly")}
    for name, paper in papers.items():
        newsbeat.site(name, paper.url)
    newsbeat("collect", "daily")
    assert not papers["weekly"].host.asked and newsbeat.export("--site", "weekly") == []
    assert 'Did you mean "weekly"?' in newsbeat("collect", "weekyl", status=2).stderr


def test_status_says_why_addresses_were_skipped(newsbeat, new_paper):
    paper = new_paper(2)
    paper.host.pages[paper.reports[0].path] = Answer(status=404)
    newsbeat.site("daily", paper.url)
    assert "1 page failed" in newsbeat("collect").stderr
    lines = [" ".join(line.split()) for line in newsbeat("status", "daily").stdout.splitlines()]
    assert "2 standing link" in lines and lines[-2:] == ["to be tried again:", "1 http 404"]


def test_reextract_applies_a_rule_without_a_request_and_can_take_it_back(newsbeat, new_paper):
    paper = new_paper(2)
    newsbeat.site("daily", paper.url)
    newsbeat("collect")
    before, asked = newsbeat.export(), len(paper.host.asked)
    newsbeat.site("daily", paper.url, "[fields]\ntitle = '.who'\ntopics = '.absent'")
    assert "2 articles would change" in newsbeat("reextract", "--dry-run").stdout and newsbeat.export() == before
    assert '"topics" rule matched nothing in 2 of 2' in newsbeat("reextract").stderr
    assert {(each["title"], each["revision"]) for each in newsbeat.export()} == {("Wren Quillfeather", 1)}
    newsbeat.site("daily", paper.url)
    newsbeat("reextract")
    assert newsbeat.export() == before and len(paper.host.asked) == asked


def test_a_page_cannot_send_commands_to_the_terminal(newsbeat, new_paper):
    paper = new_paper(1)
    paper.host.pages[paper.reports[0].path] = story(title="Ferry \x1b[2J\x9b2J [bold]back[/] \u2028in service")
    out = newsbeat("collect", paper.url).stdout + newsbeat("export").stdout
    assert "[bold]back[/]" in out and not {"\x1b", "\x9b", "\u2028"} & set(out)


def test_a_fault_in_the_settings_stops_collecting_but_not_reading(newsbeat, new_paper):
    newsbeat("collect", new_paper(1).url)
    (newsbeat.home / "newsbeat.toml").write_text("delay = 2")
    assert "It belongs under [defaults]" in newsbeat("collect", status=2).stderr
    assert len(newsbeat.export()) == 1


def test_a_newer_store_is_refused_by_every_command(newsbeat, new_paper):
    newsbeat("collect", new_paper(1).url)
    with closing(sqlite3.connect(newsbeat.home / "newsbeat.db")) as connection:
        connection.execute("PRAGMA user_version = 999")
    for command in (["collect"], ["status"], ["export"], ["show", "a"], ["reextract"]):
        assert "Upgrade newsbeat" in newsbeat(*command, status=2).stderr


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["colect"], 'Did you mean "collect"?'),
        (["collect"], "There are no sites"),
        (["show", "abc"], 'no article "abc"'),
        (["status", "nope"], 'no site "nope"'),
        (["export", "--format", "xml"], "jsonl"),
        (["--home", "home/newsbeat.toml", "status"], "must be a folder"),
    ],
)
def test_wrong_usage_ends_with_status_two_and_a_way_forward(newsbeat, arguments, message):
    assert message in newsbeat(*arguments, status=2).stderr


def test_a_reader_that_stops_reading_is_no_error(newsbeat, new_paper):
    newsbeat("collect", new_paper(2).url)
    process = newsbeat.start("export")
    process.stdout.close()
    with process.stderr:
        assert (process.stderr.read(), process.wait()) == ("", 0)
