"""Tells which files have changed, by looking at them. This works on any file system, and misses nothing for good."""

import os
from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from pathlib import Path

Stamp = tuple[int, ...]
Content = bytes | OSError | None  # None: the file is gone

GRACE = 5.0  # seconds for which a file may be missing or blank before that is believed
_TICK = 2.0  # seconds; the coarsest file times, those of FAT


def stamp_of(path: Path | str) -> Stamp:
    try:
        status = os.stat(path)  # noqa: PTH116 (a Path for each of 100,000 files is slow)
    except OSError as error:
        return (error.errno or 0,)
    return status.st_mtime_ns, status.st_ctime_ns, status.st_size, status.st_ino


def stamps_in(folder: Path, wanted: Callable[[str], bool]) -> dict[str, Stamp]:
    """Raises OSError for a folder that is there and cannot be read."""
    # On Windows an entry's own stat() is the folder's copy, which lags behind the file.
    with suppress(FileNotFoundError), os.scandir(folder) as entries:
        return {entry.name: stamp_of(entry.path) for entry in entries if wanted(entry.name)}
    return {}


class FilePoller:
    def __init__(self, folder: Path) -> None:
        self._folder, self._first = folder, True
        self._stamps: Mapping[str, Stamp] = {}
        self._told: dict[str, bytes | int | None] = {}
        # A second edit within one tick of the file times leaves the stamp as it was, so these are read every time.
        self._unsettled_until: dict[str, float] = {}
        self._blank_since: dict[str, float] = {}

    def changes(self, stamps: Mapping[str, Stamp], now: float) -> dict[str, Content]:
        """What the files hold that differ from the last time. `now` is a monotonic time."""
        if stamps != self._stamps:
            moved = {name for name, _ in stamps.items() ^ self._stamps.items()}
            self._unsettled_until |= dict.fromkeys(moved, now + _TICK)
        self._stamps = stamps
        changes, self._first = dict(self._read_unsettled(now)), False
        return changes

    def _read_unsettled(self, now: float) -> Iterator[tuple[str, Content]]:
        for name, until in list(self._unsettled_until.items()):
            content = self._read(name)
            if _is_blank(content) and not self._first and now - self._blank_since.setdefault(name, now) < GRACE:
                continue
            self._blank_since.pop(name, None)
            # A failure to read may pass with no change of the stamp.
            if now >= until and not isinstance(content, OSError):
                del self._unsettled_until[name]
            if (gist := content.errno if isinstance(content, OSError) else content) != self._told.get(name):
                self._told[name] = gist
                yield name, content
            if content is None:
                self._told.pop(name, None)

    def _read(self, name: str) -> Content:
        try:
            return (self._folder / name).read_bytes() if name in self._stamps else None
        except OSError as error:
            return error.with_traceback(None)


def _is_blank(content: Content) -> bool:
    if isinstance(content, bytes):
        return not content.strip()
    return content is None or isinstance(content, FileNotFoundError)
