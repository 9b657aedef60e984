"""Writes articles as Atom (RFC 4287)."""

import re
from collections.abc import Mapping
from datetime import UTC, datetime, timedelta
from html import escape
from urllib.parse import quote
from xml.etree.ElementTree import Element, SubElement, tostring

from newsbeat.records import Article

_NOT_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f\ud800-\udfff\ufffe\uffff]")
_LANGUAGE = re.compile(r"[A-Za-z]{1,8}(-[A-Za-z0-9]{1,8})*")
NEVER = datetime.fromtimestamp(0, UTC)
FEED_END = b"</feed>"


def feed_start(*, key: str, title: str, updated: datetime, links: Mapping[str, str]) -> bytes:
    """All that comes before the entries. `key` is the same for as long as the search is. `links` are by relation."""
    feed = Element("feed", xmlns="http://www.w3.org/2005/Atom")
    _add(feed, "id", f"urn:newsbeat:search:{key}")
    _add(feed, "title", title)
    _add(feed, "updated", _stamp(updated))
    _add(feed, "generator", "newsbeat")
    for relation, url in links.items():
        _add(feed, "link", rel=relation, href=_as_uri(url))
    start = tostring(feed, encoding="unicode").encode().removesuffix(FEED_END)
    return b'<?xml version="1.0" encoding="utf-8"?>\n' + start


def as_entry(article: Article) -> bytes:
    entry = Element("entry", {"xml:lang": found[0]} if (found := _LANGUAGE.fullmatch(article.language or "")) else {})
    _add(entry, "id", f"urn:newsbeat:article:{article.id}")
    _add(entry, "title", article.title or article.url)
    if article.url.startswith(("http://", "https://")):
        _add(entry, "link", rel="alternate", href=_as_uri(article.url))
    _add(entry, "updated", _stamp(updated_at(article)))
    if published := _published(article):
        _add(entry, "published", _stamp(published))
    for name in article.authors or [article.site or "unknown"]:  # Atom demands one
        _add(_add(entry, "author"), "name", name)
    for topic in article.topics:
        _add(entry, "category", term=topic)
    if article.summary:
        _add(entry, "summary", article.summary)
    # As type "text", readers would run the paragraphs together.
    paragraphs = (f"<p>{escape(each, quote=False)}</p>" for each in (article.body or "").split("\n\n") if each)
    _add(entry, "content", "\n".join(paragraphs), type="html")
    return tostring(entry, encoding="unicode").encode()


def _add(parent: Element, tag: str, text: str = "", **attributes: str) -> Element:
    child = SubElement(parent, tag, {name: _NOT_XML.sub(" ", value) for name, value in attributes.items()})
    child.text = _NOT_XML.sub(" ", text)
    return child


def updated_at(article: Article) -> datetime:
    """When its text was fetched. Its link may have been seen days before, and readers pass over what looks old."""
    return article.fetched or NEVER


def _published(article: Article) -> datetime | None:
    """Atom cannot say a day alone, or a time without an offset."""
    try:
        moment = datetime.fromisoformat(article.published or "")
    except ValueError:
        return None
    offset = moment.utcoffset()
    return None if offset is None or offset % timedelta(minutes=1) else moment


def _stamp(moment: datetime) -> str:
    return moment.isoformat(timespec="seconds")


def _as_uri(url: str) -> str:
    return quote(url, safe="%/:?#[]@!$&'()*+,;=", errors="replace")
