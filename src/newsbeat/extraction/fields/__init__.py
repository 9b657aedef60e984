"""One module for each field. A reader takes the document and gives a value with its source, or None."""

from collections.abc import Callable
from typing import Any

from newsbeat.extraction._document import Document, Found
from newsbeat.extraction.fields import _details
from newsbeat.extraction.fields._authors import authors, is_another_s
from newsbeat.extraction.fields._body import body
from newsbeat.extraction.fields._ruled import by_rule, is_a_guess, lines_of, matches, read_rule
from newsbeat.extraction.fields._shown_dates import is_update
from newsbeat.extraction.fields._timing import modified, published
from newsbeat.extraction.fields._topics import topics

__all__ = ["READERS", "by_rule", "is_a_guess", "is_another_s", "is_update", "lines_of", "matches", "read_rule"]

READERS: dict[str, Callable[[Document], Found[Any] | None]] = {
    "title": _details.title,
    "authors": authors,
    "published": published,
    "modified": modified,
    "topics": topics,
    "summary": _details.summary,
    "body": body,
    "language": _details.language,
    "image": _details.image,
    "canonical_url": _details.canonical_url,
    "paywalled": _details.paywalled,
}
