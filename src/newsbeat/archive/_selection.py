"""Chooses articles as a person does: by id or address, by the filters of a search, or by reservation."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass
from datetime import date, datetime
from typing import Self

from newsbeat._days import widest_days
from newsbeat.errors import AddressError, NoArticleError, UsageError
from newsbeat.records import RESERVATIONS, Article
from newsbeat.search.filter_values import between_commas, missing_fields
from newsbeat.search.filters import Filters
from newsbeat.sites import Home, Masks, Roster, SiteTags, unknown_site
from newsbeat.store import CAPTURES, Store
from newsbeat.urls.addresses import address_id, redact, typed

# By its name as a flag, a parameter of the API and a keyword in Python: its field in SearchOptions.
FILTER_NAMES = {
    "site": "sites", "tag": "tags", "since": "since", "until": "until", "author": "authors", "topic": "topics",
    "language": "languages", "story": "stories", "missing": "missing",
}  # fmt: skip

_MOST_LISTED = 5


def find_article(text: str, store: Store) -> Article:
    """By its id, the beginning of that, or its address."""
    text = text.strip().removeprefix("'")  # as CSV guards an id that looks like a number
    ids = store.articles.ids_beginning(text.lower(), _MOST_LISTED) if text.isalnum() else []
    if len(ids) > 1 and text not in ids:
        raise UsageError(f'Several ids begin with "{text}", such as {", ".join(ids)}. Give more of it.')
    if ids and (article := store.articles.get(ids[0])):
        return article
    with suppress(AddressError):
        key = text.lower() if text.isalnum() else address_id(typed(text))
        captured = store.records(CAPTURES).get([key]).get(key)
        if article := store.articles.get((captured and captured.article) or key):
            return article
        for link in store.links.get([key]).values():
            if link.article is None:
                raise NoArticleError(
                    f"{link.url} is not stored. It is {link.state} ({link.reason or 'not tried yet'})."
                )
            if article := store.articles.get(link.article):
                return article
            raise NoArticleError(f"The article at {link.url} was pruned.")
    raise NoArticleError(f'There is no article "{redact(text)}". Ids are in the output of collect and of export.')


@dataclass(frozen=True, slots=True, kw_only=True)
class SearchOptions:
    """The filters of a search, as a user gave them."""

    sites: tuple[str, ...] = ()
    tags: tuple[str, ...] = ()
    since: tuple[str, ...] = ()
    until: tuple[str, ...] = ()
    authors: tuple[str, ...] = ()
    topics: tuple[str, ...] = ()
    languages: tuple[str, ...] = ()
    stories: tuple[str, ...] = ()
    missing: tuple[str, ...] = ()

    @classmethod
    def named(cls, given: Mapping[str, object]) -> Self:
        """Takes the FILTER_NAMES among the keys. Each has None, one value or several."""
        return cls(**{field: texts_of(name, given.get(name)) for name, field in FILTER_NAMES.items()})

    def filters(
        self,
        home: Home,
        store: Store,
        now: datetime,
        *,
        tell: Callable[[str], None],
        prefix: str = "--",
        roster: Roster | None = None,
    ) -> Filters:
        """Raises UsageError. `tell` gets what the user should know, in which `prefix` stands before a filter's name.

        `roster` saves reading the site files.
        """
        for name in ("author", "topic", "language", "story", "missing"):
            if (values := getattr(self, FILTER_NAMES[name])) and not "".join(values).strip():
                tell(f"{prefix}{name} is empty, so it leaves no article out.")
        since, until = widest_days(self.since, self.until, now, prefix, tell)
        return Filters(
            sites=self.chosen_sites(home, store, tell=tell, roster=roster) or None,
            since=since,
            until=until,
            authors=tuple(name for name in self.authors if name.strip()),
            topics=tuple(name for name in self.topics if name.strip()),
            languages=between_commas(self.languages),
            stories=between_commas(self.stories),
            missing=missing_fields(self.missing, prefix),
        )

    def chosen_sites(
        self, home: Home, store: Store, *, tell: Callable[[str], None], roster: Roster | None = None
    ) -> tuple[str, ...]:
        """Those that are named, which must have a file or articles, and those with one of the tags."""
        names = (roster.names if roster else list(home.site_files())) if self.sites else []
        shown = Masks(home, roster).alias_of
        for name in self.sites:
            if name not in names and not store.articles.count([name]):
                raise unknown_site(name, list(map(shown, [*names, *store.articles.count()])))
        tagged = SiteTags(roster or home.load_sites(), shown).chosen(self.tags, tell) if self.tags else ()
        if self.sites and set(self.sites) < set(tagged):  # whoever names these hopes to narrow the tag down
            named = ", ".join(map(shown, self.sites))
            tell(f"Sites and tags add up, so all {len(tagged):,} tagged sites count. For {named} alone, give no tag.")
        return tuple(dict.fromkeys((*self.sites, *tagged)))


def texts_of(name: str, given: object) -> tuple[str, ...]:
    """Of the parameter of this name, which may be None, one value or several."""
    if given is None:
        return ()
    values = given if isinstance(given, Iterable) and not isinstance(given, str | bytes) else [given]
    texts = []
    for value in values:
        if not isinstance(value, str | int | date) or isinstance(value, bool):
            raise UsageError(f"{name} takes text, or a list of texts, and not {type(value).__name__}.")
        texts.append(value.isoformat()[:10] if isinstance(value, date) else str(value))
    return tuple(dict.fromkeys(texts))


@dataclass(frozen=True, slots=True)
class ReservationFilter:
    """Chooses articles by their publishers' reservations."""

    without: frozenset[str]
    only: frozenset[str]

    @classmethod
    def named(cls, without: Iterable[str], only: Iterable[str]) -> Self:
        """Each text has commas between its names."""
        return cls(_names(without), _names(only))

    def __bool__(self) -> bool:
        return bool(self.without or self.only)

    def among(self, articles: Iterable[Article]) -> Iterator[Article]:
        allowed = (each for each in articles if self.without.isdisjoint(each.reservations))
        return (each for each in allowed if not self.only or not self.only.isdisjoint(each.reservations))


def _names(texts: Iterable[str]) -> frozenset[str]:
    names = {name.strip() for text in texts for name in text.lower().split(",")}
    if wrong := sorted(names - {*RESERVATIONS, "any"}):
        raise UsageError(f'There is no reservation "{wrong[0]}". There are {", ".join(RESERVATIONS)}, and "any".')
    return frozenset(RESERVATIONS if "any" in names else names)
