"""The records that the packages hand to each other."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field, fields, replace
from datetime import datetime
from enum import Enum, auto
from types import NoneType
from typing import Annotated, Any, Literal, Self, TypedDict, get_args, get_origin

from newsbeat._version import EXTRACTOR_VERSION
from newsbeat.urls.redaction import masked, without_keys, without_named_keys, without_secrets

# What a publisher may ask: keep no copy, train no model on the text or on the pictures, and do no text and data mining.
RESERVATIONS = ("noarchive", "noai", "noimageai", "tdm")
_OF_FEEDS = ("summary", "content", "anchor", "guid", "of_link")
_SCALARS = frozenset({str, int, bool, NoneType})
IMPORTED_STORY, IMPORTED_REVISION = "story", "revision"  # see Article.imported
FROM_UPDATE = "modified"  # the source of `published` where a page shows no date but an update's


@dataclass(frozen=True, slots=True)
class Entry:
    """What a feed or a sitemap says of one address."""

    url: str  # if a feed's entry has no link: empty, and later the feed's own with a fragment
    text: str = ""
    published: datetime | None = None  # with an offset only if one was given
    modified: datetime | None = None
    authors: tuple[str, ...] = ()
    topics: tuple[str, ...] = ()
    summary: str = ""  # HTML, as is the next
    content: str = ""  # what the feed gives as the story's text
    anchor: str = ""  # its link's fragment, if that names a place
    guid: str = ""  # a hash of its id in the feed
    of_link: bool = False  # it is what a listing page says of a PDF, which may have no title of its own

    @property
    def has_text(self) -> bool:
        return bool(self.content or self.summary)

    def without_text(self) -> Self:
        return replace(self, summary="", content="") if self.has_text else self

    def with_keys_masked(self, keys: frozenset[str]) -> Self:
        return replace(self, summary=masked(self.summary, keys), content=masked(self.content, keys))

    def to_dict(self) -> dict[str, Any]:
        values = {each.name: _plain(getattr(self, each.name)) for each in fields(self)}
        return {name: value for name, value in values.items() if value or name not in _OF_FEEDS}

    @classmethod
    def from_dict(cls, data: dict[str, Any]) -> Self:
        published, modified = (data[key] and datetime.fromisoformat(data[key]) for key in ("published", "modified"))
        names, texts = (data["authors"], data["topics"]), [data.get(name, "") for name in _OF_FEEDS[:-1]]
        entry = cls(data["url"], data["text"], published, modified, tuple(names[0]), tuple(names[1]), *texts)
        return replace(entry, of_link=True) if data.get("of_link") else entry


@dataclass(frozen=True, slots=True)
class Part:
    """A later page of a story that runs over several, or its one-page view."""

    url: str
    html: bytes  # slim, and UTF-8


@dataclass(frozen=True, slots=True)
class Page:
    """A story's slim page, with all else that extraction may look at."""

    url: str
    html: bytes  # UTF-8; empty if there is nothing but the entry
    fetched: datetime
    slimmer: int  # the version that made `html`
    entry: Entry | None = None  # with its text only if the article needs it
    parts: tuple[Part, ...] = ()
    lacks_part: bool = False

    def as_html(self) -> bytes:
        """All of it, to be shown: each part in turn, or the entry's text."""
        if not self.html and self.entry:
            return (self.entry.content or self.entry.summary).encode(errors="replace")
        return b"\n".join([self.html, *(part.html for part in self.parts)])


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


class BodyLink(TypedDict):
    url: str
    text: str


class Picture(TypedDict):
    url: str
    caption: str | None
    credit: str | None


class Trait(Enum):
    """What a field of an article may be annotated with, beside its description."""

    EXTRACTED = auto()  # read from the page, so a re-extraction rewrites it
    REWRITTEN = auto()  # set by the collector, and again by a re-extraction
    PROVENANCE = auto()  # tells how the values were made: rewritten too, but by itself no change to the article
    NEVER_NULL = auto()  # once it is stored
    DATE_TEXT = auto()  # ISO 8601 text, because a datetime cannot say that a page gave only the day


_DateText = Annotated[str | None, Trait.DATE_TEXT, "ISO 8601: a day, or a time with its offset where that is known"]


@dataclass(slots=True, kw_only=True)
class Article:
    """One story. An unknown value is None or an empty list, never a guess."""

    # The one declaration of each field: columns, documents, exports and the API's schema follow, by ARTICLE_FIELDS.
    # A new one goes last, with a default that never changes. Articles that were stored before it have that default.
    id: Annotated[str | None, Trait.NEVER_NULL] = None
    site: Annotated[str | None, Trait.NEVER_NULL] = None
    url: Annotated[str, Trait.REWRITTEN]
    canonical_url: Annotated[str | None, Trait.EXTRACTED] = None
    title: Annotated[str | None, Trait.EXTRACTED] = None
    authors: Annotated[list[str], Trait.EXTRACTED] = field(default_factory=list)
    published: Annotated[_DateText, Trait.EXTRACTED] = None
    modified: Annotated[_DateText, Trait.EXTRACTED] = None
    topics: Annotated[list[str], Trait.EXTRACTED, "the section and the story's tags"] = field(default_factory=list)
    summary: Annotated[str | None, Trait.EXTRACTED] = None
    body: Annotated[str | None, Trait.EXTRACTED, "plain text, with a blank line between paragraphs"] = None
    language: Annotated[str | None, Trait.EXTRACTED] = None
    image: Annotated[str | None, Trait.EXTRACTED] = None
    first_seen: Annotated[datetime | None, Trait.NEVER_NULL] = None
    fetched: Annotated[datetime | None, Trait.NEVER_NULL] = None
    revision: Annotated[int, "from 1; only the publisher's edits raise it"] = 1
    sources: Annotated[dict[str, str], Trait.PROVENANCE, "for each field, where its value came from"] = field(
        default_factory=dict
    )
    story: Annotated[str | None, Trait.REWRITTEN, "shared by near-duplicates across sites"] = None
    paywalled: Annotated[bool, Trait.EXTRACTED] = False
    reservations: Annotated[list[str], f"what the publisher asks: {', '.join(RESERVATIONS)}"] = field(
        default_factory=list
    )
    taken_down: Annotated[datetime | None, "when the story was found to be gone"] = None
    rules: Annotated[str | None, Trait.PROVENANCE, "the version of its site's rules that made it"] = None
    partial: Annotated[bool, Trait.EXTRACTED, "the body is known not to be whole"] = False
    imported: Annotated[str | None, '"story" if an import brought it, "revision" if one added to a collected story'] = (
        None
    )
    links: Annotated[list[BodyLink], Trait.EXTRACTED, "the links in the body"] = field(default_factory=list)
    images: Annotated[list[Picture], Trait.EXTRACTED, "the story's pictures"] = field(default_factory=list)
    extractor: Annotated[int | None, Trait.PROVENANCE, "the version of the extractor that made it"] = None

    def without_keys(self, keys: frozenset[str]) -> Self:
        """Less the keys that its site's feed handed on to it. Its link keeps the address that is fetched."""
        if not keys:
            return self
        return replace(
            self,
            url=without_named_keys(without_keys(self.url, keys)),
            canonical_url=self.canonical_url and without_named_keys(without_keys(self.canonical_url, keys)),
            image=self.image and without_keys(self.image, keys),
            title=self.title and masked(self.title, keys),
            summary=self.summary and masked(self.summary, keys),
            body=self.body and masked(self.body, keys),
            links=_links_without(keys, self.links),
            images=[_picture_without(keys, each) for each in self.images],
        )

    def to_dict(self) -> dict[str, Any]:
        """The record as JSON values."""
        names = self.__dataclass_fields__
        return {name: value if type(value := getattr(self, name)) in _SCALARS else _plain(value) for name in names}


def _links_without(keys: frozenset[str], links: list[BodyLink]) -> list[BodyLink]:
    """Two addresses may have differed by a key alone."""
    texts: dict[str, str] = {}
    for link in links:
        texts.setdefault(without_secrets(without_keys(link["url"], keys)), masked(link["text"], keys))
    return [BodyLink(url=url, text=text) for url, text in texts.items()]


def _picture_without(keys: frozenset[str], picture: Picture) -> Picture:
    caption, credit = (text and masked(text, keys) for text in (picture["caption"], picture["credit"]))
    return Picture(url=without_keys(picture["url"], keys), caption=caption, credit=credit)


def as_line(item: Mapping[str, Any]) -> str:
    """A link or a picture, for people to read: "caption (credit) <url>"."""
    credit = item.get("credit")
    return " ".join(
        filter(None, [item.get("text") or item.get("caption"), credit and f"({credit})", f"<{item['url']}>"])
    )


def is_outdated(article: Article) -> bool:
    """Whether an older extractor made it."""
    return (article.extractor or 0) < EXTRACTOR_VERSION


def is_dated_by_update(article: Article) -> bool:
    return article.sources.get("published") == FROM_UPDATE


def without_an_update(article: Article) -> Article:
    """With no `published` if an update's date stands in for it. That moves on, and a privacy policy has one too."""
    return replace(article, published=None) if is_dated_by_update(article) else article


def is_from_feed(article: Article) -> bool:
    return article.sources.get("body") == "feed"


def is_from_pdf(article: Article) -> bool:
    return any(source.startswith("pdf") for source in article.sources.values())


Form = Literal["text", "date_text", "time", "integer", "version", "flag", "list", "map", "objects"]

_FORMS: dict[object, Form] = {
    str: "text",
    str | None: "text",
    datetime | None: "time",
    int: "integer",
    int | None: "version",
    bool: "flag",
    list[str]: "list",
    dict[str, str]: "map",
    list[BodyLink]: "objects",
    list[Picture]: "objects",
}
_FIRST_RELEASED = 22  # fields


@dataclass(frozen=True, slots=True)
class ArticleField:
    name: str
    type: Any
    form: Form
    default: object
    traits: frozenset[Trait]
    description: str | None
    added: bool  # since the first release, so a store may lack it

    @property
    def rewritten(self) -> bool:
        """By a re-extraction."""
        return not self.traits.isdisjoint((Trait.EXTRACTED, Trait.REWRITTEN, Trait.PROVENANCE))

    @property
    def members(self) -> dict[str, Any]:
        """The keys of each of its objects, with their types."""
        return dict(get_args(self.type)[0].__annotations__) if self.form == "objects" else {}


def _article_fields() -> Iterator[ArticleField]:
    blank = Article(url="")
    for position, each in enumerate(fields(Article)):
        kind, *notes = get_args(each.type) if get_origin(each.type) is Annotated else [each.type]
        traits = frozenset(note for note in notes if isinstance(note, Trait))
        form = "date_text" if Trait.DATE_TEXT in traits else _FORMS[kind]
        text = next((note for note in notes if isinstance(note, str)), None)
        yield ArticleField(each.name, kind, form, getattr(blank, each.name), traits, text, position >= _FIRST_RELEASED)


ARTICLE_FIELDS = tuple(_article_fields())
_extracted = [each.name for each in ARTICLE_FIELDS if Trait.EXTRACTED in each.traits]
# The fields that are read from the page, in the order in which they are shown. The collector sets the others.
EXTRACTED = tuple(sorted(_extracted, key=lambda name: name in ("canonical_url", "paywalled", "partial")))


@dataclass(frozen=True, slots=True)
class Fault:
    """Something that a check found."""

    text: str
    fix: str = ""  # unless the text says it
    mild: bool = False  # worth knowing, but all works


def differing_fields(old: Article, new: Article, names: Iterable[str]) -> list[str]:
    """Those of the fields that are read from the page, and differ."""
    return [name for name in names if name in EXTRACTED and getattr(old, name) != getattr(new, name)]


def incomparable(old: Article, new: Article, names: Iterable[str]) -> list[str]:
    """Those of the fields that differ, and may do so only because of other rules or another extractor."""
    differing = differing_fields(old, new, names)
    if old.extractor != new.extractor:
        return differing
    if old.rules == new.rules:
        return []
    dates = ("published", "modified")  # a time zone or a date order changes them, and leaves their source
    return [name for name in differing if name in dates or not _read_alike(old, new, name)]


def _read_alike(old: Article, new: Article, name: str) -> bool:
    return old.sources.get(name) == new.sources.get(name) != "script"


def _plain(value: object) -> object:
    if isinstance(value, dict):
        return dict(value)
    if isinstance(value, (list, tuple)):
        return list(map(_plain, value))
    return value.isoformat(timespec="seconds") if isinstance(value, datetime) else value
