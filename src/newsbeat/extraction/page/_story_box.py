"""Finds the element that holds the story: the one whose paragraphs outweigh all others."""

from itertools import accumulate

from newsbeat.extraction.page import _hints as hint
from newsbeat.extraction.page._outline import HEADINGS, Block, Box, Outline
from newsbeat.extraction.page._text import SENTENCE_ENDS

_NOT_STORY = hint.CLUTTER | hint.CAPTION | hint.HIDDEN | hint.AUTHOR
_NEVER_SECOND = hint.CONSENT | hint.SIDEBAR | hint.HIDDEN | hint.TOOLS | hint.FOOTER | hint.RELATED | hint.COMMENTS
_A_STORY = 150
_IN_ANOTHER_ARTICLE = 0.3
_PARTS_OF_TEXT = frozenset({"p", "li", "ul", "ol", "dl", "dd", "blockquote", "pre", "tr", "tbody"})
_IN_CLUTTER = 0.15
_IN_TEASER = 0.2
_ABOVE_HEADLINE = 0.25
_FAR = 1000  # letters of other prose after which a holder's weight is halved
_WORTH_WIDENING = 0.3


def prose_in(block: Block) -> float:
    """How much running text a block adds."""
    if block.linked > 0.6 or block.box.tag in HEADINGS:
        return 0.0
    size = block.size * (1 - block.linked)
    if block.text[-1] in SENTENCE_ENDS:
        return size if size >= 40 else size / 2
    return size * 0.7 if size >= 80 else size / 8


class Survey:
    """How prose and clutter lie on a page."""

    def __init__(self, outline: Outline, headline: Block | None) -> None:
        self.outline, self.headline = outline, headline
        self.prose = list(map(prose_in, outline.blocks))
        self._prose_before = [0.0, *accumulate(self.prose)]
        self.around = self._hints_around()
        self.clean = [
            prose * (_IN_CLUTTER if self.around[block.box] & _NOT_STORY else 1)
            for block, prose in zip(outline.blocks, self.prose, strict=True)
        ]
        self._clean_before = [0.0, *accumulate(self.clean)]
        self._size_before = [0, *accumulate([block.size for block in outline.blocks])]

    def prose_of(self, box: Box) -> float:
        return self._prose_before[box.end] - self._prose_before[box.start]

    def clean_of(self, box: Box) -> float:
        return self._clean_before[box.end] - self._clean_before[box.start]

    def size_of(self, box: Box) -> int:
        return self._size_before[box.end] - self._size_before[box.start]

    def _hints_around(self) -> dict[Box, int]:
        """Each box's hints with those of the boxes around it, less wrappers whose names mislead."""
        before, at = self._prose_before, self.headline.index if self.headline else -1
        total, since_headline = before[-1], before[at + 1]
        around: dict[Box, int] = {}
        for box in self.outline.boxes:
            hints = box.hints
            if hints & _NOT_STORY:
                # What holds most of the prose is the story under an odd name, unless a story comes before it.
                second = hints & _NEVER_SECOND and at >= 0 and before[box.start] - since_headline > _A_STORY
                if box.start <= at < box.end or (before[box.end] - before[box.start] > 0.6 * total and not second):
                    hints &= ~_NOT_STORY
            around[box] = hints | around[box.parent] if box.parent else hints
        return around

    def story_box(self) -> Box | None:
        holders = self._heaviest_holders()
        if not holders:
            return None
        end = max(holder.end for holder in holders)
        end = max([end, *(box.end for box in self._continuations(holders[-1]))])
        return self._widened(next(box for box in holders[0].lineage() if box.end >= end))

    def _continuations(self, holder: Box) -> list[Box]:
        """Later siblings of the same class, however short: the rest of a text that an advert has cut."""
        name = holder.names.partition(" ")[0]
        if not holder.hints & hint.BODY or holder.parent is None or not name:
            return []
        siblings = (box for box in self.outline.boxes if box.parent is holder.parent and box.start >= holder.end)
        return [box for box in siblings if name in box.names.split() and self.clean_of(box) > 0]

    def _heaviest_holders(self) -> list[Box]:
        """A story that adverts split has several holders, alike in tag, class and depth."""
        weights: dict[Box, float] = {}
        for block, clean in zip(self.outline.blocks, self.clean, strict=True):
            if clean:
                holder = holder_of(block.box)
                weights[holder] = weights.get(holder, 0.0) + clean
        groups: dict[object, list[Box]] = {}
        own = _article_around(self.headline.box) if self.headline else None
        own = own if own and self.clean_of(own) > 2 * _A_STORY else None
        floor = max(weights.values(), default=0.0) / 50
        for holder in [holder for holder, weight in weights.items() if weight >= floor]:
            weights[holder] *= self._standing(holder)
            parent = holder.parent
            article = self._story_around(holder)
            if own and not own.holds(holder.start):
                weights[holder] *= _IN_ANOTHER_ARTICLE
            alike = holder.names or (parent and parent.names) or parent
            groups.setdefault((holder.tag, alike, holder.depth, article), []).append(holder)
        best = max(groups.values(), key=lambda group: sum(weights[holder] for holder in group), default=[])
        floor = max((weights[holder] for holder in best), default=0.0) / 20
        return sorted((holder for holder in best if weights[holder] >= floor), key=lambda holder: holder.start)

    def _story_around(self, box: Box | None) -> Box | None:
        """The <article> with a headline of its own. One without may be an entry of a live blog."""
        while (box := _article_around(box)) is not None:
            if any(block.box.tag == "h1" for block in self.outline.blocks[box.start : min(box.end, box.start + 10)]):
                break
            box = box.parent
        return box

    def _standing(self, holder: Box) -> float:
        standing = 1.3 if holder.hints & hint.BODY else 1.0
        if is_teaser(self.outline, holder) and not (self.headline and holder.holds(self.headline.index)):
            standing *= _IN_TEASER
        if (headline := self.headline) is not None:
            if holder.end <= headline.index:
                standing *= _ABOVE_HEADLINE
            elif holder.start > headline.index:
                standing /= 1 + (self._clean_before[holder.start] - self._clean_before[headline.index]) / _FAR
        return standing

    def _widened(self, story: Box) -> Box:
        """Takes in the boxes around the story for as long as they add much prose and little else."""
        at = self.headline.index if self.headline else -1
        for box in story.lineage():
            if box is not story and box.end - box.start > story.end - story.start:
                gained = self.clean_of(box) - self.clean_of(story)
                clutter = self.size_of(box) - self.size_of(story) - gained
                if gained > _WORTH_WIDENING * self.clean_of(story) and gained > 0.8 * clutter:
                    story = box
            if box.holds(at) or box.tag in ("article", "main"):
                break
        return story


def holder_of(box: Box) -> Box:
    """The element among whose paragraphs this one stands."""
    while box.parent is not None and (box.end - box.start == 1 or box.tag in _PARTS_OF_TEXT):
        box = box.parent
    return box


def _article_around(box: Box | None) -> Box | None:
    while box is not None and box.tag != "article":
        box = box.parent
    return box


def is_teaser(outline: Outline, box: Box) -> bool:
    """A few lines under a title that is a link."""
    if not 1 < box.end - box.start <= 6:
        return False
    for block in outline.blocks[box.start : box.end]:
        if block.linked > 0.8 and (block.box.tag in HEADINGS or (block.box.hints | block.hints) & hint.TITLE):
            return True
    return False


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
