"""Each watch as `watch list`, `status`, the API and Python show it. No address or secret is in it."""

from collections.abc import Mapping, Sequence
from dataclasses import asdict
from datetime import datetime
from typing import Any
from urllib.parse import quote

from newsbeat.search.language.explanation import written
from newsbeat.sites import Channel, Roster
from newsbeat.store import Store
from newsbeat.urls.redaction import redacted_values
from newsbeat.watches.audit import NameCheck
from newsbeat.watches.delivery.outbox import destinations
from newsbeat.watches.delivery.status import WatchStatus, statuses
from newsbeat.watches.files import WatchRoster
from newsbeat.watches.watch import Watch, WatchFilters
from newsbeat.watches.watch_file import SINGULARS

Report = dict[str, Any]


def watch_reports(
    roster: WatchRoster, sites: Roster, store: Store, now: datetime, names: Sequence[str] | None = None
) -> list[Report]:
    """By name. They do not depend on the environment: whoever asks need not have the variables of what sends."""
    names = roster.names if names is None else names
    check, found = NameCheck(sites), statuses((roster.watches[name] for name in names if name in roster.watches), store)
    return [watch_report(name, roster, found.get(name), check, now) for name in names]


def watch_report(name: str, roster: WatchRoster, status: WatchStatus | None, check: NameCheck, now: datetime) -> Report:
    """A watch that has loaded has a `status`."""
    report = _not_loaded(name, roster.broken.get(name))
    if status and (watch := roster.watches.get(name)):
        report |= _of_loaded(watch, status, now) | {"warnings": check.problems(watch)}
    failing = any(each["error"] for each in report["channels"])
    return report | {"state": "broken" if report["error"] else "failing" if failing else "active"}


def search_parameters(filters: WatchFilters) -> dict[str, list[str]]:
    """Those that are given, under the names that the API and the flags have."""
    given = ((SINGULARS.get(name, name), value) for name, value in asdict(filters).items() if value)
    return {name: [value] if isinstance(value, str) else list(value) for name, value in given}


def described(watch: Watch) -> str:
    """Its query as it was read, and its filters."""
    return with_filters(written(watch.query.root), search_parameters(watch.filters))


def with_filters(query: str, parameters: Mapping[str, Sequence[str]]) -> str:
    """On one line."""
    filters = (f"[{name} {', '.join(values)}]" for name, values in parameters.items())
    return " ".join(" ".join([query or "every article", *filters]).split())


def _not_loaded(name: str, error: str | None) -> Report:
    return {
        "name": name,
        "state": None,
        "error": redacted_values(error),
        "warnings": [],
        "query": None,
        "filters": {},
        "channels": [],
        "when": None,
        "timezone": None,
        "next_digest": None,
        "began": None,
        "waiting": None,
        "last_sent": None,
        "feed": f"/watches/{quote(name, safe='', errors='replace')}.atom",
    }


def _of_loaded(watch: Watch, status: WatchStatus, now: datetime) -> Report:
    return {
        "query": watch.query.text,
        "filters": search_parameters(watch.filters),
        "channels": [_of_channel(each, status) for each in destinations(watch)],
        "when": watch.when,
        "timezone": watch.timezone and str(watch.timezone),
        "next_digest": _stamp(watch.next_digest(now)) if watch.channels else None,
        "began": _stamp(status.began),
        "waiting": status.waiting,
        "last_sent": _stamp(status.last_sent),
    }


def _of_channel(channel: Channel, status: WatchStatus) -> Report:
    failure = status.failures.get(channel.key)
    return {
        "label": channel.label,
        "error": redacted_values(failure.why) if failure else None,
        "failing_since": _stamp(failure.since) if failure else None,
    }


def _stamp(moment: datetime | None) -> str | None:
    return moment.isoformat(timespec="seconds") if moment else None
