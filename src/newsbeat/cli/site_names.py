"""How a site is named on the command line and in the output: by its name, a start address, a tag or an alias."""

import sys
from argparse import Namespace
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, redirect_stderr, redirect_stdout, suppress
from functools import cached_property
from typing import Any, TextIO, cast

from newsbeat.cli.terminal import complain
from newsbeat.errors import AddressError
from newsbeat.sites import Added, Home, Masks, Roster, SiteAdder, SiteTags, unknown_site
from newsbeat.urls.addresses import redact, typed

# Other commands mask their records themselves, or print the paths of files, which are of no use with an alias.
_ALIASED_COMMANDS = (
    "collect",
    "run",
    "serve",
    "worker",
    "status",
    "list",
    "alerts",
    "why",
    "rules",
    "accept",
    "reextract",
    "import",
    "prune",
    "watch",
)


class SiteFinder:
    """Finds a site by its name or by a start address."""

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


def tagged_sites(arguments: Namespace, home: Home, roster: Roster | None = None) -> tuple[str, ...]:
    """Those that `--tag` chooses. Raises UsageError for a tag that no site has."""
    if not arguments.tag:
        return ()
    return SiteTags(roster or home.load_sites(), Masks(home).alias_of).chosen(arguments.tag, complain)


def tell_of_userinfo(added: Added) -> None:
    if added.lacks_userinfo:
        complain(f"{added.name} does not keep this name and password. To change its own, edit {added.file}")


class _AliasingStream:
    def __init__(self, stream: TextIO, aliases: Mapping[str, str]) -> None:
        self._stream = stream
        self._aliases = sorted(aliases.items(), reverse=True)  # a name comes before one that begins it

    def write(self, text: str) -> int:
        shown = text
        for name, alias in self._aliases:
            shown = shown.replace(f"{name}  ", f"{alias:{len(name)}}  ").replace(name, alias)  # columns stay aligned
        self._stream.write(shown)
        return len(text)

    def __getattr__(self, name: str) -> Any:
        return getattr(self._stream, name)


@contextmanager
def with_aliases(arguments: Namespace) -> Iterator[None]:
    """Shows a site that is named after its key under an alias, and takes the alias wherever a command takes a site."""
    masks = Masks(Home.locate(arguments.home))
    for key in ("site", "sites"):
        if given := getattr(arguments, key, None):
            setattr(arguments, key, masks.name_of(given) if isinstance(given, str) else [*map(masks.name_of, given)])
    if arguments.command not in _ALIASED_COMMANDS or not masks.aliases:
        yield
        return
    out, err = (cast(TextIO, _AliasingStream(each, masks.aliases)) for each in (sys.stdout, sys.stderr))
    with redirect_stdout(out), redirect_stderr(err):
        yield
