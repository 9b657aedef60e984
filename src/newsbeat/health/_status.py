"""A site's state and report, for `status`, the API, the metrics and the dashboard alike.

Two faults cannot be recorded in the store, and reach other processes through files in the home: a store that cannot be
written, and the files that the running collector could not load, as for a secret that it lacks.
"""

import json
import os
from collections.abc import Mapping
from contextlib import suppress
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

from msgspec import Struct, field

from newsbeat.health._acceptance import is_accepted
from newsbeat.health._messages import describe, state_of
from newsbeat.health.links._completeness import completeness_report
from newsbeat.sites import Roster, Site
from newsbeat.store import Health, Incident, LinkState, Message, SiteRecord, Store
from newsbeat.urls.redaction import masked, redacted, redacted_values

_OUTAGE_FILE = ".outage"
_OUTAGE_SIZE = 4096  # bytes, taken while there is room
_NO_ROOM = "The disk is full or refuses to write. Check its space, quota and health."

_UNLOADED_FILE = ".unloaded"
_VALID_FOR = 60.0  # seconds; a collector that was killed cannot take its list back

Report = dict[str, Any]

WORST_FIRST = ("failing", "degraded", "silent", "ok")


class Faults(Struct, frozen=True, kw_only=True):
    """What is wrong that the store has no record of."""

    files: Mapping[str, str] = field(default_factory=dict)  # by site, also where a last good version is in force
    settings: str | None = None
    store: str | None = None  # why it cannot be written

    @property
    def of_all_sites(self) -> list[str]:
        return list(filter(None, (self.store and f"The store cannot be written. {self.store}", self.settings)))


class SiteState(Struct, frozen=True):
    state: str
    error: str | None  # the first of its file's fault, a fault of all sites, and its last round's
    file_error: str | None


def shown_incidents(health: Health) -> tuple[Incident, ...]:
    """A site that has given no story is not ok from its first round on, though its alert waits for another."""
    empty = health.streaks.get("empty")
    return health.troubles or ((empty.trouble,) if empty and not is_accepted(empty.trouble, health.accepted) else ())


def site_state(record: SiteRecord, roster: Roster, faults: Faults) -> SiteState:
    site, last = roster.sites.get(record.name), record.last_round
    own = roster.broken.get(record.name) or faults.files.get(record.name)
    shared = faults.of_all_sites if site and not site.paused else []
    error = own or next(iter(shared), None) or (last.error if last else None)
    return SiteState(state_of(shown_incidents(record.health), failed=bool(error)), error, own)


class Outage(Struct, frozen=True):
    """A time in which the store cannot be written."""

    since: datetime
    cause: str
    lasting: bool = False  # long enough for an alert
    sent_to: frozenset[str] = frozenset()  # the keys of the channels that have the alert


def read_outage(home: Path) -> Outage | None:
    file = home / _OUTAGE_FILE
    with suppress(OSError, ValueError, KeyError, TypeError):
        if not (content := file.read_bytes()):
            return Outage(datetime.fromtimestamp(file.stat().st_mtime, UTC), _NO_ROOM)
        since, cause, lasting, sent_to = json.loads(content)
        return Outage(datetime.fromisoformat(since), str(cause), bool(lasting), frozenset(sent_to))
    return None


def write_outage(home: Path, outage: Outage | None) -> bool:
    """Overwrites the file in place, which needs no free space. Where even that fails, an empty file is the record."""
    file = home / _OUTAGE_FILE
    values = outage and [outage.since.isoformat(), outage.cause, outage.lasting, sorted(outage.sent_to)]
    content = json.dumps(values).encode().ljust(_OUTAGE_SIZE)
    try:
        with open(file, "r+b", opener=lambda path, flags: os.open(path, flags | os.O_CREAT, 0o600)) as opened:
            opened.write(content)
            opened.truncate()
    except OSError:
        with suppress(OSError):
            if outage:
                os.truncate(file, 0)
            else:
                file.unlink()
        return False
    return True


def faults_of(home: Path, files: Mapping[str, str], settings: str | None, now: datetime) -> Faults:
    """`files` and `settings` are what this process has found wrong."""
    with suppress(OSError, ValueError, TypeError):
        at, their_files, their_settings = json.loads((home / _UNLOADED_FILE).read_bytes())
        if abs(now.timestamp() - at) < _VALID_FOR:
            files, settings = {**their_files, **files}, settings or their_settings
    outage = read_outage(home)
    return Faults(files=files, settings=settings, store=outage.cause if outage else None)


def publish_unloaded(home: Path, files: Mapping[str, str], settings: str | None, now: datetime) -> None:
    """To be repeated every few seconds for as long as there is anything to list."""
    file, draft = home / _UNLOADED_FILE, home / f"{_UNLOADED_FILE}.new"
    with suppress(OSError):  # the log and this process's own web interface tell of them all the same
        if not (files or settings):
            file.unlink(missing_ok=True)
            return
        with open(draft, "w", opener=lambda path, flags: os.open(path, flags, 0o600)) as opened:
            json.dump(redacted_values([now.timestamp(), dict(files), settings]), opened)
        draft.replace(file)


def is_only_imported(name: str, roster: Roster, store: Store) -> bool:
    """It has no file, and all its stories were imported."""
    if name in roster.sites or name in roster.broken:
        return False
    return any(store.articles.passages(name, with_imported=True)) and not any(store.articles.passages(name))


def imported_sites(roster: Roster, store: Store, articles: Mapping[str, int]) -> list[str]:
    """The names of such sites. `articles` are the store's counts."""
    return [name for name in sorted(articles) if is_only_imported(name, roster, store)]


def site_report(name: str, roster: Roster, faults: Faults, store: Store, articles: int) -> Report:
    record, site = store.sites.get(name), roster.sites.get(name)
    last, judged, incidents = record.last_round, site_state(record, roster, faults), shown_incidents(record.health)
    due = None if site is None or site.paused else record.schedule.next_round
    waiting = store.links.count(name, LinkState.WAITING)
    report = {
        "name": name,
        "state": judged.state,
        "error": judged.error,
        "troubles": [],
        "accepted": [],
        "advice": describe(name, incidents),
        "paused": bool(site and site.paused),
        "start": list(site.shown_start) if site else [],
        "tags": list(roster.tags_of(name)),
        "only_imported": is_only_imported(name, roster, store),
        "browser": sorted(kind for kind, need in record.browser.items() if need.needed),
        "articles": articles,
        "waiting": sum(waiting.values()),
        "retrying": {reason: number for reason, number in waiting.items() if reason},
        "dropped": store.links.count(name, LinkState.DROPPED),
        "completeness": completeness_report(record),
        "last_success": record.last_success and record.last_success.isoformat(timespec="seconds"),
        "next_round": due and due.isoformat(timespec="seconds"),
        "last_round": last
        and {
            "started": last.started.isoformat(timespec="seconds"),
            "ended": last.ended.isoformat(timespec="seconds"),
            "stored": last.stored,
            "skipped": dict(last.counts),
            "notes": list(last.notes),
        },
    }
    return redacted_values(report) | {
        "troubles": [_incident_report(each, site) for each in incidents],
        "accepted": [
            _incident_report(each.trouble, site) | {"at": each.at.isoformat(timespec="seconds")}
            for each in record.health.accepted
        ],
    }


def _incident_report(incident: Incident, site: Site | None) -> Report:
    def shown(key: str, url: str) -> str:
        """An id in a public story's address may look like a key."""
        return url if key and site and not site.keys else redacted(masked(url, site.keys if site else ()))

    return {
        "symptom": incident.symptom,
        "field": incident.field,
        "since": incident.since.isoformat(timespec="seconds"),
        "text": redacted(incident.text),
        "samples": [{"id": key or None, "url": shown(key, url)} for key, url in incident.samples],
        "unrepaired": incident.unrepaired,
        "proposal": incident.proposal,
    }


def message_report(message: Message) -> Report:
    told = {name: getattr(message, name) for name in ("id", "site", "kind", "title", "text", "waiting")}
    return told | {"at": message.at.isoformat(timespec="seconds")}
