"""Secrets, each tied to the one host or proxy that may see it."""

import re
from base64 import b64encode
from collections.abc import Hashable, Iterable, Mapping
from dataclasses import dataclass, field
from functools import lru_cache
from urllib.parse import unquote

from upa_url import URL

from newsbeat.text.sanitize import why_unprintable
from newsbeat.urls.addresses import absolute, origin_of, typed
from newsbeat.urls.redaction import userinfo_of

_TOKEN = re.compile(r"[\w!#$%&'*+.^`|~-]+", re.ASCII).fullmatch


@dataclass(frozen=True, slots=True)
class FormLogin:
    """The page that shows the login form, and what to fill in. The form's other fields are sent as they stand."""

    url: str
    fields: Mapping[str, str] = field(repr=False)

    def __post_init__(self) -> None:
        object.__setattr__(self, "url", typed(self.url))

    def is_at(self, url: str) -> bool:
        return url.partition("?")[0].rstrip("/") == self.url.partition("?")[0].rstrip("/")


@dataclass(frozen=True, slots=True)
class Credentials:
    """Sent to the host and port of `url` alone, with or without `www.`, and never over http if `url` is https."""

    url: str
    basic: tuple[str, str] | None = field(default=None, repr=False, kw_only=True)  # a name and a password
    headers: Mapping[str, str] = field(default_factory=dict, repr=False, kw_only=True)
    cookies: Mapping[str, str] = field(default_factory=dict, repr=False, kw_only=True)
    login: FormLogin | None = field(default=None, kw_only=True)

    def __post_init__(self) -> None:
        object.__setattr__(self, "basic", self.basic if self.basic is not None else userinfo_of(self.url))
        object.__setattr__(self, "url", typed(self.url))
        check_headers(self.headers)
        check_headers(self.cookies)
        if self.basic is not None and (isinstance(self.basic, str) or len(self.basic) != 2):
            raise ValueError("basic must be a pair: (name, password)")

    @property
    def secrets(self) -> Hashable:
        """Equal for two that make the same visitor, whatever their hosts."""
        login = self.login and (self.login.url, frozenset(self.login.fields.items()))
        return frozenset(self.as_headers().items()), login

    def covers(self, url: str) -> bool:
        return may_share_secrets(self.url, url)

    def as_headers(self) -> dict[str, str]:
        headers = dict(self.headers)
        if self.basic:
            headers["Authorization"] = _basic_header(*self.basic)
        if self.cookies:
            headers["Cookie"] = "; ".join(f"{name}={value}" for name, value in self.cookies.items())
        return headers


def with_login_for(url: str, given: Iterable[Credentials]) -> Credentials | None:
    return next((each for each in given if each.login and each.covers(url)), None)


def may_share_secrets(named: str, url: str) -> bool:
    (named_scheme, _, named_place), (scheme, _, place) = (origin_of(each).partition("://") for each in (named, url))
    return named_place.removeprefix("www.") == place.removeprefix("www.") and scheme in (named_scheme, "https")


def _basic_header(name: str, password: str) -> str:
    return "Basic " + b64encode(f"{name}:{password}".encode()).decode()


def credentials_in(text: str) -> Credentials | None:
    """Those of an address written as https://name:password@host/."""
    if (basic := userinfo_of(text)) is None or (url := absolute(text)) is None:
        return None
    return Credentials(origin_of(url), basic=basic)


def check_headers(headers: Mapping[str, str]) -> None:
    for name, value in headers.items():
        if not _TOKEN(name):
            raise ValueError("the name of a header or a cookie must be one word, with no colon")
        if problem := why_unprintable(value) if isinstance(value, str) else "must be text":
            raise ValueError(f"the value of {name} {problem}")


@dataclass(frozen=True, slots=True)
class Proxy:
    origin: str
    headers: dict[str, str] = field(repr=False)


@lru_cache(64)
def parse_proxy(text: str) -> Proxy:
    """The password is kept apart from the address, which ends up in error messages."""
    whole = text if "://" in text else f"http://{text}"
    if (url := absolute(whole)) is None or len(url) > len(origin_of(url)) + 1:
        raise ValueError("a proxy must look like http://host:port or http://name:password@host:port")
    parsed = URL(whole)
    name, password = unquote(parsed.username), unquote(parsed.password)
    return Proxy(origin_of(url), {"Proxy-Authorization": _basic_header(name, password)} if name or password else {})
