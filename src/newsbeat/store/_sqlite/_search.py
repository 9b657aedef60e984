"""Searches as SQL: FTS5 holds our tokens, and `catalog` what is needed to filter and to sort."""

import json
from collections.abc import Iterable, Iterator

from newsbeat.records import Article
from newsbeat.store._search._document import tags_asked
from newsbeat.store._search._matching import ANYWHERE, IN_LEAD, IN_TITLE, OFTEN, Rank, Wanted, Weights
from newsbeat.store._search._query import Term
from newsbeat.store._sqlite._database import Database
from newsbeat.store._sqlite._feed import SqliteFeed
from newsbeat.store._sqlite._indexing import advance, reached

_HAVING = "(SELECT rowid FROM words WHERE words MATCH ?)"
_TEXT = "{title lead rest}"


class SqliteIndex:
    def __init__(self, database: Database, feed: SqliteFeed) -> None:
        self._database, self._feed = database, feed

    def advance(self) -> int:
        return advance(self._database, self._feed)

    def behind(self) -> int:
        query = "SELECT count(*) FROM changes WHERE change > ?"
        return int(self._database.run(query, [reached(self._database) or 0])[0][0])

    def unindexed(self) -> Iterator[Article]:
        return self._feed.between(reached(self._database) or 0, 2**62)

    def ranked(self, wanted: Wanted, weights: Weights, below: Rank | None, limit: int) -> list[Rank]:
        (source, _, values), (score, asked) = _matches(wanted), _score(wanted, weights)
        key = "score, moment, id" if weights else "moment, id"
        bound = list(below if weights else below[1:]) if below else []
        condition = f"AND ({key}) < ({', '.join('?' * len(bound))})" if bound else ""
        query = f"SELECT {score} AS score, moment, id {source} {condition} ORDER BY {key.replace(',', ' DESC,')} DESC"
        return [Rank(*row) for row in self._database.run(f"{query} LIMIT ?", [*asked, *values, *bound, limit])]

    def arrived(self, wanted: Wanted, after: int, limit: int) -> list[tuple[int, str]]:
        source, number, values = _matches(wanted, by_arrival=True)
        query = f"SELECT number, id {source} AND {number} > ? ORDER BY {number} LIMIT ?"
        return self._database.run(query, [*values, after, limit])

    def latest(self, wanted: Wanted, before: int, limit: int) -> list[tuple[int, str]]:
        source, number, values = _matches(wanted, by_arrival=True)
        query = f"SELECT number, id {source} AND {number} < ? ORDER BY {number} DESC LIMIT ?"
        return self._database.run(query, [*values, before, limit])

    def count(self, wanted: Wanted, most: int) -> int:
        source, _, values = _matches(wanted)
        return int(self._database.run(f"SELECT count(*) FROM (SELECT 1 {source} LIMIT ?)", [*values, most])[0][0])


def _matches(wanted: Wanted, *, by_arrival: bool = False) -> tuple[str, str, list[object]]:
    """The FROM and WHERE clauses, the column that is in the order of arrival, and the values."""
    query, filters = wanted.query, wanted.filters
    titled = [_any([wanted.in_title], "title")] if wanted.in_title else []
    groups = (_any(group) for group in query.groups if group != (wanted.in_title,))
    needed = " AND ".join([*titled, *groups, *(f'tags: "{tag}"' for tag in tags_asked(filters))])
    conditions: dict[str, list[object]] = {}
    if needed:
        conditions["words MATCH ?"] = [f"({needed}) NOT {_any(query.excluded)}" if query.excluded else needed]
    elif query.excluded:
        conditions[f"number NOT IN {_HAVING}"] = [_any(query.excluded)]
    if len(filters.sites) == 1:
        conditions["site = ?"] = [filters.sites[0]]
    elif filters.sites:
        conditions["site IN (SELECT value FROM json_each(?))"] = [json.dumps(filters.sites)]
    if filters.since or filters.until:
        conditions["moment BETWEEN ? AND ? AND day BETWEEN ? AND ?"] = [*wanted.moments, *wanted.days]
    tables = "words CROSS JOIN catalog ON number = words.rowid" if needed else "catalog" + " NOT INDEXED" * by_arrival
    values = [value for each in conditions.values() for value in each]
    return f"FROM {tables} WHERE {' AND '.join(conditions) or 1}", "words.rowid" if needed else "number", values


def _score(wanted: Wanted, weights: Weights) -> tuple[str, list[str]]:
    certain, points = 0, list[tuple[int, str]]()
    rarest = max(filter(wanted.needs, weights), key=weights.__getitem__, default=None)
    for term, weight in weights.items():
        places = [
            (ANYWHERE, None if wanted.needs(term) else _any([term])),
            (IN_TITLE, None if term == wanted.in_title else _any([term], "title")),
            (IN_LEAD, _any([term], "lead")),
            (OFTEN, " AND ".join(_any([part], "often") for part in term.parts)),
        ]
        # A common term's articles are listed only among those that can match.
        among = f" AND {_any([rarest])}" if rarest and weights[rarest] > 1.5 * weight else ""
        certain += sum(weight * earned for earned, place in places if place is None)
        points += [(weight * earned, place + among) for earned, place in places if place]
    return str(certain) + "".join(f" + {n} * (number IN {_HAVING})" for n, _ in points), [each for _, each in points]


def _any(terms: Iterable[Term], columns: str = _TEXT) -> str:
    return f"({columns}: ({' OR '.join(map(_phrases, terms))}))"


def _phrases(term: Term) -> str:
    *first, last = term.slots
    start = "".join(f"{forms[0]} " for forms in first)
    return "(" + " OR ".join(f'"{start}{form}"' + " *" * term.prefix for form in last) + ")"
