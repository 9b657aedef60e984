"""Repairs a site's rules at the end of a round, and fills in the stories that were misread."""

import logging
from datetime import datetime, timedelta

from newsbeat import extraction
from newsbeat._structs import replace
from newsbeat.collect.context import RoundContext
from newsbeat.collect.retry import failed_links
from newsbeat.errors import StoreError
from newsbeat.health import (
    RepairAttempt,
    RepairResult,
    after_attempt,
    find_incidents,
    plan_relearning,
    plan_repair,
    tidy_incidents,
    with_learnt_rules,
    wrongly_learnt,
)
from newsbeat.records import LearntRule
from newsbeat.reextract.changes import KINDS
from newsbeat.reextract.site_job import Reextraction, Selection, as_learnt, reextract
from newsbeat.sites import rule_as_toml
from newsbeat.store import LinkState, SiteRecord

log = logging.getLogger("newsbeat.collect")

_EARLIER = timedelta(days=1)  # than the first story of a layout, a link may have been found


async def repair(context: RoundContext, record: SiteRecord) -> tuple[SiteRecord, str | None]:
    """The record as it is afterwards, and what to tell the operator if rules were learnt."""
    site, services = as_learnt(context.site, record), context.services  # the round may have found more to be site-wide
    context = context if site is context.site else replace(context, site=site)
    record = tidy_incidents(record, repairing=site.repair == "auto")
    if record.repairs.backfill:  # a kill cut it short
        return await _backfill(context, record, record.repairs.backfill)
    if context.progress.errors and not context.progress.headlines:
        return record, None
    if record.learnt and not record.repairs.vetted:
        wrong = wrongly_learnt(record, services.store.articles)
        record = replace(record, repairs=replace(record.repairs, vetted=True, withdrawn=wrong))
    if record.repairs.withdrawn:
        return await _withdraw_wrong_rules(context, record)
    if site.repair != "auto":
        return record, None
    now = services.clock.now()
    repairs, attempt = plan_repair(site, record, services.store.articles, now, stored=bool(context.progress.headlines))
    record = record if repairs is record.repairs else replace(record, repairs=repairs)
    return await _try(context, record, attempt, now) if attempt else (record, None)


async def _try(
    context: RoundContext, record: SiteRecord, attempt: RepairAttempt, now: datetime
) -> tuple[SiteRecord, str | None]:
    site, report = context.site, None
    outcome = await _outcome(context, attempt)
    if not isinstance(outcome, str):
        record = with_learnt_rules(record, attempt, outcome, now)
    if record.repairs.backfill:
        record, report = await _backfill(context, record, record.repairs.backfill)
    return tidy_incidents(after_attempt(as_learnt(site, record), record, attempt, outcome, now), repairing=True), report


async def _withdraw_wrong_rules(context: RoundContext, record: SiteRecord) -> tuple[SiteRecord, str]:
    """Takes their values out of the archive, and looks for better rules. A kill leaves the work to the next round."""
    site, store = context.site, context.store
    wrong = record.repairs.withdrawn
    record = replace(record, learnt=tuple(each for each in record.learnt if each not in wrong))
    attempt = plan_relearning(wrong, record)
    record, result = await _extract_again(context, record, attempt.known_before)
    record = replace(record, repairs=replace(record.repairs, withdrawn=()))
    record = replace(record, health=find_incidents(as_learnt(site, record), record, store.articles, again=True))
    lines = ["repaired: what an earlier repair learnt was tied to one story or to readers' comments."]
    lines += [f'"{each.field}" is no longer read by {rule_as_toml(each.rule)}.' for each in wrong if each.rule]
    lines.append(_extracted_again(result))
    if site.repair == "auto":
        record, report = await _try(context, record, attempt, context.services.clock.now())
        lines += (report or "").splitlines()[1:]
    return record, "\n".join(lines)


async def _extract_again(context: RoundContext, record: SiteRecord, since: datetime) -> tuple[SiteRecord, Reextraction]:
    """The rules are saved first, with the incidents that the operator knows of, so that a kill repeats no request."""
    store, name = context.store, context.site.name
    await context.hold_site()
    store.sites.put(replace(record, health=store.sites.get(name).health))
    result = await reextract(context.site, store, context.services.scripts, Selection(fetched_since=since))
    return replace(store.sites.get(name), health=record.health), result


async def _outcome(context: RoundContext, attempt: RepairAttempt) -> RepairResult | str:
    from newsbeat.collect.reference_pages import examine_site

    context.progress.stage = "repairing"
    try:
        return await examine_site(context, attempt)
    except StoreError:
        raise
    except Exception as error:  # a fault of ours must not cost the round
        log.warning("%s: the repair failed with %r. Please report it.", context.site.name, error)
        return f"newsbeat itself failed with {error!r}"


async def _backfill(context: RoundContext, record: SiteRecord, since: datetime) -> tuple[SiteRecord, str]:
    store, name = context.store, context.site.name
    record, result = await _extract_again(context, record, since)
    rules = [each for each in record.learnt if each.since == since and each.learnt == record.learnt[-1].learnt]
    if any(each.field in ("title", "body") for each in rules):
        _retry_refused_pages(context, since)
    # Their incidents are judged afresh, or a story that never had the field would keep one open.
    incidents = tuple(each for each in record.health.troubles if all(each.field != it.field for it in rules))
    record = replace(
        record,
        health=replace(record.health, troubles=incidents),
        repairs=replace(record.repairs, backfill=None),
    )
    health = find_incidents(as_learnt(context.site, record), record, store.articles, again=True)
    return replace(record, health=health), _report(name, rules, result)


def _retry_refused_pages(context: RoundContext, since: datetime) -> None:
    """With their text unread, stories may have been taken for something else."""
    links, reasons = context.store.links, (extraction.NotStory.NO_TEXT, extraction.NotStory.LISTING)
    tried = failed_links(links, context.site.name, context.window.now)
    refused = [each for each in tried if each.reason in reasons and each.found >= since - _EARLIER]
    links.update([replace(each, state=LinkState.WAITING, reason=None, attempts=0, due=None) for each in refused])


def _report(site: str, rules: list[LearntRule], result: Reextraction) -> str:
    lines, counts = ["repaired after a change of layout."], result.changes.fields
    for each in rules:
        how = f"is now read by {rule_as_toml(each.rule)}" if each.rule else "is read rightly with no rule"
        done = ", ".join(f"{counts[each.field, kind]:,} {kind}" for kind in KINDS if counts[each.field, kind])
        lines.append(
            f'"{each.field}" {how}, as proved on {each.proved_on} known stories. {f"Values: {done}." if done else ""}'
        )
    lines.append(_extracted_again(result))
    return "\n".join([*map(str.rstrip, lines), f"See the rules, or undo one: newsbeat rules {site}"])


def _extracted_again(result: Reextraction) -> str:
    return f"Stories extracted again: {result.read:,}, of which {result.changes.articles:,} changed."
