from argparse import Namespace
from pathlib import Path

from newsbeat.cli._each_site import for_each_site
from newsbeat.sites import Home, set_paused, site_name


def run(arguments: Namespace) -> int:
    return for_each_site(arguments, _resume)


def _resume(_: Home, file: Path) -> str:
    return f"Resumed {site_name(file)}." if set_paused(file, False) else f"{site_name(file)} is not paused."
