"""The name that a site gets from its address or its title, and which names will do."""

import os
import re
import sys
import unicodedata
from contextlib import suppress
from urllib.parse import parse_qsl, unquote

from newsbeat.sites._home import kind_of, site_name
from newsbeat.text.lazy_patterns import compile_lazily
from newsbeat.urls.addresses import origin_of, path_of, without_tracking
from newsbeat.urls.redaction import MASK, redacted_start

NAME = re.compile(r"\w[\w.-]{0,99}")
_MOST_BYTES = 230  # a file's name may have 255
_MOST_HOST_BYTES = 80
_LONGEST_NAME = 40
_FEED_WORDS = frozenset("rss rss2 atom xml rdf feed feeds index default html htm php asp aspx cms json".split())
_GENERAL_WORDS = _FEED_WORDS | frozenset(
    """a all and articles blog breaking front headlines home homepage latest main n na news no none null of page posts
    recent site stories the title top unknown untitled world""".split()
)
# "daily.toml.toml" is read as the site "daily", with its script, and a copy of Syncthing's is not read at all.
_MISREAD = compile_lazily(r"\.(?=toml$|sync-conflict)")
_SECRET = compile_lazily(r"key|token|secret|pass|auth|sig", re.I)
# To Windows these are devices, whatever follows the dot. A folder of sites is shared between systems.
_DEVICE = compile_lazily(r"con|prn|aux|nul|com\d|lpt\d")


def name_from_address(url: str, *, in_own_script: bool = False) -> str:
    """The host, and what sets this address apart from others on it."""
    host = origin_of(url).partition("://")[2].removeprefix("www.")
    host = re.sub(r"[^\w.]+", "-", _in_own_script(host) if in_own_script else host).strip("-.")[:80]
    url = redacted_start(without_tracking(url))
    values = [value for key, value in parse_qsl(url.partition("?")[2]) if not _SECRET.search(key)]
    words = _words(" ".join([unquote(path_of(url)), *values]).replace(MASK, " "))
    rest = "-".join(word for word in words if word not in _FEED_WORDS and _can_be_file_name(word))
    if len(rest) > _LONGEST_NAME:  # the feeds of one host differ at the end
        rest = rest[-_LONGEST_NAME - 1 :].partition("-")[2] or rest[-_LONGEST_NAME:]
    return _no_device(_MISREAD.sub("-", f"{host}-{rest}" if rest else host))


def name_from_title(title: str) -> str | None:
    """None unless it is short and says which site it is."""
    title = unicodedata.normalize("NFKC", title)
    if re.search(r"://|[<=@\x1b\ufffd]", title) or any(unicodedata.category(char)[0] == "M" for char in title):
        return None  # markup, an address, or a script whose vowel signs a name cannot hold
    name = "-".join(re.findall(r"[^\W_]+(?:\.[^\W_]+)*", re.sub(r"['’]", "", title.lower())))
    name = _MISREAD.sub("-", re.sub(r"(?:-(?:rss|atom|feed))+$", "", name))
    telling = [word for word in _words(name) if word not in _GENERAL_WORDS and not word.isdigit()]
    return _no_device(name) if telling and 1 < len(name) <= _LONGEST_NAME and _can_be_file_name(name) else None


def is_usable_name(name: str) -> bool:
    """As the name of a file, on any system."""
    return (
        bool(NAME.fullmatch(name)) and _can_be_file_name(name) and not _DEVICE.fullmatch(name.lower().partition(".")[0])
    )


def why_unusable(name: str) -> str | None:
    """For a site."""
    if not is_usable_name(name) or len(os.fsencode(name)) > _MOST_BYTES:
        return f'"{name}" cannot name a site. Use up to 100 letters, digits, dots and hyphens.'
    if site_name(f"{name}.toml") != name or site_name(name) != name or not kind_of(f"{name}.toml"):
        return f'"{name}" cannot name a site: its file would not be read under that name.'
    return None


def _in_own_script(host: str) -> str:
    """Such as пример.рф for xn--e1afmkfd.xn--p1ai, if a name can hold that."""
    with suppress(UnicodeError):
        if is_usable_name(decoded := host.encode().decode("idna")) and len(decoded.encode()) <= _MOST_HOST_BYTES:
            return decoded
    return host


def _no_device(name: str) -> str:
    first, _, rest = name.partition(".")
    return f"{first}-{rest or 'site'}" if _DEVICE.fullmatch(first) else name


def _can_be_file_name(text: str) -> bool:
    """Outside a UTF-8 locale, not every letter can."""
    return b"?" not in text.encode(sys.getfilesystemencoding(), "replace")


def _words(text: str) -> list[str]:
    return re.findall(r"[^\W_]+", text.lower())
