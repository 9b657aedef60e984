"""A heading that a site's pages share is no title."""

import pytest

import newsbeat
from newsbeat.reextract.site_job import Selection, reextract
from newsbeat.sites import ScriptRunner, Site

from support.paper import as_html, page, paragraphs, words
from support.web import linking

TITLES = [f"{words(n, 5).capitalize()} decided" for n in range(6)]
NAME = "Island Office"


def shown(top, title, window=NAME, head="", more=""):
    first, *rest = paragraphs(title)
    return page(f'<div id="content">{top}<p>{first}</p>{more}{as_html(rest)}</div>', head, title=window)


SHARED = {
    "a heading": lambda title: shown(f"<h1>{NAME}</h1><h2>{title}</h2>", title),
    "two headings": lambda title: shown(f"<h1>{NAME}</h1><h2>From the desk</h2><h3>{title}</h3>", title),
    "a heading over a date": lambda title: shown(
        f"<h1>{NAME}</h1><h2>{len(title) % 28 + 1} May 2026</h2><h3>{title}</h3>", title
    ),
    "a heading over a bold line": lambda title: shown(f"<h1>{NAME}</h1><p><b>{title}</b></p>", title),
    "a heading over a plain line": lambda title: shown(f"<h1>{NAME}</h1><span>{title}</span>", title),
    "a heading, with the headline in the window": lambda title: shown(f"<h1>{NAME}</h1>", title, f"{NAME} | {title}"),
    "the window's title": lambda title: shown(f'<div class="title">{title}</div>', title),
    "og:title": lambda title: shown(f"<h1>{title}</h1>", title, head=f'<meta property="og:title" content="{NAME}">'),
    "a section's name": lambda title: shown(
        f"<h1>{'Sport' if title in TITLES[:3] else 'Culture'}</h1><h2>{title}</h2>", title, ""
    ),
}


def serve(host, make, titles, path="/item/4711/show.php?id={}"):
    pages = {path.format(TITLES.index(title) + 1): make(title) for title in titles}
    host.pages |= {"/": linking(*pages), **pages}


def titles_in(store):
    assert {each.revision for each in store.articles.each()} == {1}
    return sorted(each.title for each in store.articles.each())


@pytest.mark.parametrize("name", SHARED)
async def test_the_headline_is_the_title_from_the_first_round_and_reextract_agrees(host, one_round, store, name):
    serve(host, SHARED[name], TITLES)
    progress = await one_round(host.url + "/")
    assert titles_in(store) == sorted(TITLES) == sorted(title for _, title in progress.headlines)
    assert all(each.body == "\n\n".join(paragraphs(each.title)) for each in store.articles.each())
    result = await reextract(Site(name="daily", start=(host.url + "/",)), store, ScriptRunner(), Selection())
    assert (result.read, result.changes.articles) == (6, 0)


async def test_a_second_story_mends_the_first_and_a_recheck_sees_no_edit(host, one_round, store, clock):
    for count in (1, 2, 3):
        serve(host, SHARED["a heading"], TITLES[:count])
        await one_round(host.url + "/", recheck=(60, 200))
        clock.seconds += 120
        assert titles_in(store) == (sorted(TITLES[:count]) if count > 1 else [NAME])


async def test_stories_under_one_heading_and_one_number_are_not_merged(host, one_round, store):
    serve(host, SHARED["a heading"], TITLES, "/desk/471100/item-{}")
    await one_round(host.url + "/")
    assert titles_in(store) == sorted(TITLES)


COLUMNS = {
    "nothing": lambda title: shown(f"<h1>{NAME}</h1>", title, f"{NAME} | The Daily Island Gazette Online"),
    "its day": lambda title: shown(f"<h1>{NAME}</h1><h2>Monday, {TITLES.index(title) + 1} May 2026</h2>", title),
    "a standfirst": lambda title: shown(f'<h1>{NAME}</h1><h2 class="standfirst">{title}</h2>', title),
    "one of its subheadings": lambda title: shown(f"<h1>{NAME}</h1><h2>{title}</h2>", title, more="<h2>Weather</h2>"),
    "the same motto": lambda title: shown(f"<h1>{NAME}</h1><h2>All that you need to know today</h2>", title),
    "a teaser": lambda title: shown(f'<h1>{NAME}</h1><h2><a href="/">{title}</a></h2>', title),
}


@pytest.mark.parametrize("name", COLUMNS)
async def test_a_column_keeps_its_title_when_under_it_stands_only(host, one_round, store, name):
    serve(host, COLUMNS[name], TITLES)
    await one_round(host.url + "/")
    assert titles_in(store) == [NAME] * 6


@pytest.mark.parametrize(
    ("top", "window", "path"),
    [
        ("<h1>Press</h1><h2>{}</h2>", "Press", "1"),
        ("<h1>Pressemitteilungen</h1><h3>{}</h3><p>3. März 2026</p>", "Amt", "1"),
        ("<h1>新闻中心</h1><h2>{}</h2>", "", "1"),
        ("<h5>{}</h5>", "News - Ministry", "1"),
        ("<h3>{}</h3>", "example.org", "1"),
        ("<h1>Transport</h1><h2>{}</h2>", "Transport", TITLES[0].lower().replace(" ", "-")),
    ],
)
def test_a_single_page_may_show_that_its_first_title_is_none(top, window, path):
    html = shown(top.format(TITLES[0]), TITLES[0], window)
    assert newsbeat.extract(html, f"https://example.org/a/{path}").title == TITLES[0]


def test_a_short_headline_over_a_longer_line_stays_the_title():
    html = shown(f"<h1>Schneechaos</h1><h2>{TITLES[0]}</h2>", TITLES[0], "Schneechaos")
    assert newsbeat.extract(html, "https://example.org/schneechaos/").title == "Schneechaos"


@pytest.mark.parametrize(
    "line", ["25.06.2026", "Thursday, June 25th, 2026", "2026年6月25日", "No. 45/2026", "By Wren Quill"]
)
@pytest.mark.parametrize(
    "title", ["Annual report 2025", "Q3 2025 results", "12 new ferries ordered for the 2027 season"]
)
def test_a_date_or_a_byline_is_no_headline_but_a_headline_may_have_a_year(line, title):
    html = shown(f"<h1>Press</h1><h2>{line}</h2><h3>{title}</h3>", title, "Press")
    assert newsbeat.extract(html, "https://example.org/a/1").title == title
