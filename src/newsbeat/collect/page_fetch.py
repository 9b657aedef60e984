"""The one way in which a story's page is fetched: for rounds, rechecks, repairs and `extract`."""

import re
from collections.abc import Callable
from enum import Enum

from msgspec import Struct

from newsbeat import extraction
from newsbeat._structs import replace
from newsbeat.crawl import Context, CrawlError, Fetcher, Options, Response, forwarding
from newsbeat.store import LinkRecord
from newsbeat.text.lazy_patterns import compile_lazily
from newsbeat.urls.addresses import host_of, route_of, same_domain

CUT_SHORT, NOT_HTML, NOT_MODIFIED, FATAL = "cut_short", "not_html", "not_modified", "kills_the_process"

_END = re.compile(rb"</(?:body|html)", re.I).search
_BEGINNING = re.compile(rb"<(?:html|body)[\s>]", re.I).search
_NEEDS_AN_END = re.compile(rb"<(/?)(?:div|article|main|section|script)[\s>]", re.I)
_FRAMING = ("Content-Length", "Transfer-Encoding", "Content-Encoding")
# Within a tag, or well into a sentence
_BREAKS_OFF = compile_lazily(r"<(?:/?[a-z][^<>]*|(?!script|style)[a-z/][^<>]*>[^<>]{50,}(?<![.!?…。！？”»]))\Z", re.I)
_TAIL = 2000
_MOST_FORWARDS = 3
_LONGEST_ERROR = 500  # bytes of plain text or JSON


class NoPage(Struct, frozen=True):
    url: str  # where the request ended, or the redirect that it did not follow
    reason: str  # what it is counted under
    text: str  # the same for a person
    transient: bool = False
    error: CrawlError | None = None  # if the request itself failed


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
    """Follows redirects, and those by meta refresh or script within the domain or back.

    `trust_ending` accepts a doubtful end. An app's route stays on the response's address.
    """
    hops, ctx, headers = [url], Context(url, public_only=public_only), {"If-None-Match": etag} if etag else {}

    options = replace(options, signatures=(extraction.PDF_SIGNATURE,))

    def follows(target: str) -> bool:
        hops.append(target)
        return may_follow(target)

    try:
        response = await fetcher.fetch(ctx, headers=headers, options=options, may_follow=follows)
        for _ in range(_MOST_FORWARDS):
            if not (response.ok and (onward := forwarding(response))):
                break
            is_near = any(same_domain(host_of(onward), host_of(each)) for each in (response.url, url))
            if not (is_near and follows(onward)):
                break
            ctx = Context(onward, public_only=ctx.public_only or not response.private)
            response = await fetcher.fetch(ctx, options=options, may_follow=follows)
        if response.status == 304 and etag:
            return NoPage(response.url, NOT_MODIFIED, "it has not changed")
        if not response.ok:
            raise CrawlError.for_status(ctx, response.status)
    except CrawlError as error:
        return NoPage(hops[-1], error.label, error.reason, error.passing, error)
    response.url += route_of(url)
    return _why_no_page(response, trust_ending) or response


def _why_no_page(response: Response, trust_ending: bool) -> NoPage | None:
    if response.status == 202 or not response.body or response.body.isspace():
        return NoPage(response.url, "empty_answer", "the server sent an empty page", transient=True)
    if extraction.is_pdf(response.body):
        return None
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
    html = response.markup
    if _END(html, max(0, len(html) - _TAIL)) or _END(html) or not _BEGINNING(html):
        return Ending.WHOLE
    marks, end = _NEEDS_AN_END.findall(html), html[-_TAIL:].rstrip(b"\0\x1a \t\r\n").decode(errors="ignore")
    unclosed = marks.count(b"") > marks.count(b"/")
    if any(name in response.headers for name in _FRAMING):  # all that the server meant to send has come
        return Ending.DOUBTFUL if unclosed and _BREAKS_OFF.search(end) else Ending.WHOLE
    return Ending.CUT if unclosed and not end.endswith(">") else Ending.DOUBTFUL


def is_closed(response: Response) -> bool:
    """Whether it ends in its last end tags."""
    return bool(_END(html := response.markup, max(0, len(html) - _TAIL)))


def validator(response: Response, name: str) -> str | None:
    value = response.headers.get(name, "")
    return value if value and value.isascii() and value.isprintable() else None
