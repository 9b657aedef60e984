"""CSV that a spreadsheet opens as it was meant, with no cell run as a formula or rounded as a number."""

import codecs
import csv
import re
import unicodedata
from collections.abc import Iterable, Sequence
from typing import BinaryIO

from newsbeat._harmless import harmless
from newsbeat.records import Article

LONGEST_CELL = 32_767  # UTF-16 units
_MOST_ROWS = 1_048_576
_CUT = " [cut]"
_FORMULA_SIGNS = "=+-@"
# A spreadsheet keeps 15 digits, drops leading zeros, and reads 12e34 as a power of ten.
_MANGLED = re.compile(r"\s*(?:\d{12,}|0\d+|\d+[eE]\d+)\s*")
# A spreadsheet that expects another delimiter ignores the quotes, and begins a cell after any of these.
_INNER_FORMULA = re.compile(r"""([,;\t\n][ "]{0,9})(?==|[-+@][^\s(|]{0,80}[(|])""")


def write_csv(articles: Iterable[Article], stream: BinaryIO, fields: Sequence[str], delimiter: str = ",") -> list[str]:
    """Gives what the reader should know of what did not fit."""
    stream.write(codecs.BOM_UTF8)
    writer = csv.writer(codecs.getwriter("utf-8")(stream, "replace"), delimiter=delimiter, quoting=csv.QUOTE_ALL)
    writer.writerow(fields)
    rows, cut, example = 1, 0, None
    for article in articles:
        record = article.to_dict()
        whole = [as_cell(record[name]) for name in fields]
        writer.writerow(cells := list(map(_fitted, whole)))
        rows += 1
        if cells != whole:
            cut, example = cut + 1, example or article.id
    too_long = (
        f'A cell was cut at a spreadsheet\'s {LONGEST_CELL:,} characters, and ends in "{_CUT.strip()}", in {cut:,} of '
        f"the articles, such as {example}. The other formats keep all of it."
    )
    too_many = f"A spreadsheet opens only the first {_MOST_ROWS:,} rows. Split the export with --since and --until."
    return [too_long] * bool(cut) + [too_many] * (rows > _MOST_ROWS)


def as_cell(value: object) -> str:
    if value is None or isinstance(value, int):
        return "" if value is None else str(value).lower()
    if isinstance(value, dict):
        value = [f"{name}: {each}" for name, each in value.items()]
    text = _INNER_FORMULA.sub(r"\1'", harmless("; ".join(value) if isinstance(value, list) else str(value)))
    return f"'{text}" if _is_a_formula(text) or _MANGLED.fullmatch(text) else text


def _is_a_formula(text: str) -> bool:
    """Spreadsheets pass over blank and invisible characters, and some take the full-width signs."""
    first = next((char for char in text if char.isprintable() and not char.isspace()), " ")
    return unicodedata.normalize("NFKC", first)[0] in _FORMULA_SIGNS or text.startswith("\t")


def _fitted(cell: str) -> str:
    if 2 * len(cell) <= LONGEST_CELL or len(units := cell.encode("utf-16-le", "replace")) <= 2 * LONGEST_CELL:
        return cell
    return units[: 2 * (LONGEST_CELL - len(_CUT))].decode("utf-16-le", "ignore") + _CUT
