"""The links in a story's text."""

from collections.abc import Iterable, Iterator

from newsbeat.extraction.page._outline import Block
from newsbeat.extraction.page._text import printable
from newsbeat.markup import Node, Tree
from newsbeat.records import BodyLink
from newsbeat.urls.addresses import Resolver, absolute, resolve, route_of

MOST_LINKS = 1000
LONGEST_ADDRESS = 2000
_LONGEST_TEXT = 500


class Addresses:
    """Resolves those on one page. Without the page's own, only whole addresses are known."""

    def __init__(self, tree: Tree, url: str) -> None:
        stated = tree.head and tree.head.css_first("base[href]")
        href = (stated and stated.attrs.get("href")) or ""
        base = (href and (resolve(url, href) if url else absolute(href))) or url
        self._resolve = Resolver(base).resolve if base else absolute

    def of(self, href: str) -> str | None:
        href = href.strip()
        return self._resolve(href) if href and href[0] != "#" and len(href) <= LONGEST_ADDRESS else None


def anchors_in(blocks: Iterable[Block]) -> Iterator[tuple[Node, str]]:
    """Each link's element, and its words as the block has them."""
    for block in blocks:
        if block.linked and block.marked_up:
            pieces, spans = block.marked_up
            for _, start, end, node in spans:
                if node.tag == "a":
                    yield node, printable(" ".join("".join(pieces[start:end]).split()))


def links_among(found: Iterable[tuple[str, str]], addresses: Addresses, own: Iterable[str | None]) -> list[BodyLink]:
    """From each href and its text: every address once, and none of the page's `own`."""
    links: dict[str, BodyLink] = {}
    here = set(own)
    for href, text in found:
        if text and (url := addresses.of(href)) and (url := url + route_of(href)) not in here:
            # Editors leave a quotation mark in a link of its own.
            if url not in links or not any(map(str.isalnum, links[url]["text"])):
                links[url] = {"url": url, "text": text[:_LONGEST_TEXT]}
            if len(links) == MOST_LINKS:
                break
    return list(links.values())
