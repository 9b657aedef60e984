"""One place that names writers, and what its position says for it."""

from typing import NamedTuple

from newsbeat.extraction._document import Document
from newsbeat.extraction.fields.bylines._labels import ends_in_other_credit
from newsbeat.extraction.fields.bylines._pieces import Byline
from newsbeat.extraction.page import _hints as hint
from newsbeat.extraction.page._nearby import AT_THE_END, FAR_ABOVE
from newsbeat.extraction.page._outline import Block, Outline

_NEVER_THE_AUTHOR = hint.CAPTION | hint.COMMENTS | hint.CONSENT
_ELSEWHERE = hint.COMMENTS | hint.CONSENT | hint.MENU | hint.RELATED
_OF_A_BYLINE = hint.AUTHOR | hint.BIO | hint.FOOTER | hint.META | hint.DATE
LONGEST_LINE = 160
_ABOVE, _BELOW, _INTO, _AFTER = 6, 30, 3, 16  # blocks: around the headline, into the text, and after it


class Mention(NamedTuple):
    names: list[str]
    source: str
    evidence: dict[str, float]


def mention_of(byline: Byline, rank: int | None, kind: str) -> Mention:
    evidence = {kind: 1.0} | place_of(rank)
    if byline.first.leads_to_a_profile:
        evidence["profile_link"] = 1
    return Mention(byline.names, "page", evidence)


def place_of(rank: int | None) -> dict[str, float]:
    if rank is None or rank >= FAR_ABOVE:
        return {}
    return {"near_headline": 6 / (5 + max(rank, 1))} if rank < AT_THE_END else {"near_end": 6 / (6 + rank - AT_THE_END)}


def rank_of(line: Block, document: Document) -> int | None:
    """As `Nearby.distance`, which is worth asking only of a line that looks like a byline."""
    return document.nearby.distance(line.index, line.box)


def lines_at_the_top(document: Document) -> list[Block]:
    """The short lines from just above the headline to the first of the text."""
    nearby, blocks = document.nearby, document.outline.blocks
    middle = min(nearby.start + _INTO, nearby.top + _BELOW)
    lines = blocks[max(0, nearby.top - _ABOVE) : middle] + blocks[max(middle, nearby.start - _ABOVE) : nearby.start + 1]
    headline, around = document.headline.block, document.text.survey.around
    return [
        line
        for line in lines
        if line.size <= LONGEST_LINE and line is not headline and not _is_no_byline(around[line.box])
    ]


def lines_at_the_end(document: Document) -> list[Block]:
    nearby, blocks, box = document.nearby, document.outline.blocks, document.text.box
    first = max(nearby.start + _INTO, nearby.end - 2)
    after = max(first + _AFTER, box.end - 2 if box else 0)
    lines = blocks[first : first + _AFTER] + blocks[after : (box.end if box else 0) + _AFTER]
    around = document.text.survey.around
    return [line for line in lines if line.size <= LONGEST_LINE and not _is_clutter(around[line.box])]


def _is_no_byline(hints: int) -> bool:
    return bool(hints & hint.CAPTION or (hints & _ELSEWHERE and not hints & _OF_A_BYLINE))


def _is_clutter(hints: int) -> bool:
    """An author's box may be called a card or a sidebar too."""
    return bool(hints & _NEVER_THE_AUTHOR or (hints & hint.CLUTTER and not hints & _OF_A_BYLINE))


def is_other_credit(name: str, line: Block, outline: Outline) -> bool:
    """Whether a label before it names an editor or a photographer. In a table, the label has a line of its own."""
    before, found, _ = line.text.partition(name or "\n")
    before = before or (outline.blocks[line.index - 1].text if line.index else "")
    return bool(found and ends_in_other_credit(before[-40:]))
