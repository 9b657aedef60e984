import json
import logging
import sqlite3
from contextlib import closing

import pytest

from newsbeat import extraction
from newsbeat import open as open_archive
from newsbeat.cli import main
from newsbeat.urls.addresses import address_id

from support.paper import as_html, paragraphs, story
from support.served import address_of, ask
from support.web import Answer, eventually

KEY = "k7q2v9x4m1z8w5"
# The address of the feed, that of its story, and what the record has.
FEEDS = [
    (f"/feed?token={KEY}", f"/news/ferry-1?token={KEY}", "/news/ferry-1"),
    (f"/feed?u={KEY}", f"/read?id=20001&member={KEY}", "/read?id=20001"),
    (f"/members/{KEY}/feed.xml", f"/members/{KEY}/ferry-1", "/members/REDACTED/ferry-1"),
]
PAGES = ("/", "/sites/daily", "/articles", "/api/sites", "/api/alerts", "/api/articles", "/metrics", "/feed.atom")


def publish(host, feed, path):
    link = (host.url + path).replace("&", "&amp;")
    rss = f"<rss><channel><item><title>Ferry service returns</title><link>{link}</link></item></channel></rss>"
    host.pages[feed] = Answer(rss, headers={"Content-Type": "application/rss+xml"})
    body = as_html([*paragraphs(1), f'The timetable is <a href="{link}">on this page</a>, and <a href="x">here</a>.'])
    host.pages[path] = story(body=body, head=f'<link rel="canonical" href="{link}">')


@pytest.mark.parametrize(("feed", "path", "shown"), FEEDS)
def test_a_key_is_sent_to_its_site_and_leaves_by_no_other_way(newsbeat, host, new_host, feed, path, shown):
    chat = new_host()
    chat.otherwise = Answer()
    settings = f'[defaults]\ndelay = 0\n[alerts]\nnotify = "json://{chat.name}:{chat.port}/"\n'
    (newsbeat.home / "newsbeat.toml").write_text(settings)
    publish(host, feed, path)
    newsbeat.site("daily", host.url + feed, 'recheck = "1s"')
    runs = [newsbeat("collect")]
    eventually(lambda: newsbeat("collect") and host.paths.count(path) == 2)
    (record,) = newsbeat.export()
    assert (record["url"], record["canonical_url"]) == (host.url + shown,) * 2
    assert (record["id"], record["revision"]) == (address_id(host.url + path), 1)
    del host.pages[feed]
    runs += [newsbeat("collect", status=1) for _ in range(3)]
    runs += [newsbeat("show", record["url"], way) for way in ("--json", "--html", "--markdown")]
    runs += [newsbeat(*command.split()) for command in ("status daily", "status --json", "alerts", "search ferry")]
    url = address_of(newsbeat.start("serve", "--listen", "0"))
    answers = [ask(url, page) for page in (*PAGES, f"/articles/{record['id']}")]
    assert chat.asked and {each.status for each in answers} == {200}
    told = [run.stdout + run.stderr for run in runs] + [each.text for each in answers]
    assert not [text for text in (*told, *(asked.body.decode() for asked in chat.asked)) if KEY in text]


def stored_with_its_key(newsbeat, host, name, feed, path):
    """An open feed leads to the story, so nothing is known to be a key until the site's file says so."""
    publish(host, feed, path)
    host.pages["/open.xml"] = host.pages[feed]
    newsbeat.site(name, host.url + "/open.xml", 'recheck = ["1s", "1h"]')
    newsbeat("collect")
    assert KEY in newsbeat.export()[0]["url"]
    newsbeat.site(name, host.url + feed, 'recheck = ["1s", "1h"]')


@pytest.mark.parametrize(("feed", "path", "shown"), FEEDS[1:])
def test_a_key_that_was_stored_is_not_shown(newsbeat, host, address, feed, path, shown, tmp_path):
    if isinstance(address, str):
        (newsbeat.home / "newsbeat.toml").write_text(f'store = "{address}"\n[defaults]\ndelay = 0\n')
    stored_with_its_key(newsbeat, host, f"daily-{KEY}", feed, path)
    (record,) = newsbeat.export()
    alias, story_id = record["site"], record["id"]
    assert (record["url"], record["canonical_url"]) == (host.url + shown,) * 2
    assert alias.startswith("daily-REDACTED") and newsbeat.export("--site", alias) == [record]
    commands = [("show", story_id, way) for way in ("--json", "--html", "--markdown")]
    commands += [("export", "--format", kind) for kind in ("csv", "markdown")]
    commands += [("export", "--cursor", tmp_path / "cursor"), ("search", "ferry"), ("history", story_id, "--json")]
    commands += [("status",), ("status", alias, "--json"), ("list",), ("reextract", "--dry-run", "--site", alias)]
    told = [newsbeat(*command).stdout for command in commands]
    url = address_of(newsbeat.start("serve", "--listen", "0"))
    pages = [page.replace("daily", alias) for page in (*PAGES, "/api/articles?site=daily", "/bench?site=daily")]
    answers = [ask(url, page) for page in (*pages, f"/articles/{story_id}", f"/articles/{story_id}/page")]
    assert {each.status for each in answers} == {200} and all(told)
    assert not [text for text in (*told, *(each.text for each in answers)) if KEY in text]
    with open_archive(newsbeat.home) as archive:
        assert [each.url for each in archive] == [record["url"]] and KEY not in repr(archive.page(story_id))
    newsbeat("remove", alias)
    assert newsbeat.export() == [record]


def test_reextract_takes_a_key_out_of_the_stored_record(newsbeat, host):
    stored_with_its_key(newsbeat, host, "daily", *FEEDS[1][:2])
    newsbeat("reextract")
    with closing(sqlite3.connect(newsbeat.home / "newsbeat.db")) as store:
        assert store.execute("SELECT url FROM articles").fetchall() == [(host.url + FEEDS[1][2],)]


def test_a_story_that_was_stored_with_its_key_is_rechecked_after_an_edit(newsbeat, host):
    feed, path, _ = FEEDS[0]
    stored_with_its_key(newsbeat, host, "daily", feed, path)
    host.pages[path] = story(body=as_html([*paragraphs(1), *paragraphs(2)]))
    eventually(lambda: newsbeat("collect") and newsbeat.export()[0]["revision"] == 2)
    with closing(sqlite3.connect(newsbeat.home / "newsbeat.db")) as store:
        assert store.execute("SELECT count(checked) FROM links").fetchall() == [(1,)]


def test_extract_sends_the_password_in_its_address(newsbeat, host):
    host.pages["/1"] = lambda asked: story() if "authorization" in asked.headers else Answer(status=401)
    record = json.loads(newsbeat("extract", host.url.replace("//", "//desk:sesame@") + "/1", "--json").stdout)
    assert record["url"] == host.url + "/1" and host.asked[-1].headers["authorization"] == "Basic ZGVzazpzZXNhbWU="


def test_links_lose_keys_and_what_is_named_as_a_secret(newsbeat, host):
    feed, path, _ = FEEDS[0]
    publish(host, feed, path)
    links = (f'<a href="/news/tram-2?{query}">trams</a>' for query in (f"token={KEY}", "access_token=h3n8c2m9q4"))
    own = '<a href="/account?tab=news&amp;auth=h3n8c2m9q4">members</a>'
    host.pages[path] = story(
        body=as_html([*paragraphs(1), f"We have written of {' and '.join(links)} before, as {own} will know."])
    )
    newsbeat.site("daily", host.url + feed)
    newsbeat("collect")
    assert newsbeat.export()[0]["links"] == [
        {"url": host.url + "/news/tram-2", "text": "trams"},
        {"url": host.url + "/account?tab=news", "text": "members"},
    ]


def test_a_warning_shows_no_key(host, tmp_path, monkeypatch, capsys):
    def broken(*arguments, **options):
        raise KeyError("a fault")

    monkeypatch.setattr(extraction, "read_page", broken)
    monkeypatch.setattr(logging.root, "handlers", [])  # pytest's would take the warning
    publish(host, *FEEDS[0][:2])
    (tmp_path / "newsbeat.toml").write_text("[defaults]\ndelay = 0\n")
    main(["--home", str(tmp_path), "collect", host.url + FEEDS[0][0]])
    told = capsys.readouterr().err
    assert "token=REDACTED could not be read" in told and KEY not in told
