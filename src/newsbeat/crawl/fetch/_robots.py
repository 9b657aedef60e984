"""robots.txt: its rules as RFC 9309 reads them, and a cache that keeps each origin's file for a day."""

import asyncio
import codecs
import re
from collections import OrderedDict
from collections.abc import Hashable
from dataclasses import dataclass, field, replace
from functools import lru_cache
from itertools import count
from typing import Protocol

from newsbeat._clock import Clock
from newsbeat.crawl._context import Context, Request
from newsbeat.crawl._errors import CrawlError, Failure
from newsbeat.crawl._options import Options, product_token
from newsbeat.crawl._response import Response
from newsbeat.crawl.fetch._hooks import Hooks, wrong_result
from newsbeat.crawl.fetch._requester import Requester, follow_redirect, next_hop
from newsbeat.urls.addresses import origin_of

_MAX_ROBOTS_SIZE = 512 * 1024  # RFC 9309 2.5: at least 500 KiB must be read, and the rest may be left

_USER_AGENT = re.compile(r"\s*user[- ]?agent(?:\s*:|\s)([^#]*)", re.I).match
_ORIGIN = re.compile(r"https?://[a-z\d.:-]++(?=/[\w?])", re.ASCII).match

_LIFETIME = 24 * 3600.0  # RFC 9309 2.4
_MOST_ORIGINS = 20_000
_MOST_PARSED = 3_000  # parsed rules take ten times the room of their text


class Robots:
    def __init__(self, content: bytes = b"") -> None:
        from protego import Protego  # a quiet round reads no robots.txt

        if len(content) >= _MAX_ROBOTS_SIZE:
            content = content[:_MAX_ROBOTS_SIZE].rpartition(b"\n")[0]  # half a rule would say something else
        wide = content.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))
        lines = content.decode("utf-16" if wide else "utf-8-sig", "replace").splitlines()
        self._rules = Protego.parse("\n".join(map(_with_exact_names, lines)))

    def allows(self, url: str, agent: str) -> bool:
        if "?" in url and (origin := _ORIGIN(url)):  # Protego would take it apart, only to drop it
            url = url[origin.end() :]
        return self._rules.can_fetch(url, _exact(agent))

    def delay(self, agent: str) -> float | None:
        """The Crawl-delay for `agent`, in seconds."""
        return self._rules.crawl_delay(_exact(agent))

    @property
    def sitemaps(self) -> list[str]:
        return list(self._rules.sitemaps)


def _with_exact_names(line: str) -> str:
    if not (found := _USER_AGENT(line)):
        return line
    agents = found[1].partition("(")[0].split(",")[1:]  # some files list several on one line
    return "\n".join(f"User-agent: {_exact(agent)}" for agent in (found[1], *agents))


@lru_cache(256)
def _exact(agent: str) -> str:
    """Protego takes a group whose name merely begins ours. In brackets, only the whole name can match."""
    if token := product_token(agent):
        return f"[{token}]"
    return "*" if agent.lstrip().startswith("*") else ""


class RobotsStore(Protocol):
    """Lets a fetcher share robots.txt files with other processes. An absent file is an empty one."""

    def load(self, origin: str, user_agent: str) -> tuple[bytes, float] | None:
        """The file that was saved last, and its age in seconds."""

    async def save(self, origin: str, user_agent: str, content: bytes) -> None: ...


@dataclass(slots=True)
class _CachedRobots:
    reading: asyncio.Lock = field(default_factory=asyncio.Lock)
    answer: bytes | CrawlError | None = None
    expires: float = 0.0
    is_copy: bool = False  # it came from the RobotsStore
    refused: tuple[Hashable, ...] = ()  # the credentials that were answered 401 or 403, while no others got the file


class RobotsCache:
    def __init__(self, requester: Requester, hooks: Hooks, clock: Clock, store: RobotsStore | None = None) -> None:
        self._requester, self._hooks, self._clock, self._store = requester, hooks, clock, store
        self._known: OrderedDict[str, _CachedRobots] = OrderedDict()
        self._parsed = lru_cache(_MOST_PARSED)(Robots)

    async def get(self, ctx: Context, options: Options, *, first_hand: bool = False) -> Robots:
        """`first_hand`: a copy from the store will not do."""
        origin = origin_of(ctx.url)
        known = self._entry(origin)
        if (
            known.answer is None
            or known.expires <= self._clock.monotonic()
            or _falls_short(known, ctx, options, first_hand)
        ):
            stale = known.expires
            async with known.reading:
                if known.expires == stale or _falls_short(known, ctx, options, first_hand):
                    if first_hand or not self._load(known, ctx, options):
                        await self._read(known, ctx, options)
        if isinstance(known.answer, bytes):
            return self._parsed(known.answer)
        assert known.answer is not None
        raise _unreadable_error(ctx, known.answer)

    def known(self, url: str) -> Robots | None:
        """The robots.txt for `url`, if it is at hand."""
        known = self._known.get(origin_of(url))
        fresh = known is not None and known.expires > self._clock.monotonic()
        return self._parsed(known.answer) if fresh and known and isinstance(known.answer, bytes) else None

    def time_left(self, url: str) -> float:
        return self._known[origin_of(url)].expires - self._clock.monotonic()

    def _entry(self, origin: str) -> _CachedRobots:
        if (known := self._known.get(origin)) is None:
            known = self._known[origin] = _CachedRobots()
            if len(self._known) > _MOST_ORIGINS:
                self._known.popitem(last=False)
        self._known.move_to_end(origin)
        return known

    def _load(self, known: _CachedRobots, ctx: Context, options: Options) -> bool:
        if self._store is None or _secrets_for(ctx, options):
            return False
        copy = self._store.load(origin_of(ctx.url), options.user_agent)
        if copy is None or not 0 <= copy[1] < _LIFETIME:  # one from the future was saved before the clock was set back
            return False
        known.answer, known.expires = copy[0], self._clock.monotonic() + _LIFETIME - copy[1]
        known.refused, known.is_copy = (), True
        return True

    async def _read(self, known: _CachedRobots, ctx: Context, options: Options) -> None:
        own = Context(origin_of(ctx.url) + "/robots.txt", ctx.url, ctx.depth, public_only=ctx.public_only)
        response = None
        try:
            if (content := await self._supplied(own, options)) is None:
                response = await self._follow(own, replace(options, max_size=_MAX_ROBOTS_SIZE))
                content = _content_of(response, own)
            known.answer, lifetime = content, _LIFETIME
        except CrawlError as error:
            # These are true of this one link and not of the origin, which the user may yet name.
            if error.kind in (Failure.PRIVATE_ADDRESS, Failure.HOOK):
                raise CrawlError(ctx, error.kind, error.reason, cause=error.cause) from None
            known.answer, lifetime = _without_frames(error), options.robots_retry
        earlier = known.refused if known.expires > self._clock.monotonic() else ()
        is_refused = response is not None and response.status in (401, 403)
        known.refused = (*earlier, _secrets_for(ctx, options)) if is_refused else ()
        known.expires, known.is_copy = self._clock.monotonic() + lifetime, False
        if response is not None:
            if self._store and _is_conclusive(response) and not _secrets_for(ctx, options):
                await self._store.save(origin_of(ctx.url), options.user_agent, _content_of(response, own))
            await self._hooks.call("fetched_robots", ctx, own, response)

    async def _supplied(self, ctx: Context, options: Options) -> bytes | None:
        content = await self._hooks.call("request_robots", ctx, ctx, options.agent)
        if content is not None and not isinstance(content, bytes | str):
            raise wrong_result("request_robots", ctx, content, "bytes or None")
        return content.encode() if isinstance(content, str) else content

    async def _follow(self, ctx: Context, options: Options) -> Response:
        for hops in count():
            response = await self._requester.ask(Request(ctx, options, for_robots=True))
            try:
                target = next_hop(ctx, response, hops, options.max_redirects)
            except CrawlError:
                break  # RFC 9309 2.3.1.2: a file behind endless redirects counts as absent
            if target is None:
                break
            follow_redirect(ctx, response, target)
        return response


def _secrets_for(ctx: Context, options: Options) -> frozenset[Hashable]:
    return frozenset(each.secrets for each in options.credentials if each.covers(ctx.url))


def _falls_short(known: _CachedRobots, ctx: Context, options: Options, first_hand: bool) -> bool:
    """A file that was refused to one visitor counts as absent, but not for another who has a password."""
    if known.is_copy:
        return first_hand
    return bool(known.refused and (secrets := _secrets_for(ctx, options)) and secrets not in known.refused)


def _is_conclusive(response: Response) -> bool:
    """The file, or word that there is none. A refusal, or a web page in its place, may be gone in a moment."""
    is_page = response.body.removeprefix(codecs.BOM_UTF8).lstrip().startswith(b"<")
    return response.status in (404, 410) or (response.status == 200 and not is_page)


def _content_of(response: Response, ctx: Context) -> bytes:
    # RFC 9309 2.3.1.4: a robots.txt that cannot be reached means "stay out", unlike one that is absent.
    if response.status >= 500 or response.status == 429:
        raise CrawlError.for_status(ctx, response.status)
    return response.body if response.ok else b""


def _without_frames(error: CrawlError) -> CrawlError:
    """A traceback keeps a whole request alive, and a broad crawl remembers thousands of dead hosts."""
    chain: list[BaseException] = [error, error.cause] if error.cause else [error]
    for each in chain:
        each.__traceback__ = None
        chain += [link for link in {each.__cause__, each.__context__} if link is not None and link not in chain]
    return error


def _unreadable_error(ctx: Context, error: CrawlError) -> CrawlError:
    # A host that does not answer at all is not a matter of robots.txt, so its own cause is told.
    reason = error.reason
    if error.kind is Failure.STATUS:
        reason = f"robots.txt answered {error.status}, and until it can be read nothing else may be fetched"
    return CrawlError(ctx, Failure.ROBOTS_UNREADABLE, reason, status=error.status, cause=error)
