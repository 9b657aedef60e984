"""One article in the place of all the copies of its story."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import starmap

from newsbeat._structs import replace
from newsbeat.records import ARTICLE_FIELDS, Article, Form
from newsbeat.search.engine import Copies, Searcher
from newsbeat.search.filters import Filters
from newsbeat.sites import Masks

COPY_FORMS: dict[str, Form] = {"copies": "integer", "copy_sites": "list", "first_site": "text"}


@dataclass(slots=True, kw_only=True)
class CollapsedArticle(Article):
    """A match that stands for all the matches of its story."""

    copies: int = 1  # with this one
    copy_sites: list[str] = field(default_factory=list)  # theirs, in the order of publication
    first_site: str | None = None  # that published the story first, even if the search leaves it out


def with_copies(article: Article, copies: Copies | None) -> Article:
    if copies is None:
        return article
    own = {each.name: getattr(article, each.name) for each in ARTICLE_FIELDS}
    return CollapsedArticle(**own, copies=copies.count, copy_sites=list(copies.sites), first_site=copies.first_site)


def with_aliases(article: Article, masks: Masks) -> Article:
    """As `Masks.with_alias`, for the sites of its copies too."""
    if isinstance(article, CollapsedArticle):
        first = article.first_site and masks.alias_of(article.first_site)
        article = replace(article, copy_sites=list(map(masks.alias_of, article.copy_sites)), first_site=first)
    return masks.with_alias(article)


def ranked(
    searcher: Searcher, query: str, filters: Filters, *, newest: bool, collapse: bool, expected: int
) -> Iterator[Article]:
    """Every match, best or newest first. `expected` is how many will probably be read."""
    return starmap(with_copies, searcher.stream(query, filters, newest=newest, collapse=collapse, expected=expected))


def is_first_copy(article: Article, searcher: Searcher, query: str, filters: Filters) -> bool:
    """Whether no match of its story arrived before it. Unlike a ranking, that stays true as further copies arrive."""
    if not article.story:
        return True
    return next(searcher.each(query, replace(filters, stories=(article.story,))), article).id == article.id
