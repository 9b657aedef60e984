"""From a page to an article."""

import math
from codecs import BOM_UTF8
from collections.abc import Callable
from dataclasses import dataclass, replace
from datetime import datetime
from typing import Any

from w3lib.encoding import html_encoding, html_to_unicode

from newsbeat._version import EXTRACTOR_VERSION
from newsbeat.errors import MarkupError
from newsbeat.extraction._boilerplate import passages_of
from newsbeat.extraction._document import Document, Found
from newsbeat.extraction._entry_text import EntryText, read_entry
from newsbeat.extraction._joining import joined
from newsbeat.extraction._pager import is_one_of_several
from newsbeat.extraction._rules import Rules, rules_for
from newsbeat.extraction._slim import SLIMMER_VERSION, serialise, slim
from newsbeat.extraction._story_verdict import Doubt, NotStory, doubt_about, why_not_story
from newsbeat.extraction.fields._by_rule import by_rule, is_a_guess
from newsbeat.extraction.fields._held_text import body_with, rest_of_story
from newsbeat.extraction.fields._links_and_images import add_further, add_links_and_images
from newsbeat.extraction.fields._partial import is_partial
from newsbeat.extraction.fields._readers import READERS
from newsbeat.extraction.language._choice import language_of
from newsbeat.extraction.page._metadata import reservations_in
from newsbeat.extraction.page.assembly._assembling import assembled
from newsbeat.extraction.pdf._format import is_pdf, is_pdf_page
from newsbeat.markup import USUAL_MAX_SIZE, Tree, parse, parse_again
from newsbeat.records import Article, Entry, Page
from newsbeat.urls.addresses import points_into_page

_NO_RULES = Rules()
_MARGIN = 400  # characters


@dataclass(frozen=True, slots=True)
class Reading:
    article: Article
    not_story: NotStory | None
    passages: bytes  # what the site's boilerplate is learnt from
    reservations: dict[str, bool]  # what the page reserves or allows
    doubt: Doubt | None = None  # only where `not_story` is None

    @property
    def is_notice(self) -> bool:
        """Whether a wall, an error or "not found" stands in the story's place."""
        return self.not_story in (NotStory.WALL, NotStory.ERROR, NotStory.NOT_FOUND)

    @property
    def refusal(self) -> NotStory | Doubt | None:
        """Why it is not stored as a new story, whatever its site's other stories are like."""
        return self.not_story or (self.doubt if self.doubt and self.doubt.is_final else None)


def extract(
    html: bytes | str,
    url: str = "",
    *,
    rules: Rules = _NO_RULES,
    fetched: datetime | None = None,
    markdown: bool = False,
) -> Article:
    """Every field of one page. Uses no network, store or clock.

    Dates such as "2 hours ago" are read only if `fetched` says when the page was fetched. With `markdown`, the body
    is Markdown. One page of a story on several is `partial`. Raises MarkupError for a page beyond the limits on markup.
    The bytes may also be a PDF's. One that gives no text raises PdfError, which is a MarkupError.
    """
    if isinstance(html, bytes) and is_pdf(html):
        from newsbeat.extraction.pdf._child import slim_pdf

        fetched = fetched and fetched.astimezone(fetched.tzinfo)
        return _read_pdf(slim_pdf(html), url, fetched, None, rules, markdown=markdown)[1]
    utf8 = html.encode(errors="replace") if isinstance(html, str) else _in_utf8(html, url)
    tree, fetched = parse_page(utf8), fetched and fetched.astimezone(fetched.tzinfo)
    if rules.learnt:  # layouts are known by their slim pages
        rules = rules_for(slim_page(utf8, url, rules.learnt[0].since, None, rules).html, fetched, rules)
    document = Document(tree, url, fetched, None, rules, markdown=markdown)
    article = _article(document, url, reservations_in(document.meta))
    _set_partial(article, article.partial or is_one_of_several(document), "page")
    return article


def _in_utf8(html: bytes, url: str) -> bytes:
    """Bytes that are not valid may stay, since they are replaced whenever the tree is read."""
    if (encoding := html_encoding(None, html, url=url)) == "utf-8":
        return html.removeprefix(BOM_UTF8)
    return html_to_unicode(f"text/html; charset={encoding}", html)[1].encode(errors="replace")


def parse_page(utf8: bytes, max_size: int = USUAL_MAX_SIZE) -> Tree:
    """With its streamed parts, shadow roots and server components in their places. Raises MarkupError."""
    return assembled(parse(utf8, max_size), max_size)


def lone_page(utf8: bytes, url: str, fetched: datetime, rules: Rules, max_size: int = USUAL_MAX_SIZE) -> Page:
    """As `slim_page`, where the story's other pages cannot be fetched."""
    lacks_part = is_one_of_several(Document(parse_page(utf8, max_size), url, fetched, None, rules))
    return replace(slim_page(utf8, url, fetched, None, rules, max_size), lacks_part=lacks_part)


def slim_page(
    utf8: bytes, url: str, fetched: datetime, entry: Entry | None, rules: Rules, max_size: int = USUAL_MAX_SIZE
) -> Page:
    """The page as it is stored. Raises MarkupError beyond the limits on markup, which `max_size` scales."""
    return slim_tree(parse_page(utf8, max_size), url, fetched, entry, rules)


def slim_tree(tree: Tree, url: str, fetched: datetime, entry: Entry | None, rules: Rules) -> Page:
    """For a tree from `parse_page`, which is then spent."""
    slim(tree, selectors := rules.selectors)
    entry = None if entry and entry.of_link else entry  # it was taken for a PDF
    return Page(url, serialise(tree, selectors), fetched, SLIMMER_VERSION, entry)


def pdf_page(data: bytes, url: str, fetched: datetime, entry: Entry | None) -> Page:
    """A PDF as it is stored. It blocks, and raises as `slim_pdf` does."""
    from newsbeat.extraction.pdf._child import slim_pdf

    return Page(url, slim_pdf(data), fetched, SLIMMER_VERSION, entry)


def read_page(page: Page, rules: Rules, *, vouched: bool = False, markdown: bool = False) -> Reading:
    """Collection and re-extraction both come through here with the same stored page, so they agree."""
    if is_pdf_page(page.html):
        return _pdf_reading(page, rules, vouched=vouched, markdown=markdown)
    own = rules_for(page.html, page.fetched, rules) if page.html else replace(rules, fields={}, learnt=())
    document = Document(parse_again(page.html), page.url, page.fetched, page.entry, own, markdown=markdown)
    reservations = reservations_in(document.meta)
    article = _article(document, page.url, reservations, is_alone=not (page.parts or page.lacks_part))
    paragraphs = document.passages or (article.body or "").split("\n\n")
    verdict = why_not_story(document, article, vouched=vouched) if page.html else None
    doubt = doubt_about(document, article, vouched=vouched) if page.html and not verdict else None
    for part in page.parts:
        paragraphs = [*paragraphs, *_join(article, replace(page, url=part.url, html=part.html), rules, markdown)]
    _set_partial(article, article.partial or page.lacks_part, "page")
    if page.entry and page.entry.has_text and (text := _fuller_text(page, article, rules, markdown)):
        paragraphs = _take_text(article, text, is_all_there_is=points_into_page(page.entry.url))
    passages = passages_of(paragraphs, document.headings, document.noted_values if page.html else None)
    return Reading(article, verdict, passages, reservations, doubt)


def _pdf_reading(page: Page, rules: Rules, *, vouched: bool, markdown: bool) -> Reading:
    from newsbeat.extraction.pdf._fields import why_no_pdf_story

    document, article = _read_pdf(page.html, page.url, page.fetched, page.entry, rules, markdown=markdown)
    verdict, paragraphs = why_no_pdf_story(document, article, vouched=vouched), document.passages
    if page.entry and page.entry.has_text and (text := _fuller_text(page, article, rules, markdown)):
        paragraphs = _take_text(article, text, is_all_there_is=False)
    return Reading(article, verdict, passages_of(paragraphs), {})


def _read_pdf(
    html: bytes, url: str, fetched: datetime | None, entry: Entry | None, rules: Rules, *, markdown: bool
) -> tuple[Document, Article]:
    from newsbeat.extraction.pdf._fields import pdf_article  # most sites have no PDF

    document = Document(parse_again(html), url, fetched, entry, replace(rules, fields={}, learnt=()), markdown=markdown)
    return document, replace(pdf_article(document, url), extractor=EXTRACTOR_VERSION)


def _join(article: Article, part: Page, rules: Rules, markdown: bool) -> list[str]:
    """Adds a later page's text, and gives its paragraphs. A byline may stand at the story's end."""
    rules = rules_for(part.html, part.fetched, rules)
    document = Document(parse_again(part.html), part.url, part.fetched, None, rules, markdown=markdown)
    later = _article(document, part.url, {}, is_alone=False)
    for field in ("authors", "topics", "body", "paywalled"):
        if not getattr(article, field) and field in later.sources:
            setattr(article, field, getattr(later, field))
            article.sources[field] = later.sources[field]
    article.body = joined(article.body or "", later.body or "") or None
    links = [each for each in later.links if each["url"] != article.url]
    add_further(article, links, later.images, later.sources.get("body", "page"))
    article.partial = later.sources.get("paywalled") == "page" or (article.partial and later.partial)
    return document.passages


def _fuller_text(page: Page, article: Article, rules: Rules, markdown: bool) -> EntryText | None:
    """The entry's text, if the page lacks some of it. That text may well be longer by its captions and credits."""
    assert page.entry is not None
    size = len(article.body or "")
    is_ruled = article.sources.get("body", "").startswith("rule:")
    needed = size if article.partial or not size else math.inf if is_ruled else 2 * size + _MARGIN
    if max(len(page.entry.content), len(page.entry.summary)) <= needed:
        return None
    try:
        text = read_entry(page, rules, markdown=markdown)
    except MarkupError:
        return None
    is_fuller = text and len(text.body) > needed and (text.is_whole or article.partial or not size)
    return text if is_fuller else None


def _take_text(article: Article, text: EntryText, *, is_all_there_is: bool) -> list[str]:
    article.body, article.sources["body"] = text.body, "feed"
    _set_partial(article, text.is_cut or not (text.is_whole or is_all_there_is), "feed")
    article.links = []
    article.sources.pop("links", None)
    add_further(article, text.links, text.images, "feed")
    language = language_of(text.body.split("\n\n"), [article.language] if article.language else [])
    if language != article.language:  # a page without its text could only declare one
        article.language, article.sources["language"] = language, "feed"
    if text.summary and not article.summary:
        article.summary, article.sources["summary"] = text.summary, "feed"
    return text.passages


def _set_partial(article: Article, partial: bool, source: str) -> None:
    article.partial = partial
    if partial:
        article.sources["partial"] = source
    else:
        article.sources.pop("partial", None)


def _by_rule_or(read: Callable[[Document], Found[Any] | None], field: str, document: Document) -> Found[Any] | None:
    found = by_rule(document, field) or read(document)
    return None if found and is_a_guess(found, field, document) else found


def _article(document: Document, url: str, reservations: dict[str, bool], *, is_alone: bool = True) -> Article:
    """`is_alone`: the story is not known to have other pages, whose text this one's data may well hold too."""
    reserved = [name for name, asked in reservations.items() if asked]
    article = Article(url=url, fetched=document.fetched, reservations=reserved, extractor=EXTRACTOR_VERSION)
    is_ruled = bool(document.rules.fields or document.rules.learnt)
    for field, read in READERS.items():
        if found := _by_rule_or(read, field, document) if is_ruled else read(document):
            setattr(article, field, found.value)
            article.sources[field] = found.source
    may_go_on = is_alone and article.sources.get("body") == "page" and not article.paywalled
    if may_go_on and (rest := rest_of_story(document)) and not is_one_of_several(document):
        article.body, article.sources["body"] = body_with(rest.value, document), rest.source
    add_links_and_images(article, document)
    _set_partial(article, is_partial(document, article), "page")
    return article
