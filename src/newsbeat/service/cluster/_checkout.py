"""Digests by which two machines can tell whether they have the same rules."""

from collections.abc import Mapping
from dataclasses import fields
from hashlib import blake2b

from newsbeat.sites import Site

_PAUSED = "paused "
# Access holds secrets, and may rightly differ between machines. The site has digests of its own for the rest.
_SETTINGS = [each.name for each in fields(Site) if each.name not in ("access", "links", "rules", "script", "paused")]


class ConfigHashes:
    def __init__(self, sites: Mapping[str, Site]) -> None:
        self._sites: Mapping[str, Site] = {}
        self.digests: dict[str, str] = {}  # by site
        self.take(sites)

    def take(self, sites: Mapping[str, Site]) -> None:
        self.digests = {
            name: self.digests[name] if self._sites.get(name) is site else _digest_of(site)
            for name, site in sites.items()
        }
        self._sites, self.digest = sites, _short(sorted(self.digests.items()))


def is_collected(digest: str | None) -> bool:
    return digest is not None and not digest.startswith(_PAUSED)


def _digest_of(site: Site) -> str:
    settings = [getattr(site, name) for name in _SETTINGS]
    return _PAUSED * site.paused + _short((settings, site.rules_version, site.link_rules_hash))


def _short(value: object) -> str:
    return blake2b(ascii(value).encode(), digest_size=6).hexdigest()
