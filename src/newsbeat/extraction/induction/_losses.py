"""Says what today's reading of a known story has lost or got wrong. One that only differs is no loss.

A site rewords, retags and rezones its stories as it moves them, and the known value may itself be a misreading.
"""

import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta
from difflib import SequenceMatcher
from functools import cached_property

from newsbeat.extraction.induction._body_losses import BodyComparison
from newsbeat.extraction.induction._reference_pages import ReferencePage
from newsbeat.extraction.induction._scoring import (
    grade,
    has_run_together,
    is_stated,
    is_truer,
    is_zone_apart,
    new_edges,
    time_shift,
)
from newsbeat.extraction.induction._search import Evidence
from newsbeat.extraction.page._text import key_of
from newsbeat.text.minhash import words_in

_LEAST = 3  # stories, before a value that they share is the site's and not theirs
_NEARLY_SAME = 0.9  # of the characters of two spellings
_LONGEST = 300  # characters that are compared
_OWN_WORDS = 0.6  # the share of a new headline's words that the story must have
_FEW_TOPICS = 1 / 4  # of those that a story had
_ONE_MOMENT = timedelta(minutes=5)
_SUMMER_TIME = timedelta(hours=1, minutes=2)
_WIDEST_ZONE = timedelta(hours=14)
_DAY = timedelta(days=1)


@dataclass(frozen=True, slots=True)
class Loss:
    what: str  # follows the field's name, as in "has lost text"
    lacking: str = ""  # a part of the known value
    foreign: str = ""  # or a part of today's that does not belong


class Losses:
    def __init__(self, name: str, evidence: Evidence, known: Sequence[ReferencePage]) -> None:
        """`known` are the reference pages that had a value."""
        self._name, self._evidence, self._known = name, evidence, known

    def on(self, reference: ReferencePage) -> Loss | None:
        name = self._name
        if not (now := getattr(reference.today, name)):
            return Loss("is empty")
        if now == getattr(reference.known, name):
            return None
        if name == "body":
            return self._of_body(reference)
        if self._has_become_constant:
            return Loss("is the same on every story")
        checks = {"title": self._of_title, "authors": self._of_authors, "topics": self._of_topics}
        return None if is_truer(name, reference) else checks.get(name, self._of_published)(reference)

    @cached_property
    def _has_become_constant(self) -> bool:
        """Not if each value is still right as far as it goes: the section without the tags, the day with no time."""
        name, known = self._name, self._known
        before, now = [getattr(each.known, name) for each in known], [getattr(each.today, name) for each in known]
        if len(known) < _LEAST or now.count(now[0]) < len(now) or before.count(before[0]) == len(before):
            return False
        return not all(grade(name, now[0], each) for each in known)

    @cached_property
    def _shared_before(self) -> set[str]:
        return _shared([getattr(each.known, self._name) for each in self._known])

    @cached_property
    def _shared_now(self) -> set[str]:
        return _shared([getattr(each.today, self._name) for each in self._known])

    def _of_body(self, reference: ReferencePage) -> Loss | None:
        comparison = BodyComparison(reference, self._known, self._evidence)
        if lacking := comparison.lost_line():
            return Loss("has lost text", lacking=lacking)
        foreign = comparison.foreign_line()
        return Loss("has text that is not the story's", foreign=foreign) if foreign else None

    def _of_title(self, reference: ReferencePage) -> Loss | None:
        known, now = reference.known.title or "", reference.today.title or ""
        old, new = _folded(known), _folded(now)
        if old == new:
            return None
        if now.endswith(("…", "...")) and old.startswith(new):
            return Loss("is cut short")
        if old in new and self._is_padded:
            return Loss("has words that are not the headline's")
        if reference.now.shows_line(known) and old not in new:
            return Loss("is another line than the headline")
        if _are_nearly_same(old, new) or (_is_claimed(reference) and (old in new or _is_of_the_story(reference))):
            return None
        return Loss("is another line than the headline")

    @cached_property
    def _is_padded(self) -> bool:
        """With the same words on most stories, such as the site's name."""
        added = [_folded(each.today.title or "").replace(_folded(each.known.title or ""), "") for each in self._known]
        return len(added) >= _LEAST and 2 * max(map(added.count, filter(None, added)), default=0) > len(added)

    def _of_authors(self, reference: ReferencePage) -> Loss | None:
        known, now = reference.known.authors, reference.today.authors
        if new_edges(now, known):
            return Loss("has more than names")
        if has_run_together(now, known):
            return Loss("gives an account's name for a person's")
        if _folded("".join(known)) == _folded("".join(now)):  # they are only parted otherwise
            return None
        topics = set(map(_folded, reference.known.topics + reference.today.topics))
        added = [name for name in now if not any(_is_one_person(each, name, reference) for each in known)]
        for name in added:
            if _folded(name) in topics or reference.now.credits_otherwise(name):
                return Loss("names someone who is no author", foreign=name)
        lacking = [name for name in known if not any(_is_one_person(name, each, reference) for each in now)]
        if self._were_no_names(lacking, added, reference):
            return None
        lacking = [name for name in lacking if _folded(name) not in topics]
        what = "names other people" if added else "has lost a name"
        return Loss(what, lacking=lacking[0] * (len(known) > 1)) if lacking else None

    def _were_no_names(self, lacking: list[str], added: list[str], reference: ReferencePage) -> bool:
        """A label such as "Print Email" stood on every story, where the page also named those who are read now."""
        if not self._shared_before.issuperset(map(_folded, lacking)) or self._shared_now:
            return False
        return is_stated(reference.today, "authors") or all(map(reference.before.shows, added))

    def _of_topics(self, reference: ReferencePage) -> Loss | None:
        known, now = reference.known.topics, reference.today.topics
        if new_edges(now, known):
            return Loss("has more than topics")
        own, new = set(map(_folded, known)) - self._shared_before, set(map(_folded, now))
        if len(new) <= _FEW_TOPICS * len(own):
            return Loss("has lost most topics")
        if not own or not new.isdisjoint(map(_folded, known)) or is_stated(reference.today, "topics"):
            return None
        shown = {_folded(text) for _, text in reference.now.lines}
        retagged = 2 * len(own & shown) <= len(own)
        is_byline = new & set(map(_folded, reference.known.authors))
        return None if retagged and not is_byline else Loss("has other words than the story's topics")

    def _of_published(self, reference: ReferencePage) -> Loss | None:
        known, now = reference.known.published or "", reference.today.published or ""
        if grade("published", now, reference):
            return None
        if now in (reference.known.modified, reference.today.modified) and not self._is_rezoned:
            return Loss("is the time of an update")
        shift = time_shift(known, now)
        if "T" in now and abs(time_shift(reference.new.fetched.isoformat(), now)) < _ONE_MOMENT:
            return Loss("is the moment of the fetch")
        if "T" in known and "T" in now:
            is_near = self._is_rezoned or (is_stated(reference.today, "published") and abs(shift) < _DAY)
        else:  # the day may be that of another zone
            since_midnight = shift if "T" in now else -shift
            is_near = "T" in known + now and -_WIDEST_ZONE < since_midnight < _DAY + _WIDEST_ZONE
            is_near = is_near and self._days_fit_one_zone
        return None if is_near or self._was_one_moment else Loss("is another date")

    @cached_property
    def _pairs(self) -> list[tuple[str, str]]:
        return [(each.known.published or "", each.today.published) for each in self._known if each.today.published]

    @cached_property
    def _is_rezoned(self) -> bool:
        """Each time has moved by the same whole hours, summer time apart. Those of updates would not."""
        shifts = [time_shift(known, now) for known, now in self._pairs if "T" in known and "T" in now]
        return bool(shifts) and all(map(is_zone_apart, shifts)) and max(shifts) - min(shifts) <= _SUMMER_TIME

    @cached_property
    def _days_fit_one_zone(self) -> bool:
        """Whether one zone would give each known day the time that goes with it, or the other way round."""
        timed = [(known, now) if "T" in now else (now, known) for known, now in self._pairs if "T" in known + now]
        offsets = [time_shift(day[:10], time) for day, time in timed]
        return max(offsets) - min(offsets) < _DAY

    @cached_property
    def _was_one_moment(self) -> bool:
        """The known time was a clock's or a teaser's."""
        times = [datetime.fromisoformat(known[:19]) for known, _ in self._pairs if "T" in known]
        return len(times) == len(self._pairs) >= _LEAST and max(times) - min(times) < _ONE_MOMENT


def _folded(text: str) -> str:
    """Less case, spaces, punctuation and the accents of alphabets."""
    return key_of("".join(char for char in unicodedata.normalize("NFKD", text) if not "\u0300" <= char <= "\u036f"))


def _shared(lists: list[list[str]]) -> set[str]:
    """The names or topics that stand on all the stories, folded."""
    return set.intersection(*(set(map(_folded, each)) for each in lists)) if len(lists) >= _LEAST else set()


def _are_nearly_same(one: str, other: str) -> bool:
    return SequenceMatcher(None, one[:_LONGEST], other[:_LONGEST], autojunk=False).ratio() >= _NEARLY_SAME


def _is_claimed(reference: ReferencePage) -> bool:
    return any(key_of(reference.today.title or "") in claim for claim in reference.now.claimed_titles)


def _is_of_the_story(reference: ReferencePage) -> bool:
    """Whether today's title is in the story's own words, and is neither a part of the old one nor one of its lines."""
    known, title = reference.known, reference.today.title or ""
    key, old = key_of(title), key_of(known.title or "")
    if (key in old and 2 * len(key) < len(old)) or key in reference.text:
        return False
    words, own = words_in(title), set(words_in(f"{known.title} {known.body}"))
    return sum(word in own for word in words) >= _OWN_WORDS * len(words)


def _is_one_person(known: str, now: str, reference: ReferencePage) -> bool:
    """Spelt a little otherwise, with other initials or a middle name, or rid of a word that was never a part of it."""
    old, new = ([key for word in name.split() if len(key := _folded(word)) > 1] for name in (known, now))
    if _folded(known) == _folded(now) or (len(old) > 1 and sorted(old) == sorted(new)):
        return True
    if len(old) == len(new):
        return bool(old) and _are_nearly_same(" ".join(old), " ".join(new))
    if min(len(old), len(new)) < 2:
        return False
    if (old[0], old[-1]) == (new[0], new[-1]):
        return True
    is_shorter = set(new) < set(old)
    vouched = is_stated(reference.today, "authors")
    return (is_shorter and (vouched or not reference.now.shows(known))) or (set(old) < set(new) and vouched)
