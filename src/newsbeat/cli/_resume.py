from argparse import Namespace
from pathlib import Path

from newsbeat.cli._each_site import for_each_site
from newsbeat.sites import Home, set_paused


def run(arguments: Namespace) -> int:
    return for_each_site(arguments, _resume)


def _resume(_: Home, file: Path) -> str:
    return f"Resumed {file.stem}." if set_paused(file, False) else f"{file.stem} is not paused."
