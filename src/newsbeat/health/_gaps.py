"""The trouble of a site whose listings no longer reached back to the round before."""

from collections.abc import Collection, Sequence
from dataclasses import replace
from datetime import datetime, timedelta

from newsbeat.store import Gap, Health, Incident, Symptom

_SHOWN_FOR = timedelta(days=7)
_MOST_KEPT = 20


def with_gaps(health: Health, found: Sequence[Gap], filled: Collection[Gap], now: datetime) -> Health:
    """A gap may grow while a catch-up fails, so it is known by its listing and its start."""
    gaps = {(gap.url, gap.start): gap for gap in (*health.gaps, *found) if gap in found or now - gap.end < _SHOWN_FOR}
    for gap in filled:
        gaps.pop((gap.url, gap.start), None)
    recent = tuple(sorted(gaps.values(), key=lambda gap: gap.start)[-_MOST_KEPT:])
    incidents = [each for each in health.troubles if each.symptom is not Symptom.GAP]
    if recent:
        earlier = f" Earlier gaps of the last week: {len(recent) - 1}." * (len(recent) > 1)
        incidents.append(Incident(symptom=Symptom.GAP, since=recent[0].start, text=describe_gap(recent[-1]) + earlier))
    return replace(health, gaps=recent, troubles=tuple(incidents))


def describe_gap(gap: Gap) -> str:
    return (
        f"stories published between {gap.start:%Y-%m-%d %H:%M} and {gap.end:%Y-%m-%d %H:%M} UTC may have been missed: "
        f"{gap.url} has more new ones than could be traced back, and no other listing shows the rest."
    )
