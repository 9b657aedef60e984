"""Rounds of sites whose pages need JavaScript, with a real Chromium."""

import json
from datetime import timedelta

import pytest

from newsbeat.collect import round as rounds
from newsbeat.collect.browser_use import after_rendering
from newsbeat.crawl import Context, CrawlError, Failure, Fetcher, Response
from newsbeat.health import state_of
from newsbeat.store import BrowserNeed

from support.app_site import SHELL, App
from support.paper import as_html, page, paragraphs, story
from support.web import Answer

MISSING = "no browser is installed. Run: pip install 'newsbeat[browser]'"


@pytest.fixture
def bodies(store):
    return lambda: {article.title: article.body for article in store.articles.each()}


@pytest.fixture
def needs(store):
    return lambda: {kind for kind, need in store.sites.get("daily").browser.items() if need.needed}


@pytest.fixture
def browser_patches():
    """Undoing `monkeypatch` would also let the leases' renewals race the fake clock ahead."""
    with pytest.MonkeyPatch.context() as patches:
        yield patches


@pytest.fixture
def without_browser(browser_patches):
    """Gives the addresses that wanted one."""
    wanted = []

    async def render(self, response, **options):
        wanted.append(response.url)
        raise CrawlError(Context(response.url), Failure.NO_BROWSER, MISSING)

    browser_patches.setattr(Fetcher, "render", render)
    browser_patches.setattr(rounds, "browser_problem", lambda: MISSING)
    return wanted


@pytest.mark.parametrize(("listing", "stories"), [(True, True), (True, False), (False, True)])
async def test_only_the_kind_of_page_that_is_a_shell_is_rendered(
    chromium, host, one_round, bodies, needs, listing, stories
):
    app = App(host, 2, listing, stories)
    await one_round(app.url)
    assert bodies() == app.bodies
    assert sorted(app.rendered) == ["/"] * listing + [each.path for each in app.reports] * stories
    assert needs() == {"listings"} if not stories else "stories" in needs() and ("listings" in needs()) == listing
    assert all(host.paths.count(each.path) == 1 for each in app.reports)


async def test_a_shell_s_etag_hides_neither_a_new_story_nor_an_edit(chromium, host, one_round, store, clock, bodies):
    app = App(host, 1)
    await one_round(app.url)
    app.publish(1)
    app.reports[0].paragraphs += paragraphs("later", 2)
    clock.seconds += 3700
    await one_round(app.url)
    assert bodies() == app.bodies
    assert sorted(article.revision for article in store.articles.each()) == [1, 2]


@pytest.mark.parametrize("prefix", ["#", "/#!"])
async def test_an_app_s_routes_are_stories_of_their_own(chromium, host, one_round, store, bodies, prefix):
    app = App(host, 2, prefix=prefix)
    await one_round(app.url)
    assert bodies() == app.bodies
    assert {each.url for each in store.articles.each()} == {
        f"{app.url}{prefix.lstrip('/')}{each.path}" for each in app.reports
    }


async def test_a_site_that_gives_up_its_app_is_no_longer_rendered(chromium, host, one_round, bodies, needs):
    app = App(host, 1, listing=False)
    await one_round(app.url)
    app.stories = False
    app.publish(5)
    host.asked.clear()
    await one_round(app.url)
    assert bodies() == app.bodies and not app.rendered and not needs()


async def test_a_list_that_a_script_adds_to_a_page_with_a_text_is_found(chromium, host, one_round, bodies):
    app = App(host, 2, stories=False)
    app.shell = page(
        f'<h1>Press office</h1>{as_html(paragraphs(1))}<div id="root"></div><script src="/app.js"></script>'
    )
    await one_round(app.url)
    assert bodies() == app.bodies


async def test_a_shell_with_a_story_s_metadata_is_not_stored_without_its_text(chromium, host, one_round, bodies):
    app = App(host, 1, listing=False)
    data = json.dumps({"@type": "NewsArticle", "headline": app.reports[0].title, "datePublished": "2026-03-01"})
    app.shell = SHELL.replace("</head>", f'<script type="application/ld+json">{data}</script></head>')
    host.pages["/api" + app.reports[0].path] = Answer(status=404)
    assert (await one_round(app.url)).counts["stays_blank"] == 1 and not bodies()


async def test_always_renders_a_page_that_shows_half_of_its_story(chromium, host, one_round, bodies):
    app = App(host, 1, listing=False)
    report = app.reports[0]
    app.shell = page(
        f'<div id="root"><h1>{report.title}</h1>{as_html(report.paragraphs[:3])}</div><script src="/app.js"></script>'
    )
    await one_round(app.url, browser="always")
    assert bodies() == app.bodies


async def test_a_plain_site_with_a_film_a_game_and_a_dead_link_wants_no_browser(without_browser, new_paper, one_round):
    paper = new_paper(5)
    paper.front_extra = '<a href="/games/">Games</a><a href="/local/77001.html">Watch the launch of the new ferry</a>'
    paper.host.pages["/games/"] = SHELL
    paper.host.pages["/local/77001.html"] = story(
        body='<video src="/a.mp4"></video><div class="content"></div><script>play()</script>'
    )
    for _ in range(2):
        await one_round(paper.url)
    assert "/games/" in paper.host.paths and not without_browser


async def test_a_bot_check_is_not_run(without_browser, host, one_round):
    app = App(host, 1, listing=False)
    app.shell = page('<div id="app"></div><script src="/check.js"></script>', title="Just a moment...")
    assert (await one_round(app.url)).counts["wall"] == 1 and not without_browser


@pytest.mark.parametrize("wrap", ['<script type="application/json">{}</script>', "<script>window.STATE = {};</script>"])
async def test_a_listing_s_embedded_data_comes_before_the_browser(without_browser, host, one_round, bodies, wrap):
    app = App(host, 3, stories=False)
    posts = [{"title": {"rendered": each.title}, "web_url": each.path, "lead": each.body} for each in app.reports]
    app.shell = SHELL.replace("</body>", wrap.format(json.dumps({"props": {"posts": posts}})) + "</body>")
    await one_round(app.url)
    assert bodies() == app.bodies and not without_browser


async def test_redirects_by_script_need_no_browser(without_browser, host, one_round, bodies):
    app = App(host, 1, listing=False, stories=False)
    host.pages["/"] = page('<script>window.location.href = "/en/";</script>')
    host.pages["/en/"] = page('<h2><a href="/go/50001">A report from the harbour board today</a></h2>')
    host.pages["/go/50001"] = page("<script>location.replace('/go/50002')</script>")
    host.pages["/go/50002"] = page("Wait", f'<meta http-equiv="refresh" content="0;url={app.reports[0].path}">')
    await one_round(app.url)
    assert bodies() == app.bodies and not without_browser


@pytest.mark.parametrize("listing", [True, False])
async def test_a_site_names_the_command_for_a_missing_browser_and_loses_nothing(
    chromium, without_browser, browser_patches, host, one_round, store, bodies, listing
):
    app = App(host, 2, listing)
    for _ in range(2):
        assert "pip install 'newsbeat[browser]'" in " ".join((await one_round(app.url)).notes) or not listing
    assert state_of(store.sites.get("daily").health.troubles) != "ok"
    assert "pip install 'newsbeat[browser]'" in store.messages.recent("daily", 1)[0].text
    browser_patches.undo()
    await one_round(app.url)
    assert bodies() == app.bodies and store.sites.get("daily").browser_problem is None


@pytest.mark.parametrize("listing", [True, False])
async def test_never_tells_what_is_needed_and_its_removal_brings_the_stories(
    chromium, host, one_round, bodies, listing
):
    app = App(host, 2, listing)
    (note,) = (await one_round(app.url, browser="never")).notes
    assert "JavaScript" in note and 'browser = "never"' in note and "/app.js" not in host.paths
    await one_round(app.url)
    assert bodies() == app.bodies


async def test_the_browser_rests_where_it_adds_nothing_and_is_tried_again(chromium, host, one_round, clock):
    host.pages["/"] = page('<div id="root"></div><script>fetch("/ping"); root.innerHTML = "<h1>Closed</h1>"</script>')
    for _ in range(4):
        (note,) = (await one_round(host.url + "/")).notes
    assert host.paths.count("/ping") == 3 and "The browser gave no story links" in note
    clock.seconds += 700
    await one_round(host.url + "/")
    assert host.paths.count("/ping") == 4


def test_rests_grow_to_a_day_and_end_with_the_first_success(clock):
    need, now, rests = BrowserNeed(), clock.now(), []
    for _ in range(2000):
        need = after_rendering(need, False, now)
        rests.append(need.rest_until - now if need.rest_until else timedelta(0))
    assert rests == sorted(rests) and not rests[1] and rests[-1] == timedelta(days=1)
    need = after_rendering(need, True, now)
    assert after_rendering(need, False, now) == need == BrowserNeed(needed=True)


def test_extract_renders_a_shell_and_a_start_may_be_a_route(chromium, host, newsbeat):
    app = App(host, 1, prefix="#")
    report = app.reports[0]
    assert json.loads(newsbeat("extract", f"{app.url}#{report.path}", "--json").stdout)["body"] == report.body


async def test_pages_that_hang_cost_a_new_site_none_of_its_others(host, one_round, bodies, monkeypatch):
    async def render(self, response, **options):
        asked.append(response.url)
        if len(asked) <= 3:
            raise CrawlError(Context(response.url), Failure.BROWSER, "it hung")
        report = next(each for each in app.reports if response.url.endswith(each.path))
        html = story(title=report.title, body=as_html(report.paragraphs))
        return Response(200, {"Content-Type": "text/html"}, html, url=response.url, private=True, rendered=True)

    app, asked = App(host, 5, listing=False), []
    monkeypatch.setattr(Fetcher, "render", render)
    await one_round(app.url)
    assert len(bodies()) == 2
    await one_round(app.url)
    assert bodies() == app.bodies


async def test_an_outage_of_a_new_site_s_data_does_not_rest_the_browser(host, one_round, monkeypatch):
    async def render(self, response, **options):
        asked.append(response.url)
        raise CrawlError(Context(response.url), Failure.STATUS, "its data is down", status=502)

    app, asked = App(host), []
    monkeypatch.setattr(Fetcher, "render", render)
    for _ in range(4):
        await one_round(app.url)
    assert len(asked) == 4


def with_teaser(app, place, frame=""):
    report = app.reports[0]
    shown = f"<article><h1>{report.title}</h1><time>1 March 2026</time><p>{report.paragraphs[0]}</p>{place}</article>"
    app.shell = page(f'<div id="root">{shown}</div>{frame}<script src="/app.js"></script>')


FULL_FRAME = "<div>" + "".join(f'<a href="/about/{n}">More about the paper, part {n}</a>' for n in range(20)) + "</div>"


@pytest.mark.parametrize(
    ("place", "frame"), [('<div class="story-body"> </div>', ""), ('<p class="TextSkeleton"></p>', FULL_FRAME)]
)
@pytest.mark.parametrize("setting", ["auto", "never"])
async def test_a_teaser_is_partial_until_the_browser_completes_it(
    chromium, without_browser, browser_patches, host, one_round, store, place, frame, setting
):
    with_teaser(app := App(host, 1, listing=False), place, frame)
    if setting == "never":
        browser_patches.undo()
    counts = (await one_round(app.url, browser=setting)).counts
    assert counts["part_no_browser" if setting == "auto" else "part_needs_javascript"] == 1
    assert [(each.body, each.partial) for each in store.articles.each()] == [(app.reports[0].paragraphs[0], True)]
    browser_patches.undo()
    await one_round(app.url)
    stored = [(each.body, each.partial, each.revision) for each in store.articles.each()]
    assert stored == [(app.reports[0].body, False, 1)]


@pytest.mark.parametrize("place", ['<div class="ad-content"></div>', '<video></video><div class="story-body"></div>'])
async def test_a_brief_beside_an_empty_box_or_a_film_is_whole(without_browser, host, one_round, store, place):
    with_teaser(app := App(host, 1, listing=False), place, FULL_FRAME)
    await one_round(app.url)
    assert [each.partial for each in store.articles.each()] == [False] and not without_browser


async def test_readers_comments_do_not_hide_that_a_story_awaits_its_text(without_browser, host, one_round, store):
    frame = f'<div id="comments">{as_html(paragraphs("readers", 12))}</div>'
    with_teaser(app := App(host, 1, listing=False), '<div class="article-body"></div>', frame)
    await one_round(app.url)
    assert [(each.body, each.partial) for each in store.articles.each()] == [(app.reports[0].paragraphs[0], True)]
    assert len(without_browser) == 1
