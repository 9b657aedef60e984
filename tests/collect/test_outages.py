"""Trouble that passes costs no story, and what may have been missed is said."""

import random
from datetime import timedelta

import pytest
from hypothesis import given
from hypothesis import strategies as st

from newsbeat.collect.listings.gaps import has_turned_over
from newsbeat.runtime.services import open_services
from newsbeat.schedule.due_queue import Job
from newsbeat.service.jobs import run_job
from newsbeat.sites import Site
from newsbeat.store import LinkState

from support.paper import page
from support.web import Answer

FORBIDDEN, MISSING = Answer("No", 403), Answer("No", 404)
CONSENT = page("<h1>We value your privacy</h1><p>We use cookies.</p><button>Accept</button>", title="The Outlet")
APOLOGY = page("<h1>Oh dear</h1><p>Bear with us.</p>", title="The Outlet")
LONG_APOLOGY = page(f"<h1>Oh dear me</h1><p>{'The hamsters that turn our wheels have gone to lunch. ' * 5}</p>")
TROUBLES = {
    "403": FORBIDDEN,
    "404": MISSING,
    "503": Answer("No", 503),
    "consent": CONSENT,
    "apology": APOLOGY,
    "long apology": LONG_APOLOGY,
    "json": Answer('{"error": "busy"}', headers={"Content-Type": "text/plain"}),
}
any_trouble = pytest.mark.parametrize("trouble", TROUBLES.values(), ids=TROUBLES)


@any_trouble
async def test_stories_that_left_the_front_page_during_a_week_of_trouble_come_after_it(followed, trouble):
    site = await followed()
    site.put_out_stories(trouble)
    for _ in range(14):
        await site.go_on(12, 2)
    await site.recover()
    assert site.missing == 0 and site.state == "ok"


@any_trouble
async def test_one_story_that_failed_for_weeks_comes_while_an_unchanged_listing_shows_it(followed, trouble):
    if trouble is LONG_APOLOGY:
        trouble = page(f"<h1>Oh dear me</h1><p>{'Our hamsters are out. ' * 12} Please try again.</p>")
    site = await followed()
    site.publish(1, 1)
    site.instead = {list(site.stories)[-1]: trouble}.get
    notes = [note for _ in range(20) for note in (await site.go_on(24)).notes]
    assert site.missing == 1 and any("kept failing" in note for note in notes)
    site.instead = lambda path: None
    for _ in range(4):
        await site.go_on(24)
    assert site.missing == 0


@pytest.mark.parametrize("shape", [{"feed": 50}, {"sitemap": True}])
async def test_a_dropped_story_comes_though_its_entry_is_older_than_max_age_by_now(followed, shape):
    site = await followed(front=1, **shape)
    site.publish(1, 1)
    site.instead = {list(site.stories)[-1]: FORBIDDEN}.get
    for _ in range(10):
        await site.go_on(24, 1)
    site.instead = lambda path: None
    for _ in range(3):
        await site.go_on(24, 1)
    assert site.missing == 0


async def test_a_blocked_site_is_not_asked_for_all_its_stories_in_every_round(followed):
    site = await followed(front=40)
    site.put_out_stories(FORBIDDEN)
    await site.go_on(1, 30)
    site.host.asked.clear()
    await site.go_on(2)
    assert sum(path in site.stories for path in site.host.paths) == 8


async def test_since_fetches_what_failed_though_nothing_shows_it(followed, clock):
    site = await followed(front=5)
    site.publish(1, 1)
    site.instead = {list(site.stories)[-1]: FORBIDDEN}.get
    for _ in range(6):
        await site.go_on(24, 1)
    site.instead = lambda path: None
    await site.go_on(0, since=clock.now() - timedelta(days=9))
    assert site.missing == 0


@pytest.mark.parametrize("trouble", [FORBIDDEN, MISSING])
async def test_since_ends_the_alert_only_once_it_has_fetched_what_failed(followed, clock, store, trouble):
    site = await followed(front=40)
    site.put_out_stories(trouble)
    await site.go_on(1, 12)
    await site.go_on(0, since=clock.now() - timedelta(days=1))
    assert site.missing and site.state != "ok"
    site.instead = lambda path: None
    await site.go_on(0, since=clock.now() - timedelta(days=1))
    assert site.missing == 0 and site.state == "ok"
    await site.go_on(1)
    assert site.state == "ok" and sorted(each.kind for each in store.messages.recent(None, 9)) == ["alert", "all_clear"]


async def test_an_apology_that_was_stored_gives_way_to_its_story_without_a_revision(followed):
    site = await followed({"recheck": (3600, 86400)})
    site.put_out_stories(LONG_APOLOGY)
    for _ in range(4):
        await site.go_on(9, 1)
    await site.recover()
    assert site.missing == 0


@pytest.mark.parametrize("shape", [{"feed": 99}, {"sitemap": True}, {"pager": True}], ids=str)
@pytest.mark.parametrize("absent", ["the collector", "the site"])
async def test_a_long_absence_is_caught_up_on_in_full(followed, shape, absent):
    site = await followed({"max_requests": 30}, **shape)
    site.instead = lambda path: Answer("No", 403) if absent == "the site" else None
    for _ in range(4 * (absent == "the site")):
        await site.go_on(96, 10)
    site.instead = lambda path: None
    await site.go_on(*((1, 1) if absent == "the site" else (24 * 40, 40)))
    await site.recover()
    assert site.missing == 0 and site.state == "ok"


@any_trouble
@pytest.mark.parametrize("number", [2, 4])
async def test_a_catch_up_goes_on_after_an_older_page_failed(followed, trouble, number):
    site = await followed(pager=True, side=3)
    site.instead = {f"/page/{number}/": trouble}.get
    await site.go_on(12, 50)
    await site.go_on(0.1, 1)
    await site.recover()
    assert site.missing == 0 and site.told == []


async def test_an_apology_beside_a_list_of_known_stories_ends_no_catch_up(followed):
    site = await followed(pager=True, side=3)
    site.instead = {"/page/2/": site.listing([], "<h1>Oh dear</h1>")}.get
    await site.go_on(12, 50)
    await site.go_on(0.1)
    await site.recover()
    assert site.missing == 0


async def test_an_older_page_that_keeps_failing_is_told_of_until_it_is_read(followed):
    site = await followed(pager=True)
    site.instead = {"/page/2/": FORBIDDEN}.get
    await site.go_on(12, 30)
    for _ in range(4):
        await site.go_on(0.2, 1)
    assert site.told == ["daily: stories may have been missed"] and site.state == "degraded"
    await site.recover()
    assert site.missing == 0 and site.state == "ok"


async def test_a_burst_is_completed_under_a_limit_that_lets_a_few_through_in_each_round(followed):
    site = await followed(pager=True)
    site.publish(120, 0.2)
    site.instead = lambda path: FORBIDDEN if len(site.host.asked) > 15 else None
    for _ in range(24):
        site.host.asked.clear()
        await site.go_on(12)
    assert site.missing == 0


@any_trouble
@pytest.mark.parametrize("shape", [{"feed": 10}, {"sitemap": True}, {"sections": 1}], ids=str)
async def test_other_listings_are_read_while_the_front_page_and_robots_txt_are_out(followed, trouble, shape):
    site = await followed(front=3 if "sections" not in shape else 10, **shape)
    site.instead = {"/": trouble, "/robots.txt": trouble if trouble is not TROUBLES["503"] else None}.get
    for _ in range(5):
        await site.go_on(2, 3)
    await site.recover()
    assert site.missing == 0


@any_trouble
async def test_a_feed_that_failed_twice_is_soon_read_again(followed, trouble):
    site = await followed(front=1, feed=6)
    site.instead = {"/feed.xml": trouble}.get
    for _ in range(2):
        await site.go_on(0.5, 1)
    site.instead = lambda path: None
    for _ in range(4):
        await site.go_on(0.5, 3)
    assert site.missing == 0


@pytest.mark.parametrize("trouble", [MISSING, page("<h1>Page not found</h1>", title="Page not found")])
async def test_a_site_that_has_lost_every_page_takes_no_story_down(followed, trouble):
    site = await followed({"recheck": (3600, 86400)})
    site.instead = lambda path: trouble
    for _ in range(9):
        await site.go_on(8)
        assert site.taken_down == []
    site.instead = {"/story/40002": MISSING}.get
    await site.go_on(25)
    assert site.taken_down == ["40002"]


async def test_a_turn_of_rechecks_alone_looks_at_the_start_page_before_it_marks_a_story(followed, store, clock):
    site = await followed({"recheck": (3600,)})
    settings = Site(name="daily", start=(site.url,), delay=0, recheck=(3600,))
    for instead, marked in ((lambda path: MISSING, []), ({"/story/40002": MISSING}.get, ["40002"])):
        site.instead, clock.seconds = instead, clock.seconds + 86400
        async with open_services(store, {"daily"}, clock, None) as services:
            record = store.sites.get("daily")
            await run_job(Job(settings, True, (record.last_round.ended, record.next_recheck)), services)
        assert site.taken_down == marked


@pytest.mark.parametrize(("days", "front"), [(3, 1), (20, 10)])
async def test_a_mark_goes_when_the_story_comes_back(followed, days, front):
    site = await followed({"recheck": (3600, 86400)})
    site.put_out_stories(MISSING)
    for _ in range(days):
        await site.go_on(24)
    assert len(site.taken_down) == 5
    site.front = front
    await site.recover()
    assert site.taken_down == []


@pytest.mark.parametrize("shape", [{}, {"side": 4}, {"feed": 15}, {"sections": 2}], ids=str)
async def test_a_gap_that_no_listing_closes_is_told_once_and_shown_for_a_week(followed, shape):
    site = await followed(**shape)
    notes = (await site.go_on(72, 60)).notes
    assert site.missing > 0 and sum("may have been missed" in note for note in notes) == 1
    for _ in range(6):
        assert not (await site.go_on(24, 2)).notes and site.state == "degraded"
    await site.go_on(25, 2)
    assert site.state == "ok" and site.told == ["daily: stories may have been missed"]


async def test_a_pager_that_ends_before_the_known_stories_leaves_a_gap(followed):
    site = await followed(pager=True)
    site.publish(60, 72)
    site.instead = {"/page/3/": site.listing(list(site.stories)[::-1][20:30])}.get
    await site.go_on(0)
    assert site.missing == 30 and site.state == "degraded"


async def test_filling_in_the_archive_ends_the_alert_of_a_gap(followed, clock):
    site = await followed()
    await site.go_on(72, 60)
    site.pager = True
    await site.go_on(0, since=clock.now() - timedelta(days=4))
    assert site.missing == 0 and site.state == "ok"


@pytest.mark.parametrize("shape", [{"feed": 99}, {"sitemap": True}, {"pager": True}, {"sections": 8}], ids=str)
async def test_a_gap_that_another_listing_closes_is_not_told(followed, shape):
    site = await followed(**shape)
    await site.go_on(1, 5)
    await site.go_on(72, 60)
    assert site.missing == 0 and site.told == [] and site.state == "ok"


@pytest.mark.parametrize("path", ["/feed.xml", "/sitemap.xml"])
async def test_a_gap_is_no_longer_shown_once_a_listing_that_had_failed_has_closed_it(followed, path):
    site = await followed(feed=99 * ("feed" in path), sitemap="sitemap" in path)
    site.instead = {path: TROUBLES["503"]}.get
    await site.go_on(72, 60)
    await site.go_on(1, 1)
    assert site.state == "degraded"
    await site.recover()
    assert site.missing == 0 and site.state == "ok"


async def test_a_front_page_that_was_out_while_its_feed_was_read_leaves_no_gap(followed):
    site = await followed(feed=4)
    site.instead = {"/": APOLOGY}.get
    for _ in range(6):
        await site.go_on(2, 3)
    await site.recover()
    assert site.missing == 0 and "daily: stories may have been missed" not in site.told


async def test_new_addresses_for_known_stories_are_no_gap(followed):
    site = await followed()
    moved = {path.replace("story", "news"): site._text(path) for path in site.stories}
    site.instead = (moved | {"/": site.listing(moved)}).get
    await site.go_on(5)
    assert site.told == []


@given(st.integers(0, 3), st.integers(3, 20), st.integers(0, 5), st.integers(0, 2))
def test_a_listing_has_turned_over_unless_its_main_list_ends_in_known_stories(sticky, new, known, side):
    marks = [False] * sticky + [True] * (new + sticky + side) + [False] * known
    main, aside = [str(at) for at in range(len(marks))], [f"side {at}" for at in range(side)]
    is_new = dict(zip(main, marks, strict=True)) | dict.fromkeys(aside, False)
    assert has_turned_over([aside, main], is_new) == (not known)


@pytest.mark.parametrize("seed", range(6))
async def test_after_any_run_of_troubles_every_story_is_stored(followed, store, seed):
    chance = random.Random(seed)
    site = await followed(pager=True, feed=chance.choice([0, 5]), side=chance.choice([0, 3]))
    troubles = [each for each in TROUBLES.values() if each is not LONG_APOLOGY]
    for _ in range(10):
        trouble, share = chance.choice(troubles), chance.choice([0, 0.2, 1])
        part = chance.choice(["/", "/story", "/page", "/feed"])
        site.instead = lambda path, t=trouble, s=share, p=part: (
            t if path.startswith(p) and chance.random() < s else None
        )
        await site.go_on(chance.choice([0.2, 2, 9]), chance.choice([1, 4, 25]))
    await site.recover()
    await site.recover()
    assert site.missing == 0 and not store.links.count("daily", LinkState.WAITING)


async def test_slow_listings_leave_half_of_the_round_to_stories_and_each_has_its_turn(followed, clock):
    site = await followed(front=2, feed=2, sitemap=True, sections=12)

    def slowly(path):
        clock.seconds += 110 * (path not in site.stories)

    site.instead = slowly
    for _ in range(4):
        site.host.asked.clear()
        await site.go_on(0.1, 12)
        assert sum(path not in site.stories for path in site.host.paths) <= 5
    await site.go_on(0.1)
    assert site.missing == 0
