"""Scans the XML of a feed or a sitemap for its items, and for the elements that are each item's own.

Real feeds are often not XML: bare ampersands, HTML's entities, stray control bytes, tags left open. So the tags are
scanned, not parsed, which also means that no entity is ever expanded and no outside one fetched.
"""

import re
from collections.abc import Iterable, Iterator, Mapping
from html import escape
from itertools import chain
from typing import NamedTuple

from newsbeat.extraction.page._text import LONGEST_VALUE
from newsbeat.markup import unescape
from newsbeat.text.lazy_patterns import compile_lazily
from newsbeat.urls.addresses import absolute, resolve

Item = dict[str, list[str]]  # the texts of its elements, by field

_VERBATIM = r"<!\[CDATA\[((?:[^\]]++|\](?!\]>)|(?!))*+)(?:\]\]>)?"  # ".*?" would take twenty times as long
_TOKEN = re.compile(
    r"<(/?)((?:[\w.-]++:)?[A-Za-z_][\w.-]*+)([^<>]*+)>([^<]*+)(</\2>([^<]*+))?|"  # with its end, if only text is within
    rf"{_VERBATIM}|<!--.*?(?:-->|\Z)|([^<]++|<)",
    re.S,
)
_ATTRIBUTE = compile_lazily(r"""([\w:.-]{1,40})\s*=\s*(?:"([^"]*)"|'([^']*)'|([^\s"']++))""")
_ENTITY = compile_lazily(r"&#?\w+;")  # with its semicolon: in an address, "&copy=1" is no copyright sign
_WITHOUT_SCHEME = compile_lazily(r"(?:www\.[\w.-]+|(?:[\w-]+\.)+[a-z]{2,}(?<!\.php)(?<!\.html)(?<!\.aspx))/")

# Feeds misspell the addresses of namespaces, so only their telling parts are looked for.
_NAMESPACE = compile_lazily(
    r"(?P<news>sitemap-news)|(?P<dc>purl\.org/dc/|dublincore)|(?P<feedburner>feedburner)|(?P<foaf>/foaf/)|"
    r"(?P<rdf>rdf-syntax)|(?P<core>(?:/2005/atom|/atom/ns|/rss/1\.0|/rdf/simple/0\.9|/rss2|/sitemap/[\d.]+)[/#]?$|^$)",
    re.I,
)
_USUAL_PREFIXES = {"": "core", "atom": "core", "atom10": "core", "a10": "core", "dc": "dc", "dcterms": "dc",
                   "news": "news", "n": "news", "feedburner": "feedburner", "foaf": "foaf", "rdf": "rdf"}  # fmt: skip
_EXTENSION = "extension"
# The field that an element fills, by its vocabulary and name. An item's other elements say nothing of the item.
_CORE = "link guid id loc title pubdate published issued date updated modified lastmod author creator category subject"
_FIELDS = {
    **{("core", name): name for name in _CORE.split()},
    **{("dc", name): name for name in ("creator", "author", "subject", "date", "issued", "modified")},
    ("core", "enclosure"): "enclosure",
    ("dc", "title"): "othertitle",
    ("news", "title"): "title",
    ("news", "publication_date"): "publication_date",
    ("core", "publication_date"): "publication_date",
    ("feedburner", "origlink"): "origlink",
}
# The elements that hold the story's text, as HTML. Extensions name theirs alike, whatever their namespace.
_TEXTS = {
    **dict.fromkeys([("core", "description"), ("core", "summary"), ("dc", "description")], "summary"),
    **dict.fromkeys([("core", "content"), ("core", "body")], "content"),
}
_TEXTS_BY_NAME = dict.fromkeys(("encoded", "full-text", "fulltext", "full_text"), "content")
_TEXT_NAMES = frozenset({*_TEXTS_BY_NAME, *(name for _, name in _TEXTS)})
_GROUPS = frozenset({("news", "news"), ("core", "news"), ("core", "authors"), ("core", "categories")})
# Within a field
_LISTS = frozenset({("rdf", "seq"), ("rdf", "bag"), ("foaf", "person")})
_NAMES = frozenset({("core", "name"), ("foaf", "name")})
_EMPHASIS = frozenset({"a", "b", "i", "em", "strong", "span", "div", "p", "br"})

_PEOPLE = ("author", "creator")
_TITLES = ("title", "othertitle")
_ADDRESSES = frozenset({"link", "otherlink", "origlink", "loc"})
_CONTAINERS = frozenset({"rss", "rdf", "feed", "channel", "urlset", "sitemapindex"})
_CDATA = re.compile(_VERBATIM)
_ESCAPED_TAG = compile_lazily(r"&(?:lt|#0*60|#x0*3c);/?(?:p|br|a|div|img|b|i|em|strong|span|ul|h\d)\b", re.I)
_ESCAPES = {"<": "lt #60 #060 #x3C #x3c", ">": "gt #62 #062 #x3E #x3e", '"': "quot #34 #034 #x22",
            "'": "apos #39 #039 #x27", "&": "#38 #038 #x26 amp"}  # fmt: skip
LONGEST_TEXT = 1_000_000  # characters of an entry's HTML
_MOST_PREFIXES = 200
_DEEPEST = 10_000
_MOST_HELD = 1000  # values or open elements, of items that were never closed


class _Scope(NamedTuple):
    """What an element inherits."""

    base: str | None
    vocabularies: Mapping[str, str]  # by prefix

    def within(self, given: Mapping[str, str]) -> "_Scope":
        declared = {
            key[6:]: _vocabulary(key[6:], value)
            for key, value in given.items()
            if key.startswith("xmlns") and len(self.vocabularies) < _MOST_PREFIXES
        }
        vocabularies = {**self.vocabularies, **declared} if declared else self.vocabularies
        return _Scope(base_within(given, self.base), vocabularies)

    def as_core(self, prefix: str) -> "_Scope":
        """The namespace of a feed's own elements is the core one, however it is spelt."""
        is_so = self.vocabularies.get(prefix) == "core" or len(self.vocabularies) > _MOST_PREFIXES
        return self if is_so else _Scope(self.base, {**self.vocabularies, prefix: "core"})


class _Value:
    __slots__ = ("base", "field", "is_closed", "item", "outer", "text")

    def __init__(self, item: Item, field: str, text: str, base: str | None, outer: "_Value | None" = None) -> None:
        """`outer` is the field that it seems to stand in, as an author's <title> does. That one may be left open."""
        self.item, self.field, self.text, self.base, self.outer = item, field, text, base, outer
        self.is_closed = False


# An open element: its tag, its scope, its item, the value that takes its text, and how many values came before it.
# The last is None if what it holds is the item's own.
_Open = tuple[str, _Scope, Item, _Value | None, int | None]


class ItemScanner:
    """An extension may be left open, as <media:thumbnail> often is. So what follows its tag is taken for the item's
    own, and is given up again if its end tag comes."""

    def __init__(self, item_tags: tuple[str, ...], base: str | None) -> None:
        self.base = base  # of the feed's own links, once it has been scanned
        self._item_tags, self._document_base = item_tags, base
        self._containers = [("", _Scope(base, _USUAL_PREFIXES))]
        self._open: list[_Open] = []
        self._depths: dict[str, int] = {}  # how many of each tag are open
        self._values: list[_Value] = []
        self._text: tuple[str, str, str, int] | None = None  # an open one of _TEXTS: tag, field, attributes, start

    def items(self, pieces: Iterable[str]) -> Iterator[Item]:
        """A link under an `xml:base` comes resolved."""
        stack, values = self._open, self._values
        for token in chain.from_iterable(map(_TOKEN.finditer, pieces)):
            closing, tag, attributes, text, ended, tail, verbatim, characters = token.groups("")
            if not tag:
                self._add_text(characters, verbatim)
                continue
            prefix, _, name = (tag := tag.lower()).rpartition(":")
            if stack and (self._text or (name in _TEXT_NAMES and len(stack) == 1 and not closing)):
                self._note_text(token, tag, prefix, name)
            if ended and not (closing or attributes) and len(stack) == 1 and name not in self._item_tags:
                _, scope, item, _, _ = stack[0]  # the usual case, in short
                if field := _FIELDS.get((scope.vocabularies.get(prefix, _EXTENSION), name)):
                    values.append(_Value(item, field, _with_entities(text), scope.base))
                continue
            if not closing:
                if name in self._item_tags and (len(stack) == 1 or len(stack) + len(values) > _MOST_HELD):
                    yield from self._finished() if self._is_core(prefix, attributes) else ()
                self._begin(tag, prefix, name, attributes)
            elif self._end(tag, name):
                yield from self._finished()
            if text:
                self._add_text(text)
            if ended and self._end(tag, name):
                yield from self._finished()
            if tail:
                self._add_text(tail)
        yield from self._finished()

    def _note_text(self, token: re.Match[str], tag: str, prefix: str, name: str) -> None:
        """The story's text is cut out whole, since it may hold any markup, escaped or not."""
        _, scope, item, _, _ = self._open[0]
        if self._text is None:
            field = _TEXTS.get((scope.vocabularies.get(prefix, _EXTENSION), name)) or _TEXTS_BY_NAME.get(name)
            if field is None or token[3].endswith("/"):
                return
            self._text = (tag, field, token[3], token.end(3) + 1)
        opened, field, attributes, start = self._text
        if tag == opened and (token[1] or token[5]):
            inner = token.string[start : token.start() if token[1] else token.start(5)]
            item.setdefault(field, []).append(_as_html(inner, attributes))
            self._text = None

    def _add_text(self, text: str, verbatim: str = "") -> None:
        if self._open and (value := self._open[-1][3]) and len(value.text) < LONGEST_VALUE:
            value.text += verbatim or _with_entities(text)

    def _scope(self, attributes: str) -> _Scope:
        scope = self._open[-1][1] if self._open else self._containers[-1][1]
        return scope.within(attributes_in(attributes)) if "xml" in attributes else scope

    def _is_core(self, prefix: str, attributes: str) -> bool:
        return not prefix or self._scope(attributes).vocabularies.get(prefix) == "core"

    def _begin(self, tag: str, prefix: str, name: str, attributes: str) -> None:
        scope = self._scope(attributes)
        if name in self._item_tags and self._is_core(prefix, attributes):
            element: _Open = (tag, scope.as_core(prefix), {}, None, None)
            self._values.append(_Value(element[2], "unused", "", None))  # so that an empty item is counted
        elif self._open:
            element = self._element(tag, scope, (scope.vocabularies.get(prefix, _EXTENSION), name), attributes)
        else:
            if name in _CONTAINERS and len(self._containers) < _MOST_HELD:
                self._containers.append((name, scope.as_core("" if name == "rdf" else prefix)))
                self.base = scope.base
            return
        if not attributes.endswith("/") and len(self._open) < _DEEPEST:
            self._open.append(element)
            self._depths[tag] = self._depths.get(tag, 0) + 1

    def _element(self, tag: str, scope: _Scope, kind: tuple[str, str], attributes: str) -> _Open:
        _, _, item, outer, _ = self._open[-1]
        values, held = self._values, len(self._values)
        if outer is None:
            field = _FIELDS.get(kind)
        elif kind in _LISTS:
            return tag, scope, item, outer, None
        elif kind == ("rdf", "li") or (kind in _NAMES and outer.field in _PEOPLE):
            values.append(value := _Value(item, "name" if kind in _NAMES else outer.field, "", None))
            return tag, scope, item, value, None
        elif (field := _FIELDS.get(kind)) is None:
            return tag, scope, item, outer if outer.field in _TITLES or kind[1] in _EMPHASIS else None, held
        if field is None:
            return tag, scope, item, None, None if kind in _GROUPS else held
        field, given = _by_attributes(field, attributes_in(attributes)) if attributes else (field, "")
        values.append(value := _Value(item, field, given, scope.base, outer))
        return tag, scope, item, value if not given else None, None

    def _end(self, tag: str, name: str) -> bool:
        """Whether that ends an item."""
        if not self._depths.get(tag):
            if name == self._containers[-1][0]:
                self._containers.pop()
            return False
        while True:
            closed, _, _, value, held = self._open.pop()
            self._depths[closed] -= 1
            if closed == tag:
                break
        if held is not None:
            del self._values[held:]
        elif value is not None:
            value.is_closed = True
        return not self._open

    def _finished(self) -> Iterator[Item]:
        items: dict[int, Item] = {}
        for value in self._values:
            if value.outer is not None and value.outer.is_closed:
                continue
            text = value.text
            if value.base != self._document_base and value.field in _ADDRESSES:
                text = address_in(text.strip(), value.base) or ""
            items.setdefault(id(value.item), value.item).setdefault(value.field, []).append(text)
        self._values.clear()
        self._text = None
        self._open.clear()
        self._depths.clear()
        return iter(items.values())


def _as_html(inner: str, attributes: str) -> str:
    """Entities but for those of markup are left to the HTML parser, which is quicker."""
    pieces, kind = _CDATA.split(inner), attributes_in(attributes).get("type", "") if attributes else ""
    if kind in ("text", "text/plain") and not _ESCAPED_TAG.search(inner) and "</" not in inner:
        return "".join(escape(piece) if at % 2 else piece for at, piece in enumerate(pieces)).strip()
    return "".join(piece if at % 2 or "<" in piece else _unescaped(piece) for at, piece in enumerate(pieces)).strip()


def _unescaped(text: str) -> str:
    for character, names in _ESCAPES.items() if "&" in text else ():
        for name in names.split():
            text = text.replace(f"&{name};", character)
    return text


def _by_attributes(field: str, given: Mapping[str, str]) -> tuple[str, str]:
    """The field that an element with these attributes fills, and its value if they hold it."""
    if field == "enclosure" or (field == "link" and given.get("rel") == "enclosure"):
        href = given.get("url") or given.get("href", "")
        is_pdf = "pdf" in given.get("type", "").lower() or href.lower().endswith(".pdf")
        return ("enclosure", href) if is_pdf else ("unused", "")
    if field == "link" and given.get("rel", "alternate").lower().rpartition("/")[2] != "alternate":
        return "unused", ""
    if field == "link" and "href" in given:
        return "link" if "html" in given.get("type", "html") else "otherlink", given["href"]
    if field == "category":
        return field, given.get("label") or given.get("term", "")
    return "unused" if given.get("ispermalink", "").lower() == "false" else field, ""


def _vocabulary(prefix: str, namespace: str) -> str:
    if known := _NAMESPACE.search(namespace.strip()):
        return known.lastgroup or _EXTENSION
    return prefix if prefix in ("dc", "news") else _EXTENSION


def base_within(given: Mapping[str, str], base: str | None) -> str | None:
    """The base address of an element with these attributes."""
    if not (declared := given.get("xml:base", "").strip()):
        return base
    return (resolve(base, declared) if base else absolute(declared)) or base


def address_in(href: object, base: str | None) -> str | None:
    if not href or not isinstance(href, str):
        return None
    if not href.startswith(("http", "/")):
        href = href.removeprefix("<![CDATA[").removesuffix("]]>")  # escaped along with the address
        href = f"//{href}" if _WITHOUT_SCHEME.match(href) else href
    href = href.replace("&amp;", "&")  # escaped twice
    return resolve(base, href) if base else absolute(href)


def attributes_in(text: str) -> dict[str, str]:
    return {key.lower(): _with_entities("".join(value)) for key, *value in _ATTRIBUTE.findall(text)}


def _with_entities(text: str) -> str:
    return _ENTITY.sub(lambda entity: unescape(entity[0]), text) if "&" in text else text
