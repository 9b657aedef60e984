"""Learns how long a site usually goes without a story, and notices a wait far beyond that."""

from datetime import UTC, datetime, timedelta
from itertools import pairwise

from newsbeat.health._recent import fetch_time
from newsbeat.records import Article
from newsbeat.store import Incident, Pace, Symptom

_DAY = 86400
_FAR = 3  # times the longest usual gap
_LEAST = _DAY // 2
_LEAST_AT_FIRST = 4 * _DAY  # a long weekend, for as long as no weekend was seen
_FIRST_WEEK = timedelta(days=8)
_UNKNOWN_GAP = 3 * _DAY
_MEMORY = timedelta(days=28)  # a long gap counts half after this time, and no sooner than after so many stories:
_MEMORY_IN_STORIES = 40


def first_pace(stories: list[Article]) -> Pace:
    """Until gaps have been seen, the stories' own dates stand in."""
    dates = sorted(datetime.fromisoformat(each.published).replace(tzinfo=UTC) for each in stories if each.published)
    gaps = [(later - earlier).total_seconds() for earlier, later in pairwise(dates)]
    # The longest is passed over: a front page often keeps one old story.
    gap = 3 * sorted(gaps)[-2] if len(gaps) > 2 else _UNKNOWN_GAP
    now = max(map(fetch_time, stories))
    return Pace(now, now, int(gap))


def after_story(pace: Pace, now: datetime) -> Pace:
    waited = max(now - pace.last, timedelta())
    faded = pace.gap * 0.5 ** min(waited / _MEMORY, 1 / _MEMORY_IN_STORIES)
    # A silence is not made usual by having ended, though a site that keeps falling silent is believed in time.
    return Pace(pace.first, now, round(max(faded, min(waited.total_seconds(), _patience(pace) * 2 / 3))))


def silence(pace: Pace, now: datetime) -> Incident | None:
    if (waited := (now - pace.last).total_seconds()) <= _patience(pace):
        return None
    text = f"no new story came for {_span(waited)}. It rarely goes more than {_span(pace.gap)} without one."
    return Incident(symptom=Symptom.SILENT, since=pace.last, text=text)


def _patience(pace: Pace) -> float:
    return max(_FAR * pace.gap, _LEAST if pace.last - pace.first >= _FIRST_WEEK else _LEAST_AT_FIRST)


def _span(seconds: float) -> str:
    if seconds >= 2 * _DAY:
        return f"{seconds / _DAY:.0f} days"
    return f"{seconds / 3600:.0f} hours" if seconds >= 5400 else "an hour"
