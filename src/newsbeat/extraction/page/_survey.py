"""Measures how prose and clutter lie on a page."""

import re
from itertools import accumulate

from newsbeat.extraction.page import _hints as hint
from newsbeat.extraction.page._outline import HEADINGS, Block, Box, Outline
from newsbeat.extraction.page._text import SENTENCE_ENDS
from newsbeat.extraction.page.story._appended import next_story_at

NOT_STORY = hint.CLUTTER | hint.CAPTION | hint.HIDDEN | hint.AUTHOR
_NEVER_SECOND = (
    hint.CONSENT | hint.SIDEBAR | hint.HIDDEN | hint.TOOLS | hint.FOOTER | hint.RELATED | hint.COMMENTS | hint.GALLERY
)
_STORY_S_HINTS = ~(NOT_STORY | hint.GALLERY)
_COME_IN_ROWS = hint.RELATED | hint.COMMENTS | hint.CAPTION | hint.AUTHOR  # many of these together are still no story
A_STORY = 150
_PARTS_OF_TEXT = frozenset({"p", "li", "ul", "ol", "dl", "dd", "blockquote", "pre", "tr", "tbody"})
_COUNTER = re.compile(r"(\d) ?(?:/|of|von|de|di|sur|van|av|z|из) ?(\d{1,3})\b").match
_IN_CLUTTER = 0.15


def prose_in(block: Block) -> float:
    """How much running text a block adds."""
    if block.linked > 0.6 or block.box.tag in HEADINGS:
        return 0.0
    size = block.size * (1.0 - block.linked)
    if block.text[-1] in SENTENCE_ENDS:
        return size if size >= 40.0 else size * 0.5
    return size * (0.7 if size >= 80.0 else 0.125)


class Survey:
    """Each list named `..._before` sums over the blocks before an index, so that any run is measured at once."""

    def __init__(self, outline: Outline, headline: Block | None) -> None:
        self.outline, self.headline = outline, headline
        self.prose = list(map(prose_in, outline.blocks))
        self.prose_before = [0.0, *accumulate(self.prose)]
        self.end = next_story_at(outline, headline, self.prose_before)  # of what may be this story
        if others := len(self.prose) - self.end:
            self.prose_before[self.end + 1 :] = [self.prose_before[self.end]] * others
            self.prose[self.end :] = [0.0] * others
        self.around = around = self._hints_around()
        self.clean = [
            prose * _IN_CLUTTER if around[block.box] & NOT_STORY else prose
            for block, prose in zip(outline.blocks, self.prose, strict=True)
        ]
        self.clean_before = [0.0, *accumulate(self.clean)]
        self.size_before = [0, *accumulate([block.size for block in outline.blocks])]
        self.linked_before = [0.0, *accumulate([block.size * block.linked for block in outline.blocks])]

    def prose_of(self, box: Box) -> float:
        return self.prose_before[box.end] - self.prose_before[box.start]

    def clean_of(self, box: Box) -> float:
        return self.clean_before[box.end] - self.clean_before[box.start]

    def size_of(self, box: Box) -> int:
        return self.size_before[box.end] - self.size_before[box.start]

    def linked_in(self, box: Box) -> float:
        return self.linked_before[box.end] - self.linked_before[box.start]

    def _hints_around(self) -> dict[Box | None, int]:
        """Each box's hints with those of the boxes around it, less the names that mislead."""
        own = self._corrected_hints()
        around: dict[Box | None, int] = {None: 0}
        for box in self.outline.boxes:
            around[box] = own.get(box, box.hints) | around[box.parent]
        return around

    def _corrected_hints(self) -> dict[Box, int]:
        """What holds the headline or most of the prose is the story under an odd name, unless one comes before it."""
        before, at = self.prose_before, self.headline.index if self.headline else -1
        kinds: dict[object, list[Box]] = {}
        corrected: dict[Box, int] = {}
        for box in [box for box in self.outline.boxes if box.hints & NOT_STORY]:
            if box.start <= at < box.end:
                corrected[box] = box.hints & _STORY_S_HINTS
            elif before[box.end] > before[box.start]:
                kinds.setdefault(box if box.hints & _COME_IN_ROWS else (box.hints, box.depth), []).append(box)
        for boxes in kinds.values():
            if sum(map(self.prose_of, boxes)) > 0.6 * before[-1] and not self._is_beside_a_story(boxes[0], at):
                corrected |= {box: box.hints & _STORY_S_HINTS for box in boxes}
        if gallery := self._numbered_gallery():
            corrected[gallery] = gallery.hints | hint.CAPTION | hint.GALLERY
        return corrected

    def _is_beside_a_story(self, box: Box, headline: int) -> bool:
        before = self.prose_before
        if headline < 0 or not box.hints & _NEVER_SECOND:
            return False
        outer = _wider_than(box) if box.hints & hint.GALLERY else None
        after = before[outer.end] - before[box.end] if outer else 0
        return before[box.start] - before[headline + 1] > A_STORY or after > A_STORY

    def _numbered_gallery(self) -> Box | None:
        """Pictures counted as "1/12", "2/12", with text on both sides. Without that they may be the story."""
        lines = [
            block for block in self.outline.blocks if block.text < "4" and block.text >= "1" and _COUNTER(block.text)
        ]
        counters = [found.groups() for block in lines[:3] if (found := _COUNTER(block.text))]
        if not counters or counters != [(number, counters[0][1]) for number in "123"]:
            return None
        gallery = next(box for box in lines[0].box.lineage() if box.holds(lines[2].index))
        if (outer := _wider_than(gallery)) is None or len(gallery.node.css("img")) < 3:
            return None
        before = self.prose_before
        sides = before[gallery.start] - before[outer.start], before[outer.end] - before[gallery.end]
        return gallery if min(sides) > A_STORY / 2 else None


def _wider_than(inner: Box) -> Box | None:
    return next((box for box in inner.lineage() if box.end - box.start > inner.end - inner.start), None)


def holder_of(box: Box) -> Box:
    """The element among whose paragraphs this one stands."""
    while (box.end - box.start == 1 or box.tag in _PARTS_OF_TEXT) and box.parent is not None:
        box = box.parent
    return box


def is_teaser(outline: Outline, box: Box) -> bool:
    return teaser_s_title(outline, box) is not None


def teaser_s_title(outline: Outline, box: Box) -> Block | None:
    """A teaser is a few lines under a title that links to another page."""
    if 1 < box.end - box.start <= 6:
        for block in outline.blocks[box.start : box.end]:
            if block.linked > 0.8 and (block.box.tag in HEADINGS or (block.box.hints | block.hints) & hint.TITLE):
                href = _first_href(block)
                return None if href.startswith("#") and len(href) > 2 else block
    return None


def _first_href(block: Block) -> str:
    spans = block.marked_up[1] if block.marked_up else ()
    return next((href for *_, node in spans if (href := node.attrs.get("href"))), "#")


def leads_to(block: Block, host: str) -> bool:
    """Whether its first link is to another page of this site."""
    href = _first_href(block)
    return host in href[: len(host) + 20] if "//" in href[:8] else not href.startswith(("#", "mailto:", "tel:"))


def is_a_teaser_s_title(block: Block, blocks: list[Block]) -> bool:
    heading = block.box.tag in HEADINGS or bool(block.box.hints & hint.TITLE)
    if block.size <= 20 or block.box.tag == "h1":
        return False
    if block.linked > 0.8:
        return heading or block.stressed > 0.8
    after = blocks[block.index + 1 : block.index + 4]  # "Read more" may carry the link
    links = [each.index for each in after if each.linked > 0.8 and each.size < 20] if heading else []
    # A story's last subheading is followed by links too, but those lie outside the text.
    around = next((box for box in block.box.lineage() if box.start < block.index), None) if links else None
    return bool(links) and (around is None or around.holds(links[0]))
