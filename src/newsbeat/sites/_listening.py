"""Where the web interface listens, and whom it lets in."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from ipaddress import IPv6Address, ip_address
from typing import Any

from newsbeat.errors import SettingsError
from newsbeat.sites._access import filled_in
from newsbeat.sites._toml import Problem

_LOOPBACK, _DEFAULT_PORT = "127.0.0.1", 8477
_SHORTEST_TOKEN = 16
_ADDRESS = re.compile(r"(?:(?:\[(?P<v6>[^\]]+)\]|(?P<name>[\w.-]*)):)?(?P<port>\d{1,5})", re.ASCII)
_NAME = re.compile(r"[\w-]{1,63}(\.[\w-]{1,63})*\.?", re.ASCII)
_TOKEN = re.compile(r"[!-~]+")
_MAKE_TOKEN = "Make one with: python3 -c 'import secrets; print(secrets.token_urlsafe())'"


@dataclass(frozen=True, slots=True)
class Listening:
    host: str = _LOOPBACK
    port: int = _DEFAULT_PORT
    asked_for: bool = False
    token: str | None = field(default=None, repr=False)
    hosts: tuple[str, ...] = ()  # further names under which it is reached


def read_listening(flag: str | None, web: Mapping[str, Any], environment: Mapping[str, str]) -> Listening | None:
    """`web` is the checked table of the settings. None means "off"."""
    source, given = "--listen", flag
    if given is None:
        source, given = "$NEWSBEAT_LISTEN", environment.get("NEWSBEAT_LISTEN") or None
    try:
        address = web.get("listen", (_LOOPBACK, _DEFAULT_PORT)) if given is None else listen_address(given)
    except ValueError as error:
        raise SettingsError(f"{source}: {error}") from None
    if address is None:
        return None
    (host, port), token = address, _token(web, environment)
    if token is None and not is_loopback(host):
        raise SettingsError(
            f"Other machines may reach {host}, so listening there needs a token. "
            f'Set $NEWSBEAT_TOKEN, or "token" under [web] in newsbeat.toml. {_MAKE_TOKEN}'
        )
    return Listening(host, port, given is not None or "listen" in web, token, tuple(web.get("hosts", ())))


def listen_address(value: object) -> tuple[str, int] | None:
    text = str(value).strip().lower().removeprefix("http://").removesuffix("/")
    if text == "off":
        return None
    if found := _ADDRESS.fullmatch(text):
        host, port = found["v6"] or found["name"] or _LOOPBACK, int(found["port"])
        if port <= 65535 and (_is_v6(host) if found["v6"] else _NAME.fullmatch(host)):
            return host, port
    raise ValueError(f'"{value}" is not an address to listen on. Write one like 8477, 127.0.0.1:8477 or [::1]:8477.')


def host_name(value: object) -> str:
    if not isinstance(value, str) or not _NAME.fullmatch(value):
        raise ValueError(f'"{value}" is not a host name. Write one like "news.example.org", with no scheme or port.')
    return value.lower().removesuffix(".")


def is_loopback(host: str) -> bool:
    try:
        return ip_address(host).is_loopback
    except ValueError:
        return host == "localhost"


def _is_v6(host: str) -> bool:
    try:
        IPv6Address(host)
    except ValueError:
        return False
    return True


def _token(web: Mapping[str, Any], environment: Mapping[str, str]) -> str | None:
    source, token = "$NEWSBEAT_TOKEN", environment.get("NEWSBEAT_TOKEN") or None
    if token is None and "token" in web:
        problems: list[Problem] = []
        source, token = '"token" under [web]', filled_in(web["token"], ("web", "token"), environment, problems)
        if problems:
            raise SettingsError(f"newsbeat.toml: {problems[0].text}")
    if token is None:
        return None
    if len(token := token.strip()) < _SHORTEST_TOKEN or not _TOKEN.fullmatch(token):
        raise SettingsError(
            f"{source} must have at least {_SHORTEST_TOKEN} ASCII characters, and no spaces. {_MAKE_TOKEN}"
        )
    return token
