"""Fits which of the story's lines go. Run it after inset.py, whose weights it uses."""

from body_labels import BodyLabels
from fitting import Choice, main
from pages import LabelledPage

from newsbeat.extraction.page._story_text import lines_in
from newsbeat.extraction.page.story._lines import RANKER, Lines

PRIOR = {
    "heading": -2, "item": -2.5, "paragraph": -2.5, "other": -1.5, "length": -0.3, "sentence": -0.5, "linked": 1,
    "linked_heading": 3, "linked_item": 3, "linked_paragraph": 3, "linked_other": 3, "linked_sentence": -2,
    "links_to_a_story": 2, "mostly_links_to_a_story": 1.5, "named": 4, "stressed": 0, "heads_clutter": 0.5,
    "heads_nothing": 2, "beside_clutter": 0.3, "heads_text": -1, "continues": -0.5,  "near_end": 0,
    "near_end_with_link": 0.5, "near_end_stressed": 0.5, "opening": 0, "scrap_outside": 2, "quoted": -1.5, "apart": 0,
    "apart_at_an_end": 0.5,
}  # fmt: skip
PENALTY = 4.0


def choices_in(page: LabelledPage) -> list[Choice]:
    labels = BodyLabels(page)
    if (container := labels.container) is None:
        return []
    judged = Lines(lines_in(container, labels.survey, labels.host), labels.survey, container, labels.host).verdicts()
    return [choice for block, evidence, _ in judged if evidence for choice in labels.choice(evidence, [block.index])]


if __name__ == "__main__":
    main(RANKER, PRIOR, choices_in, penalty=PENALTY)
