"""The owner's work, where the rounds are made and the pages are read by a worker."""

import re
from contextlib import closing

import pytest

from newsbeat.store import open_store

from support.served import Running
from support.servers import Valkey
from support.web import eventually


@pytest.fixture
def with_worker(newsbeat, mongodb, tmp_path):
    valkey = Valkey(tmp_path)
    settings = f'store = "{mongodb}"\nbroker = "{valkey.address}"\n[defaults]\ndelay = 0\n'
    (newsbeat.home / "newsbeat.toml").write_text(settings)
    try:
        newsbeat.start("worker")
        running = Running(newsbeat)
        with closing(open_store(mongodb)) as store:
            eventually(lambda: any(each.listening for each in store.workers.each()), 90)
        yield running
        running.stop()
    finally:
        valkey.kill()


def authors(running):
    return [each["authors"] for each in running.call("GET", "/api/articles").json()["items"]]


def test_a_site_is_previewed_added_repaired_and_renamed(with_worker, new_paper):
    running, paper = with_worker, new_paper(4)
    assert running.finished(running.call("POST", "/api/previews", {"address": paper.url}))["result"]["stories"] == 4
    review = running.submit("/add", addresses=paper.url)
    draft = re.search(r"/add/[\da-f]{16}", review.text)[0]
    running.submit(draft, add="1", **{"site-0": "on", "name-0": "daily"})
    running.until("/api/sites/daily", lambda site: site["last_round"])
    assert all(each.title in running.get(f"{draft}/round", running.key).text for each in paper.reports)

    rule = {"css": ".who", "match": r"Quill\w+"}
    applied = running.finished(running.call("POST", "/api/sites/daily/rules/authors", {"rule": rule}))
    assert (applied["state"], applied["result"]["report"]["changed"]) == ("done", 4)
    paper.publish(1)
    assert running.call("POST", "/api/sites/daily/collect").status == 202
    running.until("/api/sites/daily", lambda site: site["articles"] == 5)
    assert authors(running) == [["Quillfeather"]] * 5

    assert running.finished(running.call("POST", "/api/sites/daily/rename", {"name": "gazette"}))["state"] == "done"
    assert running.finished(running.call("POST", "/api/sites/gazette/rules/authors/undo"))["state"] == "done"
    paper.publish(1)
    assert running.call("POST", "/api/sites/gazette/collect").status == 202
    running.until("/api/sites/gazette", lambda site: site["articles"] == 6)
    assert authors(running) == [["Wren Quillfeather"]] * 6
