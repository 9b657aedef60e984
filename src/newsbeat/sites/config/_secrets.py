"""Finds the secrets that are written out in a file, and not taken from the environment."""

import re
from collections.abc import Iterator, Mapping
from typing import Any

from newsbeat.text.lazy_patterns import compile_lazily
from newsbeat.urls.redaction import is_secret_name, redacted

_REFERENCE = compile_lazily(r"(?<!\$)\$\{\w+\}")
_PASSWORD_IN_ADDRESS = compile_lazily(r"""://[^/\s"':]*:([^/\s"']+)@""")
_AFTER_USERINFO = compile_lazily(r"""://(?:[^/\s"']*@)?([^\s"']+)""")
_ASSIGNED = compile_lazily(r"""(?<![\w?&-])([\w-]+)["']?\s*=\s*["']+([^"'\n]+)""")
_PUBLIC_HEADER = compile_lazily(r"accept.*|sec-.*|user-agent|referer|origin|from|dnt|cache-control|pragma", re.I)
_PUBLIC_FIELD = compile_lazily(r"user|mail|login|name|account|remember|submit|redirect", re.I)


def secrets_in(text: str, table: Mapping[str, Any]) -> set[str]:
    """The text is searched too, for comments, scripts and files that do not load."""
    # Whatever its scheme, and less its name and password, which are judged apart.
    addresses = (f"http://{_REFERENCE.sub('', rest)}" for rest in _AFTER_USERINFO.findall(text))
    assigned = (value for name, value in _ASSIGNED.findall(text) if is_secret_name(name))
    values = (*_PASSWORD_IN_ADDRESS.findall(text), *assigned, *_secret_values(table))
    return {url for url in addresses if redacted(url) != url} | set(map(str, filter(_is_written_out, values)))


def is_secret_header(name: str, value: str) -> bool:
    return not _PUBLIC_HEADER.fullmatch(name) or "${" in value


def _secret_values(keys: Mapping[str, Any]) -> Iterator[object]:
    for notify in (_table(keys, "alerts").get("notify", []), keys.get("notify", [])):  # the settings', a watch's
        yield from (each for each in (notify if isinstance(notify, list) else [notify]) if "${" not in str(each))
    yield from _table(keys, "cookies").values()
    for headers in (_table(keys, "headers"), _table(_table(keys, "defaults"), "headers")):
        yield from (value for name, value in headers.items() if not _PUBLIC_HEADER.fullmatch(name))
    fields = _table(_table(keys, "login"), "fields")
    if not any("${" in str(value) for value in fields.values()):
        yield from (value for name, value in fields.items() if not _PUBLIC_FIELD.search(name) or "pass" in name.lower())
    for proxy in (keys.get("proxy"), _table(keys, "defaults").get("proxy")):
        yield str(proxy).rpartition("://")[2].rpartition("@")[0].partition(":")[2]


def _table(keys: Mapping[str, Any], name: str) -> Mapping[str, Any]:
    return found if isinstance(found := keys.get(name), dict) else {}


def _is_written_out(value: object) -> bool:
    return isinstance(value, str) and not _REFERENCE.search(value) and bool(value.strip())
