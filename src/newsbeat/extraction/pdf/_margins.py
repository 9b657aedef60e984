"""Takes running heads, running feet and page numbers off the pages."""

import re
from collections import defaultdict
from itertools import pairwise

from newsbeat.extraction.pdf._lines import SUPERSCRIPTS, Piece, Row

_ZONE = 0.2  # of the page's height, at the top and at the bottom
_MARGIN = 0.085  # where text stands only if it is set apart from the page's own
_FOOT = 0.125
_EDGE = 0.04  # where a browser prints the time and the address
_MOST_ROWS = 6
_APART = 1.6  # of the type's size, from baseline to baseline
_NUMBER = re.compile(r"\d+")
_PAGE_NUMBER = re.compile(
    r"[\W_]*(?:(?:page|p|pg|seite|s|p[aá]gina|p[aá]g|strona|strana|side|sida|sivu|sayfa|стр|страница|第|صفحة|עמוד)\W*)?"
    r"(?:\d{1,4}|[ivx]{1,5})(?:\s*(?:of|von|sur|de|di|van|av|af|z|из|من|מתוך|[/|(]|[页頁]\W*共)\s*\d{1,4})?"
    r"\s*(?:[页頁]|ページ|page)?[\W_]*|\W+(?:more|over)\W+",
    re.I,
).fullmatch
_NAMES_ITS_PAGE = re.compile(
    r"(?:^|[|·•–—-] )(?:Page|Seite|P[aá]gina) \d+(?: \w{2,3} \d+| ?/ ?\d+)?(?:$| [|·•–—-])"
).search
_NOTE = re.compile(r"\d{1,2}[^\d|·•,]{15,}[^|·•]*\.$|[*†∗]").match

Page = tuple[list[Row], float]  # with its height


def without_margins(pages: list[Page], usual_size: float) -> tuple[list[list[Row]], list[str]]:
    """Each page's rows, and the first page's running text, which may date it."""
    places = defaultdict[tuple[str, int], list[tuple[int, float]]](list)
    for number, (rows, height) in enumerate(pages):
        for row in [*rows[:_MOST_ROWS], *rows[_MOST_ROWS:][-_MOST_ROWS:]]:
            for piece in row:
                places[_key(piece)].append((number, _from_edge(piece, height)))
    kept, first = [], list[str]()
    for number, (rows, height) in enumerate(pages):
        judge = _Judge(places, number, len(pages), height, usual_size)
        top = judge.count(rows, at_top=True)
        end = len(rows) - judge.count(rows[top:][::-1], at_top=False)
        kept.append(rows[top:end])
        if number == 0:
            shown = [piece for row in rows[:top] + rows[end:] for piece in row]
            first = [each.text for each in shown if abs(_from_edge(each, height)) > _EDGE * height]
    return kept, [text for text in first if not _PAGE_NUMBER(text)]


def _key(piece: Piece) -> tuple[str, int]:
    return _NUMBER.sub("0", piece.text), round(piece.size)


def _from_edge(piece: Piece, height: float) -> float:
    """Negative from the bottom."""
    return piece.y if piece.y < height / 2 else piece.y - height


class _Judge:
    def __init__(
        self, places: dict[tuple[str, int], list[tuple[int, float]]], page: int, pages: int, height: float, size: float
    ) -> None:
        self._places, self._page, self._pages, self._height, self._size = places, page, pages, height, size

    def count(self, rows: list[Row], *, at_top: bool) -> int:
        """How many of the rows, counted from the edge, are not the page's own text."""
        count = 0
        for at, row in enumerate(rows[:_MOST_ROWS]):
            place = (row[0].y if at_top else self._height - row[0].y) / self._height
            is_foot = (
                not at_top and self._pages == 1 and place < _FOOT and self._is_far_below(rows[at : _MOST_ROWS + 1])
            )
            is_near = place < _ZONE or (at == 0 and len(row) == 1 and row[0].text == str(self._page + 1))
            if not (is_near and (is_foot or self._is_running(row, place, at_top=at_top, is_outermost=at == 0))):
                break
            is_last = at + 1 == len(rows)
            is_apart = is_last or abs(rows[at + 1][0].y - row[0].y) > _APART * min(row[0].size, self._size)
            if is_apart or place < _EDGE or (not at_top and place < _FOOT and self._is_plainly_a_foot(row)):
                count = at + 1
        return count

    def _is_plainly_a_foot(self, row: Row) -> bool:
        """Footnotes may reach down to it."""
        if any(_NAMES_ITS_PAGE(each.text) for each in row) or [each.text for each in row] == [str(self._page + 1)]:
            return True
        return row[0].size < 0.9 * self._size and row[0].text[0].isupper() and all(map(self._recurs, row))

    def _is_far_below(self, rows: list[Row]) -> bool:
        """Whether the first of these rows, which go upwards, belongs to a few lines that a wide space sets apart."""
        for lower, upper in pairwise(rows):
            if lower[0].text[0] in SUPERSCRIPTS or _NOTE(lower[0].text):
                return False
            if lower[0].y - upper[0].y > 2 * _APART * self._size:
                return self._height - lower[0].y < _FOOT * self._height
        return False

    def _is_running(self, row: Row, place: float, *, at_top: bool, is_outermost: bool) -> bool:
        size, may_be_the_title = max(each.size for each in row), at_top and self._page == 0
        if row[0].text[0] in SUPERSCRIPTS or (may_be_the_title and size > 1.15 * self._size):
            return False
        if all(map(self._recurs, row)) and (len(row) < 4 or place < _MARGIN):
            return True
        if any(_NAMES_ITS_PAGE(each.text) for each in row):
            return True
        ends = (row[0], row[-1])
        if any(self._is_page_number(each, alone=len(row) == 1) for each in ends) and (is_outermost or len(row) == 1):
            return True
        if may_be_the_title:
            return place < _EDGE and size < 0.9 * self._size
        return (
            place < _MARGIN and size < 0.9 * self._size and not row[0].text[0].isdigit() and self._is_alone(row, at_top)
        )

    def _is_alone(self, row: Row, at_top: bool) -> bool:
        """Small print at the foot of a sole page or at the head of the second has no other page to recur on."""
        return self._pages <= 2 or at_top or abs(_from_edge(row[0], self._height)) < _EDGE * self._height

    def _is_page_number(self, piece: Piece, *, alone: bool) -> bool:
        if not _PAGE_NUMBER(piece.text):
            return False
        number = _NUMBER.search(piece.text)
        is_its_own = number is not None and abs(int(number[0]) - self._page - 1) <= 1
        return is_its_own or self._recurs(piece) or (alone and len(number[0] if number else "") < 4)

    def _recurs(self, piece: Piece) -> bool:
        place = _from_edge(piece, self._height)
        pages = {page for page, other in self._places.get(_key(piece), ()) if abs(other - place) < 3}
        return len(pages) >= (2 if self._pages < 7 else 3)
