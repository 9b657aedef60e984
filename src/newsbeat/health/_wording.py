"""Troubles in the operator's words."""

import shlex
from collections.abc import Sequence

from newsbeat.store import Symptom, Trouble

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


def state_of(troubles: Sequence[Trouble], *, failed: bool = False) -> str:
    """`failed`: its last round did."""
    states = {_STATES.get(each.symptom, "degraded") for each in troubles} | ({"failing"} if failed else set())
    return next((state for state in ("failing", "degraded", "silent") if state in states), "ok")


def is_of_fields(trouble: Trouble) -> bool:
    return trouble.symptom not in _HEADLINES


def headline(troubles: Sequence[Trouble]) -> str:
    return _joined(troubles, _HEADLINES, "trouble with {}")


def recovery(troubles: Sequence[Trouble]) -> str:
    return _joined(troubles, _RECOVERIES, "{} can be read again")


def describe(site: str, troubles: Sequence[Trouble]) -> list[str]:
    """Lines that say what was seen and where, and what to do."""
    lines = [each.text for each in troubles]
    lines += dict.fromkeys(f"Not repaired: {each.unrepaired}" for each in troubles if each.unrepaired)
    urls = list(dict.fromkeys(url for each in troubles for _, url in each.samples))[:_SAMPLES]
    lines += [f"  {url}" for url in urls]
    steps = {is_of_fields(each) or each.symptom: next_step(site, each) for each in reversed(troubles)}
    return lines + [line for step in reversed(steps.values()) for line in step.splitlines()]


def next_step(site: str, trouble: Trouble) -> str:
    name, file = shlex.quote(site), f"sites/{site}.toml"
    key, url = trouble.samples[0] if trouble.samples else ("", "")
    match trouble.symptom:
        case Symptom.LINK_RULE:
            return f"Put this under [links] in {file}:\n  {trouble.proposal}\nThen run: newsbeat collect {name}"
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
                f"Then, or to end this alert: newsbeat collect --since {trouble.since:%Y-%m-%d} {name}"
            )
        case Symptom.DOWN:
            return f"It is tried again by itself. To try now: newsbeat collect {name}"
    if is_of_fields(trouble) and key:
        mend = f"After mending [fields] in {file}: newsbeat reextract --site {name}"
        return f"Look at one: newsbeat show {key[:8]} --html\n{mend}"
    return f"See whether it has moved, and what was skipped: newsbeat status {name}"


def _joined(troubles: Sequence[Trouble], phrases: dict[Symptom, str], of_fields: str) -> str:
    names = dict.fromkeys(each.field or "its stories" for each in troubles if is_of_fields(each))
    parts = [phrases[each.symptom] for each in troubles if not is_of_fields(each)]
    return "; ".join(parts + [of_fields.format(", ".join(names))] * bool(names))
