"""What a page's markup shows of its design, and which learnt rules were made for it."""

import re
from collections.abc import Sequence, Set
from dataclasses import replace
from datetime import datetime
from itertools import pairwise
from zlib import crc32

from newsbeat.extraction._rules import RULE_FIELDS, Rules
from newsbeat.records import LayoutSignature, LearntRule

_ELEMENT = re.compile(rb'<(\w++)(?:[^<>]*? (?:class|name|property|type)="([^"]*))?')
_SERIAL = re.compile(rb"\d{3,}")  # as in "post-48211"
_OWN, _FORMER = 0.7, 0.3  # fits; between them, a page is in neither layout
_ONE_PART = 4  # marks that go when a story lacks a part, such as its byline

SURELY_OWN, SURELY_FORMER = 0.9, 0.1


def marks_of_design(html: bytes) -> set[int]:
    """Its kinds of element, and which follows which. Renaming, moving, wrapping or dropping one changes them."""
    elements = [b" ".join(each) for each in _ELEMENT.findall(_SERIAL.sub(b"", html))]
    return set(map(crc32, {*elements, *map(b"<".join, pairwise(elements))}))


def fit(signs: LayoutSignature, marks: Set[int]) -> float:
    """1 for a page in the layout that the signs are of, 0 for one in the layout before. Without signs, all fit."""
    agreeing = [*(each in marks for each in signs.came), *(each not in marks for each in signs.gone)]
    return sum(agreeing) / len(agreeing) if agreeing else 1.0


def rules_for(html: bytes, fetched: datetime | None, rules: Rules) -> Rules:
    """With only the lessons for this page's layout. Sites go back to an earlier one, and serve two at once."""
    begun = [each for each in reversed(rules.learnt) if fetched is None or each.since <= fetched]
    if all(each.signs == LayoutSignature() for each in begun):
        return rules
    marks = marks_of_design(html)
    chosen = (_learnt_rule_for(marks, fetched, [each for each in begun if each.field == name]) for name in RULE_FIELDS)
    return replace(rules, learnt=tuple(replace(each, sole=_is_near(each, marks)) for each in chosen if each))


def _learnt_rule_for(
    marks: Set[int], fetched: datetime | None, newest_first: Sequence[LearntRule]
) -> LearntRule | None:
    """In a layout that was never seen, the newest rule is the best guess, but none to change a stored value by."""
    fits = [(each, fit(each.signs, marks)) for each in newest_first]
    if own := next((each for each, share in fits if share >= _OWN), None):
        return own
    if fits and fits[-1][1] <= SURELY_FORMER:
        return None
    guesses = (each for each, share in fits if share > _FORMER)
    return next((each for each in guesses if not _came_after(each, fetched) or _is_near(each, marks)), None)


def _came_after(lesson: LearntRule, fetched: datetime | None) -> bool:
    return lesson.learnt is not None and fetched is not None and fetched <= lesson.learnt


def _is_near(lesson: LearntRule, marks: Set[int]) -> bool:
    """Whether the page differs from those that the rule was proved on by no more than a missing part."""
    lacking = sum(each not in marks for each in lesson.signs.came)
    return lacking <= max(_ONE_PART, len(lesson.signs.came) / 4) and len(marks & {*lesson.signs.gone}) < 2
