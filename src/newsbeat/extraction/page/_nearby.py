"""The lines near the headline, which hold the story's own byline and date."""

from operator import itemgetter

from newsbeat.extraction.page import _hints as hint
from newsbeat.extraction.page._outline import Block, Box, HintedElement, Outline
from newsbeat.extraction.page._story_text import StoryText
from newsbeat.extraction.page._survey import is_teaser
from newsbeat.extraction.page._text import LONGEST_VALUE, clean
from newsbeat.markup import Node

_ELSEWHERE = hint.RELATED | hint.COMMENTS | hint.MENU | hint.PROMO | hint.SIDEBAR | hint.CONSENT
_OWN = hint.AUTHOR | hint.META | hint.TOPIC | hint.STORY
# Ranks from these on are at the end of the story, and outside its element above it.
AT_THE_END, FAR_ABOVE = 100, 200
_ABOVE = 6
_BELOW = 30
_INTO = 2  # blocks into the text, at either end, where a byline may still stand
_AFTER = 12
_LONGEST_LINE = 160
_FEW_LINES = 200  # that are read of an element which should hold a name or a date


class Nearby:
    """The parts of a page that speak of this story alone: the lines around its headline, and just after its end."""

    def __init__(self, outline: Outline, headline: Block | None, text: StoryText) -> None:
        self._outline, self._headline = outline, headline
        self._elsewhere: dict[Box, bool] = {}
        solid = [block.index for block in text.blocks if block is not text.standfirst and block.size > 100]
        solid = solid or [block.index for block in text.blocks]
        if headline and solid and headline.index > solid[-1]:
            headline = None  # a heading after the whole text is some other part's
        self.top = headline.index if headline else max(0, solid[0] - 3) if solid else 0
        self.start = max(self.top, solid[0]) if solid else self.top + _BELOW
        self.end = max(self.start, solid[-1]) if solid else self.start
        self._last = max(self.end, text.box.end if text.box else 0) + _AFTER
        self._shared = next(
            (box for box in (headline.box.lineage() if headline else ()) if box.holds(self.start)),
            outline.root,
        )

    def distance(self, index: int, box: Box) -> int | None:
        """A rank for a place: under the headline is best, then above it, then the story's end. None if elsewhere."""
        if (
            self.top <= index <= min(self.start + _INTO, self.top + _BELOW)
            or max(self.top, self.start - 3) <= index <= self.start
        ):
            rank = index - self.top
        elif self.top - _ABOVE <= index < self.top:
            inside = self._shared.holds(index) and self._shared is not self._outline.root
            rank = (self.top - index) * 2 + (2 if inside else 30 if self._is_close_above(index, box) else FAR_ABOVE)
        elif self.end - _INTO <= index <= self._last:
            rank = AT_THE_END + abs(index - self.end)
        else:
            return None
        return None if self._is_elsewhere(box) else rank

    def _is_close_above(self, index: int, box: Box) -> bool:
        """Just over the story and deep in the page, as a blog's date is, and a masthead's is not."""
        for outer in box.lineage():
            if outer.holds(self.top):
                return self.top - index <= 2 and outer.depth >= 2
            if outer.hints & hint.HEADER and not outer.hints & hint.DATE:
                break
        return False

    def _is_elsewhere(self, box: Box) -> bool:
        known, unknown, found = self._elsewhere, [], False
        outer: Box | None = box
        while outer is not None and not (outer.start <= self.top < outer.end or outer.start <= self.start < outer.end):
            if outer in known:
                found = known[outer]
                break
            unknown.append(outer)
            may_be_foreign = outer.hints or outer.end - outer.start > 1 or outer.tag == "article"
            if may_be_foreign and (found := self._is_foreign(outer)):
                break
            outer = outer.parent
        known.update(dict.fromkeys(unknown, found))
        return found

    def _is_foreign(self, box: Box) -> bool:
        hints = box.hints
        if hints & _ELSEWHERE == hint.SIDEBAR:
            return not (hints & _OWN or self.top < box.start < self.start)
        if hints & (hint.FOOTER | hint.HEADER) and (hints & hint.SITE or box.depth == 1):
            return box.tag != "header" or box.start < self.top
        if hints & hint.AUTHOR and box.end - box.start <= 4 and not hints & (hint.RELATED | hint.COMMENTS):
            return False  # a name that links to its profile looks like a teaser
        return bool(hints & _ELSEWHERE) or box.tag == "article" or is_teaser(self._outline, box)

    def hinted(self, hints: int) -> list[tuple[int, HintedElement]]:
        """The elements with any of these hints, nearest first."""
        ranked = [(self.distance(each.index, each.box), each) for each in self._outline.hinted if each.hints & hints]
        return sorted([(rank, element) for rank, element in ranked if rank is not None], key=itemgetter(0))

    def short_lines(self) -> list[Block]:
        """Those around the headline and the end. Only `distance` tells which of them are the story's."""
        blocks, middle = self._outline.blocks, self.start + _INTO + 1
        above = min(middle, self.top + _BELOW)
        lines = blocks[max(0, self.top - _ABOVE) : above] + blocks[max(above, self.start - 3) : middle]
        lines += blocks[max(middle, self.end - _INTO) : self._last]
        return [line for line in lines if line.size <= _LONGEST_LINE and line is not self._headline]


def links_in(line: Block) -> list[Node]:
    """Those that hold some of its text."""
    return [node for _, _, _, node in line.marked_up[1] if node.tag == "a"] if line.marked_up else []


def text_of(node: Node) -> str:
    """What an element says: a meta tag's content, else its text."""
    if node.tag == "meta":
        return clean((node.attrs.get("content") or "")[:LONGEST_VALUE])
    child = node.first_child
    if child is not None and child.next is None and (text := child.text_content) is not None:
        return clean(text[:LONGEST_VALUE])
    # `text()` would take in styles and hidden labels.
    return " ".join(block.text for block in Outline(node, most=_FEW_LINES).blocks)[:LONGEST_VALUE]
