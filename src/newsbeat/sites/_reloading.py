"""Polls the home folder and reloads what was edited. Of each file, the last good version is in force."""

import os
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping
from contextlib import suppress
from math import inf
from pathlib import Path
from threading import Lock

from msgspec import Struct, field

from newsbeat._clock import Clock
from newsbeat.errors import SettingsError
from newsbeat.sites._home import SETTINGS_NAMES, Home, Roster, SiteFiles, by_site, existing_names, kind_of
from newsbeat.sites._site import Site
from newsbeat.sites._site_file import CheckedFile, checked_site_file, site_of
from newsbeat.sites.config._endpoints import Channel
from newsbeat.sites.config._toml import TomlFile, text_of
from newsbeat.sites.scripts._script import Script, checked_script

Stamp = tuple[int, ...]
Content = bytes | OSError | None  # None: the file is gone

GRACE = 5.0  # seconds for which a file may be missing or blank before that is believed
_TICK = 2.0  # seconds; the coarsest file times, those of FAT


class _SiteVersions(Struct):
    """What is known under one site's name."""

    path: Path | None = None  # of the site's file; None while there is only a script
    newest: CheckedFile | None = None  # the last version of that file that passed its checks
    in_force: CheckedFile | None = None  # differs from `newest` if that needs a secret that is not set
    script: Script | None = None
    site: Site | None = None
    faults: dict[str, str] = field(default_factory=dict)  # by "file", "script", "name clash" and "secrets"


class LiveHome:
    """Raises SettingsError if the settings are broken at first. Sites that are broken at first are in the roster."""

    def __init__(self, home: Home, secrets: Mapping[str, str] | None, clock: Clock | None = None) -> None:
        self.home, self.roster = home, Roster({}, {})
        self.site_problems: dict[str, str] = {}  # by name, also of sites whose last good version is in force
        self.settings_problem: str | None = None
        self._settings_fault: str | None = None
        self.secrets, self._clock = secrets, clock or Clock()
        self._settings_poller, self._sites_poller = FilePoller(home.path), FilePoller(home.sites_folder)
        self._folder, self._refreshing = home.sites_folder, Lock()
        self._parts: dict[str, _SiteVersions] = {}
        self._contents: dict[str, Content] = {}
        self._layout: dict[str, SiteFiles] = {}
        self._folder_fault: str | None = None
        self._store, self._broker = home.store_address, home.broker
        self._settings: dict[str, Content] = {}
        self._settings_changed()
        self._take_settings()
        self._refresh_sites(rebuild=False)
        if self._folder_fault:
            raise SettingsError(self._folder_fault)

    @property
    def channels(self) -> tuple[Channel, ...]:
        return self.home.channels(self.secrets or {})

    def file_of(self, name: str) -> Path | None:
        """The site's file as it was last seen, without a look at the folder."""
        return parts.path if (parts := self._parts.get(name)) else None

    def refresh(self, gone: Collection[str] = ()) -> list[str]:
        """Takes in what has changed, and says what that was. `home` and `roster` are replaced, never altered.

        Any thread may call it. `gone` names sites whose files were taken away on purpose, and get no grace.
        """
        with self._refreshing:
            for found in filter(None, map(self._layout.get, gone)):
                self._sites_poller.expect_gone(found.files + found.scripts)
            before = _for_every_site(self.home)
            messages = self._refresh_settings()
            messages += self._refresh_sites(rebuild=_for_every_site(self.home) != before)
            self.settings_problem = self._settings_fault or self._folder_fault
        return messages

    def _settings_changed(self) -> bool:
        stamps = {name: stamp_of(self.home.path / name) for name in existing_names(self.home.path, SETTINGS_NAMES)}
        changes = self._settings_poller.changes(stamps, self._clock.monotonic())
        self._settings = _updated(self._settings, changes)
        return bool(changes)

    def _refresh_settings(self) -> list[str]:
        file, store, broker = self.home.settings_file, self._store, self._broker
        if not self._settings_changed():
            return []
        try:
            self._take_settings()
        except SettingsError as error:
            self._settings_fault = str(error)
            return [f"{error}\nThe last good settings stay in force."]
        self._settings_fault = None
        if self._store not in (store, self.home.store_address):
            return [f'{file}: reloaded, but the change of "store" needs a restart.']
        if self._broker not in (broker, self.home.broker):
            return [f'{file}: reloaded, but the change of "broker" needs a restart.']
        return [f"{file}: reloaded."]

    def _take_settings(self) -> None:
        name, content = next(reversed(self._settings.items()), (SETTINGS_NAMES[0], None))
        file = self.home.path / name
        fresh = Home(self.home.path, TomlFile.parse(file, text_of(file, content or b"")))
        if problem := fresh.settings_problem or fresh.secrets_problem(self.secrets):
            raise SettingsError(problem)
        self._broker, fresh.broker = fresh.broker, self.home.broker
        self._store, fresh.store_address = fresh.store_address, self.home.store_address
        self.home = fresh

    def _refresh_sites(self, *, rebuild: bool) -> list[str]:
        changes, messages = self._site_changes()
        before = self._layout
        if changes:
            self._contents = _updated(self._contents, changes)
            self._layout = by_site(self._contents)
        for name in sorted(before.keys() | self._layout.keys()) if changes or rebuild else ():
            old, new = (layout.get(name, SiteFiles()) for layout in (before, self._layout))
            if (files := self._changed_files(old, new, changes)) or rebuild:
                messages += self._update(name, files, new.name_clash(self._folder))
        if changes or rebuild:
            roster = _roster(self._parts)
            roster.broken_tags.update(
                (name, self.home.tags_in_files(self._layout[name].files)) for name in roster.broken
            )
            _ = roster.names, roster.keys, roster.tagged  # now, so that no page waits for them
            self.roster = roster
            faulty = {name: parts for name, parts in self._parts.items() if parts.path and parts.faults}
            self.site_problems = {name: "\n".join(parts.faults.values()) for name, parts in faulty.items()}
        return messages

    def _changed_files(self, old: SiteFiles, new: SiteFiles, changes: dict[str, Content]) -> dict[str, Content]:
        """Of each kind, what its first file holds if that is news. None for the last one, once it is gone."""
        files: dict[str, Content] = {}
        for had, has in ((old.files, new.files), (old.scripts, new.scripts)):
            if (had or has) and (old != new or changes.keys() & has):
                files |= {has[0]: self._contents[has[0]]} if has else {had[0]: None}
        return files

    def _site_changes(self) -> tuple[dict[str, Content], list[str]]:
        if not self._contents and (found := Home(self.home.path).sites_folder) != self._folder:
            self._folder, self._sites_poller = found, FilePoller(found)
        folder, told = self._folder, self._folder_fault
        try:
            stamps = stamps_in(folder, lambda name: bool(kind_of(name)))
        except OSError as error:
            self._folder_fault = fault = f"{folder} cannot be read: {error.strerror}."
            return {}, [] if fault == told else [f"{fault} The sites stay as they were."]
        self._folder_fault = None
        return self._sites_poller.changes(stamps, self._clock.monotonic()), []

    def _update(self, name: str, files: dict[str, Content], name_clash: str | None) -> list[str]:
        parts = self._parts.setdefault(name, _SiteVersions())
        listed, site, faults = parts.path is not None, parts.site, dict(parts.faults)
        parts.faults.pop("name clash", None)
        for file, content in files.items():
            if not name_clash:
                _take(parts, self._folder / file, content)
            elif kind_of(file) == "toml":
                parts.path = None if content is None else self._folder / file
        parts.faults |= {"name clash": name_clash} if name_clash else {}
        if parts.path is None:
            if parts.script is None and not parts.faults:
                del self._parts[name]
            return [f"{name}: removed. Its articles are kept."] if listed else []
        self._build(name, parts)
        told = faults if listed else {}
        outcome = f"The last good version of {name} stays in force." if site else f"{name} waits until that is mended."
        messages = [f"{fault}\n{outcome}" for kind, fault in parts.faults.items() if fault != told.get(kind)]
        if parts.site and not site:
            messages.append(f"{name}: added.")
        elif site and ((files and parts.site is not site) or faults.keys() - parts.faults.keys()):
            messages.append(f"{name}: reloaded.")
        return messages

    def _build(self, name: str, parts: _SiteVersions) -> None:
        parts.faults.pop("secrets", None)
        if parts.site is None and parts.faults:
            return
        for file in filter(None, (parts.newest, parts.in_force)):
            try:
                site = site_of(name, file, self.home.settings, parts.script, self.secrets)
            except SettingsError as error:
                parts.faults.setdefault("secrets", str(error))
            else:
                parts.in_force, parts.site = file, parts.site if site == parts.site else site
                return


def _updated(contents: dict[str, Content], changes: dict[str, Content]) -> dict[str, Content]:
    return {name: content for name, content in (contents | changes).items() if content is not None}


def _for_every_site(home: Home) -> object:
    return home.settings.keys.get("defaults"), home.settings.keys.get("alerts", {}).get("after")


def _take(parts: _SiteVersions, path: Path, content: Content) -> None:
    kind = "script" if kind_of(path.name) == "py" else "file"
    try:
        if kind == "script":
            parts.script = checked_script(path, text_of(path, content or b""))
        elif content is not None:
            parts.path = path
            parts.newest = checked_site_file(TomlFile.parse(path, text_of(path, content)))
        else:
            parts.path = parts.newest = parts.in_force = parts.site = None
            parts.faults.pop("secrets", None)
    except SettingsError as error:
        parts.faults[kind] = str(error)
    else:
        parts.faults.pop(kind, None)


def _roster(known: dict[str, _SiteVersions]) -> Roster:
    roster = Roster({}, {})
    for name in sorted(known):
        if (parts := known[name]).site:
            roster.sites[name] = parts.site
        elif parts.path:
            roster.broken[name] = "\n".join(parts.faults.values())
    return roster


def stamp_of(path: Path | str) -> Stamp:
    try:
        status = os.stat(path)  # noqa: PTH116 (a Path for each of 100,000 files is slow)
    except OSError as error:
        return (error.errno or 0,)
    return status.st_mtime_ns, status.st_ctime_ns, status.st_size, status.st_ino


def stamps_in(folder: Path, wanted: Callable[[str], bool]) -> dict[str, Stamp]:
    """Raises OSError for a folder that is there and cannot be read."""
    # On Windows an entry's own stat() is the folder's copy, which lags behind the file.
    with suppress(FileNotFoundError), os.scandir(folder) as entries:
        return {entry.name: stamp_of(entry.path) for entry in entries if wanted(entry.name)}
    return {}


class FilePoller:
    """Tells which files have changed. Unlike file events, this works on any file system."""

    def __init__(self, folder: Path, grace: float = GRACE) -> None:
        self._folder, self._grace, self._first = folder, grace, True
        self._stamps: Mapping[str, Stamp] = {}
        self._told: dict[str, bytes | int | None] = {}
        # A second edit within one tick of the file times leaves the stamp as it was, so these are read every time.
        self._unsettled_until: dict[str, float] = {}
        self._blank_since: dict[str, float] = {}

    def changes(self, stamps: Mapping[str, Stamp], now: float) -> dict[str, Content]:
        """What the files hold that differ from the last time. `now` is a monotonic time."""
        if stamps != self._stamps:
            moved = {name for name, _ in stamps.items() ^ self._stamps.items()}
            self._unsettled_until |= dict.fromkeys(moved, now + _TICK)
        self._stamps = stamps
        changes, self._first = dict(self._read_unsettled(now)), False
        return changes

    def expect_gone(self, names: Iterable[str]) -> None:
        self._blank_since |= dict.fromkeys(names, -inf)

    def _read_unsettled(self, now: float) -> Iterator[tuple[str, Content]]:
        for name, until in list(self._unsettled_until.items()):
            content = self._read(name)
            if _is_blank(content) and not self._first and now - self._blank_since.setdefault(name, now) < self._grace:
                continue
            self._blank_since.pop(name, None)
            # A failure to read may pass with no change of the stamp.
            if now >= until and not isinstance(content, OSError):
                del self._unsettled_until[name]
            if (summary := content.errno if isinstance(content, OSError) else content) != self._told.get(name):
                self._told[name] = summary
                yield name, content
            if content is None:
                self._told.pop(name, None)

    def _read(self, name: str) -> Content:
        try:
            return (self._folder / name).read_bytes() if name in self._stamps else None
        except OSError as error:
            return error.with_traceback(None)


def _is_blank(content: Content) -> bool:
    if isinstance(content, bytes):
        return not content.strip()
    return content is None or isinstance(content, FileNotFoundError)
