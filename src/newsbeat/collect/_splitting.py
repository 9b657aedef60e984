"""Cuts a letter into parts that a channel's service takes."""

from bisect import bisect_right
from dataclasses import dataclass
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from apprise import NotifyBase

_CONTINUED = " (continued)"
_TITLE_MARKUP = 24  # characters, at most, that Apprise puts around a title that it sets above the text
_SEPARATORS = ("\n\n", "\n", " ")


@dataclass(frozen=True, slots=True)
class Part:
    title: str
    text: str
    end: int  # where the next part begins
    last: bool


class Splitter:
    """Apprise can split too, but it sends on past a part that failed, and does not say which parts arrived."""

    def __init__(self, service: "NotifyBase", title: str, text: str) -> None:
        self._service, self._room, self._lines = service, int(service.body_maxlen), int(service.body_max_line_count)
        self._title, self._text = title, text
        inline = service.title_maxlen <= 0 or service.overflow_amalgamate_title
        taken = self._size(title + _CONTINUED) + _TITLE_MARKUP if inline else 0
        if 0 < service.title_maxlen < len(title + _CONTINUED) or 3 * taken > self._room or (inline and self._lines):
            self._title, self._text = "", f"{title}\n{text}"
        else:
            self._room -= taken

    def part(self, start: int, most: int | None = None) -> Part:
        """The longest from `start` on that fits, and has at `most` so many characters. It ends between words."""
        rest = self._text[start:]
        window = rest[: min(self._room, most or self._room)]
        if self._lines:
            window = "\n".join(window.split("\n")[: self._lines])
        length = max(1, bisect_right(range(1, len(window) + 1), self._room, key=lambda at: self._size(window[:at])))
        if length < len(rest):
            cuts = (rest.rfind(each, length // 2, length + 1) for each in _SEPARATORS)
            length = next((cut for cut in cuts if cut > 0), length)
        left = rest[length:].lstrip()
        title = self._title and self._title + _CONTINUED * bool(start)
        return Part(title, rest[:length], len(self._text) - len(left), last=not left)

    def _size(self, text: str) -> int:
        """As it is sent: escaping makes it longer."""
        from apprise import NotifyFormat
        from apprise.conversion import convert_between

        target = self._service.resolve_format(NotifyFormat.TEXT)
        escaped = convert_between(NotifyFormat.TEXT, target, text)  # type: ignore[no-untyped-call]
        return max(len(escaped), len(self._service.dialect_convert(escaped, target)))
