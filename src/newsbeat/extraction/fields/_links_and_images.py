"""The links in the body and the story's pictures, from wherever the body came."""

from collections.abc import Iterator, Sequence
from itertools import islice
from typing import Any

from newsbeat.extraction._boilerplate import boilerplate_among
from newsbeat.extraction._document import Document
from newsbeat.extraction._rules import as_rule
from newsbeat.extraction.fields._by_rule import matches
from newsbeat.extraction.fields._held_text import held_value
from newsbeat.extraction.page import _hints as hint
from newsbeat.extraction.page._embedded_media import EmbeddedMedia
from newsbeat.extraction.page._frame import near_lineage
from newsbeat.extraction.page._hints import BY_NAMES
from newsbeat.extraction.page._jsonld import name_of
from newsbeat.extraction.page._links import Addresses, anchors_in, links_among
from newsbeat.extraction.page._outline import Block, Outline
from newsbeat.extraction.page._text import is_unspaced
from newsbeat.extraction.page.pictures._captions import legend_of
from newsbeat.extraction.page.pictures._finding import (
    MOST_PICTURES,
    add_picture,
    elements_beside,
    images_in,
    pictures_of,
)
from newsbeat.extraction.page.pictures._sources import is_an_ornament, likeness, picture_key
from newsbeat.markup import Node, with_holders
from newsbeat.records import Article, BodyLink, Picture, Rule

_ABOVE = 2  # elements before the headline that may hold the lead picture
_MOST_DESCRIBED = 20
_CREDIT_KEYS = ("creditText", "copyrightHolder", "creator", "author", "copyrightNotice")


def add_links_and_images(article: Article, document: Document) -> None:
    """To an article that has its other fields."""
    source, addresses = article.sources.get("body", "page"), Addresses(document.tree, document.url)
    if rule := _rule_behind(source, document):
        parts = matches(rule.css, document)
        blocks, hrefs = _ruled_text(parts, rule, document, learnt=source.startswith("learnt:"))
    else:
        blocks, box = document.text.blocks, document.text.box
        parts = [box.node] if box else []
        hrefs = hrefs_in(_without_boilerplate(blocks, document))
    above, shown = _shown_pictures(parts, blocks, document, addresses)
    if source in ("json-ld", "embedded json"):
        held = EmbeddedMedia(held_value(document), addresses, document.url)
        text = "".join((article.body or "").replace("\\", "").split())
        hrefs = [(href, words) for href, words in hrefs + held.hrefs if "".join(words.split()) in text]
        shown += held.pictures
    article.links = links_among(hrefs, addresses, (document.url, article.canonical_url))
    article.images = _with_metadata(above, shown, article, document, addresses)
    if article.links:
        article.sources["links"] = source
    if article.images:
        article.sources["images"] = "page" if above or shown else article.sources.get("image", "json-ld")
        _take_first_picture(article)


def in_entry(
    blocks: list[Block], hrefs: list[tuple[str, str]], document: Document
) -> tuple[list[BodyLink], list[Picture]]:
    """Those of a feed's text, which is all of `document`."""
    addresses, root = Addresses(document.tree, document.url), document.outline.root.node
    of_text = with_holders(block.box.node for block in blocks)
    links = links_among(hrefs, addresses, [document.url])
    return links, pictures_of(images_in([root]), of_text, addresses, document.url)


def add_further(article: Article, links: Sequence[BodyLink], images: Sequence[Picture], source: str) -> None:
    """From a later page of the story, or from its entry."""
    known, pictures = {each["url"] for each in article.links}, dict[str, Picture]()
    article.links = article.links + [each for each in links if each["url"] not in known]
    for each in (*article.images, *images):
        add_picture(pictures, picture_key(each["url"]), each)
    article.images = list(pictures.values())
    for name in ("links", "images"):
        if getattr(article, name):
            article.sources.setdefault(name, source)
    _take_first_picture(article)


def _take_first_picture(article: Article) -> None:
    if article.images and not article.image:
        article.image, article.sources["image"] = article.images[0]["url"], article.sources["images"]


def hrefs_in(blocks: list[Block]) -> list[tuple[str, str]]:
    return [(node.attrs.get("href") or "", words) for node, words in anchors_in(blocks)]


def _rule_behind(source: str, document: Document) -> Rule | None:
    kind, _, css = source.partition(":")
    if kind == "learnt":
        return learnt.rule if (learnt := document.rules.lesson("body", document.fetched)) else None
    written = map(as_rule, document.rules.fields.get("body", ()) if kind == "rule" else ())
    return next((rule for rule in written if rule.css == css), None)


def _ruled_text(
    parts: list[Node], rule: Rule, document: Document, *, learnt: bool
) -> tuple[list[Block], list[tuple[str, str]]]:
    """The blocks that the rule gave, and the href and words of each link in them."""
    if rule.attribute or rule.match:
        return [], []
    left_out = {node.mem_id for part in parts for node in part.css(rule.without)} if rule.without else set()
    left_out -= {part.mem_id for part in parts}

    def is_kept(node: Node) -> bool:
        return not left_out or left_out.isdisjoint(each.mem_id for each in near_lineage(node))

    blocks = [block for part in parts for block in Outline(part).blocks if is_kept(block.box.node)]
    anchors = anchors_in(_without_boilerplate(blocks, document) if learnt else blocks)
    hrefs = [(node.attrs.get("href") or "", words) for node, words in anchors if is_kept(node)]
    return [block for block in blocks if not any(box.hints & hint.CAPTION for box in block.box.lineage())], hrefs


def _without_boilerplate(blocks: list[Block], document: Document) -> list[Block]:
    boilerplate = boilerplate_among(document.passages, document.rules.furniture)
    return [block for block in blocks if block.text not in boilerplate] if boilerplate else blocks


def _shown_pictures(
    parts: list[Node], blocks: list[Block], document: Document, addresses: Addresses
) -> tuple[list[Picture], list[Picture]]:
    """Those that stand above the text, and those in it."""
    headline = document.headline.block
    if parts:
        above = images_in(_above(parts[0], headline.box.node)) if headline else []
        within = images_in([*_between(parts), *_galleries_after(parts[-1])])
    else:  # a story told in pictures alone
        around = [box.node for box in headline.box.lineage() if box.tag in ("article", "main")] if headline else []
        above, within = [], images_in(around[:1])
    if not (above or within):
        return [], []
    boxes = {block.box for block in ([*blocks, headline] if headline else blocks)}
    of_text = with_holders([*parts, *[outer.node for outer in {box.parent for box in boxes} if outer]])
    of_text.update([box.node.mem_id for box in boxes])
    return pictures_of(above, of_text, addresses, document.url), pictures_of(within, of_text, addresses, document.url)


def _above(text: Node, headline: Node) -> list[Node]:
    """The elements from the headline, or from just before it, to the text."""
    around_headline, found = with_holders([headline]), list[Node]()
    for node in near_lineage(text):
        if node.mem_id in around_headline:
            break
        siblings = elements_beside(node, "prev")
        for sibling in siblings:
            found.append(sibling)
            if sibling.mem_id in around_headline:
                is_own = (parent := node.parent) is not None and parent.tag == "article"
                found += siblings if is_own else filter(_is_a_figure, islice(siblings, _ABOVE))
                break
    return [node for node in reversed(found) if node.first_child is not None or node.tag == "img"]


def _between(parts: list[Node]) -> Iterator[Node]:
    """A rule may match each paragraph, and the pictures stand among those."""
    ids = {part.mem_id for part in parts}
    for part in parts:
        yield part
        following: list[Node] = []
        for node in elements_beside(part, "next") if len(parts) > 1 else ():
            if node.mem_id in ids:
                yield from following
                break
            following.append(node)


def _galleries_after(text: Node) -> Iterator[Node]:
    return filter(_is_a_figure, islice(elements_beside(text, "next"), _ABOVE))


def _is_a_figure(node: Node) -> bool:
    return node.tag in ("figure", "picture") or bool(BY_NAMES[node.attrs.get("class") or ""] & hint.CAPTION)


def _with_metadata(
    above: list[Picture], within: list[Picture], article: Article, document: Document, addresses: Addresses
) -> list[Picture]:
    """The picture that the metadata names comes first, unless the page shows it or another in its place."""
    pictures: dict[str, Picture] = {}
    for each in (*above, *within):
        add_picture(pictures, picture_key(each["url"]), each)
    described = list(_described(document, addresses))
    if article.image:
        described.insert(0, Picture(url=article.image, caption=None, credit=None))
    unseen: dict[str, Picture] = {}
    for each in described:
        if (key := picture_key(each["url"])) in pictures or (key := _same_among(each, pictures) or key) in pictures:
            add_picture(pictures, key, each)
        elif not above and not is_an_ornament(each["url"]):
            # Metadata lists several crops of one picture, so a further one must have a caption of its own.
            first = next(iter(unseen), key)
            is_another = each["caption"] and unseen and unseen[first]["caption"] not in (None, each["caption"])
            add_picture(unseen, _same_among(each, unseen) or (key if is_another else first), each)
    return [*unseen.values(), *pictures.values()][:MOST_PICTURES]


def _same_among(picture: Picture, pictures: dict[str, Picture]) -> str | None:
    """The key of the one that is another crop of it."""
    if not pictures:
        return None
    signs = {
        key: likeness(picture["url"], each["url"]) + (picture["caption"] == (each["caption"] or ""))
        for key, each in islice(pictures.items(), _MOST_DESCRIBED)
    }
    return max(signs, key=signs.__getitem__) if any(signs.values()) else None


def _described(document: Document, addresses: Addresses) -> Iterator[Picture]:
    data = document.data
    items: list[Any] = data.values("image") + data.values("primaryImageOfPage", pages=True)
    for item in items[:_MOST_DESCRIBED]:
        if isinstance(item, dict) and (url := addresses.of(name_of(item.get("url") or item.get("contentUrl")))):
            credit = next((name for key in _CREDIT_KEYS for it in data.within(item, key) if (name := name_of(it))), "")
            caption, stated = legend_of(name_of(item.get("caption")), "" if "://" in credit else credit)
            # Publishing systems fill it with the headline, or with the file's name.
            if caption and (caption == document.headline.title or not (" " in caption or is_unspaced(caption))):
                caption = None
            if caption or stated:
                yield Picture(url=url, caption=caption, credit=stated)
