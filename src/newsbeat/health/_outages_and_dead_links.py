"""Incidents that a site's rounds show: it is down or blocks us, or its links have gone or lead nowhere."""

import re
from collections import Counter
from collections.abc import Container, Mapping
from datetime import datetime

from newsbeat._structs import replace
from newsbeat.health._acceptance import is_accepted
from newsbeat.health._advice import SCRIPTED, setup_of
from newsbeat.health._link_rule_check import link_rule_streak, usual_unmatched
from newsbeat.health._losses import empty_streak, is_back, losses_streak
from newsbeat.health._observations import Observed
from newsbeat.health._reasons import in_words, is_transient
from newsbeat.health._significance import run_needed
from newsbeat.health._silence_and_gaps import after_story, silence, with_gaps
from newsbeat.sites import Site
from newsbeat.store import Health, Incident, Links, LinkState, Listing, SiteSetup, Streak, Symptom
from newsbeat.urls.addresses import address_id

_REFUSALS = {
    "http_401": "401 Unauthorized",
    "http_403": "403 Forbidden",
    "http_429": "429 Too Many Requests",
    "http_451": "451 Unavailable For Legal Reasons",
    "wall": "a bot check or a login page",
    "challenge": "a bot check",
    "disallowed": "robots.txt forbids them",
}
_NOT_STORIES = ("no_text", "listing", "standing_page", "not_found_page", "markup", "extraction_error", "http_404",
                "redirect_to_front_page", "too_large", "http_410", "other_site", "redirect_loop",
                "redirect_refused", "shop_page", "unlike_stories", "no_browser", "stays_blank", SCRIPTED)  # fmt: skip
_OUTAGES = ("http_", "dns", "connect", "tls", "proxy", "timeout", "broken", "robots_unreadable", "paused", "empty",
            "login", "error_page", "cut_short", "browser_failed")  # fmt: skip
_OF_ROUNDS = (Symptom.NO_STORIES, Symptom.NO_LINKS, Symptom.LINK_RULE, Symptom.SILENT, Symptom.BLOCKED, Symptom.DOWN,
              Symptom.EMPTY, Symptom.INCOMPLETE)  # fmt: skip
_OF_STORIES = ("start", "pages", "empty")  # the streaks in which stories are lost
_FAILED_ROUNDS = 3
_BARE_ROUNDS = 2
_RELIEF = 2  # stories
_SAMPLES = 3


def after_round(health: Health, site: Site, observed: Observed) -> Health:
    summary, old = observed.summary, health.streaks
    if health.pace and summary.stored:
        health = replace(health, pace=after_story(health.pace, summary.started), duds=_duds(health, observed))
    if site.links.articles and observed.strays is not None:
        health = replace(health, strays=usual_unmatched(health, observed))
    if observed.gaps or health.gaps:
        health = with_gaps(health, observed.gaps, observed.filled, summary.started)
    if observed.completeness is not health.completeness:
        health = replace(health, completeness=observed.completeness)
    if observed.fruitless is None and not (summary.stored or health.looked or health.shares_stories):
        health = replace(health, shares_stories=True)
    lacking = observed.fruitless is not None or any(each.miss for each in observed.latest or ())
    unwell = summary.error or observed.setbacks or observed.bare or observed.strays or old or health.troubles or lacking
    if not (unwell or health.accepted) and not (health.pace and silence(health.pace, summary.started)):
        return health
    pages = _pages_streak(old.get("pages"), health, site, observed)
    if pages and (observed.kept or ("pages" in old and old["pages"].kept)):
        pages = replace(pages, kept=True)
    found = {
        "start": _start_streak(old.get("start"), site, observed),
        "pages": pages,
        "rule": link_rule_streak(old.get("rule"), health, site, observed),
        "links": _links_streak(old.get("links"), observed),
        "empty": empty_streak(old.get("empty"), site, observed),
    }
    streaks = {key: streak for key, streak in found.items() if streak}
    health = _with_losses(health, streaks, site, observed)
    health = _without_lapsed_acceptances(health, summary.started)
    return replace(
        health, troubles=_open(health, setup_of(site, observed.listings, observed.browser_problem), summary.started)
    )


def after_backfill(health: Health, site: Site, observed: Observed, links: Links) -> Health:
    """Old stories show nothing of today's site, so nothing is raised. But what it fetched is no longer missing."""
    over, now = set[str](), observed.summary.started
    if pages := health.streaks.get("pages"):
        samples = links.get({address_id(url) for _, url in pages.trouble.samples}).values()
        if samples and all(each.state is LinkState.STORED for each in samples):
            over.add("pages")
    if "losses" in health.streaks and observed.latest and not any(each.miss for each in observed.latest):
        over.add("losses")
    if not over:
        return health
    streaks = {key: streak for key, streak in health.streaks.items() if key not in over}
    health = _without_lapsed_acceptances(replace(health, streaks=streaks, recovered=now), now)
    return replace(health, troubles=_open(health, setup_of(site, observed.listings, observed.browser_problem), now))


def _without_lapsed_acceptances(health: Health, now: datetime) -> Health:
    """Each holds for as long as its incident would have stayed open."""
    lasting = [each.trouble for each in health.streaks.values()]
    lasting += filter(None, [silence(health.pace, now) if health.pace else None])
    kept = (
        each
        for each in health.accepted
        if each.trouble.symptom not in _OF_ROUNDS or any(is_accepted(incident, [each]) for incident in lasting)
    )
    return replace(health, accepted=tuple(kept))


def _with_losses(health: Health, streaks: dict[str, Streak], site: Site, observed: Observed) -> Health:
    """With these streaks, and that of lost stories unless one of them accounts for the losses."""
    old, now = health.streaks.get("losses"), observed.summary.started
    before, after = (_to_tell(each).keys() & _OF_STORIES for each in (health.streaks, streaks))
    ended, explained = before - after, after or ("pages" in streaks and not streaks["pages"].kept)
    losses = old
    if observed.latest is not None and (old or not explained):
        is_over = ended and ("empty" not in ended or is_back(observed.latest))
        losses = losses_streak(old, health, site, observed.latest, now if is_over else None)
    if losses:
        return replace(health, streaks=streaks | {"losses": losses})
    return replace(health, streaks=streaks, recovered=now if old or ended else health.recovered)


def pages_are_out(health: Health) -> bool:
    """Whether so many story links in a row have failed that the fault lies with the site."""
    return "pages" in health.streaks and health.streaks["pages"].confirmed


def outage_that_ended(before: Health, after: Health) -> datetime | None:
    """When it began, if the site or its story pages work again."""
    over = [streak for key, streak in before.streaks.items() if streak.confirmed and key not in after.streaks]
    return min((streak.trouble.since for streak in over), default=None)


def _open(health: Health, setup: SiteSetup, now: datetime) -> tuple[Incident, ...]:
    before, streaks = {each.symptom: each for each in health.troubles}, health.streaks
    told = {*before, *(each.trouble.symptom for each in health.accepted)}
    found = {each.symptom: each for each in reversed(_one_for_each_cause(_to_tell(streaks), told))}
    if Symptom.LINK_RULE in found:
        found.pop(Symptom.NO_LINKS, None)
    found = {symptom: each for symptom, each in found.items() if not is_accepted(each, health.accepted)}
    # Any other incident explains a silence, and a round that failed shows none.
    if health.pace and (Symptom.SILENT in before or not (found or "start" in streaks)):
        if (silent := silence(health.pace, now)) and not is_accepted(silent, health.accepted):
            found[Symptom.SILENT] = silent
    kept = [replace(new, setup=setup, unrepaired=before.get(key, new).unrepaired) for key, new in found.items()]
    return (*kept, *(each for each in health.troubles if each.symptom not in _OF_ROUNDS))


def _to_tell(streaks: Mapping[str, Streak]) -> dict[str, Incident]:
    return {key: each.trouble for key, each in streaks.items() if each.confirmed and not each.kept}


def _one_for_each_cause(found: dict[str, Incident], before: Container[Symptom]) -> list[Incident]:
    """By the names of their streaks. Of two with one cause, that which was told first stays."""
    hidden = set[str]()
    if "empty" in found and Symptom.EMPTY in before:
        hidden = {"pages", "links"}
    elif found.keys() - {"empty"}:
        hidden = {"empty"}
    if "losses" in found and "pages" in found and _symptom_of(found["losses"].cause) is found["pages"].symptom:
        hidden.add("pages")
    return [each for key, each in found.items() if key not in hidden]


def _start_streak(old: Streak | None, site: Site, observed: Observed) -> Streak | None:
    if not (error := observed.summary.error):
        return None
    rounds, since = (old.rounds + 1, old.trouble.since) if old else (1, observed.summary.started)
    # A site that answers now 429 and now 503 is not told of at each change.
    blocked = any(each in _REFUSALS for each in observed.causes) or (old and old.trouble.symptom is Symptom.BLOCKED)
    what = "it blocks newsbeat" if blocked else "it is down" if len(site.start) == 1 else "a start page is down"
    text = f"{what}. {rounds:,} rounds in a row failed. {error.rstrip('.')}."
    cause = next((each for each in observed.causes if each in _REFUSALS), next(iter(observed.causes), ""))
    incident = Incident(symptom=Symptom.BLOCKED if blocked else Symptom.DOWN, since=since, text=text, cause=cause)
    return Streak(trouble=incident, rounds=rounds, confirmed=rounds >= _FAILED_ROUNDS)


def _pages_streak(old: Streak | None, health: Health, site: Site, observed: Observed) -> Streak | None:
    """Each link counts once, however often it is tried."""
    stored = observed.pages_read
    failed = [(reason, url) for reason, url in observed.failed if _symptom_of(reason)]
    if stored and not (old and old.confirmed):
        return None
    if old and old.confirmed:
        old = _with_further_links(old, len(failed), in_a_row=not stored)
    if old and stored > len(failed):
        return replace(old, relief=old.relief + stored) if old.relief + stored < _RELIEF else None
    if not (failed or (old and any(map(_symptom_of, observed.setbacks)))):
        return old
    if old and old.confirmed:
        return replace(old, relief=0)
    links, rounds = (old.links + len(failed), old.rounds + 1) if old else (len(failed), 1)
    reason = Counter([reason for reason, _ in failed] or filter(_symptom_of, observed.setbacks)).most_common(1)[0][0]
    symptom = _symptom_of(reason) or Symptom.DOWN
    if symptom is Symptom.NO_STORIES and health.pace is None:
        return None
    samples = (*(("", url) for _, url in failed), *(old.trouble.samples if old else ()))[:_SAMPLES]
    since = old.trouble.since if old else observed.summary.started
    incident = Incident(
        symptom=symptom,
        since=since,
        text=_of_pages(symptom, links, reason),
        samples=samples,
        cause=reason,
        of_pages=True,
    )
    lasting = rounds >= _FAILED_ROUNDS or not is_transient(reason)
    confirmed = lasting and links >= run_needed(health.duds, site.alert_after) and not observed.summary.error
    return Streak(trouble=incident, rounds=rounds, links=links, confirmed=confirmed)


def _with_further_links(streak: Streak, failed: int, *, in_a_row: bool) -> Streak:
    """Its cause stays as it was told. The first number of its text is the count."""
    text = re.sub(r"\d[\d,]*", f"{streak.links + failed:,}", streak.trouble.text, count=1)
    text = text if in_a_row else text.replace(" in a row", "", 1)
    return replace(streak, links=streak.links + failed, trouble=replace(streak.trouble, text=text))


def _links_streak(old: Streak | None, observed: Observed) -> Streak | None:
    summary = observed.summary
    if summary.error:
        return old
    watched = [*observed.emptied, *(url for _, url in (old.trouble.samples if old else ()))]
    if not (bare := [url for url in observed.bare if url in watched or not summary.listed]):
        return None
    rounds, since = (old.rounds + 1, old.trouble.since) if old else (1, summary.started)
    text = f"no story links were found on its start page in {rounds:,} rounds in a row."
    scripted = any(observed.listings.get(url, Listing()).scripted for url in bare)
    text, cause = (f"{text} It needs JavaScript.", SCRIPTED) if scripted else (text, observed.no_links)
    samples = tuple(("", url) for url in bare)
    incident = Incident(symptom=Symptom.NO_LINKS, since=since, text=text, samples=samples, cause=cause)
    return Streak(trouble=incident, rounds=rounds, confirmed=rounds >= _BARE_ROUNDS)


def _symptom_of(reason: str) -> Symptom | None:
    if reason in _REFUSALS:
        return Symptom.BLOCKED
    return Symptom.NO_STORIES if reason in _NOT_STORIES else Symptom.DOWN if reason.startswith(_OUTAGES) else None


def _of_pages(symptom: Symptom, links: int, reason: str) -> str:
    if symptom is Symptom.BLOCKED:
        return f"it blocks newsbeat from its stories. {links:,} in a row were refused: {_REFUSALS[reason]}."
    why = f"The usual reason: {in_words(reason, lower=True)}."
    if symptom is Symptom.DOWN:
        return f"its story pages are down. {links:,} in a row could not be fetched. {why}"
    return f"{links:,} story links in a row led to pages that were not taken for stories. {why}"


def _duds(health: Health, observed: Observed) -> float:
    """The share among about its last 100 links. A streak that was reported is not what is usual."""
    streak = health.streaks.get("pages")
    if streak and streak.confirmed:
        return health.duds
    duds = sum(bool(_symptom_of(reason)) for reason, _ in observed.failed) + (streak.links if streak else 0)
    return round((health.duds * 100 + duds) / (100 + duds + observed.pages_read), 4)
