"""Runs the checks on a site's stories and its last round, and gives its open incidents."""

from itertools import islice
from statistics import median_high

from newsbeat._structs import replace
from newsbeat.extraction import RULE_FIELDS
from newsbeat.health._acceptance import is_accepted, with_later_symptoms
from newsbeat.health._field_checks import FieldJudge
from newsbeat.health._moved_rules import explained_by
from newsbeat.health._observations import Observed, RecentStories, fetch_time, size_of
from newsbeat.health._older_records import latest_read_alike
from newsbeat.health._outages_and_dead_links import after_round
from newsbeat.health._significance import LEAST_PAST, LONGEST_RUN, PAST
from newsbeat.health._silence_and_gaps import first_story_gaps
from newsbeat.records import Article, is_dated_by_update, is_from_feed, is_outdated
from newsbeat.sites import Site
from newsbeat.store import Acceptance, Articles, Health, Incident, SiteRecord, Symptom

_OF_STORIES = (Symptom.MISSING, Symptom.CONSTANT, Symptom.SHORT)
_BODY_FIRST = sorted(RULE_FIELDS, key=lambda name: name != "body")
_STEP = 1.02  # by which each story draws the usual size towards its own


def find_incidents(
    site: Site, record: SiteRecord, articles: Articles, observed: Observed | None = None, *, again: bool = False
) -> Health:
    """The record's health, brought up to date. `site` has its learnt rules.

    Give `observed` once for each round. Articles are read only if there are new ones, or to look `again` at
    those that were extracted anew. An incident that stays open is only counted anew, and MISREAD is left alone.
    """
    health = after_round(record.health, site, observed) if observed else record.health
    if observed and record.hosts and record.hosts.move:
        health = explained_by(record.hosts.move, health, site)
    if not (again or (observed and observed.summary.stored) or record.learnt_up_to not in (None, health.looked)):
        return health
    recent = RecentStories(latest_read_alike(site, record, articles), health.looked, site.alert_after)
    if health.looked is None and not again:
        health = _first_check(health, site, recent)
    else:
        health = _check(health, site, recent, again=again)
    if health.pace is None and (stories := recent.first(LEAST_PAST) or _from_feeds(articles, site.name)):
        health = replace(health, pace=first_story_gaps(stories))
    return replace(health, looked=recent.newest)


def _from_feeds(articles: Articles, site: str) -> list[Article]:
    return [each for each in islice(articles.latest(site), LEAST_PAST) if is_from_feed(each)]


def _first_check(health: Health, site: Site, recent: RecentStories) -> Health:
    """What one round brings has no order in time, and so no past. Only the operator's rules can be judged."""
    size = _median_size(recent.first(LEAST_PAST))
    judge = FieldJudge(site, recent, size)
    ruled = [name for name in _BODY_FIRST if site.rules.fields.get(name)]
    return replace(health, troubles=_judged(health, judge, ruled, ()), body_size=size)


def _check(health: Health, site: Site, recent: RecentStories, *, again: bool) -> Health:
    fresh, size = recent.fresh(), health.body_size
    if not (fresh or again):
        return health
    if (again or not size or _has_newer_extractor(recent)) and not _has_body_incident(health.troubles):
        stories = _since_accepted_as_short(health, recent)
        size = _median_size(stories[-min(PAST, len(stories) // 2 + 1) :][:LONGEST_RUN])
    lacks = () if again else tuple(name for name in health.lacks if not _any_has(fresh, site, name))
    judge = FieldJudge(site, recent, size)
    health = replace(health, accepted=tuple(each for each in health.accepted if not _has_lapsed(each, judge)))
    incidents = _judged(health, judge, _BODY_FIRST, lacks, again=again)
    if not _has_body_incident(incidents):
        for story in fresh[:LEAST_PAST]:
            size = round(size * _STEP if size_of(story) > size else size / _STEP)
    lacks = tuple(name for name in RULE_FIELDS if name in lacks or not _any_has(recent, site, name))
    return with_later_symptoms(replace(health, troubles=incidents, body_size=size, lacks=lacks), recent)


def _has_newer_extractor(recent: RecentStories) -> bool:
    """Than at the last look, so that the usual size is that of other readings."""
    stories = recent.first(len(recent.fresh()) + 1)
    return is_outdated(stories[-1]) and not is_outdated(stories[0])


def _since_accepted_as_short(health: Health, recent: RecentStories) -> list[Article]:
    """Those whose length is the usual one."""
    begun = [each.trouble.since for each in health.accepted if each.trouble.symptom is Symptom.SHORT]
    return [story for story in recent if all(fetch_time(story) >= since for since in begun)]


def _has_lapsed(acceptance: Acceptance, judge: FieldJudge) -> bool:
    """The field has recovered, so the same fault would be a new one. Short bodies have become the measure instead."""
    return acceptance.trouble.symptom in (Symptom.MISSING, Symptom.CONSTANT) and judge.is_over(acceptance.trouble)


def _judged(
    health: Health, judge: FieldJudge, names: list[str], lacks: tuple[str, ...], *, again: bool = False
) -> tuple[Incident, ...]:
    before = health.troubles
    accepted = [each for each in health.accepted if each.trouble.symptom is not Symptom.SHORT]
    incidents = [each for each in before if each.symptom not in _OF_STORIES]
    for name in _BODY_FIRST:
        kept = [each for each in before if each.symptom in _OF_STORIES and each.field == name]
        kept = [judge.recounted(each, again=again) for each in kept if not judge.is_over(each)]
        if not kept and name in names and name not in lacks:
            kept = list(islice((each for each in judge.found(name) if not is_accepted(each, accepted)), 1))
        incidents += kept
        judge.bodies_broken |= name == "body" and bool(kept)
    return tuple(incidents)


def _has_body_incident(incidents: tuple[Incident, ...]) -> bool:
    return any(each.field == "body" and each.symptom in _OF_STORIES for each in incidents)


def _any_has(stories: RecentStories | list[Article], site: Site, name: str) -> bool:
    having = (getattr(story, name) or (name == "published" and is_dated_by_update(story)) for story in stories)
    return bool(site.rules.fields.get(name)) or any(having)


def _median_size(stories: list[Article]) -> int:
    return median_high([size for story in stories if (size := size_of(story))] or [0])
