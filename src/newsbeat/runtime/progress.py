"""How far one site's round has come. The round writes it, and a display may read it at any time."""

from collections import Counter

from msgspec import Struct, field

from newsbeat.store import Message


class Progress(Struct):
    site: str
    # Then "waiting" for another collector, "reading" listings, "fetching" stories, and "done". Of a round that was
    # handed out, no more is known than "on_worker".
    stage: str = "queued"
    planned: int = 0  # story links to fetch in this round
    tried: int = 0
    headlines: list[tuple[str, str]] = field(default_factory=list)  # the id and the title of each new article
    from_feed: int = 0  # those of them whose pages could not be read, and that are their feeds' entries
    read_again: int = 0  # pages that were read for stories that were stored without them, or without some of them
    revised: list[tuple[str, str]] = field(default_factory=list)  # likewise of each that has a new revision
    taken_down: list[tuple[str, str]] = field(default_factory=list)
    counts: Counter[str] = field(default_factory=Counter)  # addresses skipped or failed, by reason
    failed: int = 0  # story links that could not be fetched
    errors: list[str] = field(default_factory=list)  # why start pages could not be read
    messages: list[Message] = field(default_factory=list)  # the alerts and all-clears that it queued
    notes: list[str] = field(default_factory=list)

    @property
    def pages_read(self) -> int:
        """Stories that came from their pages, and so show that the site answers."""
        return len(self.headlines) - self.from_feed + self.read_again
