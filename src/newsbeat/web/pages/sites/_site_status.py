"""What the pages say of one site at a glance."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime

from newsbeat.health import Faults, Report, completeness_report, describe, shown_incidents, site_state
from newsbeat.sites import Roster
from newsbeat.store import Incident, SiteRecord
from newsbeat.urls.redaction import redacted, redacted_values

UNHEALTHY = ("failing", "degraded", "silent")
STATES = (*UNHEALTHY, "ok", "new", "paused", "imported")  # besides "removed", which the overview does not list


@dataclass(frozen=True, slots=True, kw_only=True)
class SiteStatus:
    name: str
    state: str
    advice: list[str]
    samples: dict[str, str]  # the id of each stored story whose address the advice gives
    start: tuple[str, ...]
    tags: tuple[str, ...]
    articles: int
    completeness: Report | None
    last: datetime | None
    next: datetime | None
    idle: bool  # it has no next round


def site_status(record: SiteRecord, roster: Roster, faults: Faults, articles: int, *, imported: bool) -> SiteStatus:
    site, last = roster.sites.get(record.name), record.last_round
    judged, incidents = site_state(record, roster, faults), shown_incidents(record.health)
    state = judged.state
    if site and site.paused and not judged.file_error:
        state = "paused"
    elif imported:
        state = "imported"
    elif not site and not judged.file_error:
        state = "removed"  # its articles are still there
    return SiteStatus(
        name=record.name,
        state="new" if state == "ok" and not last else state,
        advice=redacted_values(_advice(record.name, incidents, judged.error, judged.file_error, faults)),
        samples={redacted(url): key for each in incidents for key, url in each.samples if key},
        start=site.shown_start if site else (),
        tags=roster.tags_of(record.name),
        articles=articles,
        completeness=completeness_report(record),
        last=last.ended if last else None,
        next=record.schedule.next_round,
        idle=site is None or site.paused,
    )


def _advice(
    site: str, incidents: Sequence[Incident], error: str | None, file_error: str | None, faults: Faults
) -> list[str]:
    lines = describe(site, incidents)
    if file_error:
        return [*file_error.splitlines(), f"Mend that in sites/{site}.toml. It is in force when you save it.", *lines]
    if error and error in faults.of_all_sites:
        return [*error.splitlines(), *lines]
    if error and not any(error.rstrip(".") in line for line in lines):
        return [f"Its last round failed: {error}", *(lines or ["It is tried again by itself."])]
    return lines
