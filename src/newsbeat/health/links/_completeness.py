"""Counts what came of the stories that a site showed: whole, partial, waiting or lost."""

from collections import Counter
from datetime import datetime
from heapq import nlargest
from typing import Any, NamedTuple

from msgspec import Struct
from msgspec.structs import replace as changed

from newsbeat._structs import replace
from newsbeat.health._reasons import PAYWALL, SUMMARY_ONLY, is_transient, shows_no_story
from newsbeat.health.links._seen import LATELY, LISTED, STORY_GROUPS, as_number, seen_by
from newsbeat.records import Article, is_from_feed
from newsbeat.sites import Site
from newsbeat.store import SEEN_LINKS, Completeness, LinkRecord, LinkState, SeenLinks, Sighting, SiteRecord, Store

WHOLE, PARTIAL, WAITING, LOST = STATES = ("whole", "partial", "waiting", "lost")
NO_STORY = "none"  # it proved to be none, or the site's rules leave it out
ARCHIVED = "archived"  # found by `collect --since`, and never counted

_JUDGED = 200  # of the latest links, for health
_STALE = 6 * 3600  # seconds after which a site is counted again though nothing has happened
_LASTING = 3  # tries after which a transient failure counts


class Outcome(NamedTuple):
    """Of one story, for health."""

    found: int  # as in Sighting
    miss: str | None = None  # the reason why it is not whole
    is_stored: bool = True
    url: str = ""  # of a miss
    is_due: bool = False  # the next round tries it again


class Count(Struct, frozen=True):
    completeness: Completeness
    latest: list[Outcome]  # newest first, less those that are still undecided


class Story(NamedTuple):
    key: str
    group: str
    link: Sighting
    record: SeenLinks


def is_stale(completeness: Completeness | None, now: datetime) -> bool:
    """Stories grow old, and a recheck or a re-extraction may have made one whole."""
    return completeness is not None and completeness.counted.timestamp() // _STALE != now.timestamp() // _STALE


def stories_in(records: list[SeenLinks], now: datetime) -> list[Story]:
    """Those that were found lately, and at least the latest few. Newest first."""
    stories = [
        (link.seen, key, group, link, record)
        for record in records
        for group in STORY_GROUPS
        for key, link in record.groups.get(group, {}).items()
        if link.state != ARCHIVED
    ]
    since = as_number(now - LATELY)
    wanted = max(_JUDGED, sum(each[0] >= since for each in stories))
    return [Story(*each[1:]) for each in nlargest(wanted, stories, key=lambda each: each[:2])]


def count_stories(store: Store, site: Site, before: Completeness | None, now: datetime) -> Count:
    """Looks up only the stories that were not whole, and stores the states that have changed."""
    stories, afresh = stories_in(seen_by(store, site.name), now), is_stale(before, now)
    wanted = {each.key for each in stories if each.link.state != WHOLE and (afresh or each.link.reason != PAYWALL)}
    links, rewritten = store.links.get(wanted), dict[str, SeenLinks]()
    for at, story in enumerate(stories):
        if story.key in wanted and (link := _looked_up(story, links.get(story.key), site, store, afresh)) != story.link:
            record = rewritten.setdefault(story.record.shard, replace(story.record, written=as_number(now)))
            record.groups[story.group][story.key] = link
            stories[at] = story._replace(link=link)
    store.records(SEEN_LINKS).put(list(rewritten.values()))
    stories = _once_each(stories)
    outcomes = (_outcome(each.link, links.get(each.key)) for each in stories)
    return Count(_completeness(stories, now), [each for each in outcomes if each])


def _once_each(stories: list[Story]) -> list[Story]:
    """A story may be listed under several addresses, as after a move. Its first listing in a feed stands for all."""
    first: dict[str, Story] = {}
    for story in sorted(stories, key=lambda each: (each.group != LISTED, each.link.seen)):
        first.setdefault(story.link.article or story.key, story)
    return [each for each in stories if first[each.link.article or each.key] is each]


def _looked_up(story: Story, link: LinkRecord | None, site: Site, store: Store, afresh: bool) -> Sighting:
    old = story.link
    if link is None:
        return old if old.url and not site.links.ignores(old.url) else changed(old, state=NO_STORY, reason="")
    if old.state == PARTIAL and not afresh and old.reason == (link.reason or SUMMARY_ONLY):
        return old
    article = store.articles.get(link.article) if link.article else None
    state, reason = state_of_story(link, article, site, vouched=story.group == LISTED)
    return changed(old, state=state, reason=reason, article="" if link.article == story.key else link.article or "")


def state_of_story(link: LinkRecord, article: Article | None, site: Site, *, vouched: bool) -> tuple[str, str]:
    """With the reason why it is not whole. A story that the operator has pruned was not lost."""
    if link.article or link.state is LinkState.STORED:
        return (PARTIAL, why_partial(link, article)) if article and article.partial else (WHOLE, "")
    reason, rules = link.reason or "", site.links
    left_out = (
        reason == "ignored_by_rule" or rules.ignores(link.url) or (rules.articles and not rules.is_article(link.url))
    )
    if left_out or (shows_no_story(reason) and not vouched):
        return NO_STORY, ""
    return WAITING if link.state is LinkState.WAITING else LOST, reason


def why_partial(link: LinkRecord | None, article: Article) -> str:
    failure = link.reason if link and link.state is not LinkState.STORED else None
    if article.paywalled or failure == "http_402":
        return PAYWALL
    if article.sources.get("partial") == "pdf":
        return "pdf_in_part"
    return failure or (SUMMARY_ONLY if is_from_feed(article) else "part_missing")


def _outcome(seen: Sighting, link: LinkRecord | None) -> Outcome | None:
    if seen.state == WHOLE or seen.reason in (PAYWALL, "http_402"):
        return Outcome(seen.seen)
    may_pass = link and link.state is LinkState.WAITING and link.attempts < _LASTING and is_transient(seen.reason)
    if not seen.reason or may_pass:
        return None
    is_due = link is not None and link.state is LinkState.WAITING and link.due is None
    return Outcome(seen.seen, seen.reason, seen.state == PARTIAL, link.url if link else seen.url, is_due)


def _completeness(stories: list[Story], now: datetime) -> Completeness:
    since = as_number(now - LATELY)
    listed = [each.link for each in stories if each.group == LISTED and each.link.seen >= since]
    states = Counter(link.state for link in listed)
    return Completeness(
        counted=now,
        **{state: states[state] for state in STATES},
        paywalled=sum(link.reason == PAYWALL for link in listed),
        untried=sum(link.state == WAITING and not link.reason for link in listed),
    )


def completeness_report(record: SiteRecord) -> dict[str, Any] | None:
    """None for a site with neither a feed nor a news sitemap, and for one that has not been counted yet."""
    if (counts := record.health.completeness) is None:
        return None
    states = {state: getattr(counts, state) for state in STATES}
    if not (any(states.values()) or any(each.is_feed or each.is_news for each in record.listings.values())):
        return None
    more = {"paywalled": counts.paywalled, "days": LATELY.days, "counted": counts.counted.isoformat(timespec="seconds")}
    return {"listed": sum(states.values()), **states, **more}
