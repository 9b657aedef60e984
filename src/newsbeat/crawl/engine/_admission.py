"""Decides which seeds and links enter the frontier: `filter`, scope, depth and crawler traps."""

import asyncio
import math
import re
import sqlite3
from collections.abc import Awaitable, Callable, Iterable, Iterator, Mapping
from operator import attrgetter
from typing import Any, TypeVar

from newsbeat.crawl._context import Context
from newsbeat.crawl._errors import CrawlError
from newsbeat.crawl._links import KnownLinks, Link, raw_tag_of
from newsbeat.crawl._options import Options
from newsbeat.crawl._response import Response, links_other_than
from newsbeat.crawl.engine._frontier import Frontier, key_of
from newsbeat.crawl.engine._tally import Tally
from newsbeat.crawl.fetch._fetcher import Fetcher
from newsbeat.crawl.fetch._hooks import Hooks, Links, hook_failure, unexpected, wrong_result
from newsbeat.urls.addresses import Resolver, absolute, host_of, origin_of, redact
from newsbeat.urls.traps import TrapWatch, family_of, is_overgrown

_YIELD_EVERY = 1000  # links of one page that are admitted before other hosts get a turn
_MOST_REMEMBERED = 12_000_000  # bytes
_OVERHEAD = 100
_MOST_ORIGINS = 20_000
# A whole segment of the path, or a whole name or value in the query.
_LOGOUT = re.compile(
    r"[/?&=](?:(?:log|sign)[-_]?(?:out|off)|abmelden|ausloggen|deconnexion|cerrar[-_]sesion)(?:\.\w+)?(?:[/?&=;]|$)",
    re.I,
).search

T = TypeVar("T")


def same_host(url: str, other: str) -> bool:
    return url.startswith(other[: other.index("/", 8) + 1]) or host_of(url).removeprefix("www.") == host_of(
        other
    ).removeprefix("www.")


def with_states(links: Links) -> Iterator[tuple[object, Any]]:
    """Raises TypeError if `links` is none of the forms that links come in."""
    if isinstance(links, str | bytes | Link):
        return iter([(links, None)])
    return iter(links.items()) if isinstance(links, Mapping) else ((link, None) for link in links)


def chosen_by(hook: str, ctx: Context, links: Links) -> Iterator[tuple[object, Any]]:
    """What a hook returned. Raises CrawlError, maybe midway: a hook that is a generator runs only now."""
    if not isinstance(links, Iterable | Link):
        raise wrong_result(hook, ctx, links, "None, an address, a list or a mapping")
    try:
        yield from with_states(links)
    except Exception as error:
        raise hook_failure(hook, ctx, error) from error


def _address_of(pair: tuple[object, Any]) -> str:
    return pair[0].url if isinstance(pair[0], Link) else str(pair[0])


def _ends_session(url: str, options: Options) -> bool:
    return bool(_LOGOUT(url, url.index("/", 8))) and any(each.covers(url) for each in options.credentials)


class Admission:
    def __init__(
        self,
        frontier: Frontier,
        options: Options,
        hooks: Hooks,
        tally: Tally,
        fetcher: Fetcher,
        wake: Callable[[str], None],
    ) -> None:
        self._frontier, self._options, self._hooks, self._tally, self._wake = frontier, options, hooks, tally, wake
        # Where no hook waits to hear of its queueing, a forbidden address need not go through the frontier.
        self._is_forbidden = None if hooks.overridden & {"filter", "enqueued"} else fetcher.is_known_to_forbid
        self._filtered = "filter" in hooks.overridden
        self._origins: set[str] = set()
        # Most links of a page stand on the site's other pages too. Where no hook could tell the difference, those that
        # were seen are recognised by the bytes of their tag, and are neither resolved nor looked up.
        self._may_remember = not hooks.overridden & {"filter", "visited"} and options.max_links is None
        self._seen_tags: dict[str, set[bytes]] = {}  # by origin
        self._remembered = self._queued = 0
        self._traps = None if options.trap_patience is None else TrapWatch(options.trap_patience)

    def key(self, ctx: Context) -> int:
        try:
            return key_of(self._options.normalize(ctx.url))
        except Exception as error:
            raise hook_failure("normalize", ctx, error) from error

    async def admit_seed(self, seed: object, state: Any) -> None:
        text = seed.url if isinstance(seed, Link) else str(seed)
        if (url := absolute(text)) is None:
            self._tally.skip(redact(text), "invalid")
            return
        await self._admit(Context(url, state=state), None, None)

    async def admit_own_links(self, source: Context, page: Response, seen_url: str | None) -> list[str]:
        """Gives the addresses that were offered. `seen_url` is the page's own, if that is among the seen."""
        obey, traps, counts = self._options.obey_nofollow, self._traps, self._tally.counts
        follows_none, known, offered = page.nofollow and obey, self._known_on(page), list[str]()
        depth, public_only = source.depth + 1, source.public_only or not page.private
        family, fruitful = traps and family_of(page.url), False
        if (
            self._may_remember
            and page.url == seen_url
            and not (family or self._why_out_of_bounds(seen_url, seen_url, depth))
        ):
            known.urls.add(seen_url)
        links = self._less_nofollow(links_other_than(page, known), follows_none)
        for link in self._within_limit(links, attrgetter("url")):
            offered.append(url := link.url)
            if url in known.urls:  # as links to parts of one page are
                known.left_out += 1
            elif traps and (is_overgrown(url) or traps.is_spent(url)):
                self._tally.skip(url, "trap")
            elif (out_of_bounds := self._why_out_of_bounds(url, source.url, depth)) and not self._filtered:
                self._tally.skip(url, out_of_bounds)
            else:
                queued, ctx = self._queued, Context(url, source.url, depth, public_only=public_only)
                if await self._admit(ctx, link, out_of_bounds) and self._may_remember:
                    known.urls.add(url)
                    if raw_tag := raw_tag_of(link):
                        known.raw_tags.add(raw_tag)
                        self._remembered += len(raw_tag) + _OVERHEAD
                if family and self._queued > queued and family_of(url) is None:
                    fruitful = True
            if len(offered) % _YIELD_EVERY == 0:
                await asyncio.sleep(0)
        counts["seen"] += known.left_out
        if traps and family and any(family_of(url) == family for url in offered if url != page.url):
            traps.note(family, fruitful=fruitful)
        return offered

    def _less_nofollow(self, links: Iterable[Link], follows_none: bool) -> Iterator[Link]:
        for link in links:
            if follows_none or (self._options.obey_nofollow and link.nofollow):
                self._tally.counts["nofollow"] += 1
            else:
                yield link

    def is_in_a_trap(self, ctx: Context) -> bool:
        """For an address that was queued before its family proved endless."""
        return ctx.source_url is not None and self._traps is not None and self._traps.is_spent(ctx.url)

    def _known_on(self, page: Response) -> KnownLinks:
        if self._remembered > _MOST_REMEMBERED:
            self._seen_tags, self._remembered = {}, 0
        self._remembered += _OVERHEAD
        return KnownLinks(self._seen_tags.setdefault(origin_of(page.base_url), set()))

    async def admit_chosen_links(self, source: Context, page: Response, links: list[tuple[object, Any]]) -> None:
        resolver = None
        for number, (link, state) in enumerate(self._within_limit(links, _address_of), 1):
            if isinstance(link, Link):
                await self._admit_link(source, page, link.url, link, state)
            else:
                resolver = resolver or Resolver(page.base_url)
                if isinstance(link, str) and (url := resolver.resolve(link)):
                    await self._admit_link(source, page, url, None, state)
                else:
                    self._tally.skip(redact(str(link)), "invalid")
            if number % _YIELD_EVERY == 0:
                await asyncio.sleep(0)

    def _within_limit(self, links: Iterable[T], address_of: Callable[[T], str]) -> Iterable[T]:
        """The links to the first `max_links` addresses."""
        if (limit := self._options.max_links) is None:
            return links
        kept, addresses = [], set[str]()
        for link in links:
            if (address := address_of(link)) in addresses or len(addresses) < limit:
                addresses.add(address)
                kept.append(link)
            else:
                self._tally.skip(redact(address), "over_max_links")
        return kept

    def _admit_link(self, source: Context, page: Response, url: str, link: Link | None, state: Any) -> Awaitable[bool]:
        ctx = Context(url, source.url, source.depth + 1, state, public_only=source.public_only or not page.private)
        return self._admit(ctx, link, self._why_out_of_bounds(url, source.url, ctx.depth))

    async def _admit(self, ctx: Context, link: Link | None, out_of_bounds: str | None) -> bool:
        """Whether the address is now among the seen."""
        url, ctx.head_before_get = ctx.url, self._options.head_before_get
        try:
            if out_of_bounds and not self._filtered:
                self._tally.skip(ctx.url, out_of_bounds)
                return False
            key = self.key(ctx)
            # With no filter and no state, nothing can keep a new address out, so one statement looks and notes it.
            is_noted = not self._filtered and ctx.state is None
            seen = not self._frontier.see(key) if is_noted else self._frontier.has_seen(key)
            if link is not None and (self._filtered or not seen):
                ctx.text, ctx.tag = link.text, link.tag
            if not seen and self._is_forbidden and self._is_forbidden(ctx.url):
                if not is_noted:
                    self._frontier.see(key)
                await self._tally.disallow(ctx)
                return True
            wanted = await self._hooks.call("filter", ctx, ctx, seen) if self._filtered else not seen
            ctx.url = url  # scope and the guard were judged by it
            if not wanted or out_of_bounds:
                self._tally.skip(url, out_of_bounds if wanted and out_of_bounds else "seen" if seen else "filtered")
                if seen and ctx.source_url is None and self._frontier.unpark(url):
                    self._wake(host_of(url))  # to name a seed again is to ask whether its host is back
                return seen
            await self._queue(ctx, key, again=seen, is_noted=is_noted)
        except CrawlError as error:
            await self._tally.fail(error)
            return False
        except sqlite3.Error:
            raise
        except Exception as error:  # `filter` left something in the context that cannot be kept
            await self._tally.fail(unexpected(ctx, error))
            return False
        return True

    def _why_out_of_bounds(self, url: str, source_url: str, depth: int) -> str | None:
        """For a link. A seed is always within them."""
        options = self._options
        if options.same_host_only and not same_host(url, source_url):
            return "out_of_scope"
        if options.credentials and _ends_session(url, options):
            return "logout"
        return "too_deep" if options.max_depth is not None and depth > options.max_depth else None

    async def _queue(self, ctx: Context, key: int, *, again: bool, is_noted: bool) -> None:
        if not isinstance(ctx.priority, int | float) or not abs(ctx.priority) < 2**63 or math.isnan(ctx.priority):
            raise wrong_result("filter", ctx, ctx.priority, "a number for its priority")
        try:
            added = self._frontier.add(ctx, key, again=again, is_noted=is_noted)
        except (TypeError, ValueError):
            raise wrong_result("filter or visit", ctx, ctx.state, "a state that JSON can hold") from None
        except (sqlite3.ProgrammingError, sqlite3.IntegrityError) as error:  # a value's fault, not the disk's
            raise unexpected(ctx, error) from error
        if not added:  # another host's page offered it while `filter` was waiting
            self._tally.skip(ctx.url, "seen")
            return
        host = host_of(ctx.url)
        self._queued += 1
        if "enqueued" in self._hooks.overridden:
            if (origin := origin_of(ctx.url)) not in self._origins:
                if len(self._origins) >= _MOST_ORIGINS:
                    self._origins.clear()
                self._origins.add(origin)
                robots = Context(origin + "/robots.txt", ctx.url, ctx.depth)
                await self._tally.tell("enqueued", robots, robots)
            await self._tally.tell("enqueued", ctx, ctx)
        self._wake(host)
