"""Edits the keys of a TOML file that are asked for: checked first, and never over a change made meanwhile."""

import codecs
import os
import re
import stat
import tempfile
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager, suppress
from copy import deepcopy
from difflib import SequenceMatcher
from hashlib import blake2b
from pathlib import Path
from typing import Any

from tomlkit.exceptions import ParseError

from newsbeat.errors import ConflictError, SettingsError
from newsbeat.sites.config._secrets import secrets_in
from newsbeat.sites.config._toml import Keys, Problem, TomlFile, folded_keys, holds, loads, text_of
from newsbeat.sites.editing._lock import locked
from newsbeat.sites.editing._toml_changes import with_value, without_key
from newsbeat.sites.editing._toml_values import as_toml, is_same, key_as_toml
from newsbeat.text.sanitize import SURROGATE

Changes = Mapping[Keys, object | None]  # None removes the key

_MARKS = {codecs.BOM_UTF8: "utf-8", codecs.BOM_UTF16_LE: "utf-16-le", codecs.BOM_UTF16_BE: "utf-16-be"}
_LINE_END = re.compile(r"\r\n|\r|\n")


def file_version(file: Path) -> str:
    """Changes with its content. Raises SettingsError."""
    return _version(_content(file))


def read_versioned(file: Path) -> tuple[TomlFile, str]:
    """What a form shows, and the version of just that. Raises SettingsError."""
    content = _content(file)
    return TomlFile.parse(file, text_of(file, content)), _version(content)


def edit_file(
    file: Path,
    changes: Changes | Callable[[TomlFile], Changes],
    *,
    version: str | None,
    check: Callable[[TomlFile], object],
    private: bool = False,
) -> str:
    """Gives the new version. Raises ConflictError unless the file has `version`, and SettingsError.

    Changes that depend on what the file says are given as a function: no other edit comes between it and the writing.
    `check` gets the file as it would be, and raises to refuse it. A file that gains a secret, or is to be `private`,
    is closed to other users.
    """

    def decide(text: str) -> tuple[str, bool]:
        before = TomlFile.parse(file, text)
        after = edited(before, changes(before) if callable(changes) else changes)
        check(after)
        return after.text, private or bool(secrets_in(after.text, after.table) - secrets_in(before.text, before.table))

    return rewrite_file(file, decide, version=version)


def rewrite_file(file: Path, decide: Callable[[str], tuple[str, bool]], *, version: str | None) -> str:
    """As `edit_file`, also if it is not TOML. `decide` gives the new text, and whether to close it to other users."""
    with locked(Path(os.path.realpath(file)).parent):
        if version is not None and not os.path.lexists(file):
            raise ConflictError(f"{file.name} was moved or removed meanwhile, so nothing was written.")
        content = _content(file)
        if version not in (None, _version(content)):
            raise _changed_meanwhile(file)
        after, private = decide(before := text_of(file, content))
        if after == before:
            return _version(content)
        _replace(file, content, new := _encoded_like(content, before, after), private=private)
    return _version(new)


def edited(written: TomlFile, changes: Changes) -> TomlFile:
    """The file as it would be. Nothing is written. Raises SettingsError."""
    with suppress(ParseError):
        text, expected = _changed(written, changes)
        with suppress(SettingsError):
            result = TomlFile.parse(written.path, text)
            if is_same(_less_empty(result.table), _less_empty(expected)):
                return result
    names = ", ".join(f'"{".".join(keys)}"' for keys in changes)
    raise SettingsError(f"{written.path}: {names} cannot be changed as it is written there. Edit the file itself.")


def _changed(written: TomlFile, changes: Changes) -> tuple[str, dict[str, Any]]:
    """The new text, and what it should say."""
    text, expected = written.text, deepcopy(written.table)
    # Removals come last, or a table that is only empty for a moment would lose its place.
    for given, value in sorted(changes.items(), key=lambda change: change[1] is None):
        keys = folded_keys(given)
        if value is None:
            if holds(expected, keys):
                del _table_for(keys, expected, written)[keys[-1]]
                text = without_key(text, keys)
            continue
        if SURROGATE.search(line := f"{'.'.join(map(key_as_toml, keys))} = {as_toml(value)}"):
            raise SettingsError(f'{written.path}: "{keys[0]}" holds bytes that are not text.')
        table, new = _table_for(keys, expected, written), _table_for(keys, loads(line), written)[keys[-1]]
        if not is_same(table.get(keys[-1]), new):
            table[keys[-1]], text = new, with_value(text, keys, value)
    return text, expected


def _table_for(keys: Keys, table: dict[str, Any], written: TomlFile) -> dict[str, Any]:
    for depth, key in enumerate(keys[:-1], 1):
        if not isinstance(table := table.setdefault(key, {}), dict):
            problem = Problem(keys[:depth], f'"{".".join(keys[:depth])}" is not a table, so it cannot hold keys.')
            raise SettingsError(written.explain([problem]))
    return table


def _less_empty(table: dict[str, Any]) -> dict[str, Any]:
    inner = {key: _less_empty(value) if isinstance(value, dict) else value for key, value in table.items()}
    return {key: value for key, value in inner.items() if value != {}}


def _content(file: Path) -> bytes:
    try:
        return file.read_bytes()
    except OSError as error:
        raise SettingsError(f"{file}: it cannot be read: {error.strerror}.") from None


def _version(content: bytes) -> str:
    return blake2b(content, digest_size=8).hexdigest()


def _changed_meanwhile(file: Path) -> ConflictError:
    return ConflictError(f"{file.name} was changed meanwhile, so nothing was written. Look at it again, and repeat.")


def _encoded_like(original: bytes, before: str, after: str) -> bytes:
    """With the original's byte order mark and encoding. A line that stays keeps its end, and others get the first."""
    mark = next((mark for mark in _MARKS if original.startswith(mark)), b"")
    codec, lines = _MARKS.get(mark, "utf-8"), after.split("\n")
    had = _LINE_END.findall(original.decode(codec))
    ends = [had[0] if had else "\n"] * (len(lines) - 1)
    if len(set(had)) > 1:
        for old, new, size in SequenceMatcher(None, before.split("\n")[:-1], lines[:-1]).get_matching_blocks():
            ends[new : new + size] = had[old : old + size]
    return mark + "".join(line + end for line, end in zip(lines, [*ends, ""], strict=True)).encode(codec)


def _replace(file: Path, content: bytes, new: bytes, *, private: bool) -> None:
    """If it still has `content`. Raises ConflictError or SettingsError."""
    real = Path(os.path.realpath(file))
    try:
        with _draft_of(real, new, private=private) as draft:
            if not real.exists() or real.read_bytes() != content:  # a text editor knows nothing of the lock
                raise _changed_meanwhile(file)
            draft.replace(real)
    except OSError as error:
        raise SettingsError(f"{file} cannot be written: {error.strerror}.") from None


@contextmanager
def _draft_of(file: Path, content: bytes, *, private: bool) -> Iterator[Path]:
    """Beside the file, with its owner and its mode."""
    descriptor, name = tempfile.mkstemp(prefix=".", suffix=".draft", dir=file.parent)
    try:
        with os.fdopen(descriptor, "wb") as stream:
            stream.write(content)
            stream.flush()
            os.fsync(descriptor)
        facts = file.stat()
        if hasattr(os, "chown"):  # Windows has no such call
            with suppress(OSError):  # only root may give a file away
                os.chown(name, facts.st_uid, facts.st_gid)
        Path(name).chmod(stat.S_IMODE(facts.st_mode) & (0o700 if private else 0o7777))
        yield Path(name)
    finally:
        Path(name).unlink(missing_ok=True)
