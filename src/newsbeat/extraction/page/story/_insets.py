"""Judges the elements inside the story's container: a table or a box of facts stays, a teaser or an advert goes."""

from bisect import bisect_left
from collections import Counter
from collections.abc import Iterator
from functools import lru_cache
from itertools import accumulate
from math import log1p
from operator import attrgetter

from propcache.api import cached_property

from newsbeat.extraction._ranking import Ranker
from newsbeat.extraction.page import _hints as hint
from newsbeat.extraction.page._outline import HEADINGS, Box
from newsbeat.extraction.page._survey import NOT_STORY, Survey, leads_to, teaser_s_title
from newsbeat.extraction.page.story._container import Container
from newsbeat.extraction.page.story._phrases import points_elsewhere

RANKER = Ranker("inset")  # above 0, it goes

_NAMED = {
    "share": hint.SHARE, "related": hint.RELATED, "promo": hint.PROMO, "sidebar": hint.SIDEBAR,
    "author": hint.AUTHOR | hint.BIO, "frame": hint.MENU | hint.CRUMB | hint.FOOTER | hint.COMMENTS | hint.CONSENT,
    "tools": hint.TOOLS, "picture": hint.CAPTION, "hidden": hint.HIDDEN, "details": hint.META | hint.DATE | hint.TOPIC,
    "body": hint.BODY, "embed": hint.EMBED, "lead": hint.LEAD,
}  # fmt: skip
SUSPECT = hint.CLUTTER | hint.CAPTION | hint.HIDDEN | hint.AUTHOR | hint.META | hint.DATE | hint.TOPIC | hint.FORM
_LOOSELY_USED = hint.CAPTION | hint.META | hint.TOPIC | hint.DATE  # names that wrappers of real text also bear
# These are judged only if they have such names. A table's rows and cells are named for their data.
_OF_A_ROW = hint.HIDDEN | hint.PROMO | hint.RELATED | hint.MENU | hint.FOOTER | hint.SIDEBAR
_TELLING = dict.fromkeys([*HEADINGS, "p", "pre"], SUSPECT) | dict.fromkeys(("tr", "td", "th", "tbody"), _OF_A_ROW)
_SET_IN = ("blockquote", "table")
_LISTS = ("ul", "ol", "dl", "li")
_SIZE = attrgetter("size")
_NEVER_A_WRAPPER = hint.SHARE | hint.PROMO | hint.MENU | hint.CRUMB | hint.COMMENTS | hint.AUTHOR
_SCRAP = 20
_SMALL_BOX = 6
_MOST_ALIKE = 60
_INTRODUCTION = 300  # with less, links to the site's own pages make a listing and no story
_OFFER = 600  # the most prose that stands by a form to sign up

Verdict = tuple[Box, dict[str, float] | None, bool]  # an element, its evidence unless a rule decided, whether it goes


class Insets:
    def __init__(self, survey: Survey, container: Container, host: str, *, captions: bool = False) -> None:
        """With `captions`, the story is taken to be told in them."""
        self._survey, self._story, self._host, self._captions = survey, container.box, host, captions
        outline, story = survey.outline, container.box
        first = outline.boxes.index(story) + 1
        boxes = outline.boxes[first : bisect_left(outline.boxes, story.end, first, key=attrgetter("start"))]
        self._asking = {outer for box in boxes if box.hints & hint.FORM for outer in _tight_around(box, _SMALL_BOX)}
        self._boxes = [
            box
            for box in boxes
            if (
                box.hints & _TELLING[box.tag]
                if box.tag in _TELLING
                else box.end - box.start > 1 or box.hints & SUSPECT or box.tag in _SET_IN or box in self._asking
            )
        ]
        self._prose = survey.prose_of(story) or 1
        self._start, self._end = container.holders[0].start, container.holders[-1].end
        holders = [holder for holder in container.holders if holder is not story]
        self._holders = [holder.start for holder in holders]
        self._held_before = [0.0, *accumulate(map(survey.prose_of, holders))]
        self._first_holder = container.holders[0]
        self._quoting: set[Box] = set()
        self._framing: set[Box] = set()  # publishing systems wrap these two as they wrap pictures
        self._alike: dict[tuple[int, int], list[Box]] = {}  # by their hints and depth
        self._prose_of_alike: dict[tuple[int, int], float] = {}
        for box in self._boxes:
            if box.tag in _SET_IN:
                self._quoting.update(around := _tight_around(box, 2))
                if box.hints & hint.EMBED or any(outer.tag == "figure" for outer in around):
                    self._framing.update(around)
            if box.hints & SUSPECT:
                self._alike.setdefault((box.hints, box.depth), []).append(box)

    @cached_property
    def _usual(self) -> Box:
        return max(self._survey.outline.blocks[self._start : self._first_holder.end], key=_SIZE).box

    @cached_property
    def _credits(self) -> list[int]:
        return [each.index for each in self._survey.outline.hinted if each.hints & (hint.AUTHOR | hint.DATE)]

    @cached_property
    def _teasers(self) -> Counter[int]:
        """Their prose at each depth. Where they are most of the text, they are the items of a list."""
        found = Counter[int]()
        for box in self._boxes:
            if teaser_s_title(self._survey.outline, box):
                found[box.depth] += int(self._survey.prose_of(box))
        return found

    def verdicts(self) -> Iterator[Verdict]:
        """From the outside in. What lies in an element that goes is not judged."""
        resume, around = 0, self._survey.around
        for box in self._boxes:
            if box.start < resume or box.start == box.end:
                continue
            is_gallery = around[box] & hint.GALLERY and not around[box.parent] & hint.GALLERY
            if self._captions and (is_gallery or box.hints & hint.CAPTION):
                continue
            evidence = None
            if not (is_gallery or (box.hints & hint.HIDDEN and self._is_a_copy(box))):
                if not self._is_in_doubt(box):
                    continue
                if not self._is_never_text(box):
                    evidence = self._evidence(box)
            if goes := evidence is None or RANKER.score(evidence) > 0:
                resume = box.end
            yield box, evidence, goes

    def _is_a_copy(self, box: Box) -> bool:
        """It follows the text and repeats the headline, as a dialog for sharing or republishing the story does."""
        survey = self._survey
        if (headline := survey.headline) is None or box.start <= headline.index:
            return False
        opening = survey.outline.blocks[box.start : min(box.end, box.start + _SMALL_BOX)]
        is_late = survey.clean_before[box.start] - survey.clean_before[headline.index] > _OFFER
        return is_late and any(each.text == headline.text for each in opening)

    def _is_in_doubt(self, box: Box) -> bool:
        hints, count, parent = box.hints & SUSPECT, box.end - box.start, box.parent or box
        if not (hints or box in self._asking):
            if count == 1 or count == parent.end - parent.start or self._is_plain_text(box):
                return False
        elif box in self._framing and not hints & ~hint.CAPTION:
            return False
        if box.start >= self._end:
            return True
        is_the_text = not hints & hint.CAPTION and self._main_text_in(box) > 0.8 * self._held_before[-1]
        return not is_the_text and self._survey.prose_of(box) < self._prose / 2

    def _main_text_in(self, box: Box) -> float:
        before, holders = self._held_before, self._holders
        return before[bisect_left(holders, box.end)] - before[bisect_left(holders, box.start)]

    def _is_plain_text(self, box: Box) -> bool:
        """Amid the main text, with no link, no clutter and no label."""
        survey = self._survey
        if box.end <= self._start or box.start >= self._end:
            return False
        is_clean = survey.around[box] & NOT_STORY or survey.clean_of(box) >= 0.9 * survey.prose_of(box)
        return (
            bool(is_clean)
            and survey.linked_in(box) < 10
            and not points_elsewhere(survey.outline.blocks[box.start].text)
        )

    def _is_never_text(self, box: Box) -> bool:
        hints, prose = box.hints, self._survey.prose_of(box)
        if box in self._asking and prose < _OFFER:
            return True
        if hints & hint.CAPTION and (box.tag == "figcaption" or "caption" in box.names.lower()):
            return True
        return bool(hints & hint.OFFSCREEN or (hints & _NEVER_A_WRAPPER and prose < _SCRAP and box.tag not in _TELLING))

    def _evidence(self, box: Box) -> dict[str, float]:
        survey, hints, blocks = self._survey, box.hints, self._survey.outline.blocks
        prose, size, before = survey.prose_of(box), survey.size_of(box), survey.clean_before
        length = log1p(prose / 200)
        kind = "named" if hints & SUSPECT & ~_LOOSELY_USED else "loose" if hints & SUSPECT else "plain"
        # A plain wrapper's clutter can go by itself, so only its other prose speaks for it.
        unnamed = log1p(survey.clean_of(box) / 200) if kind == "plain" else length
        evidence = {kind: 1.0, f"{kind}_length": unnamed, f"{kind}_prose": prose / size}
        evidence["linked"] = survey.linked_in(box) / size
        if held := self._main_text_in(box):
            evidence["main_text"] = min(1, held / (prose or 1))
        elif box.start >= self._end:
            evidence["after_text"] = 1
            # Comments and teasers each have an author or a date.
            credits = bisect_left(self._credits, box.end) - bisect_left(self._credits, box.start)
            evidence["credits_after_text"] = log1p(credits)
        elif box.end <= self._start:
            evidence["before_text"] = 1
        if not held and before[self._story.end] - before[box.end] < 100:
            evidence["last"] = 1
        if kind != "plain":
            evidence["misleading"] = bool(hints & NOT_STORY and not survey.around[box] & hints & NOT_STORY)
            evidence |= _names_in(hints)
            alike = self._alike[key := (hints, box.depth)]
            if box.tag != "figure" and alike[0].start < self._end:
                if key not in self._prose_of_alike:
                    self._prose_of_alike[key] = sum(map(survey.prose_of, alike[:_MOST_ALIKE]))
                evidence["alike"] = min(1, self._prose_of_alike[key] / self._prose)
        elif prose and not survey.around[box] & NOT_STORY and survey.clean_of(box) < _SCRAP + prose / 5:
            evidence["clutter"] = 1 - survey.clean_of(box) / prose
        if box in self._quoting:
            evidence["quotation_or_table"] = 1
        elif box.tag in _LISTS:
            evidence["list"] = 1
        elif box.tag == "figure":
            evidence["figure"] = 1
        if title := teaser_s_title(survey.outline, box):
            evidence["teaser"], evidence["teaser_length"] = 1, max(0, length - 1)
            evidence["teaser_on_site"] = on_site = leads_to(title, self._host)
            listed = self._teasers[box.depth]
            if box.start < self._end and not (on_site and self._prose - listed < _INTRODUCTION):
                evidence["teasers_in_text"] = min(1, listed / self._prose)
        opening, above = blocks[box.start], blocks[box.start - 1]
        if opening.size < 60 and not held and points_elsewhere(opening.text):
            evidence["labelled"] = 1
        elif above.text[-1] in "?？:：" or (above.box.tag in HEADINGS and above is not survey.headline):
            evidence["labelled" if points_elsewhere(above.text) else "introduced"] = 1
        if prose > 80 and not title:
            evidence["subheading"] = opening.box.tag in ("h2", "h3")
            evidence["folding"] = bool(
                (survey.around[opening.box] | survey.around[blocks[box.end - 1].box]) & hint.FOLDING
            )
            longest = max(blocks[box.start : box.end], key=_SIZE).box
            evidence["usual_paragraphs"] = (longest.tag, longest.names) == (self._usual.tag, self._usual.names)
        return evidence


@lru_cache(maxsize=1000)
def _names_in(hints: int) -> dict[str, float]:
    return {name: 1 for name, bits in _NAMED.items() if hints & bits}


def _tight_around(box: Box, more: int) -> list[Box]:
    """The box, and those around it that hold at most `more` further blocks."""
    most, found = box.end - box.start + more, []
    for outer in box.lineage():
        if outer.end - outer.start > most:
            break
        found.append(outer)
    return found
