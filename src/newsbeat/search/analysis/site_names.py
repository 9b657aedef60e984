"""What `site:` finds an article by."""

import re
from contextlib import suppress
from functools import lru_cache
from urllib.parse import urlsplit

from newsbeat.records import Article
from newsbeat.search.language.tree import OnSite
from newsbeat.urls.redaction import MASK, mask_of, redacted_name

_LONGEST = 300  # characters, more than a domain may have
_MASK = re.compile(rf"{MASK}[\da-f]{{4}}", re.I).search


def names_of(article: Article) -> tuple[str, ...]:
    """Its site's name, and the domains that its address is on or under."""
    return _names(article.site or "", "/".join(article.url.split("/", 3)[:3]))


def names_asked(node: OnSite) -> tuple[str, ...]:
    """If it is a prefix, what one of an article's names must begin with."""
    name = _key(node.name)
    if node.prefix:
        return (name,)
    aliased = [_alias_key(node.name, mask[0])] if (mask := _MASK(node.name)) else []
    return name, name.strip("."), f".{name.strip('.')}", f" {name}", *aliased


@lru_cache(maxsize=5000)
def _names(site: str, origin: str) -> tuple[str, ...]:
    host = ""
    with suppress(ValueError):
        host = urlsplit(origin).hostname or ""
    labels = _key(host).rstrip(".").split(".")
    own = _own_names(site)
    if len(labels) == 1 or labels[-1].isdigit():
        return tuple(filter(None, (*own, ".".join(labels))))
    # The last label keeps its dot, or `site:co*` would find all of .com.
    return *own, *(".".join(labels[at:]) for at in range(len(labels) - 1)), f".{labels[-1]}"


def _own_names(site: str) -> tuple[str, ...]:
    """No prefix begins with a space. So none reaches into a key, which could else be guessed letter by letter."""
    if "-" not in site:
        return (_key(site),)
    shown = redacted_name(site)
    return _key(shown), _alias_key(site, mask_of(site)), *[f" {_key(site)}"] * (shown != site)


def _alias_key(name: str, mask: str) -> str:
    """What a name that may hold a key shares with its alias."""
    return _key(f" {mask} {name.partition('-')[0]}")


def _key(name: str) -> str:
    name = name[:_LONGEST].encode(errors="replace").decode().lower()
    if "xn--" in name:
        with suppress(UnicodeError):
            name = name.encode().decode("idna")
    return name.casefold()
