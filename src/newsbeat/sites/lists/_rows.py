"""Splits text into rows and cells, if it is a table."""

import csv
import io
import re
from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple

from newsbeat.sites.lists._entries import whole_address
from newsbeat.sites.lists._headings import Heading, meaning_of

_DELIMITERS = "\t;,|"
_STATED = re.compile(r'\A"?sep=([^\n"])"?[,;\t]*$', re.I | re.M)
_REMARK = re.compile(r"#(?![\d,;\t|])|//(?:\s|https?:|$)").match
# Addresses have commas and semicolons of their own: /news/0,114.html, ?cat=1,2 and /feed;lang=en.
_ONE_ADDRESS = re.compile(
    r'(?!.*[,;](?:\w+://|www\.))[^\s",;|]+[,;][^\s"]*(?:\.(?:s?html?|xml|rss|php)|/|=\w*)'
).fullmatch
_LIST_IN_QUERY = re.compile(r'[^\s",;|]+=\d+(?:,\d+)+').fullmatch
_SAMPLE = 200


class Row(NamedTuple):
    line: int
    cells: list[str]

    def cell(self, column: int | None) -> str:
        return self.cells[column] if column is not None and column < len(self.cells) else ""


def is_remark(line: str) -> bool:
    """A # alone in its cell or before a digit belongs to a column of row numbers."""
    return bool(_REMARK(line))


def rows_of(text: str) -> list[Row]:
    """The rows that are not empty; none if the text is a plain list. csv.Sniffer is misled by titles and addresses."""
    if stated := _STATED.match(text):
        return list(_split(text[stated.end() :], stated[1]))
    scores = {each: _score(list(islice(_split(text, each), _SAMPLE)), each) for each in _DELIMITERS if each in text}
    best = max(scores, key=scores.__getitem__, default=None)
    return list(_split(text, best)) if best and scores[best] else []


def _score(rows: list[Row], delimiter: str) -> int:
    """The number of rows in which the delimiter sets an address apart, if that is most of them."""
    wide = [row for row in rows if len(row.cells) > 1]
    holding = [row for row in wide if any(map(whole_address, row.cells))]
    above = [row for row in wide if holding and row.line < holding[0].line]
    if any(meaning_of(cell) >= Heading.ADDRESS for row in above for cell in row.cells):
        return len(holding) + 1
    apart = [row for row in holding if not _is_one_address(delimiter.join(row.cells))]
    others = [row for row in rows if holding and row.line > holding[0].line] if apart else []
    lone = sum(len(row.cells) == 1 and whole_address(row.cells[0]) for row in rows)
    return len(apart) if len(apart) > max(lone, len(holding) - len(apart), len(others) // 4) else 0


def _is_one_address(line: str) -> bool:
    first = re.split("[,;]", line, maxsplit=1)[0]
    has_path = "/" in first.rpartition("://")[2].rstrip("/")
    return len(line) < 2000 and has_path and bool(_ONE_ADDRESS(line) or _LIST_IN_QUERY(line))


def _split(text: str, delimiter: str) -> Iterator[Row]:
    try:
        records = list(_records(text, delimiter))
    except csv.Error:  # a stray quote must not swallow the lines after it
        records = [(number, _lenient(line, delimiter)) for number, line in enumerate(text.split("\n"), 1)]
    for number, cells in records:
        stripped = [cell.strip() for cell in cells]
        if any(map(str.isalnum, "".join(stripped))) and not is_remark(delimiter.join(cells)):
            yield Row(number, stripped)


def _records(text: str, delimiter: str) -> Iterator[tuple[int, list[str]]]:
    reader, number = csv.reader(io.StringIO(text), delimiter=delimiter, skipinitialspace=True, strict=True), 1
    for cells in reader:
        yield number, cells
        number = reader.line_num + 1


def _lenient(line: str, delimiter: str) -> list[str]:
    if line.count('"') % 2 or len(line) > csv.field_size_limit():
        return line.split(delimiter)
    return next(csv.reader([line], delimiter=delimiter, skipinitialspace=True), [])
