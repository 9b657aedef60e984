"""Changes a site's start addresses for someone who may neither see its secrets nor send them elsewhere."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from typing import Any
from urllib.parse import quote

from newsbeat.sites.config._credentials import literal
from newsbeat.sites.config._secrets import is_secret_header
from newsbeat.sites.config._values import address
from newsbeat.text.sanitize import why_unprintable
from newsbeat.urls.addresses import origin_of, redact, typed, without_tracking
from newsbeat.urls.redaction import MASK, keys_in, redacted_start, userinfo_of


def shown_starts(table: Mapping[str, Any]) -> list[str]:
    """With a mask for each key and password."""
    return [_shown(each) for each in _written(table)]


def new_starts(table: Mapping[str, Any], given: Sequence[str]) -> list[str]:
    """What to write. An address that is given as it was shown stays as it is written. Raises ValueError."""
    left, starts = _written(table), []
    for text in filter(None, map(str.strip, given)):
        if same := [each for each in left if _shown(each) == text]:
            left.remove(same[0])
            starts.append(same[0])
        elif (new := _as_written(text)) not in starts:
            starts.append(new)
    if not starts:
        raise ValueError("a site needs an address to start at.")
    kept = keys_in(*_valid(starts))
    if lost := [each for each in _valid(left) if keys_in(each) - kept]:
        raise ValueError(
            f"{redacted_start(lost[0])} holds a key, which is hidden in the site's stories only while that address "
            "is here. Keep it, and add the new one. Or remove the site, and add it again."
        )
    accounts = {(origin_of(url), info) for each in starts if (info := userinfo_of(each)) for url in _valid([each])}
    if len(accounts) > len(dict(accounts)):
        raise ValueError("one host is given two names or passwords. Make a site of its own for each account.")
    return starts


def credentials_host(table: Mapping[str, Any], defaults: Mapping[str, Any], starts: Sequence[str]) -> str | None:
    """Where its secrets go now, if they would follow the first of `starts` to another host. Raises ValueError."""
    headers = defaults.get("headers", {}) if table.get("default_secrets", True) else {}
    own = table.get("headers", {})
    pairs = [*headers.items(), *(own.items() if isinstance(own, dict) else ())]
    has_secrets = any(is_secret_header(name, str(value)) for name, value in pairs)
    if table.get("credentials_for") or not (has_secrets or table.keys() & {"cookies", "basic_auth", "login"}):
        return None
    if not (before := _valid(_written(table)[:1])):
        raise ValueError("the site has secrets that go to its first address, so that must be mended in its file.")
    return None if origin_of(before[0]) == origin_of(typed(starts[0])) else origin_of(before[0])


def _written(table: Mapping[str, Any]) -> list[str]:
    given = table.get("start", [])
    return [each for each in (given if isinstance(given, list) else [given]) if isinstance(each, str)]


def _valid(texts: Sequence[str]) -> list[str]:
    urls = []
    for text in texts:
        with suppress(ValueError):
            urls.append(address(text))
    return urls


def _shown(text: str) -> str:
    if not (urls := _valid([text])):
        return " ".join(redacted_start(redact(text)).split())
    return redacted_start(urls[0]).replace("://", f"://{MASK}@" if userinfo_of(text) else "://", 1)


def _as_written(text: str) -> str:
    if MASK in text:
        raise ValueError(f"{MASK} stands for a key or a password. To change such an address, type all of it.")
    url = without_tracking(address(text))
    if userinfo := userinfo_of(text if "://" in text else f"http://{text}"):
        if problem := why_unprintable("".join(userinfo)):
            raise ValueError(f"a name or password {problem}.")
        name, password = (quote(literal(each), safe="") for each in userinfo)
        return url.replace("://", f"://{name}:{password}@", 1)
    return url
