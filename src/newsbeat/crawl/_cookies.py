"""Cookies that servers have set, and the ones that are due to an address."""

from collections.abc import Iterable
from email.message import Message
from http import cookiejar
from types import SimpleNamespace
from typing import Any
from urllib.request import Request

from newsbeat.urls.addresses import domain_of, host_of

_POLICY = cookiejar.DefaultCookiePolicy(strict_ns_domain=cookiejar.DefaultCookiePolicy.DomainStrictNonDomain)


class CookieJar:
    """Keeps registrable domains apart, so that none can set a cookie for another, as with "Domain=co.uk"."""

    def __init__(self) -> None:
        self._by_domain: dict[str, cookiejar.CookieJar] = {}

    def keep(self, url: str, set_cookies: Iterable[str]) -> None:
        headers = Message()
        for each in set_cookies:
            headers["Set-Cookie"] = each.encode(errors="surrogateescape").decode("latin-1")  # a character a byte
        response: Any = SimpleNamespace(info=lambda: headers)
        jar = self._by_domain.setdefault(domain_of(host_of(url)), cookiejar.CookieJar(_POLICY))
        jar.extract_cookies(response, Request(url))

    def pairs_for(self, url: str) -> list[str]:
        """Each as "name=value", in the order of a Cookie header."""
        if (jar := self._by_domain.get(domain_of(host_of(url)))) is None:
            return []
        jar.add_cookie_header(request := Request(url))
        return [_as_text(pair) for pair in request.get_header("Cookie", "").split("; ") if pair]

    def for_browser(self, url: str) -> list[dict[str, object]]:
        """All those of its registrable domain, as Playwright takes them."""
        host = host_of(url)
        return [
            {
                "name": _as_text(each.name),
                "value": _as_text(each.value or ""),
                "domain": each.domain if "." in host else host,  # the jar puts ".local" after a name without a dot
                "path": each.path,
                "secure": each.secure,
                "httpOnly": any(map(each.has_nonstandard_attr, ("HttpOnly", "httponly", "Httponly", "HTTPOnly"))),
            }
            for each in self._by_domain.get(domain_of(host), ())
            if not each.is_expired()
        ]


def _as_text(stored: str) -> str:
    return stored.encode("latin-1").decode(errors="surrogateescape")
