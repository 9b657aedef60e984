"""Reads the PDF in the place of a page that has nothing but a headline and a link to it."""

from collections.abc import Awaitable, Callable
from datetime import datetime
from functools import partial

from newsbeat import extraction
from newsbeat._structs import replace
from newsbeat.collect.context import RoundContext
from newsbeat.collect.page_fetch import NOT_HTML, NoPage, fetch_page
from newsbeat.collect.page_reading import Fetched, read_page
from newsbeat.crawl import Failure, Fetcher, Options, Response
from newsbeat.discovery.pdf_links import attached_pdf
from newsbeat.markup import parse_again
from newsbeat.records import Entry, is_from_feed
from newsbeat.sites import LinkRules

_LONGEST_PAGE = 600  # characters of text, with those of the link


async def read_story(context: RoundContext, answer: Response | NoPage, entry: Entry | None) -> Fetched | NoPage:
    """As `read_page`, for a story's first page."""
    reading = read_page(context, answer, entry)
    del answer
    fetched = await reading
    if isinstance(fetched, NoPage) or not (url := address_of_pdf(fetched, context.site.links)):
        return fetched
    context.budget.spend(url)
    file = await fetch_pdf(context.services.fetcher, context.options, url, fetched, context.site.links)
    return await with_pdf(fetched, file, partial(read_page, context))


def address_of_pdf(fetched: Fetched, rules: LinkRules) -> str | None:
    article, page = fetched.reading.article, fetched.page
    own = "" if is_from_feed(article) else article.body or ""
    is_bare = fetched.reading.not_story in (None, extraction.NotStory.NO_TEXT) and not article.paywalled
    if len(own) > _LONGEST_PAGE or not (is_bare and article.title) or extraction.is_pdf_page(page.html):
        return None
    url = attached_pdf(parse_again(page.html), page.url, own)
    return None if url is None or rules.ignores(url) else url


async def fetch_pdf(fetcher: Fetcher, options: Options, url: str, page: Fetched, rules: LinkRules) -> Response | NoPage:
    return await fetch_page(
        fetcher, options, url, public_only=not page.private, may_follow=lambda target: not rules.ignores(target)
    )


async def with_pdf(
    fetched: Fetched,
    answer: Response | NoPage,
    read: Callable[[Response, Entry], Awaitable[Fetched | NoPage]],
) -> Fetched | NoPage:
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


def _entry_for(fetched: Fetched) -> Entry:
    """What its feed says of the story, or else what the page does."""
    article, entry = fetched.reading.article, fetched.page.entry
    if entry and entry.text:
        return entry
    published = datetime.fromisoformat(article.published) if article.published else None
    return Entry(fetched.page.url, article.title or "", published, of_link=True)
