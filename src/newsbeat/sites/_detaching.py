"""Settings for a copy of a home, which must never write to the store of the original."""

import re
from contextlib import suppress
from pathlib import Path

from newsbeat.errors import SettingsError
from newsbeat.sites._toml import Written, text_of

_STORE = re.compile(r"""\s*["']?store\b""", re.I).match


def settings_without_store(file: Path) -> bytes:
    """With `store` as a comment. The parser judges the edit, so that it changes nothing else."""
    written = Written.parse(file, text_of(file))
    if "store" not in written.table:
        return file.read_bytes()
    lines, wanted = written.text.split("\n"), {key: each for key, each in written.table.items() if key != "store"}
    for start in (at for at, line in enumerate(lines) if _STORE(line)):
        for end in range(start + 1, len(lines) + 1):
            text = "\n".join([*lines[:start], *(f"# {line}" for line in lines[start:end]), *lines[end:]])
            with suppress(SettingsError):
                if Written.parse(file, text).table == wanted:
                    return text.encode()
    raise SettingsError(f'{file}: "store" cannot be left out of the copy. Write it on one line: store = "..."')
