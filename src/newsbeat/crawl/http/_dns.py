"""Looks names up, and remembers their addresses."""

import asyncio
import socket
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple, Protocol

from newsbeat._clock import Clock
from newsbeat.urls.addresses import host_of, port_of

_LIFETIME, _MOST_NAMES = 600.0, 20_000  # seconds, and names in the cache


class Resolver(Protocol):
    async def resolve(self, host: str, port: int, family: socket.AddressFamily) -> Sequence[Mapping[str, Any]]:
        """The "host" and the "port" of each address. Raises OSError."""


class Endpoint(NamedTuple):
    addresses: list[str]
    port: int


async def look_up(resolver: Resolver | None, host: str, port: int) -> Endpoint:
    """Raises OSError, or UnicodeError for what can be no name."""
    if resolver is None:
        flags = 0 if host == "localhost" else socket.AI_ADDRCONFIG  # with it, a machine that is offline finds nothing
        known = await asyncio.get_running_loop().getaddrinfo(host, port, type=socket.SOCK_STREAM, flags=flags)
        return Endpoint([str(address[0]) for *_, address in known], port)
    if not (found := await resolver.resolve(host, port, socket.AF_UNSPEC)):
        raise socket.gaierror(socket.EAI_NONAME, "it has no address")
    return Endpoint([each["host"] for each in found], found[0]["port"])


class DnsCache:
    def __init__(self, resolver: Resolver | None, clock: Clock) -> None:
        self._resolver, self._clock = resolver, clock
        self._known: dict[str, tuple[Endpoint, float]] = {}  # by origin, oldest first, with when each expires

    async def endpoint_of(self, origin: str) -> Endpoint:
        """Raises as `look_up` does."""
        if (known := self._known.get(origin)) and known[1] > self._clock.monotonic():
            return known[0]
        endpoint = await look_up(self._resolver, host_of(f"{origin}/"), port_of(origin))
        self.forget(origin)
        if len(self._known) >= _MOST_NAMES:
            self.forget(next(iter(self._known)))
        self._known[origin] = endpoint, self._clock.monotonic() + _LIFETIME
        return endpoint

    def forget(self, origin: str) -> None:
        self._known.pop(origin, None)
