"""Puts a page's words into rows, and the words of a row into the order in which they are read."""

import re
from collections import Counter
from dataclasses import dataclass
from itertools import groupby, pairwise
from unicodedata import bidirectional, normalize

from newsbeat.extraction.pdf._words import SPACE, Word
from newsbeat.text.unspaced import UNSPACED

GAP = 0.75  # of the type's size; a wider gap may part columns or cells
BULLETS = "•◦▪▫■□●○‣⁃∙·►▶➢➤✓✔❖◆\ue000-\uf8ff\x88"
MARKER = rf"[{BULLETS}*–—-]|\(?(?:\d{{1,3}}(?:\.\d\d?)*|[a-z]|[ivx]{{2,4}})[.)]|\[\d{{1,3}}\]"
SUPERSCRIPTS = "⁰¹²³⁴⁵⁶⁷⁸⁹"

_SHIFT = 0.6  # of the type's size, by which a superscript is raised at most
_MOST_INITIALS = 5
_IS_MARKER = re.compile(MARKER).fullmatch
_SURE_BULLET = re.compile(f"[{BULLETS}]").match
_SECTION_NUMBER = re.compile(r"\d\d?(?:\.\d\d?)*").fullmatch
_RAISED = str.maketrans("0123456789", SUPERSCRIPTS)
_ACCENTS = dict(
    zip("¨´`ˆ˜¸ˇ˘˚˝˙¯", "\u0308\u0301\u0300\u0302\u0303\u0327\u030c\u0306\u030a\u030b\u0307\u0304", strict=True)
)
_LOOSE_ACCENT = re.compile(r"([¨ˆ˜¸ˇ˘˚˝˙]|(?<![ItT])´(?![st]\b)|(?<=[a-z])`|`(?=a\b))([^\W\d_])")  # as TeX draws them
_PRESENTATION_FORMS = re.compile("[\ufb00-\ufdff\ufe10-\ufe19\ufe30-\ufe48\ufe70-\ufefc\u2f00-\u2fdf]")
# TeX's fonts of bitmaps name no characters, and have these in the place of control codes.
_TEX_CODES = {0x10: "“", 0x11: "”", 0x12: "„", 0x15: "–", 0x16: "—"} | dict(
    enumerate(("ff", "fi", "fl", "ffi", "ffl"), 0x1B)
)
_WIDE = f"{UNSPACED}\u3000-\u303f\ufe10-\ufe4f\uff00-\uffef"
_IS_WIDE = re.compile(f"[{_WIDE}]").match
_RIGHT_TO_LEFT = re.compile("[\u0590-\u08ff\ufb1d-\ufdff\ufe70-\ufefc]")
_LEFT_TO_RIGHT = re.compile(r"L(?:[LN .]*[LN])?|N(?:\.?N)*%?")  # in a row's kinds of character
_BACKWARDS = re.compile(r"R(?:[RN .]*R)?")
_ALEF_LAM = re.compile("([\u0622\u0623\u0625\u0627][\u0653-\u0655]?)(\u0644)")
_MIRRORED = str.maketrans("()[]", ")(][")


@dataclass(slots=True)
class Piece:
    """Words of a row that no wide gap parts. On a page that is read from the right, left and right are exchanged."""

    text: str
    left: float
    right: float
    y: float
    size: float
    bold: bool


Row = list[Piece]


def is_read_from_the_right(words: list[Word]) -> bool:
    text = "".join(word.text for word in words)
    return 2 * len(_RIGHT_TO_LEFT.findall(text)) > sum(map(str.isalpha, text))


def rows_of(words: list[Word], *, from_the_right: bool) -> list[Row]:
    """From the top down."""
    rows = [[_piece(each, from_the_right) for each in _parted(row, from_the_right)] for row in _on_baselines(words)]
    rows = [[piece for piece in row if piece.text] for row in rows]
    return [row for row in rows if row]


def joined(before: str, after: str) -> str:
    """With a space, unless the script has none."""
    return before + after if _IS_WIDE(before[-1:]) or _IS_WIDE(after) else f"{before} {after}"


def _on_baselines(words: list[Word]) -> list[list[Word]]:
    rows: list[list[Word]] = []
    for word in sorted(_with_initials_joined(words), key=lambda word: word.y):
        if rows and word.y - rows[-1][0].y <= min(word.size, rows[-1][0].size) / 4:
            rows[-1].append(word)
        else:
            rows.append([word])
    for upper, lower in pairwise(rows):
        _move_beside(upper, lower)
        _move_beside(lower, upper)
    for row, below in zip(rows, rows[2:], strict=False):  # a row of the next column may lie between
        _move_beside(row, below)
    return [sorted(row, key=lambda word: word.left + word.right) for row in rows if row]


def _move_beside(source: list[Word], row: list[Word]) -> None:
    """Moves superscripts and subscripts into their row."""
    if not 0 < len(source) * len(row) < 2000 or abs(source[0].y - row[0].y) > _SHIFT * max(each.size for each in row):
        return
    for word in source[:]:
        if host := next((each for each in row if _hangs_on(word, each, is_lone=len(source) <= 4)), None):
            if host.y - word.y > host.size / 6 and word.size < 0.9 * host.size:
                word.text = word.text.translate(_RAISED)
            word.y, word.size = host.y, host.size
            source.remove(word)
            row.append(word)


def _hangs_on(word: Word, host: Word, *, is_lone: bool) -> bool:
    gap = max(word.left - host.right, host.left - word.right) / host.size
    if not (-0.4 < gap < 0.7 and abs(word.y - host.y) < _SHIFT * host.size):
        return False
    if 0.45 < word.size / host.size < 0.9:
        return gap < 0.3 or len(word.text) <= 4
    return is_lone and gap < 0.3 and word.size <= host.size < 2 * word.size


def _with_initials_joined(words: list[Word]) -> list[Word]:
    """A capital that is several lines high belongs to the first of them."""
    letters = sorted(
        (each for each in words if len(each.text) == 1 and each.text.isupper()), key=lambda each: -each.size
    )
    for initial in letters[:_MOST_INITIALS]:
        small = (
            each for each in words if each.size < initial.size / 2 and -2 < initial.y - each.y < 0.8 * initial.size
        )
        beside = sorted((each for each in small if -3 < each.left - initial.right < each.size), key=lambda each: each.y)
        if beside and beside[-1].y - beside[0].y > beside[0].size:
            beside[0].text, beside[0].left = initial.text + beside[0].text, initial.left
            words = [each for each in words if each is not initial]
    return words


def _parted(row: list[Word], from_the_right: bool) -> list[list[Word]]:
    """At its wide gaps, in the order of reading. A list's marker stays with its item."""
    parts = [[row[0]]]
    gaps = [word.left - before.right for before, word in pairwise(row)]
    for at, (before, word) in enumerate(pairwise(row)):
        if gaps[at] > GAP * min(word.size, before.size) and not _is_stretched(row, gaps, at):
            parts.append([])
        parts[-1].append(word)
    merged: list[list[Word]] = []
    for part in parts[::-1] if from_the_right else parts:
        last = merged[-1] if merged else []
        text = "".join(word.text for word in (last[::-1] if from_the_right else last)) if len(last) < 5 else ""
        reach = 4 if _IS_MARKER(text) else 1.7 if _SECTION_NUMBER(text) and part[0].bold else 0
        if len(merged) > 1 and len(merged[-2]) == 1 and not _SURE_BULLET(text):
            reach = 0  # it may end a justified line, beside the next column
        if reach and max(part[0].left - last[-1].right, last[0].left - part[-1].right) < reach * part[0].size:
            merged[-1] = part + last if from_the_right else last + part
        else:
            merged.append(part)
    return merged


def _is_stretched(row: list[Word], gaps: list[float], at: int) -> bool:
    """Whether a gap is one of the equal spaces in a justified line."""
    beside = (each for each in (at - 1, at + 1) if 0 <= each < len(gaps) and row[each].spaced)
    is_text = row[at].spaced and not (row[at].text[0].isdigit() and row[at + 1].text[0].isdigit())
    return is_text and any(abs(gaps[each] - gaps[at]) < 0.3 for each in beside)


def _piece(words: list[Word], from_the_right: bool) -> Piece:
    units, space = [words[0].text], _space_in(words)
    for before, word in pairwise(words):
        gap = (word.left - before.right) / max(word.size, before.size)
        is_wide = _IS_WIDE(word.text) or _IS_WIDE(before.text[-1])
        if before.spaced or gap > (0.6 if is_wide else 0.2 if _RIGHT_TO_LEFT.match(word.text) else space):
            units.append(" ")
        units.append(word.text)
    text = "".join(units)
    if not text.isascii() and _RIGHT_TO_LEFT.search(text):
        text = _in_logical_order(units, from_the_right)
    sizes = Counter[float]()
    for word in words:
        sizes[word.size] += len(word.text)
    bold = sum(len(word.text) for word in words if word.bold) > 0.9 * sizes.total()
    left, right = words[0].left, max(word.right for word in words)
    left, right = (-right, -left) if from_the_right else (left, right)
    size = max(sizes, key=sizes.__getitem__)
    return Piece(_plain(text), left, right, next(word.y for word in words if word.size == size), size, bold)


def _space_in(words: list[Word]) -> float:
    """The narrowest gap that is a space. It is wider where the letters are spaced out."""
    if len(words) < 5 or any(len(word.text) > 1 or not word.text.isalpha() for word in words[:5]):
        return SPACE
    gaps = sorted((word.left - before.right) / word.size for before, word in pairwise(words))
    return max(gaps[len(gaps) // 2], 0) + SPACE


def _in_logical_order(units: list[str], from_the_right: bool) -> str:
    """Undoes the bidirectional algorithm, for one level of embedding."""
    units = [_ALEF_LAM.sub(r"\2\1", unit) for unit in units]  # pdfium may turn the letters of this ligature round
    units = [each for unit in units for each in ([unit] if _RIGHT_TO_LEFT.match(unit) else unit)]
    kinds = "".join(map(_kind_of, units))
    for run in (_LEFT_TO_RIGHT if from_the_right else _BACKWARDS).finditer(
        kinds.replace("%", "%" if from_the_right else ".")
    ):
        inner = units[run.start() : run.end()]
        if not from_the_right:  # its numbers are still read from the left
            inner = [
                each
                for is_number, part in groupby(inner, str.isdigit)
                for each in list(part)[:: -1 if is_number else 1]
            ]
        units[run.start() : run.end()] = inner[::-1]
    text = "".join(units[::-1] if from_the_right else units)
    is_mirrored = any(0 <= text.find(end) < text.find(start) for start, end in ("()", "[]"))
    return text.translate(_MIRRORED) if is_mirrored else text


def _kind_of(unit: str) -> str:
    kind = bidirectional(unit[0])
    return {"R": "R", "AL": "R", "L": "L", "EN": "N", "AN": "N", "WS": " ", "ET": "%"}.get(kind, ".")


def _plain(text: str) -> str:
    if not text.isprintable():
        text = text.encode("utf-16", "surrogatepass").decode("utf-16", "replace").translate(_TEX_CODES)
    if not text.isascii() or "`" in text:
        text = _PRESENTATION_FORMS.sub(lambda form: normalize("NFKC", form[0]), text)
        text = _LOOSE_ACCENT.sub(lambda found: found[2].replace("ı", "i") + _ACCENTS[found[1]], text)
        text = normalize("NFC", text)
    return " ".join(text.split())
