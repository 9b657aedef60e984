"""What the place of a date on the page says of whose it is."""

import re
from itertools import islice
from math import log

from newsbeat.extraction._document import Document
from newsbeat.extraction.dates._labels import is_label, is_publication, says_published
from newsbeat.extraction.fields.bylines._labels import ANNOUNCED
from newsbeat.extraction.fields.dating._wording import LABEL, Evidence
from newsbeat.extraction.page import _hints as hint
from newsbeat.extraction.page._dated_lines import INTO, LONGEST_LINE
from newsbeat.extraction.page._nearby import FAR_ABOVE
from newsbeat.extraction.page._outline import HEADINGS, Block, Box

_LIST_OF_TAGS = re.compile(r", .*, |^(?:posted|filed|tags?|categor|veröffentl|abgelegt)", re.I).search
_NAMES_TODAY = re.compile(r"today|clock|[cC]urrent[-_]?[dDtT](?:ate|ay|ime)").search
_NAMES_A_STORY = re.compile(r"\b(?:post|h?entry|article|story)\b", re.I).search
_NEVER = hint.COMMENTS | hint.CONSENT
_OF_A_BYLINE = hint.AUTHOR | hint.DATE | hint.META
_BESIDE = hint.RELATED | hint.SIDEBAR | hint.MENU | hint.PROMO
_TEASER = 8  # lines
_FIRST_WORDS = 20  # characters


def evidence_of_place(document: Document, place: str, index: int, box: Box, line: Block | None) -> Evidence | None:
    """None in a comment, a quotation or a box after the story. `line` holds the date, and has this `index`."""
    nearby, blocks = document.nearby, document.outline.blocks
    hints, is_teaser, is_caption = 0, False, False
    for outer in box.lineage():
        if outer.holds(nearby.top) or outer.holds(nearby.start):
            break
        # A byline also counts the comments.
        hints |= outer.hints & ~(hint.COMMENTS if place == "below_headline" and outer.hints & _OF_A_BYLINE else 0)
        if hints & _NEVER or outer.tag == "blockquote":
            return None
        is_teaser = is_teaser or _is_teaser(outer, blocks)
        is_caption = is_caption or outer.tag == "figcaption"
    rank = nearby.distance(index, box)
    if place == "after_text" and (rank is None or _is_listed_in_the_text(line, document)):
        return None
    away = index - nearby.end if place == "after_text" else index - nearby.top
    if place == "above" and not (rank < FAR_ABOVE if rank is not None else outer.tag == "article"):
        is_posted = line and not hints & hint.SITE and says_published(line.text[:_FIRST_WORDS])
        place = "above" if is_posted else "masthead"
    if place in ("masthead", "far") and index < nearby.start and _follows_a_heading(index, document):
        place, away = "below_heading", 0
    around = document.text.survey.around.get(box, 0)
    if around & hint.CAPTION and not hints & hint.AUTHOR:  # an icon is enough to make a line look like one
        is_caption = is_caption or not (line and is_label(line.text[:_FIRST_WORDS]))
    return {
        place: 1,
        "lines_away": 0 if place == "far" else log(abs(away) or 1),
        "set_apart": bool(hints & _BESIDE) if place in ("far", "below_heading") else rank is None,
        "teaser": is_teaser or (not place.startswith("below") and line is not None and _dates_a_link(line, document)),
        "caption": is_caption and not (line and 0 <= away <= 2 and line.text[0].isdigit()),
        "byline": bool(hints & hint.AUTHOR) or any(map(_is_a_byline, blocks[max(0, index - 1) : index + 2])),
        "outside_story": _is_outside_the_story(index, line, document),
        "in_story_box": place == "masthead" and bool(outer.hints & hint.STORY) and not hints & hint.HEADER,
    }


def _is_listed_in_the_text(line: Block | None, document: Document) -> bool:
    """As an event's date is. Where the paragraphs are short, the text seems to end before it."""
    if line is None or line.box.tag not in ("li", "td") or is_label(line.text[:_FIRST_WORDS]):
        return False
    return line in document.text.blocks[:-INTO]


def _is_outside_the_story(index: int, line: Block | None, document: Document) -> bool:
    """Whether it may be the page's own date: by its name, or since nothing that holds only the story holds it too."""
    blocks, nearby = document.outline.blocks, document.nearby
    if line and not line.box.holds(nearby.top) and (_NAMES_TODAY(line.box.names) or line.hints & hint.HEADER):
        return True
    if nearby.top <= index <= nearby.end or (line and says_published(line.text[:_FIRST_WORDS])):
        return False
    around = blocks[nearby.top].box.lineage() if nearby.top < len(blocks) else ()
    whole = [each for each in around if each.holds(nearby.start) and each.parent]
    return not any(
        each is whole[0] or each.tag in ("article", "main") or each.hints & hint.DATE or _NAMES_A_STORY(each.names)
        for each in whole
        if each.holds(index)
    )


def _follows_a_heading(index: int, document: Document) -> bool:
    """The story's own, where another line was taken for its headline. The site's name is short, or a link."""
    lines = document.outline.blocks[max(0, index - 2) : index]
    return any(line.box.tag == "h1" and line.size > LABEL and not line.linked for line in lines)


def _is_teaser(box: Box, blocks: list[Block]) -> bool:
    """A few lines with a headline of their own."""
    if box.end - box.start > _TEASER or box.hints & hint.AUTHOR:
        return False
    lines = blocks[box.start : box.end]
    return any(line.box.tag in HEADINGS and line.size > LABEL and line.linked > 0.5 for line in lines)


def _dates_a_link(line: Block, document: Document) -> bool:
    """A date beside a headline that is a link belongs to that link."""
    before, holder, top = document.outline.blocks[line.index - 1], line.box.parent, document.nearby.top
    if is_publication(line.text[:_FIRST_WORDS]) or _is_in_the_story_s_footer(line, top):
        return False
    together = holder in (before.box, before.box.parent) or line.box is before.box.parent
    opens_the_story = line.index < top and holder is not None and holder.holds(top)
    return any(map(_is_a_headline_s_link, (line, before) if together and not opens_the_story else (line,)))


def _is_in_the_story_s_footer(line: Block, top: int) -> bool:
    """There the date is a link itself, or stands among those to the author and the section."""
    footer = next((box for box in islice(line.box.lineage(), _TEASER) if box.tag == "footer"), None)
    story = footer and footer.parent
    return story is not None and story.tag == "article" and story.holds(top)


def _is_a_headline_s_link(line: Block) -> bool:
    if line.linked <= 0.5 or line.size * line.linked <= 18:
        return False
    return not (line.hints | line.box.hints) & (hint.AUTHOR | hint.TOPIC | hint.CRUMB) and not _LIST_OF_TAGS(line.text)


def _is_a_byline(line: Block) -> bool:
    is_marked = (line.hints | line.box.hints) & hint.AUTHOR
    return bool(is_marked or (line.size < LONGEST_LINE and ANNOUNCED.match(line.text)))
