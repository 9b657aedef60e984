"""Fits the choice of the title. A candidate is right if it is the label, but for case, spaces and quotation marks."""

import re
import unicodedata

import fitting
from pages import LabelledPage

from newsbeat.extraction.title._choice import OVERRULED, RANKER, candidates

PRIOR = {
    "title": 3.0,
    # Who says so
    "said by meta:og:title": 1.8,
    "said by meta:twitter:title": 0.3,
    "said by json-ld": 1.3,
    "said by feed": 2.2,
    "said by title": 0.7,
    "part of a claim": 1.0,
    "lesser part of a claim": -1.0,
    "after a claim's colon": 0.5,
    OVERRULED: -6.0,
    "in the address": 1.0,
    # Where it is shown
    "h1": 1.8,
    "h2": 0.4,
    "small heading": 0.1,
    "line": -0.6,
    "agreement": 0.8,
    "unrelated": -0.8,
    "after text": -0.8,
    "later h1": -0.3,
    "named a title": 0.3,
    "in an article": 0.3,
    "above text": 0.4,
    "beside the story": -1.0,
    "linked": -0.4,
    "logo": -3.0,
    "for search engines": -2.5,
    # Its form
    "main part": 0.3,
    "short": -1.5,
    "long": -1.0,
    "with a kicker": -1.5,
    "with the site's name": -0.8,
    "run together": -1.5,
    "in parts": -0.5,
    "only a name": -0.8,
    "cut off": -3.0,
}
_IGNORED = re.compile("[\\s\"'`´‘’‚‛“”„‟«»‹›\u00ad\u200b]")


def plain(title: str) -> str:
    return unicodedata.normalize("NFKC", _IGNORED.sub("", title)).casefold()


def choices_in(page: LabelledPage) -> list[fitting.Choice]:
    if not (label := page.labels["title"]):
        return []
    document = page.document()
    found = candidates(document.outline, document.title_claims, document.site_names, document.url)
    marks = [float(plain(each.value.title or "") == plain(label)) for each in found]
    # Where a newsroom words a title twice, both are right, and each set's labels take a side. So the prior decides.
    is_contested = any(OVERRULED in each.evidence and "h1" in each.evidence for each in found)
    return [fitting.Choice([each.evidence for each in found], marks, weight=0.0 if is_contested else 1.0)]


if __name__ == "__main__":
    fitting.main(RANKER, PRIOR, choices_in, penalty=4.0)
