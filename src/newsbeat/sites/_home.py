"""Finds the home folder and loads what is in it. File names may have any letter case, and the ".txt" of Notepad."""

import os
import re
from collections.abc import Iterable, Mapping
from contextlib import suppress
from functools import cached_property
from pathlib import Path
from typing import Self

from msgspec import Struct, field

from newsbeat._structs import replace
from newsbeat.errors import SettingsError, UsageError
from newsbeat.sites._site import Site
from newsbeat.sites._site_file import SETTINGS_KEYS, CheckedFile, check, checked_site_file, site_of
from newsbeat.sites.config._credentials import read_access
from newsbeat.sites.config._endpoints import (
    DEFAULT_STORE,
    BrokerAddress,
    Channel,
    read_broker,
    read_channels,
    read_store,
)
from newsbeat.sites.config._tags import distinct, tag_key, tags_of_broken
from newsbeat.sites.config._toml import Problem, TomlFile, text_of
from newsbeat.sites.config._values import closest
from newsbeat.sites.scripts._script import checked_script

SETTINGS_NAMES = ("newsbeat.toml", "newsbeat.toml.txt")
FOLDER_NAMES = ("sites",)

_NAME = re.compile(r"(.+?)\.(toml|py)(?:\.\2|\.txt)?", re.I | re.S).fullmatch
# The locks and spare copies of editors, git mergetool and Syncthing.
_EDITOR_FILES = re.compile(r"^[.#~]|_(?:BACKUP|BASE|LOCAL|REMOTE)_\d+\.|\.sync-conflict-")


class SiteFiles(Struct):
    """The names of one site's files. More than one of a kind is a fault."""

    files: list[str] = field(default_factory=list)
    scripts: list[str] = field(default_factory=list)

    def name_clash(self, folder: Path) -> str | None:
        return name_clash(folder, self.files) or name_clash(folder, self.scripts)


def kind_of(name: str) -> str | None:
    """Either "toml" or "py". None for a file that is not read."""
    found = _NAME(name)
    return found[2].lower() if found and not _EDITOR_FILES.search(name) else None


def site_name(file: Path | str) -> str:
    name = file if isinstance(file, str) else file.name
    return found[1] if (found := _NAME(name)) else name


def by_site(names: Iterable[str]) -> dict[str, SiteFiles]:
    """A script that belongs to no site stands under its own name."""
    sites, kinds = dict[str, SiteFiles](), {name: kind_of(name) for name in sorted(names)}
    for name in (name for name, kind in kinds.items() if kind == "toml"):
        sites.setdefault(site_name(name), SiteFiles()).files.append(name)
    by_lower_case = {name.lower(): name for name in sites}
    for name in (name for name, kind in kinds.items() if kind == "py"):
        owner = site_name(name)
        owner = owner if owner in sites else by_lower_case.get(owner.lower(), owner)
        sites.setdefault(owner, SiteFiles()).scripts.append(name)
    return sites


def existing_names(folder: Path, names: tuple[str, ...]) -> list[str]:
    """What the folder holds under any of these names, the usual spelling first."""
    try:
        found = [name for name in os.listdir(folder) if name.lower() in names]  # noqa: PTH208
    except OSError:  # whoever opens the file learns why
        return []
    return sorted(found, key=lambda name: (name != names[0], name))


def name_clash(folder: Path, names: list[str]) -> str | None:
    if len(names) < 2:
        return None
    return f"{folder}: {' and '.join(names)} mean the same. Keep one, and move the other out of this folder."


class Roster(Struct, frozen=True, dict=True):
    """The sites that loaded, and what is wrong with each of the others. Both are by name, and never altered."""

    sites: dict[str, Site]
    broken: dict[str, str]
    broken_tags: dict[str, tuple[str, ...]] = field(default_factory=dict)  # what can still be read of theirs

    @cached_property
    def names(self) -> list[str]:
        return sorted([*self.sites, *self.broken.keys() - self.sites.keys()])

    @cached_property
    def keys(self) -> dict[str, frozenset[str]]:
        """Of the sites that have any."""
        return {name: keys for name, site in self.sites.items() if (keys := site.keys)}

    @cached_property
    def tagged(self) -> dict[str, tuple[str, list[str]]]:
        """By `tag_key`: the tag's first spelling, and the names of its sites."""
        tagged: dict[str, tuple[str, list[str]]] = {}
        for name in self.names:
            for tag in self.tags_of(name):
                tagged.setdefault(tag_key(tag), (tag, []))[1].append(name)
        return tagged

    def tags_of(self, name: str) -> tuple[str, ...]:
        return self.sites[name].tags if name in self.sites else self.broken_tags.get(name, ())


class Home:
    def __init__(self, path: Path, settings: TomlFile | None = None) -> None:
        """Unless they are given, the settings are read once, when they are first needed."""
        self.path, self._given = path, settings
        self._folders, self._settings_files = existing_names(path, FOLDER_NAMES), existing_names(path, SETTINGS_NAMES)
        self.sites_folder = path / (self._folders or FOLDER_NAMES)[0]
        self.settings_file = path / (self._settings_files or SETTINGS_NAMES)[0]

    @classmethod
    def locate(cls, given: str | None, environment: Mapping[str, str] = os.environ) -> Self:
        if not (chosen := given or environment.get("NEWSBEAT_HOME")):
            from platformdirs import user_data_dir

            chosen = user_data_dir("newsbeat", appauthor=False)
        path = Path(chosen).expanduser().absolute()
        if os.path.isfile(path):  # noqa: PTH113 (unlike pathlib, it does not raise in a closed folder)
            raise SettingsError(f"{path} is a file, and the home must be a folder.")
        return cls(path)

    @cached_property
    def _written(self) -> TomlFile:
        file = self.settings_file
        if self._given:
            return self._given
        if os.path.lexists(self.path) and not os.access(self.path, os.X_OK):
            raise SettingsError(f"{self.path} is closed to this user. Change its permissions, or run as its owner.")
        return TomlFile.parse(file, text_of(file) if os.path.lexists(file) else "")

    @cached_property
    def settings(self) -> CheckedFile:
        """Less the keys that are wrong."""
        return CheckedFile(self._written, check(self._written.table, SETTINGS_KEYS, []))

    @property
    def settings_problem(self) -> str | None:
        """What is wrong in the settings. The archive can be read all the same, but nothing should be collected."""
        problems: list[Problem] = []
        check(self._written.table, SETTINGS_KEYS, problems)
        clashes = (name_clash(self.path, self._settings_files), name_clash(self.path, self._folders))
        return "\n".join(filter(None, (*clashes, self._written.explain(problems)))) or None

    def secrets_problem(self, secrets: Mapping[str, str] | None) -> str | None:
        """What the defaults need from the environment, and do not get."""
        problems: list[Problem] = []
        if secrets is not None:
            read_access(self.settings.keys.get("defaults", {}), "", secrets, problems)
        return self._written.explain(Problem(("defaults", *place), text) for place, text in problems) or None

    def channels(self, secrets: Mapping[str, str]) -> tuple[Channel, ...]:
        return read_channels(self.settings.keys.get("alerts", {}).get("notify", ()), secrets)

    @cached_property
    def store_address(self) -> Path | str:
        """An SQLite file, or the address of a MongoDB database, which may hold a password."""
        try:
            return read_store(self._written.table.get("store", DEFAULT_STORE), "store", self.path, os.environ)
        except ValueError as error:
            raise SettingsError(self._written.explain([Problem(("store",), str(error))])) from None

    @property
    def has_broker(self) -> bool:
        return bool(self._written.table.get("broker"))

    @cached_property
    def broker(self) -> BrokerAddress | None:
        if not self.has_broker:
            return None
        try:
            address = read_broker(self._written.table["broker"], os.environ)
            if isinstance(self.store_address, Path):
                raise ValueError(
                    '"broker" cannot be used with an SQLite store, because workers on other machines cannot share its '
                    'file. Set store = "mongodb://host/news" (to move the archive: newsbeat copy), or remove "broker".'
                )
        except ValueError as error:
            raise SettingsError(self._written.explain([Problem(("broker",), str(error))])) from None
        return address

    @property
    def broker_problem(self) -> str | None:
        try:
            _ = self.broker
        except SettingsError as error:
            return str(error)
        return None

    def without_settings(self) -> "Home":
        return Home(self.path, TomlFile.parse(self.settings_file, ""))

    def site_files(self) -> dict[str, Path]:
        return {name: self.sites_folder / each.files[0] for name, each in self.layout().items() if each.files}

    def load_sites(self, secrets: Mapping[str, str] | None = None) -> Roster:
        """`secrets` is the environment. Without it the sites have no access, which only fetching needs."""
        roster, settings = Roster({}, {}), self.settings
        for name, found in self.layout().items():
            try:
                if found.files:
                    roster.sites[name] = self._site(found, settings, secrets)
            except SettingsError as error:
                roster.broken[name] = str(error)
                roster.broken_tags[name] = self.tags_in_files(found.files)
        return roster

    @property
    def default_tags(self) -> tuple[str, ...]:
        """Those of a site that names none."""
        return tuple(self.settings.keys.get("defaults", {}).get("tags", ()))

    def tags_in_files(self, names: list[str]) -> tuple[str, ...]:
        """For a site that does not load."""
        tags: list[str] = []
        for name in names:
            with suppress(OSError):
                tags += tags_of_broken((self.sites_folder / name).read_bytes(), self.default_tags)
        return distinct(tags)

    def site_without_file(self, name: str, secrets: Mapping[str, str] | None = None, origin: str = "") -> Site:
        """One that was only imported. It has the defaults, and no start. Their headers go to `origin`."""
        file = CheckedFile(TomlFile.parse(self.sites_folder / f"{name}.toml", "start = []"), {"start": (f"{origin}/",)})
        return replace(site_of(name, file, self.settings, None, secrets), start=())

    def layout(self) -> dict[str, SiteFiles]:
        return by_site(self.names_in_sites())

    def _site(self, found: SiteFiles, settings: CheckedFile, secrets: Mapping[str, str] | None) -> Site:
        if problem := found.name_clash(self.sites_folder):
            raise SettingsError(problem)
        file, *scripts = map(self.sites_folder.joinpath, found.files + found.scripts)
        checked = checked_site_file(TomlFile.parse(file, text_of(file)))
        script = checked_script(scripts[0], text_of(scripts[0])) if scripts else None
        return site_of(site_name(found.files[0]), checked, settings, script, secrets)

    def names_in_sites(self) -> list[str]:
        try:
            return os.listdir(self.sites_folder)  # noqa: PTH208
        except FileNotFoundError:
            return []
        except OSError as error:
            raise SettingsError(f"{self.sites_folder} cannot be read: {error.strerror}.") from None


def unknown_site(name: str, names: list[str]) -> UsageError:
    near = closest(name, names)
    return UsageError(f'There is no site "{name}". ' + (f'Did you mean "{near}"?' if near else "See: newsbeat status"))
