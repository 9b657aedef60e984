"""The words of a page with their places, from pdfium. The page is turned so that its text runs across."""

import ctypes
import math
import re
from collections import Counter
from dataclasses import dataclass
from itertools import islice, pairwise
from typing import Any, NamedTuple
from unicodedata import bidirectional, category

import pypdfium2.raw as pdfium

from newsbeat.text.unspaced import count_dense

SPACE = 0.13  # of the type's size; a narrower gap is kerning
_MOST_CHARACTERS = 60_000  # of one page
_MOST_OBJECTS = 2000
_BOLD = re.compile(rb"bold|black|heavy|demi|medi\b|cmb|sfbx|sfsx|ssbx", re.I).search
_LINE_END_HYPHENS = (2, 0xFFFE)  # as pdfium reports one
_TURNS = ((1, 0), (0, 1), (-1, 0), (0, -1))  # the cosine and sine of each direction of writing
_SLANT = 0.1  # of a quarter turn; text at a greater angle is a watermark or a stamp


@dataclass(slots=True)
class Word:
    text: str  # as it is seen, from left to right
    left: float
    right: float
    y: float  # of its baseline, from the top
    size: float
    bold: bool
    spaced: bool = False  # a space was drawn after it


class Sheet(NamedTuple):
    words: list[Word]
    height: float
    unmapped: float  # the share of its characters whose font does not say what they are
    is_cut: bool


class _Style(NamedTuple):
    turn: int | None
    size: float
    bold: bool
    x: float
    y: float
    unmapped: bool


_Glyph = tuple[str, _Style, float, float, float, float]  # with its left, bottom, right and top


def read_sheet(page: Any) -> Sheet:
    text_page = page.get_textpage()
    count = text_page.count_chars()
    glyphs = _glyphs(text_page.raw, min(count, _MOST_CHARACTERS), page.get_bbox())
    text_page.close()
    turns = Counter(glyph[1].turn for glyph in glyphs if glyph[1].turn is not None)
    turn = max(turns, key=turns.__getitem__, default=0)
    is_vertical = turn in (0, 3) and _is_vertical(glyphs)
    glyphs = [glyph for glyph in glyphs if glyph[1].turn == turn or (is_vertical and glyph[1].turn in (0, 3))]
    cos, sin = _TURNS[3 if is_vertical else turn]
    left, bottom, right, top = page.get_bbox()
    start, end = sorted((left * sin - bottom * cos, right * sin - top * cos))
    unmapped = sum(glyph[1].unmapped for glyph in glyphs) / max(len(glyphs), 1)
    return Sheet(_words(glyphs, cos, sin, start, is_vertical), end - start, unmapped, count > _MOST_CHARACTERS)


def is_covered(page: Any) -> bool:
    """Whether pictures or drawings fill it, as they do a scanned page, or one whose letters are outlines."""
    covered = 0.0
    for number, each in enumerate(islice(page.get_objects(max_depth=4), _MOST_OBJECTS)):
        if each.type == pdfium.FPDF_PAGEOBJ_IMAGE:
            left, bottom, right, top = each.get_bounds()
            covered += (right - left) * (top - bottom)
        if number == _MOST_OBJECTS // 4:
            return True
    return bool(covered > page.get_width() * page.get_height() / 2)


def _glyphs(text_page: Any, count: int, bounds: tuple[float, float, float, float]) -> list[_Glyph]:
    glyphs: list[_Glyph] = []
    box, styles = pdfium.FS_RECTF(), dict[bytes, _Style]()
    for index in range(count):
        code = pdfium.FPDFText_GetUnicode(text_page, index)
        if code in (10, 13, 32) and pdfium.FPDFText_IsGenerated(text_page, index):
            continue
        pdfium.FPDFText_GetLooseCharBox(text_page, index, box)
        left, bottom, right, top = box.left, box.bottom, box.right, box.top
        # Text may run over the page's edge, but what lies above or below it was cropped away.
        if not (top >= bounds[1] and bottom <= bounds[3] and right >= bounds[0] and left < 2 * bounds[2]):
            continue
        key = bytes(pdfium.FPDFText_GetTextObject(text_page, index))
        if (style := styles.get(key)) is None:
            style = styles[key] = _style_at(text_page, index, max(top - bottom, right - left))
        char = "-" if code in _LINE_END_HYPHENS else chr(code) if 0 < code < 0x110000 else "\ufffd"
        if char == "ÿ" and style.unmapped:  # in TeX's fonts of bitmaps
            char = "ß"
        glyphs.append((char, style, left, bottom, right, top))
    return glyphs


def _style_at(text_page: Any, index: int, extent: float) -> _Style:
    matrix, x, y, name = pdfium.FS_MATRIX(), ctypes.c_double(), ctypes.c_double(), ctypes.create_string_buffer(128)
    pdfium.FPDFText_GetMatrix(text_page, index, matrix)
    pdfium.FPDFText_GetCharOrigin(text_page, index, x, y)
    pdfium.FPDFText_GetFontInfo(text_page, index, name, len(name), None)
    scale = abs(matrix.a * matrix.d - matrix.b * matrix.c) / (math.hypot(matrix.a, matrix.b) or 1)
    stated = pdfium.FPDFText_GetFontSize(text_page, index)
    size, quarters = abs(stated) * scale, math.atan2(matrix.b, matrix.a) / (math.pi / 2) + 2 * (stated < 0)
    if not math.isfinite(size + quarters + extent + x.value + y.value):
        return _Style(None, 1, False, 0, 0, False)
    if size < extent / 5:  # a font of bitmaps has a scale of its own
        size = 10
    turn = round(quarters) % 4 if abs(quarters - round(quarters)) < _SLANT else None
    unmapped = pdfium.FPDFText_HasUnicodeMapError(text_page, index) == 1
    return _Style(turn, max(round(size, 1), 0.1), bool(_BOLD(name.value)), x.value, y.value, unmapped)


def _is_vertical(glyphs: list[_Glyph]) -> bool:
    """Whether upright Chinese or Japanese characters stand one below the other."""
    sample = [glyph for glyph in glyphs[:1000] if count_dense(glyph[0])]
    below = sum(abs(a[2] - b[2]) < a[1].size / 3 < a[3] - b[3] < 2 * a[1].size for a, b in pairwise(sample))
    return 2 * below > len(sample)


def _words(glyphs: list[_Glyph], cos: int, sin: int, top_edge: float, is_vertical: bool) -> list[Word]:
    """A letter that is written from right to left stays alone, since pdfium may give those in either order."""
    words: list[Word] = []
    word, start, alone = None, 0.0, False
    for char, style, x0, y0, x1, y1 in glyphs:
        left, right = x0 * cos + y0 * sin, x1 * cos + y1 * sin
        if left > right:
            left, right = right, left
        y = (-(x0 + x1) / 2 if is_vertical else style.x * sin - style.y * cos) - top_edge
        if char in " \t\xa0\u3000":
            if word and not alone and abs(left - word.right) < style.size / 2 and right - left > style.size / 20:
                word.spaced, word = True, None
            continue
        is_foreign = char >= "\u0590" and bidirectional(char) in ("R", "AL", "AN")
        is_mark = char >= "\u0300" and category(char) in ("Mn", "Mc")
        if word and (is_mark or (abs(y - word.y) < word.size / 6 and style.size == word.size)):
            is_one_glyph = is_mark or (left == start and right == word.right)
            follows = start - word.size / 3 <= left < word.right + SPACE * word.size
            if is_one_glyph or (follows and not (alone or is_foreign)):
                word.text += char
                word.right, start = max(word.right, right), start if is_mark else left
                continue
        words.append(word := Word(char, left, right, y, style.size, style.bold))
        start, alone = left, is_foreign
    return words
