"""The values under [fields]: read from a site's file, and written for pasting into one."""

import json
import re
from collections.abc import Callable
from dataclasses import fields
from typing import Any

from newsbeat import extraction
from newsbeat.records import Rule
from newsbeat.sites._values import closest, flag, pattern, selector, text

_ONLY_FOR = {"format": "published", "utc": "published", "plus": "topics"}


def _date_format(value: object) -> str:
    if (order := text(value).strip().upper()) in extraction.DATE_ORDERS:
        return order
    extraction.format_pattern(text(value))
    return text(value)


_KEYS: dict[str, Callable[[object], Any]] = {
    "css": selector,
    "without": selector,
    "attribute": lambda value: text(value).strip().lower(),
    "match": lambda value: pattern(value).pattern,
    "plus": selector,
    "format": _date_format,
    "utc": flag,
}


def rule_for(field: str) -> Callable[[object], str | Rule]:
    return lambda value: _table(field, value) if isinstance(value, dict) else selector(value)


def _table(field: str, table: dict[str, object]) -> Rule:
    values = {}
    for key, value in table.items():
        if key not in _KEYS:
            advice = f'Did you mean "{near}"?' if (near := closest(key, _KEYS)) else f"A rule has {', '.join(_KEYS)}."
            raise ValueError(f'unknown key "{key}". {advice}')
        if _ONLY_FOR.get(key, field) != field:
            raise ValueError(f'"{key}" is only for "{_ONLY_FOR[key]}".')
        try:
            values[key] = _KEYS[key](value)
        except ValueError as error:
            raise ValueError(f'"{key}": {error}') from None
    if "css" not in values:
        raise ValueError('"css" is missing. A rule looks like { css = ".byline", without = ".role" }')
    return Rule(**values)


def rule_as_toml(rule: Rule) -> str:
    if rule == Rule(rule.css):
        return _quoted(rule.css)
    given = ((each.name, getattr(rule, each.name)) for each in fields(rule))
    return (
        "{ "
        + ", ".join(f"{key} = {'true' if value is True else _quoted(value)}" for key, value in given if value)
        + " }"
    )


def _quoted(value: str) -> str:
    literal = re.search(r'["\\]', value) and "'" not in value and value.isprintable()
    return f"'{value}'" if literal else json.dumps(value, ensure_ascii=False).replace("\x7f", "\\u007f")
