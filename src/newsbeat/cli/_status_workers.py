"""The workers' part of `status`."""

from collections.abc import Callable
from typing import TYPE_CHECKING, Any

from newsbeat.cli._opening import clock_of
from newsbeat.cli._terminal import say, say_table
from newsbeat.sites import Home, Roster
from newsbeat.store import Store

if TYPE_CHECKING:
    from newsbeat.collect.cluster import Member

_NAMED = 8
_HOW = {"other": "other rules for", "lacking": "no usable file for", "extra": "files that are not here:"}


def workers_report(home: Home, roster: Roster, store: Store) -> dict[str, Any]:
    """Nothing, unless a broker is set."""
    if not home.has_broker:
        return {}
    from newsbeat.collect.cluster import Checkout, Crew, why_idle

    members = Crew(store.workers, Checkout(roster.sites), clock_of(home, store)).look()
    idle = None if any(each.is_ready for each in members) else why_idle(members)
    return {"workers": [_report(each, roster) for each in members], "workers_problem": home.broker_problem or idle}


def _report(member: "Member", roster: Roster) -> dict[str, Any]:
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


def say_workers(report: dict[str, Any], ago: Callable[[str], str]) -> None:
    if workers := report.get("workers", []):
        rows: list[list[str | int]] = [["worker", "state", "rounds", "last seen", "release", "rules"]]
        for each in workers:
            rules = "differ" if each["rules_differ"] else "same"
            rows.append([each["name"], each["state"], each["rounds"], ago(each["last_seen"]), each["release"], rules])
        say()
        say_table(rows)
    for each in workers:
        if each["rules_differ"] and each["state"] != "lost":
            say(
                f"\n{each['name']} has "
                + "; ".join(f"{_HOW[how]} {_some(names)}" for how, names in each["rules_differ"].items())
                + "."
            )
    if problem := report.get("workers_problem"):
        say(f"\n{problem}")


def _some(names: list[str]) -> str:
    return ", ".join(names[:_NAMED]) + (f" and {len(names) - _NAMED:,} more" if names[_NAMED:] else "")
