"""What a page shows of each link, and whether the link looks like a story."""

import re
from dataclasses import dataclass
from enum import StrEnum
from urllib.parse import unquote

from newsbeat import extraction
from newsbeat.crawl import Response
from newsbeat.markup import Node, Tree, buried_links, tidy, with_holders
from newsbeat.text.unspaced import count_dense
from newsbeat.urls.addresses import Resolver, address_id, host_of, path_of, without_tracking

_MENUS = "nav,[role=navigation],[role=contentinfo],footer,#footer,.footer,.site-footer"
_STORIES, _FOOTERS = "article,main", "footer,.footer"
_HEADINGS = "h1,h2,h3,h4"
_LONGEST_TEXT = 2000


@dataclass(slots=True)
class LinkContext:
    url: str
    text: str = ""  # the longest of its links
    in_menu: bool = False  # every link to it is in a menu or the site's footer
    in_heading: bool = False


def links_on(page: Response) -> dict[str, LinkContext]:
    """By the ids of their addresses, in the page's order."""
    tree, resolve = page.tree, Resolver(page.base_url, lambda: page.encoding).resolve
    footers = [footer for story in _outermost(tree, _STORIES) for footer in _outermost(story, _FOOTERS)]
    menus = _links_in(_outermost(tree, _MENUS)) - _links_in(footers)
    titles = _outermost(tree, _HEADINGS)
    headings, buried = _links_in(titles) | with_holders(titles), buried_links(tree)
    links_shown: dict[str, LinkContext] = {}
    for node in tree.css("a[href],area[href]"):
        if url := resolve(node.attrs["href"] or ""):
            seen = links_shown.setdefault(address_id(url), LinkContext(without_tracking(url), in_menu=True))
            seen.text = max(seen.text, "" if node.mem_id in buried else _text_of(node)[:_LONGEST_TEXT], key=len)
            seen.in_menu &= node.mem_id in menus
            seen.in_heading |= node.mem_id in headings
    return links_shown


def _outermost(root: Tree | Node, selector: str) -> list[Node]:
    """Selectors such as "main footer a" would say it shorter, in time that grows with the cube of the nesting."""
    found, inner = [], set[int]()
    for node in root.css(selector):
        if node.mem_id not in inner:
            found.append(node)
            inner.update(each.mem_id for each in node.css(selector))
    return found


def _links_in(holders: list[Node]) -> set[int]:
    return {link.mem_id for holder in holders for link in holder.css("a")}


def _text_of(link: Node) -> str:
    if text := tidy(link.text(separator=" ")):
        return text
    attributes, picture = link.attributes, link.css_first("img[alt]")
    return tidy(attributes.get("aria-label") or attributes.get("title") or (picture and picture.attrs["alt"]) or "")


class Skip(StrEnum):
    IGNORED_BY_RULE = "ignored_by_rule"
    NOT_IN_ARTICLES_RULE = "not_in_articles_rule"
    OTHER_SITE = "other_site"
    TOO_OLD = "too_old"
    UNDATED = "undated_in_sitemap"
    FILE = "file"
    TRAP = "trap"
    LISTING = "listing_link"
    STANDING = "standing_link"
    UNLIKELY = "unlikely_link"
    BY_SCRIPT = "skipped_by_script"


def _any_of(words: str) -> re.Pattern[str]:
    return re.compile("|".join(words.split()))


_FILE = re.compile(
    r"\.(?:jpe?g|png|gif|webp|avif|svg|ico|bmp|tiff?|mp[34]|m4[av]|mov|avi|webm|ogg|wav|m3u8|pdf|docx?|xlsx?|pptx?|csv|"
    r"zip|gz|rar|7z|exe|dmg|apk|epub|css|js|json|xml|rss|atom|ics|txt|woff2?)$"
)
_PAGE_SUFFIX = re.compile(r"(?<=[^/])\.[a-z]{2,5}\d?$")  # any, since files are ruled out before
# A name follows these, so the address lists stories whatever else it holds.
_INDEXES = _any_of(
    "tags? authors? autor(?:en|es|e)? auteurs? profiles? staff schlagworte? stichwort etiquetas? label keywords?"
)
# Below these there may be stories as well as further listings.
_SECTIONS = _any_of(
    "sections? categor(?:y|ies|ia|ie) kategori[ea]? rubri(?:k|c|cs|que|ka) topics? themen thema temas? seccion "
    "archives? archiv channel ressort series people dossiers?"
)
# Pages that do something. No story lies below them.
_SERVICES = _any_of(
    "log-?(?:in|out) sign-?(?:in|up|out) register registration auth sso my-?account account cart checkout search suche "
    "wp-(?:admin|login|json|content|includes) xmlrpc cdn-cgi feeds? rss trackback share print unsubscribe password "
    r"comment-page-\d+"
)
_STANDING = _any_of(
    r"about(?:-?us)? about-(?:the-)?\w+ who-we-are (?:how-to-)?contacts?(?:-?us)? (?:our-|meet-the-)?(?:team|staff) "
    r"privacy(?:-?(?:policy|notice|statement|cookies?|and)){0,3} cookies?(?:-?(?:policy|settings|notice))? "
    r"terms(?:-?(?:of|and|use|service|conditions|sale)){0,4} tos legal(?:-notices?)? disclaimer copyright imprint "
    r"masthead careers jobs work-(?:for|with)-us advertis(?:e|ing)(?:-with-us)? media-?kit subscribe subscriptions? "
    r"newsletters? donate membership support(?:-us)? help faqs? site-?map accessibility(?:-statement)? "
    r"(?:editorial|ethics|corrections|community)-(?:policy|guidelines|standards) code-of-(?:conduct|ethics) "
    r"impressum datenschutz\w* kontakt\w* agb abo ueber-uns nutzungsbedingungen mediadaten mentions-legales cg[uv] "
    r"qui-sommes-nous abonnement aviso-legal quienes-somos contacto politica-de-(?:privacidad|privacidade|cookies) "
    r"chi-siamo contatti o-nas reklama"
)
_SERVICE_HOSTS = _any_of(
    "shop store jobs careers accounts? myaccount login auth sso id abo subscribe subscriptions? help support ads "
    "advertising mediakit epaper games puzzles coupons? gutscheine?"
)
_ACTION = re.compile(r"(?:^|&)(?:replytocom|share|print|redirect(?:_to|_uri)?|query|search|feed)=|^s=|action=log")
_LISTING_QUERY = re.compile(r"(?:^|&)(?:paged?|cat|tag|author|category|year|month|date|m|offset|start|page_id|sort)=")
_ID_IN_QUERY = re.compile(r"(?:p|\w*id|\w*no|nr|arti[ck]\w+|story|news|item|post)=.*\d|(?!(?:v|t|_|ts|ver)=).*\d{4}")
_PAGED = re.compile(r"/(?:page|seite|pagina)[/-]?\d{1,4}$")
_ARCHIVE = re.compile(r"/(?:19|20)\d\d(?:[/-][01]?\d(?:[/-][0-3]?\d)?)?$")
_DATE = re.compile(r"(?<!\d)(?:19|20)\d\d[/-](?:[01]?\d|[a-z]{3})[/-]")
_ID = re.compile(r"\d{5,}|(?<![\da-z])(?!(?:19|20)\d\d(?!\d))\d{4}|(?<![\da-z])(?=(?:[a-z]*\d){2})[\da-z]{8,}")
_SHORT_NUMBER = re.compile(r"/(?:news|articles?|stor(?:y|ies)|posts?|node|archives|p)/\d+$")
_SLUG_WORDS = re.compile(r"[^\W\d_]+")


def is_file(url: str) -> bool:
    return bool(_FILE.search(path_of(url).lower()))


def why_not_story_link(link: LinkContext) -> Skip | None:
    """None if the link has an id, a date, a long slug or text like a headline, and nothing speaks against it."""
    if is_file(link.url):
        return Skip.FILE
    path = _PAGE_SUFFIX.sub("", unquote(path_of(link.url)).lower().rstrip("/")).removesuffix("/index")
    segments, query = path.replace("_", "-").split("/")[1:], link.url.partition("?")[2].lower()
    headline = is_headline(link)
    marked = bool(_ID.search(path) or _has_id(query) or _SHORT_NUMBER.search(path) or _DATE.search(path))
    if _is_standing(link, segments, query, marked=marked):
        return Skip.STANDING
    if _is_listing(path, segments, query, headline=headline):
        return Skip.LISTING
    if link.in_menu and not headline:
        return Skip.UNLIKELY
    return None if marked or headline or any(_words(segment) >= 4 for segment in segments[-2:]) else Skip.UNLIKELY


def is_named_section(url: str) -> bool:
    return any(map(_SECTIONS.fullmatch, path_of(url).lower().split("/")))


def is_side_listing(url: str) -> bool:
    """A list by tag, author or date. There is no end of these, and they repeat what the sections show."""
    path = path_of(url).lower().rstrip("/")
    return bool(_ARCHIVE.search(path)) or any(map(_INDEXES.fullmatch, path.split("/")))


def is_headline(link: LinkContext) -> bool:
    text, spaces = link.text, link.text.count(" ")
    if len(text) >= 9 and count_dense(text) >= 8:
        return True
    return len(text) >= 22 and (spaces >= 3 or (spaces == 2 and (len(text) >= 28 or link.in_heading)))


def _has_id(query: str) -> bool:
    pairs = query.split("&")
    return any(_ID_IN_QUERY.match(pair) and not _LISTING_QUERY.match(pair) for pair in pairs)


def _is_standing(link: LinkContext, segments: list[str], query: str, *, marked: bool) -> bool:
    host = host_of(link.url).split(".")
    if (len(host) > 2 and _SERVICE_HOSTS.fullmatch(host[0])) or _ACTION.search(query):
        return True
    if any(map(_SERVICES.fullmatch, segments[:2] + segments[-1:])) and not (marked and _words(segments[-1]) > 3):
        return True
    if extraction.is_standing_title(link.text) and (link.in_menu or not marked):
        return True
    named = not marked and any(map(_STANDING.fullmatch, segments))
    return named and (bool(_STANDING.fullmatch(segments[-1])) or not is_headline(link))


def _words(segment: str) -> int:
    return max(len(_SLUG_WORDS.findall(segment)), count_dense(segment) // 2)


def _is_listing(path: str, segments: list[str], query: str, *, headline: bool) -> bool:
    if _has_id(query):
        return False
    if not segments:
        return not (query and headline) or bool(_LISTING_QUERY.search(query))
    if _PAGED.search(path) or _INDEXES.fullmatch(segments[-1]) or _SECTIONS.fullmatch(segments[-1]):
        return True
    long_slug, parent = any(_words(segment) >= 4 for segment in segments), segments[-2] if len(segments) > 1 else ""
    if _LISTING_QUERY.search(query) and not long_slug:
        return True
    if _INDEXES.fullmatch(parent):
        return not (headline and _words(segments[-1]) > 4)
    if _ARCHIVE.search(path):
        return not (headline or long_slug)
    return bool(_SECTIONS.fullmatch(parent)) and not headline and not _SHORT_NUMBER.search(path)
