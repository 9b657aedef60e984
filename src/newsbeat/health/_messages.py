"""Puts incidents into the operator's words, and queues an alert or an all-clear when they open or close."""

import shlex
from collections.abc import Sequence
from datetime import datetime, timedelta
from hashlib import blake2b

from newsbeat._structs import replace
from newsbeat.health._acceptance import is_acceptable
from newsbeat.health._advice import next_step
from newsbeat.health._moved_rules import TOLD_WITH_MOVE
from newsbeat.store import Health, Incident, Message, MessageKind, Messages, Symptom

_STATES = {Symptom.BLOCKED: "failing", Symptom.DOWN: "failing", Symptom.SILENT: "silent"}
_HEADLINES = {
    Symptom.NO_STORIES: "its links no longer lead to stories",
    Symptom.EMPTY: "it has never given a story",
    Symptom.INCOMPLETE: "its stories are missing or partial",
    Symptom.NO_LINKS: "no story links on its start page",
    Symptom.LINK_RULE: "its [links] articles rule no longer matches",
    Symptom.GAP: "stories may have been missed",
    Symptom.SILENT: "silent for far longer than usual",
    Symptom.BLOCKED: "it blocks newsbeat",
    Symptom.DOWN: "it is down",
}
_RECOVERIES = {
    Symptom.NO_STORIES: "its links lead to stories again",
    Symptom.EMPTY: "it gives stories now",
    Symptom.INCOMPLETE: "its stories are whole again",
    Symptom.NO_LINKS: "its start page has story links again",
    Symptom.LINK_RULE: "its [links] articles rule matches again",
    Symptom.SILENT: "it publishes again",
    Symptom.BLOCKED: "it lets newsbeat in again",
    Symptom.DOWN: "it answers again",
}
_SAMPLES = 3

_SAME_BREAK = timedelta(days=1)  # after an alert, for further fields to join it untold

Draft = tuple[MessageKind, str, list[str], object]  # with its title, its lines and what tells it from others


def state_of(incidents: Sequence[Incident], *, failed: bool = False) -> str:
    """`failed`: its last round did."""
    states = {_STATES.get(each.symptom, "degraded") for each in incidents} | ({"failing"} if failed else set())
    return next((state for state in ("failing", "degraded", "silent") if state in states), "ok")


def _is_of_fields(incident: Incident) -> bool:
    return incident.symptom not in _HEADLINES


def headline(incidents: Sequence[Incident]) -> str:
    return _joined(incidents, _HEADLINES, "trouble with {}")


def symptoms_in(text: str) -> set[Symptom]:
    """Those that a stored headline names."""
    return {symptom for symptom, phrase in _HEADLINES.items() if phrase in text}


def _recovery(incidents: Sequence[Incident]) -> str:
    return _joined(incidents, _RECOVERIES, "{} can be read again")


def describe(site: str, incidents: Sequence[Incident]) -> list[str]:
    """Lines that say what was seen and where, and what to do."""
    lines = [each.text for each in incidents]
    lines += _why_unrepaired(incidents)
    urls = list(dict.fromkeys(url for each in incidents for _, url in each.samples))[:_SAMPLES]
    lines += [f"  {url}" for url in urls]
    steps = {_is_of_fields(each) or each.symptom: _next_step(site, each) for each in reversed(incidents)}
    lines += [line for step in reversed(steps.values()) for line in step.splitlines()]
    return lines + _how_to_accept(site, incidents)


def _why_unrepaired(incidents: Sequence[Incident]) -> list[str]:
    fields: dict[str, list[str]] = {}
    for each in incidents:
        if each.unrepaired:
            fields.setdefault(each.unrepaired, []).append(each.field or "its stories")
    return [f"Not repaired: {why}" + f" ({', '.join(names)})" * (len(fields) > 1) for why, names in fields.items()]


def _how_to_accept(site: str, incidents: Sequence[Incident]) -> list[str]:
    """A field is named, so that the command ends nothing that was raised since."""
    command, fields = f"newsbeat accept {shlex.quote(site)}", [each.field for each in incidents if is_acceptable(each)]
    if len(fields) > 1:
        one = f'For "{named}" alone: {command} {named}' if (named := next(filter(None, fields), None)) else None
        return [f"If you can live with these: {command}", *filter(None, [one])]
    return [f"If you can live with it: {command} {field or ''}".rstrip() for field in fields]


def _next_step(site: str, incident: Incident) -> str:
    name, file = shlex.quote(site), f"sites/{site}.toml"
    if not _is_of_fields(incident):
        return next_step(site, incident)
    key, url = incident.samples[0] if incident.samples else ("", "")
    look = (
        f"Look at one: newsbeat show {key[:8]} --html"
        if key
        else f"See how one is read: newsbeat extract {shlex.quote(url)}"
    )
    return f"{look}\n" * bool(url) + f"After mending [fields] in {file}: newsbeat reextract --site {name}"


def _joined(incidents: Sequence[Incident], phrases: dict[Symptom, str], of_fields: str) -> str:
    names = dict.fromkeys(each.field or "its stories" for each in incidents if _is_of_fields(each))
    parts = [phrases[each.symptom] for each in incidents if not _is_of_fields(each)]
    return "; ".join(parts + [of_fields.format(", ".join(names))] * bool(names))


def queue_alerts(
    site: str, before: Health, after: Health, outbox: Messages, now: datetime, repaired: str | None = None
) -> tuple[Health, list[Message]]:
    """Gives the health to save, and what was queued. Done again after a kill, it queues nothing twice.

    `repaired` is told in any case, and stands in for the all-clear of what it mended.
    """
    if not (repaired or before.troubles or after.troubles):
        return after, []
    new, over = _opened(before, after), _closed(before, after)
    drafts: list[Draft] = []
    if repaired:
        over = [each for each in over if not _is_of_fields(each) and each.symptom is not Symptom.NO_STORIES]
        drafts.append((MessageKind.REPAIRED, "repaired", repaired.splitlines(), repaired))
    if over:
        still = [f"Still open: {headline(after.troubles)}."] if after.troubles else []
        drafts.append((MessageKind.ALL_CLEAR, "all clear", [f"{_recovery(over)}.", *still], _kinds(over)))
    if new:
        begun = min((each.since for each in new if _is_of_fields(each)), default=None)
        drafts.append((MessageKind.ALERT, headline(new), describe(site, new), (_kinds(new), str(begun))))
    messages = [_message(site, before.told, draft, now) for draft in drafts]
    for message in messages:
        outbox.add(message)
    alerted = now if any(map(_is_of_fields, new)) else after.alerted
    return replace(after, told=before.told + len(messages), alerted=alerted), messages


def _opened(before: Health, after: Health) -> list[Incident]:
    known = {each.field or each.symptom for each in before.troubles}
    new = [each for each in after.troubles if (each.field or each.symptom) not in known and not _is_told(each, before)]
    if not any(map(_is_of_fields, before.troubles)):
        return new
    # A field that was given up on long ago must not hide the next redesign.
    told_until = before.alerted + _SAME_BREAK if before.alerted else None
    return [each for each in new if not _is_of_fields(each) or (told_until and each.since > told_until)]


def _is_told(incident: Incident, before: Health) -> bool:
    """Whether an alert has named its cause already."""
    is_rest = incident.symptom is Symptom.INCOMPLETE  # of what an outage of its pages began
    causes = [each.cause for each in before.troubles if each.of_pages and (is_rest or each.symptom is Symptom.EMPTY)]
    return incident.cause == TOLD_WITH_MOVE or (incident.of_pages and incident.cause in causes)


def _closed(before: Health, after: Health) -> list[Incident]:
    """Fields are cleared together, and an incident that only gave way to another has not passed.

    Nor has a gap, when it is no longer shown: what was missed stays missed.
    """
    fields, others = ([each for each in after.troubles if _is_of_fields(each) is kind] for kind in (True, False))
    symptoms = {each.symptom for each in others}
    replaced = bool(symptoms - {each.symptom for each in before.troubles} - {Symptom.GAP})
    return [
        each
        for each in before.troubles
        if each.symptom is not Symptom.GAP
        and (not fields if _is_of_fields(each) else each.symptom not in symptoms and not replaced)
    ]


def _kinds(incidents: Sequence[Incident]) -> list[str]:
    return sorted({"fields" if _is_of_fields(each) else each.symptom.value for each in incidents})


def _message(site: str, told: int, draft: Draft, now: datetime) -> Message:
    kind, title, lines, identity = draft
    key = blake2b(ascii((site, told, kind.value, identity)).encode(), digest_size=8).hexdigest()
    text = "\n".join(lines).removeprefix(f"{site}: ")
    return Message(id=key, site=site, at=now, kind=kind, title=f"{site}: {title}", text=f"{site}: {text}")
