"""What a link's address says by itself: its folder, its slug, and whether it has an id or a date. No I/O."""

from functools import lru_cache
from typing import NamedTuple
from urllib.parse import unquote

from newsbeat.discovery import link_words as named
from newsbeat.text.lazy_patterns import compile_lazily
from newsbeat.text.unspaced import count_dense
from newsbeat.urls.addresses import host_of, origin_of

_PAGE_SUFFIX = compile_lazily(r"\.(?<=[^/]\.)[a-z]{2,5}\d?$")  # any, since files are ruled out before
PAGING_QUERY = compile_lazily(r"(?:^|&)(?:(?:[\w-]+-)?paged?|offset|start|sort)=")
LISTING_QUERY = compile_lazily(rf"{PAGING_QUERY.pattern}|(?:^|&)(?:cat|tag|author|category|year|month|date|m|page_id)=")
_NO_ID = r"(?:v|t|s|_\w*|ts|ver|query|search|source|src|ref\w*|from|campaign\w*|tracking\w*|\w*zip)="
_ID_IN_QUERY = compile_lazily(rf"(?!{_NO_ID})(?:(?:p|\w*id|\w*no|nr|arti[ck]\w+|story|news|item|post)=.*\d|.*\d{{4}})")
_DIGIT = compile_lazily(r"\d")
_DATE = r"(?<!\d)(?:19|20)\d\d[/-](?:[01]?\d|[a-z]{3})[/-]"
_DATE_OR_NUMBER = compile_lazily(rf"{_DATE}|\d{{5}}|(?<![\da-z])(?!(?:19|20)\d\d(?!\d))\d{{4}}")
_HASH = compile_lazily(r"(?<![\da-z])(?=(?:[a-z]*\d){2})[\da-z]{8}")
SHORT_NUMBER = compile_lazily(r"/(?:news|articles?|stor(?:y|ies)|posts?|node|archives|p)/\d+$")
_SLUG_WORDS = compile_lazily(r"[^\x00-@\[-`{-~]+")  # not \w, which ends at each vowel sign of an Indic script


class Address(NamedTuple):
    """What the gate reads in an address, in lower case."""

    path: str  # less a last slash, "index" and a suffix such as ".html"
    segments: list[str]
    query: str
    has_id: bool  # in its query
    marked: bool  # it has an id or a date
    words: int  # of its slug, which an id may follow
    folder: "_Folder"


class _Folder(NamedTuple):
    """What the segments before an address's last one say. Most of a page's links share a few folders."""

    segments: list[str]
    words: int  # of the last of them
    is_barred: bool  # nothing below it is a story
    is_service: bool
    is_standing: bool
    is_index: bool  # these three: by the last of them
    is_category: bool
    is_collection: bool


@lru_cache(maxsize=256)
def _folder_at(origin: str, path: str) -> _Folder:
    segments, labels = path.replace("_", "-").split("/")[1:], host_of(origin + "/").split(".")
    parent = segments[-1] if segments else ""
    is_service_host = len(labels) > 2 and bool(named.SERVICE_HOSTS.fullmatch(labels[0]))
    return _Folder(
        segments,
        count_words(parent),
        is_service_host or any(named.LOGOUT.fullmatch(each) or named.ADVERTS.fullmatch(each) for each in segments),
        any(map(named.SERVICES.fullmatch, segments[:2])),
        any(map(named.STANDING.fullmatch, segments)),
        bool(named.INDEXES.fullmatch(parent)),
        bool(named.CATEGORIES.fullmatch(parent)),
        bool(named.COLLECTIONS.fullmatch(parent)),
    )


def address_of(url: str) -> Address:
    origin = origin_of(url)
    path, _, query = url[len(origin) :].partition("?")
    path, query = _PAGE_SUFFIX.sub("", unquote(path).lower().rstrip("/")).removesuffix("/index"), query.lower()
    above, _, last = path.rpartition("/")
    folder = _folder_at(origin, above)
    segments = [*folder.segments, last.replace("_", "-")] if path else []
    has_id = bool(query) and any(
        _ID_IN_QUERY.match(each) and not LISTING_QUERY.match(each) for each in query.split("&")
    )
    return Address(
        path, segments, query, has_id, has_id or is_marked(path), max(folder.words, count_words(last)), folder
    )


def slug_words(address: Address) -> list[str]:
    return _SLUG_WORDS.findall(address.segments[-1]) if address.segments else []


def is_marked(path: str) -> bool:
    if (digit := _DIGIT.search(path)) is None:
        return False
    return bool(_DATE_OR_NUMBER.search(path, digit.start()) or _HASH.search(path) or SHORT_NUMBER.search(path))


def count_words(segment: str) -> int:
    words = len(_SLUG_WORDS.findall(segment))
    return words if segment.isascii() else max(words, count_dense(segment) // 2)
