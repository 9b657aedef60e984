"""What changed between two texts, word by word."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from difflib import SequenceMatcher
from enum import StrEnum
from itertools import groupby

from newsbeat.text.unspaced import UNSPACED

# A token carries the space after it, or spaces would be the commonest match.
_TOKEN = re.compile(rf"(?:[{UNSPACED}]|[^\W{UNSPACED}]+(?:['’.,-][^\W{UNSPACED}]+)*|\S)\s*|\s+")
_MOST_WORK = 4_000_000  # the product of two passages' tokens; beyond it, one simply replaces the other
_LEAST_ALIKE = 0.3  # below it, words in common are chance


class Mark(StrEnum):
    SAME = "same"
    REMOVED = "removed"
    ADDED = "added"


@dataclass(frozen=True, slots=True)
class Piece:
    mark: Mark
    text: str


def word_diff(old: str, new: str) -> list[Piece]:
    """Without the added pieces they make up `old`, and without the removed ones `new`."""
    pieces = (piece for piece in _by_paragraphs(old, new) if piece.text)
    return [Piece(mark, "".join(each.text for each in run)) for mark, run in groupby(pieces, lambda each: each.mark)]


def _by_paragraphs(old: str, new: str) -> Iterator[Piece]:
    before, after = (re.findall(r"[^\n]+|\n+", text) for text in (old, new))
    matcher = SequenceMatcher(str.isspace, before, after, autojunk=False)
    for kind, a, a_end, b, b_end in matcher.get_opcodes():
        gone, come = "".join(before[a:a_end]), "".join(after[b:b_end])
        yield from [Piece(Mark.SAME, gone)] if kind == "equal" else _by_words(gone, come)


def _by_words(old: str, new: str) -> Iterator[Piece]:
    before, after = _TOKEN.findall(old), _TOKEN.findall(new)
    matcher = SequenceMatcher(None, [word.strip() for word in before], [word.strip() for word in after], autojunk=False)
    if len(before) * len(after) > _MOST_WORK or _shared(matcher) < _LEAST_ALIKE * min(len(before), len(after)):
        yield from _replaced(old, new)
        return
    for kind, a, a_end, b, b_end in matcher.get_opcodes():
        if kind != "equal":
            yield from _replaced("".join(before[a:a_end]), "".join(after[b:b_end]))
            continue
        for one, other in zip(before[a:a_end], after[b:b_end], strict=True):
            word = one.rstrip()
            yield Piece(Mark.SAME, word)
            yield from _replaced(one[len(word) :], other[len(word) :])


def _shared(matcher: "SequenceMatcher[str]") -> int:
    return sum(block.size for block in matcher.get_matching_blocks())


def _replaced(old: str, new: str) -> list[Piece]:
    space = old[len(old.rstrip()) :]
    if space != new[len(new.rstrip()) :]:
        space = ""
    gone, come = old.removesuffix(space), new.removesuffix(space)
    return [Piece(Mark.REMOVED, gone), Piece(Mark.ADDED, come), Piece(Mark.SAME, space)]
