"""Judges a doubtful page by its site's other stories, and takes refusals back when such pages become the site's own.

Where every story has a date and metadata or a byline, a page in their design that has none is a standing page. But a
redesign may drop all three, and a site may have a second kind of story. Standing pages are found once, and stories
keep coming: that tells them apart.
"""

import re
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime
from functools import cached_property
from itertools import islice
from urllib.parse import unquote

from newsbeat import extraction
from newsbeat.collect.context import RoundContext
from newsbeat.collect.page_fetch import Fetched
from newsbeat.collect.retry import failed_links, revived
from newsbeat.errors import MarkupError
from newsbeat.records import Article
from newsbeat.store import LinkRecord, LinkState
from newsbeat.text.minhash import words_in
from newsbeat.urls.addresses import path_of
from newsbeat.urls.variants import story_number

UNLIKE = "unlike_stories"

_LATEST = 20  # stories that show what is usual
_ENOUGH = 3  # of them
_DESIGNS = 5  # stories whose pages are compared
_SAME_DESIGN = 0.5  # the share of a page's layout that the other has too
_MANY_PAGES, _MANY_ROUNDS = 5, 3
_MOST_TRIES = 3
_HEADLINE_WORDS = 5
_NUMBERED = 3  # words in a name such as "item-4711.html"

Held = Sequence[tuple[LinkRecord, Fetched]]


@dataclass(frozen=True, slots=True)
class _Look:
    doubt: "extraction.Doubt | None"
    layout: set[int]

    def shares_design_with(self, other: "_Look") -> bool:
        return len(self.layout & other.layout) >= _SAME_DESIGN * len(self.layout)


class Comparison:
    """With the stories that the site has when it is first asked, so a new one is made when more are stored."""

    def __init__(self, context: RoundContext) -> None:
        self._context, self._store = context, context.store

    @cached_property
    def _latest(self) -> list[Article]:
        return list(islice(self._store.articles.latest(self._context.site.name), _LATEST))

    @cached_property
    def _looks(self) -> list[_Look]:
        looks = []
        for article in self._latest[:_DESIGNS]:
            if page := self._store.articles.page(article.id or "", article.revision):
                with suppress(MarkupError):
                    doubt = extraction.read_page(page, self._context.site.rules).doubt
                    looks.append(_Look(doubt, extraction.layout_hashes(page.html)))
        return looks

    def must_wait(self, link: LinkRecord, fetched: Fetched) -> bool:
        """Whether a doubtful page is judged only when the round's other stories are stored."""
        return fetched.reading.doubt is not extraction.Doubt.BARE or link.reason == UNLIKE or _are_marked(self._latest)

    def recover(self, held: Held) -> bool:
        """Makes due the pages that were refused, if such pages have become usual. True if there were any."""
        refused = self._refused(held)
        if not (refused and is_usual_now(self._latest, self._found(held, refused))):
            return False
        wanted = [revived(link) for link in refused if link.attempts <= _MOST_TRIES and self._belongs(link, held)]
        self._store.links.update(wanted)
        return bool(wanted)

    def refusals(self, held: Held) -> dict[str, str]:
        """The reason for each of these pages that is not to be stored, by its link's id."""
        if not (held := [(link, page) for link, page in held if page.reading.doubt]):
            return {}
        looks = [_Look(page.reading.doubt, extraction.layout_hashes(page.page.html)) for _, page in held]
        usual = looks if is_usual_now(self._latest, self._found(held, self._refused(held))) else []
        refusals: dict[str, str] = {}
        for (link, page), look in zip(held, looks, strict=True):
            if look.doubt is extraction.Doubt.NO_POST:
                if any(map(_is_marked, self._latest)):
                    refusals[link.id] = extraction.Doubt.STANDING_PAGE
            elif (link.reason == UNLIKE and not self._belongs(link, held)) or self._is_unlike(link, page, look, usual):
                refusals[link.id] = UNLIKE
        return refusals

    def _is_unlike(self, link: LinkRecord, page: Fetched, look: _Look, usual: list[_Look]) -> bool:
        """`usual`: the pages that are judged with it, if such pages have become usual."""
        if look.doubt is extraction.Doubt.UNLIKE:
            peers = (each for each in [*self._looks, *usual] if each.doubt and each is not look)
            return sum(map(look.shares_design_with, peers)) < _ENOUGH - 1
        if usual or len(self._latest) < _ENOUGH or not _are_marked(self._latest):
            return False
        if stands_among_stories(page.reading.article, link.found, self._latest):
            return False
        return any(map(look.shares_design_with, self._looks))

    def _belongs(self, refused: LinkRecord, held: Held) -> bool:
        """Whether it came after the last dated story, or has an address like those of the undated ones."""
        dated = _first_sights(self._latest, bare=False)
        if not self._latest or (dated and refused.found > max(dated)):
            return True
        addresses = [link.url for link, _ in held if link.reason != UNLIKE]
        addresses += [each.url for each in self._latest if not each.published]
        return _shape_of(refused.url) in map(_shape_of, addresses)

    def _refused(self, held: Held) -> list[LinkRecord]:
        """Within the time of the latest stories."""
        links, site, now = self._store.links, self._context.site.name, self._context.services.clock.now()
        if not any(UNLIKE in links.count(site, state) for state in (LinkState.WAITING, LinkState.DROPPED)):
            return []
        since, known = min(_first_sights(self._latest, bare=False), default=None), {link.id for link, _ in held}
        refused = (link for link in failed_links(links, site, now) if link.reason == UNLIKE and link.id not in known)
        return [link for link in refused if since is None or link.found >= since]

    @staticmethod
    def _found(held: Held, refused: list[LinkRecord]) -> list[datetime]:
        counted = (extraction.Doubt.BARE, extraction.Doubt.UNLIKE)
        return [link.found for link in refused] + [link.found for link, page in held if page.reading.doubt in counted]


def is_usual_now(latest: Sequence[Article], doubtful: Sequence[datetime]) -> bool:
    """Whether doubtful pages, found at these times, have taken the stories' place or keep coming beside them."""
    found, marked = [*doubtful, *_first_sights(latest, bare=True)], _first_sights(latest, bare=False)
    instead = [time for time in found if not marked or time > max(marked)]
    if len(instead) >= _MANY_PAGES or len(set(instead)) >= _MANY_ROUNDS:
        return True
    beside = [time for time in found if marked and time > min(marked)]  # a first round finds all the standing pages
    return len(beside) >= _MANY_PAGES and len(set(beside)) >= _MANY_ROUNDS


def stands_among_stories(article: Article, found: datetime, latest: Sequence[Article]) -> bool:
    """Whether a page with a headline has an address like the stories', and one more thing speaks for it.

    Either no story has come with it or since, so that it may open a redesign, or its address is plainly its own.
    """
    title, shape = set(words_in(article.title or "")), _shape_of(article.url)
    if len(title) < _HEADLINE_WORDS or shape == ("", False) or all(_shape_of(each.url) != shape for each in latest):
        return False
    name = set(words_in(unquote(path_of(article.url)).rstrip("/").rpartition("/")[2].replace("_", " ")))
    is_only_a_number = shape[1] and len(name) <= _NUMBERED
    is_newest = all(each.first_seen and each.first_seen < found for each in latest)
    return is_newest or is_only_a_number or 2 * len(title & name) > len(title)


def _are_marked(latest: Sequence[Article]) -> bool:
    """True also of none, since a first round may yet bring some."""
    return all(map(extraction.dates_itself, latest)) and 2 * sum(map(_is_marked, latest)) >= len(latest)


def _is_marked(article: Article) -> bool:
    """Whether its page dates it, and has metadata or a byline."""
    return extraction.dates_itself(article) and (bool(article.authors) or article.sources["published"] != "page")


def _first_sights(latest: Sequence[Article], *, bare: bool) -> list[datetime]:
    return [each.first_seen for each in latest if each.first_seen and bare != bool(each.published)]


def _shape_of(url: str) -> tuple[str, bool]:
    """Its folder, whatever the numbers in it, and whether it has a story's number."""
    return re.sub(r"\d+", "0", path_of(url).rstrip("/").rpartition("/")[0]), bool(story_number(url))
