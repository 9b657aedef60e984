"""The file in which a server leaves its address, so that `open` finds it whatever `--listen` said."""

import socket
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from urllib.parse import urlsplit

_FILE = ".dashboard"


@contextmanager
def announced(home: Path, url: str, *, collects: bool) -> Iterator[None]:
    """A server that only shows the archive leaves the place to one that is there."""
    with suppress(OSError):  # a read-only home
        if collects or not running_server(home):
            (home / _FILE).write_text(url, "utf-8")
    try:
        yield
    finally:
        with suppress(OSError, ValueError):
            if (home / _FILE).read_text("utf-8") == url:
                (home / _FILE).unlink()


def running_server(home: Path) -> str | None:
    """Its address. A server that was killed leaves the file behind, so the port is tried."""
    with suppress(OSError, ValueError):
        url = (home / _FILE).read_text("utf-8")
        if (parts := urlsplit(url)).hostname and parts.port:
            socket.create_connection((parts.hostname, parts.port), timeout=2).close()
            return url
    return None
