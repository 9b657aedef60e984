"""Changes one key of a TOML file and keeps the rest: `paused` for a site, and `store` for a backup."""

import codecs
import os
import re
import shutil
import tempfile
import tomllib
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any

from newsbeat.errors import SettingsError
from newsbeat.sites.config._toml import TomlFile, loads, read_toml, text_of

_MARKS = {codecs.BOM_UTF8: "utf-8", codecs.BOM_UTF16_LE: "utf-16-le", codecs.BOM_UTF16_BE: "utf-16-be"}
_LINE = re.compile(r"[^\r\n]*(?:\r\n|\r|\n)|[^\r\n]+")
_ENDING = re.compile(r"\r\n|\r|\n")
_PAUSED = re.compile(r"""([ \t]*)(["']?paused["']?[ \t]*=[ \t]*)[^#\r\n]*[^#\s]([ \t]*)(#.*)?""", re.S | re.I).match
_START = re.compile(r"""\s*["']?start\b""", re.I).match

_STORE = re.compile(r"""\s*["']?store\b""", re.I).match


def set_paused(file: Path, paused: bool) -> bool:
    """False if the site was so already."""
    try:
        keys = read_toml(file)
        if keys.pop("paused", False) is paused:
            return False
        data = file.read_bytes()
        mark = next((mark for mark in _MARKS if data.startswith(mark)), b"")
        codec = _MARKS.get(mark, "utf-8")
        lines = _LINE.findall(data[len(mark) :].decode(codec))
        text = (
            _first_meaning(keys | {"paused": True}, _paused(lines)) if paused else _first_meaning(keys, _resumed(lines))
        )
        _replace(file.resolve(), mark + text.encode(codec))
    except ValueError as error:
        raise SettingsError(f"{file}: {error}") from None
    except OSError as error:
        raise SettingsError(f"{file} cannot be written: {error.strerror}.") from None
    return True


def _first_meaning(wanted: dict[str, Any], edits: Iterator[str]) -> str:
    """The parser judges each edit, so none lands under a table or inside a list or a string."""
    for text in edits:
        with suppress(tomllib.TOMLDecodeError, KeyError):
            if loads(_ENDING.sub("\n", text)) == wanted:
                return text
    raise ValueError('"paused" cannot be changed here. Edit the file, so that it has one line: paused = true or false')


def _paused(lines: list[str]) -> Iterator[str]:
    for before, found, after in _around_paused(lines):
        yield f"{before}{found[1]}{found[2]}true{found.string[found.start(3) :]}{after}"
    ending = first[0] if lines and (first := _ENDING.search(lines[0])) else "\n"
    start = next((index for index, line in enumerate(lines) if _START(line)), len(lines))
    for index in [*range(start + 1, len(lines) + 1), 0]:
        before, after = "".join(lines[:index]), "".join(lines[index:])
        is_open = before and before[-1] not in "\r\n"
        yield f"{before}{ending}paused = true" if is_open else f"{before}paused = true{ending}{after}"


def _resumed(lines: list[str]) -> Iterator[str]:
    for before, found, after in _around_paused(lines):
        if remark := found[4]:
            yield before + found[1] + remark + after
        elif found.string[-1] in "\r\n":
            yield before + after
        else:
            yield before.removesuffix("\n").removesuffix("\r")


def _around_paused(lines: list[str]) -> Iterator[tuple[str, re.Match[str], str]]:
    for index, line in enumerate(lines):
        if found := _PAUSED(line):
            yield "".join(lines[:index]), found, "".join(lines[index + 1 :])


def _replace(file: Path, data: bytes) -> None:
    descriptor, draft = tempfile.mkstemp(prefix=".", suffix=".draft", dir=file.parent)
    try:
        with os.fdopen(descriptor, "wb") as stream:
            stream.write(data)
            stream.flush()
            os.fsync(descriptor)
        if hasattr(os, "chown"):  # Windows has no such call
            with suppress(OSError):  # only root may give a file away
                os.chown(draft, file.stat().st_uid, file.stat().st_gid)
        shutil.copymode(file, draft)
        Path(draft).replace(file)
    finally:
        Path(draft).unlink(missing_ok=True)


def settings_without_store(file: Path) -> bytes:
    """With `store` as a comment. The parser judges the edit, so that it changes nothing else."""
    written = TomlFile.parse(file, text_of(file))
    if "store" not in written.table:
        return file.read_bytes()
    lines, wanted = written.text.split("\n"), {key: each for key, each in written.table.items() if key != "store"}
    for start in (at for at, line in enumerate(lines) if _STORE(line)):
        for end in range(start + 1, len(lines) + 1):
            text = "\n".join([*lines[:start], *(f"# {line}" for line in lines[start:end]), *lines[end:]])
            with suppress(SettingsError):
                if TomlFile.parse(file, text).table == wanted:
                    return text.encode()
    raise SettingsError(f'{file}: "store" cannot be left out of the copy. Write it on one line: store = "..."')
