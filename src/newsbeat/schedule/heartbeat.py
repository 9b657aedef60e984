"""The schedule's signs of life. The scheduler writes them, and any thread may read them."""

from collections.abc import Iterable
from enum import StrEnum

from newsbeat.health import Outage
from newsbeat.sites import Site

_LONGEST_SILENCE = 60.0  # a locked store holds the loop up for half of that
_LONGEST_WAIT = 600.0  # a job that came to nothing is tried again within half of that


class JobOutcome(StrEnum):
    OK = "ok"
    FAILED = "failed"  # the site did, and that was recorded
    UNRECORDED = "unrecorded"  # the store has no trace of the job


class Heartbeat:
    """Moments are by the monotonic clock."""

    def __init__(self, now: float) -> None:
        self.last_tick = self._last_progress = now
        self.in_flight = 0
        self.lag = 0.0  # the seconds for which the longest overdue site has waited
        self.rounds = dict.fromkeys(JobOutcome, 0)
        self.store_error: str | None = None  # what the store said, since the last progress
        self.outage: Outage | None = None
        self._owed: set[str] = set()  # sites whose job came to nothing since then
        self._longest_job = 0.0

    def set_sites(self, sites: Iterable[Site]) -> None:
        limits = {site.name: site.max_time for site in sites if not site.paused}
        self._owed &= limits.keys()
        self._longest_job = 2 * max(limits.values(), default=0)  # a round and its rechecks

    def tick(self, now: float, in_flight: int, lag: float) -> None:
        # The tick before counts too: after a stall of the loop, what fell due meanwhile has not yet had its chance.
        if not ((in_flight or lag) and (self.in_flight or self.lag)) and not self._owed:
            self._last_progress, self.store_error = now, None
        self.last_tick, self.in_flight, self.lag = now, in_flight, lag

    def job_ended(self, now: float, site: str, outcome: JobOutcome) -> None:
        self.rounds[outcome] += 1
        if outcome is JobOutcome.UNRECORDED:
            self._owed.add(site)
        else:
            self._last_progress, self.store_error, self._owed = now, None, set()

    def why_stalled(self, now: float) -> str | None:
        if (silence := now - self.last_tick) > _LONGEST_SILENCE:
            return f"The schedule has not looked for due sites for {silence:.0f} seconds."
        if (wait := now - self._last_progress) <= _LONGEST_WAIT + (self._longest_job if self.in_flight else 0):
            return None
        cause = self.store_error or (f"{self.in_flight:,} in flight." if self.in_flight else "No worker takes them.")
        return f"Rounds are due, and none has ended for {wait // 60:.0f} minutes. {cause}"
