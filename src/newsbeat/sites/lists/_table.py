"""Reads CSV and plain lists: splits the rows, and finds the columns of addresses, names and tags."""

import csv
import io
import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from enum import IntEnum
from itertools import islice
from typing import NamedTuple

from newsbeat._structs import replace
from newsbeat.sites.lists._entries import (
    ListedSite,
    Unreadable,
    entries_in,
    no_address,
    shown_in,
    whole_address,
    words_of,
)
from newsbeat.sites.lists._tags import tag_columns, tags_in_cell

_DELIMITERS = "\t;,|"
_STATED = re.compile(r'\A"?sep=([^\n"])"?[,;\t]*$', re.I | re.M)
_REMARK = re.compile(r"#(?![\d,;\t|])|//(?:\s|https?:|$)").match
# Addresses have commas and semicolons of their own: /news/0,114.html, ?cat=1,2 and /feed;lang=en.
_ONE_ADDRESS = re.compile(
    r'(?!.*[,;](?:\w+://|www\.))[^\s",;|]+[,;][^\s"]*(?:\.(?:s?html?|xml|rss|php)|/|=\w*)'
).fullmatch
_LIST_IN_QUERY = re.compile(r'[^\s",;|]+=\d+(?:,\d+)+').fullmatch
_SAMPLE = 200


class Heading(IntEnum):
    """Of two columns with addresses, the higher is used."""

    ASIDE = 0
    UNKNOWN = 1
    ADDRESS = 2
    FEED = 3


_WORDS = {
    Heading.ASIDE: "logo icon favicon image photo twitter facebook instagram linkedin wikipedia contact mail old",
    Heading.FEED: "feed feeds feedurl xmlurl rssurl rss atom sitemap flux лента фид",
    Heading.ADDRESS: """url urls uri htmlurl siteurl address addresses link links site sites website websites web
        homepage domain domains start adresse adressen webadresse webseite internetadresse lien dirección enlace sitio
        endereço indirizzo sito adres adress osoite odkaz strona адрес адреса ссылка сайт посилання διεύθυνση
        رابط الرابط الموقع آدرس כתובת 网址 網址 链接 网站 アドレス リンク サイト 주소 링크""",
}
_MEANINGS = {heading: frozenset(words_of(words)) for heading, words in _WORDS.items()}
# Best first. The last of these are names only where the column holds no addresses.
_NAMES = words_of(
    """name sitename nom nombre nome naam namn navn nimi nazwa název név ad isim название имя назва όνομα الاسم نام שם
    名称 名稱 名前 名字 이름 title titel titre título titolo tytuł bezeichnung タイトル 标题 제목 publication outlet
    publisher newspaper paper source medium zeitung quelle journal издание site website feed"""
)
_ABOUT_A_SITE = frozenset(_NAMES) | {"de", "del", "du", "do", "of", "the", "news", "media", "display", "short"}
_MOST_WORDS = 4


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
    if any(_meaning_of(cell) >= Heading.ADDRESS for row in above for cell in row.cells):
        return len(holding) + 1
    apart = [row for row in holding if not is_one_address(delimiter.join(row.cells))]
    others = [row for row in rows if holding and row.line > holding[0].line] if apart else []
    lone = sum(len(row.cells) == 1 and whole_address(row.cells[0]) for row in rows)
    return len(apart) if len(apart) > max(lone, len(holding) - len(apart), len(others) // 4) else 0


def is_one_address(line: str) -> bool:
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


_NO_HEADER = Row(0, [])
_Merged = Mapping[tuple[int, int], str]


def read_table(rows: list[Row], merged: _Merged | None = None) -> Iterator[ListedSite | Unreadable]:
    """For a sheet, `merged` has, by line and column, the text of the cells that are merged with one above."""
    weights = _address_weights(rows)
    header = _header(rows, weights)
    columns = _address_columns(header, weights)
    headings = {column: cell for column, cell in enumerate(header.cells) if column != columns[0]}
    names = _name_column(headings)
    tagged = tag_columns(headings, has_names=names is not None)
    body = [row for row in rows if row.line > header.line and row.cells != header.cells]
    if header is _NO_HEADER and all(whole_address(cell) for row in rows for cell in row.cells if cell):
        body = [Row(row.line, [cell]) for row in rows for cell in sites_among(row.cells)]
    for row in body:
        cells = row.cells if len(row.cells) == 1 else [row.cell(column) for column in columns]
        if found := next(filter(None, (entries_in(row.line, cell) for cell in cells)), None):
            title = shown_in(row.cell(names)) if len(row.cells) > 1 else ""
            tags = _tags_of(row, tagged if len(row.cells) > 1 else [], header, merged)
            yield from (replace(each, title=title or each.title, tags=tags) for each in found)
        elif written := next(filter(None, cells), None):
            yield no_address(row.line, written)
        else:
            yield Unreadable(row.line, f"the row has no address in column {columns[0] + 1}.")


def has_headings(rows: list[Row]) -> bool:
    """Whether a row above the addresses says which column holds them."""
    weights = _address_weights(rows)
    header = _header(rows, weights)
    return len(header.cells) > 1 and any(_meaning_of(header.cell(column)) >= Heading.ADDRESS for column in weights)


def _tags_of(row: Row, columns: list[int], header: Row, merged: _Merged | None) -> tuple[str, ...]:
    cells = [row.cell(column) or (merged or {}).get((row.line, column), "") for column in columns]
    if merged is None and len(header.cells) - 1 in columns:  # typed without quotes, they run on past the header
        cells += row.cells[len(header.cells) :]
    return tuple(tag for cell in cells for tag in tags_in_cell(cell))


def sites_among(cells: list[str]) -> Iterator[str]:
    """Of a list with several addresses on a line. A bare host name beside an address on that host only names it."""
    whole = "\n".join(cell.lower() for cell in cells if "/" in cell)
    return (cell for cell in cells if cell and ("/" in cell or f"{cell.lower()}/" not in whole))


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
    named = [row for row in above if any(_meaning_of(row.cell(column)) >= Heading.ADDRESS for column in weights)]
    return max(named or above, key=lambda row: sum(map(bool, row.cells)))


def _address_columns(header: Row, weights: Counter[int]) -> list[int]:
    """The best column, and those that stand in where its cell is empty: a site's page for its feed."""
    meanings = {column: _meaning_of(header.cell(column)) for column in weights}
    ranked = sorted(weights, key=lambda column: (-meanings[column], -weights[column], column)) or [0]
    return ranked[:1] + [column for column in ranked[1:] if meanings[column] >= Heading.ADDRESS]


def read_plain(text: str) -> Iterator[ListedSite | Unreadable]:
    """One address a line. A sheet of one column is saved as such a list."""
    return read_lines(enumerate(text.split("\n"), 1))


def read_lines(
    numbered: Iterable[tuple[int, str]], read: Callable[[int, str], Sequence[ListedSite | Unreadable]] = entries_in
) -> Iterator[ListedSite | Unreadable]:
    lines = [(number, _unquoted(line.strip())) for number, line in numbered]
    lines = [(number, line) for number, line in lines if any(map(str.isalnum, line)) and not is_remark(line)]
    for number, line in lines[_heading_lines([line for _, line in lines]) :]:
        yield from read(number, line) or [no_address(number, line)]


def _unquoted(line: str) -> str:
    return line[1:-1].replace('""', '"') if line.startswith('"') and line.endswith('"') else line


def _heading_lines(lines: list[str]) -> int:
    """How many lines come up to a heading such as "URL", above the first address."""
    count = 0
    for number, line in enumerate(lines, 1):
        if entries_in(number, line):
            break
        if _is_only_a_heading(line):
            count = number
    return count


def _meaning_of(heading: str) -> Heading:
    words = words_of(heading)
    if len(words) > _MOST_WORDS or "://" in heading:
        return Heading.UNKNOWN
    return next((meaning for meaning, known in _MEANINGS.items() if known.intersection(words)), Heading.UNKNOWN)


def _is_only_a_heading(line: str) -> bool:
    """Stricter, for a line with no other cells to go by: "Feed URL" is one, and "bad URL" is not."""
    known = _ABOUT_A_SITE | _MEANINGS[Heading.ADDRESS] | _MEANINGS[Heading.FEED]
    return _meaning_of(line) >= Heading.ADDRESS and known.issuperset(words_of(line))


def _name_column(headings: dict[int, str]) -> int | None:
    """The column of the sites' names: "Site name" heads one, and "Contact name" does not."""
    ranked = [
        (min(_NAMES.index(word) for word in words if word in _NAMES), column)
        for column, heading in headings.items()
        if (words := set(words_of(heading))) <= _ABOUT_A_SITE and words.intersection(_NAMES)
    ]
    return min(ranked)[1] if ranked else None
