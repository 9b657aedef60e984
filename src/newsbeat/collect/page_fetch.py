"""The one way in which a story's page is fetched and read: for rounds, rechecks, repairs and `extract`.

`fetch_page` turns an address into a response that holds a whole page, and `read_page` turns that into its fields. Each
gives a NoPage where it cannot. Another transport belongs behind the first, and another kind of document in both.
"""

import asyncio
import logging
import re
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from datetime import datetime
from enum import Enum
from typing import NamedTuple, Self

from newsbeat import extraction
from newsbeat.collect.context import RoundContext
from newsbeat.collect.tdm_reservations import stated_in_headers
from newsbeat.crawl import Context, CrawlError, Failure, Fetcher, Options, Response
from newsbeat.discovery.autodiscovery import forwarding
from newsbeat.errors import MarkupError
from newsbeat.markup import parse
from newsbeat.records import Entry, Page
from newsbeat.runtime.quarantine import FatalPageError
from newsbeat.sites import Site
from newsbeat.store import LinkRecord
from newsbeat.urls.addresses import host_of, same_domain, without_tracking
from newsbeat.urls.redaction import masked

log = logging.getLogger("newsbeat.collect")

CUT_SHORT, NOT_HTML, NOT_MODIFIED, FATAL = "cut_short", "not_html", "not_modified", "kills_the_process"

_END = re.compile(rb"</(?:body|html)", re.I).search
_BEGINNING = re.compile(rb"<(?:html|body)[\s>]", re.I).search
_NEEDS_AN_END = re.compile(rb"<(/?)(?:div|article|main|section|script)[\s>]", re.I)
_FRAMING = ("Content-Length", "Transfer-Encoding", "Content-Encoding")
# Within a tag, or well into a sentence
_BREAKS_OFF = re.compile(
    r"<(?:/?[a-z][^<>]*|(?!script|style)[a-z/][^<>]*>[^<>]{50,}(?<![.!?…。！？”»]))\Z", re.I
).search
_TAIL = 2000
_LONGEST_ERROR = 500  # bytes of plain text or JSON


@dataclass(frozen=True, slots=True)
class NoPage:
    url: str  # where the request ended, or the redirect that it did not follow
    reason: str  # what it is counted under
    text: str  # the same for a person
    transient: bool = False
    error: CrawlError | None = None  # if the request itself failed


@dataclass(frozen=True, slots=True)
class Slimmed:
    """All that is needed of a response, which is several times as large."""

    page: Page
    etag: str | None
    reservations: dict[str, bool]  # in its headers and, once it is read, on the page
    private: bool  # see Response
    links: "extraction.PartLinks"  # to the story's other pages
    is_closed: bool = field(default=True, kw_only=True)  # it ends in its last end tags


@dataclass(frozen=True, slots=True)
class Fetched(Slimmed):
    reading: "extraction.Reading"
    missing: NoPage | None = None  # why it lacks a part

    def at(self, url: str) -> Self:
        """The same story under another address."""
        reading = replace(self.reading, article=replace(self.reading.article, url=url))
        return replace(self, page=replace(self.page, url=url), reading=reading)


async def fetch_page(
    fetcher: Fetcher,
    options: Options,
    url: str,
    *,
    public_only: bool = False,
    etag: str | None = None,
    may_follow: Callable[[str], bool] = lambda url: True,
    trust_ending: bool = False,
) -> Response | NoPage:
    """Follows redirects, and one meta refresh within the domain or back. `trust_ending` accepts a doubtful end."""
    hops, ctx, headers = [url], Context(url, public_only=public_only), {"If-None-Match": etag} if etag else {}

    def follows(target: str) -> bool:
        hops.append(target)
        return may_follow(target)

    try:
        response = await fetcher.fetch(ctx, headers=headers, options=options, may_follow=follows)
        onward = forwarding(response) if response.ok else None
        if (
            onward
            and any(same_domain(host_of(onward), host_of(each)) for each in (response.url, url))
            and follows(onward)
        ):
            ctx = Context(onward, public_only=ctx.public_only or not response.private)
            response = await fetcher.fetch(ctx, options=options, may_follow=follows)
        if response.status == 304 and etag:
            return NoPage(response.url, NOT_MODIFIED, "it has not changed")
        if not response.ok:
            raise CrawlError.for_status(ctx, response.status)
    except CrawlError as error:
        return NoPage(hops[-1], error.label, error.reason, error.passing, error)
    return _why_no_page(response, trust_ending) or response


def _why_no_page(response: Response, trust_ending: bool) -> NoPage | None:
    if response.status == 202 or not response.body.strip():
        return NoPage(response.url, "empty_answer", "the server sent an empty page", transient=True)
    if not response.is_html:
        text, brief = (
            f"it is not a web page ({response.content_type or 'no type given'})",
            len(response.body) < _LONGEST_ERROR,
        )
        return NoPage(response.url, extraction.NotStory.ERROR if brief else NOT_HTML, text, transient=brief)
    if (ending := ending_of(response)) is Ending.CUT or (ending is Ending.DOUBTFUL and not trust_ending):
        return NoPage(response.url, CUT_SHORT, "the page ends early", transient=True)
    return None


def has_ended_so_before(link: LinkRecord) -> bool:
    """A doubtful ending is trusted on the third try."""
    return link.reason == CUT_SHORT and link.attempts > 1


class Ending(Enum):
    WHOLE = "whole"
    DOUBTFUL = "doubtful"  # some servers end every page so
    CUT = "cut"


def ending_of(response: Response) -> Ending:
    """Tells that a page ends early where HTTP cannot: when no length was given, or one too small."""
    html = response.utf8
    if _END(html, max(0, len(html) - _TAIL)) or _END(html) or not _BEGINNING(html):
        return Ending.WHOLE
    marks, end = _NEEDS_AN_END.findall(html), html[-_TAIL:].rstrip(b"\0\x1a \t\r\n").decode(errors="ignore")
    unclosed = marks.count(b"") > marks.count(b"/")
    if any(name in response.headers for name in _FRAMING):  # all that the server meant to send has come
        return Ending.DOUBTFUL if unclosed and _BREAKS_OFF(end) else Ending.WHOLE
    return Ending.CUT if unclosed and not end.endswith(">") else Ending.DOUBTFUL


async def read_page(
    context: RoundContext,
    answer: Response | NoPage,
    entry: Entry | None,
    *,
    place: tuple[str, int] | None = None,
    section: str | None = None,
) -> Fetched | NoPage:
    """Slims the page, and extracts its fields.

    `place` is the first page's address and this one's number, for a later page. `section` is the anchor of a story
    that shares the page with others.
    """
    if isinstance(answer, NoPage):
        return answer
    url, quarantine, site = answer.url, context.services.quarantine, context.site
    job = _Job(entry, site, context.services.clock.now(), place, section)
    try:
        await quarantine.try_if_suspect(url, _both_steps, answer, job)
        slimmed = await quarantine.read(url, len(answer.body), _slim, answer, job)
        del answer
        # Rounds that take each step in turn find its code in the CPU's cache.
        await asyncio.sleep(0)
        fetched = await read_slim_page(context, slimmed)
        await asyncio.sleep(0)
    except MarkupError as error:
        return NoPage(url, FATAL if isinstance(error, FatalPageError) else Failure.MARKUP, str(error))
    except Exception as error:  # a fault of ours must cost this page alone
        log.warning("%s: %s could not be read: %r. Please report it.", site.name, url, error)
        return NoPage(url, "extraction_error", repr(error))
    return fetched


async def read_slim_page(context: RoundContext, slimmed: Slimmed) -> Fetched:
    page = slimmed.page
    size = len(page.html) + sum(len(part.html) for part in page.parts) + len(page.entry.content if page.entry else "")
    return await context.services.quarantine.read(page.url, size, _read, slimmed, context.site)


class _Job(NamedTuple):
    entry: Entry | None
    site: Site
    now: datetime
    place: tuple[str, int] | None
    section: str | None


def _slim(response: Response, job: _Job) -> Slimmed:
    site, entry, url = job.site, job.entry, without_tracking(response.url)
    tree = parse(response.utf8, site.max_size)
    if job.section and entry:
        tree = parse(extraction.section_at(tree, job.section, entry.text) or b"", site.max_size)
    links = extraction.part_links(tree, url, *job.place or (url, 1))
    page = extraction.slim_tree(tree, url, job.now, entry, site.rules)
    if site.keys:  # a member's page may repeat them in its links
        html = masked(page.html.decode(errors="replace"), site.keys).encode()
        page = replace(page, html=html, entry=entry and entry.with_keys_masked(site.keys))
    etag, is_closed = validator(response, "ETag"), bool(_END(html := response.utf8, max(0, len(html) - _TAIL)))
    return Slimmed(page, etag, stated_in_headers(response), response.private, links, is_closed=is_closed)


def _read(slimmed: Slimmed, site: Site) -> Fetched:
    page = slimmed.page
    reading = extraction.read_page(page, site.rules, vouched=site.links.is_article(page.url))
    reading = replace(reading, article=reading.article.without_keys(site.keys)) if site.keys else reading
    reservations = slimmed.reservations | reading.reservations
    return Fetched(
        page, slimmed.etag, reservations, slimmed.private, slimmed.links, reading, is_closed=slimmed.is_closed
    )


def read_alone(response: Response, site: Site, now: datetime, place: tuple[str, int] | None = None) -> Fetched:
    """As `read_page`, outside a round. Raises MarkupError."""
    return _both_steps(response, _Job(None, site, now, place, None))


def _both_steps(response: Response, job: _Job) -> Fetched:
    return _read(_slim(response, job), job.site)


def validator(response: Response, name: str) -> str | None:
    value = response.headers.get(name, "")
    return value if value and value.isascii() and value.isprintable() else None
