"""Reads the cells of an .xlsx workbook, each with the address that it links to."""

import io
import re
import warnings
from contextlib import closing
from dataclasses import dataclass
from typing import Any
from zipfile import ZipFile

from openpyxl import load_workbook
from openpyxl.cell import ReadOnlyCell
from openpyxl.utils.escape import unescape
from openpyxl.worksheet.cell_range import CellRange

_LINK_FORMULA = re.compile(r'=\s*HYPERLINK\s*\(\s*"([^"]+)"\s*(?:\)|,\s*(?:"([^"]*)")?)', re.I).match
# openpyxl makes an object for every cell in these: a billion for a few whole columns.
_RANGES = re.compile(rb"""[<:](?:mergeCell|hyperlink|comment)\s[^<]*?\bref\s*=\s*["']([^"'<]+)""").findall
_MOST_BYTES = 100_000_000
_MOST_TAGS = 3_000_000
_MOST_CELLS_IN_RANGES = 500_000
_MOST_CELLS = 5_000_000  # with the empty ones within rows
_DAMAGED = "it is a damaged or unusual workbook. Open it in a spreadsheet, and save it as an ordinary .xlsx or as CSV."
_TOO_LARGE = "it is too large a workbook. Copy the list of sites into one of its own, or save it as CSV."
_LARGE_RANGES = "it merges or links too many cells, such as whole columns. Undo that, or save it as CSV."


class _RefusedError(Exception):
    """Its message is for the user."""


@dataclass(frozen=True, slots=True)
class Cell:
    text: str
    link: str = ""
    uncalculated: bool = False  # a formula whose value was not saved


Sheet = dict[int, dict[int, Cell]]  # by row and column, from 1; without empty cells


def visible_sheets(data: bytes) -> dict[str, Sheet]:
    """By name. Raises ValueError, with what to do."""
    try:
        with ZipFile(io.BytesIO(data)) as archive:
            _check_kind(set(archive.namelist()))
            _check_size(archive)
        with warnings.catch_warnings(action="ignore"):  # of features that openpyxl would lose in saving
            return _sheets(data)
    except _RefusedError as error:
        raise ValueError(str(error)) from None
    except Exception:  # openpyxl and zipfile have no one error for damage
        raise ValueError(_DAMAGED) from None


def _check_kind(parts: set[str]) -> None:
    if "content.xml" in parts or "xl/workbook.bin" in parts or "Index/Document.iwa" in parts:
        raise _RefusedError("it is an .ods, .xlsb or Numbers file. Save it as .xlsx or CSV, and add that.")
    if not any(part.startswith("xl/") for part in parts):
        raise _RefusedError("it is a zip archive or a document, not a workbook. Unpack it, or save it as text.")


def _check_size(archive: ZipFile) -> None:
    """Unpacked, a small file can be a thousand times as large."""
    if sum(part.file_size for part in archive.infolist()) > _MOST_BYTES:
        raise _RefusedError(_TOO_LARGE)
    parts = [archive.read(part) for part in archive.infolist()]
    if sum(part.count(b"<") for part in parts) > _MOST_TAGS:
        raise _RefusedError(_TOO_LARGE)
    sizes = (CellRange(found.decode()).size for part in parts for found in _RANGES(part))
    if sum(size["rows"] * size["columns"] for size in sizes) > _MOST_CELLS_IN_RANGES:
        raise _RefusedError(_LARGE_RANGES)


def _sheets(data: bytes) -> dict[str, Sheet]:
    """One loading gives the formulas and the links, and another the values that were saved."""
    written = load_workbook(io.BytesIO(data), keep_links=False)
    if not written.sheetnames:
        raise _RefusedError(_DAMAGED)  # as in the Strict variety, whose XML has other namespaces
    sheets: dict[str, Sheet] = {each.title: {} for each in written.worksheets if each.sheet_state == "visible"}
    room = _MOST_CELLS
    with closing(load_workbook(io.BytesIO(data), read_only=True, data_only=True, keep_links=False)) as saved:
        for name, sheet in sheets.items():
            saved[name].reset_dimensions()  # some programs state them wrongly
            source = written[name]
            for row in saved[name].iter_rows():
                if (room := room - 1 - len(row)) < 0:
                    raise _RefusedError(_TOO_LARGE)
                for each in row:
                    if isinstance(each, ReadOnlyCell) and (cell := _cell(each, source.cell(each.row, each.column))):
                        sheet.setdefault(each.row, {})[each.column] = cell
    return sheets


def _cell(saved: Any, written: Any) -> Cell | None:
    text = "" if saved.value is None else unescape(str(saved.value)).strip()
    if written.data_type == "f":
        if link := _LINK_FORMULA(str(written.value)):
            return Cell(text or link[2] or "", link[1])
        if saved.value is None and saved.data_type == "n":
            return Cell("", uncalculated=True)
    return Cell(text, (written.hyperlink and written.hyperlink.target) or "") if text else None
