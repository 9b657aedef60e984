"""What a round has to tell: its summary and notes for the operator, and what it saw for the health check."""

from collections import Counter

from newsbeat.collect.context import RoundContext
from newsbeat.collect.listings.reader import ListingReader
from newsbeat.collect.stories import StoryFetcher
from newsbeat.health import Observed, describe_gap
from newsbeat.store import Health, LinkState, RoundSummary, SiteRecord

_ALL_IN_VAIN = 3  # links fetched with no story among them, from which that is worth a note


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
    return Observed(
        summary=summary,
        causes=seen.causes,
        failed=stories.first_failures,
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


def _add_notes(
    context: RoundContext, health: Health, listings: ListingReader, stories: StoryFetcher, left: int
) -> None:
    progress = context.progress
    if not progress.errors and not listings.listed:
        progress.notes.append(_why_no_stories(context, listings))
    if stories.failures.total() >= _ALL_IN_VAIN and not progress.headlines and not progress.failed:
        reason = stories.failures.most_common(1)[0][0].replace("_", " ")
        progress.notes.append(f"none of {stories.failures.total()} links gave a story. The usual reason: {reason}.")
    if stories.dropped:
        reason = Counter(str(link.reason) for link in stories.dropped).most_common(1)[0][0].replace("_", " ")
        progress.notes.append(
            f"story links that kept failing, and are tried again only while it shows them: {len(stories.dropped)}. "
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
