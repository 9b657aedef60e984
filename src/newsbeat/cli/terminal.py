"""Data goes to standard output and messages to standard error. Text from the web reaches a terminal only as text."""

import io
import os
import shutil
import sys
import textwrap
import unicodedata
from collections.abc import Sequence
from datetime import datetime

from newsbeat._invocation import Invocation
from newsbeat.records import Article, as_line
from newsbeat.text.sanitize import as_json, sanitize
from newsbeat.urls.redaction import redacted

FAILED = 1
WRONG_USAGE = 2
INTERRUPTED = 130

_WIDEST = 100

_invocation = Invocation()  # like the streams, it is the whole process's


def complete_commands_with(invocation: Invocation) -> None:
    global _invocation
    _invocation = invocation


def prepare_streams() -> None:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding=None if stream.isatty() else "utf-8", errors="replace")


def end_tidily_on_sigterm() -> None:
    """So that no draft is left behind."""
    import signal

    signal.signal(signal.SIGTERM, lambda number, _: sys.exit(128 + number))


def in_colour() -> bool:
    return sys.stdout.isatty() and not os.environ.get("NO_COLOR") and os.environ.get("TERM") != "dumb"


def say(text: str = "") -> None:
    print(sanitize(text))


def advise(text: str) -> None:
    """A line of a report that may name a command. A story's own text goes through `say`, and stays as it is."""
    say(_invocation.completed(text))


def say_json(value: object, indent: int | None = None) -> None:
    print(as_json(value, indent))


def complain(text: str) -> None:
    """Any message that is not the command's data."""
    print(sanitize(_invocation.completed(redacted(text))), file=sys.stderr, flush=True)


def counted(number: int, one: str, many: str = "") -> str:
    return f"{number:,} {one if number == 1 else many or one + 's'}"


def in_megabytes(size: int) -> str:
    return f"{size / 1e6:,.1f} MB"


def say_table(rows: Sequence[Sequence[str | int]]) -> None:
    """The first row is the heading. A column of numbers is set to the right."""
    cells = [[f"{cell:,}" if isinstance(cell, int) else cell for cell in row] for row in rows]
    widths = [max(map(_width, column)) for column in zip(*cells, strict=True)]
    numeric = [any(isinstance(cell, int) for cell in column) for column in zip(*rows, strict=True)]
    for row in cells:
        gaps = [" " * (width - _width(cell)) for cell, width in zip(row, widths, strict=True)]
        say(
            "  ".join(
                gap + cell if right else cell + gap for cell, gap, right in zip(row, gaps, numeric, strict=True)
            ).rstrip()
        )


def _width(text: str) -> int:
    return len(text) + sum(unicodedata.east_asian_width(char) in "WF" for char in text)


def as_text(value: object) -> str:
    """The value of an article's field."""
    if isinstance(value, datetime):
        return f"{value.astimezone():%Y-%m-%d %H:%M %Z}"
    if isinstance(value, list) and value and isinstance(value[0], dict):
        return "; ".join(map(as_line, value))
    return ", ".join(value) if isinstance(value, list) else "yes" if value is True else str(value)


def say_links_and_images(article: Article) -> None:
    for name, items in (("images", article.images), ("links", article.links)):
        if items:
            say(f"\n{name}:")
        for item in items:
            say(f"  {as_line(item)}")


def wrapped(text: str) -> str:
    if not sys.stdout.isatty():
        return text
    width = min(shutil.get_terminal_size().columns, _WIDEST)
    return "\n".join(textwrap.fill(line, width, break_long_words=False) for line in text.split("\n"))
