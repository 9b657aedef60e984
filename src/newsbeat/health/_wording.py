"""Troubles in the operator's words."""

import shlex
from collections.abc import Sequence

from newsbeat.store import Incident, Symptom

_STATES = {Symptom.BLOCKED: "failing", Symptom.DOWN: "failing", Symptom.SILENT: "silent"}
_HEADLINES = {
    Symptom.NO_STORIES: "its links no longer lead to stories",
    Symptom.NO_LINKS: "no story links on its start page",
    Symptom.LINK_RULE: "its [links] articles rule no longer matches",
    Symptom.GAP: "stories may have been missed",
    Symptom.SILENT: "silent for far longer than usual",
    Symptom.BLOCKED: "it blocks newsbeat",
    Symptom.DOWN: "it is down",
}
_RECOVERIES = {
    Symptom.NO_STORIES: "its links lead to stories again",
    Symptom.NO_LINKS: "its start page has story links again",
    Symptom.LINK_RULE: "its [links] articles rule matches again",
    Symptom.SILENT: "it publishes again",
    Symptom.BLOCKED: "it lets newsbeat in again",
    Symptom.DOWN: "it answers again",
}
_SAMPLES = 3


def state_of(incidents: Sequence[Incident], *, failed: bool = False) -> str:
    """`failed`: its last round did."""
    states = {_STATES.get(each.symptom, "degraded") for each in incidents} | ({"failing"} if failed else set())
    return next((state for state in ("failing", "degraded", "silent") if state in states), "ok")


def is_of_fields(incident: Incident) -> bool:
    return incident.symptom not in _HEADLINES


def headline(incidents: Sequence[Incident]) -> str:
    return _joined(incidents, _HEADLINES, "trouble with {}")


def recovery(incidents: Sequence[Incident]) -> str:
    return _joined(incidents, _RECOVERIES, "{} can be read again")


def describe(site: str, incidents: Sequence[Incident]) -> list[str]:
    """Lines that say what was seen and where, and what to do."""
    lines = [each.text for each in incidents]
    lines += dict.fromkeys(f"Not repaired: {each.unrepaired}" for each in incidents if each.unrepaired)
    urls = list(dict.fromkeys(url for each in incidents for _, url in each.samples))[:_SAMPLES]
    lines += [f"  {url}" for url in urls]
    steps = {is_of_fields(each) or each.symptom: next_step(site, each) for each in reversed(incidents)}
    return lines + [line for step in reversed(steps.values()) for line in step.splitlines()]


def next_step(site: str, incident: Incident) -> str:
    name, file = shlex.quote(site), f"sites/{site}.toml"
    key, url = incident.samples[0] if incident.samples else ("", "")
    match incident.symptom:
        case Symptom.LINK_RULE:
            return f"Put this under [links] in {file}:\n  {incident.proposal}\nThen run: newsbeat collect {name}"
        case Symptom.NO_LINKS:
            return (
                f"Give it a feed as its start, or a [links] articles rule. See what was skipped: newsbeat status {name}"
            )
        case Symptom.NO_STORIES if url:
            return f"See how one is read: newsbeat extract {shlex.quote(url)}"
        case Symptom.BLOCKED:
            return f'Try a longer "delay", a feed as its start or a login in {file}. Then run: newsbeat collect {name}'
        case Symptom.GAP:
            return (
                f"If it has a feed, sitemap or archive page that goes further back, add that to the starts in {file}.\n"
                f"Then, or to end this alert: newsbeat collect --since {incident.since:%Y-%m-%d} {name}"
            )
        case Symptom.DOWN:
            return f"It is tried again by itself. To try now: newsbeat collect {name}"
    if is_of_fields(incident) and key:
        mend = f"After mending [fields] in {file}: newsbeat reextract --site {name}"
        return f"Look at one: newsbeat show {key[:8]} --html\n{mend}"
    return f"See whether it has moved, and what was skipped: newsbeat status {name}"


def _joined(incidents: Sequence[Incident], phrases: dict[Symptom, str], of_fields: str) -> str:
    names = dict.fromkeys(each.field or "its stories" for each in incidents if is_of_fields(each))
    parts = [phrases[each.symptom] for each in incidents if not is_of_fields(each)]
    return "; ".join(parts + [of_fields.format(", ".join(names))] * bool(names))
