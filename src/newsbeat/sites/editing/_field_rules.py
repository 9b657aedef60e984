"""Reads and changes the rules of one field in a site's file."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass
from typing import Any

from newsbeat.extraction import as_rule
from newsbeat.records import Rule
from newsbeat.sites._home import Home, site_name
from newsbeat.sites._site import Site
from newsbeat.sites._site_file import checked_site_file, site_of
from newsbeat.sites.config._rules import rule_for
from newsbeat.sites.config._toml import TomlFile
from newsbeat.sites.editing._toml_document import Document
from newsbeat.sites.editing._toml_values import as_item, as_toml, flags_as_typed
from newsbeat.sites.scripts._script import Script
from newsbeat.text.sanitize import SURROGATE


@dataclass(frozen=True, slots=True)
class Paste:
    """How to make a change by hand."""

    where: str
    toml: str


def rule_from(field: str, keys: Mapping[str, object]) -> Rule | str:
    """A string says what is wrong with it."""
    if broken := [key for key, value in keys.items() if SURROGATE.search(str(value))]:
        return f'"{broken[0]}" holds bytes that are not text.'
    try:
        return as_rule(rule_for(field)(dict(keys)))
    except ValueError as error:
        return re.sub('^"css": ', "", str(error))


class FieldRules:
    """Of one version of a site's file. Raises SettingsError if that does not load. Values are given as TOML."""

    def __init__(self, written: TomlFile, home: Home, script: Script | None = None) -> None:
        self._written, self._checked, self._home = written, checked_site_file(written), home
        self.site: Site = site_of(site_name(written.path), self._checked, home.settings, script, None)

    def own(self, field: str) -> tuple[Rule, ...] | None:
        """None if the file says nothing of the field. The site then has the rules under [defaults]."""
        rules = self._checked.keys.get("fields", {}).get(field)
        return None if rules is None else tuple(map(as_rule, rules))

    def value(self, field: str) -> str | None:
        """As it is spelt, unless it has a header or dotted keys."""
        if self.own(field) is None:
            return None
        if found := Document(self._written.text).find(("fields", field)):
            return flags_as_typed(found[1].value.as_string())
        return as_toml(self._written.table["fields"][field])

    def value_for(self, field: str, rules: Sequence[Rule]) -> str | None:
        """A rule that the file has already keeps its spelling."""
        if not rules and not self._home.settings.keys.get("defaults", {}).get("fields", {}).get(field):
            return None
        had = self._written.table.get("fields", {}).get(field, [])
        spelt = dict(zip(self.own(field) or (), had if isinstance(had, list) else [had], strict=True))
        return as_toml([spelt.get(rule) or _plain(rule) for rule in rules])

    def paste_for(self, field: str, rules: Sequence[Rule]) -> Paste | None:
        """None where the file writes its fields in some other way than as lines under [fields]."""
        line = f"{field} = {self.value_for(field, rules) or '[]'}"
        if "fields" not in self._written.table:
            return Paste("Add this at the end of the file.", f"[fields]\n{line}")
        table = next((each for each in Document(self._written.text).sections if each.keys == ("fields",)), None)
        if table and self.own(field) is None:
            return Paste("Add this on the line after [fields].", line)
        if table and any(pair.keys == ("fields", field) for pair in table.pairs()):
            return Paste(f"Put this in place of the present “{field} = …” under [fields].", line)
        return None


def field_change(field: str, value: str | None) -> dict[tuple[str, ...], object | None]:
    """For `edit_file`."""
    return {("fields", field): None if value is None else as_item(value)}


def _plain(rule: Rule) -> str | dict[str, Any]:
    return rule.css if rule == Rule(rule.css) else {key: value for key, value in asdict(rule).items() if value}
