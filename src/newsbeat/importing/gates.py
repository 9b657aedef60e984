"""A round's two gates, for a page that comes without the link that led to it."""

import re
from urllib.parse import unquote

from newsbeat import extraction
from newsbeat.collect.page_reading import Fetched
from newsbeat.collect.stories.comparison import may_be_overruled
from newsbeat.discovery.findings import Shell, why_ruled_out
from newsbeat.discovery.link_addresses import address_of
from newsbeat.discovery.link_filter import (
    LinkContext,
    Skip,
    has_section_name,
    is_headline,
    why_not_story_link,
)
from newsbeat.discovery.pdf_links import has_pdf_address
from newsbeat.discovery.story_proof import proves_story
from newsbeat.importing.captures import NO_ADDRESS, Capture
from newsbeat.records import is_from_pdf
from newsbeat.sites import LinkRules
from newsbeat.urls.addresses import path_of, without_tracking

_ANY_HEADLINE = "Words that a story might be linked by"
_PLACEHOLDER = 80  # characters; "Loading", or a template that was not filled in
_IS_A_SENTENCE = re.compile(r"[^{}]{30,}[^.][.。][\"”»’]?").fullmatch
_LATER_PAGE = re.compile(
    r"[?&](?:\w*pag\w*|pg|p|seite|strona|sayfa|view|show|display)=(?:\d{1,2}|all|full|single)(?=&|$)|"
    r"(?:[/_,.-](?:page|seite|pagina|p)[/_-]?|[/_,.-])(?:0?[2-9]|[1-4]\d|all|komplettansicht)(?=/?$|\.[a-z]{3,5}$)",
    re.I,
)


def why_not_read(capture: Capture, rules: LinkRules) -> Skip | None:
    """What speaks against its address, whatever text a link to it might have had."""
    url = without_tracking(capture.url)
    if url.startswith(NO_ADDRESS):
        return None
    if skip := why_ruled_out(url, rules):
        return skip
    is_pdf = has_pdf_address(url) or extraction.is_pdf(capture.body)
    if capture.named or is_pdf or rules.is_article(url):
        return None
    return why_not_story_link(LinkContext(url, _ANY_HEADLINE))


def why_not_story(capture: Capture, fetched: Fetched, rules: LinkRules) -> str | None:
    """Its title stands in for the text of its link. A doubt that only the site's stories can settle is left."""
    reading, url = fetched.reading, fetched.page.url
    if reading.not_story or capture.named or rules.is_article(url):
        return reading.not_story
    if reading.refusal and not may_be_overruled(reading):
        return reading.refusal
    link = LinkContext(url, reading.article.title or "")
    if is_from_pdf(reading.article):
        name = " ".join(re.split(r"[\W_]+", unquote(path_of(url).rpartition("/")[2]).rpartition(".")[0]))
        if extraction.is_standing_file(name) or extraction.is_standing_file(link.text):
            return Skip.STANDING
        return None if is_headline(link) or reading.article.published else Skip.FILE
    if url.startswith(NO_ADDRESS) or not (skip := why_not_story_link(LinkContext(url))):
        return None
    is_plain = reading.doubt in (None, extraction.Doubt.BARE) and not has_section_name(address_of(url))
    return None if (is_plain and not why_not_story_link(link)) or proves_story(reading, url, None) else skip


def is_unrendered(fetched: Fetched) -> bool:
    """Whether scripts had yet to draw its text. A shell that carries its story as data has it all the same."""
    article = fetched.reading.article
    if fetched.shell is not Shell.SURE or article.paywalled or fetched.reading.is_notice:
        return False
    body = article.body or ""
    return (len(body) < _PLACEHOLDER and not _IS_A_SENTENCE(body)) or body == article.summary


def first_page_of(url: str) -> str | None:
    """If the address is spelt like that of a later page, or of a one-page view."""
    if not (found := _LATER_PAGE.search(url, url.index("/", 8))):
        return None
    rest = url[found.end() :]
    first = url[: found.start()] + (f"?{rest[1:]}" if found[0][0] == "?" and rest else rest)
    return first if first.count("/") > 2 else None
