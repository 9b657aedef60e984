"""Reads OPML without an XML parser.

Readers copy titles and descriptions into attributes unescaped, so a parser stops or, recovering, drops feeds. Here each
outline is the text up to the next one, and only the wanted attributes are looked for. No entity definition is read.
"""

import html
import re
from collections.abc import Iterator

from newsbeat._structs import replace
from newsbeat.sites.config._tags import as_one_tag
from newsbeat.sites.lists._entries import ListedSite, Unreadable, is_address, no_address, without_feed_scheme
from newsbeat.sites.lists._tags import is_tag, tags_in_cell

_OUTLINE = re.compile(r"<outline(?=[\s/>])", re.I)
_END = re.compile(r"</outline\s*>", re.I)
_QUOTED = re.compile(r"""=\s*(["']).{0,4000}?\1(?=\s*(?:[\w:.-]+\s*=|/?\s*>))""", re.S)
_TAG_END = re.compile(r"(/?)>")
_BODY = re.compile(r"<body\s*>", re.I)
# A comment holds whole outlines or none. What begins in one's description and ends in another's is no comment.
_COMMENT = re.compile(r"""(?:(?<=[/"'ye]>)|^)[ \t]*+<!--(?:(?!<!--|-->).|(?!))*+-->""", re.S | re.M)
_ATTRIBUTE = re.compile(
    r"""(?<=[\s"'])(xmlurl|url|htmlurl|title|text|type|iscomment|category)\s*=\s*"""
    r"""(?:(["'“])(.{0,4000}?)(?:\2|”)(?=\s*(?:[\w:.-]+\s*=|/?>))|([^\s"'“<>]+?)(?=\s|/?>))""",
    re.I | re.S,
)
_MOST_ATTRIBUTES, _LONGEST_OUTLINE = 100, 100_000
_DEEPEST = 20  # folders further in give no tag
_ADDRESS_KEYS = ("xmlurl", "url", "htmlurl")
# Only with the semicolon: html.unescape alone would spoil ?a=1&copy=2.
_REFERENCE = re.compile(r"&(?:amp;)*(amp|lt|gt|quot|apos|#\d{1,7}|#x[\da-f]{1,6});", re.I)
_ENTITY = re.compile(r"<!ENTITY\s+([\w.-]+)")


def read_opml(text: str) -> Iterator[ListedSite | Unreadable]:
    defined = {f"&{name};" for name in _ENTITY.findall(text)}
    text = _COMMENT.sub(lambda comment: "\n" * comment[0].count("\n"), text)
    body = _BODY.search(text) if defined else None
    start = body.end() if body else 0
    before, *outlines = _OUTLINE.split(text[start:])
    line = 1 + text.count("\n", 0, start) + before.count("\n")
    read = []
    for outline in outlines:
        values = _attributes(outline)
        read.append((outline, values, _read_outline(line, outline, values, defined)))
        line += outline.count("\n")
    yield from _with_tags(read)


def _with_tags(
    outlines: list[tuple[str, dict[str, str], ListedSite | Unreadable | None]],
) -> Iterator[ListedSite | Unreadable]:
    """Gives each site the names of the folders around it, and its categories."""
    opening = [found for outline, _, found in outlines if not _is_self_closing(outline)]
    # Where the folders need all the end tags, a feed that lacks its slash holds nothing.
    feeds_close = sum(len(_END.findall(outline)) for outline, _, _ in outlines) > opening.count(None)
    folders: list[tuple[str, ...]] = [()]
    for outline, values, found in outlines:
        tags = (*folders[-1], *tags_in_cell(html.unescape(values.get("category", ""))))
        if found:
            yield replace(found, tags=tags) if isinstance(found, ListedSite) else found
        if not _is_self_closing(outline) and (feeds_close or not found):
            name = as_one_tag(_title(values))
            folders.append(folders[-1] if found or len(folders) > _DEEPEST else tags + (name,) * is_tag(name))
        del folders[max(1, len(folders) - len(_END.findall(outline))) :]


def _is_self_closing(outline: str) -> bool:
    ends = _TAG_END.findall(_QUOTED.sub("", outline[:_LONGEST_OUTLINE]))
    return bool(ends and ends[0])


def _title(values: dict[str, str]) -> str:
    return html.unescape(values.get("title") or values.get("text", ""))


def _read_outline(
    line: int, outline: str, values: dict[str, str], entities: set[str]
) -> ListedSite | Unreadable | None:
    kind, title = values.get("type", "").lower(), _title(values)
    written = next((values[key] for key in _ADDRESS_KEYS if values.get(key)), None)
    if values.get("iscomment") == "true":
        return None
    if ">" not in outline and not values.get("xmlurl"):
        return Unreadable(line, "the outline is cut short.")
    if written is None:
        is_folder = "/>" not in outline and "</" not in outline
        is_feed = kind in ("rss", "atom") or "xmlurl" in outline.lower()
        return Unreadable(line, "the outline has no address.") if is_feed and not is_folder else None
    if kind == "include":
        return Unreadable(line, "the outline points to another list. Download that one, and add it too.")
    if entities.intersection(re.findall(r"&[\w.-]+;", written)):
        return Unreadable(line, "the address uses an entity, and those are not expanded. Write it out.")
    address = without_feed_scheme(_REFERENCE.sub(lambda found: html.unescape(f"&{found[1]};"), written))
    return ListedSite(line, address, title) if is_address(address) and '"' not in address else no_address(line, written)


def _attributes(outline: str) -> dict[str, str]:
    """Each is looked for on its own, so that a quote left open in one does not hide the next."""
    values: dict[str, str] = {}
    at = 0
    for _ in range(_MOST_ATTRIBUTES):
        if not (found := _ATTRIBUTE.search(outline, at, _LONGEST_OUTLINE)):
            break
        values.setdefault(found[1].lower(), (found[3] or found[4] or "").strip())
        at = found.end(1)
    return values
