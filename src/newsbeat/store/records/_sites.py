"""A site's record: its listings, its schedule, its repairs and its recent rounds."""

from collections.abc import Mapping
from datetime import UTC, datetime
from enum import StrEnum
from typing import Literal

from msgspec import Struct, field

from newsbeat.records import LearntRule
from newsbeat.store.records._health import Gap, Health
from newsbeat.urls.redaction import redacted

ROUNDS_KEPT = 12  # entries
_LONGEST_ERROR = 200


class Role(StrEnum):
    """Why a listing is read."""

    START = "start"
    FOLLOW = "follow"
    SECTION = "section"
    FEED = "feed"
    SITEMAP = "sitemap"
    RESERVE = "reserve"  # a sitemap that is unlikely to add anything, and is read now and then


class ListingRef(Struct, frozen=True):
    """A listing that is to be read."""

    url: str
    role: Role
    public_only: bool = False
    stamp: str | None = None  # what its index says of a sitemap's last change


class PagingCursor(Struct, frozen=True, kw_only=True):
    """Where a catch-up through a listing's older pages goes on."""

    url: str
    number: int = 2  # of that page
    horizon: datetime | None = None  # it ends at stories that were found by then
    guessed: bool = False  # no link gave `url`
    failures: int = 0
    due: datetime | None = None  # after a failure; None: at once
    behind: int = 0  # stories that the listing showed before the gap, and that its older pages should lead back to
    sticky: tuple[str, ...] = ()  # the ids of the known stories on the first page, which later ones may show too
    public_only: bool = False


class Digest(Struct, frozen=True, kw_only=True):
    """Tells that a listing shows what it did at its last complete reading, and holds what that reading counted."""

    markup: bytes  # a hash of it, less its code or its build date
    links: bytes  # of a page that may be volatile: hashes of its links in their places, if nothing else had a say
    is_volatile: bool = False  # its markup has been seen to change while its links did not
    until: datetime  # then one of its links is due, or a day has passed
    oldest: datetime  # that of the round's window
    earliest: datetime | None  # the date of the oldest entry that was not too old
    stories: bytes  # their ids
    skipped: Mapping[str, int]  # by reason


class Listing(Struct, frozen=True, kw_only=True):
    """What was learnt from a listing, so that it need not be read again while it is unchanged."""

    etag: str | None = None
    last_modified: str | None = None
    validated_at: str | None = None  # the address that gave these two, if it is not the listing's own
    digest: Digest | None = None
    cleared: datetime | None = None  # up to then, robots.txt need not be read to ask whether it has changed
    leads: tuple[ListingRef, ...] = ()
    stories: int = 0  # story links on it, known or new
    links_hash: int = 0  # of its links and their verdicts; while it stays, they need not be noted as seen again
    rest_until: datetime | None = None  # it was not there, and is not asked for before this
    read: datetime | None = None  # the round that last took in its links
    checked: datetime | None = None  # the round that last found it showing any, changed or not
    is_feed: bool = False
    is_index: bool = False  # of sitemaps
    outdated: bool = False  # it lists stories that were too old
    scripted: bool = False  # it showed nothing, and may need JavaScript to
    moved_to: str | None = None  # of a start page without stories: where it says that the site has gone
    trail: PagingCursor | None = None
    gap: Gap | None = None  # that the catch-up is still to close
    no_guess_until: datetime | None = None  # its guessed second page was not there
    stamp: str | None = None  # that of its ListingRef, when it was read
    live: bool = False  # of a sitemap: it may change at any time, whatever its index says
    is_news: bool = False  # of a sitemap: its entries have dates of publication
    undated: bytes | None = None  # of a sitemap: a short hash of each of its undated stories, or of its parts
    ends: tuple[str, ...] | None = None  # in place of that, as 0.1.0 stored it: the ids of the first and last of them
    tried: bytes | None = None  # a short hash of each of its unsure links that was no story, or was passed over
    shapes: tuple[str, ...] = ()  # of its unsure links that have proved to be stories
    deferred: int = 0  # rounds in a row that had no time or no requests left for it
    barren: int = 0  # of a section or a reserve: readings since it brought a story of its own
    wait: int = 0  # of the same: rounds until it is due


class PublishRate(Struct, frozen=True, kw_only=True):
    """How often a site publishes. All sums fade with age."""

    until: datetime | None = None  # it was watched up to here
    stories: tuple[float, ...] = ()  # by hour of the day in UTC
    hours: tuple[float, ...] = ()  # for how long each of those hours was watched
    lately: float = 0.0  # stories of the last hour or so
    lately_expected: float = 0.0  # how many would have been usual
    room: int = 0  # stories that its listings hold
    backlog: int = 0  # stories that were found and not yet fetched


class Schedule(Struct, frozen=True, kw_only=True):
    next_round: datetime | None = None  # under the settings of its last round; None: at once
    failures: int = 0  # rounds in a row
    rhythm: PublishRate = field(default_factory=PublishRate)


class Repairs(Struct, frozen=True, kw_only=True):
    settled: datetime | None = None  # the stories fetched up to here were looked at for a change of layout
    layout: datetime | None = None  # the first fetch in the layout that was examined last
    vain: int = 0  # changes in a row that turned out to break nothing
    next_look: datetime | None = None
    broke: datetime | None = None  # since when a field is misread
    tries: int = 0  # in a row, that left one so
    next_try: datetime | None = None
    rules: str = ""  # their version at the last try
    backfill: datetime | None = None  # the stories fetched from here on are still to be extracted again
    undone: tuple[LearntRule, ...] = ()  # by the operator
    vetted: bool = False  # its learnt rules were checked for ties to one story, which earlier releases let pass
    withdrawn: tuple[LearntRule, ...] = ()  # those that had one, until their stories are extracted again


class RoundSummary(Struct, frozen=True, kw_only=True):
    started: datetime
    ended: datetime
    stored: int = 0
    listed: int = 0  # story links on its listings, known or new: about how many fit before one falls off
    left: int = 0  # untried story links that wait for the next round
    counts: Mapping[str, int] = field(default_factory=dict)  # addresses skipped or failed, by reason
    error: str | None = None  # why a start page could not be read
    notes: tuple[str, ...] = ()


class TdmRules(Struct, frozen=True):
    """What an origin's TDMRep file says."""

    until: datetime  # when it is read again
    places: tuple[tuple[str, bool], ...] = ()  # a pattern for paths, and whether they are reserved


class Move(Struct, frozen=True, kw_only=True):
    """A site's change of host. It is only suspected until its stories are found at `origin`."""

    origin: str
    former: tuple[str, ...]  # the hosts that it has left
    since: datetime
    public_only: bool = True
    proved: str = ""  # the origin at which stories were last found
    told: str = ""  # and the last one that the operator was told of
    same_paths: bool = False  # some story has kept its path
    other_paths: bool = False  # and some has not
    starts: Mapping[str, str] = field(default_factory=dict)  # what is read in the place of each start in its file
    next_look_back: datetime | None = None  # at those in its file; None: at once
    next_sweep: datetime | None = None  # through the stories that are left behind; None: never
    cursor: tuple[str, int] | None = None  # of that sweep: the store's identity, and a number of arrival


class Hosts(Struct, frozen=True, kw_only=True):
    """Where a site was last seen."""

    starts: tuple[str, ...] = ()  # the hosts that its start addresses led to
    stories: str = ""  # the host of most of its story links, if there is one
    move: Move | None = None


PageKind = Literal["listings", "stories"]


class BrowserNeed(Struct, frozen=True, kw_only=True):
    """What the browser has done for a site's listings, or for its stories."""

    needed: bool = False  # it has shown what plain HTTP did not
    plain: int = 0  # pages since then that did without it
    vain: int = 0  # renderings in a row that added nothing
    rest_until: datetime | None = None


class SiteRecord(Struct, frozen=True, kw_only=True):
    name: str
    link_rules: str = ""  # a hash of the rules under which the listings were read
    listings: Mapping[str, Listing] = field(default_factory=dict)  # by address
    last_round: RoundSummary | None = None
    rounds: str = ""  # the recent ones, the last included; see `logged_rounds`
    interruptions: str = ""  # see `logged_interruptions`
    last_success: datetime | None = None
    schedule: Schedule = field(default_factory=Schedule)
    next_recheck: datetime | None = None
    recheck_ages: tuple[float, ...] = ()  # under which that was planned
    next_revival: datetime | None = None  # when a dropped link is due, so that unchanged listings are read for it
    notices: tuple[str, ...] = ()  # the hashes of pages that it showed in the place of several stories
    hosts: Hosts | None = None  # None until a listing has shown a story
    health: Health = field(default_factory=Health)
    repairs: Repairs = field(default_factory=Repairs)
    learnt: tuple[LearntRule, ...] = ()  # oldest first
    mining: Mapping[str, TdmRules] = field(default_factory=dict)  # by origin
    noise: tuple[str, ...] = ()  # query parameters that make no difference on it
    furniture: frozenset[int] = frozenset()  # boilerplate: the hashes of paragraphs that its stories share
    learnt_up_to: str | None = None  # the id of the last article that `furniture` takes into account
    browser: Mapping[PageKind, BrowserNeed] = field(default_factory=dict)
    browser_problem: str | None = None  # why the browser could not be had when a page last wanted it


class Backlog(Struct, frozen=True):
    """What the store may hold for a site's round to do."""

    has_due_links: bool
    last_article: str | None  # the id of the last to arrive, imported stories aside


class LoggedRounds(Struct, frozen=True):
    """One round, or several in a row that stored nothing and ended alike."""

    started: datetime  # the first of them
    ended: datetime  # the last
    rounds: int
    stored: int
    error: str | None


def with_round(log: str, summary: RoundSummary) -> str:
    """The log has a line for each entry, newest first. Every round decodes it, and a quiet one reads only one line."""
    error = " ".join(redacted(summary.error).split())[:_LONGEST_ERROR] if summary.error else ""
    outcome, ended = f"{summary.stored} {error}", int(summary.ended.timestamp())
    if log and not summary.stored:
        newest, _, older = log.partition("\n")
        started, _, rounds, before = newest.split(" ", 3)
        if before == outcome:
            return f"{started} {ended} {int(rounds) + 1} {outcome}\n{older}"
    kept = log.splitlines(keepends=True)[: ROUNDS_KEPT - 1]
    return "".join([f"{int(summary.started.timestamp())} {ended} 1 {outcome}\n", *kept])


def logged_rounds(log: str) -> list[LoggedRounds]:
    """Newest first."""
    return [
        LoggedRounds(_moment(started), _moment(ended), int(rounds), int(stored), redacted(error) or None)
        for started, ended, rounds, stored, error in (line.split(" ", 4) for line in log.splitlines())
    ]


def _moment(seconds: str) -> datetime:
    return datetime.fromtimestamp(int(seconds), UTC)
