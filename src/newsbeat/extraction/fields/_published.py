"""When the story was published and last changed. Sources that agree on a day make one candidate, and the best wins."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from datetime import datetime, timedelta
from itertools import chain, islice
from typing import Any

from newsbeat.extraction._document import Document, Found
from newsbeat.extraction._ranking import Candidate, Ranker
from newsbeat.extraction.dates._agreement import agree, in_local_time, is_exact, may_be_another_day, refines
from newsbeat.extraction.dates._guesses import completed, completed_by_address, first_after, not_after, overruled
from newsbeat.extraction.dates._moment import Guess, Moment
from newsbeat.extraction.fields._site_wide import own_changes, own_dates
from newsbeat.extraction.fields.dating._declared import Mention, declared_change, declared_publication, rarely_declared
from newsbeat.extraction.fields.dating._shown import ShownDates, may_add_to, may_show_an_update
from newsbeat.records import FROM_UPDATE

RANKER = Ranker("published")

_METADATA = frozenset({"json_ld", "meta", "json_ld_of_page"})
_SURE = _METADATA | {"feed", "address"}  # a date from elsewhere may be another's, and overrules no guess
_TIES = ("labelled", "microdata", "byline", "dateline")
_NO_LONGER_NEWS = timedelta(days=30)
_BEYOND_DOUBT = 3.5  # a score
_A_ROW = 3  # days, as in a list of events
_MOST_SHOWN = 16
_MOST_AGAINST_METADATA = 3


def published(document: Document) -> Found[str] | None:
    found = candidates(document)
    return choose(own_dates(RANKER.viable(found), document)) if found else None


def choose(viable: list[Candidate[str]]) -> Found[str] | None:
    """`viable` is best first. An update's day stands in only where nothing else dates the story."""
    for each in viable:
        if each.source != FROM_UPDATE:
            return Found(each.value, each.source)
    return Found(viable[0].value.partition("T")[0], FROM_UPDATE) if viable else None


def candidates(document: Document) -> list[Candidate[str]]:
    """One for each day, in ISO 8601.

    `page_only` is in the evidence of a day that no metadata, feed or address names. `tied` is there if a label,
    microdata, a byline or the opening of the text makes a shown date the story's. `outside_story` marks one that may be
    the page's own, as a masthead's is.
    """
    declared = declared_publication(document)
    first = _undisputed(declared)
    if first and is_exact(first) and not may_add_to(first, document):
        if len(declared) == 1 or not may_be_another_day(first):
            evidence = {name: 1.0 for each in declared for name in each.evidence} | {"metadata": 1.0}
            return [Candidate(first.iso, declared[0].source, evidence)]
        shown = []
    else:
        shown = _beside_metadata(first, document) if first else _likely(ShownDates(document, updates=False))
    mentions = _in_order(declared, shown)
    if not any(_is_beyond_doubt(each) if each.source == "page" else each.value.has_time for each in mentions):
        mentions += rarely_declared(document)
    days = _by_day([_as_published(each, mentions, document) for each in mentions])
    found = [_candidate(day, _against_others(day, days, document)) for day in days]
    if not any(map(_is_sure, declared)) and not any(map(_is_beyond_doubt, found)):
        updates = _by_day(_shown_updates(document))
        found += [replace(_candidate(day, {}), source=FROM_UPDATE) for day in updates]
    return found


def modified(document: Document) -> Found[str] | None:
    declared: list[Mention] = []
    for mention in declared_change(document):
        if not declared and is_exact(mention.value) and _is_metadata(mention):
            return Found(mention.value.iso, mention.source)
        declared.append(mention)
    if not ((shown := _shown_updates(document)) or declared):
        return None
    mentions = _in_order(declared, shown)
    days = _by_day([_as_modified(each, mentions, document) for each in mentions])
    return choose(own_changes(RANKER.viable([_candidate(day, {}) for day in days]), document))


def with_stated_parts(moment: Moment, document: Document) -> Moment:
    """For the date that a rule points to. The rule overrules other dates, but what it leaves out is taken from them."""
    if moment.guess is None:
        return moment
    shown = _likely(ShownDates(document, updates=False))
    others = _in_order(declared_publication(document), shown)
    fitting = [each for each in others if each.source == "address" or completed(moment, each.value)]
    return _as_published(Candidate(moment, "rule", {}), fitting, document).value


def _undisputed(declared: list[Mention]) -> Moment | None:
    """The metadata's date, if it states all of it and no other source for machines names another day."""
    if not declared or not _is_metadata(declared[0]) or (first := declared[0].value).guess:
        return None
    return first if all(each.value is first or agree(first, each.value) for each in declared) else None


def _beside_metadata(first: Moment, document: Document) -> list[Mention]:
    """The page is read no further than it could change the result."""
    page = ShownDates(document, updates=False)
    shown = islice(page.at_the_head(), _MOST_AGAINST_METADATA) if first.has_time else page.everywhere()
    return _up_to(shown, lambda each: each.value.has_time and agree(each.value, first) and each.value.iso != first.iso)


def _shown_updates(document: Document) -> list[Mention]:
    return _likely(ShownDates(document, updates=True)) if may_show_an_update(document) else []


def _likely(page: ShownDates) -> list[Mention]:
    found = _up_to(page.at_the_head(), lambda each: _lacks_nothing(each.value) and _is_beyond_doubt(each))
    if (sure := next(filter(_is_beyond_doubt, found), None)) is None:
        return found + list(islice(page.beyond_the_head(), _MOST_SHOWN))
    if any(each.value.has_time for each in found):
        return found
    # A blog gives the day above a post, and the time under it.
    return (
        found
        + [each for each in islice(page.times_after_the_text(), _MOST_SHOWN) if refines(each.value, sure.value)][:1]
    )


def _up_to(mentions: Iterable[Mention], is_the_last: Callable[[Mention], bool]) -> list[Mention]:
    found = []
    for mention in islice(mentions, _MOST_SHOWN):
        found.append(mention)
        if is_the_last(mention):
            break
    return found


def _lacks_nothing(moment: Moment) -> bool:
    return is_exact(moment) and not may_be_another_day(moment)


def _is_beyond_doubt(candidate: Candidate[Any]) -> bool:
    """One outside the story may turn out to be the masthead's."""
    return not candidate.evidence.get("outside_story") and RANKER.score(candidate.evidence) > _BEYOND_DOUBT


def _in_order(declared: list[Mention], shown: list[Mention]) -> list[Mention]:
    """Whose wording of a day is preferred: the metadata's, the page's, then the feed's and the address's."""
    metadata = [each for each in declared if _is_metadata(each)]
    return metadata + _likeliest_first(shown) + declared[len(metadata) :]


def _likeliest_first(shown: list[Mention]) -> list[Mention]:
    return sorted(shown, key=lambda each: -RANKER.score(each.evidence)) if len(shown) > 1 else shown


def _by_day(mentions: list[Mention]) -> list[list[Mention]]:
    days: list[list[Mention]] = []
    for mention in mentions:
        if day := next((day for day in days if agree(day[0].value, mention.value)), None):
            day.append(mention)
        else:
            days.append([mention])
    return days


def _candidate(day: list[Mention], more: dict[str, float]) -> Candidate[str]:
    """It has the evidence of each kind of source, and of the likeliest place on the page."""
    shown = next((each.evidence for each in day if each.source == "page"), {})
    declared = {name: 1.0 for each in day if each.source != "page" for name in each.evidence}
    if declared and shown:
        evidence = declared | {"also_shown": max(0, RANKER.score(shown))}
    else:
        evidence = declared or {**shown, "page_only": 1}
    if not _METADATA.isdisjoint(declared):
        evidence["metadata"] = 1
    if any(map(shown.get, _TIES)):
        evidence["tied"] = 1
    # A masthead's clock agrees with the day of a fresh story.
    if own := [each for each in day if not each.evidence.get("outside_story")]:
        evidence.pop("outside_story", None)
    fullest, *rest = own or day
    for other in rest:
        fullest = other if refines(other.value, fullest.value) else fullest
    others = [each.value for each in day if each.value.has_time and each is not fullest]
    moment = in_local_time(fullest.value, others) if others else fullest.value
    return Candidate(moment.iso, fullest.source, evidence | more)


def _against_others(day: list[Mention], days: list[list[Mention]], document: Document) -> dict[str, float]:
    """Software dates a story anew when it is edited or moved, so of two days the later is the doubtful one."""
    if len(days) < 2:
        return {}
    own = day[0].value
    earlier = [each for other in days if other[0].value.aware < own.aware for each in other]
    change = next(declared_change(document), None) if any(_may_be_the_first(each, own) for each in earlier) else None
    apart = [other for other in days if other[0].evidence.get("set_apart")]
    return {
        **({"one_of_a_row": 1} if len(apart) >= _A_ROW and day in apart else {}),
        "after_a_declared_day": any(_is_sure(each) and each.source != "address" for each in earlier),
        "day_of_the_change": change is not None and (agree(own, change.value) or own.aware > change.value.aware),
        "against_metadata": day is not days[0] and _is_metadata(days[0][0]),
    }


def _may_be_the_first(mention: Mention, later: Moment) -> bool:
    """A fresh story was changed on its own day too, and may well show the date of what happened just before."""
    evidence = mention.evidence
    if mention.source != "page" or RANKER.score(evidence) <= 0:
        return _is_sure(mention)
    is_long_before = later.aware - mention.value.aware > _NO_LONGER_NEWS
    return bool(evidence.get("labelled") or evidence.get("microdata") or (evidence.get("bare") and is_long_before))


def _is_metadata(mention: Mention) -> bool:
    return not _METADATA.isdisjoint(mention.evidence)


def _is_sure(mention: Mention) -> bool:
    return not _SURE.isdisjoint(mention.evidence)


def _as_published(mention: Mention, others: list[Mention], document: Document) -> Mention:
    moment = mention.value
    if moment.guess is None:
        return mention
    if found := _by_what_is_stated(mention, others):
        return found
    if whole := completed_by_address(moment, document.url, document.conventions):
        return replace(mention, value=whole)
    change = next(_stated(chain(declared_change(document), ShownDates(document, updates=True).at_the_head())), None)
    return replace(mention, value=not_after(moment, change.value.value.date())) if change else mention


def _as_modified(mention: Mention, others: list[Mention], document: Document) -> Mention:
    """A page that shows no year for the story's day either means the year of that day, or the next."""
    if mention.value.guess is None:
        return mention
    if found := _by_what_is_stated(mention, others):
        return found
    shown = next(ShownDates(document, updates=False).at_the_head(), None)
    has_year = shown is not None and shown.value.guess is not Guess.YEAR
    if mention.value.guess is not Guess.YEAR or has_year or (start := published(document)) is None:
        return mention
    return replace(mention, value=first_after(mention.value, datetime.fromisoformat(start.value).date()))


def _by_what_is_stated(guessed: Mention, others: list[Mention]) -> Mention | None:
    """A guessed part of a date never beats a stated one."""
    moment, stated = guessed.value, list(_stated(others))
    sure = list(filter(_is_sure, stated))
    fitting = ((whole, other) for other in sure or stated if (whole := completed(moment, other.value)))
    for result, other in chain(fitting, ((overruled(moment, other.value), other) for other in sure)):
        return other if result is other.value else replace(guessed, value=result)
    return None


def _stated(mentions: Iterable[Mention]) -> Iterator[Mention]:
    return (mention for mention in mentions if mention.value.guess is None)
