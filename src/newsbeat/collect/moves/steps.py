"""The steps of a round that follow a site to a new host. They cost a site that stays next to nothing."""

from collections import Counter
from collections.abc import Iterator
from datetime import timedelta
from itertools import islice

from newsbeat._structs import replace
from newsbeat.collect.context import RoundContext, context_for
from newsbeat.collect.listings.reader import ListingReader
from newsbeat.collect.moves import evidence
from newsbeat.collect.moves.evidence import host_key, is_at, landing_of
from newsbeat.collect.moves.follower import LONGEST_SEARCH, Follower, Missing
from newsbeat.collect.moves.notice import notice_of
from newsbeat.collect.moves.starts import looked_back, new_start, with_listings_carried_over
from newsbeat.collect.moves.tracker import MoveTracker
from newsbeat.collect.retry import failed_links, has_failed, revived
from newsbeat.discovery.listing_state import without_validators
from newsbeat.records import IMPORTED_STORY, Article
from newsbeat.runtime.progress import Progress
from newsbeat.runtime.services import Services
from newsbeat.sites import Site
from newsbeat.store import Articles, Hosts, LinkRecord, LinkState, ListingRef, Move, SiteRecord
from newsbeat.urls.addresses import address_id
from newsbeat.urls.redaction import redacted

_LATEST = 100  # stories that show where a site was
_PROBED = 5  # stories that are looked for before a move is proved
_MOST_MISSES = 50  # in a row, after which the older stories are not looked for either
_BATCH, _MOST_READ = 200, 10_000  # articles, at a time and in a round
_MOST_WAITING = 10_000
_DAY = timedelta(days=1)
_NO_END = 2**62


async def with_starts_chosen(site: Site, record: SiteRecord, services: Services, progress: Progress) -> SiteRecord:
    """Before a round: which of the site's start addresses are read on its new host."""
    if record.hosts is None:
        return _with_hosts_inferred(site, record, services.store.articles) if record.last_round else record
    if (move := record.hosts.move) is None or not move.starts:
        return record
    in_file = replace(move, starts={old: new for old, new in move.starts.items() if old in site.start})
    later = await looked_back(context_for(site, record, services, progress), in_file)
    back = {new: old for old, new in in_file.starts.items() if old not in later.starts}
    record = replace(record, hosts=replace(record.hosts, move=later))
    return with_listings_carried_over(record, {**later.starts, **back})


def _with_hosts_inferred(site: Site, record: SiteRecord, articles: Articles) -> SiteRecord:
    """For a site whose rounds have not noted its hosts. It may have moved already, and its stories be marked."""
    if not (latest := list(islice(articles.latest(site.name), _LATEST))):
        return record
    landings = {url: each.validated_at or url for url, each in record.listings.items()}
    left = {host_key(url) for url in site.start if host_key(landings.get(url, url)) != host_key(url)}
    doubtful = [host_key(each.url) for each in latest if each.taken_down or host_key(each.url) in left]
    ((host, _),) = Counter(doubtful or (host_key(each.url) for each in latest)).most_common(1)
    record = replace(record, hosts=Hosts(starts=(host,) if host in left else (), stories=host))
    return replace(record, listings=without_validators(record.listings)) if doubtful else record


class MoveSteps:
    def __init__(self, site: Site, context: RoundContext, record: SiteRecord, listings: ListingReader) -> None:
        """`site` is as its file has it."""
        self._site, self._context, self._store, self._listings = site, context, context.store, listings
        self._last_round, self.tracker = record.last_round, MoveTracker(context, record.hosts)
        self.follower = Follower(context, self.tracker, listings.intake)
        self._landings: dict[str, str] = {}  # by start address, as they were read
        self._stays = False  # a story was found at its old address, or the host had none
        self._was_proved = self.tracker.proved is not None

    async def after_listings(self) -> None:
        context, listings = self._context, self._listings.listings
        found = ((start, landing_of(start, listings, context.window.now)) for start in context.site.start)
        self._landings = {start: landing for start, landing in found if landing}
        self._landings |= {start: ref.url for start, ref in self._listings.updater.ruled_out.items()}
        await self._compare_hosts()
        if (move := self.tracker.move) and not self.tracker.proved and self._is_due(move):
            await self._probe(move)
        if move := self.tracker.move:
            self._redirect_waiting(move)

    async def after_stories(self) -> None:
        if self.tracker.move is None:
            return
        await self._follow_listed()
        if (move := self.tracker.proved) and self._is_due(move):
            await self._sweep(move)
        elif self._stays and not move and (move := self.tracker.move):  # so it has not left that host after all
            undone = replace(move, origin=move.proved, former=move.former[1:])
            await self.tracker.save(undone if move.proved and undone.former else None)

    async def finish(self) -> None:
        """Finds the new start addresses, and tells the operator once."""
        if self.follower.followed:
            self._context.progress.notes.append(f"stories that were given their new address: {self.follower.followed}.")
        if (move := self.tracker.proved) is None:
            return
        if not self._was_proved:
            self._redirect_waiting(move)
        left = [start for start in self._site.start if self._has_left(start, move)]
        for start in left:
            read = move.starts.get(start, start)
            if not is_at(move, read) and (new := await new_start(self._context, move, read, self._landings.get(read))):
                move = replace(move, starts={**move.starts, start: new})
        if move.told != move.origin and move.former:
            message = notice_of(self._site, move, left, self._context.services.clock.now())
            await self._context.hold_site()
            self._store.messages.add(message)
            self._context.progress.messages.append(message)
        await self.tracker.save(replace(move, told=move.origin))

    def noted_in(self, record: SiteRecord) -> SiteRecord:
        return record if self.tracker.hosts is record.hosts else replace(record, hosts=self.tracker.hosts)

    def _has_left(self, start: str, move: Move) -> bool:
        landing = self._landings.get(start)
        return host_key(start) in move.former and (landing is None or host_key(landing) != host_key(start))

    def _is_due(self, move: Move) -> bool:
        return move.next_sweep is not None and move.next_sweep <= self._context.window.now

    async def _compare_hosts(self) -> None:
        """With those of the round before."""
        intake, now, last = self._listings.intake, self._context.window.now, self._last_round
        before, landings = self.tracker.hosts or Hosts(), list(self._landings.values())
        starts = tuple(sorted(set(map(host_key, landings)))) or before.starts
        interrupted = last is None or any(found > last.ended for found in intake.found.values())
        if not (intake.fresh or interrupted or starts != before.starts):
            return
        links = list(intake.records(sorted(intake.met)).values())
        urls = [link.url for link in links]
        complete = not any(
            each.stories and each.checked == now != each.read for each in self._listings.listings.values()
        )
        if origin := evidence.displacement(before, landings, urls, complete=complete):
            if owner := self.tracker.owner_of(origin + "/", before.stories):
                self._hand_over(owner, links)
                return
            self.tracker.hosts = replace(before, starts=starts, stories=host_key(origin + "/"))
            if not (before.move and is_at(before.move, origin + "/") and before.stories in before.move.former):
                shown: list[LinkRecord | ListingRef] = [*links, *self._listings.updater.ruled_out.values()]
                public_only = not shown or any(each.public_only for each in shown)
                await self.tracker.suspect(before.stories, origin, public_only=public_only)
        elif links or self.tracker.hosts:
            is_shown = not (complete and urls) or before.stories in map(host_key, urls)
            main = evidence.main_origin(urls)
            stories = before.stories if before.stories and is_shown else host_key(main + "/") if main else ""
            self.tracker.hosts = replace(before, starts=starts, stories=stories)

    def _hand_over(self, owner: Site, links: list[LinkRecord]) -> None:
        """The site leads to another of the operator's, whose stories these are."""
        context, name = self._context, self._context.site.name
        if set(map(address_id, owner.start)) & set(map(address_id, self._landings.values())):
            own = (link for link in links if link.site == name and link.state is LinkState.WAITING)
            self._store.links.update([replace(link, site=owner.name) for link in own])
        context.progress.notes.append(f'it now leads to the site "{owner.name}". If that lasts: newsbeat remove {name}')

    async def _probe(self, move: Move) -> None:
        """Looks for the latest few stories. The longer they have not been found, the longer the next look waits."""
        now = self._context.window.now
        left = list(islice((article for _, article in self._left_behind(_NO_END) if article), _PROBED))
        self._stays = not left
        for article in (each for each in left if not self._is_listed(each)):
            self._stays |= await self.follower.look_for(article) is Missing.STAYS
            if self.tracker.proved:
                return
        waited = now - move.since
        await self.tracker.save(replace(move, next_sweep=now + waited / 4 if waited < LONGEST_SEARCH else None))

    def _is_listed(self, article: Article) -> bool:
        """At its old path on the new host, so that it is about to be fetched."""
        move = self.tracker.move
        guess = evidence.same_path_at(move.origin, article.url, self._site.keys) if move else None
        return guess is not None and address_id(guess) in self._listings.intake.fresh

    async def _follow_listed(self) -> None:
        """Stories whose links on the new host were found to be theirs, in this round or before."""
        move, met = self.tracker.move, self._listings.intake.met
        if move is None or not met or self._context.window.now - move.since > LONGEST_SEARCH:
            return
        links = {link.article: link for link in self._store.links.get(met).values() if is_at(move, link.url)}
        articles = self._store.changes.load([key for key in links if key]).values()
        known = [each for each in articles if each.site == self._site.name and self.tracker.has_left(each.url)]
        is_named = any(host_key(start) == host_key(landing) for start, landing in self._landings.items())
        stored = (
            sum(1 for _ in islice((each for _, each in self._left_behind(_NO_END) if each), _PROBED)) if known else 0
        )
        if self.tracker.proved or is_named or evidence.proves_a_move(len(known), len(links), stored):
            for article in known:
                await self.follower.follow(article, links[article.id], None)

    async def _sweep(self, move: Move) -> None:
        """Looks for the other stories, the latest first, with half of the requests and the time that are left."""
        context, identity = self._context, self._store.changes.identity()
        reached = move.cursor[1] if move.cursor and move.cursor[0] == identity else _NO_END
        spared, misses, unanswered, now = context.budget.left // 2, 0, False, context.window.now
        end = (clock := context.services.clock).monotonic() + context.time.seconds / 4
        for number, article in self._left_behind(reached):
            if misses >= _MOST_MISSES:
                break
            if article:
                if context.budget.left <= spared or clock.monotonic() > end:
                    return await self._save_sweep(cursor=(identity, reached))
                outcome = await self.follower.look_for(article)
                if outcome is Missing.UNANSWERED and move.origin + "/" in context.unreachable:
                    return await self._save_sweep(cursor=(identity, reached))
                misses = 0 if isinstance(outcome, LinkRecord) else misses + 1
                unanswered |= outcome is Missing.UNANSWERED
            reached = number
        else:
            if reached != _NO_END and self._store.changes.latest(reached, [self._site.name], 1):
                return await self._save_sweep(cursor=(identity, reached))
        wait = now - move.since if unanswered else max(2 * (now - move.since), _DAY)
        return await self._save_sweep(cursor=None, wait=wait)

    async def _save_sweep(self, cursor: tuple[str, int] | None, wait: timedelta = timedelta(0)) -> None:
        move, now = self.tracker.move, self._context.window.now
        assert move is not None
        is_over = cursor is None and now + wait - move.since > LONGEST_SEARCH
        await self.tracker.save(replace(move, cursor=cursor, next_sweep=None if is_over else now + wait))

    def _left_behind(self, before: int) -> Iterator[tuple[int, Article | None]]:
        """The site's articles by their numbers of arrival, backwards. None stands for one that is on no former host."""
        for _ in range(_MOST_READ // _BATCH):
            if not (rows := self._store.changes.latest(before, [self._site.name], _BATCH)):
                return
            before = rows[-1][0]
            for number, each in rows:
                is_left = each and each.imported != IMPORTED_STORY and self.tracker.has_left(each.url)
                yield number, each if is_left else None

    def _redirect_waiting(self, move: Move) -> None:
        """A link that waits on a former host is asked for at the same path on the new one, where paths have stayed.

        It keeps its id, so that both addresses find its article.
        """
        links, name, now = self._store.links, self._site.name, self._context.window.now
        is_named = any(is_at(move, start) for start in self._site.start)
        is_sure = self.tracker.proved is not None and move.same_paths
        if move.other_paths or not (is_sure or is_named):
            return
        tried = [] if self._was_proved else filter(has_failed, failed_links(links, name, now))
        links.update([
            replace(revived(link), url=url, public_only=move.public_only, attempts=0)
            for link in (*links.due(name, now, _MOST_WAITING), *tried)
            if self.tracker.has_left(link.url) and (is_sure or link.attempts)
            and (url := evidence.same_path_at(move.origin, link.url, self._site.keys)) and redacted(url) == url
        ])  # fmt: skip
