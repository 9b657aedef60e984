"""Learns a site's boilerplate: the paragraphs that many of its stories share, wherever they stand, and the
headings that several have in the place of a title.

Each story is boiled down to its passages, a few bytes for each paragraph. What is learnt depends on the stories and
their order alone, so learning round by round and learning from the whole archive agree.
"""

import struct
from collections import Counter, deque
from collections.abc import Collection, Iterable
from hashlib import blake2b

WINDOW = 30  # stories in a row that are compared
# Boilerplate stands in half of the window, within these bounds. A running story's background stays below that.
_LEAST_STORIES, _ENOUGH_STORIES = 4, 9
_SHARED_HEADING = 3  # stories, since it may be one section's; or two, if the site has no others
_LEAST_OWN = 0.35  # a story with less text of its own is a new version of another, and proves nothing
_LEAST_LEFT = 80  # letters; a story is never stripped to less
_PASSAGE = struct.Struct("<IHH")  # 48 bits of hash, and the paragraph's length

Passages = dict[int, int]  # lengths, by hash; a heading's is 0


def hash_of(paragraph: str) -> int:
    return int.from_bytes(blake2b(paragraph.encode(errors="replace"), digest_size=6).digest())


def heading_hash(key: str) -> int:
    return hash_of(f"\n{key}")  # no paragraph begins so


def passages_of(paragraphs: Iterable[str], headings: Iterable[str] = ()) -> bytes:
    hashed = [(hash_of(text), min(len(text), 0xFFFF)) for text in paragraphs]
    hashed += [(heading_hash(key), 0) for key in headings]
    return b"".join(_PASSAGE.pack(key >> 16, key & 0xFFFF, length) for key, length in hashed)


def _unpacked(passages: bytes) -> Passages:
    return {high << 16 | low: length for high, low, length in _PASSAGE.iter_unpack(passages)}


def has_boilerplate(passages: bytes, boilerplate: Collection[int]) -> bool:
    return any(key in boilerplate for key in _unpacked(passages))


def has_shared_heading(passages: bytes, boilerplate: Collection[int]) -> bool:
    return any(key in boilerplate and not length for key, length in _unpacked(passages).items())


def boilerplate_among(paragraphs: list[str], boilerplate: Collection[int]) -> set[str]:
    found = {text for text in paragraphs if hash_of(text) in boilerplate} if boilerplate else set()
    return found if sum(len(text) for text in paragraphs if text not in found) >= _LEAST_LEFT else set()


def learn_boilerplate(earlier: Iterable[bytes], fresh: Iterable[bytes]) -> set[int]:
    """What the `fresh` stories show to be boilerplate. `earlier` are the WINDOW stories before them. Oldest first."""
    window = deque(map(_unpacked, earlier), maxlen=WINDOW)
    counts = Counter(key for story in window for key in story)
    learnt: set[int] = set()
    for story in map(_unpacked, fresh):
        if len(window) == WINDOW:
            counts.subtract(window[0].keys())
            for key in [key for key in window[0] if not counts[key]]:
                del counts[key]
        window.append(story)
        counts.update(story.keys())
        of_paragraph = max(_LEAST_STORIES, min(len(window) / 2, _ENOUGH_STORIES))
        of_heading = max(2, min(len(window), _SHARED_HEADING))
        needs = ((key, of_paragraph if length else of_heading) for key, length in story.items())
        if suspects := [(key, needed) for key, needed in needs if counts[key] >= needed and key not in learnt]:
            originals = [each for each in window if _is_original(each, counts)]
            learnt.update(key for key, needed in suspects if sum(key in each for each in originals) >= needed)
    return learnt


def _is_original(story: Passages, counts: Counter[int]) -> bool:
    return sum(length for key, length in story.items() if counts[key] < _LEAST_STORIES) >= _LEAST_OWN * sum(
        story.values()
    )
