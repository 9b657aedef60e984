"""An address on its way through a crawl, and a request for it."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from newsbeat.crawl._cookies import CookieJar
from newsbeat.crawl._options import Options


@dataclass(slots=True)
class Context:
    """`filter` may set `state`, `priority` and `head_before_get`."""

    url: str  # without its fragment; after redirects, the final one
    source_url: str | None = None  # the page that linked here; None for a seed
    depth: int = 0
    state: Any = None
    priority: int = 0  # higher goes first, among the addresses of one host
    head_before_get: bool = False
    text: str = ""  # of the link
    tag: str | None = None  # that the link came from: "a", "area", "frame", "iframe" or "meta"
    public_only: bool = False  # a public page led here, so this must not be a private address


@dataclass(slots=True)
class Request:
    """One request, as the layers of the fetcher hand it down."""

    ctx: Context
    options: Options
    method: str = "GET"
    headers: Mapping[str, str] = field(default_factory=dict, repr=False)
    body: bytes | None = field(default=None, repr=False)
    for_robots: bool = False  # a body over the limit is cut short, and long waits are not sat out
    for_login: bool = False  # never shown to the `fetch` hook
    for_page: bool = False  # made by a page in the browser, which keeps its own cookies and gets no media
    head_only: bool = False  # the answer's body is not read
    jar: CookieJar | None = None  # takes the cookies that are set, in place of the fetcher's jar

    @property
    def has_body(self) -> bool:
        """For some methods an empty one is sent too, since without a length a server may answer 411."""
        return self.body is not None or self.method in ("POST", "PUT", "PATCH")
