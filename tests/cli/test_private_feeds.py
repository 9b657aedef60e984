import json
import sqlite3
from contextlib import closing

import pytest

from newsbeat._addresses import address_id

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


@pytest.mark.parametrize(("feed", "path", "shown"), FEEDS)
def test_a_record_that_was_stored_with_its_key_loses_it(newsbeat, host, feed, path, shown):
    publish(host, feed, path)
    newsbeat.site("daily", host.url + feed)
    newsbeat("collect")
    with closing(sqlite3.connect(newsbeat.home / "newsbeat.db")) as store, store:
        store.execute("UPDATE articles SET url = ?1, canonical_url = ?1", [host.url + path])
    if "token" not in feed:  # only the site's file tells that it is a key
        newsbeat("reextract")
    assert [(each["url"], each["canonical_url"]) for each in newsbeat.export()] == [(host.url + shown,) * 2]


def test_extract_sends_the_password_in_its_address(newsbeat, host):
    host.pages["/1"] = lambda asked: story() if "authorization" in asked.headers else Answer(status=401)
    record = json.loads(newsbeat("extract", host.url.replace("//", "//desk:sesame@") + "/1", "--json").stdout)
    assert record["url"] == host.url + "/1" and host.asked[-1].headers["authorization"] == "Basic ZGVzazpzZXNhbWU="
