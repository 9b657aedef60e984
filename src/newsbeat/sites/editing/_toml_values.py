"""Writes a value as TOML. Where it takes the place of a list, the items that stay keep their spelling and comments."""

import json
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

import tomlkit
from tomlkit.items import InlineTable, Item

from newsbeat.sites.config._toml import loads, quoted
from newsbeat.sites.editing._toml_spans import Spans, Value


def as_toml(value: object) -> str:
    """On one line, unless it is a tomlkit item that has several."""
    if isinstance(value, Mapping) and not isinstance(value, InlineTable):
        pairs = ", ".join(f"{key_as_toml(key)} = {as_toml(each)}" for key, each in value.items())
        return f"{{ {pairs} }}" if pairs else "{}"
    if isinstance(value, list | tuple):
        return f"[{', '.join(map(as_toml, value))}]"
    if isinstance(value, Item):
        return value.as_string()
    # tomlkit would write ESC as \e, which only TOML 1.1 reads.
    return quoted(value) if isinstance(value, str) else tomlkit.item(value).as_string()


def key_as_toml(key: str) -> str:
    return key if re.fullmatch(r"[\w-]+", key, re.ASCII) else as_toml(str(key))


def read_value(text: str) -> Any:
    return loads(f"value = {text}")["value"]


def is_same(one: object, other: object) -> bool:
    """Unlike `==`, it tells true from 1, and takes nan for itself."""
    return json.dumps(one, sort_keys=True, default=repr) == json.dumps(other, sort_keys=True, default=repr)


@dataclass(slots=True)
class _Item:
    text: str
    above: list[str] = field(default_factory=list)  # comments
    beside: str = ""  # a comment, with the space before it


def replacement(spans: Spans, old: Value, value: object) -> str:
    """The text that takes the place of `old`. It holds each comment that was within that."""
    written = spans.text[old.start : old.end]
    if is_same(read_value(written), read_value(as_toml(value))):
        return written
    if not isinstance(value, list | tuple):
        return as_toml(value)
    if old.items is None:  # one value that stood for a list of one
        return f"[{', '.join(each.text for each in _merged([_Item(written)], value)[0])}]"
    had, after_bracket, at_end = _items_of(spans, old)
    items, left_over = _merged(had, value)
    if "\n" not in written:
        return f"[{', '.join(each.text for each in items)}]"
    outer = spans.indent(old.start)
    own_lines = [each for each in old.items if not spans.text[spans.line_start(each.start) : each.start].strip()]
    indent = spans.indent(own_lines[0].start) if own_lines else f"{outer}  "
    lines = [line for each in items for line in (*each.above, f"{each.text},{each.beside}")] + left_over + at_end
    return "\n".join([f"[{after_bracket}", *(indent + line for line in lines), f"{outer}]"])


def _items_of(spans: Spans, array: Value) -> tuple[list[_Item], str, list[str]]:
    """With the comment beside the opening bracket, and those after the last item."""
    items, start = [_Item("")], array.start
    for each in [*(array.items or ()), Value(array.end, array.end)]:
        item = _Item(spans.text[each.start : each.end])
        for comment in spans.comments(start, each.start):
            before = spans.text[start : comment.start()]
            if "\n" in before:
                item.above.append(comment[0])
            else:
                items[-1].beside = before[len(before.rstrip()) :] + comment[0]
        items.append(item)
        start = each.end
    return items[1:-1], items[0].beside, items[-1].above


def _merged(had: list[_Item], values: Sequence[object]) -> tuple[list[_Item], list[str]]:
    """The new items, and the comments of those that are gone. An item that is changed in place keeps its own."""
    free, kept = dict(enumerate(had)), dict[int, _Item]()
    were = [read_value(each.text) for each in had]
    for at, value in enumerate(read_value(as_toml(each)) for each in values):
        if (same := next((each for each in free if is_same(were[each], value)), None)) is not None:
            kept[at] = free.pop(same)
    for at, value in enumerate(values):
        if at not in kept:
            kept[at] = free.pop(at, _Item(""))
            kept[at].text = as_toml(value)
    left_over = [line for each in free.values() for line in (*each.above, each.beside.lstrip()) if line]
    return [kept[at] for at in range(len(values))], left_over
