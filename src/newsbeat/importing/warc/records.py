"""The captures in a WARC file. warcio reads lines of any length, and cannot go on after damage."""

import re
from collections.abc import Callable, Iterator
from contextlib import suppress
from datetime import UTC, datetime

from newsbeat._structs import replace
from newsbeat.collect.page_fetch import CUT_SHORT, NOT_HTML
from newsbeat.crawl import Failure
from newsbeat.importing.captures import Capture, LeftOut, Original, digest_of, short_hash
from newsbeat.importing.warc.streams import CUT, DamageError, Stream
from newsbeat.urls.addresses import absolute, resolve, route_of

SIGNATURE = b"WARC/"

_VERSION = re.compile(rb"WARC/\d\.\d+\r?\n").match
_FIELD = re.compile(r"^([\w!#$%&'*+.^`|~-]+)[ \t]*:[ \t]*(.*(?:\n[ \t].*)*)", re.M).findall
_STATUS = re.compile(rb"\s*HTTP/[\d.]+ +(\d{3})").match
_LENGTH = re.compile(r"[0-9]{1,18}").fullmatch
_NO_PAGE = re.compile(r"\s*(?:image|video|audio|font)/|[^;]*(?:css|script|json|wasm|woff|[/+]rss|[/+]atom)", re.I).match
_KINDS = ("response", "resource", "revisit", "conversion")
_RESERVING = ("x-robots-tag", "tdm-reservation")
_WANTED = ("content-type", "content-length", "content-encoding", "transfer-encoding", *_RESERVING)
_LONGEST_HEAD = 1 << 18
_MOST_REMEMBERED = 100  # responses, for the conversions that follow them
_FIRST_YEAR = 1990


def read_warc(stream: Stream, limit: int, undated: datetime, tell: Callable[[str], None]) -> Iterator[Capture]:
    """A payload of over `limit` bytes is not read. `undated` is for records without a date. `tell` gets each damage."""
    number, is_lost, responses = 0, False, dict[str, Capture]()
    while True:
        place, record = None, _Record(stream, undated, responses)
        try:
            found, passed = stream.skip_to(SIGNATURE)
            if passed and not is_lost:
                tell(f"after record {number:,}, before byte {stream.position:,}: something that is no record")
            if not found:
                return
            place = stream.position
            if not _VERSION(stream.peek(12)) and (is_lost or passed):  # a page may speak of WARC/ too
                is_lost = stream.skip(len(SIGNATURE))
                continue
            number, is_lost = number + 1, False
            record.read(limit)
        except DamageError as error:
            if not is_lost:
                where = f"record {number:,}" if place is not None else f"after record {number:,}"
                tell(f"{where}, at byte {stream.position if place is None else place:,}: {error}")
            is_lost, reason = True, CUT_SHORT if str(error) == CUT else LeftOut.DAMAGED
            record.capture = record.capture and replace(record.capture, refusal=reason, body=b"")
        if record.capture:
            yield record.capture


class _Record:
    def __init__(self, stream: Stream, undated: datetime, responses: dict[str, Capture]) -> None:
        """`responses` are the latest, by the ids of their records and without their bodies. It adds its own."""
        self._stream, self._undated, self._responses = stream, undated, responses
        self.capture: Capture | None = None  # as far as it was read

    def read(self, limit: int) -> None:
        stream = self._stream
        fields = dict(_fields(head := stream.read_head(_LONGEST_HEAD)))
        if not (head.endswith((b"\n\r\n", b"\n\n")) and _LENGTH(fields.get("content-length", ""))):
            raise DamageError("its header is damaged" if stream.peek(1) else CUT)
        left, kind = int(fields["content-length"]), fields.get("warc-type", "").lower()
        if kind in _KINDS and (url := _address(fields.get("warc-target-uri", ""))):
            self.capture = Capture(url=url, time=self._undated, is_dated=False)
            is_http = kind in ("response", "revisit") and left > 0 and _STATUS(stream.peek(min(left, 20)))
            left -= len(head := stream.read_head(min(left, _LONGEST_HEAD)) if is_http else b"")
            self.capture = _described(self.capture, kind, fields, head)
            if kind == "response":
                self._remember(fields.get("warc-record-id", ""), self.capture)
            elif kind == "conversion" and (response := self._responses.get(fields.get("warc-refers-to", "none"))):
                self.capture = _converted(self.capture, response)
            if "newsbeat-followed-by" in fields:  # `crawl --browser` writes the rendered page next
                self.capture = None
            elif left > limit and not self.capture.refusal:
                self.capture = replace(self.capture, refusal=Failure.TOO_LARGE)
        if self.capture and not (self.capture.refusal or self.capture.original):
            body = stream.read(left)
            self._end(body, is_whole=len(body) == left)
            self.capture = replace(self.capture, body=body, digest=self.capture.digest or digest_of(body))
        else:
            self._end(b"", is_whole=stream.skip(left))

    def _remember(self, record_id: str, response: Capture) -> None:
        self._responses[record_id] = response
        if len(self._responses) > _MOST_REMEMBERED:
            del self._responses[next(iter(self._responses))]

    def _end(self, body: bytes, *, is_whole: bool) -> None:
        """A record that was cut, and then appended to, has the beginning of the next ones for its end."""
        stream = self._stream
        after = stream.peek_in_member(len(SIGNATURE))
        if not is_whole or not (
            b"\r\n\r\n".startswith(after[:4]) or after.startswith((b"\n\n", b"\r\nWAR", SIGNATURE))
        ):
            stream.unread(body)
            raise DamageError("it is not as long as it says" if is_whole else CUT)


def _described(capture: Capture, kind: str, fields: dict[str, str], head: bytes) -> Capture:
    headers = _fields(head) if head else [("content-type", fields.get("content-type", ""))] * (kind != "revisit")
    named, status = dict(headers), int(found[1]) if (found := _STATUS(head)) else 200
    time, digest = _time(fields.get("warc-date", "")), fields.get("warc-payload-digest", "").lower()
    redirect = resolve(capture.url, named["location"]) if 300 <= status < 400 and "location" in named else None
    original, refusal = None, ""
    if kind == "revisit" or status == 304:
        earlier = _address(fields.get("warc-refers-to-target-uri", "")) or capture.url
        original = Original(earlier, _time(fields.get("warc-refers-to-date", "")))
    if redirect:
        refusal = LeftOut.REDIRECT
    elif status not in (200, 203, 304):
        refusal = f"http_{status}"
    elif _NO_PAGE(media := named.get("content-type", "")) or (kind == "conversion" and "html" not in media):
        refusal = NOT_HTML
    return Capture(
        url=capture.url,
        time=time or capture.time,
        is_dated=time is not None,
        digest=short_hash(digest.encode()) if digest and status != 304 else "",
        headers=tuple(each for each in headers if each[0] in _WANTED),
        is_cut="warc-truncated" in fields or "warc-segment-number" in fields,
        refusal=refusal,
        redirect=redirect,
        original=original,
    )


def _converted(conversion: Capture, response: Capture) -> Capture:
    """A conversion has no HTTP headers, but what the publisher reserved in those of the response holds for it too."""
    reserved = tuple(each for each in response.headers if each[0] in _RESERVING)
    return replace(conversion, headers=conversion.headers + reserved)


def _fields(head: bytes) -> list[tuple[str, str]]:
    return [(name.lower(), " ".join(value.split())) for name, value in _FIELD(head.decode(errors="replace"))]


def _address(text: str) -> str | None:
    """wget puts it in angle brackets, as an example in WARC 1.0 did."""
    url = absolute(text := text.strip("<>"))
    return url and url + route_of(text)


def _time(text: str) -> datetime | None:
    with suppress(ValueError, OverflowError):
        time = datetime.fromisoformat(text)
        return time.replace(tzinfo=time.tzinfo or UTC).astimezone(UTC) if time.year >= _FIRST_YEAR else None
    return None
