"""What health is judged from: what a round saw, and the site's latest stories."""

import re
from collections.abc import Iterator, Mapping, Sequence
from datetime import datetime
from itertools import count, islice

from msgspec import Struct, field

from newsbeat.health._significance import LONGEST_RUN, PAST
from newsbeat.health.links._completeness import Outcome
from newsbeat.records import Article, is_from_feed, is_from_pdf, without_an_update
from newsbeat.store import Completeness, Gap, Listing, RoundSummary
from newsbeat.urls.addresses import path_of, points_into_page

_MOST_PASSED_OVER = 2000
_CAPTION = 300  # characters
_PICTURES = re.compile(r"\b(?:[pf]h?otos?|galler(?:y|ies)|galerie|bilder|pictures|videos?|podcasts?|cartoons?)\b", re.I)


class Observed(Struct, frozen=True, kw_only=True):
    """What a round saw that its articles do not show."""

    summary: RoundSummary
    causes: Sequence[str] = ()  # the reason for each start page that failed, such as "http_403"
    failed: Sequence[tuple[str, str]] = ()  # the reason and address of each story link that failed its first try
    kept: bool = False  # the feed's entry was stored in the place of some page
    pages_read: int = 0  # stories that came from their own pages
    setbacks: Mapping[str, int] = field(default_factory=dict)  # story links that failed on any try, by reason
    bare: Sequence[str] = ()  # start pages that have no story link
    emptied: Sequence[str] = ()  # those of them that had some before this round
    fresh: int = 0  # story links that were new
    strays: Sequence[str] | None = None  # story-like links that [links] articles left out; None if nothing changed
    others: Sequence[str] = ()  # links that it left out, and that are no stories
    gaps: Sequence[Gap] = ()  # that no listing closed
    filled: Sequence[Gap] = ()  # that a catch-up did close
    new_rules: bool = False  # the first round under these link rules
    completeness: Completeness | None = None
    latest: Sequence[Outcome] | None = None  # its latest stories, if they were counted in this round
    fruitless: Mapping[str, int] | None = None  # if it has never given a story: its links that failed, by reason
    no_links: str = ""  # why its listings show no story to take, if that is so and the reason is known
    listings: Mapping[str, Listing] = field(default_factory=dict)
    browser_problem: str | None = None  # see SiteRecord


class RecentStories:
    """Newest first, less galleries and what is not a whole page's text. The store is read only as far as needed."""

    def __init__(self, latest: Iterator[Article], looked: str | None, after: int) -> None:
        self._latest, self._looked = latest, looked
        self._left = PAST + max(LONGEST_RUN, 4 * after)  # to be read beyond `looked`
        self._passed_over, self._beyond = 0, False
        self._stories: list[Article] = []
        self._fresh = 0
        self.newest: str | None = None  # the id, once anything was read

    def __iter__(self) -> Iterator[Article]:
        for place in count():
            while place == len(self._stories):
                if not self._read_one():
                    return
            yield self._stories[place]

    def fresh(self) -> list[Article]:
        """Those that came after `looked`."""
        while not self._beyond and self._read_one():
            pass
        return self._stories[: self._fresh]

    def first(self, number: int) -> list[Article]:
        return list(islice(self, number))

    def _read_one(self) -> bool:
        if not (self._left and self._passed_over < _MOST_PASSED_OVER and (article := next(self._latest, None))):
            return False
        self.newest = self.newest or article.id
        # With no earlier look, an archive of any size counts as new, so only its end is read.
        self._beyond |= article.id == self._looked or self._fresh >= _MOST_PASSED_OVER
        if not shows_its_page(article) or (size_of(article) < _CAPTION and _PICTURES.search(path_of(article.url))):
            self._passed_over += 1
        else:
            # An update's date that stands in for `published` must not hide its loss.
            self._stories.append(without_an_update(article))
            self._left -= self._beyond
            self._fresh += not self._beyond
        return True


def shows_its_page(story: Article) -> bool:
    """Whether its fields say how the site's pages are read. A feed's entry, a part of a page or a PDF does not."""
    is_no_page = is_from_feed(story) or is_from_pdf(story) or points_into_page(story.url)
    return not (story.paywalled or story.partial or is_no_page)


def size_of(story: Article) -> int:
    return len(story.body or "")


def is_stub(story: Article, usual_size: int) -> bool:
    """A page with no more than a caption or two, on a site whose stories are longer."""
    return size_of(story) < min(2 * _CAPTION, usual_size / 4)


def fetch_time(story: Article) -> datetime:
    assert story.fetched is not None
    return story.fetched
