"""Lets one thread or process at a time change the files of a folder."""

import os
import sys
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from threading import Lock

_editing = Lock()


@contextmanager
def locked(folder: Path) -> Iterator[None]:
    """The folder itself is locked, since it may be a git repository in which a lock file would be litter.

    Windows and some network file systems cannot do that. There, it holds between threads alone.
    """
    with _editing, ExitStack() as held:
        if sys.platform != "win32":
            import fcntl

            with suppress(OSError):
                held.callback(os.close, descriptor := os.open(folder, os.O_RDONLY))
                fcntl.flock(descriptor, fcntl.LOCK_EX)
        yield
