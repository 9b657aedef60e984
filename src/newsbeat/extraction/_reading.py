"""From a page to an article."""

from dataclasses import dataclass
from datetime import datetime

from w3lib.encoding import html_to_unicode

from newsbeat.extraction._boilerplate import passages_of
from newsbeat.extraction._document import Document
from newsbeat.extraction._rules import Rules, rules_for
from newsbeat.extraction._slim import SLIMMER_VERSION, serialise, slim
from newsbeat.extraction._story_verdict import NotStory, why_not_story
from newsbeat.extraction.fields._by_rule import by_rule, is_a_guess
from newsbeat.extraction.fields._readers import READERS
from newsbeat.extraction.page._metadata import reservations_in
from newsbeat.markup import USUAL_MAX_SIZE, parse, parse_again
from newsbeat.records import Article, Entry, Page

_NO_RULES = Rules()


@dataclass(frozen=True, slots=True)
class Reading:
    article: Article
    not_story: NotStory | None
    passages: bytes  # what the site's boilerplate is learnt from
    reservations: dict[str, bool]  # what the page reserves or allows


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
    is Markdown. Raises MarkupError for a page beyond the limits on markup.
    """
    utf8 = (html if isinstance(html, str) else html_to_unicode(None, html, url=url)[1]).encode(errors="replace")
    tree, fetched = parse(utf8), fetched and fetched.astimezone(fetched.tzinfo)
    if rules.learnt:  # layouts are known by their slim pages
        rules = rules_for(slim_page(utf8, url, rules.learnt[0].since, None, rules).html, fetched, rules)
    document = Document(tree, url, fetched, None, rules, markdown=markdown)
    return _article(document, url, reservations_in(document.meta))


def slim_page(
    utf8: bytes, url: str, fetched: datetime, entry: Entry | None, rules: Rules, max_size: int = USUAL_MAX_SIZE
) -> Page:
    """The page as it is stored. Raises MarkupError beyond the limits on markup, which `max_size` scales."""
    tree, selectors = parse(utf8, max_size), rules.selectors
    slim(tree, selectors)
    return Page(url, serialise(tree, selectors), fetched, SLIMMER_VERSION, entry)


def read_page(page: Page, rules: Rules, *, vouched: bool = False, markdown: bool = False) -> Reading:
    """Collection and re-extraction both come through here with the same stored page, so they agree."""
    rules = rules_for(page.html, page.fetched, rules)
    document = Document(parse_again(page.html), page.url, page.fetched, page.entry, rules, markdown=markdown)
    reservations = reservations_in(document.meta)
    article = _article(document, page.url, reservations)
    passages = passages_of(document.passages or (article.body or "").split("\n\n"))
    return Reading(article, why_not_story(document, article, vouched=vouched), passages, reservations)


def _article(document: Document, url: str, reservations: dict[str, bool]) -> Article:
    reserved = [name for name, asked in reservations.items() if asked]
    article = Article(url=url, fetched=document.fetched, reservations=reserved)
    for field, read in READERS.items():
        if (found := by_rule(document, field) or read(document)) and not is_a_guess(found, field, document):
            setattr(article, field, found.value)
            article.sources[field] = found.source
    return article
