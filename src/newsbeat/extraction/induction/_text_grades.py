"""Compares a text that was read now with the known one, which is itself an extractor's and may have its faults."""

from collections.abc import Set
from dataclasses import dataclass

from newsbeat.extraction._outline import HEADINGS, Block, Box
from newsbeat.extraction._text import key_of
from newsbeat.extraction.induction._witness import ReferencePage

_MOST = 0.9
_SCRAPS = 0.02
_PARTS_OF_A_TEXT = HEADINGS | frozenset("p ul ol li blockquote pre table thead tbody tr th td dl dt dd".split())


@dataclass(frozen=True, slots=True)
class Difference:
    """Lines are given by their keys."""

    known: list[str]
    read: list[str]
    missing: list[str]
    added: list[str]

    @property
    def is_none(self) -> bool:
        return "".join(self.known) == "".join(self.read)

    @property
    def is_slight(self) -> bool:
        return _size(self.missing) <= (1 - _MOST) * _size(self.known) and _size(self.added) <= (1 - _MOST) * _size(
            self.read
        )


def difference(value: str, reference: ReferencePage, notices: Set[str]) -> Difference:
    """`notices` are the lines that every page has now. They do not count as added: they will be learnt as furniture."""
    known, spare = reference.text, reference.strays
    read = [key for line in value.split("\n") if (key := key_of(line)) and key not in spare]
    whole_known, whole_read = "".join(known), "".join(read)
    missing = [key for key in known if key not in whole_read]
    return Difference(known, read, missing, [key for key in read if key not in whole_known and key not in notices])


def is_harmless(found: Difference, reference: ReferencePage) -> bool:
    """Whether it lies in the standfirst, in scraps that the old page had too, or in an edit."""
    if not is_on_the_page(reference, share=1):
        return found.is_slight
    missing = [key for key in found.missing if key != found.known[0] or reference.known.summary is None]
    added = [key for key in found.added if key != found.read[0] or len(key) < len(found.known[0]) / 4]
    old = all(map(reference.before.shows, found.added))
    return old and max(_size(missing), _size(added)) <= _SCRAPS * _size(found.known)


def has_grown(reference: ReferencePage) -> bool:
    """Whether today's text is the known one and new lines that are marked up as an editor would add them."""
    found = difference(reference.today.body or "", reference, frozenset())
    if found.missing or not found.added or any(map(reference.before.shows, found.added)):
        return False
    blocks = {key_of(block.text): block for block in reference.now.outline.blocks}
    own = [blocks[key].box for key in found.known if key in blocks]
    holders, names = {box.parent for box in own}, {"", *(box.names for box in own)}
    written = "".join(key for key, block in blocks.items() if _holder_of(block, names) in holders and not block.linked)
    return all(key in written for key in found.added)


def _holder_of(block: Block, names: Set[str]) -> Box | None:
    """The first box around it that is no heading, list, quotation or table with one of these class names."""
    return next((box for box in block.box.lineage() if box.tag not in _PARTS_OF_A_TEXT or box.names not in names), None)


def is_on_the_page(reference: ReferencePage, share: float = _MOST) -> bool:
    return _size(list(filter(reference.now.shows, reference.text))) >= share * _size(reference.text)


def _size(keys: list[str]) -> int:
    return sum(map(len, keys))
