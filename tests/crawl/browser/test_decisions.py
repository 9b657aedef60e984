"""The browser's decisions that need no browser."""

import json
import sys

import pytest
from hypothesis import given
from hypothesis import strategies as st

from newsbeat.crawl import CrawlError, Failure, Fetcher, Options, Response, browser_problem
from newsbeat.crawl.browser import _cache, _install
from newsbeat.crawl.browser._challenges import carries_an_answer, is_known_challenge
from newsbeat.crawl.browser._settling import Activity, Fill, Settling, fill_of

from support.apps import STORY, app


def page(markup, **headers):
    return Response(200, {"Content-Type": "text/html"} | headers, markup, url="http://news.test/")


@pytest.mark.parametrize(
    ("response", "expected"),
    [
        (page(app(""), **{"x-amzn-waf-action": "challenge"}), True),
        (page("<h1>Oh no</h1><script id=anubis_challenge></script>"), True),
        (page("<p>Please verify you are a human</p>"), True),
        (page("<article><h1>Why sites say: verify you are human</h1></article>"), False),
        (page(app("const label = 'Verify you are human'")), False),
        (page(STORY * 2 + "<code>_cf_chl_opt</code>"), False),
        (page(app("") + "<script src=/cdn-cgi/challenge-platform/scripts/jsd/main.js></script>"), False),
    ],
)
def test_a_check_is_told_from_a_page_that_speaks_of_one(response, expected):
    assert is_known_challenge(response) is expected


@pytest.mark.parametrize(
    ("query", "expected"),
    [("nonce=48211", True), ("t=kjhsdfKJHsd", True), ("id=77&lang=de", False), ("day=2026-03-04", False), ("", False)],
)
def test_an_answer_is_a_value_that_the_page_was_not_given(query, expected):
    assert carries_an_answer(f"http://news.test/next?{query}", [b"<p>", b'{"id": 77}']) is expected


@pytest.mark.parametrize(
    ("markup", "fill"),
    [
        (app(""), Fill.EMPTY),
        (app("", "<h1>Valley Post</h1><p>Loading…</p>"), Fill.EMPTY),
        (app("", "<h2><a href=/1>Ferry fares rise again in May</a></h2><div class=results></div>"), Fill.THIN),
        (app("", STORY + "<div class=article-body></div>"), Fill.THIN),
        (app("", STORY), Fill.FULL),
    ],
)
def test_a_page_is_judged_by_what_it_shows(markup, fill):
    tree = page(markup).tree
    assert fill_of(tree, len(tree.css_first("#root").text())) is fill


LOOKS = st.builds(Activity, text=st.integers(), working=st.booleans(), asks_others=st.booleans(), polling=st.booleans())


@given(st.lists(LOOKS, min_size=1, max_size=20), st.sampled_from(Fill), st.integers(1, 60))
def test_whatever_a_page_does_it_is_done_in_time_and_sooner_if_it_shows_something(looks, fill, timeout):
    settling = Settling(timeout)
    settling.note_fill(fill, 0)
    done = next(tick / 10 for tick in range(1000) if settling.is_done(looks[tick % len(looks)], tick / 10))
    assert 0 < done <= (timeout if fill is Fill.EMPTY else min(12, 0.7 * timeout) + 0.11)


class Server:
    def __init__(self, body="code", **headers):
        self.body, self.headers, self.asked = body, headers, []

    async def __call__(self, conditions):
        self.asked.append(conditions)
        return Response(304) if conditions else Response(200, self.headers, self.body)


async def test_a_script_without_a_lifetime_is_checked_again_when_a_page_comes_back(clock):
    cache, server = _cache.ScriptCache(clock), Server(ETag='"1"')
    for name in ("front", "story", "front", "story"):
        assert (await cache.get("key", name, server)).body == b"code"
    assert server.asked == [{}, {"If-None-Match": '"1"'}]


@pytest.mark.parametrize(("control", "requests"), [("max-age=100", 2), ("no-store", 4)])
async def test_a_script_s_own_lifetime_is_obeyed(clock, control, requests):
    cache, server = _cache.ScriptCache(clock), Server(**{"Cache-Control": control})
    for _ in range(4):
        await cache.get("key", "front", server)
        clock.seconds += 60
    assert len(server.asked) == requests


async def test_the_cache_drops_what_was_used_least_lately(clock, monkeypatch):
    monkeypatch.setattr(_cache, "_MAX_BYTES", 10)
    cache, server = _cache.ScriptCache(clock), Server(**{"Cache-Control": "max-age=100"})
    counts = [await cache.get(key, "front", server) and len(server.asked) for key in "abacab"]
    assert counts == [1, 2, 2, 3, 3, 4]


@pytest.fixture
def bare_machine(monkeypatch, tmp_path):
    monkeypatch.setenv("PATH", str(tmp_path))
    monkeypatch.setenv("PLAYWRIGHT_BROWSERS_PATH", str(tmp_path))
    monkeypatch.delenv(_install.VARIABLE, raising=False)
    monkeypatch.setattr(_install, "_usual_places", list)
    return tmp_path


def test_what_is_missing_is_named_with_its_command(bare_machine, monkeypatch):
    assert browser_problem().endswith("-m playwright install --only-shell chromium")
    listed = json.loads((_install._playwright() / "driver/package/browsers.json").read_bytes())["browsers"]
    for each in listed:
        (folder := bare_machine / f"{each['name'].replace('-', '_')}-{each['revision']}").mkdir()
        (folder / "INSTALLATION_COMPLETE").touch()
    assert (browser_problem(), _install.executables()) == (None, [None])
    monkeypatch.setitem(sys.modules, "playwright", None)
    assert "install 'newsbeat[browser]' && " in browser_problem()


async def test_a_running_fetcher_notices_an_install_and_says_why_that_does_not_start(bare_machine, clock):
    async def reason():
        with pytest.raises(CrawlError) as raised:
            await fetcher.render(page(app("")))
        assert raised.value.kind is Failure.NO_BROWSER
        return raised.value.reason

    async with Fetcher(clock=clock) as fetcher:
        assert "no Chrome or Chromium is installed" in await reason()
        script = f"#!/bin/sh\necho >> {bare_machine}/starts\necho error while loading libnss3.so >&2\nexit 127"
        (bare_machine / "chromium").write_text(script)
        (bare_machine / "chromium").chmod(0o755)
        clock.seconds += 10
        for _ in range(2):
            assert "libnss3.so" in await reason() and "--with-deps" in await reason()
    assert (bare_machine / "starts").read_text() == "\n"


def test_an_unknown_mode_is_refused():
    with pytest.raises(ValueError, match='"never", "auto" or "always"'):
        Options(browser=True)
