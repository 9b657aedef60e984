"""Text as tokens, and an article as the index sees it.

A token is a word without case or accents, or a single character where a script has no spaces.
"""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from datetime import UTC, datetime
from functools import lru_cache
from hashlib import blake2b

from newsbeat.records import Article
from newsbeat.text.unspaced import DENSE

# An index that another version made is made again. Raise it with any change to what a text's tokens are.
VERSION = 2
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

_OFTEN = 3
# So that any article's tokens fit into one of MongoDB's documents.
_MOST_BYTES, _MOST_NAMES, _LONGEST_LINE = 4_000_000, 200, 1000
_ALWAYS_FITS = 50_000  # characters of a body
_PER_WORD = 14  # bytes, for an element of an array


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


@dataclass(frozen=True, slots=True)
class Text:
    """Tokens, with a space on each side of each."""

    title: str
    lead: str  # the authors, the topics and the first paragraph
    rest: str  # with the captions
    often: str  # those that occur several times, once each

    @property
    def whole(self) -> str:
        return (BREAK * 2).join((self.title, self.lead, self.rest))


def text_of(article: Article) -> Text:
    body = article.body or ""
    text = _text_with(article, body)
    while len(body) > _ALWAYS_FITS and (size := _size(text)) > _MOST_BYTES:
        body = body[: int(0.9 * len(body) * _MOST_BYTES / size)]
        text = _text_with(article, body)
    return text


def _size(text: Text) -> int:
    words = sum(len(word.encode()) + _PER_WORD for word in set(text.whole.split()))
    return words + len((text.whole + text.lead + text.often).encode())


def _text_with(article: Article, body: str) -> Text:
    paragraphs = body.strip().split("\n")
    names = [*article.authors[:_MOST_NAMES], *article.topics[:_MOST_NAMES]]
    title, rest = _joined([(article.title or "")[:_LONGEST_LINE]]), _joined([*paragraphs[1:], *captions_of(article)])
    lead = _joined([*(name[:_LONGEST_LINE] for name in names), paragraphs[0]])
    counts = Counter((lead + rest).split())
    often = " ".join(token for token, count in counts.items() if count >= _OFTEN and token[0] != BREAK)
    return Text(title, lead, rest, f" {often} ")


def captions_of(article: Article) -> list[str]:
    return [caption[:_LONGEST_LINE] for each in article.images[:_MOST_NAMES] if (caption := each["caption"])]


def _joined(lines: Iterable[str]) -> str:
    # A break of its own, which not even a phrase that holds one can run across.
    return " " + f" {BREAK * 2} ".join(filter(None, map(analysed, lines))) + " "


def when(article: Article) -> tuple[str, int]:
    """Its day as the publisher gave it, and its time in seconds; else those of its first sight."""
    assert article.first_seen is not None
    moment = article.first_seen.astimezone(UTC)
    with suppress(ValueError):
        moment = datetime.fromisoformat(article.published or "")
    return moment.date().isoformat(), int(moment.replace(tzinfo=moment.tzinfo or UTC).timestamp())


def tags_of(article: Article) -> list[str]:
    """Tokens that stand for the values that it can be filtered by."""
    language = article.language or ""
    values = {
        "author": article.authors,
        "topic": article.topics,
        "language": [language, language.replace("_", "-").partition("-")[0]],
        "story": [article.story or ""],
    }
    return sorted({tag(kind, value) for kind, each in values.items() for value in each[:_MOST_NAMES] if value})


def tag(kind: str, value: str) -> str:
    name = f"{kind} {analysed(value) or value}".encode(errors="replace")
    return BREAK + blake2b(name, digest_size=8).hexdigest()
