"""Stories that run over several pages."""

import pytest

from newsbeat.collect.limits import TimeLimit
from newsbeat.collect.stories import parts
from newsbeat.reextract.site_job import Selection, reextract
from newsbeat.sites import ScriptRunner, Site
from newsbeat.store import LinkState

from support.paper import as_html, page, paragraphs, story
from support.web import Answer

TITLE, PATH = "Ferry service returns to the outer islands", "/news/ferry-returns-55501"
TEXT, HOUR = paragraphs(TITLE, 9), 3600
DATED = '<meta property="article:published_time" content="2026-03-04T09:00:00Z">'
QUERY = [PATH, f"{PATH}?page=2", f"{PATH}?page=3"]


def serve(host, paths=QUERY, text=TEXT, linked=None, more=""):
    for at, path in enumerate(paths):
        pager = "".join(f'<a href="{each}">{number}</a> ' for number, each in enumerate(paths, 1) if each != path)
        host.pages[path] = story(body=as_html(text[3 * at : 3 * at + 3]), after=f"<nav>{pager}{more}</nav>", head=DATED)
    host.pages["/"] = page("".join(f'<a href="{path}">{TITLE}</a>' for path in linked or paths[:1]), title="Gazette")


@pytest.fixture
def collect(host, one_round, store):
    async def run(**settings):
        await one_round(host.url + "/", **settings)
        return [(each.body.split("\n\n"), each.partial, each.revision) for each in store.articles.each()]

    return run


SHAPES = {
    "a parameter": QUERY,
    "counted from 0": [PATH, f"{PATH}?page=1", f"{PATH}?page=2"],
    "named from the first": [f"{PATH}?seite={number}" for number in (1, 2, 3)],
    "a folder": [f"{PATH}/", f"{PATH}/2/", f"{PATH}/3/"],
    "before the file's ending": [f"{PATH}.html", f"{PATH}_2.html", f"{PATH}_3.html"],
    "in the middle": ["/a/55501/ferry-returns", "/a/55501/2/ferry-returns", "/a/55501/3/ferry-returns"],
    "beside an id": ["/read.php?id=55501", "/read.php?cp=2&id=55501", "/read.php?cp=3&id=55501"],
}


@pytest.mark.parametrize("name", SHAPES)
async def test_the_pages_of_a_story_are_joined_and_asked_for_once(host, collect, store, name):
    serve(host, SHAPES[name], linked=SHAPES[name])
    assert await collect() == await collect() == [(TEXT, False, 1)]
    assert [host.paths.count(path) for path in SHAPES[name]] == [1, 1, 1]
    before = list(store.articles.each())
    await reextract(Site(name="daily", start=(host.url + "/",)), store, ScriptRunner(), Selection())
    assert list(store.articles.each()) == before


async def test_a_link_to_a_later_page_gives_the_story_from_its_start(host, collect, store):
    serve(host, linked=QUERY[1:2])
    assert await collect() == [(TEXT, False, 1)] and next(store.articles.each()).url == host.url + PATH


async def test_the_one_page_view_is_taken_in_place_of_the_others(host, collect):
    serve(host, more=f'<a href="{PATH}?page=all">All</a>')
    host.pages[f"{PATH}?page=all"] = story(body=as_html(TEXT), head=DATED)
    assert await collect() == [(TEXT, False, 1)] and QUERY[1] not in host.paths


@pytest.mark.parametrize("view", [Answer("", status=403), story(body=as_html(TEXT[:3]), head=DATED)])
async def test_a_one_page_view_that_fails_or_adds_nothing_leaves_the_pages(host, collect, view):
    serve(host, more=f'<a href="{PATH}/whole">Read on one page</a>')
    host.pages[f"{PATH}/whole"] = view
    assert await collect() == [(TEXT, False, 1)]


FAILURES = {
    "down": Answer("", status=500),
    "missing": Answer("", status=404),
    "a wall": page("<h1>Just a moment...</h1><p>Checking your browser.</p>", title="Just a moment..."),
    "an offer to subscribe": Answer(status=302, headers={"Location": "/plans"}),
    "an apology in other words": story(body=as_html(paragraphs("hamsters", 1)), title="Our hamsters need a nap"),
}


@pytest.mark.parametrize("name", FAILURES)
async def test_a_part_that_fails_leaves_the_story_partial_until_it_comes(host, collect, store, clock, name):
    serve(host)
    host.pages |= {QUERY[2]: FAILURES[name], "/plans": story(body=as_html(paragraphs("plans", 12)), title="Our plans")}
    assert await collect() == await collect() == [(TEXT[:6], True, 1)]
    assert [reason[:5] for reason in store.links.count("daily", LinkState.WAITING)] == ["part_"]
    serve(host)
    clock.seconds = 2 * HOUR
    assert await collect() == [(TEXT, False, 1)] and store.links.count("daily", LinkState.WAITING) == {}


async def test_a_later_try_that_gets_less_takes_nothing_away(host, collect):
    serve(host)
    host.pages[QUERY[2]] = FAILURES["down"]
    await collect()
    host.pages[QUERY[1]] = FAILURES["down"]
    assert await collect() == [(TEXT[:6], True, 1)]


async def test_a_story_too_long_for_one_round_is_finished_over_several(host, collect, monkeypatch):
    paths, text = [PATH, *(f"{PATH}?page={number}" for number in range(2, 9))], paragraphs(TITLE, 24)
    serve(host, paths, text)
    for _ in range(4):
        allowed = iter([True] * 3)
        monkeypatch.setattr(TimeLimit, "allows_request", lambda self, allowed=allowed: next(allowed, False))
        stored = await collect()
    assert stored == [(text, False, 1)]


async def test_pages_without_end_are_cut_off_and_marked(host, collect, monkeypatch):
    monkeypatch.setattr(parts, "MOST_PARTS", 2)
    serve(host)
    assert await collect() == await collect() == [(TEXT[:6], True, 1)] and host.paths.count(PATH) == 1


async def test_a_part_that_a_rule_ignores_is_not_fetched(host, collect):
    serve(host)
    assert await collect(links={"ignore": "page="}) == [(TEXT[:3], True, 1)] and QUERY[1] not in host.paths


async def test_a_recheck_sees_an_edit_on_a_later_page_and_takes_no_failure_for_one(host, collect, clock):
    serve(host)
    await collect()
    host.pages[QUERY[2]], clock.seconds = FAILURES["down"], 2 * HOUR
    assert await collect() == [(TEXT, False, 1)]
    edited = [*TEXT[:7], "The first boat will now sail on Tuesday, and not on Monday, its owners said.", TEXT[8]]
    serve(host, text=edited)
    clock.seconds = 6 * HOUR
    assert await collect() == [(edited, False, 2)]


async def test_pages_that_a_stored_story_turns_out_to_have_make_no_revision(host, collect, clock):
    serve(host, QUERY[:1])
    await collect()
    serve(host)
    clock.seconds = 2 * HOUR
    assert await collect() == [(TEXT, False, 1)]


async def test_more_comments_are_no_part(host, collect):
    serve(host, QUERY[:2], TEXT[:3] * 2)
    assert await collect() == [(TEXT[:3], False, 1)]


@pytest.mark.parametrize(
    ("first", "other", "title", "day"),
    [
        (PATH, "/news/library-shuts-55502", "Library shuts for a year of repairs", "04"),
        ("/news/the-police-log-today", "/news/the-police-log-today-2", TITLE, "05"),
        ("/news/results-in-ward-1", "/news/results-in-ward-2", "Ferry service returns to the inner islands", "04"),
        ("/2026/03/04/1", "/2026/03/04/2", "Library shuts for a year of repairs", "04"),
        ("/index.php?p=1", "/index.php?p=2", "Library shuts for a year of repairs", "04"),
    ],
)
async def test_a_next_link_to_another_story_joins_nothing(host, collect, first, other, title, day):
    serve(host, [first], linked=[first, other], more=f'<a rel="next" href="{other}">Next</a>')
    host.pages[other] = story(body=as_html(TEXT[3:6]), title=title, head=DATED.replace("-04T", f"-{day}T"))
    assert await collect() == [(TEXT[:3], False, 1), (TEXT[3:6], False, 1)]


@pytest.mark.parametrize("trouble", [FAILURES["down"], Answer(status=302, headers={"Location": PATH})])
@pytest.mark.parametrize("second", [f"{PATH}/2/", f"{PATH}-2"])
async def test_a_known_part_that_is_away_at_a_recheck_makes_no_revision(host, collect, clock, second, trouble):
    serve(host, [PATH, second])
    host.pages[PATH] = story(body=as_html(TEXT[:3]), head=f'{DATED}<link rel="next" href="{second}">')
    await collect()
    host.pages[second], clock.seconds = trouble, 2 * HOUR
    assert await collect() == [(TEXT[:6], False, 1)]


@pytest.mark.parametrize(
    "link",
    [
        f'<a href="{PATH}/print">Print full article</a>',
        f'<a href="{PATH}/more">View all</a>',
        '<aside><h3>More news</h3><a rel="next" href="?page=2">Next</a></aside>',
    ],
)
async def test_a_dead_link_that_promised_no_more_of_the_story_leaves_it_whole(host, collect, link):
    serve(host, [PATH])
    host.pages[PATH] = story(body=as_html(TEXT[:3]), after=link, head=DATED)
    assert await collect() == [(TEXT[:3], False, 1)]
