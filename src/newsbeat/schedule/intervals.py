"""When a site's next round is due, from how many stories an hour it is seen to publish. No I/O."""

import math
from collections.abc import Iterator
from datetime import datetime, timedelta
from itertools import islice, takewhile
from zlib import crc32

from newsbeat._structs import replace
from newsbeat.sites import Site, firings
from newsbeat.store import PublishRate, RoundSummary, Schedule

HOUR = 3600.0
_MEMORY = 7 * 24.0  # hours after which what was seen counts half
_SHORT_MEMORY = 0.75  # likewise, for a burst
_LONGEST_GAP = 7 * 24.0  # hours; across more, the clock jumped or the listings have forgotten most
# What is taken as seen already, so that a few stories, or none, do not decide everything.
_PRIOR_STORIES, _PRIOR_HOURS = 1.0, 0.25
_PRIOR_OF_AN_HOUR = 4.0
_PRIOR_OF_LATELY = 1.5
_BLANK = (0.0,) * 24

_AT_ONE_AN_HOUR = 900.0  # seconds between the rounds of a site that publishes one story an hour
_SHARE_OF_LISTING = 1 / 8  # that may fill between two rounds; the rest is room for a burst
_JITTER = 0.1
_BACKOFF = (1, 2, 4, 6)  # times the interval, by failures in a row
_LONGEST_BACKOFF = 3600.0
_SOON = 60.0
_LONGEST_WAIT_UNRECORDED = 300.0


def learn(publish_rate: PublishRate, summary: RoundSummary) -> PublishRate:
    """Takes in a round that read the site's listings."""
    now, since = summary.started, publish_rate.until
    # What a first round finds was published over an unknown time.
    if since is None or not 0 < (gap := (now - since).total_seconds() / HOUR) <= _LONGEST_GAP:
        return replace(publish_rate, until=now, room=summary.listed, backlog=summary.left)
    found = max(0, summary.stored + summary.left - publish_rate.backlog)
    new = min(found, summary.listed or found)  # any more came from an archive
    spans = [(hour, length, length * usual_rate(publish_rate, hour)) for hour, length in _hours_between(since, now)]
    expected = sum([share for _, _, share in spans])
    kept, kept_lately = 0.5 ** (gap / _MEMORY), 0.5 ** (gap / _SHORT_MEMORY)
    stories = [each * kept for each in publish_rate.stories or _BLANK]
    hours = [each * kept for each in publish_rate.hours or _BLANK]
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


def after_round(schedule: Schedule, site: Site, summary: RoundSummary) -> Schedule:
    if summary.error and not summary.stored:  # one dead start page among good ones is no reason to stay away
        failures, publish_rate = schedule.failures + 1, schedule.rhythm
    else:
        failures, publish_rate = 0, learn(schedule.rhythm, summary)
    due = next_round(Schedule(failures=failures, rhythm=publish_rate), site, summary)
    return Schedule(next_round=due, failures=failures, rhythm=publish_rate)


def next_round(schedule: Schedule, site: Site, last: RoundSummary) -> datetime:
    """Under `site`'s settings, which may be newer than the schedule."""
    if isinstance(site.every, str):
        return _by_cron(site.every, site, last.ended, schedule.failures)
    wait = site.every or _adapted(schedule.rhythm, site, last.started)
    if schedule.failures:
        longer = _backed_off(wait, schedule.failures)
        return last.ended + timedelta(seconds=longer if site.every else min(longer, site.bounds[1]))
    planned = max(last.started + timedelta(seconds=wait), last.ended)
    return min(planned, last.ended + timedelta(seconds=_SOON)) if last.left and last.stored else planned


def wait_after_unrecorded(site: Site, unrecorded: int) -> timedelta:
    """The wait after jobs that left no trace in the store, as when the disk is full."""
    interval = site.every if isinstance(site.every, int | float) else site.bounds[0]
    return timedelta(seconds=min(_backed_off(interval, unrecorded), _LONGEST_WAIT_UNRECORDED))


def _factor(failures: int) -> int:
    return _BACKOFF[min(max(failures, 1), len(_BACKOFF)) - 1]


def _backed_off(wait: float, failures: int) -> float:
    return max(wait, min(wait * _factor(failures), _LONGEST_BACKOFF))


def _by_cron(line: str, site: Site, after: datetime, failures: int) -> datetime:
    first, *later = islice(firings(line, after, site.rules.timezone), _factor(failures))
    return max(takewhile(lambda each: (each - after).total_seconds() <= _LONGEST_BACKOFF, later), default=first)


def _adapted(publish_rate: PublishRate, site: Site, since: datetime) -> float:
    """Goes through the coming hours at the pace of each, so that a night's long wait ends with the morning."""
    shortest, longest = site.bounds
    jitter = 1 - _JITTER * crc32(f"{site.name} {since.timestamp()}".encode()) / 2**32
    wait, rest, busier = 0.0, 1.0, surge(publish_rate)
    for hour, length in hours_from(since):
        interval = _interval(usual_rate(publish_rate, hour) * busier, publish_rate.room)
        step = min(rest * interval, length * HOUR)
        wait, rest = wait + step, rest - step / interval
        if step < length * HOUR or wait >= longest:
            break
    return max(shortest, min(wait, longest) * jitter)


def _interval(rate: float, room: int) -> float:
    """For a given number of requests, the mean delay of a story is least when this goes with 1/sqrt(rate)."""
    best = _AT_ONE_AN_HOUR / math.sqrt(rate)
    return min(best, HOUR * room * _SHARE_OF_LISTING / rate) if room else best
