"""What lets several processes share a store: leases, and what each worker says of itself."""

from datetime import datetime

from msgspec import Struct


class Lease(Struct, frozen=True):
    holder: str | None  # None once it was given back
    until: datetime  # when it expires; or, once given back, when the next holder may begin


class Claim(Struct, frozen=True):
    won: bool
    before: Lease | None  # as it stood; None if nobody ever held it


class WorkerRecord(Struct, frozen=True, kw_only=True):
    id: str  # of one process, from its start to its end
    name: str
    release: str
    seen: datetime
    capacity: int  # rounds at a time
    rules: str  # a hash of all its sites
    listening: bool = True  # to the broker
    turns: tuple[str, ...] = ()  # the sites whose jobs it is running
    receipts: tuple[str, ...] = ()  # of the latest tasks that reached it
