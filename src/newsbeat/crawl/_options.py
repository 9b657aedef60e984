"""The crawler's settings, with the default URL normalization and the robot's name."""

import math
import re
import string
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from os import PathLike
from typing import Literal

from newsbeat._version import __version__
from newsbeat.crawl._credentials import Credentials, check_headers, parse_proxy

_ESCAPE = re.compile(r"%[\dA-Fa-f]{2}")
_UNRESERVED = frozenset(string.ascii_letters + string.digits + "-._~")

# Wider than the RFC's letters, or "MJ12bot" and "archive.org_bot" would be cut short to other robots' names.
_ROBOT_NAME = r"[\w-]+(?:\.[\w-]+)*"
_PRODUCT = re.compile(rf"\s*(?:Mozilla/.*?\bcompatible; *(?!MSIE))?\**({_ROBOT_NAME})", re.I).match


def normalize(url: str) -> str:
    """The default: only what RFC 3986 calls equal. `url` is already resolved as a browser would, and has no fragment.

    The scheme, `www.`, a last slash and the order of parameters all count, since servers tell them apart.
    """
    if "%" in url:
        url = _ESCAPE.sub(_plainest, url)
    return url[:-1] if url.find("?") == len(url) - 1 else url


def _plainest(escape: re.Match[str]) -> str:
    char = chr(int(escape[0][1:], 16))
    return char if char in _UNRESERVED else escape[0].upper()


@lru_cache(256)
def product_token(user_agent: str) -> str:
    """The name by which robots.txt and robots tags address a robot (RFC 9309 2.2.1).

    It is "DeskBot" in "DeskBot/2.0 (desk@example.org)" and in "Mozilla/5.0 (compatible; DeskBot/2.0)".
    """
    return found[1] if (found := _PRODUCT(user_agent)) else ""


@dataclass(frozen=True, slots=True, kw_only=True)
class Options:
    # Reach
    max_visits: int | None = None  # exact, in one run
    max_depth: int | None = None  # a seed is 0
    max_links: int | None = None  # addresses taken from one page
    same_host_only: bool = True  # a link stays on the host of the page that it came from
    trap_patience: int | None = 50  # pages of a calendar or of facets that lead nowhere else; None: no end
    obey_nofollow: bool = True
    skip_noindex: bool = False  # such a page is not visited, but its links are followed
    normalize: Callable[[str], str] = normalize  # addresses that give the same text are one page

    # The run
    state_dir: str | PathLike[str] | None = None  # keeps the frontier, so that a later run goes on from it
    keep_alive: bool = False  # with nothing left to fetch, wait for `enqueue` or `stop`
    worker_idle_ttl: float = 10.0

    # Politeness
    crawl_delay: float = 1.0  # seconds from the end of one response to the next request on that host
    user_agent: str = f"newsbeat/{__version__} (news collector; obeys robots.txt)"
    robots_agent: str | None = None  # the name looked for in robots.txt; by default the product in `user_agent`
    robots_retry: float = 60.0  # seconds for which an unreadable robots.txt keeps us out before it is asked for again
    retries: int = 3
    retry_backoff: float = 0.5  # seconds before the first retry; it doubles
    max_pause: float = 300.0  # a host that asks for a longer Retry-After is left alone, not waited for

    # Requests
    follow_redirects: bool = True
    head_before_get: bool = False
    headers: Mapping[str, str] = field(default_factory=dict, repr=False)  # for every host, so no secrets
    credentials: Sequence[Credentials] = ()
    cookie_jar: str = ""  # requests share cookies only under the same name and the same credentials
    proxy: str | None = field(default=None, repr=False)  # None: as the environment says; "": none
    ca_file: str | PathLike[str] | None = None  # a PEM file of authorities to trust beside the system's
    browser: Literal["never", "auto", "always"] = "never"  # "auto" renders the pages that are empty without scripts

    # Limits
    timeout: float = 30.0  # seconds for one whole response
    max_size: int = 10_000_000  # bytes of a body, after decompression
    max_header: int = 65_536  # bytes of one header line
    max_redirects: int = 10
    binary: bool = False  # whether to download what is not text
    signatures: Sequence[bytes] = ()  # without `binary`, a file is downloaded if one of these is in its first kilobyte
    max_connections: int = 100  # open sockets, idle ones included
    max_hosts: int = 1000  # busy workers, and as many idle ones; further hosts wait their turn in the frontier

    def __post_init__(self) -> None:
        for name, least in _LEAST.items():
            value = getattr(self, name)
            if (value is not None or name not in _UNLIMITED) and (
                not isinstance(value, int | float) or not least <= value < math.inf
            ):
                raise ValueError(f"Options.{name} must be a number, {least} or more, not {value!r}")
        if self.browser not in ("never", "auto", "always"):
            raise ValueError(f'Options.browser must be "never", "auto" or "always", not {self.browser!r}')
        check_headers({"User-Agent": self.user_agent, **self.headers})
        if secret := next((name for name in self.headers if name.lower() in SECRET_HEADERS), None):
            raise ValueError(f"Options.headers go to every host. Put {secret} into Credentials(url, headers=...)")
        if isinstance(self.credentials, Credentials):
            object.__setattr__(self, "credentials", (self.credentials,))
        if self.proxy:
            parse_proxy(self.proxy)

    @property
    def agent(self) -> str:
        """The name that robots.txt knows us by."""
        return product_token(self.robots_agent or self.user_agent)


SECRET_HEADERS = ("authorization", "cookie", "proxy-authorization", "x-api-key")
_UNLIMITED = ("max_visits", "max_depth", "max_links", "trap_patience")
_LEAST = {
    **dict.fromkeys(_UNLIMITED, 0),
    "worker_idle_ttl": 0,
    "max_hosts": 1,
    "crawl_delay": 0,
    "robots_retry": 0,
    "retries": 0,
    "retry_backoff": 0,
    "max_pause": 0,
    "timeout": 0.001,
    "max_size": 1,
    "max_header": 1,
    "max_redirects": 0,
    "max_connections": 1,
}
