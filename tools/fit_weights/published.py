"""Fits the choice of a story's day.

python tools/fit_weights/published.py FOLDER

Most pages declare their day, so each is also read without its metadata and address. That tells which of the dates that
a page shows is the story's, and when none is.
"""

from collections.abc import Iterator
from datetime import UTC, date, datetime

import fitting
from fitting import Choice
from pages import LabelledPage

from newsbeat.extraction._document import Document
from newsbeat.extraction._ranking import Candidate
from newsbeat.extraction.fields._published import RANKER, candidates, modified
from newsbeat.extraction.page._jsonld import LinkedData
from newsbeat.extraction.page._metadata import Metadata
from newsbeat.records import FROM_UPDATE

UNWEIGHED = {"page_only": 0, "tied": 0, "outside_story": 0}  # for the comparison of a site's stories
PRIOR = {
    # Who declares the day.
    "metadata": 4, "json_ld": 2, "meta": 1.5, "json_ld_of_page": 1, "feed": 4, "address": 3,
    "other_meta": 3, "vague_meta": 2, "sole_microdata": 2, "also_shown": 1,
    # Where the page shows it.
    "below_headline": 4, "above": 3, "masthead": -2.5, "after_text": 1.5, "far": -0.5, "dateline": 1.5,
    "below_heading": 2,
    "lines_away": -0.5, "set_apart": -2, "teaser": -4, "caption": -5, "in_story_box": 2.5, "one_of_a_row": -3,
    # How it shows it.
    "marked": 1, "microdata": 2, "labelled": 2, "byline": 1, "time_shown": 0.5, "bare": 0.5,
    "other_label": -1.5, "long_line": -1,
    # Beside the other days.
    "after_a_declared_day": -2, "day_of_the_change": -3, "against_metadata": -1,
    **UNWEIGHED,
}  # fmt: skip
NO_DAY = 0.001  # is better than a wrong one from the page; where a declared day is not the label, the label errs


def days_of(iso: str) -> set[date]:
    moment = datetime.fromisoformat(iso)
    return {moment.date(), moment.astimezone(UTC).date()} if moment.tzinfo else {moment.date()}


def choice(found: list[Candidate[str]], right: set[date], weight: float, part: str = "") -> Choice:
    marks = [float(bool(days_of(each.value) & right)) for each in found]
    is_shown_only = all("page_only" in each.evidence for each in found)
    return Choice([each.evidence | UNWEIGHED for each in found], marks, NO_DAY * is_shown_only, weight, part)


def without_metadata(document: Document) -> Document:
    """The headline and the text stay where they were found."""
    document.tree.strip_tags(["meta"])
    document.meta, document.data, document.url = Metadata(document.tree), LinkedData((), "", tuple), ""
    return document


def choices_in(page: LabelledPage) -> Iterator[Choice]:
    if not page.labels["published"]:
        return
    document, right = page.document(), days_of(page.labels["published"])
    found, change = candidates(document), modified(document)
    declared = [days_of(each.value) for each in found if "page_only" not in each.evidence]
    # Some labels name the day of an update where the page declares an earlier one. They are scored, and teach nothing.
    is_update = change and days_of(change.value) & right and any(max(days) < min(right) for days in declared)
    yield choice(found, right, 0 if is_update else 1)
    if declared:
        shown = [each for each in candidates(without_metadata(document)) if each.source != FROM_UPDATE]
        yield choice(shown, right.union(*declared, days_of(change.value) if change else ()), 1, "without metadata")


if __name__ == "__main__":
    fitting.main(RANKER, PRIOR, lambda page: list(choices_in(page)), penalty=2)
