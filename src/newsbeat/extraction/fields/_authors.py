"""Who wrote the story."""

import re
from collections.abc import Iterator

from newsbeat.extraction._document import Document, Found
from newsbeat.extraction.fields._names import ANNOUNCED, OTHER_CREDIT_LABEL, is_full_name, names_in, unique
from newsbeat.extraction.fields._topics import TOPIC_ADDRESS
from newsbeat.extraction.page import _hints as hint
from newsbeat.extraction.page._headline import AT_THE_END, text_of
from newsbeat.extraction.page._jsonld import name_of
from newsbeat.extraction.page._outline import Block, HintedElement, Outline
from newsbeat.extraction.page._text import key_of
from newsbeat.markup import Node

_TAGS = ("author", "article:author", "parsely-author", "sailthru.author", "dc.creator", "dcterms.creator", "byl",
         "citation_author", "cxenseparse:author", "og:article:author", "authors")  # fmt: skip
_NAME_INSIDE = "[itemprop=name],[rel~=author],.fn,[class*=name i],a[href*=author],a[href*=autor]"
_PROFILE_LINK = "a[href*='/author'],a[href*='/autor'],a[href*='/auteur'],a[href*='/profil'],a[href*='/staff/']"
_LABEL_IN_LINE = re.compile(r"(?:作者|记者|記者|撰文)\s*[:：]\s*([^:：]+?)(?=\s+\S+[:：]|$)")
_BY_IN_LINE = re.compile(
    r"(?:(?:[\d|·•–—-],?|Uhr|[AaPp][Mm])\s+(?:[Bb]y|[Vv]on|[Pp]ar|[Pp]or|door)|"
    r"\b(?:Aut(?:h?or|eur)|Автор) ?:)\s+(.+)"
)
_DESK_IN_LINE = re.compile(r"\bRedaktion ?:\s+(.+)")  # the editor, who is the writer only if nobody else is named
_ELEMENTS_READ = 6
_MOST_BYLINES = 100

Claim = tuple[list[str], str]


def authors(document: Document) -> Found[list[str]] | None:
    """The first claim that names people in full, else the first that names anyone: an agency, a pen name."""
    fallback = None
    for names, source in _claims(document):
        if names and any(map(is_full_name, names)):
            return Found(names, source)
        fallback = fallback or (Found(names, source) if names else None)
    return _signature(document) or fallback


def _claims(document: Document) -> Iterator[Claim]:
    data = document.data
    yield _read(document, [name_of(author) for author in data.values("author") or data.values("creator")]), "json-ld"
    lines = [
        (rank, line) for rank, line in document.nearby.lines if not document.text.survey.around[line.box] & hint.CAPTION
    ]
    tagged = [(_read(document, document.meta.all(tag)), f"meta:{tag}") for tag in _TAGS if document.meta.get(tag)]
    # A meta tag often names the site's owner on every page. It is believed first only if the page bears it out.
    shown = key_of(" ".join(line.text for _, line in lines)) if tagged else ""
    yield from ((names, source) for names, source in tagged if names and key_of(names[0]) in shown)
    at_top = [line for rank, line in lines if rank < AT_THE_END]
    yield from _announced(document, at_top)
    yield from _marked(document)
    if tagged and not any(names for names, _ in _announced(document, at_top)):
        yield from tagged
    yield from _announced(document, [line for rank, line in lines if rank >= AT_THE_END])
    for _, line in lines:
        if "Redaktion" in line.text and (desk := _DESK_IN_LINE.search(line.text)):
            yield _read(document, [desk[1]], strict=True), "page"
    for _, line in lines[:8]:
        if line.linked and line.box.end - line.box.start <= 3:
            names = [text_of(link) for link in line.box.node.css(_PROFILE_LINK)[:_MOST_BYLINES]]
            own = [name for name in names if not is_other_credit(name, line, document.outline)]
            yield _read(document, own, strict=True), "page"
    if document.entry:
        yield _read(document, list(document.entry.authors)), "feed"


def is_other_credit(name: str, line: Block, outline: Outline) -> bool:
    """Whether a label before it names an editor or a photographer. In a table, the label has a line of its own."""
    before, found, _ = line.text.partition(name or "\n")
    before = before or (outline.blocks[line.index - 1].text if line.index else "")
    return bool(found and OTHER_CREDIT_LABEL(before[-40:]))


def _read(document: Document, bylines: list[str], *, strict: bool = False) -> list[str]:
    return unique(
        [name for byline in bylines[:_MOST_BYLINES] for name in names_in(byline, document.site_names, strict=strict)]
    )


def _announced(document: Document, lines: list[Block]) -> Iterator[Claim]:
    for line in lines:
        if line.text[-1] in ".?!" and line.size > 60 and ":" not in line.text[:12]:
            continue
        if announced := ANNOUNCED.match(line.text):
            byline = line.text[announced.end() :] or _value_after(line, document.outline)
        elif labelled := _BY_IN_LINE.search(line.text) or (
            not line.text.isascii() and _LABEL_IN_LINE.search(line.text)
        ):
            byline = labelled[1]
        else:
            continue
        # A blog's account name has no capital. It is told from "by far" or "von heute" by being a link.
        account = _read(document, [byline])[:1] if line.linked and byline[:1].islower() else []
        names = [name for name in account if " " not in name] or _read(document, [byline], strict=True)
        yield _without_topics(names, line) if len(names) > 1 and line.linked else names, "page"


def _value_after(label: Block, outline: Outline) -> str:
    """In a table or a list of definitions."""
    after = outline.blocks[label.index + 1 : label.index + 2]
    return after[0].text if after and label.box.tag in ("th", "td", "dt") and after[0].box.tag in ("td", "dd") else ""


def _without_topics(names: list[str], line: Block) -> list[str]:
    """A section of two words may follow the names, and looks like one more."""
    links = line.box.node.css("a[href]")[:_MOST_BYLINES]
    topics = {text_of(link) for link in links if TOPIC_ADDRESS(link.attrs["href"] or "")}
    return [name for name in names if name not in topics] or names


def _marked(document: Document) -> Iterator[Claim]:
    around = document.text.survey.around
    hinted = [
        element for _, element in document.nearby.hinted(hint.AUTHOR) if not around.get(element.box, 0) & hint.CAPTION
    ]
    hinted = [
        element
        for element in hinted[:_MOST_BYLINES]
        if element.node.tag != "address" or "rel=" in (element.node.html or "")
    ][: 2 * _ELEMENTS_READ]
    done: set[HintedElement] = set()
    for element in hinted[:_ELEMENTS_READ]:
        if element not in done:
            beside = [other for other in hinted if other.index == element.index or _are_alike(other, element)]
            done.update(beside)
            nodes = {node.mem_id: node for other in beside for node in other.node.css(_NAME_INSIDE)[:20]}
            yield _read(document, [text for node in nodes.values() if len(text := text_of(node)) < 200]), "page"
            yield _read(document, [_byline_in(other.node) for other in beside], strict=True), "page"


def _signature(document: Document) -> Found[list[str]] | None:
    """A name that stands alone and set apart, as a paragraph just before the text or just after it."""
    blocks, story = document.outline.blocks, document.text.blocks
    for text, step in ((story[0], -1), (story[-1], 1)) if story else ():
        line = blocks[at] if 0 <= (at := text.index + step) < len(blocks) else text
        if line is text or line.box.tag != "p" or line.box.parent is not text.box.parent or line.linked:
            continue
        at_right = "right" in (line.box.node.attrs.get("style") or "")
        set_apart = (line.stressed > 0.8 and line.text.isupper()) if step < 0 else (line.stressed > 0.8 or at_right)
        if set_apart and _read(document, [line.text], strict=True) == [line.text] and is_full_name(line.text):
            return Found([line.text], "page")
    return None


def _byline_in(node: Node) -> str:
    """The first line of an element that says more than "By"."""
    lines = [text_of(node)] if node.tag == "meta" else [block.text for block in Outline(node, most=3).blocks[:3]]
    return next((line for line in lines if not ANNOUNCED.fullmatch(line + " ")), "")


def _are_alike(one: HintedElement, other: HintedElement) -> bool:
    names = one.node.attrs.get("class")
    return bool(names) and names == other.node.attrs.get("class") and abs(one.index - other.index) <= 8
