"""The story's text."""

from newsbeat.extraction._document import Document, Found
from newsbeat.extraction._embedded import ENOUGH, Stories, json_in
from newsbeat.extraction._markdown import as_markdown, escaped
from newsbeat.extraction._outline import HEADINGS, Block, Box
from newsbeat.extraction._template import boilerplate_among
from newsbeat.extraction._text import key_of

_STUB = 600  # a page that shows less may hold the rest as data
_NO_PASSAGE = HEADINGS | {"td", "th"}  # these repeat from story to story and still belong to each


def body(document: Document) -> Found[str] | None:
    blocks = document.text.blocks
    size = sum(block.size for block in blocks)
    if (
        size < _STUB
        and (held := _held_as_data(document))
        and sum(map(len, held.value)) > max(ENOUGH * bool(size), 1.5 * size)
    ):
        document.passages = held.value
        furniture = boilerplate_among(held.value, document.rules.furniture)
        paragraphs = [text for text in held.value if text not in furniture]
        if document.markdown:
            paragraphs = list(map(escaped, paragraphs))
        return Found("\n\n".join(paragraphs), held.source)
    blocks = without_boilerplate(blocks, document)
    return Found(written(blocks, document.text.box, document), "page") if blocks else None


def without_boilerplate(blocks: list[Block], document: Document) -> list[Block]:
    document.passages = [block.text for block in blocks if block.box.tag not in _NO_PASSAGE]
    if furniture := boilerplate_among(document.passages, document.rules.furniture):
        blocks = [block for block in blocks if block.text not in furniture]
        while blocks and blocks[-1].box.tag in HEADINGS:  # it stood over the furniture
            blocks.pop()
    return blocks


def written(blocks: list[Block], around: Box | None, document: Document) -> str:
    return as_markdown(blocks, around, document.url) if document.markdown else _plain_text(blocks)


def _plain_text(blocks: list[Block]) -> str:
    """A blank line between paragraphs, a line break where the page has one, and " | " between a row's cells."""
    parts: list[str] = []
    for before, block in zip([None, *blocks], blocks, strict=False):
        if before is not None:
            box = block.box
            if block.continues and before.index == block.index - 1:
                parts.append("\n")
            elif box.tag in ("td", "th") and box is not before.box and box.parent is before.box.parent:
                parts.append(" | ")
            else:
                parts.append("\n\n")
        parts.append(block.text)
    return "".join(parts)


def _held_as_data(document: Document) -> Found[list[str]] | None:
    stated = [text for text in document.data.values("articleBody") if isinstance(text, str)]
    reader = Stories(key_of(document.meta.title))
    claims = [Found(reader.paragraphs_of(text), "json-ld") for text in stated]
    claims.append(Found(_live_updates(document, reader), "json-ld"))
    for script in document.meta.scripts if not claims[0].value else ():
        claims += [Found(reader.story_in(data), "embedded json") for data in json_in(script.text())]
    return max((claim for claim in claims if claim.value), key=lambda claim: sum(map(len, claim.value)), default=None)


def _live_updates(document: Document, reader: Stories) -> list[str]:
    updates = [update for update in document.data.values("liveBlogUpdate") if isinstance(update, dict)]
    texts = (update.get(key) for update in updates for key in ("headline", "articleBody"))
    return [paragraph for text in texts if isinstance(text, str) for paragraph in reader.paragraphs_of(text)]
