"""Looks into the write-ahead log. SQLite drops all that follows a damaged frame, and says nothing.

The format: https://sqlite.org/fileformat2.html#walformat
"""

import os
import struct
from contextlib import suppress
from pathlib import Path
from typing import BinaryIO

from newsbeat.store._damage import Damage

_HEADER, _FRAME = struct.Struct(">IIII8sII"), struct.Struct(">II8sII")
_ORDERS = {0x377F0682: "<", 0x377F0683: ">"}

Sums = tuple[int, ...]


def check_log(address: Path | str) -> None:
    """To be called before a store is opened, which may do away with the log."""
    if isinstance(address, Path) and is_damaged(address, thorough=False):
        Damage(str(address)).note("its log (-wal) is damaged, so the last writes are lost. Rounds make them again.")


def _log_of(path: Path) -> Path:
    return Path(f"{os.path.realpath(path)}-wal")


def is_damaged(path: Path, *, thorough: bool) -> bool:
    """Whether a committed write lies behind a bad frame. Unless `thorough`, only the frames' headers are read."""
    with suppress(OSError, struct.error), _log_of(path).open("rb", buffering=0) as log:
        header = log.read(_HEADER.size)
        return not _is_sound(log, header, thorough) and _read(log, 0, _HEADER.size) == header  # else it began anew
    return False


def pages_in(path: Path) -> dict[int, bytes]:
    """The latest committed version of each page, by its number."""
    with suppress(OSError, struct.error), _log_of(path).open("rb") as log:
        magic, _, size, _, salt, *_ = _HEADER.unpack(log.read(_HEADER.size))
        frames = _committed(log, size, salt) if magic in _ORDERS else []
        return {number: _read(log, at + _FRAME.size, size) for at, number, own, _ in frames if own == salt}
    return {}


def _is_sound(log: BinaryIO, header: bytes, thorough: bool) -> bool:
    magic, _, size, _, salt, *written = _HEADER.unpack(header)
    if magic not in _ORDERS or (sums := _summed(header[:24], _ORDERS[magic], (0, 0))) != tuple(written):
        return False
    # The last frame may be one that a kill cut short.
    for at, _, own, expected in _committed(log, size, salt)[:-1]:
        if thorough:
            frame = _read(log, at, _FRAME.size + size)
            sums = _summed(frame[:8] + frame[_FRAME.size :], _ORDERS[magic], sums)
        if own != salt or (thorough and sums != expected):
            return False
    return True


def _committed(log: BinaryIO, size: int, salt: bytes) -> list[tuple[int, int, bytes, Sums]]:
    """Each frame's place, page, salt and sums. They are read backwards, since a writer may be at work."""
    frames: list[tuple[int, int, bytes, Sums]] = []
    step = _FRAME.size + size
    for at in reversed(range(_HEADER.size, log.seek(0, os.SEEK_END) - step + 1, step)):
        number, commit, own, *sums = _FRAME.unpack(_read(log, at, _FRAME.size))
        if frames or (commit and own == salt):
            frames.append((at, number, own, tuple(sums)))
    return frames[::-1]


def _summed(data: bytes, order: str, sums: Sums) -> Sums:
    first, second = sums
    for one, other in struct.iter_unpack(f"{order}II", data):
        first = (first + one + second) & 0xFFFFFFFF
        second = (second + other + first) & 0xFFFFFFFF
    return first, second


def _read(log: BinaryIO, at: int, size: int) -> bytes:
    log.seek(at)
    return log.read(size)
