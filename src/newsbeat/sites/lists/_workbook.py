"""Finds the addresses in an .xlsx workbook. Each sheet is read as if it had been saved as CSV, with its links."""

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

from newsbeat._structs import replace
from newsbeat.sites.lists._entries import (
    INVISIBLE,
    ListedSite,
    Unreadable,
    is_address,
    whole_address,
    without_feed_scheme,
)
from newsbeat.sites.lists._table import Row, is_remark, read_lines, read_table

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

_UNCALCULATED = "=a formula with no saved value"


class _RefusedError(Exception):
    """Its message is for the user."""


@dataclass(frozen=True, slots=True)
class Cell:
    text: str
    link: str = ""
    uncalculated: bool = False  # a formula whose value was not saved
    height: int = 1  # the rows that it is merged over


Sheet = dict[int, dict[int, Cell]]  # by row and column, from 1; without empty cells


def _visible_sheets(data: bytes) -> dict[str, Sheet]:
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
            for merged in source.merged_cells.ranges:
                if top := sheet.get(merged.min_row, {}).get(merged.min_col):
                    sheet[merged.min_row][merged.min_col] = replace(top, height=merged.size["rows"])
    return sheets


def _cell(saved: Any, written: Any) -> Cell | None:
    text = "" if saved.value is None else unescape(str(saved.value)).strip()
    if written.data_type == "f":
        if link := _LINK_FORMULA(str(written.value)):
            return Cell(text or link[2] or "", link[1])
        if saved.value is None and saved.data_type == "n":
            return Cell("", uncalculated=True)
    return Cell(text, (written.hyperlink and written.hyperlink.target) or "") if text else None


def read_workbook(data: bytes) -> list[ListedSite | Unreadable]:
    """Raises ValueError, with what to do."""
    sheets = _visible_sheets(data)
    lists = {name: found for name, sheet in sheets.items() if (found := _read_sheet(sheet))}
    cells = (cell for sheet in sheets.values() for row in sheet.values() for cell in row.values())
    if not lists and any(cell.uncalculated for cell in cells):
        raise ValueError("its formulas have no saved values. Open it in a spreadsheet, save it, and add it again.")
    return [
        replace(each, problem=f'{each.problem} It is on the sheet "{name}".')
        if isinstance(each, Unreadable) and len(sheets) > 1
        else each
        for name, found in lists.items()
        for each in found
    ]


def _read_sheet(sheet: Sheet) -> list[ListedSite | Unreadable]:
    """Nothing for a sheet of notes or figures, even if one of its sentences cites an address."""
    rows = [row for number in sorted(sheet) if _has_content(row := _row(number, sheet[number]))]
    if len({column for row in rows for column, cell in enumerate(row.cells) if cell}) > 1:
        merged = {
            (number + below, column - 1): cell.text
            for number, cells in sheet.items()
            for column, cell in cells.items()
            for below in range(1, cell.height)
        }
        found = list(read_table(rows, merged))
    else:
        found = list(read_lines((row.line, line) for row in rows for line in "".join(row.cells).splitlines()))
    entries = sum(isinstance(each, ListedSite) for each in found)
    is_list = 2 * entries > len(found) or any(whole_address(cell) for row in rows for cell in row.cells)
    return found if is_list else []


def _row(number: int, cells: dict[int, Cell]) -> Row:
    width = max(2, *cells)  # to the table reader, a row of one cell is a line without delimiters
    written = (_written(cells[column]) if column in cells else "" for column in range(1, width + 1))
    return Row(number, [INVISIBLE.sub("", cell) for cell in written])


def _has_content(row: Row) -> bool:
    line = "\t".join(row.cells)
    return any(map(str.isalnum, line)) and not is_remark(line)


def _written(cell: Cell) -> str:
    """A link is written as the formula that the other readers know."""
    if cell.uncalculated:
        return _UNCALCULATED
    if not is_address(without_feed_scheme(cell.link)) or _shows_its_address(cell):
        return cell.text
    link, name = cell.link.replace('"', "%22"), " ".join(cell.text.replace('"', "'").split())
    return f'=HYPERLINK("{link}","{name}")'


def _shows_its_address(cell: Cell) -> bool:
    """A link stays as it was when its cell is edited, so a whole address counts as it is seen.

    Text such as "Example.com" may be only a name, and one that ends in dots is cut short.
    """
    if not whole_address(cell.text) or cell.text.endswith(("…", "...")):
        return False
    return "://" in cell.text or cell.link.partition("://")[2].rstrip("/") == cell.text.rstrip("/")
