"""Each round here is a new process, as far as the fetcher knows."""

import random
from contextlib import closing
from datetime import timedelta

import pytest

from newsbeat._structs import replace
from newsbeat.runtime.robots_copies import RobotsCopies
from newsbeat.runtime.write_batcher import WriteBatcher
from newsbeat.store import ROBOTS, open_store

from support.web import Answer, moved

HOUR = 3600


@pytest.fixture
def paper(new_paper):
    return new_paper(1)


@pytest.fixture
def asked(paper, one_round):
    """Gives the paths that a round asks for."""

    async def run(**settings):
        paper.host.asked.clear()
        await one_round(paper.url, recheck=(), links={"ignore": "category"}, **settings)
        return paper.host.paths

    return run


@pytest.mark.parametrize("answer", ["User-agent: *\nDisallow: /x/", "", Answer("<p>No", 404), Answer("", 410)])
async def test_a_new_story_costs_one_request_until_the_file_is_a_day_old(paper, asked, clock, answer):
    paper.host.pages["/robots.txt"] = answer
    await asked()
    for _ in range(2):
        clock.seconds += 11 * HOUR
        (report,) = paper.publish(1)
        assert await asked() == ["/", report.path]
    clock.seconds += 2 * HOUR
    paper.host.pages["/robots.txt"] = "User-agent: *\nDisallow: /"
    assert await asked() == ["/robots.txt"]


@pytest.mark.parametrize(
    "answer",
    [*(Answer("", status) for status in (202, 401, 403, 408, 429, 500)), " <p>Back soon", moved("/robots.txt")],
)
async def test_a_failure_or_a_refusal_is_not_kept(paper, asked, clock, store, answer):
    paper.host.pages["/robots.txt"] = answer
    await asked()
    assert not list(store.records(ROBOTS).each())
    clock.seconds += HOUR
    paper.host.pages["/robots.txt"] = ""
    paper.publish(1)
    assert "/robots.txt" in await asked()


async def test_a_kept_ban_is_obeyed_and_checked_in_case_it_was_lifted(paper, asked):
    path = paper.reports[0].path
    paper.host.pages["/robots.txt"] = f"User-agent: *\nDisallow: {path}"
    await asked()
    assert await asked() == ["/", "/robots.txt"]
    paper.host.pages["/robots.txt"] = Answer("", 500)
    assert path not in await asked()
    paper.host.pages["/robots.txt"] = ""
    assert path in await asked()


async def test_a_kept_crawl_delay_is_obeyed(paper, asked, clock):
    paper.host.pages["/robots.txt"], paper.host.clock = "User-agent: *\nCrawl-delay: 5", clock.monotonic
    await asked()
    last, (report,) = paper.host.asked[-1].at, paper.publish(1)
    assert await asked() == ["/", report.path]
    assert paper.host.asked[0].at - last >= 5 and paper.host.gaps[0] >= 5


async def test_a_copy_from_the_future_is_not_used(paper, asked, store):
    await asked()
    copies = store.records(ROBOTS)
    copies.put([replace(each, fetched=each.fetched + timedelta(hours=1)) for each in copies.each()])
    paper.publish(1)
    assert "/robots.txt" in await asked()


async def test_either_store_keeps_small_files_of_the_last_days_for_one_user_agent(address, clock):
    with closing(open_store(address)) as store:
        copies = RobotsCopies(store, WriteBatcher(store), clock)
        for name in "ab":
            await copies.save(f"https://{name}.example", "newsbeat", b"\xff" + name.encode())
            clock.seconds += 13 * HOUR
        assert copies.load("https://b.example", "newsbeat") == (b"\xffb", 13 * HOUR)
        assert copies.load("https://b.example", "other") is None
        await copies.save("https://c.example", "newsbeat", b"")
        await copies.save("https://c.example", "newsbeat", random.Random(0).randbytes(20_000))
        assert [each.origin for each in store.records(ROBOTS).each()] == ["https://b.example", "last sweep"]


def test_a_file_that_was_read_with_a_password_is_not_kept(paper, newsbeat):
    newsbeat.site("daily", paper.url.replace("://", "://ada:secret@"))
    for _ in range(2):
        paper.publish(1)
        newsbeat("collect")
    assert paper.host.paths.count("/robots.txt") == 2
