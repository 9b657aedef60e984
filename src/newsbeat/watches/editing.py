"""Writes and removes the files of watches, and follows a site's new name in them. It touches no store."""

import base64
import os
import re
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from datetime import datetime
from pathlib import Path

from newsbeat._structs import replace
from newsbeat.errors import ConflictError, SettingsError, UsageError
from newsbeat.search.language.parser import parse
from newsbeat.search.language.tree import And, Node, Not, OnSite, Or
from newsbeat.sites import (
    Home,
    create_file,
    free_stem,
    is_usable_name,
    kind_of,
    move_file,
    replace_texts,
    site_name,
)
from newsbeat.sites.config import TomlFile, text_of
from newsbeat.text.sanitize import SURROGATE, as_json
from newsbeat.watches.audit import named_sites
from newsbeat.watches.files import unknown_watch, watch_files, watches_folder
from newsbeat.watches.watch import Watch
from newsbeat.watches.watch_file import SECRET_PREFIX, checked_keys, watch_of

Keys = Mapping[str, str | Sequence[str]]  # as a watch's file holds them

SECRET_KEYS = ("notify", "webhook", "secret")
_LONGEST_NAME = 230  # bytes; a file's name may have 255


def new_secret() -> str:
    return SECRET_PREFIX + base64.b64encode(os.urandom(32)).decode()


def draft_watch(home: Home, name: str, keys: Keys, now: datetime) -> TomlFile:
    """The file of a new watch, checked and not yet written. Raises UsageError."""
    if not is_usable_name(name) or len(os.fsencode(name)) > _LONGEST_NAME:
        raise UsageError(f'"{name}" cannot name a watch. Use up to 100 letters, digits, dots and hyphens.')
    if site_name(f"{name}.toml") != name or site_name(name) != name or not kind_of(f"{name}.toml"):
        raise UsageError(f'"{name}" cannot name a watch: its file would not be read under that name.')
    for other, files in watch_files(home).items():
        if other.casefold() == name.casefold():  # one file, on Windows and macOS
            raise _taken(other, files[0])
    text = "".join(f"{key} = {_as_toml(key, value)}\n" for key, value in keys.items())
    draft = TomlFile.parse(watches_folder(home) / f"{name}.toml", text)
    checked_watch(draft, now, {})
    return draft


def checked_watch(draft: TomlFile, now: datetime, secrets: Mapping[str, str]) -> Watch:
    """Raises UsageError, which names no line, since whoever made the draft has seen none."""
    if problems := checked_keys(draft.table, now)[1]:
        raise UsageError("\n".join(each.text for each in problems))
    return watch_of(draft, now, secrets)


def write_watch(draft: TomlFile) -> None:
    """It appears whole, and never replaces another. Only its owner may read one that says where it sends."""
    if not create_file(draft.path, draft.text, private=any(key in draft.table for key in SECRET_KEYS)):
        raise _taken(site_name(draft.path), draft.path)


def _taken(name: str, file: Path) -> UsageError:
    return UsageError(f'There is a watch "{name}" already. Edit {file}, or remove it: newsbeat watch remove {name}')


def _as_toml(key: str, value: str | Sequence[str]) -> str:
    if not isinstance(value, str):
        return f"[{', '.join(_as_toml(key, each) for each in value)}]"
    if SURROGATE.search(value):
        raise UsageError(f'"{key}" holds bytes that are not text. Check the encoding of your terminal or script.')
    # In single quotes, a phrase or a backslash reads as it was typed. Any JSON string is a TOML string too.
    return f"'{value}'" if re.search(r'["\\]', value) and "'" not in value and value.isprintable() else as_json(value)


def remove_watch(home: Home, name: str) -> list[Path]:
    """Moves its file, whether or not that loads, into `removed/watches/`. Gives where it is now."""
    if name not in (known := watch_files(home)):
        raise unknown_watch(name, known)
    folder = home.path / "removed" / "watches"
    try:
        for each in (folder.parent, folder):
            each.mkdir(mode=0o700, exist_ok=True)
        return [move_file(file, folder / f"{free_stem(folder, name)}.toml") for file in known[name]]
    except OSError as error:
        raise SettingsError(f"The watch {name} cannot be moved to {folder}: {error.strerror or error}.") from None


def follow_rename(home: Home, old: str, new: str) -> list[str]:
    """Puts a site's new name into the watches that name it. Says of each what was done, or is left to the user."""
    try:
        known = watch_files(home)
    except SettingsError as error:
        return [f"{error} Any watch that names the site still has its old name."]
    notes: list[str] = []
    for name, file in ((name, file) for name, files in known.items() for file in files):
        try:
            notes += _follow_in(TomlFile.parse(file, text_of(file)), name, old, new)
        except (SettingsError, ConflictError) as error:
            with suppress(OSError):
                if old.lower().encode() not in file.read_bytes().replace(b"\0", b"").lower():
                    continue
            notes.append(f"{error}\nThe watch {name} may still have the site's old name. Change it there to {new}.")
    return notes


def _follow_in(written: TomlFile, name: str, old: str, new: str) -> Iterator[str]:
    changes = [(key, old, new) for key in ("site", "sites") if old in _texts(written.table.get(key))]
    left = []
    for query in _texts(written.table.get("query")):
        # A name with a dot is a domain too, and the new name would find less than that.
        if "." not in old and (renamed := _with_site_renamed(query, old, new)) != query:
            changes.append(("query", query, query := renamed))
        left += [each for each in named_sites(parse(query).root) if _names(each, old) and not _names(each, new)]
    if changes:
        replace_texts(written.path, changes)
        yield f"The watch {name} has the new name too."
    if left:
        term = f"site:{left[0].name}{'*' * left[0].prefix}"
        finds = "now finds only the stories at that domain" if "." in left[0].name else "no longer finds the site"
        yield f"In the watch {name}, {term} {finds}. To follow the site, write site:{new} in {written.path}"


def _texts(value: object) -> list[str]:
    return [each.strip() for each in (value if isinstance(value, list) else [value]) if isinstance(each, str)]


def _names(term: OnSite, site: str) -> bool:
    return site.casefold().startswith(term.name.casefold()) if term.prefix else site.casefold() == term.name.casefold()


def _with_site_renamed(query: str, old: str, new: str) -> str:
    """The parser judges each edit, so that the same word stays where it is searched for as a word."""
    wanted = _renamed(parse(query).root, old, new)
    for found in reversed(list(re.finditer(rf"(?<![\w.]){re.escape(old)}(?![\w.-])", query, re.I))):
        edited = query[: found.start()] + new + query[found.end() :]
        if _renamed(parse(edited).root, old, new) == wanted:
            query = edited
    return query


def _renamed(node: Node, old: str, new: str) -> Node:
    match node:
        case OnSite(prefix=False) if _names(node, old) or _names(node, new):
            return OnSite(new)
        case And() | Or():
            return replace(node, parts=tuple(_renamed(each, old, new) for each in node.parts))
        case Not():
            return Not(_renamed(node.part, old, new))
    return node
