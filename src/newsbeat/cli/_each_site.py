"""Does one thing to each site that a command names."""

from argparse import Namespace
from collections.abc import Callable
from pathlib import Path

from newsbeat.cli._site_finder import SiteFinder
from newsbeat.cli._terminal import WRONG_USAGE, complain
from newsbeat.errors import SettingsError, UsageError
from newsbeat.sites import Home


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
    files, finder = home.site_files(), SiteFinder(home)
    chosen, unknown = [], False
    for text in texts:
        try:
            chosen.append(files[finder.name_of(text)])
        except UsageError as error:
            complain(str(error))
            unknown = True
    return list(dict.fromkeys(chosen)), unknown
