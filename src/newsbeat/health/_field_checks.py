"""Finds the fields that went missing, short or constant, by comparing the latest stories with those before them."""

import re
from collections.abc import Callable, Iterable, Iterator
from datetime import UTC, datetime, timedelta
from itertools import groupby, islice, pairwise, takewhile

from newsbeat._structs import replace
from newsbeat.health._observations import RecentStories, fetch_time, is_stub, size_of
from newsbeat.health._significance import LEAST_PAST, PAST, Break, find_break, has_recovered, run_needed
from newsbeat.records import Article, is_dated_by_update
from newsbeat.sites import Site
from newsbeat.store import Incident, Symptom

_SAMPLES = 3
_SHORT = 5  # times less than the usual size
_SHOWN = 60  # characters of a value

_SHARED = ("authors", "topics")  # which stories in a row may well have in common
_LEAST_RUN = 3
_LEAST_VARIETY = 4
_LEAST_RATE = 0.2  # of a shared value: one reporter files a batch, or one event fills an evening
_STUCK = timedelta(days=3)
_SKEW = timedelta(seconds=5)
_FETCH_TIME, _UNMATCHED, _UNDATED = "fetch_time", "unmatched_rule", "undated"  # causes
_HOW_MANY = re.compile(r"[\d,]+ stories in a row|[\d,]+ of the latest [\d,]+ stories|the latest story")


class FieldJudge:
    def __init__(self, site: Site, recent: RecentStories, usual_size: int) -> None:
        self._site, self._recent, self._usual_size = site, recent, usual_size
        self._after, self._version = site.alert_after, site.rules_version
        self.bodies_broken = False  # a page without text is then no odd one

    def is_over(self, incident: Incident) -> bool:
        name = incident.field or ""
        stories = self._judgeable(name) if incident.symptom is Symptom.MISSING else self._filled(name)
        since = list(islice(takewhile(lambda story: fetch_time(story) >= incident.since, stories), 200))
        if incident.symptom is Symptom.MISSING and incident.cause == _UNDATED:
            faulty = list(map(_is_undated, since))
        elif incident.symptom is Symptom.MISSING:
            faulty = [self._misses(story, name) for story in since]
        elif incident.symptom is Symptom.SHORT:
            faulty = list(map(self._is_short, since))
        else:
            pairs = zip(since, _repeats(since, name), strict=False)
            faulty = [same or (name == "published" and _is_dated_by_fetch(story)) for story, same in pairs]
        return has_recovered(faulty, incident.usual)

    def recounted(self, incident: Incident, *, again: bool) -> Incident:
        """With the stories that have come since. `again`: the earlier ones were extracted anew."""
        name, shows = incident.field or "", self._sign_of(incident)
        stories = self._judgeable(name) if incident.symptom is Symptom.MISSING else self._filled(name)
        marks = [(story.id, shows(story)) for story in takewhile(lambda it: fetch_time(it) >= incident.since, stories)]
        # Only the latest stories are read, so a long break is counted as it goes.
        if incident.faulty and not (again and sum(mark for _, mark in marks) < min(incident.faulty, len(marks))):
            fresh = {story.id for story in self._recent.fresh()}
            added = [mark for key, mark in marks if key in fresh]
            faulty, judged = incident.faulty + sum(added), incident.judged + len(added)
        else:
            places = [at for at, (_, mark) in enumerate(marks, 1) if mark]
            faulty, judged = len(places), max(places, default=0)
        if not faulty or (faulty, judged) == (incident.faulty, incident.judged):
            return incident
        text = _HOW_MANY.sub(_how_many(faulty, judged, in_a_row=faulty == judged), incident.text, count=1)
        return replace(incident, text=text, faulty=faulty, judged=judged)

    def _sign_of(self, incident: Incident) -> Callable[[Article], bool]:
        """Whether a story shows what the incident's text says."""
        name = incident.field or ""
        if incident.symptom is Symptom.SHORT:
            return self._is_short
        if incident.symptom is Symptom.MISSING:
            signs = {_UNDATED: _is_undated, _UNMATCHED: lambda story: self._misses(story, name)}
            return signs.get(incident.cause, lambda story: not getattr(story, name))
        if incident.cause == _FETCH_TIME:
            return _is_dated_by_fetch
        return lambda story: incident.text.endswith(f': "{_excerpt(getattr(story, name))}".')

    def found(self, name: str) -> Iterator[Incident]:
        """The gravest first. A rule that often misses must not hide the loss of a field that a fallback filled."""
        checks = [self._unmatched] * self._is_ruled(name) + [self._empty, self._undated, self._wrong]
        return filter(None, (check(name) for check in checks))

    def _unmatched(self, name: str) -> Incident | None:
        def misses(story: Article) -> bool:
            return self._misses(story, name)

        def stories() -> Iterator[Article]:
            return (story for story in self._judgeable(name) if not self._predates_rule(story, name))

        found = find_break(_since_first_sound(map(misses, stories())), self._after, from_the_start=True)
        if found is None:
            return None
        shown = _showing(stories(), found, misses)
        is_filled = any(getattr(story, name) for story in shown)
        return replace(_missing(name, shown, found), cause=_UNMATCHED if is_filled else "")

    def _empty(self, name: str) -> Incident | None:
        def lacks(story: Article) -> bool:
            return not getattr(story, name)

        found = find_break(map(lacks, self._judgeable(name)), self._after)
        return _missing(name, _showing(self._judgeable(name), found, lacks), found) if found else None

    def _undated(self, name: str) -> Incident | None:
        """A site that gives only the dates of its updates can lose those too."""
        if name != "published" or not (found := find_break(map(_is_undated, self._judgeable(name)), self._after)):
            return None
        return replace(_missing(name, _showing(self._judgeable(name), found, _is_undated), found), cause=_UNDATED)

    def _wrong(self, name: str) -> Incident | None:
        if name == "body" and (found := find_break(map(self._is_short, self._filled(name)), self._after)):
            shown = _showing(self._filled(name), found, self._is_short)
            sizes = f"{sum(map(size_of, shown)) // len(shown):,} characters, where {self._usual_size:,} are usual"
            return _incident(
                Symptom.SHORT, name, f'"body" was short in {_of_break(shown, found)}: {sizes}.', shown, found
            )
        if name == "published" and (incident := self._dated_by_fetch()):
            return incident
        if found := _find_constant(self._filled(name), name, self._after, ruled=self._is_ruled(name)):
            shown = list(islice(self._filled(name), found.length))
            value = _excerpt(getattr(shown[0], name))
            text = f'"{name}" was the same in {_of_break(shown, found)}: "{value}".'
            return replace(_incident(Symptom.CONSTANT, name, text, shown, found), cause=value)
        return None

    def _dated_by_fetch(self) -> Incident | None:
        if not (found := find_break(map(_is_dated_by_fetch, self._filled("published")), self._after)):
            return None
        shown = _showing(self._filled("published"), found, _is_dated_by_fetch)
        # A site that is polled every minute has many a true date in the minute of its fetch.
        if found.run < 4 * self._after and not any(map(_has_seconds, shown)):
            return None
        text = f'"published" was the moment of the fetch in {_of_break(shown, found)}.'
        return replace(_incident(Symptom.CONSTANT, "published", text, shown, found), cause=_FETCH_TIME)

    def _judgeable(self, name: str) -> Iterator[Article]:
        every = name == "body" or self.bodies_broken
        return (story for story in self._recent if every or not is_stub(story, self._usual_size))

    def _filled(self, name: str) -> Iterator[Article]:
        return (story for story in self._judgeable(name) if getattr(story, name))

    def _is_ruled(self, name: str) -> bool:
        return bool(self._site.rules.fields.get(name))

    def _misses(self, story: Article, name: str) -> bool:
        return not getattr(story, name) or (self._is_ruled(name) and name in self._site.rules.missed(story))

    def _predates_rule(self, story: Article, name: str) -> bool:
        """Today's rule was perhaps never tried on it."""
        return self._is_ruled(name) and story.rules not in (None, self._version) and self._misses(story, name)

    def _is_short(self, story: Article) -> bool:
        return size_of(story) * _SHORT < self._usual_size


def _since_first_sound(faulty: Iterable[bool]) -> Iterator[bool]:
    """Less the misses from before a rule first matched: those stories are in a layout that it was not written for."""
    misses, matched = 0, False
    for miss in faulty:
        if miss and matched:
            misses += 1
            continue
        yield from [True] * misses + [miss]
        misses, matched = 0, matched or not miss


def _missing(name: str, shown: list[Article], found: Break) -> Incident:
    is_filled = any(getattr(story, name) for story in shown)
    what = f'its "{name}" rule matched nothing in' if is_filled else f'"{name}" was missing from'
    return _incident(Symptom.MISSING, name, f"{what} {_of_break(shown, found)}.", shown, found)


def _showing(stories: Iterable[Article], found: Break, shows: Callable[[Article], bool]) -> list[Article]:
    return list(filter(shows, islice(stories, found.length)))


def _incident(symptom: Symptom, name: str, text: str, shown: list[Article], found: Break) -> Incident:
    samples = tuple((story.id or "", story.url) for story in shown[:_SAMPLES])
    since = min(map(fetch_time, shown))
    return Incident(
        symptom=symptom, field=name, since=since, text=text, samples=samples, usual=found.usual,
        faulty=len(shown), judged=found.length,
    )  # fmt: skip


def _of_break(shown: list[Article], found: Break) -> str:
    return _how_many(len(shown), found.length, in_a_row=len(shown) == found.run)


def _how_many(faulty: int, judged: int, *, in_a_row: bool) -> str:
    if not in_a_row:
        return f"{faulty:,} of the latest {judged:,} stories"
    return f"{faulty:,} stories in a row" if faulty > 1 else "the latest story"


def _excerpt(value: str | list[str]) -> str:
    text = " ".join((value if isinstance(value, str) else ", ".join(value)).split())
    return text[:_SHOWN] + "…" * (len(text) > _SHOWN)


def _find_constant(stories: Iterable[Article], name: str, after: int, *, ruled: bool) -> Break | None:
    """A run of stories with one value that the past does not explain. `stories` all have the field."""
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


def _repeats(stories: Iterable[Article], name: str) -> Iterator[bool]:
    """For each story, whether it has the value of one beside it."""
    for _, group in groupby(stories, lambda story: getattr(story, name)):
        run = list(islice(group, PAST))
        one_day = name == "published" and _is_only_a_day(run[0])
        honest = one_day and not _is_stuck(run) and abs(_published(run[0]) - fetch_time(run[0])) < _STUCK
        yield from [len(run) >= _LEAST_RUN and not honest] * len(run)


def _is_undated(story: Article) -> bool:
    return not (story.published or is_dated_by_update(story))


def _is_dated_by_fetch(story: Article) -> bool:
    """A true date lies before the moment at which the story's link was found."""
    if _is_only_a_day(story):
        return False
    published, fetched = _published(story), fetch_time(story)
    if datetime.fromisoformat(story.published or "").tzinfo is None:  # it may be in any zone
        hours = round((published - fetched) / timedelta(hours=1))
        published -= timedelta(hours=hours if abs(hours) <= 14 else 0)
    found = max(story.first_seen or fetched, fetched - timedelta(minutes=1)).replace(microsecond=0)
    return (found if published.second else found.replace(second=0)) <= published <= fetched + _SKEW


def _has_seconds(story: Article) -> bool:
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
    return run >= run_needed(max(rate, _LEAST_RATE * (name in _SHARED)), after)


def _is_only_a_day(story: Article) -> bool:
    return (story.published or "")[10:16] in ("", "T00:00")


def _is_stuck(run: list[Article]) -> bool:
    """New stories have kept coming for days, all with one day."""
    days = {(story.first_seen or fetch_time(story)).date() for story in run}
    return len(days) > 2 and max(days) - min(days) >= _STUCK


def _published(story: Article) -> datetime:
    moment = datetime.fromisoformat(story.published or "")
    return moment if moment.tzinfo else moment.replace(tzinfo=UTC)
