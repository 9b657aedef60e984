"""The file of `export --cursor`: a place in the store's changes, and the choice of articles that it was made for."""

import json
from collections.abc import Mapping
from pathlib import Path
from typing import BinaryIO

from newsbeat.errors import UsageError

Choice = Mapping[str, object]  # the query and the filters, as they were typed

_LARGEST = 1 << 20


def kept_cursor(path: Path, choice: Choice) -> str | None:
    """None if there is none yet."""
    if not path.exists():
        return None
    if not path.is_file():
        raise UsageError(f"{path} is not a file. --cursor names the file that keeps the place, such as export.cursor.")
    with path.open("rb") as stream:
        if not (data := stream.read(_LARGEST)):
            return None
    try:
        kept = json.loads(data)
    except (ValueError, RecursionError):
        kept = None
    if not (isinstance(kept, dict) and isinstance(kept.get("cursor"), str) and isinstance(kept.get("for"), dict)):
        raise UsageError(
            f"{path} is damaged, or is not a cursor file. Nothing was exported. Name another file, or delete this one "
            "to begin again with every article."
        )
    if kept["for"] != choice:
        raise UsageError(
            f"{path} was made for {_described(kept['for'])}, and would skip articles for {_described(choice)}. "
            "Give the same query and filters, or name another cursor file."
        )
    return str(kept["cursor"])


def write_cursor(stream: BinaryIO, cursor: str, choice: Choice) -> None:
    stream.write(json.dumps({"cursor": cursor, "for": choice}).encode() + b"\n")


def _described(choice: Choice) -> str:
    parts = (f"{name} {json.dumps(value, ensure_ascii=False)}" for name, value in choice.items())
    return ", ".join(parts) or "all articles"
