"""Chooses articles as a person does: by id or address, by site, by reservation, or from a cursor file on."""

import json
from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import BinaryIO, Self

from newsbeat.errors import AddressError, NoArticleError, UsageError
from newsbeat.records import RESERVATIONS, Article
from newsbeat.sites import Home, unknown_site
from newsbeat.store import CAPTURES, Store
from newsbeat.urls.addresses import address_id, redact, typed

_MOST_LISTED = 5
Choice = Mapping[str, object]  # the query and the filters, as they were typed
_LARGEST_CURSOR_FILE = 1 << 20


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


def chosen_sites(given: str | Iterable[str] | None, home: Home, store: Store) -> tuple[str, ...]:
    """Each must have a site file or articles."""
    sites = (given,) if isinstance(given, str) else tuple(given or ())
    names = [*home.site_files(), *store.articles.count()] if sites else []
    for name in sites:
        if name not in names:
            raise unknown_site(name, names)
    return sites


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


def kept_cursor(path: Path, choice: Choice) -> str | None:
    """From the file of `export --cursor`, which also holds the choice that it was made for. None if there is none."""
    if not path.exists():
        return None
    if not path.is_file():
        raise UsageError(f"{path} is not a file. --cursor names the file that keeps the place, such as export.cursor.")
    with path.open("rb") as stream:
        if not (data := stream.read(_LARGEST_CURSOR_FILE)):
            return None
    try:
        kept = json.loads(data)
    except (ValueError, RecursionError):
        kept = None
    if not (isinstance(kept, dict) and isinstance(kept.get("cursor"), str) and isinstance(kept.get("for"), dict)):
        raise UsageError(
            f"{path} is damaged, or is not a cursor file. Nothing was exported. Name another file, or delete this one "
            "to begin again with every article."
        )
    if kept["for"] != choice:
        raise UsageError(
            f"{path} was made for {_described(kept['for'])}, and would skip articles for {_described(choice)}. "
            "Give the same query and filters, or name another cursor file."
        )
    return str(kept["cursor"])


def write_cursor(stream: BinaryIO, cursor: str, choice: Choice) -> None:
    stream.write(json.dumps({"cursor": cursor, "for": choice}).encode() + b"\n")


def _described(choice: Choice) -> str:
    parts = (f"{name} {json.dumps(value, ensure_ascii=False)}" for name, value in choice.items())
    return ", ".join(parts) or "all articles"
