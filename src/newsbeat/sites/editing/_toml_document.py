"""A TOML file as one tomlkit document for each header.

Given a whole file, tomlkit moves a table: of `[[fields.a]]`, `[[fields.b]]`, `[[fields.a]]`, the third comes second.
"""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import NamedTuple

import tomlkit
from tomlkit.container import Container
from tomlkit.exceptions import ParseError
from tomlkit.items import AoT, InlineTable, Item, Key, Table

from newsbeat.sites.config._toml import Keys, folded_keys
from newsbeat.sites.editing._toml_values import flags_as_numbers, flags_as_typed


@dataclass(eq=False, slots=True)
class Group:
    """Keys that are written together: at the top of the file, under one header, or in one pair of braces."""

    items: Container
    path: tuple[Key, ...] = ()
    header: str = ""  # the whole line
    comment: str = ""  # beside the header
    line: Item | None = None  # of an inline table: the value of the line that it is in

    @property
    def keys(self) -> Keys:
        return _folded(self.path)

    def pairs(self, under: Keys = ()) -> list["Pair"]:
        found = []
        for at, (key, value) in enumerate(self.items.body):
            if key is not None:
                path, holder, value = _followed(key, value, self.items)
                found.append(Pair(_folded(self.path + path), self.path + path, value, holder, at))
        return [each for each in found if is_under(each.keys, under)]


class Pair(NamedTuple):
    keys: Keys  # from the top of the file, in lower case
    path: tuple[Key, ...]  # the same, as they are written
    value: Item
    holder: Container  # of the last key
    at: int  # in the body of its group


class Document:
    """Of valid TOML. Raises ParseError if that is nested more deeply than tomlkit reads."""

    def __init__(self, text: str) -> None:
        self._lacks_line_end = text[-1:] not in "\n"
        held, *rest = re.split(r"(?m)^([ \t]*\[.*\n)", flags_as_numbers(text) + "\n" * self._lacks_line_end)
        self.sections, header = list[Group](), ""
        for line, lines in zip(rest[::2], rest[1::2], strict=True):
            try:
                self.sections.append(_section(header, held))
                header, held = line, lines
            except ParseError:  # the line is no header, but part of a list or a long string
                held += line + lines
        self.sections.append(_section(header, held))

    def groups(self) -> Iterator[Group]:
        return (group for section in self.sections for group in _with_inline(section))

    def find(self, keys: Keys) -> tuple[Group, Pair] | None:
        return next(((group, pair) for group in self.groups() for pair in group.pairs() if pair.keys == keys), None)

    def as_string(self) -> str:
        text = flags_as_typed("".join(each.header + each.items.as_string() for each in self.sections))
        return text.removesuffix("\n") if self._lacks_line_end else text


def _section(header: str, lines: str) -> Group:
    for key, value in (document := tomlkit.parse(header)).body:
        if key is not None:
            path, _, table = _followed(key, value, document)
            return Group(tomlkit.parse(lines), path, header, table.trivia.comment)
    return Group(tomlkit.parse(lines))


def is_under(keys: Keys, table: Keys) -> bool:
    return keys[: len(table)] == table


def _with_inline(group: Group) -> Iterator[Group]:
    yield group
    for pair in group.pairs():
        if isinstance(pair.value, InlineTable):
            line = pair.value if group.line is None else group.line
            yield from _with_inline(Group(pair.value.value, pair.path, line=line))


def _followed(key: Key, value: Item, holder: Container) -> tuple[tuple[Key, ...], Container, Item]:
    """To the last part of a dotted key, of which tomlkit makes tables within tables."""
    if isinstance(value, Table) and value.value.body and (inner := value.value.body[0])[0] is not None:
        path, holder, value = _followed(inner[0], inner[1], value.value)
        return (key, *path), holder, value
    return (key,), holder, value[0] if isinstance(value, AoT) else value


def _folded(path: Iterable[Key]) -> Keys:
    return folded_keys(tuple(flags_as_typed(each.key) for each in path))
