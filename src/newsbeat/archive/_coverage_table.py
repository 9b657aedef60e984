"""The rows of coverage as CSV, a workbook or JSON Lines."""

from pathlib import Path
from typing import BinaryIO

from newsbeat import archive
from newsbeat.coverage.report import Coverage
from newsbeat.text.sanitize import as_json

COVERAGE_FORMATS = ("csv", "xlsx", "jsonl")


def write_coverage(coverage: Coverage, form: str, delimiter: str, stream: BinaryIO, scratch: Path | None) -> list[str]:
    """Gives what the reader should know of the result. `scratch` is the folder for temporary files."""
    columns = coverage.columns
    if form == "xlsx":
        values = ([getattr(row, name) for name in columns] for row in coverage)
        return archive.write_xlsx_rows(values, stream, columns, "coverage", scratch)
    if form == "csv":
        cells = ([_cell(value, delimiter) for value in record.values()] for record in coverage.records())
        archive.write_csv_rows([columns, *cells], stream, delimiter)
    else:
        stream.writelines(f"{as_json(record)}\n".encode(errors="replace") for record in coverage.records())
    return []


def _cell(value: object, delimiter: str) -> str:
    """A spreadsheet that expects semicolons has a decimal comma, and would read 0.125 as 125."""
    if isinstance(value, float):
        return f"{value:.6f}".replace(".", "," if delimiter == ";" else ".")
    return archive.as_cell(value)
