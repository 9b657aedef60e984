"""Checks the text of a watch's file against the keys that it may hold, and builds a Watch from it."""

import base64
import binascii
import re
from collections.abc import Mapping
from contextlib import suppress
from datetime import date, datetime, time
from hashlib import blake2b
from typing import Any

from newsbeat._days import days_from
from newsbeat.errors import AddressError, SettingsError, UsageError
from newsbeat.search.filter_values import between_commas, missing_fields
from newsbeat.search.language.explanation import explained
from newsbeat.search.language.parser import parse
from newsbeat.search.language.tree import Query
from newsbeat.sites import check_keys, site_name, tag_list
from newsbeat.sites.config import (
    Problem,
    TomlFile,
    cron_line,
    filled_in,
    list_of,
    read_channels,
    secret,
    text,
    zone,
)
from newsbeat.urls.addresses import typed_with_userinfo
from newsbeat.watches.watch import Watch, WatchFilters, Webhook

SECRET_PREFIX = "whsec_"
# Each filter that takes several values, and the singular that may be written for it.
SINGULARS = {
    "sites": "site", "tags": "tag", "authors": "author", "topics": "topic", "languages": "language", "stories": "story",
}  # fmt: skip

# What people write for a key, where the spelling alone would not lead to it.
_MEANT = {
    "q": "query", "search": "query", "keywords": "query", "terms": "query", "every": "when", "cron": "when",
    "schedule": "when", "digest": "when", "frequency": "when", "tz": "timezone", "email": "notify", "mail": "notify",
    "channel": "notify", "channels": "notify", "alerts": "notify", "to": "notify", "url": "webhook", "hook": "webhook",
    "token": "secret", "key": "secret", "sources": "sites", "source": "sites", "from": "since", "lang": "languages",
}  # fmt: skip
_PERIODS = ("hourly", "daily", "weekly", "monthly", "yearly")
_TIME_OF_DAY = re.compile(r"([01]?[0-9]|2[0-3]):([0-5][0-9])").fullmatch
_LANGUAGE_CODE = re.compile(r"[A-Za-z]{2,3}(?:[-_][A-Za-z0-9]{1,8})*").fullmatch
_HAS_SERVICE = re.compile(r"[a-z][a-z\d]*://", re.I).match
_SEVERAL_ADDRESSES = re.compile(r"\s[a-z]+://|^[^?]*[,;][a-z]+://", re.I).search
_SHORTEST_BARE_KEY = 24  # bytes, the least that Standard Webhooks allows


def _query(value: object) -> Query:
    if isinstance(value, list):
        raise ValueError("it is one text, and no list. Put OR between the alternatives, as in 'ferry OR tram'.")
    try:
        query = parse(text(value).strip())
    except UsageError as error:
        raise ValueError(str(error)) from None
    if query.ambiguities:
        raise ValueError(f"it could be read in more than one way.\n{explained(query)}")
    return query


def _name(value: object) -> str:
    """One that is empty would let every article pass, or none, and neither is likely to be meant."""
    if not (name := str(value) if type(value) is int else text(value).strip()).strip(", "):
        raise ValueError("it is empty. Write a name, or delete the line.")
    return name


def _tags(value: object) -> tuple[str, ...]:
    return tag_list(value) or list_of(_name)(value)


def _codes(value: object) -> tuple[str, ...]:
    return between_commas(list_of(_name)(value))


def _languages(value: object) -> tuple[str, ...]:
    """A search for "English" shows at once that it finds nothing. A watch would only stay silent."""
    for code in (codes := _codes(value)):
        if not _LANGUAGE_CODE(code):
            raise ValueError(f'"{code}" is not the code of a language. Write one such as "en" or "pt-BR".')
    return codes


def _missing(value: object) -> tuple[str, ...]:
    try:
        return missing_fields(list_of(_name)(value))
    except UsageError as error:
        raise ValueError(str(error).replace("missing does", "it does", 1)) from None


def _day(value: object) -> str:
    """TOML has dates and numbers of its own, so a day or a year needs no quotes."""
    if isinstance(value, date):
        return value.isoformat()
    return str(value) if type(value) is int else text(value)


def digest_line(value: object) -> str | None:
    given = f"{value:%H:%M}" if isinstance(value, time) else text(value).strip()
    if given.lower() == "at once":
        return None
    if clock := _TIME_OF_DAY(given):
        return f"{int(clock[2])} {int(clock[1])} * * *"
    if given.lower() in _PERIODS:
        return cron_line(f"@{given}")
    if not given.startswith("@") and len(given.split()) < 3:
        raise ValueError(
            'it is no cron line. Write one such as "0 7 * * mon-fri", a time such as "07:00", or "hourly".'
        )
    return cron_line(given)


def _channel(value: object) -> str:
    """No message quotes it: any part may be a secret."""
    address = secret(value).strip()
    if _SEVERAL_ADDRESSES(address):
        raise ValueError('it holds several addresses. Write them as a list: ["mailto://...", "slack://..."]')
    if not _HAS_SERVICE(address) and not address.startswith("${"):
        raise ValueError('it is not an Apprise address, such as "mailto://name:${MAIL_PASSWORD}@example.org".')
    return address


def _webhook(value: object) -> str:
    if isinstance(value, list):
        raise ValueError("it is one address, and no list. For another address, make another watch.")
    if "${" not in (address := secret(value).strip()):
        web_address(address)
    return address


def web_address(address: str) -> str:
    if address.lower().startswith(("http://", "https://")) and not _SEVERAL_ADDRESSES(address):
        with suppress(AddressError):
            return typed_with_userinfo(address)
    raise ValueError('it is not a web address, such as "https://example.org/hook".')


def _secret(value: object) -> str:
    if "${" not in (written := secret(value).strip()):
        signing_key(written)
    return written


def signing_key(written: str) -> bytes:
    """Without its prefix, a short one is more likely a password than base64, and the receiver would read it so."""
    with suppress(binascii.Error, ValueError):
        digits = written.removeprefix(SECRET_PREFIX).rstrip("=")
        key = base64.b64decode(digits + "=" * (-len(digits) % 4), validate=True)
        if len(key) >= (1 if written.startswith(SECRET_PREFIX) else _SHORTEST_BARE_KEY):
            return key
    raise ValueError(
        f"it must be {SECRET_PREFIX} and then base64, as Standard Webhooks says. Make one with: "
        f"""python3 -c 'import base64, os; print("{SECRET_PREFIX}" + base64.b64encode(os.urandom(32)).decode())'"""
    )


_KEYS = {
    "query": _query,
    **dict.fromkeys(("sites", "site", "authors", "author", "topics", "topic"), list_of(_name)),
    **dict.fromkeys(("tags", "tag"), _tags),
    **dict.fromkeys(("languages", "language"), _languages),
    **dict.fromkeys(("stories", "story"), _codes),
    "since": _day,
    "until": _day,
    "missing": _missing,
    "notify": list_of(_channel),
    "when": digest_line,
    "timezone": zone,
    "webhook": _webhook,
    "secret": _secret,
}


def checked_keys(table: Mapping[str, Any], modified: datetime) -> tuple[dict[str, Any], list[Problem]]:
    """The values as they are read, and every fault among them."""
    problems: list[Problem] = []
    keys = check_keys(table, _KEYS, problems, _MEANT)
    if "query" not in table and not problems and _filters(keys) == WatchFilters():
        problems.append(Problem((), '"query" is missing. Add a line such as: query = \'"Harbour Trust" OR ferry\''))
    if "secret" in table and "webhook" not in table:
        problems.append(Problem(("secret",), '"secret" signs what goes to a "webhook", and there is none.'))
    return keys, problems + _wrong_days(keys.get("since"), keys.get("until"), modified)


def watch_of(written: TomlFile, modified: datetime, secrets: Mapping[str, str]) -> Watch:
    """Raises SettingsError, which names every fault and its line. `secrets` is the environment."""
    keys, problems = checked_keys(written.table, modified)
    if problems:
        raise SettingsError(written.explain(problems))
    return Watch(
        name=site_name(written.path),
        query=keys.get("query") or parse(""),
        filters=_filters(keys),
        channels=read_channels(keys.get("notify", ()), secrets, ("notify",)),
        when=keys.get("when"),
        timezone=keys.get("timezone"),
        webhook=_filled_webhook(keys["webhook"], keys.get("secret"), secrets) if "webhook" in keys else None,
        file=written.path,
    )


def _filters(keys: Mapping[str, Any]) -> WatchFilters:
    lists = {many: tuple(dict.fromkeys(keys.get(many, ()) + keys.get(one, ()))) for many, one in SINGULARS.items()}
    return WatchFilters(since=keys.get("since"), until=keys.get("until"), missing=keys.get("missing", ()), **lists)


def _wrong_days(since: str | None, until: str | None, modified: datetime) -> list[Problem]:
    """As of the day of writing, so that a file that loads today does so tomorrow."""
    for key, ends in (("since", (since, None)), ("until", (since, until))) if (since, until) != (None, None) else ():
        try:
            days_from(*ends, modified, prefix="")
        except UsageError as error:
            return [Problem((key,), str(error))]
    return []


def _filled_webhook(written: str, written_secret: str | None, secrets: Mapping[str, str]) -> Webhook:
    problems: list[Problem] = []
    address, key = filled_in(written, ("webhook",), secrets, problems).strip(), None
    filled_secret = written_secret and filled_in(written_secret, ("secret",), secrets, problems).strip()
    problem, at = problems[0].text if problems else None, "webhook"
    try:
        if not problem:
            address, at = web_address(address), "secret"
            key = None if filled_secret is None else signing_key(filled_secret)
    except ValueError as error:
        problem = f'"{at}", with its variables filled in: {error}'
    return Webhook(blake2b(written.encode(), digest_size=6).hexdigest(), "webhook", address, problem, key)
