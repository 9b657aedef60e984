"""Knows the pages that stand in a story's place: "not found", errors, consent walls, bot checks and login pages."""

import re
from functools import cache
from urllib.parse import unquote

from newsbeat.extraction import _notice_phrases as phrases
from newsbeat.extraction._document import Document
from newsbeat.extraction._text import size_of
from newsbeat.records import Article
from newsbeat.text.minhash import containment, words_in

_BETWEEN = re.compile(r"\s+[-–—|·:»]+\s+")
_NOT_THE_PAGE = ("feed", "address")  # these date a story whatever page comes in its place
_OPENING = 400  # characters
_LONGEST = 2000
_BRIEF = 700
_HEADLINE = 20  # under a shorter title, an offer to log in stands in the place of no story
_AS_ANNOUNCED = 0.6  # of a title's words


def is_wall_title(title: str) -> bool:
    """Whether a page with this title is a bot check, a consent wall or a login page."""
    return _is_any(phrases.WALL_TITLE, [title, *_BETWEEN.split(title)])


def is_error_title(title: str) -> bool:
    """Whether a page with this title says that the site is out of order."""
    return _is_any(phrases.ERROR_TITLE, [title, *_BETWEEN.split(title)])


def dates_itself(article: Article) -> bool:
    return bool(article.published) and article.sources.get("published") not in _NOT_THE_PAGE


def is_plain(document: Document, article: Article, *, declared: bool) -> bool:
    """Whether nothing on the page marks it as a story: no metadata, no date, nor the title that it was linked by."""
    if declared or dates_itself(article):
        return False
    if not article.published or article.sources.get("title") == "feed":
        return True
    announced = f"{document.entry.text if document.entry else ''} {unquote(document.url)}"
    words = set(words_in(article.title or ""))
    return len(words) < 3 or containment(words, set(words_in(announced))) < _AS_ANNOUNCED


def is_not_found(document: Document, article: Article, *, plain: bool) -> bool:
    text = article.body or ""
    if (size := size_of(text)) >= _LONGEST:
        return False
    if _is_any(phrases.NOT_FOUND_TITLE, _titles(document, article, parts=plain)):
        return True
    if size < _OPENING and not article.paywalled and _says(phrases.WITHDRAWN, text):  # it may keep its headline
        return True
    return plain and size < _BRIEF and _says(phrases.NOT_FOUND, text)


def is_error(document: Document, article: Article, *, plain: bool) -> bool:
    text = article.body or ""
    if not plain or (size := size_of(text)) >= _LONGEST:
        return False
    if _is_any(phrases.ERROR_TITLE, _titles(document, article, parts=size < _BRIEF)):
        return True
    return size < _BRIEF and not article.paywalled and _says(phrases.ERROR, text, _BRIEF) and not _is_reported(text)


def is_wall(document: Document, article: Article, *, declared: bool, plain: bool) -> bool:
    """A wall may keep the story's metadata. A story about walls has a date, and does not speak as one."""
    text = article.body or ""
    short = size_of(text) < _LONGEST
    if not declared and (short or plain) and _is_any(phrases.WALL_TITLE, _titles(document, article, parts=plain)):
        return True
    if (plain or (short and text.lower().count("cookie") > 1)) and _asks_for_consent(document, text):
        return True
    if not (short and plain) or (article.paywalled and size_of(article.title or "") >= _HEADLINE):
        return False
    asks_for_password = size_of(text) < _BRIEF and _has_login_form(document)
    return asks_for_password or (_says(phrases.CHECK, text, _BRIEF) and not _is_reported(text))


@cache
def _compiled(phrase: str) -> re.Pattern[str]:
    return re.compile(phrase, re.I)


def _is_any(phrase: str, titles: list[str]) -> bool:
    return any(map(_compiled(phrase).fullmatch, titles))


def _says(phrase: str, text: str, within: int = _OPENING) -> bool:
    return bool(_compiled(phrase).search(text, 0, within))


def _titles(document: Document, article: Article, *, parts: bool) -> list[str]:
    """With `parts`, also the heading, and the window's title without the site's name."""
    titles = [article.title or "", document.meta.title]
    if parts:
        shown = document.headline.block  # the article's title may be the feed's
        titles += [shown.text if shown else "", *_BETWEEN.split(document.meta.title)]
    return titles


def _is_reported(text: str) -> bool:
    return any(mark in text[:_OPENING] for mark in "“„«") and "cookie" not in text[_OPENING:].lower()


def _asks_for_consent(document: Document, text: str) -> bool:
    if not _says(phrases.CONSENT, text) or _is_reported(text):
        return False
    buttons = document.tree.css("button,input[type=submit],a[role=button],a[class*=btn],a[class*=button]")
    return any(_says(phrases.AGREEMENT, each.attrs.get("value") or each.text()[:60]) for each in buttons[:50])


def _has_login_form(document: Document) -> bool:
    """In the text's own element, or with nothing else on the page: many sites have one in a corner of every page."""
    box = document.text.box
    around = (box.parent or box).node if box else document.tree.root
    return (
        around is not None
        and around.css_first("input[type=password]") is not None
        and _says(phrases.LOG_IN, around.text(), _LONGEST)
    )
