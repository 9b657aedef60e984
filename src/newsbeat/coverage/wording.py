"""Shares and marks in signs and words, alike in the terminal and on the dashboard."""

from collections.abc import Sequence
from itertools import chain, groupby, islice, zip_longest

from newsbeat.coverage.report import NOT_YET_COLLECTED, Marks, SharedInterruption
from newsbeat.text.lists import abridged

MARKS = {  # by cause, the gravest first
    "failing": ("!", "failing"),
    "losing_stories": ("!", "losing stories"),
    "no_round": ("?", "no round"),
    "failed_briefly": ("~", "failed briefly"),
    NOT_YET_COLLECTED: ("<", "not yet collected"),
}
MOST_NAMED, _MOST_LISTED = 3, 10  # sites beside a bar, and interruptions under a chart


def share_in_words(part: int, whole: int) -> str:
    """A few stories are not shown as none, nor nearly all as all."""
    if not whole:
        return "-"
    text = f"{part / whole:.1%}"
    return "<0.1%" if part and text == "0.0%" else ">99.9%" if part < whole and text == "100.0%" else text


def causes_of(marks: Marks) -> list[str]:
    """The gravest first."""
    return [cause for cause in MARKS if getattr(marks, cause)]


def marks_in_words(marks: Marks, by: str) -> str:
    """Those that name sites."""
    named = {MARKS[cause][1]: getattr(marks, cause) for cause in causes_of(marks) if cause != NOT_YET_COLLECTED}
    return "; ".join(
        text if by == "site" else f"{text}: {abridged(sites, MOST_NAMED)}" for text, sites in named.items()
    )


def listed(interruptions: Sequence[SharedInterruption]) -> tuple[list[SharedInterruption], int]:
    """Those to list, and how many are left out."""
    by_cause = [list(alike) for _, alike in groupby(interruptions, lambda each: each.cause)]
    in_turn = filter(None, chain(*zip_longest(*by_cause)))  # so that every sign is explained
    chosen = set(islice(in_turn, _MOST_LISTED))
    return [each for each in interruptions if each in chosen], len(interruptions) - len(chosen)
