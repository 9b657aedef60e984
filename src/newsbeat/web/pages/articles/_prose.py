"""An article's text with the headings, quotations and lists that it had. A record's text is flat, so they come from
the stored page."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from itertools import groupby

from newsbeat import extraction
from newsbeat.errors import DamagedPageError, MarkupError
from newsbeat.records import Article
from newsbeat.store import Store


@dataclass(frozen=True, slots=True)
class Paragraph:
    text: str
    role: str


@dataclass(frozen=True, slots=True)
class Listing:
    items: list[tuple[int | None, "list[Paragraph | Listing]"]]  # each with its number
    counted_in: str | None  # None: with bullets
    role: str = "list"


def prose_of(article: Article, store: Store) -> list[Paragraph | Listing]:
    texts = [each for each in (article.body or "").split("\n\n") if each.strip()]
    structures = [extraction.Structure()] * len(texts)
    with suppress(DamagedPageError, MarkupError):
        if page := store.articles.page(article.id or "", article.revision):
            structures = extraction.structure_of(texts, page.as_html())
    return _nested(list(zip(texts, structures, strict=True)), 0)


def _nested(parts: Sequence[tuple[str, "extraction.Structure"]], depth: int) -> list[Paragraph | Listing]:
    prose: list[Paragraph | Listing] = []
    for list_id, run in groupby(parts, lambda part: part[1].items[depth].list_id if part[1].items[depth:] else None):
        if list_id is None:
            prose += [Paragraph(text, structure.role) for text, structure in run]
            continue
        items = [(item, list(inside)) for item, inside in groupby(run, lambda part: part[1].items[depth])]
        counted_in = None if items[0][0].number is None else items[0][0].counted_in
        prose.append(Listing([(item.number, _nested(inside, depth + 1)) for item, inside in items], counted_in))
    return prose
