"""Decides when a page is done. The less it shows, the longer it is waited for."""

import math
from dataclasses import dataclass
from enum import IntEnum

from newsbeat.crawl._shells import is_shell, may_be_shell
from newsbeat.markup import Tree

_SOME_TEXT, _MUCH_TEXT = 100, 1000  # characters outside the page frame
_HEADLINE, _PARAGRAPH = 20, 150  # characters
_LISTED_LINKS, _MOST_NODES = ":is(h2,h3,h4,li,td,article,main) a[href]:not(:is(nav,footer,aside) a)", 100


class Fill(IntEnum):
    EMPTY = 0
    THIN = 1
    FULL = 2


# Seconds of calm that end the wait.
_CALM = {Fill.EMPTY: 3.0, Fill.THIN: 0.4, Fill.FULL: 0.25}
_CALM_WITH_SOCKET, _CALM_WHILE_EMPTY_BUT_ALIVE = 1.5, 8.0
# The longest wait once a page shows that much: in seconds, and as a share of the timeout.
_LONGEST = {Fill.EMPTY: (math.inf, 1.0), Fill.THIN: (12.0, 0.7), Fill.FULL: (5.0, 0.5)}
_LONGEST_TIMER = 15.0


def fill_of(tree: Tree, characters: int) -> Fill:
    is_bare = characters < _SOME_TEXT and tree.css_first("h1,h2,h3,a[href],img") is None
    if is_bare or (is_shell(tree) and not _has_content(tree)):
        return Fill.EMPTY
    return Fill.THIN if characters < _MUCH_TEXT or may_be_shell(tree) else Fill.FULL


def seems_unfinished(tree: Tree, characters: int) -> bool:
    """Whether it shows too little to be taken as it is, now that some of its data has failed to come."""
    return characters < _MUCH_TEXT and (may_be_shell(tree) or not _has_content(tree))


def _has_content(tree: Tree) -> bool:
    """A linked headline, or a paragraph under a heading."""
    if any(len(node.text().strip()) >= _HEADLINE for node in tree.css(_LISTED_LINKS)[:_MOST_NODES]):
        return True
    paragraphs = tree.css("p")[:_MOST_NODES] if tree.css_first("h1,h2") is not None else []
    return any(len(node.text().strip()) >= _PARAGRAPH for node in paragraphs)


@dataclass(frozen=True, slots=True, kw_only=True)
class Activity:
    """What a page has done since the last look. Requests and timers that merely repeat are left out."""

    text: int = 0  # a hash of it, less its digits
    working: bool = False  # it is being parsed, has a timer that is due, or asks its own site
    asks_others: bool = False
    polling: bool = False  # it has any timer at all
    listening: bool = False  # on a WebSocket


class Settling:
    """Times are seconds since the page was opened."""

    def __init__(self, timeout: float) -> None:
        self.fill = Fill.EMPTY
        self._timeout, self._filled_at, self._active_at = timeout, 0.0, 0.0
        self._texts: set[int] = set()  # a carousel comes back to those that it has shown

    def is_new(self, text: int) -> bool:
        return text not in self._texts

    def note_fill(self, fill: Fill, now: float) -> None:
        if fill != self.fill:
            self.fill, self._filled_at = fill, now

    def timer_horizon(self, now: float) -> float:
        """How soon a timer must be due to be worth the wait."""
        return min(self._end() - now, _LONGEST_TIMER)

    def is_done(self, activity: Activity, now: float) -> bool:
        # Once there is something to read, a request to another site is more likely an advertiser's than an API's.
        others_count = self.fill is Fill.EMPTY or now < (self._filled_at + self._end()) / 2
        if self.is_new(activity.text) or activity.working or (activity.asks_others and others_count):
            self._active_at = now
        self._texts.add(activity.text)
        calm = max(_CALM[self.fill], _CALM_WITH_SOCKET * activity.listening)
        if self.fill is Fill.EMPTY and (activity.polling or activity.listening):
            calm = _CALM_WHILE_EMPTY_BUT_ALIVE
        return now >= self._end() or now - self._active_at >= calm

    def _end(self) -> float:
        seconds, share = _LONGEST[self.fill]
        return min(self._filled_at + min(seconds, share * self._timeout), self._timeout)
