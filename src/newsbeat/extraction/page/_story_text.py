"""Picks the blocks that are the story: its standfirst, subheadings and paragraphs."""

import re
from bisect import bisect_left
from dataclasses import dataclass
from operator import attrgetter

from newsbeat.extraction.page import _hints as hint
from newsbeat.extraction.page._outline import HEADINGS, Block, Box, Outline
from newsbeat.extraction.page._story_box import Survey, is_teaser
from newsbeat.extraction.page._text import SENTENCE_ENDS, key_of

_LEFT_OUT = hint.CLUTTER | hint.CAPTION | hint.HIDDEN | hint.AUTHOR | hint.META | hint.DATE | hint.TOPIC | hint.FORM
_LOOSELY_USED = hint.CAPTION | hint.META | hint.TOPIC | hint.DATE  # names that wrappers of real text also bear
_NO_LEAD = (hint.CLUTTER & ~hint.RELATED) | hint.CAPTION | hint.AUTHOR | hint.HIDDEN
_LABEL = re.compile(
    r"(?:advertisement|anzeige|werbung|publicidad|publicité|pubblicità|реклама|read (?:more|also|next)|also read|"
    r"related(?: \w+)?|see also|lesen sie (?:auch|mehr)|mehr zum thema|auch interessant|(?:zum )?weiterlesen|"
    r"(?:à )?lire aussi|(?:lee|lea) también|(?:te|le) puede interesar|leggi anche|читайте также|"
    r"czytaj (?:też|także|również)|tags?|baca juga|leia (?:também|mais)|lees ook|läs (?:också|mer)|"
    r"share(?: this)?(?: \w+)?|(?:photo|foto|image|bild|фото)s?|(?:beitrags|titel)bild|"
    r"empfohlener \w+ inhalt|(?:story|article) continues (?:below|"
    r"after)(?: \w+){0,2})(?:\W*$|\s*[:：|>»])|©|copyright ©?\s*\d",
    re.I,
).match
_CREDIT = re.compile(
    r"(?:\b(?:Photos?|Fotos?|Images?|Bild|Credit|Фото)|写真|撮影|摄影|图片?) ?[:：][^:：.。]{2,60}\.?\)?$"
).search
# What publishers say to their readers after a story, and sometimes in the middle of one.
_APPEAL = re.compile(
    r"sign up (?:for|to|here|now)|subscribe (?:to|now|here|today)|(?:our|"
    r"unsere[nm]?|notre|nuestro) (?:\w+ )?newsletter|"
    r"follow (?:us|him|her|me)\b|follow .{0,40} on (?:twitter|facebook|instagram|x\b)|(?:be reached|contact us) at|"
    r"to (?:display|view) this (?:content|video|embed)|suite de (?:cet |l.)article est réservée|"
    r"all rights reserved|folgen sie uns|jetzt abonnieren|unterstützen? (?:sie )?uns|alle rechte vorbehalten|"
    r"abonnez-vous|suivez-nous|suscríb[ae]|síguenos|подписывайтесь|"
    r"this entry was posted|dieser (?:eintrag|beitrag) wurde"
).search
_ORDINARY_WORDS = re.compile(r"sign up|subscribe|follow (?:him|her|me|us)$|unterstütz").match
_LEAD_WITHIN = 25  # blocks after the headline
_MOST_LEAD = 3
_TAIL = 4  # the last blocks, among which an appeal is taken for one even without a link
_LONG_TEXT = 400
_SMALL_BOX = 6


@dataclass(frozen=True, slots=True)
class StoryText:
    blocks: list[Block]
    standfirst: Block | None
    box: Box | None
    survey: Survey


def find_story_text(outline: Outline, headline: Block | None, descriptions: list[str]) -> StoryText:
    survey = Survey(outline, headline)
    if (story := survey.story_box()) is None:
        return StoryText([], None, None, survey)
    blocks = _inside(survey, story, _LEFT_OUT)
    if sum(block.size for block in blocks) < min(_LONG_TEXT, survey.prose_of(story) / 5):
        blocks = _inside(survey, story, _LEFT_OUT & ~_LOOSELY_USED)  # a story told in captions
    blocks = _trimmed(_without_appeals(blocks), survey)
    lead = _lead(survey, blocks, descriptions)
    standfirst = lead[0] if lead else blocks[0] if blocks and _is_named_lead(blocks[0]) else None
    return StoryText(lead + blocks, standfirst, story, survey)


def _inside(survey: Survey, story: Box, unwanted: int) -> list[Block]:
    outline, headline = survey.outline, survey.headline
    half = survey.prose_of(story) / 2
    first = outline.boxes.index(story) + 1
    boxes = outline.boxes[first : bisect_left(outline.boxes, story.end, first, key=attrgetter("start"))]
    inset = [box for box in boxes if box.tag in ("blockquote", "table") and _is_set_in_the_text(box)]
    quoting = {outer for box in inset for outer in _tight_around(box, 1)}
    asking = {outer for box in boxes if box.hints & hint.FORM for outer in _tight_around(box, _SMALL_BOX)}
    left_out = {story: False}
    for box in boxes:
        if (outer := left_out.get(box.parent or story)) is None or outer:
            left_out[box] = True
            continue
        hints = box.hints & unwanted
        if hints and (box in quoting or box.tag == "table" or _only_wraps_text(box, hints, survey)):
            hints = 0
        is_clutter = hints or box in asking or (box.end - box.start > 1 and is_teaser(outline, box))
        left_out[box] = bool(is_clutter) and survey.prose_of(box) < half
    start = story.start
    if headline and story.holds(headline.index) and sum(survey.clean[start : headline.index]) < half:
        start = headline.box.end if headline.box.tag in HEADINGS else headline.index + 1
    return [
        block
        for block in outline.blocks[start : story.end]
        if not left_out.get(block.box, True) and _reads_as_story(block)
    ]


def _is_set_in_the_text(box: Box) -> bool:
    """A quoted post, a quotation or a table, which publishing systems wrap as they wrap pictures."""
    in_figure = box.parent is not None and box.parent.tag == "figure"
    return (in_figure and box.tag in ("blockquote", "table")) or (
        box.tag == "blockquote" and bool(box.hints & hint.EMBED)
    )


def _tight_around(box: Box, more: int) -> list[Box]:
    """The box, and those around it that hold at most `more` further blocks."""
    most, found = box.end - box.start + more, []
    for outer in box.lineage():
        if outer.end - outer.start > most:
            break
        found.append(outer)
    return found


def _only_wraps_text(box: Box, hints: int, survey: Survey) -> bool:
    if hints & ~_LOOSELY_USED or box.tag in ("figure", "figcaption") or "caption" in box.names.lower():
        return False
    return survey.prose_of(box) > _LONG_TEXT * (0.5 if box.hints & hint.BODY else 1.5)


def _is_a_credited_caption(block: Block) -> bool:
    """No class need say so: it is alone with a picture, and ends by naming who took it."""
    around = block.box.parent
    if around is None or around.end - around.start > 1 or not _CREDIT(block.text[-80:]):
        return False
    return around.node.css_first("img") is not None


def _reads_as_story(block: Block) -> bool:
    if block.size < 200 and (block.hints & _LEFT_OUT or _LABEL(block.text)):
        return False
    if _is_a_credited_caption(block):
        return False
    if block.linked < 0.8:
        return True
    if block.box.tag in HEADINGS:
        return _leads_nowhere_on_the_site(block.box)
    return block.box.tag == "p" and block.text[-1] == "." and (block.size > 60 or block.linked < 0.97)


def _leads_nowhere_on_the_site(heading: Box) -> bool:
    """A subheading may link to itself. One that links to another page is a teaser's."""
    link = heading.node.css_first("a[href]")
    return link is not None and (link.attrs["href"] or "").startswith("#")


def _without_appeals(blocks: list[Block]) -> list[Block]:
    tail = max(2, len(blocks) - _TAIL)

    def is_appeal(at: int, block: Block) -> bool:
        suspect = (
            at >= tail
            or block.text.startswith("To ")
            or block.stressed > 0.8
            or (block.linked > 0 and block.size < 150)
        )
        if not suspect or block.size >= 350 or not (found := _APPEAL(text := block.text.lower())):
            return False
        # A story may say that someone refused to sign up. An appeal is an order, or has a link, or speaks of "our".
        ordered = not text[: found.start()].strip() or text[: found.start()].rstrip()[-1] in ".!?:,"
        return ordered or block.linked > 0 or not _ORDINARY_WORDS(found[0])

    return [block for at, block in enumerate(blocks) if not is_appeal(at, block)]


def _trimmed(blocks: list[Block], survey: Survey) -> list[Block]:
    """Without the scraps before the first sentence and after the last: datelines, credits, links, orphaned headings."""

    def is_solid(block: Block) -> bool:
        tag = block.box.tag
        if tag in HEADINGS:
            return block.size > 90
        if tag in ("li", "pre"):
            return block.linked < 0.25
        scrap = tag == "td" and block.text[-1] not in SENTENCE_ENDS and block.box is blocks[0].box
        sentence = tag == "p" and block.text[-1] in SENTENCE_ENDS and " " in block.text and block.linked < 0.97
        return not scrap and (sentence or survey.prose[block.index] >= 15 or (tag == "td" and block.linked < 0.5))

    solid = [at for at, block in enumerate(blocks) if is_solid(block)]
    if not solid:
        return blocks
    first, end = solid[0], solid[-1] + 1
    first -= first > 0 and blocks[first - 1].box.tag in HEADINGS
    # Many short lines in a row are no scraps, but a timetable, a poem or a list of results.
    kept = sum(block.size for block in blocks[first:end])
    before, after = ([block.size for block in run if not block.linked] for run in (blocks[:first], blocks[end:]))
    first = 0 if len(before) > 5 and sum(before) > kept / 4 else first
    return blocks[first:] if len(after) > 5 and sum(after) > kept / 4 else blocks[first:end]


def _is_named_lead(block: Block) -> bool:
    box = block.box
    return bool((box.hints | block.hints | (box.parent.hints if box.parent else 0)) & hint.LEAD)


def _lead(survey: Survey, blocks: list[Block], descriptions: list[str]) -> list[Block]:
    """The standfirst and other opening text that stands between the headline and the story's own element."""
    if survey.headline is None or not blocks:
        return []
    start, lead = survey.headline.index + 1, list[Block]()
    between = survey.outline.blocks[start : min(blocks[0].index, start + _LEAD_WITHIN)]
    if not (between := [block for block in between if block.size >= 40 and block.linked <= 0.5]):
        return []
    keys = [key for text in descriptions if len(key := key_of(text[:90])[:50]) > 20]
    said = {key_of(block.text[:90])[:50] for block in (survey.headline, *blocks[:2])}
    for block in between:
        key, around = key_of(block.text[:90])[:50], survey.around[block.box]
        if key in said or block.box.tag == "figcaption" or _LABEL(block.text):
            continue
        described = any(key.startswith(each) for each in keys)
        named = _is_named_lead(block) and not around & _NO_LEAD
        sentences = block.size > 90 and block.text[-1] in SENTENCE_ENDS
        plain = sentences and not around & (_NO_LEAD | hint.RELATED | hint.META) and not block.hints & _LEFT_OUT
        if described or named or (plain and (block.box.tag in ("p", "h2") or block.index == start)):
            lead.append(block)
            said.add(key)
    return lead[:_MOST_LEAD]
