"""The links of a page, and the scan that finds them.

The scan builds no tree, which would cost more than all the rest of a fetch. It follows HTML's rules for comments, raw
text and quoting. Tests hold it to what the real parser finds.
"""

import re
from collections.abc import Iterator
from html.entities import html5

from newsbeat.markup import tidy, unescape
from newsbeat.text.lazy_patterns import compile_lazily
from newsbeat.urls.addresses import Resolver

_REFRESH = compile_lazily(r"""\s*+[\d.]*+[\s;,]++(?>url\s*+=\s*+|)(?:"([^"]++)|'([^']++)|([^"'].*))""", re.I | re.S)
_ADDRESS_IN = {"a": "href", "area": "href", "frame": "src", "iframe": "src"}
_MAX_TEXT = 500
_LONGEST_BASE = 2000  # every link of the page repeats it

# No part can fail once it has begun, so the time stays linear whatever is left unclosed.
_REST_OF_TAG = rb"""(?=[\s/>])(?:[^>=]*+="[^"]*+"|(?!))*+(?:[^>=]++|=\s*+(?:"[^"]*+"?|'[^']*+'?|[^\s>]*+))*+>?"""
# A tag's first three characters rule most out, and sets of characters are the cheapest test that `re` has.
# Only then does the pattern look back to the "<" and read the whole name.
_WANTED = compile_lazily(
    rb"<[!AaBbFfIiMmSsTtXx][-\s/AaCcEeFfIiMmRrTt](?:(?<=[Aa][\s/])[^>]*+>?|[-AaEeMmPpRrSsTtXxYy](?:"
    rb"(?<=(?=((?i:area|i?frame|meta|base|script|style|textarea|title|template|xmp))[\s/>])...)[a-zA-Z]*+"
    + _REST_OF_TAG
    + rb"|(?<=(!--))(?:-?>|.*?(?:--!?>|\Z))))",
    re.S,
)
_END_OF_RAW_TEXT = {
    name: compile_lazily(rb"</(?i:%b)" % name) for name in b"script style textarea title template xmp".split()
}
# As most are written. Its address needs no unescaping, and its other attributes are read only if they are asked for.
_PLAIN_ANCHOR = compile_lazily(
    rb'<a (?:(?!href=)[a-z\d_-]++="[^"]*+" |(?!))*+href="([^"&]*+)"(?: [\w-]++="[^"]*+"|(?!))*+>'
)
_NAME = compile_lazily(r"<([a-zA-Z]+)")
_ATTRIBUTE = compile_lazily(r"""([^\s/>=]++)(?:\s*+=\s*+(?:"([^"]*+)"?|'([^']*+)'?|([^\s>]*+)))?""", re.ASCII)
_OPEN_TAG = compile_lazily(rb"<[a-zA-Z][^\s/>]*+" + _REST_OF_TAG)
_ENTITY = compile_lazily(r"&(?:#\w+;?|([a-zA-Z\d]+;)|([a-zA-Z\d]++)(?!=))")
_END_OF_LINK = compile_lazily(rb"</?[aA][\s>]")
_NOT_TEXT = compile_lazily(r"<!--.*?(?:-->|\Z)|<(script|style|svg)\b.*?(?:</\1|\Z)[^>]*>?|</?[a-z][^>]*>?", re.I | re.S)
_PICTURE = compile_lazily(rb"<img" + _REST_OF_TAG, re.I)
_LONGEST_LINK = 5000
_LONGEST_VALUE = 5000
_MOST_REREADING = 30  # times the page's length; past it, what looks like a comment is taken for one
_BEFORE_VALUE = frozenset(b"= \t\r\n")
_WIDEST_GAP = 20
_MOST_OPENINGS = 10

_TagMatch = re.Match[bytes]


class Link:
    """A link on a page. Its text is read only when asked for: most links turn out to be known already."""

    __slots__ = ("_attributes", "_found", "_href", "tag", "url")

    def __init__(self, url: str, tag: str, attributes: dict[str, str] | None, found: _TagMatch, href: str = "") -> None:
        """Without `attributes`, they are read from the tag when asked for."""
        self.url, self.tag, self._attributes, self._found, self._href = url, tag, attributes, found, href

    def __repr__(self) -> str:
        return f"Link({self.url!r})"

    @property
    def attributes(self) -> dict[str, str]:
        if self._attributes is None:
            self._attributes = _read_tag(self._found)[1]
        return self._attributes

    @attributes.setter
    def attributes(self, attributes: dict[str, str]) -> None:
        self._attributes = attributes

    @property
    def text(self) -> str:
        """What a reader sees of it, else what its picture shows, else its label."""
        if self.tag == "a" and (shown := _text_after(self._found)):
            return shown[:_MAX_TEXT]
        label = self.attributes.get
        return tidy(label("aria-label") or label("title") or label("alt") or "")[:_MAX_TEXT]

    @property
    def nofollow(self) -> bool:
        if self._attributes is None and _lacks_rel(self._found):
            return False
        return "nofollow" in self.attributes.get("rel", "").lower().replace(",", " ").split()


def raw_tag_of(link: Link) -> bytes | None:
    """Its tag as the page has it, if that leads to the same place on every page of the origin."""
    return link._found[0] if link._href.startswith(("/", "http://", "https://")) else None


class KnownLinks:
    """Links that need not be read again, by their raw tag or their address. Both may grow while a page is read."""

    __slots__ = ("left_out", "raw_tags", "urls")

    def __init__(self, raw_tags: set[bytes]) -> None:
        self.raw_tags, self.urls, self.left_out = raw_tags, set[str](), 0


class PageTags:
    """The tags of a page that lead somewhere or speak to robots."""

    def __init__(self, markup: bytes) -> None:
        self._markup = markup
        self.base: str | None = None
        self.meta_tags: list[tuple[str, str]] = []  # names, with their contents
        self._linking, others, self.title = _scan(markup)
        anchors = len(self._linking)
        for found in others:
            if (raw := found[0].lower()).startswith(b"<meta") and raw.find(b"name") < 0 and raw.find(b"equiv") < 0:
                continue
            tag, attributes = _read_tag(found)
            if tag == "base":
                if self.base is None and len(attributes.get("href", "")) <= _LONGEST_BASE:
                    self.base = attributes.get("href")
            elif tag == "meta" and "name" in attributes:
                self.meta_tags.append((attributes["name"], attributes.get("content", "")))
            elif _address_in(tag, attributes) is not None:
                self._linking.append(found)
        if len(self._linking) > anchors:
            self._linking.sort(key=lambda found: found.start())

    def links(self, resolver: Resolver, known: KnownLinks) -> Iterator[Link]:
        """The http(s) links in the page's order, less those that are `known`."""
        data, resolved, raw_tags, read_to = self._markup, resolver.resolve, known.raw_tags, 0
        unknown = [found for found in self._linking if found[0] not in raw_tags]
        known.left_out += len(self._linking) - len(unknown)
        for candidate in unknown:
            start, end = candidate.span()
            if start < read_to:
                continue
            if found := _PLAIN_ANCHOR.match(data, start, end):
                url = resolved(href := found[1].decode(errors="replace"))
                if url in known.urls and _lacks_rel(found):
                    known.left_out += 1
                elif url and _is_real(data, start):
                    yield Link(url, "a", None, found, href)
            # For speed, a candidate ends at its first ">", even one in quotes.
            elif _is_real(data, start) and (found := _OPEN_TAG.match(data, start)):
                read_to = found.end()  # what lies inside a tag is no tag, and reading it again would take square time
                tag, attributes = _read_tag(found)
                if (address := _address_in(tag, attributes)) is not None and (url := resolved(address)):
                    yield Link(url, tag, attributes, found, address)


def _lacks_rel(found: _TagMatch) -> bool:
    """True only if the tag surely has no `rel`, and so no nofollow."""
    return found[0].lower().find(b"rel") < 0


def _address_in(tag: str, attributes: dict[str, str]) -> str | None:
    if tag != "meta":
        return attributes.get(_ADDRESS_IN[tag])
    refresh = attributes.get("http-equiv", "").lower() == "refresh" and _REFRESH.match(attributes.get("content", ""))
    return refresh[refresh.lastindex or 0] if refresh else None


def _scan(markup: bytes) -> tuple[list[_TagMatch], list[_TagMatch], str | None]:
    """The candidates for `<a>` tags, which may not be real; the other linking and meta tags; and the title."""
    anchors, others, title, at = [], [], None, 0
    budget = _MOST_REREADING * len(markup)
    while True:
        for found in _WANTED.finditer(markup, at):
            if found.lastindex is None:  # as nearly all are
                anchors.append(found)
            elif budget > 0 and not _is_real(markup, found.start()):
                budget -= found.end() - found.start()
                at = found.start() + 1  # what looked like a comment or a script hides nothing
                break
            elif found[1] is None:
                pass  # a comment
            elif (name := found[1].lower()) not in _END_OF_RAW_TEXT:
                others.append(found)
            else:
                at = _end_of_raw_text(found, name)
                if title is None and name == b"title":
                    title = tidy(unescape(markup[found.end() : at].decode(errors="replace")))
                break
        else:
            return anchors, others, title


def _end_of_raw_text(tag: _TagMatch, name: bytes) -> int:
    data, start = tag.string, tag.end()
    if data.endswith(b"/>", 0, start):
        return start
    # Scripts and styles run long without a "<", and `find` passes over them many times faster than a pattern does.
    end = (first := data.find(b"<", start)) >= 0 and _END_OF_RAW_TEXT[name].search(data, first)
    return end.start() if end else len(data)


def _is_real(data: bytes, start: int) -> bool:
    """False if the tag that starts here stands in the value of another tag's attribute."""
    floor = start - _LONGEST_VALUE if start > _LONGEST_VALUE else 0
    for mark in b"\"'":
        quote = data.rfind(mark, floor, start)
        if quote > 0 and data[quote - 1] in _BEFORE_VALUE and _opens_value(data, floor, quote, start):
            return False
    return True


def _opens_value(data: bytes, floor: int, quote: int, beyond: int) -> bool:
    """Whether this quotation mark opens the value of an attribute, in a tag that goes on past `beyond`."""
    if not data[max(floor, quote - _WIDEST_GAP) : quote].rstrip().endswith(b"="):
        return False
    opening = quote
    for _ in range(_MOST_OPENINGS):  # the nearest "<" may stand in an earlier value of the same tag
        if (opening := data.rfind(b"<", floor, opening)) < 0:
            break
        if (tag := _OPEN_TAG.match(data, opening, beyond + 1)) and tag.end() > quote:
            return tag.end() > beyond
    return False


def _read_tag(found: _TagMatch) -> tuple[str, dict[str, str]]:
    """Its name and its attributes."""
    text = found[0].decode(errors="replace")
    name = _NAME.match(text)
    assert name is not None
    attributes: dict[str, str] = {}
    for key, double, single, bare in reversed(_ATTRIBUTE.findall(text, name.end())):  # the first of a name counts
        value = double or single or bare
        attributes[key.lower()] = _ENTITY.sub(_character, value) if "&" in value else value
    return name[1].lower(), attributes


def _character(entity: re.Match[str]) -> str:
    """In an attribute, "&copy=1" and "&notice" stay as they are."""
    name = entity[1] or entity[2]
    return unescape(entity[0]) if name is None else html5.get(name, entity[0])


def _text_after(found: _TagMatch) -> str:
    """The text of the link that this tag opens, else what its picture shows."""
    data, start = found.string, found.end()
    end = _END_OF_LINK.search(data, start, start + _LONGEST_LINK)
    inside = data[start : end.start() if end else start + _LONGEST_LINK]
    text = inside.decode(errors="replace")
    if text := tidy(unescape(_NOT_TEXT.sub(" ", text) if "<" in text else text)):
        return text
    picture = _PICTURE.search(inside)
    return tidy(_read_tag(picture)[1].get("alt", "")) if picture else ""
