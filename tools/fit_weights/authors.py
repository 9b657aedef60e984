"""Fits the weights that choose a story's authors: python tools/fit_weights/authors.py FOLDER"""

import re
import unicodedata

from fitting import Choice, main
from pages import LabelledPage

from newsbeat.extraction.fields._authors import RANKER, candidates

PRIOR = {
    "candidate": -3.0,  # what any candidate must make up for, to be better than no author
    # Where the names stand
    "json_ld": 4.5,
    "json_ld_person": 0.3,
    "json_ld_organisation": -0.3,
    "json_ld_of_page": 1.5,
    "author_tag": 3.2,
    "story_tag": 3.5,
    "feed": 3.5,
    "label": 3.5,
    "doubtful_label": 2.0,
    "class": 2.0,
    "marked_as_name": 1.0,
    "profile_link": 1.5,
    "dateline": 4.5,
    "agency_credit": 3.5,
    "opens_text": 2.0,
    "closing_note": 2.0,
    "unlabelled": -1.0,
    "near_headline": 1.5,
    "near_end": 0.5,
    # What stands beside a name without a label
    "beside_date": 1.0,
    "beside_job": 1.5,
    "beside_avatar": 2.0,
    "whole_line": 0.5,
    "signature": 3.0,
    "other_link": -1.5,
    "subject": -3.0,
    "heading": -1.0,
    # The names themselves
    "full_name": 1.5,
    "given_name": 2.0,
    "wordy": -1.0,
    "in_title": -1.5,
    "team": 0.5,
    "names_the_site": -0.5,
    # The other candidates
    "says_less": -3.0,
    "says_more": 3.0,
    "account": -3.0,
    "against_text": -5.0,
    "against_byline": -3.0,
}
_ANNOTATED_IF_PRESENT = ("wcxb", "fundus")  # in the other sets, no label may mean that nobody looked
_NONE_OVER_WRONG = 0.001
_DOUBTFUL = 0.3  # where the label matches no candidate, the label is often at fault


def _keys(names: list[str]) -> set[str]:
    return {" ".join(re.findall(r"\w+", unicodedata.normalize("NFKC", name).casefold())) for name in names}


def choices_in(page: LabelledPage) -> list[Choice]:
    right = _keys(page.labels["authors"] or [])
    if not right and page.set not in _ANNOTATED_IF_PRESENT:
        return []
    found = candidates(page.document())
    marks = [2 * len(given & right) / (len(given) + len(right)) for given in (_keys(each.value) for each in found)]
    weight = _DOUBTFUL if right and not any(marks) else 1
    return [Choice([each.evidence for each in found], marks, _NONE_OVER_WRONG if right else 1, weight)]


if __name__ == "__main__":
    main(RANKER, PRIOR, choices_in, penalty=3.0)
