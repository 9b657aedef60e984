"""Delivers alerts for as long as `run` runs."""

from collections.abc import Callable, Iterable, Sequence
from statistics import median

from newsbeat.collect._delivery import deliver
from newsbeat.collect._work import Services
from newsbeat.sites import Channel, Site

_SHORTEST_WAIT, _LONGEST_WAIT = 2.0, 30.0
_MOST_WAITS = 6  # for messages to stop coming
_LONGEST_REST = 900.0  # of a channel that fails


def gathering_time(sites: Iterable[Site]) -> float:
    """Sites that fail together are found out about one interval apart."""
    intervals = [site.every if isinstance(site.every, int | float) else _LONGEST_WAIT for site in sites]
    return min(max(2 * median(intervals or [0]), _SHORTEST_WAIT), _LONGEST_WAIT)


class Courier:
    def __init__(self, services: Services, tell: Callable[[str], None]) -> None:
        self._services, self._tell = services, tell
        self._seen: set[str] = set()
        self._waits = 0
        self._rests: dict[Channel, tuple[float, float]] = {}  # how long each is, and when it ends

    async def look(self, channels: Sequence[Channel]) -> None:
        """Delivers once no message has come since the last look, so that many make one digest."""
        waiting = {each.id for each in self._services.store.messages.waiting()}
        more, self._seen = waiting - self._seen, waiting
        self._waits = self._waits + 1 if more and channels and self._waits < _MOST_WAITS else 0
        if self._waits or not waiting:
            return
        now = self._services.clock.monotonic()
        resting = [channel for channel, (_, until) in self._rests.items() if until > now]
        for channel, why in (await deliver(self._services, channels, resting)).items():
            self._note(channel, why)

    def _note(self, channel: Channel, why: str | None) -> None:
        before = self._rests.pop(channel, None)
        if why:
            rest = min(2 * before[0], _LONGEST_REST) if before else _SHORTEST_WAIT
            self._rests[channel] = rest, self._services.clock.monotonic() + rest
        if why and not before:
            self._tell(undelivered(channel, why))
        elif before and not why:
            self._tell(f"Alerts reach {channel.label} again.")


def undelivered(channel: Channel, why: str) -> str:
    return f"Alerts wait for {channel.label}: {why.rstrip('.')}. To try it: newsbeat alerts test"
