"""Records as JSON, by their type annotations.

A field at its default is left out, and one that the text lacks takes its default. So a record may gain a field without
a migration, and a default must never change.
"""

import json
import zlib
from collections.abc import Callable, Mapping
from dataclasses import MISSING, fields
from datetime import datetime
from enum import Enum
from functools import cache
from types import NoneType, UnionType
from typing import Any, TypeVar, get_args, get_origin, get_type_hints

T = TypeVar("T")
Reader = Callable[[Any], Any]


def _plain(value: Any) -> object:
    if isinstance(value, datetime):
        return value.isoformat()
    if isinstance(value, frozenset):
        return sorted(value)
    return {name: each for name, default in _defaults(value.__class__) if (each := getattr(value, name)) != default}


@cache
def _defaults(kind: Any) -> list[tuple[str, object]]:
    return [
        (each.name, each.default if each.default_factory is MISSING else each.default_factory())
        for each in fields(kind)
    ]


to_json: Callable[[object], str] = json.JSONEncoder(default=_plain, separators=(",", ":"), check_circular=False).encode


def from_json(kind: type[T], text: str) -> T:
    read: Callable[[Any], T] = _record_reader(kind)  # type: ignore[arg-type]  # a class is hashable
    return read(json.loads(text))


def packed(table: Mapping[str, str]) -> bytes:
    return zlib.compress(to_json(table).encode(), 1)


def unpacked(data: bytes) -> dict[str, str]:
    table: dict[str, str] = json.loads(zlib.decompress(data))
    return table


@cache
def _record_reader(kind: Any) -> Reader:
    readers = {name: read for name, hint in get_type_hints(kind).items() if (read := _reader(hint))}

    def read_record(data: dict[str, Any]) -> Any:
        for name, value in data.items():
            if name in readers and value is not None:
                data[name] = readers[name](value)
        return kind(**data)

    return read_record


def _reader(hint: Any) -> Reader | None:
    """None for a type that JSON has."""
    origin, parts = get_origin(hint), get_args(hint)
    if origin is UnionType:
        return next((read for part in parts if part is not NoneType and (read := _reader(part))), None)
    if origin in (tuple, frozenset, list):
        if (item := _reader(parts[0])) is None:
            return origin  # type: ignore[no-any-return]
        return lambda items: origin(map(item, items))
    if origin in (Mapping, dict):
        each = _reader(parts[1])
        return each and (lambda table: {key: each(value) for key, value in table.items()})
    if hint is datetime:
        return datetime.fromisoformat
    if hasattr(hint, "__dataclass_fields__"):
        return _record_reader(hint)
    return hint if isinstance(hint, type) and issubclass(hint, Enum) else None
