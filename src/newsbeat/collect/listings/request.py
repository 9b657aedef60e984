"""One request for a listing, and the reading of its answer."""

import re
from contextlib import suppress
from datetime import timedelta

from newsbeat import extraction
from newsbeat._structs import replace
from newsbeat.collect.context import RoundContext
from newsbeat.crawl import Context, CrawlError, Failure, Response
from newsbeat.discovery.entry_links import in_feed, in_index, in_sitemap
from newsbeat.discovery.findings import Findings, Search
from newsbeat.discovery.listing_state import SITEMAPS
from newsbeat.discovery.page_links import on_page
from newsbeat.errors import MarkupError
from newsbeat.markup import MAX_SITEMAP_SIZE
from newsbeat.store import Listing, ListingRef, Role
from newsbeat.urls.addresses import address_id, path_of, route_of
from newsbeat.urls.variants import without

_SITEMAP_ENDINGS = (".xml", ".gz", ".txt")
_SITEMAP_COST = 30  # a sitemap takes about this many times as long to read as a page of its size
_PACKING = 20
_ACCEPT_FEED = "application/rss+xml,application/atom+xml,application/feed+json,application/xml;q=0.9,*/*;q=0.8"
_ACCEPT_SITEMAP = "application/xml,text/xml,*/*;q=0.8"
_FEED_LIKE = re.compile(r"//(?:feeds?\.|rss\.|[^/]*/.*\b(?:feeds?|rss2?|atom|rdf|xml)\b)", re.I).search
_LONGEST_CLEARANCE = timedelta(days=1)  # one that ends later was given before the clock was set back


class WallError(MarkupError):
    """A bot check or a login page stands in a listing's place."""


async def fetch_listing(context: RoundContext, ref: ListingRef, known: Listing) -> Response:
    """A success, or a 304 if it is as `known` says. Raises CrawlError."""
    ctx, options = Context(ref.url, public_only=ref.public_only or ref.url in context.public_starts), context.options
    if ref.role is not Role.START or path_of(ref.url) != "/":  # feeds and sitemaps come under any type
        large = ref.role in SITEMAPS or path_of(ref.url).endswith(_SITEMAP_ENDINGS)
        most = max(options.max_size, MAX_SITEMAP_SIZE) if large else options.max_size
        options = replace(options, binary=True, max_size=most)
    conditions = {"If-None-Match": known.etag, "If-Modified-Since": known.last_modified}
    own_accept = any(name.lower() == "accept" for name in context.site.access.headers)
    headers = conditions | {"Accept": None if own_accept else _accept_for(ref, known)}
    context.budget.spend(ref.url)
    response = await context.services.fetcher.fetch(
        ctx,
        headers={name: value for name, value in headers.items() if value},
        options=options,
        may_follow=context.scope.__contains__ if ref.role in (Role.FOLLOW, Role.SECTION) else None,
        cleared=is_cleared(known, context),
        validated_at=known.validated_at,
    )
    if ref.role is Role.START:
        context.scope.widen(response.url)
    if response.status == 304 and any(conditions.values()) and response.url == (known.validated_at or ref.url):
        return response
    if not response.ok:
        raise CrawlError.for_status(ctx, response.status)
    if not response.body.strip():
        raise CrawlError(ctx, Failure.BROKEN, "the server sent an empty page")
    response.url += route_of(ref.url)
    return response


async def start_page_answers(context: RoundContext) -> bool:
    """Whether the site is up, for a job that reads no listing."""
    for ref in (ListingRef(url, Role.START) for url in context.site.start):
        with suppress(CrawlError, MarkupError):
            search = Search(ref, context.site.links, context.scope, context.window)
            found = await findings_in(context, await fetch_listing(context, ref, Listing()), search)
            if (
                not (found.is_page and found.is_bare)
                or found.scripted
                or any(to.role is Role.FEED for to in found.leads)
            ):
                return True
    return False


def _accept_for(ref: ListingRef, known: Listing) -> str | None:
    """A server may have a page and a feed under one address. None asks for a page."""
    if ref.role in SITEMAPS:
        return _ACCEPT_SITEMAP
    as_feed = ref.role is Role.FEED or known.is_feed or (ref.role is Role.START and _FEED_LIKE(ref.url))
    return _ACCEPT_FEED if as_feed else None


def is_cleared(known: Listing, context: RoundContext) -> bool:
    return known.cleared is not None and timedelta(0) < known.cleared - context.window.now <= _LONGEST_CLEARANCE


def discover(response: Response, search: Search) -> Findings | None:
    """None if the response is neither a page, a feed nor a sitemap."""
    feed = extraction.read_feed(response.body, response.url, response.headers.get("Content-Type", ""))
    if feed is None:
        is_page = response.is_html and search.ref.role not in (Role.FEED, *SITEMAPS)
        return on_page(response, search) if is_page else None
    if feed.kind is extraction.FeedKind.FEED:
        return in_feed(feed, response.url, search)
    return in_sitemap(feed, search) if feed.kind is extraction.FeedKind.SITEMAP else in_index(feed.entries, search)


async def findings_in(context: RoundContext, response: Response, search: Search) -> Findings:
    """Raises MarkupError, or CrawlError for a page that says that the site is out of order."""
    body = response.body
    size = len(body) * (_PACKING * _SITEMAP_COST if body.startswith(b"\x1f\x8b") else 1)
    if search.ref.role in SITEMAPS or b"<urlset" in body[:2000]:
        size = max(size, len(body) * _SITEMAP_COST)
    if (findings := await context.services.quarantine.read(response.url, size, discover, response, search)) is None:
        raise MarkupError(f"it is not a web page, a feed or a sitemap ({response.content_type or 'no type given'})")
    if findings.is_page and not findings.ids:
        _refuse_notice(response)
    if context.ignored_parameters:
        _take_out(context.ignored_parameters, findings)
    return findings


def _refuse_notice(response: Response) -> None:
    title = response.title or ""
    if extraction.is_wall_title(title):
        raise WallError(f'it shows a bot check or a login page ("{title}")')
    if extraction.is_error_title(title):
        raise CrawlError(Context(response.url), Failure.BROKEN, f'it shows an error page ("{title}")')


def _take_out(ignored: tuple[str, ...], findings: Findings) -> None:
    plain = {key: replace(story, url=without(ignored, story.url)) for key, story in findings.stories.items()}
    ids = {key: address_id(story.url) for key, story in plain.items()}
    findings.stories = {ids[key]: story for key, story in plain.items()}
    findings.runs = [[ids.get(key, key) for key in run] for run in findings.runs]
    findings.leads = [replace(ref, url=without(ignored, ref.url)) for ref in findings.leads]


def count_failure(context: RoundContext, error: CrawlError | MarkupError) -> bool:
    """Whether the failure is likely to last."""
    if isinstance(error, MarkupError):
        context.progress.counts[f"listing_{Failure.MARKUP}"] += 1
        return True
    if error.kind is Failure.ROBOTS_UNREADABLE:
        context.unreachable.add(error.ctx.url)
    context.progress.counts[f"listing_{error.label}"] += 1
    return not error.passing


def cause_of(error: CrawlError | MarkupError) -> str:
    if isinstance(error, CrawlError):
        return error.label
    return extraction.NotStory.WALL if isinstance(error, WallError) else Failure.MARKUP
