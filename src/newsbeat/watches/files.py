"""Loads the files in `watches/`, once or as they are edited. Their names are read as those of site files are."""

import os
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from datetime import UTC, datetime
from functools import partial
from pathlib import Path

from newsbeat._clock import Clock
from newsbeat.errors import SettingsError, UsageError
from newsbeat.sites import (
    FilePoller,
    Home,
    by_site,
    closest,
    existing_names,
    kind_of,
    name_clash,
    site_name,
    stamp_of,
    stamps_in,
)
from newsbeat.sites.config import TomlFile, text_of
from newsbeat.watches.watch import Watch
from newsbeat.watches.watch_file import watch_of

_FOLDER_NAMES = ("watches",)
_FEW, _FILES_A_SECOND = 50, 500


@dataclass(frozen=True, slots=True)
class WatchRoster:
    """The watches that loaded, and what is wrong with each file that does not. Both are by name.

    Under `LiveWatches` a name is in both while its last good version is in force.
    """

    watches: dict[str, Watch]
    broken: dict[str, str]
    folder_problem: str | None = None  # then any watch may be missing here, and none should be taken as removed

    @property
    def names(self) -> list[str]:
        return sorted(self.watches.keys() | self.broken.keys())

    @property
    def problems(self) -> list[str]:
        return [*filter(None, [self.folder_problem]), *self.broken.values()]

    def get(self, name: str) -> Watch:
        """Raises UsageError if there is none, and SettingsError if it does not load."""
        if name in self.watches:
            return self.watches[name]
        if problem := self.broken.get(name) or self.folder_problem:
            raise SettingsError(problem)
        raise unknown_watch(name, self.names)


def unknown_watch(name: str, names: Iterable[str]) -> UsageError:
    near = closest(name, names)
    advice = f'Did you mean "{near}"?' if near else "See: newsbeat watch list"
    return UsageError(f'There is no watch "{name}". {advice}')


def watches_folder(home: Home) -> Path:
    return home.path / (existing_names(home.path, _FOLDER_NAMES) or _FOLDER_NAMES)[0]


def watch_files(home: Home) -> dict[str, list[Path]]:
    """By name. More than one file is a fault. Raises SettingsError if the folder cannot be read."""
    folder = watches_folder(home)
    try:
        names = os.listdir(folder)  # noqa: PTH208
    except FileNotFoundError:
        return {}
    except OSError as error:
        raise SettingsError(_unreadable(folder, error)) from None
    return {name: [folder / each for each in files] for name, files in _by_name(names).items()}


def load_watches(home: Home, secrets: Mapping[str, str] | None = None, only: str | None = None) -> WatchRoster:
    """Never raises. `secrets` is the environment, which only what sends needs. With `only`, no other file is read."""
    try:
        found = watch_files(home)
    except SettingsError as error:
        return WatchRoster({}, {}, str(error))
    return roster_of(home, found if only is None or only not in found else {only: found[only]}, {}, secrets or {})


def roster_of(
    home: Home, found: Mapping[str, list[Path]], contents: Mapping[str, bytes], secrets: Mapping[str, str]
) -> WatchRoster:
    """`contents` are those that have been read already, by the watch's name."""
    roster = WatchRoster({}, {}, _folder_clash(home))
    for name, files in found.items():
        try:
            roster.watches[name] = watch_from(files, contents.get(name), secrets)
        except SettingsError as error:
            roster.broken[name] = str(error)
    return roster


def _by_name(names: Iterable[str]) -> dict[str, list[str]]:
    return {name: found.files for name, found in by_site(names).items() if found.files}


def _unreadable(folder: Path, error: OSError) -> str:
    return f"{folder} cannot be read: {error.strerror}."


def _folder_clash(home: Home) -> str | None:
    return name_clash(home.path, existing_names(home.path, _FOLDER_NAMES))


def watch_from(files: list[Path], content: bytes | OSError | None, secrets: Mapping[str, str]) -> Watch:
    """`content` is what reading the first gave, if that has been done. Raises SettingsError."""
    file = files[0]
    if len(files) > 1:
        raise SettingsError(name_clash(file.parent, [each.name for each in files]))
    if not file.name.isprintable():  # it goes into messages and addresses
        raise SettingsError(f"{file}: its name has an invisible character, or is not UTF-8. Rename it.")
    written = TomlFile.parse(file, text_of(file, content))
    try:
        modified = datetime.fromtimestamp(file.stat().st_mtime, UTC)
    except (OSError, OverflowError, ValueError):  # it has just gone, or its time is none that a calendar has
        modified = Clock().now()
    return watch_of(written, modified, secrets)


class LiveWatches:
    """Of each file, the last good version is in force. Nothing here raises: what is wrong is in the roster."""

    def __init__(
        self, home: Home, secrets: Mapping[str, str] | None, clock: Clock | None = None, *, patient: bool = True
    ) -> None:
        """If it is `patient`, a file must be missing or blank for a while, as an editor may be about to write it."""
        self.roster = WatchRoster({}, {})
        self._home, self._secrets, self._clock = home, secrets or {}, clock or Clock()
        self._folder = watches_folder(home)
        self._new_poller = FilePoller if patient else partial(FilePoller, grace=0)
        self._poller = self._new_poller(self._folder)
        self._contents: dict[str, bytes | OSError] = {}
        self._folder_stamp: object = None
        self._refreshed = 0.0
        self.refresh()

    def is_due(self) -> bool:
        """Many files are looked at less often, but at once after newsbeat's own edits, which change the folder."""
        count, waited = len(self._contents), self._clock.monotonic() - self._refreshed
        return count <= _FEW or waited >= count / _FILES_A_SECOND or stamp_of(self._folder) != self._folder_stamp

    def refresh(self) -> list[str]:
        """Takes in what has changed, and says what that was. `roster` is then replaced, and otherwise stays itself."""
        before = self.roster
        if not self._contents and (found := watches_folder(self._home)) != self._folder:
            self._folder, self._poller = found, self._new_poller(found)
        self._folder_stamp, self._refreshed = stamp_of(self._folder), self._clock.monotonic()
        try:
            stamps = stamps_in(self._folder, lambda name: kind_of(name) == "toml")
        except OSError as error:
            if (problem := _unreadable(self._folder, error)) == before.folder_problem:
                return []
            self.roster = WatchRoster(before.watches, before.broken, problem)
            return [f"{problem} The watches stay as they were."]
        changes, clash = self._poller.changes(stamps, self._clock.monotonic()), _folder_clash(self._home)
        if not changes and clash == before.folder_problem:
            return []
        self._contents = {name: held for name, held in (self._contents | changes).items() if held is not None}
        layout, roster = _by_name(self._contents), WatchRoster(dict(before.watches), dict(before.broken), clash)
        said = [self._update(roster, name, layout.get(name, [])) for name in sorted(set(map(site_name, changes)))]
        self.roster = roster
        return list(filter(None, [clash if clash != before.folder_problem else None, *said]))

    def _update(self, roster: WatchRoster, name: str, files: list[str]) -> str | None:
        told, was_in_force = roster.broken.pop(name, None), name in roster.watches
        if not files:
            roster.watches.pop(name, None)
            return f"watch {name}: removed."
        try:
            paths = [self._folder / each for each in files]
            roster.watches[name] = watch_from(paths, self._contents[files[0]], self._secrets)
        except SettingsError as error:
            roster.broken[name] = str(error)
            if str(error) == told:
                return None
            if was_in_force:
                return f"{error}\nThe last good version of the watch {name} stays in force."
            return f"{error}\nThe watch {name} waits until that is mended."
        return f"watch {name}: {'reloaded' if was_in_force else 'added'}."
