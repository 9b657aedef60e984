"""The settings that a site's troubles or its move suggest, so that nobody has to copy them out of the advice."""

import tomllib
from collections.abc import Iterator
from dataclasses import dataclass

from newsbeat.health import describe, patterns_after, shown_incidents
from newsbeat.sites import Site
from newsbeat.store import Move, SiteRecord, Symptom
from newsbeat.urls.redaction import MASK, redacted, redacted_start

_OF_A_START = (Symptom.NO_LINKS, Symptom.EMPTY, Symptom.BLOCKED, Symptom.DOWN)


@dataclass(frozen=True, slots=True)
class Suggestion:
    """For a setting that is a list."""

    gained: list[str]
    dropped: tuple[str, ...] = ()

    def applied_to(self, lines: list[str]) -> list[str]:
        """An address with a key stays, since the key is hidden only while it is there."""
        return list(
            dict.fromkeys([*(each for each in lines if each not in self.dropped or MASK in each), *self.gained])
        )


def suggestions_for(record: SiteRecord, site: Site | None) -> dict[str, Suggestion]:
    """By the name of the setting."""
    found: dict[str, Suggestion] = {}
    for each in shown_incidents(record.health):
        if each.symptom is Symptom.LINK_RULE and each.proposal:
            found["links.articles"] = Suggestion(tomllib.loads(each.proposal)["articles"])
        elif each.symptom in _OF_A_START and not each.of_pages and (url := each.setup.moved_to or each.setup.feed):
            # The advice names a feed only where it may help: not for a server that is merely down.
            if MASK not in redacted(url) and any(url in line for line in describe(record.name, [each])):
                found["start"] = Suggestion([url], site.shown_start if site and not site.start[1:] else ())
    if site and record.hosts and (move := record.hosts.move) and move.told == move.origin:
        found |= _after(move, site)
    return found


def _after(move: Move, site: Site) -> Iterator[tuple[str, Suggestion]]:
    moved = {old: new for old in site.start if (new := move.starts.get(old)) and redacted_start(new) == new != old}
    if moved:
        yield "start", Suggestion([*moved.values()], tuple(moved))
    for name in ("articles", "follow", "ignore"):
        if added := patterns_after(move, getattr(site.links, name)):
            yield f"links.{name}", Suggestion(added)
