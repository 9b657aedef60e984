"""Reads a line that was pasted into a form. Unlike a line of a file, it may hold any mix of addresses and words."""

import re

from newsbeat.sites.lists._entries import (
    REMARK,
    ListedSite,
    Unreadable,
    entries_in,
    is_address,
    no_address,
    unwrapped,
    whole_address,
)
from newsbeat.sites.lists._table import is_one_address, sites_among

_LINK = re.compile(r'\[[^\[\]]{0,300}\]\([^\s()]+\)|=\s*HYPERLINK\s*\("[^"]+"(?:\s*[,;]\s*"[^"]*")?\)', re.I)
_BEFORE_AN_ADDRESS = re.compile(r"""[,;|，、]["']?(?=https?://|www\.)""", re.I)
_DELIMITER = re.compile(r"[,;|，、]")
_WITH_USERINFO = re.compile(r"[^/:@]+:[^/]*@(.+)").fullmatch
_SPACED_PASSWORD = re.compile(r"://[^\s/:@\[]++:(?!\d+(?:[/?#,;|\s]|$))[^\s@]{0,200} [^@]{0,200}@").search
_MEANT_AS_ADDRESS = re.compile(r"[^@]*:/.*|[a-z\d-]+(?:\.[a-z\d-]+)*\.[a-z]{2,}(?:[/:?].*)?").fullmatch


def pasted_in(line: int, text: str) -> list[ListedSite | Unreadable]:
    """Every address, and what else is written like one. Other words are taken for names and remarks."""
    text = REMARK.split(text, 1)[0].strip()
    if "@" in text and _SPACED_PASSWORD(text):  # its parts would be shown as mistyped addresses
        return [no_address(line, text)]
    if " " in text and "\t" not in text and whole_address(text):
        return [*entries_in(line, text)]
    found: list[ListedSite | Unreadable] = [each for link in _LINK.findall(text) for each in entries_in(line, link)]
    words = [word for each in _LINK.sub(" ", text).split() for word in _words_in(each)]
    found += (ListedSite(line, word) for word in sites_among([word for word in words if _is_address(word)]))
    mistyped = [no_address(line, word) for word in words if _MEANT_AS_ADDRESS(word) and not _is_address(word)]
    return found + mistyped if found else [*entries_in(line, text)] or [*mistyped]


def _is_address(word: str) -> bool:
    return is_address(found[1] if "://" not in word and (found := _WITH_USERINFO(word)) else word)


def _words_in(text: str) -> list[str]:
    """Addresses have commas and semicolons of their own, and so have passwords."""
    words: list[str] = []
    for place, part in enumerate(map(unwrapped, _BEFORE_AN_ADDRESS.split(text))):
        first, *others = pieces = [*map(unwrapped, _DELIMITER.split(part))]
        has_path = "/" in first.rpartition("://")[2].rstrip("/")
        are_cells = all(map(is_address, others)) or others[0][:1].isupper() or (place and not is_address(words[0]))
        is_list = not has_path or (are_cells and not is_one_address(part))
        words += pieces if is_list and "@" not in part else [part]
    return words
