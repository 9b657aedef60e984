"""When a site's next round is due."""

from datetime import timedelta

from newsbeat.sites import Site
from newsbeat.store import RoundSummary, Schedule


def after_round(schedule: Schedule, site: Site, summary: RoundSummary) -> Schedule:
    interval = site.every if isinstance(site.every, float) else 900.0
    failures = schedule.failures + 1 if summary.error else 0
    return Schedule(next_round=summary.ended + timedelta(seconds=interval * min(2**failures, 8)), failures=failures)
