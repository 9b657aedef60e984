"""That a site was given another name."""

from collections.abc import Mapping
from datetime import datetime

from msgspec import Struct, field


class Rename(Struct, frozen=True, kw_only=True):
    """It is written before anything is renamed, and kept for copies and for collectors that still know the old name."""

    old: str
    new: str
    begun: datetime
    done: bool = False
    doubles: Mapping[str, str] = field(default_factory=dict)  # the ids of articles that go, and of those that stay
