"""The table of every field's reader, and the readers that take only a few lines."""

import re
from collections.abc import Callable, Iterable, Iterator
from typing import Any

from newsbeat.extraction._document import Document, Found
from newsbeat.extraction.fields._authors import authors
from newsbeat.extraction.fields._body import body
from newsbeat.extraction.fields._published import modified, published
from newsbeat.extraction.fields._topics import topics
from newsbeat.extraction.page import _hints as hint
from newsbeat.extraction.page._jsonld import name_of
from newsbeat.urls.addresses import absolute, resolve

_WALL_WORDS = re.compile(
    r"subscribe (?:now )?to (?:read|continue|unlock|keep)|(?:log|sign) in to (?:read|continue)|subscribers only|"
    r"(?:only|exclusively) (?:available )?(?:for|to) (?:paid |paying )?(?:subscribers|members)|already a subscriber|"
    r"nur für abonnenten|weiterlesen mit|réservée? aux abonnés|exclusivo para (?:suscriptores|assinantes)|"
    r"riservato agli abbonati|только (?:для )?подписчик",
).search
_CUT_SHORT = 1500  # letters; a longer text beside an offer to subscribe is probably whole
_SMALL_PICTURE = 200


def title(document: Document) -> Found[str] | None:
    headline = document.headline
    return Found(headline.title, headline.source) if headline.title else None


def summary(document: Document) -> Found[str] | None:
    standfirst = document.text.standfirst
    return Found(standfirst.text, "page") if standfirst else document.description


def language(document: Document) -> Found[str] | None:
    return document.language


def canonical_url(document: Document) -> Found[str] | None:
    return _first_address(document, [(document.meta.link("canonical"), "link"), *document.meta.each("og:url")])


def image(document: Document) -> Found[str] | None:
    return _first_address(document, _pictures(document))


def paywalled(document: Document) -> Found[bool] | None:
    free = document.data.values("isAccessibleForFree", pages=True)
    stated = free[0].get("@id") if free and isinstance(free[0], dict) else free[:1] and free[0]  # schema.org/False
    if str(stated).lower().endswith("false"):
        return Found(True, "json-ld")
    if document.meta.get("article:content_tier").lower() == "locked":
        return Found(True, "meta:article:content_tier")
    blocks = document.text.blocks
    if free or sum(block.size for block in blocks) > _CUT_SHORT:
        return None
    first = document.headline.block or next(iter(blocks), None)
    start = first.index if first else 0
    around = document.text.survey.around
    for block in document.outline.blocks[start : (blocks[-1].index if blocks else start) + 8]:
        hints = around[block.box]
        # The story's own sentences may be about subscriptions.
        said = (
            block.size < 300
            and (block not in blocks or (block is blocks[-1] and block.size < 120))
            and _WALL_WORDS(block.text.lower())
        )
        if not hints & hint.HIDDEN and (said or (hints & hint.PAYWALL and block not in blocks)):
            return Found(True, "page")
    return None


def _pictures(document: Document) -> Iterator[tuple[str, str]]:
    yield from document.meta.each("og:image", "og:image:url", "twitter:image", "twitter:image:src", "image")
    for value in document.data.values("image") + document.data.values("thumbnailUrl"):
        yield name_of(value.get("url") or value.get("contentUrl") if isinstance(value, dict) else value), "json-ld"
    box = document.text.box
    for picture in box.node.css("img") if box else ():
        attributes = picture.attributes
        width = attributes.get("width") or ""
        small = width.isdecimal() and int(width[:6]) < _SMALL_PICTURE
        if not small and "avatar" not in (attributes.get("class") or ""):
            yield attributes.get("data-src") or attributes.get("src") or "", "page"


def _first_address(document: Document, claims: Iterable[tuple[str, str]]) -> Found[str] | None:
    for href, source in claims:
        if href.strip() and (url := resolve(document.url, href) if document.url else absolute(href)):
            return Found(url, source)
    return None


READERS: dict[str, Callable[[Document], Found[Any] | None]] = {
    "title": title,
    "authors": authors,
    "published": published,
    "modified": modified,
    "topics": topics,
    "summary": summary,
    "body": body,
    "language": language,
    "image": image,
    "canonical_url": canonical_url,
    "paywalled": paywalled,
}
