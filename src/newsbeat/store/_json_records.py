"""Records as JSON, by their type annotations, and the kinds of them that a store keeps under a key.

A field that the text lacks takes its default. So a record may gain a field without a migration, and a default must
never change.

To store a new kind of thing, add it to KINDS. Both back ends then keep it, with no migration step, and copy, backup,
salvage and audit take it in.
"""

import json
import zlib
from collections.abc import Callable, Mapping
from typing import Any, Generic, Literal, TypeVar

import msgspec

from newsbeat._structs import replace
from newsbeat.store.records._captures import CaptureLog
from newsbeat.store.records._renames import Rename
from newsbeat.store.records._robots import RobotsCopy
from newsbeat.store.records._rule_edits import RuleEdits
from newsbeat.store.records._seen import SHARDS, SeenLinks, seen_key
from newsbeat.store.records._sites import SiteRecord
from newsbeat.store.records._watches import (
    WATCH_LOG_KEY,
    ChannelState,
    CopyStart,
    Delivery,
    Match,
    ReplacedTexts,
    SeenFetches,
    WatchLog,
    minute_key,
)

T = TypeVar("T")


class Kind(msgspec.Struct, Generic[T], frozen=True, kw_only=True):
    name: str  # of its table or collection
    type: type[T]  # a Struct
    key: Callable[[T], str]
    label: str  # goes before the key of a damaged one
    age: Callable[[T], tuple[Any, ...]] = lambda _: ()  # never falls in a record's life; a copy keeps the greater
    keys_of_site: Callable[[str], list[str]] = lambda _: []  # under which a site of this name may have records
    renamed: Callable[[T, str], T] = lambda record, _: record  # one of those, once its site has this name

    def read(self, text: str) -> T:
        return from_json(self.type, text)


SITES = Kind[SiteRecord](
    name="sites",
    type=SiteRecord,
    key=lambda site: site.name,
    label="the record of site",
    age=lambda site: (site.last_round.ended.timestamp() if site.last_round else 0.0,),
    keys_of_site=lambda name: [name],
    renamed=lambda site, name: replace(site, name=name),
)
SEEN_LINKS = Kind[SeenLinks](
    name="seen_links",
    type=SeenLinks,
    key=lambda seen: seen_key(seen.site, seen.shard),
    label="the seen links",
    age=lambda seen: (seen.written,),
    keys_of_site=lambda name: [seen_key(name, shard) for shard in SHARDS],
    renamed=lambda seen, name: replace(seen, site=name),
)
RENAMES = Kind[Rename](
    name="renames",
    type=Rename,
    key=lambda rename: rename.old,
    label="the rename of site",
    age=lambda rename: (rename.begun.timestamp(), rename.done),
)
RULE_EDITS = Kind[RuleEdits](
    name="rule_edits",
    type=RuleEdits,
    key=lambda edits: edits.site,
    label="the applied rules of site",
    age=lambda edits: (edits.written.timestamp(),),
    keys_of_site=lambda name: [name],
    renamed=lambda edits, name: replace(edits, site=name),
)
ROBOTS = Kind[RobotsCopy](
    name="robots",
    type=RobotsCopy,
    key=lambda copy: copy.origin,
    label="the robots.txt of",
    age=lambda copy: (copy.fetched.timestamp(),),
)
CAPTURES = Kind[CaptureLog](
    name="captures",
    type=CaptureLog,
    key=lambda log: log.id,
    label="the imported captures of address",
    age=lambda log: (log.article is not None, len(log.seen), len(log.captures)),
)
WATCH_LOG = Kind[WatchLog](
    name="watch_log",
    type=WatchLog,
    key=lambda _: WATCH_LOG_KEY,
    label="the watches' place in the",
    age=lambda log: (log.written,),
)
WATCH_FETCHES = Kind[SeenFetches](
    name="watch_fetches",
    type=SeenFetches,
    key=lambda seen: minute_key(seen.minute),
    label="the fetches that watches met in minute",
    age=lambda seen: (len(seen.looks),),
)
WATCH_COPIES = Kind[CopyStart](
    name="watch_copies", type=CopyStart, key=lambda start: start.key, label="the start of copy"
)
WATCH_REPLACED = Kind[ReplacedTexts](
    name="watch_replaced",
    type=ReplacedTexts,
    key=lambda replaced: replaced.article,
    label="the replaced texts of article",
    age=lambda replaced: (replaced.at.timestamp(),),
)
WATCH_OUTBOX = Kind[Match](name="watch_outbox", type=Match, key=lambda match: match.key, label="the waiting match")
WATCH_DELIVERIES = Kind[Delivery](
    name="watch_deliveries",
    type=Delivery,
    key=lambda delivery: delivery.key,
    label="the delivery of match",
    age=lambda delivery: (delivery.done, delivery.at.timestamp()),
)
WATCH_CHANNELS = Kind[ChannelState](
    name="watch_channels",
    type=ChannelState,
    key=lambda state: state.key,
    label="the state of channel",
    age=lambda state: (state.at.timestamp(),),
)
# In the order in which a match passes through them, so that it cannot slip past a copy that is made meanwhile.
OF_WATCHES: list[Kind[Any]] = [
    WATCH_COPIES,
    WATCH_REPLACED,
    WATCH_LOG,
    WATCH_FETCHES,
    WATCH_OUTBOX,
    WATCH_DELIVERIES,
    WATCH_CHANNELS,
]
# A copy takes the sites last: their records say what has been read.
KINDS: list[Kind[Any]] = [RENAMES, RULE_EDITS, ROBOTS, CAPTURES, *OF_WATCHES, SEEN_LINKS, SITES]


def to_json(record: object, order: Literal["deterministic"] | None = None) -> str:
    """With `order`, equal records give the same text."""
    try:
        return msgspec.json.encode(record, order=order).decode()
    except UnicodeEncodeError:  # a lone surrogate, which only the standard library carries
        return json.dumps(msgspec.to_builtins(record, order=order), separators=(",", ":"))


def from_json(kind: type[T], text: str) -> T:
    """Raises ValueError if the text is no such record."""
    try:
        return msgspec.json.decode(text, type=kind)
    except ValueError:
        return msgspec.convert(json.loads(text), kind)


def pack_table(table: Mapping[str, str]) -> bytes:
    return zlib.compress(to_json(table).encode(), 1)


def unpack_table(data: bytes) -> dict[str, str]:
    table: dict[str, str] = json.loads(zlib.decompress(data))
    return table
