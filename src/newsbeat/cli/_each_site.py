"""Does one thing to each site that a command names."""

from argparse import Namespace
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from pathlib import Path

from newsbeat._addresses import redact, typed
from newsbeat.cli._terminal import WRONG_USAGE, complain
from newsbeat.errors import AddressError, SettingsError
from newsbeat.sites import Home, SiteAdder, unknown_site


def for_each_site(arguments: Namespace, act: Callable[[Home, Path], str]) -> int:
    """`act` gets a site's file, and says what it did. A site that is unknown or fails does not stop the others."""
    home = Home.locate(arguments.home)
    files, unknown = _files_named(arguments.sites, home)
    status = WRONG_USAGE if unknown else 0
    for file in files:
        try:
            complain(act(home, file))
        except SettingsError as error:
            complain(str(error))
            status = WRONG_USAGE
    return status


def _files_named(texts: list[str], home: Home) -> tuple[list[Path], bool]:
    files, starts = home.site_files(), cache(lambda: SiteAdder(home))
    chosen, unknown = [], False
    for text in texts:
        name = text if text in files else None
        with suppress(AddressError):
            name = name or starts().name_of(typed(text))
        if name in files:
            chosen.append(files[name])
        else:
            complain(str(unknown_site(redact(text), list(files))))
            unknown = True
    return list(dict.fromkeys(chosen)), unknown
