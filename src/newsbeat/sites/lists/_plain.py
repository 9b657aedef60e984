"""Reads a list with one address a line. A sheet of one column is saved as such a list."""

from collections.abc import Iterable, Iterator

from newsbeat.sites.lists._entries import Entry, Unreadable, entries_in, no_address
from newsbeat.sites.lists._headings import is_only_a_heading
from newsbeat.sites.lists._rows import is_remark


def read_plain(text: str) -> Iterator[Entry | Unreadable]:
    return read_lines(enumerate(text.split("\n"), 1))


def read_lines(numbered: Iterable[tuple[int, str]]) -> Iterator[Entry | Unreadable]:
    lines = [(number, _unquoted(line.strip())) for number, line in numbered]
    lines = [(number, line) for number, line in lines if any(map(str.isalnum, line)) and not is_remark(line)]
    for number, line in lines[_heading_lines([line for _, line in lines]) :]:
        if found := entries_in(number, line):
            yield from found
        else:
            yield no_address(number, line)


def _unquoted(line: str) -> str:
    return line[1:-1].replace('""', '"') if line.startswith('"') and line.endswith('"') else line


def _heading_lines(lines: list[str]) -> int:
    """How many lines come up to a heading such as "URL", above the first address."""
    count = 0
    for number, line in enumerate(lines, 1):
        if entries_in(number, line):
            break
        if is_only_a_heading(line):
            count = number
    return count
