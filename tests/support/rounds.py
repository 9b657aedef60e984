"""A site whose health is judged round by round."""

from datetime import timedelta
from itertools import count

from newsbeat._structs import replace
from newsbeat.health import Observed, find_incidents, queue_alerts
from newsbeat.records import Article
from newsbeat.sites import Site
from newsbeat.store import RoundSummary, SiteRecord

from support.clock import START


class Desk:
    """Rounds without a network. It is also the archive and the outbox."""

    def __init__(self, past=25, **settings):
        self.site, self.record = (
            Site(name="daily", start=("https://example.org/",), **settings),
            SiteRecord(name="daily"),
        )
        self.articles, self.told, self.now, self.numbers, self.read = [], {}, START, count(), 0
        if past:
            self.round(past)

    def latest(self, site):
        for article in reversed(self.articles):
            self.read += 1
            yield article

    def add(self, message):
        self.told.setdefault(message.id, message)

    def round(self, stories=0, minutes=10, **changes):
        self.now += timedelta(minutes=minutes)
        kinds = [changes] * stories if isinstance(stories, int) else stories
        self.articles += [replace(self._story(next(self.numbers)), **each) for each in kinds]
        summary = RoundSummary(started=self.now, ended=self.now, stored=len(kinds), listed=20)
        return self.tell(find_incidents(self.site, self.record, self, Observed(summary=summary)))

    def tell(self, health, repaired=None):
        health, _ = queue_alerts("daily", self.record.health, health, self, self.now, repaired)
        self.record = replace(self.record, health=health)
        return [(each.symptom, each.field) for each in health.troubles]

    @property
    def kinds(self):
        return [each.kind for each in self.told.values()]

    def _story(self, n):
        return Article(
            id=f"{n:08x}",
            url=f"https://example.org/news/{n}",
            title=f"Story {n}",
            authors=[f"Writer {n % 7}"],
            topics=[f"Topic {n % 5}"],
            body=f"{n} " + "word " * (300 + n * 37 % 500),
            published=(self.now - timedelta(minutes=3 + n % 50, seconds=n % 59)).isoformat(),
            first_seen=self.now,
            fetched=self.now,
        )
