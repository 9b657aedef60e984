"""Moves a site's files out of `sites/`, to where they can be fetched back from."""

import os
import shutil
from itertools import count
from pathlib import Path

from newsbeat.errors import SettingsError
from newsbeat.sites._home import Home


def remove_site(home: Home, file: Path) -> list[Path]:
    """Where its file and its script are now. The file goes first, so that no round runs without the script."""
    files = [each for each in (file, file.with_suffix(".py")) if os.path.lexists(each)]
    try:
        _folder(home).mkdir(exist_ok=True)
        stem = _free_stem(_folder(home), file)
        return [_move(each, _folder(home) / f"{stem}{each.suffix}") for each in files]
    except OSError as error:
        raise SettingsError(f"{file.stem} cannot be moved to {_folder(home)}: {error.strerror or error}.") from None


def removed_files(home: Home) -> list[tuple[str, Path]]:
    """The name that each removed site had, and its file."""
    return [(file.stem.partition("~")[0], file) for file in sorted(_folder(home).glob("*.toml"))]


def _folder(home: Home) -> Path:
    return home.path / "removed"


def _free_stem(folder: Path, file: Path) -> str:
    stems = (file.stem if number == 1 else f"{file.stem}~{number}" for number in count(1))
    return next(
        stem for stem in stems if not any(os.path.lexists(folder / (stem + end)) for end in (file.suffix, ".py"))
    )


def _move(file: Path, to: Path) -> Path:
    if file.is_symlink():  # a relative link would lead nowhere from the other folder
        to.symlink_to(os.path.realpath(file))
        file.unlink()
    else:
        shutil.move(file, to)
    return to
