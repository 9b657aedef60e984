"""The schedule's signs of life. The scheduler writes them, and any thread may read them."""

from dataclasses import dataclass


@dataclass(slots=True)
class Pulse:
    """Moments are by the monotonic clock."""

    last_tick: float
    last_progress: float  # when a turn last ended well, or there was none to wait for
    in_flight: int = 0
    rounds: int = 0  # turns that ended well
    setbacks: int = 0  # turns that came to nothing
    lag: float = 0.0  # the seconds for which the longest overdue site has waited for its turn
    trouble: str | None = None  # what the store last said, if no turn has ended well since
