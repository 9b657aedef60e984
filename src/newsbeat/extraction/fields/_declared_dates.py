"""The dates that a story is given for machines: in its metadata, its feed entry and its address."""

from collections.abc import Iterable, Iterator
from datetime import datetime, time

from newsbeat.extraction._document import Document
from newsbeat.extraction._ranking import Candidate
from newsbeat.extraction.dates._moment import Moment
from newsbeat.extraction.dates._parsing import date_in_address, parse_date
from newsbeat.extraction.page._jsonld import name_of

Mention = Candidate[Moment]  # one place's word on a date

_PUBLISHED_TAGS = (
    "article:published_time", "og:article:published_time", "og:published_time", "datepublished", "article:published",
    "parsely-pub-date", "sailthru.date", "pubdate", "publishdate", "publish-date", "publish_date", "published_time",
    "publication_date", "article.published", "cxenseparse:publishtime", "cxenseparse:recs:publishtime",
    "dc.date.issued", "dcterms.issued", "dcterms.created", "citation_publication_date", "citation_date",
)  # fmt: skip
_VAGUE_TAGS = ("date", "dc.date", "dcterms.date", "dc.date.created", "datecreated")
_MODIFIED_TAGS = ("article:modified_time", "og:updated_time", "datemodified", "dcterms.modified")


def declared_publication(document: Document) -> list[Mention]:
    """Of two that are as exact, the earlier in this list is kept."""
    data, meta, entry = document.data, document.meta, document.entry
    own = [(name_of(value), "json-ld") for value in data.values("datePublished")[:1]]
    found = [*_parsed(document, "json_ld", own), *_parsed(document, "meta", meta.each(*_PUBLISHED_TAGS))]
    if not found or found[0].source != "json-ld":
        of_page = data.text("datePublished", pages=True) or data.text("dateCreated")
        found += _parsed(document, "json_ld_of_page", [(of_page, "json-ld")])
    if entry and entry.published:
        found.append(_from_feed(entry.published, document))
    found += _parsed(document, "vague_meta", meta.each(*_VAGUE_TAGS))
    if in_address := date_in_address(document.url, document.conventions):
        found.append(Candidate(in_address, "address", {"address": 1}))
    if not data.articles and not found:
        others = [(name_of(value), "json-ld") for item in data.items for value in data.within(item, "datePublished")]
        found += _parsed(document, "vague_meta", others if len(others) == 1 else [])
    return found


def declared_change(document: Document) -> Iterator[Mention]:
    yield from _parsed(document, "json_ld", [(document.data.text("dateModified", pages=True), "json-ld")])
    yield from _parsed(document, "meta", document.meta.each(*_MODIFIED_TAGS))
    yield from _parsed(document, "vague_meta", document.meta.each("last-modified"))
    if document.entry and document.entry.modified:
        yield _from_feed(document.entry.modified, document)


def _parsed(document: Document, kind: str, values: Iterable[tuple[str, str]]) -> Iterator[Mention]:
    for text, source in values:
        if text and (moment := parse_date(text, document.conventions)):
            yield Candidate(moment, source, {kind: 1})


def _from_feed(value: datetime, document: Document) -> Mention:
    has_time = value.tzinfo is not None or value.time() != time.min
    zone = (value.tzinfo or document.rules.timezone) if has_time else None
    return Candidate(Moment(value.replace(tzinfo=zone), has_time), "feed", {"feed": 1})
