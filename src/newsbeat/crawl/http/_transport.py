"""One HTTP exchange, with its cookies and its time limit. All of the crawler's network traffic passes through here."""

import asyncio
from collections.abc import AsyncIterator, Sequence
from contextlib import asynccontextmanager
from functools import lru_cache
from os import fspath

import pycurl
from multidict import CIMultiDict

from newsbeat._clock import Clock
from newsbeat.crawl._context import Request
from newsbeat.crawl._errors import CrawlError, Failure, StaleConnectionError
from newsbeat.crawl._response import Response
from newsbeat.crawl.http._answer import Answer, UntidyHeadError
from newsbeat.crawl.http._compression import Inflater
from newsbeat.crawl.http._connections import Connection, ConnectionPool, Route
from newsbeat.crawl.http._diagnosis import code_of, diagnose, is_abrupt_end, no_certificates, refuses_head
from newsbeat.crawl.http._dns import DnsCache, Resolver
from newsbeat.crawl.http._headers import CookieJars, as_lines, headers_for
from newsbeat.crawl.http._multi import CLOSED, Multi
from newsbeat.crawl.http._proxies import ProxyChooser
from newsbeat.crawl.http._trust import CaBundles
from newsbeat.crawl.http._websockets import WebSocket
from newsbeat.urls.addresses import host_of, is_numeric, is_private, origin_of

_LONG_IDLE = 15.0  # seconds, after which a router on the way may have forgotten a connection without a word
_ERRORS = (pycurl.error, OSError, UnicodeError)
_peer_is_private = lru_cache(4096)(is_private)


class Transport:
    def __init__(self, max_connections: int, resolver: Resolver | None, clock: Clock) -> None:
        self._proxies, self._dns = ProxyChooser(resolver, clock), DnsCache(resolver, clock)
        self._pool, self._ca_bundles = ConnectionPool(max_connections, clock), CaBundles()
        self._cookies, self._inflater = CookieJars(), Inflater()
        self._untidy: set[str] = set()  # origins that have sent a head which libcurl refused
        self._multis: list[Multi] = []  # the last takes the new transfers
        self._is_closed = False

    @property
    def _multi(self) -> Multi:
        self._check_open()
        if not self._multis or self._multis[-1].needs_renewal:
            for finished in [each for each in self._multis if not each.is_busy]:
                self._multis.remove(finished)
                finished.close()
            self._multis.append(Multi())
        return self._multis[-1]

    def _check_open(self) -> None:
        if self._is_closed:
            raise RuntimeError(CLOSED)

    def close(self) -> None:
        """Requests that are under way, and any later ones, raise RuntimeError."""
        self._is_closed = True
        self._pool.close()
        while self._multis:
            self._multis.pop().close()
        self._ca_bundles.close()

    async def catch_up(self) -> None:
        await self._inflater.caught_up.wait()

    def hang_up(self, origin: str) -> None:
        self._pool.hang_up(origin)

    def cookies_for_browser(self, request: Request) -> list[dict[str, object]]:
        return [each for jar in self._cookies.of(request) for each in jar.for_browser(request.ctx.url)]

    async def send(self, request: Request) -> Response:
        ctx, options = request.ctx, request.options
        route, behind_proxy_is_private = await self._route_for(request)
        headers = headers_for(request, self._cookies)
        connection, idled = await self._pool.take(route, fresh=route.origin in self._untidy)
        answer, is_reusable = Answer(request), False
        try:
            is_reusable = await self._exchange(connection, idled, request, headers, answer)
        except UntidyHeadError:
            self._untidy.add(route.origin)
            raise
        finally:
            self._pool.give_back(connection, keep=is_reusable and not self._is_closed)
            if "Set-Cookie" in answer.headers:
                self._cookies.keep(request, answer.headers.getall("Set-Cookie"))
        if route.proxy and answer.status == 407:
            raise CrawlError(ctx, Failure.PROXY, "the proxy answered 407: it wants a name and a password")
        body = await self._inflater.in_turn(answer.take_body) if answer.has_body else b""
        peer = connection.peer
        return Response(
            answer.status,
            answer.headers,
            body,
            url=ctx.url,
            private=behind_proxy_is_private if route.proxy else peer is not None and _peer_is_private(peer),
            agent=options.agent,
            max_size=options.max_size,
        )

    async def _exchange(
        self, connection: Connection, idled: float | None, request: Request, headers: CIMultiDict[str], answer: Answer
    ) -> bool:
        """Fills in `answer`, and says whether the connection may serve again. Raises CrawlError."""
        origin, addresses = connection.route.origin, list[str]()
        is_untidy = idled is None and origin in self._untidy
        try:
            async with answer.time_limit:
                addresses = await self._address(connection)
                if is_untidy:
                    from newsbeat.crawl.http._untidy_heads import ask_leniently

                    await connection.open(self._multi)
                    await ask_leniently(connection, request, headers, answer)
                else:
                    await connection.ask(self._multi, request, as_lines(headers), answer)
        except _ERRORS as error:
            if answer.has_head and not refuses_head(error):
                answer.read_head()  # which may have refused the body that never came
            if answer.refusal or answer.is_enough or (is_abrupt_end(error) and answer.ends_with_connection):
                answer.finish()
                return False
            failure = diagnose(error, request, connection, addresses)
            if failure.kind in (Failure.CONNECT, Failure.TLS, Failure.TIMEOUT):  # the host may have moved
                self._dns.forget(connection.route.first_hop)
            if refuses_head(error) and connection.peer:  # before that, only a proxy has spoken
                raise UntidyHeadError(request.ctx, failure.kind, failure.reason, cause=error) from None
            unheard = not answer.head and failure.kind is Failure.TIMEOUT and (idled or 0) > _LONG_IDLE
            if unheard or code_of(error) == pycurl.E_ABORTED_BY_CALLBACK:
                raise StaleConnectionError(request.ctx, failure.kind, failure.reason, cause=error) from None
            raise failure from None
        answer.finish()
        return not is_untidy

    @asynccontextmanager
    async def connect(self, request: Request, protocols: Sequence[str]) -> AsyncIterator[WebSocket]:
        """A WebSocket to the request's http(s) address, by the same way as any request."""
        route, _ = await self._route_for(request)
        headers, addresses = headers_for(request, self._cookies), list[str]()
        if protocols:
            headers["Sec-WebSocket-Protocol"] = ", ".join(protocols)
        connection = Connection(route)
        try:
            try:
                async with asyncio.timeout(request.options.timeout):
                    addresses = await self._address(connection)
                    await connection.open_websocket(self._multi, request.ctx.url, as_lines(headers))
            except _ERRORS as error:
                raise diagnose(error, request, connection, addresses) from None
            yield (socket := WebSocket(connection, request.options.max_size))
            socket.close()
        finally:
            connection.close()

    async def _route_for(self, request: Request) -> tuple[Route, bool]:
        """With whether the address behind its proxy is private."""
        ctx, options = request.ctx, request.options
        try:
            proxy = self._proxies.choose(ctx.url, options.proxy)
        except ValueError as error:
            raise CrawlError(ctx, Failure.PROXY, f"the proxy in the environment is unusable: {error}") from None
        leads_to_private, ca_bundle = proxy is not None and await self._proxies.leads_to_private(ctx), None
        self._check_open()
        if ctx.url.startswith("https:") or (proxy and proxy.origin.startswith("https:")):
            try:
                ca_bundle = self._ca_bundles.path_for(fspath(options.ca_file) if options.ca_file else None)
            except OSError:
                raise CrawlError(ctx, Failure.TLS, no_certificates(request)) from None
        # With a proxy, the connection goes to the proxy, which may well be private.
        return Route(origin_of(ctx.url), ctx.public_only and proxy is None, proxy, ca_bundle), leads_to_private

    async def _address(self, connection: Connection) -> list[str]:
        """Tells the connection where its first hop is."""
        hop = connection.route.first_hop
        if is_numeric(host := host_of(f"{hop}/")):
            return [host]
        connection.go_to(endpoint := await self._dns.endpoint_of(hop))
        return endpoint.addresses
