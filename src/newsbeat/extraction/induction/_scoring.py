"""How well a value that was read now agrees with the known one, which is itself an extractor's and may have faults."""

import re
from collections.abc import Iterable, Set
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta, tzinfo
from enum import IntEnum
from typing import Any

from newsbeat.extraction.dates._moment import FARTHEST_EAST
from newsbeat.extraction.induction._reference_pages import ReferencePage
from newsbeat.extraction.page._outline import HEADINGS, Block, Box
from newsbeat.extraction.page._text import key_of
from newsbeat.records import Article

_LISTS = ("authors", "topics")
_SEPARATORS = frozenset("|·•—–-/\\,;:»›>→")
_QUOTES = re.compile("[\\s\"'“”„‘’‚«»]+")

_PUNCTUATION = re.compile(r"[\W_]+")
_METADATA = ("json-ld", "meta:", "microdata")

_MOST = 0.9
_SCRAPS = 0.02
_PARTS_OF_A_TEXT = HEADINGS | frozenset("p ul ol li blockquote pre table thead tbody tr th td dl dt dd".split())


class Grade(IntEnum):
    WRONG = 0
    CLOSE = 1  # right as far as it goes: the day without the time, some of the topics, nearly all of the text
    EXACT = 2


def grade(name: str, value: Any, reference: ReferencePage, notices: Set[str] = frozenset()) -> Grade:
    """`notices` are the keys of lines that every page has now."""
    known = getattr(reference.known, name)
    if not known or not value:
        return Grade.EXACT if not known and not value else Grade.WRONG
    if name == "published":
        return _of_time(known, value, reference)
    if name == "body":
        found = _difference(value, reference, notices)
        return Grade.EXACT if found.is_none else Grade(_is_harmless(found, reference))
    if name == "title":
        same = _QUOTES.sub("", known) == _QUOTES.sub("", value)
        return Grade.EXACT if same else Grade(key_of(known) == key_of(value) and len(value) <= len(known))
    if new_edges(value, known) or (name == "authors" and has_run_together(value, known)):
        return Grade.WRONG
    wanted, got = set(map(key_of, known)), set(map(key_of, value))
    if name == "authors" and got == wanted - set(map(key_of, reference.known.topics + reference.today.topics)):
        return Grade.EXACT  # the archive took a section for one more name
    return Grade.EXACT if got == wanted else Grade(name == "topics" and got < wanted)


def score(name: str, grades: Iterable[tuple[Grade, bool]], count: int) -> int | None:
    """The sum of a rule's `count` grades, each with whether it gave a value. None if it is wrong.

    The archive may name an author where a story has none, so a rule may find nobody now and then.
    """
    total, spare = 0, count // 3 if name in _LISTS else 0
    for mark, filled in grades:
        if mark is Grade.WRONG and (filled or (spare := spare - 1) < 0):
            return None
        total += mark
    return total


def is_truer(name: str, reference: ReferencePage) -> bool:
    """Whether today's reading may differ from the known value by being right, so that no rule should undo it.

    The publisher has added to the text, or has corrected the time or given it a zone; topics and authors were missed
    on the old page; or the title had other punctuation, or a kicker that was taken for a part of it.
    """
    known, value = getattr(reference.known, name), getattr(reference.today, name)
    if not known or not value:
        return False
    if name == "body":
        return _has_grown(reference)
    if name == "title":
        if _PUNCTUATION.sub("", known) == _PUNCTUATION.sub("", value) and len(value) > len(known):
            return not new_edges([value], [known]) and (known[:1], known[-1:]) == (value[:1], value[-1:])
        claims = reference.now.claimed_titles
        named, whole = (any(key_of(title) in claim for claim in claims) for title in (value, known))
        stated_before = key_of(known) in key_of(reference.before.document.meta.title)
        return known.endswith(value) and 2 * len(value) > len(known) and named and not (whole or stated_before)
    if name == "published":
        if not is_stated(reference.today, name) or "T" not in value:
            return False
        if "T" in known and value[19:] and not known[19:]:
            return is_zone_apart(time_shift(known, value))
        same_source = reference.today.sources[name] == reference.known.sources.get(name)
        return same_source and (known[:10], known[19:]) == (value[:10], value[19:])
    if name not in _LISTS or not set(map(key_of, known)) < set(map(key_of, value)):
        return False
    confused = name == "authors" and set(map(key_of, value)) & set(map(key_of, reference.known.topics))
    credited_otherwise = name == "authors" and any(map(reference.now.credits_otherwise, set(value) - set(known)))
    return not (confused or credited_otherwise) and all(map(reference.before.shows, value))


def is_slightly_different(reference: ReferencePage, notices: Set[str]) -> bool:
    """Of today's body."""
    found = _difference(reference.today.body or "", reference, notices)
    return found.is_slight or _is_harmless(found, reference)


def is_stated(article: Article, name: str) -> bool:
    """Whether the value is from metadata, which says what it is."""
    return article.sources.get(name, "").startswith(_METADATA)


def time_shift(known: str, value: str) -> timedelta:
    """Between the clocks, unless both have a zone."""
    was, now = datetime.fromisoformat(known), datetime.fromisoformat(value)
    return now - was if was.tzinfo and now.tzinfo else now.replace(tzinfo=None) - was.replace(tzinfo=None)


def is_zone_apart(shift: timedelta) -> bool:
    """By whole quarters of an hour, with play for the seconds that a page leaves out."""
    return abs(shift) <= FARTHEST_EAST and (abs(shift).seconds + 59) % 900 < 119


def new_edges(values: list[str], known: list[str]) -> set[str]:
    """The separators that came with the values."""
    return _edges(values) - _edges(known)


def has_run_together(names: list[str], known: list[str]) -> bool:
    """As "Wren Quill" has in "wrenquill"."""
    spaced = {key_of(name) for name in known if " " in name and name.isascii()}
    return any(" " not in name and key_of(name) in spaced for name in names)


def _edges(values: list[str]) -> set[str]:
    return {char for value in values for char in (value[:1], value[-1:]) if char in _SEPARATORS}


def _of_time(known: str, value: str, reference: ReferencePage) -> Grade:
    was, now, zone = datetime.fromisoformat(known), datetime.fromisoformat(value), reference.rules.timezone
    if "T" not in known or "T" not in value:
        if not _days(was, zone) & _days(now, zone):
            return Grade.WRONG
        return Grade.CLOSE if "T" in known else Grade.EXACT
    if was.tzinfo and now.tzinfo:
        apart = abs(was.astimezone(UTC) - now.astimezone(UTC))
    else:
        apart = abs(was.replace(tzinfo=None) - now.replace(tzinfo=None))
    if apart < timedelta(minutes=1):
        return Grade.CLOSE if was.tzinfo and not now.tzinfo else Grade.EXACT
    if was.utcoffset() == timedelta(0) and not now.tzinfo:  # the page shows the time of a zone that nobody has named
        return Grade(apart <= FARTHEST_EAST and (apart.seconds + 59) % 1800 < 119)
    return Grade(apart <= _play(was, reference.old.fetched) + _play(now, reference.new.fetched))


def _days(moment: datetime, zone: tzinfo | None) -> set[object]:
    return {moment.date(), moment.astimezone(zone).date()} if zone and moment.tzinfo else {moment.date()}


def _play(moment: datetime, fetched: datetime) -> timedelta:
    """A time that is whole hours before the fetch was probably shown as "3 hours ago"."""
    age = fetched.replace(second=0, microsecond=0) - moment if moment.tzinfo else timedelta(days=9)
    if age < timedelta(hours=1):
        return timedelta(minutes=1)
    return timedelta(hours=1) if age < timedelta(days=3) and age.seconds % 3600 == 0 else timedelta(0)


@dataclass(frozen=True, slots=True)
class _Difference:
    """Lines are given by their keys."""

    known: list[str]
    read: list[str]
    missing: list[str]
    added: list[str]

    @property
    def is_none(self) -> bool:
        return "".join(self.known) == "".join(self.read)

    @property
    def is_slight(self) -> bool:
        return _size(self.missing) <= (1 - _MOST) * _size(self.known) and _size(self.added) <= (1 - _MOST) * _size(
            self.read
        )


def _difference(value: str, reference: ReferencePage, notices: Set[str]) -> _Difference:
    """`notices` are the lines that every page has now. They do not count as added, being boilerplate to be learnt."""
    known, spare = reference.text, reference.strays
    read = [key for line in value.split("\n") if (key := key_of(line)) and key not in spare]
    whole_known, whole_read = "".join(known), "".join(read)
    missing = [key for key in known if key not in whole_read]
    return _Difference(known, read, missing, [key for key in read if key not in whole_known and key not in notices])


def _is_harmless(found: _Difference, reference: ReferencePage) -> bool:
    """Whether it lies in the standfirst, in scraps that the old page had too, or in an edit."""
    if not is_on_the_page(reference, share=1):
        return found.is_slight
    missing = [key for key in found.missing if key != found.known[0] or reference.known.summary is None]
    added = [key for key in found.added if key != found.read[0] or len(key) < len(found.known[0]) / 4]
    old = all(map(reference.before.shows, found.added))
    return old and max(_size(missing), _size(added)) <= _SCRAPS * _size(found.known)


def _has_grown(reference: ReferencePage) -> bool:
    """Whether today's text is the known one and new lines that are marked up as an editor would add them."""
    found = _difference(reference.today.body or "", reference, frozenset())
    if found.missing or not found.added or any(map(reference.before.shows, found.added)):
        return False
    blocks = {key_of(block.text): block for block in reference.now.outline.blocks}
    own = [blocks[key].box for key in found.known if key in blocks]
    holders, names = {box.parent for box in own}, {"", *(box.names for box in own)}
    written = "".join(key for key, block in blocks.items() if _holder_of(block, names) in holders and not block.linked)
    return all(key in written for key in found.added)


def _holder_of(block: Block, names: Set[str]) -> Box | None:
    """The first box around it that is no heading, list, quotation or table with one of these class names."""
    return next((box for box in block.box.lineage() if box.tag not in _PARTS_OF_A_TEXT or box.names not in names), None)


def is_on_the_page(reference: ReferencePage, share: float = _MOST) -> bool:
    return _size(list(filter(reference.now.shows, reference.text))) >= share * _size(reference.text)


def _size(keys: list[str]) -> int:
    return sum(map(len, keys))
