"""Says what today's reading of a known story has lost or got wrong. One that only differs is no loss.

A site rewords, retags and rezones its stories as it moves them, and the known value may itself be a misreading.
"""

import re
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass
from difflib import SequenceMatcher
from functools import cached_property

from newsbeat.extraction.induction._body_losses import BodyComparison
from newsbeat.extraction.induction._date_losses import DateComparison
from newsbeat.extraction.induction._reference_pages import ReferencePage
from newsbeat.extraction.induction._scoring import (
    grade,
    has_run_together,
    is_stated,
    is_truer,
    new_edges,
)
from newsbeat.extraction.induction._search import Evidence
from newsbeat.extraction.page._text import key_of
from newsbeat.text.minhash import words_in

_LEAST = 3  # stories, before a value that they share is the site's and not theirs
_NEARLY_SAME, _ALIKE = 0.9, 0.75  # of the characters of two spellings
_LONGEST = 300  # characters that are compared
_OWN_WORDS = 0.6  # the share of a new headline's words that the story must have
_FEW_TOPICS = 1 / 4  # of those that a story had
_AND = r"\s*(?:[,&、]\s*)?(?:(?<=[,&、])|(?<=[,&、] )|(?<= )\w{1,4} )"  # a comma, a short word or both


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

    def is_fuller(self, reference: ReferencePage) -> bool:
        """Whether today's value is the known one and more of its kind, which no rule should take away again."""
        name = self._name
        known, now = getattr(reference.known, name), getattr(reference.today, name)
        if name == "body":
            return bool(now) and BodyComparison(reference, self._known, self._evidence).has_only_grown()
        if name not in ("authors", "topics") or not set(map(_folded, known)) < set(map(_folded, now)):
            return False
        added = [each for each in now if _folded(each) not in map(_folded, known)]
        if name == "authors":
            return is_stated(reference.today, name) or all(_shares_the_byline(each, reference) for each in added)
        return is_stated(reference.today, name) and not self._shared_now.issuperset(map(_folded, added))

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
            return Loss("is not the headline")
        if _is_claimed(reference) and (old in new or _likeness(old, new) >= _ALIKE or _is_of_the_story(reference)):
            return None
        return None if _likeness(old, new) >= _NEARLY_SAME else Loss("is not the headline")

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
        fault = DateComparison(self._known).fault(reference)
        return Loss(fault) if fault else None


def _folded(text: str) -> str:
    """Less case, spaces, punctuation and the accents of alphabets."""
    return key_of("".join(char for char in unicodedata.normalize("NFKD", text) if not "\u0300" <= char <= "\u036f"))


def _shared(lists: list[list[str]]) -> set[str]:
    """The names or topics that stand on all the stories, folded."""
    return set.intersection(*(set(map(_folded, each)) for each in lists)) if len(lists) >= _LEAST else set()


def _likeness(one: str, other: str) -> float:
    return SequenceMatcher(None, one[:_LONGEST], other[:_LONGEST], autojunk=False).ratio()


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


def _shares_the_byline(name: str, reference: ReferencePage) -> bool:
    """Whether a line lists it with another of today's authors."""
    own = re.escape(name)
    others = "|".join(re.escape(each) for each in reference.today.authors if each != name)
    listed = re.compile(f"(?:{others}){_AND}{own}|{own}{_AND}(?:{others})").search
    return any(listed(block.text) for block in reference.now.outline.blocks if name in block.text)


def _is_one_person(known: str, now: str, reference: ReferencePage) -> bool:
    """Spelt a little otherwise, with other initials or a middle name, or rid of a word that was never a part of it."""
    old, new = ([key for word in name.split() if len(key := _folded(word)) > 1] for name in (known, now))
    if _folded(known) == _folded(now) or (len(old) > 1 and sorted(old) == sorted(new)):
        return True
    if len(old) == len(new):
        return bool(old) and _likeness(" ".join(old), " ".join(new)) >= _NEARLY_SAME
    if min(len(old), len(new)) < 2:
        return False
    if (old[0], old[-1]) == (new[0], new[-1]):
        return True
    is_shorter = set(new) < set(old)
    vouched = is_stated(reference.today, "authors")
    return (is_shorter and (vouched or not reference.now.shows(known))) or (set(old) < set(new) and vouched)
