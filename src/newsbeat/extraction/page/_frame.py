"""Tells the page frame (site-wide header, menus and footer, and readers' comments) from the story.

In doubt it is the story.
"""

import re
from itertools import islice

from propcache.api import cached_property

from newsbeat.extraction.page import _hints as hint
from newsbeat.extraction.page._hints import BY_NAMES, BY_ROLE, BY_TAG
from newsbeat.extraction.page._text import key_of
from newsbeat.markup import Node, Tree, tag_ids

CONTAINERS = frozenset({"div", "section", "aside", "ul", "ol", "header", "footer", "nav", "table", "td", "article"})
SUSPECT = hint.HEADER | hint.FOOTER | hint.MENU | hint.COMMENTS
_OF_THE_STORY = hint.AUTHOR | hint.DATE | hint.TOPIC | hint.CRUMB | hint.META | hint.LEAD
_STORY_PARTS = "h1,main,[itemprop],a[rel],.byline"
_STORY_PROPERTIES = ("articleBody", "author", "datePublished")
_SIGNS_OF_A_MASTHEAD = "header nav,div>nav>ul,a[href='/'],[class*=logo i]"
CRUMBS = "[class*=rumb],[id*=rumb],[aria-label*=rumb],[itemtype*=rumbList],[typeof*=rumbList],.rootline,.topicpath"
_CREDITS = "time,[class*=author],[class*=byline],[class*=tags],a[href*='/tag/']"
# "Comment" also names an opinion piece, and a state of the page. These names leave no doubt.
_THREAD = re.compile(
    r"(?:^|[-_\s])(?:comments|\w*kommentare|commentaires|comentarios|commenti|komentarze|yorumlar|reacties|disqus|"
    r"responses|discussion|diskuse|talkback|comment[-_]?(?:list|area|section|thread|form))(?![-_]?(?:enabled|open|allowed|closed|on\b|off\b))"
).search
_ARROW = re.compile(r"\w\s*+[>›»→/]\s*+\w").search
_FRONT_PAGE = re.compile(r"(?:\w*:?//[^/?#]*)?/?|[./]+|[./]*(?:index|default|home)(?:\.\w+)?", re.I).fullmatch
_BRIEF = 300
_FEW_LINKS = 15
_BESIDE = hint.RELATED | hint.SIDEBAR | hint.MENU | hint.SHARE | hint.CONSENT
SKIPPABLE = SUSPECT | _BESIDE | hint.PROMO
_NEVER_THE_TOP = hint.MENU | hint.CONSENT
_UNDER_WAY = 400
_NOT_CUT_SHORT = 1500  # up to here, an offer to subscribe may be the paywall
PARAGRAPH = 80
_MANY_LINKS = 5
_DEEPEST = 80
_CLOSE = 3  # steps outwards
_MOST_LOOKS = 12
_LONGEST_TITLE = 1000
_A = tag_ids(["a"])["a"]


class PageFrame:
    def __init__(self, tree: Tree) -> None:
        self._tree = tree
        self._looked_into: set[int] = set()

    @cached_property
    def _title(self) -> str:
        title = self._tree.css_first("title")
        return key_of(title.text()[:_LONGEST_TITLE]) if title else ""

    @cached_property
    def _prose(self) -> int:
        return _prose(self._tree.tags("p"))

    @cached_property
    def _around_headline(self) -> set[int]:
        if (headline := self._tree.css_first("h1")) is not None and is_logo(headline):
            headline = next((each for each in self._tree.tags("h1")[1:_MOST_LOOKS] if not is_logo(each)), None)
        return {holder.mem_id for holder in lineage(headline)} if headline else set()

    def is_buried(self, around: list[Node]) -> bool:
        """To judge an element is to read all that it holds. Done at every level, that would take square time."""
        ids = [holder.mem_id for holder in around]
        self._looked_into.add(ids[0])
        return len(ids) > _DEEPEST or len(self._looked_into.intersection(ids)) > _MOST_LOOKS

    def is_beside_the_story(self, node: Node, hints: int, prose_so_far: int) -> bool:
        """Whether this is clutter that follows a story already under way. Most of a page is, and is not read."""
        if hints & _OF_THE_STORY:
            return False
        if prose_so_far < _UNDER_WAY:  # here it may yet be a wrapper of the story, or hold its byline
            is_bare = bool(hints & _NEVER_THE_TOP) and node.css_first("p,h1,h2,time,br,[rel]") is None
            return is_bare and not _is_a_trail(node)
        if not hints & (_BESIDE | hint.PROMO if prose_so_far > _NOT_CUT_SHORT else _BESIDE):
            return False
        found = node.css("p,h1")
        return not found or (2 * _prose(found) < prose_so_far and all(each.tag != "h1" for each in found))

    def is_frame(self, node: Node, tag: str) -> bool:
        attributes = node.attributes
        named, hints = BY_NAMES[attributes.get("class") or ""], BY_TAG.get(tag, 0)
        if "id" in attributes:
            named |= BY_NAMES[attributes["id"] or ""]
        if "role" in attributes:
            hints |= BY_ROLE.get(attributes["role"] or "", 0)
        hints |= named
        if not hints & SUSPECT or tag not in CONTAINERS or node.first_child is None:
            return False
        if hints & hint.COMMENTS:
            return not self.is_buried(near_lineage(node)) and self._is_comments(node, attributes, named)
        if tag == "article" or (named | BY_NAMES[attributes.get("aria-label") or ""]) & _OF_THE_STORY:
            return False
        if not self._is_site_wide(node, tag, hints, named) or _is_a_trail(node):
            return False
        return not any(map(_is_of_the_story, node.css("h1" if tag == "nav" else _STORY_PARTS)))

    def _is_comments(self, node: Node, attributes: dict[str, str | None], named: int) -> bool:
        size = len(node.text(strip=True))
        if size < _BRIEF and named & _OF_THE_STORY:
            return False  # a byline that also counts the comments
        if node.mem_id in self._around_headline or node.css_first("main,[itemprop=articleBody]") is not None:
            return False
        names = f"{attributes.get('class') or ''} {attributes.get('id') or ''}".lower()
        if size < _BRIEF or (_THREAD(names) and not named & hint.BODY) or _has_a_twin(node):
            return True
        return node.css_first("p") is not None and not self._holds_most_prose(node)

    def _is_site_wide(self, node: Node, tag: str, hints: int, named: int) -> bool:
        if named & hint.STORY and not named & hint.SITE and not hints & hint.MENU:
            return False
        around = near_lineage(node)
        outer = [holder.tag for holder in around[1:]]
        if "article" in outer or (len(around) > _MOST_LOOKS and self.is_buried(around)):
            return False
        if hints & hint.SITE or tag == "nav" or (tag == "footer" and outer[0] == "body"):
            found = True
        elif "main" in outer and not hints & hint.MENU:
            return False
        elif has_links(node, _MANY_LINKS):
            found = True
        elif hints & hint.FOOTER:
            found = "©" in node.text()
        else:
            found = bool(hints & hint.HEADER) and node.css_first(_SIGNS_OF_A_MASTHEAD) is not None
        if not found or self._holds_most_prose(node) or (hints & hint.HEADER and self._shows_title(node)):
            return False
        return bool(hints & hint.SITE) or tag == "nav" or not self._credits_the_story(node, around)

    def _credits_the_story(self, node: Node, around: list[Node]) -> bool:
        if has_links(node, _FEW_LINKS + 1):
            return False
        near = [holder.mem_id for holder in around[1:4] if holder.tag not in ("body", "html", "-document")]
        if self._around_headline and self._around_headline.isdisjoint(near):
            return False
        return node.css_first(_CREDITS) is not None and node.css_first(_SIGNS_OF_A_MASTHEAD) is None

    def _shows_title(self, node: Node) -> bool:
        keys = (key_of(heading.text()) for heading in node.css("h2,.title,.headline"))
        return any(len(key) * 2 > len(self._title) and key in self._title for key in keys if len(key) > 15)

    def _holds_most_prose(self, node: Node) -> bool:
        if (own := _prose(node.css("p"))) < 2 * PARAGRAPH:
            return False
        return own > 0.6 * self._prose


def is_text_on_a_card(node: Node) -> bool:
    """It has paragraphs, and no link but in them or for sharing. A teaser leads to its story."""
    if not _prose(node.css("p")) or any(holder.tag == "a" for holder in near_lineage(node, _CLOSE)):
        return False
    return all(map(_is_cited_or_shares, node.css("a[href]:not([href^='#'])")[:_FEW_LINKS]))


def _is_cited_or_shares(link: Node) -> bool:
    around = near_lineage(link, _CLOSE)
    if sentence := next((holder for holder in around if holder.tag == "p"), None):
        return link.text().strip() in sentence.text().strip()[1:-1]
    return any(BY_NAMES[holder.attributes.get("class") or ""] & hint.SHARE for holder in around)


def has_links(node: Node, least: int) -> bool:
    """A selector takes as long to compile as thirty elements to look at, and cannot stop at a count."""
    count = 0
    for each in node.traverse():
        if each.tag_id == _A:
            count += 1
            if count == least:
                return True
    return False


def lineage(node: Node) -> list[Node]:
    """The node, then each node around it."""
    found: list[Node] = []
    holder: Node | None = node
    while holder is not None:
        found.append(holder)
        holder = holder.parent
    return found


def near_lineage(node: Node, steps: int = _DEEPEST) -> list[Node]:
    """As `lineage`, but it ends where `is_buried` needs no more."""
    found = [node]
    while len(found) <= steps and (holder := found[-1].parent) is not None:
        found.append(holder)
    return found


def _prose(paragraphs: list[Node]) -> int:
    return sum([length for paragraph in paragraphs if (length := len(paragraph.text(strip=True))) >= PARAGRAPH])


def _is_a_trail(node: Node) -> bool:
    """Breadcrumbs in a <nav> that nothing names as such."""
    if node.tag != "nav" or has_links(node, _MANY_LINKS) or not has_links(node, 1):
        return False
    if node.css_first("li:nth-child(12),li li") is not None:
        return False
    return node.css_first("ol") is not None or _ARROW(node.text()) is not None


def _has_a_twin(node: Node) -> bool:
    """Comments come in rows; an opinion piece stands alone."""
    names, parent = node.attrs.get("class"), node.parent
    siblings = islice(parent.iter(), 50) if parent is not None and names else ()
    return sum(each.attributes.get("class") == names for each in siblings) > 1


def _is_of_the_story(part: Node) -> bool:
    if part.tag == "h1":
        return not is_logo(part)
    attributes = part.attributes
    if part.tag == "a" and "rel" in attributes:
        return not {"author", "tag"}.isdisjoint((attributes["rel"] or "").split())
    return attributes.get("itemprop") in (None, *_STORY_PROPERTIES)


def is_logo(heading: Node) -> bool:
    names = f"{heading.attrs.get('class') or ''} {heading.attrs.get('id') or ''}".lower()
    return "logo" in names or "site" in names or not heading.text(strip=True) or links_to_a_front_page(heading)


def links_to_a_front_page(heading: Node) -> bool:
    link = heading.css_first("a[href]")
    return _FRONT_PAGE(((link and link.attrs.get("href")) or "#").strip()) is not None
