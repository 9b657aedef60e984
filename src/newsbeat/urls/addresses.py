"""Web addresses: resolving them as a browser does, and telling when two variants are one page."""

import ipaddress
import re
from collections.abc import Callable
from functools import cache
from hashlib import blake2b
from string import punctuation
from typing import TYPE_CHECKING
from urllib.parse import quote

from upa_url import URL

from newsbeat.errors import AddressError

if TYPE_CHECKING:
    from publicsuffixlist import PublicSuffixList

# A path or a whole address with no character that parsing would change. Most links are such, and skip the parser.
_PLAIN = re.compile(r"(https?://[a-z0-9.-]*\.[a-z]+)?/(?!/)[A-Za-z0-9_.~%,:;=+!$&()*@/?-]*+(?=#|\Z)").match
_USERINFO = re.compile(r"(?<=://)[^/?#\s]*@")
_SCHEME = re.compile(r"[a-z][a-z\d+.-]*:(?!\d+(?:[/?#]|$))", re.I)
_HOST_NAME = re.compile(r"(?:[\w-]+\.)*[\w-]+\.?|\[[\da-f:.]+\]")
_TRACKING = re.compile(
    r"(?:(?:utm|mtm|pk|hsa|itm|ns|at)_\w+|wt[._]\w+|mc_[ce]id|_g[al]|_hs(?:enc|mi)|(?:fb|g|d|ms|y|tw|tt)clid|"
    r"[gw]braid|igshid|mkt_tok|xtor|cmpid|ocid|ncid|smid|ref_src|phpsessid|jsessionid|aspsessionid\w*|oscsid|zenid|"
    r"cfid|cftoken)(?:=|$)",
    re.I,
).match
_SESSION_IN_PATH = re.compile(r";(?:j?sessionid|sid|phpsessid)=[^/;]*|/\((?:[AFSX]\([\w-]+\))+\)(?=/)", re.I)
_ROUTE = re.compile(r"#(?:!?/|!)[^/?#].*", re.S).match
_IN_FRAGMENT = punctuation.translate(str.maketrans("", "", '"<>`'))  # as a browser leaves them
_OCTET = r"25[0-5]|2[0-4][0-9]|1[0-9][0-9]|[1-9]?[0-9]"
_IPV4 = re.compile(rf"({_OCTET})(?:\.(?:{_OCTET})){{3}}").fullmatch
_MIXED_BLOCKS = ("100", "169", "172", "192", "198", "203")  # the first octets that public and special addresses share
_HTTPS_PORTS = ("443", "8443")


def resolve(base: str, href: str) -> str | None:
    """The http(s) address that `href` names on the page `base`, less fragment and password; None if it names none."""
    return Resolver(base).resolve(href)


class Resolver:
    """Resolves the links of one page. `base` must itself be a resolved address."""

    __slots__ = ("_base", "_codec", "_length", "_origin", "_root")

    def __init__(self, base: str, codec: Callable[[], str] | None = None) -> None:
        """`codec` gives the page's encoding, in which a browser sends the query of its links."""
        self._base, self._origin, self._codec = base, origin_of(base), codec
        self._length, self._root = len(self._origin), self._origin + "/"

    def resolve(self, href: str) -> str | None:
        plain = _PLAIN(href, self._length if href.startswith(self._root) else 0)
        # The parser removes dot segments, escaped ones too, and checks punycode.
        if plain and not ("/." in (url := plain[0]) or "/%2" in url or "xn--" in url):
            return url if plain[1] else self._origin + url
        if self._codec and not href.isascii() and "?" in href:
            href = _with_query_in(self._codec(), href)
        return _for_the_web(href, None if href.startswith(("https://", "http://")) else self._base)


def _with_query_in(codec: str, href: str) -> str:
    page, mark, query = href.partition("#")[0].partition("?")
    return page + mark + quote(query.strip(), safe=punctuation, encoding=_carrying(codec, query))


def _carrying(codec: str, text: str) -> str:
    try:
        text.encode(codec)
    except (UnicodeError, LookupError):  # Python has no codec for x-user-defined
        return "utf-8"
    return "utf-8" if codec.startswith("utf") else codec


def absolute(text: str) -> str | None:
    """`text` as a resolved address, if it is a whole http(s) address."""
    return _for_the_web(text)


def _for_the_web(href: str, base: str | None = None) -> str | None:
    try:
        parsed = URL.parse(href) if base is None else URL.parse(href, base)
    except TypeError:  # it holds half a surrogate pair
        return None
    url: str = parsed.href if parsed else ""
    if not url.startswith(("http://", "https://")):
        return None
    url = url.partition("#")[0]
    if "@" in url and "@" in origin_of(url):
        return url.replace(url[url.index("//") + 2 : url.index("@") + 1], "", 1)
    return url


def has_scheme(text: str) -> bool:
    return bool(_SCHEME.match(text.strip()))


def typed(text: str) -> str:
    """An address as a person types it. Without a scheme it is https, but for numeric hosts and unusual ports.

    Of fragments, only an app's route stays.
    """
    given = text.strip().strip("<>")
    url = absolute(given if has_scheme(given) else "http://" + given.removeprefix("//"))
    if url is None or not _HOST_NAME.fullmatch(host_of(url)):
        raise AddressError(f'"{redact(text)}" is not a web address. It should look like https://example.org/')
    url += route_of(given)
    if has_scheme(given):
        return url
    host, port = host_of(url), URL(url).port
    secure = port in _HTTPS_PORTS if port else not (is_numeric(host) or host == "localhost")
    return typed("https" + url.removeprefix("http")) if secure else url


def typed_with_userinfo(text: str) -> str:
    """As `typed`, but a name and a password stay in it."""
    userinfo = _USERINFO.search(text if has_scheme(text) else "://" + text.strip())
    return typed(text).replace("://", "://" + userinfo[0], 1) if userinfo else typed(text)


def redact(text: str) -> str:
    """`text` as a message may show it. It may be malformed, so all that could be a name or a password goes."""
    before, at, after = text.rpartition("@")
    scheme = re.match(r"[a-zA-Z][\w+.-]*://", before)
    return f"{scheme[0] if scheme else ''}...@{after}" if at else text


def origin_of(url: str) -> str:
    """Scheme, host and port of a resolved address."""
    return url[: url.index("/", 8)]


def path_of(url: str) -> str:
    return url[url.index("/", 8) :].partition("?")[0]


def host_of(url: str) -> str:
    """The host name of a resolved address, without its port."""
    authority = url[url.index("/") + 2 : url.index("/", 8)]
    return authority if authority[-1] == "]" or ":" not in authority else authority.rpartition(":")[0]


def port_of(origin: str) -> int:
    port = origin.rpartition(":")[2]
    return int(port) if port.isdigit() else 443 if origin.startswith("https:") else 80


def is_numeric(host: str) -> bool:
    return host[0] == "[" or host.rpartition(".")[2].isdigit()


def is_private(host: str) -> bool:
    """Whether a host is, by its spelling alone, anything other than a place on the public internet."""
    if (dotted := _IPV4(host)) and dotted[1] not in _MIXED_BLOCKS:  # `ipaddress` takes ten times as long
        return dotted[1] in ("0", "10", "127") or int(dotted[1]) >= 224
    if (address := _as_ip_address(host)) is None:
        return host.rstrip(".").rpartition(".")[2] == "localhost"
    if isinstance(address, ipaddress.IPv6Address):
        # These forms carry an IPv4 address, and that is where the packets end up.
        if address.packed[:12] in (bytes(12), b"\x00\x64\xff\x9b" + bytes(8)):
            address = ipaddress.IPv4Address(address.packed[12:])
        elif address.is_site_local:
            return True
        else:
            address = address.ipv4_mapped or address.sixtofour or address
    return not address.is_global or address.is_multicast


def _as_ip_address(host: str) -> ipaddress.IPv4Address | ipaddress.IPv6Address | None:
    text = host.strip("[]").partition("%")[0]
    if ":" not in text and not text[-1:].isdigit():  # a name, which `ipaddress` is slow to refuse
        return None
    try:
        return ipaddress.ip_address(text)
    except ValueError:
        return None


def same_domain(host: str, other: str) -> bool:
    """Whether two hosts share a registrable domain, by the public suffix list."""
    if host.removeprefix("www.") == other.removeprefix("www."):
        return True
    if is_numeric(host) or host.split(".")[-2:] != other.split(".")[-2:]:
        return False  # settled without loading the list, which costs more than the rest of a quiet round
    domain = _suffixes().privatesuffix(host)
    return domain is not None and domain == _suffixes().privatesuffix(other)


def domain_of(host: str) -> str:
    """Its registrable domain, or what stands for that where it has none."""
    return host if is_numeric(host) else public_domain(host) or ".".join(host.split(".")[-2:])


def public_domain(host: str) -> str | None:
    """Its registrable domain. None for a name that public DNS cannot hold, such as "wiki" or "wiki.internal"."""
    domain: str | None = _suffixes().privatesuffix(host, accept_unknown=False)
    return domain


@cache
def _suffixes() -> "PublicSuffixList":
    from publicsuffixlist import PublicSuffixList

    return PublicSuffixList()


def without_tracking(url: str) -> str:
    page, _, query = url.partition("?")
    if "#" in query:
        url, _, fragment = url.partition("#")
        return f"{without_tracking(url)}#{fragment}"
    if ";" in page or "/(" in page:
        page = _SESSION_IN_PATH.sub("", page)
    if not query:
        return page
    kept = "&".join(pair for pair in query.split("&") if pair and not _TRACKING(pair))
    return f"{page}?{kept}" if kept else page


def points_into_page(url: str) -> bool:
    """Whether a story's address names a place on a page that it shares with others."""
    return "#" in url and not route_of(url)


def route_of(href: str) -> str:
    """The fragment by which a client-side app names one of its pages, such as "#/story/7". Else empty."""
    found = _ROUTE(href.strip(), href.strip().find("#")) if "#" in href else None
    return quote(found[0], safe=_IN_FRAGMENT, errors="replace") if found else ""


def address_id(url: str) -> str:
    """The id that variants of one address share: scheme, `www.`, a last slash and tracking make no difference.

    Stores keep these ids, so a change to the result needs a migration.
    """
    page, _, query = without_tracking(url).partition("?")
    if "&" in query:
        query = "&".join(sorted(query.split("&")))
    plain = f"{page.partition('://')[2].removeprefix('www.').rstrip('/')}?{query}"
    if "%" in plain:
        plain = re.sub(r"%[\da-f]{2}", lambda escape: escape[0].upper(), plain, flags=re.I)
    return blake2b(plain.encode(), digest_size=8).hexdigest()
