"""A backup is a home folder of its own."""

import os
import shutil
from pathlib import Path

from newsbeat.archive._whole import draft_of, sync
from newsbeat.errors import StoreError, UsageError
from newsbeat.sites import Home, settings_without_store
from newsbeat.store import Snapshot, Store, snapshot


def back_up(home: Home, store: Store, path: Path) -> Snapshot:
    """It is made and checked under another name, and then renamed."""
    target = Path(os.path.realpath(path))
    _check_place(home, target, path)
    target.parent.mkdir(parents=True, exist_ok=True)
    draft = draft_of(target)
    try:
        draft.mkdir(mode=0o700)  # settings may hold passwords
        _copy_files(home, Home(draft))
        made = snapshot(store, draft / "newsbeat.db")
        for each in (*draft.rglob("*"), draft):
            sync(each)
        draft.rename(target)  # which fails if anything was put there meanwhile
        sync(target.parent)
        return made
    except (OSError, StoreError) as error:
        raise StoreError(f"No backup was made at {path}. {_cause(error).replace(str(draft), str(path))}") from None
    finally:
        shutil.rmtree(draft, ignore_errors=True)


def _check_place(home: Home, target: Path, path: Path) -> None:
    if target.exists() and (not target.is_dir() or any(target.iterdir())):
        raise UsageError(f"{path} exists, and a backup replaces nothing. Name a new folder, or an empty one.")
    for folder in _folders(home):
        if target.is_relative_to(os.path.realpath(folder)):
            raise UsageError(f"{path} is within {folder}, which is part of the backup. Name a folder elsewhere.")


def _folders(home: Home) -> tuple[Path, ...]:
    return home.sites_folder, home.path / "removed"


def _copy_files(home: Home, copy: Home) -> None:
    if home.settings_file.exists():
        copy.settings_file.write_bytes(settings_without_store(home.settings_file))
    for folder in filter(Path.is_dir, _folders(home)):
        shutil.copytree(folder, copy.path / folder.name, ignore=_left_out)


def _left_out(folder: str, names: list[str]) -> list[str]:
    """Such as an editor's lock, which is a link to nothing, or a socket."""
    paths = (Path(folder, name) for name in names)
    return [each.name for each in paths if each.name == "__pycache__" or not (each.is_file() or each.is_dir())]


def _cause(error: OSError | StoreError) -> str:
    if isinstance(error, shutil.Error):
        return f"{error.args[0][0][2]}."
    return f"{error.filename or 'Writing failed'}: {error.strerror}." if isinstance(error, OSError) else str(error)
