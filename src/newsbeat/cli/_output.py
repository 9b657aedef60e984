"""Where `newsbeat crawl` writes its pages."""

import os
import shutil
import sys
from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import count, islice
from pathlib import Path
from typing import BinaryIO, Protocol, cast

from newsbeat.crawl import Context, Response
from newsbeat.errors import UsageError

_UNSAVED = 200  # records that the frontier may not have heard of at a kill: twice the requests that can be in flight


class Format(Protocol):
    def opening(self) -> bytes:
        """What a new file begins with."""

    def record(self, ctx: Context, page: Response) -> bytes: ...

    def backwards(self, data: bytes) -> Iterator[tuple[int, str | None]]:
        """The whole records in a file's data, last first: where each ends, and its page's address.

        Gives none for a file of another kind, and (0, None) for one that holds just a torn first record.
        """


class Output:
    """Each record is written at once and whole, before its page counts as done."""

    def __init__(
        self, stream: BinaryIO, form: Format, written_last: Iterable[str | None] = (), replaces: Path | None = None
    ) -> None:
        """`replaces` is an earlier output, whose place this one takes if the crawl ends well."""
        self.replaces, self._is_empty = replaces, True
        self._stream, self._form, self._written_last = stream, form, set(written_last)
        self._failure: OSError | None = None

    def write(self, ctx: Context, page: Response) -> None:
        if ctx.url in self._written_last:  # a kill came between its record and its leaving the frontier
            return
        if self._failure is not None:  # nothing may follow a torn record: only the last one can be cut off
            raise self._failure
        try:
            self._stream.write(self._form.record(ctx, page))
            self._stream.flush()
            self._is_empty = False
        except OSError as error:
            error.filename = None if self._stream is sys.stdout.buffer else self._stream.name
            self._failure = error
            raise

    def close(self) -> None:
        if self._stream is not sys.stdout.buffer:
            with suppress(*([OSError] if self._failure else [])):  # it would only fail again, without the file's name
                self._stream.close()

    def settle(self, *, complete: bool) -> str | None:
        """Once it is closed. If the earlier output stays, this gives a sentence that says so."""
        if self.replaces is None:
            return None
        own = Path(self._stream.name)
        if self._is_empty:
            own.unlink()
            return f"No page was written, so {self.replaces} was left as it is."
        if not complete:
            return f"The crawl is incomplete, so {self.replaces} was left as it is. The new pages are in {own}."
        with own.open("ab") as stream:
            os.fsync(stream.fileno())
        target = self.replaces.resolve()
        shutil.copymode(target, own)
        own.replace(target)
        return None


def open_output(path: Path | None, form: Format, *, append: bool, resumed: bool) -> Output:
    """Before appending, it cuts off a record that a kill left half written."""
    if path is None:
        return Output(sys.stdout.buffer, form)
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        is_taken = path.is_file() and path.stat().st_size > 0
        written_last = _mend(path, form) if append and is_taken else []
        replaces = path if is_taken and not append else None
        stream = _beside(path) if replaces else path.open("ab" if append else "wb")
    except OSError as error:
        raise UsageError(f"{path} cannot be written: {error.strerror}.") from None
    if not stream.seekable() or stream.tell() == 0:
        stream.write(form.opening())
    return Output(stream, form, written_last if resumed else (), replaces)


def _beside(path: Path) -> BinaryIO:
    """A new file such as pages.partial.jsonl, which is no more readable than `path`."""
    if not os.access(path, os.W_OK):
        raise UsageError(f"{path} cannot be written: Permission denied.")
    mode, folder = path.stat().st_mode & 0o777, path.resolve().parent
    stem, *ending = path.name.rsplit(".", 2 if path.suffix.lower() == ".gz" else 1)
    names = (".".join([stem, "partial" if number == 1 else f"partial-{number}", *ending]) for number in count(1))
    free = next(folder / name for name in names if not os.path.lexists(folder / name))
    return open(free, "xb", opener=lambda file, flags: os.open(file, flags, mode))


def format_of(path: Path | None) -> Format:
    name = path.name.lower() if path else ".jsonl"
    if name.endswith(".warc.gz"):
        from newsbeat.cli._warc import Warc

        return Warc()
    if name.endswith((".jsonl", ".ndjson")) or (path and path.exists() and not path.is_file()):
        from newsbeat.cli._jsonl import JsonLines

        return JsonLines()
    raise UsageError(f"{path}: the output's name must end in .jsonl or .warc.gz, which sets its format.")


def _mend(path: Path, form: Format) -> list[str | None]:
    import mmap

    with path.open("rb") as stream, mmap.mmap(stream.fileno(), 0, access=mmap.ACCESS_READ) as data:
        last = list(islice(form.backwards(cast(bytes, data)), _UNSAVED))  # a map reads as bytes do
    if not last:
        raise UsageError(f"{path} is not the output of a crawl, so nothing is added to it. Name another file.")
    os.truncate(path, last[0][0])
    return [url for _, url in last]
