"""Finds the stories that are not linked like stories: among unsure links, and among pages fetched as listings."""

from collections import Counter
from collections.abc import Mapping
from copy import copy
from datetime import timedelta
from enum import Enum

from msgspec import Struct

from newsbeat import extraction
from newsbeat.collect.context import RoundContext
from newsbeat.collect.listings.rendering import read_listing
from newsbeat.collect.listings.request import fetch_listing
from newsbeat.collect.page_fetch import Ending, NoPage, ending_of
from newsbeat.collect.page_reading import read_plainly
from newsbeat.collect.retry import has_failed
from newsbeat.crawl import CrawlError, Response
from newsbeat.discovery import sections
from newsbeat.discovery.findings import Findings, Found, Search, Shell, why_ruled_out
from newsbeat.discovery.link_filter import LinkContext, why_not_story_link
from newsbeat.discovery.link_shapes import Unsure, in_order_of_trial, is_learnt
from newsbeat.discovery.story_proof import may_be_story, proves_story
from newsbeat.discovery.undated import added_since, hashes_after
from newsbeat.errors import MarkupError
from newsbeat.store import LinkRecord, LinkState, Listing, ListingRef, Role
from newsbeat.urls.addresses import address_id

STORY_REST = timedelta(days=1)  # between the looks at a story that is linked as a section may be

_MOST_MISSES = 15  # requests in a round for unsure links that lead to no story
_SAMPLE = 4  # of the same at a listing's first reading, and one more for each story
_MOST_IN_HAND = 8_000_000  # bytes
_MOST_TRIED = 500


class _Outcome(Enum):
    STORY = "story"
    NO_STORY = "no story"
    REFUSED = "refused"
    OUT_OF_ORDER = "out of order"


class Probed(Struct, frozen=True):
    """What is to be remembered of a listing's unsure links. See Listing."""

    tried: bytes | None
    shapes: tuple[str, ...]
    finished: bool = True  # else it must be read again, changed or not


class Prober:
    def __init__(self, context: RoundContext, known: Mapping[str, Listing]) -> None:
        """`known`: the site's listings before this round."""
        self._context, self._known = context, known
        self._shapes = {shape for each in known.values() for shape in each.shapes}
        self._unsure: dict[str, Unsure] = {}  # all that this round has met
        self._outcomes: dict[str, _Outcome] = {}
        self._tried: set[str] = set()  # in this round, or passed over for good
        self._misses = 0
        self.in_hand: dict[str, Response] = {}  # by id: pages that need no second request

    def page_of(self, ref: ListingRef) -> Response | None:
        """That of an unsure link which proved to be no story, and is now read as a section."""
        if self.in_hand and self._outcomes.get(key := address_id(ref.url)) is _Outcome.NO_STORY:
            return self.in_hand.pop(key, None)
        return None

    def has_proved_a_story(self, ref: ListingRef, known: Listing) -> bool:
        """Such a listing rests. Stories leave the pages that link to them, so one that stays may be a section."""
        if known.stories or not self.gives_way(ref):
            return False
        key = address_id(ref.url)
        if (link := self._context.store.links.get([key]).get(key)) is None or not _leads_to_story(link):
            return False
        return link.state is not LinkState.STORED or self._context.window.now - link.found < STORY_REST

    def is_only_a_story(self, ref: ListingRef, known: Listing, findings: Findings) -> bool:
        """For a listing that reads as a story. One that has led to new stories since it was stored is both."""
        if not self.gives_way(ref):
            return False
        links = self._context.store.links.get(findings.stories)
        return address_id(ref.url) not in links or (known.read is None and len(links) == len(findings.stories))

    def gives_way(self, ref: ListingRef) -> bool:
        """A page that the operator has named is read whatever else it is, and so is a frame."""
        rules = self._context.site.links
        if ref.role is Role.FOLLOW:
            return rules.follows(ref.url) and not rules.is_followed_in_full(ref.url)
        return ref.role is Role.SECTION

    async def add_itself(self, url: str, response: Response, findings: Findings) -> bool:
        """Adds a page that was fetched as a listing to its own stories, if it proves to be one."""
        key, moved = address_id(url), address_id(response.url)
        if key in self._outcomes:
            return False
        unsure, link = self._unsure.get(key), self._context.store.links.get([key]).get(key)
        if link and link.state is LinkState.STORED and may_be_story(response.url, findings) and moved == key:
            findings.stories[key] = Found(url)
            return True
        outcome = await self._examine(url, response, findings, unsure)
        if outcome is _Outcome.STORY:
            findings.stories[key] = Found(url, unsure.link.text if unsure else "")
        elif (
            moved != key  # an address such as /latest leads to another story each day
            and why_not_story_link(LinkContext(response.url)) is None
            and await self._examine(response.url, response, findings, None) is _Outcome.STORY
        ):
            findings.stories[moved] = Found(response.url)
        return outcome is _Outcome.STORY

    async def sort_out(self, findings: Findings, search: Search, *, public: bool) -> Probed:
        """Adds to a listing's stories the unsure links that prove to be stories, or are like those that did."""
        known = search.known
        self._unsure |= findings.unsure
        untried = self._untried(findings.unsure, known)
        records = self._context.store.links.get(untried) if untried else {}
        unknown = {key: each for key, each in untried.items() if key not in records}
        stories, finished = await self._try_all(unknown, findings, search, public=public)
        _settle(findings, stories | {key for key in records if _leads_to_story(records[key])})
        for key in self.in_hand.keys() & (unknown.keys() - stories):
            if all(each.url != unknown[key].link.url for each in findings.leads):
                del self.in_hand[key]
        tried = [key for key in findings.unsure if key in self._tried]
        before = known.tried if findings.is_feed or findings.is_index else known.tried or b""
        shapes = {*known.shapes, *(each.shape for each in untried.values() if each.shape in self._shapes)}
        return Probed(hashes_after(tried, before, _MOST_TRIED) if tried else before, tuple(sorted(shapes)), finished)

    def is_settled(self, findings: Findings, listing: Listing) -> bool:
        """Whether its unsure links would be sorted out as they were, and with no request."""
        untried = self._untried(findings.unsure, listing)
        records = self._context.store.links.get(untried) if untried else {}
        if len(records) < len(untried) or any(link.state is LinkState.WAITING for link in records.values()):
            return False
        return {key for key in records if _leads_to_story(records[key])} == findings.stories.keys() & findings.unsure

    async def _try_all(
        self, links: Mapping[str, Unsure], findings: Findings, search: Search, *, public: bool
    ) -> tuple[set[str], bool]:
        """The ids of those that are taken for stories, and whether nothing is left to do.

        At a listing's first reading most of them are its menu, so a sample must do. Later, each new one is tried.
        """
        first, finished, stories = search.known.tried is None, True, set()
        sample = 0 if search.ref.role is Role.SECTION and findings.stories else _SAMPLE
        hits, misses = Counter[str](), Counter[str]()
        for key, unsure in in_order_of_trial(links):
            learnt, expected = unsure.shape in self._shapes, unsure.likely or not first
            if learnt and not unsure.has_usual_name:
                stories.add(key)
                finished &= not findings.is_page  # a section may be among them, which the next reading takes up
            elif not (expected or learnt) and (unsure.has_usual_name or misses.total() >= sample + hits.total()):
                self._tried.add(key)
            elif key not in self._outcomes and not self._affords(unsure.link.url):
                finished = False
            elif (outcome := await self._probe(key, unsure, search, public=public)) is _Outcome.STORY:
                stories.add(key)
                hits[unsure.shape] += 1
                if is_learnt(hits[unsure.shape], misses[unsure.shape]):
                    self._shapes.add(unsure.shape)
            else:
                misses[unsure.shape] += 1
                if expected and outcome is not _Outcome.NO_STORY:
                    stories.add(key)  # so it is tried again, and told of, as any story that cannot be had
                elif outcome is _Outcome.OUT_OF_ORDER:
                    finished = False
                else:
                    self._tried.add(key)
        return stories, finished

    def _untried(self, unsure: Mapping[str, Unsure], known: Listing) -> dict[str, Unsure]:
        keys = added_since([known.tried or b""], list(unsure)) if unsure else []
        # A site's pages share many links. One that another page passed over may be shown as a story on this one.
        others = (each.tried for each in self._known.values() if each.tried)
        new = set(added_since(others, keys) if keys else ()) - self._tried
        return {key: unsure[key] for key in keys if key in new or unsure[key].likely}

    def _affords(self, url: str) -> bool:
        budget = self._context.budget
        if self._misses >= _MOST_MISSES or budget.left <= budget.limit // 2 or url in self._context.unreachable:
            return False
        return self._context.time.allows_listing(max(budget.limit - budget.left, 1), budget.left)

    async def _probe(self, key: str, unsure: Unsure, search: Search, *, public: bool) -> _Outcome:
        if key not in self._outcomes:
            wanted = await self._context.script.wanted([(unsure.link.url, unsure.link.text)])
            if not (wanted and wanted[0]):
                return _Outcome.OUT_OF_ORDER if wanted is None else _Outcome.NO_STORY
            ref = ListingRef(unsure.link.url, Role.SECTION, public)
            self._outcomes[key] = await self._ask(ref, unsure, is_new=search.known.tried is not None)
            self._misses += self._outcomes[key] is not _Outcome.STORY
        return self._outcomes[key]

    async def _ask(self, ref: ListingRef, unsure: Unsure, *, is_new: bool) -> _Outcome:
        context = self._context
        try:
            response = await fetch_listing(context, ref, Listing())
            search = Search(ref, context.site.links, context.scope, context.window)
            response, findings = await read_listing(context, response, search, may_be_story=True)
        except CrawlError as error:
            context.unreachable.note(ref.url, error)
            if error.passing:
                return _Outcome.OUT_OF_ORDER
            return _Outcome.REFUSED if error.status else _Outcome.NO_STORY
        except MarkupError:
            return _Outcome.NO_STORY
        self._hold(ref.url, response)  # it may be read as a section yet
        if findings.shell is Shell.SURE:
            return _Outcome.REFUSED
        return await self._examine(ref.url, response, findings, unsure, is_new=is_new)

    async def _examine(
        self, url: str, response: Response, findings: Findings, unsure: Unsure | None, *, is_new: bool = False
    ) -> _Outcome:
        rules = self._context.site.links
        if why_ruled_out(url, rules) or rules.ignores(response.url) or not may_be_story(response.url, findings):
            return _Outcome.NO_STORY
        fetched = await read_plainly(self._context, response, None)
        if isinstance(fetched, NoPage):
            return _Outcome.NO_STORY
        if proves_story(fetched.reading, url, unsure, is_new=is_new):
            self._hold(url, response)
            return _Outcome.STORY
        in_its_place = fetched.reading.not_story in (extraction.NotStory.WALL, extraction.NotStory.ERROR)
        return _Outcome.REFUSED if in_its_place else _Outcome.NO_STORY

    def _hold(self, url: str, response: Response) -> None:
        """After a redirect or a doubtful ending, a story's own request has more to check."""
        room = _MOST_IN_HAND - sum(len(each.body) for each in self.in_hand.values())
        if address_id(response.url) == address_id(url) and len(response.body) <= room:
            if ending_of(response) is Ending.WHOLE:
                self.in_hand[address_id(url)] = copy(response)  # which leaves its tree behind


def _leads_to_story(link: LinkRecord | None) -> bool:
    """A section that is fetched as a story comes to a verdict such as "listing", or has no text."""
    if link is None or link.reason == extraction.NotStory.NO_TEXT:
        return False
    return link.state is LinkState.STORED or link.reason is None or has_failed(link)


def _settle(findings: Findings, stories: set[str]) -> None:
    """Moves unsure links to the stories, and keeps the likeliest sections. Those links come last among them."""
    taken = {key: each for key, each in findings.unsure.items() if key in stories}
    findings.stories |= {key: Found(each.link.url, each.link.text, each.entry) for key, each in taken.items()}
    urls = {each.link.url for each in taken.values()}
    if urls:
        findings.unskip(urls)
        findings.scripted = False
    others = [ref for ref in findings.leads if ref.role is not Role.SECTION]
    left = sorted((ref for ref in findings.leads if ref.role is Role.SECTION), key=lambda ref: ref.url in urls)
    findings.leads = others + left[: sections.MOST_SECTIONS]
