"""Reads RSS, Atom, JSON Feed and sitemaps, tidy or not."""

import json
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from datetime import datetime
from enum import StrEnum
from html import escape
from typing import Any, TypeVar
from urllib.parse import quote
from zlib import crc32

from isal import isal_zlib
from w3lib.encoding import html_to_unicode

from newsbeat.errors import MarkupError
from newsbeat.extraction._feed_items import LONGEST_TEXT, Item, ItemScanner, address_in, attributes_in, base_within
from newsbeat.extraction.page._text import LONGEST_VALUE, clean
from newsbeat.markup import MAX_SITEMAP_SIZE
from newsbeat.records import Entry
from newsbeat.text.lazy_patterns import compile_lazily
from newsbeat.urls.addresses import absolute, route_of

T = TypeVar("T")

_MOST_ENTRIES = 250_000  # the protocol allows 50,000
_MOST_TAGS = 4_000_000
_MOST_MEMBERS = 100  # of a gzip file
_MOST_ALIKE = 100  # authors or topics of one entry


class FeedKind(StrEnum):
    FEED = "feed"
    SITEMAP = "sitemap"
    SITEMAP_INDEX = "sitemap_index"


@dataclass(frozen=True, slots=True)
class Feed:
    kind: FeedKind
    entries: Iterator[Entry]  # made one by one, since a sitemap may hold 50,000
    older: str | None = None  # the address of its next page
    of_comments: bool = False
    wordpress: bool = False


_ROOTS = {"rss": FeedKind.FEED, "rdf": FeedKind.FEED, "feed": FeedKind.FEED, "channel": FeedKind.FEED,
          "urlset": FeedKind.SITEMAP, "sitemapindex": FeedKind.SITEMAP_INDEX}  # fmt: skip
_ITEMS = {FeedKind.FEED: ("item", "entry"), FeedKind.SITEMAP: ("url",), FeedKind.SITEMAP_INDEX: ("sitemap",)}
_ROOT = re.compile(rb"<!--.*?-->|<(?:[\w-]+:)?(html|rss|rdf|feed|channel|urlset|sitemapindex)[\s>]", re.I | re.S)
_FRONT_PAGE = compile_lazily(r"https?://[^/?#]+/")
_FIRST_ITEM = re.compile(r"<(?:\w+:)?(?:item|entry)[\s>]", re.I)
_LINK_TAG = compile_lazily(r"<(?:[\w-]++:)?link\s([^<>]*+)>", re.I)
_COMMENTS_TITLE = compile_lazily(r"<title[^<>]*+>\s*+(?:<!\[CDATA\[\s*+)?Comments (?:on:|for )")
_TO_A_COMMENT = compile_lazily(r"#(?:comments?|li-comment|c)[-_]?\d|[?&;]showComment=|/comment-page-\d", re.I)
# Fragments that count readers, or that name a part of any story's page
_NO_PLACE = compile_lazily(r"(?!\w*id=)[\w.]+=|(?:top|rss|feed|main|content|respond|comments?|more(?:-\d+)?)$", re.I)
_WORDPRESS = compile_lazily(r"<generator[^<>]*+>[^<]{0,40}wordpress|wellformedweb\.org/CommentAPI", re.I)
_LINE = re.compile(rb"[^\r\n]++")
_MAIL_AND_NAME = compile_lazily(r"^[^\s@]++@[^\s(]++\s*+\((.*)\)$")
_YEAR_FIRST_OR_LAST = compile_lazily(r"\d\d-\d\d-\d\d(?: |$)")
_MONTHS = "Jan Feb Mar Apr May Jun Jul Aug Sep Oct Nov Dec".split()
_USUAL_RFC_822 = compile_lazily(
    rf"(?:Mon|Tue|Wed|Thu|Fri|Sat|Sun), ([0-3]?[0-9]) ({'|'.join(_MONTHS)}) (20[0-9][0-9]) "
    r"((?:[01][0-9]|2[0-3]):[0-5][0-9]:[0-5][0-9]) (?:GMT|([+-](?:0[0-9]|1[01])(?:00|30)))"
)
_OPENING = 8000  # bytes, as is the next
_PIECE = 1 << 18


def read_links(data: bytes, url: str) -> list[Entry]:
    """The entries of a feed or a sitemap, gzipped or not. Raises MarkupError if `data` is neither."""
    if (feed := read_feed(data, url)) is None:
        raise MarkupError(f"{url} is not a feed or a sitemap")
    return [entry for entry in feed.entries if entry.url]


def read_feed(data: bytes, url: str, content_type: str = "") -> Feed | None:
    """Known by its content, whatever its type. None for anything else, such as an HTML page."""
    if data.startswith(b"\x1f\x8b"):
        data = gunzip(data)
    if len(data) > _MOST_TAGS and data.count(b"<") > _MOST_TAGS:
        raise MarkupError(f"it has more than the limit of {_MOST_TAGS:,} tags")

    def utf8(raw: bytes) -> bytes:
        return html_to_unicode(content_type, raw, url=url)[1].encode()

    opening = utf8(data[:_OPENING]) if data.startswith((b"\xff\xfe", b"\xfe\xff")) else data[:_OPENING]
    first, base = opening.lstrip(b"\xef\xbb\xbf \t\r\n")[:8], absolute(url)
    if first.startswith(b"{"):
        return _json_feed(utf8(data), base)
    if first.startswith((b"http://", b"https://")):
        lines = (line[0].decode(errors="replace") for line in _limited(_LINE.finditer(utf8(data))))
        return Feed(FeedKind.SITEMAP, (Entry(address) for line in lines if (address := absolute(line))))
    root = next((found[1].lower().decode() for found in _ROOT.finditer(opening) if found[1]), "")
    if (kind := _ROOTS.get(root)) is None:
        return None
    if kind is FeedKind.FEED:
        return _xml_feed(utf8(data).decode(errors="replace"), base)
    items = ItemScanner(_ITEMS[kind], base).items(_pieces(utf8(data)))
    return Feed(kind, (entry for item in _limited(items) if (entry := _entry(item, base))))


def _limited(entries: Iterable[T]) -> Iterator[T]:
    for number, entry in enumerate(entries):
        if number == _MOST_ENTRIES:
            raise MarkupError(f"it has more than the limit of {_MOST_ENTRIES:,} entries")
        yield entry


def _pieces(sitemap: bytes) -> Iterator[str]:
    """Whole entries, some at a time: as text, a sitemap may take four times the room of its bytes."""
    start = 0
    while start < len(sitemap):
        end = sitemap.find(b"</url>", start + _PIECE)
        end = len(sitemap) if end < 0 else end + len(b"</url>")
        yield sitemap[start:end].decode(errors="replace")
        start = end


def _xml_feed(text: str, base: str | None) -> Feed:
    scanner = ItemScanner(_ITEMS[FeedKind.FEED], base)
    items = list(_limited(scanner.items([text])))
    head = text[: first.start()] if (first := _FIRST_ITEM.search(text)) else text
    foot = text[max(text.rfind("</item>"), text.rfind("</entry>"), len(head)) :]
    links = map(attributes_in, _LINK_TAG.findall(head + foot))
    older = next((link for link in links if link.get("rel") in ("next", "prev-archive")), {})
    comments = sum(any(map(_TO_A_COMMENT.search, item.get("link", ()))) for item in items)
    return Feed(
        FeedKind.FEED,
        (entry for item in items if (entry := _entry(item, base, has_text=True))),
        older=address_in(older.get("href"), base_within(older, scanner.base)),
        of_comments=comments * 2 > len(items) or bool(_COMMENTS_TITLE.search(head)),
        wordpress=bool(_WORDPRESS.search(head)),
    )


def gunzip(data: bytes) -> bytes:
    """A file that a program appends to has several members."""
    members: list[bytes] = []
    room = MAX_SITEMAP_SIZE
    while not members or (data.startswith(b"\x1f\x8b") and len(members) < _MOST_MEMBERS):
        unpacker = isal_zlib.decompressobj(31)
        try:
            members.append(unpacker.decompress(data, room + 1))
        except isal_zlib.error:  # type: ignore[misc]  # the stub calls the class an instance
            raise MarkupError("its gzip compression is damaged") from None
        data, room = unpacker.unused_data, room - len(members[-1])
        if room < 0:
            raise MarkupError(f"it unpacks to more than the limit of {MAX_SITEMAP_SIZE:,} bytes")
    return b"".join(members)


def _entry(item: Item, base: str | None, *, has_text: bool = False) -> Entry | None:
    """`has_text`: it is of a feed. Then it needs no address."""

    def texts(*names: str) -> list[str]:
        found = []
        for name in names:
            if name in item:
                for value in item[name]:
                    if text := value.strip():
                        found.append(text[:LONGEST_VALUE])
        return found[:_MOST_ALIKE]

    hrefs = texts("origlink", "link", "loc", "otherlink")
    if not hrefs or (hrefs[0].endswith("/") and _FRONT_PAGE.fullmatch(hrefs[0])):
        ids = [text for text in texts("guid", "id") if text.startswith(("http://", "https://"))]
        hrefs = texts("enclosure") or ids or hrefs
    url, title = address_in(hrefs[0], base) if hrefs else None, clean(next(iter(texts("title", "othertitle")), ""))
    published = _moment(texts("pubdate", "published", "publication_date", "issued", "date"))
    summary, content = (_html_of(item, "summary"), _html_of(item, "content")) if has_text else ("", "")
    if url is None and not (has_text and (summary or content)):
        return None
    return Entry(
        url or "",
        title,
        published,
        _moment(texts("updated", "modified", "lastmod")),
        tuple(clean(_MAIL_AND_NAME.sub(r"\1", name)) for name in texts("creator", "name") or texts("author")),
        tuple(map(clean, texts("category", "subject"))),
        summary,
        content,
        (route_of(hrefs[0])[1:] or (_anchor(hrefs[0]) if has_text else "")) if url else "",
        f"{crc32(guid[0].encode(errors='replace')):08x}" if has_text and (guid := texts("guid", "id")) else "",
    )


def _html_of(item: Item, name: str) -> str:
    html = max(item.get(name, ()), key=len, default="")
    return html if len(html) <= LONGEST_TEXT else html[:LONGEST_TEXT].rpartition("<")[0] + "<p>…"


def _anchor(href: str) -> str:
    fragment = href.partition("#")[2]
    return quote(fragment, safe="/!%=:,;+@") if fragment and not _NO_PLACE.match(fragment) else ""


def _moment(texts: list[str]) -> datetime | None:
    for text in texts[:3]:
        if usual := _usual_moment(text):
            return usual
        if not _YEAR_FIRST_OR_LAST.match(text) and (moment := _any_moment(text)):
            return moment
    return None


def _any_moment(text: str) -> datetime | None:
    from newsbeat.extraction.dates import _moment, _parsing  # slow to import, and many rounds read no date

    return moment.value if (moment := _parsing.parse_date(text, _moment.Conventions())) else None


def _usual_moment(text: str) -> datetime | None:
    """As nearly every RSS feed writes it. The general reader would take half the time of the whole feed."""
    if (found := _USUAL_RFC_822.fullmatch(text)) is None:
        return None
    day, month, year, time, offset = found.groups("Z")
    try:
        return datetime.fromisoformat(f"{year}-{_MONTHS.index(month) + 1:02}-{day:0>2}T{time}{offset}")
    except ValueError:
        return None


def _json_feed(data: bytes, base: str | None) -> Feed | None:
    if data.count(b",") > _MOST_TAGS // 2:
        raise MarkupError(f"it has more than the limit of {_MOST_TAGS // 2:,} values")
    try:
        feed = json.loads(data.decode(errors="replace"), strict=False)
    except (ValueError, RecursionError):
        return None
    if not isinstance(feed, dict) or not isinstance(items := feed.get("items"), list):
        return None
    found = (_entry(_json_item(item), base, has_text=True) for item in _limited(items) if isinstance(item, dict))
    return Feed(FeedKind.FEED, (entry for entry in found if entry), older=address_in(feed.get("next_url"), base))


def _json_item(item: dict[str, Any]) -> Item:
    people = item["authors"] if isinstance(item.get("authors"), list) else [item.get("author")]
    values = {
        "link": [item.get("url"), item.get("external_url")],
        "id": [item.get("id")],
        "title": [item.get("title")],
        "published": [item.get("date_published")],
        "modified": [item.get("date_modified")],
        "name": [person.get("name") for person in people if isinstance(person, dict)],
        "summary": [_escaped(item.get("summary"))],
        "content": [item.get("content_html") or _escaped(item.get("content_text"))],
        "category": item["tags"] if isinstance(item.get("tags"), list) else [],
    }
    return {name: [text for text in texts if isinstance(text, str)] for name, texts in values.items()}


def _escaped(text: object) -> str | None:
    return escape(text) if isinstance(text, str) else None
