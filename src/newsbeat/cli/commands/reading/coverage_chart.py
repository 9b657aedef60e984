"""Coverage as a bar chart in the terminal."""

import shutil
import sys
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import timedelta
from itertools import groupby

from rich.cells import cell_len, set_cell_size
from rich.console import Console
from rich.text import Text

from newsbeat._structs import replace
from newsbeat.cli.terminal import counted, in_colour, say
from newsbeat.coverage.report import PERIODS, Coverage, Row, SharedInterruption
from newsbeat.coverage.wording import MARKS, MOST_NAMED, causes_of, listed, marks_in_words, share_in_words
from newsbeat.text.lists import abridged
from newsbeat.text.sanitize import sanitize

_WIDTH_OF_A_PIPE = 10_000
_LEAST_FOR_MARKS = 16  # columns
_WIDEST_BAR, _NARROWEST_BAR, _WIDEST_NAME, _NARROWEST_NAME = 40, 5, 36, 6
_NARROWEST_KEY = len("2026-01-31")
_MOST_EMPTY = 14  # periods in a row that get a line each
_DAY = timedelta(days=1)
_EIGHTHS = "▏▎▍▌▋▊▉█"
_COLOURS = ("\x1b[36m", "\x1b[35m", "\x1b[32m", "\x1b[34m", "\x1b[33m")
_GRAVE, _DIM, _PLAIN = "\x1b[31m", "\x1b[2m", "\x1b[0m"


@dataclass(frozen=True, slots=True)
class _Line:
    key: str
    query: str = ""
    figures: tuple[str, str, str] = ("", "", "")
    size: float = 0
    colour: str = ""
    sign: str = ""
    marks: str = ""
    is_remark: bool = False  # `key` is a sentence, which stands outside the columns


def say_chart(coverage: Coverage, *, by_share: bool) -> None:
    width = shutil.get_terminal_size().columns - 1 if sys.stdout.isatty() else _WIDTH_OF_A_PIPE
    heading = _Line(coverage.by, "query" * (len(coverage.matches) > 1), ("matches", "total", "share"))
    for line in _laid_out([heading, *_lines(coverage, by_share)], width):
        print(line)
    for line in ["", *_summary(coverage), *_listed(coverage.shared)]:
        parts = Text(line).wrap(Console(), max(width, 20) - 4)  # textwrap knows nothing of wide characters
        say("\n    ".join(part.plain.rstrip() for part in parts))


def _lines(coverage: Coverage, by_share: bool) -> Iterator[_Line]:
    by, queries, last = coverage.by, len(coverage.matches), None
    groups = (coverage.rows[at : at + queries] for at in range(0, len(coverage), queries))
    for (is_empty, sign, marks), alike in groupby(groups, lambda rows: (not rows[0].total, *_marks(rows[0], by))):
        run = list(alike)
        is_one_line = is_empty and by in PERIODS and len(run) > _MOST_EMPTY
        for rows in run:
            if last and (first := rows[0].since) and first - last > _DAY:
                yield _Line(f"{last + _DAY} to {first - _DAY}: no stories", is_remark=True)
            last = rows[0].until
            if not is_one_line:
                top, *others = (_bar_line(row, number, queries > 1, by_share) for number, row in enumerate(rows))
                key = f"(no {by})" if rows[0].key is None else _name(rows[0].key)
                yield from (replace(top, key=key, sign=sign, marks=marks), *others)
        if is_one_line:
            yield _Line(f"{run[0][0].key} to {run[-1][0].key}: no stories", sign=sign, marks=marks, is_remark=True)


def _bar_line(row: Row, number: int, names_query: bool, by_share: bool) -> _Line:
    """For the query of this number. Only the first has the total."""
    figures = (f"{row.matches:,}", "" if number else f"{row.total:,}", share_in_words(row.matches, row.total))
    size = (row.share or 0) if by_share else row.matches
    return _Line("", _name(row.query or "(all)") * names_query, figures, size, _COLOURS[number % len(_COLOURS)])


def _marks(row: Row, by: str) -> tuple[str, str]:
    """The sign of its gravest mark, and in words those that name sites."""
    return "".join(MARKS[cause][0] for cause in causes_of(row)[:1]), _name(marks_in_words(row, by))


def _laid_out(lines: Sequence[_Line], width: int) -> Iterator[str]:
    """In a narrow terminal, names are shortened, and the marks keep only their signs. No figure is left out."""
    tabled = [line for line in lines if not line.is_remark]
    figures = [max(len(line.figures[at]) for line in tabled) for at in range(3)]
    room = width - sum(figures) - 2 * len(figures) - 3  # less the sign between its two spaces
    key, query = (min(max(cell_len(getattr(it, name)) for it in tabled), _WIDEST_NAME) for name in ("key", "query"))
    room -= key + query + 2 * bool(query)
    while room < _NARROWEST_BAR and (key > _NARROWEST_KEY or query > _NARROWEST_NAME):
        key, query = (key - 1, query) if key - _NARROWEST_KEY > query - _NARROWEST_NAME else (key, query - 1)
        room += 1
    for_marks = min(max(cell_len(line.marks) for line in tabled), room // 2) * (room >= 2 * _LEAST_FOR_MARKS)
    bar = max(0, min(_WIDEST_BAR, room - for_marks - 2 * bool(for_marks)))
    bar *= any(line.size for line in lines)
    largest = max(line.size for line in lines) or 1
    for line in lines:
        style = _GRAVE if line.sign == "!" else _DIM
        if line.is_remark:
            words = _fitted(f"{line.sign} {line.marks}", width - len(line.key) - 2).rstrip() or line.sign
            yield f"{line.key}  {_painted(words, style)}".rstrip()
            continue
        names = [_fitted(line.key, key), *([_fitted(line.query, query)] if query else [])]
        start = "  ".join([*names, *(text.rjust(size) for text, size in zip(line.figures, figures, strict=True))])
        drawn = _bar(line.size / largest * bar)
        words = _fitted(line.marks, for_marks).rstrip()
        end = " " * (bar - len(drawn) + 2) + _painted(words, style) if words else ""
        yield f"{start} {_painted(line.sign, style) or ' '} {_painted(drawn, line.colour)}{end}".rstrip()


def _bar(cells: float) -> str:
    """Any match shows."""
    if not cells:
        return ""
    if _name(_EIGHTHS) != _EIGHTHS:
        return "#" * max(1, round(cells))
    whole, rest = divmod(max(1, round(cells * 8)), 8)
    return _EIGHTHS[-1] * whole + _EIGHTHS[rest - 1] * bool(rest)


def _name(text: str) -> str:
    """On one line, and as the output will show it, so that its width is known."""
    encoding = sys.stdout.encoding
    return " ".join(sanitize(text).split()).encode(encoding, "replace").decode(encoding)


def _fitted(text: str, width: int) -> str:
    if width < _NARROWEST_NAME and cell_len(text) > width:
        return ""
    return set_cell_size(text, width) if cell_len(text) <= width else set_cell_size(text, width - 3) + "..."


def _painted(text: str, style: str) -> str:
    return f"{style}{text}{_PLAIN}" if text and in_colour() else text


def _summary(coverage: Coverage) -> Iterator[str]:
    for query, matches in coverage.matches.items():
        stories = counted(coverage.total, "story", "stories")
        share = f" ({share_in_words(matches, coverage.total)})" * bool(coverage.total)
        yield f"{_name(query)}: {matches:,} of {stories}{share}" if query else f"{stories} in all"


def _listed(interruptions: Sequence[SharedInterruption]) -> Iterator[str]:
    shown, left = listed(interruptions)
    if shown:
        yield from ("", "Stories may be missing from these days:")
    for each in shown:
        sites = sorted(each.sites)
        sign, text = MARKS[each.cause]
        days = f"on {each.until}" if each.since == each.until else f"from {each.since} to {each.until}"
        yield f"  {sign} {text} {days if each.since else f'up to {each.until}'}: {_name(abridged(sites, MOST_NAMED))}"
    if left:
        yield f"  And {left:,} more. Choose sites or days to see them, or use --json."
