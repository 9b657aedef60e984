"""Tells the paragraphs that a paywall has scrambled. Nothing is deciphered.

They are compared with the story's own opening, so no language needs to be known. Sharing no words with it is not
enough, for that is true of a quotation in another language: they must also show how they were scrambled.
"""

import re
from collections import Counter
from collections.abc import Callable, Iterator
from functools import partial
from itertools import islice
from math import hypot

from newsbeat.extraction.page._outline import HEADINGS, Block

_WORDS = re.compile(r"[^\W\d_]{3,}").findall
_NAMED = re.compile(r"obfusc|scrambl|encrypt|garbl|(?<!backdrop-)blur(?!b)", re.I).search
_VERBATIM = HEADINGS | {"pre", "td", "th", "blockquote"}
_PARAGRAPH = 60
_SAMPLE = 600  # characters that are read of a paragraph
_ENOUGH_CLEAR = 150
_LEAST_POOLED = 160
_CLEAR_AFTER = 2  # paragraphs, such as an offer to subscribe, that may follow the scrambled ones
_MOST_POOLED = 4
_SHIFTS = (*range(1, 26), -1, -2, -3, 47)

Test = Callable[[str], float]  # above 0 for scrambled text, below 0 for clear text


def without_scrambled(blocks: list[Block], known_clear: str) -> list[Block]:
    """`known_clear` is the headline and the descriptions."""
    if (opening := next(filter(_is_a_paragraph, blocks), None)) is None:
        return blocks
    clear = f"{known_clear} {opening.text[:_SAMPLE]}"
    vocabulary = set(clear.split())
    strange: list[Block] = []
    for passed, block in enumerate(filter(_is_a_paragraph, reversed(blocks))):
        if _is_strange(block, vocabulary):
            strange.append(block)
        elif strange or passed == _CLEAR_AFTER:
            break
        if len(strange) == _MOST_POOLED:
            break
    test = _method(strange, clear)
    # The first paragraph is nearly always clear. If not, the headline and the descriptions have to do.
    if test is None and len(known_clear) >= _ENOUGH_CLEAR and opening.text[:20] not in known_clear:
        vocabulary, first = set(known_clear.split()), list(islice(filter(_is_a_paragraph, blocks), _MOST_POOLED))
        if all(_is_strange(block, vocabulary) for block in first):
            test = _method(first, known_clear)
    return _cut(blocks, test) if test else blocks


def _is_a_paragraph(block: Block) -> bool:
    box = block.box
    return block.size >= _PARAGRAPH and box.tag not in _VERBATIM and (box.parent or box).tag != "blockquote"


def _is_strange(block: Block, vocabulary: set[str]) -> bool:
    """It has next to none of these words. Scrambling leaves the shortest as they are."""
    words = block.text[:_SAMPLE].split()
    shared = sum([len(word) - 2 for word in vocabulary.intersection(words) if len(word) > 2])
    return shared < 2 + len(words) / 20 and min(block.size, _SAMPLE) < 20 * len(words)


def _cut(blocks: list[Block], test: Test) -> list[Block]:
    """Subheadings and short lines are too short to be tested, and go with the paragraphs around them."""
    marks = {block: test(block.text[:_SAMPLE]) for block in filter(_is_a_paragraph, blocks)}
    first = next((at for at, block in enumerate(blocks) if marks.get(block, 0) > 0), len(blocks))
    while 0 < first < len(blocks) and blocks[first - 1].box.tag in HEADINGS:
        first -= 1
    return blocks[:first] + [block for block in blocks[first:] if marks.get(block, 0) < 0]


def _method(strange: list[Block], clear: str) -> Test | None:
    """A test for single paragraphs, if these together show a way of scrambling."""
    pooled = " ".join([block.text[:_SAMPLE] for block in strange])
    if len(strange) < 2 or len(pooled) < _LEAST_POOLED:
        return None
    letters, found = Counter(filter(str.isalpha, clear.lower()[-2 * _SAMPLE :])), Counter(pooled.replace(" ", ""))
    if (plain := _likeness(letters, 0, found)) < 0.8:
        best, shift = max((_likeness(letters, shift, found), shift) for shift in _SHIFTS)
        if best > max(0.85, plain + 0.15):
            return partial(_shifted, letters, shift)
        if _is_random(pooled) > 0 > _is_random(clear):
            return _is_random
    words = set(_WORDS(clear.lower()))
    if plain > 0.75:
        anagrams = {"".join(sorted(word)) for word in words}
        if _shuffled(words, anagrams, pooled) >= 4:
            return partial(_shuffled, words, anagrams)
    named = {block.text[:_SAMPLE] for block in strange if _is_named(block)}
    if len(named) > 1 and _unfamiliar(words, " ".join(named)) > 0:
        return partial(_unfamiliar, words)
    return None


def _likeness(letters: Counter[str], shift: int, found: Counter[str]) -> float:
    """The cosine between the counts of the clear letters, moved along the alphabet, and the counts found."""
    product = sum([count * found.get(moved, 0) for moved, count in _moved(letters, shift)])
    return product / (hypot(*letters.values()) * hypot(*found.values()) or 1)


def _moved(letters: Counter[str], shift: int) -> Iterator[tuple[str, int]]:
    for letter, count in letters.items():
        if shift == 47:  # ROT47 turns all of ASCII
            code = 33 + (ord(letter) + 14) % 94
        else:
            code = 97 + (ord(letter) - 97 + shift) % 26 if letter <= "z" and shift > 0 else ord(letter) + shift
        yield chr(code), count


def _shifted(letters: Counter[str], shift: int, text: str) -> float:
    found = Counter(text.replace(" ", ""))
    return _likeness(letters, shift, found) - _likeness(letters, 0, found)


def _shuffled(words: set[str], anagrams: set[str], text: str) -> float:
    """The known words whose letters are out of order, less those that are in order. Short ones may be so by chance."""
    found = set(_WORDS(text.lower()))
    disordered = {key for word in found - words if (key := "".join(sorted(word))) in anagrams}
    return len(disordered) - 2 * sum(len(word) > 3 for word in found & words) - 0.5


def _is_random(text: str) -> float:
    """Latin letters drawn by lot are all about as common, and few are vowels. No language is like that."""
    counts = Counter("".join(_WORDS(text.lower())))
    if (total := counts.total()) < 0.6 * len(text) or sum(counts[each] for each in counts if each > "z") > total / 20:
        return -1
    coincidence = sum(count * (count - 1) for count in counts.values()) / (total * (total - 1))
    return 1 if coincidence < 0.049 and sum(map(counts.__getitem__, "aeiou")) < 0.28 * total else -1


def _is_named(block: Block) -> bool:
    return any(_NAMED(box.names) for box in islice(block.box.lineage(), 3))


def _unfamiliar(words: set[str], text: str) -> float:
    found = _WORDS(text.lower())
    return 0.02 * len(found) - sum(word in words for word in found)
