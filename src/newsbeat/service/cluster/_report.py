"""How the workers are doing, as JSON values. `status` and the dashboard show this."""

from typing import Any

from newsbeat._clock import Clock
from newsbeat.service.cluster._checkout import ConfigHashes
from newsbeat.service.cluster._crew import Member, WorkerRegistry
from newsbeat.service.cluster._roll_call import why_idle
from newsbeat.sites import Home, Roster
from newsbeat.store import Store


def workers_report(home: Home, roster: Roster, store: Store, clock: Clock) -> dict[str, Any]:
    members = WorkerRegistry(store.workers, ConfigHashes(roster.sites), clock).look()
    idle = None if any(each.is_ready for each in members) else why_idle(members)
    return {"workers": [_report(each, roster) for each in members], "workers_problem": home.broker_problem or idle}


def _report(member: Member, roster: Roster) -> dict[str, Any]:
    record, differing = member.record, dict[str, list[str]]()
    for name, digest in sorted(member.differences.items()):
        kind = "lacking" if digest is None else "other" if name in roster.sites or name in roster.broken else "extra"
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
