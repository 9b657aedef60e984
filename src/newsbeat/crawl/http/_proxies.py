"""Which proxy a request goes through, and the guard on private addresses behind it."""

import asyncio
import os

from newsbeat._clock import Clock
from newsbeat.crawl._context import Context
from newsbeat.crawl._credentials import Proxy, parse_proxy
from newsbeat.crawl._errors import PRIVATE_ADDRESS_REASON, CrawlError, Failure
from newsbeat.crawl.http._dns import Resolver, look_up
from newsbeat.urls.addresses import host_of, is_numeric, is_private, origin_of, public_domain, same_domain

_LOOKUP_TIMEOUT = 2.0
_LOOKUP_LIFETIME = 300.0
_MOST_LOOKUPS = 10_000


class ProxyChooser:
    def __init__(self, resolver: Resolver | None, clock: Clock) -> None:
        self._environment: dict[str, str] = {}
        if any(name.lower().endswith("_proxy") for name in os.environ):  # urllib.request is slow to import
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
                found = await look_up(self._resolver, host, 0)
        except (OSError, UnicodeError):
            return None
        return any(map(is_private, found.addresses))
