"""Which of a page's links to PDF files are stories, and what their headlines are. No I/O."""

import re
from collections import Counter
from collections.abc import Callable, Iterator
from enum import Enum, auto
from itertools import islice
from typing import NamedTuple
from urllib.parse import unquote

from newsbeat import extraction
from newsbeat.discovery import link_words as named
from newsbeat.markup import Node, Tree, tidy, with_holders
from newsbeat.text.lazy_patterns import compile_lazily
from newsbeat.text.minhash import words_in
from newsbeat.urls.addresses import address_id, path_of, resolve

_PDF_ADDRESS = compile_lazily(r"\.pdf(?:$|[;/&])|[?&](?:format|type|output)=pdf\b", re.I)
_FILE_ADDRESS = compile_lazily(r"download|attachment|getfile|showfile|[/=]files?\b|[/=]pdfs?\b|blob", re.I)
_IN_VIEWER = compile_lazily(r"[?&](?:file|url)=([^&]+\.pdf)(?:&|$)", re.I)
_MID_SENTENCE = compile_lazily(r"\w+ \w+ (?:the|our|a|an|in|its|this|der|die|das|im|dem|den|le|la|el) \Z")
_BREAKS_OFF = compile_lazily(r"(?:\S+ ){4}[a-zà-ÿ]+ [\"“„«‘]?\Z")
_GOES_ON = compile_lazily(r"[\"”“»’]?,?(?: [a-zà-ÿ]+){3}")
_CASE = compile_lazily(r"\w\.?\)? (?:v|vs|c|gegen|contre)\.? \w|^(?:In re|Re) [A-Z]")
_NUMBERED = compile_lazily(
    r"(?:release|mitteilung|communiqué|comunica[dt]o|statement|judge?ment|urteil)\D{0,20}\d", re.I
)
_SIGNS = "pdf download attachment /file getfile showfile blob herunterladen lécharg descarg scarica baixar скача 下载"
_ROWS = ("li", "tr", "article")
_HEADINGS = ("h2", "h3", "h4", "h5", "dt")
_TITLES = "h2,h3,h4,h5,h6,[class*=title i],[class*=headline i]"
_LEVELS, _SIBLINGS = 5, 12
_LONGEST_ROW, _LONGEST_HEADLINE = 1200, 300  # characters
_MOST_LINKS = 300
_MOST_OWN_TEXT = 160  # bytes: a date, and a line that points to the file
_ALIKE = 2  # stories in one folder, which speak for a third with a short name


class Verdict(Enum):
    STORY = auto()
    COPY = auto()  # of a web page that is linked too
    STANDING = auto()
    UNLIKELY = auto()


class PdfLink(NamedTuple):
    url: str
    text: str
    in_menu: bool
    node: Node


def has_pdf_address(url: str) -> bool:
    return bool(_PDF_ADDRESS.search(path_of(url)) or _PDF_ADDRESS.search(url))


def worth_a_look(texts: dict[str, str], nodes: dict[str, Node], tree: Tree) -> set[str]:
    """The few addresses that `may_lead_to_pdf` need be asked about. Both mappings are by address."""
    lines = [f"{url} {text}".lower() for url, text in texts.items()]  # one by one, most of them are quick ASCII
    shown = " ".join(lines)
    signs = [sign for sign in _SIGNS.split() if sign in shown]
    found = {url for sign in signs for url, line in zip(texts, lines, strict=True) if sign in line}
    marked = {node.mem_id for node in tree.css("a[download],a[type]")}
    return found | {url for url, node in nodes.items() if node.mem_id in marked} if marked else found


def may_lead_to_pdf(url: str, text: str, node: Node) -> bool:
    """By its address or its markup, or by a text that tells of a file. A headline may be about PDF."""
    attributes = node.attributes
    if has_pdf_address(url) or "pdf" in (attributes.get("type") or "").lower():
        return True
    if extraction.offers_download(text):
        name = extraction.without_file_notes(text)
        return extraction.is_only_an_offer(name) or (extraction.names_pdf(text) and not extraction.names_pdf(name))
    return "download" in attributes or (
        _FILE_ADDRESS.search(url) is not None and not path_of(url).endswith(("/", ".html")) and "=" in url
    )


def attached_pdf(tree: Tree, url: str, body: str) -> str | None:
    """The address of the PDF that a page links to or embeds, if it has only one and next to no text of its own."""
    found: dict[str, str] = {}
    for node in islice(tree.css("a[href],embed[src],iframe[src],object[data]"), _MOST_LINKS):
        attributes, text = node.attributes, _text_of(node)
        target = resolve(url, attributes.get("href") or attributes.get("src") or attributes.get("data") or "")
        if target and node.tag == "iframe" and (shown := _IN_VIEWER.search(target)):
            target = resolve(target, unquote(shown[1]))
        if (
            target
            and may_lead_to_pdf(target, text, node)
            and not _is_standing(target, extraction.without_file_notes(text))
        ):
            found.setdefault(address_id(target), target)
            body = body.replace(text, "", 1)
    found.pop(address_id(url), None)
    return next(iter(found.values())) if len(found) == 1 and len(body.encode()) < _MOST_OWN_TEXT else None


class PdfJudge:
    """`pages`: the addresses and texts of the listing's other links."""

    def __init__(self, links: list[PdfLink], pages: dict[str, str], is_headline: Callable[[str], bool]) -> None:
        self._links, self._is_headline = links, is_headline
        self._files = {link.node.attrs.get("href") for link in links}
        self._holders, self._texts = with_holders(link.node for link in links), dict[int, str]()
        self._titles = {tuple(words_in(text)) for text in pages.values() if is_headline(text)}
        self._stems = {_stem_of(url) for url, text in pages.items() if is_headline(text)}

    def verdicts(self) -> list[tuple[Verdict, str]]:
        """With each link's headline."""
        judged = [self._judge(link) for link in self._links]
        folders = [path_of(link.url).rpartition("/")[0] for link in self._links]
        sure = Counter(folder for folder, each in zip(folders, judged, strict=True) if each[0] is Verdict.STORY)
        for at, (verdict, text) in enumerate(judged):
            if verdict is Verdict.UNLIKELY and sure[folders[at]] >= _ALIKE and _is_listed(self._links[at], text):
                judged[at] = Verdict.STORY, text
        return judged

    def _judge(self, link: PdfLink) -> tuple[Verdict, str]:
        text = extraction.without_file_notes(link.text)
        is_file_name = " " not in text and link.text.lower().endswith(".pdf")
        if link.in_menu:
            return Verdict.STANDING, text
        if _is_cited(link.node) and self._tells_a_story(text):
            return Verdict.UNLIKELY, text
        if is_file_name or extraction.is_only_an_offer(text) or not self._tells_a_story(text):
            beside, is_linked = self._headline_beside(link.node)
            if is_linked:
                return Verdict.COPY, text
            is_named = not (is_file_name or extraction.is_only_an_offer(text) or any(map(str.isdigit, text)))
            text = text if is_named else beside or (_spelt_out(text) if is_file_name else text)
        if _is_standing(link.url, text):
            return Verdict.STANDING, text
        if tuple(words_in(text)) in self._titles or _stem_of(link.url) in self._stems:
            return Verdict.COPY, text
        is_in_a_sentence = text[:1].islower() and text[1:2].islower() and not is_file_name
        is_a_story = self._tells_a_story(text) and not is_in_a_sentence
        return Verdict.STORY if is_a_story else Verdict.UNLIKELY, text

    def _text_of(self, node: Node) -> str:
        """Many links may have one large neighbour."""
        if node.mem_id not in self._texts:
            self._texts[node.mem_id] = _text_of(node)
        return self._texts[node.mem_id]

    def _tells_a_story(self, text: str) -> bool:
        text = text[:_LONGEST_HEADLINE]
        is_headline = self._is_headline(text) and not extraction.is_only_an_offer(text)
        return is_headline or bool(_CASE.search(text) or _NUMBERED.search(text))

    def _headline_beside(self, link: Node) -> tuple[str, bool]:
        """In its row or card, and whether that headline links to a web page."""
        nodes = list(self._row_of(link))
        if sum(len(self._text_of(node)) for node in nodes) > _LONGEST_ROW:
            return "", False
        elements = [node for node in nodes if node.is_element_node]
        links = (each for node in elements for each in node.css("a[href]") if each.attrs.get("href") not in self._files)
        linked = list(filter(self._tells_a_story, map(_text_of, links)))
        titles = [_text_of(each) for node in elements for each in node.css(_TITLES)]
        stressed = [_text_of(each) for node in elements for each in node.css("b,strong")]
        texts = sorted(map(_text_of, nodes), key=lambda text: (text.endswith("."), -len(text)))
        for text in map(extraction.without_file_notes, [*titles, *stressed, *texts]):
            if len(text) <= _LONGEST_HEADLINE and self._tells_a_story(text := text.strip(" :|–—-([")):
                return text, any(each in text or text in each for each in linked)
        return titles[0] if titles else "", bool(linked)

    def _row_of(self, link: Node) -> Iterator[Node]:
        """What stands around it, the nearest first, up to the text of the next file."""
        node, has_text = link, False
        for _ in range(_LEVELS):
            if (parent := node.parent) is None or node.tag in ("tr", "article") or (node.tag == "li" and has_text):
                return
            before, is_bounded = self._beside(node, forwards=False)
            after, is_followed = self._beside(node, forwards=True)
            is_shared = is_bounded or parent.tag in ("body", "main") or (is_followed and bool(before))
            if is_shared and has_text and not any(each.tag in _HEADINGS for each in before[:1]):
                return
            own = before if is_shared else before + after
            yield from own
            has_text |= any(len(self._text_of(each)) > 20 for each in own)
            if is_shared or is_followed or any(len(self._text_of(each)) > _LONGEST_ROW for each in own):
                return
            if any(each.is_element_node and each.css_first(_TITLES) for each in own):
                return
            node = parent

    def _beside(self, node: Node, *, forwards: bool) -> tuple[list[Node], bool]:
        """Its siblings with text on one side, and whether another file's row ends them."""
        found: list[Node] = []
        for each in islice(_siblings(node, forwards=forwards), 4 * _SIBLINGS):
            text = self._text_of(each)
            if each.mem_id in self._holders:
                is_in_its_row = node.tag in ("td", "th") or not (found or self._tells_a_story(text))
                if not is_in_its_row:
                    return found, True
            elif each.tag in ("h1", "hr", "nav", "footer") or (
                each.tag in _ROWS and each.tag == node.tag and len(text) > 20
            ):
                return found, True
            elif any(map(str.isalpha, text)):
                found.append(each)
                if not forwards and each.tag in _HEADINGS:
                    return found[::-1], node.parent is not None and node.parent.tag not in _ROWS
        return found, False


def _is_cited(link: Node) -> bool:
    """Whether it stands within a sentence."""
    before, after = ((each.text_content or "") if each else "" for each in (link.prev, link.next))
    before = before[-100:]
    return bool(
        _MID_SENTENCE.search(before)
        or _BREAKS_OFF.search(before)
        or (before[-2:-1].isalpha() and _GOES_ON.match(after))
    )


def _siblings(node: Node, *, forwards: bool) -> Iterator[Node]:
    other: Node | None = node
    while other is not None and (other := other.next if forwards else other.prev) is not None:
        if other.tag not in ("script", "style", "-comment"):
            yield other


def _text_of(node: Node) -> str:
    return tidy((node.text(separator=" ") if node.is_element_node else node.text_content or "")[: 20 * _LONGEST_ROW])


def _stem_of(url: str) -> str:
    """What a page's address and that of its copy have in common."""
    path, _, query = re.sub(r"[?&](?:format|type|output)=pdf\b", "", url).partition("?")
    return re.sub(r"(?:[./]pdf|\.html?|/)$", "", path) + query


def _spelt_out(name: str) -> str:
    return tidy(re.sub(r"[-_+]|\.pdf$", " ", name))


def _is_standing(url: str, text: str) -> bool:
    *folders, name = unquote(path_of(url)).lower().split("/")
    if extraction.is_standing_title(text) or extraction.is_standing_file(text) or named.APPEAL.match(text.lower()):
        return True
    is_named_so = extraction.is_standing_file(_spelt_out(name)) or any(map(named.FORMS.fullmatch, folders))
    return (is_named_so and text.count(" ") < 7) or any(map(named.ADVERTS.fullmatch, folders))


def _is_listed(link: PdfLink, text: str) -> bool:
    """Whether a name that is short for a headline has an item or a heading of a list to itself."""
    holder = link.node.parent
    is_listed = holder is not None and holder.tag in ("li", "td", "h2", "h3", "h4")
    return is_listed and text.count(" ") >= 2 and not (text[0].islower() or extraction.is_only_an_offer(text))
