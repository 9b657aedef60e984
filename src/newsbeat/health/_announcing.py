"""Decides what a change in a site's troubles is worth telling, and queues it."""

from collections.abc import Sequence
from dataclasses import replace
from datetime import datetime, timedelta
from hashlib import blake2b

from newsbeat.health._wording import describe, headline, is_of_fields, recovery
from newsbeat.store import Health, Incident, Message, MessageKind, Messages, Symptom

_SAME_BREAK = timedelta(days=1)  # after an alert, for further fields to join it untold

Draft = tuple[MessageKind, str, list[str], object]  # with its title, its lines and what tells it from others


def announce(
    site: str, before: Health, after: Health, outbox: Messages, now: datetime, repaired: str | None = None
) -> tuple[Health, list[Message]]:
    """Gives the health to save, and what was queued. Done again after a kill, it queues nothing twice.

    `repaired` is told in any case, and stands in for the all-clear of what it mended.
    """
    if not (repaired or before.troubles or after.troubles):
        return after, []
    new, over = _news(before, after), _over(before, after)
    drafts: list[Draft] = []
    if repaired:
        over = [each for each in over if not is_of_fields(each) and each.symptom is not Symptom.NO_STORIES]
        drafts.append((MessageKind.REPAIRED, "repaired", repaired.splitlines(), repaired))
    if over:
        still = [f"Still open: {headline(after.troubles)}."] if after.troubles else []
        drafts.append((MessageKind.ALL_CLEAR, "all clear", [f"{recovery(over)}.", *still], _kinds(over)))
    if new:
        begun = min((each.since for each in new if is_of_fields(each)), default=None)
        drafts.append((MessageKind.ALERT, headline(new), describe(site, new), (_kinds(new), str(begun))))
    messages = [_message(site, before.told, draft, now) for draft in drafts]
    for message in messages:
        outbox.add(message)
    alerted = now if any(map(is_of_fields, new)) else after.alerted
    return replace(after, told=before.told + len(messages), alerted=alerted), messages


def _news(before: Health, after: Health) -> list[Incident]:
    known = {each.field or each.symptom for each in before.troubles}
    new = [each for each in after.troubles if (each.field or each.symptom) not in known]
    if not any(map(is_of_fields, before.troubles)):
        return new
    # A field that was given up on long ago must not hide the next redesign.
    told_until = before.alerted + _SAME_BREAK if before.alerted else None
    return [each for each in new if not is_of_fields(each) or (told_until and each.since > told_until)]


def _over(before: Health, after: Health) -> list[Incident]:
    """Fields are cleared together, and a trouble that only gave way to another has not passed.

    Nor has a gap, when it is no longer shown: what was missed stays missed.
    """
    fields, others = ([each for each in after.troubles if is_of_fields(each) is kind] for kind in (True, False))
    symptoms = {each.symptom for each in others}
    replaced = bool(symptoms - {each.symptom for each in before.troubles} - {Symptom.GAP})
    return [
        each
        for each in before.troubles
        if each.symptom is not Symptom.GAP
        and (not fields if is_of_fields(each) else each.symptom not in symptoms and not replaced)
    ]


def _kinds(incidents: Sequence[Incident]) -> list[str]:
    return sorted({"fields" if is_of_fields(each) else each.symptom.value for each in incidents})


def _message(site: str, told: int, draft: Draft, now: datetime) -> Message:
    kind, title, lines, mark = draft
    key = blake2b(ascii((site, told, kind.value, mark)).encode(), digest_size=8).hexdigest()
    text = "\n".join(lines).removeprefix(f"{site}: ")
    return Message(id=key, site=site, at=now, kind=kind, title=f"{site}: {title}", text=f"{site}: {text}")
