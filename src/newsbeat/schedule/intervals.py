"""When a site's next round is due. No I/O, and the same record always gives the same time."""

import math
from datetime import datetime, timedelta
from itertools import islice, takewhile
from zlib import crc32

from newsbeat.schedule.publish_rate import HOUR, hours_from, learn, surge, usual_rate
from newsbeat.sites import Site, firings
from newsbeat.store import PublishRate, RoundSummary, Schedule

_AT_ONE_AN_HOUR = 900.0  # seconds between the rounds of a site that publishes one story an hour
_SHARE_OF_LISTING = 1 / 8  # that may fill between two rounds; the rest is room for a burst
_JITTER = 0.1
_BACKOFF = (1, 2, 4, 6)  # times the interval, by failures in a row
_LONGEST_BACKOFF = 3600.0
_SOON = 60.0
_RESPITE = 300.0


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


def respite(site: Site, setbacks: int) -> timedelta:
    """The wait after turns that left no trace in the store, as when the disk is full."""
    interval = site.every if isinstance(site.every, int | float) else site.bounds[0]
    return timedelta(seconds=min(_backed_off(interval, setbacks), _RESPITE))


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
    wait, rest = 0.0, 1.0
    for hour, length in hours_from(since):
        interval = _interval(usual_rate(publish_rate, hour) * surge(publish_rate), publish_rate.room)
        step = min(rest * interval, length * HOUR)
        wait, rest = wait + step, rest - step / interval
        if step < length * HOUR or wait >= longest:
            break
    return max(shortest, min(wait, longest) * jitter)


def _interval(rate: float, room: int) -> float:
    """For a given number of requests, the mean delay of a story is least when this goes with 1/sqrt(rate)."""
    best = _AT_ONE_AN_HOUR / math.sqrt(rate)
    return min(best, HOUR * room * _SHARE_OF_LISTING / rate) if room else best
