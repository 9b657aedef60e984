"""Fits which elements inside the story's container go."""

from body_labels import BodyLabels
from fitting import Choice, main
from pages import LabelledPage

from newsbeat.extraction.page.story._insets import RANKER, Insets

PRIOR = {
    "plain": -2.5, "plain_length": -1, "plain_prose": 0, "named": 2.5, "named_length": -1, "named_prose": 0,
    "loose": 1.5, "loose_length": -1.5, "loose_prose": 0, "linked": 3, "main_text": -2, "after_text": 1,
    "before_text": 0, "last": 1, "clutter": 1, "misleading": -4, "alike": -4, "share": 1, "related": 1, "promo": 1.5,
    "sidebar": 0.5, "author": 1, "frame": 1, "tools": 0.5, "picture": 1, "hidden": 0.5, "details": 0, "body": -0.5,
    "embed": 0, "lead": -0.5, "quotation_or_table": -3, "list": -0.5, "figure": 1, "teaser": 3, "teaser_length": -2,
    "teaser_on_site": 2, "teasers_in_text": -6, "labelled": 3, "introduced": -0.5, "usual_paragraphs": -0.5,
    "credits_after_text": 1, "subheading": 0, "folding": -1.5,
}  # fmt: skip
PENALTY = 3.0
_TOLERATED = 2  # what lies inside an element that stays is still judged


def choices_in(page: LabelledPage) -> list[Choice]:
    labels = BodyLabels(page)
    verdicts = Insets(labels.survey, labels.container, labels.host).verdicts() if labels.container else ()
    judged = [(evidence, range(box.start, box.end)) for box, evidence, _ in verdicts if evidence]
    return [choice for evidence, indexes in judged for choice in labels.choice(evidence, indexes, _TOLERATED)]


if __name__ == "__main__":
    main(RANKER, PRIOR, choices_in, penalty=PENALTY)
