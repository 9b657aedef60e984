"""Chooses among a field's candidates by the weighted sum of their evidence.

The weights are in weights/, a file for each choice. tools/fit_weights fits them, and credits the data.
"""

import json
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Generic, TypeVar

T = TypeVar("T")

WEIGHTS_FOLDER = Path(__file__).with_name("weights")


@dataclass(slots=True)  # a page makes dozens, and a frozen one takes four times as long
class Candidate(Generic[T]):
    value: T
    source: str
    evidence: Mapping[str, float]  # what is left out is 0


class Ranker:
    def __init__(self, name: str) -> None:
        self.file = WEIGHTS_FOLDER / f"{name}.json"

    @cached_property
    def weights(self) -> dict[str, float]:
        return dict(json.loads(self.file.read_bytes()))

    def score(self, evidence: Mapping[str, float]) -> float:
        weights, total = self.weights, 0.0
        for name, amount in evidence.items():
            total += weights[name] * amount
        return total

    def viable(self, candidates: Iterable[Candidate[T]]) -> list[Candidate[T]]:
        """Those that do better than no value, best first."""
        scored = [(score, each) for each in candidates if (score := self.score(each.evidence)) > 0]
        return [each for _, each in sorted(scored, key=lambda pair: -pair[0])]

    def best(self, candidates: Iterable[Candidate[T]]) -> Candidate[T] | None:
        """The first of those that score highest. To give no value scores 0, so a candidate must do better."""
        found, highest = None, 0.0
        for candidate in candidates:
            if (score := self.score(candidate.evidence)) > highest:
                found, highest = candidate, score
        return found
