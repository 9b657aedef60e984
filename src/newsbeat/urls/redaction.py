"""The keys and passwords in addresses: finding them, and leaving them out of messages and records.

A key is known by its parameter's name or by looking random. A story's own id may look random too, so only the records
of a site whose start addresses hold keys lose anything: those keys, and what is plainly named as a secret.
"""

import re
from collections.abc import Collection, Iterator
from functools import lru_cache
from hashlib import blake2b
from itertools import pairwise
from typing import Any, TypeVar, cast
from urllib.parse import unquote

from newsbeat.text.lazy_patterns import compile_lazily

T = TypeVar("T")

MASK = "REDACTED"

_USERINFO = compile_lazily(r"[^:]*:[/\\]*([^/\\?#]*)@")
_SECRET_NAME = compile_lazily(
    r"(?!.*(?:page|next|continuation).?token)"
    r"(?:.*(?:token|secret|passw(?:or)?d|signature|credentials?)|"
    r"(?:.*[_.-])?(?:auth|authorization|pass|pwd?|sig|jwt|hmac)|"
    r".*(?:api|access|auth|feed|rss|pass|secret|private|user|member|subscriber|subscription|licen[cs]e)[_.-]?"
    r"(?:key|code))(?:[_.-]?\d)?",
    re.I,
)
_KEY_NAME = compile_lazily(r"(?:.*[_.-])?[kK]ey|KEY|.*[a-z]Key")  # some sites call a story's id so
_RUBRIC = "(?:channel|playlist|section|cat|category|categories|topic|tag|author|collection|issue|publication)s?"
_PUBLIC_NAME = compile_lazily(rf"{_RUBRIC}(?:[_-]?id)?|(?:article|story|post)_?id|source|ref|utm_\w+", re.I)
_BEFORE_A_PUBLIC_ID = compile_lazily(_RUBRIC, re.I)
_NAMES_A_STORY = compile_lazily(r"\d{3}|[^\W_]-[^\W_]|/\d+/?$")
_BEFORE_A_KEY = compile_lazily(r"(?:api|access|auth|feed)?[_-]?(?:key|token|secret)|auth|private", re.I)
_BEFORE_A_STORY = compile_lazily(r"articles?|story|stories|content|posts?|videos?|(?:19|20)\d\d|[0-3]\d", re.I)
_OF_A_FEED = compile_lazily(r"\b(?:rss|atom|xml|feeds?|private|members?|subscribers?)\b", re.I)
_UUID = compile_lazily(r"[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12}", re.I)
_HEX = compile_lazily(r"(?=.*\d)(?=.*[a-f])[\da-f]{16,}", re.I)
_RUNS = compile_lazily(r"[A-Z]?[a-z]+|[A-Z]+|\d+")
_SEPARATOR = compile_lazily(r"([^A-Za-z\d%]+)")
_SHORTEST = 12  # characters of a key that nothing but its looks gives away
_SHORTEST_NAMED = 8  # of one in a story's address; "auth=1" is a switch

_ADDRESS = compile_lazily(r"""\b((?:https?|feed)://)([^\s/?#"<>]*)([^\s?#"<>]*)""", re.I)
_QUERY = compile_lazily(r"""(?<=\S)\?([^\s#"<>]*[^\s#"<>.,:;)'\]])""")


def userinfo_of(text: str) -> tuple[str, str] | None:
    """The name and the password of an address written as https://name:password@host/."""
    name, _, password = (found[1] if "@" in text and (found := _USERINFO.match(text)) else "").partition(":")
    return (unquote(name), unquote(password)) if name or password else None


def is_secret_name(name: str) -> bool:
    return len(name) < 100 and bool(_SECRET_NAME.fullmatch(name) or _KEY_NAME.fullmatch(name))


@lru_cache(1 << 15)  # every site is asked after each edit of one
def keys_in(*urls: str) -> frozenset[str]:
    """The keys of these start addresses. One that might occur by chance is given with its name, as in "key=sport"."""
    keys = set[str]()
    for url in urls:
        page, _, query = url.partition("?")
        keys.update(_path_keys("/".join(page.split("/")[3:]), may_be_a_story=False))
        for pair in (each for each in query.split("&") if _is_key(each) and not _is_a_menu(each)):
            keys.update((value, unquote(value)) if _looks_random(value := _value(pair)) else (pair,))
    return frozenset(keys)


def masked(text: str, keys: Collection[str]) -> str:
    """Any text, with a mask for each of these keys."""
    for key in sorted(keys, key=len, reverse=True):
        name = key.partition("=")[0] + "=" if _is_pair(key) else ""
        text = (
            re.sub(rf"(?<=[?&;]){re.escape(key)}(?![\w%-])", name.replace("\\", r"\\") + MASK, text)
            if name
            else text.replace(key, MASK)
        )
    return text


def named_keys_in(url: str) -> frozenset[str]:
    """The parameters of a story's address that are named as secrets. None, if nothing else tells the story apart."""
    page, _, query = url.partition("#")[0].partition("?")
    if not query:
        return frozenset()
    pairs, in_path = query.split("&"), _NAMES_A_STORY.search(page.split("/", 3)[-1])

    def is_secret(name: str, _: str, value: str) -> bool:
        is_named = is_secret_name(name) and len(value) >= _SHORTEST_NAMED
        return is_named and bool(_SECRET_NAME.fullmatch(name) or (in_path and _looks_random(value)))

    secrets = [pair for pair in pairs if is_secret(*pair.partition("="))]
    in_query = any(
        _NAMES_A_STORY.search(_value(pair)) or _value(pair).isdigit() for pair in pairs if pair not in secrets
    )
    return frozenset(secrets if in_path or in_query else ())


def without_named_keys(url: str) -> str:
    return without_keys(url, named_keys_in(url))


def without_secrets(url: str) -> str:
    """For a link, which need not tell a story apart: "/unsubscribe?token=..." loses its token too."""
    pairs = url.partition("#")[0].partition("?")[2].split("&")
    named = (pair for pair in pairs if is_secret_name(name := pair.partition("=")[0]) and _SECRET_NAME.fullmatch(name))
    return without_named_keys(without_keys(url, [pair for pair in named if len(_value(pair)) >= _SHORTEST_NAMED]))


def without_keys(url: str, keys: Collection[str]) -> str:
    """Less each parameter that holds one of `keys`. In the path, a mask stands for them."""
    if (shown := masked(url, keys)) == url and MASK not in url:
        return url
    address, mark, fragment = shown.partition("#")
    page, _, query = address.partition("?")
    return _joined(page, [pair for pair in query.split("&") if pair and MASK not in pair]) + mark + fragment


def alias_of(site: str, keys: Collection[str]) -> str:
    """What is shown for a name that holds a key, or the end of one. A digest keeps two such names apart."""
    alias = site
    for key in sorted(key for key in keys if not _is_pair(key)):
        slug = "-".join(re.findall(r"[^\W_]+", key.lower()))
        ends = (slug[at:] for at in range(max(len(slug) - _SHORTEST, 0) + 1))
        if end := next((each for each in ends if each and each in alias), None):
            alias = alias.replace(end, mask_of(site))
    return alias


def mask_of(site: str) -> str:
    """What stands for the key in its alias."""
    return MASK + blake2b(site.encode(errors="replace"), digest_size=2).hexdigest()


def redacted(text: str) -> str:
    """Any text, with a mask for each key and password in its addresses."""
    if "://" in text:
        text = _ADDRESS.sub(_redacted_page, text)
    return _QUERY.sub(_redacted_query, text) if "?" in text else text


def redacted_start(url: str) -> str:
    return redacted(masked(url, keys_in(url)))


def redacted_name(site: str) -> str:
    """For a site that is named after a key."""
    host, hyphen, rest = site.partition("-")
    key = _core(rest)[0]
    # A name has hyphens for "-" and "_".
    if _UUID.search(key) or (len(key) >= 20 and _is_gibberish(key.replace("-", ""))):
        rest = rest.replace(key, MASK)
    return host + hyphen + "-".join(MASK if _looks_random(word) else word for word in rest.split("-"))


def redacted_values(value: T) -> T:
    """JSON values, with all their texts redacted."""
    result: Any = value
    if isinstance(value, str):
        result = redacted(value)
    elif isinstance(value, list):
        result = [redacted_values(each) for each in value]
    elif isinstance(value, dict):
        result = {name: redacted_values(each) for name, each in value.items()}
    return cast(T, result)


def _redacted_page(found: re.Match[str]) -> str:
    scheme, authority, path = found.groups()
    userinfo, at, host = authority.rpartition("@")
    is_advice = userinfo in ("name:password", "...")
    return scheme + (authority if is_advice or not at else f"{MASK}@{host}") + masked(path, [*_path_keys(path)])


def _redacted_query(found: re.Match[str]) -> str:
    pairs = (pair.removesuffix(_value(pair)) + MASK if _is_key(pair) else pair for pair in found[1].split("&"))
    return "?" + "&".join(pairs)


def _joined(page: str, pairs: list[str]) -> str:
    return f"{page}?{'&'.join(pairs)}" if pairs else page


def _value(pair: str) -> str:
    name, equals, value = pair.partition("=")
    return value if equals else name


def _is_pair(key: str) -> bool:
    """Base64 may end in "=" too."""
    return "=" in key and bool(_value(key).strip("="))


def _is_a_menu(pair: str) -> bool:
    """As "key=12" and "menuKey=sport", which the site's stories need in their addresses too."""
    name, _, value = pair.partition("=")
    return not _SECRET_NAME.fullmatch(name) and len(value) < _SHORTEST_NAMED and (value.isdigit() or value.isalpha())


def _is_key(pair: str) -> bool:
    name, equals, value = pair.partition("=")
    if not equals:
        return _looks_random(name)
    if not value or value.startswith("${") or _PUBLIC_NAME.fullmatch(name):
        return False
    if is_secret_name(name):
        return True
    if "://" not in (inner := unquote(value)):
        return _looks_random(value)
    page, *pairs = re.split("[?&]", inner)  # the address of another feed, or of a page to come back to
    named = any(is_secret_name(each.partition("=")[0]) or _looks_random(_value(each)) for each in pairs)
    return named or _ADDRESS.sub(_redacted_page, page) != page


def _path_keys(path: str, *, may_be_a_story: bool = True) -> Iterator[str]:
    may_be_a_story &= not _OF_A_FEED.search(path)
    segments = path.rstrip(".,:;)']/").split("/")
    for before, segment in pairwise(["", *segments]):
        if _BEFORE_A_PUBLIC_ID.fullmatch(before):
            continue
        key, words = _core(segment)
        is_an_id = words > 1 or (segment == segments[-1] and _BEFORE_A_STORY.fullmatch(before))
        is_named = (
            _BEFORE_A_KEY.fullmatch(before) and not words and len(key) >= 6 and key.isalnum() and not key.isalpha()
        )
        if is_named or (_looks_random(key) and not (may_be_a_story and is_an_id)):
            yield key


def _core(segment: str) -> tuple[str, int]:
    """What is left between a segment's plain words and its extension, and how many such words it has."""
    parts = _SEPARATOR.split(re.sub(r"\.[a-z]{2,5}$", "", segment))
    odd = [at for at in range(0, len(parts), 2) if parts[at] and not _is_word(parts[at])]
    if not odd:
        return "", 0
    return "".join(parts[odd[0] : odd[-1] + 1]), sum(map(_is_word, parts[::2]))


def _is_word(text: str) -> bool:
    # Four of "a" to "f" may well be part of a UUID.
    return text.isalpha() and text.islower() and bool(text.strip("abcdef")) and not _is_gibberish(text)


def _looks_random(text: str) -> bool:
    if len(text) < _SHORTEST or not (text := unquote(text)).isascii():
        return False
    pieces = _SEPARATOR.split(text)[::2]
    if _UUID.search(text) or any(len(piece) >= _SHORTEST and _is_gibberish(piece) for piece in pieces):
        return True
    # Base64 has separators of its own, and unlike a slug it mixes its letter case.
    return len(text) >= 16 and len(re.findall(r"[a-z\d][A-Z]", text)) > 1 and _is_gibberish("".join(pieces))


def _is_gibberish(text: str) -> bool:
    """Words and numbers come in long runs, and words have vowels."""
    runs = _RUNS.findall(text)
    if len(runs) >= 4 and (len(text) < 3.3 * len(runs) or (len(text) >= 20 and sum(map(str.isdigit, runs)) > 2)):
        return True
    if len(text) >= 16 and sum(len(run) <= 2 for run in runs) >= 4:
        return True
    letters = re.sub(r"\d", "", text.lower())
    is_long = len(letters) >= (12 if len(runs) >= 4 else 24)  # "landwirtschaft" has few vowels too
    return bool(_HEX.fullmatch(text)) or (is_long and len(re.findall("[aeiouy]", letters)) < 0.22 * len(letters))
