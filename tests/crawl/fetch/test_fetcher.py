import gzip
import socket
import ssl
import time
import zlib
from itertools import chain, repeat

import brotli
import pycurl
import pytest
import trustme
import zstandard

from newsbeat.crawl import Context, CrawlError, Failure, Options, Response
from newsbeat.crawl.fetch._requester import follow_redirect
from newsbeat.crawl.http._connections import public_socket

from support.web import Answer, FakeNames, eventually, moved

OPEN_ENDED = b"HTTP/1.1 200 OK\r\nContent-Type: text/html\r\nConnection: close\r\n\r\n"
PACKERS = {
    "gzip": gzip.compress,
    "deflate": zlib.compress,
    "Deflate": lambda data: zlib.compress(data, wbits=-15),
    "br": lambda data: brotli.compress(data, quality=1),
    "zstd": zstandard.compress,
}


async def kind_of(request):
    with pytest.raises(CrawlError) as caught:
        await request
    return caught.value.kind


async def test_cookies_are_kept_so_a_redirect_to_the_same_address_ends(host, new_fetcher):
    greeting = moved("/", **{"Set-Cookie": "seen=a/b"})
    host.pages["/"] = lambda asked: "inside" if asked.headers.get("cookie") == "seen=a/b" else greeting
    assert (await new_fetcher().fetch(host.url)).text == "inside"


async def test_ten_redirects_are_followed_and_not_eleven(host, new_fetcher):
    host.pages = {f"/{number}": moved(f"/{number + 1}#part") for number in range(11)} | {"/11": "end"}
    assert (await new_fetcher().fetch(host.url + "/1")).url == host.url + "/11"
    assert await kind_of(new_fetcher().fetch(host.url + "/0")) == Failure.REDIRECT_LOOP


@pytest.mark.parametrize(("location", "path"), [("/é", "/%C3%A9"), ("/\udce9", "/%E9")])
async def test_a_location_goes_back_in_the_bytes_it_came_in(host, new_fetcher, location, path):
    host.pages = {"/": moved(location), path: "found"}
    assert (await new_fetcher().fetch(host.url)).text == "found"


async def test_a_request_s_own_headers_do_not_follow_it_to_another_host(host, new_host, new_fetcher):
    other = new_host()
    host.pages["/"] = moved(other.url)
    await new_fetcher().fetch(host.url, headers={"If-None-Match": '"1"'})
    assert host.asked[-1].headers["if-none-match"] == '"1"' and "if-none-match" not in other.asked[-1].headers


@pytest.mark.parametrize("coding", PACKERS)
async def test_compressed_bodies_are_unpacked_but_not_beyond_the_limit_or_when_cut(host, new_fetcher, coding):
    text = b"".join(b"line %d\n" % number for number in range(2000))
    bodies = {"/whole": PACKERS[coding](text), "/bomb": PACKERS[coding](bytes(20_000_000))}
    bodies["/cut"] = bodies["/whole"][:-40]
    host.pages = {path: Answer(body, headers={"Content-Encoding": coding}) for path, body in bodies.items()}
    fetcher = new_fetcher(max_size=200_000, retries=0)
    assert (await fetcher.fetch(host.url + "/whole")).body == text
    assert await kind_of(fetcher.fetch(host.url + "/bomb")) == Failure.TOO_LARGE
    assert await kind_of(fetcher.fetch(host.url + "/cut")) == Failure.BROKEN


@pytest.mark.parametrize(
    ("answer", "kind"),
    [
        (lambda asked: chain([OPEN_ENDED], repeat(b"x" * 9999, 5000)), Failure.TOO_LARGE),
        (Answer("short", headers={"Content-Length": 10**9}), Failure.TOO_LARGE),
        (lambda asked: iter([Answer("short", headers={"Content-Length": 99}).wire("GET")]), Failure.BROKEN),
        (lambda asked: iter([b"SSH-2.0-not-http\r\n\r\n"]), Failure.BROKEN),
        (Answer("x", headers={"X-Long": "x" * 70_000}), Failure.BROKEN),
        (Answer("x", headers={"Content-Type": "video/mp4"}), Failure.BINARY),
        (moved("mailto:desk@example.org"), Failure.REDIRECT_REFUSED),
    ],
    ids=["endless", "announced huge", "cut", "not http", "huge header", "binary", "redirect off the web"],
)
async def test_each_bad_answer_has_its_kind(host, new_fetcher, answer, kind):
    host.pages["/"] = answer
    assert await kind_of(new_fetcher(max_size=100_000, retries=0).fetch(host.url)) == kind


async def test_the_timeout_covers_the_whole_response(host, new_fetcher):
    host.pages["/"] = lambda asked: chain([OPEN_ENDED], (time.sleep(0.05) or b"x" for _ in range(200)))
    assert await kind_of(new_fetcher(timeout=0.5, retries=0).fetch(host.url)) == Failure.TIMEOUT


async def test_a_header_line_of_sixty_kilobytes_is_accepted(host, new_fetcher):
    host.pages["/"] = Answer("fine", headers={"Content-Security-Policy": "x" * 60_000})
    assert (await new_fetcher().fetch(host.url)).text == "fine"


async def test_a_dead_port_an_unknown_name_and_a_strange_certificate_are_each_named(host, new_host, new_fetcher):
    tls = ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
    trustme.CA().issue_cert("other.test").configure_cert(tls)
    secure = new_host(tls=tls)
    host.stop()
    fetcher = new_fetcher(resolver=FakeNames({}))
    causes = {host.url: "connection refused", "http://nowhere.test/": "was not found", secure.url: "is not trusted"}
    for url, cause in causes.items():
        with pytest.raises(CrawlError, match=cause):
            await fetcher.fetch(url)


async def test_idle_connections_are_closed_to_stay_within_the_limit(new_host, new_fetcher):
    hosts, fetcher = [new_host() for _ in range(6)], new_fetcher(max_connections=2)
    for each in [*hosts, hosts[0]]:
        assert (await fetcher.fetch(each.url)).status == 404
    eventually(lambda: sum(len(each.connections) for each in hosts) <= 2)


async def test_a_public_page_leads_to_no_private_address_by_number_or_by_name(host, new_fetcher):
    host.pages["/"] = "intranet"
    fetcher, named = new_fetcher(resolver=FakeNames({"innocent.test": host.name})), f"http://innocent.test:{host.port}/"
    for url in (host.url, named):
        assert await kind_of(fetcher.fetch(Context(url, public_only=True))) == Failure.PRIVATE_ADDRESS
    assert not host.asked
    assert (await fetcher.fetch(named)).private, "the user may name it"
    assert await kind_of(fetcher.fetch(Context(named, public_only=True))) == Failure.PRIVATE_ADDRESS


def test_the_guard_judges_the_address_that_would_be_connected_to():
    def socket_for(address):
        return public_socket(0, pycurl.CurlSockAddr(socket.AF_INET, socket.SOCK_STREAM, 0, (address, 80)))

    assert socket_for("10.0.0.1") == pycurl.SOCKET_BAD
    with socket.socket(fileno=socket_for("93.184.216.34")) as unconnected:
        assert unconnected.family == socket.AF_INET


@pytest.mark.parametrize("private", [True, False])
def test_a_redirect_from_a_public_server_is_guarded(private):
    ctx = Context("http://example.org/")
    follow_redirect(ctx, Response(302, private=private), "http://10.0.0.1/")
    assert ctx.public_only is not private


def test_an_option_out_of_range_is_named():
    with pytest.raises(ValueError, match="crawl_delay"):
        Options(crawl_delay=-1)


async def test_an_untidy_head_is_read_over_tls_and_on_a_kept_connection(secure_host, new_fetcher):
    secure_host.otherwise = Answer("fine", headers={"X Powered By": "a script"})
    fetcher = new_fetcher(resolver=FakeNames({"site.test": secure_host.name}))
    for path in "ab":
        assert (await fetcher.fetch(f"https://site.test:{secure_host.port}/{path}")).text == "fine"
