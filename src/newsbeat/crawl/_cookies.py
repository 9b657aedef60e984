"""Cookies that servers have set, and the ones that are due to an address, by RFC 6265.

http.cookiejar follows older rules: it drops a cookie for one attribute that it does not like, misses some deletions,
and loads much of urllib.
"""

import math
import re
import time
from collections.abc import Iterable, Iterator
from typing import NamedTuple
from urllib.parse import unquote

from newsbeat.urls.addresses import host_of, is_numeric, path_of, same_domain

_SECONDS = re.compile(r"-?[0-9]+").fullmatch


class Cookie(NamedTuple):
    name: str
    value: str
    domain: str  # after a dot if its subdomains get it too
    path: str
    secure: bool
    http_only: bool
    expires: float
    set_by: str

    def is_alive_for(self, host: str) -> bool:
        """It never leaves its registrable domain, even with "Domain=co.uk"."""
        return self.expires > time.time() and same_domain(self.set_by, host)

    def covers(self, path: str) -> bool:
        own, path = unquote(self.path), unquote(path)
        return path == own or path.startswith(own.removesuffix("/") + "/")


class CookieJar:
    def __init__(self) -> None:
        self._by_domain: dict[str, dict[tuple[str, str], Cookie]] = {}  # and then by name and path

    def keep(self, url: str, set_cookies: Iterable[str]) -> None:
        for cookie in filter(None, (_parsed(each, url) for each in set_cookies)):
            kept = self._by_domain.get(cookie.domain, {}) | {(cookie.name, cookie.path): cookie}
            self._by_domain[cookie.domain] = {key: each for key, each in kept.items() if each.expires > time.time()}

    def pairs_for(self, url: str) -> list[str]:
        """Each as "name=value", in the order of a Cookie header."""
        host, path, is_secure = host_of(url), path_of(url), url.startswith("https:")
        due = [
            each
            for domain in _domains_over(host)
            for each in self._by_domain.get(domain, {}).values()
            if each.covers(path) and (is_secure or not each.secure) and each.is_alive_for(host)
        ]
        return [f"{each.name}={each.value}" for each in sorted(due, key=lambda each: -len(each.path))]

    def for_browser(self, url: str) -> list[dict[str, object]]:
        """All those of its registrable domain, as Playwright takes them."""
        host = host_of(url)
        return [
            {
                "name": each.name,
                "value": each.value,
                "domain": each.domain,
                "path": each.path,
                "secure": each.secure,
                "httpOnly": each.http_only,
            }
            for cookies in self._by_domain.values()
            for each in cookies.values()
            if each.is_alive_for(host)
        ]


def _domains_over(host: str) -> Iterator[str]:
    """Those whose cookies it gets: "a.test", ".a.test" and ".test"."""
    yield host
    while host:
        yield f".{host}"
        host = host.partition(".")[2]


def _parsed(set_cookie: str, url: str) -> Cookie | None:
    """None if it has no name, or is for a domain that its host may not speak for."""
    (name, equals, value), *rest = (part.partition("=") for part in set_cookie.split(";"))
    given = {key.strip().lower(): text.strip(' \t"') for key, _, text in rest}
    host, named, path = host_of(url), given.get("domain", "").removeprefix(".").lower(), given.get("path", "")
    is_shared = bool(named) and "." in host and not is_numeric(host)  # "Domain=localhost" means that host alone
    domain = f".{named}" if is_shared else host
    if not (equals and name.strip()) or domain not in _domains_over(host) or not same_domain(host, named or host):
        return None
    return Cookie(
        name.strip(" \t"),
        value.strip(" \t"),
        domain,
        path if path.startswith("/") else path_of(url).rpartition("/")[0] or "/",
        secure="secure" in given,
        http_only="httponly" in given,
        expires=_expiry(given.get("max-age", ""), given.get("expires", "")),
        set_by=host,
    )


def _expiry(max_age: str, expires: str) -> float:
    """Whichever cannot be read counts as absent."""
    if _SECONDS(max_age):
        return time.time() + float(max_age)
    if not expires:
        return math.inf
    from email.utils import mktime_tz, parsedate_tz  # which is slow to import

    try:
        return mktime_tz(date) if (date := parsedate_tz(expires)) else math.inf
    except (ValueError, OverflowError, IndexError):
        return math.inf
