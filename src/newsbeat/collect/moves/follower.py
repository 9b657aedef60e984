"""Finds a stored story on the host that its site has moved to, and gives it that address."""

from datetime import datetime, timedelta
from enum import Enum, auto
from functools import cached_property
from itertools import islice

from newsbeat import extraction
from newsbeat._structs import replace
from newsbeat.collect.attached_pdf import read_story
from newsbeat.collect.context import RoundContext
from newsbeat.collect.listings.intake import LinkIntake
from newsbeat.collect.moves.evidence import host_key, is_at, is_same_story, path_and_query, same_path_at
from newsbeat.collect.moves.tracker import MoveTracker
from newsbeat.collect.page_fetch import NoPage, fetch_page
from newsbeat.collect.page_reading import Fetched
from newsbeat.collect.stories.parts import with_parts
from newsbeat.collect.stories.revisions import next_revision, replace_article
from newsbeat.collect.stories.saving import settled
from newsbeat.crawl import Response, forwarding
from newsbeat.dedup.duplicates import ArticleFeatures, find_duplicate
from newsbeat.records import Article
from newsbeat.store import LinkRecord, LinkState
from newsbeat.urls.addresses import address_id, origin_of, path_of, points_into_page, without_tracking
from newsbeat.urls.variants import names_the_way_back

GONE = ("http_404", "http_410", "http_451")
LONGEST_SEARCH = timedelta(days=30)  # after a move, for the stories that are left behind

_COMPARED = 500  # of a site's latest stories, by their titles
_MOST_FAILURES = 4
_ASKED = 2  # other stories, to see whether a host still serves the site


class Missing(Enum):
    """Why a story was not followed."""

    STAYS = auto()  # it is at its old address
    GONE = auto()  # the new host lacks it where it has the others
    UNANSWERED = auto()  # the new host fails for now
    NOT_OURS = auto()  # it is on another of the operator's sites
    UNKNOWN = auto()


class Follower:
    def __init__(self, context: RoundContext, tracker: MoveTracker, intake: LinkIntake | None = None) -> None:
        self._context, self._store, self._intake, self.tracker = context, context.store, intake, tracker
        self._serving: dict[str, bool] = {}  # by host
        self._failures = 0  # transient ones in a row
        self.followed = 0  # stories

    async def recognise(self, link: LinkRecord, fetched: Fetched) -> bool:
        """Whether the page or the feed entry of a waiting link is a story that is stored under a former host.

        If so the link is settled, unless that story still waits for its page or for a part.
        """
        move, new, links = self.tracker.move, fetched.reading.article, self._store.links
        if move is None or not is_at(move, new.url) or (old := self._stored_as(new)) is None:
            return False
        if old.id == link.article and is_at(move, old.url):  # it has followed already
            return False
        await self._context.hold_site()
        moved = None
        if self.tracker.proved or path_and_query(old.url) == path_and_query(new.url):
            is_a_page = bool(fetched.page.html) and not points_into_page(link.url)
            moved = await self.follow(old, replace(link, url=fetched.page.url), fetched if is_a_page else None)
        if moved is None or moved.id != link.id:
            links.update([settled(link, old.id)])
        if self._intake and old.first_seen:  # or the round would take the listing for one that has turned over
            self._intake.fresh.pop(link.id, None)
            self._intake.found[link.id] = old.first_seen
        return True

    async def look_for(self, old: Article, origin: str | None = None) -> LinkRecord | Missing:
        """Asks for its path at `origin`, by default the site's new one, and for its old address. Gives its new link."""
        if points_into_page(old.url):  # it has no page of its own, so only its feed can tell
            return Missing.UNKNOWN
        link, move, keys = self._link_of(old), self.tracker.move, self._context.site.keys
        public_only = move.public_only if move and not origin else link.public_only
        origin = origin or (move.origin if move else None)
        guess = origin and same_path_at(origin, old.url, keys)
        asked = {link.url: link.public_only} | ({guess: public_only} if guess else {})
        answers: dict[str, Fetched | NoPage] = {}
        for url in reversed(asked) if move and move.same_paths and move.origin == origin else asked:
            if any(address_id(url) == address_id(each.url) for each in answers.values() if isinstance(each, NoPage)):
                continue  # the redirect has led there already
            answer = answers[url] = await self._read(url, old, public_only=asked[url])
            if isinstance(answer, Fetched) and self._is_elsewhere(old, answer):
                if not self._is_free(old, answer.page.url):
                    return Missing.NOT_OURS
                found = replace(
                    settled(link, old.id), url=answer.page.url, public_only=asked[url] or not answer.private
                )
                return await self.follow(old, found, answer)
        return self._why_missing(old, answers.get(link.url), list(answers.values()))

    async def look_beyond(self, old: Article, url: str) -> LinkRecord | Missing:
        """For a story that has left a host which the site is not known to have left. `url` is on the likely new one.

        If the story is there, and its old host serves the site no more, the whole site has moved.
        """
        found = await self.look_for(old, origin_of(url))
        if isinstance(found, LinkRecord) and not await self.is_served(old.url):
            await self.tracker.suspect(host_key(old.url), origin_of(found.url), public_only=found.public_only)
            await self.tracker.note_found(old.url, found.url)
        return found

    async def follow(self, old: Article, to: LinkRecord, fetched: Fetched | None) -> LinkRecord:
        """Its rechecks move with it, and its old links stay. `to` tells the new address and how it may be reached."""
        context, links, before = self._context, self._store.links, self._link_of(old)
        fetched = await with_parts(context, to, fetched) if fetched else None
        await context.hold_site()
        await self.tracker.note_found(old.url, to.url)
        after = _link_after(before, to, fetched, context.window.now)
        url = Article(url=to.url).without_keys(context.site.keys).url
        spare = replace(settled(before, old.id), checked=None, etag=None)
        others = {before.id: spare, address_id(url): replace(spare, id=address_id(url), url=to.url)}
        # A kill must leave either a waiting link or an article on its former host, so that the rest is done later.
        if to.state is LinkState.STORED:
            links.put([after])
        if fetched and (revision := next_revision(context, old, fetched)):
            await replace_article(context, old, fetched, revision)
        self._store.articles.set_url(old.id or "", url)
        links.put([after, *(link for key, link in others.items() if key != after.id)])
        self.followed += 1
        return after

    async def is_served(self, url: str) -> bool:
        """Whether the host of a story that has gone still answers for its front page or for other stories."""
        if (host := host_key(url)) not in self._serving:
            latest = islice(self._store.articles.latest(self._context.site.name), 10 * _ASKED)
            others = (each for each in latest if host_key(each.url) == host and each.url != url and not each.taken_down)
            links = [self._link_of(each) for each in islice(others, _ASKED)]
            public_only = not links or any(link.public_only for link in links)
            self._serving[host] = False
            for asked in (origin_of(url) + "/", *(link.url for link in links)):
                answer = await self._fetch(asked, public_only=public_only, stay=True)
                if isinstance(answer, Response) and not forwarding(answer):
                    self._serving[host] = True
                    break
        return self._serving[host]

    def _stored_as(self, new: Article) -> Article | None:
        move, site = self.tracker.move, self._context.site.name
        assert move is not None
        ids = [address_id(f"http://{host}{path_and_query(new.url)}") for host in move.former]
        for link in self._store.links.get(ids).values():
            old = self._store.articles.get(link.article or "")
            if old and old.site == site and is_same_story(old, new, at_its_address=True):
                return old
        if self._context.window.now - move.since < LONGEST_SEARCH:
            for old in map(self._store.articles.get, self._titled.get(new.title, ())):
                if old and is_same_story(old, new, at_its_address=False):
                    return old
        twin = find_duplicate(ArticleFeatures(replace(new, site=site)), self._store.articles).twin
        return twin if twin and self.tracker.has_left(twin.url) else None

    @cached_property
    def _titled(self) -> dict[str | None, list[str]]:
        """The ids of the latest stories from before the move."""
        titled, move = dict[str | None, list[str]](), self.tracker.move
        for each in islice(self._store.articles.latest(self._context.site.name), _COMPARED):
            if move and each.first_seen and (each.first_seen < move.since or self.tracker.has_left(each.url)):
                titled.setdefault(each.title, []).append(each.id or "")
        return titled

    def _link_of(self, article: Article) -> LinkRecord:
        """The one under which it is rechecked, if there is one."""
        key, page = article.id or "", self._store.articles.page(article.id or "", article.revision)
        found = self._store.links.get({address_id(article.url), key, *([address_id(page.url)] if page else [])})
        own = [link for link in found.values() if link.article == key]
        own = [
            link for link in own if link.id == address_id(article.url) or host_key(link.url) == host_key(article.url)
        ]
        if own:
            return max(own, key=lambda link: (link.checked is not None, link.id == address_id(article.url)))
        site, seen = self._context.site.name, article.first_seen or self._context.window.now
        made = LinkRecord(id=address_id(article.url), site=site, url=article.url, found=seen, public_only=True)
        return settled(made, key)

    def _is_elsewhere(self, old: Article, fetched: Fetched) -> bool:
        url = fetched.page.url
        return host_key(url) != host_key(old.url) and not self.tracker.has_left(url) and self._is_itself(old, fetched)

    def _is_free(self, old: Article, url: str) -> bool:
        """Whether no other article has that address, and no other site that host."""
        other = self._store.links.get([address_id(url)]).get(address_id(url))
        if other and other.article not in (None, old.id):
            return False
        is_known = self.tracker.move is not None and is_at(self.tracker.move, url)
        return is_known or self.tracker.owner_of(url, host_key(old.url)) is None

    def _is_itself(self, old: Article, fetched: Fetched) -> bool:
        """A login host may show a story's title and opening as well."""
        url, reading = fetched.page.url, fetched.reading
        is_a_detour = names_the_way_back(url, old.url) and path_of(url) != path_of(old.url)
        return not (reading.not_story or is_a_detour) and is_same_story(old, reading.article, at_its_address=True)

    def _why_missing(self, old: Article, at_old: Fetched | NoPage | None, answers: list[Fetched | NoPage]) -> Missing:
        if (
            isinstance(at_old, Fetched)
            and host_key(at_old.page.url) == host_key(old.url)
            and self._is_itself(old, at_old)
        ):
            return Missing.STAYS
        move = self.tracker.move
        there = [
            each for each in answers if move and is_at(move, each.url if isinstance(each, NoPage) else each.page.url)
        ]
        if any(isinstance(each, NoPage) and each.transient for each in there):
            return Missing.UNANSWERED
        is_telling = move is not None and self.tracker.proved and move.same_paths and not move.other_paths
        return Missing.GONE if is_telling and any(map(_says_gone, there)) else Missing.UNKNOWN

    async def _read(self, url: str, old: Article, *, public_only: bool) -> Fetched | NoPage:
        answer = await self._fetch(url, public_only=public_only)
        if isinstance(answer, Response) and (onward := forwarding(answer)):
            answer = await self._fetch(onward, public_only=public_only or not answer.private)
        if isinstance(answer, Response) and path_and_query(without_tracking(answer.url)) == "/":
            return NoPage(answer.url, "redirect_to_front_page", "it leads to a front page")
        page = self._store.articles.page(old.id or "", old.revision)
        return await read_story(self._context, answer, page.entry if page else None)

    async def _fetch(self, url: str, *, public_only: bool, stay: bool = False) -> Response | NoPage:
        context = self._context
        if url in context.unreachable:
            return NoPage(url, "unreachable", "its host does not answer", transient=True)
        context.budget.spend(url)
        answer = await fetch_page(
            context.services.fetcher,
            context.options,
            url,
            public_only=public_only,
            may_follow=lambda to: not context.site.links.ignores(to) and not (stay and host_key(to) != host_key(url)),
            trust_ending=True,
        )
        context.unreachable.note(url, answer.error if isinstance(answer, NoPage) else None)
        self._failures = self._failures + 1 if isinstance(answer, NoPage) and answer.transient else 0
        if self._failures >= _MOST_FAILURES:  # each story costs two requests, and a failing host's rests grow
            context.unreachable.add(url)
            context.unreachable.add(answer.url)
        return answer


def _link_after(before: LinkRecord, to: LinkRecord, fetched: Fetched | None, now: datetime) -> LinkRecord:
    """The story's link at its new address. One that waited for its page or a part waits on, unless these have come."""
    link = replace(before, id=address_id(to.url), url=to.url, public_only=to.public_only, attempts=0, due=None)
    if fetched is None and (before.state is not LinkState.STORED or points_into_page(before.url)):
        return link  # its `etag` tells which entry it was made of
    if before.state is not LinkState.STORED and fetched:
        if fetched.missing:
            return replace(link, state=LinkState.WAITING)
        link = replace(link, checked=(now - link.found).total_seconds())
    return replace(settled(link, before.article), etag=fetched.etag if fetched else None)


def _says_gone(answer: Fetched | NoPage) -> bool:
    if isinstance(answer, NoPage):
        return answer.reason in GONE
    return answer.reading.not_story is extraction.NotStory.NOT_FOUND
