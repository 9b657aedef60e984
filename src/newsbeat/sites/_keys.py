"""The keys that files may hold, and the checking of a whole file against them."""

from collections.abc import Callable, Mapping
from typing import Any

from newsbeat.extraction import DATE_ORDERS, RULE_FIELDS
from newsbeat.sites import _values as values
from newsbeat.sites._access import named_secrets, secret, secrets
from newsbeat.sites._cron import schedule
from newsbeat.sites._field_rules import rule_for
from newsbeat.sites._lines import Place
from newsbeat.sites._listening import host_name, listen_address
from newsbeat.sites._toml import Problem
from newsbeat.sites._values import WrongPartError, closest, list_of, one_of

Schema = Mapping[str, "Callable[[object], object] | Schema"]

DEFAULTS: Schema = {
    "delay": values.duration,
    "timeout": values.positive_duration,
    "max_size": values.size,
    "max_header": values.size,
    "max_redirects": values.count,
    "max_age": values.positive_duration,
    "max_requests": values.count,
    "max_time": values.positive_duration,
    "script_timeout": values.positive_duration,
    "user_agent": values.header_text,
    "proxy": secret,
    "ca_file": values.text,
    "headers": named_secrets,
    "timezone": values.zone,
    "date_order": one_of(*DATE_ORDERS),
    "every": schedule,
    "min_every": values.positive_duration,
    "max_every": values.positive_duration,
    "recheck": list_of(values.positive_duration),
    "repair": one_of("auto", "off"),
    "links": dict.fromkeys(("articles", "follow", "ignore"), list_of(values.pattern)),
    "fields": {name: list_of(rule_for(name)) for name in RULE_FIELDS},
}
# What lets one site in is not for [defaults], from where it would go to every site.
SITE: Schema = {
    "start": list_of(values.address),
    **DEFAULTS,
    "paused": values.flag,
    "cookies": named_secrets,
    "basic_auth": {"user": secret, "password": secret},
    "login": {"url": values.address, "fields": secrets},
    "credentials_for": list_of(values.address),
}
SETTINGS: Schema = {
    "store": secret,
    "broker": secret,
    "defaults": DEFAULTS,
    "alerts": {"notify": list_of(secret), "after": values.count},
    "web": {"listen": listen_address, "token": secret, "hosts": list_of(host_name)},
}
# What people write for a key, where the spelling alone would not lead to it.
_MEANT = {
    "url": "start", "urls": "start", "address": "start", "date": "published", "content": "body", "text": "body",
    "headline": "title", "tags": "topics", "byline": "authors", "exclude": "ignore", "include": "articles",
    "interval": "every", "tz": "timezone", "selectors": "fields", "rules": "fields", "crawl_delay": "delay",
}  # fmt: skip


def check(table: Mapping[str, Any], schema: Schema, problems: list[Problem]) -> dict[str, Any]:
    """The table with its values read. Each fault is added to `problems`, so that one run names them all."""
    return _check(table, schema, (), schema, problems)


def _check(
    table: Mapping[str, Any], schema: Schema, at: Place, root: Schema, problems: list[Problem]
) -> dict[str, Any]:
    checked: dict[str, Any] = {}
    for key, value in table.items():
        rule, place = schema.get(key), (*at, key)
        if rule is None:
            under, advice = f" under [{_dotted(at)}]" if at else "", _advice(key, schema, _places(root, ""))
            problems.append(Problem(place, f'unknown key "{key}"{under}. {advice}'))
        elif not isinstance(rule, Mapping):
            try:
                checked[key] = rule(value)
            except ValueError as error:
                exact = (*place, error.part) if isinstance(error, WrongPartError) else place
                problems.append(Problem(exact, f'"{_dotted(place)}": {error}'))
        elif isinstance(value, dict):
            checked[key] = _check(value, rule, place, root, problems)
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


def _advice(key: str, schema: Schema, places: dict[str, str]) -> str:
    if key in SITE and key not in places:
        return "It belongs in a site's own file."
    meant = key if key in schema else _MEANT.get(key, key)
    near = meant if meant in places else closest(key, schema) or closest(key, places)
    if near is None:
        return f"The keys here are {', '.join(schema)}."
    if near in schema:
        return f'Did you mean "{near}"?'
    where = f"under [{places[near]}]" if places[near] else "at the top of the file, above any [table]"
    return f"It belongs {where}." if near == key else f'Did you mean "{near}"? That belongs {where}.'
