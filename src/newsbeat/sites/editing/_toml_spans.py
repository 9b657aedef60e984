"""Finds where each key, value, table header and comment stands in valid TOML.

tomlkit keeps a document's text too, but when it adds or removes a key it parts tables from the comments above them,
and it rewrites dotted keys as tables.
"""

import re
import tomllib
from dataclasses import dataclass, field

from newsbeat.sites.config._toml import Keys, folded_keys

_TOKEN = re.compile(
    r'"""(?:[^\\]|\\.)*?"{3,5}'
    r"|'''.*?'{3,5}"
    r'|"(?:[^"\\]|\\.)*"'
    r"|'[^']*'"
    r"|#[^\n]*"
    r"|[\[\]{},=.\n]"
    r"""|[^\s"'#\[\]{},=.]+""",
    re.S,
)


@dataclass(slots=True)
class Value:
    start: int
    end: int
    items: list["Value"] | None = None  # of an array
    pairs: list["Pair"] | None = None  # of an inline table


@dataclass(frozen=True, slots=True)
class Pair:
    keys: Keys  # from the top of the file, in lower case
    spelt: Keys  # the same, as they are written
    start: int
    value: Value


@dataclass(slots=True)
class Section:
    """A header and the lines under it. The first of a file has no header, and no keys."""

    keys: Keys = ()
    spelt: Keys = ()
    start: int = 0
    header_end: int = 0
    pairs: list[Pair] = field(default_factory=list)

    @property
    def end(self) -> int:
        return self.pairs[-1].value.end if self.pairs else self.header_end


class Spans:
    def __init__(self, text: str) -> None:
        self.text, self.sections = text, [Section()]
        tokens = list(_TOKEN.finditer(text))
        self._comments = [each for each in tokens if each[0].startswith("#")]
        self._ahead = [each for each in reversed(tokens) if not each[0].startswith("#")]
        while self._skip("\n"):
            if self._next() == "[":
                self.sections.append(self._header())
            else:
                self.sections[-1].pairs.append(self._pair(self.sections[-1].spelt))

    def comments(self, start: int, end: int) -> list[re.Match[str]]:
        return [each for each in self._comments if start <= each.start() < end]

    def line_start(self, at: int) -> int:
        return self.text.rfind("\n", 0, at) + 1

    def line_end(self, at: int) -> int:
        """Before the line break."""
        return end if (end := self.text.find("\n", at)) >= 0 else len(self.text)

    def indent(self, at: int) -> str:
        line = self.text[self.line_start(at) : at]
        return line[: len(line) - len(line.lstrip())]

    def _next(self) -> str:
        return self._ahead[-1][0] if self._ahead else ""

    def _skip(self, *tokens: str) -> str:
        """Gives the token after them."""
        while self._next() in tokens:
            self._ahead.pop()
        return self._next()

    def _header(self) -> Section:
        start = self._ahead[-1].start()
        self._skip("[")
        spelt = self._key()
        while self._next() == "]":
            end = self._ahead.pop().end()
        return Section(_keys_of(spelt), spelt, start, end)

    def _key(self) -> Keys:
        parts = []
        while self._skip(".") not in ("=", "]"):
            parts.append(self._ahead.pop()[0])
        return tuple(parts)

    def _pair(self, under: Keys) -> Pair:
        start, spelt = self._ahead[-1].start(), under + self._key()
        self._ahead.pop()
        return Pair(_keys_of(spelt), spelt, start, self._value(spelt))

    def _value(self, under: Keys) -> Value:
        first = self._ahead.pop()
        value = Value(*first.span())
        if first[0] == "[":
            value.items = []
            while self._skip("\n", ",") != "]":
                value.items.append(self._value(under))
        elif first[0] == "{":
            value.pairs = []
            while self._skip("\n", ",") != "}":
                value.pairs.append(self._pair(under))
        else:  # a fraction or a time is several tokens
            while self._next() not in ("", "\n", ",", "]", "}"):
                value.end = self._ahead.pop().end()
            return value
        value.end = self._ahead.pop().end()
        return value


def _keys_of(spelt: Keys) -> Keys:
    return folded_keys(tuple(next(iter(tomllib.loads(f"{part} = 0"))) for part in spelt))
