"""Fits the choice of the element that holds the story. Run it after inset.py and line.py, whose weights it uses."""

from body_labels import BodyLabels
from fitting import Choice, main
from pages import LabelledPage

from newsbeat.extraction.page._story_text import text_in
from newsbeat.extraction.page.story._container import RANKER, candidates

PRIOR = {
    "bias": 50,  # some container is always chosen
    "weight": 3, "of_weight": 3, "of_page": 2, "prose_above_headline": -2, "prose_before": 1, "prose_after": -1.5,
    "prose_after_body": -3, "prose_after_credits": -5, "prose_passed": -1, "clutter": -1, "scraps": -2, "linked": -2,
    "above_headline": -1, "holds_headline": -0.7, "named_body": 0.5, "article_body": 1, "beyond_article": -2,
    "in_clutter": -1, "beyond_own_article": -4,
}  # fmt: skip
PENALTY, TOLERANCE, MARGIN = 6.0, 1.0, 8.0  # the marks are F1s, and near misses are as good as hits


def choices_in(page: LabelledPage) -> list[Choice]:
    labels = BodyLabels(page)
    if labels.is_cut_short:
        return []
    found = candidates(labels.survey)
    marks = [labels.f1(text_in(each.value, labels.survey, labels.descriptions, labels.host).blocks) for each in found]
    return [Choice([each.evidence for each in found], marks, 0, labels.weight)] if any(marks) else []


if __name__ == "__main__":
    main(RANKER, PRIOR, choices_in, penalty=PENALTY, tolerance=TOLERANCE, margin=MARGIN)
