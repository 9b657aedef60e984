"""Picks the blocks that are the story: its standfirst, subheadings and paragraphs."""

from bisect import bisect_left
from dataclasses import dataclass
from operator import attrgetter

from newsbeat.extraction.page import _hints as hint
from newsbeat.extraction.page._frame import PARAGRAPH
from newsbeat.extraction.page._outline import HEADINGS, Block, Box, Outline
from newsbeat.extraction.page._survey import Survey, is_teaser
from newsbeat.extraction.page._text import SENTENCE_ENDS, key_of
from newsbeat.extraction.page.story._container import Container, containers, under_the_headline
from newsbeat.extraction.page.story._details import without_details
from newsbeat.extraction.page.story._insets import SUSPECT, Insets
from newsbeat.extraction.page.story._lines import Lines
from newsbeat.extraction.page.story._phrases import is_label
from newsbeat.extraction.page.story._repeats import without_repeats
from newsbeat.extraction.page.story._scrambled import without_scrambled

_NO_LEAD = (hint.CLUTTER & ~hint.RELATED) | hint.CAPTION | hint.AUTHOR | hint.HIDDEN
_LEAD_WITHIN = 25  # blocks after the headline
_MOST_TRIED = 4  # containers; the likeliest may prove to hold only clutter
_INDEX = attrgetter("index")
_MOST_LEAD = 3
_LONG_TEXT = 400


@dataclass(frozen=True, slots=True)
class StoryText:
    blocks: list[Block]
    standfirst: Block | None
    box: Box | None
    survey: Survey
    is_scrambled: bool = False  # whether a paywall has made some of its paragraphs unreadable


def find_story_text(outline: Outline, headline: Block | None, descriptions: list[str], host: str) -> StoryText:
    survey = Survey(outline, headline)
    for container in containers(survey)[:_MOST_TRIED]:
        if (text := text_in(container, survey, descriptions, host)).blocks or text.is_scrambled:
            return text
        if is_teaser(outline, container.holders[0]):  # a listing has no text of its own
            break
    else:
        text = StoryText([], None, None, survey)
    if (brief := under_the_headline(survey)) and (own := text_in(brief, survey, descriptions, host)).blocks:
        return own
    return text


def text_in(container: Container, survey: Survey, descriptions: list[str], host: str) -> StoryText:
    blocks = Lines(lines_in(container, survey, host), survey, container, host).kept()
    # The standfirst is the same whether or not the container takes in the headline's part of the page.
    main = bisect_left(blocks, container.holders[0].start, key=_INDEX)
    main = main if main <= _MOST_LEAD and main < len(blocks) else 0
    lead = _lead(survey, blocks[main:], descriptions)
    blocks = without_repeats(sorted({*lead, *blocks[:main]}, key=_INDEX) + blocks[main:])
    standfirst = blocks[0] if blocks and (blocks[0] in lead or _is_named_lead(blocks[0])) else None
    box = _tightest_around([block for block in blocks if block not in lead] if lead else blocks, container)
    clear = without_scrambled(blocks, " ".join({survey.headline.text if survey.headline else "", *descriptions}))
    return StoryText(clear, standfirst if standfirst in clear[:1] else None, box, survey, len(clear) < len(blocks))


def _tightest_around(blocks: list[Block], container: Container) -> Box:
    """The container may have proved wider than the text, and other fields look into it."""
    boxes = container.holders[0].lineage() if blocks else ()
    return next((box for box in boxes if box.holds(blocks[0].index) and box.holds(blocks[-1].index)), container.box)


def lines_in(container: Container, survey: Survey, host: str) -> list[Block]:
    """Those after the headline, less the insets that are clutter."""
    lines = _outside(Insets(survey, container, host), container.box, survey)
    if sum([block.size for block in lines]) >= min(_LONG_TEXT, survey.prose_of(container.box) / 5):
        return lines
    fuller = _outside(Insets(survey, container, host, captions=True), container.box, survey)
    is_a_brief = sum(survey.prose[block.index] >= PARAGRAPH for block in lines) > 1
    return lines if is_a_brief and any(survey.around[block.box] & hint.GALLERY for block in fuller) else fuller


def _outside(insets: Insets, story: Box, survey: Survey) -> list[Block]:
    blocks, headline, start, lines = survey.outline.blocks, survey.headline, story.start, list[Block]()
    if headline and story.holds(headline.index) and not _is_a_subheading(headline, story, survey):
        start = headline.box.end if headline.box.tag in HEADINGS else headline.index + 1
    for box, _, goes in insets.verdicts():
        if goes:
            lines += blocks[start : box.start]
            start = max(start, box.end)
    lines += blocks[start : story.end]
    return without_details(lines[: bisect_left(lines, survey.end, key=_INDEX)], headline, blocks)


def _is_a_subheading(headline: Block, story: Box, survey: Survey) -> bool:
    """What was taken for the headline may stand amid the text, and then ends nothing."""
    before, parent = survey.clean_before, headline.box.parent
    if before[headline.index] - before[story.start] >= survey.prose_of(story) / 2:
        return True
    return (
        headline.box.tag != "h1" and parent is not None and before[headline.index] - before[parent.start] > _LONG_TEXT
    )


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
        if key in said or block.box.tag == "figcaption" or is_label(block.text):
            continue
        described = any(key.startswith(each) for each in keys)
        named = _is_named_lead(block) and not around & _NO_LEAD
        sentences = block.size > 90 and block.text[-1] in SENTENCE_ENDS
        plain = sentences and not around & (_NO_LEAD | hint.RELATED | hint.META) and not block.hints & SUSPECT
        if described or named or (plain and (block.box.tag in ("p", "h2") or block.index == start)):
            lead.append(block)
            said.add(key)
    return lead[:_MOST_LEAD]
