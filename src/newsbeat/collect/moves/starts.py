"""Reads a moved site's start pages on its new host, so that it no longer depends on the old one."""

from datetime import timedelta
from itertools import islice

from newsbeat._structs import replace
from newsbeat.collect.context import RoundContext
from newsbeat.collect.listings.rendering import read_listing
from newsbeat.collect.listings.request import fetch_listing
from newsbeat.collect.moves.evidence import host_key, is_at, path_and_query, same_path_at
from newsbeat.crawl import CrawlError
from newsbeat.discovery.findings import Findings, Scope, Search
from newsbeat.discovery.listing_state import under_new_rules
from newsbeat.errors import MarkupError
from newsbeat.store import Listing, ListingRef, Move, Role, SiteRecord
from newsbeat.urls.addresses import without_tracking
from newsbeat.urls.redaction import keys_in

_REST = timedelta(days=1)  # for an old host that does not answer
_LATEST = 20  # stories


async def new_start(context: RoundContext, move: Move, start: str, landing: str | None) -> str | None:
    """The same path on the new host if that lists stories, since a redirect may lead to the front page. Else there.

    None for an address with a key: the new host may want it, and only the operator may hand it over.
    """
    if keys_in(start):
        return None
    landing = without_tracking(landing) if landing and is_at(move, landing) and not keys_in(landing) else None
    guess = same_path_at(move.origin, start, ())
    if guess and guess != landing:
        url, findings = await _read(context, ListingRef(guess, Role.START, move.public_only))
        if findings and (findings.strays or not findings.is_bare) and is_at(move, url):
            return guess
    return landing


async def looked_back(context: RoundContext, move: Move) -> Move:
    """A start in the site's file is read again once its host shows the site's latest stories itself.

    So a move that is undone is followed back, and a domain that was parked or sold is not.
    """
    now = context.window.now
    for start in move.starts if move.next_look_back is None or move.next_look_back <= now else ():
        url, findings = await _read(context, ListingRef(start, Role.START))
        if start in context.unreachable:
            move = replace(move, next_look_back=now + _REST)
        elif findings and host_key(url) == host_key(start):
            latest = islice(context.store.articles.latest(context.site.name), _LATEST)
            shown = {
                path_and_query(each.url) for each in findings.stories.values() if host_key(each.url) == host_key(url)
            }
            if any(path_and_query(each.url) in shown for each in latest):
                move = replace(move, starts={old: new for old, new in move.starts.items() if old != start})
    return move


def with_listings_carried_over(record: SiteRecord, pairs: dict[str, str]) -> SiteRecord:
    """A start that takes another's place reaches back as far as that one did."""
    known = record.listings
    carried = {to: under_new_rules(known[url]) for url, to in pairs.items() if url in known and to not in known}
    return replace(record, listings={**known, **carried}) if carried else record


async def _read(context: RoundContext, ref: ListingRef) -> tuple[str, Findings | None]:
    """Where it leads, and what it shows. The site's scope stays as it is."""
    context = replace(context, scope=Scope([ref.url]))
    try:
        response = await fetch_listing(context, replace(ref, role=Role.FOLLOW), Listing())
        search = Search(ref, context.site.links, context.scope, context.window)
        return response.url, (await read_listing(context, response, search))[1]
    except CrawlError as error:
        if error.passing:
            context.unreachable.add(ref.url)
    except MarkupError:
        pass
    return ref.url, None
