"""One round of one site, from its listings to its record."""

from functools import partial

from newsbeat._structs import replace
from newsbeat.collect import retry
from newsbeat.collect.context import RoundContext, context_for
from newsbeat.collect.listings.reader import ListingReader
from newsbeat.collect.moves.joining import tell_of_earlier_name
from newsbeat.collect.moves.steps import MoveSteps, with_starts_chosen
from newsbeat.collect.rechecks import recheck
from newsbeat.collect.repair import repair
from newsbeat.collect.stories.fetcher import StoryFetcher
from newsbeat.collect.stories.ignored_parts import reopen_stories
from newsbeat.collect.summary import note_timeout, observe, summarize
from newsbeat.crawl import browser_problem
from newsbeat.discovery.listing_state import under_new_rules, without_validators
from newsbeat.health import (
    Observed,
    after_backfill,
    find_incidents,
    outage_that_ended,
    pages_are_out,
    queue_alerts,
    with_gaps,
    with_interruptions,
)
from newsbeat.reextract.site_job import with_boilerplate_learnt
from newsbeat.runtime.progress import Progress
from newsbeat.runtime.services import Services
from newsbeat.schedule.intervals import after_round
from newsbeat.schedule.recheck_plan import may_have_rechecks, next_recheck
from newsbeat.sites import Site
from newsbeat.store import Backlog, BrowserNeed, Gap, Health, PageKind, RoundSummary, SiteRecord, with_round


async def run_round(site: Site, record: SiteRecord, services: Services, progress: Progress) -> None:
    """The caller has taken the site's lease, and then read `record`."""
    record, revival = _begin(site, record, services, progress)
    before = record = await with_starts_chosen(site, record, services, progress)
    context = context_for(site, record, services, progress)
    listings = ListingReader(context, record, revival.sought)
    move = MoveSteps(site, context, record, listings)
    stories = StoryFetcher(
        context, record.notices, move.follower, listings.in_hand, in_outage=pages_are_out(record.health)
    )
    backlog = None
    try:
        async with context.time.enforced():
            await listings.read_all()
            await move.after_listings()
            backlog = await services.backlogs.get(site.name)
            if backlog is None or backlog.has_due_links:
                await stories.fetch_all()
            await listings.catch_up.run(stories)
            await move.after_stories()
            await _recheck(context, record, listings, stories)
            await move.finish()
    except TimeoutError:
        note_timeout(context, start_was_read=listings.starts_read > 0)
    await context.hold_site()
    await stories.finish(site_answered=listings.site_is_up)
    listings.finish()
    record = await _learn(context, context.browser.noted_in(move.noted_in(record)), stories, backlog)
    record = _plan_revival(context, record, revival, listings, stories)
    summary = summarize(context, record.health, listings, stories)
    record = await _check_health(context, record, observe(context, record, summary, listings, stories))
    await _save(context, before, record, summary, listings)


def _begin(site: Site, record: SiteRecord, services: Services, progress: Progress) -> tuple[SiteRecord, retry.Revival]:
    """Makes due the links that deserve a new try."""
    progress.stage, store, now = "reading", services.store, services.clock.now()
    if record.link_rules != (rules := site.link_rules_hash):
        retry.retry_under_new_rules(store.links, site, now)
        reopen_stories(store, site)
        listings = {url: under_new_rules(each) for url, each in record.listings.items()}
        record = replace(record, link_rules=rules, listings=listings, browser=_without_rests(record))
        if listings:  # at once: this round may forget links, which only a fresh reading would bring back
            store.sites.put(record)
    if record.browser_problem and browser_problem() is None:
        retry.retry_with_browser(store.links, site.name, now)
        record = replace(record, browser_problem=None)
    if services.since:
        retry.retry_failures(store.links, site.name, services.since, now)
    revival = retry.plan_revival(store.links, site.name, record.next_revival, now)
    return replace(record, listings=without_validators(record.listings)) if revival.sought else record, revival


def _without_rests(record: SiteRecord) -> dict[PageKind, BrowserNeed]:
    return {kind: need for kind, need in record.browser.items() if need.needed}


async def _recheck(context: RoundContext, record: SiteRecord, listings: ListingReader, stories: StoryFetcher) -> None:
    if may_have_rechecks(record, context.site, context.window.now) or listings.intake.taken_down:
        context.progress.stage = "fetching"
        is_up = bool(context.progress.pages_read) or (listings.site_is_up and not pages_are_out(record.health))
        await recheck(context, stories.follower, stories.notices, is_up=is_up, listed=listings.intake.taken_down)


async def _learn(
    context: RoundContext, record: SiteRecord, stories: StoryFetcher, backlog: Backlog | None
) -> SiteRecord:
    """What the new stories show of the site, and when the next recheck is due."""
    site, store = context.site, context.store
    has_stored = context.progress.planned or context.progress.headlines  # perhaps since `backlog` was read
    is_learnt = backlog and backlog.last_article == record.learnt_up_to and not has_stored
    learnt = record if is_learnt else await with_boilerplate_learnt(record, site, store, context.script)
    if learnt.furniture != record.furniture:  # a title may have proved to be a heading that the stories share
        new = context.progress.headlines
        new[:] = [(key, ((each := store.articles.get(key)) and each.title) or title) for key, title in new]
    if learnt is not record or may_have_rechecks(record, site, context.window.now):
        due = next_recheck(store.links, site, context.services.clock.now())
        learnt = replace(learnt, next_recheck=due, recheck_ages=site.recheck)
    if context.progress.planned or context.tdm.rules is not record.mining:
        learnt = replace(learnt, mining=context.tdm.rules, notices=stories.notices, noise=stories.ignored_parameters())
    return learnt


def _plan_revival(
    context: RoundContext, record: SiteRecord, revival: retry.Revival, listings: ListingReader, stories: StoryFetcher
) -> SiteRecord:
    planned = revival.next_due if listings.updater.answered and not context.window.archive else record.next_revival
    planned = retry.next_revival(planned, stories.dropped, context.window.now)
    return record if planned == record.next_revival else replace(record, next_revival=planned)


async def _check_health(context: RoundContext, record: SiteRecord, observed: Observed) -> SiteRecord:
    """Notices what is wrong with the site, repairs what it can, and queues word of it."""
    site, store, before, ended = context.site, context.store, record.health, observed.summary.ended
    if context.window.archive:  # old stories may lack what today's have
        searched = _searched_gaps(context, before, observed.summary)
        health = replace(with_gaps(before, (), searched, ended), looked=record.learnt_up_to)
        health = after_backfill(replace(health, completeness=observed.completeness), site, observed, store.links)
        health, messages = queue_alerts(site.name, before, health, store.messages, ended)
        context.progress.messages += messages
        return replace(record, health=health)
    if context.progress.headlines and before.looked is None:
        context.progress.messages += tell_of_earlier_name(store, site.name, context.services.site_names, ended)
    health = find_incidents(site, record, store.articles, observed)
    record, repaired = await repair(context, record if health is before else replace(record, health=health))
    now = context.services.clock.now()
    health, messages = queue_alerts(site.name, before, record.health, store.messages, now, repaired)
    context.progress.messages += messages
    if began := outage_that_ended(before, health):
        retry.retry_after_outage(store.links, site.name, began, ended)
    return record if health is record.health else replace(record, health=health)


def _searched_gaps(context: RoundContext, health: Health, summary: RoundSummary) -> list[Gap]:
    """By a round that filled in an archive."""
    return [] if summary.error else [gap for gap in health.gaps if gap.start >= context.window.oldest]


async def _save(
    context: RoundContext, before: SiteRecord, record: SiteRecord, summary: RoundSummary, listings: ListingReader
) -> None:
    """Filling in an archive tells nothing of the site's pace, and passes over what ordinary rounds want."""
    ordinary = not context.window.archive
    record = replace(
        record,
        schedule=after_round(record.schedule, context.site, summary) if ordinary else record.schedule,
        listings=listings.listings if ordinary else record.listings,
        last_round=summary,
        rounds=with_round(record.rounds, summary),
        last_success=record.last_success if summary.error else summary.ended,
    )
    filled = listings.gaps.filled if ordinary else _searched_gaps(context, before.health, summary)
    record = with_interruptions(before, record, context.store, filled)
    await context.hold_site()
    await context.services.writes.enter(partial(context.store.sites.put, record))
    context.services.leases.release_site(context.site.name)
    context.progress.stage = "done"
    context.hang_up(record.schedule.next_round)
