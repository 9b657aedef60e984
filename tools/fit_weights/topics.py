"""Fits the choice among a page's lists of tags. No page is labelled with its section, so those keep the prior."""

import re

import fitting
from pages import LabelledPage

from newsbeat.extraction.fields._topics import RANKER, candidates

PRIOR = {
    "news_keywords": 5.0,
    "article:tag": 4.8,
    "keywords beside json-ld": 4.5,
    "json-ld keywords": 4.3,
    "links to topics": 4.1,
    "keywords": 4.0,
    "parsely-tags": 3.8,
    "feed": 3.6,
    "json-ld about": 3.2,
    "other marked links": 2.8,
    "site's keywords": 1.5,
    "headline_words": -2.3,
    "phrases": -3.0,
    "single": -0.5,
    "menu": -3.2,
    "section": 1.0,
    "json-ld section": 3.0,
    "article:section": 2.5,
    "microdata section": 2.0,
    "trail": 1.0,
}


def keys_of(values: list[str]) -> set[str]:
    return {" ".join(re.findall(r"\w+", value.casefold())) for value in values} - {""}


def choices_in(page: LabelledPage) -> list[fitting.Choice]:
    if not (wanted := keys_of(page.labels["topics"] or [])):
        return []
    lists = [each for each in candidates(page.document()) if "section" not in each.evidence]
    marks = [2 * len(given & wanted) / (len(given) + len(wanted)) for given in (keys_of(each.value) for each in lists)]
    return [fitting.Choice([each.evidence for each in lists], marks)]


if __name__ == "__main__":
    fitting.main(RANKER, PRIOR, choices_in, penalty=4.0, tolerance=0.05)
