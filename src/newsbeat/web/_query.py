"""Turns the parameters of an address into a search."""

from collections.abc import Iterable
from dataclasses import dataclass
from datetime import datetime

from newsbeat._days import days_from
from newsbeat.errors import UsageError
from newsbeat.store import Filters, Results, Store

USUAL_LIMIT, MOST_LIMIT = 20, 200
ORDERS = ("best", "newest")


@dataclass(frozen=True, slots=True)
class Asked:
    query: str
    filters: Filters
    newest: bool
    limit: int
    after: str | None

    def find(self, store: Store) -> Results:
        return store.search.find(self.query, self.filters, newest=self.newest, limit=self.limit, after=self.after)


def search_from(parameters: Iterable[tuple[str, str]], now: datetime, *, order: str = "best") -> Asked:
    """Takes `request.query_params.multi_items()`. A blank value is none. Raises UsageError, which becomes a 400."""
    pairs = [(name, value.strip()) for name, value in parameters if value.strip()]
    given = dict(pairs)
    since, until = days_from(given.get("since"), given.get("until"), now, prefix="")
    if (order := given.get("order", order)) not in ORDERS:
        raise UsageError(f'order "{order}" is neither "best" nor "newest".')
    sites = tuple(dict.fromkeys(value for name, value in pairs if name == "site"))
    named = {name: given.get(name) for name in ("author", "topic", "language", "story")}
    filters = Filters(sites=sites, since=since, until=until, **named)
    return Asked(given.get("q", ""), filters, order == "newest", limit_from(given.get("limit")), given.get("after"))


def limit_from(text: str | None) -> int:
    if not (text := (text or "").strip()):
        return USUAL_LIMIT
    if not (text.isdecimal() and len(text) < 10 and 1 <= int(text) <= MOST_LIMIT):
        raise UsageError(f'limit "{text}" is not a whole number from 1 to {MOST_LIMIT}.')
    return int(text)
