"""A site's settings as the texts of a form, and those texts as changes."""

import re
import tomllib
from collections.abc import Mapping
from contextlib import suppress

from newsbeat.sites import SettingValue, SiteSettings, WrongSettingsError

LISTS = ("start", "tags", "links.articles", "links.follow", "links.ignore")
CHOICES = {
    "browser": {"auto": "When a page needs it", "always": "For every page", "never": "Never"},
    "date_order": {"DMY": "Day, month, year", "MDY": "Month, day, year", "YMD": "Year, month, day"},
    "repair": {"auto": "Learn new rules", "off": "Only alert"},
}
# What holds where [defaults] is silent too.
USUAL = {
    "every": "adaptive", "delay": "1", "browser": "auto", "max_age": "7d", "timeout": "30", "max_size": "10MB",
    "timezone": "", "date_order": "", "repair": "auto",
}  # fmt: skip
NAMES = (*LISTS[:2], *USUAL, *LISTS[2:])  # in the order of the page

# In a file these would be seconds or bytes, which hardly anyone who types "10" here means.
_UNITS = {"every": "{0}m for minutes, or {0}h", "max_age": "{0}d for days, or {0}h", "max_size": "{0}MB"}
_NUMBER = re.compile(r"\d{1,15}(\.\d{1,9})?", re.ASCII).fullmatch
_AS_IN_A_FILE = re.compile(r"""(?:\w+\s*=\s*)?(\[\s*["'].*\]|["'].*["']),?""").fullmatch


def texts_of(settings: SiteSettings) -> dict[str, str]:
    """A list that is inherited is shown, to be added to. A single value that is inherited is left blank."""
    lists = {name: settings.own.get(name, settings.inherited.get(name, [])) for name in LISTS}
    return {name: as_text(name, value) for name, value in (dict.fromkeys(USUAL, "") | settings.own | lists).items()}


def as_text(name: str, value: SettingValue) -> str:
    if isinstance(value, list):
        return (", " if name == "tags" else "\n").join(value)
    return next((each for each in CHOICES.get(name, ()) if each.lower() == str(value).strip().lower()), str(value))


def edited_texts(form: Mapping[str, str], present: Mapping[str, str]) -> dict[str, str]:
    """Those that differ from what the form was filled with, which the file may no longer say."""
    filled = {name: form.get(f"was.{name}", present[name]) for name in NAMES if name in form}
    return {name: form[name] for name, text in filled.items() if lines_of(form[name]) != lines_of(text)}


def values_of(texts: Mapping[str, str], settings: SiteSettings) -> dict[str, SettingValue | None]:
    """None for what is left to the defaults. Raises WrongSettingsError."""
    values: dict[str, SettingValue | None] = {}
    for name, text in ((name, text.strip()) for name, text in texts.items()):
        if name in LISTS:
            is_inherited = lines_of(text) == lines_of(as_text(name, settings.inherited.get(name, [])))
            values[name] = None if is_inherited else _items_in(name, text)
        elif number := _NUMBER(text):
            if name in _UNITS:
                raise WrongSettingsError({name: f"give it a unit, such as {_UNITS[name].format(text)}."})
            values[name] = float(text) if number[1] else int(text)
        else:
            values[name] = text or None
    return values


def _items_in(name: str, text: str) -> list[str]:
    """A line may be pasted as the advice or the docs write it. As a pattern, that would quietly match nothing."""
    items: list[str] = []
    for line in lines_of(text):
        values = [line]
        if found := _AS_IN_A_FILE(line):
            with suppress(tomllib.TOMLDecodeError, RecursionError):
                read = tomllib.loads(f"value = {found[1]}")["value"]
                values = list(map(str, read)) if isinstance(read, list) else [read]
        items += values
    return items if name == "start" else list(dict.fromkeys(items))  # two addresses may differ in a hidden key alone


def lines_of(text: str) -> list[str]:
    return [line for each in re.split(r"[\r\n]", text) if (line := each.strip())]
