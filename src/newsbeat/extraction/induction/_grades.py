"""How well a value that was read now agrees with the known one."""

import re
from collections.abc import Set
from datetime import UTC, datetime, timedelta, tzinfo
from enum import IntEnum
from typing import Any

from newsbeat.extraction._text import key_of
from newsbeat.extraction.induction._witness import Witness

_MOST_OF_THE_TEXT = 0.9
_QUOTES = re.compile("[\\s\"'“”„‘’‚«»]+")


class Grade(IntEnum):
    WRONG = 0
    CLOSE = 1  # right as far as it goes: the day without the time, some of the topics, nearly all of the text
    EXACT = 2


def grade(name: str, value: Any, witness: Witness, notices: Set[str] = frozenset()) -> Grade:
    """`notices` are the keys of lines that every page has now."""
    known = getattr(witness.known, name)
    if not known or not value:
        return Grade.EXACT if not known and not value else Grade.WRONG
    if name == "published":
        return _of_time(known, value, witness)
    if name == "body":
        return _of_text(known, value, notices)
    if name == "title":
        same = _QUOTES.sub("", known) == _QUOTES.sub("", value)
        return Grade.EXACT if same else Grade(key_of(known) == key_of(value) and len(value) <= len(known))
    wanted, got = set(map(key_of, known)), set(map(key_of, value))
    return Grade.EXACT if got == wanted else Grade(name == "topics" and got < wanted)


def _of_text(known: str, value: str, notices: Set[str]) -> Grade:
    if (whole := key_of(known)) == (read := key_of(value)):
        return Grade.EXACT
    kept = sum(len(key) for line in known.split("\n") if (key := key_of(line)) in read)
    keys = [key for line in value.split("\n") if (key := key_of(line)) not in notices]
    own = sum(len(key) for key in keys if key in whole)
    return Grade(kept >= _MOST_OF_THE_TEXT * len(whole) and own >= _MOST_OF_THE_TEXT * sum(map(len, keys)))


def _of_time(known: str, value: str, witness: Witness) -> Grade:
    was, now, zone = datetime.fromisoformat(known), datetime.fromisoformat(value), witness.rules.timezone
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
        return Grade(apart <= timedelta(hours=14) and (apart.seconds + 59) % 1800 < 119)
    return Grade(apart <= _play(was, witness.old.fetched) + _play(now, witness.new.fetched))


def _days(moment: datetime, zone: tzinfo | None) -> set[object]:
    return {moment.date(), moment.astimezone(zone).date()} if zone and moment.tzinfo else {moment.date()}


def _play(moment: datetime, fetched: datetime) -> timedelta:
    """A time that is whole hours before the fetch was probably shown as "3 hours ago"."""
    age = fetched.replace(second=0, microsecond=0) - moment if moment.tzinfo else timedelta(days=9)
    if age < timedelta(hours=1):
        return timedelta(minutes=1)
    return timedelta(hours=1) if age < timedelta(days=3) and age.seconds % 3600 == 0 else timedelta(0)
