"""Carries a page's WebSocket over a connection of the fetcher's. A worker's comes by way of its page."""

import asyncio
from contextlib import ExitStack

from playwright.async_api import BrowserContext, WebSocketRoute

from newsbeat.crawl._context import Context, Request
from newsbeat.crawl._errors import CrawlError
from newsbeat.crawl.browser._job import Job
from newsbeat.crawl.browser._policy import why_refuse
from newsbeat.crawl.browser._traffic import Traffic
from newsbeat.crawl.http._websockets import WebSocket
from newsbeat.urls.addresses import absolute, origin_of

_MAX_SOCKETS = 4
_MAX_MESSAGES, _MAX_MESSAGE = 500, 1 << 16  # that a page sends on one, and the length of each
_MAX_RECEIVED = 5000


class PageSocket:
    """Make it as soon as the route is known, so that no early message is missed."""

    def __init__(self, route: WebSocketRoute, job: Job, traffic: Traffic) -> None:
        self._route, self._job, self._traffic = route, job, traffic
        self._outgoing: asyncio.Queue[str | bytes | None] = asyncio.Queue()
        self._sent = 0
        route.on_message(self._queue)
        route.on_close(lambda *_: self._queue(None))

    def _queue(self, message: str | bytes | None) -> None:
        self._sent += 1
        if self._sent <= _MAX_MESSAGES:
            self._outgoing.put_nowait(message if len(message or "") <= _MAX_MESSAGE else None)

    async def relay(self, context: BrowserContext, *, public_only: bool) -> None:
        url = absolute("http" + self._route.url.removeprefix("ws"))
        self._traffic.sockets += 1
        try:
            if url and self._traffic.sockets <= _MAX_SOCKETS and not why_refuse("WebSocket", "GET", url, {}, 0):
                await self._connect(context, Context(url, self._job.url, public_only=public_only))
        except CrawlError as error:
            self._traffic.fail(error)
        finally:
            self._traffic.sockets -= 1
        await self._route.close()

    async def _connect(self, context: BrowserContext, ctx: Context) -> None:
        job = self._job
        with ExitStack() as until_a_message:
            until_a_message.enter_context(self._traffic.waiting_for(ctx.url))
            self._traffic.admit(ctx.url)
            cookies = "; ".join(f"{each['name']}={each['value']}" for each in await context.cookies(ctx.url))
            request = Request(
                ctx, job.options, headers={"origin": origin_of(job.url), "cookie": cookies}, for_page=True
            )
            await job.network.check(request)
            async with job.network.connect(request, self._route.protocols) as server:
                sending = asyncio.create_task(self._send_to(server))
                try:
                    for _ in range(_MAX_RECEIVED):
                        if (data := await server.receive()) is None:
                            break
                        self._traffic.receive(ctx.url, data.encode() if isinstance(data, str) else data)
                        self._route.send(data)
                        until_a_message.close()
                finally:
                    sending.cancel()

    async def _send_to(self, server: WebSocket) -> None:
        while (message := await self._outgoing.get()) is not None:
            await server.send(message)
        server.close()
