"""Finds the lines that keep a site's file from loading, and turns them into comments. Nothing is deleted."""

import re
import tomllib
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from newsbeat.errors import ConflictError, SettingsError
from newsbeat.sites._site import ACCESS_KEYS, SITE_KEYS
from newsbeat.sites._site_file import check, checked_site_file
from newsbeat.sites.config._toml import Keys, Problem, TomlFile, loads, text_of
from newsbeat.sites.config._values import closest
from newsbeat.sites.editing._edit_file import file_version, rewrite_file

_MOST_LINES, _MOST_CHARACTERS = 300, 30_000  # the beginning of the file is parsed anew for each line
# Without one of these, a key would no longer be hidden, a secret might go to another host, or a proxy be passed by.
_NEEDED = ("start", "default_secrets", *ACCESS_KEYS)
_FIRST_WORD = re.compile(r"\W*([\w-]*)")


@dataclass(frozen=True, slots=True)
class FaultyLines:
    version: str
    numbers: list[int]  # empty if the file loads, or if comments would not mend it. Their text may hold a secret.


@dataclass(slots=True)
class _Statement:
    """A table's header, or a key with its value."""

    lines: range
    keys: Keys
    is_header: bool
    is_faulty: bool


def faulty_lines(file: Path) -> FaultyLines:
    """Raises SettingsError if it cannot be read as text."""
    version = file_version(file)  # first, so that an edit in between makes it stale
    return FaultyLines(version, _numbers_in(file, text_of(file)))


def comment_out_faults(file: Path, version: str | None) -> list[int]:
    """Gives the numbers of the lines. Raises ConflictError or SettingsError."""
    numbers: list[int] = []

    def decide(text: str) -> tuple[str, bool]:
        numbers.extend(_numbers_in(file, text))
        if not numbers:
            raise ConflictError(f"{file.name} has no fault that is mended by turning lines into comments.")
        return _commented(text, numbers), False

    rewrite_file(file, decide, version=version)
    return numbers


def _numbers_in(file: Path, text: str) -> list[int]:
    if len(lines := text.split("\n")) > _MOST_LINES or len(text) > _MOST_CHARACTERS:
        return []
    statements = list(_statements(lines))
    with suppress(SettingsError):
        problems: list[Problem] = []
        check(TomlFile.parse(file, _commented(text, _numbers(statements, lines))).table, SITE_KEYS, problems)
        for each in statements:
            each.is_faulty |= any(_is_at(each, problem) for problem in problems)
        checked_site_file(TomlFile.parse(file, _commented(text, numbers := _numbers(statements, lines))))
        if not any(each.is_faulty and _is_needed(each, lines) for each in statements):
            return numbers
    return []


def _statements(lines: list[str]) -> Iterator[_Statement]:
    """Those that are not TOML where they stand are faulty."""
    kept, table, is_stray, at = list[str](), Keys(), False, 0
    while at < len(lines):
        if not (first := lines[at].strip()) or first.startswith("#"):
            at += 1
            continue
        end, is_header = _end_of(lines, at), first.startswith("[")
        own = lines[at:end]
        is_sound, keys = _keys_in([*kept, *own]) is not None, _keys_in(own) or ()
        if is_header:
            # Under a faulty header, keys would fall into the table above. That is right only if it is the same one.
            is_stray = not is_sound and (not keys or keys != table)
            table = keys if is_sound else table
        kept += own * (is_sound and not is_stray)
        yield _Statement(range(at, end), keys if is_header else table + keys, is_header, is_stray or not is_sound)
        at = end


def _end_of(lines: list[str], at: int) -> int:
    """A statement that never ends is taken to be one line."""
    for end in range(at + 1, len(lines) + 1):
        try:
            loads("\n".join(lines[at:end]) + "\n")
        except (tomllib.TOMLDecodeError, KeyError, RecursionError) as error:
            if not str(error).endswith("(at end of document)"):
                break
        else:
            return end
    return at + 1


def _keys_in(lines: list[str]) -> Keys | None:
    """As far as they do not branch. None unless the lines are TOML."""
    try:
        value, keys = loads("\n".join(lines)), Keys()
    except (tomllib.TOMLDecodeError, KeyError, RecursionError):
        return None
    while isinstance(value, dict) and len(value) == 1:
        ((key, value),) = value.items()
        keys += (key,)
    return keys


def _is_at(statement: _Statement, problem: Problem) -> bool:
    keys, place = statement.keys, problem.place
    return keys[: len(place)] == place or (not statement.is_header and place[: len(keys)] == keys)


def _is_needed(statement: _Statement, lines: list[str]) -> bool:
    words = [*statement.keys[:1], *_FIRST_WORD.findall(lines[statement.lines[0]].lower())[:1]]
    return any(word in _NEEDED or (word not in SITE_KEYS and closest(word, _NEEDED)) for word in words)


def _numbers(statements: list[_Statement], lines: list[str]) -> list[int]:
    return [at + 1 for each in statements if each.is_faulty for at in each.lines if lines[at].strip()]


def _commented(text: str, numbers: list[int]) -> str:
    return "\n".join("# " * (number in numbers) + line for number, line in enumerate(text.split("\n"), 1))
