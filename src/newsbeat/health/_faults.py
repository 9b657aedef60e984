"""Gathers the faults of a home, with those that only its running collector can see, such as a secret that it lacks."""

import json
import os
from collections.abc import Mapping
from contextlib import suppress
from datetime import datetime
from pathlib import Path

from newsbeat.health._outage import read_outage
from newsbeat.health._state import Faults
from newsbeat.urls.redaction import redacted_values

_NAME = ".unloaded"
_VALID_FOR = 60.0  # seconds; a collector that was killed cannot take its list back


def faults_of(home: Path, files: Mapping[str, str], settings: str | None, now: datetime) -> Faults:
    """`files` and `settings` are what this process has found wrong."""
    with suppress(OSError, ValueError, TypeError):
        at, their_files, their_settings = json.loads((home / _NAME).read_bytes())
        if abs(now.timestamp() - at) < _VALID_FOR:
            files, settings = {**their_files, **files}, settings or their_settings
    outage = read_outage(home)
    return Faults(files=files, settings=settings, store=outage.cause if outage else None)


def publish_unloaded(home: Path, files: Mapping[str, str], settings: str | None, now: datetime) -> None:
    """To be repeated every few seconds for as long as there is anything to list."""
    file, draft = home / _NAME, home / f"{_NAME}.new"
    with suppress(OSError):  # the log and this process's own web interface tell of them all the same
        if not (files or settings):
            file.unlink(missing_ok=True)
            return
        with open(draft, "w", opener=lambda path, flags: os.open(path, flags, 0o600)) as opened:
            json.dump(redacted_values([now.timestamp(), dict(files), settings]), opened)
        draft.replace(file)
