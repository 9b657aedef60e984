"""Which site an imported story goes to, and that site's rules."""

import os
from collections import defaultdict
from functools import cached_property, lru_cache

from newsbeat._structs import replace
from newsbeat._version import __version__
from newsbeat.errors import SettingsError, UsageError
from newsbeat.reextract.site_job import as_learnt
from newsbeat.sites import Home, Roster, Site, SiteAdder, is_usable_name, starts_in
from newsbeat.store import RENAMES, SiteRecord, Store
from newsbeat.urls.addresses import domain_of, host_of, origin_of

_REMEMBERED = 1000  # sites and origins; an archive of the whole web has no end of them
_domain_of = lru_cache(_REMEMBERED)(domain_of)


class SiteChoice:
    def __init__(self, home: Home, store: Store, chosen: str | None, *, defaults_go_anywhere: bool = True) -> None:
        """With `chosen`, every story goes there.

        Unless `defaults_go_anywhere`, a host that no site file names gets no header, cookie or login of [defaults].
        """
        self._defaults_go_anywhere = defaults_go_anywhere
        self._home, self._store, self._chosen, self._adder = home, store, chosen, SiteAdder(home)
        self.roster, files = home.load_sites(), home.site_files()
        if chosen in self.roster.broken:
            raise SettingsError(self.roster.broken[chosen or ""])
        if chosen is not None and chosen not in files and not is_usable_name(chosen):
            raise UsageError(f'"{chosen}" cannot name a site. Use letters, digits, dots and hyphens.')
        self._starts = defaultdict[str, list[tuple[str, str]]](list)  # by domain: a site's name, and a start of it
        self._reached: dict[str, str] = {}  # by domain: the site whose rounds have led there
        for name in store.sites.reading_ahead(self.roster.names):
            for start in site.start if (site := self.roster.sites.get(name)) else starts_in(files[name]):
                self._starts[_domain_of(host_of(start))].append((name, _bare(start)))
            hosts = store.sites.get(name).hosts
            for host in filter(None, (*hosts.starts, hosts.stories) if hosts else ()):
                self._reached.setdefault(_domain_of(host_of(f"https://{host}/")), name)
        self._renamed = {each.old: each.new for each in store.records(RENAMES).each()}
        self._sites: dict[str, Site] = {}
        self.broken: dict[str, str] = {}  # what is wrong with each site that was needed
        self.rules_hash = lru_cache(_REMEMBERED)(self._hash_of_rules)
        self._new_name = lru_cache(_REMEMBERED)(self._name_as_added)

    @property
    def largest_page(self) -> int:
        return max(site.max_size for site in (self._home.site_without_file("any"), *self.roster.sites.values()))

    def name_for(self, url: str) -> str:
        """Of the sites on its domain: one whose start it lies under, else one on its host, else the broadest."""
        if self._chosen is not None:
            return self._chosen
        domain, bare = _domain_of(host_of(url)), _bare(url)
        if not (starts := self._starts.get(domain)):
            return self._reached.get(domain) or self._new_name(origin_of(url))

        def nearness(start: str) -> tuple[int, bool, bool, int]:
            host = start.partition("/")[0]
            return len(start) * bare.startswith(start), bare.startswith(f"{host}/"), host == domain, -len(start)

        return max(starts, key=lambda each: nearness(each[1]))[0]

    def site(self, name: str) -> Site:
        """With what was learnt of it, and without its secrets."""
        if name not in self._sites:
            self.learnt(self._store.sites.get(name))
        return self._sites[name]

    def _hash_of_rules(self, name: str) -> str:
        """Changes with whatever could give a page another verdict, a new release included."""
        site = self.site(name)
        return f"{__version__} {site.link_rules_hash} {site.rules_version}"

    def learnt(self, record: SiteRecord) -> None:
        if len(self._sites) >= _REMEMBERED:
            del self._sites[next(iter(self._sites))]
        site = self.roster.sites.get(record.name) or self._home.site_without_file(record.name)
        self._sites[record.name] = as_learnt(site, record)

    def site_to_fetch(self, name: str, url: str) -> Site:
        """With its logins. Raises SettingsError if one of their secrets is not set."""
        if name not in self.roster.sites and name not in self.roster.broken:
            site = self._home.site_without_file(name, os.environ, origin_of(url))
            return site if self._defaults_go_anywhere else replace(site, access=replace(site.access, hosts=()))
        if name in self._with_secrets.broken:
            raise SettingsError(self._with_secrets.broken[name])
        return self._with_secrets.sites[name]

    @cached_property
    def _with_secrets(self) -> Roster:
        return self._home.load_sites(secrets=os.environ)

    def _name_as_added(self, origin: str) -> str:
        name, passed = self._adder.name_for(f"{origin}/"), set[str]()
        while name in self._renamed and name not in passed and name not in self.roster.names:
            passed.add(name)
            name = self._renamed[name]
        return name


def _bare(url: str) -> str:
    return url.partition("://")[2].removeprefix("www.")
