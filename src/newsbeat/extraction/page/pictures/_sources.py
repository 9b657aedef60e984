"""A picture's address: where the markup keeps it, whether it names a story's picture, and when two name the same."""

import re
from collections.abc import Iterator
from functools import lru_cache
from itertools import filterfalse, islice
from urllib.parse import unquote

from newsbeat.extraction.page._links import Addresses
from newsbeat.markup import Node

Attributes = dict[str, str | None]

# Where these are set, `src` is a placeholder until a script has run.
_LAZY = (
    "data-src data-lazy-src data-original data-lazy data-orig-src data-lazyload data-echo data-original-src "
    "data-img-src data-flickity-lazyload data-splide-lazy nitro-lazy-src"
).split()
_LAZY_SETS = ["data-srcset", "data-lazy-srcset", "data-src-set", "nitro-lazy-srcset"]
_ANY_LAZY = frozenset(_LAZY + _LAZY_SETS)
# Less than 400 pixels wide, or in a format that placeholders have. Any other address is then the better one.
_PREVIEW = re.compile(r"w(?<=[?&_/,]w)(?:idth)?[=_]?[1-3]?\d\d(?![\da-z])").search
# An address may hold commas, so only one at its end, or after its descriptor, parts it from the next.
_CANDIDATE = re.compile(r"([^\s,][^ \t-\r]*+)(?:(?<=,)|\s*+(\d{1,6}(?:\.\d{1,6})?)?[^,]*+)")
_MOST_CANDIDATES = 30
_STAND_IN = r"\.(?:gif|png|svg|jpg|webp)(?:$|\?)"
_NAMED_PLACEHOLDER = re.compile(rf"[^?]*placeholder[^?]*{_STAND_IN}").match
_PLACEHOLDER = re.compile(
    r"(?:blank|spacer|transparent|lazy(?:[-_]?load[a-z]*)?|loading|loader|empty|gr[ae]y|clear|pixel|trans|1x1|1px|px)"
    rf"[-_\dx]*{_STAND_IN}"
).match
_NO_PHOTOGRAPH = re.compile(
    r"/(?:(?:emojis?|smil(?:ie|ey)s|avatars?|icons?|logos?|wp-content/(?:themes|plugins)|~f?f|~r)/|"
    r"(?:pixel|beacon|track(?:ing)?)(?:\.\w+)?(?:$|[/?])|vg\d+\.met\.)"
).search
_ORNAMENTS = frozenset(
    "logo logos icon icons favicon avatar sprite button btn spinner divider separator placeholder fallback".split()
)
_MAY_NAME_AN_ORNAMENT = re.compile("|".join(sorted(_ORNAMENTS))).search
_LONGEST_ORNAMENT = 4  # words in a file's name; a longer one describes a picture, which may be of a logo
_WORDS = re.compile(r"[a-z]+").findall
_ENDING = re.compile(r"\.(?:jpe?g|png|gif|webp|avif|svg|bmp|tiff?)(?![a-z])")
_SUFFIX = r"[-_.@](?:\d{2,4}x\d{1,4}|[wh]\d{2,4}|\d{2,4}[wh]|[23]x|scaled|e\d{13})"
_VARIANT = re.compile(f"{_SUFFIX}(?:{_SUFFIX})*$").search
_OWN_NAME = re.compile(r"[0-9]{5}|[a-f0-9]{12}").search  # any other may recur in another folder
_DESCRIPTIVE = 12  # characters; a shorter name, such as "image" or "1200", says nothing
_IDENTIFIER = re.compile(r"[a-z0-9]{7,}").findall
_WORD_SIZE_OR_DAY = re.compile(r"[a-z]+|\d+x\d+|20\d{6}|[a-z]{1,6}\d{1,4}|\d{1,4}[a-z]+").fullmatch


def source_of(image: Node, attributes: Attributes, addresses: Addresses) -> str | None:
    """The likeliest of the addresses that an <img> may show."""
    if not _ANY_LAZY.isdisjoint(attributes):
        for name in filter(attributes.get, _LAZY + _LAZY_SETS):
            value = attributes[name] or ""
            if url := _usable(widest(value) if name in _LAZY_SETS else value, addresses):
                return url
    src = attributes.get("src") or ""
    if not (src.endswith((".gif", ".svg")) or _PREVIEW(src)) and (url := _usable(src, addresses)):
        return url
    for href in _further_sources(image, attributes):
        if url := _usable(href, addresses):
            return url
    return _usable(src, addresses)


def _usable(href: str, addresses: Addresses) -> str | None:
    name = href.strip().rpartition("/")[2][:100].lower()
    is_a_placeholder = _PLACEHOLDER(name) or ("placeholder" in name and _NAMED_PLACEHOLDER(name))
    return None if is_a_placeholder or "{" in href else addresses.of(href)


def _further_sources(image: Node, attributes: Attributes) -> Iterator[str]:
    yield widest(attributes.get("srcset") or "")
    if (parent := image.parent) is not None and parent.tag == "picture":
        for source in islice(parent.iter(), _MOST_CANDIDATES):
            yield from (widest(source.attributes.get(name) or "") for name in (*_LAZY_SETS, "srcset"))
    yield from (
        value for name, value in attributes.items() if name.startswith("data-") and value and _is_only_a_file(value)
    )


def _is_only_a_file(value: str) -> bool:
    return value.startswith(("/", "http")) and " " not in value and is_a_file(value)


def widest(srcset: str) -> str:
    best, most = "", -1.0
    for href, size in _CANDIDATE.findall(srcset)[:_MOST_CANDIDATES]:
        if (width := float(size or 1)) > most:
            best, most = href, width
    return best.rstrip(",")


def is_a_file(href: str) -> bool:
    """Whether it is the address of a picture, and not of a page."""
    return _ENDING.search(href.lower()) is not None


def is_an_ornament(url: str) -> bool:
    """A logo, an icon, an avatar or a counter."""
    url = url.lower()
    if _MAY_NAME_AN_ORNAMENT(name := url.partition("?")[0].rpartition("/")[2]):
        words = _WORDS(_ENDING.split(name)[0])
        if len(words) <= _LONGEST_ORNAMENT and not _ORNAMENTS.isdisjoint(words):
            return True
    return _NO_PHOTOGRAPH(url) is not None


@lru_cache(maxsize=500)  # each is asked for several times
def picture_key(url: str) -> str:
    """The same for the sizes and formats of one picture, also behind a service that scales it."""
    url = (unquote(url) if "%" in url else url).lower()
    if (ending := _ENDING.search(url)) is None:
        return url.partition("//")[2]
    folder, _, name = url[: ending.start()].rpartition("/")
    name = name[-200:]
    if variant := _VARIANT(name):
        name = name[: variant.start()] + name[variant.end() :]
    if _OWN_NAME(name):
        return name
    folder = folder.rpartition("//")[2]
    return "/".join([*sorted(identifiers_in(f"//{folder}")), name]) if len(name) >= _DESCRIPTIVE else f"{folder}/{name}"


def likeness(url: str, other: str) -> int:
    """How many signs there are that two addresses with different keys are crops of one picture."""
    name, identifiers = picture_key(url).rpartition("/")[2], identifiers_in(url)
    has_its_name = len(name) >= _DESCRIPTIVE and name == picture_key(other).rpartition("/")[2]
    return has_its_name + (len(identifiers & identifiers_in(other)) if identifiers else 0)


@lru_cache(maxsize=500)
def identifiers_in(url: str) -> frozenset[str]:
    """The long numbers and hashes in it, which the crops of one picture share."""
    return frozenset(filterfalse(_WORD_SIZE_OR_DAY, _IDENTIFIER(unquote(url).lower().split("/", 3)[-1])))
