"""Tells whether a text is a name at all, and whether it is a person's, a team's or an organisation's."""

import re
from functools import lru_cache

from newsbeat.extraction.fields.bylines import _words as words_for
from newsbeat.extraction.fields.bylines._east_asian import has_a_surname, is_east_asian
from newsbeat.extraction.fields.bylines._given_names import GIVEN_NAMES

LONGEST_NAME = 60
_IS_AN_ID = re.compile(r"[\da-f-]{16,}").fullmatch
_REMEMBERED = 256  # each step asks about the same few names


def is_name(name: str, strict: bool) -> bool:
    if not 2 <= len(name) <= LONGEST_NAME or not name[0].isalpha():
        return False
    words, lower = name.split(), name.lower()
    if len(words) == 2 and words[0].lower() in GIVEN_NAMES and words[1].lower() in words_for.SURNAMES_TOO:
        return name.istitle()
    if len(words) > 8 or lower in words_for.NOT_NAMES or lower.startswith(("admin", "この記事")):
        return False
    parts = lower.split()
    phrasal = words_for.NOT_IN_NAMES.intersection(parts) | words_for.NOT_BEFORE_NAMES.intersection(parts[:-1] or parts)
    if phrasal and not (phrasal <= words_for.NAMES_TOO and _is_a_name_after_all(name, strict)):
        return False
    if not strict:
        return not _IS_AN_ID(name)
    if is_east_asian(name):
        return len(name) <= 10 and "。" not in name
    if ":" in name or name[-1] in "?!؟":
        return False
    if words[-1] in words_for.PARTICLES or (words[0] in ("der", "den") and not is_a_team(name)):
        return False  # "Von der Leyen" has no label
    words = words[1:] if words[0] == "the" and is_a_team(name) else words
    capitals = [word for word in words if word not in words_for.PARTICLES and word not in words_for.STAFF]
    most = 6 if has_a_given_name(name) else 4
    return 0 < len(capitals) <= most and all(not word[0].islower() or not word.islower() for word in capitals)


def _is_a_name_after_all(name: str, strict: bool) -> bool:
    """Though one of its words is also a common one."""
    first, *rest = name.lower().split()
    if not rest or not name.istitle() or rest[-1] in words_for.NOT_NAMES or is_an_organisation(name):
        return False
    return not strict or first in GIVEN_NAMES or (first in words_for.WEEKDAYS and len(rest) == 1)


@lru_cache(_REMEMBERED)
def is_full_name(name: str) -> bool:
    """Whether it is written like a person's whole name, and not like an account, an agency or a firm."""
    if is_east_asian(name):
        return len(name) <= 7 and has_a_surname(name) and not is_an_organisation(name)
    has_two_parts = " " in name and len(name.rpartition(" ")[2]) > 1
    return has_two_parts and is_name(name, strict=True) and not is_an_organisation(name)


def is_a_team(name: str) -> bool:
    return not words_for.STAFF.isdisjoint(name.lower().replace("-", " ").split())


def is_an_organisation(name: str) -> bool:
    lower = name.lower()
    words = lower.replace("-", " ").split()
    if len(words) == 2 and words[0] in GIVEN_NAMES and words[1] in words_for.SURNAMES_TOO:
        return False
    is_named_so = words[0] in words_for.ARTICLES or not words_for.ORGANISATIONS.isdisjoint(words)
    return is_named_so or lower in words_for.AGENCIES or bool(words_for.IS_A_COMPOUND_ORGANISATION(lower))


def has_a_given_name(name: str) -> bool:
    """Or, where the surname comes first, a common surname."""
    first, _, rest = name.lower().partition(" ")
    if first.rstrip(".") in words_for.HONORIFICS:
        return bool(rest)
    return first.partition("-")[0] in GIVEN_NAMES or (is_east_asian(name) and has_a_surname(name))
