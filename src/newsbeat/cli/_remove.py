from argparse import Namespace
from pathlib import Path

from newsbeat.cli._each_site import for_each_site
from newsbeat.sites import Home, remove_site, site_name


def run(arguments: Namespace) -> int:
    return for_each_site(arguments, _remove)


def _remove(home: Home, file: Path) -> str:
    moved = " and ".join(map(str, remove_site(home, file)))
    return (
        f"Removed {site_name(file)}. Its rules are now in {moved}\n"
        f"Any articles of it stay: newsbeat export --site {site_name(file)}"
    )
