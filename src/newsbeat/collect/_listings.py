"""The first half of a round: reads start pages, feeds and sitemaps, and stores the story links on them."""

from collections import deque
from collections.abc import Mapping
from dataclasses import replace
from datetime import timedelta

from newsbeat._addresses import address_id, origin_of, path_of, resolve
from newsbeat.collect._discovery import Findings, discover, likeliest_sitemaps
from newsbeat.collect._work import Work, without_stalling
from newsbeat.crawl import Context, CrawlError, Failure, Response
from newsbeat.errors import MarkupError
from newsbeat.extraction import MAX_SITEMAP_SIZE, is_wall_title
from newsbeat.store import Lead, LinkRecord, LinkState, Listing, Role

_DEEPEST = 3  # listings between a start page and the last one read
_REST = timedelta(hours=12)  # for a listing that we chose ourselves and that was not there
_SITEMAP_ENDINGS = (".xml", ".gz", ".txt")


class ListingReader:
    def __init__(self, work: Work, known: Mapping[str, Listing]) -> None:
        self._work, self._known = work, known
        self._found = work.services.clock.now()
        self._position = 0
        self.listings: dict[str, Listing] = {}
        self.starts_read = 0
        self.met: set[str] = set()  # the ids of the story links seen in this round

    @property
    def listed(self) -> int:
        """Of an unchanged listing only the size is known, and not which of its stories the others share."""
        return max([len(self.met), *(listing.stories for listing in self.listings.values())])

    async def read_all(self) -> None:
        work = self._work
        queue = deque((Lead(url, Role.START), 0) for url in work.site.start)
        seen: set[str] = set()
        kept_for_stories = work.budget // 2
        while queue:
            lead, depth = queue.popleft()
            if (key := address_id(lead.url)) in seen:
                continue
            seen.add(key)
            if lead.role is not Role.START and (work.budget <= kept_for_stories or depth > _DEEPEST):
                work.progress.counts["listing_over_budget"] += 1
                continue
            listing = self.listings[lead.url] = await self._read(lead)
            queue.extend((further, depth + 1) for further in listing.leads)
            self.starts_read += lead.role is Role.START

    async def _read(self, lead: Lead) -> Listing:
        work, known = self._work, self._known.get(lead.url, Listing())
        now = work.services.clock.now()
        if lead.role is not Role.START:
            if (known.rest_until and known.rest_until > now) or origin_of(lead.url) in work.unreachable:
                return known
        work.budget -= 1
        try:
            return await self._fetch(lead, known)
        except CrawlError as error:
            if error.kind is Failure.ROBOTS_UNREADABLE:
                work.unreachable.add(origin_of(error.ctx.url))
            problem, kind, lasting = error.reason, error.label, not error.passing
        except MarkupError as error:
            problem, kind, lasting = str(error), Failure.MARKUP, True
        work.progress.counts[f"listing_{kind}"] += 1
        if lead.role is Role.START:
            work.progress.errors.append(f"{lead.url}: {problem}")
        elif lasting and lead.role is not Role.FOLLOW:
            # One that has worked gets a second chance before it is rested.
            return Listing() if known != Listing(rest_until=known.rest_until) else Listing(rest_until=now + _REST)
        return known  # what it led to is still worth reading: a feed often works while its front page is down

    async def _fetch(self, lead: Lead, known: Listing) -> Listing:
        work, ctx = self._work, Context(lead.url, public_only=lead.public_only)
        options = work.options
        if lead.role is not Role.START or path_of(lead.url) != "/":  # feeds and sitemaps come under any type
            large = lead.role is Role.SITEMAP or path_of(lead.url).endswith(_SITEMAP_ENDINGS)
            options = replace(options, binary=True, max_size=max(options.max_size, MAX_SITEMAP_SIZE * large))
        conditions = {"If-None-Match": known.etag, "If-Modified-Since": known.last_modified}
        response = await work.services.fetcher.fetch(
            ctx,
            headers={name: value for name, value in conditions.items() if value},
            options=options,
            may_follow=work.scope.__contains__ if lead.role in (Role.FOLLOW, Role.SECTION) else None,
        )
        if lead.role is Role.START:
            work.scope.widen(response.url)
        public = ctx.public_only or not response.private
        if response.status == 304 and any(conditions.values()):
            listing = known
        elif response.ok and not response.body.strip():
            raise CrawlError(ctx, Failure.BROKEN, "the server sent an empty page")
        elif response.ok:
            listing = await self._harvest(response, lead, public)
        else:
            raise CrawlError.for_status(ctx, response.status)
        if lead.role is Role.START and path_of(lead.url) == "/":
            listing = await self._with_sitemaps(listing, ctx, public)
        return listing

    async def _harvest(self, response: Response, lead: Lead, public: bool) -> Listing:
        work = self._work
        size = len(response.body) * (20 if response.body.startswith(b"\x1f\x8b") else 1)
        findings = await without_stalling(size, discover, response, lead, work.site, work.scope, self._found)
        if findings is None:
            raise MarkupError(f"it is not a web page, a feed or a sitemap ({response.content_type or 'no type given'})")
        if not findings.stories and is_wall_title(response.title or ""):
            raise MarkupError(f'it shows a bot check or a login page ("{response.title}"). Try a feed as its start')
        work.progress.counts.update(findings.skipped)
        # The links go in before the ETag can, or a kill followed by a 304 would lose them.
        self._store_links(findings, public)
        self.met.update(findings.stories)
        return Listing(
            etag=_validator(response, "ETag"),
            last_modified=_validator(response, "Last-Modified"),
            leads=tuple(Lead(url, role, public) for url, role in findings.leads[: work.site.max_requests]),
            stories=len(findings.stories),
        )

    async def _with_sitemaps(self, listing: Listing, ctx: Context, public: bool) -> Listing:
        """The sitemaps in robots.txt cover a whole host, so they are read for a front page and not for a section."""
        work = self._work
        robots = await work.services.fetcher.robots(ctx, options=work.options)
        urls = [url for href in robots.sitemaps if (url := resolve(ctx.url, href)) and not work.site.links.ignores(url)]
        own = [lead for lead in listing.leads if lead.role is not Role.SITEMAP]
        return replace(listing, leads=(*own, *(Lead(url, Role.SITEMAP, public) for url in likeliest_sitemaps(urls))))

    def _store_links(self, findings: Findings, public: bool) -> None:
        services, site = self._work.services, self._work.site.name
        known, fresh, changed = services.store.links.get(findings.stories), [], []
        for key, (url, entry) in findings.stories.items():
            if (link := known.get(key)) is None:
                self._position += 1
                fresh.append(
                    LinkRecord(
                        id=key,
                        site=site,
                        url=url,
                        found=self._found,
                        position=self._position,
                        public_only=public,
                        entry=entry,
                    )
                )
            elif link.state is LinkState.WAITING and (link.site == site or link.site not in services.site_names):
                if link.site != site or (entry and not link.entry):  # its site's file was renamed, or a feed tells more
                    changed.append(replace(link, site=site, entry=link.entry or entry))
        services.store.links.add(fresh)
        services.store.links.update(changed)


def _validator(response: Response, name: str) -> str | None:
    value = response.headers.get(name, "")
    return value if value and value.isascii() and value.isprintable() else None
