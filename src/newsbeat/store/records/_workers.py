"""What lets several processes share a store: leases, and what each worker says of itself."""

from dataclasses import dataclass
from datetime import datetime


@dataclass(frozen=True, slots=True)
class Lease:
    holder: str | None  # None once it was given back
    until: datetime  # when it expires; or, once given back, when the next holder may begin


@dataclass(frozen=True, slots=True)
class Claim:
    won: bool
    before: Lease | None  # as it stood; None if nobody ever held it


@dataclass(frozen=True, slots=True, kw_only=True)
class WorkerRecord:
    id: str  # of one process, from its start to its end
    name: str
    release: str
    seen: datetime
    capacity: int  # rounds at a time
    rules: str  # a hash of all its sites
    listening: bool = True  # to the broker
    turns: tuple[str, ...] = ()  # the sites whose jobs it is running
    receipts: tuple[str, ...] = ()  # of the latest tasks that reached it
