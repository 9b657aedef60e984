"""Answers a search: pages of results, streams of matches, counts, and changes since a cursor."""

from collections.abc import Callable, Iterator
from itertools import chain, islice
from typing import TYPE_CHECKING, Literal, TypeVar

from newsbeat._structs import replace
from newsbeat.errors import UsageError
from newsbeat.records import Article
from newsbeat.search import scan
from newsbeat.search.filters import UNFILTERED, Filters, passes, storable
from newsbeat.search.index.live import SearchIndex
from newsbeat.search.language.parser import parse
from newsbeat.search.language.tree import EVERYTHING, NOTHING, And, Near, Node, Not, Or, Term
from newsbeat.search.results import Changes, Copies, NumberedResults, Results
from newsbeat.search.retrieval.page_tokens import Place, Position, place_in, position_in, token_of, token_of_place
from newsbeat.store import LARGEST_POSITION, Store, cursor_at, read_cursor

if TYPE_CHECKING:
    from newsbeat.search.retrieval.matches import Matches

__all__ = ["Changes", "Copies", "Grouping", "NumberedResults", "Results", "Searcher"]

Grouping = Literal["day", "site", "language", "author", "topic"]
_Answer = TypeVar("_Answer")

_BATCH, _FIRST_BATCH = 200, 32  # articles
_QUICKLY_INDEXED = 1000  # articles
_FAR_BEHIND = 2000  # articles


class Searcher:
    """Any text is a query, and an empty one matches all. Each answer takes in all that was stored before the call.

    Tantivy is imported only by a call that needs the index.
    """

    def __init__(self, store: Store) -> None:
        self._changes, self._index = store.changes, SearchIndex(store)

    def find(
        self,
        query: str = "",
        filters: Filters = UNFILTERED,
        *,
        newest: bool = False,
        limit: int = 20,
        after: str | None = None,
        collapse: bool = False,
    ) -> Results:
        """One page, best or newest first. No article is on two pages or on none, whatever is stored between them.

        After the best thousand, the pages go on newest first. `stream` has no such limit.
        Raises UsageError if `after` is not a `next` of the same search.
        """
        from newsbeat.search.retrieval.paging import page

        if limit < 1:
            raise UsageError(f"A page must hold at least 1 article, not {limit}.")
        root, limit = parse(query).root, min(limit, 2**31)
        ranked = not newest and _gives_scores(root)
        search = repr((root, filters, ranked, collapse))
        start = position_in(after, search) if after else Position()
        if not after and (ranked or collapse):
            start = Position(last_arrival=self._changes.last_arrival())
        entries, following = self._read(
            root, filters, lambda matches: page(matches, start, limit, ranked=ranked, collapse=collapse), ranked=ranked
        )
        copies = {article.id or "": each for _, article, each in entries if each}
        return Results(
            [article for _, article, _ in entries], token_of(following, search) if following else None, copies
        )

    def numbered_page(
        self, query: str, filters: Filters, *, newest: bool, limit: int, at: str | None, collapse: bool
    ) -> NumberedResults:
        """The pages of `find`, which also lead back. `at` is the `next` or `previous` of another, or None."""
        from newsbeat.search.retrieval.numbered_pages import numbered_page

        root = parse(query).root
        ranked = not newest and _gives_scores(root)
        search = repr((root, filters, ranked, collapse, limit))
        place = place_in(at, search) if at else Place(1, self._changes.last_arrival())
        entries, before, after = self._read(
            root, filters, lambda it: numbered_page(it, place, limit, ranked=ranked, collapse=collapse), ranked=ranked
        )
        return NumberedResults(
            articles=[article for _, article, _ in entries],
            copies={article.id or "": each for _, article, each in entries if each},
            number=place.number,
            previous=token_of_place(before, search) if before else None,
            next=token_of_place(after, search) if after else None,
        )

    def stream(
        self,
        query: str = "",
        filters: Filters = UNFILTERED,
        *,
        newest: bool = False,
        collapse: bool = False,
        expected: int = 20,
    ) -> Iterator[tuple[Article, Copies | None]]:
        """Every match, best or newest first, in linear time. `expected` is how many will probably be read.

        Past the best 16,000, the order by score holds 16 bytes for each match.
        """
        from newsbeat.search.retrieval.paging import stream

        root, wanted = parse(query).root, max(expected, 1)
        ranked = not newest and _gives_scores(root)
        entries = self._begin(
            root, filters, lambda matches: stream(matches, wanted, ranked=ranked, collapse=collapse), ranked=ranked
        )
        return ((article, copies) for _, article, copies in entries)

    def count(self, query: str = "", filters: Filters = UNFILTERED, *, most: int | None = None) -> int:
        """The number of matches, or `most` if there are more, which may be quicker to find out."""
        return self._read(parse(query).root, filters, lambda matches: matches.count(most))

    def counts(self, query: str, filters: Filters, by: Grouping) -> dict[str | None, int]:
        """The number of matches for each value that has any, and under None for those that lack the field.

        A language is without its region. A name is in the spelling that the whole archive has most often.
        """
        from newsbeat.search.retrieval.counting import counts

        return self._read(parse(query).root, filters, lambda matches: counts(matches, by))

    def each(self, query: str = "", filters: Filters = UNFILTERED) -> Iterator[Article]:
        """Every match in the order of arrival, in constant memory. The store may be written to meanwhile."""
        return (article for _, article in self._by_arrival(parse(query).root, filters, 0, backwards=False))

    def latest(
        self, query: str = "", filters: Filters = UNFILTERED, *, after: str | None = None
    ) -> Iterator[tuple[Article, str]]:
        """Every match, the last to arrive first, in constant memory. Each has the `after` that gives those behind it.

        Raises UsageError if `after` is not one of the same search.
        """
        root = parse(query).root
        search = repr((root, filters, "by arrival"))
        before = LARGEST_POSITION if after is None else position_in(after, search).last_arrival + 1
        found = self._by_arrival(root, filters, min(before, LARGEST_POSITION), backwards=True)
        return ((article, token_of(Position(last_arrival=number - 1), search)) for number, article in found)

    def changes(
        self, cursor: str | None, query: str = "", filters: Filters = UNFILTERED, *, most: int | None = None
    ) -> Changes:
        """The matches that are new or changed since `cursor`, each once, in constant memory. None gives all.

        New `rules` or `sources` alone, for the same values, are no change. `most` looks at only so many changes.
        What is written meanwhile comes now or under the next cursor. Raises UsageError for another store's cursor.
        """
        root, identity, head = parse(query).root, self._changes.identity(), self._changes.head()
        start = 0 if cursor is None else read_cursor(cursor, identity, head)
        end = head if most is None else min(head, start + most)
        changed = (each for each in self._changes.between(start, end) if _is_match(each, root, filters))
        return Changes(changed, cursor_at(identity, end), end < head)

    def catch_up(self) -> bool:
        """Indexes what is new or changed. False if some is left; answers are right either way, only slower."""
        return self._index.catch_up()

    def is_slow_to_catch_up(self) -> bool:
        """A search would first spend longer on indexing than a page should take."""
        return self.behind() > _QUICKLY_INDEXED

    def behind(self) -> int:
        """About how many articles wait to be indexed."""
        return self._index.behind()

    def _read(
        self, root: Node, filters: Filters, answer: Callable[["Matches"], _Answer], *, ranked: bool = False
    ) -> _Answer:
        from newsbeat.search.retrieval.matches import Matches

        return self._index.read(lambda view: answer(Matches(self._changes, view, root, filters, ranked=ranked)))

    def _begin(
        self, root: Node, filters: Filters, answer: Callable[["Matches"], Iterator[_Answer]], *, ranked: bool = False
    ) -> Iterator[_Answer]:
        """The first is taken at once, while a damaged index can still be made again."""

        def begun(matches: "Matches") -> Iterator[_Answer]:
            found = answer(matches)
            return chain(list(islice(found, 1)), found)

        return self._read(root, filters, begun, ranked=ranked)

    def _by_arrival(
        self, root: Node, filters: Filters, beyond: int, *, backwards: bool
    ) -> Iterator[tuple[int, Article]]:
        if root == NOTHING or filters.sites == ():
            return
        is_plain = root == EVERYTHING and replace(filters, sites=None) == UNFILTERED
        if is_plain or (not self.catch_up() and self.behind() > _FAR_BEHIND):
            read = self._changes.latest if backwards else self._changes.arrived
            sites = [storable(site) for site in filters.sites or ()]
            while rows := read(beyond, sites, _BATCH):
                beyond = rows[-1][0]
                yield from ((number, each) for number, each in rows if each and _is_match(each, root, filters))
            return
        last = self._changes.last_arrival()
        first, last, wanted = (0, min(beyond - 1, last), 64) if backwards else (beyond + 1, last, 8 * _BATCH)

        def hits(matches: "Matches") -> Iterator[tuple[int, Article]]:
            numbers = matches.arrived(first, last, wanted, backwards=backwards)
            return chain.from_iterable(matches.loaded(numbers, _FIRST_BATCH))

        yield from self._begin(root, filters, hits)


def _is_match(article: Article, root: Node, filters: Filters) -> bool:
    return passes(filters, article) and (root == EVERYTHING or scan.matches(root, article))


def _gives_scores(node: Node, *, is_wanted: bool = True) -> bool:
    """Sites and exclusions alone leave all matches equal."""
    match node:
        case And(parts) | Or(parts):
            return any(_gives_scores(part, is_wanted=is_wanted) for part in parts)
        case Not(part):
            return _gives_scores(part, is_wanted=not is_wanted)
    return is_wanted and isinstance(node, Term | Near)
