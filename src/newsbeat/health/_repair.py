"""When a repair is tried, with which reference stories, and what comes of its findings. The collector fetches them."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from datetime import datetime, timedelta
from itertools import islice

from msgspec import Struct, field

from newsbeat import extraction
from newsbeat._structs import replace
from newsbeat.health._acceptance import measured_since
from newsbeat.health._observations import fetch_time
from newsbeat.health._redesign import RECENT, check_layout, plain_stories
from newsbeat.records import Article, LayoutSignature, LearntRule
from newsbeat.sites import Site, rule_as_toml
from newsbeat.store import Articles, Health, Incident, Repairs, SiteRecord, Symptom

_REPAIRABLE = (Symptom.MISSING, Symptom.CONSTANT, Symptom.SHORT, Symptom.MISREAD, Symptom.NO_STORIES)
_FIRST_WAIT, _LONGEST_WAIT = timedelta(hours=1), timedelta(days=7)
_NEW_STORIES_DIFFER = "older stories are still read rightly, so they do not show where the value is on the new ones"
_UNDONE = "its learnt rule was undone"
_WIDEST = 80

_CONSIDERED = 80


class RepairAttempt(Struct, frozen=True):
    known_before: datetime  # the stories fetched before this hold the right answers
    since: datetime  # when today's layout began
    fields: tuple[str, ...]  # those for which they do
    known_since: Mapping[str, datetime] = field(default_factory=dict)  # for some fields, earlier stories do not


class RepairResult(Struct, frozen=True):
    findings: Sequence["extraction.Finding"]
    since: datetime  # the first fetch in the layout that they are of
    signs: LayoutSignature


def plan_repair(
    site: Site, record: SiteRecord, articles: Articles, now: datetime, *, stored: bool
) -> tuple[Repairs, RepairAttempt | None]:
    """`stored`: the round brought stories. Without those or an incident, nothing is read."""
    repairs, incidents = record.repairs, _repairable(record.health)
    if not (stored or incidents):
        return repairs, None
    if repairs.settled is None:
        return replace(repairs, settled=now) if stored else repairs, None
    new = [each for each in incidents if each.unrepaired is None]
    change, accepted = None, measured_since(record.health)
    if new or (stored and not _waits(repairs.next_look, now)):
        look = check_layout(site.name, repairs, articles, 0 if new else max(RECENT, site.alert_after))
        change, repairs = look.change, replace(repairs, settled=look.newest or repairs.settled)
    if begun := change or min((each.since for each in new), default=None):
        lost = {each.field for each in incidents if each.unrepaired is not None}  # their stored values are no answers
        fields = tuple(name for name in extraction.RULE_FIELDS if name not in lost)
        return repairs, RepairAttempt(begun, max(begun, repairs.layout or begun), fields, accepted)
    if incidents and repairs.broke and (repairs.rules != site.rules_version or not _waits(repairs.next_try, now)):
        return repairs, RepairAttempt(repairs.broke, repairs.layout or repairs.broke, extraction.RULE_FIELDS, accepted)
    return repairs, None


def plan_relearning(withdrawn: Sequence[LearntRule], record: SiteRecord) -> RepairAttempt:
    begun, fields = min(each.since for each in withdrawn), tuple(dict.fromkeys(each.field for each in withdrawn))
    return RepairAttempt(begun, max(begun, record.repairs.layout or begun), fields, measured_since(record.health))


def with_learnt_rules(record: SiteRecord, attempt: RepairAttempt, result: RepairResult, now: datetime) -> SiteRecord:
    learnt = [
        LearntRule(each.field, each.rule, result.since, now, each.proved_on, result.signs)
        for each in result.findings
        if each.verdict is extraction.Verdict.REPAIRED and not _was_undone(each.field, attempt, record.repairs)
    ]
    if not learnt:
        return record
    replaced = {(each.field, each.since, each.signs) for each in learnt}
    kept = [each for each in record.learnt if (each.field, each.since, each.signs) not in replaced]
    return replace(record, learnt=(*kept, *learnt), repairs=replace(record.repairs, backfill=result.since, vetted=True))


def after_attempt(
    site: Site, record: SiteRecord, attempt: RepairAttempt, result: RepairResult | str, now: datetime
) -> SiteRecord:
    """`result` may be the reason why there is none. `site` and the record's health have the newly learnt rules."""
    if isinstance(result, str):
        incidents = [
            replace(each, unrepaired=result) if _is_tried(each, attempt) else each for each in record.health.troubles
        ]
    else:
        incidents = _explained(record, attempt, {each.field: each for each in result.findings})
    health, repairs = replace(record.health, troubles=tuple(incidents)), record.repairs
    if isinstance(result, str) and not _repairable(health):  # the change is looked at again later
        return replace(
            record,
            repairs=replace(
                repairs, settled=attempt.known_before, next_look=now + _wait(repairs.vain), vain=repairs.vain + 1
            ),
        )
    fruitless = not _repairable(health) and not any(each.learnt == now for each in record.learnt)
    repairs = replace(
        repairs,
        layout=attempt.since,
        rules=site.rules_version,
        vain=repairs.vain + 1 if fruitless else 0,
        next_look=now + min(_wait(repairs.vain - 1), timedelta(days=1)) if fruitless and repairs.vain else None,
    )
    if _repairable(health):
        broke = min(attempt.known_before, repairs.broke or attempt.known_before)
        repairs = replace(repairs, broke=broke, tries=repairs.tries + 1, next_try=now + _wait(repairs.tries))
    return replace(record, health=health, repairs=repairs)


def tidy_incidents(record: SiteRecord, *, repairing: bool) -> SiteRecord:
    """A field has one incident, and a site without any starts afresh."""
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


def _explained(record: SiteRecord, attempt: RepairAttempt, findings: dict[str, "extraction.Finding"]) -> list[Incident]:
    reasons = {name: why for name, each in findings.items() if (why := _why_not(each, attempt, record.repairs))}
    mended = {name for name, each in findings.items() if each.verdict is extraction.Verdict.REPAIRED} - reasons.keys()
    incidents = []
    for each in record.health.troubles:
        if not _is_tried(each, attempt):
            incidents.append(each)
        elif each.symptom is Symptom.MISREAD and findings[each.field or ""].intact:
            continue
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


def _why_not(finding: "extraction.Finding", attempt: RepairAttempt, repairs: Repairs) -> str | None:
    if finding.verdict is extraction.Verdict.REPAIRED:
        return _UNDONE if _was_undone(finding.field, attempt, repairs) else None
    if finding.rule:
        return f"{finding.why}. This one is right: {finding.field} = [{rule_as_toml(finding.rule)}]"
    return finding.why or None


def _misread(finding: "extraction.Finding", why: str, attempt: RepairAttempt) -> Incident:
    assert finding.example is not None
    story, today, loss = finding.example
    known, now = (
        f"{len(value):,} characters" if finding.field == "body" and value else _excerpt(value)
        for value in (getattr(story, finding.field), today)
    )
    part = f", without {_excerpt(loss.lacking)}" if loss.lacking else ""
    part += f", with {_excerpt(loss.foreign)}" if loss.foreign and finding.field == "body" else ""
    text = f'"{finding.field}" {loss.what} since the layout changed. A story that had {known} now gives {now}{part}.'
    return Incident(
        symptom=Symptom.MISREAD,
        field=finding.field,
        since=attempt.since,
        text=text,
        samples=((("", story.url),)),
        unrepaired=why,
    )


def _excerpt(value: str | list[str] | None) -> str:
    text = " ".join((", ".join(value) if isinstance(value, list) else value or "").split())
    return f'"{text[:_WIDEST]}{"…" * (len(text) > _WIDEST)}"' if text else "nothing"


def _repairable(health: Health) -> list[Incident]:
    return [each for each in health.troubles if each.symptom in _REPAIRABLE]


def _is_tried(incident: Incident, attempt: RepairAttempt) -> bool:
    return incident.symptom in _REPAIRABLE and (incident.field is None or incident.field in attempt.fields)


def _was_undone(name: str, attempt: RepairAttempt, repairs: Repairs) -> bool:
    return any(each.field == name and (each.learnt or each.since) >= attempt.since for each in repairs.undone)


def _wait(tries: int) -> timedelta:
    return min(_FIRST_WAIT * 2 ** min(2 * tries, 10), _LONGEST_WAIT)


def _waits(until: datetime | None, now: datetime) -> bool:
    """One that is further off than any wait was set before the clock was put back."""
    return until is not None and now < until <= now + _LONGEST_WAIT


def stories_before(moment: datetime, site: str, articles: Articles) -> list[Article]:
    earlier = (each for each in plain_stories(articles, site) if fetch_time(each) < moment)
    return list(islice((each for each in earlier if each.body and not each.taken_down), _CONSIDERED))


def most_varied_first(stories: Sequence[Article]) -> Iterator[Article]:
    """Each is as unlike those before it as can be, because a wrong rule shows only where stories differ."""
    left, seen = [(story, _features(story)) for story in stories], Counter[object]()
    while left:
        at = max(range(len(left)), key=lambda at: sum(1 / (1 + seen[feature]) for feature in left[at][1]))
        story, features = left.pop(at)
        seen.update(features)
        yield story


def _features(story: Article) -> list[object]:
    day, lines = (story.published or "")[:10], (story.body or "").split("\n")
    return [
        tuple(story.authors),
        tuple(story.topics[:1]),
        day,
        ("authors", min(len(story.authors), 3)),
        ("topics", min(len(story.topics), 3)),
        ("updated", story.modified not in (None, story.published)),
        ("standfirst", story.summary == lines[0]),
        ("short lines", any(0 < len(line) < 60 for line in lines)),
        ("afternoon", (story.published or "")[11:13] > "12"),
        ("punctuation", any(mark in (story.title or "") for mark in ":|–—")),
    ]
