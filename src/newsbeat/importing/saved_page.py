"""A page in a file, as browsers save it: HTML, MHTML or Safari's web archive, gzipped or not."""

import re
from contextlib import suppress
from dataclasses import dataclass
from datetime import UTC, datetime

from w3lib.encoding import html_to_unicode

from newsbeat.errors import MarkupError, UsageError
from newsbeat.extraction import gunzip, read_feed
from newsbeat.urls.addresses import absolute

_OTHER_FORMATS = {
    rb"%PDF-": "a PDF file",
    rb"PK\x03\x04": "a ZIP archive or an office document",
    rb"\xd0\xcf\x11\xe0|\{\\rtf": "an office document",
    rb"\x89PNG|\xff\xd8\xff|GIF8|RIFF....WEBP|(?:<\?xml[^>]*>\s*)?<svg\b": "a picture",
    rb"WARC/\d": "a WARC archive",
    rb'\s*(?:\{|\[\s*\{?)\s*"': "JSON",
    rb"\s*\Z": "empty",
}
_HEADERS = re.compile(rb"\s*((?:[\w-]+:.*\n(?:[ \t].*\n|(?!))*+|(?!))++)").match
_IS_MIME = re.compile(rb"^(?:mime-version:|content-type:\s*multipart/)", re.I | re.M).search
_HTML_TAG = re.compile(r"<(?:!doctype html|html|head|body|title|meta|script|article|div|p|h[1-6]|table|br)[\s/>]", re.I)
_OPENING = 1024
_ADVICE = 'Save the page from a browser as "Webpage", or give its address.'


@dataclass(frozen=True, slots=True)
class SavedPage:
    utf8: bytes
    url: str = ""  # if the file says
    saved: datetime | None = None


def read_saved_page(data: bytes, name: str) -> SavedPage:
    """Raises UsageError for a file that holds no web page."""
    try:
        data = gunzip(data) if data.startswith(b"\x1f\x8b") else data
    except MarkupError as error:
        raise UsageError(f"{name}: {error}.") from None
    if data.startswith(b"bplist00"):
        return _from_web_archive(data, name)
    if (headers := _HEADERS(data.removeprefix(b"\xef\xbb\xbf"))) and _IS_MIME(headers[1]):
        return _from_mhtml(headers.string[headers.start(1) :], name)
    text = html_to_unicode(None, data)[1]
    if other := _other_format(data, text):
        raise UsageError(f"{name} is not a web page: it is {other}. {_ADVICE}")
    return SavedPage(text.encode())


def _other_format(data: bytes, text: str) -> str | None:
    if named := next((name for start, name in _OTHER_FORMATS.items() if re.match(start, data, re.S)), None):
        return named
    if "\0" in text[:_OPENING] and not text.lstrip().startswith("<"):
        return "binary data"
    if not (tag := _HTML_TAG.search(text)) or text.lstrip().startswith(("<?xml", "<rss", "<feed")):
        with suppress(MarkupError):
            if read_feed(data, ""):
                return "a feed or a list of addresses"
    return None if tag else "text without HTML"


def _from_mhtml(data: bytes, name: str) -> SavedPage:
    """RFC 2557: the page is the part that `start` names, else the first. The others are its frames and pictures."""
    from email import message_from_bytes
    from email.utils import parsedate_to_datetime

    try:
        message = message_from_bytes(data)
        parts = [part for part in message.walk() if part.get_content_subtype() in ("html", "xhtml+xml")]
    except RecursionError:
        parts = []
    if not parts:
        raise UsageError(f"{name} is an MHTML file or a mail with no web page in it. {_ADVICE}")
    start = message.get_param("start")
    page = next((part for part in parts if start and part["Content-ID"] == start), parts[0])
    content, saved = page.get_payload(decode=True), None
    with suppress(ValueError, OverflowError):
        saved = parsedate_to_datetime(str(message["Date"]))
        saved = saved.replace(tzinfo=saved.tzinfo or UTC).astimezone(UTC)
    text = html_to_unicode(str(page["Content-Type"]), content if isinstance(content, bytes) else b"")[1]
    location = str(message["Snapshot-Content-Location"] or page["Content-Location"] or "")
    return SavedPage(text.encode(), absolute("".join(location.split())) or "", saved)


def _from_web_archive(data: bytes, name: str) -> SavedPage:
    import plistlib

    with suppress(ValueError, KeyError, TypeError, RecursionError):
        page = plistlib.loads(data)["WebMainResource"]
        if "html" in page["WebResourceMIMEType"] and isinstance(content := page["WebResourceData"], bytes):
            text = html_to_unicode(f"text/html; charset={page.get('WebResourceTextEncodingName', '')}", content)[1]
            return SavedPage(text.encode(), absolute(str(page.get("WebResourceURL", ""))) or "")
    raise UsageError(f"{name} is a damaged web archive, or one with no web page in it. {_ADVICE}")
