"""Downloads. Each is written whole by a child process, and only then sent.

So a failure is an error and never a shorter file, and the writing takes nothing from the collector's interpreter.
"""

import os
import re
from collections.abc import AsyncIterator, Callable
from dataclasses import dataclass
from datetime import date
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import BinaryIO
from urllib.parse import quote

import anyio
from anyio.to_thread import run_sync
from fastapi import HTTPException, Request, Response
from fastapi.responses import StreamingResponse
from starlette.types import Receive, Scope, Send

from newsbeat._processes import ChildError, call_in_child
from newsbeat.errors import NewsbeatError
from newsbeat.web.access._visitor import visitor_of

# By format: the ending of the file's name, and its media type.
FILE_TYPES = {
    "xlsx": ("xlsx", "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet"),
    "csv": ("csv", "text/csv"),
    "jsonl": ("jsonl", "application/x-ndjson"),
    "markdown": ("md", "text/markdown"),
    "parquet": ("parquet", "application/vnd.apache.parquet"),
}
_MOST_WRITTEN, _MOST_OPEN = 2, 12  # at once; the latter with those that wait or are being sent
_LONGEST_SUBJECT = 60  # characters of a file's name
_CHUNK = 1 << 18

# It is given the file and a folder for temporary ones. It is pickled.
Writer = Callable[[BinaryIO, Path], object]


@dataclass(frozen=True, slots=True)
class Download:
    subject: str  # any text, of which the words go into the file's name
    day: date
    format: str
    write: Writer

    @property
    def headers(self) -> dict[str, str]:
        words = "-".join(re.findall(r"[^\W_]+", self.subject.lower()))[:_LONGEST_SUBJECT].rstrip("-")
        name = "-".join(filter(None, ["newsbeat", words, f"{self.day}.{FILE_TYPES[self.format][0]}"]))
        plain = re.sub("-+", "-", name.encode("ascii", "ignore").decode())
        exact = f"; filename*=UTF-8''{quote(name)}" * (name != plain)
        return {"Content-Disposition": f'attachment; filename="{plain}"{exact}'}


class Downloads:
    """Those under way, of the owner or of all readers. They wait in the server's loop, and hold none of its threads."""

    def __init__(self) -> None:
        self.open, self.writing = 0, anyio.CapacityLimiter(_MOST_WRITTEN)
        self.threads = anyio.CapacityLimiter(_MOST_OPEN)


class DownloadResponse(Response):
    def __init__(self, download: Download) -> None:
        super().__init__()
        self._download = download

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        state, is_owner = scope["app"].state, visitor_of(Request(scope)).is_owner
        downloads: Downloads = state.owners_downloads if is_owner else state.readers_downloads
        headers, media_type = self._download.headers, FILE_TYPES[self._download.format][1]
        if scope["state"]["is_head"]:
            await StreamingResponse([], headers=headers, media_type=media_type)(scope, receive, send)
            return
        if downloads.open >= _MOST_OPEN:
            raise HTTPException(429, f"{_MOST_OPEN} downloads are under way. Try again when one of them has ended.")
        downloads.open += 1
        try:
            with TemporaryDirectory(prefix="newsbeat-download-", ignore_cleanup_errors=True) as folder:
                file = Path(folder, "file")
                if await _written_unless_abandoned(self._download.write, file, downloads, receive):
                    with await run_sync(lambda: file.open("rb"), limiter=downloads.threads) as stream:
                        headers["Content-Length"] = str(os.fstat(stream.fileno()).st_size)
                        chunks = _chunks(stream, downloads.threads)
                        await StreamingResponse(chunks, headers=headers, media_type=media_type)(scope, receive, send)
        finally:
            downloads.open -= 1


async def _written_unless_abandoned(write: Writer, file: Path, downloads: Downloads, receive: Receive) -> bool:
    problem: str | None = None

    async def notice_leaving() -> None:
        while (await receive())["type"] != "http.disconnect":
            pass
        group.cancel_scope.cancel()

    async with anyio.create_task_group() as group:
        group.start_soon(notice_leaving)
        async with downloads.writing:
            problem = await _in_a_child(write, file)
        group.cancel_scope.cancel()
    if problem:
        raise NewsbeatError(f"The file could not be made. {problem}")
    return problem is not None


async def _in_a_child(write: Writer, file: Path) -> str:
    """Gives what went wrong, or an empty text."""
    try:
        return await call_in_child(_write_file, write, file)
    except (OSError, ChildError, MemoryError) as error:
        return f"The process that writes it ended: {str(error)[:200] or 'out of memory'}."


def _write_file(write: Writer, file: Path) -> str:
    try:
        with file.open("wb") as stream:
            write(stream, file.parent)
    except NewsbeatError as error:
        return str(error)
    except OSError as error:
        return f"{error.strerror}, in the folder for temporary files. Make room there, or narrow the search."
    return ""


async def _chunks(stream: BinaryIO, threads: anyio.CapacityLimiter) -> AsyncIterator[bytes]:
    while chunk := await run_sync(stream.read, _CHUNK, limiter=threads):
        yield chunk
