"""Reads the responses of servers whose headers browsers accept and aiohttp refuses."""

import asyncio
import re

import aiohttp
from aiohttp.connector import Connection

from newsbeat.crawl._connections import WiredResponse

_END = re.compile(rb"\r?\n\r?\n")
_FOLD = re.compile(rb"\r?\n[ \t]+")
_FIELD = re.compile(rb"([\w!#$%&'*+.^`|~-]++)[ \t]*+:[ \t]*+([^\x00-\x08\x0a-\x1f\x7f]*+)").fullmatch
_LONGEST_HEAD = 1 << 18  # bytes; a longer one is left to the parser and its limits


def tidied(head: bytes) -> bytes:
    """Less the lines that are no header or repeat one, and less a length that chunks override (RFC 9112 6.3)."""
    status, *lines = _FOLD.sub(b" ", head).splitlines() or [b""]
    fields = dict.fromkeys((found[1].lower(), found[2].rstrip()) for found in map(_FIELD, lines) if found)
    chunked = any(name == b"transfer-encoding" for name, _ in fields)
    kept = [name + b": " + value for name, value in fields if not (chunked and name == b"content-length")]
    return b"\r\n".join([status, *kept])


class _HeadTidier(asyncio.Protocol):
    """Stands between the socket and the client until the head is in."""

    def __init__(self, wire: asyncio.Transport, client: asyncio.Protocol) -> None:
        self._wire, self._client, self._held = wire, client, b""

    def data_received(self, data: bytes) -> None:
        self._held += data
        end = _END.search(self._held, max(len(self._held) - len(data) - 3, 0))
        if end or len(self._held) > _LONGEST_HEAD:
            self._wire.set_protocol(self._client)
            whole = tidied(self._held[: end.start()]) + b"\r\n\r\n" + self._held[end.end() :] if end else self._held
            self._client.data_received(whole)

    def resume_writing(self) -> None:
        self._client.resume_writing()

    def pause_writing(self) -> None:
        self._client.pause_writing()

    def connection_lost(self, exc: Exception | None) -> None:
        self._client.connection_lost(exc)


class UntidyResponse(WiredResponse):
    async def start(self, connection: Connection) -> aiohttp.ClientResponse:
        if connection.transport is not None and connection.protocol is not None:
            connection.transport.set_protocol(_HeadTidier(connection.transport, connection.protocol))
        return await super().start(connection)
