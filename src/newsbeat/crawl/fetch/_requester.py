"""Sends one request at its host's pace, retries transient failures, and reads where a redirect leads."""

import asyncio
import logging
import math
from collections.abc import Mapping

from newsbeat._clock import Clock
from newsbeat.crawl._context import Context, Request
from newsbeat.crawl._credentials import may_share_secrets
from newsbeat.crawl._errors import (
    NETWORK_FAILURES,
    PRIVATE_ADDRESS_REASON,
    TRANSIENT_STATUSES,
    CrawlError,
    Failure,
    StaleConnectionError,
)
from newsbeat.crawl._response import Response
from newsbeat.crawl.fetch._hooks import Hooks, wrong_result
from newsbeat.crawl.fetch._pace import DelayInfo, HostGate, HostPace, retry_after
from newsbeat.crawl.http._transport import Transport
from newsbeat.urls.addresses import host_of, is_private, resolve

log = logging.getLogger("newsbeat.crawl")

_MAX_ROBOTS_PAUSE = 5.0  # seconds; a robots.txt that needs longer is given up for now, so that a run ends promptly
_MANY_HOSTS = 20_000

_REDIRECTS = frozenset({301, 302, 303, 307, 308})
_VALIDATORS = ("if-none-match", "if-modified-since")


class Requester:
    def __init__(self, transport: Transport, hooks: Hooks, clock: Clock, gate: HostGate | None) -> None:
        self._transport, self._hooks, self._clock, self._gate = transport, hooks, clock, gate
        self._paces: dict[str, HostPace] = {}
        self._sweep_at = _MANY_HOSTS

    def pace(self, host: str) -> HostPace:
        if (pace := self._paces.get(host)) is None:
            if len(self._paces) >= self._sweep_at:
                self._forget_old_hosts()
            pace = self._paces[host] = HostPace()
        return pace

    def is_wanted(self, host: str) -> bool:
        """Whether a request to it is under way, or waits for its turn."""
        return host in self._paces and self._paces[host].lock.locked()

    def _forget_old_hosts(self) -> None:
        now = self._clock.monotonic()
        self._paces = {host: pace for host, pace in self._paces.items() if not pace.is_idle(now)}
        self._sweep_at = max(_MANY_HOSTS, 2 * len(self._paces))

    async def ask(self, request: Request) -> Response:
        """The answer, whatever its status. Follows no redirect and reads no robots.txt."""
        ctx, options, host = request.ctx, request.options, host_of(request.ctx.url)
        if ctx.public_only and is_private(host):
            raise CrawlError(ctx, Failure.PRIVATE_ADDRESS, PRIVATE_ADDRESS_REASON)
        pace, attempt, was_stale = self.pace(host), 0, False
        longest_wait = min(options.max_pause, _MAX_ROBOTS_PAUSE) if request.for_robots else options.max_pause
        async with pace.lock:
            while True:
                last = attempt >= options.retries
                try:
                    response = await self._ask_at_pace(request, host, pace, retry=attempt > 0 or was_stale)
                    if last or response.status not in TRANSIENT_STATUSES:
                        return response
                    if pace.paused_until - self._clock.monotonic() > longest_wait:
                        return response
                except CrawlError as error:
                    if isinstance(error, StaleConnectionError) and request.body is None and not was_stale:
                        was_stale = True  # which is no failure of the host, and uses up no retry
                        continue
                    hopeless = request.for_robots and error.kind in (Failure.TIMEOUT, Failure.DNS)
                    if last or hopeless or error.kind not in NETWORK_FAILURES:
                        raise
                pace.pause(options.retry_backoff * 2**attempt, self._clock.monotonic())
                attempt += 1

    async def ask_for_page(self, request: Request) -> Response:
        """A page's script or data. It waits for no delay, but for a pause that the host has asked for."""
        await self.sit_out_pause(request)
        try:
            response = await self._send(request)
        except StaleConnectionError:
            if request.method not in ("GET", "HEAD"):
                raise
            response = await self._send(request)
        self._heed(response, request, self.pace(host_of(request.ctx.url)))
        return response

    async def sit_out_pause(self, request: Request) -> None:
        ctx, options, host = request.ctx, request.options, host_of(request.ctx.url)
        if ctx.public_only and is_private(host):
            raise CrawlError(ctx, Failure.PRIVATE_ADDRESS, PRIVATE_ADDRESS_REASON)
        while (pause := self.pace(host).refusing_until - self._clock.monotonic()) > 0:
            if pause > min(options.max_pause, options.timeout / 2):
                raise CrawlError(ctx, Failure.PAUSED, f"the host asked to be left alone for {pause:.0f} s more")
            await self._clock.sleep(pause)

    async def _ask_at_pace(self, request: Request, host: str, pace: HostPace, *, retry: bool) -> Response:
        clock, gate = self._clock, self._gate
        delay = max(request.options.crawl_delay, pace.robots_delay or 0)
        if "compute_delay" in self._hooks.overridden:
            info = DelayInfo(request.options.crawl_delay, pace.robots_delay, pace.last_status)
            delay = await self._hooks.call("compute_delay", request.ctx, host, info)
            if not isinstance(delay, int | float) or not math.isfinite(delay):
                raise wrong_result("compute_delay", request.ctx, delay, "a number of seconds")
        pace.delay = delay
        if gate is not None:
            pace.pause(await gate.enter(host, delay), clock.monotonic())
        asked = False
        try:
            if (pause := pace.paused_until - clock.monotonic()) > max(request.options.max_pause, delay):
                raise CrawlError(request.ctx, Failure.PAUSED, f"the host asked to be left alone for {pause:.0f} s more")
            while (wait := pace.wait(delay, clock.monotonic())) > 0:
                await clock.sleep(wait)
                if gate is not None:  # this process may have stood still, and lost the host
                    pace.pause(await gate.enter(host, delay), clock.monotonic())
            asked = True
            return await self._exchange(request, pace, retry=retry)
        finally:
            if gate is not None:
                rest = pace.wait(delay, clock.monotonic())
                gate.leave(host, max(rest, delay) if asked else rest)

    async def _exchange(self, request: Request, pace: HostPace, *, retry: bool) -> Response:
        clock = self._clock
        started, status = clock.monotonic(), None
        try:
            response = await self._send(request)
            status = response.status
        except CrawlError as error:
            if error.kind in (Failure.BINARY, Failure.TOO_LARGE, Failure.HOOK):
                status = 200  # the host is not to blame
            raise
        finally:
            pace.record(status, started, clock.monotonic(), retry=retry)
        self._heed(response, request, pace)
        return response

    async def _send(self, request: Request) -> Response:
        hooked = "fetch" in self._hooks.overridden and not request.for_login and request.body is None
        return (hooked and await self._from_hook(request)) or await self._transport.send(request)

    def _heed(self, response: Response, request: Request, pace: HostPace) -> None:
        log.debug("%s %s: %s", request.method, request.ctx.url, response.status)
        if response.status in (429, 503):
            asked = retry_after(response.headers.get("Retry-After", ""), self._clock.now())
            pace.refuse(asked or request.options.retry_backoff, self._clock.monotonic())

    async def _from_hook(self, request: Request) -> Response | None:
        ctx, options = request.ctx, request.options
        try:
            async with asyncio.timeout(options.timeout):
                own = await self._hooks.call("fetch", ctx, ctx, request.method)
        except TimeoutError as error:
            raise CrawlError(
                ctx, Failure.TIMEOUT, f"the fetch hook took over {options.timeout:g} s", cause=error
            ) from None
        if own is None:
            return None
        if not isinstance(own, Response):
            raise wrong_result("fetch", ctx, own, "a Response or None")
        if not isinstance(own.status, int) or not isinstance(own.body, bytes):
            raise wrong_result("fetch", ctx, own, "one with a whole number for its status and bytes for its body")
        # A copy, because a cache may give one object for several addresses.
        private = own.private or is_private(host_of(ctx.url))
        headers = [(name, str(value)) for name, value in own.headers.items()]
        return Response(
            own.status, headers, own.body, url=ctx.url, private=private, agent=options.agent, max_size=options.max_size
        )


def next_hop(ctx: Context, response: Response, hops: int, most: int) -> str | None:
    """The address that `response` redirects to, if it does. `hops` is how many redirects led to it."""
    if response.status not in _REDIRECTS or (location := response.headers.get("Location")) is None:
        return None
    if hops >= most:
        reason = f"still redirecting after {most} hops"
        raise CrawlError(ctx, Failure.REDIRECT_LOOP, reason, status=response.status)
    if (target := resolve(ctx.url, _escaped(location))) is None:
        reason = "it redirects to something that is not a web address"
        raise CrawlError(ctx, Failure.REDIRECT_REFUSED, reason, status=response.status)
    return target


def follow_redirect(ctx: Context, response: Response, target: str) -> None:
    ctx.url = target
    ctx.public_only = ctx.public_only or not response.private


def headers_for_hop(headers: Mapping[str, str], url: str, first: str, validated_at: str) -> dict[str, str]:
    """Those of a caller's headers that go to `url`, on the way from `first`."""
    trusted = may_share_secrets(first, url)
    # RFC 9110 8.8.1: a validator tells apart the versions of one resource, and another may have the same.
    return {
        name: value
        for name, value in headers.items()
        if (url == validated_at if name.lower() in _VALIDATORS else trusted or name.lower() == "accept")
    }


def _escaped(location: str) -> str:
    """Bytes that were not UTF-8 go back to the server as they came."""
    if location.isascii():
        return location
    return "".join(f"%{ord(char) - 0xDC00:02X}" if "\udc80" <= char <= "\udcff" else char for char in location)
