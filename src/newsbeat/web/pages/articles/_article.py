"""One article: its text, what the publisher changed in each revision, and its stored page."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import groupby, pairwise
from urllib.parse import quote

from fastapi import APIRouter, HTTPException, Request, Response
from fastapi.responses import HTMLResponse, PlainTextResponse

from newsbeat.archive import not_compared
from newsbeat.extraction import RULE_FIELDS
from newsbeat.records import Article, Page
from newsbeat.search.engine import Searcher
from newsbeat.search.excerpts import Excerpts
from newsbeat.search.filters import Filters
from newsbeat.store import LONG_UPDATE, Store
from newsbeat.text.word_diff import Mark, Piece, word_diff
from newsbeat.web._context import Context
from newsbeat.web._requests import WithContext
from newsbeat.web.actions._revisions import revision_of
from newsbeat.web.pages._rendering import render
from newsbeat.web.pages._rule_in_hand import rule_in_hand
from newsbeat.web.pages.articles._prose import prose_of
from newsbeat.web.pages.articles._stored_page import SANDBOX_POLICY, inert, markup

_MOST_ELSEWHERE = 10
_NOT_STORED = "This page is not stored. It was pruned, or left out of a copy."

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
def reading(context: WithContext, request: Request, key: str, q: str = "", revision: int | None = None) -> Response:
    with context.store() as store:
        article, latest = revision_of(key, revision, store)
        elsewhere, prose = _elsewhere(latest, store), prose_of(article, store)
    marked = Excerpts(article, q).marked
    return _view(request, "reading", article, latest, marked=marked, prose=prose, elsewhere=elsewhere)


@router.get("/changes")
def changes(context: WithContext, request: Request, key: str, revision: int | None = None) -> Response:
    with context.store() as store:
        article, latest = revision_of(key, revision, store)
        edits = _edits_of([*store.articles.earlier(latest.id or key), latest], store)
    return _view(request, "changes", article, latest, edits=edits)


@router.get("/page")
def stored_page(context: WithContext, request: Request, key: str, revision: int | None = None) -> Response:
    article, latest, page = _stored(context, key, revision)
    return _view(request, "stored", article, latest, page=page, markup=None)


@router.get("/markup")
def stored_markup(context: WithContext, request: Request, key: str, revision: int | None = None) -> Response:
    article, latest, page = _stored(context, key, revision)
    return _view(request, "stored", article, latest, page=page, markup=markup(page.as_html()) if page else "")


@router.get("/sandbox")
def sandbox(context: WithContext, key: str, revision: int | None = None) -> Response:
    """The policy is a header, so it holds when this is opened outside its frame too."""
    if (page := _stored(context, key, revision)[2]) is None:
        raise HTTPException(404, _NOT_STORED)
    headers = {"Content-Security-Policy": SANDBOX_POLICY, "X-Frame-Options": "SAMEORIGIN"}
    return HTMLResponse(inert(page.as_html()).encode(errors="replace"), headers=headers)


@router.get("/download")
def download(context: WithContext, key: str, revision: int | None = None) -> Response:
    """As a text file: a browser that opened it as HTML would run its handlers and call its publisher."""
    article, _, page = _stored(context, key, revision)
    if page is None:
        raise HTTPException(404, _NOT_STORED)
    name = f"page-{quote(article.id or key, safe='')}-{article.revision}.txt"
    headers = {"Content-Disposition": f'attachment; filename="{name}"', "Content-Security-Policy": SANDBOX_POLICY}
    return PlainTextResponse(page.as_html(), headers=headers)


def _view(request: Request, template: str, article: Article, latest: Article, **values: object) -> Response:
    """`kept` goes along to the article's other views, and `in_hand` to the bench as well."""
    in_hand = rule_in_hand(request)
    revision = article.revision if article.revision < latest.revision else None
    kept = {"revision": revision, "q": request.query_params.get("q"), **in_hand}
    values |= {"article": article, "latest": latest, "kept": kept, "in_hand": in_hand, "rule_fields": RULE_FIELDS}
    return render(request, f"articles/{template}", **values)


def _elsewhere(article: Article, store: Store) -> list[Article]:
    if not article.story or Searcher(store).behind() >= LONG_UPDATE:  # an article's page does not wait for the index
        return []
    copies = (
        Searcher(store).find(filters=Filters(stories=(article.story,)), newest=True, limit=_MOST_ELSEWHERE + 1).articles
    )
    return [each for each in copies if each.id != article.id][:_MOST_ELSEWHERE]


def _stored(context: Context, key: str, revision: int | None) -> tuple[Article, Article, Page | None]:
    with context.store() as store:
        article, latest = revision_of(key, revision, store)
        return article, latest, store.articles.page(latest.id or key, article.revision)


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
