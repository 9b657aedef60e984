"""Decides from its content whether a page is a story.

It may be a listing, a standing page, a shop's page, or a notice in a story's place: "not found", an error, a consent
wall, a bot check or a login page.
"""

import re
from enum import StrEnum
from functools import cache
from urllib.parse import unquote

from newsbeat.extraction import _notice_phrases as phrases
from newsbeat.extraction._document import Document
from newsbeat.extraction._other_story import shows_other_story
from newsbeat.extraction._story_score import body_classes, has_byline, has_short_address, is_a_blog_s_page, story_score
from newsbeat.extraction.page._jsonld import name_of, types_of
from newsbeat.extraction.page._survey import holder_of, is_a_teaser_s_title, prose_in
from newsbeat.extraction.page._text import key_of, size_of, word_count
from newsbeat.records import Article, without_an_update
from newsbeat.text.minhash import containment, words_in
from newsbeat.urls.addresses import host_of, resolve, same_domain

_BETWEEN = re.compile(r"\s+[-–—|·:»]+\s+")
_NOT_THE_PAGE = ("feed", "address")  # these date a story whatever page comes in its place
_OPENING = 400  # characters
_LONGEST = 2000
_BRIEF = 700
_HEADLINE = 20  # under a shorter title, an offer to log in stands in the place of no story
_AS_ANNOUNCED = 0.6  # of a title's words


class NotStory(StrEnum):
    NOT_FOUND = "not_found_page"
    WALL = "wall"
    ERROR = "error_page"
    NO_TEXT = "no_text"
    LISTING = "listing"
    STANDING_PAGE = "standing_page"


class Doubt(StrEnum):
    """What speaks against storing a page as a new story. Against a stored one it counts for nothing."""

    LISTING = "listing"
    # These hold unless such pages take the place of the site's stories:
    STANDING_PAGE = "standing_page"
    SHOP_PAGE = "shop_page"
    # The site's other stories decide these:
    NO_POST = "no_post"  # it reads as a story, but blog software calls it a page
    ARCHIVE = "archive"  # it has a text of its own, but its markup calls it a listing
    UNLIKE = "unlike_stories"  # it has a headline and a text, but is not laid out as stories are
    BARE = "bare"  # it reads as a story, but has no metadata, date or byline

    @property
    def is_final(self) -> bool:
        return self in (Doubt.LISTING, Doubt.STANDING_PAGE, Doubt.SHOP_PAGE)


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
_STANDING_TYPES = frozenset({"AboutPage", "ContactPage", "CheckoutPage"})
_IN_MICRODATA = "[itemtype$=NewsArticle]"  # a listing may mark each of its teasers so
_ENOUGH_PROSE = 200
_ENOUGH_IF_DATED = 60
_LONGEST_NOTICE = 2000
_MANY_TEASERS = 3
_MOST_LINKS = 100
_HEADLINE_WORDS = 4
_BEYOND_DOUBT = 1.5  # a score that outweighs teasers around a short text
_ALL_BUT = 0.75  # of the page's text
_PRODUCTS = ("Product", "ProductGroup")
_BASKET = (
    "form[action*='cart/add' i],[name=add-to-cart],[class*=add-to-cart i],[class*=addtocart i],[class*=add_to_cart i],"
    "[class*=add-to-basket i],[class*=warenkorb i] [type=submit],form [name=quantity],form [name=qty]"
)


def is_standing_title(title: str) -> bool:
    """Whether it names a page that is always there, such as "About us"."""
    return bool(_STANDING(title))


def why_not_story(document: Document, article: Article, *, vouched: bool) -> NotStory | None:
    """None for a story. If a rule has `vouched` for the address, only the lack of any story counts against it."""
    article = without_an_update(article)
    size, declared = size_of(article.body or ""), declares_article(document)
    title = article.title or ""
    plain = _is_plain(document, article, declared=declared)
    if _is_not_found(document, article, plain=plain):
        return NotStory.NOT_FOUND
    if _is_wall(document, article, declared=declared, plain=plain):
        return NotStory.WALL
    if _is_error(document, article, plain=plain):
        return NotStory.ERROR
    if not (size or article.title):
        return NotStory.NO_TEXT
    if vouched or article.sources.get("body", "").startswith("rule:"):
        return None if size or declared or article.paywalled else NotStory.NO_TEXT
    if _STANDING(title) and not (declared and (article.authors or " " not in title)):
        return NotStory.STANDING_PAGE
    if declared and size >= _LONGEST_NOTICE:
        return None
    if (kind := _declared_otherwise(document)) and not _has_own_text(document, article):
        return kind
    if article.paywalled:
        return None
    plainly_one = (size >= _ENOUGH_PROSE or article.authors) if declared else _is_a_brief(document, article)
    teasers = [] if plainly_one else _teasers_titles(document)
    if _is_mostly_teasers(document, teasers) and not _stands_out(document, article, teasers):
        return NotStory.LISTING
    if declared or (size and _is_a_recording(document, article)):
        return None
    dated = article.published or document.meta.get("og:type") == "article"
    return None if size >= (_ENOUGH_IF_DATED if dated else _ENOUGH_PROSE) else NotStory.NO_TEXT


def doubt_about(document: Document, article: Article, *, vouched: bool) -> Doubt | None:
    """For a page in which `why_not_story` finds nothing wrong."""
    if vouched or article.paywalled or _is_announced(document):
        return None
    article = without_an_update(article)
    if {kind for item in document.data.articles for kind in types_of(item)} == {"JobPosting"}:
        return Doubt.STANDING_PAGE
    declared, is_brief = declares_article(document), size_of(article.body or "") < _LONGEST_NOTICE
    may_be_a_name = not (has_headline(article) or document.data.articles)
    if has_short_address(document.url) and shows_other_story(document, article, may_be_a_name=may_be_a_name):
        return Doubt.LISTING
    if (is_brief or not declared) and (kind := _declared_otherwise(document)):
        return Doubt.ARCHIVE if kind is NotStory.LISTING else Doubt.STANDING_PAGE
    if declared:
        return Doubt.NO_POST if is_brief and not document.data.articles and is_a_blog_s_page(document) else None
    if _is_for_sale(document, article):
        return Doubt.SHOP_PAGE
    if _is_a_recording(document, article):
        return None
    lack_of_marks = None if has_byline(article) or article.published else Doubt.BARE
    if article.sources.get("body") != "page":  # a rule found the text, or the page holds it as data
        return lack_of_marks
    if not (has_byline(article) and article.published) and _is_a_list_of_links(document):
        return Doubt.LISTING
    if is_a_blog_s_page(document) and not (has_byline(article) and article.sources.get("published") == "page"):
        return Doubt.NO_POST if story_score(document, article) >= 0 else Doubt.STANDING_PAGE
    if _is_all_text(document, article) or story_score(document, article) >= 0:
        return lack_of_marks
    if has_headline(article) and size_of(article.body or "") >= _ENOUGH_PROSE:
        return Doubt.UNLIKE
    return Doubt.LISTING if len(_teasers_titles(document)) >= _MANY_TEASERS else Doubt.STANDING_PAGE


def has_headline(article: Article) -> bool:
    """Whether its title says something, as against naming a subject."""
    return word_count(article.title or "") >= _HEADLINE_WORDS


def _is_announced(document: Document) -> bool:
    """By a feed or a news sitemap. An ordinary sitemap lists every page, and gives no title or day of publication."""
    return document.entry is not None and bool(document.entry.text or document.entry.published)


def _stands_out(document: Document, article: Article, teasers: list[int]) -> bool:
    """Whether a short text comes before the teasers, and has the marks of a story and many of its other features."""
    headline, text = document.headline.block, document.text.blocks
    if not (headline and text and has_headline(article)) or any(headline.index < at < text[0].index for at in teasers):
        return False
    marked = has_byline(article) or dates_itself(article) or _is_announced(document)
    is_whole = not any(text[0].index <= at < text[-1].index for at in teasers)
    return is_whole and (
        _is_a_recording(document, article) or (marked and story_score(document, article) >= _BEYOND_DOUBT)
    )


def _is_a_recording(document: Document, article: Article) -> bool:
    """A video or an episode, whose page needs little text."""
    if not has_headline(article):
        return False
    named = {key_of(name_of(item)) for item in document.data.of_type("VideoObject", "AudioObject", "Episode")}
    return document.meta.get("og:type").startswith("video") or key_of(article.title or "") in named


def _is_for_sale(document: Document, article: Article) -> bool:
    """A review describes a product too, but has an author or shows a date."""
    if has_byline(article) and article.published:
        return False
    if "product" in document.meta.get("og:type").lower():
        return True
    if has_byline(article) or article.sources.get("published") == "page":
        return False
    title, products = key_of(article.title or ""), document.data.of_type(*_PRODUCTS)
    names = [key_of(name_of(item)) for item in products if "offers" in item or "hasVariant" in item]
    if title and any(name and (name in title or title in name) for name in names):
        return True
    headline = document.headline.block
    around = next((box for box in headline.box.lineage() if box.end - box.start > 2), None) if headline else None
    return around is not None and around.node.css_first(f"{_BASKET},[itemprop=offers] [itemprop=price]") is not None


def _is_all_text(document: Document, article: Article) -> bool:
    """A page that is paragraphs and little else is never refused for what it lacks."""
    paragraphs = [block for block in document.text.blocks if prose_in(block) >= block.size / 2]
    prose, plain = sum(block.size for block in paragraphs), len({holder_of(block.box) for block in paragraphs}) <= 2
    shown = sum(block.size for block in document.outline.blocks) - size_of(article.title or "")
    return plain and prose >= _ALL_BUT * shown


def declares_article(document: Document) -> bool:
    """og:type alone proves nothing: many sites call every page an article."""
    own = document.data.articles and document.data.articles[0].get("@type") != "Blog"
    return bool(own or document.meta.get("article:published_time")) or len(document.tree.css(_IN_MICRODATA)) == 1


def _declared_otherwise(document: Document) -> NotStory | None:
    kinds = {kind for page in document.data.pages for kind in types_of(page)}
    classes = body_classes(document)  # as blog software sets them
    if "single" in classes:
        return None
    if (kinds & _LISTING_TYPES and not document.data.articles) or {"archive", "paged", "search-results"} & classes:
        return NotStory.LISTING
    return NotStory.STANDING_PAGE if kinds & _STANDING_TYPES and not document.data.articles else None


def _has_own_text(document: Document, article: Article) -> bool:
    """Under a title, and not made of other stories. The markup that calls it no story may then be a new template's."""
    text = document.text.blocks
    if not (article.title and text) or size_of(article.body or "") < _ENOUGH_PROSE:
        return False
    teasers = _teasers_titles(document)
    if sum(text[0].index <= at < text[-1].index for at in teasers) >= _MANY_TEASERS:
        return False
    is_a_list = _is_mostly_teasers(document, teasers) or _is_a_list_of_links(document)
    return not (is_a_list or shows_other_story(document, article, may_be_a_name=True))


def _is_a_brief(document: Document, article: Article) -> bool:
    """A headline, a byline, a date and a paragraph in an <article> of their own, however many teasers stand around."""
    headline, text = document.headline.block, document.text.blocks
    if not (article.authors and article.published and text and headline and headline.box.tag == "h1"):
        return False
    own = next((box for box in headline.box.lineage() if box.tag == "article"), None)
    if own is None or headline.linked or not all(own.holds(block.index) for block in text):
        return False
    blocks = document.outline.blocks
    return not any(is_a_teaser_s_title(block, blocks) for block in blocks[own.start : own.end])


def _teasers_titles(document: Document) -> list[int]:
    blocks = document.outline.blocks
    return [block.index for block in blocks if is_a_teaser_s_title(block, blocks)]


def _is_a_list_of_links(document: Document) -> bool:
    """A listing need not set its titles as headings. Then it takes more of them, each with its lines, to tell."""
    text = {block.index for block in document.text.blocks}
    links = {block.index for block in document.outline.blocks if block.linked > 0.8 and block.size > _HEADLINE}
    titles = [at for at in links if at + 1 not in links and not text.isdisjoint((at + 1, at + 2))]
    if len(titles) < 2 * _MANY_TEASERS or not _is_mostly_teasers(document, titles) or document.text.box is None:
        return False
    # A round-up of other sites' pages is a story.
    anchors = (each for each in document.text.box.node.css("a[href]")[:_MOST_LINKS] if len(each.text()) > _HEADLINE)
    targets = [resolve(document.url, each.attrs.get("href") or "") if document.url else None for each in anchors]
    return 2 * sum(url is None or same_domain(host_of(url), document.host) for url in targets) > len(targets)


def _is_mostly_teasers(document: Document, titles: list[int]) -> bool:
    """Whether the titles at these places, which link elsewhere, break up the text or are all that there is."""
    text = document.text
    if len(titles) < _MANY_TEASERS:
        return False
    # A teaser's own lines come right after its title.
    teased = {at + step for at in titles for step in (0, 1, 2, 3)}
    own = sum(block.size for block in text.blocks if block.index not in teased and block is not text.standfirst)
    return own < _ENOUGH_PROSE * 1.5 or own < min(sum(block.size for block in text.blocks) / 3, _LONGEST_NOTICE)


def is_wall_title(title: str) -> bool:
    """Whether a page with this title is a bot check, a consent wall or a login page."""
    return _is_any(phrases.WALL_TITLE, [title, *_BETWEEN.split(title)])


def is_error_title(title: str) -> bool:
    """Whether a page with this title says that the site is out of order."""
    return _is_any(phrases.ERROR_TITLE, [title, *_BETWEEN.split(title)])


def dates_itself(article: Article) -> bool:
    return bool(without_an_update(article).published) and article.sources.get("published") not in _NOT_THE_PAGE


def _is_plain(document: Document, article: Article, *, declared: bool) -> bool:
    """Whether nothing on the page marks it as a story: no metadata, no date, nor the title that it was linked by."""
    if declared or dates_itself(article):
        return False
    if not article.published or article.sources.get("title") == "feed":
        return True
    announced = f"{document.entry.text if document.entry else ''} {unquote(document.url)}"
    words = set(words_in(article.title or ""))
    return len(words) < 3 or containment(words, set(words_in(announced))) < _AS_ANNOUNCED


def _is_not_found(document: Document, article: Article, *, plain: bool) -> bool:
    text = article.body or ""
    if (size := size_of(text)) >= _LONGEST:
        return False
    if _is_any(phrases.NOT_FOUND_TITLE, _titles(document, article, parts=plain)):
        return True
    if size < _OPENING and not article.paywalled and _says(phrases.WITHDRAWN, text):  # it may keep its headline
        return True
    return plain and size < _BRIEF and _says(phrases.NOT_FOUND, text)


def _is_error(document: Document, article: Article, *, plain: bool) -> bool:
    text = article.body or ""
    if not plain or (size := size_of(text)) >= _LONGEST:
        return False
    if _is_any(phrases.ERROR_TITLE, _titles(document, article, parts=size < _BRIEF)):
        return True
    return size < _BRIEF and not article.paywalled and _says(phrases.ERROR, text, _BRIEF) and not _is_reported(text)


def _is_wall(document: Document, article: Article, *, declared: bool, plain: bool) -> bool:
    """A wall may keep the story's metadata. A story about walls has a date, and does not speak as one."""
    text = article.body or ""
    short = size_of(text) < _LONGEST
    if not declared and (short or plain) and _is_any(phrases.WALL_TITLE, _titles(document, article, parts=plain)):
        return True
    if (plain or (short and text.lower().count("cookie") > 1)) and _asks_for_consent(document, text):
        return True
    if not (short and plain) or (article.paywalled and size_of(article.title or "") >= _HEADLINE):
        return False
    asks_for_password = size_of(text) < _BRIEF and _has_login_form(document)
    return asks_for_password or (_says(phrases.CHECK, text, _BRIEF) and not _is_reported(text))


@cache
def _compiled(phrase: str) -> re.Pattern[str]:
    return re.compile(phrase, re.I)


def _is_any(phrase: str, titles: list[str]) -> bool:
    return any(map(_compiled(phrase).fullmatch, titles))


def _says(phrase: str, text: str, within: int = _OPENING) -> bool:
    return bool(_compiled(phrase).search(text, 0, within))


def _titles(document: Document, article: Article, *, parts: bool) -> list[str]:
    """With `parts`, also the heading, and the window's title without the site's name."""
    titles = [article.title or "", document.meta.title]
    if parts:
        shown = document.headline.block  # the article's title may be the feed's
        titles += [shown.text if shown else "", *_BETWEEN.split(document.meta.title)]
    return titles


def _is_reported(text: str) -> bool:
    return any(mark in text[:_OPENING] for mark in "“„«") and "cookie" not in text[_OPENING:].lower()


def _asks_for_consent(document: Document, text: str) -> bool:
    if not _says(phrases.CONSENT, text) or _is_reported(text):
        return False
    buttons = document.tree.css("button,input[type=submit],a[role=button],a[class*=btn],a[class*=button]")
    return any(_says(phrases.AGREEMENT, each.attrs.get("value") or each.text()[:60]) for each in buttons[:50])


def _has_login_form(document: Document) -> bool:
    """In the text's own element, or with nothing else on the page: many sites have one in a corner of every page."""
    box = document.text.box
    around = (box.parent or box).node if box else document.tree.root
    return (
        around is not None
        and around.css_first("input[type=password]") is not None
        and _says(phrases.LOG_IN, around.text(), _LONGEST)
    )
