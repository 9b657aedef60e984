"""Whether a page that was not linked like a story proves to be one. No I/O.

A link that looks like a story needs only a page that does not speak against it. Here the page must show it, since
a section that is taken for a story gives a false article, and is not read for a day.
"""

import re
import unicodedata

from newsbeat import extraction
from newsbeat.discovery.findings import Findings
from newsbeat.discovery.link_addresses import address_of, slug_words
from newsbeat.discovery.link_filter import LinkContext, has_section_name, why_not_story_link
from newsbeat.discovery.link_shapes import Unsure
from newsbeat.discovery.link_words import LISTINGS, MORE
from newsbeat.discovery.pager import page_number
from newsbeat.records import Article
from newsbeat.text.lazy_patterns import compile_lazily
from newsbeat.text.minhash import words_in
from newsbeat.urls.addresses import path_of

_FRONT_PAGE = compile_lazily(r"/(?:[a-z]{2}(?:[-_][a-z]{2})?/?)?(?:(?:index|default|home)(?:\.\w+)?)?", re.I)
_MANY_STORIES = 3
_SHORTEST_WORD = 4  # letters; shorter ones are in every text
_HEADLINE_WORDS = 4
_OPENING = 600  # characters
_UMLAUTS = compile_lazily(r"(?<=[aou])e")


def may_be_story(url: str, findings: Findings) -> bool:
    """What can be told without extracting the page. `findings` are those on it."""
    address = address_of(url)
    if (
        not findings.is_page
        or page_number(url) is not None
        or (_FRONT_PAGE.fullmatch(path_of(url)) and not address.query)
    ):
        return False
    if has_section_name(address) and len(findings.stories) >= _MANY_STORIES:
        return False
    folder = path_of(url).rstrip("/") + "/"
    below = sum(path_of(each.url).startswith(folder) for each in findings.stories.values())
    return bool(address.query) or below < _MANY_STORIES


def proves_story(reading: "extraction.Reading", url: str, unsure: Unsure | None, *, is_new: bool = False) -> bool:
    """`unsure`: the link that led there, if it is known. `is_new`: its listing did not show it before."""
    article, doubt = reading.article, reading.doubt
    if reading.not_story or doubt is extraction.Doubt.LISTING or not (article.body or article.paywalled):
        return False
    if _is_named_as_a_listing(url, unsure) and not (unsure and (is_new or unsure.link.in_heading)):
        return False
    if reading.refusal or doubt is extraction.Doubt.ARCHIVE:  # it may open a redesign: the site's stories will tell
        return unsure is not None and is_new and _is_titled(article, url, unsure.link.text)
    if doubt or not extraction.dates_itself(article):
        return unsure is not None and _speaks_for(unsure, reading, is_new=is_new)
    if not unsure.like_a_section if unsure else why_not_story_link(LinkContext(url)) is None:
        return True
    return _is_about(article, url, unsure.link.text if unsure else "")


def _is_named_as_a_listing(url: str, unsure: Unsure | None) -> bool:
    """Such a page shows another story each day, so it counts only if a headline or a new link leads to it."""
    address = address_of(url)
    offers_more = unsure is not None and MORE.match(unsure.link.text.lower())
    return bool(offers_more or has_section_name(address) or any(map(LISTINGS.fullmatch, address.segments[-1:])))


def _speaks_for(unsure: Unsure, reading: "extraction.Reading", *, is_new: bool) -> bool:
    """Whether the link makes up for what the page lacks. A teaser often words the headline otherwise."""
    article, link = reading.article, unsure.link
    if not (unsure.likely or is_new or (link.text and not unsure.like_a_section)):
        return False
    if _is_titled(article, link.url, link.text):
        return True
    if reading.doubt not in (None, extraction.Doubt.BARE) or unsure.has_usual_name:
        return False
    has_headline = len(words_in(article.title or "")) >= _HEADLINE_WORDS
    return (unsure.likely and has_headline) or (
        (unsure.likely or has_headline) and _is_about(article, link.url, link.text)
    )


def _is_titled(article: Article, url: str, text: str) -> bool:
    """A section's name is in many headlines, so it must be the whole title."""
    title = article.title or ""
    if has_section_name(address_of(url)):
        return bool(text) and _folded(title) == _folded(text)
    return _is_named_in(title, url, text)


def _is_about(article: Article, url: str, text: str) -> bool:
    """A section may carry the metadata of its latest story, or show that in full. Its own name is then elsewhere."""
    opening = "" if has_section_name(address_of(url)) else (article.body or "")[:_OPENING]
    return _is_named_in(f"{article.title or ''} {opening}", url, text)


def _is_named_in(passage: str, url: str, text: str) -> bool:
    """Whether it has most of the words of a link's text, or of its slug."""
    shown = _folded(passage)
    for words in (text.split(), slug_words(address_of(url))):
        telling = [word for word in words if len(word) >= _SHORTEST_WORD] or words
        if 2 * sum(_folded(word) in shown for word in telling) > len(telling):
            return True
    return False


def _folded(text: str) -> str:
    """The same for a word and its spellings in a slug, such as "Brücke", "brucke" and "bruecke"."""
    plain = "".join(filter(str.isalnum, unicodedata.normalize("NFKD", text.casefold())))
    return _UMLAUTS.sub("", plain)
