"""The shapes of parameters and answers, from which /openapi.json is made. Tests hold the answers to them."""

from datetime import datetime
from types import GenericAlias
from typing import Annotated, Any, Literal, get_args

from pydantic import BaseModel, ConfigDict, Field, create_model

from newsbeat.archive import FILTER_NAMES
from newsbeat.records import ARTICLE_FIELDS, ArticleField, Trait
from newsbeat.search.filters import MAY_BE_MISSING
from newsbeat.store import MessageKind, Symptom
from newsbeat.web._requests import MOST_LIMIT, ORDERS, USUAL_LIMIT

_Reasons = Annotated[dict[str, int], Field(description="numbers of addresses, by reason")]


class RequestBody(BaseModel):
    model_config = ConfigDict(extra="forbid", strict=True)


class QueryParameters(BaseModel):
    model_config = ConfigDict(extra="forbid", strict=False)  # every value comes as text


class Error(BaseModel):
    error: str = Field(description="the cause, and what to do")


def _declared(field: ArticleField) -> Any:
    kind = get_args(field.type)[0] if Trait.NEVER_NULL in field.traits else field.type
    if field.members:  # before Python 3.12, pydantic refuses the standard library's TypedDict
        members: dict[str, Any] = {name: (each, ...) for name, each in field.members.items()}
        kind = GenericAlias(list, create_model(get_args(kind)[0].__name__, **members))
    return kind, Field(description=field.description)


class Article(create_model("Fields", **{each.name: _declared(each) for each in ARTICLE_FIELDS})):  # type: ignore[misc]
    """An unknown value is null or an empty list, never a guess."""


class Match(Article):
    """Only with `collapse` does it have the fields of its copies."""

    copies: int = Field(1, description="the matches of its story, with this one")
    copy_sites: list[str] = Field([], description="their sites, in the order of publication")
    first_site: str | None = Field(None, description="that published it first, even if the search leaves it out")


class Ambiguity(BaseModel):
    start: int = Field(description="in code points from 0, in `q` without the spaces around it")
    end: int
    message: str = Field(description="what is there, and how it was taken")


class Warned(BaseModel):
    notes: list[str] = Field([], description="what may not have been read as it was meant; absent if nothing")


class Searched(Warned):
    read_as: str = Field("", description="how an ambiguous query was read; absent for any other")
    ambiguities: list[Ambiguity] = Field([], description="the places that made it so")


class Articles(Searched):
    items: list[Match]
    next: str | None = Field(description="give it as `after` for the next page; null on the last")


class Revisions(BaseModel):
    items: list[Article]


class Changes(Searched):
    items: list[Article]
    cursor: str = Field(description="give it next time, once `items` are in safe hands")
    more: bool = Field(description="whether to ask again at once; such a page may be short, or empty")


class Sample(BaseModel):
    id: str | None
    url: str


class Trouble(BaseModel):  # an incident; clients know it by this name
    symptom: Symptom
    field: str | None
    since: datetime
    text: str
    samples: list[Sample]
    unrepaired: str | None = Field(description="why the last repair changed nothing")
    proposal: str | None = Field(description="a line for the site's file")


class AcceptedTrouble(Trouble):
    at: datetime = Field(description="when the operator accepted it")


class Round(BaseModel):
    started: datetime
    ended: datetime
    stored: int
    skipped: _Reasons
    notes: list[str]


class Completeness(BaseModel):
    """Of the stories that a site's feeds and news sitemaps listed lately, less those that its rules leave out."""

    listed: int
    whole: int
    partial: int
    waiting: int
    lost: int
    paywalled: int = Field(description="of the partial ones")
    days: int = Field(description="how far back it counts")
    counted: datetime


class Answer(BaseModel):
    url: str
    outcome: Literal["stored", "dropped", "skipped", "unseen"]
    article: str | None = Field(description="its id")
    reason: str | None
    partial: bool
    pending: bool = Field(description="a round will try it of its own accord")
    site: str | None
    listing: str | None = Field(description="on which the link was seen")
    seen: datetime | None
    attempts: int
    next_try: datetime | None
    text: str = Field(description="the outcome in words")
    advice: str | None = Field(description="what would change it")


class Answers(BaseModel):
    items: list[Answer]


class Site(BaseModel):
    name: str
    state: Literal["ok", "degraded", "failing", "silent"]
    error: str | None = Field(description="what is wrong with its file, the store, the settings or a start page")
    troubles: list[Trouble]
    accepted: list[AcceptedTrouble]
    advice: list[str]
    paused: bool
    start: list[str]
    tags: list[str]
    only_imported: bool = Field(description="it has no file, and is not collected")
    browser: list[Literal["listings", "stories"]] = Field(description="the kinds of its pages that need the browser")
    articles: int
    waiting: int = Field(description="story links still to fetch")
    retrying: _Reasons
    dropped: _Reasons
    completeness: Completeness | None = Field(description="null without a feed or a news sitemap")
    last_success: datetime | None
    next_round: datetime | None
    last_round: Round | None


class Sites(Warned):
    items: list[Site]


class Alert(BaseModel):
    id: str
    site: str
    at: datetime
    kind: MessageKind
    title: str
    text: str
    waiting: bool = Field(description="some channel is still to get it")


class Alerts(Warned):
    items: list[Alert]


class WatchChannel(BaseModel):
    label: str = Field(description="its place in the file and its service, or `webhook`; never its address")
    error: str | None = Field(description="why it has not taken what waits")
    failing_since: datetime | None


class Watch(BaseModel):
    name: str
    state: Literal["active", "failing", "broken"]
    error: str | None = Field(description="what is wrong with its file")
    warnings: list[str] = Field(description="the sites and tags that it names and that do not exist")
    query: str | None = Field(description="null if its file has never loaded")
    filters: dict[str, list[str]] = Field(description="as parameters of /api/articles")
    channels: list[WatchChannel]
    when: str | None = Field(description="the digest's cron line; null if each match is sent at once")
    timezone: str | None = Field(description="of that line; null for local time")
    next_digest: datetime | None
    began: datetime | None = Field(description="since when matches are news; null until a collector has seen it")
    waiting: int | None = Field(description="matches that some channel is still to get")
    last_sent: datetime | None
    feed: str = Field(description="the path of its Atom feed")


class Watches(BaseModel):
    items: list[Watch]


class Health(BaseModel):
    status: Literal["ok", "failing"]
    problems: list[str] = Field(description="left empty for a caller without the token")


_TEXT = {"type": "string"}
_TEXTS = {"type": "array", "items": _TEXT}
_PARAMETERS: dict[str, tuple[str, dict[str, Any]]] = {
    "q": ('words, "a phrase", prefix*, {EXACT}, -unwanted, (one OR other), a NEAR/5 b, title:word', _TEXT),
    "site": ("those of these sites", _TEXTS),
    "tag": ("those of the sites with one of these tags; they add up with any `site`", _TEXTS),
    "since": ("published on this day or later, such as 2026-01-31, 2026, yesterday or 7d", _TEXTS),
    "until": ("published on this day or earlier", _TEXTS),
    "author": ("a whole name, in any case", _TEXTS),
    "topic": ("a section or a keyword of the publisher's", _TEXTS),
    "language": ("a code such as en", _TEXTS),
    "story": ("an article's `story`: the same story on several sites", _TEXTS),
    "missing": (f"lacking one of these fields: {', '.join(MAY_BE_MISSING)}", _TEXTS),
    "also": ("a condition that must hold too: author:, topic:, language:, tag: or missing:, and a value", _TEXTS),
    "delimiter": ("of CSV", {"type": "string", "enum": ["comma", "semicolon", "tab", ""], "default": "comma"}),
    "fields": ("those to write, with commas between them", _TEXT),
    "collapse": ("give each story once, even if several sites carry it", {"type": "boolean", "default": False}),
    "order": ("without `q`, both give the newest first", {"type": "string", "enum": [*ORDERS, ""]}),
    "after": ("the `next` of the page before, in the same search", _TEXT),
    "cursor": ("the `cursor` of the last answer; without it, every article is new", _TEXT),
    "limit": ("of one page", {"type": "integer", "minimum": 1, "maximum": MOST_LIMIT, "default": USUAL_LIMIT}),
}
FILTERS = ("q", *FILTER_NAMES)
SEARCH = (*FILTERS, "collapse", "order", "after", "limit")
ERRORS: dict[int | str, dict[str, Any]] = {
    "4XX": {"model": Error, "description": "The request is wrong, or is not admitted"},
    503: {"model": Error, "description": "The store cannot be read"},
}


def query_parameters(*names: str) -> dict[str, Any]:
    """Describes parameters that a route reads by itself, so that blank ones count as none."""
    described = ((name, *_PARAMETERS[name]) for name in names)
    return {"parameters": [{"name": n, "in": "query", "description": text, "schema": s} for n, text, s in described]}
