"""Which file is which, in any letter case, and with the ".txt" that Notepad adds."""

import os
import re
from collections.abc import Iterable
from dataclasses import dataclass, field
from pathlib import Path

SETTINGS_NAMES = ("newsbeat.toml", "newsbeat.toml.txt")
FOLDER_NAMES = ("sites",)

_NAME = re.compile(r"(.+?)\.(toml|py)(?:\.\2|\.txt)?", re.I | re.S).fullmatch
# The locks and spare copies of editors, git mergetool and Syncthing.
_LEAVINGS = re.compile(r"^[.#~]|_(?:BACKUP|BASE|LOCAL|REMOTE)_\d+\.|\.sync-conflict-")


@dataclass(slots=True)
class SiteFiles:
    """More than one of a kind is a fault."""

    files: list[str] = field(default_factory=list)
    scripts: list[str] = field(default_factory=list)

    def rivalry(self, folder: Path) -> str | None:
        return rivalry(folder, self.files) or rivalry(folder, self.scripts)


def kind_of(name: str) -> str | None:
    """Either "toml" or "py". None for a file that is not read."""
    found = _NAME(name)
    return found[2].lower() if found and not _LEAVINGS.search(name) else None


def site_name(file: Path | str) -> str:
    name = file if isinstance(file, str) else file.name
    return found[1] if (found := _NAME(name)) else name


def by_site(names: Iterable[str]) -> dict[str, SiteFiles]:
    """A script that belongs to no site stands under its own name."""
    sites, kinds = dict[str, SiteFiles](), {name: kind_of(name) for name in sorted(names)}
    for name in (name for name, kind in kinds.items() if kind == "toml"):
        sites.setdefault(site_name(name), SiteFiles()).files.append(name)
    by_lower_case = {name.lower(): name for name in sites}
    for name in (name for name, kind in kinds.items() if kind == "py"):
        owner = site_name(name)
        owner = owner if owner in sites else by_lower_case.get(owner.lower(), owner)
        sites.setdefault(owner, SiteFiles()).scripts.append(name)
    return sites


def spellings(folder: Path, names: tuple[str, ...]) -> list[str]:
    """What the folder holds under any of these names, the usual spelling first."""
    try:
        found = [name for name in os.listdir(folder) if name.lower() in names]  # noqa: PTH208
    except OSError:  # whoever opens the file learns why
        return []
    return sorted(found, key=lambda name: (name != names[0], name))


def rivalry(folder: Path, names: list[str]) -> str | None:
    if len(names) < 2:
        return None
    return f"{folder}: {' and '.join(names)} mean the same. Keep one, and move the other out of this folder."
