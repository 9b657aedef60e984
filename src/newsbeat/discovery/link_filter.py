"""What a page shows of each link, and whether the link looks like a story."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from enum import StrEnum

from newsbeat import extraction
from newsbeat.crawl import Response
from newsbeat.discovery import link_words as named
from newsbeat.discovery.link_addresses import (
    LISTING_QUERY,
    PAGING_QUERY,
    SHORT_NUMBER,
    Address,
    address_of,
    count_words,
    is_marked,
    slug_words,
)
from newsbeat.discovery.link_places import Places
from newsbeat.discovery.pdf_links import PdfJudge, PdfLink, Verdict, has_pdf_address, may_lead_to_pdf, worth_a_look
from newsbeat.markup import Node, Tree, tidy, with_holders
from newsbeat.records import Entry
from newsbeat.text.lazy_patterns import compile_lazily
from newsbeat.text.unspaced import count_dense
from newsbeat.urls.addresses import Resolver, address_id, path_of, route_of, without_tracking

_LONGEST_TEXT = 2000


@dataclass(slots=True)
class LinkContext:
    url: str
    text: str = ""  # the longest of its links
    in_menu: bool = False  # every link to it is in a menu or the site's footer
    in_heading: bool = False
    pdf: Verdict | None = None  # if it seems to lead to a PDF; `text` is then its headline, wherever that stands
    in_context: bool = False  # it was judged by the text around it

    @property
    def entry(self) -> Entry | None:
        """What is kept of it, since a PDF may not say what its title is."""
        return Entry(self.url, self.text, of_link=True) if self.pdf and self.text else None


def links_on(page: Response) -> dict[str, LinkContext]:
    """By the ids of their addresses, in the page's order."""
    tree, resolve = page.tree, Resolver(page.base_url, lambda: page.encoding).resolve
    places, with_code = Places(tree), with_holders(tree.css("script,style"))
    links_shown: dict[str, LinkContext] = {}
    by_href: dict[str, LinkContext] = {}  # a teaser links to its story two or three times
    nodes: dict[str, Node] = {}  # by address: the link with the longest text
    for node in tree.css("a[href],area[href]"):
        href, (in_menu, in_heading, is_buried) = node.attrs.get("href") or "", places.of(node)
        if (seen := by_href.get(href)) is None:
            if not (url := resolve(href)):
                continue
            url = without_tracking(url) + (route_of(href) if page.rendered else "")
            seen = by_href[href] = links_shown.setdefault(address_id(url), LinkContext(url, in_menu=True))
        text = "" if is_buried else _text_of(node, has_code=node.mem_id in with_code)[:_LONGEST_TEXT]
        if len(text) > len(seen.text) or seen.url not in nodes:
            seen.text, nodes[seen.url] = text, node
        seen.in_menu &= in_menu
        seen.in_heading |= in_heading
    _judge_pdf_links(list(links_shown.values()), nodes, tree)
    return links_shown


def _judge_pdf_links(links: list[LinkContext], nodes: dict[str, Node], tree: Tree) -> None:
    likely = worth_a_look({each.url: each.text for each in links}, nodes, tree)
    files = {
        each.url: each
        for each in links
        if each.url in likely and may_lead_to_pdf(each.url, each.text, nodes[each.url]) and not is_file(each.url)
    }
    if not files:
        return
    shown = [PdfLink(url, each.text, each.in_menu, nodes[url]) for url, each in files.items()]
    pages = {each.url: each.text for each in links if each.url not in files}
    judge = PdfJudge(shown, pages, lambda text: is_headline(LinkContext("", text)))
    for link, (verdict, text) in zip(files.values(), judge.verdicts(), strict=True):
        link.in_context = not link.in_menu
        if verdict is not Verdict.UNLIKELY or has_pdf_address(link.url):  # else it is judged as any link is
            link.pdf, link.text = verdict, text


def _text_of(link: Node, *, has_code: bool) -> str:
    """A style sheet within a link, as an icon or a styled component brings, would pass for a headline."""
    if text := tidy(" ".join(_shown_texts(link)) if has_code else link.text(separator=" ")):
        return text
    attributes, picture = link.attributes, link.css_first("img[alt]")
    return tidy(attributes.get("aria-label") or attributes.get("title") or (picture and picture.attrs["alt"]) or "")


def _shown_texts(link: Node) -> Iterator[str]:
    for node in link.traverse(include_text=True):
        if node.is_text_node and node.parent and node.parent.tag not in ("script", "style"):
            yield node.text_content or ""


class Skip(StrEnum):
    IGNORED_BY_RULE = "ignored_by_rule"
    NOT_IN_ARTICLES_RULE = "not_in_articles_rule"
    OTHER_SITE = "other_site"
    TOO_OLD = "too_old"
    UNDATED = "undated_in_sitemap"
    FILE = "file"
    PDF_COPY = "pdf_copy"
    TRAP = "trap"
    LISTING = "listing_link"
    STANDING = "standing_link"
    UNLIKELY = "unlikely_link"
    BY_SCRIPT = "skipped_by_script"


_FILE = compile_lazily(
    r"\.(?:jpe?g|png|gif|webp|avif|svg|ico|bmp|tiff?|mp[34]|m4[av]|mov|avi|webm|ogg|wav|m3u8|docx?|xlsx?|pptx?|csv|"
    r"zip|gz|rar|7z|exe|dmg|apk|epub|css|js|json|xml|rss|atom|ics|txt|woff2?)$"
)
_ACTION = compile_lazily(r"(?:^|&)(?:replytocom|share|print|redirect(?:_to|_uri)?|add-to-cart)=|action=log")
_SEARCH = compile_lazily(
    r"(?:^|&)(?:query|search|feed)=|^s="
)  # on a story's address, these say where the reader came from
_KIND_OF_LISTING = compile_lazily(rf"(?:^|&)(?:post_type|taxonomy)=(?:{named.LISTINGS.pattern})(?:&|$)")
_PAGED = compile_lazily(r"/(?:page|seite|pagina)[/-]?\d{1,4}$")
_ARCHIVE = compile_lazily(r"/(?:19|20)\d\d(?:[/-][01]?\d(?:[/-][0-3]?\d)?)?$")
_LAST_NUMBER = compile_lazily(r"-\d+$")
LONG_SLUG = 4  # words


def is_file(url: str) -> bool:
    """Of a kind that is never read."""
    return bool(_FILE.search(path_of(url).lower()))


def why_not_story_link(link: LinkContext, address: Address | None = None) -> Skip | None:
    """None if the link has an id, a date, a long slug or text like a headline, and nothing speaks against it."""
    if link.pdf:
        return {Verdict.STORY: None, Verdict.COPY: Skip.PDF_COPY}.get(link.pdf, Skip.FILE)
    if is_file(link.url) or link.url.partition("?")[0][-4:].lower() == ".pdf":
        return Skip.FILE
    address, headline = address or address_of(link.url), is_headline(link)
    if _is_standing(link, address, headline=headline):
        return Skip.STANDING
    if _is_listing(address, headline=headline):
        return Skip.LISTING
    if headline:
        return None
    if link.in_menu or (_is_in_a_collection(address) and link.text):
        return Skip.UNLIKELY
    return None if address.marked or address.words >= LONG_SLUG else Skip.UNLIKELY


def is_named_section(url: str) -> bool:
    return any(map(named.SECTIONS.fullmatch, path_of(url).lower().split("/")))


def has_section_name(address: Address) -> bool:
    """Such as /sport or /local-news."""
    words = slug_words(address)
    return bool(words) and not address.has_id and named.section_names().issuperset(words)


def is_side_listing(url: str) -> bool:
    """A list by tag, author or date. There is no end of these, and they repeat what the sections show."""
    path = path_of(url).lower().rstrip("/")
    return bool(_ARCHIVE.search(path)) or any(map(named.INDEXES.fullmatch, path.split("/")))


def is_headline(link: LinkContext) -> bool:
    text, spaces = link.text, link.text.count(" ")
    if len(text) >= 9 and count_dense(text) >= 8:
        return True
    long = len(text) >= 22 and (spaces >= 3 or (spaces == 2 and (len(text) >= 28 or link.in_heading)))
    return long and not (spaces < 8 and named.MORE.match(text.lower()))


def _is_standing(link: LinkContext, address: Address, *, headline: bool) -> bool:
    _, segments, query, _, marked, words, folder = address
    last = segments[-1] if segments else ""
    if folder.is_barred or named.LOGOUT.fullmatch(last):
        return True
    told = words >= LONG_SLUG and (marked or headline)  # two signs of a story outweigh a word
    if query and (_ACTION.search(query) or any(map(named.LOGOUT.fullmatch, re.split("[=&/]", query)))):
        return True
    if query and _SEARCH.search(query) and not (marked or words >= LONG_SLUG or (headline and segments)):
        return True
    if named.SERVICES.fullmatch(last) or (folder.is_service and not told):
        return True
    if extraction.is_standing_title(link.text):  # a story may be called "Help", but hardly "Terms of Use"
        slug = _LAST_NUMBER.sub("", last)
        if link.in_menu or not marked or (" " in link.text and named.STANDING.fullmatch(slug)):
            return True
    if named.APPEAL.match(link.text.lower()) and not (told and link.text.count(" ") > 4):
        return True
    if marked:
        return False
    if named.STANDING.fullmatch(last) or (folder.is_standing and not headline):
        return True
    # A folder such as /about/press/ holds stories.
    return folder.is_standing and len(segments) > 2 and not any(map(named.NEWS_FOLDERS.search, folder.segments))


def _is_listing(address: Address, *, headline: bool) -> bool:
    path, segments, query, has_id, marked, words, folder = address
    if has_id:
        return bool(_KIND_OF_LISTING.search(query))
    if not segments:
        return not (query and headline) or bool(LISTING_QUERY.search(query))
    last, parent = segments[-1], segments[-2] if len(segments) > 1 else ""
    if _PAGED.search(path) or named.LISTINGS.fullmatch(last):
        return True
    archive = _ARCHIVE.search(path)
    if archive and is_marked(path[: archive.start()]):  # the date, or a slug such as "1984", follows the story's mark
        archive = None
    if (query or archive) and not any(count_words(segment) >= LONG_SLUG for segment in segments):
        if PAGING_QUERY.search(query) and not (marked and headline):
            return True
        if (LISTING_QUERY.search(query) and not marked) or (archive and not headline):
            return True
    if folder.is_index:
        return not (headline and count_words(last) > LONG_SLUG)
    if folder.is_category:
        return not (headline and (marked or words >= LONG_SLUG))
    return segments[0] == "category" and parent.isdigit() and not headline


def _is_in_a_collection(address: Address) -> bool:
    """Topics and series have long names too, and numbers."""
    return address.folder.is_collection and not SHORT_NUMBER.search(address.path)
