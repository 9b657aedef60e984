"""Any search as a feed."""

from hashlib import blake2b
from urllib.parse import urlencode

from fastapi import APIRouter, Request, Response

from newsbeat.web._atom import as_atom
from newsbeat.web._requests import WithContext, checked_search
from newsbeat.web._schema import ERRORS, FILTERS, SEARCH, taking

_ATOM = "application/atom+xml"

router = APIRouter()


@router.get(
    "/feed.atom",
    response_class=Response,
    responses={200: {"content": {_ATOM: {}}}, 304: {"description": "Unchanged since that ETag"}, **ERRORS},
    openapi_extra=taking(*SEARCH),
)
def get_feed(request: Request, context: WithContext) -> Response:
    """A search as Atom, newest first unless `order` says otherwise."""
    with context.store() as store:
        results = checked_search(request, store, SEARCH, order="newest").find(store)
    given = sorted((name, value.strip()) for name, value in request.query_params.multi_items() if value.strip())
    chosen = [(name, value) for name, value in given if name in FILTERS]
    links = {"self": str(request.url), "alternate": str(request.url.replace(path="/articles", query=urlencode(chosen)))}
    if results.next:
        links["next"] = str(request.url.include_query_params(after=results.next))
    body = as_atom(results.articles, key=_digest(urlencode(chosen).encode()), title=_title(chosen), links=links)
    # No Last-Modified: a re-extraction changes an entry and none of its times.
    headers = {"ETag": f'"{_digest(body)}"'}
    if headers["ETag"] in (known := request.headers.get("if-none-match", "")) or known == "*":
        return Response(status_code=304, headers=headers)
    return Response(body, media_type=f"{_ATOM}; charset=utf-8", headers=headers)


def _title(chosen: list[tuple[str, str]]) -> str:
    words = [value for name, value in chosen if name == "q"]
    filters = [f"{name} {value}" for name, value in chosen if name != "q"]
    return f"newsbeat: {', '.join(words + filters) or 'all articles'}"


def _digest(data: bytes) -> str:
    return blake2b(data, digest_size=12).hexdigest()
