"""One round of one site."""

from collections import Counter
from dataclasses import replace
from datetime import datetime
from functools import partial
from itertools import islice

from newsbeat.collect.context import RoundContext
from newsbeat.collect.health_check import check_health, observe
from newsbeat.collect.listings.reader import ListingReader
from newsbeat.collect.rechecks import may_have_rechecks, recheck, with_rechecks_planned
from newsbeat.collect.retry import (
    next_revival,
    plan_revival,
    retry_after_outage,
    retry_failures,
    revived,
    set_back_links,
    without_validators,
)
from newsbeat.collect.stories import StoryFetcher
from newsbeat.crawl import Failure
from newsbeat.discovery.link_filter import Skip
from newsbeat.discovery.listing_state import under_new_rules, unseen_since
from newsbeat.discovery.window import reaching_back
from newsbeat.health import describe_gap, outage_that_ended, pages_are_out, with_gaps
from newsbeat.reextract.site_job import as_learnt, with_boilerplate_learnt
from newsbeat.runtime.progress import Progress
from newsbeat.runtime.services import Services
from newsbeat.schedule.intervals import after_round
from newsbeat.sites import Site
from newsbeat.store import LinkState, RoundSummary, SiteRecord, Store, with_round
from newsbeat.urls.variants import learnt_ignored_parameters

_HANG_ON_RULES = (Failure.TOO_LARGE, Failure.MARKUP, Skip.IGNORED_BY_RULE)
_TELLING = 100  # stories whose addresses show that a parameter matters
_ALL_IN_VAIN = 3  # links fetched with no story among them, from which that is worth a note


async def run_round(site: Site, services: Services, progress: Progress) -> None:
    store, clock = services.store, services.clock
    progress.stage = "waiting"
    await services.leases.hold_site(site.name)
    progress.stage, started = "reading", clock.now()
    record = _under_todays_rules(store.sites.get(site.name), site, store, started)
    revival = plan_revival(record, store.links, started)
    if revival.sought:
        record = without_validators(record)
    if services.since:
        retry_failures(store.links, site.name, services.since, started)
    site = as_learnt(site, record)
    context = RoundContext(site, services, progress)
    context.window = reaching_back(context.window, unseen_since(record, site.start))
    context.noise, context.mining, context.notices = record.noise, record.mining, record.notices
    listings = ListingReader(context, record, revival.sought)
    stories = StoryFetcher(context, in_outage=pages_are_out(record.health))
    rechecking, newest = may_have_rechecks(record, site, started), record.learnt_up_to
    try:
        async with context.time.enforced():
            await listings.read_all()
            await stories.fetch_all()
            await listings.catch_up.run(stories)
            if rechecking or listings.intake.taken_down:
                is_out = listings.start_failed or pages_are_out(record.health)
                is_up = bool(progress.headlines) or (listings.answered and not is_out)
                await recheck(context, is_up=is_up, listed=listings.intake.taken_down.values())
    except TimeoutError:
        _note_timeout(context, listings)
        await stories.keep_held()
    await services.leases.hold_site(site.name)
    stories.excuse_failures(site_answered=listings.answered and (bool(progress.headlines) or not listings.start_failed))
    listings.gaps.finish(listings.listings, listings.catch_up.closed)
    planned = revival.next_due if listings.answered and not context.window.archive else record.next_revival
    planned = next_revival(planned, stories.dropped, started)
    if (planned, context.notices) != (record.next_revival, record.notices):
        record = replace(record, next_revival=planned, notices=context.notices)
    record = await with_boilerplate_learnt(record, site, store, context.script)
    if rechecking or record.learnt_up_to != newest:
        record = with_rechecks_planned(record, context)
    if context.mining is not record.mining:
        record = replace(record, mining=context.mining)
    if context.duplicates:
        latest = [each.url for each in islice(store.articles.latest(site.name), _TELLING)]
        record = replace(record, noise=learnt_ignored_parameters(record.noise, context.duplicates, latest))
    busy = progress.planned or listings.intake.met
    left = store.links.count(site.name, LinkState.WAITING).get(None, 0) if busy else 0
    _note_trouble(context, record, listings, stories, left)
    ended = clock.now()
    summary = RoundSummary(
        started=started,
        ended=ended,
        stored=len(progress.headlines),
        listed=listings.listed,
        left=left,
        counts=dict(progress.counts),
        error="; ".join(progress.errors) or None,
        notes=tuple(progress.notes),
    )
    success = record.last_success if progress.errors else ended
    schedule, read, health = record.schedule, record.listings, record.health
    if not context.window.archive:  # that tells nothing of the site's pace, and passes over what ordinary rounds want
        record = await check_health(context, record, observe(context, record, summary, listings, stories))
        schedule, read = after_round(schedule, site, summary), listings.listings
        if began := outage_that_ended(health, record.health):
            retry_after_outage(store.links, site.name, began, ended)
    else:  # old stories may lack what today's have
        searched = () if progress.errors else [gap for gap in health.gaps if gap.start >= context.window.oldest]
        record = replace(record, health=replace(with_gaps(health, (), searched, ended), looked=record.learnt_up_to))
    await services.leases.hold_site(site.name)
    log = with_round(record.rounds, summary)
    record = replace(record, schedule=schedule, listings=read, last_round=summary, rounds=log, last_success=success)
    await services.writes.enter(partial(store.sites.put, record))
    services.leases.release_site(site.name)
    progress.stage = "done"


def _under_todays_rules(record: SiteRecord, site: Site, store: Store, now: datetime) -> SiteRecord:
    """After a change of rules, unchanged listings are read afresh, and pages that the rules now want get a new try."""
    digest = site.link_rules_hash
    if record.link_rules == digest:
        return record
    tried = set_back_links(store.links, site.name, now)
    wanted = [link for link in tried if link.reason in _HANG_ON_RULES or site.links.is_article(link.url)]
    store.links.update([replace(revived(link), reason=None, attempts=0) for link in wanted])
    places = {url: under_new_rules(each) for url, each in record.listings.items()}
    fresh = replace(record, link_rules=digest, listings=places)
    if record.listings:
        store.sites.put(fresh)  # at once: this round may forget links, which only a fresh reading would bring back
    return fresh


def _note_timeout(context: RoundContext, listings: ListingReader) -> None:
    site, progress, delay = context.site, context.progress, context.time.delay()
    problem = f'the round reached its "max_time" of {site.max_time:g} s'
    if 3 * delay > context.time.seconds:
        problem += f", which is too short for a delay or Crawl-delay of {delay:g} s,"
        progress.errors.append(f"{site.start[0]}: {problem} before a story could be fetched")
    elif listings.starts_read:
        progress.notes.append(f"{problem}.")
    else:
        progress.errors.append(f"{site.start[0]}: {problem} before this page was read")


def _why_no_stories(context: RoundContext, listings: ListingReader) -> str:
    if any(listing.outdated for listing in listings.listings.values()):
        if context.window.archive:
            return "it lists no story since that date."
        return 'it lists no story within its "max_age". For older ones: newsbeat collect --since DATE'
    if any(listing.scripted for listing in listings.listings.values()):
        return "its start page needs JavaScript, and offers no feed or sitemap with stories. Give it one as its start."
    if context.site.links.articles:
        return "no link matches its [links] articles rule."
    return "no story links were found. Give it a feed as its start, or a [links] articles rule."


def _note_trouble(
    context: RoundContext, record: SiteRecord, listings: ListingReader, stories: StoryFetcher, left: int
) -> None:
    progress = context.progress
    if not progress.errors and not listings.listed:
        progress.notes.append(_why_no_stories(context, listings))
    if stories.setbacks.total() >= _ALL_IN_VAIN and not progress.headlines and not progress.failed:
        reason = stories.setbacks.most_common(1)[0][0].replace("_", " ")
        progress.notes.append(f"none of {stories.setbacks.total()} links gave a story. The usual reason: {reason}.")
    if stories.dropped:
        reason = Counter(str(link.reason) for link in stories.dropped).most_common(1)[0][0].replace("_", " ")
        progress.notes.append(
            f"story links that kept failing, and are tried again only while it shows them: {len(stories.dropped)}. "
            f"The usual reason: {reason}."
        )
    progress.notes += [describe_gap(gap) for gap in listings.gaps.told if gap not in record.health.gaps]
    if left:
        progress.notes.append(f"story links left for the next round: {left}.")
    for cursor in listings.catch_up.unfinished:
        sequel = "Repeat the command to go on" if context.window.archive else "The next round goes on from there"
        progress.notes.append(f"its older pages from {cursor.url} on are still unread. {sequel}.")
    for pattern, url in context.site.links.take_slow().items():
        progress.notes.append(f"its pattern '{pattern}' is too slow on some addresses, which count as no match: {url}")
    for field, misses in stories.rule_misses.items():
        progress.notes.append(f'its "{field}" rule matched nothing in {misses} of {len(progress.headlines)} stories.')
