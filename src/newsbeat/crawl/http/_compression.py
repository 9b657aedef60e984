"""Undoes a body's compression, within a limit and a few bodies at a time."""

import asyncio
import io
from collections.abc import Callable

from isal import isal_zlib

ACCEPT_ENCODING = "gzip, deflate, br, zstd"

_GZIP_MAGIC = b"\x1f\x8b"
_BYTES_A_TURN = 2 << 20
_WOKEN_A_TURN = 24  # of the answers that wait; those for which the bytes do not suffice try again in the next


class Inflater:
    """Hands out only so many bytes in one turn of the loop.

    A caller parses its page at once, and lets go of it a turn or two later. Hundreds of answers may come in together,
    and they wait here while they are still small. No turn waits for the network, so a slow host holds up nobody.
    """

    def __init__(self) -> None:
        self._queue = asyncio.Semaphore(_WOKEN_A_TURN)
        self._handed_out = 0
        self._waiting, self.caught_up = 0, asyncio.Event()
        self.caught_up.set()

    async def in_turn(self, take_body: Callable[[], bytes]) -> bytes:
        if not self._waiting and self._handed_out <= _BYTES_A_TURN:
            return self._hand_out(take_body())
        self._waiting += 1
        self.caught_up.clear()
        try:
            async with self._queue:
                while self._handed_out > _BYTES_A_TURN:  # noqa: ASYNC110 (the next turn is what it waits for)
                    await asyncio.sleep(0)
                return self._hand_out(take_body())
        finally:
            self._waiting -= 1
            if not self._waiting:
                self.caught_up.set()

    def _hand_out(self, body: bytes) -> bytes:
        self._handed_out += len(body)
        if self._handed_out > _BYTES_A_TURN:
            asyncio.get_running_loop().call_soon(self._begin_turn)
        return body

    def _begin_turn(self) -> None:
        self._handed_out = 0


class DamagedError(ValueError):
    """The compressed stream is corrupt or ends early."""


def inflate(data: bytes, content_encoding: str, limit: int) -> bytes:
    """Undoes Content-Encoding. Of a body longer than `limit` it gives just the beginning, still longer than `limit`."""
    for coding in reversed(content_encoding.lower().split(",")):
        # Servers put all sorts in this header ("UTF-8", "none"), and mean nothing by it.
        if data and (undo := _CODINGS.get(coding.strip())):
            data = undo(data, limit + 1)
            if len(data) > limit:
                break
    return data


def _gzip(data: bytes, most: int) -> bytes:
    if not data.startswith(_GZIP_MAGIC):
        return data  # labelled, but never compressed
    members: list[bytes] = []
    while data.startswith(_GZIP_MAGIC) and most > 0 and len(members) < 1000:
        member, data = _zlib(data, most, 31)
        members.append(member)
        most -= len(member)
    return b"".join(members)


def _deflate(data: bytes, most: int) -> bytes:
    wrapped = data[0] & 0x0F == 8 and int.from_bytes(data[:2]) % 31 == 0  # RFC 9110 wants zlib; some send it bare
    return _zlib(data, most, 15 if wrapped else -15)[0]


def _zlib(data: bytes, most: int, window: int) -> tuple[bytes, bytes]:
    stream = isal_zlib.decompressobj(window)
    try:
        plain = stream.decompress(data, most)
    except isal_zlib.error as error:  # type: ignore[misc]  # the stub calls the class an instance
        raise DamagedError from error
    if len(plain) < most and not stream.eof:
        raise DamagedError
    return plain, stream.unused_data


def _brotli(data: bytes, most: int) -> bytes:
    import brotli

    stream = brotli.Decompressor()
    try:
        plain: bytes = stream.process(data, output_buffer_limit=most)
    except brotli.error as error:
        raise DamagedError from error
    if len(plain) < most and not stream.is_finished():
        raise DamagedError
    return plain


def _zstd(data: bytes, most: int) -> bytes:
    import zstandard

    decoder = zstandard.ZstdDecompressor(max_window_size=8 << 20)  # RFC 9659
    try:
        plain = decoder.stream_reader(io.BytesIO(data), read_across_frames=True).read(most)
        # The reader does not tell a cut frame from a whole one. By now the size is known to be safe.
        while data and len(plain) < most:
            frame = decoder.decompressobj()
            frame.decompress(data)
            if not frame.eof:
                raise DamagedError
            data = frame.unused_data
    except zstandard.ZstdError as error:
        raise DamagedError from error
    return plain


_CODINGS = {"gzip": _gzip, "x-gzip": _gzip, "deflate": _deflate, "br": _brotli, "zstd": _zstd}
