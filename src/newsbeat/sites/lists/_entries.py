"""What a list holds, and how an address is told from other text."""

import re
import unicodedata
from dataclasses import dataclass
from functools import cache
from typing import TYPE_CHECKING

from newsbeat.urls.addresses import redact
from newsbeat.urls.redaction import keys_in, masked, redacted

if TYPE_CHECKING:
    from publicsuffixlist import PublicSuffixList

INVISIBLE = re.compile("[\u200b\u200e\u200f\u2060\ufeff\x00\x1a]")
_FEED_SCHEME = re.compile(r"\A(?:feed|rss|itpc|pcast)(s?):(?://)?(https?://)?", re.I)
_WITH_SCHEME = re.compile(r"https?://\S", re.I).match
_HOST = re.compile(r"(?://)?([\w.-]{1,253}+)(:\d+)?(?:[/?#]|$)").match
_NUMERIC_HOST = re.compile(r"\d{1,3}(?:\.\d{1,3}){3}").fullmatch
_PRIVATE_SUFFIXES = {"example", "test", "invalid", "local", "localhost", "internal", "intranet", "lan", "corp"}
_FORMULA = re.compile(r'=\s*(?:[\w.]+\s*\(\s*)?"([^"]+)"(?!\s*&)(?:\s*[,;]\s*"([^"]*)")?').match
_BULLET = re.compile(r"\A(?:[-*+•·◦▪‣–—>]+\s*|\(?\d+[.)]\s+)?(?:\[[ xX]\]\s+)?")
_MARKDOWN = re.compile(r"\[([^\]]*)\]\((\S+)\)").match
REMARK = re.compile(r"\s(?:#|//\s)")
_SPACED = re.compile(r"https?://[^\s/]+/\S*\w(?: [\w/-]+){1,4}\.(?:xml|rss|atom|html?)").fullmatch  # /world news.xml
_QUOTES = "\"'`“”‘’«»<>"
_SHOWN, _SEARCHED = 80, 400  # characters


@dataclass(frozen=True, slots=True)
class ListedSite:
    line: int
    address: str  # as it was written, perhaps without a scheme
    title: str = ""
    tags: tuple[str, ...] = ()  # as they were written; one text may hold several


@dataclass(frozen=True, slots=True)
class Unreadable:
    line: int
    problem: str


def words_of(heading: str) -> list[str]:
    plain = "".join(char for char in unicodedata.normalize("NFKD", heading) if not unicodedata.combining(char))
    return re.findall(r"[^\W_]+", plain.casefold())


def no_address(line: int, text: str) -> Unreadable:
    shown = with_keys_masked(redact(" ".join(text.split()))[:_SEARCHED])
    return Unreadable(line, f'"{shown[:_SHOWN]}{"..." * (len(shown) > _SHOWN)}" is not a web address.')


def with_keys_masked(text: str) -> str:
    """Also in addresses that are mistyped, or have no scheme."""
    addresses = (f"https://{word.rpartition('://')[2]}" for word in text.split() if "/" in word or "?" in word)
    return redacted(masked(text, keys_in(*addresses)))


def without_feed_scheme(text: str) -> str:
    """Readers write both feed://host/path and feed:https://host/path."""
    return _FEED_SCHEME.sub(lambda found: found[2] or f"http{found[1]}://", text)


def is_address(word: str) -> bool:
    """Stricter than for a typed address, since a list also holds prices, dates, file names and e-mail addresses."""
    if _WITH_SCHEME(word):
        return True
    if not (found := _HOST(word)):
        return False
    host = found[1].lower().removesuffix(".")
    if "." not in host:
        return host == "localhost"
    if _NUMERIC_HOST(host) or host.rpartition(".")[2] in _PRIVATE_SUFFIXES:
        return True
    return _known_suffixes().publicsuffix(host) is not None


@cache
def _known_suffixes() -> "PublicSuffixList":
    from publicsuffixlist import PublicSuffixList

    return PublicSuffixList(accept_unknown=False)


def whole_address(cell: str) -> bool:
    """Whether a cell is an address and nothing else."""
    if formula := _FORMULA(cell):
        cell = formula[1]
    return is_address(unwrapped(cell)) if len(cell.split()) == 1 else bool(_SPACED(cell))


def shown_in(cell: str) -> str:
    """The text that a spreadsheet shows for a cell, which may be a link."""
    return (formula[2] or formula[1]) if (formula := _FORMULA(cell)) else cell


def entries_in(line: int, text: str) -> list[ListedSite]:
    """The address in one line or cell, or all of them if it holds nothing else."""
    text = _BULLET.sub("", text.strip())
    if (formula := _FORMULA(text)) and is_address(address := without_feed_scheme(formula[1].strip())):
        return [ListedSite(line, address, formula[2] or "")]
    if (link := _MARKDOWN(text)) and is_address(link[2]):
        return [ListedSite(line, link[2], link[1])]
    if _SPACED(text):
        return [ListedSite(line, text)]
    words = [word for each in REMARK.split(text, 1)[0].split() if (word := unwrapped(each))]
    if all(map(is_address, words)):
        return [ListedSite(line, word) for word in words]
    # Within a sentence only a scheme marks an address: "Example.com" may be a name.
    address = next(filter(_WITH_SCHEME, words), words[0])
    return [ListedSite(line, address)] if is_address(address) else []


def unwrapped(word: str) -> str:
    word = word.lstrip(_QUOTES + "([").rstrip(_QUOTES + ",;:.|")
    if word.endswith((")", "]")) and "(" not in word and "[" not in word:
        word = word[:-1]
    return without_feed_scheme(word)
