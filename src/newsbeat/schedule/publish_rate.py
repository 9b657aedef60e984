"""Learns how many stories an hour a site publishes: on the whole, by the time of day, and just now. No I/O."""

from collections.abc import Iterator
from dataclasses import replace
from datetime import datetime

from newsbeat.store import Rhythm, RoundSummary

HOUR = 3600.0
_MEMORY = 7 * 24.0  # hours after which what was seen counts half
_SHORT_MEMORY = 0.75  # likewise, for a burst
_LONGEST_GAP = 7 * 24.0  # hours; across more, the clock jumped or the listings have forgotten most
# What is taken as seen already, so that a few stories, or none, do not decide everything.
_PRIOR_STORIES, _PRIOR_HOURS = 1.0, 0.25
_PRIOR_OF_AN_HOUR = 4.0
_PRIOR_OF_LATELY = 1.5
_BLANK = (0.0,) * 24


def learn(rhythm: Rhythm, summary: RoundSummary) -> Rhythm:
    """Takes in a round that read the site's listings."""
    now, since = summary.started, rhythm.until
    # What a first round finds was published over an unknown time.
    if since is None or not 0 < (gap := (now - since).total_seconds() / HOUR) <= _LONGEST_GAP:
        return replace(rhythm, until=now, room=summary.listed, backlog=summary.left)
    found = max(0, summary.stored + summary.left - rhythm.backlog)
    new = min(found, summary.listed or found)  # any more came from an archive
    spans = [(hour, length, length * usual_rate(rhythm, hour)) for hour, length in _hours_between(since, now)]
    expected = sum(share for _, _, share in spans)
    kept, kept_lately = 0.5 ** (gap / _MEMORY), 0.5 ** (gap / _SHORT_MEMORY)
    stories, hours = ([each * kept for each in sums or _BLANK] for sums in (rhythm.stories, rhythm.hours))
    for hour, length, share in spans:
        stories[hour] += new * share / expected
        hours[hour] += length
    return Rhythm(
        until=now,
        room=summary.listed,
        backlog=summary.left,
        stories=_short(stories),
        hours=_short(hours),
        lately=round(rhythm.lately * kept_lately + new, 6),
        lately_expected=round(rhythm.lately_expected * kept_lately + expected, 6),
    )


def usual_rate(rhythm: Rhythm, hour: int) -> float:
    """Stories an hour, at this hour of the day. Never 0."""
    mean = (sum(rhythm.stories) + _PRIOR_STORIES) / (sum(rhythm.hours) + _PRIOR_HOURS)
    seen, watched = _around(rhythm.stories or _BLANK, hour), _around(rhythm.hours or _BLANK, hour)
    return mean * (seen + _PRIOR_OF_AN_HOUR) / (mean * watched + _PRIOR_OF_AN_HOUR)


def surge(rhythm: Rhythm) -> float:
    """How many times busier than usual the site is just now."""
    return (rhythm.lately + _PRIOR_OF_LATELY) / (rhythm.lately_expected + _PRIOR_OF_LATELY)


def hours_from(moment: datetime) -> Iterator[tuple[int, float]]:
    """Without end: each hour of the day in UTC, and how much of it lies after `moment`."""
    hour, past = divmod(moment.timestamp() / HOUR, 1)
    while True:
        yield int(hour) % 24, 1 - past
        hour, past = hour + 1, 0.0


def _hours_between(since: datetime, until: datetime) -> Iterator[tuple[int, float]]:
    left = (until - since).total_seconds() / HOUR
    for hour, length in hours_from(since):
        yield hour, min(length, left)
        if (left := left - length) <= 0:
            return


def _around(sums: tuple[float, ...], hour: int) -> float:
    return sums[hour] + (sums[hour - 1] + sums[(hour + 1) % 24]) / 2


def _short(sums: list[float]) -> tuple[float, ...]:
    """They are stored as text after every round."""
    return tuple([round(each, 5) if each else 0 for each in sums])
