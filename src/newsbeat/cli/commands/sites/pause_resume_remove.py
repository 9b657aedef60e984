"""`pause`, `resume` and `remove`: each changes the files of the sites that it is given."""

from argparse import Namespace
from pathlib import Path

from newsbeat.cli.site_names import SiteFinder, tagged_sites
from newsbeat.cli.terminal import WRONG_USAGE, complain
from newsbeat.errors import ConflictError, SettingsError, UsageError
from newsbeat.sites import Home, remove_site, set_paused, site_name


def run(arguments: Namespace) -> int:
    """A site that is unknown or fails does not stop the others."""
    act = {"pause": _pause, "resume": _resume, "remove": _remove}[arguments.command]
    home = Home.locate(arguments.home)
    if not arguments.sites and not arguments.tag:
        raise UsageError(f"Name a site, or a tag: newsbeat {arguments.command} SITE, or --tag NAME")
    files, unknown = _files_named([*arguments.sites, *tagged_sites(arguments, home)], home)
    status = WRONG_USAGE if unknown else 0
    for file in files:
        try:
            complain(act(home, file))
        except (SettingsError, ConflictError) as error:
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


def _pause(_: Home, file: Path) -> str:
    if set_paused(file, True):
        return f"Paused {site_name(file)}. To go on: newsbeat resume {site_name(file)}"
    return f"{site_name(file)} is paused already."


def _resume(_: Home, file: Path) -> str:
    return f"Resumed {site_name(file)}." if set_paused(file, False) else f"{site_name(file)} is not paused."


def _remove(home: Home, file: Path) -> str:
    moved = " and ".join(map(str, remove_site(home, file)))
    return (
        f"Removed {site_name(file)}. Its rules are now in {moved}\n"
        f"Any articles of it stay: newsbeat export --site {site_name(file)}"
    )
