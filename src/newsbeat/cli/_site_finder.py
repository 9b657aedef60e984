"""Finds the site that a command names, by its name or by a start address."""

from contextlib import suppress
from functools import cached_property

from newsbeat.errors import AddressError
from newsbeat.sites import Home, SiteAdder, unknown_site
from newsbeat.urls.addresses import redact, typed


class SiteFinder:
    def __init__(self, home: Home) -> None:
        self._home = home

    @cached_property
    def _names(self) -> set[str]:
        return set(self._home.site_files())

    @cached_property
    def _starts(self) -> SiteAdder:
        return SiteAdder(self._home)

    def name_of(self, text: str) -> str:
        """Raises UsageError."""
        if text in self._names:
            return text
        with suppress(AddressError):
            if (name := self._starts.name_of(typed(text))) in self._names:
                return name
        raise unknown_site(redact(text), sorted(self._names))
