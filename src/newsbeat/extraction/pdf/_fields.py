"""Reads the fields from a PDF's slim page. A site's selectors are for its web pages, and play no part."""

import re
from collections.abc import Iterator
from typing import Any

from newsbeat.extraction._document import Document, Found
from newsbeat.extraction._story_verdict import NotStory, is_standing_title
from newsbeat.extraction.dates._moment import Moment
from newsbeat.extraction.fields._body import without_boilerplate, written
from newsbeat.extraction.language._choice import language_of
from newsbeat.extraction.language._codes import locale_of
from newsbeat.extraction.page._outline import Block
from newsbeat.extraction.page._text import size_of
from newsbeat.extraction.pdf import _phrases as phrases
from newsbeat.extraction.pdf._date import dateline_in, embargo_in, published
from newsbeat.extraction.pdf._title import Opening, find_title, salutation_in
from newsbeat.records import Article

_ENOUGH_TEXT = 60
_DATE_LINE = 70  # letters
_ENDING = 6  # passages, among which a letter is dated
_NAME = r"[A-ZÀ-Þ][\w'’.-]+(?: (?:van|von|de|der|da|al|[A-ZÀ-Þ][\w'’.-]*)){1,3}"
_BYLINE = re.compile(rf"(?:By|Von|Par|Por|Authors?:) ({_NAME}(?:(?:, | and | und | et | y | & ){_NAME})*)").fullmatch
_NO_NAME = re.compile(r"\b(?:e-?mail|mail|post|hand|fax|order|courier|delivery|the)\b", re.I).search


def pdf_article(document: Document, url: str) -> Article:
    blocks, entry = document.outline.blocks, document.entry
    document.language = _language(document)  # its dates are read by it
    opening = [_opening(block, document) for block in blocks if "data-size" in block.box.node.attributes]
    announced = Found(entry.text, "link" if entry.of_link else "feed") if entry and entry.text else None
    title, at = find_title(opening, document.meta.get("pdf:title"), announced)
    start = next((number for number, each in enumerate(opening) if each.is_prose and number > (at or -1)), len(opening))
    byline = next((number for number in range(start) if _names_in(opening[number].text)), None)
    own = [
        block
        for number, block in enumerate(blocks)
        if number >= start or (number != byline and _is_text(opening, number, at))
    ]
    own = without_boilerplate(own, document)
    fields: dict[str, Found[Any] | None] = {
        "title": title,
        "authors": None if byline is None else Found(_names_in(opening[byline].text), "pdf"),
        "published": published(document, _datelines(document, opening, start, at)),
        "body": Found(written(own, None, document), "pdf") if own else None,
        "language": document.language,
        "partial": Found(True, "pdf") if document.meta.get("pdf:partial") else None,
    }
    if entry:
        fields["authors"] = fields["authors"] or (Found(list(entry.authors), "feed") if entry.authors else None)
        fields["topics"] = Found(list(entry.topics), "feed") if entry.topics else None
    article = Article(url=url, fetched=document.fetched)
    for name, found in fields.items():
        if found:
            setattr(article, name, found.value)
            article.sources[name] = found.source
    return article


def why_no_pdf_story(document: Document, article: Article, *, vouched: bool) -> NotStory | None:
    """A feed vouches for it, as does a rule."""
    entry, title = document.entry, article.title or ""
    if size_of(article.body or "") < (1 if vouched else _ENOUGH_TEXT):
        return NotStory.NO_TEXT
    if vouched or (entry and not entry.of_link and (entry.text or entry.published)):
        return None
    return NotStory.STANDING_PAGE if is_standing_title(title) or phrases.is_standing_file(title) else None


def _language(document: Document) -> Found[str] | None:
    """The text may overrule the file, which declares the language of whoever's program made it."""
    longest = sorted((block.text for block in document.outline.blocks[:60]), key=len, reverse=True)[:10]
    locale = locale_of(document.meta.get("pdf:language"))
    is_default = locale and locale.language == "en" and not re.search(r"\b(?:the|and|of)\b", " ".join(longest))
    country = document.host.rpartition(".")[2]
    seen = language_of(longest, (), country)
    language = language_of(longest, [locale.language], country) if locale and not is_default else seen
    return Found(language, "text" if language == seen else "pdf:language") if language else None


def _opening(block: Block, document: Document) -> Opening:
    attributes = block.box.node.attributes
    size = float(attributes["data-size"] or 1)
    is_brief = size_of(block.text) < _DATE_LINE and len(phrases.after_label(block.text).split()) <= 8
    is_a_date = is_brief and dateline_in(block.text, document.conventions) is not None
    return Opening(block.text, size, "data-bold" in attributes, is_a_date)


def _is_text(opening: list[Opening], number: int, title: int | None) -> bool:
    """For a passage above the first paragraph. What stands above the title is the letterhead."""
    passage = opening[number]
    if title is not None and number <= title:
        return number < title and passage.is_prose
    if title is None and number < (salutation_in(opening) or 0):
        return False
    if number and opening[number - 1].text.endswith(":"):
        return True
    return not (passage.is_a_date or (phrases.is_label(passage.text) and " " in passage.text))


def _names_in(text: str) -> list[str]:
    found = _BYLINE(text) if len(text) < 120 and not _NO_NAME(text) else None
    return re.split(r", | and | und | et | y | & ", found[1]) if found else []


def _datelines(document: Document, opening: list[Opening], start: int, title: int | None) -> Iterator[Moment]:
    """Those above the text and at its start, in its margins, and at its end. Last, the end of an embargo."""
    conventions, found = document.conventions, []
    for number, each in enumerate(opening):
        if number != title and (number <= start or each.size < 0.95):
            before = opening[number - 1].text if number else ""
            label = before if len(before) < 30 and (before.endswith(":") or re.search(r"(?i)\bdate?\b", before)) else ""
            found.append(dateline_in(each.text, conventions, label))
    found += [dateline_in(text, conventions) for text, _ in document.meta.each("pdf:running")]
    yield from (moment for moment, _ in sorted(filter(None, found), key=lambda each: not each[1]))
    for block in document.outline.blocks[start:][-_ENDING:]:
        closing = dateline_in(block.text, conventions) if size_of(block.text) < _DATE_LINE else None
        if closing and re.match(r"(?!\w+day|Date:)[^\d,]{3,30}, |Dated|Published|Issued", block.text):
            yield closing[0]
    yield from filter(None, (embargo_in(each.text, conventions) for each in opening[:start]))
