"""libcurl's connections, and the limit on how many are open."""

import asyncio
import socket
from collections.abc import Callable
from typing import NamedTuple, TypeVar

import pycurl

from newsbeat._clock import Clock
from newsbeat.crawl._context import Request
from newsbeat.crawl._credentials import Proxy
from newsbeat.crawl.http._answer import Answer
from newsbeat.crawl.http._dns import Endpoint
from newsbeat.crawl.http._multi import POLL_INTERVAL, Multi
from newsbeat.crawl.http._trust import trust_only
from newsbeat.urls.addresses import is_private

T = TypeVar("T")

KEEP_ALIVE = 70.0  # seconds for which an idle connection is kept; nginx allows 75


class Route(NamedTuple):
    """Requests share a connection only if all of this is equal. So a guarded one inherits none that was not checked."""

    origin: str
    guarded: bool
    proxy: Proxy | None
    ca_bundle: str | None

    @property
    def first_hop(self) -> str:
        return self.proxy.origin if self.proxy else self.origin

    @property
    def forward_proxy(self) -> Proxy | None:
        """The proxy, if it reads the requests. For https it only tunnels."""
        return self.proxy if self.origin.startswith("http:") else None

    def target_of(self, url: str) -> str:
        """As the request line has it."""
        return url if self.forward_proxy else url[len(self.origin) :]


def public_socket(_purpose: int, target: pycurl.CurlSockAddr) -> int:
    """The guard sits here because this is the address that will be connected to, however it was arrived at."""
    if is_private(str(target.addr[0])):
        return pycurl.SOCKET_BAD
    try:
        return socket.socket(target.family, target.socktype, target.protocol).detach()
    except OSError:  # as for IPv6 on a system without it; pycurl would print the traceback
        return pycurl.SOCKET_BAD


class Connection:
    """A handle with a pool of its own, so that its one socket can be counted and closed apart from the others."""

    def __init__(self, route: Route) -> None:
        self.route, self.curl, self._pool = route, pycurl.Curl(), pycurl.CurlShare()
        self.peer: str | None = None  # the address at its other end
        self._multi: Multi | None = None
        self._pool.share(pycurl.LOCK_DATA_CONNECT, pycurl.LOCK_DATA_DNS)
        setopt = self.curl.setopt
        setopt(pycurl.SHARE, self._pool)
        setopt(pycurl.URL, route.origin)
        setopt(pycurl.HTTP_VERSION, pycurl.CURL_HTTP_VERSION_1_1)
        setopt(pycurl.NOSIGNAL, True)
        setopt(pycurl.PROXY, route.proxy.origin if route.proxy else "")
        if route.proxy:
            setopt(pycurl.NOPROXY, "")
            setopt(pycurl.PROXYHEADER, [f"{name}: {value}" for name, value in route.proxy.headers.items()])
        if route.guarded:
            setopt(pycurl.OPENSOCKETFUNCTION, public_socket)
        if route.ca_bundle:
            setopt(pycurl.SSL_SESSIONID_CACHE, False)  # libcurl would remember too few hosts to gain by it
            trust_only(self.curl, route.ca_bundle)

    @property
    def is_open(self) -> bool:
        return self._multi is None and bool(self.curl.getinfo(pycurl.ACTIVESOCKET) != -1)

    def go_to(self, endpoint: Endpoint) -> None:
        """Where its first hop is, which libcurl then does not look up."""
        listed = ",".join(f"[{each}]" if ":" in each else each for each in endpoint.addresses)
        self.curl.setopt(pycurl.RESOLVE, [f"*:{endpoint.port}:{listed}"])
        if self.route.proxy is None:
            self.curl.setopt(pycurl.CONNECT_TO, [f":::{endpoint.port}"])

    async def ask(self, multi: Multi, request: Request, lines: list[bytes], answer: Answer) -> None:
        """Raises pycurl.error."""
        setopt, is_sent = self.curl.setopt, False

        def before_sending(peer: str, *_: object) -> int:
            nonlocal is_sent
            if is_sent:  # libcurl asks again at once if a kept connection dies. The fetcher will, after the delay.
                return pycurl.PREREQFUNC_ABORT
            self.peer, is_sent = peer, True
            answer.head.clear()  # of what a proxy said to CONNECT
            return pycurl.PREREQFUNC_OK

        if not request.has_body:
            setopt(pycurl.NOBODY if request.method == "HEAD" else pycurl.HTTPGET, True)
        else:
            setopt(pycurl.NOBODY, False)
            setopt(pycurl.POSTFIELDS, request.body or b"")
            lines = [*lines, b"Expect:", b"Content-Type:"]  # or it would wait for "100 Continue", and claim a form
        setopt(pycurl.CUSTOMREQUEST, request.method)
        setopt(pycurl.REQUEST_TARGET, self.route.target_of(request.ctx.url))
        setopt(pycurl.HTTPHEADER, lines)
        setopt(pycurl.PREREQFUNCTION, before_sending)
        setopt(pycurl.HEADERFUNCTION, answer.head.append)
        setopt(pycurl.WRITEFUNCTION, answer.receive)
        try:
            await self._start(multi)
        finally:
            self._stop()
            if not self.curl.getinfo(pycurl.RESPONSE_CODE):
                answer.head.clear()  # only a proxy has spoken
            for callback in (pycurl.PREREQFUNCTION, pycurl.WRITEFUNCTION, pycurl.HEADERFUNCTION):
                setopt(callback, None)  # or an idle connection would hold its last page

    async def open(self, multi: Multi) -> None:
        """Connects, so that the caller can speak for itself through `curl`. Raises pycurl.error."""
        self.curl.setopt(pycurl.CONNECT_ONLY, 1)
        await self._start(multi)
        self.peer = self.curl.getinfo(pycurl.PRIMARY_IP)

    async def open_websocket(self, multi: Multi, url: str, lines: list[bytes]) -> None:
        """For an http(s) address. Raises pycurl.error."""
        setopt = self.curl.setopt
        setopt(pycurl.URL, "ws" + url.removeprefix("http"))
        setopt(pycurl.HTTPHEADER, lines)
        setopt(pycurl.WRITEFUNCTION, lambda _refusal: 0)
        setopt(pycurl.CONNECT_ONLY, 2)
        await self._start(multi)

    def close(self) -> None:
        self._stop()
        self.curl.close()
        self._pool.close()

    def _start(self, multi: Multi) -> asyncio.Future[None]:
        end, self._multi = multi.add(self.curl), multi
        return end

    def _stop(self) -> None:
        multi, self._multi = self._multi, None
        if multi is not None:
            multi.remove(self.curl)


async def when_ready(call: Callable[[], T]) -> T:
    """Sends or receives on a connection from `open` or `open_websocket`."""
    await asyncio.sleep(0)  # a peer that never pauses must not hold the loop
    while True:
        try:
            return call()
        except BlockingIOError:
            await asyncio.sleep(POLL_INTERVAL)


class ConnectionPool:
    """Keeps the number of open sockets within a limit, idle ones included."""

    def __init__(self, limit: int, clock: Clock) -> None:
        self._limit, self._clock = limit, clock
        self._slots = asyncio.Semaphore(limit)
        self._busy = 0
        self._idle: dict[Connection, float] = {}  # oldest first, with the time of their last use
        self._by_origin: dict[str, list[Connection]] = {}
        self._sweep: asyncio.TimerHandle | None = None

    async def take(self, route: Route, *, fresh: bool = False) -> tuple[Connection, float | None]:
        """Waits for room for one request, and makes it by closing the connections that have idled longest.

        Gives a connection, and for one that was kept the seconds for which it has idled.
        """
        await self._slots.acquire()
        self._busy += 1
        for kept in () if fresh else self._by_origin.get(route.origin, ()):
            if kept.route == route:
                return kept, self._clock.monotonic() - self._remove(kept)
        while self._idle and self._busy + len(self._idle) > self._limit:
            self._close(next(iter(self._idle)))
        return Connection(route), None

    def give_back(self, connection: Connection, *, keep: bool) -> None:
        self._busy -= 1
        self._slots.release()
        if keep and connection.is_open:
            self._idle[connection] = self._clock.monotonic()
            self._by_origin.setdefault(connection.route.origin, []).append(connection)
            self._sweep = self._sweep or asyncio.get_running_loop().call_later(KEEP_ALIVE, self._close_expired)
        else:
            connection.close()

    def hang_up(self, origin: str) -> None:
        for connection in self._by_origin.get(origin, [])[:]:
            self._close(connection)

    def close(self) -> None:
        if self._sweep is not None:
            self._sweep.cancel()
        for connection in list(self._idle):
            self._close(connection)

    def _close_expired(self) -> None:
        self._sweep, now = None, self._clock.monotonic()
        for connection, since in list(self._idle.items()):
            if (left := since + KEEP_ALIVE - now) > 0:
                self._sweep = asyncio.get_running_loop().call_later(max(left, 1.0), self._close_expired)
                break
            self._close(connection)

    def _close(self, connection: Connection) -> None:
        self._remove(connection)
        connection.close()

    def _remove(self, connection: Connection) -> float:
        (others := self._by_origin[connection.route.origin]).remove(connection)
        if not others:
            del self._by_origin[connection.route.origin]
        return self._idle.pop(connection)
