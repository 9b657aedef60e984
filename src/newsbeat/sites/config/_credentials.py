"""How a site is let in: headers, cookies, a proxy and logins. Their values are never shown in a message."""

import re
from collections.abc import Mapping
from typing import Any

from msgspec import Struct, field

from newsbeat.sites.config._toml import Problem
from newsbeat.sites.config._values import WrongPartError
from newsbeat.text.sanitize import why_unprintable
from newsbeat.urls.addresses import absolute, origin_of, typed
from newsbeat.urls.redaction import userinfo_of

_REFERENCE = re.compile(r"\$(\$?)\{(\w+)\}")
_TOKEN = re.compile(r"[\w!#$%&'*+.^`|~-]+", re.ASCII).fullmatch
_NEEDED = {"basic_auth": ("user", "password"), "login": ("url", "fields")}


class Access(Struct, frozen=True):
    hosts: tuple[str, ...] = ()  # addresses of the hosts that get all below but the proxy
    headers: Mapping[str, str] = field(default_factory=dict)
    cookies: Mapping[str, str] = field(default_factory=dict)
    basic: tuple[str, str] | None = None
    accounts: Mapping[str, tuple[str, str]] = field(default_factory=dict)  # from name:password@, by origin
    login: tuple[str, Mapping[str, str]] | None = None  # the form's page, and its fields
    proxy: str | None = None
    ca_file: str | None = None

    def __repr__(self) -> str:
        return "Access(...)"


def secret(value: object) -> str:
    if not isinstance(value, str):
        raise ValueError("it is not text. Put it in quotes.")
    return value


def secrets(value: object) -> dict[str, str]:
    advice = 'it must be a table of lines such as: name = "value"'
    if not isinstance(value, dict):
        raise ValueError(advice)
    for name, each in value.items():
        if not isinstance(each, str):
            raise WrongPartError(name, advice)
    return value


def named_secrets(value: object) -> dict[str, str]:
    for name in (table := secrets(value)):
        if not _TOKEN(name):
            raise WrongPartError(name, "each name must be one word, with no colon or space.")
    return table


def literal(text: str) -> str:
    """What to write where `filled_in` reads, so that it gives `text` and nothing of the environment."""
    return re.sub(r"\$(?=\{\w+\})", "$$", text)


def filled_in(text: str, place: tuple[str, ...], environment: Mapping[str, str], problems: list[Problem]) -> str:
    """Puts the environment's value in place of each ${NAME}."""
    key = ".".join(place)

    def value(reference: re.Match[str]) -> str:
        if reference[1]:
            return reference[0][1:]
        if not environment.get(reference[2]):
            problems.append(Problem(place, f'"{key}" needs the environment variable {reference[2]}, which is not set.'))
        return environment.get(reference[2], "").strip("\r\n")

    if problem := why_unprintable(result := _REFERENCE.sub(value, text)):
        problems.append(Problem(place, f'"{key}" {problem}.'))
    return result


def read_access(keys: dict[str, Any], start: str, environment: Mapping[str, str], problems: list[Problem]) -> Access:
    if not keys:
        return Access(hosts=(start,))

    def filled(text: str, *place: str) -> str:
        return filled_in(text, place, environment, problems)

    def table(key: str, values: Mapping[str, str]) -> dict[str, str]:
        return {name: filled(text, *key.split("."), name) for name, text in values.items()}

    basic, login = table("basic_auth", keys.get("basic_auth", {})), keys.get("login")
    if proxy := keys.get("proxy") and filled(keys["proxy"], "proxy"):
        url = absolute(proxy if "://" in proxy else f"http://{proxy}")
        if url is None or url != origin_of(url) + "/":
            fault = '"proxy" must look like http://host:port or http://name:password@host:port'
            problems.append(Problem(("proxy",), fault))
    return Access(
        hosts=keys.get("credentials_for") or (start,),
        headers=table("headers", keys.get("headers", {})),
        cookies=table("cookies", keys.get("cookies", {})),
        basic=(basic["user"], basic["password"]) if basic else None,
        login=(login["url"], table("login.fields", login["fields"])) if login else None,
        proxy=proxy,
    )


def read_accounts(
    written: Mapping[str, Any], environment: Mapping[str, str], problems: list[Problem]
) -> dict[str, tuple[str, str]]:
    """The names and passwords in the addresses of a file that was checked."""
    accounts: dict[str, tuple[str, str]] = {}
    for place, value in (
        (("start",), written["start"]),
        (("credentials_for",), written.get("credentials_for", [])),
        (("login", "url"), written.get("login", {}).get("url", [])),
    ):
        for text in value if isinstance(value, list) else [value]:
            if userinfo := userinfo_of(text):
                name, password = (filled_in(each, place, environment, problems) for each in userinfo)
                if accounts.setdefault(origin := origin_of(typed(text)), (name, password)) != (name, password):
                    fault = f"{origin} is given two names or passwords. Make a site of its own for each account."
                    problems.append(Problem(place, fault))
    return accounts


def incomplete(written: Mapping[str, Any]) -> list[Problem]:
    return [
        Problem((name,), f'"{name}.{key}" is missing.')
        for name, needed in _NEEDED.items()
        for key in needed
        if isinstance(written.get(name), dict) and key not in written[name]
    ]
