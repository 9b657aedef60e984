"""How alike two texts are, and a few numbers by which a text's near-duplicates can be looked up.

A text is the set of its runs of words, hashed. Near-duplicates share most runs, so they very likely share one of their
smallest hashes. Stores index those, so a change to the hashing needs a migration.
"""

import re
from collections.abc import Set
from functools import cache
from struct import pack, unpack_from
from zlib import crc32

from newsbeat.text.unspaced import UNSPACED

INDEXED = 5  # hashes of each text that a store keeps
SOUGHT = 16  # more are looked up, since a text's additions push the shared ones down the order
_RUN = 4
_LONGEST = 12_000  # characters; copies are cut from the end
_WIDE_PUNCTUATION = re.compile("[\xa0«»\u2000-\u203a\u3000-\u303f\uff01-\uff1f]")
_FOLDED = bytes(code if code > 127 else ord(chr(code).lower() if chr(code).isalnum() else " ") for code in range(256))


def runs_in(text: str) -> set[int]:
    """Case and punctuation make no difference."""
    words = words_in(text[:_LONGEST])
    # The words' hashes stand side by side in one long number. Shifted copies of it mix each with the next three.
    hashes = int.from_bytes(pack(f"<{len(words)}I", *map(crc32, words)), "little")
    mixed = (hashes ^ hashes >> 31 ^ hashes >> 62 ^ hashes >> 93).to_bytes(4 * len(words), "little")
    return set(unpack_from(f"<{max(0, len(words) - _RUN + 1)}I", mixed))


def words_in(text: str) -> list[bytes]:
    if not text.isascii():
        text = _WIDE_PUNCTUATION.sub(" ", text).lower()
        if _unspaced_letter().search(text, 0, 200):
            text = " ".join(_unspaced_letter().split(text))  # in a fraction of the time of a `sub` with a group
    return text.encode(errors="replace").translate(_FOLDED).split()


@cache
def _unspaced_letter() -> re.Pattern[str]:
    return re.compile(f"([{UNSPACED}])")


def smallest(runs: Set[int], count: int) -> list[int]:
    bound = 2 * count * 2**32 // (len(runs) or 1)  # hashes are spread evenly, so few need sorting
    low = [run for run in runs if run < bound]
    return sorted(low if len(low) >= count else runs)[:count]


def resemblance(one: Set[object], other: Set[object]) -> float:
    """The share of both that they have in common."""
    common = len(one & other)
    return common and common / (len(one) + len(other) - common)


def containment(one: Set[object], other: Set[object]) -> float:
    """The share of the smaller that is in the larger."""
    common = len(one & other)
    return common and common / min(len(one), len(other))
