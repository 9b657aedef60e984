"""Measures and cleans text in any script."""

import re

from newsbeat.markup import unescape
from newsbeat.text.unspaced import DENSE, any_of

_UNSPACED = any_of(DENSE)
_NOT_IN_WORDS = re.compile(r"[^\x00-\x7f\w]").sub
_LOWER_CASE = bytes(range(256)).lower()
_NOT_ALPHANUMERIC = bytes(code for code in range(128) if not chr(code).isalnum())
_TAG = re.compile(r"</?(?:a|b|i|u|p|em|strong|span|br|div|sup|sub|small|font|img|h[1-6])\b[^<>]*>", re.I)
_UNUSABLE = re.compile("[\x00-\x08\x0e-\x1b\x7f\u00ad\u200b\ufeff\ud800-\udfff]")
_LETTERS_A_WORD = 7
LONGEST_VALUE = 10_000  # characters that are read of a title, a summary or any field but the body
SENTENCE_ENDS = ".!?…。！？؟।۔॥։።፧။។།．｡\"”»“’')）」』"


def size_of(text: str) -> int:
    """Length in letters of an alphabet: a Chinese or Japanese character says as much as several."""
    if text.isascii() or not _UNSPACED.search(text, 0, 40):
        return len(text)
    return (len(text) + 2 * len(text.encode(errors="replace"))) // 3


def word_count(title: str) -> int:
    """About how many words it has, also in a script that puts no spaces between them."""
    return max(len(title.split()), size_of(title) // _LETTERS_A_WORD)


def is_unspaced(text: str) -> bool:
    return bool(_UNSPACED.search(text))


def key_of(text: str) -> str:
    """What is left to compare when case, spaces and punctuation make no difference."""
    rest = text.encode("utf-8", "ignore").translate(_LOWER_CASE, _NOT_ALPHANUMERIC).decode()
    return rest if rest.isascii() else (rest if rest.isalnum() else _NOT_IN_WORDS("", rest)).casefold()


def printable(text: str) -> str:
    """Without control characters, soft hyphens and halves of characters."""
    return text if text.isprintable() else _UNUSABLE.sub("", text)


def clean(value: str) -> str:
    """A value from metadata, where entities and tags are often left in."""
    if "&" in value:
        value = unescape(unescape(value) if "&amp;" in value else value)
    if "<" in value:
        value = _TAG.sub(lambda tag: " " if tag[0][1:3].lower() in ("br", "/p") else "", value)
    return value.strip() if value.isprintable() and "  " not in value else " ".join(printable(value).split())
