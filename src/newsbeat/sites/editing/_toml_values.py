"""Writes a value as TOML. Where it takes the place of a list, the items that stay keep their spelling and comments."""

import json
import re
from collections.abc import Mapping, Sequence
from itertools import pairwise
from typing import Any

import tomlkit
from tomlkit.items import AbstractTable, Array, InlineTable, Item

from newsbeat.sites.config._toml import loads, quoted

_GAP = re.compile(r"(?:[\s,]|#.*)+")


def as_toml(value: object) -> str:
    """On one line, unless it is a tomlkit item that has several."""
    if isinstance(value, Mapping) and not isinstance(value, InlineTable):
        pairs = ", ".join(f"{key_as_toml(key)} = {as_toml(each)}" for key, each in value.items())
        return f"{{ {pairs} }}" if pairs else "{}"
    if isinstance(value, list | tuple):
        return f"[{', '.join(map(as_toml, value))}]"
    if isinstance(value, Item):
        return flags_as_typed(value.as_string())
    # tomlkit would write ESC as \e, which only TOML 1.1 reads.
    return quoted(value) if isinstance(value, str) else tomlkit.item(value).as_string()


def key_as_toml(key: str) -> str:
    return key if re.fullmatch(r"[\w-]+", key, re.ASCII) else as_toml(str(key))


def read_value(text: str) -> Any:
    return loads(f"value = {text}")["value"]


def is_same(one: object, other: object) -> bool:
    """Unlike `==`, it tells true from 1, and takes nan for itself."""
    return json.dumps(one, sort_keys=True, default=repr) == json.dumps(other, sort_keys=True, default=repr)


def as_item(text: str) -> Any:
    return tomlkit.value(flags_as_numbers(text))


def flags_as_numbers(text: str) -> str:
    """tomlkit refuses `True`, which people write. A number is valid wherever that is, and tomlkit keeps its digits."""
    return re.sub(r"(?<![\w\\])(?!true|false)(?i:true|false)\b", lambda flag: f"0x0_0_{flag[0].encode().hex()}_0", text)


def flags_as_typed(text: str) -> str:
    return re.sub(r"0x0_0_((?:[4-7][0-9a-f]){4,5})_0", lambda number: bytes.fromhex(number[1]).decode(), text)


def comments_in(value: Item) -> list[str]:
    if isinstance(value, AbstractTable):
        return [comment for key, each in value.value.body if key is not None for comment in comments_in(each)]
    if not isinstance(value, Array):
        return []
    inner = [*map(comments_in, value), []]
    return [each for gap, within in zip(_gaps(value), inner, strict=True) for each in re.findall("#.*", gap) + within]


def replacement(old: Item, value: object) -> Any:
    """The item that takes the place of `old`."""
    if is_same(read_value(as_toml(old)), read_value(as_toml(value))):
        return as_item(old.as_string())
    if not isinstance(value, list | tuple):
        return as_item(as_toml(value))
    return as_item(_merged(old if isinstance(old, Array) else as_item(f"[{old.as_string()}]"), value))


def _merged(old: Array, values: Sequence[object]) -> str:
    """tomlkit's own `del` drops the comment beside an item, and `insert` parts an item from the one above it."""
    free, places = {at: read_value(as_toml(each)) for at, each in enumerate(old)}, dict[int, int]()
    for at, value in enumerate(read_value(as_toml(each)) for each in values):
        if (same := next((each for each in free if is_same(free[each], value)), None)) is not None:
            places[at] = same
            del free[same]
    texts = [old[places[at]].as_string() if at in places else as_toml(each) for at, each in enumerate(values)]
    gaps = _gaps(old)
    if "\n" not in "".join(gaps):
        return f"[{gaps[0]}{(gaps[1] if len(old) > 1 else ', ').join(texts)}{gaps[-1]}]" if texts else "[]"
    bare = [re.sub("(#.*)|,", r"\1", gap) for gap in gaps]
    beside = [gap.partition("\n")[0] if "\n" in gap else "" for gap in bare]  # the item before the gap
    above = [gap.removeprefix(first) for gap, first in zip(bare, beside, strict=True)]  # the item after it
    new_line = "\n" + next((each.rpartition("\n")[2] for each in above[:-1] if "\n" in each), "  ")
    parts = [("[", beside[0])]  # each with the comment that ends its line
    for at, text in enumerate(texts):
        if at in free and at not in places:  # an item that is changed in place keeps its comments
            places[at] = at
            del free[at]
        before, after = (above[places[at]], beside[places[at] + 1]) if at in places else (new_line, "")
        end = places.get(at, -2) + 1  # the gap that it had after it, or else the last
        comma = "," if at < len(texts) - 1 or bare[end] != gaps[end] else ""
        parts.append((before + text + comma, after))
    parts += [(new_line, each) for at in free for each in re.findall("#.*", f"{above[at]}\n{beside[at + 1]}")]
    parts.append((above[-1] + "]", ""))
    return "".join(parts[0]) + "".join(
        (new_line + text.lstrip() if comment and text[0] != "\n" else text) + after
        for (_, comment), (text, after) in pairwise(parts)
    )


def _gaps(array: Array) -> list[str]:
    """The spaces, commas and comments before each item, and after the last. tomlkit does not give them out."""
    text, at, gaps = array.as_string(), 1, []
    for item in [*(each.as_string() for each in array), "]"]:
        gaps.append(gap[0] if (gap := _GAP.match(text, at)) else "")
        at += len(gaps[-1] + item)
    return gaps
