"""Finds the links from a story's page to its other pages, and tells whether a page that they lead to goes on with it.

A later page has the first one's address with a few words put in, such as "/2" or "?page=2". So has, now and then,
another story. The less a link says, the more the page behind it must show.
"""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta
from enum import IntEnum
from functools import cache
from typing import NamedTuple
from urllib.parse import unquote

from newsbeat.extraction.page._frame import near_lineage
from newsbeat.extraction.page._text import key_of
from newsbeat.markup import Node, Tree, tidy
from newsbeat.records import FROM_UPDATE, Article
from newsbeat.urls.addresses import Resolver, address_id, host_of, resolve, route_of, without_tracking
from newsbeat.urls.variants import story_number

_TOKENS = re.compile(r"\d+|[^\W\d_]+").findall
_FILE_ENDING = re.compile(r"(?:/(?:index|default))?\.(?:[sx]?html?|php|aspx?|jsp|cfm|cms)(?=$|\?)")
_PAGE = "page|paged|pagewanted|pg|seite|pagina|página|pág|strona|stranica|sayfa|sida|side|sivu|halaman|страница|стр"
_NAMES_THE_PAGE = re.compile(rf"(?:.* )?(?:(?:current|cur|article)?(?:{_PAGE})(?: ?(?:no|num|number))?|p) [\d ]+")
_NAMES_ALL = re.compile(
    rf"(?:{_PAGE}|view|show|display) (?:all|full|single|one)|(?:single ?page|one ?page|show ?all|all ?pages)(?: \w+)?"
)
_NAMES_ANOTHER_THING = re.compile(
    r"comment|koment|komment|coment|cpage|reply|forum|[pf]h?oto|image|\bimg|bild|\bpic|slide|galer|galler|video|attach"
)
_GENERIC = frozenset(f"{_PAGE}|p|index|news|view|show|article|articles|story|post|posts|blog|node|content".split("|"))
_NUMBER = re.compile(rf"\W*(?:(?:{_PAGE}|第)\W*)?(\d{{1,2}})\W*(?:[页頁]|ページ目?|페이지)?", re.I).fullmatch
_NEXT_PAGE = (
    r"(?:next|following) page|(?:continued?|continue reading|more) on (?:the next )?page|nächste[nr]? seite|"
    r"page suivante|(?:página|pagina) (?:siguiente|seguinte|successiva)|(?:siguiente|próxima) página|volgende pagina|"
    r"nästa sida|n[æe]ste side|seuraava sivu|następna strona|další stran|sonraki sayfa|следующая страница|"
    r"halaman (?:selanjutnya|berikutnya)|下一?[页頁]|次の?ページ|다음 ?페이지|الصفحة التالية"
)
_NEXT = (
    r"^[›»>→ ]+$|\b(?:next|continue[ds]?|weiter|nächste|suivante?|suite|siguiente|seguinte|próxim[ao]|avanti|"
    r"successiv[ao]|volgende|nästa|dalej|další|далее|дальше|selanjutnya|sonraki|التالي)\b|次へ|続き|다음"
)
_ONE_PAGE = (
    r"(?:one|single)[ -]page|all pages|einer seite|komplettansicht|alle seiten|une seule page|pagina unica|"
    r"(?:una|uma) s[oó](?:la)? página|één pagina|jednej stronie|одной страниц|tek sayfa|单页|全[页頁]"
)
_ALL_OF_IT = (
    r"(?:view|show|read) (?:it )?all\W*$|(?:full|whole|entire) (?:article|story|text)|(?:tampilkan|lihat) semua|"
    r"(?:ganze|gesamte|komplette)[nr]? (?:artikel|text)|全文|全部显示|すべて表示|전체 ?보기"
)
_IN_ANOTHER_FORM = re.compile(r"print|druck|imprim|pdf|epub|audio|listen|related").search
_BESIDE = re.compile(r"omment|related|recommend").search
_PAGE_OF = re.compile(rf"\(\d+\)|\d+ ?(?:/|of|von|de|sur) ?\d+|\b(?:{_PAGE}) \d+|第?\d+ ?(?:[页頁]|ページ)", re.I)
_MARKED = "[rel~=next],[class*=next]"
_RELATIVE = "[href]:not([href^='/'],[href^=http],[href^='#'])"
_ABSOLUTE = ("http", "//", "mailto:", "javascript:", "whatsapp:", "tel:")
_MOST_PUT_IN = 5  # words and numbers
_HIGHEST = 500  # a higher number is an id
_MOST_LINKS = 300
_LONGEST_LABEL = 120
_ID = 5  # digits
_UPDATED_WITHIN = timedelta(hours=12)
_SAME_MOMENT = timedelta(minutes=5)


class PartSign(IntEnum):
    """What shows that a link leads to a page of the same story."""

    SHAPE = 1  # "next", to an address like the story's with a number more
    LABEL = 2  # its text is the page's number, or "next page"
    ADDRESS = 3  # as with "?page=2"


class PartLink(NamedTuple):
    url: str
    sign: PartSign


@dataclass(frozen=True, slots=True)
class PartLinks:
    next: PartLink | None = None
    one_page: PartLink | None = None
    first: str | None = None  # if the page is itself a later one

    @property
    def are_several(self) -> bool:
        return bool(self.next or self.one_page)


class _Link(NamedTuple):
    url: str
    label: str
    shown: int | None  # the number that its label is
    is_next: bool  # by its markup


@cache  # few pages need them
def _pattern(phrases: str) -> re.Pattern[str]:
    return re.compile(phrases, re.I)


def part_links(tree: Tree, url: str, first: str, number: int) -> PartLinks:
    """On the page at `url`, which is taken for page `number` of the story that begins at `first`."""
    words = [each for each in _tokens(first)[-4:] if each.isascii() and len(each) > 2 and each not in _GENERIC]
    alike = f"[href*='{max(words, key=len)}' i],{_RELATIVE}" if words else "[href]"
    alike += ",[href^='#']" if route_of(url) else ""
    nodes = tree.css(f"a:is({alike},{_MARKED}),link:is([rel=next],[rel=canonical])")
    return _among(_links(tree, url, nodes[:_MOST_LINKS]), url, first, number)


def shows_other_pages(tree: Tree, url: str, nodes: Sequence[Node]) -> bool:
    """Whether one of these links leaves no doubt, with no look at the page behind it."""
    hrefs = [(each, each.attrs.get("href") or "") for each in nodes]
    host, has_routes = host_of(url).removeprefix("www."), "#" in url
    others = [
        (each, href)
        for each, href in hrefs
        if (page := href if has_routes else href.partition("#")[0]) and page != url and not _is_off_host(href, host)
    ]
    base = _tokens(url) if others else []
    words = {max(base[-4:], key=len), max(base, key=len)} - _GENERIC if base else set()
    if not (near := [each for each, href in others if _may_keep(words, href)]):
        return False
    links = _among(_links(tree, url, near), url, url, 1)
    if links.next and links.next.sign is PartSign.LABEL:  # "next page" also leads through a manual or a series
        tokens = _tokens(links.next.url)
        if len(tokens) > len(base) and _put_in(tokens, base):
            return True
    return bool(links.first) or any(each and each.sign is PartSign.ADDRESS for each in (links.next, links.one_page))


def _may_keep(words: set[str], href: str) -> bool:
    """At a glance, whether the link's address may have these words of the page's own."""
    return not href.startswith(("/", "http")) or all(map(unquote(href).lower().__contains__, words))


def _among(links: Iterable[tuple[str, Node]], url: str, first: str, number: int) -> PartLinks:
    base, ranked, one_page, start = _tokens(first), list[tuple[int, PartLink]](), None, None
    reached = _last_number(_put_in(_tokens(url), base)) if number > 1 else 0
    for target, node in links:
        tokens, attributes = _tokens(target), node.attributes
        marker, back = _put_in(tokens, base), _put_in(base, tokens) if number == 1 else ""
        is_next = "next" in f"{attributes.get('rel')} {attributes.get('class')}".lower()
        if not (marker or back or is_next) or _NAMES_ANOTHER_THING.search(marker or back):
            continue
        if address_id(target) == address_id(url) or _is_beside_the_story(node):
            continue
        label = tidy(node.text(separator=" ")[: 4 * _LONGEST_LABEL] or attributes.get("aria-label") or "")
        link = _Link(target, label[:_LONGEST_LABEL], int(shown[1]) if (shown := _NUMBER(label)) else None, is_next)
        if marker and (_NAMES_ALL.fullmatch(marker) or _pattern(_ONE_PAGE).search(link.label)):
            one_page = PartLink(link.url, PartSign.ADDRESS)
        elif marker and _pattern(_ALL_OF_IT).search(link.label):
            one_page = one_page or (None if _IN_ANOTHER_FORM(marker) else PartLink(link.url, PartSign.SHAPE))
        elif found := _as_next(link, marker, number, reached, is_added=len(tokens) > len(base)):
            ranked.append(found)
        elif back and not marker and _leads_back(link, back):
            start = start or link.url
    return PartLinks(max(ranked, key=lambda each: each[0])[1] if ranked else None, one_page, start)


def _as_next(link: _Link, marker: str, number: int, reached: int, *, is_added: bool) -> tuple[int, PartLink] | None:
    """With its rank. The label outranks the address, since some sites count their pages from 0.

    Unless `is_added`, the marker stands for a 1 in the first address, which may as well number a series of stories.
    """
    says_page = bool(_pattern(_NEXT_PAGE).search(link.label))
    if not marker:
        return (
            (1, PartLink(link.url, PartSign.LABEL))
            if says_page or (link.is_next and link.shown == number + 1)
            else None
        )
    named = bool(_NAMES_THE_PAGE.fullmatch(marker))
    if not reached < _last_number(marker) <= _HIGHEST or link.shown not in (None, number + 1):
        return None
    if link.shown or says_page:
        return 4, PartLink(link.url, PartSign.ADDRESS if named or (link.shown and is_added) else PartSign.LABEL)
    if (link.is_next or _pattern(_NEXT).search(link.label)) and (named or is_added):
        is_a_folder = link.url.rstrip("/").endswith(f"/{marker}")
        return 3, PartLink(link.url, PartSign.ADDRESS if named else PartSign.LABEL if is_a_folder else PartSign.SHAPE)
    return (2, PartLink(link.url, PartSign.ADDRESS)) if named and _last_number(marker) == number + 1 else None


def _leads_back(link: _Link, marker: str) -> bool:
    """`marker` is what the page's own address has more than the link's."""
    is_numbered = 2 <= _last_number(marker) <= _HIGHEST
    return is_numbered and ((link.shown == 1 and marker.isdecimal()) or bool(_NAMES_THE_PAGE.fullmatch(marker)))


def _links(tree: Tree, url: str, nodes: Iterable[Node]) -> Iterator[tuple[str, Node]]:
    """Those that stay on the host, with their addresses."""
    resolver, host, elsewhere = None, host_of(url).removeprefix("www."), {url}
    has_routes = bool(route_of(url))
    for node in nodes:
        href, mark, fragment = (node.attrs.get("href") or "").partition("#")
        route = route_of(mark + fragment) if has_routes else ""
        if href + route in elsewhere or "omment" in fragment or _is_off_host(href, host):
            continue
        resolver = resolver or _resolver_of(tree, url)
        target = (page := resolver.resolve(href)) and page + route
        if target and target != url and host_of(target).removeprefix("www.") == host:
            yield without_tracking(target), node
        else:
            elsewhere.add(href + route)


def _resolver_of(tree: Tree, url: str) -> Resolver:
    declared = tree.head and tree.head.css_first("base[href]")
    return Resolver((declared and resolve(url, declared.attrs.get("href") or "")) or url)


def _is_off_host(href: str, host: str) -> bool:
    """At a glance, for the buttons that share a story."""
    return href.startswith(_ABSOLUTE) and "xn--" not in host and host not in href[: len(host) + 12].lower()


def _is_beside_the_story(node: Node) -> bool:
    """Comments and lists of other stories have pagers too."""
    around = near_lineage(node)[:5]
    names = (f"{each.attributes.get('class')} {each.attributes.get('id')}" for each in around[:3])
    return any(each.tag == "aside" for each in around) or any(map(_BESIDE, names))


def _tokens(url: str) -> list[str]:
    """The words and numbers of its path and query."""
    return _TOKENS(_FILE_ENDING.sub("", unquote(url[url.index("/", 8) :]).lower()))


def _put_in(tokens: list[str], base: list[str]) -> str:
    """What `tokens` have more than `base`, in one place. It may stand for a 1 in `base`, as in "?page=1"."""
    if not 0 <= len(tokens) - len(base) <= _MOST_PUT_IN or not {"1", *tokens}.issuperset(base):
        return ""
    start = next((at for at, pair in enumerate(zip(tokens, base, strict=False)) if pair[0] != pair[1]), None)
    start = min(len(tokens), len(base)) if start is None else start
    for replaced in (0, 1) if base[start : start + 1] == ["1"] else (0,):
        rest = base[start + replaced :]
        end = len(tokens) - len(rest)
        if start < end <= start + _MOST_PUT_IN and tokens[end:] == rest:
            named = replaced and start > 0 and base[start - 1] in _PAGE.split("|")
            kept = set(base[:start] + rest) - _GENERIC  # it must name the story, and "?page=1" alone does not
            return " ".join(tokens[start - named : end]) if kept else ""
    return ""


def _last_number(marker: str) -> int:
    return next((int(each[:6]) for each in reversed(marker.split()) if each.isdecimal()), 0)


def continues(first: Article, later: Article, sign: PartSign) -> bool:
    """Whether `later` is a page of the story that begins with `first`, and no story of its own."""
    apart, alike = _time_between(first, later), are_titled_alike(first, later)
    together = apart is None or apart <= _SAME_MOMENT
    if sign is PartSign.SHAPE:  # "-2" also ends the address of the second story to have a title
        is_timed = "T" in (first.published or "") and apart is not None
        has_one_address = later.canonical_url is not None and later.canonical_url == first.canonical_url
        has_an_id = len(story_number(first.url)) >= _ID
        return alike and together and (is_timed or has_one_address or has_an_id)
    if sign is PartSign.LABEL:
        return alike and together
    return together or (alike and apart is not None and apart < _UPDATED_WITHIN)


def are_titled_alike(first: Article, later: Article) -> bool:
    """A later page may add its number or a subtitle. Titles that differ in a word are those of a series."""
    one, other = (key_of(_PAGE_OF.sub("", each.title or "")) for each in (first, later))
    return one in other or other in one


def _time_between(one: Article, other: Article) -> timedelta | None:
    """As far as the pages themselves tell. Each page may have been updated on another day."""
    if not (one.published and other.published):
        return None
    if {"feed", FROM_UPDATE} & {one.sources["published"], other.sources["published"]}:
        return None
    known = min(len(one.published), len(other.published), len("2000-01-01T00:00:00"))
    return abs(datetime.fromisoformat(one.published[:known]) - datetime.fromisoformat(other.published[:known]))
