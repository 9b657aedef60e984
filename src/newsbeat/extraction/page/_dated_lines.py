"""The lines around a story that may show a date. Most have no figure, so few are left for the readers of dates."""

import re
from collections.abc import Callable, Iterable

from newsbeat.extraction.page import _hints as hint
from newsbeat.extraction.page._nearby import Nearby
from newsbeat.extraction.page._outline import HintedElement, Outline
from newsbeat.extraction.page._story_text import StoryText

HAS_A_FIGURE = re.compile(r"[\d年]").search
_MAY_HAVE_A_YEAR = re.compile(r"[\d年](?:(?<=年)|\d\d|\D{1,40}\d\d)").search  # of four figures, or two after a day
_OF_A_DATE = hint.DATE | hint.UPDATED

# In characters.
LONGEST_LINE, OPENING, _SHORT, BARE = 160, 100, 60, 32
# In lines of text.
ABOVE, BELOW, INTO = 6, 40, 2
_CLOSE, _AFTER = 7, 12


class DatedLines:
    """Lines are known by their index, which for an element without text may be one beyond the last."""

    def __init__(
        self, outline: Outline, nearby: Nearby, text: StoryText, is_a_day_in_words: Callable[[str], bool] | None
    ) -> None:
        """`is_a_day_in_words` is given if the time of the fetch is known. Only then does a date need no year."""
        self._blocks, self._is_a_day_in_words = outline.blocks, is_a_day_in_words
        self.marked: dict[int, list[HintedElement]] = {}  # the elements whose tag or names tell of a date
        for element in outline.hinted:
            if element.hints & _OF_A_DATE:
                self.marked.setdefault(element.index, []).append(element)
        top, start, self._end = nearby.top, nearby.start, nearby.end
        self._last = max(self._end, text.box.end) if text.box else self._end
        first, stop = max(0, top - ABOVE), min(start + INTO, top + BELOW) + 1
        opening = range(max(stop, start - 3), start + 1)  # of a text that is far below its headline
        close = min(top + _CLOSE, stop)
        nearest_first = (*range(top, close), *range(top - 1, first - 1, -1), *range(close, stop))
        self.head = self._dated((*nearest_first, *opening))
        # Where a standfirst opens the text, the byline follows it. It is no part of the text, as an event's date is.
        following = self._blocks[start + INTO + 1 : max(0, min(start + _AFTER, self._end - INTO))]
        if later := self._dated([line.index for line in following if line.size < _SHORT]):
            in_text = {block.index for block in text.blocks[: _AFTER + BELOW]}
            apart = [at for at in later if at not in in_text]
            self.head += [at for at in apart if at in self.marked or self._blocks[at].box.tag not in ("li", "td")]
        self._tail: list[int] | None = None

    @property
    def tail(self) -> list[int]:
        """Around the end of the text, and that of the element which holds it."""
        if self._tail is None:
            end, last = self._end, self._last
            lines = (*range(max(0, end - INTO), end + _AFTER), *range(max(end + _AFTER, last - INTO), last + _AFTER))
            self._tail = [at for at in self._dated(lines) if at not in self.head]
        return self._tail

    def far(self) -> list[int]:
        """The other lines with a marked element."""
        return [at for at in self.marked if at not in self.head and at not in self.tail]

    def _dated(self, indexes: Iterable[int]) -> list[int]:
        blocks, marked, count, in_words = self._blocks, self.marked, len(self._blocks), self._is_a_day_in_words
        has_figures = HAS_A_FIGURE if in_words else _MAY_HAVE_A_YEAR
        found = []
        for at in indexes:
            if at in marked:
                found.append(at)
            elif at < count:
                line = blocks[at]
                if line.size > LONGEST_LINE:
                    if line.text.find(" 20", 0, OPENING) >= 0:
                        found.append(at)
                elif has_figures(line.text) or (in_words and line.size < BARE and in_words(line.text)):
                    found.append(at)
        return found
