"""Fits a ranker: a softmax over a page's candidates and "no value", with the weights drawn toward a prior.

The prior holds what is known without the data. Evidence that the pages seldom show, such as a feed's, keeps it.
"""

import argparse
import json
from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple
from zlib import crc32

import numpy as np
from pages import LabelledPage, tuning_pages

from newsbeat.extraction._ranking import Ranker

FOLDS = 10
STEPS = 400


class Choice(NamedTuple):
    """One page's candidates, and how right each is, from 0 to 1."""

    evidence: Sequence[Mapping[str, float]]
    marks: Sequence[float]
    mark_of_none: float = 0.0
    weight: float = 1.0
    part: str = ""  # of its set, whose marks are printed apart


class Table(NamedTuple):
    """All candidates, page after page. Each page begins with "no value"."""

    x: np.ndarray
    marks: np.ndarray
    page: np.ndarray
    starts: np.ndarray


def table_of(choices: Sequence[Choice], names: Sequence[str]) -> Table:
    rows = [row for choice in choices for row in ({}, *choice.evidence)]
    if unknown := {name for row in rows for name in row} - set(names):
        raise SystemExit(f"The prior lacks {', '.join(sorted(unknown))}.")
    sizes = np.array([1 + len(choice.marks) for choice in choices])
    x = np.array([[row.get(name, 0) for name in names] for row in rows], float)
    marks = np.array([mark for choice in choices for mark in (choice.mark_of_none, *choice.marks)], float)
    return Table(x, marks, np.repeat(np.arange(len(choices)), sizes), np.cumsum(sizes) - sizes)


def softmax(table: Table, scores: np.ndarray) -> np.ndarray:
    powers = np.exp(scores - np.maximum.reduceat(scores, table.starts)[table.page])
    return powers / np.add.reduceat(powers, table.starts)[table.page]


def fit(
    table: Table, counts: np.ndarray, prior: np.ndarray, penalty: float, tolerance: float, margin: float = 0.0
) -> np.ndarray:
    """Makes a best candidate likely: any whose mark is within `tolerance` of its page's highest. The method is Adam.

    With a `margin`, each candidate should fall behind by so much for each unit of its loss, so large losses count most.
    """
    lag = margin * (np.maximum.reduceat(table.marks, table.starts)[table.page] - table.marks)
    is_best = table.marks >= np.maximum.reduceat(table.marks, table.starts)[table.page] - tolerance
    weights, mean, square = prior.copy(), np.zeros(len(prior)), np.zeros(len(prior))
    for step in range(1, STEPS + 1):
        scores = table.x @ weights
        error = softmax(table, scores + lag) - softmax(table, np.where(is_best, scores - lag, -np.inf))
        slope = (error * counts[table.page]) @ table.x + penalty * (weights - prior)
        mean, square = 0.9 * mean + 0.1 * slope, 0.99 * square + 0.01 * slope**2
        weights -= 0.1 * (1 - step / STEPS) * mean / (1 - 0.9**step) / (np.sqrt(square / (1 - 0.99**step)) + 1e-8)
    return weights


def marks_under(table: Table, weights: np.ndarray) -> np.ndarray:
    """Of the candidate that each page would choose."""
    return table.marks[table.starts + [each.argmax() for each in np.split(table.x @ weights, table.starts[1:])]]


def main(
    ranker: Ranker,
    prior: Mapping[str, float],
    choices_in: Callable[[LabelledPage], Sequence[Choice]],
    *,
    penalty: float = 1.0,
    tolerance: float = 0.0,
    margin: float = 0.0,
) -> None:
    """Writes the ranker's weights, and prints the mean marks on domains that a fit has not seen."""
    parser = argparse.ArgumentParser(description=f"Fits {ranker.file.name}. pages.py says what FOLDER holds.")
    parser.add_argument("folder", type=Path, metavar="FOLDER")
    folder = parser.parse_args().folder
    ranker.weights = dict(prior) | (ranker.weights if ranker.file.exists() else {})  # reading a page may need them
    if not (found := [(page, choice) for page in tuning_pages(folder) for choice in choices_in(page)]):
        parser.error("the folder holds no labelled page")
    table, start = table_of([choice for _, choice in found], list(prior)), np.array(list(prior.values()), float)
    of_domain = Counter(page.domain for page, _ in found)  # a domain's pages are much alike
    counts = np.array([choice.weight / of_domain[page.domain] ** 0.5 for page, choice in found])
    folds = np.array([crc32(page.domain.encode()) // 2 % FOLDS for page, _ in found])
    unseen = np.zeros(len(found))
    for fold in range(FOLDS):
        marks = marks_under(table, fit(table, counts * (folds != fold), start, penalty, tolerance, margin))
        unseen[folds == fold] = marks[folds == fold]
    weights = fit(table, counts, start, penalty, tolerance, margin).round(2)
    columns = {
        "prior": marks_under(table, start),
        "cross-validated": unseen,
        "fitted": marks_under(table, weights),
        "best candidate": np.maximum.reduceat(table.marks, table.starts),
    }
    sets = np.array([f"{page.set} {choice.part}".strip() for page, choice in found])
    for name in dict.fromkeys(sets):
        means = (f"{label} {marks[sets == name].mean():.3f}" for label, marks in columns.items())
        print(f"{name}, {(sets == name).sum()} choices: {', '.join(means)}")
    ranker.file.parent.mkdir(exist_ok=True)
    ranker.file.write_text(json.dumps(dict(zip(prior, weights.tolist(), strict=True)), indent=1) + "\n")
