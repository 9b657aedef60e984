"""The records that the packages hand to each other."""

from collections.abc import Iterable
from dataclasses import dataclass, field, fields, replace
from datetime import datetime
from typing import Any, Self

from newsbeat.urls.redaction import masked, without_keys, without_named_keys


@dataclass(frozen=True, slots=True)
class Entry:
    """What a feed or a sitemap says of one address."""

    url: str
    text: str = ""
    published: datetime | None = None  # with an offset only if one was given
    modified: datetime | None = None
    authors: tuple[str, ...] = ()
    topics: tuple[str, ...] = ()

    def to_dict(self) -> dict[str, Any]:
        return {each.name: _plain(getattr(self, each.name)) for each in fields(self)}

    @classmethod
    def from_dict(cls, data: dict[str, Any]) -> Self:
        published, modified = (data[key] and datetime.fromisoformat(data[key]) for key in ("published", "modified"))
        return cls(data["url"], data["text"], published, modified, tuple(data["authors"]), tuple(data["topics"]))


@dataclass(frozen=True, slots=True)
class Page:
    """A story's slim page, with all else that extraction may look at."""

    url: str
    html: bytes  # UTF-8
    fetched: datetime
    slimmer: int  # the version that made `html`
    entry: Entry | None = None


@dataclass(frozen=True, slots=True)
class Rule:
    """Where a field is, for the cases in which a selector alone does not say enough."""

    css: str
    without: str | None = None  # a selector for the parts to leave out
    attribute: str | None = None  # read in place of the text
    match: str | None = None  # a regular expression; its first group is the value
    plus: str | None = None  # a selector for further topics
    format: str | None = None  # of a date: an order such as "DMY", or as in "%d.%m.%y"
    utc: bool = False  # a time without a zone is in UTC, whatever the site's zone


@dataclass(frozen=True, slots=True)
class LayoutSignature:
    """The marks of design that tell a layout from the one before it."""

    came: tuple[int, ...] = ()
    gone: tuple[int, ...] = ()


@dataclass(frozen=True, slots=True)
class LearntRule:
    """How a field is read on the pages of one layout that were fetched from `since` on."""

    field: str
    rule: Rule | None  # None: the extractor was proved right by itself
    since: datetime
    learnt: datetime | None = None
    proved_on: int = 0  # stories
    signs: LayoutSignature = LayoutSignature()
    sole: bool = True  # where the rule finds no name there is none; not so on a page that is unlike those of its proof


@dataclass(slots=True, kw_only=True)
class Article:
    """One story. An unknown value is None or an empty list, never a guess."""

    id: str | None = None
    site: str | None = None
    url: str
    canonical_url: str | None = None
    title: str | None = None
    authors: list[str] = field(default_factory=list)
    # ISO 8601 text, because a datetime cannot say that a page gave only the day.
    published: str | None = None
    modified: str | None = None
    topics: list[str] = field(default_factory=list)
    summary: str | None = None
    body: str | None = None
    language: str | None = None
    image: str | None = None
    first_seen: datetime | None = None
    fetched: datetime | None = None
    revision: int = 1
    sources: dict[str, str] = field(default_factory=dict)
    story: str | None = None
    paywalled: bool = False
    reservations: list[str] = field(default_factory=list)  # of RESERVATIONS
    taken_down: datetime | None = None  # when the story was found to be gone
    rules: str | None = None  # the version of its site's rules that made it

    def without_keys(self, keys: frozenset[str]) -> Self:
        """Less the keys that its site's feed handed on to it. Its link keeps the address that is fetched."""
        if not keys:
            return self
        return replace(
            self,
            url=without_named_keys(without_keys(self.url, keys)),
            canonical_url=self.canonical_url and without_named_keys(without_keys(self.canonical_url, keys)),
            image=self.image and without_keys(self.image, keys),
            summary=self.summary and masked(self.summary, keys),
            body=self.body and masked(self.body, keys),
        )

    def to_dict(self) -> dict[str, Any]:
        """The record as JSON values."""
        return {each.name: _plain(getattr(self, each.name)) for each in fields(self)}


# What a publisher may ask: keep no copy, train no model on the text or on the pictures, and do no text and data mining.
RESERVATIONS = ("noarchive", "noai", "noimageai", "tdm")


@dataclass(frozen=True, slots=True)
class Fault:
    """Something that a check found."""

    text: str
    fix: str = ""  # unless the text says it
    mild: bool = False  # worth knowing, but all works


# The fields of an article that are read from its page. The collector sets the others.
EXTRACTED = (
    "title",
    "authors",
    "published",
    "modified",
    "topics",
    "summary",
    "body",
    "language",
    "image",
    "canonical_url",
    "paywalled",
)


def incomparable(old: Article, new: Article, names: Iterable[str]) -> list[str]:
    """Those of the fields that differ, and may do so only because the revisions were read under different rules."""
    if old.rules == new.rules:
        return []
    dates = ("published", "modified")  # a time zone or a date order changes them, and leaves their source
    differing = (name for name in names if name in EXTRACTED and getattr(old, name) != getattr(new, name))
    return [name for name in differing if name in dates or not _read_alike(old, new, name)]


def _read_alike(old: Article, new: Article, name: str) -> bool:
    return old.sources.get(name) == new.sources.get(name) != "script"


def _plain(value: object) -> object:
    if isinstance(value, datetime):
        return value.isoformat(timespec="seconds")
    if isinstance(value, list | tuple):
        return list(value)
    return dict(value) if isinstance(value, dict) else value
