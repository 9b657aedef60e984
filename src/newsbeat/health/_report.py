"""How a site is doing, as JSON values. `status`, the API and the dashboard all show this."""

from typing import Any

from newsbeat.health._state import Faults, site_state
from newsbeat.health._wording import describe
from newsbeat.sites import Roster, Site
from newsbeat.store import Incident, LinkState, Message, Store
from newsbeat.urls.redaction import masked, redacted, redacted_values

Report = dict[str, Any]

WORST_FIRST = ("failing", "degraded", "silent", "ok")


def site_report(name: str, roster: Roster, faults: Faults, store: Store, articles: int) -> Report:
    record, site = store.sites.get(name), roster.sites.get(name)
    last, judged = record.last_round, site_state(record, roster, faults)
    due = None if site is None or site.paused else record.schedule.next_round
    waiting = store.links.count(name, LinkState.WAITING)
    report = {
        "name": name,
        "state": judged.state,
        "error": judged.error,
        "troubles": [],
        "advice": describe(name, record.health.troubles),
        "paused": bool(site and site.paused),
        "start": list(site.shown_start) if site else [],
        "articles": articles,
        "waiting": sum(waiting.values()),
        "retrying": {reason: number for reason, number in waiting.items() if reason},
        "dropped": store.links.count(name, LinkState.DROPPED),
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
    return redacted_values(report) | {"troubles": [_incident_report(each, site) for each in record.health.troubles]}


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
