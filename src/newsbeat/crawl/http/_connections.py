"""Where a request may connect: the limit on sockets, the guard on private addresses, and proxies."""

import asyncio
import socket
import ssl
from collections import OrderedDict
from typing import Any

import aiohttp
from aiohttp import ThreadedResolver
from aiohttp.abc import AbstractResolver
from aiohttp.connector import Connection

from newsbeat._clock import Clock
from newsbeat.crawl._context import Context
from newsbeat.crawl._credentials import Proxy, parse_proxy
from newsbeat.crawl._errors import CrawlError, Failure
from newsbeat.urls.addresses import host_of, is_numeric, is_private, origin_of, public_domain, same_domain

PRIVATE_ADDRESS_REASON = "a public page may not lead to a private address"

KEEP_ALIVE = 70.0  # seconds for which an idle connection is kept; nginx allows 75

_LOOKUP_TIMEOUT = 2.0
_LOOKUP_LIFETIME = 300.0
_MOST_LOOKUPS = 10_000


class TrackedResponse(aiohttp.ClientResponse):
    """Remembers its connection, which aiohttp forgets as soon as the last byte is in."""

    transport: asyncio.Transport | None = None
    tls: ssl.SSLObject | None = None
    peer: str | None = None

    async def start(self, connection: Connection) -> aiohttp.ClientResponse:
        self.transport = connection.transport
        self.tls = self.transport.get_extra_info("ssl_object") if self.transport else None
        name = self.transport.get_extra_info("peername") if self.transport else None
        self.peer = name[0] if name else None
        try:
            await super().start(connection)
        except (aiohttp.ServerDisconnectedError, aiohttp.ClientOSError) as error:
            # On these aiohttp would ask again at once. That is for the fetcher to do, after the host's delay.
            raise HungUpError from error
        if 300 <= self.status < 400 and "Sec-WebSocket-Key" in self.request_info.headers:
            raise aiohttp.ClientConnectionError  # aiohttp would follow; browsers do not
        return self


class HungUpError(aiohttp.ClientConnectionError):
    """The server closed the connection without a word of an answer."""


class StaleConnectionError(CrawlError):
    """What was kept from an earlier request, a connection or a TLS session, no longer works. A fresh one may."""


class ConnectionLimit:
    """Keeps the number of open sockets within a limit. aiohttp counts only those in use, not those kept alive."""

    def __init__(self, limit: int, clock: Clock) -> None:
        self._limit, self._clock = limit, clock
        self._slots = asyncio.Semaphore(limit)
        self._busy = 0
        # By what they lead to, oldest first, with the time of their last use.
        self._idle: OrderedDict[object, tuple[asyncio.Transport, float]] = OrderedDict()

    async def take(self, route: object) -> float | None:
        """Waits for room for one request, and makes it by closing the connections that have idled longest.

        Gives the seconds for which the route's connection has idled, if it has one.
        """
        await self._slots.acquire()
        self._busy += 1
        kept = self._idle.pop(route, None)
        while self._idle and self._busy + len(self._idle) > self._limit:
            self._idle.popitem(last=False)[1][0].abort()
        return None if kept is None or kept[0].is_closing() else self._clock.monotonic() - kept[1]

    def hang_up(self, route: object) -> None:
        if kept := self._idle.pop(route, None):
            kept[0].abort()

    def give_back(self, route: object, transport: asyncio.Transport | None) -> None:
        if transport is not None and not transport.is_closing():
            self._idle[route] = transport, self._clock.monotonic()
        self._busy -= 1
        self._slots.release()


class PrivateAddressError(OSError):
    pass


def public_socket(target: tuple[Any, ...]) -> socket.socket:
    """A socket for one `getaddrinfo` result.

    The check sits here because this is the address that will be connected to, whether it was written as a number or
    came from a name, and whatever the name resolves to next time.
    """
    family, kind, protocol, _, address = target
    if is_private(address[0]):
        raise PrivateAddressError(PRIVATE_ADDRESS_REASON)
    return socket.socket(family, kind, protocol)


class ProxyChooser:
    """Which proxy a request goes through, and whether the address behind it is private."""

    def __init__(self, resolver: AbstractResolver | None, clock: Clock) -> None:
        from urllib.request import getproxies_environment

        self._environment = getproxies_environment()
        self._resolver, self._clock = resolver, clock
        self._lookups: dict[str, tuple[bool | None, float]] = {}
        self._named: set[str] = set()  # hosts that do not resolve here, and that no public page led to

    def choose(self, url: str, given: str | None) -> Proxy | None:
        """`given` if it is set, else what http_proxy, https_proxy, all_proxy and no_proxy say."""
        if given is None and self._environment:
            from urllib.request import proxy_bypass_environment  # type: ignore[attr-defined]

            scheme, _, place = origin_of(url).partition("://")
            if not proxy_bypass_environment(place, self._environment):
                given = self._environment.get(scheme) or self._environment.get("all")
        return parse_proxy(given) if given else None

    async def leads_to_private(self, ctx: Context) -> bool:
        """Behind a proxy the connection tells nothing, so the name is looked up here. Raises CrawlError to guard."""
        host = host_of(ctx.url)
        private = is_private(host) or (not is_numeric(host) and await self._resolves_to_private(host))
        if private and ctx.public_only:
            raise CrawlError(ctx, Failure.PRIVATE_ADDRESS, PRIVATE_ADDRESS_REASON)
        if private is None and not ctx.public_only:
            self._named.add(host)
        elif private is None and await self._looks_internal(host):
            raise CrawlError(ctx, Failure.DNS, f"{host} is unknown here, and may be private behind the proxy")
        return bool(private)

    async def _looks_internal(self, host: str) -> bool:
        """For a name that does not resolve. Where its domain does not either, only the proxy may have public DNS."""
        if host in self._named or any(same_domain(host, each) for each in self._named):
            return False
        return (domain := public_domain(host)) is None or await self._resolves_to_private(domain) is not None

    async def _resolves_to_private(self, host: str) -> bool | None:
        """None if it does not resolve."""
        private, expires = self._lookups.get(host, (None, 0.0))
        if host not in self._lookups or expires <= self._clock.monotonic():
            private = await self._look_up(host)
            if len(self._lookups) >= _MOST_LOOKUPS:
                self._lookups.clear()
            self._lookups[host] = private, self._clock.monotonic() + _LOOKUP_LIFETIME
        return private

    async def _look_up(self, host: str) -> bool | None:
        try:
            async with asyncio.timeout(_LOOKUP_TIMEOUT):
                found = await (self._resolver or ThreadedResolver()).resolve(host, 0, socket.AF_UNSPEC)
        except (OSError, UnicodeError):
            return None
        return any(is_private(each["host"]) for each in found)
