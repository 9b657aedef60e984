"""The headers of a request: ours, the user's, and the cookies that servers gave to whoever asks."""

import re
from collections.abc import Hashable, Sequence
from functools import lru_cache

from multidict import CIMultiDict

from newsbeat.crawl._context import Request
from newsbeat.crawl._cookies import CookieJar
from newsbeat.crawl._errors import CrawlError, Failure
from newsbeat.crawl._options import SECRET_HEADERS
from newsbeat.crawl.http._compression import ACCEPT_ENCODING
from newsbeat.urls.addresses import host_of, same_domain

_ACCEPT = "text/html,application/xhtml+xml,application/xml;q=0.9,*/*;q=0.8"
_ENDS_A_LINE = re.compile(r"[\r\n\0]").search


def headers_for(request: Request, jars: "CookieJars") -> CIMultiDict[str]:
    options = request.options
    headers = _usual_headers(options.user_agent).copy()
    headers.update(options.headers)
    for credentials in options.credentials:
        if credentials.covers(request.ctx.url):
            headers.update(credentials.as_headers())
    for name, value in request.headers.items():
        if not (request.for_page and name == "cookie"):  # a page's cookies are added to the user's own
            headers[name] = value
    if cookies := jars.header(request, headers.get("Cookie", "")):
        headers["Cookie"] = cookies
    if _ENDS_A_LINE("".join([request.method, *headers, *headers.values()])):
        raise CrawlError(request.ctx, Failure.UNEXPECTED, "a header of the request holds a line break")
    return headers


def as_lines(headers: CIMultiDict[str]) -> list[bytes]:
    """For libcurl, to which "Name:" means no header and "Name;" an empty one."""
    return [as_bytes(f"{name}: {value}" if value else f"{name};") for name, value in headers.items()]


def as_bytes(text: str) -> bytes:
    """What a server sent goes back to it as it came, even if it was not UTF-8."""
    return text.encode(errors="surrogateescape")


@lru_cache(64)
def _usual_headers(user_agent: str) -> CIMultiDict[str]:
    return CIMultiDict({"User-Agent": user_agent, "Accept": _ACCEPT, "Accept-Encoding": ACCEPT_ENCODING})


def identity_of(request: Request) -> Hashable:
    """Who asks: the name of the jar, and the secrets that a server could answer with a session."""
    options = request.options
    # A login may pass through any host, so its session does not depend on the address.
    if logins := frozenset(each.secrets for each in options.credentials if each.login):
        return options.cookie_jar, logins
    host = host_of(request.ctx.url)
    given = frozenset(each.secrets for each in options.credentials if same_domain(host_of(each.url), host))
    headers = frozenset(pair for pair in request.headers.items() if pair[0].lower() in SECRET_HEADERS)
    return options.cookie_jar, given, headers


class CookieJars:
    """A jar for each identity, so that one's session is never sent for another. It is made for its first cookie."""

    def __init__(self) -> None:
        self._jars: dict[Hashable, CookieJar] = {}

    def of(self, request: Request) -> list[CookieJar]:
        """A cookie in a later one beats that of its name in an earlier one."""
        own = self._jars.get(identity_of(request)) if self._jars else None
        return [jar for jar in (own, request.jar) if jar is not None]

    def header(self, request: Request, given: str) -> str:
        """The Cookie header. A cookie in `given`, the user's own header, beats the server's of that name."""
        if request.for_page:
            sources = [request.headers.get("cookie", "").split("; ")]
        else:
            sources = [jar.pairs_for(request.ctx.url) for jar in reversed(self.of(request))]
        for pairs in sources:
            taken = {pair.partition("=")[0].strip() for pair in given.split(";")}
            kept = [pair for pair in pairs if pair and pair.partition("=")[0] not in taken]
            given = "; ".join([given, *kept] if given else kept)
        return given

    def keep(self, request: Request, set_cookies: Sequence[str]) -> None:
        if not request.for_page:
            jar = request.jar or self._jars.setdefault(identity_of(request), CookieJar())
            jar.keep(request.ctx.url, set_cookies)
