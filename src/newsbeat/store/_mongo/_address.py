"""Checks a connection string. The driver's own complaints may quote a piece of the password, and are never shown."""

import re
import warnings
from dataclasses import dataclass, field
from typing import Any

from pymongo.errors import PyMongoError
from pymongo.uri_parser import split_options

from newsbeat.errors import SettingsError

_HOST = r"(?:[\w.%-]+|\[[0-9a-fA-F:.]+\])(?::\d{1,5})?"
_PLACE = rf"(?P<hosts>{_HOST}(?:,{_HOST})*)(?:/(?P<database>[^/?@]*))?(?:\?(?P<options>[^@]*))?"
_ADDRESS = re.compile(rf"(?P<scheme>mongodb(?:\+srv)?)://(?:[^/?@]+@)?{_PLACE}")
_PAST_A_BAD_LOGIN = re.compile(rf"[^=]*@{_PLACE}")  # after an equals sign, the @ may be in an option's secret
_DATABASE = re.compile(r"[\w-]{1,63}")
FORM = "Write mongodb://user:password@host:port/database, with each @ : / ? % in the password as %40 %3A %2F %3F %25."


@dataclass(frozen=True, slots=True)
class Address:
    name: str  # for messages: without the login and the options
    database: str
    options: dict[str, Any] = field(repr=False)  # by their names in lower case


def read_address(text: str) -> Address:
    if not (parts := _ADDRESS.fullmatch(text)):
        near = _PAST_A_BAD_LOGIN.fullmatch(text)
        raise SettingsError(f"The address of MongoDB{f' at {near[1]}' if near else ''} cannot be read. {FORM}")
    hosts = parts["hosts"].split(",")
    if parts["scheme"] == "mongodb":
        hosts = [host if re.search(r":\d+$|\.sock$", host) else f"{host}:27017" for host in hosts]
    server = f"{parts['scheme']}://{','.join(hosts)}"
    if not parts["database"]:
        raise SettingsError(f"{server}: the address names no database. Put one after the host, as in {server}/news")
    if not _DATABASE.fullmatch(parts["database"]):
        raise SettingsError(f"{server}: the database's name must be at most 63 letters, digits, - and _.")
    name = f"{server}/{parts['database']}"
    options = dict(_option(each, name) for each in re.split("[&;]", parts["options"] or "") if each)
    if options.get("w") == 0:
        raise SettingsError(f"{name}: with w=0, a write that failed would count as done. Leave that option out.")
    return Address(name, parts["database"], options)


def _option(text: str, name: str) -> tuple[str, Any]:
    key, equals, _ = text.partition("=")
    try:
        with warnings.catch_warnings(action="ignore"):
            return key.lower(), next(iter(split_options(text).values()), None)
    except (PyMongoError, ValueError, TypeError, OSError):
        which = f'the option "{key}"' if equals and key.isalnum() else "an option"
        raise SettingsError(f"{name}: {which} in the address is unknown, or its value cannot be used.") from None
