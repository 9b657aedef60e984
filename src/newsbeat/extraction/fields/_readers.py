"""The table of every field's reader, and the readers that take only a few lines."""

from collections.abc import Callable, Iterable, Iterator
from typing import Any

from newsbeat.extraction._document import Document, Found
from newsbeat.extraction.fields._authors import authors
from newsbeat.extraction.fields._body import body
from newsbeat.extraction.fields._partial import paywalled
from newsbeat.extraction.fields._published import modified, published
from newsbeat.extraction.fields._topics import topics
from newsbeat.extraction.page._jsonld import name_of
from newsbeat.urls.addresses import absolute, resolve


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
    """As the metadata names it. Failing that, it will be the first of the story's pictures."""
    return _first_address(document, _pictures(document))


def _pictures(document: Document) -> Iterator[tuple[str, str]]:
    yield from document.meta.each("og:image", "og:image:url", "twitter:image", "twitter:image:src", "image")
    for value in document.data.values("image") + document.data.values("thumbnailUrl"):
        yield name_of(value.get("url") or value.get("contentUrl") if isinstance(value, dict) else value), "json-ld"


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
