"""`export`: writes the articles that match, or those that changed since a cursor."""

from argparse import Namespace
from collections.abc import Iterable, Iterator
from pathlib import Path

from newsbeat import archive
from newsbeat._days import is_relative
from newsbeat.cli.commands.reading.export_target import Target
from newsbeat.cli.opening import home_for_reading, store_of
from newsbeat.cli.searching import filters_from, query_from
from newsbeat.cli.terminal import FAILED, complain, counted, end_tidily_on_sigterm
from newsbeat.errors import UsageError
from newsbeat.records import Article
from newsbeat.search.engine import Searcher
from newsbeat.search.filters import Filters
from newsbeat.sites import Home, Masks, tag_key
from newsbeat.store import Store


class _Counted:
    def __init__(self, articles: Iterable[Article]) -> None:
        self._rest = iter(articles)
        self._next = next(self._rest, None)
        self.is_empty, self.count = self._next is None, 0

    def __iter__(self) -> Iterator[Article]:
        while self._next is not None:
            yield self._next
            self._next, self.count = next(self._rest, None), self.count + 1


def run(arguments: Namespace) -> int:
    home, query = home_for_reading(arguments), query_from(arguments.query)
    target, reserved = Target(arguments, home), _reserved(arguments)
    if arguments.collapse and arguments.cursor is not None:
        raise UsageError(
            "--collapse cannot go with --cursor, since the copies of a story arrive one by one. Export them all, and "
            'group them by their "story".'
        )
    if arguments.collapse and reserved:
        raise UsageError(
            "--collapse cannot go with a choice by reservation, in which the copies of a story may differ."
        )
    end_tidily_on_sigterm()
    with store_of(home, masks=(masks := Masks(home))) as store:
        filters = filters_from(arguments, home, store)
        if not store.exists:
            complain(f"Nothing has been collected in {home.path} yet.")
        if arguments.cursor is not None:
            return _export_changes(arguments, query, filters, target, home, store)
        matches = reserved.among(archive.exported(store, query, filters, collapse=arguments.collapse))
        articles = _Counted(archive.with_aliases(each, masks) for each in matches)
        if articles.is_empty and target.is_taken:
            raise UsageError(f"No article matches, so {target.path} was left as it is. To empty it, add --overwrite.")
        _write(articles, target, home, store)
        if articles.is_empty and store.exists and (query or reserved or filters != Filters()):
            complain("No article matches.")
    return 0


def _reserved(arguments: Namespace) -> archive.ReservationFilter:
    return archive.ReservationFilter.named(arguments.without_reserved, arguments.only_reserved)


def _export_changes(
    arguments: Namespace, query: str, filters: Filters, target: Target, home: Home, store: Store
) -> int:
    path, choice = Path(arguments.cursor), _choice(arguments, query)
    if (cursor := archive.kept_cursor(path, choice)) is None and path.exists():
        complain(f"{path} is empty, so the export begins with the first article.")
    try:
        changes = archive.changes_since(Searcher(store), cursor, query, filters, arguments.tag)
    except UsageError as error:
        raise UsageError(f"{path}: {error}") from None
    articles = _Counted(map(Masks(home).with_alias, _reserved(arguments).among(changes.articles)))
    if target.is_taken and not articles.is_empty:
        raise UsageError(
            f"{target.path} exists, and may hold articles that the cursor will not give again. Move it away, name "
            "another file, or add --overwrite. The cursor has not moved."
        )
    try:
        # Its draft is written first, so that a cursor that cannot be kept stops the export before it begins.
        with archive.atomic_file(path) as stream:
            archive.write_cursor(stream, changes.cursor, choice)
            stream.flush()
            if target.is_taken:
                complain(f"Nothing is new, so {target.path} was left as it is.")
            else:
                _write(articles, target, home, store)
    except BrokenPipeError:
        complain("The reader stopped before the end, so the cursor has not moved.")
        return FAILED
    return 0


def _choice(arguments: Namespace, query: str) -> dict[str, object]:
    """A filter that is given once stands as its text, and not as a list, as it does in the files of every release."""
    for day in filter(is_relative, arguments.until):
        raise UsageError(f'With --cursor, --until "{day}" would skip newer articles for good. Give a date.')
    given: dict[str, object] = {"query": " ".join(query.split())}
    for name in archive.FILTER_NAMES:
        values = sorted(set(map(tag_key, arguments.tag) if name == "tag" else getattr(arguments, name)))
        given[name] = values[0] if len(values) == 1 and name != "site" else values
    reserved = _reserved(arguments)
    given |= {"without-reserved": sorted(reserved.without), "only-reserved": sorted(reserved.only)}
    return {name: value for name, value in given.items() if value}


def _write(articles: _Counted, target: Target, home: Home, store: Store) -> None:
    for note in target.write(articles, home, store):
        complain(note)
    if target.path:
        complain(f"Wrote {counted(articles.count, 'article')} to {target.path}.")
