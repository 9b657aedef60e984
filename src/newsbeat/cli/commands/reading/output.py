"""The file, device or pipe that `--output` names, for `export` and `coverage`."""

import os
import stat
import sys
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO

from newsbeat import archive
from newsbeat.errors import UsageError
from newsbeat.sites import Home

_ENDINGS = {  # by format, the usual one first
    "jsonl": (".jsonl", ".ndjson"),
    "csv": (".csv", ".tsv"),
    "xlsx": (".xlsx",),
    "parquet": (".parquet",),
    "markdown": (".md", ".markdown"),
}
_NOT_TEXT = {"parquet": "Parquet", "xlsx": "An Excel workbook"}
_STANDARD_OUTPUT = (None, "-", "/dev/stdout", "/dev/fd/1")
_PIPE_POLLS, _POLL_INTERVAL = 300, 10  # milliseconds; a reader that is there after all these is taken to be merely slow


class Output:
    """It may not be the store, the settings or the cursor. With a cursor, what is written must be known to arrive."""

    def __init__(self, name: str | None, home: Home, cursor: str | None = None) -> None:
        if "" in (name, cursor):
            raise UsageError(f"--{'output' if name == '' else 'cursor'} needs a name, and got none.")
        self.path = path = None if name is None or name in _STANDARD_OUTPUT else Path(name)
        is_device = path and path.exists() and not path.is_file() and not path.is_dir()
        self.file = None if is_device else path  # or a folder
        self.is_folder = bool(self.file and (self.file.is_dir() or str(name).endswith(("/", os.sep))))
        self.must_arrive = cursor is not None
        _check_apart(path, cursor, home)

    @property
    def scratch(self) -> Path | None:
        """The folder for temporary files."""
        return self.file.resolve().parent if self.file else None

    def format_by_name(self, formats: Collection[str] = tuple(_ENDINGS)) -> str | None:
        """None for standard output or a device."""
        if self.file is None:
            return None
        for form in formats:
            if self.file.suffix.lower() in _ENDINGS[form]:
                return form
        *others, last = (_ENDINGS[form][0] for form in formats)
        raise UsageError(
            f"{self.file}: its name gives no format. End it in {', '.join(others)} or {last}, or add --format."
        )

    def delimiter(self, given: str | None, form: str) -> str:
        if given is None:
            return "\t" if self.path and self.path.suffix.lower() == ".tsv" else ","
        if form != "csv":
            raise UsageError("--delimiter is for CSV. Add --format csv.")
        return archive.delimiter_named(given, "--")

    def check_takes(self, form: str, example: str) -> None:
        """`example` is a file's name to suggest, without its ending."""
        if (name := _NOT_TEXT.get(form)) and self._is_terminal():
            raise UsageError(f"{name} is not text, so it is not written to a terminal. Add: --output {example}.{form}")

    @contextmanager
    def opened(self) -> Iterator[BinaryIO]:
        if self.file:
            with archive.atomic_file(self.file) as stream:
                yield stream
            return
        try:
            with open(self.path or sys.stdout.fileno(), "wb", buffering=1 << 16, closefd=bool(self.path)) as stream:
                yield stream
                if self.must_arrive:
                    _confirm_delivery(stream)
        except OSError as error:
            error.filename = error.filename or str(self.path or "Cannot write the output")
            raise

    def _is_terminal(self) -> bool:
        if self.path and self.path.is_char_device():
            with self.path.open("wb") as device:
                return device.isatty()
        return self.path is None and sys.stdout.isatty()


def _check_apart(output: Path | None, cursor: str | None, home: Home) -> None:
    store = [f"{home.store_address}{end}" for end in ("", "-wal", "-shm")]
    taken = dict.fromkeys(map(os.path.realpath, store), "the store") | {
        os.path.realpath(home.settings_file): "the settings"
    }
    for path, role in ((cursor, "the cursor"), (output, "the output")):
        if path and (holder := taken.setdefault(os.path.realpath(path), role)) != role:
            raise UsageError(f"{path} holds {holder}, so it cannot take {role}. Name another file.")


def _confirm_delivery(stream: BinaryIO) -> None:
    """Makes as sure as a writer can. Raises BrokenPipeError if the reader of a pipe ends with some of it unread."""
    stream.flush()
    mode = os.fstat(stream.fileno()).st_mode
    if stat.S_ISREG(mode):
        os.fsync(stream.fileno())
    elif stat.S_ISFIFO(mode):
        _wait_until_read(stream.fileno())


def _wait_until_read(pipe: int) -> None:
    """A short export fits into the pipe, so its writes succeed even if the reader fails before it reads any."""
    if sys.platform != "linux":
        return
    import fcntl
    import select
    import termios

    reader = select.poll()
    reader.register(pipe, select.POLLERR)
    for _ in range(_PIPE_POLLS):
        gone = reader.poll(_POLL_INTERVAL)
        if not any(fcntl.ioctl(pipe, termios.FIONREAD, bytes(4))):
            return
        if gone:
            raise BrokenPipeError
