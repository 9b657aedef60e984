"""What the publisher changed from one revision to the next."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import groupby, pairwise

from newsbeat.archive import incomparable
from newsbeat.records import Article
from newsbeat.text.word_diff import Mark, Piece, word_diff

_IN_WORDS = ("title", "authors", "topics", "body")
_WHOLE = ("published", "modified", "url")

Passage = list[Piece] | int  # a changed paragraph, or a number of unchanged ones


@dataclass(frozen=True, slots=True)
class Edit:
    old: Article
    new: Article
    fields: dict[str, list[Passage]]
    left_out: list[str]  # fields that were read under different rules


def edits_of(revisions: Sequence[Article]) -> list[Edit]:
    """The latest first."""
    return [_edit(old, new) for old, new in pairwise(revisions)][::-1]


def _edit(old: Article, new: Article) -> Edit:
    changes, left_out = {}, incomparable(old, new, (*_IN_WORDS, *_WHOLE))
    for name in (*_IN_WORDS, *_WHOLE):
        before, after = _text(getattr(old, name)), _text(getattr(new, name))
        if before != after and name not in left_out:
            whole = [Piece(Mark.REMOVED, before), Piece(Mark.ADDED, after)]
            changes[name] = _folded(_paragraphs(whole if name in _WHOLE else word_diff(before, after)))
    return Edit(old, new, changes, left_out)


def _text(value: str | list[str] | None) -> str:
    return ", ".join(value) if isinstance(value, list) else value or ""


def _paragraphs(pieces: list[Piece]) -> list[list[Piece]]:
    paragraphs: list[list[Piece]] = [[]]
    for piece in pieces:
        for at, text in enumerate(piece.text.split("\n")):
            if at:
                paragraphs.append([])
            if text:
                paragraphs[-1].append(Piece(piece.mark, text))
    return list(filter(None, paragraphs))


def _folded(paragraphs: list[list[Piece]]) -> list[Passage]:
    passages: list[Passage] = []
    for same, run in groupby(paragraphs, lambda pieces: all(each.mark is Mark.SAME for each in pieces)):
        members = list(run)
        passages += [len(members)] if same else members
    return passages
