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
from newsbeat.extraction.dates._moment import FARTHEST_EAST, FARTHEST_WEST
from newsbeat.extraction.page._text import SENTENCE_ENDS, key_of
from newsbeat.records import FROM_UPDATE
from newsbeat.urls.addresses import path_of

Names = Candidate[list[str]]
Date = Candidate[str]

_IN_METADATA = frozenset({"json_ld", "json_ld_of_page", "author_tag", "story_tag", "feed"})
_SHOWN = frozenset({"near_headline", "near_end", "label", "class", "opens_text", "dateline", "agency_credit"})
_CREDITED = frozenset({"label", "profile_link", "marked_as_name", "beside_avatar", "dateline", "agency_credit"})
_PERSONAL = frozenset({"given_name", "json_ld_person", "team"})
_AUTHOR_ELEMENT = ".author,.post-author,.entry-author,.article-author,.autor,.auteur"
_CONTROL = "a,button,[onclick],[role=button]"
_FEW = 5  # elements
_MOST_TOPICS = 40  # of one list
_AN_EDITION = timedelta(days=45)  # a monthly's stories may all be so old, and have one day
_MOMENT = 180  # seconds
_HALF_HOUR = 1800  # seconds; nearly all zones are a whole number of these apart


def own_authors(viable: Sequence[Names], document: Document) -> list[Names]:
    """`viable` is best first. A site may have one author, so a name goes only if something else speaks against it."""
    if _is_of_no_site(document):
        return list(viable)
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
        if not shared or _is_signed(each) or (is_sole and each is viable[0] and _is_a_person(each, document))
    ]


def _is_signed(names: Names) -> bool:
    """Whether the page presents them as the story's writers. A button may well stand in a byline's element."""
    evidence = names.evidence.keys()
    if evidence.isdisjoint(_SHOWN):
        return False
    is_latin = names.value[0][0] < "\u0370"  # in other scripts few given names are known
    return not (evidence.isdisjoint(_CREDITED | _PERSONAL | _IN_METADATA) and is_latin)


def _is_a_person(names: Names, document: Document) -> bool:
    """Most of the world's given names are not known, so the page may vouch for one."""
    evidence, name = names.evidence.keys(), names.value[0]
    if not evidence.isdisjoint(_PERSONAL):
        return True
    if "full_name" not in evidence:
        return False
    return evidence.isdisjoint(_SHOWN) or _is_all_of_an_author_element(name, document) or _is_spoken_of(name, document)


def _is_all_of_an_author_element(name: str, document: Document) -> bool:
    """One that is called so, and cannot be clicked. A byline's element may hold anything."""
    nodes = document.tree.css(_AUTHOR_ELEMENT)[:_FEW]
    return any(node.text().split() == name.split() and not node.css_first(_CONTROL) for node in nodes)


def _is_spoken_of(name: str, document: Document) -> bool:
    """In the site's name, a notice of copyright or a sentence, as a button's words are not."""
    lines = (line.text for line in document.outline.blocks if "©" in line.text or line.text[-1] in SENTENCE_ENDS)
    texts = (document.meta.title, document.meta.get("copyright"), *lines)
    return key_of(name) in key_of(document.host) or any(name in text for text in texts)


def own_topics(found: Sequence[Names], document: Document) -> list[Names]:
    """A site may be one section of a paper. That section stays, if the story's address has it too."""
    if not found or _is_of_no_site(document):
        return list(found)
    folders = set(map(key_of, path_of(document.url).split("/")[:-1])) if document.url else set()
    keys = {value: key_of(value) for each in found for value in each.value[:_MOST_TOPICS]}
    shared = {value for value, key in keys.items() if key not in folders and _is_site_wide(document, "topic", key)}
    if not shared:
        return list(found)
    return [replace(each, value=[value for value in each.value if value not in shared]) for each in found]


def own_dates(viable: list[Date], document: Document) -> list[Date]:
    """Stories may well share their day. A date goes if it is the masthead's, or the template's beside their own."""
    if (fetched := document.fetched) is None:
        return viable
    of_masthead = _of_the_masthead([each for each in viable if each.source != FROM_UPDATE], "", document)
    of_masthead += _of_the_masthead([each for each in viable if each.source == FROM_UPDATE], "update", document)
    if len(viable) < 2:
        return [] if of_masthead else viable
    shared = [each for each in viable if _is_site_wide(document, "date", _key(each.value, fetched))]
    dates = [each for each in viable if each not in of_masthead]
    own = [each for each in dates if each not in shared]
    return [each for each in dates if each in own or not _gives_way(each, own, fetched)]


def own_changes(viable: list[Date], document: Document) -> list[Date]:
    """A masthead may tell when the site was last updated."""
    of_masthead = _of_the_masthead(viable, "update", document)
    return [each for each in viable if each not in of_masthead]


def _of_the_masthead(dates: list[Date], kind: str, document: Document) -> list[Date]:
    """Those that stand outside the story and are today's, if on this site such dates have never been another day's."""
    outside = [each for each in dates if each.evidence.get("outside_story") and "page_only" in each.evidence]
    if not outside or (fetched := document.fetched) is None:
        return []
    todays = [each for each in outside if _is_today(each.value[: 10 if kind else None], fetched)]
    if not todays:
        document.noted_values[value_hash("masthead", kind)] = False
    return todays if todays and _is_site_wide(document, "masthead", kind) else []


def _gives_way(shared: Date, own: list[Date], fetched: datetime) -> bool:
    """An edition's stories have one date. It stays if the page vouches for it, or for no other."""
    others = [each for each in own if each.source != FROM_UPDATE]
    if not others or _key(shared.value, fetched) == "now":
        return bool(others)
    if any(map(shared.evidence.get, ("tied", "feed", "address"))):
        return False
    if fetched.date() - datetime.fromisoformat(shared.value).date() > _AN_EDITION:
        return True
    is_shown = "page_only" in shared.evidence or shared.evidence.get("also_shown")
    return not is_shown and any(each.evidence.get("tied") or "page_only" not in each.evidence for each in others)


def _is_today(iso: str, fetched: datetime) -> bool:
    """In some zone. With a time of day, it must be the time of the fetch."""
    shown, now = datetime.fromisoformat(iso).replace(tzinfo=UTC), fetched.astimezone(UTC)
    is_now = "T" not in iso or ((now - shown).total_seconds() + _MOMENT) % _HALF_HOUR <= 2 * _MOMENT
    return is_now and (now - FARTHEST_WEST).date() <= shown.date() <= (now + FARTHEST_EAST).date()


def _key(iso: str, fetched: datetime) -> str:
    """Some templates give the time at which the page was served."""
    stated = datetime.fromisoformat(iso)
    return "now" if stated.tzinfo and abs((stated - fetched).total_seconds()) <= _MOMENT else iso


def _is_of_no_site(document: Document) -> bool:
    """As a page that is only extracted. One that is stored has the time of its fetch."""
    return document.fetched is None and not document.rules.furniture


def _is_site_wide(document: Document, kind: str, key: str) -> bool:
    document.noted_values[hashed := value_hash(kind, key)] = True
    return hashed in document.rules.furniture
