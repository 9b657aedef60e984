"""What is kept from one request for the next: connections and addresses."""

import asyncio
import errno
import gc
import gzip
import socket
import threading
import weakref
from types import SimpleNamespace

import pytest

from newsbeat.crawl import Context, CrawlError, Failure, Fetcher, Options
from newsbeat.crawl.http import _connections

from support.web import Answer, FakeNames, eventually, in_turn

pytestmark = pytest.mark.usefixtures("either_loop")


async def test_a_kept_connection_that_the_server_drops_is_no_failure_and_the_delay_holds(host, new_fetcher):
    host.pages["/"] = in_turn(iter(()), "Front page")
    assert (await new_fetcher(crawl_delay=5, retries=0).fetch(host.url)).text == "Front page"
    assert host.gaps == [5, 5]


async def test_hanging_up_frees_the_connection(host, new_fetcher):
    await (fetcher := new_fetcher()).fetch(host.url)
    assert len(host.connections) == 1
    fetcher.hang_up(host.url)
    await asyncio.to_thread(eventually, lambda: not host.connections)


async def test_a_name_is_looked_up_again_only_once_its_address_fails(host, new_fetcher):
    names, url = FakeNames({"site.test": "127.0.0.1"}), f"http://site.test:{host.port}"
    fetcher = new_fetcher(names, retries=0, robots_retry=0)
    with pytest.raises(CrawlError, match="cannot connect"):
        await fetcher.fetch(url)
    names.addresses["site.test"] = host.name
    await fetcher.fetch(url)
    fetcher.hang_up(url)
    names.addresses.clear()
    assert (await fetcher.fetch(url)).status == 404


async def test_a_cached_address_is_still_guarded(host, new_fetcher):
    fetcher, url = new_fetcher(FakeNames({"site.test": host.name})), f"http://site.test:{host.port}/"
    await fetcher.fetch(url)
    for _ in range(2):
        with pytest.raises(CrawlError) as refused:
            await fetcher.fetch(Context(url, public_only=True))
        assert refused.value.kind is Failure.PRIVATE_ADDRESS
    assert host.paths == ["/robots.txt", "/"]


async def test_answers_that_come_together_are_handed_out_a_few_at_a_time(new_host, new_fetcher):
    hosts, fetcher, in_hand, counts = [new_host() for _ in range(20)], new_fetcher(), set(), []
    all_asked, sent = threading.Event(), []

    def answer(asked):
        all_asked.wait(30)
        yield Answer(gzip.compress(b"a" * 600_000), headers={"Content-Encoding": "gzip"}).wire("GET")
        sent.append(asked)

    for each in hosts:
        each.pages["/"] = answer

    async def read(url):
        assert len((await fetcher.fetch(url)).body) == 600_000
        in_hand.add(url)
        counts.append(len(in_hand))
        await asyncio.sleep(0)
        in_hand.remove(url)

    reading = asyncio.gather(*(read(each.url) for each in hosts))
    await asyncio.to_thread(eventually, lambda: all("/" in each.paths for each in hosts))
    all_asked.set()
    eventually(lambda: len(sent) == 20)  # the loop stands still meanwhile
    await reading
    assert len(counts) == 20
    assert max(counts) <= 4


async def test_a_connection_that_fell_silent_while_it_idled_is_no_failure(host, new_fetcher, clock):
    def silence():
        host.stopped.wait()
        yield b""

    host.pages["/"] = in_turn("Front page", silence(), "Front page")
    await (fetcher := new_fetcher(retries=0, timeout=2)).fetch(host.url)
    await clock.sleep(60)
    assert (await fetcher.fetch(host.url)).text == "Front page"


async def test_one_connection_serves_every_method_in_turn(host, new_fetcher):
    host.otherwise, fetcher = "page", new_fetcher()
    await fetcher.fetch(host.url)
    (first,) = host.connections
    assert (await fetcher.fetch(host.url, method="HEAD")).body == b""
    assert (await fetcher.fetch(host.url)).text == "page"
    host.otherwise = Answer(status=204)
    await fetcher.post(host.url, b"\0" * 2_000_000, {})
    await fetcher.fetch(host.url)
    assert [(each.method, len(each.body)) for each in host.asked[2:]] == [
        ("HEAD", 0), ("GET", 0), ("POST", 2_000_000), ("GET", 0)
    ]  # fmt: skip
    assert host.connections == {first} and not any("expect" in each.headers for each in host.asked)


async def test_a_post_on_a_connection_that_the_server_drops_is_not_sent_twice(host, new_fetcher):
    host.pages["/hook"] = lambda asked: iter(())
    await (fetcher := new_fetcher()).fetch(host.url)
    with pytest.raises(CrawlError, match="closed"):
        await fetcher.post(host.url + "/hook", b"once", {})
    assert host.paths.count("/hook") == 1


async def test_an_idle_connection_is_closed_in_time(host, monkeypatch):
    monkeypatch.setattr("newsbeat.crawl.http._connections.KEEP_ALIVE", 0.05)
    async with Fetcher(Options(crawl_delay=0)) as fetcher:
        await fetcher.fetch(host.url)
        await asyncio.to_thread(eventually, lambda: not host.connections)


async def test_an_abandoned_request_frees_its_connection_and_its_place(host, new_fetcher):
    def silence(asked):
        host.stopped.wait()
        yield b""

    host.pages |= {"/slow": silence, "/": "page"}
    fetcher = new_fetcher(max_connections=1)
    waiting = asyncio.create_task(fetcher.fetch(host.url + "/slow"))
    await asyncio.to_thread(eventually, lambda: "/slow" in host.paths)
    waiting.cancel()
    assert (await fetcher.fetch(host.url)).text == "page"
    assert waiting.cancelled()


async def test_the_next_address_is_tried_when_one_refuses(host, new_host, new_fetcher):
    (gone := new_host()).stop()

    class Several:
        async def resolve(self, name, port, family):
            return [{"host": each, "port": port} for each in (f"::ffff:{gone.name}", gone.name, host.name)]

    assert (await new_fetcher(Several(), retries=0).fetch(f"http://site.test:{host.port}/")).status == 404


async def test_a_guarded_connection_leaves_no_warning_and_passes_over_a_family_that_the_system_lacks(
    host, new_fetcher, monkeypatch, capsys
):
    def ipv4_only(family, *rest):
        if family != socket.AF_INET:
            raise OSError(errno.EAFNOSUPPORT, "Address family not supported")
        return socket.socket(family, *rest)

    class Both:
        async def resolve(self, name, port, family):
            return [{"host": each, "port": port} for each in ("::1", host.name)]

    monkeypatch.setattr(_connections, "is_private", lambda address: address not in ("::1", host.name))
    monkeypatch.setattr(_connections, "socket", SimpleNamespace(socket=ipv4_only))
    ctx = Context(f"http://site.test:{host.port}/", public_only=True)
    assert (await new_fetcher(Both(), retries=0).fetch(ctx)).status == 404
    assert not capsys.readouterr().err


async def test_a_closed_fetcher_ends_its_requests_with_an_error_and_makes_no_more(host, new_host, new_fetcher):
    def silence(asked):
        host.stopped.wait()
        yield b""

    host.pages["/"], other, fetcher = silence, new_host(), new_fetcher(max_connections=1)
    under_way = asyncio.create_task(fetcher.fetch(host.url))
    await asyncio.to_thread(eventually, lambda: "/" in host.paths)
    waiting = asyncio.create_task(fetcher.fetch(other.url))
    await asyncio.sleep(0)
    await fetcher.close()
    outcomes = await asyncio.gather(under_way, waiting, fetcher.post(other.url, b"", {}), return_exceptions=True)
    assert [str(each) for each in outcomes] == ["the fetcher is closed"] * 3 and not other.asked


async def test_libcurl_s_driver_is_renewed_without_harm_to_a_kept_connection_or_a_slow_request(
    host, new_host, new_fetcher, monkeypatch
):
    monkeypatch.setattr("newsbeat.crawl.http._multi._MOST_TRANSFERS", 2)
    slow, may_answer, fetcher = new_host(), threading.Event(), new_fetcher(retries=0)
    slow.pages["/"] = lambda asked: may_answer.wait(30) and "late"
    late = asyncio.create_task(fetcher.fetch(slow.url))
    await asyncio.to_thread(eventually, lambda: "/" in slow.paths)
    await fetcher.fetch(host.url)
    first, (connection,) = weakref.ref(fetcher._transport._multi), host.connections
    for _ in range(10):
        await fetcher.fetch(host.url)
    may_answer.set()
    assert (await late).text == "late" and host.connections == {connection}
    gc.collect()
    assert first() is None
