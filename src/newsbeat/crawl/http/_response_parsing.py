"""Reads a response from its connection: a head that aiohttp refuses, and a compressed body within the limits."""

import asyncio
import io
import re
from collections.abc import Awaitable, Callable, Sequence
from contextlib import suppress

import aiohttp
from aiohttp import ClientResponse
from aiohttp.connector import Connection
from isal import isal_zlib

from newsbeat.crawl._context import Request
from newsbeat.crawl._errors import CrawlError, Failure
from newsbeat.crawl._response import media_type
from newsbeat.crawl.http._connections import TrackedResponse

_END_OF_HEAD = re.compile(rb"\r?\n\r?\n")
_FOLD = re.compile(rb"\r?\n[ \t]+")
_FIELD = re.compile(rb"([\w!#$%&'*+.^`|~-]++)[ \t]*+:[ \t]*+([^\x00-\x08\x0a-\x1f\x7f]*+)").fullmatch
_LONGEST_HEAD = 1 << 18  # bytes; a longer one is left to the parser and its limits

_BYTES_A_TURN = 2 << 20
_WOKEN_A_TURN = 24  # of the answers that wait; those for which the bytes do not suffice try again in the next
_MAX_ERROR_BODY = 256 * 1024
_OPENING, _PACKED_OPENING = 1024, 256 * 1024  # bytes; a compressed block must be whole to be read
_TEXT_ENDINGS = ("xml", "json", "javascript", "html")
_FILE_TYPES = (
    "image/",
    "audio/",
    "video/",
    "font/",
    "application/font",
    "application/x-font",
    "application/pdf",
    "application/zip",
)
_EVENT_GAP, _EVENTS_FOR = 1.0, 3.0  # seconds

ACCEPT_ENCODING = "gzip, deflate, br, zstd"
_GZIP_MAGIC = b"\x1f\x8b"


def tidy_head(head: bytes) -> bytes:
    """Less the lines that are no header or repeat one, and less a length that chunks override (RFC 9112 6.3)."""
    status, *lines = _FOLD.sub(b" ", head).splitlines() or [b""]
    fields = dict.fromkeys((found[1].lower(), found[2].rstrip()) for found in map(_FIELD, lines) if found)
    chunked = any(name == b"transfer-encoding" for name, _ in fields)
    kept = [name + b": " + value for name, value in fields if not (chunked and name == b"content-length")]
    return b"\r\n".join([status, *kept])


class _HeadTidier(asyncio.Protocol):
    """Stands between the socket and the client until the head is in."""

    def __init__(self, transport: asyncio.Transport, client: asyncio.Protocol) -> None:
        self._transport, self._client, self._held = transport, client, b""

    def data_received(self, data: bytes) -> None:
        self._held += data
        end = _END_OF_HEAD.search(self._held, max(len(self._held) - len(data) - 3, 0))
        if end or len(self._held) > _LONGEST_HEAD:
            self._transport.set_protocol(self._client)
            whole = tidy_head(self._held[: end.start()]) + b"\r\n\r\n" + self._held[end.end() :] if end else self._held
            self._client.data_received(whole)

    def resume_writing(self) -> None:
        self._client.resume_writing()

    def pause_writing(self) -> None:
        self._client.pause_writing()

    def connection_lost(self, exc: Exception | None) -> None:
        self._client.connection_lost(exc)


class UntidyResponse(TrackedResponse):
    """For a server whose headers browsers accept and aiohttp refuses."""

    async def start(self, connection: Connection) -> aiohttp.ClientResponse:
        if connection.transport is not None and connection.protocol is not None:
            connection.transport.set_protocol(_HeadTidier(connection.transport, connection.protocol))
        return await super().start(connection)


def _limits(answer: ClientResponse, request: Request) -> tuple[int, bool]:
    """The most bytes of its body, and whether a longer one is refused rather than cut."""
    if 200 <= answer.status < 300:
        return request.options.max_size, not request.for_robots
    return min(request.options.max_size, _MAX_ERROR_BODY), False


def _too_large(request: Request) -> CrawlError:
    reason = f"it is larger than the limit of {request.options.max_size:,} bytes"
    return CrawlError(request.ctx, Failure.TOO_LARGE, reason)


async def read_body(answer: ClientResponse, request: Request) -> bytes:
    """As it came, for `Inflater.inflate`."""
    ctx, options = request.ctx, request.options
    if answer.method == "HEAD":
        return b""
    limit, whole = _limits(answer, request)
    kind = media_type(answer.headers)
    if whole and request.for_page and _is_file(kind, answer):
        raise CrawlError(ctx, Failure.BINARY, f"it is {kind}, not text")
    read = _first_events(answer) if request.for_page and kind == "text/event-stream" else answer.content.readany
    chunks, size = [], 0
    if whole and not (options.binary or request.for_page) and kind and not _is_text(kind):
        if (opening := await _opening_with(options.signatures, answer)) is None:
            raise CrawlError(ctx, Failure.BINARY, f"it is {kind}, not text")
        chunks, size = [opening], len(opening)
    if whole and (answer.content_length or 0) > limit:
        raise _too_large(request)
    while size <= limit and (chunk := await read()):
        chunks.append(chunk)
        size += len(chunk)
    if whole and size > limit:
        raise _too_large(request)
    return b"".join(chunks)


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

    async def inflate(self, packed: bytes, answer: ClientResponse, request: Request) -> bytes:
        if not packed:
            return packed
        if not self._waiting and self._handed_out <= _BYTES_A_TURN:
            return self._hand_out(packed, answer, request)
        self._waiting += 1
        self.caught_up.clear()
        try:
            async with self._queue:
                while self._handed_out > _BYTES_A_TURN:  # noqa: ASYNC110 (the next turn is what it waits for)
                    await asyncio.sleep(0)
                return self._hand_out(packed, answer, request)
        finally:
            self._waiting -= 1
            if not self._waiting:
                self.caught_up.set()

    def _hand_out(self, packed: bytes, answer: ClientResponse, request: Request) -> bytes:
        body = _inflate_within_limits(packed, answer, request)
        self._handed_out += len(body)
        if self._handed_out > _BYTES_A_TURN:
            asyncio.get_running_loop().call_soon(self._begin_turn)
        return body

    def _begin_turn(self) -> None:
        self._handed_out = 0


def _inflate_within_limits(packed: bytes, answer: ClientResponse, request: Request) -> bytes:
    limit, whole = _limits(answer, request)
    try:
        body = _inflate(packed, ",".join(answer.headers.getall("Content-Encoding", ())), limit)
    except _DamagedError:
        if 200 <= answer.status < 300 and len(packed) <= limit:
            raise CrawlError(request.ctx, Failure.BROKEN, "the compressed body is damaged or cut short") from None
        body = b""
    if whole and len(body) > limit:
        raise _too_large(request)
    return body[:limit]


def _is_text(kind: str) -> bool:
    return kind.startswith("text/") or kind.endswith(_TEXT_ENDINGS)


def _is_file(kind: str, answer: ClientResponse) -> bool:
    """A page's data may be binary, as WebAssembly is, and some APIs call their JSON an attachment."""
    is_download = answer.headers.get("Content-Disposition", "").lower().startswith("attachment")
    return kind.startswith(_FILE_TYPES) or (is_download and not _is_text(kind))


def _first_events(answer: ClientResponse) -> Callable[[], Awaitable[bytes]]:
    """Reads an endless stream until it falls silent, since the browser can only be given a whole body."""
    end: float | None = None

    async def read() -> bytes:
        nonlocal end
        now = asyncio.get_running_loop().time()
        with suppress(TimeoutError):
            async with asyncio.timeout_at(end and min(end, now + _EVENT_GAP)):
                chunk = await answer.content.readany()
                if end is None and b"data" in chunk:
                    end = asyncio.get_running_loop().time() + _EVENTS_FOR
                return chunk
        return b""

    return read


async def _opening_with(signatures: Sequence[bytes], answer: ClientResponse) -> bytes | None:
    """The first bytes as they came, if they hold a signature. An empty body is no file."""
    if not signatures:
        return None
    opening, coding = b"", ",".join(answer.headers.getall("Content-Encoding", ()))
    while len(opening) < (_PACKED_OPENING if coding else _OPENING) and (chunk := await answer.content.readany()):
        opening += chunk
    with suppress(_DamagedError):
        plain = _inflate(opening, coding, _OPENING)[:_OPENING]
        if any(each in plain for each in signatures):
            return opening
    return None if opening else b""


class _DamagedError(ValueError):
    """The compressed stream is corrupt or ends early."""


def _inflate(data: bytes, content_encoding: str, limit: int) -> bytes:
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
        raise _DamagedError from error
    if len(plain) < most and not stream.eof:
        raise _DamagedError
    return plain, stream.unused_data


def _brotli(data: bytes, most: int) -> bytes:
    import brotli

    stream = brotli.Decompressor()
    try:
        plain: bytes = stream.process(data, output_buffer_limit=most)
    except brotli.error as error:
        raise _DamagedError from error
    if len(plain) < most and not stream.is_finished():
        raise _DamagedError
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
                raise _DamagedError
            data = frame.unused_data
    except zstandard.ZstdError as error:
        raise _DamagedError from error
    return plain


_CODINGS = {"gzip": _gzip, "x-gzip": _gzip, "deflate": _deflate, "br": _brotli, "zstd": _zstd}
