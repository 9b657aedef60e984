"""Recognises a page that shows another page's story in full, as a section may show its newest."""

from newsbeat.extraction._document import Document
from newsbeat.extraction.page import _hints as hint
from newsbeat.extraction.page._outline import HEADINGS, Block
from newsbeat.extraction.page._survey import prose_in
from newsbeat.extraction.page._text import key_of
from newsbeat.records import Article
from newsbeat.urls.addresses import address_id, host_of, resolve, same_domain

_NEAR = 8  # blocks from a story's title to its first paragraph
_PARAGRAPH = 60  # characters


def shows_other_story(document: Document, article: Article, *, may_be_a_name: bool) -> bool:
    """Whether the text stands under a title that links to another page of the site.

    `may_be_a_name`: the page's own title may be that of a section.
    """
    blocks, headline = document.outline.blocks, document.headline.block
    prose = (each for each in document.text.blocks if each.box.tag not in HEADINGS and prose_in(each) >= _PARAGRAPH)
    if (first := next(prose, None)) is None:
        return False
    above = reversed(blocks[max(first.index - _NEAR, 0) : first.index])
    title = next((each for each in above if each.box.tag in HEADINGS or each.box.hints & hint.TITLE), None)
    if title is None or title.linked <= 0.8 or not _leads_elsewhere(document, title):
        return False
    claimed = [article.title, document.meta.get("og:title"), *(each.get("headline") for each in document.data.articles)]
    if key_of(title.text) in (key_of(each) for each in claimed if isinstance(each, str)):
        # A story's title may link to another address of its own.
        named = (each for each in blocks[: title.index] if each.box.tag == "h1" and not each.linked)
        return key_of(title.text) not in key_of(document.meta.title) or any(
            key_of(each.text) not in document.site_names for each in named
        )
    if not may_be_a_name:
        return False
    own = next(box for box in title.box.lineage() if box.holds(first.index))
    is_set_apart = headline is None or not own.holds(headline.index)
    return (is_set_apart and own.tag == "article") or (
        (is_set_apart or title.box.tag == "h2") and not _is_signed(document, title)
    )


def _is_signed(document: Document, title: Block) -> bool:
    """Whether the page's own heading has a date or a byline, before this title comes."""
    top = document.headline.block.index if document.headline.block else title.index
    marks = (each for kind in (hint.DATE, hint.AUTHOR) for _, each in document.nearby.hinted(kind))
    return any(top <= each.index < title.index for each in marks)


def _leads_elsewhere(document: Document, title: Block) -> bool:
    link = title.box.node.css_first("a[href]") or title.box.node.parent
    while link and link.tag != "a":
        link = link.parent
    url = resolve(document.url, link.attrs.get("href") or "") if link and document.url else None
    return bool(url and same_domain(host_of(url), document.host) and address_id(url) != address_id(document.url))
