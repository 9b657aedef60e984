"""Keeps the keys of private feeds out of what is read from the store, whenever it was written."""

import os
from collections.abc import Set
from functools import cached_property
from hashlib import blake2b
from pathlib import Path

from newsbeat._structs import replace
from newsbeat.errors import SettingsError
from newsbeat.records import Article, Page, Part
from newsbeat.sites._home import Home, Roster, by_site, kind_of, site_name
from newsbeat.sites.editing._add_remove import removed_files, starts_in
from newsbeat.urls.redaction import MASK, alias_of, keys_in, masked, named_keys_in, without_keys, without_named_keys

_SHORTEST_KEY = 6


class Masks:
    """A site's file is read when its keys are first needed, unless `roster` has the site."""

    def __init__(self, home: Home, roster: Roster | None = None) -> None:
        self._home, self._roster = home, roster or Roster({}, {})
        self._keys: dict[str, frozenset[str]] = {}

    def article(self, article: Article) -> Article:
        if not self._has_file(article.site or ""):  # its file is gone, and it may have been private
            url = without_named_keys(article.url)
            canonical = article.canonical_url and without_named_keys(article.canonical_url)
            if (url, canonical) != (article.url, article.canonical_url):
                article = replace(article, url=url, canonical_url=canonical)
        return article.without_keys(self._keys_of(article.site or ""))

    def page(self, page: Page, site: str) -> Page:
        if not (keys := self._keys_of(site)) and self._has_file(site):
            return page
        keys |= named_keys_in(page.url)

        def hidden(html: bytes) -> bytes:
            return masked(html.decode(errors="surrogateescape"), keys).encode(errors="surrogateescape")

        entry = page.entry and replace(page.entry.with_keys_masked(keys), url=without_keys(page.entry.url, keys))
        parts = tuple(Part(without_keys(part.url, keys), hidden(part.html)) for part in page.parts)
        return replace(page, url=without_keys(page.url, keys), html=hidden(page.html), entry=entry, parts=parts)

    def files_hash(self) -> str:
        """Changes whenever a site's keys may have, and reads no file."""
        folder = self._home.sites_folder
        facts = [(name, _facts(f"{folder}/{name}")) for name in sorted(self._names) if kind_of(name) == "toml"]
        facts += [(name, _facts(file)) for name, files in self._removed.items() for file in files]
        return blake2b(ascii(facts).encode(), digest_size=8).hexdigest()

    def keys_hash(self, site: str) -> str:
        """Empty if nothing is masked in its texts."""
        keys = self._keys_of(site)
        return blake2b(ascii(sorted(keys)).encode(), digest_size=4).hexdigest() if keys else ""

    def keys_hashes(self, sites: Set[str]) -> dict[str, str]:
        """Of those among these sites that have keys."""
        doubtful = (sites - self._roster.sites.keys()) | (sites & self._roster.keys.keys())
        return {site: found for site in doubtful if (found := self.keys_hash(site))}

    def with_alias(self, article: Article) -> Article:
        """For a record that is handed out. The store and the index know a site by its own name alone."""
        alias = article.site and self.alias_of(article.site)
        return article if alias == article.site else replace(article, site=alias)

    @cached_property
    def aliases(self) -> dict[str, str]:
        """What stands for each name that holds a key."""
        return {name: alias for name in (*self._roster.keys, *self._files) if (alias := self.alias_of(name)) != name}

    def name_of(self, alias: str) -> str:
        """Any other name is given back as it is."""
        if MASK not in alias or self._has_file(alias):
            return alias
        return next((name for name, shown in self.aliases.items() if shown == alias), alias)

    def alias_of(self, site: str) -> str:
        """A key stands after the host and a hyphen, so most sites' files need not be read."""
        return alias_of(site, self._keys_of(site)) if len(site.partition("-")[2]) >= _SHORTEST_KEY else site

    def _keys_of(self, site: str) -> frozenset[str]:
        if site not in self._keys:
            if site in self._roster.sites:
                self._keys[site] = self._roster.sites[site].keys
            elif files := self._files_of(site):
                self._keys[site] = keys_in(*(url for file in files for url in starts_in(file)))
            else:  # its file may have another name by now
                self._keys[site] = frozenset().union(*self._roster.keys.values(), *map(self._keys_of, self._files))
        return self._keys[site]

    def _has_file(self, site: str) -> bool:
        return site in self._roster.sites or bool(self._files_of(site))

    def _files_of(self, site: str) -> list[Path]:
        """Its own file, and then those that were removed under its name. The usual name spares a look at all others."""
        if (usual := f"{site}.toml") in self._names and kind_of(usual) and site_name(usual) == site:
            return [self._home.sites_folder / usual, *self._removed.get(site, ())]
        return self._files.get(site, [])

    @cached_property
    def _files(self) -> dict[str, list[Path]]:
        """The same, for every site that the roster lacks."""
        others = by_site(name for name in self._names if name.removesuffix(".toml") not in self._roster.sites)
        own = {name: [self._home.sites_folder / each.files[0]] for name, each in others.items() if each.files}
        return own | {name: [*own.get(name, ()), *files] for name, files in self._removed.items()}

    @cached_property
    def _names(self) -> frozenset[str]:
        try:
            return frozenset(self._home.names_in_sites())
        except SettingsError:  # the archive can be read without them
            return frozenset()

    @cached_property
    def _removed(self) -> dict[str, list[Path]]:
        files: dict[str, list[Path]] = {}
        for name, file in removed_files(self._home):
            files.setdefault(name, []).append(file)
        return files


def _facts(file: Path | str) -> tuple[int, int] | None:
    try:
        facts = os.stat(file)  # noqa: PTH116 (a Path for each of thousands of files is slow)
    except OSError:
        return None
    return facts.st_size, facts.st_mtime_ns
