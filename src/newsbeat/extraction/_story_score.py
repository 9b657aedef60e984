"""Weighs how much a page with no article metadata looks like a story.

The weights are a logistic regression, fitted by tools/fit_story_weights.py, which credits the data. Nearly all features
are of markup and shape, and hold in any language. A language that the word lists lack counts for the page.
"""

import json
import re
from collections import Counter
from functools import cache
from math import log1p
from pathlib import Path

from newsbeat.extraction._document import Document
from newsbeat.extraction.page import _hints as hint
from newsbeat.extraction.page._jsonld import types_of
from newsbeat.extraction.page._outline import HEADINGS, Block, Box
from newsbeat.extraction.page._survey import holder_of, is_a_teaser_s_title
from newsbeat.extraction.page._text import SENTENCE_ENDS, key_of, word_count
from newsbeat.records import Article
from newsbeat.urls.addresses import path_of

WEIGHTS_FILE = Path(__file__).with_name("story_weights.json")

_STORY_NAME = re.compile(r"article|artikel|post|news|blog|story|entry|noticia", re.I).search
_STORY_ADDRESS = re.compile(r"\d{3}|(?:[-_][^-_/]+){3}[^/]*/?$").search
_OTHER_FOLDER = re.compile(
    r"/(?:shop|store|produ[ck]t(?:e|s|os?)?|produits?|prodott[oi]|tienda|boutique|[ck]atalog|collections?|services?|"
    r"servicios|servizi|leistungen|uslugi|solutions|[ck]ategor\w+|topics?|tags?|forums?|jobs?|careers|karriere|about|"
    r"about-us|ueber-uns|locations?)(?:[/.]|$)"
).search
# A firm speaks of its own to the reader. A reporter does not.
_OURS = frozenset(
    """our unser unsere unseren unserer unserem unseres notre nuestro nuestra nuestros nuestras nosso nossa nossos
    nossas nostro nostra nostri nostre onze vår våra våre vores nasz nasza nasze naszych naszej náš naše našich наш
    наша наши наше нашей нашего наших""".split()
)
_YOURS = frozenset(
    """your dein deine deinen votre vos tus vuestro tuo tua tuoi uw jouw ditt dina twój twoje twoja váš vaše ваш ваша
    ваши ваше вашей вашего ваших""".split()
)
_OFFERS = ("Product", "ProductGroup", "Application", "Service", "JobPosting", "Course", "Business", "Store", "FAQPage")
_BUTTON_LINKS = "a[class*=btn i],a[class*=button i],a[class*=cta i]"
_SALES_PARTS = "[class*=testimonial i],[class*=faq i],[class*=pricing i],[class*=accordion i]"
_SHARING = "[class*=share i],[class*=sharing i],a[href*=sharer],a[href*='intent/tweet']"
_PARAGRAPH, _LONG_PARAGRAPH = 100, 200
_NEAR = 12  # blocks from the headline
_SAMPLE = 4000  # characters


def story_score(document: Document, article: Article) -> float:
    """Below 0, the page is more like a listing, a standing page or a shop's page."""
    weights = _weights()
    return weights["bias"] + sum(weights[name] * value for name, value in features_of(document, article).items())


@cache
def _weights() -> dict[str, float]:
    weights: dict[str, float] = json.loads(WEIGHTS_FILE.read_bytes())
    return weights


def features_of(document: Document, article: Article) -> dict[str, float]:
    return marks_of(document, article) | _markup(document, article) | _shape(document) | _wording(document, article)


def marks_of(document: Document, article: Article) -> dict[str, float]:
    """What a redesign may drop from a story."""
    shown = article.sources.get("published") == "page"
    dated_above = any(rank < _NEAR for rank, _ in document.nearby.hinted(hint.DATE))
    return {
        "date_shown": shown or (dated_above and bool(article.published)),
        "author": bool(article.authors),
        "byline": has_byline(article),
        "og_article": document.meta.get("og:type").lower() == "article",
    }


def has_byline(article: Article) -> bool:
    """An author in a meta tag is often the site's own name, on every page."""
    return bool(article.authors) and not article.sources["authors"].startswith("meta:")


def body_classes(document: Document) -> set[str]:
    body = document.tree.body
    return set(((body and body.attrs.get("class")) or "").split())


def is_a_blog_s_page(document: Document) -> bool:
    """Blog software tells its pages from its posts."""
    classes = body_classes(document)
    return "page" in classes and any(name.startswith("page-id-") for name in classes)


def has_short_address(url: str) -> bool:
    """With no number, long slug or query, as a section has."""
    return not (_STORY_ADDRESS(path_of(url) if url else "") or "?" in url)


def _markup(document: Document, article: Article) -> dict[str, float]:
    tree, address = document.tree, article.canonical_url or document.url
    path = path_of(address) if address else ""
    return {
        "og_website": document.meta.get("og:type").lower() == "website",
        "offer_type": any(kind.endswith(_OFFERS) for item in document.data.items for kind in types_of(item)),
        "blog_page": is_a_blog_s_page(document),
        "buttons": log1p(len(tree.tags("button"))),
        "button_links": log1p(len(tree.css(_BUTTON_LINKS))),
        "sales_parts": tree.css_first(_SALES_PARTS) is not None,
        "hero": tree.css_first("[class*=hero i]") is not None,
        "sharing": tree.css_first(_SHARING) is not None,
        "short_address": has_short_address(address),
        "other_folder": bool(_OTHER_FOLDER(path.lower())),
        "front_page": path == "/" and "?" not in address,
    }


def _shape(document: Document) -> dict[str, float]:
    blocks, text, headline = document.outline.blocks, document.text, document.headline.block
    holder, held = _main_holder(text.blocks)
    whole = _size(blocks) or 1
    prose = [block for block in blocks if block.size >= _PARAGRAPH and block.linked < 0.5]
    top = headline.index if headline else -1
    inside = blocks[text.box.start : text.box.end] if text.box else []
    names = (f"{box.names} {box.node.attrs.get('id')}" for box in (holder.lineage() if holder else ()))
    return {
        "main_size": log1p(min(held, 3000)),
        "main_of_text": held / (_size(text.blocks) or 1),
        "main_of_page": held / whole,
        "main_named": any(map(_STORY_NAME, names)),
        "long_paragraphs": _size([block for block in prose if block.size >= _LONG_PARAGRAPH]) / whole,
        "sentences": _size([block for block in blocks if block.text[-1] in SENTENCE_ENDS]) / whole,
        "opening": log1p(min(_size([block for block in prose if top < block.index < top + _NEAR]), 2000)),
        "linked": sum(block.size * block.linked for block in blocks) / whole,
        "teasers": log1p(sum(is_a_teaser_s_title(block, blocks) for block in inside)),
    }


def _main_holder(text: list[Block]) -> tuple[Box | None, int]:
    """A story's paragraphs lie in one element. A landing page has a few in each of many."""
    sizes = Counter[Box]()
    for block in text:
        if block.box.tag not in HEADINGS:
            sizes[holder_of(block.box)] += block.size
    return sizes.most_common(1)[0] if sizes else (None, 0)


def _size(blocks: list[Block]) -> int:
    return sum(block.size for block in blocks)


def _wording(document: Document, article: Article) -> dict[str, float]:
    headline, words = document.headline.block, re.findall(r"\w+", (article.body or "")[:_SAMPLE].lower())
    return {
        "title_words": log1p(min(word_count(article.title or ""), 10)),
        "title_shown": headline is not None and key_of(headline.text) in key_of(document.meta.title),
        "ours": log1p(100 * sum(word in _OURS for word in words) / max(len(words), 100)),
        "yours": log1p(100 * sum(word in _YOURS for word in words) / max(len(words), 100)),
    }
