"""The parser's stack of open elements, kept by HTML's main rules. In doubt an element stays open."""

from collections import Counter
from collections.abc import Container
from typing import NamedTuple

from newsbeat.markup import _tags as tags
from newsbeat.markup._limits import Costs

_OUR_STEP = 20  # a step in Python takes as long as this many of the parser's
_MOST_ALIKE = 3  # formatting tags that the parser reopens
_MOST_ADOPTIONS = 8  # copies that one misnested end tag makes
_NAMESAKE = b">"  # marks an element whose name is special only in another language
_PARAGRAPH_SCOPES = tags.SCOPES | {b"button"}
_ITEM_SCOPES = tags.SPECIAL - {b"address", b"div", b"p"}
_SCOPES_BY_NAME = (
    dict.fromkeys(tags.SPECIAL | tags.FORMATTING, tags.SCOPES)
    | dict.fromkeys(tags.TABLE_PARTS | tags.TABLES, tags.TABLES)
    | {b"p": _PARAGRAPH_SCOPES, b"li": tags.SCOPES | {b"ul", b"ol"}, b"template": frozenset()}
    | {b"noscript": tags.SPECIAL}
)
# The open elements that a start tag ends, and how far it looks for them.
_ENDED_BY = (
    {b"li": ((b"li",), _ITEM_SCOPES), b"tr": ((b"tr",), tags.TABLES), b"button": ((b"button",), tags.SCOPES)}
    | {b"input": ((b"select",), tags.SCOPES)}
    | dict.fromkeys((b"dd", b"dt"), ((b"dd", b"dt"), _ITEM_SCOPES))
    | dict.fromkeys(tags.CELLS, (tuple(tags.CELLS), tags.TABLES))
    | dict.fromkeys(tags.ROW_GROUPS, (tuple(tags.ROW_GROUPS), tags.TABLES))
)


class Element(NamedTuple):
    name: bytes
    written: bytes = b""  # its attributes
    attributes: int = 0
    foreign: bytes = b""  # the language, unless it is HTML


class OpenElements:
    def __init__(self, costs: Costs) -> None:
        self.stack = [Element(b"")]
        self.counts = Counter[bytes]()
        self.formatting = Counter[Element]()
        self._costs = costs
        self._to_reopen: list[list[Element]] = [[]]  # for the page, and for each open marker

    @property
    def in_foreign(self) -> bool:
        return bool(self.stack[-1].foreign) and self.stack[-1].name not in tags.BACK_TO_HTML

    @property
    def is_unsettled(self) -> bool:
        """Whether even a tidy element could end or reopen another."""
        return bool(self._to_reopen[-1] or self.formatting or self.counts[b"p"] or self.counts[b"li"])

    def push(self, element: Element) -> None:
        if element.name in tags.BACK_TO_HTML and element.name not in tags.FOREIGN.get(element.foreign, ()):
            element = element._replace(name=element.name + _NAMESAKE)
        self.stack.append(element)
        self.counts[element.name] += 1
        if element.name in tags.FORMATTING:
            self.formatting[element] += 1
        self._costs.depth = max(self._costs.depth, len(self.stack) - 1)
        if element.name in tags.MARKERS:
            self._to_reopen.append([])

    def make_way_for(self, name: bytes) -> None:
        """Does what a start tag does before its own element opens."""
        if name in _ENDED_BY:
            self._pop_to(self._find(*_ENDED_BY[name]))
        elif name == b"table":
            self._pop_to(self._find((name,), tags.CELLS | tags.TABLES))
        elif name in (b"a", b"nobr") or name == self.stack[-1].name == b"option":
            self.close(name)
        while name in tags.RUBY_PARTS and self.counts[b"ruby"] and self.stack[-1].name in tags.ENDS_BY_ITSELF:
            self._pop_to(len(self.stack) - 1)
        if name in tags.BLOCKS:
            self._pop_to(self._find((b"p",), _PARAGRAPH_SCOPES))
        elif name in tags.TABLE_PARTS or name == b"col":
            if at := self._find(tuple(tags.BETWEEN_CELLS), tags.TABLES):  # all that strayed into it ends
                holder = self.stack[at]
                self._pop_to(at)
                self.push(holder)
        elif name != b"table":
            self.reopen()

    def leave_foreign(self) -> None:
        while self.in_foreign:
            self._pop_to(len(self.stack) - 1)

    def reopen(self) -> None:
        waiting = self._to_reopen[-1]
        while waiting:
            self.push(element := waiting.pop())
            self._copy(element, 1)

    def close(self, name: bytes) -> bool:
        """Whether the end tag ended anything."""
        top = self.stack[-1].name
        if name in tags.BACK_TO_HTML and top != name and self.counts[name + _NAMESAKE]:
            name += _NAMESAKE
        if name in tags.FORMATTING and self._forget(name):
            return False
        if name == top or (name in tags.HEADINGS and top in tags.HEADINGS):
            self._pop_to(len(self.stack) - 1)
            return True
        if not (at := self._find((name,), _SCOPES_BY_NAME.get(name, tags.SPECIAL))):
            return False
        blocks = sum(element.name in tags.SPECIAL for element in self.stack[at + 1 :])
        if name == b"form" or (blocks and name in tags.FORMATTING):  # these leave open what is inside them
            self._copy(self.stack[at], min(blocks, _MOST_ADOPTIONS))
            if blocks < _MOST_ADOPTIONS:
                self._take(at)
            return False
        self._pop_to(at)
        return True

    def _take(self, at: int) -> Element:
        element = self.stack.pop(at)
        self.counts[element.name] -= 1
        if element.name in tags.FORMATTING:
            self.formatting[element] -= 1
            if not self.formatting[element]:
                del self.formatting[element]
        return element

    def _copy(self, element: Element, times: int) -> None:
        self._costs.elements += times
        self._costs.attributes += times * element.attributes
        self._costs.copied += times * len(element.written)

    def _forget(self, name: bytes) -> bool:
        waiting = self._to_reopen[-1]
        self._costs.steps += _OUR_STEP * len(waiting)
        for at, element in enumerate(waiting):
            if element.name == name:
                del waiting[at]
                return True
        return False

    def _find(self, names: tuple[bytes, ...], scopes: Container[bytes]) -> int:
        """The place of the innermost of these, or 0 if none is within reach."""
        if not any(map(self.counts.get, names)):
            return 0
        at = len(self.stack) - 1
        while (name := self.stack[at].name) not in names and name not in scopes:
            at -= 1
        self._costs.steps += _OUR_STEP * (len(self.stack) - at)
        return at if name in names else 0

    def _pop_to(self, at: int) -> None:
        """Formatting inside the element at this place will be reopened."""
        while 0 < at < len(self.stack):
            element = self._take(-1)
            if element.name in tags.MARKERS:
                self._to_reopen.pop()
            elif element.name in tags.FORMATTING and len(self.stack) > at and not element.foreign:
                waiting = self._to_reopen[-1]
                self._costs.steps += _OUR_STEP * len(waiting)
                if waiting.count(element) < _MOST_ALIKE:
                    waiting.append(element)
