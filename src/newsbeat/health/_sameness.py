"""Values that are there, and wrong: one for every story, or a date that only says when the page was fetched."""

from collections.abc import Iterable, Iterator
from datetime import UTC, datetime, timedelta
from itertools import groupby, islice, pairwise

from newsbeat.health._odds import LEAST_PAST, PAST, Break, needed
from newsbeat.health._recent import fetch_time
from newsbeat.records import Article

_SHARED = ("authors", "topics")  # which stories in a row may well have in common
_LEAST_RUN = 3
_LEAST_VARIETY = 4
_LEAST_RATE = 0.2  # of a shared value: one reporter files a batch, or one event fills an evening
_STUCK = timedelta(days=3)
_SKEW = timedelta(seconds=5)


def find_sameness(stories: Iterable[Article], name: str, after: int, *, ruled: bool) -> Break | None:
    """`stories` all have the field."""
    rest, run, past = iter(stories), list[Article](), []
    for story in rest:
        if run and getattr(story, name) != getattr(run[0], name):
            past.append(story)
            break
        run.append(story)
    if len(run) < max(after, _LEAST_RUN):
        return None
    past += islice(rest, PAST)
    found = Break(len(run), len(run), 1.0)
    if name == "published" and _is_only_a_day(run[0]):
        if _is_stuck(run):
            return found if past else None
        if abs(_published(run[0]) - fetch_time(run[0])) < _STUCK:
            return None
    if len(past) < LEAST_PAST:
        return found if ruled and name in ("title", "body") else None
    return found if _is_unusual(len(run), str(getattr(run[0], name)), past, name, after) else None


def repeats(stories: Iterable[Article], name: str) -> Iterator[bool]:
    """For each story, whether it has the value of one beside it."""
    for _, group in groupby(stories, lambda story: getattr(story, name)):
        run = list(islice(group, PAST))
        one_day = name == "published" and _is_only_a_day(run[0])
        honest = one_day and not _is_stuck(run) and abs(_published(run[0]) - fetch_time(run[0])) < _STUCK
        yield from [len(run) >= _LEAST_RUN and not honest] * len(run)


def is_dated_by_fetch(story: Article) -> bool:
    """A true date lies before the moment at which the story's link was found."""
    if _is_only_a_day(story):
        return False
    published, fetched = _published(story), fetch_time(story)
    if datetime.fromisoformat(story.published or "").tzinfo is None:  # it may be in any zone
        hours = round((published - fetched) / timedelta(hours=1))
        published -= timedelta(hours=hours if abs(hours) <= 14 else 0)
    found = max(story.first_seen or fetched, fetched - timedelta(minutes=1)).replace(microsecond=0)
    return (found if published.second else found.replace(second=0)) <= published <= fetched + _SKEW


def has_seconds(story: Article) -> bool:
    return _published(story).second > 0


def _is_unusual(run: int, value: str, past: list[Article], name: str, after: int) -> bool:
    values = [str(getattr(story, name)) for story in past]
    runs = [len(list(group)) for _, group in groupby(values)]
    if name not in _SHARED and len(runs) - sum(each > 1 for each in runs) >= LEAST_PAST and name != "published":
        values = [each for each, _ in groupby(values)]  # an earlier break does not make it usual
        runs = [1]
    rate = max(sum(a == b for a, b in pairwise(values)), values.count(value) * (name in _SHARED)) / len(values)
    if rate > 0.5 or len(set(values)) < _LEAST_VARIETY or run <= 2 * max(runs):
        return False
    return run >= needed(max(rate, _LEAST_RATE * (name in _SHARED)), after)


def _is_only_a_day(story: Article) -> bool:
    return (story.published or "")[10:16] in ("", "T00:00")


def _is_stuck(run: list[Article]) -> bool:
    """New stories have kept coming for days, all with one day."""
    days = {(story.first_seen or fetch_time(story)).date() for story in run}
    return len(days) > 2 and max(days) - min(days) >= _STUCK


def _published(story: Article) -> datetime:
    moment = datetime.fromisoformat(story.published or "")
    return moment if moment.tzinfo else moment.replace(tzinfo=UTC)
