"""Where links, pages, articles and the state of sites are kept."""

from importlib.util import find_spec
from pathlib import Path

from newsbeat.errors import SettingsError
from newsbeat.store._health_records import Health, Message, MessageKind, Pace, Streak, Symptom, Trouble
from newsbeat.store._interface import Articles, Leases, Links, Messages, Sites, Store
from newsbeat.store._listing_records import Lead, Listing, Role, Trail
from newsbeat.store._records import (
    Claim,
    Lease,
    LinkRecord,
    LinkState,
    RoundSummary,
    SiteRecord,
    Traits,
)
from newsbeat.store._repair_records import Repairs
from newsbeat.store._schedule_records import Rhythm, Schedule
from newsbeat.store._sqlite import SqliteStore

__all__ = [
    "Articles",
    "Claim",
    "Health",
    "Lead",
    "Lease",
    "Leases",
    "LinkRecord",
    "LinkState",
    "Links",
    "Listing",
    "Message",
    "MessageKind",
    "Messages",
    "Pace",
    "Repairs",
    "Rhythm",
    "Role",
    "RoundSummary",
    "Schedule",
    "SiteRecord",
    "Sites",
    "Store",
    "Streak",
    "Symptom",
    "Trail",
    "Traits",
    "Trouble",
    "open_store",
]


def open_store(address: Path | str, *, create: bool = True) -> Store:
    """Opens an SQLite file or a MongoDB address, and migrates it if it is older.

    Without `create`, a missing store reads as empty.
    """
    if isinstance(address, Path):
        return SqliteStore(address, create=create)
    if find_spec("pymongo") is None:
        raise SettingsError("A MongoDB store needs the package pymongo. Install it: pip install 'newsbeat[mongodb]'")
    from newsbeat.store._mongo import MongoStore

    if (store := MongoStore(address, create=create)).exists:
        return store
    store.close()
    return SqliteStore(None, create=False)
