"""One HTTP exchange, with its cookies and its time limit. All of the crawler's network traffic passes through here."""

import asyncio
from collections.abc import AsyncIterator, Hashable, Sequence
from contextlib import asynccontextmanager
from functools import cache, lru_cache
from http.cookies import Morsel
from itertools import product
from os import fspath
from ssl import SSLContext
from typing import Any, cast

import aiohttp
from aiohttp import CookieJar
from aiohttp.abc import AbstractResolver
from multidict import CIMultiDict
from yarl import URL

from newsbeat._clock import Clock
from newsbeat.crawl._context import Context, Request
from newsbeat.crawl._credentials import Proxy
from newsbeat.crawl._errors import CrawlError, Failure
from newsbeat.crawl._options import SECRET_HEADERS, Options
from newsbeat.crawl._response import Response
from newsbeat.crawl.http._connections import (
    KEEP_ALIVE,
    ConnectionLimit,
    HungUpError,
    ProxyChooser,
    StaleConnectionError,
    TrackedResponse,
    public_socket,
)
from newsbeat.crawl.http._diagnosis import diagnose
from newsbeat.crawl.http._response_parsing import ACCEPT_ENCODING, Inflater, UntidyResponse, read_body
from newsbeat.crawl.http._tls import TlsSessions, offered_session, tls_context
from newsbeat.urls.addresses import host_of, is_private, origin_of, same_domain

_ACCEPT = "text/html,application/xhtml+xml,application/xml;q=0.9,*/*;q=0.8"
_SOCKET_TIMEOUT = aiohttp.ClientWSTimeout(ws_close=0.5)
_DNS_LIFETIME, _MOST_NAMES = 600, 20_000  # seconds, and names in the cache
_LONG_IDLE = 15.0  # seconds, after which a router on the way may have forgotten a connection without a word
_peer_is_private = lru_cache(4096)(is_private)


class Transport:
    def __init__(
        self, max_connections: int, resolver: AbstractResolver | None, clock: Clock, *, resume_tls: bool
    ) -> None:
        self._tls_sessions = TlsSessions(clock) if resume_tls else None
        self._proxies = ProxyChooser(resolver, clock)
        self._connections = ConnectionLimit(max_connections, clock)
        self._resolver, self._tls_context = resolver, cache(tls_context)
        self._cookies, self._inflater = _CookieJars(), Inflater()
        # Guarded requests have a pool of their own, or they could inherit a connection that was never checked.
        self._sessions: dict[tuple[bool, bool], aiohttp.ClientSession] = {}
        self._untidy: set[str] = set()  # origins that have sent a head which aiohttp refused

    async def close(self) -> None:
        for session in self._sessions.values():
            await session.close()
        await asyncio.sleep(0)  # transports close their sockets on the loop's next turn

    async def catch_up(self) -> None:
        await self._inflater.caught_up.wait()

    def hang_up(self, origin: str) -> None:
        """Closes the idle connections that go straight to it."""
        for guarded, untidy in product((False, True), repeat=2):
            self._connections.hang_up((origin, guarded, untidy, None))

    async def send(self, request: Request) -> Response:
        ctx, options = request.ctx, request.options
        proxy, behind_proxy_is_private = await self._proxy_for(ctx, options)
        # With a proxy, the connection goes to the proxy, which may well be private.
        guarded = ctx.public_only and proxy is None
        origin = origin_of(ctx.url)
        untidy = origin in self._untidy
        route = (origin, guarded, untidy, proxy and proxy.origin)
        url = _as_yarl(ctx.url, origin)
        extras = self._arguments(request, url, proxy)
        answer: TrackedResponse | None = None
        failure = None
        # Through a proxy there may be two handshakes, and a session must never be offered to the wrong end.
        tls_sessions = self._tls_sessions if proxy is None and "ssl" in extras else None
        tls_key = (origin, guarded, extras.get("ssl"))
        idled = await self._connections.take(route)
        is_open = idled is not None
        resumed = tls_sessions.take(tls_key) if tls_sessions and not is_open else None
        offered_session.set(resumed and resumed.session)
        try:
            async with asyncio.timeout(options.timeout):
                exchange = self._session(guarded, untidy).request(
                    request.method,
                    url,
                    data=request.body,
                    allow_redirects=False,
                    max_line_size=options.max_header,
                    max_field_size=options.max_header,
                    **extras,
                )
                answer = cast(TrackedResponse, await exchange)
                if tls_sessions and answer.tls and not is_open:
                    tls_sessions.keep(tls_key, answer.tls, resumed)
                headers = answer.headers
                if "Set-Cookie" in headers:
                    self._cookies.keep(request, url, headers.getall("Set-Cookie"))
                if proxy is not None and answer.status == 407:
                    raise CrawlError(ctx, Failure.PROXY, "the proxy answered 407: it wants a name and a password")
                packed = await read_body(answer, request)
        except (aiohttp.ClientError, OSError, ValueError) as error:
            failure = diagnose(error, ctx, options.timeout)
            if type(error) is aiohttp.ClientResponseError:
                self._untidy.add(origin)
            if failure.kind in (Failure.CONNECT, Failure.TLS, Failure.TIMEOUT):  # the host may have moved
                self._forget_address(url)
            unheard = answer is None and failure.kind is Failure.TIMEOUT and (idled or 0) > _LONG_IDLE
            if unheard or (is_open and isinstance(error, HungUpError)) or (resumed and failure.kind is Failure.TLS):
                failure = StaleConnectionError(ctx, failure.kind, failure.reason, cause=failure.cause)
        finally:
            offered_session.set(None)
            if answer is not None:
                answer.close()  # hangs up only if the body was not read to its end
            self._connections.give_back(route, answer.transport if answer else None)
        if failure is not None:
            raise failure  # out here, so that the client's error and the request's headers are not its __context__
        assert answer is not None
        body = await self._inflater.inflate(packed, answer, request)
        private = behind_proxy_is_private if proxy else answer.peer is not None and _peer_is_private(answer.peer)
        return Response(
            answer.status,
            headers,
            body,
            url=ctx.url,
            private=private,
            agent=options.agent,
            max_size=options.max_size,
        )

    @asynccontextmanager
    async def connect(
        self, request: Request, protocols: Sequence[str]
    ) -> AsyncIterator[aiohttp.ClientWebSocketResponse]:
        """A WebSocket to the request's http(s) address, by the same way as any request."""
        ctx, options = request.ctx, request.options
        proxy, _ = await self._proxy_for(ctx, options)
        url, session = URL(ctx.url, encoded=True), self._session(ctx.public_only and proxy is None, False)
        extras, socket = self._arguments(request, url, proxy), None
        try:
            async with asyncio.timeout(options.timeout):
                socket = await session.ws_connect(
                    url, protocols=protocols, max_msg_size=options.max_size, timeout=_SOCKET_TIMEOUT, **extras
                )
        except (aiohttp.ClientError, OSError, ValueError) as error:
            failure = diagnose(error, ctx, options.timeout)
        if socket is None:
            raise failure
        async with socket:
            yield socket

    def cookies_of_site(self, request: Request) -> list[tuple[Morsel[str], bool]]:
        """Those for the registrable domain of its address, and whether each is for one host only."""
        host = host_of(request.ctx.url)
        return [
            (each, (each["domain"], each["path"].rstrip("/"), each.key) in jar.host_only_cookies)
            for jar in self._cookies.of(request)
            for each in jar
            if each["domain"] and same_domain(host, each["domain"])
        ]

    def _arguments(self, request: Request, url: URL, proxy: Proxy | None) -> dict[str, Any]:
        """The headers, the proxy and the TLS settings, as aiohttp takes them."""
        headers, secure = _headers_for(request), request.ctx.url.startswith("https:")
        extras: dict[str, Any] = {"headers": headers}
        if cookies := self._cookies.header(request, url, headers.get("Cookie", "")):
            headers["Cookie"] = cookies
        if proxy is not None:
            extras["proxy"] = URL(proxy.origin)
            if secure:  # what goes through the tunnel is for the site's eyes
                extras["proxy_headers"] = proxy.headers
            else:
                headers.update(proxy.headers)
        if secure or (proxy is not None and proxy.origin.startswith("https:")):
            extras["ssl"] = self._tls_for(request.ctx, request.options)
        return extras

    def _forget_address(self, url: URL) -> None:
        for session in self._sessions.values():
            if isinstance(session.connector, aiohttp.TCPConnector):
                session.connector.clear_dns_cache(url.raw_host, url.port)

    def _tls_for(self, ctx: Context, options: Options) -> SSLContext:
        try:
            return self._tls_context(fspath(options.ca_file) if options.ca_file else None)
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
        return proxy, proxy is not None and await self._proxies.leads_to_private(ctx)

    def _session(self, guarded: bool, untidy: bool) -> aiohttp.ClientSession:
        if (guarded, untidy) not in self._sessions:
            connector = aiohttp.TCPConnector(
                limit=0,
                keepalive_timeout=KEEP_ALIVE,
                ttl_dns_cache=_DNS_LIFETIME,
                dns_cache_max_size=_MOST_NAMES,
                resolver=self._resolver,
                socket_factory=public_socket if guarded else None,
            )
            self._sessions[guarded, untidy] = aiohttp.ClientSession(
                connector=connector,
                cookie_jar=aiohttp.DummyCookieJar(),
                response_class=UntidyResponse if untidy else TrackedResponse,
                timeout=aiohttp.ClientTimeout(total=None),
                auto_decompress=False,
                max_headers=256,
            )
        return self._sessions[guarded, untidy]


def _as_yarl(url: str, origin: str) -> URL:
    """A resolved address need not be parsed again."""
    scheme, _, authority = origin.partition("://")
    path, _, query = url[len(origin) :].partition("?")
    return URL.build(scheme=scheme, authority=authority, path=path, query_string=query, encoded=True)


def _headers_for(request: Request) -> CIMultiDict[str]:
    options = request.options
    headers = _usual_headers(options.user_agent).copy()
    headers.update(options.headers)
    for credentials in options.credentials:
        if credentials.covers(request.ctx.url):
            headers.update(credentials.as_headers())
    for name, value in request.headers.items():
        if not (request.for_page and name == "cookie"):  # a page's cookies are added to the user's own
            headers[name] = value
    return headers


@lru_cache(64)
def _usual_headers(user_agent: str) -> CIMultiDict[str]:
    return CIMultiDict({"User-Agent": user_agent, "Accept": _ACCEPT, "Accept-Encoding": ACCEPT_ENCODING})


def identity_of(request: Request) -> Hashable:
    """Who asks: the name of the jar, and the secrets that a server could answer with a session."""
    options = request.options
    # A login may pass through any host, so its session does not depend on the address.
    if logins := frozenset(each.secrets for each in options.credentials if each.login):
        return options.cookie_jar, logins
    host = host_of(request.ctx.url)
    given = frozenset(each.secrets for each in options.credentials if same_domain(host_of(each.url), host))
    headers = frozenset(pair for pair in request.headers.items() if pair[0].lower() in SECRET_HEADERS)
    return options.cookie_jar, given, headers


class _CookieJars:
    """A jar for each identity, so that one's session is never sent for another. It is made for its first cookie."""

    def __init__(self) -> None:
        self._jars: dict[Hashable, CookieJar] = {}

    def of(self, request: Request) -> list[CookieJar]:
        own = self._jars.get(identity_of(request)) if self._jars else None
        return [jar for jar in (own, request.jar) if jar is not None]

    def header(self, request: Request, url: URL, given: str) -> str:
        """The Cookie header. A cookie in `given`, the user's own header, beats the server's of that name."""
        if request.for_page:
            pairs = request.headers.get("cookie", "").split("; ")
        elif not self._jars and request.jar is None:
            return given
        else:
            found = {name: each for jar in self.of(request) for name, each in jar.filter_cookies(url).items()}
            pairs = [f"{name}={each.coded_value}" for name, each in found.items()]
        taken = {pair.partition("=")[0].strip() for pair in given.split(";")}
        kept = [pair for pair in pairs if pair and pair.partition("=")[0] not in taken]
        return "; ".join([given, *kept] if given else kept)

    def keep(self, request: Request, url: URL, set_cookies: Sequence[str]) -> None:
        if request.for_page:
            return
        identity = identity_of(request)
        if request.jar is None and identity not in self._jars:
            self._jars[identity] = new_jar()
        jar = self._jars[identity] if request.jar is None else request.jar
        jar.update_cookies_from_headers(set_cookies, url)


def new_jar() -> CookieJar:
    return CookieJar(unsafe=True, quote_cookie=False)  # "unsafe" admits numeric hosts
