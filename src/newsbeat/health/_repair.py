"""When a repair is tried, and what comes of its findings. The fetching is the collector's."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import datetime, timedelta

from newsbeat import extraction
from newsbeat.health._redesign import RECENT, look_at_layout
from newsbeat.records import LayoutSignature, LearntRule
from newsbeat.sites import Site, rule_as_toml
from newsbeat.store import Articles, Health, Incident, Repairs, SiteRecord, Symptom

_REPAIRABLE = (Symptom.MISSING, Symptom.CONSTANT, Symptom.SHORT, Symptom.MISREAD, Symptom.NO_STORIES)
_FIRST_WAIT, _LONGEST_WAIT = timedelta(hours=1), timedelta(days=7)
_NEW_STORIES_DIFFER = "older stories are still read rightly, so they do not show where the value is on the new ones"
_UNDONE = "its learnt rule was undone"
_WIDEST = 60


@dataclass(frozen=True, slots=True)
class Attempt:
    known_before: datetime  # the stories fetched before this hold the right answers
    since: datetime  # when today's layout began
    fields: tuple[str, ...]  # those for which they do


@dataclass(frozen=True, slots=True)
class Outcome:
    findings: Sequence["extraction.Finding"]
    since: datetime  # the first fetch in the layout that they are of
    signs: LayoutSignature


def plan_repair(
    site: Site, record: SiteRecord, articles: Articles, now: datetime, *, stored: bool
) -> tuple[Repairs, Attempt | None]:
    """`stored`: the round brought stories. Without those or a trouble, nothing is read."""
    repairs, incidents = record.repairs, _repairable(record.health)
    if repairs.settled is None:
        return replace(repairs, settled=now) if stored else repairs, None
    new = [each for each in incidents if each.unrepaired is None]
    change = None
    if new or (stored and not _waits(repairs.next_look, now)):
        look = look_at_layout(site.name, repairs, articles, 0 if new else max(RECENT, site.alert_after))
        change, repairs = look.change, replace(repairs, settled=look.newest or repairs.settled)
    if begun := change or min((each.since for each in new), default=None):
        lost = {each.field for each in incidents if each.unrepaired is not None}  # their stored values are no answers
        fields = tuple(name for name in extraction.RULE_FIELDS if name not in lost)
        return repairs, Attempt(begun, max(begun, repairs.layout or begun), fields)
    if incidents and repairs.broke and (repairs.rules != site.rules_version or not _waits(repairs.next_try, now)):
        return repairs, Attempt(repairs.broke, repairs.layout or repairs.broke, extraction.RULE_FIELDS)
    return repairs, None


def with_learnt_rules(record: SiteRecord, attempt: Attempt, outcome: Outcome, now: datetime) -> SiteRecord:
    lessons = [
        LearntRule(each.field, each.rule, outcome.since, now, each.proved_on, outcome.signs)
        for each in outcome.findings
        if each.verdict is extraction.Verdict.REPAIRED and not _was_undone(each.field, attempt, record.repairs)
    ]
    if not lessons:
        return record
    replaced = {(each.field, each.since, each.signs) for each in lessons}
    kept = [each for each in record.learnt if (each.field, each.since, each.signs) not in replaced]
    return replace(record, learnt=(*kept, *lessons), repairs=replace(record.repairs, backfill=outcome.since))


def after_attempt(
    site: Site, record: SiteRecord, attempt: Attempt, outcome: Outcome | str, now: datetime
) -> SiteRecord:
    """`outcome` may be the reason why there is none. `site` and the record's health have the new lessons."""
    if isinstance(outcome, str):
        incidents = [
            replace(each, unrepaired=outcome) if _is_tried(each, attempt) else each for each in record.health.troubles
        ]
    else:
        incidents = _explained(record, attempt, {each.field: each for each in outcome.findings})
    health, repairs = replace(record.health, troubles=tuple(incidents)), record.repairs
    if isinstance(outcome, str) and not _repairable(health):  # the change is looked at again later
        return replace(
            record,
            repairs=replace(
                repairs, settled=attempt.known_before, next_look=now + _wait(repairs.vain), vain=repairs.vain + 1
            ),
        )
    in_vain = not _repairable(health) and not any(each.learnt == now for each in record.learnt)
    repairs = replace(
        repairs,
        layout=attempt.since,
        rules=site.rules_version,
        vain=repairs.vain + 1 if in_vain else 0,
        next_look=now + min(_wait(repairs.vain - 1), timedelta(days=1)) if in_vain and repairs.vain else None,
    )
    if _repairable(health):
        broke = min(attempt.known_before, repairs.broke or attempt.known_before)
        repairs = replace(repairs, broke=broke, tries=repairs.tries + 1, next_try=now + _wait(repairs.tries))
    return replace(record, health=health, repairs=repairs)


def tidied(record: SiteRecord, *, repairing: bool) -> SiteRecord:
    """A field has one trouble, and a site without any starts afresh."""
    health, repairs = record.health, record.repairs
    misread = {each.field: each for each in health.troubles if each.symptom is Symptom.MISREAD}
    if misread:
        others = [each for each in health.troubles if each.symptom is not Symptom.MISREAD]
        others = [
            replace(each, unrepaired=misread.pop(each.field).unrepaired) if each.field in misread else each
            for each in others
        ]
        health = replace(health, troubles=(*others, *(misread.values() if repairing else ())))
    if repairs.broke and not _repairable(health):
        repairs = replace(repairs, broke=None, tries=0, next_try=None)
    return (
        record
        if health is record.health and repairs is record.repairs
        else replace(record, health=health, repairs=repairs)
    )


def _explained(record: SiteRecord, attempt: Attempt, findings: dict[str, "extraction.Finding"]) -> list[Incident]:
    reasons = {name: why for name, each in findings.items() if (why := _why_not(each, attempt, record.repairs))}
    mended = {name for name, each in findings.items() if each.verdict is extraction.Verdict.REPAIRED} - reasons.keys()
    incidents = []
    for each in record.health.troubles:
        if not _is_tried(each, attempt):
            incidents.append(each)
        elif each.field in reasons:
            incidents.append(replace(each, unrepaired=reasons.pop(each.field or "")))
        elif each.symptom is not Symptom.MISREAD:
            lasting = "a rule was learnt, but it finds nothing on the pages stored so far"
            incidents.append(
                replace(each, unrepaired=lasting if (each.field or "body") in mended else _NEW_STORIES_DIFFER)
            )
    return incidents + [
        _misread(findings[name], why, attempt) for name, why in reasons.items() if findings[name].example
    ]


def _why_not(finding: "extraction.Finding", attempt: Attempt, repairs: Repairs) -> str | None:
    if finding.verdict is extraction.Verdict.REPAIRED:
        return _UNDONE if _was_undone(finding.field, attempt, repairs) else None
    if finding.rule:
        return f"{finding.why}. This one is right: {finding.field} = [{rule_as_toml(finding.rule)}]"
    return finding.why or None


def _misread(finding: "extraction.Finding", why: str, attempt: Attempt) -> Incident:
    assert finding.example is not None
    known, now = finding.example
    text = (
        f'"{finding.field}" is read otherwise since the layout changed. '
        f"A story that had {_quoted(getattr(known, finding.field))} now gives {_quoted(now)}."
    )
    return Incident(
        symptom=Symptom.MISREAD,
        field=finding.field,
        since=attempt.since,
        text=text,
        samples=((("", known.url),)),
        unrepaired=why,
    )


def _quoted(value: str | list[str] | None) -> str:
    text = " ".join((", ".join(value) if isinstance(value, list) else value or "").split())
    if len(text) > 4 * _WIDEST:
        return f"{len(text):,} characters"
    return f'"{text[:_WIDEST]}{"…" * (len(text) > _WIDEST)}"' if text else "nothing"


def _repairable(health: Health) -> list[Incident]:
    return [each for each in health.troubles if each.symptom in _REPAIRABLE]


def _is_tried(incident: Incident, attempt: Attempt) -> bool:
    return incident.symptom in _REPAIRABLE and (incident.field is None or incident.field in attempt.fields)


def _was_undone(name: str, attempt: Attempt, repairs: Repairs) -> bool:
    return any(each.field == name and (each.learnt or each.since) >= attempt.since for each in repairs.undone)


def _wait(tries: int) -> timedelta:
    return min(_FIRST_WAIT * 2 ** min(2 * tries, 10), _LONGEST_WAIT)


def _waits(until: datetime | None, now: datetime) -> bool:
    """One that is further off than any wait was set before the clock was put back."""
    return until is not None and now < until <= now + _LONGEST_WAIT
