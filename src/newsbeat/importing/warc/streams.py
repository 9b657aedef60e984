"""Reads a plain, gzip or zstd stream in bounded memory, and finds its way on after damage."""

from collections.abc import Callable
from typing import IO

import zstandard
from isal import isal_zlib

GZIP, ZSTD, ZSTD_DICTIONARY = b"\x1f\x8b\x08", b"\x28\xb5\x2f\xfd", b"\x5d\x2a\x4d\x18"
CUT = "it ends early"

_RAW, _PLAIN = 1 << 15, 1 << 18  # bytes at a time
_MOST_KEPT = 64  # pieces of a gzip member
_LARGEST_DICTIONARY = 16 << 20
_LARGEST_WINDOW = 128 << 20


class DamageError(Exception):
    """What is read next is whatever could be found beyond it."""


class _Source:
    """The file's bytes, which may be given back."""

    def __init__(self, file: IO[bytes]) -> None:
        self._file, self.back, self.position = file, b"", 0

    def read(self, size: int = _RAW) -> bytes:
        data, self.back = (self.back[:size], self.back[size:]) if self.back else (self._file.read(size), b"")
        self.position += len(data)
        return data

    def unread(self, data: bytes) -> None:
        self.back, self.position = data + self.back, self.position - len(data)

    def exactly(self, size: int) -> bytes:
        data = bytearray()
        while len(data) < size and (more := self.read(size - len(data))):
            data += more
        return bytes(data)


class _Gzip:
    """Member after member. One that is damaged costs itself alone."""

    def __init__(self, source: _Source) -> None:
        self._source, self._member, self._lost = source, isal_zlib.decompressobj(31), False
        self._begun: list[bytes] = []  # the member's first bytes, in which the next may begin if it is cut
        self.is_open, self.start = False, 0

    def read(self) -> bytes:
        while self.is_open or self._open_next():
            if data := self.read_member():
                return data
        return b""

    def read_member(self) -> bytes:
        member = self._member
        fresh = b"" if member.unconsumed_tail else self._source.read()
        if fresh and (self._begun or self._source.position == self.start + len(fresh)):
            self._begun = [*self._begun, fresh] if len(self._begun) < _MOST_KEPT else []
        try:
            data = member.decompress(member.unconsumed_tail or fresh, _PLAIN)
        except isal_zlib.error:  # type: ignore[misc]  # the stub calls the class an instance
            return self._give_up("its compressed data is damaged")
        if member.eof:
            self._source.unread(member.unused_data)
            self.is_open = self._lost = False
        elif not (data or fresh or member.unconsumed_tail):
            return self._give_up(CUT)
        self._lost = self._lost and not data.startswith(b"WARC/")
        return b"" if self._lost else data

    def _give_up(self, problem: str) -> bytes:
        self._source.unread(b"".join(self._begun)[1:])
        was_lost, self.is_open, self._lost = self._lost, False, True
        if was_lost:  # the same three bytes occur by chance
            return b""
        raise DamageError(problem)

    def _open_next(self) -> bool:
        data = b""
        while (at := data.find(GZIP)) < 0:
            if not (more := self._source.read()):
                return False
            data = data[-2:] + more
        self._source.unread(data[at:])
        self._member, self._begun = isal_zlib.decompressobj(31), []
        self.is_open, self.start = True, self._source.position
        return True


def _zstd_reader(source: _Source) -> Callable[[], bytes]:
    """As the IIPC has it for WARC: a first frame may hold the dictionary."""
    head, words = source.exactly(8), b""
    if head.startswith(ZSTD_DICTIONARY):
        words = source.exactly(min(int.from_bytes(head[4:], "little"), _LARGEST_DICTIONARY))
    else:
        source.unread(head)
    readers: list[zstandard.ZstdDecompressionReader] = []
    is_over = False

    def read() -> bytes:
        nonlocal is_over
        try:
            if not (readers or is_over):
                is_packed, plain = words.startswith(ZSTD), zstandard.ZstdDecompressor()
                known = plain.stream_reader(words).read(_LARGEST_DICTIONARY) if is_packed else words
                dictionary = zstandard.ZstdCompressionDict(known) if known else None
                unpacker = zstandard.ZstdDecompressor(dictionary, max_window_size=_LARGEST_WINDOW)
                readers.append(unpacker.stream_reader(source, _RAW, read_across_frames=True))
            return b"" if is_over else readers[0].read1(_PLAIN)
        except zstandard.ZstdError:
            is_over = True
            raise DamageError("its compressed data is damaged, and nothing beyond can be read") from None

    return read


class Stream:
    """Uncompressed, whatever the file is. With `gzipped`, all but the gzip members in it is passed over."""

    def __init__(self, file: IO[bytes], *, gzipped: bool = False) -> None:
        self._source, self._buffer, self._at = _Source(file), b"", 0
        self._source.unread(head := self._source.exactly(4))
        self._gzip = _Gzip(self._source) if gzipped or head.startswith(GZIP) else None
        self._zstd = _zstd_reader(self._source) if head in (ZSTD, ZSTD_DICTIONARY) else None
        self._pull = self._gzip.read if self._gzip else self._zstd or self._source.read
        self.is_compressed = bool(self._gzip or self._zstd)

    @property
    def position(self) -> int:
        """In the file: exact if it is plain or if a gzip member has just begun, and else near."""
        if self._gzip and self._gzip.start:
            return self._gzip.start
        return self._source.position - (0 if self.is_compressed else len(self._buffer) - self._at)

    def peek(self, size: int) -> bytes:
        while len(self._buffer) - self._at < size and self._fill(self._pull):
            pass
        return self._buffer[self._at : self._at + size]

    def read(self, size: int) -> bytes:
        """Less only at the end."""
        pieces = []
        while size > 0 and (piece := self._piece(size)):
            pieces.append(piece)
            size -= len(piece)
        return b"".join(pieces)

    def skip(self, size: int) -> bool:
        """False if it ended first."""
        while size > 0 and (piece := self._piece(size)):
            size -= len(piece)
        return size <= 0

    def buffered(self) -> bytes:
        """Of a plain file: what was taken from it, and is still to be read."""
        return self._buffer[self._at :] + self._source.back

    def unread(self, data: bytes) -> None:
        self._buffer, self._at = data + self._buffer[self._at :], 0

    def read_head(self, most: int) -> bytes:
        """Up to and with the first empty line, or `most` bytes."""
        while True:
            window, at = self._buffer, self._at
            end = window.find(b"\n\r\n", at, at + most)
            bare = window.find(b"\n\n", at, end + 1 if end >= 0 else at + most)
            if max(end, bare) >= 0:
                return self.read((bare + 2 if bare >= 0 else end + 3) - at)
            if len(window) - at >= most or not self._fill(self._pull):
                return self.read(most)

    def skip_to(self, mark: bytes) -> tuple[bool, bool]:
        """Whether it was found, and whether anything but blanks and padding lay before it."""
        passed = False
        while (found := self._buffer.find(mark, self._at)) < 0:
            kept = max(len(self._buffer) - len(mark) + 1, self._at)
            passed, self._at = passed or bool(self._buffer[self._at : kept].strip(b"\0\r\n \t\x1a")), kept
            if not self._fill(self._pull):
                return False, passed or bool(self.read(len(mark)).strip(b"\0\r\n \t\x1a"))
        passed, self._at = passed or bool(self._buffer[self._at : found].strip(b"\0\r\n \t\x1a")), found
        return True, passed

    def peek_in_member(self, size: int) -> bytes:
        """As `peek`, but it stops at the end of a gzip member, whose checksum is then read."""
        if not self._gzip:
            return self.peek(size)
        while self._gzip.is_open and len(self._buffer) - self._at < size:
            self._fill(self._gzip.read_member)
        return self._buffer[self._at : self._at + size]

    def _piece(self, most: int) -> bytes:
        if self._at == len(self._buffer):
            self._fill(self._pull)
        piece = self._buffer[self._at : self._at + most]
        self._at += len(piece)
        return piece

    def _fill(self, pull: Callable[[], bytes]) -> bool:
        rest, self._buffer, self._at = self._buffer[self._at :], b"", 0  # damage takes the rest with it
        more = pull()
        self._buffer = rest + more
        return bool(more)
