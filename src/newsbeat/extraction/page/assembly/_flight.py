"""Reads the payload of React Server Components ("flight"), which a page pushes onto an array piece by piece.

It is a run of rows. `ID:JSON` ends with its line, and `ID:T` is followed by a length in bytes, a comma and that much
text; both numbers are hexadecimal. A string that begins with `$` refers to another row, or is a special value.
"""

import json
import re
from base64 import b64decode
from collections.abc import Iterable, Iterator
from contextlib import suppress

ARRAYS = ("__next_f", "__FLIGHT_DATA")  # of Next.js, and of the frameworks that share rsc-html-stream

_PUSH = re.compile(r"""\.push\(\s*+(?=\[\s*+[13]\s*+,|")""")
_BINARY = 3  # the kind of a piece in base64
_ROW = re.compile(rb"([\da-f]{0,8}):(?:([TAOoUSsLlGgMmV])([\da-f]{1,8}),)?")
_REFERENCE = re.compile(r"\$[L@]?([\da-f]{1,8})((?::[^:]*+)*+)")
_REFERRED_TO = re.compile(rb'"\$[L@]?([\da-f]{1,8})"')
_PLACES = {"type": 1, "key": 2, "props": 3}  # in an element, which is ["$", type, key, props]
_DEEPEST = 200
_MOST_ROWS = 20_000
_MOST_VALUES, _MOST_TEXT = 300_000, 5_000_000  # once every reference is written out
_DECODER = json.JSONDecoder(strict=False)


def is_flight(script: str) -> bool:
    return any(name in script[:100] for name in ARRAYS)


def flight_in(scripts: Iterable[str]) -> list[object]:
    """The rows that no other refers to, with their references written out.

    Then the texts that are HTML, as bodies: the name under which a component is handed one may be any.
    """
    payload = b"".join(piece for script in scripts if is_flight(script) for piece in _pieces(script))
    rows, inner = dict(_rows(payload)), {key.decode() for key in _REFERRED_TO.findall(payload)}
    expander = _Expander(rows)
    texts = [text for text in rows.values() if isinstance(text, str) and "</p>" in text]
    return [*(expander.row(key, 0) for key in rows if key not in inner), *({"body": text} for text in texts)]


def is_element(value: object) -> bool:
    return isinstance(value, list) and len(value) >= 4 and value[0] == "$" and isinstance(value[3], dict)


def _pieces(script: str) -> Iterator[bytes]:
    reached = 0
    while push := _PUSH.search(script, reached):
        try:
            value, reached = _DECODER.raw_decode(script, push.end())
            kind, text = (1, value) if isinstance(value, str) else value[:2]
            if isinstance(text, str):
                yield b64decode(text) if kind == _BINARY else text.encode(errors="replace")
        except (ValueError, RecursionError):
            return


def _rows(payload: bytes) -> Iterator[tuple[str, object]]:
    """Those of modules, hints and errors have a letter before their JSON, and are passed over."""
    if payload.lstrip().startswith(b"<"):  # a text whose row began elsewhere
        yield "", payload[: payload.rfind(b">") + 1].decode(errors="replace")
        return
    at = 0
    for _ in range(_MOST_ROWS):
        if at >= len(payload):
            return
        row = _ROW.match(payload, at)
        if row and row[2]:
            at = row.end() + int(row[3], 16)
            if row[2] == b"T":
                text = payload[row.end() : at].decode(errors="replace")
                yield row[1].decode(), "$" * text.startswith("$") + text
            continue
        at = payload.find(b"\n", at) + 1 or len(payload)
        if row and payload.startswith((b"[", b"{", b'"'), row.end()):
            with suppress(ValueError, RecursionError):
                yield row[1].decode(), _DECODER.decode(payload[row.end() : at].decode(errors="replace"))


class _Expander:
    """A few rows that each refer twice to the next would grow without bound, so the effort has a limit."""

    def __init__(self, rows: dict[str, object]) -> None:
        self._rows, self._open = rows, set[str]()
        self._values_left, self._text_left = _MOST_VALUES, _MOST_TEXT

    def row(self, key: str, depth: int, path: str = "") -> object:
        if key + path in self._open:
            return None
        value = self._rows.get(key)
        for step in path.split(":")[1:_DEEPEST]:
            if isinstance(value, str) and (found := _REFERENCE.fullmatch(value[:20])):
                value = self._rows.get(found[1])
            value = _member(value, step)
        self._open.add(key + path)
        value = self._expanded(value, depth + 1)
        self._open.remove(key + path)
        return value

    def _expanded(self, value: object, depth: int) -> object:
        self._values_left -= 1
        if self._values_left < 0 or self._text_left < 0 or depth > _DEEPEST:
            return None
        if isinstance(value, str):
            self._text_left -= len(value)
            return self._special(value, depth) if value.startswith("$") and value != "$" else value
        if isinstance(value, list):
            return [self._expanded(item, depth + 1) for item in value]
        if isinstance(value, dict):
            self._text_left -= sum(map(len, value))
            return {key: self._expanded(item, depth + 1) for key, item in value.items()}
        return value

    def _special(self, text: str, depth: int) -> object:
        if text[1] in "$D":  # a text that begins with a dollar sign, or a date
            return text[1:] if text[1] == "$" else text[2:]
        return self.row(found[1], depth + 1, found[2]) if (found := _REFERENCE.fullmatch(text)) else None


def _member(value: object, step: str) -> object:
    if isinstance(value, list):
        place = int(step) if step.isdecimal() and len(step) < 9 else _PLACES.get(step, len(value))
        return value[place] if place < len(value) else None
    return value.get(step) if isinstance(value, dict) else None
