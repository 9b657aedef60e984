"""When the story was published, and when it was last changed."""

from collections.abc import Iterable, Iterator
from datetime import UTC, datetime, time, timedelta, timezone
from itertools import chain, islice

from newsbeat.extraction._document import Document, Found
from newsbeat.extraction._jsonld import name_of
from newsbeat.extraction._nearby import AT_THE_END, FAR_ABOVE
from newsbeat.extraction.dates import (
    Guess,
    Moment,
    completed,
    completed_by_address,
    date_in_address,
    first_after,
    not_after,
    overruled,
    parse_date,
)
from newsbeat.extraction.fields._shown_dates import opening_date, shown_dates, sole_marked_date

_PUBLISHED_TAGS = (
    "article:published_time", "og:article:published_time", "og:published_time", "datepublished", "article:published",
    "parsely-pub-date", "sailthru.date", "pubdate", "publishdate", "publish-date", "publish_date", "published_time",
    "publication_date", "article.published", "cxenseparse:publishtime", "cxenseparse:recs:publishtime",
    "dc.date.issued", "dcterms.issued", "dcterms.created", "citation_publication_date", "citation_date",
)  # fmt: skip
_VAGUE_TAGS = ("date", "dc.date", "dcterms.date", "dc.date.created", "datecreated")
_MODIFIED_TAGS = ("article:modified_time", "og:updated_time", "datemodified", "dcterms.modified", "last-modified")
# A date from these may be another's, so it completes a guess that it fits, and overrules none.
_DOUBTFUL_SOURCES = frozenset({"page", "microdata", *(f"meta:{tag}" for tag in (*_VAGUE_TAGS, "last-modified"))})
_CLAIMS_WEIGHED = 3
_CLAIMS_AGAINST_A_GUESS = 40
_SAME_DAY_NEARLY_EVERYWHERE = range(6, 20)

Claim = tuple[Moment, str]


def published(document: Document) -> Found[str] | None:
    claims = _claims_of_publication(document)
    if (first := next(claims, None)) is None:
        return None
    if first[0].guess:
        others = list(islice(claims, _CLAIMS_AGAINST_A_GUESS))
        first, claims = _as_published(first, others, document), iter(others)
    moment, source = _fullest(first, claims)
    return Found(_in_local_time(moment, document).iso, source)


def modified(document: Document) -> Found[str] | None:
    claims = _claims_of_change(document)
    if (first := next(claims, None)) is None:
        return None
    if first[0].guess:
        others = list(islice(claims, _CLAIMS_AGAINST_A_GUESS))
        first, claims = _by_what_is_stated(first, others) or (_as_modified(first[0], document), first[1]), iter(others)
    moment, source = _fullest(first, claims)
    return Found(moment.iso, source)


def with_stated_parts(moment: Moment, document: Document) -> Moment:
    """For the date that a rule points to. The rule overrules other dates, but what it leaves out is taken from them."""
    if moment.guess is None:
        return moment
    claims = islice(_claims_of_publication(document), _CLAIMS_AGAINST_A_GUESS)
    fitting = [claim for claim in claims if claim[1] == "address" or completed(moment, claim[0])]
    return _as_published((moment, "rule"), fitting, document)[0]


def _as_published(guessed: Claim, others: list[Claim], document: Document) -> Claim:
    moment, source = guessed
    if found := _by_what_is_stated(guessed, others):
        return found
    if whole := completed_by_address(moment, document.url, document.conventions):
        return whole, source
    change = next(_stated(islice(_claims_of_change(document), _CLAIMS_WEIGHED)), None)
    return (not_after(moment, change[0].value.date()), source) if change else guessed


def _as_modified(guessed: Moment, document: Document) -> Moment:
    """A page that shows no year for the story's day either means the year of that day, or the next."""
    shown = next(_shown(document, range(FAR_ABOVE), updates=False), None)
    has_year = shown is not None and shown[0].guess is not Guess.YEAR
    if guessed.guess is not Guess.YEAR or has_year or (start := published(document)) is None:
        return guessed
    return first_after(guessed, datetime.fromisoformat(start.value).date())


def _by_what_is_stated(guessed: Claim, others: list[Claim]) -> Claim | None:
    """A guessed part of a date never beats a stated one."""
    moment, source = guessed
    stated = list(_stated(others))
    sure = [claim for claim in stated if claim[1] not in _DOUBTFUL_SOURCES]
    fitting = ((whole, claim) for claim in sure or stated if (whole := completed(moment, claim[0])))
    for result, claim in chain(fitting, ((overruled(moment, claim[0]), claim) for claim in sure)):
        return claim if result is claim[0] else (result, source)
    return None


def _stated(claims: Iterable[Claim]) -> Iterator[Claim]:
    return (claim for claim in claims if claim[0].guess is None)


def _fullest(best: Claim, claims: Iterator[Claim]) -> Claim:
    """The first claim settles the day. A later one for that day may add the time, or the zone."""
    for _ in range(_CLAIMS_WEIGHED):
        if (best[0].has_time and best[0].value.tzinfo) or (other := next(claims, None)) is None:
            break
        if _refines(other[0], best[0]):
            best = other
    return best


def _in_local_time(moment: Moment, document: Document) -> Moment:
    """Near midnight, UTC may name another day than the page does. The time shown then gives the offset."""
    value = moment.value
    if not moment.has_time or value.utcoffset() != timedelta(0) or value.hour in _SAME_DAY_NEARLY_EVERYWHERE:
        return moment
    for shown, _ in islice(_shown(document, range(10), updates=False), 2):
        apart = shown.value.replace(tzinfo=UTC) - value.replace(second=0)
        an_offset = abs(apart) <= timedelta(hours=14) and apart.seconds % 1800 == 0
        if an_offset and shown.has_time and not shown.value.tzinfo:
            return Moment(value.astimezone(timezone(apart)), has_time=True)
    return moment


def _refines(new: Moment, old: Moment) -> bool:
    if not old.has_time:
        return new.has_time and new.value.date() == old.value.date()
    if new.guess is Guess.DAY:
        return False
    apart = abs(new.aware - old.aware)  # one moment seen from two zones is whole quarters of an hour apart
    return bool(new.value.tzinfo) and apart <= timedelta(hours=14) and (apart.seconds + 60) % 900 <= 120


def _claims_of_publication(document: Document) -> Iterator[Claim]:
    data, entry = document.data, document.entry
    yield from _parsed(document, [(name_of(value), "json-ld") for value in data.values("datePublished")[:1]])
    yield from _parsed(document, list(document.meta.each(*_PUBLISHED_TAGS)))
    yield from _parsed(document, [(data.text("datePublished", pages=True) or data.text("dateCreated"), "json-ld")])
    yield from _shown(document, range(AT_THE_END), updates=False)
    if entry and entry.published:
        yield _from_feed(entry.published, document), "feed"
    in_address = date_in_address(document.url, document.conventions)
    for moment, source in _shown(document, range(AT_THE_END, FAR_ABOVE), updates=False):
        if not in_address or in_address.value.date() == moment.value.date():
            yield moment, source
    yield from _parsed(document, list(document.meta.each(*_VAGUE_TAGS)))
    if in_address:
        yield in_address, "address"
    yield from _parsed(document, [(sole_marked_date(document), "microdata")])
    yield from ((moment, "page") for moment in opening_date(document))
    others = [value for item in data.items if not data.articles for value in data.within(item, "datePublished")]
    yield from _parsed(document, [(name_of(value), "json-ld") for value in others if len(others) == 1])


def _claims_of_change(document: Document) -> Iterator[Claim]:
    yield from _parsed(document, [(document.data.text("dateModified", pages=True), "json-ld")])
    yield from _parsed(document, list(document.meta.each(*_MODIFIED_TAGS)))
    yield from _shown(document, range(FAR_ABOVE), updates=True)
    if document.entry and document.entry.modified:
        yield _from_feed(document.entry.modified, document), "feed"


def _from_feed(value: datetime, document: Document) -> Moment:
    if value.tzinfo is None and value.time() == time.min:
        return Moment(value, has_time=False)
    return Moment(value.replace(tzinfo=value.tzinfo or document.rules.timezone), has_time=True)


def _parsed(document: Document, values: list[tuple[str, str]]) -> Iterator[Claim]:
    return ((moment, source) for text, source in values if text and (moment := parse_date(text, document.conventions)))


def _shown(document: Document, ranks: range, *, updates: bool) -> Iterator[Claim]:
    return ((moment, "page") for moment in shown_dates(document, ranks, updates=updates))
