"""Tags as people write them: in any letter case, and several in one text."""

import json
import re
import unicodedata
from collections.abc import Iterable
from contextlib import suppress
from functools import lru_cache

from newsbeat.sites.config._toml import loads
from newsbeat.sites.config._values import list_of, text
from newsbeat.text.lazy_patterns import compile_lazily

_LONGEST = 100
_COMMAS = compile_lazily(r"[,;|\n\r،؛、]")
_JOINS = compile_lazily(r"[\s_,;|-]+")
_TAGS_LINE = compile_lazily(r"""^[ \t\ufeff]*["']?tags?["']?[ \t]*[=:](\s*\[[^\]=]*\]|.*)""", re.I | re.M)
_REMARK = compile_lazily(r"\s#\s.*")
_QUOTES = compile_lazily(r"""["“”„«»\[\]]|(?<!\w)['‘’]|['‘’](?!\w)""")


def tags_in(written: str) -> tuple[str, ...]:
    """In lower case. Raises ValueError for one that cannot be a tag."""
    parts = _COMMAS.split(unicodedata.normalize("NFKC", written))
    tags = [" ".join(part.replace("İ", "i").lower().split()).lstrip("# ") for part in parts]
    for tag in tags:
        if len(tag) > _LONGEST:
            raise ValueError(f"a tag may have up to {_LONGEST} characters.")
        if "://" in tag:
            raise ValueError("an address cannot be a tag.")
        if any(unicodedata.category(char) in ("Cc", "Cs") for char in tag):
            raise ValueError("a tag cannot hold a control character.")
    return distinct(tags)


def as_one_tag(name: str) -> str:
    """The name of a folder, say, whose commas do not set tags apart."""
    return _COMMAS.sub(" ", unicodedata.normalize("NFKC", name))


@lru_cache(4096)
def tag_key(tag: str) -> str:
    """Equal for the spellings of one tag, such as "Local News" and "local-news"."""
    folded = as_one_tag(tag).replace("İ", "i").replace("ı", "i").casefold()
    return _JOINS.sub(" ", folded).lstrip("# ").rstrip()


def distinct(tags: Iterable[str]) -> tuple[str, ...]:
    """The first spelling of each, less blank ones."""
    by_key: dict[str, str] = {}
    for tag in tags:
        by_key.setdefault(tag_key(tag), tag)
    return tuple(tag for key, tag in by_key.items() if key)


def tag_list(value: object) -> tuple[str, ...]:
    """Checks the key `tags`."""
    return distinct(tag for tags in list_of(_tags_of)(value) for tag in tags)


def tags_as_toml(tags: Iterable[str]) -> str:
    return f"tags = {json.dumps(list(tags), ensure_ascii=False)}"


def _tags_of(value: object) -> tuple[str, ...]:
    return tags_in(str(value) if type(value) is int else text(value))


def tags_of_broken(content: bytes, defaults: tuple[str, ...]) -> tuple[str, ...]:
    """What a site's file that does not load still says of its tags."""
    from w3lib.encoding import html_to_unicode

    written = html_to_unicode(None, content)[1].replace("\r\n", "\n").replace("\r", "\n")
    with suppress(ValueError, KeyError, RecursionError):
        return tag_list(loads(written)["tags"])
    if not (lines := _TAGS_LINE.findall(written)):
        return defaults
    tags: list[str] = []
    for part in _COMMAS.split(_QUOTES.sub(",", _REMARK.sub("", "\n".join(lines)))):
        with suppress(ValueError):
            tags += tags_in(part)
    return distinct(tags)
