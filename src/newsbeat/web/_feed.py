"""Any search as an Atom feed (RFC 4287)."""

import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import ExitStack
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from hashlib import blake2b
from html import escape
from tempfile import SpooledTemporaryFile
from typing import Any
from urllib.parse import quote, urlencode
from xml.etree.ElementTree import Element, SubElement, tostring

from fastapi import APIRouter, Request, Response
from fastapi.responses import StreamingResponse

from newsbeat.archive import is_first_copy
from newsbeat.records import Article
from newsbeat.search.engine import Searcher
from newsbeat.store import Store
from newsbeat.web._context import Context
from newsbeat.web._requests import SearchRequest, WithContext, checked_search
from newsbeat.web.api._schema import ERRORS, FILTERS, SEARCH, query_parameters

_ATOM = "application/atom+xml"
_RECENT = timedelta(hours=3)  # a reader that polls hourly may be late, or miss a poll
_IN_MEMORY = 1 << 24  # bytes
_CHUNK = 1 << 18

_NOT_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f\ud800-\udfff\ufffe\uffff]")
_LANGUAGE = re.compile(r"[A-Za-z]{1,8}(-[A-Za-z0-9]{1,8})*")
NEVER = datetime.fromtimestamp(0, UTC)
FEED_END = b"</feed>"
RESPONSES: dict[int | str, dict[str, Any]] = {
    200: {"content": {_ATOM: {}}},
    304: {"description": "Unchanged since that ETag"},
    **ERRORS,
}

router = APIRouter()


@dataclass(frozen=True, slots=True)
class Feed:
    key: str  # the same for as long as it is the same feed
    title: str
    parameters: str  # those of /articles, for the same search
    sentence: Callable[[Article], str] = lambda article: ""  # that shows why an article is in it
    namespace: str = "article"  # of its entries' ids. Newsboat, for one, shows an id in only one of its feeds

    def entry_of(self, article: Article) -> bytes:
        return as_entry(article, self.sentence(article), self.namespace)


class _Entries:
    """They wait in a file, since there may be any number, and the ETag and the feed's start depend on them all."""

    def __init__(self, feed: Feed) -> None:
        self._feed = feed
        self._file = SpooledTemporaryFile(_IN_MEMORY)  # noqa: SIM115 (it is closed once it has been sent)
        self.hash, self.updated, self.size = blake2b(digest_size=12), NEVER, 0

    def add(self, articles: Iterable[Article]) -> None:
        for article in articles:
            self.size += self._file.write(entry := self._feed.entry_of(article))
            self.hash.update(entry)
            self.updated = max(self.updated, _updated_at(article))

    def as_feed(self, start: bytes) -> Iterator[bytes]:
        with self._file as file:
            file.seek(0)
            yield start
            yield from iter(lambda: file.read(_CHUNK), b"")
            yield FEED_END

    def close(self) -> None:
        self._file.close()


@router.get("/feed.atom", response_class=Response, responses=RESPONSES, openapi_extra=query_parameters(*SEARCH))
def get_feed(request: Request, context: WithContext) -> Response:
    """A search as Atom, the last to arrive first unless `order` says otherwise.

    Without `order`, `limit` or `after`, it has all that arrived in the last three hours, and at least 20.
    """
    given = sorted((name, value.strip()) for name, value in request.query_params.multi_items() if value.strip())
    chosen = [(name, value) for name, value in given if name in (*FILTERS, "collapse")]
    with context.store() as store:
        search = checked_search(request, store, SEARCH)
    key = blake2b(urlencode(chosen).encode(), digest_size=12).hexdigest()
    return feed_response(request, context, search, Feed(key, _title(chosen), urlencode(chosen)))


def feed_response(request: Request, context: Context, search: SearchRequest, feed: Feed) -> Response:
    paging = {name for name, value in request.query_params.multi_items() if value.strip()} & {"order", "limit", "after"}
    links = {"self": str(request.url), "alternate": str(request.url.replace(path="/articles", query=feed.parameters))}
    with ExitStack() as unless_sent:
        unless_sent.callback((entries := _Entries(feed)).close)
        with context.store() as store:
            if "order" in paging:
                entries.add((results := search.find(store)).articles)
                after = results.next
            else:
                after = _add_latest(entries, search, store, None if paging else context.clock.now() - _RECENT)
        if after:
            links["next"] = str(request.url.include_query_params(after=after))
        start = feed_start(key=feed.key, title=feed.title, updated=entries.updated, links=links, notes=search.warnings)
        entries.hash.update(start)
        # No Last-Modified: a re-extraction changes an entry and none of its times.
        headers = {"ETag": f'"{entries.hash.hexdigest()}"'}
        if headers["ETag"] in (known := request.headers.get("if-none-match", "")) or known == "*":
            return Response(status_code=304, headers=headers)
        unless_sent.pop_all()
    headers["Content-Length"] = str(len(start) + entries.size + len(FEED_END))
    return StreamingResponse(entries.as_feed(start), media_type=f"{_ATOM}; charset=utf-8", headers=headers)


def _add_latest(entries: _Entries, search: SearchRequest, store: Store, since: datetime | None) -> str | None:
    """Gives the token of the next page, if there is one.

    A page may be stored long after its fetch, as by a machine that slept. So one old article does not end the recent
    ones: a whole page of them does.
    """
    reached, older = None, list[tuple[Article, str]]()
    latest = (searcher := Searcher(store)).latest(search.query, search.filters, after=search.after)
    if search.collapse:  # by a copy that stays the same, or a reader would show the story again with each new one
        latest = (each for each in latest if is_first_copy(each[0], searcher, search.query, search.filters))
    for number, (article, token) in enumerate(latest):
        older.append((article, token))
        if number < search.limit or (since and _is_recent(article, since, follows=len(older) == 1)):
            entries.add(each for each, _ in older)
            reached, older = token, []
        elif since is None or len(older) > search.limit:
            break
    return reached if older else None


def _is_recent(article: Article, since: datetime, *, follows: bool) -> bool:
    """An edit moves the time of the fetch, so that of a revised article counts only if it `follows` a recent one."""
    return ((article.fetched if follows or article.revision == 1 else article.first_seen) or NEVER) >= since


def _title(chosen: list[tuple[str, str]]) -> str:
    words = [value for name, value in chosen if name == "q"]
    filters = [f"{name} {value}" for name, value in chosen if name != "q"]
    return f"newsbeat: {', '.join(words + filters) or 'all articles'}"


def feed_start(
    *, key: str, title: str, updated: datetime, links: Mapping[str, str], notes: Sequence[str] = ()
) -> bytes:
    """All that comes before the entries. `key` is the same for as long as the search is. `links` are by relation."""
    feed = Element("feed", xmlns="http://www.w3.org/2005/Atom")
    _add(feed, "id", f"urn:newsbeat:search:{key}")
    _add(feed, "title", title)
    if notes:
        _add(feed, "subtitle", "\n".join(notes))
    _add(feed, "updated", _stamp(updated))
    _add(feed, "generator", "newsbeat")
    for relation, url in links.items():
        _add(feed, "link", rel=relation, href=_as_uri(url))
    start = tostring(feed, encoding="unicode").encode().removesuffix(FEED_END)
    return b'<?xml version="1.0" encoding="utf-8"?>\n' + start


def as_entry(article: Article, sentence: str = "", namespace: str = "article") -> bytes:
    entry = Element("entry", {"xml:lang": found[0]} if (found := _LANGUAGE.fullmatch(article.language or "")) else {})
    _add(entry, "id", f"urn:newsbeat:{namespace}:{article.id}")
    _add(entry, "title", article.title or article.url)
    if article.url.startswith(("http://", "https://")):
        _add(entry, "link", rel="alternate", href=_as_uri(article.url))
    _add(entry, "updated", _stamp(_updated_at(article)))
    if published := _published(article):
        _add(entry, "published", _stamp(published))
    for name in article.authors or [article.site or "unknown"]:  # Atom demands one
        _add(_add(entry, "author"), "name", name)
    for topic in article.topics:
        _add(entry, "category", term=topic)
    if summary := sentence or article.summary:
        _add(entry, "summary", summary)
    # As type "text", readers would run the paragraphs together.
    paragraphs = (f"<p>{escape(each, quote=False)}</p>" for each in (article.body or "").split("\n\n") if each)
    # Readers that show the content leave the summary out.
    quoted = [f"<blockquote><p>{escape(sentence, quote=False)}</p></blockquote>"] * bool(sentence)
    _add(entry, "content", "\n".join([*quoted, *paragraphs]), type="html")
    return tostring(entry, encoding="unicode").encode()


def _add(parent: Element, tag: str, text: str = "", **attributes: str) -> Element:
    child = SubElement(parent, tag, {name: _NOT_XML.sub(" ", value) for name, value in attributes.items()})
    child.text = _NOT_XML.sub(" ", text)
    return child


def _updated_at(article: Article) -> datetime:
    """When its text was fetched. Its link may have been seen days before, and readers pass over what looks old."""
    return article.fetched or NEVER


def _published(article: Article) -> datetime | None:
    """Atom cannot say a day alone, or a time without an offset."""
    try:
        moment = datetime.fromisoformat(article.published or "")
    except ValueError:
        return None
    offset = moment.utcoffset()
    return None if offset is None or offset % timedelta(minutes=1) else moment


def _stamp(moment: datetime) -> str:
    return moment.isoformat(timespec="seconds")


def _as_uri(url: str) -> str:
    return quote(url, safe="%/:?#[]@!$&'()*+,;=", errors="replace")
