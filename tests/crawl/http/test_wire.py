"""What is sent and understood, byte for byte, whether libcurl reads the answer or only connects."""

import socket
import struct
import threading
from contextlib import nullcontext
from itertools import chain, repeat

import pytest

from newsbeat.crawl import CrawlError, Failure
from newsbeat.crawl.http import _answer

from support.web import Answer

pytestmark = pytest.mark.usefixtures("either_loop")

OK, BODY = b"HTTP/1.1 200 OK\r\n", b"Content-Length: 4\r\n\r\nfine"
CHUNKED = b"Transfer-Encoding: chunked\r\n\r\n"
NO_HEADER = b"private, max-age=0\r\n"


def raw(*chunks):
    return lambda asked: iter(chunks)


@pytest.fixture(params=["tidy", "untidy"])
async def fetcher(request, host, new_fetcher):
    made = new_fetcher(retries=0, max_size=100_000, timeout=20)
    host.pages["/first"] = raw(OK, NO_HEADER * (request.param == "untidy"), BODY)
    assert (await made.fetch(host.url + "/first")).text == "fine"
    return made


@pytest.mark.parametrize(
    "answer",
    [
        OK + b"\r\nfine",
        b"HTTP/1.0 200\nA: b\n\nfine",
        b"HTTP/1.1 103 Early Hints\r\nA: early\r\n\r\n" + OK + BODY,
        OK + CHUNKED + b"2;x=y\r\nfi\r\n2\r\nne\r\n0\r\nA: late\r\n\r\n",
        OK + b"Content-Length: 999999999\r\n" + CHUNKED + b"4\r\nfine\r\n0\r\n\r\n",
        OK + b"Transfer-Encoding: identity\r\n" + BODY,
        OK + b"Transfer-Encoding: utf-8\r\n" + BODY,
        OK + OK + BODY,
        b"\r\n" + OK + BODY,
        b"\n\n" + OK + BODY,
        OK + b"Transfer-Encoding : chunked\r\n\r\n4\r\nfine\r\n0\r\n\r\n",
        OK + b"Content-Length : 4\r\n\r\nfine and more",
        OK + b"B: nul\0byte\r\n" + BODY,
        OK + b"B: lone\rreturn\r\n" + BODY,
        OK + b"B: folded\r\n line\r\n" + BODY,
        OK + b"Location: /a\r\nLocation: /b\r\n" + BODY,
        OK + b"".join(b"B: %d\r\n" % number for number in range(1000)) + BODY,
        OK + BODY + b" and more",
    ],
    ids=lambda answer: repr(answer[17:45]),
)
@pytest.mark.parametrize("piece", [7, 100_000])
async def test_an_answer_that_browsers_read_is_read_without_a_retry(host, fetcher, answer, piece):
    host.pages["/"] = raw(*(answer[start : start + piece] for start in range(0, len(answer), piece)))
    response = await fetcher.fetch(host.url)
    assert (response.status, response.text, response.headers.get("A", "b")) == (200, "fine", "b")


@pytest.mark.parametrize(
    ("answer", "kind"),
    [
        (raw(OK), Failure.BROKEN),
        (raw(OK, b"A: b\r\n"), Failure.BROKEN),
        (raw(b"HTTP/1.1 100 Continue\r\n\r\n"), Failure.BROKEN),
        (raw(b"HTTP/1.1 fine\r\n\r\n"), Failure.BROKEN),
        (raw(OK, BODY[:-1]), Failure.BROKEN),
        (raw(OK, CHUNKED, b"4\r\nfine\r\n"), Failure.BROKEN),
        (raw(OK, b"A: " + b"x" * 70_000 + b"\r\n", BODY), Failure.BROKEN),
        (lambda asked: chain([OK], repeat(b"A: b\r\n" * 1000)), Failure.BROKEN),
        (lambda asked: chain([OK, b"\r\n"], repeat(b"x" * 9999)), Failure.TOO_LARGE),
        (raw(OK, b"Content-Length: 999999\r\n\r\n"), Failure.TOO_LARGE),
        (raw(OK, b"Content-Type: video/mp4\r\n", BODY), Failure.BINARY),
    ],
)
async def test_an_answer_that_is_cut_endless_or_unwanted_is_no_page(host, fetcher, answer, kind):
    host.pages["/"] = answer
    with pytest.raises(CrawlError) as caught:
        await fetcher.fetch(host.url)
    assert caught.value.kind is kind


async def test_an_endless_error_page_is_cut(host, fetcher):
    host.pages["/"] = lambda asked: chain([b"HTTP/1.1 404 Not Found\r\n\r\n"], repeat(b"x" * 9999))
    response = await fetcher.fetch(host.url)
    assert (response.status, len(response.body)) == (404, 100_000)


async def test_a_head_request_waits_for_no_body(host, fetcher):
    host.pages["/"] = "page"
    assert (await fetcher.fetch(host.url, method="HEAD")).headers["Content-Length"] == "4"


@pytest.mark.parametrize("path", ["/a%2fb%C3%a9", "/a?", "//a/[b]|c?d={e}&f=%zz", "/a;b=c"])
async def test_an_address_is_asked_for_as_it_is_spelt(host, fetcher, path):
    sent = (await fetcher.fetch(host.url + path)).url.removeprefix(host.url)
    assert host.paths[-1] == sent and sent.replace("%7C", "|") == path
    assert host.asked[-1].headers["host"] == f"{host.name}:{host.port}"


async def test_headers_go_back_in_the_bytes_that_they_came_in(host, fetcher):
    host.pages["/"] = Answer(headers={"ETag": '"\udce9é"'})
    etag = (await fetcher.fetch(host.url)).headers["ETag"]
    await fetcher.fetch(host.url, headers={"If-None-Match": etag, "X-Empty": ""})
    sent = host.asked[-1].headers
    assert (sent["if-none-match"].encode("latin-1"), sent["x-empty"]) == (b'"\xe9\xc3\xa9"', "")


@pytest.mark.parametrize("headers", [{"A": "b\r\nC: d"}, {"A": "b\nC: d"}, {"A: b\r\nC": "d"}, {"A": "b\0"}])
async def test_a_header_cannot_add_a_line(host, fetcher, headers):
    with pytest.raises(CrawlError, match="line break"):
        await fetcher.fetch(host.url, headers=headers)
    assert "/" not in host.paths


async def test_a_post_reads_no_body_keeps_no_cookie_and_logs_in_by_its_address(host, fetcher):
    host.pages["/hook"] = lambda asked: chain([OK, b"Set-Cookie: a=1\r\nContent-Type: a/b\r\n\r\n"], repeat(b"x" * 999))
    for _ in range(2):
        assert (await fetcher.post(host.url.replace("//", "//ann:pw@") + "/hook", b"news", {"A": "b"})).ok
    asked = host.asked[-1]
    assert (asked.body, asked.headers["authorization"]) == (b"news", "Basic YW5uOnB3") and "cookie" not in asked.headers


async def test_a_header_beyond_libcurl_s_own_limit_is_read_if_it_is_allowed(host, new_fetcher):
    host.pages["/"] = Answer("fine", headers={"Policy": "x" * 400_000})
    assert (await new_fetcher(retries=0, max_header=500_000).fetch(host.url)).text == "fine"


async def test_a_post_without_a_body_states_its_length(host, fetcher):
    await fetcher.fetch(host.url, method="POST")
    assert host.asked[-1].headers["content-length"] == "0"


@pytest.mark.parametrize("headers", [{}, {"content-type": "text/plain"}])
async def test_a_body_has_the_type_that_it_was_given_or_none(host, fetcher, headers):
    await fetcher.post(host.url, b"news", headers)
    assert host.asked[-1].headers.get("content-type") == headers.get("content-type")


async def test_a_post_is_taken_even_if_the_body_of_its_answer_never_comes(host, fetcher):
    host.pages["/hook"] = raw(OK, BODY.removesuffix(b"fine"))
    assert (await fetcher.post(host.url + "/hook", b"news", {})).ok


@pytest.mark.parametrize(("length", "is_whole"), [(b"", True), (b"Content-Length: 9\r\n", False)])
async def test_a_reset_ends_only_a_body_of_no_length(host, fetcher, monkeypatch, length, is_whole):
    is_read, receive = threading.Event(), _answer.Answer.receive
    monkeypatch.setattr(_answer.Answer, "receive", lambda *arguments: is_read.set() or receive(*arguments))

    def answer(asked):
        yield OK + length + b"\r\nfine"
        is_read.wait(30)
        for connection in list(host.connections):
            connection.setsockopt(socket.SOL_SOCKET, socket.SO_LINGER, struct.pack("ii", 1, 0))

    host.pages["/"] = answer
    with nullcontext() if is_whole else pytest.raises(CrawlError, match="closed before"):
        assert (await fetcher.fetch(host.url)).text == "fine"
