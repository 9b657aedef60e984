"""How old the stories that a round looks for may be."""

from dataclasses import dataclass
from datetime import UTC, datetime, time, timedelta

from newsbeat.collect._periods import story_period
from newsbeat.records import Entry

_EARLIEST_YEAR = 1971  # a date before this is a program's way of saying "unknown"
_LISTED_WITHIN = timedelta(days=1)


@dataclass(frozen=True, slots=True)
class Window:
    now: datetime  # when the round began
    oldest: datetime
    archive: bool = False  # the operator named `oldest`: known stories end nothing, and older ones are not stored
    unseen_since: datetime | None = None  # if it reaches beyond `max_age` for the sake of a time without rounds

    def excludes_address(self, url: str) -> bool:
        period = story_period(url)
        return period is not None and period.is_before(self.oldest)

    def excludes_date(self, published: str | None) -> bool:
        """For an article's date, which may be a day alone."""
        try:
            moment = datetime.fromisoformat(published or "")
        except ValueError:
            return False
        if len(published or "") <= len("2026-03-04"):
            return moment.date() < self.oldest.date()
        return self.excludes(moment)

    def excludes(self, moment: datetime) -> bool:
        """A day that the operator names is the publisher's day, so midnight is compared in the story's own zone."""
        if self.archive and self.oldest.time() == time():
            return moment.date() < self.oldest.date()
        return moment.replace(tzinfo=moment.tzinfo or UTC) < self.oldest


def window_of(now: datetime, max_age: float, since: datetime | None) -> Window:
    return Window(now, since, archive=True) if since else Window(now, now - timedelta(seconds=max_age))


def reaching_back(window: Window, unseen_since: datetime | None) -> Window:
    """Wide enough for all that was published while the site went unread. A story may be dated before it is listed."""
    if window.archive or unseen_since is None:
        return window
    oldest = unseen_since - min((window.now - window.oldest) / 2, _LISTED_WITHIN)
    return Window(window.now, oldest, unseen_since=unseen_since) if oldest < window.oldest else window


def date_of(entry: Entry) -> datetime | None:
    for moment in (entry.published, entry.modified):
        if moment and moment.year >= _EARLIEST_YEAR:
            return moment.replace(tzinfo=moment.tzinfo or UTC)
    return None
