"""The story's text, less the site's boilerplate, as plain text or as Markdown."""

import re
from itertools import groupby, pairwise

from newsbeat.extraction._boilerplate import boilerplate_among
from newsbeat.extraction._document import Document, Found
from newsbeat.extraction.page._embedded import ENOUGH, EmbeddedStories, json_in
from newsbeat.extraction.page._outline import HEADINGS, Block, Box
from newsbeat.extraction.page._text import key_of, printable
from newsbeat.markup import Node
from newsbeat.markup.numbering import Numbering, list_of
from newsbeat.urls.addresses import absolute, resolve

_STUB = 600  # a page that shows less may hold the rest as data
_NO_PASSAGE = HEADINGS | {"td", "th"}  # these repeat from story to story and still belong to each

_SPECIAL = re.compile(r"[\\`*\[\]<|]|(?<!\w)_|_(?!\w)|&(?=#?\w+;)")
_LOOKS_LIKE_A_MARKER = re.compile(r"^(\d*)((?<=\d)[.)](?= )|(?<!\d)[#>+=~-])")
_EMPHASIS = {"b": "**", "strong": "**", "em": "*", "i": "*"}
_CELLS = ("td", "th")
_HIGHEST_NUMBER = 999_999_999  # of a list item in Markdown
_MOST_COLUMNS = 100  # every row is as wide as the widest, so further cells share the last column


def body(document: Document) -> Found[str] | None:
    blocks = document.text.blocks
    size = sum([block.size for block in blocks])
    if (
        size < _STUB
        and not document.text.is_scrambled
        and (held := _held_as_data(document))
        and sum(map(len, held.value)) > max(ENOUGH * bool(size), 1.5 * size)
    ):
        document.passages = held.value
        boilerplate = boilerplate_among(held.value, document.rules.furniture)
        paragraphs = [text for text in held.value if text not in boilerplate]
        if document.markdown:
            paragraphs = list(map(escape_markdown, paragraphs))
        return Found("\n\n".join(paragraphs), held.source)
    blocks = without_boilerplate(blocks, document)
    return Found(written(blocks, document.text.box, document), "page") if blocks else None


def without_boilerplate(blocks: list[Block], document: Document) -> list[Block]:
    document.passages = [block.text for block in blocks if block.box.tag not in _NO_PASSAGE]
    if boilerplate := boilerplate_among(document.passages, document.rules.furniture):
        ended_in_it = blocks[-1].text in boilerplate
        blocks = [block for block in blocks if block.text not in boilerplate]
        while ended_in_it and blocks and blocks[-1].box.tag in HEADINGS:  # it stood over the boilerplate
            blocks.pop()
    return blocks


def written(blocks: list[Block], around: Box | None, document: Document) -> str:
    return _as_markdown(blocks, around, document.url) if document.markdown else _plain_text(blocks)


def _plain_text(blocks: list[Block]) -> str:
    """A blank line between paragraphs, a line break where the page has one, and " | " between a row's cells."""
    parts = [block.text for block in blocks[:1]]
    for before, block in pairwise(blocks):
        if block.continues and before.index == block.index - 1:
            parts += "\n", block.text
        elif block.box.tag in _CELLS and block.box is not before.box and block.box.parent is before.box.parent:
            parts += " | ", block.text
        else:
            parts += "\n\n", block.text
    return "".join(parts)


def _held_as_data(document: Document) -> Found[list[str]] | None:
    stated = [text for text in document.data.values("articleBody") if isinstance(text, str)]
    reader = EmbeddedStories(key_of(document.meta.title))
    claims = [Found(reader.paragraphs_of(text), "json-ld") for text in stated]
    claims.append(Found(live_updates(document, reader), "json-ld"))
    for script in document.meta.scripts if not claims[0].value else ():
        claims += [Found(reader.story_in(data), "embedded json") for data in json_in(script.text())]
    return max((claim for claim in claims if claim.value), key=lambda claim: sum(map(len, claim.value)), default=None)


def live_updates(document: Document, reader: EmbeddedStories) -> list[str]:
    updates = [update for update in document.data.values("liveBlogUpdate") if isinstance(update, dict)]
    texts = (update.get(key) for update in updates for key in ("headline", "articleBody"))
    return [paragraph for text in texts if isinstance(text, str) for paragraph in reader.paragraphs_of(text)]


def _as_markdown(blocks: list[Block], around: Box | None, url: str) -> str:
    """`around` holds them all. It, and what is outside it, is layout."""
    depth, text, before = around.depth if around else 0, "", None
    markers = _markers(blocks, depth)
    for table, run in groupby(blocks, lambda block: _table_of(block, depth)):
        for piece in [list(run)] if table else ([block] for block in run):
            block = piece[0]
            lines = _table(piece, url) if table else _lines(block, url)
            first, rest = _prefixes(block, depth, before, markers)
            if before is not None:
                text += _gap(before, block, depth, markers)
            text += "\n".join((rest if number else first) + line for number, line in enumerate(lines))
            before = piece[-1]
    return text


def escape_markdown(text: str) -> str:
    return _LOOKS_LIKE_A_MARKER.sub(r"\1\\\2", _SPECIAL.sub(r"\\\g<0>", text))


def _containers(block: Block, depth: int) -> list[Box]:
    """The list items and quotes around it, outermost first."""
    return [box for box in block.box.lineage() if box.depth > depth and box.tag in ("li", "blockquote")][::-1]


def _prefixes(block: Block, depth: int, before: Block | None, markers: dict[Box, str]) -> tuple[str, str]:
    """What stands before its first line, and before its others."""
    first = rest = ""
    for box in _containers(block, depth):
        marker = markers.get(box, "> ")
        indent = marker if box.tag == "blockquote" else " " * len(marker)
        first, rest = first + (indent if before and box.holds(before.index) else marker), rest + indent
    return first, rest


def _markers(blocks: list[Block], depth: int) -> dict[Box, str]:
    """Of each list item. Markdown counts upwards from a list's first number, whatever the others say.

    So where the page's numbers do otherwise, the mark after the number changes, which begins a new list.
    """
    numbering, markers, latest = Numbering(), dict[Box, str](), dict[int, tuple[int, str]]()
    for item in dict.fromkeys(box for block in blocks for box in _containers(block, depth) if box.tag == "li"):
        if (number := numbering.number_of(item.node)) is None or not 0 <= number <= _HIGHEST_NUMBER:
            markers[item] = "- "
            continue
        key = (list_of(item.node) or item.node).mem_id
        before, mark = latest.get(key, (number - 1, "."))
        mark = mark if number == before + 1 else ")" if mark == "." else "."
        markers[item], latest[key] = f"{number}{mark} ", (number, mark)
    return markers


def _gap(before: Block, block: Block, depth: int, markers: dict[Box, str]) -> str:
    if block.continues and before.index == block.index - 1:
        return " " if block.box.tag in HEADINGS else "\\\n"
    mine, theirs = _containers(block, depth), _containers(before, depth)
    if mine and theirs and mine[-1].tag == "li" and mine[-1] not in theirs and mine[0].parent is theirs[0].parent:
        opens_a_list = not any(box.parent is mine[-1].parent for box in theirs)
        if not opens_a_list or markers[mine[-1]] in ("- ", "1. "):  # no other may begin right under a line of text
            return "\n"
    shared = [box for box in mine if box.holds(before.index)]
    return "\n" + "".join("> " if box.tag == "blockquote" else "  " for box in shared).rstrip() + "\n"


def _lines(block: Block, url: str) -> list[str]:
    tag = block.box.tag
    if tag == "pre":
        fence = "`" * max([3, *(len(run) + 1 for run in re.findall("`+", block.text))])
        return [fence, *block.text.split("\n"), fence]
    opens_heading = tag in HEADINGS and not block.continues
    return [f"{'#' * max(2, int(tag[1]))} {_inline(block, url)}" if opens_heading else _inline(block, url)]


def _inline(block: Block, url: str) -> str:
    if block.marked_up is None:
        return escape_markdown(block.text)
    pieces, spans = [_SPECIAL.sub(r"\\\g<0>", piece) for piece in block.marked_up[0]], block.marked_up[1]
    for _, start, end, node in sorted(spans, key=lambda span: span[2] - span[1]):  # the innermost first
        inner = "".join(pieces[start:end])
        if words := inner.strip():
            pieces[start:end] = [inner.replace(words, _marked(words, node, url), 1), *[""] * (end - start - 1)]
    line = printable(" ".join("".join(pieces).split())).replace("![", r"\![")  # or the link would be an image
    return _LOOKS_LIKE_A_MARKER.sub(r"\1\\\2", line)


def _marked(words: str, node: Node, url: str) -> str:
    if mark := _EMPHASIS.get(node.tag or ""):
        return f"{mark}{words}{mark}"
    href = node.attrs.get("href") or "#"
    target = None if href.startswith("#") else resolve(url, href) if url else absolute(href)
    return f"[{words}]({target.replace('(', '%28').replace(')', '%29')})" if target else words


def _table_of(block: Block, depth: int) -> Box | None:
    """The table of data that it is a cell of. A table whose cells hold paragraphs is layout."""
    cell = block.box if block.box.tag in _CELLS else block.box.parent
    if cell is None or cell.tag not in _CELLS or cell.depth <= depth or cell.end - cell.start > 2:
        return None
    return next((box for box in cell.lineage() if box.tag == "table"), None)


def _table(blocks: list[Block], url: str) -> list[str]:
    rows: dict[Box | None, dict[int, list[str]]] = {}
    columns: dict[int, int] = {}
    for block in blocks:
        cell = next(box for box in block.box.lineage() if box.tag in _CELLS)
        row = rows.setdefault(cell.parent, {})
        if cell.node.mem_id not in columns:
            columns.update(_columns_beside(cell.node))
        column = min(columns[cell.node.mem_id], _MOST_COLUMNS - 1)
        row.setdefault(column, []).append(_inline(block, url))
    width = max(max(row) for row in rows.values()) + 1
    lines = [
        "| " + " | ".join(" ".join(row.get(column, ())).strip() for column in range(width)) + " |"
        for row in rows.values()
    ]
    return [lines[0], "|" + " --- |" * width, *lines[1:]]


def _columns_beside(cell: Node) -> dict[int, int]:
    """The column of each cell in its row. Empty cells count too, though they have no block."""
    cells = (node for node in (cell.parent or cell).iter() if node.tag in _CELLS)
    return {node.mem_id: column for column, node in enumerate(cells)}
