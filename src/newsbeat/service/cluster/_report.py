"""How the workers are doing: for the scheduler's log, `status` and the dashboard."""

from collections.abc import Callable, Sequence
from typing import Any

from newsbeat._clock import Clock
from newsbeat.service.cluster._registry import ConfigHashes, Member, WorkerRegistry
from newsbeat.sites import Home, Roster
from newsbeat.store import Store

_GRACE = 3.0  # seconds without a worker; they may all be starting


class WorkerChanges:
    def __init__(self, tell: Callable[[str], None], now: float) -> None:
        self._tell = tell
        self._present: dict[str, str] = {}  # names, by id
        self._last_ready, self._told_of_none = now, False

    def note(self, members: Sequence[Member], now: float) -> list[str]:
        """Gives the ids of those that have gone."""
        before, self._present = self._present, {each.record.id: each.record.name for each in members if each.alive}
        listed, gone = {each.record.id for each in members}, [key for key in before if key not in self._present]
        for key in gone:
            self._tell(
                f"Worker {before[key]} {'is lost' if key in listed else 'has stopped'}. Its rounds go to others."
            )
        for key, name in self._present.items():
            if key not in before:
                self._tell(f"Worker {name} has joined.")
        if any(each.is_ready for each in members):
            self._last_ready, self._told_of_none = now, False
        elif not self._told_of_none and now - self._last_ready > _GRACE:
            self._told_of_none = True
            self._tell(why_idle(members))
        return gone


def why_idle(members: Sequence[Member]) -> str:
    if any(each.alive for each in members):
        return "There is no worker that reaches the broker, so nothing is collected. Their logs say why."
    return "There is no worker, so nothing is collected. Start one: newsbeat worker"


def workers_report(
    home: Home, roster: Roster, store: Store, clock: Clock, hashes: ConfigHashes | None = None
) -> dict[str, Any]:
    """`hashes` are those of the roster's sites, from a caller that keeps them."""
    members = WorkerRegistry(store.workers, hashes or ConfigHashes(roster.sites), clock).look()
    idle = None if any(each.is_ready for each in members) else why_idle(members)
    return {"workers": [_report(each, roster) for each in members], "workers_problem": home.broker_problem or idle}


def _report(member: Member, roster: Roster) -> dict[str, Any]:
    record, differing = member.record, dict[str, list[str]]()
    for name, site_hash in sorted(member.differences.items()):
        kind = "lacking" if site_hash is None else "other" if name in roster.sites or name in roster.broken else "extra"
        differing.setdefault(kind, []).append(name)
    return {
        "name": record.name,
        "state": "ok" if member.is_ready else "no broker" if member.alive else "lost",
        "last_seen": record.seen.isoformat(timespec="seconds"),
        "rounds": len(record.turns) if member.alive else 0,
        "capacity": record.capacity,
        "release": record.release,
        "rules_differ": differing,
    }
