"""Outages, listings and sitemaps that look like something else."""

import itertools
from datetime import timedelta

import pytest

from support.outlet import index
from support.paper import page, story, words
from support.web import Answer, moved

MISSING = Answer("No", 404)
HAMSTERS = "The hamsters that turn our wheels have gone to lunch. " * 5


@pytest.mark.parametrize(("news", "hours"), [(True, 36), (False, 120)])
async def test_a_sitemap_of_the_latest_few_stories_hides_no_gap(followed, news, hours):
    site = await followed(
        sitemap=True,
        pages=lambda site, p: (site.news if news else site.urlset)(site.newest[:20]) if p == "/sitemap.xml" else None,
    )
    await site.go_on(hours, 100)
    assert site.missing and "daily: stories may have been missed" in site.told


async def test_an_apology_beside_a_side_list_hides_no_gap(followed):
    site = await followed(side=4, first=10)
    site.instead = {"/": site.listing([], "<h1>Oh dear</h1><p>Bear with us.</p>")}.get
    for _ in range(48):
        await site.go_on(0.5, 1)
    await site.recover()
    assert site.missing and "daily: stories may have been missed" in site.told


async def test_a_burst_between_two_close_rounds_is_told_as_a_gap(followed):
    site = await followed(front=20, first=20)
    site.front = 21
    await site.go_on(0.5, 100)
    assert site.missing and "daily: stories may have been missed" in site.told


@pytest.mark.parametrize("kind", ["most read", "latest", "redirect to front", "cut"])
async def test_one_odd_answer_for_an_older_page_ends_no_catch_up(followed, kind):
    site = await followed(pager=True, first=10)
    old = list(site.stories)
    site.publish(60, 12)
    text = site._text("/page/2/")
    site.instead = {
        "/page/2/": {
            "most read": page(
                "<h1>Oh dear</h1><p>Bear with us. Most read:</p>"
                + "".join(f'<h2><a href="{p}">Read it</a></h2>' for p in old[:3])
            ),
            "latest": site.listing(site.newest[:10], "<h1>Oh dear</h1>"),
            "redirect to front": moved("/"),
            "cut": Answer(
                text[: len(text) // 2].replace("<main>", "<div><main>"),
                headers={"Content-Length": None, "Connection": "close"},
            ),
        }[kind]
    }.get
    await site.go_on(0)
    await site.recover()
    assert not site.missing


async def test_an_apology_that_links_known_stories_is_not_the_last_page(followed):
    site = await followed(pager=True, side=3, first=10)
    site.publish(60, 12)
    site.instead = {
        "/page/2/": page(
            "<h1>Oh dear</h1><aside>"
            + "".join(f'<h2><a href="{p}">Read it</a></h2>' for p in list(site.stories)[1:4])
            + "</aside>"
        )
    }.get
    await site.go_on(0)
    await site.recover()
    assert not site.missing


@pytest.mark.parametrize("kind", ["400", "402", "406", "410", "status page", "403"])
async def test_no_story_is_lost_when_all_fail_for_four_days_whatever_the_reason(followed, new_host, kind):
    site = await followed()
    answer = moved(new_host().url + "/") if kind == "status page" else Answer("No", int(kind))
    site.instead = lambda path: answer if path in site.stories else None
    for _ in range(12):
        await site.go_on(8, 4)
    await site.recover()
    assert not site.missing


@pytest.mark.parametrize("days", [0, 3])
@pytest.mark.parametrize("kind", ["reference", "plain"])
async def test_an_apology_is_known_whatever_reference_it_gives(followed, kind, days):
    site, number = await followed({"recheck": (3600, 86400)}, front=50), itertools.count(81723)

    def apology(path):
        if path in site.stories:
            return page(
                f"<h1>Oh dear me</h1><p>{HAMSTERS}{f'Reference {next(number)}.' * (kind == 'reference')}</p>",
                title="Oh dear me",
            )
        return None

    site.instead = apology
    for _ in range(days * 3 or 1):
        await site.go_on(8 if days else 0.2, 4)
    await site.recover()
    assert not site.missing


@pytest.mark.parametrize(
    "tail", ["This is a developing story. Please check back for updates.", "We have been told that nobody was hurt."]
)
async def test_a_short_undated_report_is_no_error_page(followed, tail):
    site = await followed()
    site.publish(1, 1)
    body = (
        "<p>Fire crews were called to a warehouse on Mill Lane shortly after six this morning, and the road is "
        "closed in both directions between the bridge and the station.</p>"
        f"<p>Buses are being diverted by way of the ring road, and the school will open late. {tail}</p>"
    )
    site.instead = {site.newest[0]: story(title="Story: warehouse fire closes Mill Lane", body=body)}.get
    await site.go_on(0)
    assert not site.missing


async def test_a_removed_story_that_is_still_listed_is_asked_for_once_a_day(followed):
    site = await followed({"recheck": (3600, 86400)}, sitemap=True)
    site.instead = {"/story/40002": MISSING}.get
    site.host.asked.clear()
    for _ in range(40):
        await site.go_on(0.25, 1)
    assert site.host.paths.count("/story/40002") <= 2


@pytest.mark.parametrize("feed_dies", [False, True])
async def test_a_dead_feed_does_not_widen_every_round_for_good(followed, feed_dies):
    def pages(site, path):
        if path == "/sitemap.xml":
            return index({"/news.xml": None} | {f"/desk-{a}{b}.xml": None for a in "abcde" for b in "abcdef"})
        if path == "/news.xml":
            return site.news(site.newest[:50])
        if path.startswith("/desk-"):
            return site.urlset(site.newest[:3])
        if path == "/feed.xml" and feed_dies and len(site.stories) > 5:
            return MISSING
        return None

    site = await followed(feed=10, sitemap=True, pages=pages)
    for _ in range(50):
        await site.go_on(22, 2)
    site.host.asked.clear()
    for _ in range(10):
        await site.go_on(0.2)
    assert len(site.host.paths) <= 90


async def test_sections_have_their_turn_under_a_crawl_delay(followed):
    def pages(site, path):
        common = [p for p in site.newest if int(p[-5:]) % 2]
        if path == "/robots.txt":
            return "User-agent: *\nCrawl-delay: 60\nSitemap: /sitemap.xml"
        if path == "/":
            return site.listing(common[:10])
        if path == "/feed.xml":
            return (
                "<rss><channel>" + "".join(f"<item><link>{p}</link></item>" for p in common[:10]) + "</channel></rss>"
            )
        if path == "/sitemap.xml":
            return index({"/posts.xml": None, "/events.xml": None, "/sport.xml": None})
        if path.endswith(".xml"):
            return site.urlset(common)
        return None

    site = await followed(feed=10, sections=2, pages=pages, first=2)
    for _ in range(12):
        await site.go_on(6, 2)
    for _ in range(3):
        await site.go_on(0.2)
    assert not site.missing


async def test_every_part_is_read_though_the_index_was_never_written_again(followed):
    desks = "world local sport money arts health science travel food motors".split()

    def pages(site, path):
        if path == "/sitemap.xml":
            return index({f"/sitemap-{desk}.xml": "2024-01-01" for desk in desks})
        if path.startswith("/sitemap-"):
            return site.urlset(list(site.stories)[desks.index(path[9:-4]) :: 10])
        if path == "/":
            return site.listing(list(site.stories)[:3])
        return None

    site = await followed(pages=pages, sitemap=True, first=10)
    for _ in range(6):
        await site.go_on(13, 10)
    assert not site.missing


@pytest.mark.parametrize(
    "name",
    [
        "/sitemap-image.xml",
        "/sitemap-der-tag.xml",
        "/sitemap-with-images.xml",
        "/tag24-sitemap.xml",
        "/sitemap-tag24.xml",
    ],
)
async def test_news_entries_are_found_in_a_part_with_an_unlikely_name(followed, name):
    def pages(site, path):
        if path == "/sitemap.xml":
            return index({name: site.clock.now().isoformat(), "/sitemap-static.xml": None})
        if path == name:
            return site.news(site.newest)
        if path == "/sitemap-static.xml":
            return "<urlset><url><loc>/about</loc></url></urlset>"
        if path == "/":
            return site.listing(list(site.stories)[:3])
        return None

    site = await followed(pages=pages, sitemap=True)
    for _ in range(3):
        await site.go_on(13, 5)
    assert not site.missing


@pytest.mark.parametrize("lastmod", ["9999-12-31T23:59:59+00:00", "9999-12-31", "0001-01-01T00:00:00+01:00"])
async def test_an_extreme_lastmod_does_no_harm(followed, lastmod):
    def pages(site, path):
        if path == "/sitemap.xml":
            return index({"/posts.xml": lastmod})
        if path == "/posts.xml":
            return site.urlset(site.newest)
        return None

    site = await followed(pages=pages, sitemap=True)
    progress = await site.go_on(2, 3)
    assert not site.missing and not progress.errors


@pytest.mark.parametrize("how", ["old part touched", "empty at first"])
async def test_an_undated_archive_is_not_taken_for_new(followed, how):
    archive = [f"/story/{n}" for n in range(10000, 10600)]

    def pages(site, path):
        later = len(site.stories) > 5
        if path == "/sitemap.xml":
            touched = how == "empty at first" or later
            return index(
                {
                    "/posts-1.xml": site.clock.now().isoformat() if touched else "2019-01-01",
                    "/posts-2.xml": site.clock.now().isoformat(),
                }
            )
        if path == "/posts-1.xml":
            return (
                "<urlset>"
                + "".join(f"<url><loc>{p}</loc></url>" for p in archive if later or how != "empty at first")
                + "</urlset>"
            )
        if path == "/posts-2.xml":
            return site.urlset(site.newest, "")
        if path in archive:
            return story(
                head='<meta property="article:published_time" content="2018-05-05T10:00:00Z">',
                title=f"Old {path[-5:]} {words(path, 4)}",
            )
        return None

    site = await followed(pages=pages, sitemap=True)
    for _ in range(3):
        await site.go_on(1, 1)
    assert not [path for path in site.host.paths if path in archive]


async def test_a_news_sitemap_that_was_empty_over_a_weekend_is_no_gap(followed, clock):
    def pages(site, path):
        if path == "/sitemap.xml":
            return site.news([p for p in site.newest if clock.now() - site.stories[p] < timedelta(days=2)])
        if path == "/":
            return page("<div id=root></div><script src=/app.js></script>")
        return None

    site = await followed(pages=pages, sitemap=True)
    for _ in range(18):
        await site.go_on(6)
    await site.go_on(0.2, 3)
    assert not site.missing and not [each for each in site.told if "missed" in each]


@pytest.mark.parametrize("size", [6, 12])
async def test_a_front_page_of_one_edition_is_no_gap(followed, size):
    site = await followed(front=size, first=size)
    for _ in range(3):
        for _ in range(11):
            await site.go_on(2)
        await site.go_on(2, size)
    assert not site.missing and not site.told


async def test_a_sitemap_that_still_answers_does_not_prove_the_site_to_be_up(followed):
    site = await followed({"recheck": (3600, 86400)}, sitemap=True)
    site.instead = lambda path: None if path in ("/sitemap.xml", "/robots.txt") else MISSING
    for _ in range(9):
        await site.go_on(8)
    marked = sum(bool(each.taken_down) for each in site.store.articles.each())
    assert marked == 0


async def test_a_reserve_that_fails_after_a_long_absence_is_read_in_full_later(followed, clock):
    fail = []

    def pages(site, path):
        if path == "/sitemap.xml":
            return index({"/news.xml": None, "/posts.xml": None})
        if path == "/news.xml":
            return site.news([p for p in site.newest if clock.now() - site.stories[p] < timedelta(days=2)])
        if path == "/posts.xml":
            return Answer("No", 503) if fail else site.urlset(site.newest)
        return None

    site = await followed(pages=pages, sitemap=True)
    fail.append(1)
    await site.go_on(24 * 14, 70)
    fail.clear()
    await site.recover(site.instead)
    assert not site.missing


async def test_a_stored_apology_is_replaced_after_the_last_recheck_too(followed):
    site = await followed({"recheck": (3600, 86400)})
    site.publish(1, 1)
    site.instead = {site.newest[0]: page(f"<h1>Oh dear me</h1><p>{HAMSTERS}</p>", title="Oh dear me")}.get
    for _ in range(6):
        await site.go_on(8)
    await site.recover()
    assert not site.missing
