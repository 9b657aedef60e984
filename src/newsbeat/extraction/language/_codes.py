"""Language codes. codes.json is generated from the Unicode CLDR by tools/language_codes.py."""

import json
import re
from functools import cache, lru_cache
from pathlib import Path
from typing import NamedTuple

_TAG = re.compile(r"([a-z]{2,3})(?:[-_][a-z]{4}\b)?(?:[-_]([a-z]{2})\b|$|[-_,;. ])", re.I).match


class Locale(NamedTuple):
    language: str  # ISO 639-1, where the language has such a code
    region: str  # in capitals, or empty


@lru_cache(128)  # a page declares one tag several times, and so do the other pages of its site
def locale_of(tag: str) -> Locale | None:
    """None for what is no language tag, such as the name of an encoding."""
    found = _TAG(tag.strip())
    language = found and _table("languages").get(found[1].lower())
    return Locale(language, (found[2] or "").upper()) if found and language else None


def language_of_country(country: str) -> str | None:
    """The main one, by the country's two letters in lower case."""
    return _table("countries").get(country)


@cache
def _table(name: str) -> dict[str, str]:
    """In the file, each language has the codes that stand for it."""
    stored = json.loads(Path(__file__).with_name("codes.json").read_bytes())
    own = {code: code for code in stored["known"].split()} if name == "languages" else {}
    return own | {code: language for language, codes in stored[name].items() for code in codes.split()}
