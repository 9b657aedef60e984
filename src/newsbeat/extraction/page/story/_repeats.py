"""Text that a page shows twice: a pull quote, or a copy of its paragraphs for another width of screen."""

from newsbeat.extraction.page._frame import PARAGRAPH
from newsbeat.extraction.page._outline import Block
from newsbeat.extraction.page._survey import holder_of

_SHORTEST_QUOTE, _LONGEST_QUOTE = 30, 400
_MOST_QUOTES = 20
_REPEAT_BY_NATURE = ("li", "td", "th", "pre")
_AROUND_A_QUOTE = " \"'“”„‘’«»‹›「」.,…"


def without_repeats(blocks: list[Block]) -> list[Block]:
    repeats = _pull_quotes(blocks)
    if len({block.text for block in blocks}) < len(blocks):
        repeats |= _copies([block for block in blocks if block not in repeats])
    return [block for block in blocks if block not in repeats] if repeats else blocks


def _copies(blocks: list[Block]) -> set[Block]:
    """A short line is a copy only beside a long one, and a refrain in the same element is none."""
    first: dict[str, Block] = {}
    copies: set[Block] = set()
    run: list[Block] = []
    is_copied = False
    for block in blocks:
        if (original := first.setdefault(block.text, block)) is block:
            run, is_copied = [], False
            continue
        run.append(block)
        if block.size >= PARAGRAPH and block.box.tag not in _REPEAT_BY_NATURE:
            is_copied = is_copied or holder_of(original.box) is not holder_of(block.box)
        if is_copied:
            copies.update(run)
            run = []
    return copies


def _pull_quotes(blocks: list[Block]) -> set[Block]:
    boxes = [block.box.parent if block.box.tag == "p" else block.box for block in blocks]
    quoting = {box for box in set(boxes) if box and (box.tag == "blockquote" or "uote" in box.names)}
    if not quoting:
        return set()
    inside = [block for block, box in zip(blocks, boxes, strict=True) if box in quoting]
    quotes = [block for block in inside if _SHORTEST_QUOTE < block.size < _LONGEST_QUOTE]
    quoted = set(quotes)
    text = "\n".join([block.text for block in blocks if block not in quoted])
    return {quote for quote in quotes[:_MOST_QUOTES] if quote.text.strip(_AROUND_A_QUOTE)[1:] in text}
