"""Reads a story's text from its entry in a feed, or from its place on a page that holds several."""

import re
from dataclasses import replace
from html import escape
from typing import NamedTuple
from urllib.parse import unquote

from newsbeat.extraction._document import Document
from newsbeat.extraction._rules import Rules
from newsbeat.extraction.fields._body import without_boilerplate, written
from newsbeat.extraction.fields._links_and_images import hrefs_in, in_entry
from newsbeat.extraction.fields._partial import breaks_off
from newsbeat.extraction.page import _hints as hint
from newsbeat.extraction.page._frame import near_lineage
from newsbeat.extraction.page._outline import HEADINGS, Block
from newsbeat.extraction.page._text import key_of, size_of
from newsbeat.markup import Node, Tree, parse
from newsbeat.records import BodyLink, Entry, Page, Picture
from newsbeat.urls.addresses import address_id, resolve

_MARKUP = re.compile(r"<(?:p|br|div|li|h[1-6]|table|blockquote|pre)\b", re.I).search
_READ_ON = re.compile(
    r"(?:^|(?<=[.!?…\]。]))\s*[\[(]?(?:(?:click here to )?(?:continue|keep) reading|"
    r"read (?:the )?(?:more|on|full|rest)|weiterlesen|(?:mehr|more|leer más)(?=\W*$)|lire la suite|"
    r"(?:seguir|sigue) leyendo|"
    r"leia mais|continua a leggere|leggi (?:tutto|di più)|lees (?:verder|meer)|läs mer|czytaj (?:więcej|dalej)|"
    r"читать (?:далее|дальше|полностью)|подробнее|devamını oku|続きを読む|阅读全文|閱讀全文)[^\n]{0,200}$",
    re.I,
)
_FOR_SUBSCRIBERS = re.compile(r"(?:for|to) (?:paid |paying )(?:subscribers|members)|subscribers only", re.I).search
_NOT_TEXT = hint.SHARE | hint.HIDDEN | hint.RELATED
_MOST_ENDINGS = 4  # lines; each costs a look at all the links of its element
_LONGEST_CREDIT = 300  # letters in a last line that links to the story
_SUMMARY = 600  # letters; a longer text of several paragraphs is no summary, whatever the feed calls it


class EntryText(NamedTuple):
    body: str
    passages: list[str]
    is_cut: bool  # it is seen to break off
    is_whole: bool  # it is not, and is no summary either
    links: list[BodyLink]
    images: list[Picture]
    summary: str | None = None


def read_entry(page: Page, rules: Rules, *, markdown: bool) -> EntryText | None:
    """None if the entry has no text but its title. Raises MarkupError."""
    if (entry := page.entry) is None:
        return None
    rules = replace(rules, fields={}, learnt=())  # they are for the site's pages
    content = _read(entry.content, page, entry, rules, markdown=markdown)
    summary = _read(entry.summary, page, entry, rules, markdown=markdown and not content)
    if content is None or (summary and len(summary.body) > len(content.body)):
        return summary
    if summary and list(map(key_of, summary.passages)) == list(map(key_of, content.passages)):
        return content
    brief = summary.body if summary and not summary.is_whole else None
    return content._replace(is_whole=not content.is_cut, summary=brief)


def _read(html: str, page: Page, entry: Entry, rules: Rules, *, markdown: bool) -> EntryText | None:
    if not html:
        return None
    marked_up = html if _MARKUP(html) else "".join(f"<p>{each}</p>" for each in re.split(r"\n\s*\n", html))
    tree = parse(f"<body><article>{marked_up}".encode(errors="replace"))
    document = Document(tree, page.url, page.fetched, entry, rules, markdown=markdown)
    blocks = [block for block in document.outline.blocks if _is_text(block)]
    if blocks and key_of(blocks[0].text) == key_of(entry.text):
        del blocks[0]
    anchors = {block: hrefs_in([block]) for block in blocks}  # before the last one loses its markup with its ending
    is_cut = _take_off_ending(blocks, document, entry)
    if not (blocks := without_boilerplate(blocks, document)):
        return None
    is_long = len(blocks) > 1 and sum(block.size for block in blocks) > _SUMMARY
    body = written(blocks, None, document)
    links, images = in_entry(
        blocks, [each for block in blocks for each in anchors[block] if each[1] in block.text], document
    )
    return EntryText(body, document.passages, is_cut, is_long and not is_cut, links, images)


def _is_text(block: Block) -> bool:
    boxes = list(block.box.lineage())
    is_caption = any(box.tag == "figcaption" or "caption" in box.names for box in boxes)
    return not (is_caption or block.hints & _NOT_TEXT or any(box.hints & _NOT_TEXT for box in boxes))


def _take_off_ending(blocks: list[Block], document: Document, entry: Entry) -> bool:
    """Takes off "Read more" and "This appeared first on". True if the text is seen to break off."""
    is_cut = False
    for last in blocks[: -_MOST_ENDINGS - 1 : -1]:
        if offer := _READ_ON.search(last.text, max(0, len(last.text) - _LONGEST_CREDIT)):
            is_cut |= _links_to_itself(last, document) or len(offer[0]) < 30
            if is_cut and offer.start():
                last.text, last.marked_up = last.text[: offer.start()], None
                return True
        is_credit = len(blocks) > 1 and last.size < _LONGEST_CREDIT and _is_a_credit(last, document, entry)
        if not ((offer and is_cut) or is_credit):
            return is_cut or bool(breaks_off(last.text[-4:]) or (last.size < 200 and _FOR_SUBSCRIBERS(last.text)))
        blocks.pop()
    return is_cut


def _is_a_credit(block: Block, document: Document, entry: Entry) -> bool:
    names_it = bool(entry.text) and key_of(entry.text) in key_of(block.text)
    return (names_it or block.linked > 0.8) and _links_to_itself(block, document)


def _links_to_itself(block: Block, document: Document) -> bool:
    hrefs = (link.attrs.get("href") or "" for link in block.box.node.css("a[href]")[-5:]) if document.url else ()
    return any((url := resolve(document.url, href)) and address_id(url) == address_id(document.url) for href in hrefs)


def section_at(tree: Tree, fragment: str, title: str) -> bytes | None:
    """A page of its own for the story that begins at an anchor, and ends where the next one of its kind begins."""
    names = (fragment, unquote(fragment))
    anchors = (each for each in tree.css("[id],a[name]") if (each.id or each.attributes.get("name")) in names)
    if (start := next(anchors, None)) is None:
        return None
    # An anchor may be empty, or be the heading, or stand in a header with the date.
    for node in near_lineage(start)[:4]:
        if node.tag in ("body", "main"):
            break
        run = [node] if _has_prose(node) else [node, *_following(node)]
        if any(map(_has_prose, run)):
            language = escape((tree.root and tree.root.attrs.get("lang")) or "")
            head = f'<!DOCTYPE html><html lang="{language}"><head><title>{escape(title)}</title></head>'
            return f"{head}<body><article>{''.join(each.html or '' for each in run)}".encode(errors="replace")
    return None


def _has_prose(node: Node) -> bool:
    if node.tag in HEADINGS or node.tag == "header":
        return False
    headings = node.css(",".join(HEADINGS)) if node.is_element_node else []
    return size_of(node.text(strip=True)) - sum(size_of(each.text(strip=True)) for each in headings[:10]) > 60


def _following(start: Node) -> list[Node]:
    """Up to the next anchor like it, or the next heading of the rank of its own."""
    run, node, rank = list[Node](), start.next, start.tag if start.tag in HEADINGS else None
    while node is not None:
        if node.tag in HEADINGS and rank is None and not any(map(_has_prose, run)):
            rank = node.tag
        elif (node.tag in HEADINGS and (node.tag or "") <= (rank or "h2")) or (
            node.tag == start.tag and start.tag not in HEADINGS and (node.id or "name" in node.attributes)
        ):
            break
        run.append(node)
        node = node.next
    return run
