"""Dates told from the time of the fetch: "2 hours ago", "вчера в 14:05"."""

import re
from datetime import datetime, timedelta

from newsbeat.extraction.dates._moment import Conventions, Guess, Moment
from newsbeat.extraction.dates._times import find_time
from newsbeat.extraction.dates._words import DAYS_BACK, SPELLED_AGO, ago_phrases, fold
from newsbeat.text.unspaced import UNSPACED

_NUMBER = re.compile(r"(?<![\d:])\d{1,3}(?![\d:])")
_LETTER = rf"[^\W\d{UNSPACED}]"
_IS_LETTER = re.compile(_LETTER).match
_DAY_WORD = re.compile(rf"(?<!{_LETTER})(?:{'|'.join(sorted(DAYS_BACK, key=len, reverse=True))})(?!{_LETTER})")
_NEAR = 10  # characters between a word such as "yesterday" and its time


def find_relative(text: str, conventions: Conventions) -> Moment | None:
    now = conventions.local_now
    if now is None:
        return None
    lower = text.lower().replace("’", "'")
    if ago := _counted(lower) or next((value for phrase, value in SPELLED_AGO.items() if phrase in lower), None):
        unit, count = ago
        then = (conventions.now or now) - timedelta(**{unit + "s": count})
        then = then.astimezone(now.tzinfo).replace(second=0, microsecond=0)
        return Moment(then, unit not in ("day", "week"), Guess.DAY)
    if word := _DAY_WORD.search(lower):
        day = now.date() - timedelta(days=DAYS_BACK[word[0]])
        shown = find_time(text[word.end() :], conventions)
        if shown and shown[1] <= _NEAR:
            return Moment(datetime.combine(day, shown[0], shown[0].tzinfo or conventions.zone), True, Guess.DAY)
        if len(lower.strip(" .,")) == len(word[0]):  # in a sentence, such a word dates nothing
            return Moment(datetime(day.year, day.month, day.day), False, Guess.DAY)
    return None


def _counted(text: str) -> tuple[str, int] | None:
    for number in _NUMBER.finditer(text):
        before, after = fold(text[: number.start()]).rstrip(), fold(text[number.end() :]).lstrip()
        for lead, tail, unit in ago_phrases().get(after[:1], []) + ago_phrases()[""]:
            if after.startswith(tail) and before.endswith(lead):
                beyond = after[len(tail) :][:1] * bool(tail), before[: len(before) - len(lead)][-1:] * bool(lead)
                if not any(map(_IS_LETTER, beyond)):
                    return unit, int(number[0])
    return None
