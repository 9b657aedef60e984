"""The numbers that a browser puts before the items of an ordered list."""

import re

from newsbeat.markup import Node

_LISTS = ("ol", "ul", "menu")
_INTEGER = re.compile(r"\s*([+-]?\d{1,9})(?!\d)", re.ASCII).match
_MOST_WRAPPERS = 3  # between a list and its items


class Numbering:
    """For the items of one tree. Each list is counted once."""

    def __init__(self) -> None:
        self._numbers: dict[int, int] = {}

    def number_of(self, item: Node) -> int | None:
        """None for an item with a bullet."""
        if item.mem_id not in self._numbers and (holder := list_of(item)) is not None and holder.tag == "ol":
            self._count(holder)
        return self._numbers.get(item.mem_id)

    def _count(self, holder: Node) -> None:
        items = _items_in(holder, _MOST_WRAPPERS)
        step = -1 if "reversed" in holder.attrs else 1
        number = _stated(holder, "start", len(items) if step < 0 else 1)
        for item in items:
            self._numbers[item.mem_id] = number = _stated(item, "value", number)
            number += step


def list_of(item: Node) -> Node | None:
    holder = item.parent
    for _ in range(_MOST_WRAPPERS + 1):
        if holder is None or holder.tag == "li":
            break
        if holder.tag in _LISTS:
            return holder
        holder = holder.parent
    return None


def _items_in(holder: Node, wrappers: int) -> list[Node]:
    items = []
    for child in holder.iter():
        if child.tag == "li":
            items.append(child)
        elif wrappers and child.tag not in _LISTS:
            items += _items_in(child, wrappers - 1)
    return items


def _stated(node: Node, name: str, otherwise: int) -> int:
    return int(found[1]) if (found := _INTEGER(node.attrs.get(name) or "")) else otherwise
