"""One article: its text, what the publisher changed in each revision, and its stored page."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from itertools import groupby, pairwise

from fastapi import APIRouter, HTTPException, Request, Response
from fastapi.responses import HTMLResponse

from newsbeat.archive import find_article, not_compared
from newsbeat.errors import DamagedPageError, MarkupError
from newsbeat.markup import parse
from newsbeat.records import Article, Page
from newsbeat.search.engine import Searcher
from newsbeat.search.excerpts import Excerpts
from newsbeat.search.filters import Filters
from newsbeat.store import LONG_UPDATE, Store
from newsbeat.text.word_diff import Mark, Piece, word_diff
from newsbeat.web._context import Context
from newsbeat.web._requests import WithContext
from newsbeat.web.pages._formats import headline
from newsbeat.web.pages._rendering import render
from newsbeat.web.pages.articles._stored_page import SANDBOX_POLICY, inert, markup

_MOST_ELSEWHERE = 10

_ROLES = {"quotation": "blockquote, blockquote p", "item": "li", "heading": "h2, h3, h4, h5, h6"}
_LONGEST_HEADING = 120  # a longer one is a standfirst

_IN_WORDS = ("title", "authors", "topics", "body")
_WHOLE = ("published", "modified", "url")

Passage = list[Piece] | int  # a changed paragraph, or a number of unchanged ones

router = APIRouter(prefix="/articles/{key}")


@dataclass(frozen=True, slots=True)
class Edit:
    old: Article
    new: Article
    fields: dict[str, list[Passage]]
    left_out: list[str]  # fields that were read under different rules, or by different versions


@router.get("")
def reading(context: WithContext, request: Request, key: str, q: str = "") -> Response:
    with context.store() as store:
        article = find_article(key, store)
        elsewhere, excerpts = _elsewhere(article, store), Excerpts(article, q)
        paragraphs = [(excerpts.marked(text, "body"), role) for text, role in _paragraphs_of(article, store)]
    title = excerpts.marked(headline(article), "title")
    return render(request, "articles/reading", article=article, title=title, paragraphs=paragraphs, elsewhere=elsewhere)


@router.get("/changes")
def changes(context: WithContext, request: Request, key: str) -> Response:
    with context.store() as store:
        article = find_article(key, store)
        edits = _edits_of([*store.articles.earlier(article.id or key), article], store)
    return render(request, "articles/changes", article=article, edits=edits)


@router.get("/page")
def stored_page(context: WithContext, request: Request, key: str, revision: int | None = None) -> Response:
    article, revision, page = _stored(context, key, revision)
    return render(request, "articles/stored", article=article, revision=revision, page=page, markup=None)


@router.get("/markup")
def stored_markup(context: WithContext, request: Request, key: str, revision: int | None = None) -> Response:
    article, revision, page = _stored(context, key, revision)
    return render(
        request,
        "articles/stored",
        article=article,
        revision=revision,
        page=page,
        markup=markup(page.as_html()) if page else "",
    )


@router.get("/sandbox")
def sandbox(context: WithContext, key: str, revision: int | None = None) -> Response:
    """The policy is a header, so it holds when this is opened outside its frame too."""
    if (page := _stored(context, key, revision)[2]) is None:
        raise HTTPException(404, "This page is not stored. It was pruned, or left out of a copy.")
    headers = {"Content-Security-Policy": SANDBOX_POLICY, "X-Frame-Options": "SAMEORIGIN"}
    return HTMLResponse(inert(page.as_html()).encode(errors="replace"), headers=headers)


def _elsewhere(article: Article, store: Store) -> list[Article]:
    if not article.story or Searcher(store).behind() >= LONG_UPDATE:  # an article's page does not wait for the index
        return []
    copies = (
        Searcher(store).find(filters=Filters(stories=(article.story,)), newest=True, limit=_MOST_ELSEWHERE + 1).articles
    )
    return [each for each in copies if each.id != article.id][:_MOST_ELSEWHERE]


def _stored(context: Context, key: str, revision: int | None) -> tuple[Article, int, Page | None]:
    with context.store() as store:
        article = find_article(key, store)
        revision = article.revision if revision is None else revision
        if not 1 <= revision <= article.revision:
            raise HTTPException(404, f"There is no revision {revision}. The latest is {article.revision}.")
        return article, revision, store.articles.page(article.id or key, revision)


def _paragraphs_of(article: Article, store: Store) -> list[tuple[str, str]]:
    """Each with its role. A record's text is flat, so that comes from the stored page, and is "text" without one."""
    roles: dict[str, str] = {}
    with suppress(DamagedPageError, MarkupError):
        if page := store.articles.page(article.id or "", article.revision):
            roles = _roles(page.as_html())
    return [
        (each, roles.get(_without_spaces(each), "text")) for each in (article.body or "").split("\n\n") if each.strip()
    ]


def _roles(html: bytes) -> dict[str, str]:
    tree = parse(html)
    found = ((_without_spaces(node.text()), role) for role, selector in _ROLES.items() for node in tree.css(selector))
    return {key: role for key, role in found if role != "heading" or len(key) <= _LONGEST_HEADING}


def _without_spaces(text: str) -> str:
    return "".join(text.split())


def _edits_of(revisions: Sequence[Article], store: Store) -> list[Edit]:
    """The latest first."""
    return [_edit(old, new, store) for old, new in pairwise(revisions)][::-1]


def _edit(old: Article, new: Article, store: Store) -> Edit:
    changes, left_out = {}, not_compared(old, new, (*_IN_WORDS, *_WHOLE), store.articles)
    for name in (*_IN_WORDS, *_WHOLE):
        before, after = _as_text(getattr(old, name)), _as_text(getattr(new, name))
        if before != after and name not in left_out:
            whole = [Piece(Mark.REMOVED, before), Piece(Mark.ADDED, after)]
            changes[name] = _folded(_paragraphs(whole if name in _WHOLE else word_diff(before, after)))
    return Edit(old, new, changes, left_out)


def _as_text(value: str | list[str] | None) -> str:
    return ", ".join(value) if isinstance(value, list) else value or ""


def _paragraphs(pieces: list[Piece]) -> list[list[Piece]]:
    paragraphs: list[list[Piece]] = [[]]
    for piece in pieces:
        for at, text in enumerate(piece.text.split("\n")):
            if at:
                paragraphs.append([])
            if text:
                paragraphs[-1].append(Piece(piece.mark, text))
    return list(filter(None, paragraphs))


def _folded(paragraphs: list[list[Piece]]) -> list[Passage]:
    passages: list[Passage] = []
    for same, run in groupby(paragraphs, lambda pieces: all(each.mark is Mark.SAME for each in pieces)):
        members = list(run)
        passages += [len(members)] if same else members
    return passages
