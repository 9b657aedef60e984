"""Decides from its content whether a page is a story."""

import re
from enum import StrEnum

from newsbeat.extraction import _hints as hint
from newsbeat.extraction._document import Document
from newsbeat.extraction._jsonld import types_of
from newsbeat.extraction._notices import is_error, is_not_found, is_plain, is_wall
from newsbeat.extraction._outline import HEADINGS, Block
from newsbeat.extraction._text import size_of
from newsbeat.records import Article


class NotStory(StrEnum):
    NOT_FOUND = "not_found_page"
    WALL = "wall"
    ERROR = "error_page"
    NO_TEXT = "no_text"
    LISTING = "listing"
    STANDING_PAGE = "standing_page"


# It is matched against the whole of a title, since a story may well be about privacy.
_STANDING = re.compile(
    r"(?:about(?: us| the \w+)?|who we are|contact(?: us)?|(?:our )?(?:team|staff|mission)|masthead|"
    r"careers|jobs|faq|help|"
    r"advertise(?: with us)?|subscribe|newsletters?|(?:privacy|cookies?|editorial|ethics|corrections)"
    r"(?: (?:policy|notice|statement|standards|guidelines|and|&|cookies?)){0,4}|terms(?: (?:of|and|&) \w+){0,2}|"
    r"nutzungsbedingungen|cookie.richtlinie|conditions générales.{0,20}|politique de confidentialité|"
    r"polityka prywatności|"
    r"accessibility(?: statement)?|"
    r"impressum|datenschutz\w*|kontakt|über uns|agb|mentions légales|qui sommes.nous|aviso legal|quiénes somos|"
    r"política de \w+|chi siamo|о нас|о редакции|контакты|политика конфиденциальности|关于我们|联系我们)\W*",
    re.I,
).fullmatch
_LISTING_TYPES = frozenset({"CollectionPage", "SearchResultsPage", "ProfilePage"})
_STANDING_TYPES = frozenset({"AboutPage", "ContactPage", "FAQPage", "CheckoutPage"})
_IN_MICRODATA = "[itemtype$=NewsArticle]"  # a listing may mark each of its teasers so
_ENOUGH_PROSE = 200
_ENOUGH_IF_DATED = 60
_LONGEST_NOTICE = 2000
_MANY_TEASERS = 3


def is_standing_title(title: str) -> bool:
    """Whether it names a page that is always there, such as "About us"."""
    return bool(_STANDING(title))


def why_not_story(document: Document, article: Article, *, vouched: bool) -> NotStory | None:
    """None for a story. If a rule has `vouched` for the address, only the lack of any story counts against it."""
    size, declared = size_of(article.body or ""), _declares_article(document)
    title = article.title or ""
    plain = is_plain(document, article, declared=declared)
    if is_not_found(document, article, plain=plain):
        return NotStory.NOT_FOUND
    if is_wall(document, article, declared=declared, plain=plain):
        return NotStory.WALL
    if is_error(document, article, plain=plain):
        return NotStory.ERROR
    if not (size or article.title):
        return NotStory.NO_TEXT
    if vouched or article.sources.get("body", "").startswith("rule:"):
        return None if size or declared or article.paywalled else NotStory.NO_TEXT
    if _STANDING(title) and not (declared and (article.authors or " " not in title)):
        return NotStory.STANDING_PAGE
    if declared and size >= _LONGEST_NOTICE:
        return None
    if kind := _declared_otherwise(document):
        return kind
    if article.paywalled:
        return None
    plainly_one = (size >= _ENOUGH_PROSE or article.authors) if declared else _is_a_brief(document, article)
    if not plainly_one and _is_mostly_teasers(document):
        return NotStory.LISTING
    if declared:
        return None
    dated = article.published or document.meta.get("og:type") == "article"
    return None if size >= (_ENOUGH_IF_DATED if dated else _ENOUGH_PROSE) else NotStory.NO_TEXT


def _declares_article(document: Document) -> bool:
    """og:type alone proves nothing: many sites call every page an article."""
    own = document.data.articles and document.data.articles[0].get("@type") != "Blog"
    return bool(own or document.meta.get("article:published_time")) or len(document.tree.css(_IN_MICRODATA)) == 1


def _declared_otherwise(document: Document) -> NotStory | None:
    kinds = {kind for page in document.data.pages for kind in types_of(page)}
    body = document.tree.body
    classes = set(((body and body.attrs.get("class")) or "").split())  # as blog software sets them
    if "single" in classes:
        return None
    if (kinds & _LISTING_TYPES and not document.data.articles) or {"archive", "paged", "search-results"} & classes:
        return NotStory.LISTING
    if document.data.articles:
        return None
    standing = kinds & _STANDING_TYPES or ("page" in classes and any(name.startswith("page-id-") for name in classes))
    return NotStory.STANDING_PAGE if standing else None


def _is_a_brief(document: Document, article: Article) -> bool:
    """A headline, a byline, a date and a paragraph in an <article> of their own, however many teasers stand around."""
    headline, text = document.headline.block, document.text.blocks
    if not (article.authors and article.published and text and headline and headline.box.tag == "h1"):
        return False
    own = next((box for box in headline.box.lineage() if box.tag == "article"), None)
    if own is None or headline.linked or not all(own.holds(block.index) for block in text):
        return False
    blocks = document.outline.blocks
    return not any(_is_a_teaser_s_title(block, blocks) for block in blocks[own.start : own.end])


def _is_mostly_teasers(document: Document) -> bool:
    """Whether titles that link elsewhere break up the text, or are all that there is."""
    text, blocks = document.text, document.outline.blocks
    titles = [block.index for block in blocks if _is_a_teaser_s_title(block, blocks)]
    if len(titles) < _MANY_TEASERS:
        return False
    # A teaser's own lines come right after its title.
    teased = {at + step for at in titles for step in (0, 1, 2, 3)}
    own = sum(block.size for block in text.blocks if block.index not in teased and block is not text.standfirst)
    return own < _ENOUGH_PROSE * 1.5 or own < sum(block.size for block in text.blocks) / 3


def _is_a_teaser_s_title(block: Block, blocks: list[Block]) -> bool:
    heading = block.box.tag in HEADINGS or bool(block.box.hints & hint.TITLE)
    if block.size <= 20 or block.box.tag == "h1":
        return False
    if block.linked > 0.8:
        return heading or block.stressed > 0.8
    after = blocks[block.index + 1 : block.index + 4]  # "Read more" may carry the link
    links = [each.index for each in after if each.linked > 0.8 and each.size < 20] if heading else []
    # A story's last subheading is followed by links too, but those lie outside the text.
    around = next((box for box in block.box.lineage() if box.start < block.index), None) if links else None
    return bool(links) and (around is None or around.holds(links[0]))
