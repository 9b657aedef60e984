"""Moves a site's files out of `sites/`, to where they can be fetched back from."""

import os
import shutil
from itertools import count
from pathlib import Path

from newsbeat.errors import SettingsError
from newsbeat.sites._home import Home
from newsbeat.sites._layout import SiteFiles, kind_of, site_name


def remove_site(home: Home, file: Path) -> list[Path]:
    """Where its file and its script are now. The file goes first, so that no round runs without the script."""
    name = site_name(file)
    found = home.layout().get(name, SiteFiles())
    if problem := found.rivalry(home.sites_folder):
        raise SettingsError(problem)
    try:
        _folder(home).mkdir(mode=0o700, exist_ok=True)
        stem = _free_stem(_folder(home), name)
        return [
            _move(file.with_name(each), _folder(home) / f"{stem}.{kind_of(each)}")
            for each in found.files + found.scripts
        ]
    except OSError as error:
        raise SettingsError(f"{name} cannot be moved to {_folder(home)}: {error.strerror or error}.") from None


def removed_files(home: Home) -> list[tuple[str, Path]]:
    """The name that each removed site had, and its file."""
    return [(file.stem.partition("~")[0], file) for file in sorted(_folder(home).glob("*.toml"))]


def _folder(home: Home) -> Path:
    return home.path / "removed"


def _free_stem(folder: Path, name: str) -> str:
    stems = (name if number == 1 else f"{name}~{number}" for number in count(1))
    return next(stem for stem in stems if not any(os.path.lexists(folder / (stem + end)) for end in (".toml", ".py")))


def _move(file: Path, to: Path) -> Path:
    if file.is_symlink():  # a relative link would lead nowhere from the other folder
        to.symlink_to(os.path.realpath(file))
        file.unlink()
    else:
        shutil.move(file, to)
    return to
