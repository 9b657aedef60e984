"""Learns a site's boilerplate: the paragraphs that many of its stories share, wherever they stand, the headings that
several have in the place of a title, and the authors, topics and dates that stand on all of them.

Each story is boiled down to its passages, a few bytes for each of these. What is learnt depends on the stories and
their order alone, so learning round by round and learning from the whole archive agree.
"""

import struct
from collections import Counter, deque
from collections.abc import Collection, Iterable, Iterator, Mapping, Set
from hashlib import blake2b

WINDOW = 30  # stories in a row that are compared
# Boilerplate stands in half of the window, within these bounds. A running story's background stays below that.
_LEAST_STORIES, _ENOUGH_STORIES = 4, 9
_SHARED_HEADING = 3  # stories, since it may be one section's; or two, if the site has no others
_LEAST_OWN = 0.35  # a story with less text of its own is a new version of another, and proves nothing
_LEAST_LEFT = 80  # letters; a story is never stripped to less
_PASSAGE = struct.Struct("<IHH")  # 48 bits of hash, and the paragraph's length

_LONGEST = 0xFFF0  # of a paragraph; these stand in the place of a length:
_HEADING, _VALUE, _COUNTEREXAMPLE = 0, 0xFFFE, 0xFFFD
_HAS_VALUES = 0  # the hash on every story whose values were noted, as a PDF's are not
_DISPROVED = 1 << 48  # added to a value's hash, which is then never learnt again
_LEAST_FOR_VALUE = 5  # stories
_ODD_ONES, _MANY = 1 / 15, 1 / 4  # of the stories: so many may lack a site-wide value, and so many disprove it

Passages = dict[int, int]  # lengths, by hash


def hash_of(paragraph: str) -> int:
    return int.from_bytes(blake2b(paragraph.encode(errors="replace"), digest_size=6).digest())


def heading_hash(key: str) -> int:
    return hash_of(f"\n{key}")  # no paragraph begins so


def value_hash(kind: str, key: str) -> int:
    return hash_of(f"\n{kind}\n{key}")


def passages_of(
    paragraphs: Iterable[str], headings: Iterable[str] = (), values: Mapping[int, bool] | None = None
) -> bytes:
    """`values` has the hashes of those that may be site-wide. False says that this story shows one not to be."""
    hashed = [(hash_of(text), min(len(text), _LONGEST)) for text in paragraphs]
    hashed += [(heading_hash(key), _HEADING) for key in headings]
    if values is not None:
        hashed += [(key, _VALUE if may_be else _COUNTEREXAMPLE) for key, may_be in values.items()]
        hashed.append((_HAS_VALUES, _VALUE))
    return b"".join(_PASSAGE.pack(key >> 16, key & 0xFFFF, length) for key, length in hashed)


def _unpacked(passages: bytes) -> Passages:
    return {high << 16 | low: length for high, low, length in _PASSAGE.iter_unpack(passages)}


def has_boilerplate(passages: bytes, boilerplate: Collection[int]) -> bool:
    return any(key in boilerplate for key in _unpacked(passages))


def depends_on(passages: bytes, boilerplate: Collection[int]) -> bool:
    """As `has_boilerplate`, or it has a value that may once have been taken for site-wide."""
    disproved = (key + _DISPROVED for key, kind in _unpacked(passages).items() if kind == _VALUE)
    return has_boilerplate(passages, boilerplate) or any(key in boilerplate for key in disproved)


def has_shared_field(passages: bytes, boilerplate: Collection[int]) -> bool:
    """Whether more than its body depends on `boilerplate`."""
    return any(key in boilerplate and not 0 < length <= _LONGEST for key, length in _unpacked(passages).items())


def boilerplate_among(paragraphs: list[str], boilerplate: Collection[int]) -> set[str]:
    if not (boilerplate and (found := {text for text in paragraphs if hash_of(text) in boilerplate})):
        return set()
    return found if sum(len(text) for text in paragraphs if text not in found) >= _LEAST_LEFT else set()


def learn_boilerplate(
    earlier: Iterable[bytes], fresh: Iterable[bytes], known: Set[int] = frozenset()
) -> frozenset[int]:
    """`known`, with what the `fresh` stories show. `earlier` are the WINDOW stories before them. Oldest first."""
    window = deque(map(_unpacked, earlier), maxlen=WINDOW)
    counts = Counter(key for story in window for key in story)
    learnt = set(known)
    for story in map(_unpacked, fresh):
        if len(window) == WINDOW:
            counts.subtract(window[0].keys())
            for key in [key for key in window[0] if not counts[key]]:
                del counts[key]
        window.append(story)
        counts.update(story.keys())
        disproved = _disproved(story, counts, learnt)
        # A site's first few stories may be a run too, which need never come back.
        if learnt and len(window) < WINDOW:
            disproved.update(*(_gone_rare(each, counts, learnt) for each in window))
        learnt = learnt - disproved | {key + _DISPROVED for key in disproved} if disproved else learnt
        needs = _stories_needed(story, counts, len(window))
        if suspects := [(key, needed) for key, needed in needs if key not in learnt and key + _DISPROVED not in learnt]:
            originals = [each for each in window if _is_original(each, counts)]
            learnt.update(key for key, needed in suspects if sum(key in each for each in originals) >= needed)
    return frozenset(learnt)


def _stories_needed(story: Passages, counts: Counter[int], window: int) -> Iterator[tuple[int, float]]:
    """Those of its passages that enough stories have, and how many of these must have a text of their own."""
    of_paragraph = max(_LEAST_STORIES, min(window / 2, _ENOUGH_STORIES))
    of_heading = max(2, min(window, _SHARED_HEADING))
    of_value = max(_LEAST_FOR_VALUE, (1 - _ODD_ONES) * counts[_HAS_VALUES])
    for key, length in story.items():
        if length <= _LONGEST:
            if counts[key] >= (needed := of_paragraph if length else of_heading):
                yield key, needed
        elif counts[key] >= of_value and key != _HAS_VALUES:
            yield key, _LEAST_FOR_VALUE


def _disproved(story: Passages, counts: Counter[int], learnt: Set[int]) -> set[int]:
    """A run of stories on one subject makes it look site-wide, until it comes and goes."""
    against = {key for key, kind in story.items() if kind == _COUNTEREXAMPLE and key + _DISPROVED not in learnt}
    return against | _gone_rare(story, counts, learnt)


def _gone_rare(story: Passages, counts: Counter[int], learnt: Set[int]) -> set[int]:
    few = (1 - _MANY) * counts[_HAS_VALUES]
    return {key for key, kind in story.items() if kind == _VALUE and key in learnt and counts[key] <= few}


def _is_original(story: Passages, counts: Counter[int]) -> bool:
    lengths = {key: length for key, length in story.items() if length <= _LONGEST}
    own = sum(length for key, length in lengths.items() if counts[key] < _LEAST_STORIES)
    return own >= _LEAST_OWN * sum(lengths.values())
