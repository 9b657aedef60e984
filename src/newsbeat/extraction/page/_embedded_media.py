"""The links and pictures of a story that a page holds as data: in HTML, or in the nodes of a rich text."""

import re
from contextlib import suppress
from typing import Any

from newsbeat.errors import MarkupError
from newsbeat.extraction.page._embedded import inline_text, type_of
from newsbeat.extraction.page._links import MOST_LINKS, Addresses, anchors_in
from newsbeat.extraction.page._outline import Outline
from newsbeat.extraction.page._text import LONGEST_VALUE, clean
from newsbeat.extraction.page.pictures._captions import legend_of, names_a_legend
from newsbeat.extraction.page.pictures._finding import images_in, pictures_of
from newsbeat.extraction.page.pictures._sources import is_an_ornament
from newsbeat.markup import parse, unescape, with_holders
from newsbeat.records import Picture

_PICTURE_TYPE = re.compile(r"(?:image|photo|picture|img)(?:block)?$", re.I).search
_LINK_TYPE = re.compile(r"^a$|link$", re.I).search
_OTHER_TYPE = re.compile(r"^ads?$|advert|related|promo|newsletter|teaser|video", re.I).search
_ADDRESS_KEYS = ("href", "url", "uri", "src")
_CREDIT_KEYS = ("credit", "credits", "copyright", "photographer", "attribution")
_WRAPPERS = ("attrs", "attributes", "data", "fields", "model", "image", "asset", "file")
_MOST_VALUES, _MOST_MARKUP = 50_000, 1_000_000
_DEEPEST = 3  # wrappers around a node's own values


class EmbeddedMedia:
    def __init__(self, story: object, addresses: Addresses, url: str) -> None:
        self.hrefs: list[tuple[str, str]] = []  # each with its words
        self.pictures: list[Picture] = []
        self._addresses, self._url, self._markup_left = addresses, url, _MOST_MARKUP
        pending = [story]
        for _ in range(_MOST_VALUES):
            if not pending or len(self.hrefs) >= MOST_LINKS:
                break
            value = pending.pop()
            if isinstance(value, str):
                self._read_html(unescape(value) if "&lt;p" in value else value)
            elif isinstance(value, list):
                pending += reversed(value[:_MOST_VALUES])
            elif isinstance(value, dict) and self._read_node(value):
                pending += reversed(value.values())

    def _read_html(self, html: str) -> None:
        if ("<a " not in html and "<img" not in html) or len(html) > self._markup_left:
            return
        left, self._markup_left = self._markup_left - len(html) - 500, 0  # a refusal can take a second
        with suppress(MarkupError):
            if body := parse(html.encode(errors="replace")).body:
                blocks = [block for block in Outline(body).blocks if not names_a_legend(block.box.node)]
                of_text = with_holders([body, *(block.box.node for block in blocks)])
                self.hrefs += [(node.attrs.get("href") or "", words) for node, words in anchors_in(blocks)]
                self.pictures += pictures_of(images_in([body]), of_text, self._addresses, self._url)
            self._markup_left = left

    def _read_node(self, node: dict[str, Any]) -> bool:
        """Whether more may be found within it."""
        kind = type_of(node)
        if _PICTURE_TYPE(kind):
            if (url := self._addresses.of(_text_under(node, _ADDRESS_KEYS))) and not is_an_ornament(url):
                caption, credit = legend_of(_text_under(node, ("caption",)), _text_under(node, _CREDIT_KEYS))
                self.pictures.append(Picture(url=url, caption=caption, credit=credit))
            return False
        if _LINK_TYPE(kind):
            self._add_link(node, node)
            return False
        # Other formats mark a span of text: with the link itself, or with the key of one that its paragraph defines.
        defined = {each.get("_key"): each for each in _dicts(node.get("markDefs")) if isinstance(each.get("_key"), str)}
        for span in _dicts(node.get("children")) if defined else ():
            for mark in span["marks"] if isinstance(span.get("marks"), list) else ():
                if isinstance(mark, str) and mark in defined:
                    self._add_link(defined[mark], span)
        for mark in _dicts(node.get("marks")):
            self._add_link(mark, node)
        return not _OTHER_TYPE(kind)

    def _add_link(self, link: dict[str, Any], span: dict[str, Any]) -> None:
        if (href := _text_under(link, _ADDRESS_KEYS)) and (words := clean(inline_text(span, 0)[:LONGEST_VALUE])):
            self.hrefs.append((href, words))


def _text_under(node: dict[str, Any], keys: tuple[str, ...], depth: int = 0) -> str:
    own = next(filter(None, (inline_text(node.get(key), 0) for key in keys)), "")
    if own or depth == _DEEPEST:
        return own.strip() if keys is _ADDRESS_KEYS else clean(own[:LONGEST_VALUE])
    inner = (_text_under(node[name], keys, depth + 1) for name in _WRAPPERS if isinstance(node.get(name), dict))
    return next(filter(None, inner), "")


def _dicts(value: object) -> list[dict[str, Any]]:
    return [each for each in value if isinstance(each, dict)] if isinstance(value, list) else []
