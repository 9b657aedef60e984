"""Text as tokens: words without case or accents, and single characters where a script has no spaces."""

import re
import unicodedata
from collections.abc import Iterator
from functools import lru_cache

from newsbeat.text.unspaced import DENSE

# An index that another version made is made again. Raise it with any change to what a text's tokens are.
VERSION = 1
BREAK = "_"  # a token that no phrase runs across, unless it has one there too
_LONGEST = 64

_INVISIBLE = "\u00ad\u200c-\u200f\u2060\ufe00-\ufe0f\ufeff\U000e0100-\U000e01ef"
# To `re`, a vowel sign is no part of a word.
_SIGNS = "".join(char for char in map(chr, range(0x300, 0x2100)) if unicodedata.category(char)[0] == "M")
_MARKS = f"{_SIGNS}\u0e33\u0eb3\u3099\u309a\uff9e\uff9f{_INVISIBLE}"
_SINGLE = f"{DENSE}\u3005-\u3007\uf900-\ufaff\uff66-\uff9d\U00020000-\U000323af"
_LETTER = f"[^\\W_{_SINGLE}]"
# A word; or one character, with the gap after it if another such character follows that.
_TOKEN = re.compile(f"{_LETTER}+(?:[{_MARKS}]+{_LETTER}*)*|[^\\W_][{_MARKS}\u200b]*+(?:\\W+(?=\\w)(?!{_LETTER}|_))?")
_ASCII_TOKEN = re.compile(f"([a-z0-9]{{1,{_LONGEST}}})[a-z0-9]*")
# й, ў and ї are letters of their own. Then come Hebrew points, and Arabic vowels, hamza and tatweel.
_ACCENT = re.compile(
    "(?<![иу])\u0306|(?<!і)\u0308|[\u0300-\u0305\u0307\u0309-\u036f\u1ab0-\u1aff\u1dc0-\u1dff\u20d0-\u20ff"
    f"\u0591-\u05bd\u05bf\u05c1\u05c2\u05c4\u05c5\u05c7\u0610-\u061a\u0640\u064b-\u065f\u0670\u200b{_INVISIBLE}]"
)
_PLAIN = str.maketrans(
    {"æ": "ae", "œ": "oe", "þ": "th", "ʼ": " "}
    | dict(zip("ıøłđðħٱىیکة", "iolddhاييكه", strict=True))
    | {chr(zero + digit): str(digit) for zero in (0x660, 0x6F0) for digit in range(10)}
)


def analysed(text: str) -> str:
    """Its tokens, with a space between."""
    if text.isascii():
        return " ".join(_ASCII_TOKEN.findall(text.lower()))
    return " ".join(filter(None, map(_folded, _TOKEN.findall(text))))


def located(text: str) -> Iterator[tuple[str, int, int]]:
    """The same tokens, each with where it begins and ends."""
    for found in _TOKEN.finditer(text):
        for token in _folded(found[0]).split():
            yield token, found.start(), found.start() + len(_without_gap(found[0]))


def _without_gap(piece: str) -> str:
    return piece if piece.isalnum() else _TOKEN.findall(piece)[0]


@lru_cache(maxsize=50_000)
def _folded(piece: str) -> str:
    """Folding may split a word, as it does "½"."""
    word = _without_gap(piece)
    bare = _ACCENT.sub("", unicodedata.normalize("NFKD", unicodedata.normalize("NFKD", word).casefold()))
    plain = unicodedata.normalize("NFC", bare).translate(_PLAIN)
    tokens = [_without_gap(each)[:_LONGEST] for each in _TOKEN.findall(plain)]
    return " ".join(tokens if word == piece else [*tokens, BREAK])
