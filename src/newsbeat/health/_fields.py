"""Judges each field of a site's latest stories against the stories before them."""

from collections.abc import Callable, Iterable, Iterator
from itertools import islice, takewhile

from newsbeat.health._odds import Break, find_break, has_recovered
from newsbeat.health._recent import Recent, fetch_time, is_odd, size_of
from newsbeat.health._sameness import find_sameness, has_seconds, is_dated_by_fetch, repeats
from newsbeat.records import Article
from newsbeat.sites import Site
from newsbeat.store import Incident, Symptom

_SAMPLES = 3
_SHORT = 5  # times less than the usual size
_SHOWN = 60  # characters of a value


class FieldJudge:
    def __init__(self, site: Site, recent: Recent, usual_size: int) -> None:
        self._site, self._recent, self._usual_size = site, recent, usual_size
        self._after, self._version = site.alert_after, site.rules_version
        self.bodies_broken = False  # a page without text is then no odd one

    def is_over(self, incident: Incident) -> bool:
        name = incident.field or ""
        stories = self._telling(name) if incident.symptom is Symptom.MISSING else self._filled(name)
        since = list(islice(takewhile(lambda story: fetch_time(story) >= incident.since, stories), 200))
        if incident.symptom is Symptom.MISSING:
            marks = [self._misses(story, name) for story in since]
        elif incident.symptom is Symptom.SHORT:
            marks = list(map(self._is_short, since))
        else:
            pairs = zip(since, repeats(since, name), strict=False)
            marks = [same or (name == "published" and is_dated_by_fetch(story)) for story, same in pairs]
        return has_recovered(marks, incident.usual)

    def missing(self, name: str) -> Incident | None:
        """A rule that often misses must not hide the loss of a field that a fallback used to fill."""
        return (self._unmatched(name) if self._is_ruled(name) else None) or self._empty(name)

    def _unmatched(self, name: str) -> Incident | None:
        def misses(story: Article) -> bool:
            return self._misses(story, name)

        def stories() -> Iterator[Article]:
            return (story for story in self._telling(name) if not self._predates_rule(story, name))

        found = find_break(_since_first_sound(map(misses, stories())), self._after, from_the_start=True)
        return _missing(name, _showing(stories(), found, misses), found) if found else None

    def _empty(self, name: str) -> Incident | None:
        def lacks(story: Article) -> bool:
            return not getattr(story, name)

        found = find_break(map(lacks, self._telling(name)), self._after)
        return _missing(name, _showing(self._telling(name), found, lacks), found) if found else None

    def wrong(self, name: str) -> Incident | None:
        if name == "body" and (found := find_break(map(self._is_short, self._filled(name)), self._after)):
            shown = _showing(self._filled(name), found, self._is_short)
            sizes = f"{sum(map(size_of, shown)) // len(shown):,} characters, where {self._usual_size:,} are usual"
            return _trouble(Symptom.SHORT, name, f'"body" was short in {_in_a_row(found)}: {sizes}.', shown, found)
        if found := find_sameness(self._filled(name), name, self._after, ruled=self._is_ruled(name)):
            shown = list(islice(self._filled(name), found.length))
            text = f'"{name}" was the same in {_in_a_row(found)}: "{_excerpt(getattr(shown[0], name))}".'
            return _trouble(Symptom.CONSTANT, name, text, shown, found)
        return self._dated_by_fetch() if name == "published" else None

    def _dated_by_fetch(self) -> Incident | None:
        if not (found := find_break(map(is_dated_by_fetch, self._filled("published")), self._after)):
            return None
        shown = _showing(self._filled("published"), found, is_dated_by_fetch)
        # A site that is polled every minute has many a true date in the minute of its fetch.
        if found.run < 4 * self._after and not any(map(has_seconds, shown)):
            return None
        text = f'"published" was the moment of the fetch in {_in_a_row(found)}.'
        return _trouble(Symptom.CONSTANT, "published", text, shown, found)

    def _telling(self, name: str) -> Iterator[Article]:
        every = name == "body" or self.bodies_broken
        return (story for story in self._recent if every or not is_odd(story, self._usual_size))

    def _filled(self, name: str) -> Iterator[Article]:
        return (story for story in self._telling(name) if getattr(story, name))

    def _is_ruled(self, name: str) -> bool:
        return bool(self._site.rules.fields.get(name))

    def _misses(self, story: Article, name: str) -> bool:
        return not getattr(story, name) or (self._is_ruled(name) and name in self._site.rules.missed(story))

    def _predates_rule(self, story: Article, name: str) -> bool:
        """Today's rule was perhaps never tried on it."""
        return self._is_ruled(name) and story.rules not in (None, self._version) and self._misses(story, name)

    def _is_short(self, story: Article) -> bool:
        return size_of(story) * _SHORT < self._usual_size


def _since_first_sound(marks: Iterable[bool]) -> Iterator[bool]:
    """Less the misses from before a rule first matched: those stories are in a layout that it was not written for."""
    misses, matched = 0, False
    for mark in marks:
        if mark and matched:
            misses += 1
            continue
        yield from [True] * misses + [mark]
        misses, matched = 0, matched or not mark


def _missing(name: str, shown: list[Article], found: Break) -> Incident:
    what = f'its "{name}" rule matched nothing in' if getattr(shown[0], name) else f'"{name}" was missing from'
    return _trouble(Symptom.MISSING, name, f"{what} {_in_a_row(found)}.", shown, found)


def _showing(stories: Iterable[Article], found: Break, shows: Callable[[Article], bool]) -> list[Article]:
    return list(filter(shows, islice(stories, found.length)))


def _trouble(symptom: Symptom, name: str, text: str, shown: list[Article], found: Break) -> Incident:
    samples = tuple((story.id or "", story.url) for story in shown[:_SAMPLES])
    since = min(map(fetch_time, shown))
    return Incident(symptom=symptom, field=name, since=since, text=text, samples=samples, usual=found.usual)


def _in_a_row(found: Break) -> str:
    return f"{found.run:,} stories in a row" if found.run > 1 else "the latest story"


def _excerpt(value: str | list[str]) -> str:
    text = " ".join((value if isinstance(value, str) else ", ".join(value)).split())
    return text[:_SHOWN] + "…" * (len(text) > _SHOWN)
