"""What narrows a search besides its query."""

from collections.abc import Callable
from dataclasses import dataclass, field
from datetime import UTC, date, datetime
from functools import lru_cache
from itertools import accumulate

from newsbeat.records import Article
from newsbeat.search.analysis.tokens import folded_name

MAY_BE_MISSING = ("title", "authors", "published", "topics", "summary", "body", "language", "image")
_LONGEST_KEY = 1000


@dataclass(frozen=True, slots=True, kw_only=True)
class Filters:
    """An article must pass all that are given, each by any one of its values."""

    sites: tuple[str, ...] | None = None  # empty, as for a tag that no site has: no article
    # The day of publication as the publisher gave it, else of first sight in UTC. Both ends are included.
    since: date | None = None
    until: date | None = None
    # A whole name, in any case and with or without accents.
    authors: tuple[str, ...] = ()
    topics: tuple[str, ...] = ()
    languages: tuple[str, ...] = ()  # "en" takes "en-GB" too
    stories: tuple[str, ...] = ()
    missing: tuple[str, ...] = ()  # of MAY_BE_MISSING
    # Pairs such as ("authors", name), of which an article must pass every one.
    also: tuple[tuple[str, str], ...] = field(default=(), repr=False)


UNFILTERED = Filters()


def passes(filters: Filters, article: Article) -> bool:
    if filters.sites is not None and article.site not in filters.sites:
        return False
    if filters.since or filters.until:
        first, last = filters.since or date.min, filters.until or date.max
        if not first <= when(article)[0] <= last:
            return False
    return all(not asked.isdisjoint(keys_of(article, kind)) for kind, asked in keys_asked(filters))


def when(article: Article) -> tuple[date, int]:
    """Its day as the publisher gave it, and its time in seconds; else those of its first sight."""
    assert article.first_seen is not None
    try:
        moment = datetime.fromisoformat(article.published or "")
    except ValueError:
        moment = article.first_seen.astimezone(UTC)
    return moment.date(), int((moment if moment.tzinfo else moment.replace(tzinfo=UTC)).timestamp())


def keys_of(article: Article, kind: str) -> list[str]:
    """What the filter of this name compares."""
    match kind:
        case "missing":
            return [name for name in MAY_BE_MISSING if not getattr(article, name)]
        case "languages":
            return language_keys(article.language)
        case "stories":
            return [code_key(article.story)] if article.story else []
    return [name_key(name) for name in getattr(article, kind)]


@lru_cache(maxsize=4096)
def keys_asked(filters: Filters) -> list[tuple[str, frozenset[str]]]:
    """With the filter's name, for those that are given."""
    keyed: dict[str, Callable[[str], str]] = {
        "authors": name_key,
        "topics": name_key,
        "languages": code_key,
        "stories": code_key,
        "missing": str,
    }
    given = [*((kind, getattr(filters, kind)) for kind in keyed), *((kind, [value]) for kind, value in filters.also)]
    return [(kind, frozenset(map(keyed[kind], values))) for kind, values in given if values]


@lru_cache(maxsize=8192)
def name_key(name: str) -> str:
    """The same for names that differ only in case, accents or punctuation."""
    return storable(folded_name(name))


def language_keys(language: str | None) -> list[str]:
    """Of "en-GB", they are "en" and then "en-gb"."""
    return list(accumulate(code_key(language).split("-"), "{}-{}".format)) if language else []


def storable(value: str) -> str:
    """As an index can hold it: short, and without half of a surrogate pair."""
    return value[:_LONGEST_KEY].encode(errors="replace").decode()


def code_key(value: str) -> str:
    return storable(value.strip().lower().replace("_", "-"))
