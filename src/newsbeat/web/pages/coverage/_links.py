"""From a row of coverage to the search that gives exactly the stories that it counts."""

from collections.abc import Mapping, Sequence
from urllib.parse import urlencode

from newsbeat.coverage.report import PERIODS, Row
from newsbeat.search.filter_values import between_commas
from newsbeat.web.pages._formats import link

Parameters = Mapping[str, Sequence[str]]

_SET_BY_A_BAR = dict.fromkeys(PERIODS, ("since", "until")) | {"site": ("site", "tag")}


class StoryLinks:
    def __init__(self, by: str, filters: Parameters) -> None:
        """The days among the `filters` are dates, so that a link means the same tomorrow."""
        self._by, self._filters, self._starts = by, filters, dict[str, str]()

    def of(self, row: Row) -> str:
        if row.query not in self._starts:
            kept = {name: each for name, each in self._filters.items() if name not in _SET_BY_A_BAR.get(self._by, ())}
            self._starts[row.query] = link("/articles", q=row.query, **kept, count="all")
        return f"{self._starts[row.query]}&{urlencode(self._narrowing(row), errors='replace')}"

    def _narrowing(self, row: Row) -> dict[str, object]:
        """The values of one filter add up. So where the key's own filter is taken, the key comes as `also`."""
        if self._by in PERIODS:
            return {"since": row.since, "until": row.until}
        if self._by == "site":
            return {"site": row.key}
        name, value = ("missing", self._by) if row.key is None else (self._by, row.key)
        is_taken = any(map(self._filters.get, ("site", "tag") if name == "tag" else (name,)))
        is_plain = (name, value) != ("missing", "tag") and (name != "language" or between_commas([value]) == (value,))
        return {name: value} if is_plain and not is_taken else {"also": f"{name}:{value}"}
