"""Where `crawl` writes its pages, as JSON Lines or WARC, so that a crawl that was killed can be resumed."""

import io
import json
import os
import re
import shutil
import sys
from collections.abc import Iterable, Iterator
from contextlib import suppress
from http.client import responses
from itertools import count, islice
from pathlib import Path
from typing import Any, BinaryIO, Protocol, cast

import msgspec
from isal import igzip, isal_zlib

from newsbeat._clock import Clock
from newsbeat._version import __version__
from newsbeat.crawl import Context, Response
from newsbeat.errors import UsageError
from newsbeat.text.sanitize import UNSAFE_IN_JSON, with_escapes

_UNSAVED = 200  # records that the frontier may not have heard of at a kill: twice the requests that can be in flight

_JSON_START = b'{"url": '

# The body is stored unpacked, so the first three would be untrue. A cookie may be the key to a login.
_HEADERS_LEFT_OUT = ("content-encoding", "transfer-encoding", "content-length", "set-cookie")
_GZIP_MEMBER = b"\x1f\x8b\x08"
_WARC_TARGET = re.compile(rb"^WARC-Target-URI: (\S+)", re.M)
_FOLLOWED = "Newsbeat-Followed-By"  # marks a response that is not a whole page without the next record
_CHUNK = 1 << 16


class Format(Protocol):
    def header(self) -> bytes:
        """What a new file begins with."""

    def record(self, ctx: Context, page: Response) -> bytes: ...

    def backwards(self, data: bytes) -> Iterator[tuple[int, str | None]]:
        """The whole records in a file's data, last first: where each ends, and its page's address.

        Gives none for a file of another kind, and (0, None) for one that holds just a torn first record.
        """


class Output:
    """Each record is written at once and whole, before its page counts as done."""

    def __init__(
        self, stream: BinaryIO, form: Format, written_last: Iterable[str | None] = (), replaces: Path | None = None
    ) -> None:
        """`replaces` is an earlier output, whose place this one takes if the crawl ends well."""
        self.replaces, self._is_empty = replaces, True
        self._stream, self._form, self._written_last = stream, form, set(written_last)
        self._failure: OSError | None = None

    def write(self, ctx: Context, page: Response) -> None:
        if ctx.url in self._written_last:  # a kill came between its record and its leaving the frontier
            return
        if self._failure is not None:  # nothing may follow a torn record: only the last one can be cut off
            raise self._failure
        try:
            self._stream.write(self._form.record(ctx, page))
            self._stream.flush()
            self._is_empty = False
        except OSError as error:
            error.filename = None if self._stream is sys.stdout.buffer else self._stream.name
            self._failure = error
            raise

    def close(self) -> None:
        if self._stream is not sys.stdout.buffer:
            with suppress(*([OSError] if self._failure else [])):  # it would only fail again, without the file's name
                self._stream.close()

    def settle(self, *, complete: bool) -> str | None:
        """Once it is closed. If the earlier output stays, this gives a sentence that says so."""
        if self.replaces is None:
            return None
        own = Path(self._stream.name)
        if self._is_empty:
            own.unlink()
            return f"No page was written, so {self.replaces} was left as it is."
        if not complete:
            return f"The crawl is incomplete, so {self.replaces} was left as it is. The new pages are in {own}."
        with own.open("ab") as stream:
            os.fsync(stream.fileno())
        target = self.replaces.resolve()
        shutil.copymode(target, own)
        own.replace(target)
        return None


def open_output(path: Path | None, form: Format, *, append: bool, resumed: bool) -> Output:
    """Before appending, it cuts off a record that a kill left half written."""
    if path is None:
        return Output(sys.stdout.buffer, form)
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        is_taken = path.is_file() and path.stat().st_size > 0
        written_last = _cut_torn_record(path, form) if append and is_taken else []
        replaces = path if is_taken and not append else None
        stream = _open_partial(path) if replaces else path.open("ab" if append else "wb")
    except OSError as error:
        raise UsageError(f"{path} cannot be written: {error.strerror}.") from None
    if not stream.seekable() or stream.tell() == 0:
        stream.write(form.header())
    return Output(stream, form, written_last if resumed else (), replaces)


def _open_partial(path: Path) -> BinaryIO:
    """A new file such as pages.partial.jsonl, which is no more readable than `path`."""
    if not os.access(path, os.W_OK):
        raise UsageError(f"{path} cannot be written: Permission denied.")
    mode, folder = path.stat().st_mode & 0o777, path.resolve().parent
    stem, *ending = path.name.rsplit(".", 2 if path.suffix.lower() == ".gz" else 1)
    names = (".".join([stem, "partial" if number == 1 else f"partial-{number}", *ending]) for number in count(1))
    free = next(folder / name for name in names if not os.path.lexists(folder / name))
    return open(free, "xb", opener=lambda file, flags: os.open(file, flags, mode))


def format_of(path: Path | None) -> Format:
    name = path.name.lower() if path else ".jsonl"
    if name.endswith(".warc.gz"):
        return Warc()
    if name.endswith((".jsonl", ".ndjson")) or (path and path.exists() and not path.is_file()):
        return JsonLines()
    raise UsageError(f"{path}: the output's name must end in .jsonl or .warc.gz, which sets its format.")


def _cut_torn_record(path: Path, form: Format) -> list[str | None]:
    import mmap

    with path.open("rb") as stream, mmap.mmap(stream.fileno(), 0, access=mmap.ACCESS_READ) as data:
        last = list(islice(form.backwards(cast(bytes, data)), _UNSAVED))  # a map reads as bytes do
    if not last:
        raise UsageError(f"{path} is not the output of a crawl, so nothing is added to it. Name another file.")
    os.truncate(path, last[0][0])
    return [url for _, url in last]


class JsonLines:
    """One object a page."""

    def header(self) -> bytes:
        return b""

    def record(self, ctx: Context, page: Response) -> bytes:
        record = {
            "url": ctx.url,
            "status": page.status,
            "title": page.title,
            "content_type": page.content_type or None,
            "size": len(page.body),
            "rendered": page.rendered,
            "noindex": page.noindex,
            "depth": ctx.depth,
            "source_url": ctx.source_url,
            "link_text": ctx.text or None,
            "fetched": Clock().now().isoformat(timespec="seconds"),
        }
        line = msgspec.json.format(msgspec.json.encode(record), indent=0).decode()
        return with_escapes(line, UNSAFE_IN_JSON).encode() + b"\n"

    def backwards(self, data: bytes) -> Iterator[tuple[int, str | None]]:
        end = data.rfind(b"\n") + 1
        if not _JSON_START.startswith(data[end : end + len(_JSON_START)]):
            return
        if not end:
            yield 0, None
        with suppress(ValueError, KeyError, TypeError):
            while end:
                start = data.rfind(b"\n", 0, end - 1) + 1
                yield end, str(json.loads(data[start:end])["url"])
                end = start


class Warc:
    """WARC 1.1, each record a gzip member of its own."""

    def header(self) -> bytes:
        writer = _warc_writer()
        facts = {"software": f"newsbeat/{__version__}", "format": "WARC File Format 1.1", "robots": "obey"}
        return _as_gzip_member(writer, writer.create_warcinfo_record("", facts))

    def record(self, ctx: Context, page: Response) -> bytes:
        """A rendered page is a conversion of the server's response, which comes before it."""
        writer = _warc_writer()
        if page.original is None:
            return _as_gzip_member(writer, _response_record(writer, ctx.url, page))
        response = _response_record(writer, page.original.url.partition("#")[0], page.original)
        response.rec_headers.add_header(_FOLLOWED, "conversion")
        conversion = writer.create_warc_record(
            ctx.url,
            "conversion",
            io.BytesIO(page.body),
            len(page.body),
            warc_content_type=page.headers["Content-Type"],
            warc_headers_dict={"WARC-Refers-To": response.rec_headers["WARC-Record-ID"]},
        )
        return _as_gzip_member(writer, response) + _as_gzip_member(_warc_writer(), conversion)

    def backwards(self, data: bytes) -> Iterator[tuple[int, str | None]]:
        start, found = len(data), None
        while (start := data.rfind(_GZIP_MEMBER, 0, start)) >= 0:
            if member := _whole_member(data, start):
                yield (found := member)
        if not found and _GZIP_MEMBER.startswith(data[:3]) and len(data) < len(self.header()) + 20:
            yield 0, None


def _response_record(writer: Any, url: str, page: Response) -> Any:
    from warcio.statusandheaders import StatusAndHeaders

    headers = [
        (name, _encodable(value)) for name, value in page.headers.items() if name.lower() not in _HEADERS_LEFT_OUT
    ]
    head = StatusAndHeaders(
        f"{page.status} {responses.get(page.status, 'OK')}",
        [*headers, ("Content-Length", str(len(page.body)))],
        protocol="HTTP/1.1",
    )
    return writer.create_warc_record(url, "response", io.BytesIO(page.body), len(page.body), http_headers=head)


def _warc_writer() -> Any:
    from warcio.warcwriter import BufferWARCWriter

    return BufferWARCWriter(gzip=False, warc_version="1.1")


def _as_gzip_member(writer: Any, record: Any) -> bytes:
    writer.write_record(record)
    return igzip.compress(writer.get_contents())


def _encodable(value: str) -> str:
    return value.encode(errors="surrogateescape").decode(errors="replace")


def _whole_member(data: bytes, start: int) -> tuple[int, str | None] | None:
    stream, first, at = isal_zlib.decompressobj(31), b"", start
    try:
        while not stream.eof and at < len(data):
            plain = stream.decompress(data[at : at + _CHUNK])
            first, at = first or plain[:_CHUNK], min(at + _CHUNK, len(data))
    except isal_zlib.error:  # type: ignore[misc]  # the stub calls the class an instance
        return None
    if not stream.eof or not first.startswith(b"WARC/"):
        return None
    head = first.partition(b"\r\n\r\n")[0]
    if f"\n{_FOLLOWED}:".encode() in head:
        return None
    target = _WARC_TARGET.search(head)
    return at - len(stream.unused_data), target[1].decode() if target else None
