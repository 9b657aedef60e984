"""Checks a site's file and the settings against the keys that they may hold, and builds a Site from the two."""

from collections.abc import Callable, Mapping
from functools import lru_cache
from pathlib import Path
from typing import Any

from msgspec import Struct

from newsbeat._structs import replace
from newsbeat.errors import SettingsError
from newsbeat.extraction import Rules
from newsbeat.sites._site import ACCESS_KEYS, DEFAULT_KEYS, SITE_KEYS, Schema, Site
from newsbeat.sites.config import _values as values
from newsbeat.sites.config._credentials import incomplete, read_access, read_accounts, secret
from newsbeat.sites.config._endpoints import host_name, listen_address
from newsbeat.sites.config._rules import LinkRules
from newsbeat.sites.config._secrets import is_secret_header
from newsbeat.sites.config._toml import Place, Problem, TomlFile, holds
from newsbeat.sites.config._values import WrongPartError, closest, list_of
from newsbeat.sites.scripts._script import Script

SETTINGS_KEYS: Schema = {
    "store": secret,
    "broker": secret,
    "defaults": DEFAULT_KEYS,
    "alerts": {"notify": list_of(secret), "after": values.count},
    "web": {"listen": listen_address, "token": secret, "hosts": list_of(host_name)},
}
# What people write for a key, where the spelling alone would not lead to it.
_MEANT = {
    "url": "start", "urls": "start", "address": "start", "date": "published", "content": "body", "text": "body",
    "headline": "title", "byline": "authors", "exclude": "ignore", "include": "articles",
    "interval": "every", "tz": "timezone", "selectors": "fields", "rules": "fields", "crawl_delay": "delay",
    "category": "tags", "categories": "tags", "group": "tags", "groups": "tags", "labels": "tags", "folder": "tags",
}  # fmt: skip


def check(
    table: Mapping[str, Any], schema: Schema, problems: list[Problem], meant: Mapping[str, str] = _MEANT
) -> dict[str, Any]:
    """The table with its values read. Each fault is added to `problems`, so that one run names them all."""
    return _check(table, schema, (), lambda key, here: _advice(key, here, _places(schema, ""), meant), problems)


def _check(
    table: Mapping[str, Any], schema: Schema, at: Place, advise: Callable[[str, Schema], str], problems: list[Problem]
) -> dict[str, Any]:
    checked: dict[str, Any] = {}
    for key, value in table.items():
        rule, place = schema.get(key), (*at, key)
        if rule is None:
            under, advice = f" under [{_dotted(at)}]" if at else "", advise(key, schema)
            problems.append(Problem(place, f'unknown key "{key}"{under}. {advice}'))
        elif not isinstance(rule, Mapping):
            try:
                checked[key] = rule(value)
            except ValueError as error:
                exact = (*place, error.part) if isinstance(error, WrongPartError) else place
                problems.append(Problem(exact, f'"{_dotted(place)}": {error}'))
        elif isinstance(value, dict):
            checked[key] = _check(value, rule, place, advise, problems)
        else:
            advice = f"Write [{_dotted(place)}] on a line of its own, and under it {', '.join(rule)}."
            problems.append(Problem(place, f'"{_dotted(place)}" is a table. {advice}'))
    return checked


def _dotted(place: Place) -> str:
    return ".".join(map(str, place))


def _places(schema: Schema, at: str) -> dict[str, str]:
    """The table in which each key belongs."""
    places = dict.fromkeys(schema, at)
    for key, rule in schema.items():
        if isinstance(rule, Mapping):
            places = _places(rule, f"{at}.{key}".removeprefix(".")) | places
    return places


def _advice(key: str, schema: Schema, places: dict[str, str], others: Mapping[str, str]) -> str:
    meant = key if key in schema else others.get(key, key)
    if key in SITE_KEYS and key not in places and meant not in schema:
        return "It belongs in a site's own file."
    if key == "tags" and "topics" in schema:
        return 'Did you mean "topics"? The tags of the site itself belong at the top of the file, above any [table].'
    near = meant if meant in places else closest(key, schema) or closest(key, places)
    if near is None:
        return f"The keys here are {', '.join(schema)}."
    if near in schema:
        return f'Did you mean "{near}"?'
    where = f"under [{places[near]}]" if places[near] else "at the top of the file, above any [table]"
    return f"It belongs {where}." if near == key else f'Did you mean "{near}"? That belongs {where}.'


class CheckedFile(Struct, frozen=True):
    """A file, and its values as they were read."""

    written: TomlFile
    keys: dict[str, Any]


def checked_site_file(written: TomlFile) -> CheckedFile:
    problems: list[Problem] = []
    keys = check(written.table, SITE_KEYS, problems)
    if not written.table.get("start") and not any('"start"' in problem.text for problem in problems):
        advice = 'Add a line such as: start = ["https://example.org/"]'
        problems.append(Problem(("start",) if "start" in written.table else (), f'"start" is missing. {advice}'))
    if problems := problems + incomplete(written.table):
        raise SettingsError(written.explain(problems))
    return CheckedFile(written, keys)


def site_of(
    name: str, file: CheckedFile, settings: CheckedFile, script: Script | None, secrets: Mapping[str, str] | None
) -> Site:
    """Raises SettingsError if a secret is missing."""
    own, defaults = file.keys, settings.keys.get("defaults", {})
    headers = defaults.get("headers", {})
    if not own.get("default_secrets", True):
        headers = {name: value for name, value in headers.items() if not is_secret_header(name, value)}
    keys = defaults | own
    if "headers" in keys:
        keys["headers"] = headers | own.get("headers", {})
    private = {key: keys.pop(key) for key in ACCESS_KEYS if key in keys}
    if secrets is not None:
        problems: list[Problem] = []
        keys["access"] = read_access(private, keys["start"][0], secrets, problems)
        if accounts := read_accounts(file.written.table, secrets, problems):
            keys["access"] = replace(keys["access"], accounts=accounts)
        if "ca_file" in private:
            folder = (file if "ca_file" in own else settings).written.path.parent
            keys["access"] = replace(keys["access"], ca_file=_authorities(folder, private["ca_file"], problems))
        if problems:
            raise SettingsError("\n".join(_explained(each, file.written, settings.written) for each in problems))
    if after := settings.keys.get("alerts", {}).get("after"):
        keys["alert_after"] = after
    links, fields = (defaults.get(table, {}) | keys.pop(table, {}) for table in ("links", "fields"))
    rules = Rules(fields, keys.pop("timezone", None), keys.pop("date_order", None))
    return Site(name=name, links=LinkRules(**links), rules=rules, script=script, **keys)


def _authorities(folder: Path, name: str, problems: list[Problem]) -> str:
    import ssl

    path = folder / Path(name).expanduser()
    try:
        _check_authorities(path, path.read_bytes() if path.is_file() else None)
    except ssl.SSLError:
        problems.append(Problem(("ca_file",), f'"ca_file": {path} holds no certificate in PEM form.'))
    except (OSError, ValueError):
        problems.append(Problem(("ca_file",), f'"ca_file": {path} is not a file that can be read.'))
    return str(path)


@lru_cache(8)
def _check_authorities(path: Path, _content: bytes | None) -> None:
    """Once for each content, since every site may name the same file."""
    import ssl

    ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT).load_verify_locations(path)


def _explained(problem: Problem, own: TomlFile, settings: TomlFile) -> str:
    if holds(own.table, problem.place):
        return own.explain([problem])
    return settings.explain([Problem(("defaults", *problem.place), problem.text)])
