"""The links of a page."""

import re
from collections.abc import Container

from newsbeat.crawl._scan import Found, confirmed, read_tag, scan, text_after
from newsbeat.markup import tidy
from newsbeat.urls.addresses import Resolver

_REFRESH = re.compile(r"""\s*+[\d.]*+[\s;,]++(?:url\s*+=\s*+)?+(?:"([^"]++)|'([^']++)|([^"'].*))""", re.I | re.S)
_ADDRESS_IN = {"a": "href", "area": "href", "frame": "src", "iframe": "src"}
_MAX_TEXT = 500
_LONGEST_BASE = 2000  # every link of the page repeats it


class Link:
    """A link on a page. Its text is read only when asked for: most links turn out to be known already."""

    __slots__ = ("_found", "attributes", "tag", "url")

    def __init__(self, url: str, tag: str, attributes: dict[str, str], found: Found) -> None:
        self.url, self.tag, self.attributes, self._found = url, tag, attributes, found

    def __repr__(self) -> str:
        return f"Link({self.url!r})"

    @property
    def text(self) -> str:
        """What a reader sees of it, else what its picture shows, else its label."""
        label = self.attributes.get
        shown = text_after(self._found) if self.tag == "a" else ""
        return (shown or tidy(label("aria-label") or label("title") or label("alt") or ""))[:_MAX_TEXT]

    @property
    def nofollow(self) -> bool:
        return "rel" in self.attributes and "nofollow" in self.attributes["rel"].lower().replace(",", " ").split()


def spelling_of(link: Link) -> bytes | None:
    """Its tag as the page has it, if that leads to the same place on every page of the origin."""
    return link._found[0] if link.attributes.get("href", "").startswith(("/", "http://", "https://")) else None


class Signposts:
    """The tags of a page that lead somewhere or speak to robots."""

    def __init__(self, utf8: bytes) -> None:
        self.base: str | None = None
        self.meta_tags: list[tuple[str, str]] = []  # names, with their contents
        self._linking, others, self.title = scan(utf8)
        anchors = len(self._linking)
        for found in others:
            tag, attributes = read_tag(found)
            if tag == "base":
                if self.base is None and len(attributes.get("href", "")) <= _LONGEST_BASE:
                    self.base = attributes.get("href")
            elif tag == "meta" and "name" in attributes:
                self.meta_tags.append((attributes["name"], attributes.get("content", "")))
            elif _address_in(tag, attributes) is not None:
                self._linking.append(found)
        if len(self._linking) > anchors:
            self._linking.sort(key=lambda found: found.start())

    def links(self, resolver: Resolver, known: Container[bytes] = ()) -> tuple[list[Link], int]:
        """The http(s) links in the page's order, less those whose spelling is `known`; and the number left out."""
        resolved, links, read_to = resolver.resolve, [], 0
        unknown = [found for found in self._linking if found[0] not in known]
        for candidate in unknown:
            if candidate.start() < read_to or (found := confirmed(candidate)) is None:
                continue
            read_to = found.end()  # what lies inside this tag is no tag, and reading it again would take square time
            tag, attributes = read_tag(found)
            if (href := _address_in(tag, attributes)) is not None and (url := resolved(href)):
                links.append(Link(url, tag, attributes, found))
        return links, len(self._linking) - len(unknown)


def _address_in(tag: str, attributes: dict[str, str]) -> str | None:
    if tag != "meta":
        return attributes.get(_ADDRESS_IN[tag])
    refresh = attributes.get("http-equiv", "").lower() == "refresh" and _REFRESH.match(attributes.get("content", ""))
    return refresh[refresh.lastindex or 0] if refresh else None
