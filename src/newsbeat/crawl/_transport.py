"""One HTTP exchange, within limits of time and size. All of the crawler's network traffic passes through here."""

import asyncio
from functools import cache, lru_cache
from os import fspath
from ssl import SSLContext
from typing import Any, cast

import aiohttp
from aiohttp.abc import AbstractResolver
from multidict import CIMultiDict
from yarl import URL

from newsbeat._clock import Clock
from newsbeat.crawl._body import read_body
from newsbeat.crawl._connections import Connections, WiredResponse
from newsbeat.crawl._context import Context
from newsbeat.crawl._cookies import CookieJars, identity_of
from newsbeat.crawl._diagnosis import diagnose
from newsbeat.crawl._errors import CrawlError, Failure
from newsbeat.crawl._guard import REFUSAL, public_socket
from newsbeat.crawl._inflate import ACCEPT_ENCODING
from newsbeat.crawl._options import Options
from newsbeat.crawl._proxy import Proxies, Proxy
from newsbeat.crawl._request import Request
from newsbeat.crawl._response import Response
from newsbeat.crawl._tls import trusting
from newsbeat.crawl._untidy_heads import UntidyResponse
from newsbeat.urls.addresses import is_private, origin_of

_ACCEPT = "text/html,application/xhtml+xml,application/xml;q=0.9,*/*;q=0.8"
_peer_is_private = lru_cache(4096)(is_private)


class Transport:
    def __init__(self, max_connections: int, resolver: AbstractResolver | None, clock: Clock) -> None:
        self._proxies = Proxies(resolver, clock)
        self._connections = Connections(max_connections)
        self._resolver, self._trusting = resolver, cache(trusting)
        self._cookies = CookieJars()
        # Guarded requests have a pool of their own, or they could inherit a connection that was never checked.
        self._sessions: dict[tuple[bool, bool], aiohttp.ClientSession] = {}
        self._untidy: set[str] = set()  # origins that have sent a head which aiohttp refused

    async def close(self) -> None:
        for session in self._sessions.values():
            await session.close()
        await asyncio.sleep(0)  # transports close their sockets on the loop's next turn

    async def send(self, request: Request) -> Response:
        ctx, options = request.ctx, request.options
        proxy, behind_proxy_is_private = await self._proxy_for(ctx, options)
        # With a proxy, the connection goes to the proxy, which may well be private.
        guarded = ctx.public_only and proxy is None
        origin = origin_of(ctx.url)
        untidy = origin in self._untidy
        route = (origin, guarded, untidy, proxy and proxy.origin)
        headers, extras = _headers_for(request), dict[str, Any]()
        url, identity = URL(ctx.url, encoded=True), identity_of(request)
        if cookies := self._cookies.header(identity, url, headers.get("Cookie", "")):
            headers["Cookie"] = cookies
        if proxy is not None:
            extras["proxy"] = URL(proxy.origin)
            if ctx.url.startswith("https:"):  # what goes through the tunnel is for the site's eyes
                extras["proxy_headers"] = proxy.headers
            else:
                headers.update(proxy.headers)
        if ctx.url.startswith("https:"):
            extras["ssl"] = self._tls_for(ctx, options)
        answer: WiredResponse | None = None
        failure = None
        await self._connections.take(route)
        try:
            async with asyncio.timeout(options.timeout):
                exchange = self._session(guarded, untidy).request(
                    request.method,
                    url,
                    headers=headers,
                    data=request.body,
                    allow_redirects=False,
                    max_line_size=options.max_header,
                    max_field_size=options.max_header,
                    **extras,
                )
                answer = cast(WiredResponse, await exchange)
                self._cookies.keep(identity, url, answer.headers.getall("Set-Cookie", ()))
                if proxy is not None and answer.status == 407:
                    raise CrawlError(ctx, Failure.PROXY, "the proxy answered 407: it wants a name and a password")
                body = await read_body(answer, request)
        except (aiohttp.ClientError, OSError, ValueError) as error:
            failure = diagnose(error, ctx, options.timeout)
            if type(error) is aiohttp.ClientResponseError:
                self._untidy.add(origin)
        finally:
            if answer is not None:
                answer.close()  # hangs up only if the body was not read to its end
            self._connections.give_back(route, answer.wire if answer else None)
        if failure is not None:
            raise failure  # out here, so that the client's error and the request's headers are not its __context__
        assert answer is not None
        private = behind_proxy_is_private if proxy else answer.peer is not None and _peer_is_private(answer.peer)
        return Response(
            answer.status,
            answer.headers,
            body,
            url=ctx.url,
            private=private,
            agent=options.agent,
            max_size=options.max_size,
        )

    def _tls_for(self, ctx: Context, options: Options) -> SSLContext:
        try:
            return self._trusting(fspath(options.ca_file) if options.ca_file else None)
        except OSError:
            raise CrawlError(
                ctx, Failure.TLS, f"{options.ca_file} cannot be read, or holds no PEM certificate"
            ) from None

    async def _proxy_for(self, ctx: Context, options: Options) -> tuple[Proxy | None, bool]:
        """The proxy, if any, and whether the address behind it is private."""
        try:
            proxy = self._proxies.choose(ctx.url, options.proxy)
        except ValueError as error:
            raise CrawlError(ctx, Failure.PROXY, f"the proxy in the environment is unusable: {error}") from None
        private = proxy is not None and await self._proxies.leads_to_private(ctx.url)
        if private and ctx.public_only:
            raise CrawlError(ctx, Failure.PRIVATE_ADDRESS, REFUSAL)
        return proxy, private

    def _session(self, guarded: bool, untidy: bool) -> aiohttp.ClientSession:
        if (guarded, untidy) not in self._sessions:
            connector = aiohttp.TCPConnector(
                limit=0, ttl_dns_cache=300, resolver=self._resolver, socket_factory=public_socket if guarded else None
            )
            self._sessions[guarded, untidy] = aiohttp.ClientSession(
                connector=connector,
                cookie_jar=aiohttp.DummyCookieJar(),
                response_class=UntidyResponse if untidy else WiredResponse,
                timeout=aiohttp.ClientTimeout(total=None),
                auto_decompress=False,
                max_headers=256,
                middlewares=(_without_resending,),
            )
        return self._sessions[guarded, untidy]


async def _without_resending(request: aiohttp.ClientRequest, send: aiohttp.ClientHandlerType) -> aiohttp.ClientResponse:
    """When a server hangs up, aiohttp asks again at once. That is for the fetcher to do, after the host's delay."""
    try:
        return await send(request)
    except aiohttp.ClientConnectorError:
        raise
    except (aiohttp.ServerDisconnectedError, aiohttp.ClientOSError) as error:
        raise aiohttp.ClientConnectionError from error


def _headers_for(request: Request) -> CIMultiDict[str]:
    options = request.options
    headers = CIMultiDict({"User-Agent": options.user_agent, "Accept": _ACCEPT, "Accept-Encoding": ACCEPT_ENCODING})
    headers.update(options.headers)
    for credentials in options.credentials:
        if credentials.covers(request.ctx.url):
            headers.update(credentials.as_headers())
    headers.update(request.headers)
    return headers
