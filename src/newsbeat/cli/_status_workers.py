"""The workers' part of `status`."""

from collections.abc import Callable
from typing import Any

from newsbeat.cli._opening import clock_of
from newsbeat.cli._terminal import say, say_table
from newsbeat.sites import Home, Roster
from newsbeat.store import Store

_NAMED = 8
_HOW = {"other": "other rules for", "lacking": "no usable file for", "extra": "files that are not here:"}


def workers_report(home: Home, roster: Roster, store: Store) -> dict[str, Any]:
    """Nothing, unless a broker is set."""
    if not home.has_broker:
        return {}
    from newsbeat.service.cluster import workers_report

    return workers_report(home, roster, store, clock_of(home, store))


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
