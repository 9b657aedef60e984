"""When a host may next be asked: its delay, Retry-After, and the backoff when it struggles."""

import asyncio
import math
from dataclasses import dataclass
from datetime import UTC, datetime
from typing import Protocol

from newsbeat.crawl._errors import TRANSIENT_STATUSES

_LONGEST_RETRY_AFTER = 24 * 3600.0
_BACKOFF_STEP = 0.25  # seconds after the second failing address in a row; it doubles with each further one
_MOST_FAILURES = 8
_SETTLED = 2.0  # seconds after an answer in which a further request may already be on its way to the lock
_SLOW_ANSWER = 3.0  # a host that took this many seconds or more then rests for half as long as it took


@dataclass(frozen=True, slots=True)
class DelayInfo:
    crawl_delay: float  # from the options
    robots_delay: float | None  # the site's Crawl-delay
    last_status: int | None  # None before the first answer, and after a request that got none

    @property
    def usual_delay(self) -> float:
        return max(self.crawl_delay, self.robots_delay or 0)


class HostGate(Protocol):
    """Lets a fetcher share hosts with other processes."""

    async def enter(self, host: str, delay: float) -> float:
        """Returns once `host` is ours, with the seconds that must still pass before a request.

        It is called again after each wait.
        """

    def leave(self, host: str, rest: float) -> None:
        """Follows the last `enter` for a request. Nobody should ask `host` for another `rest` seconds."""


class HostPace:
    """The lock that allows a host one request at a time, and how its latest ones went. Times are monotonic."""

    __slots__ = (
        "delay",
        "last_end",
        "last_status",
        "lock",
        "paused_until",
        "recent_failures",
        "refusing_until",
        "robots_delay",
    )

    def __init__(self) -> None:
        self.lock = asyncio.Lock()
        self.last_end = self.paused_until = self.refusing_until = -math.inf
        self.last_status: int | None = None
        self.robots_delay: float | None = None
        self.recent_failures = 0
        self.delay = 0.0  # before its latest request

    def wait(self, delay: float, now: float) -> float:
        return max(0.0, self.last_end + delay - now, self.paused_until - now)

    def is_idle(self, now: float) -> bool:
        """Whether forgetting it would hurry no request."""
        return not self.lock.locked() and not self.wait(max(self.delay, self.robots_delay or 0, _SETTLED), now)

    def pause(self, seconds: float, now: float) -> None:
        self.paused_until = max(self.paused_until, now + seconds)

    def refuse(self, seconds: float, now: float) -> None:
        """A pause that the host asked for, which holds for a page's scripts and data too."""
        self.refusing_until = max(self.refusing_until, now + seconds)
        self.pause(seconds, now)

    def record(self, status: int | None, started: float, now: float, *, retry: bool) -> None:
        """Notes an answer, or with no status the lack of one, and slows down if the host is struggling."""
        self.last_end, self.last_status = now, status
        if status is not None and status not in TRANSIENT_STATUSES:
            self.recent_failures //= 2
        elif not retry:  # one broken page says little about its host
            self.recent_failures = min(self.recent_failures + 1, _MOST_FAILURES)
        if self.recent_failures > 1:
            self.pause(_BACKOFF_STEP * 2 ** (self.recent_failures - 2), now)
        if status is not None and now - started >= _SLOW_ANSWER:
            self.pause((now - started) / 2, now)


def retry_after(header: str, now: datetime) -> float:
    """The seconds that a Retry-After header asks for; 0 if it makes no sense."""
    try:
        seconds = float(header)
    except ValueError:
        from email.utils import parsedate_to_datetime

        try:
            moment = parsedate_to_datetime(header)
        except (ValueError, OverflowError):
            return 0.0
        seconds = (moment.replace(tzinfo=moment.tzinfo or UTC) - now).total_seconds()
    return min(seconds, _LONGEST_RETRY_AFTER) if seconds > 0 else 0.0
