"""Where links, pages, articles and the state of sites are kept."""

from pathlib import Path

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


def open_store(path: Path, *, create: bool = True) -> Store:
    """Opens a store, and migrates it if it is older. Without `create`, a missing one reads as empty."""
    return SqliteStore(path, create=create)
