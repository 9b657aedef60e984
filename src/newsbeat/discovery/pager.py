"""Finds the way from a listing to its older page. No I/O."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping
from functools import cache
from itertools import chain
from typing import NamedTuple

from newsbeat.crawl import Response
from newsbeat.discovery.link_filter import LinkContext
from newsbeat.text.lazy_patterns import compile_lazily
from newsbeat.urls.addresses import Resolver, address_id, path_of, resolve


@cache  # a quiet round needs none of them
def _phrases(text: str) -> re.Pattern[str]:
    return re.compile(rf"[\W_]*(?:{'|'.join(text.split())})[\W_]*".replace("~", " "), re.I)


# These say which way time runs. "Next" and "previous" are used for either.
_OLDER = (
    r"(?:(?:see|view|show|load)~)?(?:older|earlier)(?:~(?:posts?|entries|articles|stories|news|items))? "
    r"previous~(?:posts|entries|articles|stories) (?:ältere?|frühere)(?:~\w+)? (?:\w+~)?plus~ancien(?:ne)?s? "
    r"(?:articles|billets)~précédents (?:\w+~)?(?:m[áa]s~antigu[ao]s|mais~antig[ao]s|anteriores) entradas~antiguas "
    r"(?:\w+~)?(?:meno~recenti|più~vecchi) articoli~precedenti (?:oudere?|äldre|ældre|eldre|vanhemmat)(?:~\w+)? "
    r"(?:starsze|starší|staršie|starije|régebbi)(?:~\w+)? (?:daha~)?eski~(?:yazılar|haberler) \w+~mai~vechi "
    r"παλαιότερ\w+(?:~\w+)? (?:предыдущие|старые|более~(?:ранние|старые)|старіші|попередні|по-стари)(?:~\w+)? ранее "
    r"(?:较早|較早|较旧|較舊|更早|早期)的?(?:文章|新闻)? 過去の(?:投稿|記事) 古い(?:投稿|記事) 이전~글 "
    r"(?:\w+~)?(?:ال)?أقدم \w+~ישנים(?:~יותר)? (?:pos|artikel|postingan)~(?:lebih~)?lama bài~(?:viết~)?cũ~hơn"
)
_NEXT = (
    r"(?:go~to~)?next(?:~\d+)?(?:~(?:page|stories|articles|posts|results))? (?:load|show|see|view)~more weiter "
    r"(?:(?:load|show|see|view)~)?more~(?:stories|news|articles|posts|results) nächste(?:~seite)? "
    r"(?:mehr|weitere)~(?:laden|anzeigen|(?:artikel|beiträge|meldungen|nachrichten)(?:~laden|~anzeigen)?) "
    r"(?:voir|afficher|charger)~plus (?:voir~)?plus~d.(?:articles|actualités) (?:ver|cargar|mostrar)~más(?:~noticias)? "
    r"más~noticias (?:ver|veja|carregar)~mais mais~notícias (?:carica|mostra)~altr[io] meer~(?:laden|nieuws) "
    r"(?:visa|ladda)~fler (?:page~)?suivante? (?:página~)?(?:siguiente|seguinte) "
    r"próxim[ao](?:~página)? (?:pagina~)?successiv[ao] avanti volgende(?:~pagina)? "
    r"nästa(?:~sida)? n[æe]ste(?:~side)? "
    r"seuraava(?:~sivu)? następna(?:~strona)? další következő sonraki(?:~sayfa)? următoarea επόμεν\w+ "
    r"далее дальше впер[её]д следующая(?:~страница)? (?:показать|загрузить)~ещ[её] далі наступна 下一?[页頁] 次へ "
    r"次のページへ? 다음(?:~페이지)? التالي הבא بعدی अगला ถัดไป berikutnya selanjutnya trang~sau"
)
_ARROWS = frozenset("›»>→")
_MARKED = "a:is(.next,.next-page,.pagination-next),:is(.next,.pager-next,.pager__item--next,.nav-previous)>a"
_HOLDING = ("data-url", "data-href", "data-next", "data-next-url")
_BUTTONS = f"button:is({','.join(f'[{name}]' for name in _HOLDING)})"
_NUMBERED = compile_lazily(
    r"(?:[?&;](?:paged?|pg|pagina|seite|strona|sayfa|pagen_\d|page_?(?:no|num|number|index))=|"
    r"[/_,-](?:page|seite|pagina|strona|sayfa|index|list)[/_-]?|/p)(\d{1,4})(?=$|[/&?]|\.\w{3,5}$)",
    re.I,
)
_DAY = compile_lazily(r"(?:19|20)\d\d[/-]?[01]\d[/-]?[0-3]\d/?$|[?&](?:day|date)=")
_LONGEST_LABEL = 40
_MOST_BUTTONS = 200
_SMALLEST_RUN = 3


class Older(NamedTuple):
    url: str
    guessed: bool = False


def page_number(url: str) -> int | None:
    return int(found[1]) if (found := _NUMBERED.search(url, url.index("/", 8))) else None


def older_pages(
    page: Response, links: Mapping[str, LinkContext], stories: Collection[str], number: int
) -> Iterator[str]:
    """Addresses that may be the page after this one, the likeliest first. `number` counts the pages read, from 1."""

    def is_no_story(url: str) -> bool:  # a cursor, as in ?before=1772625600, passes for a story's id
        return address_id(url) not in stories or path_of(url) == path_of(page.url) or page_number(url) is not None

    labelled = [link for link in links.values() if len(link.text) <= _LONGEST_LABEL]
    yield from (link.url for link in labelled if _phrases(_OLDER).fullmatch(link.text))
    yield from filter(is_no_story, _targets(page, "link[rel~=next i][href],a[rel~=next i][href]"))
    own, folder = page_number(page.url), _unnumbered(page.url)
    following = (own + 1,) if own is not None else (1, 2) if number == 1 else ()
    numbered = {at: link for link in labelled if (at := page_number(link.url)) and _unnumbered(link.url) == folder}
    for each in following:  # some sites count from 0, and show ?page=1 as "2"
        if (link := numbered.get(each)) and (own is not None or each == 2 or link.text == "2"):
            yield link.url
    counted = (link.url for link in labelled if link.text == str(number + 1) and not _DAY.search(link.url))
    yield from filter(is_no_story, counted)
    onward = (link.url for link in labelled if link.text in _ARROWS or _phrases(_NEXT).fullmatch(link.text))
    yield from (
        url
        for url in chain(onward, _targets(page, _MARKED), _behind_buttons(page))
        if is_no_story(url) and _stays(url, page.url)
    )


def wordpress_page(url: str, number: int, *, feed: bool) -> str:
    """WordPress serves these whether or not anything links to them."""
    address, _, query = url.partition("?")
    if feed or query:
        kept = [pair for pair in query.split("&") if pair and not pair.startswith("paged=")]
        return f"{address}?{'&'.join([*kept, f'paged={number}'])}"
    return re.sub(r"/page/\d+$", "", address.rstrip("/")) + f"/page/{number}/"


def runs_on(page: Response, stories: Collection[str]) -> list[list[str]]:
    """The ids of the stories by the list that they stand in, so that a sidebar is told from the main column."""
    resolve, anchors = Resolver(page.base_url, lambda: page.encoding).resolve, []
    held: defaultdict[int, set[str]] = defaultdict(set)
    for node in page.tree.css("a[href]"):
        if (url := resolve(node.attrs.get("href") or "")) and (key := address_id(url)) in stories:
            boxes: list[int] = []
            box = node.parent
            while box is not None and len(boxes) < 12:
                boxes.append(box.mem_id)
                held[box.mem_id].add(key)
                box = box.parent
            anchors.append((key, boxes))
    runs: defaultdict[int, dict[str, None]] = defaultdict(dict)
    for key, boxes in anchors:
        runs[next((each for each in boxes if len(held[each]) >= _SMALLEST_RUN), 0)][key] = None
    return [list(run) for run in runs.values()]


def _targets(page: Response, selector: str) -> list[str]:
    if not (nodes := page.tree.css(selector)):
        return []
    resolve = Resolver(page.base_url, lambda: page.encoding).resolve
    return [url for node in nodes if (url := resolve(node.attributes.get("href") or ""))]


def _behind_buttons(page: Response) -> Iterator[str]:
    """A script's "load more" button often holds the address that it loads."""
    for node in page.tree.css(_BUTTONS)[:_MOST_BUTTONS]:
        href = next(filter(None, map(node.attributes.get, _HOLDING)), "")
        label = " ".join(node.text().split())
        is_pager = len(label) <= _LONGEST_LABEL and any(_phrases(each).fullmatch(label) for each in (_NEXT, _OLDER))
        if is_pager and (url := resolve(page.base_url, href)):
            yield url


def _unnumbered(url: str) -> str:
    rest = _NUMBERED.sub("", url[url.index("/", 8) :], count=1)
    return re.sub(r"(?:/index)?\.\w{3,5}$", "", rest).replace("?", "&").replace("/&", "&").rstrip("/")


def _stays(url: str, listing: str) -> bool:
    """A link such as "more news" may as well lead to another section, which is no older page."""
    return bool(re.search(r"\d", url[url.index("/", 8) :])) or ("?" in url and path_of(url) == path_of(listing))
