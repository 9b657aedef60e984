"""Finds rows in a damaged file by reading its leaf pages, which SQLite cannot reach once a page above them is gone.

The latest version of a page may be in the write-ahead log. Both formats: https://sqlite.org/fileformat2.html
"""

import os
import struct
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import BinaryIO

_TABLE_LEAF = b"\x0d"
_USUAL_SIZE, _LARGEST_SIZE = 4096, 65536
_INTEGER_SIZES = {1: 1, 2: 2, 3: 3, 4: 4, 5: 6, 6: 8}
_CONSTANTS = {0: None, 8: 0, 9: 1}
_GARBLED = (ValueError, LookupError, struct.error)
_LOG_HEADER, _FRAME_HEADER = struct.Struct(">I4xI4x8s8x"), struct.Struct(">II8s8x")
_LOG_MAGIC = (0x377F0682, 0x377F0683)


def rows_in(path: Path) -> Iterator[tuple[int, list[object]]]:
    """The rowid and values of every whole row, of whichever table."""
    with path.open("rb") as stream:
        file = _File(stream, pages_in(path))
        free = file.free_pages()
        for number in range(2, file.count + 1):
            if number not in free and (page := file.page(number))[:1] == _TABLE_LEAF:
                for cell in range(min(int.from_bytes(page[3:5]), len(page) // 2)):
                    with suppress(*_GARBLED):
                        yield file.row(page, int.from_bytes(page[8 + 2 * cell : 10 + 2 * cell]))


class _File:
    def __init__(self, stream: BinaryIO, logged: dict[int, bytes]) -> None:
        self._stream, self._logged = stream, logged
        size = int.from_bytes(stream.read(18)[16:])
        self._size = _LARGEST_SIZE if size == 1 else size if size >= 512 and size.bit_count() == 1 else _USUAL_SIZE
        self.count = max(stream.seek(0, 2) // self._size, max(logged, default=0))

    def page(self, number: int) -> bytes:
        self._stream.seek(max(number - 1, 0) * self._size)
        return self._logged.get(number) or self._stream.read(self._size)

    def free_pages(self) -> set[int]:
        """They may still hold rows that were deleted."""
        free, trunk = set[int](), int.from_bytes(self.page(1)[32:36])
        with suppress(*_GARBLED):
            while trunk and trunk not in free:
                following, count = struct.unpack_from(">II", page := self.page(trunk))
                free |= {trunk, *struct.unpack_from(f">{count}I", page, 8)}
                trunk = following
        return free

    def row(self, page: bytes, at: int) -> tuple[int, list[object]]:
        length, at = _varint(page, at)
        rowid, at = _varint(page, at)
        most, least = self._size - 35, (self._size - 12) * 32 // 255 - 23
        local = length if length <= most else least + (length - least) % (self._size - 4)
        local = local if local <= most else least
        payload, following = bytearray(page[at : at + local]), int.from_bytes(page[at + local : at + local + 4])
        while len(payload) < length <= self.count * self._size:
            if not following or len(more := self.page(following)) < self._size or not any(more):
                break
            payload += more[4 : 4 + length - len(payload)]
            following = int.from_bytes(more[:4])
        if len(payload) != length:
            raise ValueError("a part of the row is gone")
        return rowid, _values(bytes(payload))


def _values(record: bytes) -> list[object]:
    (start, at), values = _varint(record, 0), list[object]()
    header = start
    while at < header:
        kind, at = _varint(record, at)
        size = 0 if kind in _CONSTANTS else 8 if kind == 7 else (kind - 12) // 2 if kind > 11 else _INTEGER_SIZES[kind]
        values.append(_value(kind, record[start : (start := start + size)]))
    if start != len(record):
        raise ValueError("the row is garbled")
    return values


def _value(kind: int, data: bytes) -> object:
    if kind > 11:
        return data.decode() if kind % 2 else data
    if kind == 7:
        return struct.unpack(">d", data)[0]
    return _CONSTANTS[kind] if kind in _CONSTANTS else int.from_bytes(data, signed=True)


def _varint(data: bytes, at: int) -> tuple[int, int]:
    value = 0
    for place in range(at, at + 8):
        value = value << 7 | data[place] & 0x7F
        if data[place] < 0x80:
            return value, place + 1
    return value << 8 | data[at + 8], at + 9


def pages_in(path: Path) -> dict[int, bytes]:
    """The latest committed version of each page in the write-ahead log, by its number."""
    committed, pending = dict[int, bytes](), dict[int, bytes]()
    with suppress(OSError, struct.error), Path(f"{os.path.realpath(path)}-wal").open("rb") as log:
        magic, size, salt = _LOG_HEADER.unpack(log.read(_LOG_HEADER.size))
        step = _FRAME_HEADER.size + size
        while magic in _LOG_MAGIC and size <= _LARGEST_SIZE and len(frame := log.read(step)) == step:
            number, commit, own = _FRAME_HEADER.unpack_from(frame)
            if own == salt:  # the others are left from before the log began anew
                pending[number] = frame[_FRAME_HEADER.size :]
                if commit:
                    committed |= pending
                    pending.clear()
    return committed
