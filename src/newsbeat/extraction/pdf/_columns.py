"""Finds a page's columns by the white space between them, and gives its lines in the order of reading."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import groupby, pairwise
from statistics import median

from newsbeat.extraction.page._text import size_of
from newsbeat.extraction.pdf._lines import GAP, Piece, Row, joined

_MOST_GUTTERS = 10  # that are tried
_DEEPEST = 6
_PROSE, _NARROW = 22, 14  # letters in a line, and in one of a long column
_BAND = 1.9  # of the type's size, from one baseline to the next: white space across the page
_SPACED = 1.55  # the same between paragraphs
_CELL_GAP = 1.0  # of the type's size
_EQUAL = 1.2  # points by which the spaces of a line differ, since letters overhang
_TAB = 3.0


@dataclass(slots=True)
class Line:
    cells: Row  # one, unless it is a table's row
    start: float  # the edges of its column
    end: float
    page: int = 0
    opens_column: bool = False

    @property
    def text(self) -> str:
        return " ".join(cell.text for cell in self.cells)


def lines_of(rows: list[Row], page: int) -> list[Line]:
    lines = list(_in_order(rows, _edges(rows), 0)) if rows else []
    for before, line in zip([None, *lines], lines, strict=False):
        line.page, line.opens_column = page, before is None or line.cells[0].y <= before.cells[0].y
    return lines


def _edges(rows: list[Row]) -> tuple[float, float]:
    """A line or two may stick out into the margin."""
    ends = sorted(row[-1].right for row in rows)
    return min(row[0].left for row in rows), ends[-1 - len(ends) // 12]


def _in_order(rows: list[Row], edges: tuple[float, float], depth: int) -> Iterator[Line]:
    if not (found := _columns_in(rows) if depth < _DEEPEST else None):
        yield from (Line(cells, *edges) for cells in _with_cells(rows, edges))
        return
    x, first, end = found
    yield from _in_order(rows[:first], edges, depth + 1)
    for side in _sides(rows[first:end], x):
        yield from _in_order(side, _edges(side), depth + 1)
    yield from _in_order(rows[end:], edges, depth + 1)


def _sides(rows: list[Row], x: float) -> tuple[list[Row], list[Row]]:
    left = [pieces for row in rows if (pieces := [each for each in row if each.left < x])]
    return left, [pieces for row in rows if (pieces := [each for each in row if each.left >= x])]


def _columns_in(rows: list[Row]) -> tuple[float, int, int] | None:
    """The gutter that parts the most rows, with the first of them and their end."""
    if len(rows) < 2:
        return None
    margin, found = min(row[0].left for row in rows), []
    starts = Counter(round(each.left) for row in rows for each in row if each.left > margin + 4 * each.size)
    for start, _ in starts.most_common(_MOST_GUTTERS):
        x, at = start - 1.5, 0
        for is_crossed, run in groupby([_crosses(row, x) for row in rows]):
            first, at = at, at + len(list(run))
            if not is_crossed and at - first > 1:
                first, end = _trimmed(rows, first, at, x)
                if not _is_a_river(rows[first:end], x) and _are_columns(*_sides(rows[first:end], x)):
                    found.append((x, first, end))
    return max(found, key=lambda each: (each[2] - each[1], -each[0]), default=None)


def _crosses(row: Row, x: float) -> bool:
    return any(each.left < x < each.right + GAP * each.size - 3 for each in row)


def _is_a_river(rows: list[Row], x: float) -> bool:
    """Whether the white space is only that of justified lines, whose spaces happen to lie one below the other."""
    for row in rows:
        gaps, at = _gaps_in(row), sum(each.left < x for each in row) - 1
        beside = gaps[max(at - 1, 0) : at] + gaps[at + 1 : at + 2]
        if 0 <= at < len(gaps) and not any(abs(each - gaps[at]) < _EQUAL for each in beside):
            return False
    return any(row[0].left < x <= row[-1].left for row in rows) and len(rows) < 8


def _gaps_in(row: Row) -> list[float]:
    return [piece.left - before.right for before, piece in pairwise(row)]


def _trimmed(rows: list[Row], first: int, end: int, x: float) -> tuple[int, int]:
    """Less the short lines above and below the columns, which merely happen to leave the gutter free."""
    steps = {at: (rows[at][0].y - rows[at - 1][0].y) / rows[at][0].size for at in range(first + 1, end)}
    bands = [at for at, step in steps.items() if step > _BAND]
    last = max((at for at in range(first, end) if rows[at][-1].left >= x), default=-1)
    is_a_remainder = first <= last < min(first + 6, end - 3) and _is_an_end(rows[last][-1].text)
    for at in () if is_a_remainder else bands:
        left, right = _sides(rows[first:at], x)
        are_headings = left and right and left[-1][0].bold and right[-1][0].bold
        if at - first > 3 or are_headings or any(size_of(row[0].text) > _PROSE + 8 for row in right):
            break
        first = at
    if last < first:
        return first, end
    for below in range(last + 1, min(last + 4, end)):
        left, right = _sides(rows[first:below], x)
        if right[0][0].text[0].islower():  # it goes on from the last line of the column before
            is_open = bool(left) and left[-1][-1].text[-1] not in ".!?:" and not left[-1][-1].bold
            is_parted = steps[below] > _BAND or (steps[below] > _SPACED and not rows[below][0].text[0].islower())
            if is_parted and is_open and len(left) <= len(right) + 3:
                return first, below
        elif steps[below] > _BAND and (end < len(rows) or end - below <= 2):
            return first, below
    return first, end


def _are_columns(left: list[Row], right: list[Row]) -> bool:
    """As against a table, whose cells begin together."""
    if len(left) < 2 or not right:
        return False
    inner = [_beside_gutter(row[::-1]) for row in left], [_beside_gutter(row) for row in right]
    prose = [_is_prose(side) for side in inner]
    if not any(prose):
        return False
    if all(prose):
        return not _begin_together(*inner)
    if prose[0] and _ends_the_text(*inner):
        return True
    text, beside = inner if prose[0] else inner[::-1]
    if len(beside) < 2 or len(text) < 3:
        return False
    if abs(median(each.size for each in text) - median(each.size for each in beside)) > 0.7:
        return not all(each.text.rstrip(".").isdecimal() for each in beside)  # a judgment numbers its paragraphs so
    openings = {round(each.y) for each in text if not each.text[0].islower()}
    return sum(round(each.y) in openings for each in beside) < len(beside) / 2 and len(text) > len(beside)


def _ends_the_text(left: list[Piece], right: list[Piece]) -> bool:
    """Whether the few lines on the right are what did not fit into the column on the left."""
    if len(left) <= len(right) + 3:
        return False
    if right[0].text[0].islower() and left[-1].text[-1] not in ".!?":
        return True
    is_at_the_top = abs(right[0].y - left[0].y) < left[0].size and right[-1].y - right[0].y < 6 * left[0].size
    return is_at_the_top and _is_an_end(right[-1].text) and len(left) >= 8 and right[0].size == left[0].size


def _is_an_end(text: str) -> bool:
    """Of a sentence, or a mark such as "ENDS"."""
    return text[-1] in ".!?”" or (text.isalpha() and text.isupper())


def _beside_gutter(pieces: Row) -> Piece:
    """The first of these, with the single words after it that may be of one justified line."""
    run = pieces[:1]
    for before, piece in pairwise(pieces):
        gap = max(piece.left - before.right, before.left - piece.right)
        if gap > _TAB * piece.size or (" " in piece.text and " " in before.text) or piece.text[0].isdigit():
            break
        run.append(piece)
    run.sort(key=lambda each: each.left)
    return replace(run[0], text=" ".join(each.text for each in run), right=run[-1].right) if run[1:] else run[0]


def _is_prose(pieces: list[Piece]) -> bool:
    """Whether many of its lines are full, and go on in the next."""
    width = sorted(each.right - each.left for each in pieces)[-1 - len(pieces) // 8]
    least = _PROSE if len(pieces) < 8 else _NARROW
    full = [each for each in pieces if size_of(each.text) >= least and each.right - each.left > 0.7 * width]
    if len(pieces) < 3:
        return bool(full) and (pieces[0].text[0].islower() or pieces[-1].text[0].islower())
    runs_on = sum(not (each.text[0].isupper() or each.text[0].isdigit()) for each in pieces)
    is_capitals = all(each.text.isupper() for each in pieces)
    return len(full) >= 0.4 * len(pieces) and (runs_on >= len(pieces) / 5 or (is_capitals and len(pieces) > 8))


def _begin_together(left: list[Piece], right: list[Piece]) -> bool:
    """Whether each passage on one side begins beside one on the other, as in a table of long cells."""
    ours, theirs = (
        {round(b.y) for a, b in pairwise(side) if b.y - a.y > 1.45 * b.size and not b.text[0].islower()}
        for side in (left, right)
    )
    return len(ours) >= 3 and ours == theirs and any(_ends_early(side, ours) for side in (left, right))


def _ends_early(side: list[Piece], starts: set[int]) -> bool:
    gaps = [b.y - a.y for a, b in pairwise(side) if round(b.y) in starts]
    return max(gaps) - min(gaps) > side[0].size


def _with_cells(rows: list[Row], edges: tuple[float, float]) -> Iterator[Row]:
    """A gap parts cells if it is very wide, or if a row nearby has it too. Others are spaces in justified text."""
    for at, row in enumerate(rows):
        near = [pair for other in rows[max(at - 2, 0) : at] + rows[at + 1 : at + 3] for pair in pairwise(other)]
        cells, is_justified = [row[0]], len(row) > 1 and _is_justified(row, rows[max(at - 1, 0) : at + 2], edges)
        for piece in row[1:]:
            last = cells[-1]
            gap = (piece.left - last.right) / piece.size
            is_aligned = gap > _CELL_GAP and any(_line_up(piece, last, *pair) for pair in near[:100])
            is_a_number = len(cells) == 1 and last.text.isdecimal() and size_of(piece.text) > 2 * _PROSE
            if (gap > _TAB or is_aligned) and not (is_a_number or is_justified):
                cells.append(piece)
            else:
                main = max(last, piece, key=lambda each: len(each.text))
                text, bold = joined(last.text, piece.text), last.bold and piece.bold
                cells[-1] = Piece(text, last.left, piece.right, main.y, main.size, bold)
        yield cells


def _is_justified(row: Row, around: list[Row], edges: tuple[float, float]) -> bool:
    """Whether it is a few words of a sentence, spread from margin to margin."""
    fills = row[0].left - edges[0] < 3 * row[0].size and abs(row[-1].right - edges[1]) < 1.5
    runs_on = any(each[0].text[0].islower() for each in around)
    if len(gaps := _gaps_in(row)) > 1 and max(gaps) - min(gaps) < _EQUAL:
        runs_on |= sum(len(each) == len(row) for each in around) == 1
    return (
        fills
        and runs_on
        and not any(" " in each.text for each in row[1:])
        and any(each.text[0].isalpha() for each in row[1:])
    )


def _line_up(piece: Piece, before: Piece, other_before: Piece, other: Piece) -> bool:
    shared = min(piece.left, other.left) - max(before.right, other_before.right)
    shifts = (piece.left - other.left, piece.right - other.right, piece.left + piece.right - other.left - other.right)
    is_flush = abs(shifts[0]) < 0.5 or (min(map(abs, shifts)) < 1 and len(piece.text) < _PROSE)
    return shared > _CELL_GAP * piece.size and (is_flush or shared > 1.8 * piece.size)
