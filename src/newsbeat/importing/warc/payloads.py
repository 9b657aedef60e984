"""Undoes the codings of a recorded body. Some tools have undone them already, and left the headers as they were."""

import re
from contextlib import suppress

import zstandard
from isal import isal_zlib

from newsbeat.crawl import Response
from newsbeat.importing.captures import Capture
from newsbeat.importing.warc.streams import GZIP, ZSTD

_CHUNK = re.compile(rb"(?:\r?\n)?([0-9a-fA-F]{1,8})[ \t]*(?:;[^\r\n]*)?\r?\n").match
_IS_PLAIN = re.compile(rb"(?:\xef\xbb\xbf)?\s*(?:<[!?a-zA-Z][ -~\s]{8}|%PDF-)").match


def response_of(capture: Capture, limit: int) -> tuple[Response, bool]:
    """And whether the body is known to be cut. One that is longer than `limit` is given only a little beyond it."""
    headers, body, is_whole = dict(capture.headers), capture.body, True
    codings = f"{headers.get('content-encoding', '')},{headers.get('transfer-encoding', '')}".lower().split(",")
    if "chunked" in codings[-1] and _CHUNK(body):
        body, is_whole = _unchunked(body)
    elif (length := headers.get("content-length", "")).isdecimal() and len(length) < 18:
        is_whole = len(body) >= int(length)
    for coding in reversed(codings):
        if len(body) <= limit and not _IS_PLAIN(body) and (plain := _decoded(body, coding.strip(), limit + 1)):
            body, is_whole = plain[0], is_whole and plain[1]
    return Response(200, capture.headers, body, url=capture.url, max_size=limit), capture.is_cut or not is_whole


def _unchunked(body: bytes) -> tuple[bytes, bool]:
    chunks, at = list[bytes](), 0
    while found := _CHUNK(body, at):
        if not (size := int(found[1], 16)):
            return b"".join(chunks), True
        at = found.end() + size
        chunks.append(body[found.end() : at])
    return b"".join(chunks), False


def _decoded(data: bytes, coding: str, most: int) -> tuple[bytes, bool] | None:
    """And whether it ended as it should. None if it is in no such coding."""
    if data.startswith(GZIP) or (coding == "deflate" and len(data) > 1):
        wrapped = data[0] & 0x0F == 8 and int.from_bytes(data[:2]) % 31 == 0
        stream = isal_zlib.decompressobj(31 if data.startswith(GZIP) else 15 if wrapped else -15)
        with suppress(isal_zlib.error):  # type: ignore[arg-type]  # the stub calls the class an instance
            return stream.decompress(data, most), stream.eof
    elif data.startswith(ZSTD):
        with suppress(zstandard.ZstdError):  # it does not tell a cut frame from a whole one; the page's end will
            reader = zstandard.ZstdDecompressor(max_window_size=8 << 20).stream_reader(data, read_across_frames=True)
            return reader.read(most), True
    elif coding == "br":
        import brotli

        with suppress(brotli.error):
            decoder = brotli.Decompressor()
            return decoder.process(data, output_buffer_limit=most), decoder.is_finished()
    return None
