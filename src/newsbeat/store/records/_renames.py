"""That a site was given another name."""

from dataclasses import dataclass
from datetime import datetime


@dataclass(frozen=True, slots=True, kw_only=True)
class Rename:
    """It is written before anything is renamed, and kept for copies and for collectors that still know the old name."""

    old: str
    new: str
    begun: datetime
    done: bool = False
