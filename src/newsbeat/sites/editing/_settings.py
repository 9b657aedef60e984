"""The settings of a site that may be shown and changed from afar. None names a file or reads the environment."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any, cast

from newsbeat.errors import UsageError
from newsbeat.sites._home import Home
from newsbeat.sites._site import SITE_KEYS
from newsbeat.sites._site_file import checked_site_file
from newsbeat.sites.config._tags import tag_key, tag_list
from newsbeat.sites.config._toml import Keys, TomlFile, holds
from newsbeat.sites.editing._edit_file import Changes, edit_file, read_versioned
from newsbeat.sites.editing._starts import credentials_host, new_starts, shown_starts
from newsbeat.text.sanitize import SURROGATE
from newsbeat.urls.addresses import redact
from newsbeat.urls.redaction import redacted

_LISTS = ("start", "tags", "links.articles", "links.follow", "links.ignore")
_SINGLES = ("every", "delay", "browser", "timeout", "max_size", "max_age", "timezone", "date_order", "repair")
_MOST_ITEMS, _LONGEST = 500, 2000  # in a list; characters

SettingValue = str | int | float | list[str]


class WrongSettingsError(UsageError):
    def __init__(self, problems: dict[str, str]) -> None:
        super().__init__("\n".join(f'"{name}": {text}' for name, text in problems.items()))
        self.problems = problems


@dataclass(frozen=True, slots=True)
class SiteSettings:
    """By name, such as "delay" or "links.ignore". Values are as they are written, less keys and passwords."""

    version: str
    own: dict[str, SettingValue]
    inherited: dict[str, SettingValue]  # from [defaults], whether or not the site has its own


def read_settings(home: Home, file: Path) -> SiteSettings:
    """Also of a file with wrong values, so that they can be mended. Raises SettingsError unless it is TOML."""
    written, version = read_versioned(file)
    own = _values_in(written.table) | {"start": shown_starts(written.table)}
    return SiteSettings(version, own, _values_in(_defaults(home)))


def change_settings(
    home: Home, file: Path, values: Mapping[str, SettingValue | None], version: str | None
) -> str | None:
    """None takes a setting out of the file. Raises WrongSettingsError, ConflictError or SettingsError.

    A site's secrets go to the host of its first address. If that changes they are tied to the old one, which is given.
    """
    tied_to: list[str] = []

    def decide(written: TomlFile) -> Changes:
        changes, problems = dict[Keys, object](), dict[str, str]()
        for name, value in values.items():
            try:
                changes[_keys_of(name)] = new = _to_write(name, value, written)
                if name == "start" and (host := credentials_host(written.table, _defaults(home), new)):
                    tied_to.append(host)
                    changes["credentials_for",] = [host]
            except ValueError as error:
                problems[name] = redacted(str(error))
        if problems:
            raise WrongSettingsError(problems)
        return changes

    edit_file(file, decide, version=version, check=checked_site_file)
    return next(iter(tied_to), None)


def _keys_of(name: str) -> Keys:
    return tuple(name.split("."))


def _at(table: Mapping[str, Any], name: str) -> Any:
    value: Any = table
    for key in _keys_of(name):
        value = value[key]
    return value


def _as_list(value: object) -> list[Any]:
    return value if isinstance(value, list) else [value]


def _defaults(home: Home) -> Mapping[str, Any]:
    return found if isinstance(found := home.settings.written.table.get("defaults"), dict) else {}


def _values_in(table: Mapping[str, Any]) -> dict[str, SettingValue]:
    values: dict[str, SettingValue] = {}
    for name in (name for name in (*_LISTS, *_SINGLES) if name != "start" and holds(table, _keys_of(name))):
        value = _at(table, name)
        if name in _LISTS:
            values[name] = [_shown(each) for each in _as_list(value)]
        else:
            values[name] = value if type(value) in (int, float) and abs(value) < 2**53 else _shown(value)
    return values


def _shown(value: object) -> str:
    """A value of the wrong kind may hold anything."""
    return redacted(value) if isinstance(value, str) else redacted(redact(str(value)))


def _to_write(name: str, value: SettingValue | None, written: TomlFile) -> Any:
    """Raises ValueError."""
    if name not in (*_LISTS, *_SINGLES):
        raise ValueError("it can be changed only in the site's file.")
    items = [] if value is None else _as_list(value)
    if len(items) > _MOST_ITEMS or any(len(str(each)) > _LONGEST for each in items):
        raise ValueError(f"it may have up to {_MOST_ITEMS} values, of {_LONGEST:,} characters each.")
    if any(SURROGATE.search(str(each)) for each in items):
        raise ValueError("it holds bytes that are not text.")
    if name == "start":
        return new_starts(written.table, items)
    if value is None:
        return None
    had = _as_list(_at(written.table, name)) if holds(written.table, _keys_of(name)) else []
    if name == "tags":  # one that stays keeps its spelling, and so its comment
        spelt = {tag_key(each): each for each in had if isinstance(each, str)}
        return [spelt.get(tag_key(tag), tag) for tag in tag_list(value)]
    if name in _LISTS:
        unmasked = {_shown(each).strip(): each for each in had}
        value = [unmasked.get(each, each) for each in items]
    cast(Callable[[object], object], _at(SITE_KEYS, name))(value)
    return value
