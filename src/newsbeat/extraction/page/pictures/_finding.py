"""Finds the pictures that stand with a story's text, and leaves out avatars, icons, counters and teasers."""

import re
from collections.abc import Iterator, Sequence
from itertools import islice

from msgspec import Struct

from newsbeat.extraction.page import _hints as hint
from newsbeat.extraction.page._hints import BY_NAMES, BY_TAG
from newsbeat.extraction.page._links import Addresses
from newsbeat.extraction.page._text import clean
from newsbeat.extraction.page.pictures._captions import (
    LINES,
    Legend,
    legend_in,
    legend_of,
    legend_under,
    names_a_legend,
)
from newsbeat.extraction.page.pictures._sources import Attributes, is_a_file, is_an_ornament, picture_key, source_of
from newsbeat.markup import Node
from newsbeat.records import Picture

MOST_PICTURES = 200
_MOST_LOOKED_AT = 600
_DEEPEST = 40  # elements between a picture and the story's own
_WRAPPERS = 8  # between a picture and the element that holds its caption too
_NOT_THE_STORY = (
    hint.RELATED | hint.PROMO | hint.SIDEBAR | hint.BIO | hint.AUTHOR | hint.SHARE | hint.COMMENTS | hint.MENU
    | hint.FOOTER | hint.CONSENT
)  # fmt: skip
_LOOSELY_USED = hint.SIDEBAR | hint.SHARE | hint.PROMO  # for a captioned picture that is set aside, shared or a banner
_RULED_OUT = _NOT_THE_STORY & ~_LOOSELY_USED
_PICTURES = "img,amp-img"
_IS_NAMED_AN_ORNAMENT = re.compile("avatar|author|emoji|smiley|logo|icon").search
_HINTS_OF_TAGS = {tag: hints for tag, hints in BY_TAG.items() if hints & _NOT_THE_STORY} | {"article": hint.RELATED}
_CODE = ("script", "style", "template", "link", "meta")
_MOST_SIBLINGS = 100  # nodes
_THUMBNAIL, _LOWEST = 150, 60  # pixels
_HEADLINE = 60  # characters


class _Place(Struct, gc=False):
    """Of a picture, below the nearest element that holds some of the story's text."""

    holders: tuple[Node, ...]  # the innermost of the elements around it
    hints: int  # what speaks against it in their names
    href: str | None  # of the link that it is in


class _Image(Struct, gc=False):
    url: str
    key: str
    attributes: Attributes
    around: tuple[Node, ...]  # itself, and its place's holders
    place: _Place


_NOWHERE = _Place((), 0, None)


def images_in(parts: Sequence[Node]) -> list[Node]:
    found: list[Node] = []
    for part in parts:
        found += part.css(_PICTURES)
    return found[:_MOST_LOOKED_AT]


def pictures_of(nodes: list[Node], of_text: set[int], addresses: Addresses, url: str) -> list[Picture]:
    """`of_text` are the ids of the elements that hold some of the story's text. `url` is the story's."""
    places: dict[int, _Place] = {}
    if not (images := [image for node in nodes if (image := _image(node, of_text, places, addresses))]):
        return []
    images = _without_lazy_twins(images)
    sole: dict[int, str | None] = {}  # for each element, the key of the one picture that it holds
    for image in images:
        for node in image.around[:_WRAPPERS]:
            if sole.setdefault(node.mem_id, image.key) != image.key:
                sole[node.mem_id] = None
    pictures: dict[str, Picture] = {}
    legends: dict[int, Legend] = {}  # by the outermost element of a picture's own, and by a figure that several share
    for image in images:
        if (known := pictures.get(image.key)) and known["caption"]:
            continue
        hints, href = image.place.hints, image.place.href
        own = [node for node in image.around[:_WRAPPERS] if sole[node.mem_id]]
        if (outer := own[-1].mem_id) not in legends:
            legends[outer] = _legend(image, own, legends)
        caption, credit = legends[outer]
        if href is not None and _leads_away(href, addresses, url):
            is_the_story_s = caption is not None and not _is_a_teaser(own[-1], caption)
        else:
            is_the_story_s = bool(caption or credit) or not (hints or _is_a_thumbnail(image.attributes))
        if is_the_story_s:
            add_picture(pictures, image.key, {"url": image.url, "caption": caption, "credit": credit})
    return list(pictures.values())[:MOST_PICTURES]


def add_picture(pictures: dict[str, Picture], key: str, new: Picture) -> None:
    """One that is there already gains what it lacks."""
    known = pictures.setdefault(key, new)
    known["caption"], known["credit"] = known["caption"] or new["caption"], known["credit"] or new["credit"]


def _image(node: Node, of_text: set[int], places: dict[int, _Place], addresses: Addresses) -> _Image | None:
    attributes = node.attributes
    if _is_an_icon(attributes) or ((names := attributes.get("class")) and _IS_NAMED_AN_ORNAMENT(names.lower())):
        return None
    if (place := _place_of(node, of_text, places)).hints & _RULED_OUT:
        return None
    url = source_of(node, attributes, addresses)
    if url is None or is_an_ornament(url):
        return None
    return _Image(url, picture_key(url), attributes, (node, *place.holders), place)


def _place_of(image: Node, of_text: set[int], places: dict[int, _Place]) -> _Place:
    """A gallery's pictures share most of their surroundings, so `places` keeps that of each element."""
    unknown: list[Node] = []
    place, node = _NOWHERE, image.parent
    while node is not None and len(unknown) < _DEEPEST:
        if (key := node.mem_id) in places:
            place = places[key]
            break
        if key in of_text:
            place = _Place((node,), 0, None) if node.tag == "figure" else place  # its caption was taken for text
            break
        unknown.append(node)
        node = node.parent
    for node in reversed(unknown):
        if place.hints & _RULED_OUT:
            break
        place = places[node.mem_id] = _within(node, place)
    return place


def _without_lazy_twins(images: list[_Image]) -> list[_Image]:
    """A picture that a script loads stands beside a <noscript> that has it too, perhaps under another address."""
    twins: set[int] = set()
    for at, image in enumerate(images):
        if len(image.around) > 1 and (noscript := image.around[1]).tag == "noscript":
            beside = next(elements_beside(noscript, "prev"), None) or next(elements_beside(noscript, "next"), noscript)
            for other in (at - 1, at + 1):
                holders = images[other].around[:3] if 0 <= other < len(images) else ()
                if beside.tag != "noscript" and any(node.mem_id == beside.mem_id for node in holders):
                    twins.add(other if images[other].key != image.key else at)
    return [image for at, image in enumerate(images) if at not in twins] if twins else images


def elements_beside(node: Node, direction: str) -> Iterator[Node]:
    """Those before ("prev") or after ("next") it, the nearest first. Code does not count, since slimming drops it."""
    sibling = getattr(node, direction)
    for _ in range(_MOST_SIBLINGS):
        if sibling is None:
            return
        if sibling.is_element_node and sibling.tag not in _CODE:
            yield sibling
        sibling = getattr(sibling, direction)


def _pixels(value: str | None) -> int | None:
    return int(digits) if value and (digits := value.removesuffix("px")[:6]).isdecimal() else None


def _is_an_icon(attributes: Attributes) -> bool:
    """Beside a choice of sizes, a width and a height may be only a ratio, such as 16 by 9."""
    if "srcset" in attributes or "data-srcset" in attributes or not ("width" in attributes or "height" in attributes):
        return False
    width, height = _pixels(attributes.get("width")), _pixels(attributes.get("height"))
    if width == height == 1 and "data-src" in attributes:  # the placeholder's
        return False
    return width == height == 0 or 0 < (width or 0) < _LOWEST or 0 < (height or 0) < _LOWEST


def _is_a_thumbnail(attributes: Attributes) -> bool:
    width, height = _pixels(attributes.get("width")) or 0, _pixels(attributes.get("height")) or 0
    return 1 < width <= _THUMBNAIL and height <= _THUMBNAIL and (width == height or width >= _LOWEST)


def _within(node: Node, outer: _Place) -> _Place:
    attributes, tag = node.attributes, node.tag or ""
    hints = BY_NAMES[attributes.get("class") or ""] | _HINTS_OF_TAGS.get(tag, 0)
    if "id" in attributes:
        hints |= BY_NAMES[attributes["id"] or ""]
    if hints & ~outer.hints & hint.RELATED and not any(map(_is_to_a_page, node.css("a[href]")[:5])):
        hints &= ~hint.RELATED  # a lead picture or a slide may be called a teaser or a card
    href = attributes.get("href") if tag == "a" else outer.href
    return _Place((node, *outer.holders[:_WRAPPERS]), outer.hints | hints & _NOT_THE_STORY, href)


def _is_to_a_page(link: Node) -> bool:
    href = link.attrs.get("href") or "#"
    return not (href.startswith(("#", "javascript:")) or is_a_file(href))


def _leads_away(href: str, addresses: Addresses, here: str) -> bool:
    """A picture may link to a larger one, or to a page of its own under the story's address."""
    if (target := addresses.of(href)) is None or is_a_file(target) or "attachment" in target:
        return False
    return not (here and target.startswith(here.partition("?")[0].removesuffix(".html")))


def _is_a_teaser(holder: Node, caption: str) -> bool:
    """Its words are a heading, or in a link too."""
    worded = holder.css("a,h2,h3,h4")[:10]
    return 2 * sum(len(node.text(strip=True)) for node in worded) >= min(len(caption), _HEADLINE)


def _legend(image: _Image, own: list[Node], legends: dict[int, Legend]) -> Legend:
    """`own` are the elements around it that hold no other picture, from the innermost."""
    outer, tags = own[-1], [node.tag for node in image.around]
    figure = image.around[tags.index("figure")] if "figure" in tags else None
    words = outer.text(strip=True) if len(own) > 1 else ""
    caption = credit = None
    if words and figure is not None and "figure" in tags[: len(own)]:
        caption, credit = legend_in([figure], is_a_figure=True)
        if not credit and outer is not figure and len(words) > len(figure.text(strip=True)):
            beside = legend_in([outer], is_a_figure=False)
            caption, credit = caption or beside[0], beside[1]
    elif words:
        is_a_figure = any(BY_NAMES[node.attrs.get("class") or ""] & hint.CAPTION for node in image.around[1:])
        caption, credit = legend_in([outer], is_a_figure=is_a_figure)
    if not (caption or credit):
        caption, credit = _legend_after(outer, is_bare=not words)
    if not (caption or credit) and figure is not None and "figure" not in tags[: len(own)]:
        if figure.mem_id not in legends:
            legends[figure.mem_id] = _shared_legend(figure)
        caption, credit = legends[figure.mem_id]
    if not caption and (stated := image.attributes.get("data-caption") or image.attributes.get("data-image-caption")):
        caption, credit = legend_of(clean(stated), credit or clean(image.attributes.get("data-credit") or ""))
    return caption, credit


def _legend_after(wrapper: Node, *, is_bare: bool) -> Legend:
    named: list[Node] = []
    for node in islice(elements_beside(wrapper, "next"), 3):
        if not _is_only_a_legend(node):
            if is_bare and not named and wrapper.tag in LINES:
                return legend_under(node)
            break
        named.append(node)
    return legend_in(named, is_a_figure=False) if named else (None, None)


def _shared_legend(figure: Node) -> Legend:
    captions = [node for node in islice(figure.iter(), _MOST_SIBLINGS) if node.tag == "figcaption"][:1]
    return legend_in([node for node in captions if node.css_first("figure") is None], is_a_figure=False)


def _is_only_a_legend(node: Node) -> bool:
    """A caption may follow the picture's wrapper, or the paragraph that holds nothing else."""
    return node.tag in ("br", "noscript") or (names_a_legend(node) and node.css_first("img") is None)
