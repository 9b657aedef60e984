"""Leaves out a story's details, such as its byline, date, section and reading time, where no markup names them."""

import re
from itertools import islice, takewhile

from newsbeat.extraction.page._outline import HEADINGS, Block
from newsbeat.extraction.page._text import SENTENCE_ENDS

_LISTS = ("ul", "dl", "table")
_ITEMS = ("li", "dt", "dd", "th", "td")
_YEAR = re.compile(r"(?<![\d$€£])20\d\d(?![\d%])").search
_DAY_AND_YEAR = re.compile(r"(?<!\d)\d\d?\D.{0,24}(?<!\d)20\d\d(?!\d)|(?<!\d)20\d\d[-./年년] ?\d").search
_TIME = re.compile(r"(?<!\d)\d\d?:\d\d(?!\d)").search
_SEPARATORS = re.compile(r" [/|·•—] ").findall
_DETAIL = re.compile(
    r"(?:authors?|auteur|autor[ae]?|published|updated|publi(?:é|cado)|veröffentlicht|aktualisiert|автор|опубликовано|"
    r"обновлено|作者|筆者) ?[:：]|"
    r"\d\d? ?(?:min\w*\.? (?:read|lesezeit|de le[ci]tur[ae])|мин\w*\.? чтения|分で読めます)",
    re.I,
).match
_MOST_ITEMS, _MOST_DATES = 16, 2  # a timeline has more
_LONGEST_ITEM, _LONGEST_DATE, _LONGEST_LINE = 90, 50, 160
_SHORT = 25  # letters; a story's key points are longer
_OPENING = 25  # lines
_NEAR = 3  # lines from the headline


def without_details(lines: list[Block], headline: Block | None, blocks: list[Block]) -> list[Block]:
    """`lines` follow the headline. `blocks` are all of the page's."""
    gone: set[Block] = set()
    sentences = 0  # the first may be the standfirst
    for line in islice(lines, _OPENING):
        if _is_a_sentence(line):
            if (sentences := sentences + 1) > 1:
                break
        elif line.box.tag not in _ITEMS:
            if _is_a_row_of_details(line):
                gone.add(line)
        elif line not in gone and (items := _items_beside(line, blocks)) and _open_a_story(items, headline):
            gone.update(items)
    for line in takewhile(lambda each: not _is_a_sentence(each), islice(reversed(lines), _OPENING)):
        if line.box.tag in _ITEMS and line.size <= _LONGEST_ITEM and line not in gone and _DETAIL(line.text):
            gone.update(_items_beside(line, blocks))
    return [line for line in lines if line not in gone] if gone else lines


def _is_a_sentence(line: Block) -> bool:
    return line.size > _LONGEST_DATE and line.text[-1] in SENTENCE_ENDS


def _is_a_row_of_details(line: Block) -> bool:
    text = line.text
    if line.size > _LONGEST_LINE or line.box.tag in HEADINGS or not _YEAR(text) or not _DAY_AND_YEAR(text):
        return False
    return len(_SEPARATORS(text)) >= (1 if _TIME(text) else 2)


def _items_beside(item: Block, blocks: list[Block]) -> list[Block]:
    """All of its list or table, if they are few and short."""
    holder = next((box for box in islice(item.box.lineage(), 4) if box.tag in _LISTS), None)
    items = blocks[holder.start : holder.end] if holder and holder.end - holder.start <= _MOST_ITEMS else []
    return items if all(each.size <= _LONGEST_ITEM for each in items) else []


def _open_a_story(items: list[Block], headline: Block | None) -> bool:
    if any(_DETAIL(each.text) for each in items):
        return True
    dates = [each for each in items if each.size < _LONGEST_DATE and _DAY_AND_YEAR(each.text)]
    if not any(each.size < _SHORT for each in items):
        return False
    header = headline.box.closest("header") if headline else None
    if header and header.holds(items[0].index):
        return True
    # Further down, it may tell of an event.
    return 0 < len(dates) <= _MOST_DATES and headline is not None and 0 < items[0].index - headline.index <= _NEAR
