"""The workers as the store shows them, and whether each has the same rules as this machine."""

from collections.abc import Mapping
from dataclasses import dataclass
from datetime import datetime, timedelta
from hashlib import blake2b

from newsbeat._clock import Clock
from newsbeat.runtime.leases import TERM, is_dead
from newsbeat.sites import Site
from newsbeat.store import WorkerRecord, Workers

_PAUSED = "paused "
# Access holds secrets, and may rightly differ between machines. Tags change no round. The site has hashes of its own
# for the rest.
_HASHED_APART = ("access", "tags", "links", "rules", "script", "paused", "browser")
_SETTINGS = [name for name in Site.__struct_fields__ if name not in _HASHED_APART]

SILENCE = TERM + timedelta(seconds=5)  # after which a worker counts as lost; its leases have run out by then
_REMEMBERED = timedelta(hours=1)

Differences = Mapping[str, str | None]  # a worker's hash of each site for which ours is another; None if it has none


class ConfigHashes:
    def __init__(self, sites: Mapping[str, Site]) -> None:
        self._sites: Mapping[str, Site] = {}
        self.by_site: dict[str, str] = {}  # by site
        self.take(sites)

    def take(self, sites: Mapping[str, Site]) -> None:
        self.by_site = {
            name: self.by_site[name] if self._sites.get(name) is site else _hash_of(site)
            for name, site in sites.items()
        }
        self._sites, self.of_all = sites, _short(sorted(self.by_site.items()))


def is_collected(site_hash: str | None) -> bool:
    return site_hash is not None and not site_hash.startswith(_PAUSED)


def _hash_of(site: Site) -> str:
    settings = [getattr(site, name) for name in _SETTINGS]
    return _PAUSED * site.paused + _short((settings, site.rules_version, site.link_rules_hash))


def _short(value: object) -> str:
    return blake2b(ascii(value).encode(), digest_size=6).hexdigest()


@dataclass(frozen=True, slots=True)
class Member:
    record: WorkerRecord
    alive: bool
    differences: Differences

    @property
    def is_ready(self) -> bool:
        return self.alive and self.record.listening

    def can_collect(self, site: str) -> bool:
        """Of a site that is collected here."""
        return site not in self.differences or is_collected(self.differences[site])


class WorkerRegistry:
    def __init__(self, workers: Workers, hashes: ConfigHashes, clock: Clock) -> None:
        self._workers, self._hashes, self._clock = workers, hashes, clock
        self._compared: dict[tuple[str, str], Differences] = {}  # by their hash and ours
        self._excused: dict[str, datetime] = {}  # workers, and until when their silence was not their own

    def look(self) -> list[Member]:
        """By name."""
        now, ours = self._clock.now(), self._hashes.of_all
        records = sorted(self._workers.each(), key=lambda each: (each.name, each.id))
        in_use = {(each.rules, ours) for each in records}
        self._compared = {key: each for key, each in self._compared.items() if key in in_use}
        return [Member(each, self._is_alive(each, now), self._differences(each)) for each in records]

    def excuse(self, members: list[Member]) -> None:
        """The store was away, so those that were alive before could not report."""
        self._excused = {each.record.id: self._clock.now() for each in members if each.alive}

    def forget_the_long_lost(self, members: list[Member]) -> None:
        """And those that were started again under their name."""
        now, present = self._clock.now(), {each.record.name for each in members if each.alive}
        for record in (each.record for each in members if not each.alive):
            if record.name in present or now - record.seen > _REMEMBERED:
                self._workers.forget(record.id)

    def _is_alive(self, record: WorkerRecord, now: datetime) -> bool:
        heard = max(record.seen, self._excused.get(record.id, record.seen))
        return now - heard < SILENCE and not is_dead(record.id)

    def _differences(self, record: WorkerRecord) -> Differences:
        ours, key = self._hashes.by_site, (record.rules, self._hashes.of_all)
        if record.rules == self._hashes.of_all:
            return {}
        if key not in self._compared:
            if (theirs := self._workers.sites(record.id, record.rules)) is None:  # they are changing just now
                return dict.fromkeys(ours)
            self._compared[key] = {name: theirs.get(name) for name, _ in ours.items() ^ theirs.items()}
        return self._compared[key]
