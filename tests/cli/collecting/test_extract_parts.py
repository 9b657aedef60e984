"""`extract` on a story that runs over several pages."""

import json

import pytest

from support.paper import as_html, paragraphs, story
from support.web import Answer

PATH, TEXT = "/news/ferry-returns-55501", paragraphs("Ferry service returns", 9)
PATHS = [PATH, f"{PATH}?page=2", f"{PATH}?page=3"]
DATED = '<meta property="article:published_time" content="2026-03-04T09:00:00Z">'


@pytest.fixture
def host(newsbeat, new_paper):
    host = new_paper(0).host
    for at, path in enumerate(PATHS):
        pager = "".join(f'<a href="{each}">{number}</a> ' for number, each in enumerate(PATHS, 1) if each != path)
        host.pages[path] = story(body=as_html(TEXT[3 * at : 3 * at + 3]), after=f"<nav>{pager}</nav>", head=DATED)
    return host


def with_site(newsbeat, host, more=""):
    (newsbeat.home / "sites").mkdir(parents=True, exist_ok=True)
    (newsbeat.home / "sites" / "daily.toml").write_text(f'start = ["{host.url}/"]\ndelay = 0\n{more}')


def shown(done):
    record = json.loads(done.stdout)
    return record["body"].split("\n\n"), record["partial"]


def test_the_pages_are_joined_and_each_is_asked_for_once(newsbeat, host):
    assert shown(newsbeat("extract", host.url + PATH, "--json")) == (TEXT, False)
    assert [host.paths.count(path) for path in PATHS] == [1, 1, 1]


def test_a_later_page_gives_the_story_from_its_start(newsbeat, host):
    with_site(newsbeat, host)
    assert shown(newsbeat("extract", host.url + PATHS[1], "--json")) == (TEXT, False)


def test_a_page_that_fails_is_named_and_leaves_the_story_partial(newsbeat, host):
    with_site(newsbeat, host)
    host.pages[PATHS[2]] = Answer("", status=404)
    done = newsbeat("extract", host.url + PATH, "--json")
    assert shown(done) == (TEXT[:6], True) and f"lacks {host.url}{PATHS[2]}" in done.stderr


def test_a_page_that_the_site_ignores_is_not_asked_for(newsbeat, host):
    with_site(newsbeat, host, "[links]\nignore = ['page=']")
    assert shown(newsbeat("extract", host.url + PATH, "--json")) == (TEXT[:3], True) and PATHS[1] not in host.paths


def test_a_saved_first_page_is_partial_and_nothing_is_asked_for(newsbeat, host, tmp_path):
    (file := tmp_path / "saved.html").write_text(host.pages[PATH])
    done = newsbeat("extract", str(file), "--url", host.url + PATH, "--json")
    assert shown(done) == (TEXT[:3], True) and "one page of several" in done.stderr and not host.paths


def test_why_names_the_rule_that_keeps_a_page_out(newsbeat, host):
    with_site(newsbeat, host, "[links]\nignore = ['page=']")
    host.pages["/"] = f'<html><body><a href="{PATH}">Ferry service returns to the outer islands</a></body></html>'
    newsbeat("collect")
    answer = json.loads(newsbeat("why", host.url + PATHS[1], "--json").stdout)
    assert (answer["outcome"], answer["partial"], answer["reason"]) == ("stored", True, "part_ignored_by_rule")
    assert answer["advice"] == "Narrow [links] ignore in sites/daily.toml, and the next round fetches the rest."
