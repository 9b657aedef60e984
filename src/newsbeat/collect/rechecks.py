"""Fetches stored stories again at their `recheck` times, to see edits and removals."""

import logging
from collections.abc import Collection
from contextlib import suppress
from datetime import timedelta
from itertools import islice

from newsbeat import extraction
from newsbeat._structs import replace
from newsbeat.collect.attached_pdf import read_story
from newsbeat.collect.context import RoundContext, context_for
from newsbeat.collect.listings.request import start_page_answers
from newsbeat.collect.moves.evidence import host_key
from newsbeat.collect.moves.follower import GONE, Follower, Missing
from newsbeat.collect.moves.tracker import MoveTracker
from newsbeat.collect.page_fetch import NOT_MODIFIED, NoPage, fetch_page, has_ended_so_before
from newsbeat.collect.page_reading import Fetched
from newsbeat.collect.stories.parts import with_parts
from newsbeat.collect.stories.revisions import next_revision, replace_article, update_reservations
from newsbeat.crawl import Response, forwarding
from newsbeat.dedup.duplicates import is_still, stands_in
from newsbeat.dedup.notices import notice_hash
from newsbeat.errors import StoreError
from newsbeat.health import pages_are_out
from newsbeat.records import Article
from newsbeat.runtime.progress import Progress
from newsbeat.runtime.services import Services
from newsbeat.schedule.recheck_plan import after_failed_recheck, due_rechecks, next_recheck
from newsbeat.sites import Site
from newsbeat.store import TAKEN_DOWN, LinkRecord
from newsbeat.urls.addresses import address_id, origin_of
from newsbeat.urls.variants import names_the_way_back

log = logging.getLogger("newsbeat.collect")

_LEFT_BEHIND = "left_behind"  # its site has left its host, and it was not found on another
_UNCONFIRMED = "unconfirmed"  # it seemed gone between two rounds
_DAY = timedelta(days=1)
_MAX_FAILURES = 3  # transient ones in a row, after which the other rechecks wait
_USUAL = 10  # stories that show whether a site dates them


class RoundNeededError(Exception):
    """Only the listings can tell a story that was removed from one whose site has moved."""


async def run_rechecks(site: Site, services: Services, progress: Progress) -> None:
    """A job between two rounds, which reads no listing.

    Raises RoundNeededError, and keeps the site's lease, if a story seems gone.
    """
    await services.leases.hold_site(site.name)
    record = services.store.sites.get(site.name)
    context, progress.stage = context_for(site, record, services, progress), "fetching"
    follower = Follower(context, MoveTracker(context, record.hosts))
    with suppress(TimeoutError):
        async with context.time.enforced():
            is_up = False if pages_are_out(record.health) else None
            await recheck(context, follower, record.notices, is_up=is_up, in_round=False)
    record = context.browser.noted_in(replace(record, hosts=follower.tracker.hosts))
    due = next_recheck(services.store.links, site, services.clock.now())
    await context.hold_site()
    services.store.sites.put(replace(record, mining=context.tdm.rules, next_recheck=due, recheck_ages=site.recheck))
    services.leases.release_site(site.name)
    progress.stage = "done"
    context.hang_up(record.schedule.next_round)


async def recheck(
    context: RoundContext,
    follower: Follower,
    notices: Collection[str],
    *,
    is_up: bool | None,
    listed: Collection[str] = (),
    in_round: bool = True,
) -> None:
    """`is_up`: whether the site answers for other pages, if that is known. `listed`: marked links that it shows."""
    now, failures, checker = context.services.clock.now(), 0, _Rechecker(context, follower, notices, is_up, in_round)
    due = {link.id: link for link in due_rechecks(context.store.links, context.site, now)}
    marked = context.store.links.get(listed).values() if listed else ()  # some may have followed
    due |= {
        link.id: replace(link, due=None) if context.window.archive else link
        for link in marked
        if link.reason == TAKEN_DOWN
    }
    for link in due.values():
        if context.budget.left <= 0 or failures >= _MAX_FAILURES:
            return
        if (link.due is None or link.due <= now) and link.url not in context.unreachable:
            await context.hold_site()
            context.budget.spend(link.url)
            failures = 0 if await checker.check(link) else failures + 1


class _Rechecker:
    def __init__(
        self, context: RoundContext, follower: Follower, notices: Collection[str], is_up: bool | None, in_round: bool
    ) -> None:
        self._context, self._store, self._notices, self._is_up = context, context.store, notices, is_up
        self._follower, self._in_round = follower, in_round

    async def check(self, link: LinkRecord) -> bool:
        """False if the host gave no answer to go by. The story is then asked for again later."""
        context, old = self._context, self._store.articles.get(link.article or "")
        outcome: LinkRecord | str = link
        try:
            if old is not None and not context.site.links.ignores(link.url):
                outcome = await self._compare(link, old)
        except (StoreError, RoundNeededError):
            raise
        except Exception as error:  # a fault of ours must cost this page alone
            log.warning("%s: %s could not be compared: %r. Please report it.", context.site.name, link.url, error)
        if isinstance(outcome, LinkRecord):
            self._store.links.put([self._done(outcome, old)])
            return True
        context.progress.counts[f"recheck_{outcome}"] += 1
        due = after_failed_recheck(link, context.site, context.services.clock.now())
        if link.reason != TAKEN_DOWN:
            link = replace(link, reason=str(outcome), attempts=link.attempts * (link.reason == outcome) + 1)
        self._store.links.put([replace(link, due=due)])
        return outcome == _LEFT_BEHIND

    async def _compare(self, link: LinkRecord, old: Article) -> LinkRecord | str:
        """The link as it is afterwards, or the reason to try again."""
        context, before = self._context, self._store.articles.page(old.id or "", old.revision)
        if self._follower.tracker.has_left(link.url) and (outcome := await self._after_move(link, old)):
            return outcome
        answer = await fetch_page(
            context.services.fetcher,
            context.options,
            link.url,
            public_only=link.public_only,
            etag=link.etag,
            may_follow=lambda url: not context.site.links.ignores(url),
            trust_ending=has_ended_so_before(link),
        )
        if outcome := await self._on_other_host(link, old, answer):
            return outcome
        if self._leads_elsewhere(link, old, answer.url) or (isinstance(answer, NoPage) and answer.reason in GONE):
            return await self._mark(link, old, gone=True)
        fetched = await read_story(context, answer, before.entry if before else None)
        if isinstance(fetched, Fetched):
            return await self._judge(link, old, fetched)
        if fetched.reason == NOT_MODIFIED:
            return await self._mark(link, old, gone=False)
        return fetched.reason if fetched.transient else await self._unreadable(link, fetched.reason)

    async def _after_move(self, link: LinkRecord, old: Article) -> LinkRecord | str | None:
        """What the old host says of a story counts only if that is the story itself. Then the result is None."""
        if host_key(old.url) != host_key(link.url):  # it has followed, and a kill came before this link was done
            return replace(link, checked=None, reason=None)
        match await self._follower.look_for(old):
            case LinkRecord() as moved:
                return moved
            case Missing.GONE:
                return await self._mark(link, old, gone=True)
            case Missing.STAYS:
                return None
        return _LEFT_BEHIND

    async def _on_other_host(
        self, link: LinkRecord, old: Article, answer: Response | NoPage
    ) -> LinkRecord | str | None:
        """None unless the story is on another host, or its own host sends everyone there."""
        url = (forwarding(answer) if isinstance(answer, Response) else None) or answer.url
        if host_key(url) == host_key(link.url):
            is_gone = isinstance(answer, NoPage) and answer.reason in GONE
            found = await self._follower.look_beyond(old, newest) if is_gone and (newest := self._newest(old)) else None
            return found if isinstance(found, LinkRecord) else None
        if names_the_way_back(url, link.url):
            return None
        if isinstance(found := await self._follower.look_beyond(old, url), LinkRecord):
            return found
        if found is Missing.NOT_OURS:
            return link
        return None if await self._follower.is_served(old.url) else _LEFT_BEHIND

    def _newest(self, old: Article) -> str | None:
        """The address of the latest story, if the site used to keep to one host and that story is on another."""
        hosts, newest = self._follower.tracker.hosts, next(self._store.articles.latest(old.site or ""), old)
        has_strayed = hosts is not None and hosts.stories == host_key(old.url) != host_key(newest.url)
        return newest.url if has_strayed and not old.taken_down else None

    def _leads_elsewhere(self, link: LinkRecord, old: Article, url: str) -> bool:
        """To the front page, or to another story."""
        if (target := address_id(url)) == link.id:
            return False
        other = self._store.links.get([target]).get(target)
        return url == origin_of(url) + "/" or (other is not None and other.article not in (None, old.id))

    async def _judge(self, link: LinkRecord, old: Article, fetched: Fetched) -> LinkRecord | str:
        new, kind = fetched.reading.article, extraction.NotStory
        moved, verdict = address_id(fetched.page.url) != link.id, _verdict_on(fetched, link.url)
        if (
            verdict is kind.ERROR
            or notice_hash(new) in self._notices
            or (not (verdict or moved) and stands_in(old, new))
        ):
            return kind.ERROR
        if verdict in (kind.WALL, kind.NO_TEXT) or (verdict and not moved and verdict is not kind.NOT_FOUND):
            return await self._unreadable(link, str(verdict))
        if verdict or (moved and not is_still(old, new)):
            return await self._mark(link, old, gone=not new.paywalled)
        await self._mark(link, old, gone=False)
        fetched = await with_parts(self._context, link, fetched)
        if fetched.missing and fetched.missing.transient:
            return fetched.missing.reason
        return await self._update(replace(link, reason=None), old, fetched)

    async def _update(self, link: LinkRecord, old: Article, fetched: Fetched) -> LinkRecord:
        context, url, key = self._context, fetched.page.url, notice_hash(old)
        was_a_notice = key is not None and (key in self._notices or stands_in(fetched.reading.article, old))
        if revision := old.revision if was_a_notice else next_revision(context, old, fetched):
            await replace_article(context, old, fetched, revision)
            return replace(link, id=address_id(url), url=url, etag=fetched.etag)
        await update_reservations(context, old, fetched)
        if address_id(url) == link.id:
            return replace(link, etag=fetched.etag)
        self._store.links.update([replace(link, id=address_id(url), url=url, checked=None, etag=None)])
        return replace(link, etag=None)

    async def _unreadable(self, link: LinkRecord, reason: str) -> LinkRecord | str:
        """A block or a wall changes nothing, and the recheck counts as made unless the whole site shows it."""
        if not await self._site_is_up():
            return reason
        self._context.progress.counts[f"recheck_{reason}"] += 1
        return link

    async def _mark(self, link: LinkRecord, old: Article, *, gone: bool) -> LinkRecord | str:
        if gone and not await self._site_is_up():
            return extraction.NotStory.NOT_FOUND
        if gone and not (self._in_round or link.reason):
            self._store.links.put([replace(link, reason=_UNCONFIRMED)])
            raise RoundNeededError
        if gone != (old.taken_down is not None):
            self._store.articles.mark_taken_down(old.id or "", self._context.services.clock.now() if gone else None)
            if gone:
                self._context.progress.taken_down.append((old.id or "", old.title or old.url))
        return replace(link, reason=TAKEN_DOWN if gone else None)

    async def _site_is_up(self) -> bool:
        if self._is_up is None:
            self._is_up = await start_page_answers(self._context)
        return self._is_up

    def _done(self, link: LinkRecord, old: Article | None) -> LinkRecord:
        """A story that is gone, or may be a notice, is asked for daily for as long as its last recheck may be late."""
        if link.checked is None and link.reason != TAKEN_DOWN:
            return link
        now = self._context.services.clock.now()
        age = (now - link.found).total_seconds()
        later = [timedelta(seconds=each - age) for each in self._context.site.recheck if each > age]
        if link.reason == TAKEN_DOWN or (not later and old and self._may_be_a_notice(old)):
            return replace(link, checked=age if later else link.checked, due=now + min([*later, _DAY]))
        return replace(link, checked=age, due=None)

    def _may_be_a_notice(self, old: Article) -> bool:
        if notice_hash(old) is None or self._store.articles.get(old.id or "") != old:
            return False
        latest = [extraction.dates_itself(each) for each in islice(self._store.articles.latest(old.site or ""), _USUAL)]
        return 2 * sum(latest) > len(latest)


def _verdict_on(fetched: Fetched, asked: str) -> "extraction.NotStory | None":
    verdict = fetched.reading.not_story
    detour = names_the_way_back(fetched.page.url, asked) and not extraction.dates_itself(fetched.reading.article)
    return extraction.NotStory.WALL if detour and verdict is not extraction.NotStory.NOT_FOUND else verdict
