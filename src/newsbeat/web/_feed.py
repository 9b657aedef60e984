"""Any search as a feed."""

from collections.abc import Iterable, Iterator
from contextlib import ExitStack
from datetime import datetime, timedelta
from hashlib import blake2b
from tempfile import SpooledTemporaryFile
from urllib.parse import urlencode

from fastapi import APIRouter, Request, Response
from fastapi.responses import StreamingResponse

from newsbeat.records import Article
from newsbeat.store import Store
from newsbeat.web._atom import FEED_END, NEVER, as_entry, feed_start, updated_at
from newsbeat.web._query import Asked
from newsbeat.web._requests import WithContext, checked_search
from newsbeat.web._schema import ERRORS, FILTERS, SEARCH, taking

_ATOM = "application/atom+xml"
_RECENT = timedelta(hours=3)  # a reader that polls hourly may be late, or miss a turn
_IN_MEMORY = 1 << 24  # bytes
_CHUNK = 1 << 18

router = APIRouter()


class _Entries:
    """They wait in a file, since there may be any number, and the ETag and the feed's start depend on them all."""

    def __init__(self) -> None:
        self._file = SpooledTemporaryFile(_IN_MEMORY)  # noqa: SIM115 (it is closed once it has been sent)
        self.digest, self.updated, self.size = blake2b(digest_size=12), NEVER, 0

    def add(self, articles: Iterable[Article]) -> None:
        for article in articles:
            self.size += self._file.write(entry := as_entry(article))
            self.digest.update(entry)
            self.updated = max(self.updated, updated_at(article))

    def as_feed(self, start: bytes) -> Iterator[bytes]:
        with self._file as file:
            file.seek(0)
            yield start
            yield from iter(lambda: file.read(_CHUNK), b"")
            yield FEED_END

    def close(self) -> None:
        self._file.close()


@router.get(
    "/feed.atom",
    response_class=Response,
    responses={200: {"content": {_ATOM: {}}}, 304: {"description": "Unchanged since that ETag"}, **ERRORS},
    openapi_extra=taking(*SEARCH),
)
def get_feed(request: Request, context: WithContext) -> Response:
    """A search as Atom, the last to arrive first unless `order` says otherwise.

    Without `order`, `limit` or `after`, it has all that arrived in the last three hours, and at least 20.
    """
    given = sorted((name, value.strip()) for name, value in request.query_params.multi_items() if value.strip())
    chosen = [(name, value) for name, value in given if name in FILTERS]
    links = {"self": str(request.url), "alternate": str(request.url.replace(path="/articles", query=urlencode(chosen)))}
    with ExitStack() as unless_sent:
        unless_sent.callback((entries := _Entries()).close)
        with context.store() as store:
            asked = checked_search(request, store, SEARCH)
            if "order" in dict(given):
                entries.add((results := asked.find(store)).articles)
                after = results.next
            else:
                since = context.clock.now() - _RECENT if given == chosen else None
                after = _add_latest(entries, asked, store, since)
        if after:
            links["next"] = str(request.url.include_query_params(after=after))
        key = blake2b(urlencode(chosen).encode(), digest_size=12).hexdigest()
        start = feed_start(key=key, title=_title(chosen), updated=entries.updated, links=links)
        entries.digest.update(start)
        # No Last-Modified: a re-extraction changes an entry and none of its times.
        headers = {"ETag": f'"{entries.digest.hexdigest()}"'}
        if headers["ETag"] in (known := request.headers.get("if-none-match", "")) or known == "*":
            return Response(status_code=304, headers=headers)
        unless_sent.pop_all()
    headers["Content-Length"] = str(len(start) + entries.size + len(FEED_END))
    return StreamingResponse(entries.as_feed(start), media_type=f"{_ATOM}; charset=utf-8", headers=headers)


def _add_latest(entries: _Entries, asked: Asked, store: Store, since: datetime | None) -> str | None:
    """Gives the token of the next page, if there is one.

    A page may be stored long after its fetch, as by a machine that slept. So one old article does not end the recent
    ones: a whole page of them does.
    """
    reached, older = None, list[tuple[Article, str]]()
    for number, (article, token) in enumerate(store.search.latest(asked.query, asked.filters, after=asked.after)):
        older.append((article, token))
        if number < asked.limit or (since and _is_recent(article, since, follows=len(older) == 1)):
            entries.add(each for each, _ in older)
            reached, older = token, []
        elif since is None or len(older) > asked.limit:
            break
    return reached if older else None


def _is_recent(article: Article, since: datetime, *, follows: bool) -> bool:
    """An edit moves the time of the fetch, so that of a revised article counts only if it `follows` a recent one."""
    return ((article.fetched if follows or article.revision == 1 else article.first_seen) or NEVER) >= since


def _title(chosen: list[tuple[str, str]]) -> str:
    words = [value for name, value in chosen if name == "q"]
    filters = [f"{name} {value}" for name, value in chosen if name != "q"]
    return f"newsbeat: {', '.join(words + filters) or 'all articles'}"
