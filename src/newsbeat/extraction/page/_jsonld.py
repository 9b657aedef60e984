"""schema.org data in JSON-LD: decodes it, picks what is about the page's story, and unwraps its values."""

import json
import re
from collections.abc import Callable, Collection, Iterable, Iterator
from itertools import islice
from typing import Any

from newsbeat.extraction.page._text import LONGEST_VALUE, clean, key_of
from newsbeat.markup import unescape
from newsbeat.urls.addresses import resolve

Item = dict[str, Any]

_LISTINGS = frozenset({"CollectionPage", "SearchResultsPage", "ProfilePage", "ItemList", "Blog"})
_PARTS = ("hasPart", "blogPost", "mainEntity", "itemListElement", "item")
_MOST_ITEMS = 1000  # on one page, and values under one key
_MOST_NODES = 5000  # at any depth
_MOST_KEYS = 200
_DEEPEST = 4  # wrappers around one value
_FEW = 20
_EMPTY: tuple[object, ...] = (None, "", [], {})

_WRAPPING = re.compile(
    r"^\s*+(?://|/\*)?\s*+(?:<!\[CDATA\[|<!--)\s*+(?:\*/)?|(?:(?://|/\*)\s*+)?(?:\]\]>|-->)\s*+(?:\*/)?\s*+$"
)
# Strings come first and are kept, so that only what stands between them is mended.
_SLIP = re.compile(r'("(?:[^"\\]++|\\.)*+"?|/\*(?:(?!\*/).|(?!))*+\Z)|,(?=\s*+[]},])|//[^\n]*|/\*.*?\*/', re.S)
_SINGLE_QUOTED = re.compile(r"(?<!\\)'((?:[^'\\]++|\\.)*+)'")
_BAD_ESCAPE = re.compile(r'\\(?:(["\\/bfnrt]|u[\da-fA-F]{4})|)')
_SALVAGED = re.compile(
    r'"(@type|headline|datePublished|dateModified|articleSection|articleBody)"\s*:\s*"(.*?)(?:"\s*(?=,\s*+"[@\w]++"\s*+:|\}|\n)|\Z)',
    re.S,
)
_SALVAGED_AUTHOR = re.compile(r'"author"\s*+:\s*+\[?\s*+(?:\{[^{}]{0,300}?"name"\s*:\s*)?"([^"]+)"')
_CUT = "\0"  # marks a value that runs on to the end
_MOST_TEXT = 3_000_000  # characters on one page; decoded, they may take thirty times the room
_LONG_KEY = re.compile(r'"(?:schema:|https?://schema\.org/)(\w++"\s*+:)')
_MAY_BE_A_LONG_KEY = re.compile(r'schema(?::|\.org/)\w++"\s*+:').search  # quicker, as JSON is full of quotes
_DECODER = json.JSONDecoder(strict=False)


class LinkedData:
    def __init__(self, scripts: Iterable[str], address: str, titles: Callable[[], Collection[str]]) -> None:
        """`titles` gives what the page calls itself."""
        self._address = address
        self.items = list(islice((item for value in _decoded(scripts) for item in _top_level(value, 0)), _MOST_ITEMS))
        self._by_id: dict[str, Item] = {}
        for node in _with_ids(self.items):
            if key := self._id_of(node):
                known = self._by_id.get(key, {})
                self._by_id[key] = node | known if len(node) + len(known) <= _MOST_KEYS else known
        self._sort_out_parts(titles)
        self._typed = [(kind, item) for item in self.items for kind in types_of(item)]
        self.pages = self._of_type(("Page",))
        self.articles = self._descriptions_of_the_story() if self.items else []

    def values(self, key: str, *, pages: bool = False) -> list[Any]:
        """What the story says under `key`, references looked up. With `pages`, else what its page says."""
        for item in self.articles + self.pages if pages else self.articles:
            if key in item and (found := [value for value in self.within(item, key) if value not in _EMPTY]):
                return found
        return []

    def within(self, item: Item, key: str) -> list[Any]:
        given = item.get(key)
        if isinstance(given, str) and given not in self._by_id and not given.startswith("#"):
            return [given]
        values = _as_list(given)
        for _ in range(_DEEPEST if values else 0):
            values = [self._resolved(value) for value in values]
            if not any(inner := [_wrapped_in(value, key) for value in values]):
                break
            unwrapped = (each for value, held in zip(values, inner, strict=True) for each in held or [value])
            values = list(islice(unwrapped, _MOST_ITEMS))
        return values

    def text(self, key: str, *, pages: bool = False) -> str:
        for value in self.values(key, pages=pages):
            if text := name_of(value):
                return text
        return ""

    def of_type(self, *kinds: str) -> list[Item]:
        return self._of_type(kinds)[:_FEW]

    def _of_type(self, endings: tuple[str, ...]) -> list[Item]:
        return list({id(item): item for kind, item in self._typed if kind.endswith(endings)}.values())

    def _resolved(self, value: Any) -> Any:
        if isinstance(value, dict):
            known = self._by_id.get(self._id_of(value))
            return known | value if known and len(value) <= _MOST_KEYS else value
        return self._by_id.get(self._whole_id(value), value) if isinstance(value, str) else value

    def _id_of(self, node: Item) -> str:
        return self._whole_id(key) if isinstance(key := node.get("@id") or node.get("id"), str) else ""

    def _whole_id(self, key: str) -> str:
        return self._address + key if key.startswith("#") else key

    def _descriptions_of_the_story(self) -> list[Item]:
        # Some sites call a post a Blog. Beside a story, that is the blog as a whole.
        stories = {id(item): item for kind, item in self._typed if _is_a_story_type(kind)}
        articles = list(stories.values()) or [item for kind, item in self._typed if kind.lower() == "blog"]
        if len(articles) < 2:
            return articles
        own = list(filter(self._is_here, articles))
        main = articles if own else self._main_among(articles)
        first, own_ids = (own or main or articles)[:1], set(map(id, own))
        # Plug-ins describe one story several times over. An item with another headline is another story.
        return first + [
            item
            for item in articles
            if item is not first[0]
            and (id(item) in own_ids or item.get("headline") in (None, first[0].get("headline")))
        ]

    def _main_among(self, articles: list[Item]) -> list[Item]:
        named = (each for page in self.pages[:_FEW] for each in self.within(page, "mainEntity"))
        ids = {self._id_of(each) for each in named if isinstance(each, dict)} - {""}
        return [item for item in articles if self._id_of(item) in ids]

    def _sort_out_parts(self, titles_of_page: Callable[[], Collection[str]]) -> None:
        """Among the parts of a page and the members of its lists, the story is taken in and the teasers left out."""
        holders = [item for item in self.items if not item.keys().isdisjoint(_PARTS)]
        holders = [item for item in holders if not _is_story(item) and "BreadcrumbList" not in types_of(item)]
        if not holders:
            return
        walked = islice((part for holder in holders for part in self._parts(holder, 0, listed=False)), _MOST_ITEMS)
        if not (parts := [(part, listed) for part, listed in walked if _is_story(part)]):
            return
        ids = {self._id_of(part) for part, _ in parts} - {""}
        self.items = [item for item in self.items if not (_is_story(item) and self._id_of(item) in ids)]
        titles, stories = set(map(key_of, titles_of_page())), [part for part, _ in parts]
        here, titled = list(filter(self._is_here, stories)), [each for each in stories if _has_title(each, titles)]
        if len(set(map(_headline_of, here)) - {""}) > 1:  # a list whose members are known by anchors
            here = [each for each in here if _has_title(each, titles)]
        sole = len(parts) == 1 and not (parts[0][1] or _headline_of(stories[0]) or self._addresses_of(stories[0]))
        self.items += here or titled or (stories if sole else [])

    def _parts(self, holder: Item, depth: int, *, listed: bool) -> Iterator[tuple[Item, bool]]:
        """Each with whether a listing holds it. A sole main entity is no part: it is among the items."""
        listed = listed or not _LISTINGS.isdisjoint(types_of(holder))
        for key in (key for key in _PARTS if key in holder and depth < _DEEPEST):
            values = _as_list(holder[key])
            for part in map(self._resolved, values if key != "mainEntity" or len(values) > 1 or depth else ()):
                yield part if isinstance(part, dict) else {}, listed
                if isinstance(part, dict) and not _is_story(part):
                    yield from self._parts(part, depth + 1, listed=listed)

    def _is_here(self, item: Item) -> bool:
        return bool(self._address) and self._address in self._addresses_of(item)

    def _addresses_of(self, item: Item) -> list[str]:
        """An id such as "#teaser" is a name within the page, and says nothing of where the story is."""
        pages = [
            page.get("@id") or page.get("url") if isinstance(page, dict) else page
            for page in _as_list(item.get("mainEntityOfPage"))[:1]
        ]
        given = [each for each in (*_as_list(item.get("url"))[:_FEW], *pages) if isinstance(each, str)]
        if isinstance(key := item.get("@id"), str) and not key.startswith("#") and not (given and "#" in key):
            given.append(key)
        return [
            (self._address and resolve(self._address, each)) or each if each[:1] == "/" else each.partition("#")[0]
            for each in given
        ]


def types_of(item: Item) -> list[str]:
    kinds = item.get("@type") or item.get("type")  # schema.org's context allows "type" and "id"
    if isinstance(kinds, str) and kinds.isalpha():
        return [kinds]
    kinds = _as_list(kinds)
    return [kind.rpartition("/")[2].removeprefix("schema:") for kind in kinds if isinstance(kind, str)]


def name_of(value: Any) -> str:
    """A value as text, whether it is a string or a thing with a name."""
    if isinstance(value, str):
        return clean(value[:LONGEST_VALUE])
    if isinstance(value, dict):
        if isinstance(name := value.get("name"), str) and name:
            return clean(name[:LONGEST_VALUE])
        if names := _texts(value.get("name") or value.get("@value")):
            return ", ".join(_cleaned(names))
        return " ".join(_cleaned(_texts(value.get("givenName"))[:1] + _texts(value.get("familyName"))[:1]))
    return str(value) if isinstance(value, int) and not isinstance(value, bool) else ""


def _texts(value: Any) -> list[str]:
    """Of one text in several languages, the first."""
    values = _as_list(value)[:_FEW]
    values = values[:1] if any(isinstance(each, dict) and "@language" in each for each in values) else values
    return [text for each in values if isinstance(text := each.get("@value") if isinstance(each, dict) else each, str)]


def _cleaned(parts: list[str]) -> Iterator[str]:
    return (clean(part[: LONGEST_VALUE // len(parts)]) for part in parts)


def _is_story(item: Item) -> bool:
    return any(map(_is_a_story_type, types_of(item)))


def _is_a_story_type(kind: str) -> bool:
    lower = kind.lower()
    return lower.endswith(("article", "posting")) or lower in ("report", "review")


def _headline_of(item: Item) -> str:
    return key_of("".join(_cleaned(_texts(item.get("headline") or item.get("name"))[:1])))


def _has_title(item: Item, titles: Collection[str]) -> bool:
    """A title may have the site's name at either end."""
    headline = _headline_of(item)
    ends = (title for title in titles if title.startswith(headline) or title.endswith(headline))
    return bool(headline) and any(2 * len(headline) >= len(title) for title in ends)


def _wrapped_in(value: Any, key: str) -> list[Any]:
    """What a value object, a Role or an ItemList stands for. A Role repeats the key under which it stands."""
    if not isinstance(value, dict):
        return []
    if "@value" in value:
        return [value["@value"]]
    if key in value and ("roleName" in value or any(kind.endswith("Role") for kind in types_of(value))):
        return _as_list(value[key])
    return [] if key == "itemListElement" else _as_list(value.get("itemListElement") or value.get("item"))


def _as_list(value: Any, depth: int = 0) -> list[Any]:
    if isinstance(value, dict) and ("@list" in value or "@set" in value):
        value = [value.get("@list", value.get("@set"))]
    if not isinstance(value, list):
        return [] if value is None else [value]
    if {list, dict}.isdisjoint(map(type, value)) and None not in value:
        return value[:_MOST_ITEMS]
    members = (member for each in value if depth < 2 * _DEEPEST for member in _as_list(each, depth + 1))
    return list(islice(members, _MOST_ITEMS))


def _top_level(value: Any, depth: int) -> Iterator[Item]:
    for item in _as_list(value) if depth < _DEEPEST else ():
        if isinstance(item, dict):
            yield item
            if item.keys().isdisjoint(("mainEntity", "@graph", "@included")):
                continue
            main = _as_list(item.get("mainEntity"))
            sole = [each for each in main if len(main) == 1 or not (isinstance(each, dict) and _is_story(each))]
            for inner in filter(None, (item.get("@graph"), item.get("@included"), sole)):
                yield from _top_level(inner, depth + 1)


def _with_ids(items: list[Item]) -> Iterator[Item]:
    """The nodes that have an id and say something, at any depth, the outer ones first."""
    queue: list[Any] = list(items)
    for value in queue:
        members = value
        if type(value) is dict:
            if len(value) > 1 and ("@id" in value or "id" in value):
                yield value
            members = value.values()
        if len(queue) < _MOST_NODES:
            for each in islice(members, _MOST_ITEMS):
                if type(each) is dict or type(each) is list:
                    queue.append(each)


def _decoded(scripts: Iterable[str]) -> Iterator[Any]:
    """A key such as "schema:author" comes as "author"."""
    for script in _affordable(scripts):
        yield from _decode(_LONG_KEY.sub(r'"\1', script) if _MAY_BE_A_LONG_KEY(script) else script)


def _affordable(scripts: Iterable[str]) -> Iterator[str]:
    left = _MOST_TEXT
    for script in scripts:
        if len(script) <= left:
            left -= len(script)
            yield script


def _decode(script: str) -> list[Any]:
    try:
        return [_DECODER.decode(script)]
    except (ValueError, RecursionError):
        text = _WRAPPING.sub("", script)
    if "&quot;@" in text:
        text = unescape(text)
    if "'@type'" in text:
        text = _SINGLE_QUOTED.sub(lambda found: json.dumps(found[1].replace("\\'", "'")), text)
    mended = _BAD_ESCAPE.sub(lambda escape: escape[0] if escape[1] else "", text)
    return _one_after_another(_SLIP.sub(lambda found: found[1] or "", mended)) or _salvage(mended)


def _one_after_another(text: str) -> list[Any]:
    values: list[Any] = []
    while (text := text.lstrip(" \t\r\n,;")).startswith(("{", "[")) and len(values) < 50:
        try:
            value, end = _DECODER.raw_decode(text)
        except (ValueError, RecursionError):
            break
        values.append(value)
        text = text[end:]
    return values


def _salvage(text: str) -> list[Any]:
    """The main facts out of JSON that is past mending, as when a headline's quotes were not escaped."""
    item: dict[str, Any] = {}
    for key, value in _SALVAGED.findall(text[:200_000] + _CUT):
        if not value.endswith(_CUT) and (key != "@type" or value == "Blog" or _is_a_story_type(value)):
            try:
                item.setdefault(key, _DECODER.decode('"' + re.sub(r'(?<!\\)"', r'\\"', value) + '"'))
            except ValueError:
                continue
    if author := _SALVAGED_AUTHOR.search(text):
        item["author"] = author[1]
    return [item] if "@type" in item else []
