"""Tells a new layout from the one before, by what happened to the markup of the same stories."""

from collections import Counter
from collections.abc import Sequence
from datetime import datetime
from itertools import dropwhile, takewhile

from newsbeat.extraction._design import SURELY_FORMER, SURELY_OWN, fit
from newsbeat.extraction.induction._witness import ReferencePage
from newsbeat.records import LayoutSignature
from newsbeat.text.minhash import resemblance

Stored = Sequence[tuple[datetime, set[int]]]  # when each page was fetched, and its marks; oldest first

_LEAST = 3  # stories that must have changed alike
_MOST_SIGNS, _MOST_RECENT = 100, 16
_ALIKE = 0.1  # by which the fit of two pages of one layout may differ
_FOREIGN = 0.5  # the share of marks that pages of one layout have in common, at least
_A_NOTICE = 10  # marks, at most
_SHOWING = 0.25  # the share of the recent pages that must bear a sign out


class Change:
    def __init__(self, references: Sequence[ReferencePage], past: Stored, recent: Stored) -> None:
        self._witnesses, self._recent = references, recent
        self.signs = _signs(references, [marks for _, marks in recent[-_MOST_RECENT:]])
        earlier = list(takewhile(lambda each: not self._is_former(each[1]), past))
        self._past = past[len(earlier) :]
        # If the site went back to a layout that it had before: when its pages of that time were fetched.
        self.first_time_round = {at for at, marks in earlier if self._is_own(marks)} if self._past else set()

    def telling(self, references: Sequence[ReferencePage]) -> list[ReferencePage]:
        """Less those that are still served in the old layout, and those that were stored, and misread, in the new."""
        if self.signs == LayoutSignature():
            return list(references)
        served = [each for each in references if not self._is_former(each.new_marks)]
        if self.first_time_round:  # the layout in between may have been misread, and must teach nothing
            return [each for each in served if each.old.fetched in self.first_time_round]
        return [each for each in served if not self._is_own(each.old_marks)]

    def since(self, noticed: datetime) -> datetime:
        """The first fetch in the new layout. A trial on some pages may have come first, or yet another layout."""
        if self.signs == LayoutSignature():
            return noticed
        pages = [*self._past, *self._recent]
        start = next((at for at, (_, marks) in enumerate(self._past) if self._is_a_trial(marks)), len(self._past))
        pages = [each for each in pages[start:] if not self._is_former(each[1])]
        pages = list(dropwhile(lambda each: self._is_foreign(each[1]), pages)) or pages[-1:]
        return pages[self._in_between([marks for _, marks in pages])][0] if pages else noticed

    def _in_between(self, pages: Sequence[set[int]]) -> int:
        """How many of the first pages are in a third layout: they lack what all later pages have."""
        now = [each.new_marks for each in self._witnesses if not self._is_former(each.new_marks)]
        usual = set.intersection(*now) & set().union(*pages)
        counts = {mark: next(at for at, marks in enumerate(pages) if mark in marks) for mark in usual}
        count = max((at for mark, at in counts.items() if all(mark in each for each in pages[at:])), default=0)
        if count == 1:  # one story may just lack a part
            return int(fit(self.signs, pages[0]) < SURELY_OWN and len(usual - pages[0]) > 2 * _LEAST)
        own = set.intersection(*pages[:count]).difference(*now, *pages[count:]) if count else set()
        return count if own else 0

    def _is_foreign(self, marks: set[int]) -> bool:
        return all(resemblance(marks, each.new_marks) < _FOREIGN for each in self._witnesses)

    def _is_a_trial(self, marks: set[int]) -> bool:
        """Not if rules were learnt for that page, which were proved on its values."""
        taught = (lesson.signs for lesson in self._witnesses[0].rules.learnt if lesson.signs.came)
        return self._is_own(marks) and not any(fit(each, marks) >= SURELY_OWN for each in taught)

    def _is_own(self, marks: set[int]) -> bool:
        return bool(self.signs.came) and fit(self.signs, marks) >= SURELY_OWN

    def _is_former(self, marks: set[int]) -> bool:
        return fit(self.signs, marks) <= SURELY_FORMER


def _signs(references: Sequence[ReferencePage], recent: Sequence[set[int]]) -> LayoutSignature:
    """Those that new stories show too, if any are in this layout: an old one may have gained a notice of its age."""
    seen = _common_change(references, ())
    best = max((fit(seen, each) for each in recent), default=0)
    shown = _common_change(references, [each for each in recent if fit(seen, each) >= best - _ALIKE])
    return seen if len(seen.came) - len(shown.came) > max(_A_NOTICE, len(shown.came)) else shown


def _common_change(references: Sequence[ReferencePage], recent: Sequence[set[int]]) -> LayoutSignature:
    def is_borne_out(mark: int, came: bool) -> bool:
        return sum((mark in each) == came for each in recent) >= _SHOWING * len(recent)

    changes = [{(mark, mark in each.new_marks) for mark in each.new_marks ^ each.old_marks} for each in references]
    counts = Counter(change for each in changes for change in sorted(each) if is_borne_out(*change))
    if not counts or (commonest := counts.most_common(1)[0])[1] < _LEAST:
        return LayoutSignature()
    moved = [each for each, own in zip(references, changes, strict=True) if commonest[0] in own]
    old, new = [each.old_marks for each in moved], [each.new_marks for each in moved]
    came = [mark for mark in set.intersection(*new).difference(*old) if is_borne_out(mark, True)]
    gone = [mark for mark in set.intersection(*old).difference(*new) if is_borne_out(mark, False)]
    return LayoutSignature(tuple(sorted(came)[:_MOST_SIGNS]), tuple(sorted(gone)[:_MOST_SIGNS]))
