"""A response as it comes in: its head, and as much of its body as is wanted."""

import asyncio
import re

from multidict import CIMultiDict

from newsbeat.crawl._context import Request
from newsbeat.crawl._errors import CrawlError, Failure, StaleConnectionError
from newsbeat.crawl._response import media_type
from newsbeat.crawl.http._compression import DamagedError, inflate

NOT_HTTP = "the answer is not valid HTTP, or has a header that is too long"
CUT_SHORT = "the connection closed before the whole answer came"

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
_OVERLOOKED_FRAMING = re.compile(rb"(?:content-length|transfer-encoding)[ \t]+:", re.I).match  # by libcurl


class UntidyHeadError(StaleConnectionError):
    """libcurl refuses or misreads the head, which `ask_leniently` may understand."""


class Answer:
    def __init__(self, request: Request) -> None:
        self.time_limit = asyncio.timeout(request.options.timeout)
        self.head: list[bytes] = []  # its lines, after those of any interim answers
        self.status, self.headers = 0, CIMultiDict[str]()
        self.refusal: CrawlError | None = None
        self.is_enough = False  # it may end here, whatever the server still has to send
        self._request = request
        self._chunks: list[bytes] = []
        self._size = self._limit = 0
        self._must_be_whole = False  # a body over the limit is refused rather than cut
        self._needs_signature = self._is_events = False
        self._events_end: float | None = None

    @property
    def has_head(self) -> bool:
        return bool(self.status or _parsed(self.head))

    @property
    def ends_with_connection(self) -> bool:
        return bool(self.status) and not ("Content-Length" in self.headers or "Transfer-Encoding" in self.headers)

    def receive(self, chunk: bytes) -> int:
        """For libcurl, which stops unless it is told that all was taken."""
        try:
            self.read_head()
            self._chunks.append(chunk)
            self._size += len(chunk)
            if self._needs_signature and self._size >= (_PACKED_OPENING if self._coding else _OPENING):
                self._check_signature()
            if self._size > self._limit and self._must_be_whole and not self._needs_signature:
                raise self._too_large()
        except CrawlError as error:
            self.refusal = error.with_traceback(None)
            return 0
        if self._size > self._limit and not self._must_be_whole:
            self.is_enough = True
            return 0
        if self._is_events:
            self._end_at_silence(chunk)
        return len(chunk)

    def read_head(self) -> None:
        """Once it is in. Raises CrawlError if the body is not wanted."""
        if self.status:
            return
        request, options = self._request, self._request.options
        if max(map(len, self.head), default=0) > options.max_header + 2:
            raise CrawlError(request.ctx, Failure.BROKEN, NOT_HTTP)
        if any(map(_OVERLOOKED_FRAMING, self.head)):
            raise UntidyHeadError(request.ctx, Failure.BROKEN, NOT_HTTP)
        if (parsed := _parsed(self.head)) is None:
            raise CrawlError(request.ctx, Failure.BROKEN, CUT_SHORT)
        self.status, self.headers = parsed
        if request.method == "HEAD" or request.head_only:
            self.is_enough = True
            return
        if not 200 <= self.status < 300:
            self._limit = min(options.max_size, _MAX_ERROR_BODY)
            return
        self._limit, self._must_be_whole = options.max_size, not request.for_robots
        if self._must_be_whole:
            self._check_kind(media_type(self.headers))
            if not self._needs_signature:
                self._check_length()

    def finish(self) -> None:
        """Raises CrawlError."""
        if self.refusal is not None:
            raise self.refusal
        self.read_head()
        if self._needs_signature and self._size:  # an empty body is no file
            self._check_signature()

    @property
    def has_body(self) -> bool:
        return bool(self._size and self._limit)

    def take_body(self) -> bytes:
        """Decompressed. Raises CrawlError."""
        packed, self._chunks = b"".join(self._chunks), []
        try:
            body = inflate(packed, self._coding, self._limit)
        except DamagedError:
            if 200 <= self.status < 300 and len(packed) <= self._limit:
                reason = "the compressed body is damaged or cut short"
                raise CrawlError(self._request.ctx, Failure.BROKEN, reason) from None
            body = b""
        if self._must_be_whole and len(body) > self._limit:
            raise self._too_large()
        return body[: self._limit]

    @property
    def _coding(self) -> str:
        return ",".join(self.headers.getall("Content-Encoding", ()))

    def _check_kind(self, kind: str) -> None:
        request = self._request
        is_text = kind.startswith("text/") or kind.endswith(_TEXT_ENDINGS)
        if request.for_page:  # its data may be binary, as WebAssembly is, and some APIs call their JSON an attachment
            is_download = self.headers.get("Content-Disposition", "").lower().startswith("attachment")
            if kind.startswith(_FILE_TYPES) or (is_download and not is_text):
                raise self._binary()
            self._is_events = kind == "text/event-stream"
        elif kind and not (is_text or request.options.binary):
            if not request.options.signatures:
                raise self._binary()
            self._needs_signature = True

    def _check_length(self) -> None:
        length = "" if "Transfer-Encoding" in self.headers else self.headers.get("Content-Length", "")
        if self._size > self._limit or (length.isdecimal() and float(length) > self._limit):
            raise self._too_large()

    def _check_signature(self) -> None:
        try:
            opening = inflate(b"".join(self._chunks), self._coding, _OPENING)[:_OPENING]
        except DamagedError:
            opening = b""
        if not any(each in opening for each in self._request.options.signatures):
            raise self._binary()
        self._needs_signature = False
        self._check_length()

    def _end_at_silence(self, chunk: bytes) -> None:
        """A stream of events is endless, and the browser can only be given a whole body."""
        now = asyncio.get_running_loop().time()
        if self._events_end is None and b"data" in chunk:
            self._events_end, self.is_enough = now + _EVENTS_FOR, True
        if self._events_end is not None and not self.time_limit.expired():
            self.time_limit.reschedule(min(self._events_end, now + _EVENT_GAP))

    def _binary(self) -> CrawlError:
        return CrawlError(self._request.ctx, Failure.BINARY, f"it is {media_type(self.headers)}, not text")

    def _too_large(self) -> CrawlError:
        reason = f"it is larger than the limit of {self._request.options.max_size:,} bytes"
        return CrawlError(self._request.ctx, Failure.TOO_LARGE, reason)


def _parsed(lines: list[bytes]) -> tuple[int, CIMultiDict[str]] | None:
    """The status and the headers of the final answer, if its head is whole. What follows that are trailers."""
    status, headers = 0, CIMultiDict[str]()
    for line in b"".join(lines).decode(errors="surrogateescape").split("\n")[:-1]:
        if not status:
            status, headers = int(line.split()[1][:3]), CIMultiDict()
        elif line not in ("\r", ""):
            name, _, value = line.partition(":")
            headers.add(name.rstrip(), value.strip(" \t\r"))
        elif status >= 200:
            return status, headers
        else:
            status = 0
    return None
