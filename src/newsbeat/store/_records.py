"""What the collector remembers between rounds."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from datetime import datetime
from enum import StrEnum

from newsbeat.records import Entry, LearntRule
from newsbeat.store._health_records import Health
from newsbeat.store._listing_records import Listing
from newsbeat.store._repair_records import Repairs
from newsbeat.store._schedule_records import Schedule

PRUNED = "pruned"  # the `reason` of the stored link that has the id of a dropped article
TAKEN_DOWN = "taken_down"  # and of the one under which a story was found gone


class LinkState(StrEnum):
    WAITING = "waiting"  # to be fetched once it is due
    STORED = "stored"  # its page and its article are in the store
    DROPPED = "dropped"  # no story, or given up on, for `reason`; once due, a listing that shows it revives it


@dataclass(frozen=True, slots=True, kw_only=True)
class LinkRecord:
    """An address that looked like a story. It belongs to the site that found it first."""

    id: str
    site: str
    url: str
    found: datetime
    position: int = 0  # among the links found with it
    state: LinkState = LinkState.WAITING
    reason: str | None = None
    attempts: int = 0
    due: datetime | None = None  # None: at once
    article: str | None = None
    public_only: bool = False
    entry: Entry | None = None
    # On the one link under which a stored story is fetched again:
    checked: float | None = None  # the seconds from `found` to its last fetch
    etag: str | None = None


@dataclass(frozen=True, slots=True)
class Fingerprint:
    """What an article is compared with others by."""

    keys: tuple[int, ...] = ()  # an article that is nearly the same very likely has one of them too
    passages: bytes = b""  # its paragraphs, hashed


@dataclass(frozen=True, slots=True, kw_only=True)
class RoundSummary:
    started: datetime
    ended: datetime
    stored: int = 0
    listed: int = 0  # story links on its listings, known or new: about how many fit before one falls off
    left: int = 0  # untried story links that wait for the next round
    counts: Mapping[str, int] = field(default_factory=dict)  # addresses skipped or failed, by reason
    error: str | None = None  # why a start page could not be read
    notes: tuple[str, ...] = ()


@dataclass(frozen=True, slots=True)
class TdmRules:
    """What an origin's TDMRep file says."""

    until: datetime  # when it is read again
    places: tuple[tuple[str, bool], ...] = ()  # a pattern for paths, and whether they are reserved


@dataclass(frozen=True, slots=True, kw_only=True)
class SiteRecord:
    name: str
    link_rules: str = ""  # a digest of the rules under which the listings were read
    listings: Mapping[str, Listing] = field(default_factory=dict)  # by address
    last_round: RoundSummary | None = None
    rounds: str = ""  # the recent ones, the last included; see `logged_rounds`
    last_success: datetime | None = None
    schedule: Schedule = field(default_factory=Schedule)
    next_recheck: datetime | None = None
    recheck_ages: tuple[float, ...] = ()  # under which that was planned
    next_revival: datetime | None = None  # when a dropped link is due, so that unchanged listings are read for it
    notices: tuple[str, ...] = ()  # the hashes of pages that it showed in the place of several stories
    health: Health = field(default_factory=Health)
    repairs: Repairs = field(default_factory=Repairs)
    learnt: tuple[LearntRule, ...] = ()  # oldest first
    mining: Mapping[str, TdmRules] = field(default_factory=dict)  # by origin
    noise: tuple[str, ...] = ()  # query parameters that make no difference on it
    furniture: frozenset[int] = frozenset()  # the hashes of paragraphs that its stories share
    learnt_up_to: str | None = None  # the id of the last article that `furniture` takes into account


@dataclass(frozen=True, slots=True)
class Lease:
    holder: str | None  # None once it was given back
    until: datetime  # when it expires; or, once given back, when the next holder may begin


@dataclass(frozen=True, slots=True)
class Claim:
    won: bool
    before: Lease | None  # as it stood; None if nobody ever held it
