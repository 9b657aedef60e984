"""Reads the PDF in the place of a page that has nothing but a headline and a link to it."""

from collections.abc import Awaitable, Callable
from dataclasses import replace
from datetime import datetime
from typing import TYPE_CHECKING

from newsbeat import extraction
from newsbeat.collect.page_fetch import NOT_HTML, NoPage
from newsbeat.crawl import Failure, Response
from newsbeat.discovery.pdf_links import attached_pdf
from newsbeat.markup import parse_again
from newsbeat.records import Entry

if TYPE_CHECKING:
    from newsbeat.collect.page_reading import Fetched

_LONGEST_PAGE = 600  # characters of text, with those of the link


def address_of_pdf(fetched: "Fetched") -> str | None:
    article, page = fetched.reading.article, fetched.page
    own = "" if article.sources.get("body") == "feed" else article.body or ""
    is_bare = fetched.reading.not_story in (None, extraction.NotStory.NO_TEXT) and not article.paywalled
    if len(own) > _LONGEST_PAGE or not (is_bare and article.title) or extraction.is_pdf_page(page.html):
        return None
    return attached_pdf(parse_again(page.html), page.url, own)


async def with_pdf(
    fetched: "Fetched",
    answer: Response | NoPage,
    read: Callable[[Response, Entry], Awaitable["Fetched | NoPage"]],
) -> "Fetched | NoPage":
    """The story keeps the page's address. It has no ETag, since the file may change while the page does not."""
    if isinstance(answer, Response) and not extraction.is_pdf(answer.body):
        return fetched
    result = answer if isinstance(answer, NoPage) else await read(answer, _entry_for(fetched))
    if isinstance(result, NoPage):
        is_no_pdf = result.reason in (Failure.BINARY, Failure.OUT_OF_SCOPE, NOT_HTML)
        is_refused = fetched.reading.not_story or fetched.reading.doubt
        if is_no_pdf or not (result.transient or is_refused):
            return fetched
        return NoPage(fetched.page.url, result.reason, result.text, result.transient)
    if result.reading.not_story:
        return fetched
    reservations = fetched.reservations | result.reservations
    return replace(result.at(fetched.page.url), etag=None, reservations=reservations, private=fetched.private)


def _entry_for(fetched: "Fetched") -> Entry:
    """What its feed says of the story, or else what the page does."""
    article, entry = fetched.reading.article, fetched.page.entry
    if entry and entry.text:
        return entry
    published = datetime.fromisoformat(article.published) if article.published else None
    return Entry(fetched.page.url, article.title or "", published, of_link=True)
