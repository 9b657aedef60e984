"""Text from the web, made safe for a terminal and for readers that go line by line."""

import json
import re

_CONTROL = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")
# JSON allows these inside strings, but some readers end a line at them and some terminals obey them.
_UNSAFE_IN_JSON = re.compile("[\x7f-\x9f\u2028\u2029\u202a-\u202e\u2066-\u2069]")


def sanitize(text: str) -> str:
    return _CONTROL.sub("", text)


def as_json(value: object, indent: int | None = None) -> str:
    return with_escapes(json.dumps(value, ensure_ascii=False, indent=indent), _UNSAFE_IN_JSON)


def with_escapes(json_text: str, characters: re.Pattern[str]) -> str:
    return characters.sub(lambda char: f"\\u{ord(char[0]):04x}", json_text)
