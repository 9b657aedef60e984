"""Finds the secrets and the archive that other users of the machine can read."""

import os
import re
import shlex
import stat
from collections.abc import Iterator, Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any

from newsbeat.records import Fault
from newsbeat.sites._home import Home, Roster
from newsbeat.sites._toml import read_text, read_toml
from newsbeat.urls.redaction import alias_of, is_secret_name, redacted

_REFERENCE = re.compile(r"(?<!\$)\$\{\w+\}")
_PASSWORD_IN_ADDRESS = re.compile(r"""://[^/\s"':]*:([^/\s"']+)@""")
_AFTER_USERINFO = re.compile(r"""://(?:[^/\s"']*@)?([^\s"']+)""")
_ASSIGNED = re.compile(r"""(?<![\w?&-])([\w-]+)["']?\s*=\s*["']+([^"'\n]+)""")
_PUBLIC_HEADER = re.compile(r"accept.*|sec-.*|user-agent|referer|origin|from|dnt|cache-control|pragma", re.I).fullmatch
_PUBLIC_FIELD = re.compile(r"user|mail|login|name|account|remember|submit|redirect", re.I).search


def exposed_settings(home: Home) -> Iterator[Fault]:
    for file in sorted(home.path.glob("*.[tT][oO][mM][lL]*")):
        yield from _exposed_secrets(file, home)


def exposed_sites(home: Home, roster: Roster) -> Iterator[Fault]:
    """Editors' spare copies and removed sites hold the same secrets."""
    for file in sorted((*home.sites_folder.glob("*"), *home.path.glob("removed/*"))):
        yield from _exposed_secrets(file, home)
    for name, site in roster.sites.items():
        if (alias := alias_of(name, site.keys)) != name:
            advice = "Records, logs and the web interface show this alias. Keep the name of its file to yourself."
            yield Fault(f"{alias} is named after the key in its address.", advice, mild=True)


def exposed_store(home: Home, file: Path) -> Iterator[Fault]:
    if _is_open_to_all(file, home):
        closed = home.path if file.is_relative_to(home.path) else file
        yield Fault(f"Anyone may read {file}.", f"chmod o-rwx {shlex.quote(str(closed))}", mild=True)


def _exposed_secrets(file: Path, home: Home) -> Iterator[Fault]:
    if _is_open_to_all(file, home) and _holds_a_secret(file):
        yield Fault(f"{file} holds a secret, and anyone may read it.", f"chmod o-r {shlex.quote(str(file))}", mild=True)


def _is_open_to_all(file: Path, home: Home) -> bool:
    """The folders above the home are not counted on: it may be moved, or mounted elsewhere."""
    if os.name != "posix" or not os.path.isfile(file):  # noqa: PTH113 (it never raises)
        return False
    folders = [each for each in file.parents if each.is_relative_to(home.path)]
    return bool(file.stat().st_mode & stat.S_IROTH) and all(each.stat().st_mode & stat.S_IXOTH for each in folders)


def _holds_a_secret(file: Path) -> bool:
    with suppress(ValueError):
        # The text is searched too, for comments, scripts and files that do not load.
        return _is_in_text(read_text(file)) or any(map(_is_written_out, _secret_values(read_toml(file))))
    return False


def _is_in_text(text: str) -> bool:
    # Whatever its scheme, and less its name and password, which are judged apart.
    addresses = (f"http://{_REFERENCE.sub('', rest)}" for rest in _AFTER_USERINFO.findall(text))
    return (
        any(map(_is_written_out, _PASSWORD_IN_ADDRESS.findall(text)))
        or any(redacted(url) != url for url in addresses)
        or any(is_secret_name(name) and _is_written_out(value) for name, value in _ASSIGNED.findall(text))
    )


def _secret_values(keys: Mapping[str, Any]) -> Iterator[object]:
    notify = _table(keys, "alerts").get("notify", [])
    yield from (each for each in (notify if isinstance(notify, list) else [notify]) if "${" not in str(each))
    yield from _table(keys, "cookies").values()
    for headers in (_table(keys, "headers"), _table(_table(keys, "defaults"), "headers")):
        yield from (value for name, value in headers.items() if not _PUBLIC_HEADER(name))
    fields = _table(_table(keys, "login"), "fields")
    if not any("${" in str(value) for value in fields.values()):
        yield from (value for name, value in fields.items() if not _PUBLIC_FIELD(name) or "pass" in name.lower())
    for proxy in (keys.get("proxy"), _table(keys, "defaults").get("proxy")):
        yield str(proxy).rpartition("://")[2].rpartition("@")[0].partition(":")[2]


def _table(keys: Mapping[str, Any], name: str) -> Mapping[str, Any]:
    return found if isinstance(found := keys.get(name), dict) else {}


def _is_written_out(value: object) -> bool:
    return isinstance(value, str) and not _REFERENCE.search(value) and bool(value.strip())
