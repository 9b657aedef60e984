"""Finds the pictures that stand with a story's text, and leaves out avatars, icons, counters and teasers."""

from collections.abc import Iterator, Sequence
from itertools import islice, takewhile

from newsbeat.extraction.page import _hints as hint
from newsbeat.extraction.page._hints import BY_NAMES, BY_TAG
from newsbeat.extraction.page._links import Addresses
from newsbeat.extraction.page._text import clean
from newsbeat.extraction.page.pictures._captions import Legend, legend_in, legend_of, names_a_legend
from newsbeat.extraction.page.pictures._sources import Attributes, is_a_file, is_an_ornament, picture_key, sources_of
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
_ORNAMENT_NAMES = ("avatar", "emoji", "smiley", "logo", "icon")
_OF_A_PERSON = hint.AUTHOR | hint.BIO
_HINTS_OF_TAGS = {tag: hints for tag, hints in BY_TAG.items() if hints & _NOT_THE_STORY} | {"article": hint.RELATED}
_CODE = ("script", "style", "template", "link", "meta")
_MOST_SIBLINGS = 100  # nodes
_THUMBNAIL, _LOWEST = 150, 60  # pixels
_HEADLINE = 60  # characters
_CAPTION_ATTRIBUTES = ("data-caption", "data-image-caption")


class _Image:
    __slots__ = ("around", "attributes", "key", "url")

    def __init__(self, url: str, attributes: Attributes, around: list[Node]) -> None:
        self.url, self.key, self.attributes = url, picture_key(url), attributes
        self.around = around  # itself, and the elements around it that hold none of the story's text


def pictures_in(parts: Sequence[Node], of_text: set[int], addresses: Addresses, url: str) -> list[Picture]:
    """`of_text` are the ids of the elements that hold some of the story's text. `url` is the story's."""
    nodes = islice((node for part in parts for node in part.css("img,amp-img")), _MOST_LOOKED_AT)
    if not (images := [image for node in nodes if (image := _image(node, of_text, addresses))]):
        return []
    images = _without_lazy_twins(images)
    sole: dict[int, str | None] = {}  # for each element, the key of the one picture that it holds
    for image in images:
        for node in image.around[:_WRAPPERS]:
            if sole.setdefault(node.mem_id, image.key) != image.key:
                sole[node.mem_id] = None
    pictures: dict[str, Picture] = {}
    surroundings: dict[int, tuple[int, str | None]] = {}
    for image in images:
        if (known := pictures.get(image.key)) and (known["caption"]):
            continue
        hints, href = _surroundings(image, surroundings)
        if hints & ~_LOOSELY_USED:
            continue
        own = [node for node in image.around[:_WRAPPERS] if sole[node.mem_id]]
        caption, credit = _legend(image, own)
        if href is not None and _leads_away(href, addresses, url):
            is_the_story_s = caption is not None and not _is_a_teaser(own[-1], caption)
        else:
            is_the_story_s = bool(caption or credit) or not (hints or _is_a_thumbnail(image.attributes))
        if is_the_story_s:
            add_picture(pictures, image.key, Picture(url=image.url, caption=caption, credit=credit))
    return list(pictures.values())[:MOST_PICTURES]


def add_picture(pictures: dict[str, Picture], key: str, new: Picture) -> None:
    """One that is there already gains what it lacks."""
    known = pictures.setdefault(key, new)
    known["caption"], known["credit"] = known["caption"] or new["caption"], known["credit"] or new["credit"]


def _image(node: Node, of_text: set[int], addresses: Addresses) -> _Image | None:
    attributes = node.attributes
    if _is_an_icon(attributes):
        return None
    if (names := (attributes.get("class") or "").lower()) and any(map(names.__contains__, _ORNAMENT_NAMES)):
        return None
    url = next(filter(None, map(addresses.of, sources_of(node, attributes))), None)
    if url is None or is_an_ornament(url):
        return None
    around = [node]
    while (holder := around[-1].parent) is not None and holder.mem_id not in of_text and len(around) < _DEEPEST:
        around.append(holder)
    if holder is not None and holder.tag == "figure":  # its caption was taken for text
        around.append(holder)
    return _Image(url, attributes, around)


def _without_lazy_twins(images: list[_Image]) -> list[_Image]:
    """A picture that a script loads stands beside a <noscript> that has it too, perhaps under another address."""
    twins: set[int] = set()
    for at, image in enumerate(images):
        if len(image.around) > 1 and (noscript := image.around[1]).tag == "noscript":
            beside = next(elements_beside(noscript, "prev"), None) or next(elements_beside(noscript, "next"), noscript)
            for other in (at - 1, at + 1):
                holders = images[other].around[:3] if 0 <= other < len(images) else []
                if beside.tag != "noscript" and any(node.mem_id == beside.mem_id for node in holders):
                    twins.add(other if images[other].key != image.key else at)
    return [image for at, image in enumerate(images) if at not in twins]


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
    if "srcset" in attributes or "data-srcset" in attributes:
        return False
    width, height = _pixels(attributes.get("width")), _pixels(attributes.get("height"))
    if width == height == 1 and "data-src" in attributes:  # the placeholder's
        return False
    return width == height == 0 or 0 < (width or 0) < _LOWEST or 0 < (height or 0) < _LOWEST


def _is_a_thumbnail(attributes: Attributes) -> bool:
    width, height = _pixels(attributes.get("width")) or 0, _pixels(attributes.get("height")) or 0
    return 1 < width <= _THUMBNAIL and height <= _THUMBNAIL and (width == height or width >= _LOWEST)


def _surroundings(image: _Image, known: dict[int, tuple[int, str | None]]) -> tuple[int, str | None]:
    """What speaks against it in the names around it, and the link that it is in. `known` is that for other elements."""
    unknown = list(takewhile(lambda node: node.mem_id not in known, image.around[1:]))
    hints, href = known[image.around[len(unknown) + 1].mem_id] if len(unknown) + 1 < len(image.around) else (0, None)
    for node in reversed(unknown):
        attributes, tag = node.attributes, node.tag
        own = BY_NAMES[attributes.get("class") or ""]
        if "id" in attributes:
            own |= BY_NAMES[attributes["id"] or ""]
        if tag == "a":
            href = attributes.get("href")
        elif tag in _HINTS_OF_TAGS:
            own |= _HINTS_OF_TAGS[tag]
        if own & ~hints & hint.RELATED and not any(map(_is_to_a_page, node.css("a[href]")[:5])):
            own &= ~hint.RELATED  # a lead picture or a slide may be called a teaser or a card
        hints |= own & _NOT_THE_STORY
        known[node.mem_id] = hints, href
    return hints | BY_NAMES[image.attributes.get("class") or ""] & _OF_A_PERSON, href


def _is_to_a_page(link: Node) -> bool:
    href = link.attrs["href"] or "#"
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


def _legend(image: _Image, own: list[Node]) -> Legend:
    """`own` are the elements around it that hold no other picture, from the innermost."""
    outer, figure = own[-1], next((node for node in image.around if node.tag == "figure"), None)
    caption = credit = None
    if figure is not None and any(node is figure for node in own):
        caption, credit = legend_in([figure], is_a_figure=True)
        if not credit and outer is not figure and len(outer.text(strip=True)) > len(figure.text(strip=True)):
            beside = legend_in([outer], is_a_figure=False)
            caption, credit = caption or beside[0], beside[1]
    elif len(own) > 1:
        is_a_figure = any(BY_NAMES[node.attrs.get("class") or ""] & hint.CAPTION for node in image.around[1:])
        caption, credit = legend_in([outer], is_a_figure=is_a_figure)
    if not (caption or credit):
        after = list(takewhile(_is_only_a_legend, islice(elements_beside(outer, "next"), 3)))
        shared = [node for node in islice(figure.iter(), _MOST_SIBLINGS) if node.tag == "figcaption"] if figure else []
        caption, credit = legend_in(after or shared[:1], is_a_figure=False)
    if not caption and (stated := next(filter(None, map(image.attributes.get, _CAPTION_ATTRIBUTES)), None)):
        caption, credit = legend_of(clean(stated), credit or clean(image.attributes.get("data-credit") or ""))
    return caption, credit


def _is_only_a_legend(node: Node) -> bool:
    """A caption may follow the picture's wrapper, or the paragraph that holds nothing else."""
    return node.tag in ("br", "noscript") or (names_a_legend(node) and node.css_first("img") is None)
