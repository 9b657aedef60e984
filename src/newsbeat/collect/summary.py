"""What a round has to tell: its summary and notes for the operator, and what it saw for the health check."""

from collections import Counter

from newsbeat.collect.context import RoundContext
from newsbeat.collect.listings.reader import ListingReader
from newsbeat.collect.stories.fetcher import StoryFetcher
from newsbeat.crawl import Failure
from newsbeat.discovery.link_filter import Skip
from newsbeat.health import (
    SCRIPTED,
    Count,
    Observed,
    advice_without_links,
    count_stories,
    describe_gap,
    in_words,
    is_stale,
    setup_of,
)
from newsbeat.store import Health, LinkState, RoundSummary, SiteRecord

_ALL_IN_VAIN = 3  # links fetched with no story among them, from which that is worth a note
_WITHOUT_LINKS: dict[str, str] = {
    Skip.TOO_OLD: 'it lists no story within its "max_age".',
    SCRIPTED: "its start page needs JavaScript.",
}


def summarize(context: RoundContext, health: Health, listings: ListingReader, stories: StoryFetcher) -> RoundSummary:
    progress = context.progress
    busy = progress.planned or listings.intake.met
    left = context.store.links.count(context.site.name, LinkState.WAITING).get(None, 0) if busy else 0
    _add_notes(context, health, listings, stories, left)
    return RoundSummary(
        started=context.window.now,
        ended=context.services.clock.now(),
        stored=len(progress.headlines),
        listed=listings.listed,
        left=left,
        counts=dict(progress.counts),
        error="; ".join(progress.errors) or None,
        notes=tuple(progress.notes),
    )


def observe(
    context: RoundContext,
    record: SiteRecord,
    summary: RoundSummary,
    listings: ListingReader,
    stories: StoryFetcher,
) -> Observed:
    seen, before = listings.updater, record.listings
    starts = ((url, listings.listings.get(url)) for url in context.site.start)
    bare = {url: each for url, each in starts if each and not (each.stories or each.outdated)}
    # A news sitemap is empty whenever nothing was published for two days.
    emptied = [url for url, each in bare.items() if (each.undated, each.ends) == (None, None) and url in before]
    count = _count(context, record.health, listings)
    return Observed(
        completeness=count.completeness if count else record.health.completeness,
        latest=count.latest if count else None,
        fruitless=_fruitless(context, record.health, listings),
        no_links=_why_no_links(context, listings, record.health),
        listings=listings.listings,
        browser_problem=context.browser.problem,
        summary=summary,
        causes=seen.causes,
        failed=stories.first_failures,
        kept=bool(context.progress.from_feed),
        pages_read=context.progress.pages_read,
        setbacks=stories.failures,
        bare=list(bare),
        emptied=[url for url in emptied if before[url].stories],
        fresh=len(listings.intake.fresh),
        strays=None if seen.strays is None else list(seen.strays),
        others=seen.others,
        gaps=listings.gaps.told,
        filled=listings.gaps.filled,
        new_rules=seen.strays is not None and not any(each.read for each in before.values()),
    )


def _count(context: RoundContext, health: Health, listings: ListingReader) -> Count | None:
    """None where nothing can have changed."""
    before, progress, now = health.completeness, context.progress, context.window.now
    changed = listings.intake.noted or progress.planned or progress.revised or (before and before.untried)
    return count_stories(context.store, context.site, before, now) if changed or is_stale(before, now) else None


def _fruitless(context: RoundContext, health: Health, listings: ListingReader) -> Counter[str] | None:
    """See Observed."""
    links, name = context.store.links, context.site.name
    gave = context.progress.headlines or health.looked or health.shares_stories or listings.intake.shows_stored
    if gave or links.count(name, LinkState.STORED):
        return None
    counts = Counter(links.count(name, LinkState.WAITING)) + Counter(links.count(name, LinkState.DROPPED))
    return Counter({reason: number for reason, number in counts.items() if reason})


def note_timeout(context: RoundContext, *, start_was_read: bool) -> None:
    site, progress, delay = context.site, context.progress, context.time.delay()
    problem = f'the round reached its "max_time" of {site.max_time:g} s'
    if 3 * delay > context.time.seconds:
        problem += f", which is too short for a delay or Crawl-delay of {delay:g} s,"
        progress.errors.append(f"{site.start[0]}: {problem} before a story could be fetched")
    elif start_was_read:
        progress.notes.append(f"{problem}.")
    else:
        progress.errors.append(f"{site.start[0]}: {problem} before this page was read")


def _why_no_links(context: RoundContext, listings: ListingReader, health: Health) -> str:
    """Why no story link was taken, if that is so and is known. A round that read nothing goes by the last one."""
    intake, counts = listings.intake, context.progress.counts
    if listings.listed and (intake.met or not (intake.refused or health.streaks)):
        return ""
    if intake.refused:
        return Skip.BY_SCRIPT
    if not listings.listed:
        if any(listing.outdated for listing in listings.listings.values()):
            return Skip.TOO_OLD
        if any(listing.scripted for listing in listings.listings.values()):
            return SCRIPTED
    if counts[Skip.IGNORED_BY_RULE]:
        return Skip.IGNORED_BY_RULE
    earlier = (each.trouble.cause for each in health.streaks.values())
    return "" if counts else next((each for each in earlier if each in (Skip.BY_SCRIPT, Skip.IGNORED_BY_RULE)), "")


def _no_stories_note(context: RoundContext, listings: ListingReader, health: Health) -> str:
    site, cause = context.site, _why_no_links(context, listings, health)
    if cause == Skip.TOO_OLD and context.window.archive:
        return "it lists no story since that date."
    if site.links.articles and cause not in _WITHOUT_LINKS:
        return "no link matches its [links] articles rule."
    advice = advice_without_links(cause, site.name, setup_of(site, listings.listings, context.browser.problem))
    return f"{_WITHOUT_LINKS.get(cause, 'no story links were found.')} {advice}"


def _add_notes(
    context: RoundContext, health: Health, listings: ListingReader, stories: StoryFetcher, left: int
) -> None:
    progress = context.progress
    if not progress.errors and not listings.listed:
        progress.notes.append(_no_stories_note(context, listings, health))
    elif not progress.errors and (shells := stories.failures[SCRIPTED] + stories.failures[Failure.NO_BROWSER]):
        setup = setup_of(context.site, listings.listings, context.browser.problem)
        advice = advice_without_links(SCRIPTED, context.site.name, setup)
        progress.notes.append(f"story pages that need JavaScript: {shells}. {advice}")
    elif not progress.errors and context.browser.was_missed and context.browser.is_needed("listings"):
        progress.notes.append(f"only its feeds and sitemaps were read: {context.browser.problem}")
    tried = [] if progress.headlines or progress.failed else stories.first_failures
    if len(tried) >= _ALL_IN_VAIN:
        reason = in_words(Counter(reason for reason, _ in tried).most_common(1)[0][0], lower=True)
        progress.notes.append(f"none of {len(tried)} links gave a story. The usual reason: {reason}.")
    if dropped := [link for link in stories.dropped if not link.article]:
        reason = in_words(Counter(link.reason for link in dropped).most_common(1)[0][0], lower=True)
        progress.notes.append(
            f"story links that kept failing, and are tried again only while it shows them: {len(dropped)}. "
            f"The usual reason: {reason}."
        )
    progress.notes += [describe_gap(gap) for gap in listings.gaps.told if gap not in health.gaps]
    if left:
        progress.notes.append(f"story links left for the next round: {left}.")
    for cursor in listings.catch_up.unfinished:
        sequel = "Repeat the command to go on" if context.window.archive else "The next round goes on from there"
        progress.notes.append(f"its older pages from {cursor.url} on are still unread. {sequel}.")
    for pattern, url in context.site.links.take_slow().items():
        progress.notes.append(f"its pattern '{pattern}' is too slow on some addresses, which count as no match: {url}")
    for field, misses in stories.rule_misses.items():
        progress.notes.append(f'its "{field}" rule matched nothing in {misses} of {len(progress.headlines)} stories.')
