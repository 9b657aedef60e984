"""The one way in which a story's page is fetched and read."""

import asyncio
import re
from dataclasses import dataclass, replace
from datetime import datetime
from enum import Enum

from newsbeat import extraction
from newsbeat.collect.context import RoundContext
from newsbeat.collect.reservations import stated_in_headers
from newsbeat.crawl import Response
from newsbeat.records import Entry, Page
from newsbeat.sites import Site
from newsbeat.urls.addresses import without_tracking
from newsbeat.urls.redaction import masked

CUT_SHORT = "cut_short"

_END = re.compile(rb"</(?:body|html)", re.I).search
_BEGINNING = re.compile(rb"<(?:html|body)[\s>]", re.I).search
_NEEDS_AN_END = re.compile(rb"<(/?)(?:div|article|main|section|script)[\s>]", re.I)
_FRAMING = ("Content-Length", "Transfer-Encoding", "Content-Encoding")
_TAIL = 2000


class Ending(Enum):
    WHOLE = "whole"
    DOUBTFUL = "doubtful"  # some servers end every page so
    CUT = "cut"


def ending_of(response: Response) -> Ending:
    html = response.utf8
    if _END(html, max(0, len(html) - _TAIL)) or _END(html) or not _BEGINNING(html):
        return Ending.WHOLE
    marks = _NEEDS_AN_END.findall(html)
    if unclosed := marks.count(b"") > marks.count(b"/"):
        if not html.rstrip().endswith(b">"):
            return Ending.CUT
    return Ending.DOUBTFUL if unclosed or not any(name in response.headers for name in _FRAMING) else Ending.WHOLE


@dataclass(frozen=True, slots=True)
class Slimmed:
    """All that is needed of a response, which is several times as large."""

    url: str  # as it was fetched
    page: Page
    etag: str | None
    wishes: dict[str, bool]  # in its headers
    private: bool  # see Response


@dataclass(frozen=True, slots=True)
class Fetched:
    page: Page
    reading: "extraction.Reading"
    etag: str | None
    wishes: dict[str, bool]  # in its headers and on the page
    private: bool


async def read_response(context: RoundContext, response: Response, entry: Entry | None) -> Fetched:
    """Raises MarkupError for a page that cannot be parsed."""
    return await read_slimmed(context, await slim_response(context, response, entry))


async def slim_response(context: RoundContext, response: Response, entry: Entry | None) -> Slimmed:
    quarantine, given = context.services.quarantine, (response, entry, context.site, context.services.clock.now())
    await quarantine.try_if_suspect(response.url, _both_steps, *given)
    return await quarantine.read(response.url, len(response.body), _slim, *given)


async def read_slimmed(context: RoundContext, slimmed: Slimmed) -> Fetched:
    """Gives way before and after: rounds that take each step in turn find its code in the CPU's cache."""
    await asyncio.sleep(0)
    fetched = await context.services.quarantine.read(slimmed.url, len(slimmed.page.html), _read, slimmed, context.site)
    await asyncio.sleep(0)
    return fetched


def _slim(response: Response, entry: Entry | None, site: Site, now: datetime) -> Slimmed:
    page = extraction.slim_page(response.utf8, without_tracking(response.url), now, entry, site.rules, site.max_size)
    if site.keys:  # a member's page may repeat them in its links
        page = replace(page, html=masked(page.html.decode(errors="replace"), site.keys).encode())
    etag = response.headers.get("ETag", "")
    usable = etag if etag and etag.isascii() and etag.isprintable() else None
    return Slimmed(response.url, page, usable, stated_in_headers(response), response.private)


def _read(slimmed: Slimmed, site: Site) -> Fetched:
    page = slimmed.page
    reading = extraction.read_page(page, site.rules, vouched=site.links.is_article(page.url))
    reading = replace(reading, article=reading.article.without_keys(site.keys)) if site.keys else reading
    return Fetched(page, reading, slimmed.etag, slimmed.wishes | reading.reservations, slimmed.private)


def _both_steps(response: Response, entry: Entry | None, site: Site, now: datetime) -> Fetched:
    return _read(_slim(response, entry, site, now), site)
