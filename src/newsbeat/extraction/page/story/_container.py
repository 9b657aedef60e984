"""Finds the element that holds the story.

The candidates are the elements that hold the most paragraphs, and those around them.
"""

from bisect import bisect_left
from math import log, log1p
from operator import attrgetter
from typing import NamedTuple

from newsbeat.extraction._ranking import Candidate, Ranker
from newsbeat.extraction.page import _hints as hint
from newsbeat.extraction.page._outline import Box
from newsbeat.extraction.page._survey import A_STORY, NOT_STORY, Survey, holder_of, is_teaser

RANKER = Ranker("container")

_IN_ANOTHER_ARTICLE = 0.3
_AFTER_TAGS = 0.25
_IN_TEASER = 0.2
_ABOVE_HEADLINE = 0.25
_FAR = 1000  # letters of other prose after which a holder's weight is halved
_MOST_GROUPS = 3
_LIGHTEST_GROUP = 0.1  # of the heaviest
_NO_DIGITS = dict.fromkeys(b"0123456789")
_START = attrgetter("start")
_TO_THE_TEXT = 12  # blocks from the headline
_FEW_ENTRIES, _TIME_TO_TEXT = 3, 4
_SENTENCE = 40
_CREDITS = hint.AUTHOR | hint.DATE
_NO_BRIEF = NOT_STORY & ~hint.CAPTION | _CREDITS
_MOST_STEPS = 6  # outwards from a holder


class Container(NamedTuple):
    box: Box
    holders: list[Box]  # of the main text's paragraphs, in the page's order


def containers(survey: Survey) -> list[Container]:
    """The likeliest first."""
    found = _weighed(survey)
    if len(found) > 1:
        found.sort(key=lambda each: -RANKER.score(_evidence(each[0], survey) | each[1]))
    return [container for container, _ in found]


def under_the_headline(survey: Survey) -> Container | None:
    """For a brief that teasers outweigh. A listing's introduction is one line, with no <article> or date."""
    outline, headline = survey.outline, survey.headline
    if headline is None:
        return None
    following = outline.blocks[headline.index + 1 : headline.index + _TO_THE_TEXT]
    lines = [block for block in following if survey.prose[block.index] and not block.hints]
    lines = [block for block in lines if not survey.around[block.box] & _NO_BRIEF]
    first = next((block for block in lines if block.box.tag == "p" or survey.prose[block.index] >= _SENTENCE), None)
    if first is None or is_teaser(outline, holder := holder_of(first.box)):
        return None
    box = next(box for box in holder.lineage() if box.holds(headline.index))
    is_credited = any(each.hints & _CREDITS for each in outline.hinted if box.start <= each.index <= first.index)
    is_own = (article := box.closest("article")) is not None and survey.prose_of(article) < 2 * survey.prose_of(box)
    is_longer = survey.prose_of(holder) > A_STORY and holder.end - holder.start > 1
    return Container(box, [holder]) if is_credited or is_own or is_longer else None


def candidates(survey: Survey) -> list[Candidate[Container]]:
    return [Candidate(each, "page", _evidence(each, survey) | weights) for each, weights in _weighed(survey)]


def _weighed(survey: Survey) -> list[tuple[Container, dict[str, float]]]:
    """Each candidate, with the evidence of its holders' weights."""
    if not (groups := _groups_of_holders(survey)):
        return []
    every = [(holder.start, weight) for group in groups for holder, weight in group.items()]
    heaviest, total = sum(groups[0].values()), sum([weight for _, weight in every])
    found: dict[Box, tuple[Container, dict[str, float]]] = {}
    for weights in groups[:_MOST_GROUPS]:
        if sum(weights.values()) < _LIGHTEST_GROUP * heaviest:
            break
        first = max(weights, key=weights.__getitem__)
        if rest := _continuations(first, survey):
            weights.update({box: weights.get(box) or survey.clean_of(box) for box in rest})
        for box in _boxes_around(first.parent if rest and first.parent else first, survey):
            if box in found:
                break
            start, end = box.start, box.end
            holders = sorted([each for each in weights if start <= each.start and each.end <= end], key=_START)
            own = log(sum([weights[holder] for holder in holders]) / heaviest)
            share = sum([weight for at, weight in every if start <= at < end]) / total
            found[box] = Container(box, holders), {"weight": own, "of_weight": share}
    return list(found.values())


def _continuations(holder: Box, survey: Survey) -> list[Box]:
    """Later siblings of the same class, however short: the rest of a text that an advert has cut."""
    name, parent = holder.names.partition(" ")[0], holder.parent
    if not holder.hints & hint.BODY or parent is None or parent.end == holder.end or not name:
        return []
    siblings = [box for box in survey.outline.boxes if box.parent is parent and box.start >= holder.end]
    more = [box for box in siblings if name in box.names.split() or (box.start == holder.end and _is_more(box))]
    return [box for box in more if survey.clean_of(box) > 0]


def _is_more(box: Box) -> bool:
    """Blogs call the part below the fold so."""
    return box.hints & (hint.CARD | hint.RELATED) == hint.CARD and "more" in box.names


def _boxes_around(holder: Box, survey: Survey) -> list[Box]:
    """The holder, and each box around it that adds some prose."""
    found, held = [holder], survey.prose_of(holder)
    for box in holder.lineage():
        if survey.prose_of(box) > held + 20:
            found.append(box)
            held = survey.prose_of(box)
        if len(found) > _MOST_STEPS:
            break
    return found


def _evidence(container: Container, survey: Survey) -> dict[str, float]:
    box, holders = container
    before, at, end = survey.clean_before, survey.headline.index if survey.headline else -1, holders[-1].end
    clean, prose, size = survey.clean_of(box), survey.prose_of(box), survey.size_of(box)
    top = min(max(box.start, at), holders[0].start)
    evidence = {
        "bias": 1,
        "of_page": log(clean / before[-1]),
        "prose_above_headline": (before[top] - before[box.start]) / clean,
        "prose_before": (before[holders[0].start] - before[top]) / clean,
        "clutter": (prose - clean) / prose,
        "scraps": (size - prose) / size,
        "linked": survey.linked_in(box) / size,
        "named_body": bool(box.hints & hint.BODY),
        "article_body": box.node.attrs.get("itemprop") == "articleBody",
        "in_clutter": bool(survey.around[box] & NOT_STORY),
    }
    if box.end <= at:
        evidence["above_headline"] = 1
    elif box.start <= at:
        evidence["holds_headline"] = 1
    elif at >= 0:
        evidence["prose_passed"] = log1p((before[box.start] - before[at + 1]) / 300)
    if (after := (before[box.end] - before[end]) / clean) > 0:
        evidence["prose_after"] = after
        evidence["prose_after_body"] = after * bool(holders[0].hints & hint.BODY)
        # Tags or a note on the author end a story, and comments and teasers each have an author or a date.
        credits = [each.index for each in survey.outline.hinted if end <= each.index < box.end]
        evidence["prose_after_credits"] = (before[box.end] - before[credits[0]]) / clean if credits else 0
    inner: Box | None = holders[0]
    while inner is not None and inner is not box:
        if inner.tag in ("article", "main") and inner.end >= end:
            evidence["beyond_own_article" if inner.holds(at) else "beyond_article"] = 1
        inner = inner.parent
    return evidence


def _groups_of_holders(survey: Survey) -> list[dict[Box, float]]:
    """With their weights, the heaviest first. A story that adverts split has several, alike in tag, class and depth."""
    weights: dict[Box, float] = {}
    latest, holder = None, survey.outline.root
    for block, clean in zip(survey.outline.blocks, survey.clean, strict=True):
        if clean:
            box = block.box
            if box.end - box.start == 1:
                box = box.parent or box
            if box is not latest:  # lines side by side have one holder
                latest, holder = box, holder_of(box)
            weights[holder] = weights.get(holder, 0.0) + clean
    own = survey.headline.box.closest("article") if survey.headline else None
    own = own if own and survey.clean_of(own) > 2 * A_STORY else None
    tags = _closing_tags(survey)
    floor = max(weights.values(), default=0.0) / 50
    live = _of_live_entries([holder for holder in weights if survey.around[holder] & hint.LIVE], survey)
    groups: dict[object, dict[Box, float]] = {}
    for holder, weight in weights.items():
        standing = _IN_ANOTHER_ARTICLE if own and not own.holds(holder.start) else 1
        standing *= _AFTER_TAGS if holder.start >= tags else 1
        if holder in live:
            groups.setdefault(hint.LIVE, {})[holder] = weight * standing
        elif weight >= floor:
            alike = _kind_of(holder.names) or (holder.parent and holder.parent.names) or holder.parent
            kind = holder.tag, alike, holder.depth, _story_around(holder, survey)
            groups.setdefault(kind, {})[holder] = weight * standing * _standing(holder, survey)
    return sorted(groups.values(), key=lambda group: -sum(group.values()))


def _of_live_entries(holders: list[Box], survey: Survey) -> set[Box]:
    """Those that follow a time, if there are several. Long and short entries hold their paragraphs differently."""
    if len(holders) < _FEW_ENTRIES or survey.headline is None:
        return set()
    outline, top = survey.outline, survey.headline.index
    times = [each.index for each in outline.hinted if each.hints & hint.DATE and each.index > top]
    found = {
        holder
        for holder in holders
        if bisect_left(times, holder.start - _TIME_TO_TEXT) < bisect_left(times, holder.end)
        and not (survey.around[holder] & NOT_STORY or is_teaser(outline, holder))
    }
    return found if len({bisect_left(times, each.end) for each in found}) >= _FEW_ENTRIES else set()


def _kind_of(names: str) -> str:
    """The entries of a live blog differ by their numbers alone. Those of a grid's columns are widths."""
    return names if "col" in names else names.translate(_NO_DIGITS)


def _closing_tags(survey: Survey) -> int:
    """Where links to its topics follow a text. What comes after them is seldom more of it."""
    blocks, before = survey.outline.blocks, survey.clean_before
    least = before[survey.headline.index + 1 if survey.headline else -1] + 3 * A_STORY
    topics = (each.index for each in survey.outline.hinted if each.hints & hint.TOPIC and each.index < len(blocks))
    return next((at for at in topics if before[at] > least and blocks[at].linked > 0.5), len(blocks))


def _standing(holder: Box, survey: Survey) -> float:
    standing, headline = 1.3 if holder.hints & hint.BODY else 1.0, survey.headline
    if is_teaser(survey.outline, holder) and not (headline and holder.holds(headline.index)):
        standing *= _IN_TEASER
    if headline is not None:
        if holder.end <= headline.index:
            standing *= _ABOVE_HEADLINE
        elif holder.start > headline.index:
            standing /= 1 + (survey.clean_before[holder.start] - survey.clean_before[headline.index]) / _FAR
    return standing


def _story_around(box: Box | None, survey: Survey) -> Box | None:
    """The <article> with a headline of its own. One without may be an entry of a live blog."""
    while box is not None and (box := box.closest("article")) is not None:
        if any(block.box.tag == "h1" for block in survey.outline.blocks[box.start : min(box.end, box.start + 10)]):
            break
        box = box.parent
    return box
