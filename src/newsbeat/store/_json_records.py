"""Records as JSON, by their type annotations.

A field that the text lacks takes its default. So a record may gain a field without a migration, and a default must
never change.
"""

import json
import zlib
from collections.abc import Mapping
from typing import Literal, TypeVar

import msgspec

T = TypeVar("T")


def to_json(record: object, order: Literal["deterministic"] | None = None) -> str:
    """With `order`, equal records give the same text."""
    try:
        return msgspec.json.encode(record, order=order).decode()
    except UnicodeEncodeError:  # a lone surrogate, which only the standard library carries
        return json.dumps(msgspec.to_builtins(record, order=order), separators=(",", ":"))


def from_json(kind: type[T], text: str) -> T:
    """Raises ValueError if the text is no such record."""
    try:
        return msgspec.json.decode(text, type=kind)
    except ValueError:
        return msgspec.convert(json.loads(text), kind)


def pack_table(table: Mapping[str, str]) -> bytes:
    return zlib.compress(to_json(table).encode(), 1)


def unpack_table(data: bytes) -> dict[str, str]:
    table: dict[str, str] = json.loads(zlib.decompress(data))
    return table
