"""Fetches the other pages of a story that runs over several, or its one-page view."""

from typing import Protocol

from newsbeat import extraction
from newsbeat._structs import replace
from newsbeat.collect.context import RoundContext
from newsbeat.collect.page_fetch import NoPage, fetch_page
from newsbeat.collect.page_reading import Fetched, read_page, read_slim_page
from newsbeat.collect.stories.stored import StoredStory, stored_story
from newsbeat.dedup.notices import notice_hash
from newsbeat.discovery.link_filter import Skip
from newsbeat.records import Page, Part
from newsbeat.sites import LinkRules
from newsbeat.store import LinkRecord
from newsbeat.urls.addresses import address_id

POSTPONED, TOO_MANY = "postponed", "too_many"
FINAL = (TOO_MANY, Skip.IGNORED_BY_RULE)  # another try would change nothing
MOST_PARTS = 50

_REPEATED = 0.7  # of a page's text


class PageSource(Protocol):
    """Gets a story's other pages, in a round or outside one."""

    async def fetch(self, url: str, first: Fetched, place: tuple[str, int] | None) -> Fetched | NoPage:
        """`place` is as for `read_page`."""

    async def read_again(self, fetched: Fetched) -> Fetched:
        """Once its page has gained parts."""


async def with_parts(
    context: RoundContext,
    link: LinkRecord,
    fetched: Fetched,
    earlier: StoredStory | None = None,
    *,
    from_start: bool = False,
) -> Fetched:
    """A try goes on where the last one ended. `earlier` is what that stored, if the caller has read it already."""
    if not (fetched.links.are_several or fetched.links.first):
        return fetched
    earlier = earlier or stored_story(link.article, context.store.articles)
    joiner = PartJoiner(_RoundSource(context, link), context.site.links, earlier)
    return await (joiner.from_start(fetched) if from_start else joiner.onward(fetched))


class PartJoiner:
    def __init__(self, source: PageSource, rules: LinkRules, earlier: StoredStory | None = None) -> None:
        self._source, self._rules, self._earlier = source, rules, earlier

    async def from_start(self, fetched: Fetched) -> Fetched:
        """A later page gives way to the first."""
        if fetched.links.first:
            first = await _PartFetcher(self._source, self._rules, fetched, None).fetch(fetched.links.first, 1)
            if isinstance(first, Fetched) and not first.reading.not_story and first.links.are_several:
                whole = await self.onward(first)
                if whole.missing or not _adds_text(whole, fetched):
                    return whole
            elif isinstance(first, NoPage) and first.transient:
                return await self._read_with(fetched, (), first)
        return await self.onward(fetched)

    async def onward(self, fetched: Fetched) -> Fetched:
        if not fetched.links.are_several:
            return fetched
        stored = self._earlier.page if self._earlier else None
        parts, missing = await _PartFetcher(self._source, self._rules, fetched, stored).all()
        return await self._read_with(fetched, tuple(parts), missing) if parts or missing else fetched

    async def _read_with(self, fetched: Fetched, parts: tuple[Part, ...], missing: NoPage | None) -> Fetched:
        page = replace(fetched.page, parts=parts, lacks_part=missing is not None)
        # The first page's validator says nothing of the others.
        return replace(await self._source.read_again(replace(fetched, page=page, etag=None)), missing=missing)


class _PartFetcher:
    def __init__(self, source: PageSource, rules: LinkRules, first: Fetched, stored: Page | None) -> None:
        self._source, self._rules, self._first, self._stored = source, rules, first, stored

    async def all(self) -> tuple[list[Part], NoPage | None]:
        """The parts, and why there are no more if there should be."""
        links, had = self._first.links, self._stored.parts if self._stored and self._stored.lacks_part else ()
        if links.one_page and not (had and links.next):
            view = await self._part(links.one_page, 1, self._first)
            if isinstance(view, Fetched) and not view.links.next:
                return [Part(links.one_page.url, view.page.html)], None
            if not links.next:
                return [], view if isinstance(view, NoPage) else None
        if had and links.next and had[0].url == links.next.url:  # the last is asked for again, to find the way on
            return await self._from(links.next._replace(url=had[-1].url), list(had[:-1]))
        return await self._from(links.next, [])

    async def _from(self, ahead: "extraction.PartLink | None", parts: list[Part]) -> tuple[list[Part], NoPage | None]:
        before, seen = self._first, {address_id(self._first.page.url), *(address_id(each.url) for each in parts)}
        while ahead and address_id(ahead.url) not in seen:
            if len(parts) + 1 >= MOST_PARTS:
                return parts, NoPage(ahead.url, TOO_MANY, f"it has more than {MOST_PARTS} pages")
            if not isinstance(part := await self._part(ahead, len(parts) + 2, before), Fetched):
                return parts, part
            parts.append(Part(ahead.url, part.page.html))
            seen.add(address_id(ahead.url))
            before, ahead = part, part.links.next
        return parts, None

    async def _part(self, link: "extraction.PartLink", number: int, before: Fetched) -> Fetched | NoPage | None:
        """None if the link proves to lead to no part, as those to more comments and to other stories do."""
        part = await self.fetch(link.url, number)
        was_one = self._stored is not None and any(each.url == link.url for each in self._stored.parts)
        if isinstance(part, Fetched):
            if failure := self._why_no_text(part, link):
                part = failure
            elif self._goes_on(part, link, before, is_view=number == 1):
                return part
            elif was_one and address_id(part.page.url) != address_id(link.url):
                return NoPage(link.url, extraction.NotStory.ERROR, "it leads back to another page", transient=True)
            else:
                return None
        is_unsure = link.sign is extraction.PartSign.SHAPE and not was_one and part.reason != POSTPONED
        return None if is_unsure else part

    def _why_no_text(self, part: Fetched, link: "extraction.PartLink") -> NoPage | None:
        later, verdict, kind = part.reading.article, part.reading.not_story, extraction.NotStory
        if verdict and (part.reading.is_notice or (verdict is kind.NO_TEXT and not later.body)):
            return NoPage(link.url, verdict, "it shows no text of the story", transient=verdict is kind.ERROR)
        if extraction.are_titled_alike(self._first.reading.article, later):
            return None
        if address_id(part.page.url) != address_id(link.url):
            return NoPage(link.url, kind.WALL, "it leads to another page")
        is_notice = notice_hash(later) and link.sign is extraction.PartSign.ADDRESS
        return NoPage(link.url, kind.ERROR, "it shows a notice", transient=True) if is_notice else None

    def _goes_on(self, part: Fetched, link: "extraction.PartLink", before: Fetched, *, is_view: bool) -> bool:
        if part.reading.not_story is extraction.NotStory.LISTING:
            return False
        # A one-page view repeats the first page. So does a page that differs only beside the story.
        is_new = _repeats(part, before) == is_view and _adds_text(before, part) and _adds_text(self._first, part)
        return is_new and extraction.continues(self._first.reading.article, part.reading.article, link.sign)

    async def fetch(self, url: str, number: int) -> Fetched | NoPage:
        if self._rules.ignores(url):
            return NoPage(url, Skip.IGNORED_BY_RULE, "a rule of the site ignores it")
        return await self._source.fetch(url, self._first, (self._first.page.url, number) if number > 1 else None)


class _RoundSource:
    def __init__(self, context: RoundContext, link: LinkRecord) -> None:
        self._context, self._link = context, link

    async def fetch(self, url: str, first: Fetched, place: tuple[str, int] | None) -> Fetched | NoPage:
        context = self._context
        if not context.time.allows_request():
            return NoPage(url, POSTPONED, "the round has no time left for it", transient=True)
        await context.hold_site()
        context.budget.spend(url)
        answer = await fetch_page(
            context.services.fetcher,
            context.options,
            url,
            public_only=self._link.public_only or not first.private,
            may_follow=lambda target: not context.site.links.ignores(target),
            trust_ending=self._link.attempts > 1,
        )
        return await read_page(context, answer, first.page.entry if url == first.links.first else None, place=place)

    async def read_again(self, fetched: Fetched) -> Fetched:
        return await read_slim_page(self._context, fetched)


def _repeats(part: Fetched, before: Fetched) -> bool:
    known, article = set((part.reading.article.body or "").split("\n\n")), before.reading.article
    paragraphs = [each for each in (article.body or "").split("\n\n") if each != article.summary]
    return sum(len(each) for each in paragraphs if each in known) > _REPEATED * sum(map(len, paragraphs))


def _adds_text(before: Fetched, part: Fetched) -> bool:
    known = set((before.reading.article.body or "").split("\n\n"))
    return any(each and each not in known for each in (part.reading.article.body or "").split("\n\n"))
