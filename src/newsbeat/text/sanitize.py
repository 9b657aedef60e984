"""Text from the web, made safe for a terminal and for readers that go line by line."""

import json
import re
import unicodedata

SURROGATE = re.compile("[\ud800-\udfff]")  # half a character, or what Python makes of a byte that is not UTF-8
_CONTROL = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")
# JSON allows these inside strings, but some readers end a line at them and some terminals obey them.
UNSAFE_IN_JSON = re.compile("[\x7f-\x9f\u2028\u2029\u202a-\u202e\u2066-\u2069]")


def sanitize(text: str) -> str:
    return _CONTROL.sub("", text)


def why_unprintable(text: str) -> str | None:
    """The end of a sentence about the text. It quotes nothing else of it, since it may be a secret."""
    if text.isprintable():
        return None
    char = next(char for char in text if not char.isprintable())
    name = f"U+{ord(char):04X} {unicodedata.name(char, '')}".rstrip()
    return "must be one line of text" if char in "\r\n" else f"must not hold the invisible character {name}"


def as_json(value: object, indent: int | None = None) -> str:
    return with_escapes(json.dumps(value, ensure_ascii=False, indent=indent), UNSAFE_IN_JSON)


def with_escapes(json_text: str, characters: re.Pattern[str]) -> str:
    return characters.sub(lambda char: f"\\u{ord(char[0]):04x}", json_text)
