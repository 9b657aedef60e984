"""Seeded redesigns under the real collector: how many broken fields it repairs, and whether it ever does harm.

    python benchmarks/redesigns.py [--sites 200] [--first-seed 0] [--jobs N]
    python benchmarks/redesigns.py --show SEED [--unchanged]

As many unchanged sites run too, and must raise no alarm. The exit status is 1 if a target is missed.
"""

import argparse
import asyncio
import os
import sys
from collections.abc import Iterable
from concurrent.futures import ProcessPoolExecutor
from functools import partial

from invented_sites.grading import FIELDS
from invented_sites.running import Visit
from invented_sites.scoring import Judge, Score
from invented_sites.sites import InventedSite
from invented_sites.study import print_study

REPAIRED, MOST_EXTRA_REQUESTS = 0.95, 15
COLUMNS = ("broke", "repaired", "wrong", "removed", "alerted")


def judged(seed: int, *, redesign: bool) -> Judge:
    site = InventedSite(seed, redesign=redesign)
    return Judge(site, asyncio.run(Visit(site).follow()))


def scored(seed: int, *, redesign: bool) -> Score:
    return judged(seed, redesign=redesign).score()


def count(scores: list[Score], outcome: str, fields: Iterable[str] = FIELDS) -> int:
    return sum(outcome in score.outcomes[name] for score in scores for name in fields)


def fields_with(scores: list[Score], outcome: str, unless: str = "") -> list[str]:
    each = ((score.seed, name, found) for score in scores for name, found in score.outcomes.items())
    return [f"{seed}:{name}" for seed, name, found in each if outcome in found and unless not in found]


def print_figures(redesigned: list[Score], unchanged: list[Score]) -> None:
    print(f"{'field':10}" + "".join(f"{column:>10}" for column in COLUMNS))
    for label, fields in [*((name, [name]) for name in FIELDS), ("all", FIELDS)]:
        print(f"{label:10}" + "".join(f"{count(redesigned, column, fields):>10}" for column in COLUMNS))
    print()
    for kind, scores in (("redesigned", redesigned), ("unchanged", unchanged)):
        extra = [number for score in scores for number in score.extra_requests]
        print(f"{len(scores)} {kind} sites: {sum(extra):,} extra story requests, at most {max(extra)} in a round")


def report(redesigned: list[Score], unchanged: list[Score]) -> bool:
    """Whether the targets hold."""
    print_figures(redesigned, unchanged)
    labelled = [(str(each.seed), each) for each in redesigned] + [
        (f"{each.seed}:unchanged", each) for each in unchanged
    ]
    shortfalls = {
        "Not repaired": fields_with(redesigned, "broke", unless="repaired"),
        "Removed with no alert": fields_with(redesigned, "removed", unless="alerted"),
        "Stories not collected": [label for label, each in labelled if each.lost],
    }
    faults = {
        "Wrongly repaired": fields_with(redesigned, "wrong"),
        "Older articles changed": fields_with(redesigned, "rewritten"),
        "False alarms": [str(each.seed) for each in unchanged if each.alarmed],
        "Too many requests": [label for label, each in labelled if max(each.extra_requests) > MOST_EXTRA_REQUESTS],
        "Rounds that failed": [label for label, each in labelled if each.errors],
    }
    for heading, seeds in (shortfalls | faults).items():
        print(f"{heading} ({len(seeds)})" + f": {' '.join(seeds)}" * bool(seeds))
    broke = count(redesigned, "broke")
    share = count(redesigned, "repaired") / broke if broke else 1
    held = share >= REPAIRED and not any(faults.values())
    print(f"{share:.1%} of {broke} broken fields were repaired. The targets {'hold' if held else 'do not hold'}.")
    return held


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--sites", type=int, default=200, help="how many are redesigned, and how many are not")
    parser.add_argument("--first-seed", type=int, default=0)
    parser.add_argument("--jobs", type=int, default=os.cpu_count() or 1)
    parser.add_argument("--show", type=int, metavar="SEED", help="print one site's pages, rules and wrong values")
    parser.add_argument("--unchanged", action="store_true", help="with --show: the unchanged site of that seed")
    options = parser.parse_args()
    if min(options.sites, options.jobs) < 1:
        parser.error("--sites and --jobs must be at least 1")
    if options.show is not None:
        print_study(judged(options.show, redesign=not options.unchanged))
        return 0
    seeds = range(options.first_seed, options.first_seed + options.sites)
    with ProcessPoolExecutor(options.jobs) as pool:
        redesigned, unchanged = (list(pool.map(partial(scored, redesign=each), seeds)) for each in (True, False))
    return 0 if report(redesigned, unchanged) else 1


if __name__ == "__main__":
    sys.exit(main())
