"""Tells files apart by their content, and gives the captures and the addresses that they hold."""

import os
import re
import shutil
import sys
import zipfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import ExitStack
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path, PurePath, PurePosixPath
from tempfile import TemporaryFile
from typing import IO

from newsbeat.collect.page_fetch import NOT_HTML
from newsbeat.crawl import Failure
from newsbeat.errors import AddressError, UsageError
from newsbeat.importing.captures import Capture, Tally
from newsbeat.importing.saved_files import saved_capture
from newsbeat.importing.warc.records import SIGNATURE, read_warc
from newsbeat.importing.warc.streams import DamageError, Stream
from newsbeat.sites.lists import ListedSite, read_list
from newsbeat.urls.addresses import typed_with_userinfo

STANDARD_INPUT = Path("-")

_ZIP = b"PK\x03\x04"
_ZIP_ERRORS = (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError, ValueError)  # RuntimeError: it has a password
_PAGE = re.compile(
    rb"bplist00|\xff\xfe<|\xfe\xff\0<|(?:\xef\xbb\xbf)?\s*(?:<|(?:From|MIME-Version|Subject): )", re.I
).match
_OTHER = re.compile(rb"\x89PNG|\xff\xd8\xff|GIF8|RIFF|SQLite format|filedesc://|....ftyp|.{257}ustar", re.S).match
# Where browsers put a saved page's pictures and frames, in several languages.
_BESIDE_A_PAGE = re.compile(
    r"(.+)[_.-](?:files|dateien|fichiers|archivos|arquivos|bestanden|file|filer|pliki|soubory|ficheiros|tiedostot)",
    re.I,
).fullmatch
_LARGEST_FILE = 64 << 20  # a saved page may hold its pictures
_DEEPEST = 3  # archives within each other
_MOST_TOLD = 10  # of one file's problems
_OPENING = 1024


@dataclass(frozen=True, slots=True)
class _Input:
    name: str  # for messages
    path: PurePath
    modified: datetime
    is_named: bool = False  # by the user
    depth: int = 0


class Inputs:
    """A capture without an address stands for a file that holds no page."""

    def __init__(self, limit: int, now: datetime, tally: Tally, tell: Callable[[str], None], url: str | None) -> None:
        """`limit` is the size of the largest page that any site takes. `url` is that of the page that was named."""
        self._limit, self._now, self._tally, self._tell, self._url = limit, now, tally, tell, url
        self._told: tuple[str, int] = ("", 0)
        self.addresses: list[str] = []  # of the lists that were named

    def captures(self, paths: list[Path]) -> Iterator[Capture]:
        self._tally.size = sum(_size_of(file) for path in paths for file, _ in _files_at(path, lambda error: None))
        for path in paths:
            for file, is_named in _files_at(path, lambda error: self._failed(error.filename, error.strerror)):
                before = self._tally.read
                yield from self._of_file(file, is_named)
                self._tally.read = before + _size_of(file)

    def _of_file(self, path: Path, is_named: bool) -> Iterator[Capture]:
        name, is_input, before = (
            "standard input" if path is STANDARD_INPUT else str(path),
            path is STANDARD_INPUT,
            self._tally.read,
        )
        try:
            # Unbuffered, since a thread that waits in a buffer keeps the process from ending.
            with open(sys.stdin.fileno() if is_input else path, "rb", 0, closefd=not is_input) as file:
                modified = _moment(os.fstat(file.fileno()).st_mtime) if file.seekable() else self._now
                for capture in self._of(file, _Input(name, path.absolute(), modified, is_named)):
                    self._tally.read = before + (file.tell() if file.seekable() else 0)
                    yield capture
        except OSError as error:
            self._failed(name, f"it cannot be read: {error.strerror or error}")
        except UsageError as error:
            self._tally.mistakes += 1
            self._tell(str(error))

    def _of(self, file: IO[bytes], given: _Input) -> Iterator[Capture]:
        stream = Stream(file)
        try:
            head = stream.peek(len(SIGNATURE) + 4)
        except DamageError as error:
            self._failed(given.name, f"at its beginning: {error}")
            head = SIGNATURE  # what follows may be sound
        if head.removeprefix(b"\xef\xbb\xbf").lstrip().startswith(SIGNATURE):
            stream.skip(3 * head.startswith(b"\xef"))
            yield from self._of_warc(stream, given)
            return
        try:
            if head.startswith(_ZIP):
                yield from self._of_zip(file, stream, given)
            elif capture := self._of_page_or_list(stream, given):
                yield capture
        except DamageError as error:
            self._failed(given.name, str(error))

    def _of_warc(self, stream: Stream, given: _Input) -> Iterator[Capture]:
        return read_warc(stream, self._limit, given.modified, lambda problem: self._failed(given.name, problem))

    def _of_page_or_list(self, stream: Stream, given: _Input) -> Capture | None:
        head = stream.peek(_OPENING)
        if given.is_named and not head:
            raise UsageError(f"{given.name} is empty.")
        is_page = bool(_PAGE(head)) or b"%PDF-" in head
        if not (given.is_named or is_page):
            return self._no_page(NOT_HTML)
        if not is_page and _OTHER(head):
            raise UsageError(f"{given.name} is neither WARC, WACZ, a saved page, a PDF nor a list of addresses.")
        if len(data := stream.read(most := max(_LARGEST_FILE, self._limit) + 1)) == most:
            if given.is_named:
                raise UsageError(f"{given.name} is no WARC, and is too large for a page or a list.")
            return self._no_page(Failure.TOO_LARGE)
        try:
            named, url = (given.name, self._url) if given.is_named else ("", None)
            return saved_capture(data, given.path, given.modified, named=named, url=url)
        except UsageError:
            if not given.is_named:  # so a list in a folder causes no request
                return self._no_page(NOT_HTML)
            if is_page and b"<opml" not in head:
                raise
        self._take_list(data, given.name)
        return None

    def _take_list(self, data: bytes, name: str) -> None:
        try:
            entries = read_list(data)
        except ValueError as error:
            raise UsageError(f"{name} cannot be imported: {error}") from None
        if not any(isinstance(each, ListedSite) for each in entries):
            raise UsageError(f"{name} is neither WARC, WACZ, a saved page nor a PDF, and it lists no address.")
        for entry in entries:
            try:
                if not isinstance(entry, ListedSite):
                    raise AddressError(entry.problem)
                self.addresses.append(typed_with_userinfo(entry.address))
            except AddressError as error:
                self._tally.mistakes += 1
                self._say(name, f"{name}, line {entry.line}: {error}")

    def _of_zip(self, file: IO[bytes], stream: Stream, given: _Input) -> Iterator[Capture]:
        if given.depth >= _DEEPEST or stream.is_compressed:
            raise DamageError("it is an archive within too many others. Unpack it first")
        with ExitStack() as stack:
            if not file.seekable():
                rest, file = file, stack.enter_context(TemporaryFile())
                file.write(stream.buffered())
                shutil.copyfileobj(rest, file)
            try:
                archive = stack.enter_context(zipfile.ZipFile(file))
            except _ZIP_ERRORS:
                self._failed(given.name, "it is cut or damaged, and lacks its table of contents. Looking for records")
                file.seek(0)
                yield from read_warc(Stream(file, gzipped=True), self._limit, given.modified, lambda problem: None)
                return
            names = set(archive.namelist())
            if "[Content_Types].xml" not in names and "mimetype" not in names:
                yield from self._of_members(archive, names, given)
            elif not given.is_named:  # an office document
                yield self._no_page(NOT_HTML)
            else:
                file.seek(0)
                self._take_list(file.read(_LARGEST_FILE), given.name)

    def _of_members(self, archive: zipfile.ZipFile, names: set[str], given: _Input) -> Iterator[Capture]:
        is_wacz = "datapackage.json" in names
        for member in sorted(archive.infolist(), key=lambda each: each.filename):
            path, name = PurePosixPath(member.filename), f"{given.name}: {member.filename}"
            is_index = is_wacz and not (member.filename.startswith("archive/") or ".wa" in path.name.lower())
            if member.is_dir() or is_index or any(_is_passed_over(str(each), names) for each in path.parents):
                continue
            try:
                with archive.open(member) as file:
                    yield from self._of(file, _Input(name, path, _time_of(member, given), depth=given.depth + 1))
            except _ZIP_ERRORS as error:
                self._failed(name, f"it cannot be unpacked: {error}")

    def _no_page(self, reason: str) -> Capture:
        return Capture(url="", time=self._now, refusal=reason)

    def _failed(self, name: str, problem: str | None) -> None:
        self._tally.failures += 1
        self._say(name, f"{name}: {problem}.")

    def _say(self, name: str, text: str) -> None:
        self._told = name, (self._told[1] if self._told[0] == name else 0) + 1
        if self._told[1] <= _MOST_TOLD + 1:
            self._tell(text if self._told[1] <= _MOST_TOLD else f"{name}: and more.")


def _files_at(path: Path, on_error: Callable[[OSError], None]) -> Iterator[tuple[Path, bool]]:
    """Each with whether it is `path` itself."""
    if path is STANDARD_INPUT or not path.is_dir():
        yield path, True
        return
    for folder, folders, names in os.walk(path, onerror=on_error):
        beside = set(names)
        folders[:] = sorted(each for each in folders if not _is_passed_over(each, beside))
        files = (Path(folder, name) for name in sorted(names) if not name.startswith("."))
        yield from ((file, False) for file in files if os.path.isfile(file))  # noqa: PTH113 (it does not raise)


def _is_passed_over(folder: str, files: set[str]) -> bool:
    name, page = folder.rpartition("/")[2], _BESIDE_A_PAGE(folder)
    is_hidden = name.startswith((".", "__MACOSX")) and name != "."
    return is_hidden or bool(page and any(page[1] + end in files for end in (".html", ".htm", ".xhtml")))


def _size_of(path: Path) -> int:
    try:
        return 0 if path is STANDARD_INPUT else path.stat().st_size
    except OSError:
        return 0


def _moment(seconds: float) -> datetime:
    return datetime.fromtimestamp(min(max(int(seconds), 0), 2**33), UTC)


def _time_of(member: zipfile.ZipInfo, given: _Input) -> datetime:
    try:
        return datetime(*member.date_time).astimezone(UTC)
    except ValueError:
        return given.modified
