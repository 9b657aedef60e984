"""A simulated week of 200 sites: the adaptive schedule against one fixed interval with as many requests.

    python benchmarks/week.py [--seed 1] [--sites 200] [--days 7]

The scheduler, the cadence and the store are the real ones, and begin knowing nothing. The clock is fake, and a round
is one request for a site's only listing, with no older pages to fall back on.
The exit status is 1 if a target is missed.
"""

import argparse
import asyncio
import math
import random
import statistics
import sys
import tempfile
from bisect import bisect_right
from contextlib import closing
from dataclasses import dataclass, field
from datetime import UTC, datetime, timedelta
from pathlib import Path

from newsbeat._clock import Clock
from newsbeat._structs import replace
from newsbeat.schedule.due_queue import Job
from newsbeat.schedule.intervals import after_round
from newsbeat.schedule.scheduler import Scheduler
from newsbeat.sites import Site
from newsbeat.store import RoundSummary, Store, open_store

HOUR, DAY = 3600, 86400
START = datetime(2026, 3, 2, tzinfo=UTC)
FASTEST, SLOWEST = 4 * 60, 7 * DAY  # mean seconds between stories
LISTINGS = (10, 20, 30, 50)
BURST, DAYS_BETWEEN_BURSTS = 5, 3
LEAST_GAIN = 0.25


class FakeClock(Clock):
    seconds = 0.0

    def now(self) -> datetime:
        return START + timedelta(seconds=self.seconds)

    def monotonic(self) -> float:
        return self.seconds

    async def sleep(self, seconds: float) -> None:
        self.seconds += seconds
        await asyncio.sleep(0)


@dataclass
class Paper:
    gap: float
    room: int
    stories: list[float]  # when each was published


@dataclass
class Outcome:
    requests: int = 0
    missed: int = 0
    delays: list[float] = field(default_factory=list)


def invent(chance: random.Random, end: float) -> Paper:
    gap = math.exp(chance.uniform(math.log(FASTEST), math.log(SLOWEST)))
    noon, swing, weekend = chance.uniform(0, DAY), chance.uniform(0.3, 0.95), chance.choice((1, 0.5))
    beginnings = [chance.uniform(0, end) for _ in range(round(end / DAY / DAYS_BETWEEN_BURSTS))]
    bursts = [(begin, begin + chance.uniform(0.5, 3) * HOUR) for begin in beginnings]

    def pace(moment: float) -> float:
        daily = 1 + swing * math.cos(2 * math.pi * (moment - noon) / DAY)
        burst = BURST if any(begin <= moment < until for begin, until in bursts) else 1
        return daily * burst * (weekend if moment // DAY % 7 >= 5 else 1)

    stories, moment, peak = [], 0.0, 2 * BURST
    while (moment := moment + chance.expovariate(peak / gap)) < end:
        if chance.random() * peak < pace(moment):
            stories.append(moment)
    return Paper(gap, chance.choice(LISTINGS), stories)


async def adaptive_visits(papers: list[Paper], store: Store, end: float) -> list[list[float]]:
    """When each site was asked, up to its first round after the end."""
    clock, visits = FakeClock(), [list[float]() for _ in papers]

    async def perform(turn: Job) -> None:
        paper, earlier = papers[int(turn.site.name)], visits[int(turn.site.name)]
        seen = bisect_right(paper.stories, earlier[-1]) if earlier else -paper.room  # a first round finds it full
        new = min(bisect_right(paper.stories, clock.seconds) - seen, paper.room)
        earlier.append(clock.seconds)
        summary = RoundSummary(started=clock.now(), ended=clock.now(), stored=new, listed=paper.room)
        record = store.sites.get(turn.site.name)
        store.sites.put(replace(record, last_round=summary, schedule=after_round(record.schedule, turn.site, summary)))

    scheduler = Scheduler(store.sites, perform, sys.exit, clock, tick=30)
    scheduler.set_sites({str(n): Site(name=str(n), start=(f"https://{n}.example/",)) for n in range(len(papers))})
    running = asyncio.create_task(scheduler.run())
    while not running.done() and (clock.seconds < end or any(each[-1] < end for each in visits)):  # noqa: ASYNC110
        await asyncio.sleep(0)
    running.result() if running.done() else running.cancel()
    return visits


def fixed_visits(sites: int, interval: float, end: float, chance: random.Random) -> list[list[float]]:
    offsets = [chance.uniform(0, interval) for _ in range(sites)]
    return [[offset + n * interval for n in range(int(end / interval) + 2)] for offset in offsets]


def judge(papers: list[Paper], visits: list[list[float]], end: float) -> Outcome:
    outcome = Outcome()
    for paper, moments in zip(papers, visits, strict=True):
        seen = 0
        for moment in moments:
            published = bisect_right(paper.stories, moment)
            oldest_listed = max(seen, published - paper.room)
            outcome.requests += moment < end
            outcome.missed += oldest_listed - seen
            outcome.delays += [moment - story for story in paper.stories[oldest_listed:published]]
            seen = published
    return outcome


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    for name, default in (("--seed", 1), ("--sites", 200), ("--days", 7)):
        parser.add_argument(name, type=int, default=default)
    arguments = parser.parse_args()
    chance, end = random.Random(arguments.seed), arguments.days * DAY
    papers = [invent(chance, end + DAY) for _ in range(arguments.sites)]
    with tempfile.TemporaryDirectory() as folder, closing(open_store(Path(folder, "week.db"))) as store:
        visits = asyncio.run(adaptive_visits(papers, store, end))
    papers = [replace(paper, stories=paper.stories[: bisect_right(paper.stories, end)]) for paper in papers]
    adaptive = judge(papers, visits, end)
    interval = end * len(papers) / adaptive.requests
    fixed = judge(papers, fixed_visits(len(papers), interval, end, chance), end)
    print(f"{len(papers)} sites, {sum(len(paper.stories) for paper in papers):,} stories, {arguments.days} days")
    for name, each in (("adaptive", adaptive), (f"every {interval / 60:.1f} min", fixed)):
        mean, late = statistics.mean(each.delays) / 60, statistics.quantiles(each.delays, n=100)[-1] / 60
        print(
            f"{name:<15} {each.requests:>7,} requests {each.missed:>5,} missed   "
            f"delay: mean {mean:.1f} min, 99th percentile {late:.1f} min"
        )
    gain = 1 - statistics.mean(adaptive.delays) / statistics.mean(fixed.delays)
    print(f"The mean delay is {gain:.0%} lower (target: {LEAST_GAIN:.0%}, and none missed).")
    return 0 if gain >= LEAST_GAIN and not adaptive.missed else 1


if __name__ == "__main__":
    sys.exit(main())
