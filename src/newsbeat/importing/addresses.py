"""Fetches the stories that the user names by their addresses, as politely as a round does."""

import asyncio
from collections import defaultdict
from collections.abc import Awaitable, Callable, Iterable
from functools import partial

from newsbeat._structs import replace
from newsbeat.collect.attached_pdf import read_story
from newsbeat.collect.context import RoundContext, context_for
from newsbeat.collect.page_fetch import CUT_SHORT, NoPage, fetch_page
from newsbeat.collect.page_reading import Fetched, read_page, read_slim_page
from newsbeat.collect.stories.parts import PartJoiner
from newsbeat.collect.stories.request import is_a_detour
from newsbeat.crawl import Failure, Response
from newsbeat.discovery.link_filter import Skip
from newsbeat.errors import SettingsError
from newsbeat.extraction import NotStory
from newsbeat.importing.captures import Capture, Item, LeftOut, Outcome, Tally, digest_of
from newsbeat.importing.gates import why_not_read
from newsbeat.importing.site_choice import SiteChoice
from newsbeat.runtime.progress import Progress
from newsbeat.runtime.services import Services
from newsbeat.store import CAPTURES, PRUNED, LinkRecord
from newsbeat.urls.addresses import address_id, host_of, path_of, typed

_HOSTS_AT_ONCE = 100


class AddressFetcher:
    def __init__(
        self, services: Services, sites: SiteChoice, tally: Tally, save: Callable[[list[Item]], Awaitable[None]]
    ) -> None:
        self._services, self._store, self._sites, self._tally, self._save = services, services.store, sites, tally, save

    async def fetch_all(self, addresses: Iterable[str]) -> None:
        """They may hold a name and a password."""
        by_host = defaultdict[str, dict[str, str]](dict)
        for address in addresses:
            by_host[host_of(url := typed(address))].setdefault(address_id(url), address)
        hosts = iter(by_host.values())
        async with asyncio.TaskGroup() as group:
            for _ in range(min(len(by_host), _HOSTS_AT_ONCE)):
                group.create_task(self._work_through(hosts))

    async def _work_through(self, hosts: Iterable[dict[str, str]]) -> None:
        for addresses in hosts:
            contexts: dict[str, RoundContext] = {}
            for address in addresses.values():
                url = typed(address)
                item = Item(Capture(url=url, time=self._services.clock.now(), named=url), self._sites.name_for(url))
                try:
                    await self._take(item, address, contexts)
                except SettingsError as error:
                    self._sites.broken.setdefault(item.site, str(error))
                    item.refused(LeftOut.SITE_BROKEN, is_final=False)
                await self._save([item])

    async def _take(self, item: Item, address: str, contexts: dict[str, RoundContext]) -> object:
        url, context = item.capture.url, self._context(item.site, item.capture.url, contexts)
        if reason := self._why_not_again(item.capture.id) or why_not_read(item.capture, context.site.links):
            item.is_logged = reason == Outcome.KNOWN
            return item.refused(reason, is_final=False)
        answer = await _fetch(context, address, public_only=False)
        if isinstance(answer, Response) and (name := self._sites.name_for(answer.url)) != item.site:
            item.site, context = name, self._context(name, answer.url, contexts)  # as from a link shortener
        digest = digest_of(answer.body) if isinstance(answer, Response) else ""
        item.capture = replace(item.capture, time=self._services.clock.now(), digest=digest)
        if isinstance(fetched := await read_story(context, answer, None), NoPage):
            self._tally.failures += 1
            return item.refused(fetched.reason, is_final=False)
        if reason := fetched.reading.not_story or _why_astray(url, fetched, context):
            return item.refused(reason, is_final=False)
        fetched = await PartJoiner(_Source(context), context.site.links).from_start(fetched)
        page, is_public = fetched.page, not fetched.private
        asked = await context.tdm.reservations_of(page.url, fetched.reservations, public_only=is_public)
        item.fetched = replace(fetched, reservations=dict.fromkeys(asked, True))
        item.boilerplate = hash(context.site.rules.furniture)
        if address_id(page.url) != item.capture.id:
            item.capture = replace(item.capture, redirect=page.url)
        return item

    def _why_not_again(self, key: str) -> str | None:
        """A story that is whole costs no request."""
        link, known = self._store.links.get([key]).get(key), self._store.records(CAPTURES).get([key]).get(key)
        stored = (link and link.article) or (known and known.article)
        if (article := self._store.articles.get(stored or key)) is None:
            return PRUNED if stored else None
        return None if article.partial else Outcome.KNOWN

    def _context(self, name: str, url: str, contexts: dict[str, RoundContext]) -> RoundContext:
        if name not in contexts:
            site = self._sites.site_to_fetch(name, url)
            contexts[name] = context_for(site, self._store.sites.get(name), self._services, Progress(name))
        return contexts[name]


async def _fetch(context: RoundContext, url: str, *, public_only: bool) -> Response | NoPage:
    if (plain := typed(url)) in context.unreachable:
        return NoPage(plain, "host_down", "its host is given up on", transient=True)
    ask = partial(
        fetch_page,
        context.services.fetcher,
        context.options,
        url,
        public_only=public_only,
        may_follow=lambda target: not context.site.links.ignores(target),
    )
    if isinstance(answer := await ask(), NoPage) and answer.reason == CUT_SHORT:
        answer = await ask(trust_ending=True)  # some servers end every page so
    context.unreachable.note(plain, answer.error if isinstance(answer, NoPage) else None)
    is_ignored = isinstance(answer, NoPage) and answer.reason == Failure.OUT_OF_SCOPE
    return NoPage(plain, Skip.IGNORED_BY_RULE, "a rule ignores where it leads") if is_ignored else answer


def _why_astray(url: str, fetched: Fetched, context: RoundContext) -> str | None:
    """A redirect may end at the front page, or at an offer to subscribe. The user vouched for neither."""
    target = fetched.page.url
    if address_id(target) == address_id(url):
        return None
    if path_of(target) == "/" and "?" not in target:
        return "redirect_to_front_page"
    link = LinkRecord(id=address_id(url), site=context.site.name, url=url, found=fetched.page.fetched)
    return NotStory.WALL if is_a_detour(link, fetched.reading.article, context.site) else None


class _Source:
    def __init__(self, context: RoundContext) -> None:
        self._context = context

    async def fetch(self, url: str, first: Fetched, place: tuple[str, int] | None) -> Fetched | NoPage:
        answer = await _fetch(self._context, url, public_only=not first.private)
        return await read_page(self._context, answer, None, place=place)

    async def read_again(self, fetched: Fetched) -> Fetched:
        return await read_slim_page(self._context, fetched)
