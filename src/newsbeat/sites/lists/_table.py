"""Finds the addresses and names in the rows of a sheet."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import replace

from newsbeat.sites.lists._entries import Entry, Unreadable, entries_in, no_address, shown_in, whole_address
from newsbeat.sites.lists._headings import Heading, meaning_of, name_column
from newsbeat.sites.lists._rows import Row

_NO_HEADER = Row(0, [])


def read_table(rows: list[Row]) -> Iterator[Entry | Unreadable]:
    weights = _address_weights(rows)
    header = _header(rows, weights)
    columns = _address_columns(header, weights)
    names = name_column({column: cell for column, cell in enumerate(header.cells) if column != columns[0]})
    body = [row for row in rows if row.line > header.line and row.cells != header.cells]
    if header is _NO_HEADER and all(whole_address(cell) for row in rows for cell in row.cells if cell):
        body = [Row(row.line, [cell]) for row in rows for cell in _sites_among(row.cells)]
    for row in body:
        cells = row.cells if len(row.cells) == 1 else [row.cell(column) for column in columns]
        if found := next(filter(None, (entries_in(row.line, cell) for cell in cells)), None):
            title = shown_in(row.cell(names)) if len(row.cells) > 1 else ""
            yield from (replace(each, title=title or each.title) for each in found)
        elif written := next(filter(None, cells), None):
            yield no_address(row.line, written)
        else:
            yield Unreadable(row.line, f"the row has no address in column {columns[0] + 1}.")


def _sites_among(cells: list[str]) -> Iterator[str]:
    """Of a list with several addresses on a line. A bare host name beside an address on that host only names it."""
    for cell in filter(None, cells):
        if "/" in cell or not any(f"{cell.lower()}/" in other.lower() for other in cells):
            yield cell


def _address_weights(rows: list[Row]) -> Counter[int]:
    """By column. An address with its scheme counts double, since names such as "Example.com" look like the others."""
    weights: Counter[int] = Counter()
    for row in rows:
        for column, cell in enumerate(row.cells):
            if whole_address(cell):
                weights[column] += 1 + ("://" in cell or cell.startswith("www."))
    return weights


def _header(rows: list[Row], weights: Counter[int]) -> Row:
    """Of the rows above the first address, the fullest; one that names an address column comes first."""
    main = max(weights, key=weights.__getitem__, default=0)
    first = next((index for index, row in enumerate(rows) if whole_address(row.cell(main))), len(rows))
    above = [row for row in rows[:first] if not any(mark in row.cell(main) for mark in ("://", ":/", "www"))]
    if not above:
        return _NO_HEADER
    named = [row for row in above if any(meaning_of(row.cell(column)) >= Heading.ADDRESS for column in weights)]
    return max(named or above, key=lambda row: sum(map(bool, row.cells)))


def _address_columns(header: Row, weights: Counter[int]) -> list[int]:
    """The best column, and those that stand in where its cell is empty: a site's page for its feed."""
    meanings = {column: meaning_of(header.cell(column)) for column in weights}
    ranked = sorted(weights, key=lambda column: (-meanings[column], -weights[column], column)) or [0]
    return ranked[:1] + [column for column in ranked[1:] if meanings[column] >= Heading.ADDRESS]
