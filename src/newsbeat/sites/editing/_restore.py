"""Brings a removed site's files back from `removed/`."""

from pathlib import Path

from newsbeat.errors import ConflictError, SettingsError
from newsbeat.sites._home import Home
from newsbeat.sites.editing._add_remove import move_file, removed_files
from newsbeat.sites.editing._lock import locked


def removed_sites(home: Home) -> dict[str, Path]:
    """By name, the file that each had last. A later file has a higher number."""
    return dict(sorted(removed_files(home), key=lambda each: (each[0], len(each[1].stem), each[1].stem)))


def restore_site(home: Home, name: str) -> Path:
    """Its script comes first, so that no round runs without it. Raises ConflictError or SettingsError."""
    folder = home.sites_folder
    with locked(folder):
        if (file := removed_sites(home).get(name)) is None:
            raise ConflictError(f"There is no file of {name} in removed/. Add its address again to go on collecting.")
        for other, found in home.layout().items():
            if other.casefold() == name.casefold():
                if found.files:
                    raise ConflictError(f'There is a site "{other}" now.')
                stray = folder / found.scripts[0]
                raise ConflictError(f"{stray} is in the way: it would become the site's script. Move it away first.")
        moves = [(each, folder / f"{name}{each.suffix}") for each in (file.with_suffix(".py"), file) if each.exists()]
        try:
            folder.mkdir(mode=0o700, exist_ok=True)
            for each, to in moves:
                move_file(each, to)
        except OSError as error:
            raise SettingsError(f"{name} cannot be moved to {folder}: {error.strerror or error}.") from None
    return folder / f"{name}.toml"
