"""Files and folders that appear whole or not at all."""

import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

_BUFFER = 1 << 16


@contextmanager
def atomic_file(path: Path, *, durable: bool = True) -> Iterator[BinaryIO]:
    """Takes the place of `path` only if the block ends well. A `durable` one is on the disk by then."""
    target = Path(os.path.realpath(path))
    draft = draft_of(target)
    try:
        target.parent.mkdir(parents=True, exist_ok=True)
        with draft.open("xb", buffering=_BUFFER) as stream:
            with suppress(OSError):
                shutil.copymode(target, draft)
            yield stream
            stream.flush()
            if durable:
                os.fsync(stream.fileno())
        draft.replace(target)
        if durable:
            sync(target.parent)
    except OSError as error:
        if error.filename == str(draft) or not (error.filename or isinstance(error, BrokenPipeError)):
            error.filename = str(path)
        raise
    finally:
        with suppress(OSError):
            draft.unlink()


def draft_of(path: Path) -> Path:
    return path.with_name(f".{path.name[:40]}.{os.urandom(4).hex()}.draft")


def sync(path: Path) -> None:
    """Not every system can do it for a folder."""
    with suppress(*[OSError] * (path.is_dir() or os.name == "nt")):
        descriptor = os.open(path, os.O_RDONLY)
        try:
            os.fsync(descriptor)
        finally:
            os.close(descriptor)
