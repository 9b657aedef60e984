"""Sees from the stored stories that a site's layout has changed, and when.

A redesign may leave every field filled, and wrong. So the markup itself is watched: a kind of element that all earlier
pages had and no recent one has, or the other way round. That is no alarm, only a reason to look at known stories.
"""

from collections.abc import Iterator, Sequence
from datetime import date, datetime
from itertools import accumulate, islice, takewhile
from math import comb

from msgspec import Struct

from newsbeat import extraction
from newsbeat.health._observations import fetch_time, shows_its_page
from newsbeat.records import Article, Page
from newsbeat.store import Articles, Repairs

RECENT = 5  # stories that must show a change
_PAST, _LEAST_PAST, _LONG_PAST = 20, 4, 60
_CHANCE = 2e-4  # that an element of only some stories falls on one side alone
_MANY_FEATURES = 6  # that came, and as many that went, prove a change even where the past is too short for the odds
_LATE = 7  # days from its date to its first sight; a date that is read in the wrong order is mostly so


class LayoutCheck(Struct, frozen=True):
    newest: datetime | None = None  # None if there were too few new stories to look at
    change: datetime | None = None  # the first fetch in a new layout


def plain_stories(articles: Articles, site: str) -> Iterator[Article]:
    """Newest first. A revised story has a later page than its place tells."""
    return (each for each in articles.latest(site) if each.revision == 1 and shows_its_page(each))


def check_layout(site: str, repairs: Repairs, articles: Articles, least: int) -> LayoutCheck:
    """At the stories since the last look, if there are at `least` so many."""
    layout, settled = repairs.layout, repairs.settled
    stories = takewhile(lambda each: layout is None or fetch_time(each) >= layout, plain_stories(articles, site))
    fresh, older = [], []
    for story in stories:
        if settled and fetch_time(story) <= settled:
            older = [story]
            break
        fresh.append(story)
    if len(fresh) < max(least, 1):
        return LayoutCheck()
    # The newest stories of the last look may have begun the change, so the past is taken from before them.
    window = [*fresh, *older, *islice(stories, _PAST + RECENT)]
    newest = articles.page(fresh[0].id or "", 1)
    while window and not _is_comparable(articles.page(window[-1].id or "", 1), newest):
        window.pop()
    count = (
        _LayoutFeatures(window, articles).stories_since_change(len(fresh) + RECENT)
        if len(window) >= RECENT + _LEAST_PAST
        else 0
    )
    count = count or _stories_since_split(window, stories)
    return LayoutCheck(fetch_time(fresh[0]), min(map(fetch_time, window[:count]), default=None))


def _is_comparable(page: Page | None, newest: Page | None) -> bool:
    """Pruning takes the oldest pages, and a newer slimmer keeps more of the latest. Neither is a redesign."""
    return page is not None and not (newest and extraction.assembled_since(page, newest))


def _are_read_alike(stories: Sequence[Article]) -> bool:
    return len({(each.rules, each.extractor) for each in stories}) == 1


def _stories_since_split(window: Sequence[Article], older: Iterator[Article]) -> int:
    """Under two layouts at once, no run is long. But a field begins to miss, or to come from a new place, on many."""
    places: dict[object, list[int]] = {}
    for at, story in enumerate(window):
        for feature in _sources(story):
            places.setdefault(feature, []).append(at)
    new = {
        feature: ats for feature, ats in places.items() if len(ats) >= RECENT and ats[-1] < len(window) - _LEAST_PAST
    }
    past = list(islice(older, _LONG_PAST)) if new else []
    for feature, ats in new.items():
        clean = next((at for at, story in enumerate(past) if feature in _sources(story)), len(past))
        if comb(ats[-1] + 1, len(ats)) / comb(len(window) + clean, len(ats)) < _CHANCE:
            return ats[-1] + 1 if _are_read_alike(window) else 0
    return 0


def _sources(story: Article) -> list[object]:
    return [(name, story.sources.get(name)) for name in extraction.RULE_FIELDS]


class _LayoutFeatures:
    """Pages are read as they are needed, since the first few usually settle that nothing has changed."""

    def __init__(self, stories: Sequence[Article], articles: Articles) -> None:
        self._stories, self._articles = stories, articles
        self._one_version = _are_read_alike(stories)
        self._read: dict[int, set[object]] = {}

    def stories_since_change(self, most: int) -> int:
        total = len(self._stories)
        recent, past = range(RECENT), range(min(most, total - _LEAST_PAST), total)
        come, gone = self._only_in(recent, past), self._only_in(past, recent)
        if not (come or gone):
            return 0
        votes = (
            1 if 2 * (len(come & features) + len(gone - features)) > len(come) + len(gone) else -1
            for features in map(self._of, range(past.start))
        )
        sums = list(accumulate(votes, initial=0))
        count = max(RECENT, max(range(len(sums)), key=lambda at: (sums[at], at)))
        recent, past = range(max(0, count - _PAST), count), range(count, min(count + _PAST, total))
        chances = [self._chances(come, recent, past), self._chances(gone, past, recent)]
        rare = any(each < _CHANCE for side in chances for each in side)
        return count if rare or min(map(len, chances)) >= _MANY_FEATURES else 0

    def _only_in(self, side: range, other: range) -> set[object]:
        """The features that are usual on one side, and that none on the other has."""
        a, b, c = map(self._of, side[:3])
        features = (a & b) | (a & c) | (b & c)
        for at in other:
            if not (features := features - self._of(at)):
                break
        return {feature for feature in features if sum(feature in self._of(at) for at in side) >= 0.75 * len(side)}

    def _chances(self, features: set[object], side: range, other: range) -> list[float]:
        """For each feature that only one side has, how likely that would be if its stories were spread at random."""
        own = (feature for feature in features if not any(feature in self._of(at) for at in other))
        counts = (sum(feature in self._of(at) for at in side) for feature in own)
        return [comb(len(side), count) / comb(len(side) + len(other), count) for count in counts]

    def _of(self, at: int) -> set[object]:
        if at not in self._read:
            story = self._stories[at]
            page = self._articles.page(story.id or "", story.revision)
            self._read[at] = features = set[object](extraction.layout_hashes(page.html) if page else ())
            if self._one_version:
                features.update(story.sources.items(), _date_features(story))
        return self._read[at]


def _date_features(story: Article) -> list[object]:
    if not story.published:
        return []
    late = abs((fetch_time(story).date() - date.fromisoformat(story.published[:10])).days) > _LATE
    return [("late", late), ("precision", len(story.published))]
