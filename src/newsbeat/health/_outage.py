"""The record of a store that cannot be written. It is a file in the home, so that other processes can read it."""

import json
import os
from contextlib import suppress
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path

_NAME = ".outage"
_SIZE = 4096  # bytes, taken while there is room
_NO_ROOM = "The disk is full or refuses to write. Check its space, quota and health."


@dataclass(frozen=True, slots=True)
class Outage:
    since: datetime
    cause: str
    lasting: bool = False  # long enough for an alert
    sent_to: frozenset[str] = frozenset()  # the keys of the channels that have the alert


def read_outage(home: Path) -> Outage | None:
    file = home / _NAME
    with suppress(OSError, ValueError, KeyError, TypeError):
        if not (content := file.read_bytes()):
            return Outage(datetime.fromtimestamp(file.stat().st_mtime, UTC), _NO_ROOM)
        since, cause, lasting, sent_to = json.loads(content)
        return Outage(datetime.fromisoformat(since), str(cause), bool(lasting), frozenset(sent_to))
    return None


def write_outage(home: Path, outage: Outage | None) -> bool:
    """Overwrites the file in place, which needs no free space. Where even that fails, an empty file is the record."""
    file = home / _NAME
    values = outage and [outage.since.isoformat(), outage.cause, outage.lasting, sorted(outage.sent_to)]
    content = json.dumps(values).encode().ljust(_SIZE)
    try:
        with open(file, "r+b", opener=lambda path, flags: os.open(path, flags | os.O_CREAT, 0o600)) as opened:
            opened.write(content)
            opened.truncate()
    except OSError:
        with suppress(OSError):
            if outage:
                os.truncate(file, 0)
            else:
                file.unlink()
        return False
    return True
