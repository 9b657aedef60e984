"""Reads the trail from the front page to the story: marked as breadcrumbs, in JSON-LD, or plain above the headline."""

import re
from collections.abc import Iterator
from itertools import filterfalse, islice, pairwise
from typing import NamedTuple

from newsbeat.extraction.page import _hints as hint
from newsbeat.extraction.page._jsonld import LinkedData, name_of
from newsbeat.extraction.page._nearby import links_in, text_of
from newsbeat.extraction.page._outline import HEADINGS, Block, Box, Outline
from newsbeat.extraction.page._text import key_of, word_count
from newsbeat.markup import Node, Tree
from newsbeat.urls.addresses import host_of, path_of, resolve

_MARKED = "[class*=rumb],[id*=rumb],[aria-label*=rumb],[itemtype$=rumbList],[typeof$=rumbList]"
_STEPS = "[itemprop~=itemListElement],[property~=itemListElement]"
_STEP_NAME = "[itemprop~=name],[property~=name]"
_ARROW = re.compile(r"[>›»→▸▶►❯〉＞⟩/\\‹«←]|::").search
_FRONT_PAGE = re.compile(r"(?:/[a-z]{2}(?:[-_][a-z]{2})?)?/?(?:(?:index|default|home)(?:\.\w+)?/?)?", re.I).fullmatch
_SECTION_ADDRESS = re.compile(r"/(?:cat|categor\w+|kategor\w+|sections?|secci[oó]n|rubri\w+|ressorts?)/.").search
_NO_TRAIL = hint.AUTHOR | hint.DATE | hint.SHARE | hint.PROMO | hint.RELATED | hint.TOOLS | hint.HIDDEN
_SECOND_LEVELS = ("co", "com", "org", "or", "net", "ne", "ac", "edu", "gov", "go")
_NO_ADDRESS = "http://unknown.invalid/page"
_MOST_STEPS = 8
_MOST_WRAPPERS = 4
_NAME = 3  # words
_ABOVE = 4  # blocks between a plain trail and the headline


class Step(NamedTuple):
    name: str
    url: str | None  # None if it is no link


def marked_trail(tree: Tree, outline: Outline, url: str) -> list[Step]:
    """Marked by a class, a label, microdata or RDFa. A class may also say of a whole page that it has a trail."""
    if (node := next(filterfalse(_is_a_wrapper, _marked(tree, outline)), None)) is None:
        return []
    items = [_item(item, url) for item in node.css(_STEPS)[:_MOST_STEPS]]
    return _sections(items or [_link(link, url) for link in node.css("a[href]")[:_MOST_STEPS]], url)


def _marked(tree: Tree, outline: Outline) -> Iterator[Node]:
    """The outline is quick to search, but lacks the page frame."""
    yield from [box.node for box in outline.boxes if box.hints & hint.CRUMB][:_MOST_WRAPPERS]
    if (first := tree.css_first(_MARKED)) is not None:
        yield first
        yield from tree.css(_MARKED)[1:_MOST_WRAPPERS]


def _is_a_wrapper(node: Node) -> bool:
    return node.tag in ("html", "body") or node.css_first("article,main,p + p") is not None


def described_trail(data: LinkedData, url: str) -> list[Step]:
    for trail in data.of_type("BreadcrumbList"):
        items = [item for item in data.within(trail, "itemListElement")[:_MOST_STEPS] if isinstance(item, dict)]
        steps = []
        for item in items:
            target = next(iter(data.within(item, "item")), None)
            href = target.get("@id") or target.get("url") if isinstance(target, dict) else target
            name = name_of(item) or (name_of(target) if isinstance(target, dict) else "")
            steps.append(Step(name, resolve(url or _NO_ADDRESS, href) if isinstance(href, str) and href else None))
        if steps := _sections(steps, url):
            return steps
    return []


def plain_trail(outline: Outline, headline: Block, url: str) -> list[Step]:
    """Links just above the headline, marked or not. Unlike a menu's, each leads further in than the one before."""
    judged = None
    for block in reversed(outline.blocks[max(0, headline.index - _ABOVE) : headline.index]):
        row = _row_of(block, headline)
        if not block.linked or row is judged or (block.hints | block.box.hints) & _NO_TRAIL:
            continue
        judged = row
        lines = [block] if row.holds(headline.index) else outline.blocks[row.start : row.end]
        text = " ".join(line.text for line in lines)
        links = {link.mem_id: link for line in lines if line.linked for link in links_in(line)}
        if len(links) > _MOST_STEPS:
            continue
        steps = [step for link in links.values() if (step := _link(link, url)).name and step.name in text]
        if steps and _is_a_trail(steps, text, row, headline, url):
            return _sections(steps, url)
    return []


def _row_of(block: Block, headline: Block) -> Box:
    """The innermost element that holds more lines than this one, if they are few and the headline is not among them."""
    for box in block.box.lineage():
        if box.holds(headline.index) or box.end - box.start > 2 * _MOST_STEPS:
            break
        if box.end - box.start > 1:
            return box if block.linked > 0.9 or block.box.tag == "li" else block.box
    return block.box


def _is_a_trail(steps: list[Step], text: str, row: Box, headline: Block, url: str) -> bool:
    host = host_of(url or _NO_ADDRESS)
    if not all(step.url and (not url or _site_of(host_of(step.url)) == _site_of(host)) for step in steps):
        return False
    *between, after = _gaps(steps, text)
    ends_here = bool(key := key_of(after)) and key_of(headline.text).startswith(key)
    if any(map(key_of, between[1:])) or (key and not ends_here and not _ARROW(after)):
        return False  # links in a sentence
    starts_at_the_front = _is_front_page(steps[0].url)
    if len(steps) > 1 and all(map(_ARROW, between[1:])):
        # Strokes also part the entries of a menu, which are many.
        if "/" not in between[1] or len(steps) <= 2 + starts_at_the_front:
            return True
    if (
        ends_here
        or any(box.hints & hint.CRUMB for box in islice(row.lineage(), 2))
        or (row.tag == "ol" and starts_at_the_front)
    ):
        return True
    paths = [path_of(step.url or "").rstrip("/") + "/" for step in steps[starts_at_the_front:]]
    if not paths or not all(inner.startswith(outer) and inner != outer for outer, inner in pairwise(paths)):
        return False
    is_above_the_story = path_of(url or _NO_ADDRESS).startswith(paths[-1]) and row.tag not in HEADINGS
    return len(paths) > 1 or is_above_the_story or bool(_SECTION_ADDRESS(paths[-1]))


def _site_of(host: str) -> list[str]:
    """Its last labels, as in "gazette.co.uk". The public suffix list takes as long to load as ten pages to read."""
    labels = host.removeprefix("www.").split(".")
    return labels[-3:] if len(labels) > 2 and len(labels[-1]) == 2 and labels[-2] in _SECOND_LEVELS else labels[-2:]


def _gaps(steps: list[Step], text: str) -> Iterator[str]:
    """The text before each link, and after the last."""
    for step in steps:
        gap, _, text = text.partition(step.name)
        yield gap
    yield text


def _link(link: Node, url: str) -> Step:
    href = link.attrs.get("href") or "#"
    return Step(text_of(link), url if href.startswith("#") else resolve(url or _NO_ADDRESS, href) or url)


def _item(item: Node, url: str) -> Step:
    link = item.css_first("[href]")
    return Step(text_of(item.css_first(_STEP_NAME) or item), _link(link, url).url if link else None)


def _sections(steps: list[Step], url: str) -> list[Step]:
    """Less the front page and the story itself. A first step that does not say where it leads is the front page."""
    if steps and steps[-1].url is None and word_count(steps[-1].name) > _NAME:
        steps = steps[:-1]
    if steps and (steps[0].url is None or _is_front_page(steps[0].url)):
        steps = steps[1:]
    return [step for step in steps if step.url is None or not (_is_root(step.url) or _is_the_story(step.url, url))]


def _is_root(url: str) -> bool:
    """Past the first step, "/uk/" or "/tv/" is a section, and no edition's front page."""
    return _is_front_page(url) and len(path_of(url).strip("/")) != len("uk")


def _is_the_story(target: str, url: str) -> bool:
    """Its slug may stand under another section, or on another host."""
    slug, own = (path_of(each or _NO_ADDRESS).rstrip("/").rpartition("/")[2] for each in (target, url))
    return target == url or (slug == own and "?" not in target)


def _is_front_page(url: str | None) -> bool:
    return url is not None and "?" not in url and _FRONT_PAGE(path_of(url)) is not None
