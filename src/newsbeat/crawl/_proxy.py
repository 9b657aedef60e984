"""Which proxy a request goes through, and what lies behind it."""

import asyncio
import socket
from dataclasses import dataclass, field
from functools import lru_cache
from urllib.parse import unquote

from aiohttp import ThreadedResolver
from aiohttp.abc import AbstractResolver
from upa_url import URL

from newsbeat._clock import Clock
from newsbeat.crawl._credentials import basic_header
from newsbeat.urls.addresses import absolute, host_of, is_numeric, is_private, origin_of

_LOOKUP_PATIENCE = 2.0
_LOOKUP_LIFETIME = 300.0
_MOST_LOOKUPS = 10_000


@dataclass(frozen=True, slots=True)
class Proxy:
    origin: str
    headers: dict[str, str] = field(repr=False)


@lru_cache(64)
def parse_proxy(text: str) -> Proxy:
    """The password is kept apart from the address, which ends up in error messages."""
    whole = text if "://" in text else f"http://{text}"
    if (url := absolute(whole)) is None or len(url) > len(origin_of(url)) + 1:
        raise ValueError("a proxy must look like http://host:port or http://name:password@host:port")
    parsed = URL(whole)
    name, password = unquote(parsed.username), unquote(parsed.password)
    return Proxy(origin_of(url), {"Proxy-Authorization": basic_header(name, password)} if name or password else {})


class Proxies:
    def __init__(self, resolver: AbstractResolver | None, clock: Clock) -> None:
        from urllib.request import getproxies_environment

        self._environment = getproxies_environment()
        self._resolver, self._clock = resolver, clock
        self._lookups: dict[str, tuple[bool, float]] = {}

    def choose(self, url: str, given: str | None) -> Proxy | None:
        """`given` if it is set, else what http_proxy, https_proxy, all_proxy and no_proxy say."""
        if given is None and self._environment:
            from urllib.request import proxy_bypass_environment  # type: ignore[attr-defined]

            scheme, _, place = origin_of(url).partition("://")
            if not proxy_bypass_environment(place, self._environment):
                given = self._environment.get(scheme) or self._environment.get("all")
        return parse_proxy(given) if given else None

    async def leads_to_private(self, url: str) -> bool:
        """Behind a proxy the connection tells nothing, so the name is looked up here. If that fails, it is public."""
        host = host_of(url)
        if is_numeric(host) or is_private(host):
            return is_private(host)
        private, expires = self._lookups.get(host, (False, 0.0))
        if host not in self._lookups or expires <= self._clock.monotonic():
            private = await self._look_up(host)
            if len(self._lookups) >= _MOST_LOOKUPS:
                self._lookups.clear()
            self._lookups[host] = private, self._clock.monotonic() + _LOOKUP_LIFETIME
        return private

    async def _look_up(self, host: str) -> bool:
        try:
            async with asyncio.timeout(_LOOKUP_PATIENCE):
                found = await (self._resolver or ThreadedResolver()).resolve(host, 0, socket.AF_UNSPEC)
        except (OSError, UnicodeError):
            return False
        return any(is_private(each["host"]) for each in found)
