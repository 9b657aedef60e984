"""Reads lists of sites: OPML, workbooks, CSV and plain text, told apart by their content."""

import re
from collections import Counter

from w3lib.encoding import html_to_unicode

from newsbeat._structs import replace
from newsbeat.sites.lists._entries import INVISIBLE, ListedSite, Unreadable, is_address, with_keys_masked
from newsbeat.sites.lists._opml import read_opml
from newsbeat.sites.lists._pasted import pasted_in
from newsbeat.sites.lists._starts import Start, Starts, start_address, starts_of, typed_userinfo
from newsbeat.sites.lists._table import has_headings, read_lines, read_plain, read_table, rows_of

__all__ = [
    "ListedSite",
    "Start",
    "Starts",
    "Unreadable",
    "is_address",
    "read_list",
    "read_pasted",
    "start_address",
    "starts_of",
    "typed_userinfo",
    "with_keys_masked",
]

_SAVE_AGAIN = "Save it as .xlsx or CSV, and add that."
_ZIP = b"PK\x03\x04"
_BINARY = {
    b"\xd0\xcf\x11\xe0": f"it is an old .xls workbook, or has a password. {_SAVE_AGAIN}",
    b"\x1f\x8b": "it is compressed. Unpack it first.",
    b"%PDF": "it is a PDF. Give OPML, .xlsx, CSV or one address a line.",
    b"{\\rtf": "it is rich text. Save it as plain text.",
}
_OPML = re.compile(r"<(?:opml|outline)[\s>]", re.I).search
_XML_SHEET = re.compile(r"<(?:Workbook|office:document)\b").search
_MARKUP = re.compile(r"\s*<(?:\?xml|!doctype|html|rss|feed|urlset|sitemapindex)[\s>]", re.I).match
_JSON = re.compile(r'\s*(?:\[\s*)?\{\s*"').match
_STRAY_NULS = 3


def read_list(data: bytes) -> list[ListedSite | Unreadable]:
    """Raises ValueError, with what to do, for a file that is no list at all."""
    if data.startswith(_ZIP):
        from newsbeat.sites.lists._workbook import read_workbook  # openpyxl is slow to import

        return _without_shared_titles(read_workbook(data))
    for mark, problem in _BINARY.items():
        if data.startswith(mark):
            raise ValueError(problem)
    _, text = html_to_unicode(None, data)
    if text.rstrip("\0").count("\0") > _STRAY_NULS:
        raise ValueError("it is not text, or is UTF-16 without a byte order mark. Save it as UTF-8.")
    return _without_shared_titles(_read_text(_cleaned(text)))


def read_pasted(text: str) -> list[ListedSite | Unreadable]:
    """OPML and a table with headings are read as a file is. Of any other text, every address is taken."""
    if _OPML(text := _cleaned(text)) or has_headings(rows_of(text)):
        return _without_shared_titles(_read_text(text))
    return _without_shared_titles(list(read_lines(enumerate(text.split("\n"), 1), pasted_in)))


def _cleaned(text: str) -> str:
    return INVISIBLE.sub("", text).replace("\r\n", "\n").replace("\r", "\n")


def _read_text(text: str) -> list[ListedSite | Unreadable]:
    if _OPML(text):
        return list(read_opml(text))
    if _XML_SHEET(text):
        raise ValueError(f"it is a spreadsheet saved as XML. {_SAVE_AGAIN}")
    if _MARKUP(text):
        raise ValueError("it is a page or a feed, not a list of sites. To add it, give its address.")
    if _JSON(text):
        raise ValueError("it is JSON. Give OPML, .xlsx, CSV or one address a line.")
    rows = rows_of(text)
    return list(read_table(rows) if rows else read_plain(text))


def _without_shared_titles(found: list[ListedSite | Unreadable]) -> list[ListedSite | Unreadable]:
    """A title that several addresses share names none of them."""
    pairs = {(each.title.casefold(), each.address) for each in found if isinstance(each, ListedSite)}
    uses = Counter(title for title, _ in pairs)
    return [
        replace(each, title="")
        if isinstance(each, ListedSite) and each.title and uses[each.title.casefold()] > 1
        else each
        for each in found
    ]
