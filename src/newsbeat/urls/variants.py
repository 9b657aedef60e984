"""What addresses alone say of two pages being one story: variants of a URL, and parameters that change nothing."""

import re
from collections.abc import Mapping
from urllib.parse import unquote

from newsbeat.text.lazy_patterns import compile_lazily
from newsbeat.urls.addresses import path_of, without_tracking

_LIGHT_HOST = compile_lazily(r"(?<=://)(?:www\.)?(?:m|amp|mobile?|wap)\.(?=[^/.]+\.)")
_LIGHT_PATH = compile_lazily(r"^/(?:amp|m|mobile)(?=/.)|/amp(?=/?$)|[._-]amp(?=\.\w{3,5}$)|\.amp$")
_LIGHT_QUERY = compile_lazily(r"_?(?:is_?)?amp(?:=(?:1|true|)|$)$|\w+=(?:amp|mobile)$|(?:m|mobile)=(?:1|true)$", re.I)
_NUMBER = compile_lazily(r"(?<![\da-z%])(?:\d{4,}|(?=(?:[a-f]*\d){2})[\da-f]{8,})(?![\da-z])")
_ID_NAME = compile_lazily(r"(?!.*sess)(?:p|\w*id|\w*no|nr|arti[ck]\w+|story|news|item|post)", re.I)
_SLUG = compile_lazily(r"/([^/]+?)(?:\.\w{3,5})?(?:/(?:index\.\w{3,5})?)?$")
_SUFFIX = compile_lazily(r"(?:\.\w{3,4}|/)$")
_PART = compile_lazily(r"[/.][a-z]*[/_-]?\d{0,3}|[_,]\d{1,2}")
_DATE = compile_lazily(r"(?:19|20)\d\d(?:[01]\d(?:[0-3]\d)?)?")

_SETS_COOKIES = compile_lazily(
    r"(?<![a-z])(?:cookies?|consent|sso|idp?|o?auth\w*|log-?in|sign-?on|session|sync|visitor|accounts?)(?![a-z])", re.I
)
_WAY_BACK = compile_lazily(r"[^&=]{16}|(?:^|&)(?:state|return\w*|redir\w*|back|next|continue|r|s|t|token)=", re.I)
_TOKEN = compile_lazily(r"/(?:aHR0c|https?(?::|%3A))", re.I)  # an address, in Base64 or not

_PROOF = 3  # stories that were found again under another value
_MOST = 20


def full_size(url: str) -> str:
    """The address of the ordinary page, if `url` is spelt like an AMP or mobile copy. Else `url`."""
    # Each of the patterns needs one of these.
    if not ("?" in url or "amp" in url or "/m" in url or "www.m" in url or "wap." in url):
        return url
    origin, (path, _, query) = url[: url.index("/", 8)], url[url.index("/", 8) :].partition("?")
    kept = "&".join(pair for pair in query.split("&") if not _LIGHT_QUERY.match(pair))
    return _LIGHT_HOST.sub("", origin) + (_LIGHT_PATH.sub("", path) or "/") + (f"?{kept}" if kept else "")


def story_number(url: str) -> str:
    """The ids in an address, which stay when its slug changes. Empty if it has none."""
    found, short = _NUMBER.findall(path_of(url).lower()), []
    for pair in url.partition("?")[2].lower().split("&") if "?" in url else ():
        name, _, value = pair.rpartition("=")
        numbers = _NUMBER.findall(value)
        if names_a_story(name) and not numbers and value.isdigit():
            short.append(value)  # it may be a section's, so it only tells stories apart
        # Under another name, letters and digits are a session or a token, which all stories share.
        found += [number for number in numbers if number.isdigit() or (names_a_story(name) and name != "sid")]
    found = [number for number in found if not _DATE.fullmatch(number)]
    return " ".join(found + short) if found else ""


def names_a_story(parameter: str) -> bool:
    return bool(_ID_NAME.fullmatch(parameter))


def names_the_way_back(url: str, asked: str) -> bool:
    """As does a page to log in or subscribe on, to which the address `asked` redirects."""
    rest = asked[asked.index("/", 8) :]
    return len(rest) > 1 and unquote(rest) in unquote(url.partition("?")[2])


def may_lead_back(url: str) -> bool:
    """Whether a redirect to another site may be a trip for a cookie. The way back is then in it, in some spelling."""
    query = without_tracking(url).partition("?")[2]
    return bool(_SETS_COOKIES.search(url.partition("?")[0]) or _WAY_BACK.search(query) or _TOKEN.search(path_of(url)))


def share_a_slug(url: str, other: str) -> bool:
    """Whether both end in one name of several words, whatever their sections, queries and letter case."""
    one, two = (found[1] if (found := _SLUG.search(path_of(each).lower())) else "" for each in (url, other))
    return one == two and len(re.split(r"[-_]", one)) > 2


def is_a_part(url: str, whole: str) -> bool:
    """Whether `url` is `whole` with a little more, as are a story's second page, its comments and its photos."""
    path, stem = (_SUFFIX.sub("", path_of(each).lower()) for each in (url, whole))
    query, fewer = (set(each.partition("?")[2].split("&")) - {""} for each in (url, whole))
    if path == stem:
        return query > fewer
    return query >= fewer and path.startswith(stem) and bool(_PART.fullmatch(path, len(stem)))


def sole_difference(url: str, other: str) -> str | None:
    """The one parameter in which two addresses differ."""
    (page, _, query), (other_page, _, other_query) = url.partition("?"), other.partition("?")
    names = {pair.partition("=")[0] for pair in set(query.split("&")) ^ set(other_query.split("&")) if pair}
    return names.pop() if page == other_page and len(names) == 1 else None


def without(names: tuple[str, ...], url: str) -> str:
    page, _, query = url.partition("?")
    kept = "&".join(pair for pair in query.split("&") if pair and pair.partition("=")[0] not in names)
    return f"{page}?{kept}" if kept else page


def learnt_ignored_parameters(
    known: tuple[str, ...], seen: Mapping[str, set[str]], stored: list[str]
) -> tuple[str, ...]:
    """`seen` has the stories met again, by parameter. One that tells any `stored` addresses apart is not ignored."""
    fresh = [name for name, stories in seen.items() if len(stories) >= _PROOF and name not in known]
    idle = [name for name in fresh if len({without((name,), url) for url in stored}) == len(set(stored))]
    return (*known, *idle)[:_MOST]
