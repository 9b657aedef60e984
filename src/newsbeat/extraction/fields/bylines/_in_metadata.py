"""Writers whom JSON-LD, meta tags or the feed name."""

import re
from collections.abc import Iterator
from typing import Any

from newsbeat.extraction._document import Document
from newsbeat.extraction.fields._names import is_publisher, names_in
from newsbeat.extraction.fields.bylines._labels import is_a_label
from newsbeat.extraction.fields.bylines._mention import Mention
from newsbeat.extraction.page._jsonld import name_of, types_of

# These are written for each story. The plain "author" tag often names the site's owner on every page.
_STORY_TAGS = ("article:author", "parsely-author", "sailthru.author", "dc.creator", "dcterms.creator", "byl",
               "citation_author", "cxenseparse:author", "og:article:author", "dable:author",
               "article_author", "authors")  # fmt: skip
_LABELLED_TAGS = {"twitter:label1": "twitter:data1", "twitter:label2": "twitter:data2"}
_IS_AN_ADDRESS = re.compile(r"https?://\S+").fullmatch  # of a profile, as Open Graph prescribes
_MOST_BYLINES = 100

_Statement = tuple[list[str], str, dict[str, float]]


def stated(document: Document) -> Iterator[Mention]:
    """A page's metadata is filled from one record, so a statement that repeats another adds nothing."""
    said: list[list[str]] = []
    for bylines, source, evidence in _statements(document):
        if bylines not in said and not (len(bylines) == 1 and _IS_AN_ADDRESS(bylines[0])):
            said.append(bylines)
            yield Mention(
                [name for each in bylines[:_MOST_BYLINES] for name in _read(each, document)], source, evidence
            )


def _statements(document: Document) -> Iterator[_Statement]:
    data, meta = document.data, document.meta
    if people := (data.values("author") or data.values("creator"))[:_MOST_BYLINES]:
        yield list(map(name_of, people)), "json-ld", {"json_ld": 1} | _of_the_type(people[0])
    for tag in filter(meta.names.__contains__, ("author", *_STORY_TAGS)):
        if values := meta.all(tag):
            yield values, f"meta:{tag}", {"author_tag" if tag == "author" else "story_tag": 1}
    for label, tag in _LABELLED_TAGS.items():
        if not people and (text := meta.get(label)) and is_a_label(text):
            yield meta.all(tag), f"meta:{tag}", {"story_tag": 1}
    if document.entry:
        yield list(document.entry.authors), "feed", {"feed": 1}
    if not people and (people := data.values("author", pages=True)[:_MOST_BYLINES] or data.of_type("Person")[:1]):
        yield list(map(name_of, people)), "json-ld", {"json_ld_of_page": 1}


def _of_the_type(author: Any) -> dict[str, float]:
    kinds = types_of(author) if isinstance(author, dict) else []
    return {"json_ld_person": 1} if "Person" in kinds else {"json_ld_organisation": 1} if kinds else {}


def _read(byline: str, document: Document) -> list[str]:
    """The publisher's name may have "and" or a comma in it."""
    names = [] if "©" in byline or "rights reserved" in byline else names_in(byline, set())
    return [] if names != [byline] and is_publisher(byline, document.site_names) else names
