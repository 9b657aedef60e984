"""Which articles an export has, and the form in which it writes them: alike for the command and for a download."""

import sys
from collections.abc import Iterable, Iterator
from contextlib import closing
from dataclasses import dataclass
from functools import cache
from importlib.util import find_spec
from pathlib import Path
from typing import BinaryIO, Self

from newsbeat import archive
from newsbeat._imports import install_command
from newsbeat.errors import UsageError
from newsbeat.records import Article
from newsbeat.runtime.home_index import index_of
from newsbeat.search.engine import Searcher
from newsbeat.search.filters import Filters
from newsbeat.sites import Home, Masks
from newsbeat.store import Store, open_store

FORMATS = ("xlsx", "csv", "jsonl", "markdown", "parquet")

_MARKDOWN_FACTS = "title authors published topics site url id revision paywalled partial taken_down body"
_DELIMITERS = {",": ",", "comma": ",", ";": ";", "semicolon": ";", "\t": "\t", "\\t": "\t", "tab": "\t"}


@dataclass(frozen=True, slots=True)
class ExportFormat:
    name: str  # one of FORMATS
    fields: tuple[str, ...]
    delimiter: str

    @classmethod
    def named(cls, name: str, fields: str | None, delimiter: str, *, collapsed: bool, in_one_file: bool = True) -> Self:
        """Raises UsageError."""
        usual = _MARKDOWN_FACTS if name == "markdown" and in_one_file else None
        chosen = archive.chosen_fields(usual if fields is None else fields, collapsed=collapsed)
        if name == "parquet" and name not in installed_formats():
            raise UsageError(f"Parquet needs the package pyarrow. Install it: {install_command('newsbeat[parquet]')}")
        return cls(name, chosen, delimiter)

    def write(
        self, articles: Iterable[Article], stream: BinaryIO, home: Home, store: Store, scratch: Path | None
    ) -> list[str]:
        """Gives what the reader should know of the result. Only the writer that is needed is imported."""
        if self.name == "csv":
            return archive.write_csv(articles, stream, self.fields, self.delimiter, scratch)
        if self.name == "xlsx":
            return archive.write_xlsx(articles, stream, self.fields, scratch)
        if self.name == "markdown":
            archive.write_markdown(articles, stream, self.fields, archive.MarkdownText(home, store))
        elif self.name == "parquet":
            archive.write_parquet(articles, stream, self.fields)
        else:
            archive.write_jsonl(articles, stream, self.fields)
        return []


@cache
def installed_formats() -> tuple[str, ...]:
    return tuple(name for name in FORMATS if name != "parquet" or find_spec("pyarrow"))


def delimiter_named(given: str, prefix: str = "") -> str:
    """Raises UsageError, in which `prefix` stands before the option's name."""
    if given.lower() not in _DELIMITERS:
        raise UsageError(f'{prefix}delimiter "{given}" is not one of comma, semicolon and tab.')
    return _DELIMITERS[given.lower()]


def exported(store: Store, query: str, filters: Filters, *, collapse: bool) -> Iterator[Article]:
    """In the order of arrival, or newest first if collapsed. All articles, or one site's, need no search."""
    if collapse:
        return archive.ranked(Searcher(store), query, filters, newest=True, collapse=True, expected=sys.maxsize)
    if not query and filters == Filters(sites=(filters.sites or ())[:1] or None):
        return store.articles.each(*filters.sites or ())
    return Searcher(store).each(query, filters)


def export_from(
    folder: Path, address: Path | str, query: str, filters: Filters, collapse: bool, form: ExportFormat,
    stream: BinaryIO, scratch: Path,
) -> None:  # fmt: skip
    """A whole export from the home in this folder, for a process that has opened nothing yet."""
    masks = Masks(home := Home(folder))
    with closing(open_store(address, create=False, masking=masks, index=index_of(home))) as store:
        articles = (archive.with_aliases(each, masks) for each in exported(store, query, filters, collapse=collapse))
        form.write(articles, stream, home, store, scratch)
