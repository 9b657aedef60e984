import sqlite3
import subprocess
import sys
from contextlib import closing
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from newsbeat.crawl import Context, Response
from newsbeat.crawl.engine._frontier import Frontier, ParkedUntil, key_of
from newsbeat.errors import NewerStoreError, StoreError

from support.crawling import Notes
from support.web import Answer, eventually, linking

PROGRAM = """
import sys
from newsbeat.crawl import Crawler, Options
Crawler(options=Options(crawl_delay=0.05, state_dir=sys.argv[2])).run(sys.argv[1])
"""


def test_a_killed_crawl_goes_on_where_it_was(host, crawl, tmp_path):
    host.otherwise = "page"
    host.pages = {"/": linking("/a", "/b", "/c"), "/b": lambda asked: host.stopped.wait(30) and ""}
    with subprocess.Popen([sys.executable, "-c", PROGRAM, host.url, tmp_path]) as process:
        try:
            eventually(lambda: "/b" in host.paths)
        finally:
            process.kill()
    host.pages["/b"] = linking("/", "/a", "/d")
    assert crawl(host.url, state_dir=tmp_path).paths == ["/b", "/c", "/d"]
    assert crawl(host.url, state_dir=tmp_path).paths == []


def test_state_depth_and_priority_last_from_run_to_run(host, crawl, tmp_path):
    host.otherwise, host.pages["/"] = "page", linking("/1", "/2")

    def mark(ctx, seen):
        ctx.priority, ctx.state = (int(ctx.url[-1]) if ctx.depth else 0), {"text": ctx.text}
        return not seen

    assert crawl(host.url, Notes(filter=mark), state_dir=tmp_path, max_visits=1).report.queued == 2
    contexts = crawl([], state_dir=tmp_path).contexts
    assert [(ctx.state, ctx.depth) for ctx in contexts] == [({"text": "to /2"}, 1), ({"text": "to /1"}, 1)]


def test_transient_failures_are_tried_in_the_next_run_and_permanent_ones_are_not(host, crawl, tmp_path):
    host.pages["/robots.txt"] = Answer(status=500)
    assert crawl(host.url, state_dir=tmp_path).report.counts == {"robots_unreadable": 1}
    host.pages = {"/": linking("/busy", "/gone"), "/busy": Answer(status=503)}
    assert crawl([], state_dir=tmp_path).paths == ["/"]
    host.pages["/busy"] = host.pages["/gone"] = "page"
    assert crawl([], state_dir=tmp_path).paths == ["/busy"]


def test_a_second_crawl_is_refused_a_state_that_is_in_use(host, new_crawler, crawl, tmp_path):
    host.pages["/"] = "page"
    first = new_crawler(state_dir=tmp_path, keep_alive=True)
    ending = first.start(host.url)
    eventually(lambda: first.status().visits)
    with pytest.raises(StoreError, match="another crawl"):
        crawl([], state_dir=tmp_path)
    first.stop()
    ending.result(20)
    assert crawl(host.url, state_dir=tmp_path).report.counts == {"seen": 1}


def test_a_newer_or_damaged_state_is_refused_and_left_as_it_is(crawl, tmp_path):
    file = tmp_path / "frontier.db"
    with closing(sqlite3.connect(file)) as db:
        db.execute("PRAGMA user_version = 99")
    for content, kind in [(file.read_bytes(), NewerStoreError), (b"rubbish" * 99, StoreError)]:
        file.write_bytes(content)
        with pytest.raises(kind, match=tmp_path.name):
            crawl([], state_dir=tmp_path)
        assert file.read_bytes() == content


def test_a_state_that_cannot_be_written_ends_the_crawl_with_a_reason(host, crawl, tmp_path, monkeypatch):
    def finish(*_):
        raise sqlite3.OperationalError("database or disk is full")

    monkeypatch.setattr(Frontier, "finish", finish)
    with pytest.raises(StoreError, match="disk is full"):
        crawl(host.url, state_dir=tmp_path)


def test_a_state_in_format_one_resumes(crawl, tmp_path):
    with closing(sqlite3.connect(tmp_path / "frontier.db")) as db:
        db.executescript(Path(__file__).with_name("state_format_1.sql").read_text())
    notes = Notes(fetch=lambda ctx, method: Response(body=linking("/", "/low")))
    crawl("http://site.test/", notes, state_dir=tmp_path)
    assert notes.contexts == [
        Context("http://site.test/high", "http://site.test/", 1, {"n": 5}, 5, False, "to /high", "a", True),
        Context("http://site.test/low", "http://site.test/", 1, None, 0, False, "to /low", "a", True),
    ]


STEPS = st.tuples(
    st.sampled_from(["add", "add", "again", "finish", "park", "unpark"]),
    st.sampled_from(["http://a.test", "https://a.test", "http://b.test"]),
    st.integers(0, 4),
    st.integers(-1, 1),
)


@given(st.lists(STEPS, max_size=40))
def test_the_frontier_behaves_as_a_sorted_list_and_a_set(steps):
    seen, line, parked = set(), [], []
    with closing(Frontier(None)) as frontier:
        for number, (action, origin, page, priority) in enumerate(steps):
            url, host = f"{origin}/{page}", origin.partition("://")[2]
            first, queued = min((each for each in line if host in each[2]), default=None), frontier.next(host)
            assert first == (queued and (-queued.ctx.priority, queued.ctx.state, queued.ctx.url))
            if action in ("add", "again"):
                added = frontier.add(Context(url, state=number, priority=priority), key_of(url), again=action != "add")
                assert added == (action == "again" or url not in seen)
                seen.add(url)
                line += [(-priority, number, url)] * added
            elif action == "unpark":
                back = [each for each in parked if each[2].startswith(origin)]
                assert frontier.unpark(url) == bool(back)
                line, parked = line + back, [each for each in parked if each not in back]
            elif queued:
                line.remove(first)
                if action == "park":
                    parked.append(first)
                    frontier.park(queued, queued.ctx.url, ParkedUntil.HOST_IS_BACK)
                else:
                    frontier.finish(queued)
            assert (frontier.size, frontier.has_seen(key_of(url))) == (len(line) + len(parked), url in seen)
