"""The keys that files may hold, and the checking of a whole file against them."""

from collections.abc import Callable, Mapping
from typing import Any

from newsbeat.extraction import DATE_ORDERS, RULE_FIELDS
from newsbeat.sites import _values as values
from newsbeat.sites._access import named_secrets, secret, secrets
from newsbeat.sites._cron import schedule
from newsbeat.sites._values import closest, list_of, one_of

Schema = Mapping[str, "Callable[[object], object] | Schema"]

DEFAULTS: Schema = {
    "delay": values.duration,
    "timeout": values.positive_duration,
    "max_size": values.size,
    "max_age": values.positive_duration,
    "max_requests": values.count,
    "max_time": values.positive_duration,
    "user_agent": values.header_text,
    "proxy": secret,
    "headers": named_secrets,
    "timezone": values.zone,
    "date_order": one_of(*DATE_ORDERS),
    "every": schedule,
    "recheck": list_of(values.positive_duration),
    "repair": one_of("auto", "off"),
    "links": dict.fromkeys(("articles", "follow", "ignore"), list_of(values.pattern)),
    "fields": dict.fromkeys(RULE_FIELDS, list_of(values.selector)),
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
    "store": values.text,
    "broker": values.text,
    "defaults": DEFAULTS,
    "alerts": {"notify": list_of(values.text), "after": values.count},
}
# What people write for a key, where the spelling alone would not lead to it.
_MEANT = {
    "url": "start", "urls": "start", "address": "start", "date": "published", "content": "body", "text": "body",
    "headline": "title", "tags": "topics", "byline": "authors", "exclude": "ignore", "include": "articles",
    "interval": "every", "tz": "timezone", "selectors": "fields", "rules": "fields", "crawl_delay": "delay",
}  # fmt: skip


def check(table: Mapping[str, Any], schema: Schema, problems: list[str]) -> dict[str, Any]:
    """The table with its values read. Each fault is added to `problems`, so that one run names them all."""
    return _check(table, schema, "", _places(schema, ""), problems)


def _check(
    table: Mapping[str, Any], schema: Schema, at: str, places: dict[str, str], problems: list[str]
) -> dict[str, Any]:
    checked: dict[str, Any] = {}
    for key, value in table.items():
        rule, name = schema.get(key), f"{at}.{key}".removeprefix(".")
        if rule is None:
            problems.append(f'unknown key "{key}"{at and f" under [{at}]"}. {_advice(key, schema, places)}')
        elif not isinstance(rule, Mapping):
            try:
                checked[key] = rule(value)
            except ValueError as error:
                problems.append(f'"{name}": {error}')
        elif isinstance(value, dict):
            checked[key] = _check(value, rule, name, places, problems)
        else:
            problems.append(
                f'"{name}" is a table. Write [{name}] on a line of its own, and under it {", ".join(rule)}.'
            )
    return checked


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
    meant = key.lower() if key.lower() in schema else _MEANT.get(key.lower(), key.lower())
    near = meant if meant in places else closest(key, schema) or closest(key, places)
    if near is None:
        return f"The keys here are {', '.join(schema)}."
    if near in schema:
        return f'Did you mean "{near}"?'
    where = f"under [{places[near]}]" if places[near] else "at the top of the file, above any [table]"
    return f"It belongs {where}." if near == key else f'Did you mean "{near}"? That belongs {where}.'
