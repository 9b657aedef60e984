"""Finds the addresses in a workbook. Each sheet is read as if it had been saved as CSV, with its links."""

from dataclasses import replace

from newsbeat.sites.lists._entries import INVISIBLE, Entry, Unreadable, is_address, whole_address, without_feed_scheme
from newsbeat.sites.lists._plain import read_lines
from newsbeat.sites.lists._rows import Row, is_remark
from newsbeat.sites.lists._table import read_table
from newsbeat.sites.lists._xlsx import Cell, Sheet, visible_sheets

_UNCALCULATED = "=a formula with no saved value"


def read_workbook(data: bytes) -> list[Entry | Unreadable]:
    """Raises ValueError, with what to do."""
    sheets = visible_sheets(data)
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


def _read_sheet(sheet: Sheet) -> list[Entry | Unreadable]:
    """Nothing for a sheet of notes or figures, even if one of its sentences cites an address."""
    rows = [row for number in sorted(sheet) if _has_content(row := _row(number, sheet[number]))]
    if len({column for row in rows for column, cell in enumerate(row.cells) if cell}) > 1:
        found = list(read_table(rows))
    else:
        found = list(read_lines((row.line, line) for row in rows for line in "".join(row.cells).splitlines()))
    entries = sum(isinstance(each, Entry) for each in found)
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
