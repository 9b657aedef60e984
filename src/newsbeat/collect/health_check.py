"""The end of a round: notices what is wrong with the site, repairs what it can, and queues word of it."""

from dataclasses import replace

from newsbeat.collect.context import RoundContext
from newsbeat.collect.listings.reader import ListingReader
from newsbeat.collect.repair import repair
from newsbeat.collect.stories import StoryFetcher
from newsbeat.health import Observed, find_incidents, queue_alerts
from newsbeat.store import RoundSummary, SiteRecord


async def check_health(context: RoundContext, record: SiteRecord, observed: Observed) -> SiteRecord:
    store, site = context.services.store, context.site
    health = find_incidents(site, record, store.articles, observed)
    after, repaired = await repair(context, record if health is record.health else replace(record, health=health))
    now = context.services.clock.now()
    health, messages = queue_alerts(site.name, record.health, after.health, store.messages, now, repaired)
    context.progress.messages += messages
    return after if health is after.health else replace(after, health=health)


def observe(
    context: RoundContext, before: SiteRecord, summary: RoundSummary, listings: ListingReader, stories: StoryFetcher
) -> Observed:
    starts = ((url, listings.listings.get(url)) for url in context.site.start)
    bare = {url: each for url, each in starts if each and not (each.stories or each.outdated)}
    # A news sitemap is empty whenever nothing was published for two days.
    emptied = [
        url for url, each in bare.items() if (each.undated, each.ends) == (None, None) and url in before.listings
    ]
    return Observed(
        summary=summary,
        causes=listings.causes,
        failed=stories.first_failures,
        setbacks=stories.setbacks,
        bare=list(bare),
        emptied=[url for url in emptied if before.listings[url].stories],
        fresh=len(listings.intake.fresh),
        strays=None if listings.strays is None else list(listings.strays),
        others=listings.others,
        gaps=listings.gaps.told,
        filled=listings.gaps.filled,
        new_rules=listings.strays is not None and not any(each.read for each in before.listings.values()),
    )
