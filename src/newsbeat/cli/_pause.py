from argparse import Namespace
from pathlib import Path

from newsbeat.cli._each_site import for_each_site
from newsbeat.sites import Home, set_paused, site_name


def run(arguments: Namespace) -> int:
    return for_each_site(arguments, _pause)


def _pause(_: Home, file: Path) -> str:
    if set_paused(file, True):
        return f"Paused {site_name(file)}. To go on: newsbeat resume {site_name(file)}"
    return f"{site_name(file)} is paused already."
