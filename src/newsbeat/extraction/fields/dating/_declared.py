"""The dates that a story is given for machines: in its metadata, its feed entry and its address."""

import re
from collections.abc import Iterable, Iterator
from datetime import datetime, time
from itertools import islice

from newsbeat.extraction._document import Document
from newsbeat.extraction._ranking import Candidate
from newsbeat.extraction.dates._moment import Moment
from newsbeat.extraction.dates._parsing import date_in_address, parse_date
from newsbeat.extraction.page import _hints as hint
from newsbeat.extraction.page._frame import near_lineage
from newsbeat.extraction.page._hints import BY_NAMES, BY_TAG
from newsbeat.extraction.page._jsonld import Item, name_of
from newsbeat.extraction.page._nearby import text_of
from newsbeat.extraction.page._text import key_of
from newsbeat.markup import Node

Mention = Candidate[Moment]  # one place's word on a date

_PUBLISHED_TAGS = (
    "article:published_time", "og:article:published_time", "og:published_time", "datepublished", "article:published",
    "parsely-pub-date", "sailthru.date", "pubdate", "publishdate", "publish-date", "publish_date", "published_time",
    "publication_date", "article.published", "cxenseparse:publishtime", "cxenseparse:recs:publishtime",
    "dc.date.issued", "dcterms.issued", "dcterms.created", "citation_publication_date", "citation_date",
)  # fmt: skip
_VAGUE_TAGS = ("date", "dc.date", "dcterms.date", "dc.date.created", "datecreated")
_MODIFIED_TAGS = ("article:modified_time", "og:updated_time", "datemodified", "dcterms.modified")
_KNOWN_TAGS = frozenset(_PUBLISHED_TAGS + _VAGUE_TAGS)
_MARKED_TAG = "meta[itemprop=datePublished i]"
_NAMES_PUBLICATION = re.compile(
    r"(?!.*(?:last|modif|updat|expir|unpub))[\w:.-]{0,30}?"
    r"(?:published|date[_.-]?(?:pub|creat)|"
    r"(?:pub|publish|publication|post|release|create|created|creation)[_.-]?(?:date|time))"
    r"[\w:.-]{0,20}"
).fullmatch
_MAY_BE_OF_A_DATE = re.compile(r"pub|date|time|ld\+json").search
_IN_JSON = re.compile(r'"datePublished"\s*:\s*"([^"]{1,60})"')
_LONGEST_DATE = 60  # characters
_FEW, _FEW_HOLDERS, _MOST_TAGS = 5, 20, 200


def declared_publication(document: Document) -> list[Mention]:
    """The metadata's come first. Of two that are as exact, the earlier in this list is kept."""
    data, entry = document.data, document.entry
    own = data.values("datePublished") if data.articles else None
    found = _parsed(document, "json_ld", [(name_of(own[0]), "json-ld")]) if own else []
    has_own = bool(found)
    found += _in_tags(document, "meta", _PUBLISHED_TAGS)
    if found and found[0].source == "meta:datepublished" and _is_another_s(document.tree.css_first(_MARKED_TAG)):
        del found[0]
    if data.items and not has_own:
        of_page = data.text("datePublished", pages=True) or data.text("dateCreated")
        found += _parsed(document, "json_ld_of_page", [(of_page, "json-ld")])
    is_lacking = not found
    if entry and entry.published:
        found.append(_from_feed(entry.published, document))
    found += _in_tags(document, "vague_meta", _VAGUE_TAGS)
    if in_address := date_in_address(document.url, document.conventions):
        found.append(Candidate(in_address, "address", {"address": 1}))
    if is_lacking and data.items and not data.articles:
        values = [value for item in data.items for value in data.within(item, "datePublished")]
        videos = (video for video in data.of_type("VideoObject") if _is_the_story(video, document))
        values += [value for video in videos for value in data.within(video, "uploadDate")]
        others = [(name_of(value), "json-ld") for value in values]
        found += _sole(_parsed(document, "vague_meta", others[:_FEW]))
    return found


def rarely_declared(document: Document) -> list[Mention]:
    """What takes a search of the whole page, and is seldom there."""
    tags = _parsed(document, "other_meta", _other_tags(document))[:_FEW]
    return tags + _sole(_parsed(document, "sole_microdata", _marked_dates(document)))


def declared_change(document: Document) -> Iterator[Mention]:
    if document.data.items:
        yield from _parsed(document, "json_ld", [(document.data.text("dateModified", pages=True), "json-ld")])
    yield from _in_tags(document, "meta", _MODIFIED_TAGS)
    yield from _in_tags(document, "vague_meta", ("last-modified",))
    if document.entry and document.entry.modified:
        yield _from_feed(document.entry.modified, document)


def _other_tags(document: Document) -> Iterator[tuple[str, str]]:
    """Each publishing system has its own name for the tag, and some put JSON-LD into one."""
    for name in filter(_MAY_BE_OF_A_DATE, islice(document.meta.names, _MOST_TAGS)):
        if "ld+json" in name:
            yield from ((value, "json-ld") for value in _IN_JSON.findall(document.meta.get(name))[:1])
        elif _NAMES_PUBLICATION(name.strip()) and name not in _KNOWN_TAGS:
            yield document.meta.get(name)[:_LONGEST_DATE], f"meta:{name.strip()}"


def _is_the_story(video: Item, document: Document) -> bool:
    """One that a page only embeds has another name."""
    return key_of(name_of(video)) == key_of(document.headline.title or "") != ""


def _marked_dates(document: Document) -> Iterator[tuple[str, str]]:
    marked = (each.node for elements in document.dated_lines.marked.values() for each in elements)
    dated = (node for node in islice(marked, _FEW_HOLDERS) if "pubdate" in node.attrs)
    for node in (document.tree.css("[itemprop~=datePublished]") or list(dated))[:_FEW]:
        if not _is_another_s(node):
            yield node.attrs.get("datetime") or node.attrs.get("content") or text_of(node), "microdata"


def _sole(found: list[Mention]) -> list[Mention]:
    """If a page marks just one day, that is the story's, however far from it."""
    return found[:1] if len({each.value.value.date() for each in found}) == 1 else []


def _is_another_s(node: Node | None) -> bool:
    """Whether it stands in a comment or a teaser. The classes of what holds the headline tell of the whole page."""
    for holder in near_lineage(node)[:_FEW_HOLDERS] if node else ():
        if holder.tag in ("body", "head"):
            break
        attributes = holder.attributes
        names = BY_NAMES[attributes.get("class") or ""] | BY_NAMES[attributes.get("id") or ""]
        is_beside = (names | BY_TAG.get(holder.tag or "", 0)) & (hint.COMMENTS | hint.RELATED | hint.SIDEBAR)
        if is_beside or "Comment" in (attributes.get("itemtype") or ""):
            return holder.css_first("h1") is None
    return False


def _in_tags(document: Document, kind: str, names: tuple[str, ...]) -> list[Mention]:
    meta = document.meta
    return [] if meta.names.isdisjoint(names) else _parsed(document, kind, meta.each(*names))


def _parsed(document: Document, kind: str, values: Iterable[tuple[str, str]]) -> list[Mention]:
    found = []
    for text, source in values:
        if text and (moment := parse_date(text, document.conventions)):
            found.append(Candidate(moment, source, {kind: 1}))
    return found


def _from_feed(value: datetime, document: Document) -> Mention:
    has_time = value.tzinfo is not None or value.time() != time.min
    zone = (value.tzinfo or document.rules.timezone) if has_time else None
    return Candidate(Moment(value.replace(tzinfo=zone), has_time), "feed", {"feed": 1})
