"""Notices a site that has never given a story, or whose latest stories are mostly lost or partial."""

from collections import Counter
from collections.abc import Sequence
from datetime import datetime
from itertools import compress

from newsbeat._structs import replace
from newsbeat.health._advice import setup_of
from newsbeat.health._observations import Observed
from newsbeat.health._reasons import in_words, is_transient, shows_no_story
from newsbeat.health._significance import find_break, has_recovered
from newsbeat.health.links._completeness import Outcome
from newsbeat.health.links._seen import as_moment, as_number
from newsbeat.sites import Site
from newsbeat.store import Health, Incident, Streak, Symptom

_LATEST = 20  # stories
_FEW = 1 / 4  # of them; the gap up to a half keeps an incident from coming and going
_ROUNDS, _ROUNDS_IF_TRANSIENT = 2, 3
_BACK = 3  # whole stories, which show that losses are over
_SAMPLES = 3
_WITHOUT_LINKS = {
    "too_old": 'It lists only stories that are older than its "max_age".',
    "skipped_by_script": "Its script turns every link down.",
}


def empty_streak(old: Streak | None, site: Site, observed: Observed) -> Streak | None:
    """Rounds of a site that has never given a story."""
    failures, summary = observed.fruitless, observed.summary
    if failures is None:
        return None
    losses = Counter({reason: number for reason, number in failures.items() if not shows_no_story(reason)})
    if summary.error:
        return old
    samples = (*(("", url) for _, url in observed.failed), *(old.trouble.samples if old else ()))[:_SAMPLES]
    incident = Incident(symptom=Symptom.EMPTY, since=old.trouble.since if old else summary.started, text="")
    if losses or (failures and observed.no_links not in _WITHOUT_LINKS):
        cause, links = (losses or Counter(failures)).most_common(1)[0][0], sum(failures.values())
        text = f"{links:,} link{'s' * (links > 1)} gave none. The usual reason: {in_words(cause, lower=True)}."
        incident = replace(incident, cause=cause, of_pages=True, samples=samples)
    elif observed.no_links in _WITHOUT_LINKS:
        text, incident = _WITHOUT_LINKS[observed.no_links], replace(incident, cause=observed.no_links)
    elif not summary.listed:
        text, incident = "No story links were found.", replace(incident, cause=observed.no_links)
    else:
        return old and replace(old, rounds=old.rounds + 1)
    rounds, transient = old.rounds + 1 if old else 1, is_transient(incident.cause)
    certain = losses.total() >= site.alert_after and not transient
    confirmed = certain or rounds >= (_ROUNDS_IF_TRANSIENT if transient else _ROUNDS) or bool(old and old.confirmed)
    incident = replace(
        incident,
        text=f"it has never given a story. {text}",
        setup=setup_of(site, observed.listings, observed.browser_problem),
    )
    return Streak(trouble=incident, rounds=rounds, confirmed=confirmed)


def losses_streak(
    old: Streak | None, health: Health, site: Site, stories: Sequence[Outcome], outage_ended: datetime | None
) -> Streak | None:
    """`stories`: newest first."""
    stories = _still_open(stories, health.recovered, None if old else outage_ended)
    latest = [each for each in stories if each.found >= stories[:_LATEST][-1].found]  # a round's have no order
    misses = [each for each in latest if each.miss]
    run = find_break(_marks(stories, misses_first=False), site.alert_after)
    if old:
        since = [each for each in stories if each.found >= as_number(old.trouble.since)]
        if (len(misses) <= _FEW * len(latest) and not run) or has_recovered(_marks(since, misses_first=True), 1.0):
            return None
    elif not run and 2 * len(misses) <= max(len(latest), site.alert_after):
        return None
    if not misses:
        return old
    cause = Counter(each.miss or "" for each in misses).most_common(1)[0][0]
    partial = sum(each.is_stored for each in misses)
    how = "are partial" if partial == len(misses) else "are missing or partial" if partial else "are missing"
    how += f". The usual reason: {in_words(cause, lower=True)}."
    # Where pages used to be read, this may be a redesign, which a repair can mend.
    misread = cause in ("no_text", "listing") and health.body_size
    incident = Incident(
        symptom=old.trouble.symptom if old else Symptom.NO_STORIES if misread else Symptom.INCOMPLETE,
        since=old.trouble.since if old else as_moment(misses[-1].found),
        text=f"{len(misses):,} of its latest {len(latest):,} stories {how}",
        samples=tuple(("", each.url) for each in misses if each.miss == cause)[:_SAMPLES],
        cause=cause,
        of_pages=True,
    )
    return Streak(trouble=incident, confirmed=True)


def is_back(stories: Sequence[Outcome]) -> bool:
    """Whether a site that gave nothing has given enough for its earlier losses to be over."""
    return sum(not each.miss for each in stories) >= _BACK


def _still_open(stories: Sequence[Outcome], recovered: datetime | None, outage_ended: datetime | None) -> list[Outcome]:
    """Less the losses that were told of. They count again if they fail anew, and hardly a story has come since."""
    told = [_was_told(each, recovered, outage_ended) for each in stories]
    last = max((each.found for each in compress(stories, told)), default=0)
    is_over = outage_ended or sum(not each.miss and each.found >= last for each in stories) >= _BACK
    return [each for each, was in zip(stories, told, strict=True) if not (was and (is_over or each.is_due))]


def _was_told(story: Outcome, recovered: datetime | None, outage_ended: datetime | None) -> bool:
    until = recovered if story.is_stored else outage_ended or recovered
    return bool(story.miss and until and story.found <= as_number(until))


def _marks(stories: Sequence[Outcome], *, misses_first: bool) -> list[bool]:
    """True for each miss. The stories of one round are put in the order that makes a change of state less likely."""
    ordered = sorted(stories, key=lambda each: (-each.found, bool(each.miss) != misses_first))
    return [bool(each.miss) for each in ordered]
