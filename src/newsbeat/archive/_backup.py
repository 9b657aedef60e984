"""A backup is a home folder of its own."""

import os
import shutil
from pathlib import Path

from newsbeat.archive._backup_files import copied_folders, copy_files, make_private
from newsbeat.archive._whole import draft_of, sync
from newsbeat.errors import StoreError, UsageError
from newsbeat.sites import Home
from newsbeat.store import Snapshot, Store, snapshot


def back_up(home: Home, store: Store, path: Path) -> tuple[Snapshot, list[str]]:
    """It is made and checked under another name, and then renamed. Also gives what the user should know."""
    target = Path(os.path.realpath(path))
    _check_place(home, target, path)
    target.parent.mkdir(parents=True, exist_ok=True)
    draft = draft_of(target)
    try:
        draft.mkdir(mode=0o700)  # settings may hold passwords
        notes = copy_files(home, draft)
        made = snapshot(store, draft / "newsbeat.db")
        make_private(draft)
        for each in (*draft.rglob("*"), draft):
            sync(each)
        draft.rename(target)  # which fails if anything was put there meanwhile
        sync(target.parent)
        return made, notes
    except (OSError, StoreError) as error:
        raise StoreError(f"No backup was made at {path}. {_cause(error).replace(str(draft), str(path))}") from None
    finally:
        shutil.rmtree(draft, ignore_errors=True)


def _check_place(home: Home, target: Path, path: Path) -> None:
    if target.exists() and (not target.is_dir() or any(target.iterdir())):
        raise UsageError(f"{path} exists, and a backup replaces nothing. Name a new folder, or an empty one.")
    for folder in copied_folders(home):
        if target.is_relative_to(os.path.realpath(folder)):
            raise UsageError(f"{path} is within {folder}, which is part of the backup. Name a folder elsewhere.")


def _cause(error: OSError | StoreError) -> str:
    if isinstance(error, shutil.Error):
        return f"{error.args[0][0][2]}."
    return f"{error.filename or 'Writing failed'}: {error.strerror}." if isinstance(error, OSError) else str(error)
