import asyncio
from contextlib import suppress

import pytest
from aiohttp import web
from aiohttp.test_utils import TestServer as Server

from newsbeat._clock import Clock
from newsbeat.crawl import Context, CrawlError, Failure, Options
from newsbeat.crawl._context import Request
from newsbeat.crawl.http._transport import Transport

from support.web import FakeNames, moved

pytestmark = pytest.mark.usefixtures("either_loop")

OPTIONS = Options(max_size=3_000_000)


async def echo(request):
    await (socket := web.WebSocketResponse(protocols=["news"])).prepare(request)
    with suppress(ConnectionError):
        await socket.send_str(f"{socket.ws_protocol} {request.path_qs}")
        async for message in socket:
            if message.data == "in parts":  # a ping stands between the two frames of one message
                request.transport.write(b"\x01\x02a\xc3" + b"\x89\x00" + b"\x80\x02\xa9b")
            elif message.data == "bye":
                await socket.close()
            else:
                await (socket.send_str if isinstance(message.data, str) else socket.send_bytes)(message.data)
    return socket


@pytest.fixture
async def port():
    (app := web.Application()).router.add_get("/live", echo)
    async with Server(app, host="127.0.0.1") as server:
        yield server.port


@pytest.fixture
async def transport():
    yield (made := Transport(10, FakeNames({"site.test": "127.0.0.1"}), Clock()))
    made.close()


@pytest.fixture
async def socket(transport, port):
    async with transport.connect(Request(Context(f"http://site.test:{port}/live?a=b"), OPTIONS), ["news"]) as opened:
        assert await opened.receive() == "news /live?a=b"
        yield opened


@pytest.mark.parametrize("message", ["", b"", "é", b"\0", "é" * 1_400_000, bytes(range(256)) * 10_000], ids=len)
async def test_a_message_arrives_whole_and_of_its_kind(socket, message):
    for _ in range(2):
        await socket.send(message)
        assert await socket.receive() == message


async def test_frames_are_joined(socket):
    await socket.send("in parts")
    assert await socket.receive() == "aéb"


@pytest.mark.parametrize("message", ["bye", bytes(3_000_001)], ids=["closed", "too long"])
async def test_it_ends_when_the_server_closes_or_says_too_much(socket, message):
    await socket.send(message)
    assert await socket.receive() is None


async def test_closing_ends_the_wait_for_a_message(socket):
    waiting = asyncio.create_task(socket.receive())
    await asyncio.sleep(0)
    socket.close()
    assert await waiting is None


async def test_it_is_guarded_and_follows_no_redirect(transport, port, host):
    host.pages["/"] = moved(f"http://127.0.0.1:{port}/live")
    guarded = Context(f"http://site.test:{port}/live", public_only=True)
    for ctx, kind in (guarded, Failure.PRIVATE_ADDRESS), (Context(host.url + "/"), Failure.BROKEN):
        with pytest.raises(CrawlError) as caught:
            async with transport.connect(Request(ctx, OPTIONS), []):
                pass
        assert caught.value.kind is kind
