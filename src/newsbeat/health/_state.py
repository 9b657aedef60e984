"""Decides a site's state, for `status`, the API, the metrics and the dashboard alike."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from newsbeat.health._wording import state_of
from newsbeat.sites import Roster
from newsbeat.store import SiteRecord


@dataclass(frozen=True, slots=True, kw_only=True)
class Faults:
    """What is wrong that the store has no record of."""

    files: Mapping[str, str] = field(default_factory=dict)  # by site, also where a last good version is in force
    settings: str | None = None
    store: str | None = None  # why it cannot be written

    @property
    def of_all_sites(self) -> list[str]:
        return list(filter(None, (self.store and f"The store cannot be written. {self.store}", self.settings)))


@dataclass(frozen=True, slots=True)
class SiteState:
    state: str
    error: str | None  # the first of its file's fault, a fault of all sites, and its last round's
    file_error: str | None


def site_state(record: SiteRecord, roster: Roster, faults: Faults) -> SiteState:
    site, last = roster.sites.get(record.name), record.last_round
    own = roster.broken.get(record.name) or faults.files.get(record.name)
    shared = faults.of_all_sites if site and not site.paused else []
    error = own or next(iter(shared), None) or (last.error if last else None)
    return SiteState(state_of(record.health.troubles, failed=bool(error)), error, own)
