"""The cookies that servers set, in a jar for each identity, so that one's session is never sent for another."""

from collections.abc import Hashable, Sequence

from aiohttp import CookieJar
from yarl import URL

from newsbeat.crawl._options import SECRET_HEADERS
from newsbeat.crawl._request import Request
from newsbeat.urls.addresses import host_of, same_domain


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
    """A jar is made for its first cookie."""

    def __init__(self) -> None:
        self._jars: dict[Hashable, CookieJar] = {}

    def header(self, identity: Hashable, url: URL, given: str) -> str:
        """The Cookie header. A cookie in `given`, the user's own header, beats the server's of that name."""
        if (jar := self._jars.get(identity)) is None:
            return given
        taken = {pair.partition("=")[0].strip() for pair in given.split(";")}
        kept = [f"{name}={each.coded_value}" for name, each in jar.filter_cookies(url).items() if name not in taken]
        return "; ".join([given, *kept] if given else kept)

    def keep(self, identity: Hashable, url: URL, set_cookies: Sequence[str]) -> None:
        if not set_cookies:
            return
        if identity not in self._jars:
            self._jars[identity] = CookieJar(unsafe=True, quote_cookie=False)  # "unsafe" admits numeric hosts
        self._jars[identity].update_cookies_from_headers(set_cookies, url)
