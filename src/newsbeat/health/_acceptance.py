"""Incidents that the operator has judged. Each is kept, unshown, while it lasts, so that it is not raised again."""

from collections.abc import Iterable, Sequence
from datetime import datetime
from itertools import islice

from newsbeat._structs import replace
from newsbeat.health._observations import fetch_time
from newsbeat.records import Article
from newsbeat.store import Acceptance, Health, Incident, Symptom

_OUTAGES = (Symptom.DOWN, Symptom.BLOCKED)  # nothing is collected, whatever anyone makes of it
_SEEN = 3  # stories that must have shown a symptom by the time of an acceptance, to be a part of what was accepted


def is_acceptable(incident: Incident) -> bool:
    return incident.symptom not in _OUTAGES


def with_accepted(health: Health, incidents: Sequence[Incident], now: datetime) -> Health:
    """The health without these incidents. Nothing has recovered, so no all-clear is due."""
    kinds = set(map(_kind, incidents))
    earlier = (each for each in health.accepted if _kind(each.trouble) not in kinds)
    new = (
        Acceptance(trouble=each, at=now, gaps=health.gaps if each.symptom is Symptom.GAP else ()) for each in incidents
    )
    return replace(
        health,
        troubles=tuple(each for each in health.troubles if _kind(each) not in kinds),
        accepted=(*earlier, *new),
        body_size=0 if ("body", Symptom.SHORT) in kinds else health.body_size,  # it is measured anew
    )


def is_accepted(incident: Incident, accepted: Iterable[Acceptance]) -> bool:
    """With another cause, or another constant value, it is a new incident. Older releases stored no such value."""
    return any(
        _kind(each.trouble) == _kind(incident) and each.trouble.cause in (incident.cause, "") for each in accepted
    )


def with_later_symptoms(health: Health, newest_first: Iterable[Article]) -> Health:
    """What the accepted stories show only later is accepted too.

    A misread field is found sooner than a constant one, and a constant value may go once it proves to be site-wide.
    """
    for acceptance in health.accepted:
        name = acceptance.trouble.field
        if own := [it for it in health.troubles if name and it.field == name and it.symptom is not Symptom.MISREAD]:
            seen = list(islice((at for at in map(fetch_time, newest_first) if at <= acceptance.at), _SEEN))
            same = [each for each in own if seen and each.since <= min(seen)]
            health = with_accepted(health, same, acceptance.at)
    return health


def measured_since(health: Health) -> dict[str, datetime]:
    """For each field with an accepted incident, when that began. Earlier stories are no measure for it."""
    in_order = sorted((each.trouble for each in health.accepted), key=lambda each: each.since)
    return {each.field: each.since for each in in_order if each.field}


def _kind(incident: Incident) -> tuple[str | None, Symptom]:
    return incident.field, incident.symptom
