"""Learns how many stories an hour a site publishes: on the whole, by the time of day, and just now. No I/O."""

from collections.abc import Iterator
from dataclasses import replace
from datetime import datetime

from newsbeat.store import PublishRate, RoundSummary

HOUR = 3600.0
_MEMORY = 7 * 24.0  # hours after which what was seen counts half
_SHORT_MEMORY = 0.75  # likewise, for a burst
_LONGEST_GAP = 7 * 24.0  # hours; across more, the clock jumped or the listings have forgotten most
# What is taken as seen already, so that a few stories, or none, do not decide everything.
_PRIOR_STORIES, _PRIOR_HOURS = 1.0, 0.25
_PRIOR_OF_AN_HOUR = 4.0
_PRIOR_OF_LATELY = 1.5
_BLANK = (0.0,) * 24


def learn(publish_rate: PublishRate, summary: RoundSummary) -> PublishRate:
    """Takes in a round that read the site's listings."""
    now, since = summary.started, publish_rate.until
    # What a first round finds was published over an unknown time.
    if since is None or not 0 < (gap := (now - since).total_seconds() / HOUR) <= _LONGEST_GAP:
        return replace(publish_rate, until=now, room=summary.listed, backlog=summary.left)
    found = max(0, summary.stored + summary.left - publish_rate.backlog)
    new = min(found, summary.listed or found)  # any more came from an archive
    spans = [(hour, length, length * usual_rate(publish_rate, hour)) for hour, length in _hours_between(since, now)]
    expected = sum(share for _, _, share in spans)
    kept, kept_lately = 0.5 ** (gap / _MEMORY), 0.5 ** (gap / _SHORT_MEMORY)
    stories, hours = ([each * kept for each in sums or _BLANK] for sums in (publish_rate.stories, publish_rate.hours))
    for hour, length, share in spans:
        stories[hour] += new * share / expected
        hours[hour] += length
    return PublishRate(
        until=now,
        room=summary.listed,
        backlog=summary.left,
        stories=_short(stories),
        hours=_short(hours),
        lately=round(publish_rate.lately * kept_lately + new, 6),
        lately_expected=round(publish_rate.lately_expected * kept_lately + expected, 6),
    )


def usual_rate(publish_rate: PublishRate, hour: int) -> float:
    """Stories an hour, at this hour of the day. Never 0."""
    mean = (sum(publish_rate.stories) + _PRIOR_STORIES) / (sum(publish_rate.hours) + _PRIOR_HOURS)
    seen, watched = _around(publish_rate.stories or _BLANK, hour), _around(publish_rate.hours or _BLANK, hour)
    return mean * (seen + _PRIOR_OF_AN_HOUR) / (mean * watched + _PRIOR_OF_AN_HOUR)


def surge(publish_rate: PublishRate) -> float:
    """How many times busier than usual the site is just now."""
    return (publish_rate.lately + _PRIOR_OF_LATELY) / (publish_rate.lately_expected + _PRIOR_OF_LATELY)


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
