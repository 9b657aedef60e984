"""What is wrong with a site, and what the operator was told of it."""

from collections.abc import Mapping
from dataclasses import dataclass
from datetime import datetime
from enum import StrEnum

from msgspec import Struct, field

from newsbeat.urls.redaction import redacted, redacted_name


class Symptom(StrEnum):
    MISSING = "missing"  # a field that used to be filled
    CONSTANT = "constant"  # a field has one value on every story, or the date is always that of the fetch
    SHORT = "short"  # the bodies
    MISREAD = "misread"  # known stories, fetched again, give other values
    NO_STORIES = "no_stories"  # its story links lead to pages that are not taken for stories
    EMPTY = "empty"  # it has never given a story
    INCOMPLETE = "incomplete"  # most of its latest stories are lost or partial
    NO_LINKS = "no_links"  # a start page has no story links
    LINK_RULE = "link_rule"  # its new addresses do not match [links] articles
    GAP = "gap"  # stories may have come and gone between two rounds
    SILENT = "silent"
    BLOCKED = "blocked"
    DOWN = "down"


class SiteSetup(Struct, frozen=True, kw_only=True):
    """What advice must know of a site, so that it fits."""

    starts_at_feed: bool = False  # or at a sitemap
    feed: str | None = None  # one that was found and has stories, without its keys
    has_rule: bool = False  # [links] articles
    has_login: bool = False
    moved_to: str | None = None  # by the words of a start page
    forbids_browser: bool = False
    browser_problem: str | None = None  # see SiteRecord


class Incident(Struct, frozen=True, kw_only=True):
    symptom: Symptom
    field: str | None = None
    since: datetime  # where stories show it, when the first of them was fetched
    text: str  # what was seen, in a sentence without the site's name
    samples: tuple[tuple[str, str], ...] = ()  # the id and address of a few stories that show it; a link has no id
    unrepaired: str | None = None  # why the last try changed nothing
    usual: float = 1.0  # the share of stories that were sound before
    proposal: str | None = None  # a line for the site's file
    cause: str = ""  # the usual reason, such as "http_403"; or the value that is constant
    of_pages: bool = False  # it lies with the stories' own pages, and not with a start page
    setup: SiteSetup = SiteSetup()
    faulty: int = 0  # stories that show a field's fault; 0 if they were not counted
    judged: int = 0  # stories since the first of those, with the sound ones


class Streak(Struct, frozen=True, kw_only=True):
    """Rounds in a row that point to one incident."""

    trouble: Incident
    rounds: int = 1
    links: int = 0  # that failed in them
    relief: int = 0  # stories stored since the last of them
    confirmed: bool = False
    kept: bool = False  # a feed's entries stand in for pages that failed, so only what is missing is told of


class Gap(Struct, frozen=True):
    """A time in which stories may have come and gone on a listing, unseen."""

    url: str
    start: datetime
    end: datetime
    sample: tuple[str, ...] = ()  # the ids of a few stories on it at the end, to know a listing that covers it


class Acceptance(Struct, frozen=True, kw_only=True):
    """An incident that the operator has ended."""

    trouble: Incident
    at: datetime
    gaps: tuple[Gap, ...] = ()  # those that it told of


class StoryIntervals(Struct, frozen=True):
    """How long a site usually goes without a story."""

    first: datetime  # the first round that brought a story
    last: datetime  # and the latest
    gap: int  # about the longest usual wait for a story, in seconds


class Completeness(Struct, frozen=True, kw_only=True):
    """What came of the stories that a site's feeds and news sitemaps listed lately."""

    counted: datetime
    whole: int = 0
    partial: int = 0
    waiting: int = 0
    lost: int = 0
    paywalled: int = 0  # of the partial ones
    untried: int = 0  # of the waiting ones


class Health(Struct, frozen=True, kw_only=True):
    troubles: tuple[Incident, ...] = ()
    looked: str | None = None  # the id of the last article that `troubles` takes into account
    body_size: int = 0  # about the median
    lacks: tuple[str, ...] = ()  # fields that none of its recent stories has
    pace: StoryIntervals | None = None
    duds: float = 0.0  # the usual share of story links that lead to no story
    streaks: Mapping[str, Streak] = field(default_factory=dict)
    strays: Mapping[str, int] = field(default_factory=dict)  # shapes left out by [links], and in how many good rounds
    gaps: tuple[Gap, ...] = ()  # the recent ones that no listing closed
    told: int = 0  # messages so far
    alerted: datetime | None = None  # the last alert about its fields
    completeness: Completeness | None = None
    recovered: datetime | None = None  # from a loss of stories; those found before are not judged again
    shares_stories: bool = False  # it has linked to a story that is stored, if under another site's name
    accepted: tuple[Acceptance, ...] = ()


class MessageKind(StrEnum):
    ALERT = "alert"
    ALL_CLEAR = "all_clear"
    REPAIRED = "repaired"


@dataclass(frozen=True, slots=True, kw_only=True)
class Message:
    id: str
    site: str
    at: datetime
    kind: MessageKind
    title: str
    text: str
    waiting: bool = True  # some channel is still to get it
    sent_to: frozenset[str] = frozenset()  # the keys of the channels that have it

    def __post_init__(self) -> None:
        """Every message passes here, on its way into the outbox and out of it."""
        for part in ("title", "text"):
            object.__setattr__(self, part, redacted(getattr(self, part).replace(self.site, redacted_name(self.site))))
