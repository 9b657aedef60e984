import asyncio
from datetime import timedelta

import pytest

from support.blog import Blog
from support.clock import START
from support.paper import page
from support.web import Answer


@pytest.fixture
def blog(host):
    return Blog(host)


@pytest.fixture
def later_round(blog, one_round, clock):
    async def run(path="", **settings):
        clock.seconds += 60
        blog.host.asked.clear()
        return await one_round(blog.url + path, **settings)

    return run


@pytest.mark.parametrize(
    ("start", "listings"),
    [
        ("", ["/", "/page/2/", "/page/3/"]),
        ("feed", ["/feed", "/feed?paged=2", "/feed?paged=3"]),
        ("atom", ["/atom", "/atom?page=2", "/atom?page=3"]),
        ("json", ["/json", "/json/2", "/json/3"]),
    ],
)
async def test_after_a_gap_older_pages_are_read_until_stories_are_known(blog, later_round, stored, start, listings):
    blog.publish(10)
    await later_round(start)
    missed = blog.publish(12)
    await later_round(start)
    assert stored() == blog.paths and blog.posts_asked == missed and blog.listings_asked == listings


async def test_a_few_new_stories_are_no_gap(blog, later_round):
    blog.publish(10)
    await later_round()
    blog.publish(3)
    await later_round()
    assert blog.listings_asked == ["/"]


async def test_sticky_stories_and_a_long_sidebar_do_not_hide_a_gap(blog, later_round, stored):
    known = blog.publish(10)
    await later_round()
    blog.top, blog.side = known[:2], known[2:]
    blog.publish(17)
    await later_round()
    assert stored() == blog.paths


async def test_a_list_of_the_latest_stories_on_every_page_does_not_end_the_catch_up(blog, later_round, stored):
    blog.publish(2)
    await later_round()
    blog.side = blog.publish(22)[:-13:-1]
    await later_round()
    assert stored() == blog.paths


async def test_what_the_front_page_just_showed_is_not_known_to_the_feed(blog, later_round, stored):
    blog.pager, blog.head = None, '<link rel="alternate" type="application/rss+xml" href="/feed">'
    blog.publish(5)
    await later_round()
    blog.publish(12)
    await later_round()
    assert stored() == blog.paths


async def test_a_catch_up_that_runs_out_of_budget_goes_on_while_pages_shift(blog, later_round, stored):
    blog.publish(2)
    await later_round()
    blog.publish(30)
    progress = await later_round(max_requests=12)
    assert len(blog.host.asked) == 12 and "/page/3/ on are still unread" in progress.notes[-1]
    await later_round(max_requests=12)
    blog.publish(6)
    for _ in range(3):
        await later_round(max_requests=12)
    assert stored() == blog.paths
    await later_round(max_requests=12)
    assert blog.listings_asked == ["/"]


async def test_a_catch_up_goes_on_after_a_failure_behind_a_304(blog, later_round, stored):
    blog.publish(2)
    await later_round()
    blog.publish(15)
    blog.host.pages["/page/3/"] = Answer(status=500)
    await later_round()
    del blog.host.pages["/page/3/"]
    await later_round()
    assert stored() == blog.paths and blog.listings_asked == ["/", "/page/3/", "/page/4/"]


async def test_a_catch_up_goes_on_after_a_kill(blog, later_round, stored):
    blog.publish(2)
    await later_round()
    blog.publish(15)
    loop, doomed = asyncio.get_running_loop(), asyncio.create_task(later_round())
    blog.host.pages["/page/3/"] = lambda asked: loop.call_soon_threadsafe(doomed.cancel) and ""
    await asyncio.wait([doomed])
    del blog.host.pages["/page/3/"]
    await later_round()
    assert doomed.cancelled() and stored() == blog.paths


async def test_a_story_that_fails_is_tried_once_in_a_round_of_many_pages(blog, later_round):
    broken = blog.publish(20)[-1]
    blog.host.pages[broken] = Answer(status=500)
    assert (await later_round()).counts["http_500"] == 1


async def test_a_first_round_reads_back_as_far_as_max_age(blog, later_round, stored):
    blog.publish(20, days_ago=30)
    fresh = blog.publish(8)
    await later_round()
    assert set(fresh) <= set(stored()) and blog.listings_asked == ["/", "/page/2/"]


async def test_a_first_round_does_not_read_far_into_a_site_without_dates(blog, later_round):
    blog.publish(40, dated=False)
    await later_round()
    assert len(blog.listings_asked) == 5


async def test_pages_that_repeat_or_hold_no_stories_end_the_catch_up(blog, later_round):
    first = "".join(f'<a href="{path}">Read it</a>' for path in blog.publish(5))
    for content, read in ((first, 1), ("", 1), ('<a href="/event/{0}00001">On this day</a>', 2)):
        blog.host.pages["/"] = page(first + '<a rel="next" href="/?page=2">On</a>')
        blog.host.otherwise = lambda asked, content=content: (
            page(f'{content}<a rel="next" href="/?page={{0}}">On</a>'.format(len(blog.host.asked) + 1))
            if "page=" in asked.path
            else Answer("No", 404)
        )
        await later_round(since=START - timedelta(days=9))
        assert len([path for path in blog.listings_asked if "page=" in path]) == read


async def test_a_guessed_page_that_is_not_there_is_not_asked_for_at_every_gap(blog, later_round):
    blog.paged_feed, guesses = False, []
    for _ in range(4):
        blog.publish(6)
        await later_round("feed")
        guesses.append("/feed?paged=2" in blog.listings_asked)
    assert guesses == [True, True, False, False]


@pytest.mark.parametrize("start", ["", "feed", "atom"])
async def test_an_archive_is_filled_past_known_stories_and_the_budget_up_to_its_date(blog, later_round, stored, start):
    blog.publish(17, days_ago=60)
    wanted = blog.publish(18, days_ago=20) + blog.publish(10, days_ago=10)
    await later_round(start)
    await later_round(start, since=START - timedelta(days=30), max_requests=4)
    assert stored() == wanted and len(blog.listings_asked) <= 7
    await later_round(start, since=START - timedelta(days=90))
    assert stored() == blog.paths and blog.posts_asked == blog.paths[:17]


async def test_what_an_archive_s_date_left_out_is_still_there_for_an_ordinary_round(blog, later_round, stored):
    blog.publish(3, days_ago=2)
    assert not (await later_round(since=START - timedelta(hours=1))).headlines
    await later_round()
    assert stored() == blog.paths
