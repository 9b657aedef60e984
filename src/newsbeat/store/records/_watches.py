"""How far the watches have followed the changes, what they have found, and who was told of it."""

from collections.abc import Mapping
from datetime import datetime

from msgspec import Struct, field

from newsbeat.records import Article

WATCH_LOG_KEY = "log"


class WatchCursor(Struct, frozen=True, kw_only=True):
    """A place in the changes. Watches share one, unless they are new or could not be loaded for a while."""

    began: Mapping[str, datetime]  # by the names of its watches: what was fetched earlier is not news
    home: str  # the folder that has their files, since several may share a store
    identity: str  # of the store whose changes `position` counts
    position: int
    look: int = 0  # the number of the last look that took it to the end of the changes
    looked: datetime  # and its time


class WatchLog(Struct, frozen=True, kw_only=True):
    """There is one, so that a single write moves every watch."""

    cursors: tuple[WatchCursor, ...] = ()
    looks: int = 0
    written: float = 0.0
    tidied: datetime | None = None


class SeenFetches(Struct, frozen=True, kw_only=True):
    """The fetches of one minute that the watches have met. If their articles change again, that is no new text."""

    minute: int  # since 1970
    looks: Mapping[str, int] = field(default_factory=dict)  # by the hash of each: the look that met it first


class CopyStart(Struct, frozen=True, kw_only=True):
    """Where a copy from a store without these watches began. What it brings is not news to them."""

    identity: str  # of the store whose changes `position` counts
    position: int
    at: datetime

    @property
    def key(self) -> str:
        return f"{self.identity}/{self.position}"


class ReplacedTexts(Struct, frozen=True, kw_only=True):
    """What an article said before it was completed. That makes no revision, so nothing else shows what had matched."""

    article: str
    texts: tuple[Article, ...]  # oldest first
    at: datetime  # of the last completion


class Match(Struct, frozen=True, kw_only=True):
    """It stays in the outbox, unchanged, until every channel has it."""

    watch: str
    article: Article  # as it may be shown, and with only what a message needs
    sentence: str
    marks: tuple[tuple[int, int], ...] = ()  # the slices of it that matched
    found: datetime
    since: datetime  # it was not there yet at this time, so a digest that is due after it takes it
    channels: tuple[str, ...] = ()  # the keys of those that the watch had then
    webhook: bool = False
    repeats_story: bool = False  # another copy of its story matched earlier

    @property
    def key(self) -> str:
        return delivery_key(self.watch, self.article.id or "")


class Delivery(Struct, frozen=True, kw_only=True):
    """How far a match has come on its way to one channel. Without a channel: that the watch is done with it."""

    watch: str
    article: str
    channel: str = ""
    at: datetime
    done: bool = True
    tries: int = 0  # that failed
    part: str = ""  # of a message that goes in parts: its key, a colon, and where the next part begins

    @property
    def key(self) -> str:
        return delivery_key(self.watch, self.article, self.channel)


class ChannelState(Struct, frozen=True, kw_only=True):
    """How one channel of a watch, or its webhook, has fared."""

    watch: str
    channel: str
    at: datetime
    sent: datetime | None = None
    failing_since: datetime | None = None
    why: str = ""
    not_before: datetime | None = None  # as the receiver asked
    alerted: bool = False  # of this failure

    @property
    def key(self) -> str:
        return f"{self.watch}/{self.channel}"


def delivery_key(watch: str, article: str, channel: str = "") -> str:
    return f"{watch}/{article}/{channel}"


def minute_key(minute: int) -> str:
    return f"{minute:010}"
