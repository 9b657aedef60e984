"""Figures for each site and day. A day is counted anew when one of its articles changes: an increment could be lost or
doubled by a kill.
"""

from collections.abc import Collection
from datetime import date, datetime, time, timedelta
from itertools import groupby
from operator import itemgetter

from newsbeat.errors import StoreError
from newsbeat.store._mongo._database import Database, Document
from newsbeat.store._mongo._documents import Documents
from newsbeat.store._mongo._dropping import carry_out, unfinished_drops
from newsbeat.store._mongo._feed import MongoFeed
from newsbeat.store._mongo._lot import lots_of
from newsbeat.store._mongo._progress import Progress
from newsbeat.store._reading_records import COUNTED_FIELDS, DayFigures

_BATCH = 20_000
_FILLED = {name: {"$not": {"$or": ["$paywalled", {"$in": [f"${name}", [None, "", []]]}]}} for name in COUNTED_FIELDS}
_DAY = {"$dateToString": {"date": "$first_seen", "format": "%Y-%m-%d"}}
_SUMS = {
    name: {"$sum": {"$toInt": when}} for name, when in ({"stories": 1, "paywalled": "$paywalled"} | _FILLED).items()
}
_COUNTING: list[Document] = [
    {"$group": {"_id": {"site": "$site", "day": _DAY}} | _SUMS},
    {"$set": {"site": "$_id.site", "day": "$_id.day"}},
]


class MongoFigures:
    def __init__(self, database: Database, feed: MongoFeed) -> None:
        self._database, self._feed, self._progress = database, feed, Progress(database, "figures")
        self._days, self._totals = Documents(database, "figures"), Documents(database, "totals")

    def days(self, since: date, site: str | None = None) -> list[DayFigures]:
        which: Document = {} if site is None else {"site": site}
        if self._caught_up():
            found = self._days.find(which | {"day": {"$gte": since.isoformat()}, "stories": {"$gt": 0}})
        else:
            found = self._counted(which | {"first_seen": {"$gte": datetime.combine(since, time())}})
        return sorted(map(_figures, found), key=lambda each: (each.site, each.day))

    def totals(self) -> dict[str, int]:
        if self._caught_up():
            return {each["_id"]: each["articles"] for each in self._totals.find({"articles": {"$gt": 0}})}
        return dict(Documents(self._database, "articles").sums({}, ["site"], "by_site"))

    def catch_up(self) -> None:
        for drop in unfinished_drops(self._database):
            carry_out(self._database, drop, self._recount)
        reached, head = self._progress.reached(), self._feed.head()
        while found := self._feed.changed(reached, head, ("site", "first_seen", "change"), _BATCH):
            self._recount({(each["site"], each["first_seen"].date().isoformat()) for each in found})
            self._progress.move_to(reached := found[-1]["change"])

    def _caught_up(self) -> bool:
        """False for a user who may only read. If the server is away, the next read says so."""
        try:
            self.catch_up()
        except StoreError:
            return False
        return True

    def _recount(self, days: Collection[tuple[str, str]]) -> None:
        """A count takes its turn before it reads, and never replaces one that began later."""
        turn = self._database.next_number("recounts")
        for day, same_day in groupby(sorted(days, key=itemgetter(1)), itemgetter(1)):
            for sites in lots_of(site for site, _ in same_day):
                self._days.put_where([each | {"turn": turn} for each in self._day(sites, day)], {"turn": {"$lt": turn}})
        turn = self._database.next_number("recounts")
        for sites in lots_of({site for site, _ in days}):
            sums = dict(self._days.sums({"site": {"$in": sites}}, ["site"], "by_site", of="$stories"))
            totals = [{"_id": site, "articles": sums.get(site, 0), "turn": turn} for site in sites]
            self._totals.put_where(totals, {"turn": {"$lt": turn}})

    def _day(self, sites: list[str], day: str) -> list[Document]:
        start = datetime.fromisoformat(day)
        condition = {"site": {"$in": sites}, "first_seen": {"$gte": start, "$lt": start + timedelta(days=1)}}
        found = {each["site"]: each for each in self._counted(condition)}
        return [found.get(site, {"site": site, "day": day, "stories": 0}) | {"_id": f"{site}/{day}"} for site in sites]

    def _counted(self, condition: Document) -> list[Document]:
        with self._database:
            steps = [{"$match": condition}, *_COUNTING]
            return list(self._database["articles"].aggregate(steps, hint="by_site_and_sight"))


def _figures(found: Document) -> DayFigures:
    filled = {name: found[name] for name in COUNTED_FIELDS}
    return DayFigures(found["site"], date.fromisoformat(found["day"]), found["stories"], found["paywalled"], filled)
