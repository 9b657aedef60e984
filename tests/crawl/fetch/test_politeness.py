import asyncio
import time

import pytest

from newsbeat.crawl import CrawlError, Failure, Options

from support.web import Answer, in_turn, moved


async def failure_of(request):
    with pytest.raises(CrawlError) as caught:
        await request
    return caught.value


async def test_robots_txt_comes_first_and_once_and_we_say_who_we_are(host, new_fetcher):
    fetcher = new_fetcher()
    await asyncio.gather(*(fetcher.fetch(f"{host.url}/{number}") for number in range(3)))
    assert host.paths == ["/robots.txt", "/0", "/1", "/2"]
    assert all(asked.headers["user-agent"].startswith("newsbeat/") for asked in host.asked)


async def test_the_delay_is_one_second_and_follows_redirects_and_errors(host, new_fetcher):
    host.pages = {"/old": moved("/gone")}
    fetcher = new_fetcher(crawl_delay=Options().crawl_delay)
    await fetcher.fetch(host.url + "/old")
    await fetcher.fetch(host.url + "/next")
    assert host.gaps == [1, 1, 1]


async def test_a_longer_crawl_delay_in_robots_txt_wins(host, new_fetcher):
    host.pages["/robots.txt"] = "User-agent: newsbeat\nCrawl-delay: 7\n"
    await new_fetcher(crawl_delay=2).fetch(host.url)
    assert host.gaps == [7]


async def test_a_host_has_one_request_in_flight(host, new_fetcher):
    inside, most = [], []

    def slow(asked):
        inside.append(asked)
        most.append(len(inside))
        time.sleep(0.01)
        inside.pop()
        return "done"

    host.otherwise = slow
    fetcher = new_fetcher()
    await asyncio.gather(*(fetcher.fetch(f"{host.url}/{number}") for number in range(8)))
    assert most == [1] * 9


async def test_a_forbidden_address_is_not_asked_for_even_through_a_redirect(host, new_fetcher):
    host.pages = {"/robots.txt": "\ufeffUser-agent: *\r\nDisallow: /no\r\n", "/door": moved("/no")}
    assert (await failure_of(new_fetcher().fetch(host.url + "/door"))).kind == Failure.DISALLOWED
    assert "/no" not in host.paths


@pytest.mark.parametrize("status", [429, 500, 503])
async def test_an_unreadable_robots_txt_keeps_us_out_until_it_is_readable(host, new_fetcher, clock, status):
    host.pages = {"/robots.txt": Answer(status=status), "/": "front"}
    fetcher = new_fetcher()
    error = await failure_of(fetcher.fetch(host.url))
    assert (error.kind, error.status, error.passing) == (Failure.ROBOTS_UNREADABLE, status, True)
    host.pages["/robots.txt"] = ""
    await failure_of(fetcher.fetch(host.url))
    assert "/" not in host.paths
    clock.seconds += 61
    assert (await fetcher.fetch(host.url)).text == "front"


async def test_robots_txt_is_read_again_after_a_day(host, new_fetcher, clock):
    host.pages["/robots.txt"] = in_turn("", "User-agent: *\nDisallow: /\n")
    fetcher = new_fetcher()
    await fetcher.fetch(host.url)
    clock.seconds += 86_000
    await fetcher.fetch(host.url)
    clock.seconds += 1000
    assert (await failure_of(fetcher.fetch(host.url))).kind == Failure.DISALLOWED


async def test_the_beginning_of_an_endless_robots_txt_is_obeyed(host, new_fetcher):
    host.pages["/robots.txt"] = "User-agent: *\nDisallow: /no\n" + "# filler\n" * 200_000
    assert (await failure_of(new_fetcher().fetch(host.url + "/no"))).kind == Failure.DISALLOWED


@pytest.mark.parametrize("header", ["40", "Wed, 04 Mar 2026 12:00:40 GMT"])
async def test_retry_after_is_waited_out(host, new_fetcher, header):
    host.pages["/"] = in_turn(Answer(status=429, headers={"Retry-After": header}), "front")
    assert (await new_fetcher().fetch(host.url)).text == "front"
    assert host.gaps == [0, 40]


async def test_a_host_that_wants_a_long_pause_is_left_alone_and_not_waited_for(host, new_fetcher, clock):
    host.pages["/"] = Answer(status=503, headers={"Retry-After": "3600"})
    fetcher = new_fetcher()
    assert (await fetcher.fetch(host.url)).status == 503
    assert (await failure_of(fetcher.fetch(host.url + "/other"))).kind == Failure.PAUSED
    assert (host.paths, clock.seconds) == (["/robots.txt", "/"], 0)


async def test_a_transient_failure_is_tried_three_more_times_with_growing_waits(host, new_fetcher):
    host.pages["/"] = Answer(status=502)
    assert (await new_fetcher().fetch(host.url)).status == 502
    assert host.gaps == [0, 0.5, 1, 2]


async def test_a_server_that_hangs_up_is_not_asked_again_before_its_delay(host, new_fetcher):
    host.pages["/"] = lambda asked: iter(())
    assert (await failure_of(new_fetcher(crawl_delay=5, retries=1).fetch(host.url))).kind == Failure.BROKEN
    assert host.gaps == [5, 5, 5]  # the first try was on the connection that was kept from robots.txt


async def test_a_struggling_host_gets_longer_and_longer_rests_until_it_recovers(host, new_fetcher):
    host.pages = {f"/bad{number}": Answer(status=500) for number in range(5)}
    fetcher = new_fetcher(retries=0)
    for path in [*host.pages, "/a", "/b", "/c"]:
        await fetcher.fetch(host.url + path)
    assert host.gaps == [0, 0, 0.25, 0.5, 1, 2, 0.25, 0]
