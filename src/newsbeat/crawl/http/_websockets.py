"""Whole messages over a WebSocket that libcurl has opened."""

from contextlib import suppress
from functools import partial

import pycurl

from newsbeat.crawl.http._connections import Connection, when_ready

_CHUNK = 1 << 16


class WebSocket:
    def __init__(self, connection: Connection, max_size: int) -> None:
        self._curl, self._max_size, self._is_closed = connection.curl, max_size, False

    async def receive(self) -> str | bytes | None:
        """None once it has ended, or for a message over the limit."""
        message = bytearray()
        with suppress(pycurl.error):
            while len(message) <= self._max_size and (received := await when_ready(self._next_chunk)):
                chunk, frame = received
                if frame.flags & pycurl.WS_CLOSE:
                    break
                if not frame.flags & (pycurl.WS_PING | pycurl.WS_PONG):
                    message += chunk
                    if not (frame.bytesleft or frame.flags & pycurl.WS_CONT or len(message) > self._max_size):
                        return message.decode(errors="replace") if frame.flags & pycurl.WS_TEXT else bytes(message)
        return None

    async def send(self, message: str | bytes) -> None:
        """A failure shows in `receive`."""
        kind = pycurl.WS_TEXT if isinstance(message, str) else pycurl.WS_BINARY
        unsent = message.encode(errors="replace") if isinstance(message, str) else message
        with suppress(pycurl.error):
            while unsent := unsent[await when_ready(partial(self._curl.ws_send, unsent, kind)) :]:
                pass

    def close(self) -> None:
        if not self._is_closed:
            self._is_closed = True
            with suppress(pycurl.error, BlockingIOError):
                self._curl.ws_close(1000)

    def _next_chunk(self) -> tuple[bytes, pycurl.WsFrame] | None:
        return None if self._is_closed else self._curl.ws_recv(_CHUNK)
