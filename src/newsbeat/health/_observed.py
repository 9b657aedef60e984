"""What a round saw that its articles do not show."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from newsbeat.store import Gap, RoundSummary


@dataclass(frozen=True, slots=True, kw_only=True)
class Observed:
    summary: RoundSummary
    causes: Sequence[str] = ()  # the reason for each start page that failed, such as "http_403"
    failed: Sequence[tuple[str, str]] = ()  # the reason and address of each story link that failed its first try
    setbacks: Mapping[str, int] = field(default_factory=dict)  # story links that failed on any try, by reason
    bare: Sequence[str] = ()  # start pages that have no story link
    emptied: Sequence[str] = ()  # those of them that had some before this round
    fresh: int = 0  # story links that were new
    strays: Sequence[str] | None = None  # story-like links that [links] articles left out; None if nothing changed
    others: Sequence[str] = ()  # links that it left out, and that are no stories
    gaps: Sequence[Gap] = ()  # that no listing closed
    filled: Sequence[Gap] = ()  # that a catch-up did close
    new_rules: bool = False  # the first round under these link rules
