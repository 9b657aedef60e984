"""Where links, pages, articles and the state of sites are kept."""

from importlib.util import find_spec
from pathlib import Path
from typing import TYPE_CHECKING

from newsbeat._imports import install_command, on_first_use
from newsbeat.errors import SettingsError
from newsbeat.store._changes import (
    LARGEST_POSITION,
    ChangeLog,
    LogEntry,
    Position,
    Replay,
    cursor_at,
    read_cursor,
)
from newsbeat.store._integrity import DAMAGE_LOG, Inspector, audit_store
from newsbeat.store._interface import (
    MESSAGES_KEPT,
    Articles,
    Figures,
    Leases,
    Links,
    Messages,
    Pruning,
    Records,
    Sites,
    Store,
    Workers,
)
from newsbeat.store._json_records import (
    CAPTURES,
    RENAMES,
    ROBOTS,
    RULE_EDITS,
    SEEN_LINKS,
    SITES,
    WATCH_CHANNELS,
    WATCH_COPIES,
    WATCH_DELIVERIES,
    WATCH_FETCHES,
    WATCH_LOG,
    WATCH_OUTBOX,
    WATCH_REPLACED,
)
from newsbeat.store._options import LONG_UPDATE, IndexOptions, Masking
from newsbeat.store.records._articles import (
    COUNTED_FIELDS,
    PRUNED,
    TAKEN_DOWN,
    DayFigures,
    Fingerprint,
    LinkRecord,
    LinkState,
)
from newsbeat.store.records._captures import CaptureLog, LoggedCapture
from newsbeat.store.records._health import (
    Acceptance,
    Completeness,
    Gap,
    Health,
    Incident,
    Message,
    MessageKind,
    SiteSetup,
    StoryIntervals,
    Streak,
    Symptom,
)
from newsbeat.store.records._interruptions import (
    Cause,
    Interruption,
    interruption_log,
    logged_interruptions,
    merged,
    reaches_first_round,
)
from newsbeat.store.records._renames import Rename
from newsbeat.store.records._robots import RobotsCopy
from newsbeat.store.records._rule_edits import RuleEdit, RuleEdits
from newsbeat.store.records._seen import SHARDS, SeenLinks, Sighting, seen_key
from newsbeat.store.records._sites import (
    Backlog,
    BrowserNeed,
    Digest,
    Hosts,
    Listing,
    ListingRef,
    LoggedRounds,
    Move,
    PageKind,
    PagingCursor,
    PublishRate,
    Repairs,
    Role,
    RoundSummary,
    Schedule,
    SiteRecord,
    TdmRules,
    logged_rounds,
    with_round,
)
from newsbeat.store.records._watches import (
    WATCH_LOG_KEY,
    ChannelState,
    Delivery,
    Match,
    ReplacedTexts,
    SeenFetches,
    WatchCursor,
    WatchLog,
    delivery_key,
    minute_key,
)
from newsbeat.store.records._workers import Claim, Lease, WorkerRecord
from newsbeat.store.sqlite._access import USUAL_LOCK_WAIT
from newsbeat.store.sqlite._store import SqliteStore

if TYPE_CHECKING:
    from newsbeat.store._renaming import rename_articles, rename_records
    from newsbeat.store.sqlite.recovery._salvage import salvage
    from newsbeat.store.transfer._copy import Snapshot, Tally, copy_store, snapshot
else:
    __getattr__ = on_first_use(
        __name__,
        {
            "_renaming": "rename_articles rename_records",
            "sqlite.recovery._salvage": "salvage",
            "transfer._copy": "Snapshot Tally copy_store snapshot",
        },
    )

__all__ = [
    "CAPTURES",
    "COUNTED_FIELDS",
    "DAMAGE_LOG",
    "LARGEST_POSITION",
    "LONG_UPDATE",
    "MESSAGES_KEPT",
    "PRUNED",
    "RENAMES",
    "ROBOTS",
    "RULE_EDITS",
    "SEEN_LINKS",
    "SHARDS",
    "SITES",
    "TAKEN_DOWN",
    "WATCH_CHANNELS",
    "WATCH_COPIES",
    "WATCH_DELIVERIES",
    "WATCH_FETCHES",
    "WATCH_LOG",
    "WATCH_LOG_KEY",
    "WATCH_OUTBOX",
    "WATCH_REPLACED",
    "Acceptance",
    "Articles",
    "Backlog",
    "BrowserNeed",
    "CaptureLog",
    "Cause",
    "ChangeLog",
    "ChannelState",
    "Claim",
    "Completeness",
    "DayFigures",
    "Delivery",
    "Digest",
    "Figures",
    "Fingerprint",
    "Gap",
    "Health",
    "Hosts",
    "Incident",
    "IndexOptions",
    "Inspector",
    "Interruption",
    "Lease",
    "Leases",
    "LinkRecord",
    "LinkState",
    "Links",
    "Listing",
    "ListingRef",
    "LogEntry",
    "LoggedCapture",
    "LoggedRounds",
    "Masking",
    "Match",
    "Message",
    "MessageKind",
    "Messages",
    "Move",
    "PageKind",
    "PagingCursor",
    "Position",
    "Pruning",
    "PublishRate",
    "Records",
    "Rename",
    "Repairs",
    "ReplacedTexts",
    "Replay",
    "RobotsCopy",
    "Role",
    "RoundSummary",
    "RuleEdit",
    "RuleEdits",
    "Schedule",
    "SeenFetches",
    "SeenLinks",
    "Sighting",
    "SiteRecord",
    "SiteSetup",
    "Sites",
    "Snapshot",
    "Store",
    "StoryIntervals",
    "Streak",
    "Symptom",
    "Tally",
    "TdmRules",
    "WatchCursor",
    "WatchLog",
    "WorkerRecord",
    "Workers",
    "audit_store",
    "copy_store",
    "cursor_at",
    "delivery_key",
    "interruption_log",
    "logged_interruptions",
    "logged_rounds",
    "merged",
    "minute_key",
    "open_inspector",
    "open_memory_store",
    "open_store",
    "reaches_first_round",
    "read_cursor",
    "rename_articles",
    "rename_records",
    "salvage",
    "seen_key",
    "snapshot",
    "with_round",
]


def open_store(
    address: Path | str,
    *,
    create: bool = True,
    lock_wait: float = USUAL_LOCK_WAIT,
    masking: Masking | None = None,
    index: IndexOptions | None = None,
) -> Store:
    """Opens an SQLite file or a MongoDB address, and migrates it if it is older.

    Without `create`, a missing store reads as empty. `lock_wait` is the seconds to wait for a locked file.
    With `masking`, articles and pages are read as they may be shown, and are not fit to be fetched again.
    Without `index`, a file's search index lies beside it, and a server has none.
    """
    if isinstance(address, Path):
        file = SqliteStore(address, create=create, lock_wait=lock_wait)
        file.database.masking = masking
        if file.exists:
            file.index = index or IndexOptions(address.with_suffix(".index"), lambda: masking)
        return file
    _require_pymongo()
    from newsbeat.store.mongo._store import MongoStore

    if (store := MongoStore(address, create=create)).exists:
        store.database.masking, store.index = masking, index or IndexOptions(None, lambda: masking)
        return store
    store.close()
    return SqliteStore(None, create=False)


def open_memory_store() -> Store:
    """An empty one, of which nothing is left once it is closed."""
    return SqliteStore(None, create=False)


def open_inspector(address: Path | str) -> Inspector:
    """Its store is as it was found: not even an older format is migrated."""
    if isinstance(address, Path):
        from newsbeat.store.sqlite.recovery._inspector import SqliteInspector

        return SqliteInspector(address)
    _require_pymongo()
    from newsbeat.store.mongo._inspector import MongoInspector

    return MongoInspector(address)


def _require_pymongo() -> None:
    if find_spec("pymongo") is None:
        command = install_command("newsbeat[mongodb]")
        raise SettingsError(f"A MongoDB store needs the package pymongo. Install it: {command}")
