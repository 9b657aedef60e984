"""Which of the chosen sites were not collected as they should be, in each period or over all the chosen days."""

from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence
from typing import Any

from newsbeat.coverage.periods import Period
from newsbeat.coverage.report import CAUSES, NOT_YET_COLLECTED, SharedInterruption
from newsbeat.store import Cause

MarkFields = dict[str, Any]  # those of Marks


def marks_by_period(interruptions: Sequence[SharedInterruption], periods: Sequence[Period]) -> list[MarkFields]:
    firsts, lasts = [each.first for each in periods], [each.last for each in periods]
    touching = defaultdict[int, list[tuple[str, Collection[str]]]](list)
    for each in interruptions:
        for at in range(bisect_left(lasts, each.since) if each.since else 0, bisect_right(firsts, each.until)):
            touching[at].append((each.cause, each.sites))
    return [_marks_of(touching[at]) for at in range(len(periods))]


def marks_by_sites(interruptions: Iterable[SharedInterruption], groups: Sequence[Collection[str]]) -> list[MarkFields]:
    """For each group of sites."""
    wanted, causes = set[str]().union(*groups), defaultdict[str, set[str]](set)
    for each in interruptions:
        for site in each.sites & wanted:
            causes[site].add(each.cause)
    return [_marks_of((cause, [site]) for site in sites for cause in causes[site]) for sites in groups]


def _marks_of(interrupted: Iterable[tuple[str, Collection[str]]]) -> MarkFields:
    """Takes causes with their sites. A site has only one time before its first round."""
    sites, not_yet = {cause: set[str]() for cause in CAUSES if cause != NOT_YET_COLLECTED}, 0
    for cause, names in interrupted:
        if cause == NOT_YET_COLLECTED:
            not_yet += len(names)
        else:
            sites[cause].update(names)
    sites[Cause.FAILED_BRIEFLY] -= sites[Cause.FAILING]
    return {cause: tuple(sorted(names)) for cause, names in sites.items()} | {NOT_YET_COLLECTED: not_yet}
