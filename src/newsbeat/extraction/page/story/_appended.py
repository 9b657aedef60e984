"""Finds where a page goes on to other stories, as it does for endless scrolling."""

from bisect import bisect_left
from itertools import islice
from operator import attrgetter

from newsbeat.extraction.page import _hints as hint
from newsbeat.extraction.page._outline import Block, Box, Outline

_TITLES = ("h1", "h2")
_OWN_TEXT = 100
_ANOTHER_TEXT, _LONG_TEXT = 200, 600
_NEAR = 4  # blocks from a headline to its byline
_MOST_TRIED = 12
_FARTHEST = 8  # boxes from a headline to its story's


def next_story_at(outline: Outline, headline: Block | None, prose_before: list[float]) -> int:
    """The first block of a second story in the first one's template; or the page's end.

    A story's own sections and a live blog's entries repeat a template too, but not that of the headline.
    """
    blocks = outline.blocks
    if headline is None:
        return len(blocks)
    since = prose_before[headline.index + 1]
    own = next((box for box in headline.box.lineage() if prose_before[box.end] - since >= _OWN_TEXT), outline.root)
    end = _next_in_template(outline, headline, own, prose_before)
    # Two long <article>s side by side are two stories, whatever their templates.
    article = own.closest("article")
    if article and prose_before[article.end] - since >= _LONG_TEXT:
        for box in outline.boxes[bisect_left(outline.boxes, article.end, key=attrgetter("start")) :]:
            if box.tag == "article" and prose_before[box.end] - prose_before[box.start] >= _LONG_TEXT:
                is_titled = any(block.box.tag in _TITLES for block in blocks[box.start : box.start + _NEAR])
                return min(end, box.start) if is_titled and not _is_an_update(outline, box) else end
    return end


def _is_an_update(outline: Outline, article: Box) -> bool:
    """An entry of a live blog has a time, and seldom a byline."""
    return _credits(outline, outline.blocks[article.start], article) == hint.DATE


def _next_in_template(outline: Outline, headline: Block, own: Box, prose_before: list[float]) -> int:
    blocks, tags = outline.blocks, (*_TITLES, headline.box.tag)
    headings = (block for block in blocks[own.end :] if block.box.tag in tags and block.size > 10)
    for heading in islice(headings, _MOST_TRIED):
        twin = next((box for box in islice(heading.box.lineage(), _FARTHEST) if _are_alike(box, own)), None)
        if twin is None or twin.start < own.end or heading.index - twin.start > headline.index - own.start + 1:
            continue
        credits = _credits(outline, headline, own) & _credits(outline, heading, twin)
        if heading.box.tag == headline.box.tag and heading.box.names == headline.box.names:
            is_story = own.hints & hint.STORY and not own.hints & hint.BODY and own.tag != "section"
            prose = prose_before[_widest(twin, own).end] - prose_before[heading.index + 1]
            found = prose >= _ANOTHER_TEXT and (credits or (is_story and heading.box.tag == "h1"))
        else:
            prose = prose_before[twin.end] - prose_before[heading.index + 1]
            found = prose >= _LONG_TEXT and credits & hint.AUTHOR and own.hints & twin.hints & hint.STORY
        if found:
            return twin.start
    return len(blocks)


def _are_alike(box: Box, other: Box) -> bool:
    """Their other classes may hold a story's id, or its topics."""
    names, others = set(box.names.split()), set(other.names.split())
    return box.tag == other.tag and (names == others or bool(names & others) or box.tag == "article")


def _widest(box: Box, apart_from: Box) -> Box:
    while box.parent is not None and box.parent.start >= apart_from.end:
        box = box.parent
    return box


def _credits(outline: Outline, heading: Block, story: Box) -> int:
    """Which of a byline and a date stand by it."""
    found = 0
    for each in outline.hinted:
        if story.start <= each.index <= heading.index + _NEAR:
            found |= each.hints
    return found & (hint.AUTHOR | hint.DATE)
