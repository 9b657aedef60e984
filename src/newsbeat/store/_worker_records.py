"""What a worker says of itself."""

from dataclasses import dataclass
from datetime import datetime


@dataclass(frozen=True, slots=True, kw_only=True)
class WorkerRecord:
    id: str  # of one process, from its start to its end
    name: str
    release: str
    seen: datetime
    capacity: int  # rounds at a time
    rules: str  # a digest of all its sites
    listening: bool = True  # to the broker
    turns: tuple[str, ...] = ()  # the sites that it has in hand
    receipts: tuple[str, ...] = ()  # of the latest tasks that reached it
