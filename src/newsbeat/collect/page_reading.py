"""Turns the response for a story's page into its slim page and its fields, or into a NoPage."""

import asyncio
import logging
from datetime import datetime
from functools import partial
from typing import NamedTuple, Self, TypedDict

from msgspec import Struct

from newsbeat import extraction
from newsbeat._structs import replace
from newsbeat.collect.context import RoundContext
from newsbeat.collect.page_fetch import FATAL, NoPage, is_closed, validator
from newsbeat.collect.story_rendering import with_browser
from newsbeat.collect.tdm_reservations import stated_in_headers
from newsbeat.crawl import Failure, Response, awaits_text, is_shell, may_be_shell
from newsbeat.discovery.findings import Shell
from newsbeat.errors import MarkupError
from newsbeat.markup import Tree, parse
from newsbeat.records import Entry, Page, is_from_feed
from newsbeat.runtime.quarantine import FatalPageError
from newsbeat.sites import Site
from newsbeat.urls.addresses import route_of, without_tracking
from newsbeat.urls.redaction import masked

log = logging.getLogger("newsbeat.collect")

_LONGEST_TEASER = 700  # characters
_SMALL = 2_000_000  # bytes of a page that may be parsed again on the loop


class Slimmed(Struct, frozen=True):
    """All that is needed of a response, which is several times as large."""

    page: Page
    etag: str | None
    reservations: dict[str, bool]  # in its headers and, once it is read, on the page
    private: bool  # see Response
    links: "extraction.PartLinks"  # to the story's other pages
    is_closed: bool = True  # it ends in its last end tags
    shell: Shell | None = None
    awaits_text: bool = False  # the place for the story's text is empty
    response: Response | None = None  # only if it was rendered, or may have to be
    # Nearly every page with paragraphs gives a story. Only if it does not are the last three worked out, from this.
    unchecked: "tuple[Response, ReadingJob] | None" = None


class Fetched(Slimmed, frozen=True, kw_only=True):
    reading: "extraction.Reading"
    missing: NoPage | None = None  # why it lacks a part

    def at(self, url: str) -> Self:
        """The same story under another address."""
        reading = replace(self.reading, article=replace(self.reading.article, url=url))
        return replace(self, page=replace(self.page, url=url), reading=reading)

    @property
    def is_teaser(self) -> bool:
        """Whether it shows the first lines of a story whose text scripts would draw."""
        article = self.reading.article
        is_shown = article.sources.get("body") == "page" and not (article.paywalled or self.reading.not_story)
        return self.awaits_text and is_shown and len(article.body or "") < _LONGEST_TEASER

    def lacking(self, missing: NoPage) -> Self:
        """The same, as the part of a story that it is."""
        article = self.reading.article
        article = replace(article, partial=True, sources=article.sources | {"partial": "page"})
        page, reading = replace(self.page, lacks_part=True), replace(self.reading, article=article)
        return replace(self, page=page, reading=reading, missing=missing, etag=None)


async def read_page(
    context: RoundContext,
    answer: Response | NoPage,
    entry: Entry | None,
    *,
    place: tuple[str, int] | None = None,
    section: str | None = None,
) -> Fetched | NoPage:
    """Slims the page, and extracts its fields. A shell is rendered first.

    `place` is the first page's address and this one's number, for a later page. `section` is the anchor of a story
    that shares the page with others.
    """
    if isinstance(answer, NoPage):
        return answer
    read = partial(read_plainly, context, entry=entry, place=place, section=section)
    reading = read(answer)
    del answer
    plain = await reading
    return plain if isinstance(plain, NoPage) else await with_browser(context.browser, context.site.links, plain, read)


async def read_plainly(
    context: RoundContext,
    answer: Response,
    entry: Entry | None,
    *,
    place: tuple[str, int] | None = None,
    section: str | None = None,
) -> Fetched | NoPage:
    """As `read_page`, with no browser."""
    url, quarantine, site = answer.url, context.services.quarantine, context.site
    expects_shell, is_small = context.browser.is_likely_needed("stories"), len(answer.body) < _SMALL
    job = ReadingJob(entry, site, context.services.clock.now(), place, section, expects_shell, may_put_off=is_small)
    try:
        await quarantine.try_if_suspect(url, _both_steps, answer, job)
        slimmed = await quarantine.read(url, len(answer.body), slim_response, answer, job)
        del answer
        # Rounds that take each step in turn find its code in the CPU's cache.
        await asyncio.sleep(0)
        fetched = await read_slim_page(context, slimmed)
        del slimmed
        await asyncio.sleep(0)
    except extraction.PdfError as error:
        return NoPage(url, error.reason, str(error))
    except MarkupError as error:
        return NoPage(url, FATAL if isinstance(error, FatalPageError) else Failure.MARKUP, str(error))
    except Exception as error:  # a fault of ours must cost this page alone
        log.warning("%s: %s could not be read: %r. Please report it.", site.name, url, error)
        return NoPage(url, "extraction_error", repr(error))
    return fetched


async def read_slim_page(context: RoundContext, slimmed: Slimmed) -> Fetched:
    page = slimmed.page
    size = len(page.html) + sum(len(part.html) for part in page.parts) + len(page.entry.content if page.entry else "")
    return await context.services.quarantine.read(page.url, size, read_slimmed, slimmed, context.site)


class ReadingJob(NamedTuple):
    entry: Entry | None
    site: Site
    now: datetime
    place: tuple[str, int] | None
    section: str | None
    expects_shell: bool = False
    may_put_off: bool = False  # the look for signs of a shell, which keeps the response until the page is read


def slim_response(response: Response, job: ReadingJob) -> Slimmed:
    site, entry, url = job.site, job.entry, without_tracking(response.url)
    if extraction.is_pdf(response.body):
        page = _without_keys(extraction.pdf_page(response.body, url, job.now, entry), site)
        etag, reservations = validator(response, "ETag"), stated_in_headers(response)
        return Slimmed(page, etag, reservations, response.private, extraction.PartLinks())
    tree = extraction.parse_page(response.markup, site.max_size)
    is_put_off = job.may_put_off and not (_is_kept(response, site) or extraction.shows_little(tree))
    signs = _ShellSigns() if is_put_off else _shell_signs(tree, response, job)
    if job.section and entry:
        tree = parse(extraction.section_at(tree, job.section, entry.text) or b"", site.max_size)
    links = extraction.part_links(tree, url, *job.place or (url, 1))
    page = _without_keys(extraction.slim_tree(tree, url, job.now, entry, site.rules), site)
    etag, reservations = validator(response, "ETag"), stated_in_headers(response)
    return Slimmed(
        page,
        etag,
        reservations,
        response.private,
        links,
        is_closed=is_closed(response),
        unchecked=(response, job) if is_put_off else None,
        **signs,
    )


class _ShellSigns(TypedDict, total=False):
    shell: Shell | None
    awaits_text: bool
    response: Response | None


def _shell_signs(tree: Tree, response: Response, job: ReadingJob) -> _ShellSigns:
    shell = Shell.SURE if is_shell(tree) else Shell.POSSIBLE if job.expects_shell and may_be_shell(tree) else None
    waits = not response.rendered and awaits_text(tree)
    kept = response if shell or waits or _is_kept(response, job.site) else None
    return {"shell": shell, "awaits_text": waits, "response": kept}


def _is_kept(response: Response, site: Site) -> bool:
    """Whatever its page shows."""
    return response.rendered or site.browser == "always" or bool(route_of(response.url))


def _gives_story(reading: "extraction.Reading") -> bool:
    """Then it makes no difference whether the page is a shell."""
    article = reading.article
    is_long = len(article.body or "") >= _LONGEST_TEASER and article.body != article.summary
    return is_long and not (reading.not_story or is_from_feed(article))


def _without_keys(page: Page, site: Site) -> Page:
    """A member's page may repeat them in its links."""
    if not site.keys:
        return page
    html = masked(page.html.decode(errors="replace"), site.keys).encode()
    return replace(page, html=html, entry=page.entry and page.entry.with_keys_masked(site.keys))


def read_slimmed(slimmed: Slimmed, site: Site) -> Fetched:
    page = slimmed.page
    reading = extraction.read_page(page, site.rules, vouched=site.links.is_article(page.url))
    reading = replace(reading, article=reading.article.without_keys(site.keys)) if site.keys else reading
    reservations = slimmed.reservations | reading.reservations
    shared = {name: getattr(slimmed, name) for name in Slimmed.__struct_fields__}
    shared |= {"reservations": reservations, "unchecked": None}
    if slimmed.unchecked and not _gives_story(reading):
        response, job = slimmed.unchecked
        shared |= _shell_signs(extraction.parse_page(response.markup, site.max_size), response, job)
    return Fetched(**shared, reading=reading)


def read_alone(
    response: Response, site: Site, now: datetime, place: tuple[str, int] | None = None, entry: Entry | None = None
) -> Fetched:
    """As `read_page`, outside a round. Raises MarkupError."""
    return _both_steps(response, ReadingJob(entry, site, now, place, None, expects_shell=True))


def _both_steps(response: Response, job: ReadingJob) -> Fetched:
    return read_slimmed(slim_response(response, job), job.site)
