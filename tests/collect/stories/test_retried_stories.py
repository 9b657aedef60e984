"""Stories that were stored without one of their pages, and are fetched again."""

from collections import Counter

import pytest

from newsbeat.store import LinkState

from support.paper import as_html, page, paragraphs, story
from support.web import Answer

TITLE, PATH = "Ferry service returns to the outer islands", "/news/ferry-returns-55501"
TEXT, HOUR = paragraphs(TITLE, 9), 3600
PATHS = [PATH, f"{PATH}?page=2", f"{PATH}?page=3"]
DATED = '<meta property="article:published_time" content="2026-03-04T09:00:00Z">'


def serve(host, text=TEXT, more=""):
    for at, path in enumerate(PATHS):
        pager = "".join(f'<a href="{each}">{number}</a> ' for number, each in enumerate(PATHS, 1) if each != path)
        host.pages[path] = story(body=as_html(text[3 * at : 3 * at + 3]), after=f"<nav>{pager}{more}</nav>", head=DATED)
    host.pages["/"] = page(f'<a href="{PATH}">{TITLE}</a>', title="Gazette")


@pytest.fixture
def collect(host, one_round, store):
    async def run(*ignore, **links):
        await one_round(host.url + "/", links={"ignore": "|".join(ignore), **links} if ignore else links)
        return [(each.body.split("\n\n"), each.partial, each.revision) for each in store.articles.each()]

    serve(host)
    return run


@pytest.fixture
def much_later(host, clock):
    """The rechecks are over, and no listing shows the story."""

    def wait():
        host.pages["/"] = page("Nothing today", title="Gazette")
        clock.seconds += 60 * 24 * HOUR

    return wait


async def test_a_page_that_redirects_to_an_ignored_address_comes_when_the_rule_goes(host, collect, much_later):
    host.pages |= {"/print/3": host.pages[PATHS[2]], PATHS[2]: Answer(status=302, headers={"Location": "/print/3"})}
    for _ in range(5):
        assert await collect("/print/") == [(TEXT[:6], True, 1)]
        much_later()
    assert await collect() == [(TEXT, False, 1)]


async def test_a_story_that_lacks_an_ignored_page_is_still_rechecked(host, collect, clock):
    await collect("page=")
    edited = [TEXT[0], "The first boat will now sail on Tuesday, and not on Monday, its owners said.", *TEXT[2:]]
    serve(host, edited)
    clock.seconds = 2 * HOUR
    assert await collect("page=") == [(edited[:3], True, 2)]


async def test_a_retry_reads_the_stored_page_once(host, collect, store, monkeypatch):
    host.pages[PATHS[2]] = Answer("", status=500)
    await collect()
    reads, read = Counter(), type(store.articles).page
    monkeypatch.setattr(type(store.articles), "page", lambda *given: reads.update([given[1]]) or read(*given))
    assert await collect() == [(TEXT[:6], True, 1)] and list(reads.values()) == [1]


@pytest.mark.parametrize("links", [{}, {"articles": "/news/"}, {"articles": r"\d{5}$"}])
async def test_a_story_is_completed_when_the_rule_that_kept_its_page_out_goes(host, collect, store, much_later, links):
    assert await collect("page=", **links) == [(TEXT[:3], True, 1)]
    much_later()
    assert await collect("page=", "/tag/", **links) == [(TEXT[:3], True, 1)] and host.paths.count(PATH) == 1
    assert await collect("page=3", **links) == [(TEXT[:6], True, 1)]
    assert await collect(**links) == await collect(**links) == [(TEXT, False, 1)] and host.paths.count(PATH) == 3
    assert store.links.count("daily", LinkState.DROPPED) == store.links.count("daily", LinkState.WAITING) == {}


async def test_it_is_enough_that_its_one_page_view_is_allowed(host, collect, much_later):
    serve(host, more=f'<a href="{PATH}?page=all">All</a>')
    host.pages[f"{PATH}?page=all"] = story(body=as_html(TEXT), head=DATED)
    await collect("page=")
    much_later()
    assert await collect(r"page=\d") == [(TEXT, False, 1)]


async def test_a_story_that_is_itself_ignored_meanwhile_is_completed_after_that(collect, much_later):
    await collect("page=")
    much_later()
    assert await collect(r"55501$") == [(TEXT[:3], True, 1)]
    assert await collect() == [(TEXT, False, 1)]


async def test_a_story_that_is_gone_by_then_keeps_what_it_has(host, collect, much_later):
    await collect("page=")
    much_later()
    host.pages[PATH] = Answer("", status=404)
    assert await collect() == [(TEXT[:3], True, 1)] and host.paths.count(PATH) == 2
