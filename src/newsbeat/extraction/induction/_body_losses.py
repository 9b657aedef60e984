"""Finds the text that a known story has lost in a new layout, and any that it has gained and is not its own."""

from collections.abc import Iterable, Sequence
from functools import cached_property
from itertools import pairwise

from newsbeat.extraction.induction._reference_pages import ReferencePage
from newsbeat.extraction.induction._scoring import is_slightly_different
from newsbeat.extraction.induction._search import Evidence
from newsbeat.extraction.page import _hints as hint
from newsbeat.extraction.page._outline import HEADINGS, Block, Box
from newsbeat.extraction.page._text import key_of
from newsbeat.text.minhash import words_in

_MUCH = 0.1  # of a text
_REWORDED = 0.5  # the share of a line's pairs of words that a rewording keeps
_LINKED = 0.5  # the share of a teaser's line that is in links
_LEAST = 3  # stories, before a line that they share is the site's
_PROSE = 100  # letters
_NEVER_TEXT = hint.COMMENTS | hint.CAPTION | hint.BIO | hint.SHARE
_STRUCTURE = HEADINGS | frozenset("p ul ol li blockquote pre table thead tbody tr th td dl dt dd".split())


class BodyComparison:
    def __init__(self, reference: ReferencePage, known: Sequence[ReferencePage], evidence: Evidence) -> None:
        """`known` are all the reference pages with a text, this one too."""
        self._reference, self._evidence = reference, evidence
        self._others = [each for each in known if each is not reference]
        self._old, self._new = (_lines(each.body, reference.strays) for each in (reference.known, reference.today))
        self._is_slight = is_slightly_different(reference, evidence.notices)

    def lost_line(self) -> str | None:
        """The first of them, if much is lost. A line that was reworded is not, nor one that was never the story's."""
        if self._is_slight:
            return None
        changed = _unmatched(self._old, self._new)
        lost = [line for key, line in changed.items() if not (self._was_on_every_story(key) or self._was_stray(key))]
        return lost[0] if sum(map(len, lost)) > _MUCH * sum(map(len, self._old.values())) else None

    def foreign_line(self) -> str | None:
        """The first of them, if there is much. What every page has now is left to be learnt as boilerplate."""
        if self._is_slight:
            return None
        added = _unmatched(self._new, self._old)
        foreign = [line for key, line in added.items() if key not in self._evidence.notices and not self._is_own(key)]
        return foreign[0] if sum(map(len, foreign)) > _MUCH * sum(map(len, self._new.values())) else None

    def has_only_grown(self) -> bool:
        """By paragraphs that nothing sets apart from the others, though the old page may have had them elsewhere."""
        if _unmatched(self._old, self._new) or not (added := _unmatched(self._new, self._old)):
            return False
        markup = {(block.box.parent, block.box.tag, block.box.names) for block in self._kept}
        blocks = [self._blocks.get(key) for key in added if key not in self._evidence.notices and self._is_own(key)]
        return len(blocks) == len(added) and all(
            each
            and each.size > _PROSE
            and not each.linked
            and (each.box.parent, each.box.tag, each.box.names) in markup
            for each in blocks
        )

    def _was_stray(self, key: str) -> bool:
        """On the old page it was a comment, a caption or a note on the author, beside a text that is still there."""
        if (block := self._old_blocks.get(key)) is None or not self._around_old_text:
            return False
        apart = (box for box in block.box.lineage() if box not in self._around_old_text)
        return any(box.hints & _NEVER_TEXT for box in apart)

    @cached_property
    def _old_blocks(self) -> dict[str, Block]:
        return {key_of(block.text): block for block in reversed(self._reference.before.outline.blocks)}

    @cached_property
    def _around_old_text(self) -> set[Box]:
        kept = (self._old.keys() - _unmatched(self._old, self._new).keys()) & self._old_blocks.keys()
        return {box for key in kept for box in self._old_blocks[key].box.lineage()}

    def _was_on_every_story(self, key: str) -> bool:
        return len(self._others) + 1 >= _LEAST and all(key in each.text for each in self._others)

    def _is_own(self, key: str) -> bool:
        """Whether a new line stands among the story's, or is marked up as they are, and is no other story's."""
        if key in self._in_other_stories:
            return False
        if (block := self._blocks.get(key)) is None or not self._kept:  # the page's data has it, or has all of it
            return True
        if block.linked > _LINKED or self._reference.now.comments.hold(block.box.node):
            return False
        first, last = self._kept[0].index, self._kept[-1].index
        if any(box.hints & hint.CLUTTER for box in block.box.lineage() if box not in self._around_kept):
            return False
        if first < block.index < last:
            return True
        between = self._reference.now.outline.blocks[last + 1 : block.index + 1]
        return not any(each.box.tag == "h1" for each in between) and self._markup_of(block) in self._kept_markup

    @cached_property
    def _blocks(self) -> dict[str, Block]:
        return {key_of(block.text): block for block in reversed(self._reference.now.outline.blocks)}

    @cached_property
    def _kept(self) -> list[Block]:
        """Today's lines that the story had, in some wording."""
        keys = self._new.keys() - _unmatched(self._new, self._old).keys()
        return sorted((self._blocks[key] for key in keys if key in self._blocks), key=lambda block: block.index)

    @cached_property
    def _around_kept(self) -> set[Box]:
        return {box for block in self._kept for box in block.box.lineage()}

    @cached_property
    def _kept_markup(self) -> set[object]:
        return set(map(self._markup_of, self._kept))

    def _markup_of(self, block: Block) -> object:
        """Its <article>, and the first element around it that is no plain part of a text, or that element's kind."""
        boxes = block.box.lineage()
        holder = next((box for box in boxes if box.tag not in _STRUCTURE or box.names not in self._kept_names), None)
        kind = (holder.tag, holder.names) if holder and holder.names else holder
        return block.box.closest("article"), kind

    @cached_property
    def _kept_names(self) -> set[str]:
        return {"", *(block.box.names for block in self._kept)}

    @cached_property
    def _in_other_stories(self) -> set[str]:
        past = (each.body for each in self._evidence.past if each.url != self._reference.known.url)
        return {key for body in (*past, *(each.today.body for each in self._others)) for key in _lines(body)}


def _lines(body: str | None, left_out: Iterable[str] = ()) -> dict[str, str]:
    """By their keys."""
    lines = {key_of(line): line for line in (body or "").split("\n")}
    return {key: line for key, line in lines.items() if key and key not in left_out}


def _unmatched(lines: dict[str, str], others: dict[str, str]) -> dict[str, str]:
    """The lines that the other text has in no wording."""
    whole, own = "".join(others), "".join(lines)
    changed = {pair for key, line in others.items() if key not in own for pair in _pairs(line)}
    return {
        key: line
        for key, line in lines.items()
        if key not in whole and len((pairs := _pairs(line)) & changed) <= _REWORDED * len(pairs)
    }


def _pairs(line: str) -> set[tuple[bytes, bytes]]:
    return set(pairwise(words_in(line)))
