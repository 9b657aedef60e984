"""Fits the weights that tell stories from other pages, and prints how they do on sites that a fit has not seen.

    python tools/fit_story_weights.py FOLDER

FOLDER/pages/SET/ holds stories: `gold.jsonl`, with an `id` and a `url` on each line, and ID.html.gz for each.
FOLDER/links/others.jsonl.gz holds pages that are no stories, with a `url` and the `html` on each line.

The pages remain their publishers', and are not in this repository. The weights in it were fitted on those domains of
these public sets whose CRC-32 is even:

- scrapinghub/article-extraction-benchmark (MIT), by Scrapinghub, now Zyte.
- flairNLP/fundus (MIT), by Max Dallabetta, Conrad Dobberstein and Aaron Wey.
- adbar/trafilatura (Apache-2.0), annotated by Adrien Barbaresi, Lukas Kozmus, Lena Klink and tsolewski, with pages
  from Jan Oliver Rüdiger.
- Murrough-Foley/web-content-extraction-benchmark (CC-BY-4.0), by Murrough Foley, which gave all the other pages. A
  model drafted its labels and people reviewed them.
"""

import argparse
import gzip
import json
from collections.abc import Iterator
from datetime import UTC, datetime
from pathlib import Path
from typing import NamedTuple
from urllib.parse import urlsplit
from zlib import crc32

import numpy as np
from w3lib.encoding import html_to_unicode

from newsbeat.extraction import Rules, read_page, slim_page
from newsbeat.extraction._document import Document
from newsbeat.extraction._story_score import WEIGHTS_FILE, features_of, marks_of
from newsbeat.extraction._story_verdict import declares_article
from newsbeat.markup import parse_again

FETCHED = datetime(2026, 12, 1, tzinfo=UTC)
PENALTY = 8.0
FOLDS = 10
OTHERS_KEPT = 0.2  # the share of the other pages that the weights alone let through, in cross-validation
OTHER, STORY, GUIDE, STRIPPED = 2.0, 1.0, 0.6, 0.3  # what an example counts for
GUIDES = "wcxb"  # its articles are mostly firms' guides, and half have lost their JSON-LD


class Example(NamedTuple):
    host: str
    is_story: bool
    weight: float
    features: dict[str, float]


def pages_in(folder: Path) -> Iterator[tuple[str, str, str]]:
    """The set, the address and the markup of each."""
    for gold in sorted(folder.glob("pages/*/gold.jsonl")):
        for row in map(json.loads, gold.read_bytes().splitlines()):
            html = gzip.decompress(gold.with_name(f"{row['id']}.html.gz").read_bytes())
            yield gold.parent.name, row["url"].strip(), html_to_unicode(None, html)[1]
    for row in map(json.loads, gzip.decompress((folder / "links/others.jsonl.gz").read_bytes()).splitlines()):
        # Such a page is fetched only if its address looks like a story's.
        yield "others", f"https://{urlsplit(row['url']).netloc}/2041/some-words-of-a-title", row["html"]


def examples_in(folder: Path) -> Iterator[Example]:
    """A news story comes a second time without its metadata, date and byline, as a redesign may leave it."""
    for name, url, html in pages_in(folder):
        page = slim_page(html.encode(errors="replace"), url, FETCHED, None, Rules())
        document, article = (
            Document(parse_again(page.html), url, FETCHED, None, Rules()),
            read_page(page, Rules()).article,
        )
        host, features = ".".join(urlsplit(url).netloc.split(".")[-2:]), features_of(document, article)
        if not declares_article(document):
            yield Example(host, name != "others", {"others": OTHER, GUIDES: GUIDE}.get(name, STORY), features)
        if name not in ("others", GUIDES):
            yield Example(host, True, STRIPPED, features | dict.fromkeys(marks_of(document, article), 0.0))


def fit(x: np.ndarray, y: np.ndarray, weight: np.ndarray) -> np.ndarray:
    """Ridge logistic regression, the bias last. A feature is left out if the fit turns it against its own trend."""
    mean, scale = x.mean(0), np.where(np.isin(x, (0, 1)).all(0), 0.45, x.std(0))
    trend = np.append(x[y].mean(0) - x[~y].mean(0), 0)
    z, used = np.c_[(x - mean) / scale, np.ones(len(x))], np.ones(len(trend), bool)
    penalty = np.diag([PENALTY] * len(mean) + [0])
    while True:
        found, part = np.zeros(len(trend)), z * used
        for _ in range(10):  # Newton's method
            p = 1 / (1 + np.exp(-part @ found))
            slope = part.T @ (weight * (p - y)) + penalty @ found
            found -= np.linalg.solve((part.T * (weight * p * (1 - p))) @ part + penalty, slope)
        if not (against := found * trend < 0).any():
            return np.append(found[:-1] / scale, found[-1] - found[:-1] / scale @ mean)
        used &= ~against


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("folder", type=Path)
    examples = list(examples_in(parser.parse_args().folder))
    if len({each.is_story for each in examples}) < 2:
        parser.error("the folder must hold stories and other pages")
    x = np.array([list(each.features.values()) for each in examples], float)
    y, weight = np.array([each.is_story for each in examples]), np.array([each.weight for each in examples])
    folds, scores = np.array([crc32(each.host.encode()) // 2 % FOLDS for each in examples]), np.zeros(len(x))
    for fold in range(FOLDS):
        unseen = folds == fold
        found = fit(x[~unseen], y[~unseen], weight[~unseen])
        scores[unseen] = x[unseen] @ found[:-1] + found[-1]
    threshold, found = np.quantile(scores[~y], 1 - OTHERS_KEPT), fit(x, y, weight)
    found[-1] -= threshold
    for name, kind in {"other pages": OTHER, "stories": STORY, "guides": GUIDE, "stripped stories": STRIPPED}.items():
        print(f"{name}: {(scores[weight == kind] >= threshold).sum()} of {(weight == kind).sum()} kept")
    weights = dict(zip([*examples[0].features, "bias"], found.round(2).tolist(), strict=True))
    WEIGHTS_FILE.write_text(json.dumps(weights, indent=1) + "\n")


if __name__ == "__main__":
    main()
