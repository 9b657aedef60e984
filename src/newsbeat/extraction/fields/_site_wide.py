"""Takes out the candidates that stand on all of a site's stories, and so say nothing of this one.

To ask about a value is to note it among the story's passages, from which the site's boilerplate is learnt. What is
asked never depends on the answers, so a story has the same passages whenever it is read.
"""

from collections.abc import Sequence
from dataclasses import replace
from datetime import UTC, datetime, timedelta

from newsbeat.extraction._boilerplate import value_hash
from newsbeat.extraction._document import Document
from newsbeat.extraction._ranking import Candidate
from newsbeat.extraction.page._text import key_of
from newsbeat.urls.addresses import path_of

Names = Candidate[list[str]]

_IN_METADATA = frozenset({"json_ld", "json_ld_of_page", "author_tag", "story_tag", "feed"})
_SHOWN = frozenset({"near_headline", "near_end", "label", "class", "opens_text", "dateline", "agency_credit"})
_CREDITED = frozenset({"label", "profile_link", "marked_as_name", "beside_avatar", "dateline", "agency_credit"})
_PERSONAL = frozenset({"given_name", "json_ld_person", "team"})
_MOST_TOPICS = 40  # of one list
_WEST, _EAST = timedelta(hours=12), timedelta(hours=14)  # the farthest zones
_MOMENT = 180  # seconds
_HALF_HOUR = 1800  # seconds; nearly all zones are a whole number of these apart


def own_authors(viable: Sequence[Names], document: Document) -> list[Names]:
    """`viable` is best first. A site may have one author, so a name goes only if something else speaks against it."""
    keys = [" ".join(map(key_of, each.value)) for each in viable]
    is_shared = [_is_site_wide(document, "author", key) if len(viable) > 1 or not _is_signed(each) else False
                 for each, key in zip(viable, keys, strict=True)]  # fmt: skip
    is_sole = bool(viable) and not _is_signed(viable[0]) and _is_site_wide(document, "sole author", keys[0])
    own = [each for each, shared in zip(viable, is_shared, strict=True) if not shared]
    if any(map(_is_signed, own)):
        return own
    return [
        each
        for each, shared in zip(viable, is_shared, strict=True)
        if not shared or _is_signed(each) or (is_sole and each is viable[0] and _is_a_person(each))
    ]


def _is_signed(names: Names) -> bool:
    """Whether the page presents them as the story's writers. A button may well stand in a byline's element."""
    evidence = names.evidence.keys()
    if evidence.isdisjoint(_SHOWN):
        return False
    is_latin = names.value[0][0] < "\u0370"  # in other scripts few given names are known
    return not (evidence.isdisjoint(_CREDITED | _PERSONAL | _IN_METADATA) and is_latin)


def _is_a_person(names: Names) -> bool:
    evidence = names.evidence.keys()
    return not evidence.isdisjoint(_PERSONAL) or ("full_name" in evidence and evidence.isdisjoint(_SHOWN))


def own_topics(found: Sequence[Names], document: Document) -> list[Names]:
    """A site may be one section of a paper. That section stays, if the story's address has it too."""
    folders = set(map(key_of, path_of(document.url).split("/")[:-1])) if found and document.url else set()
    keys = {value: key_of(value) for each in found for value in each.value[:_MOST_TOPICS]}
    shared = {value for value, key in keys.items() if key not in folders and _is_site_wide(document, "topic", key)}
    return [replace(each, value=[value for value in each.value if value not in shared]) for each in found]


def own_dates(viable: Sequence[Candidate[str]], document: Document) -> list[Candidate[str]]:
    """Stories may well share their day. So a date goes if it is the masthead's, or if another can take its place."""
    if (fetched := document.fetched) is None:
        return list(viable)
    outside = [each for each in viable if _may_be_in_the_masthead(each)]
    todays = [each for each in outside if _is_today(each.value, fetched)]
    if outside and not todays:
        document.noted_values[value_hash("masthead", "")] = False
    in_masthead = todays if todays and _is_site_wide(document, "masthead", "") else []
    shared = [each for each in viable if len(viable) > 1 and _is_site_wide(document, "date", _key(each.value, fetched))]
    dates = [each for each in viable if each not in in_masthead]
    return [each for each in dates if each not in shared] or dates


def _may_be_in_the_masthead(date: Candidate[str]) -> bool:
    evidence = date.evidence
    return bool(evidence.get("outside_story") and evidence.get("page_only") and not evidence.get("tied"))


def _is_today(iso: str, fetched: datetime) -> bool:
    """In some zone. With a time of day, it must be the time of the fetch."""
    shown, now = datetime.fromisoformat(iso).replace(tzinfo=UTC), fetched.astimezone(UTC)
    is_now = "T" not in iso or ((now - shown).total_seconds() + _MOMENT) % _HALF_HOUR <= 2 * _MOMENT
    return is_now and (now - _WEST).date() <= shown.date() <= (now + _EAST).date()


def _key(iso: str, fetched: datetime) -> str:
    """Some templates give the time at which the page was served."""
    stated = datetime.fromisoformat(iso)
    return "now" if stated.tzinfo and abs((stated - fetched).total_seconds()) <= _MOMENT else iso


def _is_site_wide(document: Document, kind: str, key: str) -> bool:
    document.noted_values[hashed := value_hash(kind, key)] = True
    return hashed in document.rules.furniture
