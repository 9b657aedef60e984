"""TOML minds letter case, and people do not."""

import re
import tomllib
from typing import Any

# Under these, a name goes to a server as it is written.
_VERBATIM = (("headers",), ("cookies",), ("login", "fields"))
_PLACE = re.compile(r"\(at line (\d+), column (\d+)\)$")
_FLAG = re.compile(r"(?:true|false)\b", re.I)


def loads(text: str) -> dict[str, Any]:
    """With its keys in lower case. Raises TOMLDecodeError, or KeyError with a key that is there in two spellings."""
    while True:
        try:
            table: dict[str, Any] = _folded(tomllib.loads(text), ())
        except tomllib.TOMLDecodeError as error:
            if text == (text := _with_flag_lowered(text, str(error))):
                raise
        else:
            return table


def _with_flag_lowered(text: str, message: str) -> str:
    """Only where the parser stopped, so never inside a string."""
    if not (place := _PLACE.search(message)):
        return text
    at = sum(len(line) + 1 for line in text.split("\n")[: int(place[1]) - 1]) + int(place[2]) - 1
    return text[:at] + flag[0].lower() + text[flag.end() :] if (flag := _FLAG.match(text, at)) else text


def _folded(value: Any, at: tuple[str, ...]) -> Any:
    if isinstance(value, list):
        return [_folded(each, at) for each in value]
    if not isinstance(value, dict) or any(at[-len(end) :] == end for end in _VERBATIM):
        return value
    table = {}
    for key, each in value.items():
        if key.lower() in table:
            raise KeyError(key.lower())
        table[key.lower()] = _folded(each, (*at, key.lower()))
    return table
