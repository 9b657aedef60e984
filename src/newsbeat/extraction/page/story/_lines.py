"""Judges the story's lines one by one: labels, credits, links to other stories, appeals and scraps at its ends go."""

from collections.abc import Iterator
from math import log

from newsbeat.extraction._ranking import Ranker
from newsbeat.extraction.page._outline import HEADINGS, Block, Box
from newsbeat.extraction.page._survey import Survey, holder_of, leads_to
from newsbeat.extraction.page._text import SENTENCE_ENDS
from newsbeat.extraction.page.story._container import Container
from newsbeat.extraction.page.story._insets import SUSPECT
from newsbeat.extraction.page.story._phrases import ends_in_a_credit, is_appeal, is_label

RANKER = Ranker("line")  # above 0, it goes

_TAIL = 4  # the last blocks, among which an appeal is taken for one even without a link
_OPENING = 10  # the first lines, among which a byline or a date may stand
_KEY_POINT = 60
_SENTENCE = 40
_LONG = 200
_SHORTEST_APPEAL, _LONGEST_APPEAL = 8, 350
_VERBATIM = ("pre", "td", "th")

Verdict = tuple[Block, dict[str, float] | None, bool]  # a line, its evidence unless a rule decided, whether it goes


class Lines:
    """The blocks of a container that no inset has taken with it."""

    def __init__(self, blocks: list[Block], survey: Survey, container: Container, host: str) -> None:
        self._blocks, self._prose, self._host = blocks, survey.prose, host
        self._holders = set(container.holders)
        self._main = range(container.holders[0].start, container.holders[-1].end)
        self._first, self._end = _solid_range(blocks, survey)
        self._tail = max(2, self._end - _TAIL)

    def kept(self) -> list[Block]:
        gone = {block for block, _, goes in self.verdicts() if goes}
        return [block for block in self._blocks if block not in gone] if gone else self._blocks

    def verdicts(self) -> Iterator[Verdict]:
        """On the lines that are in doubt. From the last to the first, since a heading goes with what follows it."""
        blocks, first, end, tail, main = self._blocks, self._first, self._end, self._tail, self._main
        following: Block | None = None
        for at in range(len(blocks) - 1, -1, -1):
            block = blocks[at]
            if first <= at < tail and block.linked < 0.2 and not block.hints and _is_beyond_doubt(block):
                following = block
                continue
            evidence, is_outside = None, block.index not in main and self._prose[block.index] < _SENTENCE
            is_above = at < _OPENING and block.index < main.start
            is_below = following is None and block.index >= main.stop
            if not first <= at < end or ((is_above or is_below) and _is_a_scrap(block)):
                goes = True
            elif not (goes := _says_so(block, at >= tail)):
                is_plain = not (is_outside or block.linked > 0.25 or block.hints & SUSPECT)
                if is_plain and self._is_in_place(at, following):
                    following = block
                    continue
                evidence = _wording(block, following, self._host) | self._place(at, is_outside)
                goes = RANKER.score(evidence) > 0
            if not goes:
                following = block
            yield block, evidence, goes

    def _is_in_place(self, at: int, following: Block | None) -> bool:
        """For a line whose markup tells nothing against it."""
        block = self._blocks[at]
        if block.box.tag in _VERBATIM or block.size >= _LONGEST_APPEAL:
            return True
        if self._first < at < self._tail:
            return (following is not None and following.index == block.index + 1) or _is_running_text(block)
        return _is_running_text(block) and block.box.parent in self._holders and block.stressed < 0.8

    def _place(self, at: int, is_outside: bool) -> dict[str, float]:
        blocks, block = self._blocks, self._blocks[at]
        evidence: dict[str, float] = {"scrap_outside": is_outside}
        if at >= self._tail:
            evidence["near_end"] = near = 1 / (self._end - at)
            evidence["near_end_with_link"] = near * (block.linked > 0)
            evidence["near_end_stressed"] = near * (block.stressed > 0.8)
        elif at == self._first:
            evidence["opening"] = 1
        if block.box.parent not in self._holders and holder_of(block.box) not in self._holders:
            evidence["apart"] = 1
            evidence["apart_at_an_end"] = not self._first < at < self._tail
        if 0 < at < len(blocks) - 1:
            gaps = blocks[at - 1].index < block.index - 1, blocks[at + 1].index > block.index + 1
            evidence["beside_clutter"] = sum(gaps)
        return evidence


def _is_beyond_doubt(block: Block) -> bool:
    """As most lines are, so this is quick: a cell, or a sentence that opens with no label and is no appeal."""
    text, tag = block.text, block.box.tag
    if tag == "p" or tag == "li":
        if block.size >= _LONGEST_APPEAL:
            return True
        is_ordinary = block.size > 60 and text[-1] in SENTENCE_ENDS and ":" not in text and "：" not in text
        is_ordinary = is_ordinary and text[0] != "©" and text[:3] != "To "
        return is_ordinary and block.stressed <= 0.8 and (not block.linked or block.size >= 150)
    return tag in _VERBATIM and block.box.end - block.box.start == 1


def _says_so(block: Block, is_near_end: bool) -> bool:
    """Whether its words show it to be a label, an appeal or a caption."""
    text, size = block.text, block.size
    if size < _LONG and is_label(text):
        return True
    may_appeal = is_near_end or block.stressed > 0.8 or (block.linked > 0 and size < 150) or text[:3] == "To "
    if may_appeal and _SHORTEST_APPEAL <= size < _LONGEST_APPEAL and is_appeal(text, has_link=block.linked > 0):
        return True
    # No class need name a caption: it is alone with a picture, and ends by naming who took it.
    around = block.box.parent
    if around is None or around.end - around.start > 1 or not ends_in_a_credit(text):
        return False
    return around.node.css_first("img") is not None


def _is_a_scrap(block: Block) -> bool:
    """As a byline, a date or credits are, when they stand above or below the main text."""
    if block.box.tag in HEADINGS or block.box.tag in _VERBATIM or block.text[-1] in SENTENCE_ENDS:
        return False
    return block.size < (_KEY_POINT if block.box.tag == "li" else _LONG)


def _is_running_text(block: Block) -> bool:
    return block.box.tag == "li" or (block.size > 60 and block.text[-1] in SENTENCE_ENDS)


def _wording(block: Block, following: Block | None, host: str) -> dict[str, float]:
    tag, text = block.box.tag, block.text
    kind = (
        "heading"
        if tag in HEADINGS
        else "item"
        if tag in ("li", "td", "th")
        else "paragraph"
        if tag == "p"
        else "other"
    )
    evidence = {kind: 1.0, "length": log(min(block.size, 400) / 100), "sentence": text[-1] in SENTENCE_ENDS}
    if kind == "paragraph" and text[-1] == "." and block.linked < 0.97:
        evidence["linked"] = min(0.2, block.linked)  # a sentence that cites something
    elif block.linked >= 0.8 and not (kind == "heading" and _links_to_itself(block.box)):
        evidence[f"linked_{kind}"] = 1
        evidence["linked_sentence"] = text[-1] == "."
        evidence["links_to_a_story"] = block.size > 25 and " " in text and leads_to(block, host)
    elif block.linked and kind != "heading":
        evidence["linked"] = block.linked
        if block.linked > 0.5 and text[-1] != "." and leads_to(block, host):
            evidence["mostly_links_to_a_story"] = 1
    if block.hints & SUSPECT and block.size < _LONG:
        evidence["named"] = 1
    if block.stressed > 0.8:
        evidence["stressed"] = 1
    if following is None or following.index > block.index + 1:
        if kind == "heading" or text[-1] in ":：":
            evidence["heads_clutter"] = 1
            evidence["heads_nothing"] = following is None or "h1" <= following.box.tag <= min(tag, "h6")
    elif kind == "heading" and following.size > 100:
        evidence["heads_text"] = 1
    if "blockquote" in (tag, block.box.parent and block.box.parent.tag):
        evidence["quoted"] = 1
    if block.continues:
        evidence["continues"] = 1
    return evidence


def _links_to_itself(heading: Box) -> bool:
    """A subheading may. One that links to another page may be a teaser's."""
    link = heading.node.css_first("a[href]")
    return link is not None and (link.attrs.get("href") or "").startswith("#")


def _solid_range(blocks: list[Block], survey: Survey) -> tuple[int, int]:
    """From the first sentence to the last. Beyond them stand datelines, credits, links and orphaned headings."""

    def is_solid(at: int) -> bool:
        block = blocks[at]
        tag = block.box.tag
        if tag in HEADINGS:
            return block.size > 90 and block.linked < 0.8
        if tag in ("li", "pre"):
            return block.linked < 0.25
        scrap = tag == "td" and block.text[-1] not in SENTENCE_ENDS and block.box is blocks[0].box
        sentence = tag == "p" and block.text[-1] in SENTENCE_ENDS and " " in block.text and block.linked < 0.97
        return not scrap and (sentence or survey.prose[block.index] >= 15 or (tag == "td" and block.linked < 0.5))

    if (first := next(filter(is_solid, range(len(blocks))), None)) is None:
        return 0, len(blocks)
    end = next(filter(is_solid, range(len(blocks) - 1, -1, -1))) + 1
    first -= first > 0 and blocks[first - 1].box.tag in HEADINGS
    # Many short lines in a row are no scraps, but a timetable, a poem or a list of results.
    held = survey.size_before[blocks[end - 1].index + 1] - survey.size_before[blocks[first].index]
    before, after = ([block.size for block in run if not block.linked] for run in (blocks[:first], blocks[end:]))
    first = 0 if len(before) > 5 and sum(before) > held / 4 else first
    return first, len(blocks) if len(after) > 5 and sum(after) > held / 4 else end
