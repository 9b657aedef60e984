"""Makes paragraphs, list items, table rows and footnotes of a document's lines, across its columns and pages."""

import re
from collections import Counter
from dataclasses import dataclass, field
from itertools import pairwise

from newsbeat.extraction.page._text import is_unspaced, size_of
from newsbeat.extraction.pdf._columns import Line
from newsbeat.extraction.pdf._hyphens import LineJoiner
from newsbeat.extraction.pdf._lines import BULLETS, MARKER, SUPERSCRIPTS, Piece

LARGER = 1.12  # than the usual size: a heading
_SMALLER = 0.93
_LOOK_BACK = 30  # footnotes, captions and rows of a table that may interrupt a paragraph
_ENDS = re.compile(rf"[.!?:…。！？؟।۔][\"”“»«’')）」』\]]*[{SUPERSCRIPTS}]*\Z").search
_ITEM = re.compile(rf"(?:{MARKER}) |[{BULLETS}]").match
_BULLET = re.compile(rf"[{BULLETS}] ?|[*–-] ").match
_SURE_BULLET = re.compile(rf"[{BULLETS}]").match
_NOTE = re.compile(rf"([{SUPERSCRIPTS}]+|\d{{1,3}}(?= ?[^\d.,])|[*†‡∗]+)[.)]? ?").match
_RAISED = re.compile(f"[{SUPERSCRIPTS}]+")
_LOWERED = str.maketrans(SUPERSCRIPTS, "0123456789")


@dataclass(slots=True)
class Passage:
    lines: list[Line]
    cells: list[str] = field(default_factory=list)  # its text, in one unless it is a table's row
    is_item: bool = False
    is_note: bool = False

    @property
    def first(self) -> Piece:
        return self.lines[0].cells[0]

    @property
    def is_row(self) -> bool:
        return len(self.lines[0].cells) > 1


def passages_in(lines: list[Line], usual_size: float, producer: str) -> list[Passage]:
    """The footnotes come last."""
    habits, passages = _Habits(lines, usual_size), list[Passage]()
    for before, line in zip([None, *lines], lines, strict=False):
        if before is None or not (passage := _continued(passages, before, line, habits)):
            passages.append(Passage([line]))
        else:
            passage.lines.append(line)
    joiner = LineJoiner([cell.text for line in lines for cell in line.cells], producer)
    for passage in passages:
        passage.cells = [joiner.join(texts) for texts in _by_cell(passage)]
        if bullet := not passage.is_row and _BULLET(passage.cells[0]):
            passage.is_item, passage.cells[0] = True, passage.cells[0][bullet.end() :]
    _mark_footnotes(passages, usual_size)
    return sorted(passages, key=lambda each: each.is_note)


class _Habits:
    """How the document sets the lines within its paragraphs."""

    def __init__(self, lines: list[Line], usual_size: float) -> None:
        self.size = usual_size
        plain = [(a, b) for a, b in pairwise(lines) if not b.opens_column and len(a.cells) == len(b.cells) == 1]
        inside = [(a, b) for a, b in plain if _runs_on(a.text, b.text) and _is_alike(a.cells[0], b.cells[0])]
        steps = Counter((a.cells[0].size, round(b.cells[0].y - a.cells[0].y)) for a, b in inside)
        self._steps = {size: step for (size, step), _ in reversed(steps.most_common())}
        # Lines that were broken by hand or by a count of words do not show where a paragraph ends.
        self.is_ragged = sum(_has_room(a, b) for a, b in inside) > len(inside) / 4

    def is_spaced(self, upper: Piece, lower: Piece) -> bool:
        usual = self._steps.get(self.size, 1.3 * self.size) / self.size
        step = self._steps.get(upper.size) or max(usual, 1.45 if upper.size > self.size else 1.2) * upper.size
        return lower.y - upper.y > min(step, 2.6 * upper.size) + 0.22 * upper.size + 0.5


def _continued(passages: list[Passage], before: Line, line: Line, habits: _Habits) -> Passage | None:
    last = next(each for each in reversed(passages) if each.lines[-1] is before)
    if not line.opens_column:
        if last.is_row:
            return last if _is_in_row(last, line, habits) else None
        if _goes_on(last, line, habits):
            return last
        if _is_alike(before.cells[0], line.cells[0]) or not line.text[0].islower():
            return None
    # The paragraph may go on after footnotes, a caption or a table, in the next column or on the next page.
    for earlier in passages[: -_LOOK_BACK - 1 : -1]:
        if not earlier.is_row and _is_alike(earlier.lines[-1].cells[0], line.cells[0]):
            is_near = line.page - earlier.lines[-1].page <= 1 and len(line.cells) == 1
            return earlier if is_near and _resumes(earlier, line, habits) else None
        if earlier.first.size > LARGER * habits.size:
            break
    return None


def _goes_on(passage: Passage, line: Line, habits: _Habits) -> bool:
    """For the line below it."""
    before = passage.lines[-1]
    upper, lower = before.cells[0], line.cells[0]
    if len(line.cells) > 1 or not _is_of_one_size(upper, lower) or habits.is_spaced(upper, lower):
        return False
    ends, runs_on = bool(_ENDS(upper.text)), _runs_on(upper.text, lower.text)
    if _opens_item(passage, line, ends=ends) or (lower.text[0] in SUPERSCRIPTS and lower.size < habits.size):
        return False
    if not runs_on and upper.left > (before.start + before.end) / 2 and lower.left < line.start + lower.size:
        return False  # a date or a reference at the right margin
    if upper.bold != lower.bold:
        return not ends and not _has_room(before, line) and (runs_on or len(passage.lines) > 1 or lower.bold)
    if runs_on or upper.size > LARGER * habits.size:
        return True
    shift = (lower.left - upper.left) / lower.size
    hangs = len(passage.lines) == 1 and (_ITEM(upper.text) or upper.text[0].isdigit() or not ends)
    is_centred = abs(lower.left + lower.right - upper.left - upper.right) < 2 and abs(shift) > 0.3
    if is_centred and not ends and _share(before) > 0.5:
        return True
    if (shift > 0.7 and not hangs and ends) or (shift < -0.7 and ends and len(passage.lines) > 1):
        return False
    if not ends and lower.text.partition(" ")[0].endswith(":") and _has_room(before, line):
        return False
    return not _is_short(before, line, habits, ends=ends)


def _resumes(passage: Passage, line: Line, habits: _Habits) -> bool:
    """For a line somewhere else."""
    before = passage.lines[-1]
    upper, lower = before.cells[0], line.cells[0]
    ends = bool(_ENDS(upper.text))
    if _opens_item(passage, line, ends=ends) or upper.size > LARGER * habits.size:
        return False
    if lower.size < _SMALLER * habits.size and _NOTE(lower.text):
        return False
    if lower.text[0].islower() and (not ends or not _has_room(before, line)):
        return True
    if not ends:
        return size_of(upper.text) > 20 and not upper.bold and not _is_short(before, line, habits, ends=False)
    # After a full stop, only a line that is filled to the margin shows that the paragraph is not over.
    is_indented = lower.left - line.start > upper.left - before.start + 0.7 * lower.size
    fills = [each.end - each.cells[0].right < upper.size / 3 for each in passage.lines[-3:]]
    return len(fills) > 1 and all(fills) and not is_indented


def _opens_item(passage: Passage, line: Line, *, ends: bool) -> bool:
    """A dash or "12." may also begin a line in the middle of a sentence."""
    before, lower = passage.lines[-1], line.cells[0]
    if not _ITEM(lower.text):
        return False
    is_next = bool(_ITEM(passage.first.text)) and abs(lower.left - passage.first.left) < lower.size
    return bool(_SURE_BULLET(lower.text)) or is_next or _has_room(before, line) or (ends and lower.text[0] not in "–—")


def _is_in_row(row: Passage, line: Line, habits: _Habits) -> bool:
    """Whether it holds the further lines of some of the row's cells."""
    cells, upper = row.lines[0].cells, row.lines[-1].cells[0]
    if habits.is_spaced(upper, line.cells[0]) or not _is_of_one_size(upper, line.cells[0]):
        return False
    places = [_cell_of(each, cells) for each in line.cells]
    if any(
        at + 1 < len(cells) and each.right > cells[at + 1].left for at, each in zip(places, line.cells, strict=True)
    ):
        return False
    return all(each.text[0].islower() for each in line.cells) or (places[0] > 0 and len(places) < len(cells) > 2)


def _cell_of(piece: Piece, cells: list[Piece]) -> int:
    return max(range(len(cells)), key=lambda at: min(piece.right, cells[at].right) - max(piece.left, cells[at].left))


def _by_cell(passage: Passage) -> list[list[str]]:
    cells = passage.lines[0].cells
    texts = [[each.text] for each in cells]
    for line in passage.lines[1:]:
        for piece in line.cells:
            texts[_cell_of(piece, cells)].append(piece.text)
    return texts


def _runs_on(upper: str, lower: str) -> bool:
    """Whether a sentence plainly goes on. Scripts without capitals have only the length of the line to show it."""
    if _ENDS(upper[-12:]):
        return False
    is_caseless = lower[0].isalpha() and lower[0].lower() == lower[0].upper()
    is_an_address = "@" in (word := lower.partition(" ")[0]) or word.startswith(("www.", "http"))
    return (lower[0].islower() and not is_an_address) or (is_caseless and size_of(upper) > 40)


def _is_of_one_size(one: Piece, other: Piece) -> bool:
    return abs(one.size - other.size) < 0.06 * one.size


def _is_alike(one: Piece, other: Piece) -> bool:
    return _is_of_one_size(one, other) and one.bold == other.bold


def _share(line: Line) -> float:
    return (line.cells[0].right - line.cells[0].left) / max(line.end - line.start, 1)


def _has_room(line: Line, after: Line) -> bool:
    """Whether the next line's first word would have fitted."""
    upper, lower = line.cells[0], after.cells[0]
    letters = 2 if is_unspaced(lower.text[:2]) else len(lower.text.partition(" ")[0]) + 1
    return line.end - upper.right > (lower.right - lower.left) * letters / len(lower.text) * 1.15 + upper.size / 2


def _is_short(line: Line, after: Line, habits: _Habits, *, ends: bool) -> bool:
    if (size_of(line.text) < 18 and line.end - line.start < 10 * line.cells[0].size) or _share(line) < 0.4:
        return True
    return _has_room(line, after) and not habits.is_ragged and (ends or _share(line) < 0.75)


def _mark_footnotes(passages: list[Passage], usual_size: float) -> None:
    """A footnote is in small type at the foot of a column. It and its mark in the text get the number as "[1]"."""
    numbers, at_foot = set[tuple[int, str]](), True
    for passage, after in zip(passages[::-1], [None, *passages[::-1]], strict=False):
        text, page = passage.cells[0], passage.lines[0].page
        at_foot = at_foot or after is None or after.lines[0].page > page or after.first.y < passage.first.y
        if passage.first.size >= _SMALLER * usual_size and text[:1] not in SUPERSCRIPTS:
            at_foot = False
        elif at_foot and (note := _NOTE(" ".join(passage.cells))) and len(passage.cells) <= 2:
            number = note[1].translate(_LOWERED)
            raised = number.translate(str.maketrans("0123456789", SUPERSCRIPTS))
            own = (
                each for each in passages if each is not passage and each.lines[0].page <= page <= each.lines[-1].page
            )
            if number != note[1] or any(raised in cell for each in own for cell in each.cells):
                numbers.add((page, number))
                passage.is_note, passage.is_item = True, False
                passage.cells = [f"[{number}] {note.string[note.end() :]}"]
    for passage in passages if numbers else ():
        pages = range(passage.lines[0].page, passage.lines[-1].page + 1)
        own_numbers = {number for page, number in numbers if page in pages}
        passage.cells = [_with_marks(cell, own_numbers) for cell in passage.cells]


def _with_marks(text: str, numbers: set[str]) -> str:
    def mark(raised: re.Match[str]) -> str:
        number = raised[0].translate(_LOWERED)
        is_a_power = text[: raised.start()].endswith((" m", " km", " cm"))
        return f"[{number}]" if number in numbers and not is_a_power else raised[0]

    return _RAISED.sub(mark, text)
