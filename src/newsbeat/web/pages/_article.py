"""One article: its text, its revisions and its stored page."""

from fastapi import APIRouter, HTTPException, Response
from fastapi.responses import HTMLResponse

from newsbeat.archive import find_article
from newsbeat.records import Article, Page
from newsbeat.store import Filters, Store, highlighted
from newsbeat.web._context import Context
from newsbeat.web._requests import WithContext
from newsbeat.web.pages._edits import edits_of
from newsbeat.web.pages._formats import headline
from newsbeat.web.pages._rendering import render
from newsbeat.web.pages._stored import SANDBOX_POLICY, inert, markup
from newsbeat.web.pages._structure import paragraphs_of

_MOST_ELSEWHERE = 10

router = APIRouter(prefix="/articles/{key}")


@router.get("")
def reading(context: WithContext, key: str, q: str = "") -> Response:
    with context.store() as store:
        article = find_article(key, store)
        elsewhere = _elsewhere(article, store)
        paragraphs = [(highlighted(text, q), role) for text, role in paragraphs_of(article, store)]
    title = highlighted(headline(article), q)
    return render("reading", article=article, title=title, paragraphs=paragraphs, elsewhere=elsewhere)


@router.get("/changes")
def changes(context: WithContext, key: str) -> Response:
    with context.store() as store:
        article = find_article(key, store)
        earlier = store.articles.earlier(article.id or key)
    return render("changes", article=article, edits=edits_of([*earlier, article]))


@router.get("/page")
def stored_page(context: WithContext, key: str, revision: int | None = None) -> Response:
    article, revision, page = _stored(context, key, revision)
    return render("stored", article=article, revision=revision, page=page, markup=None)


@router.get("/markup")
def stored_markup(context: WithContext, key: str, revision: int | None = None) -> Response:
    article, revision, page = _stored(context, key, revision)
    return render("stored", article=article, revision=revision, page=page, markup=markup(page.html) if page else "")


@router.get("/sandbox")
def sandbox(context: WithContext, key: str, revision: int | None = None) -> Response:
    """The policy is a header, so it holds when this is opened outside its frame too."""
    if (page := _stored(context, key, revision)[2]) is None:
        raise HTTPException(404, "This page is not stored. It was pruned, or left out of a copy.")
    headers = {"Content-Security-Policy": SANDBOX_POLICY, "X-Frame-Options": "SAMEORIGIN"}
    return HTMLResponse(inert(page.html).encode(errors="replace"), headers=headers)


def _elsewhere(article: Article, store: Store) -> list[Article]:
    if not article.story:
        return []
    copies = store.search.find(filters=Filters(story=article.story), newest=True, limit=_MOST_ELSEWHERE + 1).articles
    return [each for each in copies if each.id != article.id][:_MOST_ELSEWHERE]


def _stored(context: Context, key: str, revision: int | None) -> tuple[Article, int, Page | None]:
    with context.store() as store:
        article = find_article(key, store)
        revision = article.revision if revision is None else revision
        if not 1 <= revision <= article.revision:
            raise HTTPException(404, f"There is no revision {revision}. The latest is {article.revision}.")
        return article, revision, store.articles.page(article.id or key, revision)
