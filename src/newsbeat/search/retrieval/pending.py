"""The articles that the index does not hold as they are now, put into an index of their own for one search."""

import atexit
import shutil
import tempfile
from bisect import bisect_left
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from itertools import chain
from pathlib import Path

import msgspec
from tantivy import Index, Query

from newsbeat._structs import replace
from newsbeat.records import Article
from newsbeat.search.filters import Filters
from newsbeat.search.index import documents, record_fields
from newsbeat.search.index.compiler import compiled
from newsbeat.search.index.disk.snapshot import TantivyError, tantivy_errors
from newsbeat.search.index.view import View
from newsbeat.search.language.tree import EVERYTHING, Node
from newsbeat.search.retrieval.ordering import Scored, scored
from newsbeat.search.retrieval.selection import Selection

_MOST_IN_MEMORY = 10_000  # articles
_HEAP = 32_000_000  # bytes


class Pending:
    """Its scores rest on the statistics of a few articles, so they cannot be compared with those of the main index.

    Some of that index's best matches, the references, are therefore scored in both, which gives a scale.
    """

    def __init__(self, view: View, root: Node, filters: Filters, references: Mapping[int, Article]) -> None:
        self._references = list(references)

        def filled(folder: Path | None) -> Index:
            articles = chain(view.pending(), references.items())
            return _filled(documents.new_index(folder), articles, with_words=root != EVERYTHING)

        on_disk = None
        if view.pending_count > _MOST_IN_MEMORY:
            # A disk that is too full for the main index is often that of temporary files too.
            with suppress(OSError, TantivyError), tantivy_errors(), _temporary_folder() as folder:
                on_disk = filled(folder)
        index = on_disk or filled(None)
        among = Query.term_set_query(index.schema, record_fields.NUMBER, self._references)
        searcher = index.searcher()
        plan = None if root == EVERYTHING else compiled(root, index.schema, searcher)
        self.selection = Selection.of(
            plan, filters, searcher, index.schema, lambda query: query.and_must_not_match(among)
        )

    def rescaled(self, hits: Iterable[Scored], in_main: Sequence[float]) -> Iterator[Scored]:
        """`in_main` are the scores that the references have in the main index."""
        both = replace(self.selection, current=lambda query: query)
        here = scored(both, both.query(both.among(record_fields.NUMBER, self._references)), len(self._references) + 1)
        scale = dict(zip([0, *sorted(score for score, _ in here)], [0, *sorted(in_main)], strict=False))
        return ((_on_scale(score, scale), recency) for score, recency in hits)


@contextmanager
def _temporary_folder() -> Iterator[Path]:
    """An open index has mapped its files, and needs their names no longer. Windows keeps them while they are mapped."""
    folder = Path(tempfile.mkdtemp(prefix="newsbeat-index-"))
    try:
        yield folder
    finally:
        shutil.rmtree(folder, ignore_errors=True)
        if folder.exists():
            atexit.register(shutil.rmtree, folder, ignore_errors=True)


def _filled(index: Index, articles: Iterable[tuple[int, Article]], *, with_words: bool) -> Index:
    writer = index.writer(_HEAP, 1)
    for number, article in articles:
        values = (documents if with_words else record_fields).values(number, article)
        writer.add_json(msgspec.json.encode(values).decode())
    writer.commit()
    writer.wait_merging_threads()
    index.reload()
    return index


def _on_scale(score: float, scale: dict[float, float]) -> float:
    """Linear between the known scores, and in proportion above them."""
    known = list(scale)
    if score in scale:
        return scale[score]
    if (above := bisect_left(known, score)) == len(known):
        return score * scale[known[-1]] / known[-1] if known[-1] else score
    low, high = known[above - 1 : above + 1]
    return scale[low] + (scale[high] - scale[low]) * (score - low) / (high - low)
