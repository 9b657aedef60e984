"""CSV that a spreadsheet opens as it was meant, with no cell run as a formula or rounded as a number."""

import codecs
import csv
import marshal
import re
import unicodedata
from collections.abc import Iterable, Sequence
from pathlib import Path
from tempfile import SpooledTemporaryFile
from typing import BinaryIO

from newsbeat.records import Article, as_line
from newsbeat.text.sanitize import sanitize

LONGEST_CELL = 32_767  # UTF-16 units
_MOST_ROWS = 1_048_576
_IN_MEMORY = 1 << 20  # bytes
_BREAKS = ("\n\n", "\n", "; ", ". ", " ")  # where a long text is divided, the best first
_FORMULA_SIGNS = "=+-@"
# A spreadsheet keeps 15 digits, drops leading zeros, and reads 12e34 as a power of ten.
_MANGLED = re.compile(r"\s*(?:\d{12,}|0\d+|\d+[eE]\d+)\s*")
# A spreadsheet that expects another delimiter ignores the quotes, and begins a cell after any of these.
_INNER_FORMULA = re.compile(r"""([,;\t\n][ "]{0,9})(?==|[-+@][^\s(|]{0,80}[(|])""")


def write_csv(
    articles: Iterable[Article],
    stream: BinaryIO,
    fields: Sequence[str],
    delimiter: str = ",",
    scratch: Path | None = None,
) -> list[str]:
    """A text that is too long for a cell goes on in further columns. Gives what the reader should know of that.

    The header must name those columns, so the rows wait in a temporary file, in the folder `scratch`.
    """
    count, widths, example = 0, [1] * len(fields), None
    with SpooledTemporaryFile(_IN_MEMORY, dir=str(scratch) if scratch else None) as waiting:
        for article in articles:
            record = article.to_dict()
            row = [_divided(as_cell(record[name])) for name in fields]
            count, widths = count + 1, list(map(max, widths, map(len, row)))
            example = example or (article.id if max(widths) > 1 else None)
            waiting.write(len(packed := marshal.dumps(row)).to_bytes(8) + packed)
        further = [(at, part) for at, width in enumerate(widths) for part in range(1, width)]
        names = [f"{fields[at]}_{part + 1}" for at, part in further]
        stream.write(codecs.BOM_UTF8)
        writer = csv.writer(codecs.getwriter("utf-8")(stream, "replace"), delimiter=delimiter, quoting=csv.QUOTE_ALL)
        writer.writerow([*fields, *names])
        waiting.seek(0)
        for _ in range(count):
            row = marshal.loads(waiting.read(int.from_bytes(waiting.read(8))))
            writer.writerow([cells[0] for cells in row] + ["".join(row[at][part : part + 1]) for at, part in further])
    too_long = (
        f"A spreadsheet's cell holds {LONGEST_CELL:,} characters. Longer text, as in the article {example}, goes on "
        f"at the end of its row, under {', '.join(names)}."
    )
    too_many = f"A spreadsheet opens only the first {_MOST_ROWS:,} rows. Split the export with --since and --until."
    return [too_long] * bool(further) + [too_many] * (count >= _MOST_ROWS)


def as_cell(value: object) -> str:
    if value is None or isinstance(value, int):
        return "" if value is None else str(value).lower()
    if isinstance(value, dict):
        value = [f"{name}: {each}" for name, each in value.items()]
    elif isinstance(value, list) and value and isinstance(value[0], dict):
        value = "\n".join(_guarded(" ".join(as_line(each).split())) for each in value)
    return _guarded(_INNER_FORMULA.sub(r"\1'", sanitize("; ".join(value) if isinstance(value, list) else str(value))))


def _guarded(text: str) -> str:
    return f"'{text}" if _is_a_formula(text) or _MANGLED.fullmatch(text) else text


def _is_a_formula(text: str) -> bool:
    """Spreadsheets pass over blank and invisible characters, and some take the full-width signs."""
    first = next((char for char in text if char.isprintable() and not char.isspace()), " ")
    return unicodedata.normalize("NFKC", first)[0] in _FORMULA_SIGNS or text.startswith("\t")


def _divided(text: str) -> list[str]:
    """Cells that give the text when they are joined."""
    cells = []
    while len(fitting := _fitting(text)) < len(text):
        end = next((at + len(mark) for mark in _BREAKS if (at := fitting.rfind(mark, len(fitting) // 2)) > 0), None)
        cells.append(fitting[:end])
        text = _guarded(text[len(cells[-1]) :])
    return [*cells, text]


def _fitting(text: str) -> str:
    if 2 * len(text) <= LONGEST_CELL:
        return text
    units = text[:LONGEST_CELL].encode("utf-16-le", "replace")[: 2 * LONGEST_CELL]
    return text[: len(units.decode("utf-16-le", "ignore"))]
