"""Incidents of stories that did not come: a silence far longer than usual, or a gap that no listing covers."""

from collections.abc import Collection, Sequence
from datetime import UTC, datetime, timedelta
from itertools import pairwise

from newsbeat._structs import replace
from newsbeat.health._observations import fetch_time
from newsbeat.records import Article
from newsbeat.store import Gap, Health, Incident, StoryIntervals, Symptom

_DAY = 86400
_FAR = 3  # times the longest usual gap
_LEAST_WAIT = _DAY // 2
_LEAST_WAIT_AT_FIRST = 4 * _DAY  # a long weekend, for as long as no weekend was seen
_FIRST_WEEK = timedelta(days=8)
_UNKNOWN_GAP = 3 * _DAY
_MEMORY = timedelta(days=28)  # a long gap counts half after this time, and no sooner than after so many stories:
_MEMORY_IN_STORIES = 40

_GAP_SHOWN_FOR = timedelta(days=7)
_MOST_GAPS = 20


def first_story_gaps(stories: list[Article]) -> StoryIntervals:
    """Until gaps have been seen, the stories' own dates stand in."""
    dates = sorted(datetime.fromisoformat(each.published).replace(tzinfo=UTC) for each in stories if each.published)
    gaps = [(later - earlier).total_seconds() for earlier, later in pairwise(dates)]
    # The longest is passed over: a front page often keeps one old story.
    gap = 3 * sorted(gaps)[-2] if len(gaps) > 2 else _UNKNOWN_GAP
    now = max(map(fetch_time, stories))
    return StoryIntervals(now, now, int(gap))


def after_story(pace: StoryIntervals, now: datetime) -> StoryIntervals:
    waited = max(now - pace.last, timedelta())
    faded = pace.gap * 0.5 ** min(waited / _MEMORY, 1 / _MEMORY_IN_STORIES)
    # A silence is not made usual by having ended, though a site that keeps falling silent is believed in time.
    return StoryIntervals(pace.first, now, round(max(faded, min(waited.total_seconds(), _longest_wait(pace) * 2 / 3))))


def silence(pace: StoryIntervals, now: datetime) -> Incident | None:
    if (waited := (now - pace.last).total_seconds()) <= _longest_wait(pace):
        return None
    text = f"no new story came for {_span(waited)}. It rarely goes more than {_span(pace.gap)} without one."
    return Incident(symptom=Symptom.SILENT, since=pace.last, text=text)


def _longest_wait(pace: StoryIntervals) -> float:
    return max(_FAR * pace.gap, _LEAST_WAIT if pace.last - pace.first >= _FIRST_WEEK else _LEAST_WAIT_AT_FIRST)


def _span(seconds: float) -> str:
    if seconds >= 2 * _DAY:
        return f"{seconds / _DAY:.0f} days"
    return f"{seconds / 3600:.0f} hours" if seconds >= 5400 else "an hour"


def with_gaps(health: Health, found: Sequence[Gap], filled: Collection[Gap], now: datetime) -> Health:
    """A gap may grow while a catch-up fails, so it is known by its listing and its start."""
    gaps = {
        (gap.url, gap.start): gap for gap in (*health.gaps, *found) if gap in found or now - gap.end < _GAP_SHOWN_FOR
    }
    for gap in filled:
        gaps.pop((gap.url, gap.start), None)
    recent = tuple(sorted(gaps.values(), key=lambda gap: gap.start)[-_MOST_GAPS:])
    incidents = [each for each in health.troubles if each.symptom is not Symptom.GAP]
    judged = {(gap.url, gap.start) for each in health.accepted for gap in each.gaps}
    if told := [gap for gap in recent if (gap.url, gap.start) not in judged]:
        earlier = f" Earlier gaps of the last week: {len(told) - 1}." * (len(told) > 1)
        incidents.append(Incident(symptom=Symptom.GAP, since=told[0].start, text=describe_gap(told[-1]) + earlier))
    accepted = tuple(each for each in health.accepted if recent or not each.gaps)
    return replace(health, gaps=recent, troubles=tuple(incidents), accepted=accepted)


def describe_gap(gap: Gap) -> str:
    return (
        f"stories published between {gap.start:%Y-%m-%d %H:%M} and {gap.end:%Y-%m-%d %H:%M} UTC may have been missed: "
        f"{gap.url} has more new ones than could be traced back, and no other listing shows the rest."
    )
