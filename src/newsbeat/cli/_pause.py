from argparse import Namespace
from pathlib import Path

from newsbeat.cli._each_site import for_each_site
from newsbeat.sites import Home, set_paused


def run(arguments: Namespace) -> int:
    return for_each_site(arguments, _pause)


def _pause(_: Home, file: Path) -> str:
    if set_paused(file, True):
        return f"Paused {file.stem}. To go on: newsbeat resume {file.stem}"
    return f"{file.stem} is paused already."
