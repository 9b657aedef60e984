"""Where links, pages, articles and the state of sites are kept."""

from importlib.util import find_spec
from pathlib import Path
from typing import TYPE_CHECKING

from newsbeat._imports import install_command, on_first_use
from newsbeat.errors import SettingsError
from newsbeat.store._damage import DAMAGE_LOG
from newsbeat.store._health_records import Health, Incident, Message, MessageKind, Pace, Streak, Symptom
from newsbeat.store._interface import Articles, Leases, Links, Messages, Sites, Store, Workers
from newsbeat.store._listing_records import Gap, Listing, ListingRef, PagingCursor, Role
from newsbeat.store._masking import Masking
from newsbeat.store._records import (
    TAKEN_DOWN,
    Claim,
    Fingerprint,
    Lease,
    LinkRecord,
    LinkState,
    RoundSummary,
    SiteRecord,
    TdmRules,
)
from newsbeat.store._repair_records import Repairs
from newsbeat.store._round_log import LoggedRounds, logged_rounds, with_round
from newsbeat.store._schedule_records import PublishRate, Schedule
from newsbeat.store._sqlite import SqliteStore
from newsbeat.store._sqlite._patience import USUAL
from newsbeat.store._sqlite._wal import check_log
from newsbeat.store._worker_records import WorkerRecord

if TYPE_CHECKING:
    from newsbeat.store._audit import Inspector, audit_store
    from newsbeat.store._copy import Tally, copy_store
    from newsbeat.store._reading import Figures, Pruning, Search
    from newsbeat.store._reading_records import COUNTED_FIELDS, Changes, DayFigures, Filters, Marked, Results
    from newsbeat.store._search._excerpts import highlighted, snippet
    from newsbeat.store._snapshot import Snapshot, snapshot
    from newsbeat.store._sqlite._salvage import salvage
else:
    __getattr__ = on_first_use(
        __name__,
        {
            "_reading": "Figures Pruning Search",
            "_reading_records": "COUNTED_FIELDS Changes DayFigures Filters Marked Results",
            "_search._excerpts": "highlighted snippet",
            "_sqlite._salvage": "salvage",
            "_audit": "Inspector audit_store",
            "_copy": "Tally copy_store",
            "_snapshot": "Snapshot snapshot",
        },
    )

__all__ = [
    "COUNTED_FIELDS",
    "DAMAGE_LOG",
    "TAKEN_DOWN",
    "Articles",
    "Changes",
    "Claim",
    "DayFigures",
    "Figures",
    "Filters",
    "Fingerprint",
    "Gap",
    "Health",
    "Incident",
    "Inspector",
    "Lease",
    "Leases",
    "LinkRecord",
    "LinkState",
    "Links",
    "Listing",
    "ListingRef",
    "LoggedRounds",
    "Marked",
    "Message",
    "MessageKind",
    "Messages",
    "Pace",
    "PagingCursor",
    "Pruning",
    "PublishRate",
    "Repairs",
    "Results",
    "Role",
    "RoundSummary",
    "Schedule",
    "Search",
    "SiteRecord",
    "Sites",
    "Snapshot",
    "Store",
    "Streak",
    "Symptom",
    "Tally",
    "TdmRules",
    "WorkerRecord",
    "Workers",
    "audit_store",
    "check_log",
    "copy_store",
    "highlighted",
    "logged_rounds",
    "open_inspector",
    "open_store",
    "salvage",
    "snapshot",
    "snippet",
    "with_round",
]


def open_store(
    address: Path | str, *, create: bool = True, patience: float = USUAL, masking: Masking | None = None
) -> Store:
    """Opens an SQLite file or a MongoDB address, and migrates it if it is older.

    Without `create`, a missing store reads as empty. `patience` is the seconds to wait for a locked file.
    With `masking`, articles and pages are read as they may be shown, and are not fit to be fetched again.
    """
    if isinstance(address, Path):
        file = SqliteStore(address, create=create, patience=patience)
        file.database.masking = masking
        return file
    _require_pymongo()
    from newsbeat.store._mongo import MongoStore

    if (store := MongoStore(address, create=create)).exists:
        store.database.masking = masking
        return store
    store.close()
    return SqliteStore(None, create=False)


def open_inspector(address: Path | str) -> "Inspector":
    """Its store is as it was found: not even an older format is migrated."""
    if isinstance(address, Path):
        from newsbeat.store._sqlite._inspector import SqliteInspector

        return SqliteInspector(address)
    _require_pymongo()
    from newsbeat.store._mongo._inspector import MongoInspector

    return MongoInspector(address)


def _require_pymongo() -> None:
    if find_spec("pymongo") is None:
        command = install_command("newsbeat[mongodb]")
        raise SettingsError(f"A MongoDB store needs the package pymongo. Install it: {command}")
