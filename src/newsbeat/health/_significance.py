"""Tells a break from bad luck. `misses` has True for each story that shows the fault, from the newest back."""

import math
from collections.abc import Iterable, Sequence
from itertools import groupby, islice, takewhile

from msgspec import Struct

PAST = 100  # stories that say what is usual
LEAST_PAST = 8
LONGEST_RUN = 50  # that is ever waited for
_CHANCE = 2e-7  # of a false alarm, for each story: once in 70 years at 200 stories a day
_RARE = 0.05
_SOUND = 3  # stories in a row that are more than luck
_RECENT = 20
_CHANCE_OF_RECOVERY = 1e-5


class Break(Struct, frozen=True):
    length: int  # stories from the newest back to the first that shows it
    run: int  # of them, the latest in a row
    usual: float  # the share of sound stories before it


def run_needed(rate: float, after: int) -> int:
    """The run that chance does not explain, where this share of stories shows the fault anyway."""
    by_chance = math.log(_CHANCE) / math.log(min(rate, 0.99)) if rate else 0
    return max(after, min(math.ceil(by_chance), LONGEST_RUN))


def find_break(misses: Iterable[bool], after: int, *, from_the_start: bool = False) -> Break | None:
    """Reads no further than it must. Without a past there is no break, unless it is watched `from_the_start`."""
    rest, seen, run = iter(misses), list[bool](), 0
    for miss in rest:
        seen.append(miss)
        if not miss and (run or len(seen) >= _SOUND):
            break
        run += miss
    if run < after:
        return None
    length = seen.index(True) + run
    seen += rest
    if _is_rare(seen[(longer := _past_lucky_ones(seen, length)) :], after):
        length = longer
    past = seen[length : length + PAST]
    if len(past) < LEAST_PAST:
        return Break(length, run, 1.0) if from_the_start else None
    rate = _usual_rate(past, after)
    watched = from_the_start or rate <= 0.7
    doubt = math.sqrt(rate * (1 - rate) / len(past)) if len(past) < _RECENT else 0  # a short past may flatter
    return Break(length, run, round(1 - rate, 2)) if watched and run >= run_needed(rate + doubt, after) else None


def has_recovered(misses: Iterable[bool], usual: float) -> bool:
    """`misses` go back to the break. The more lucky stories there were since, the more sound ones it takes."""
    seen = list(islice(misses, PAST))
    sound = len(list(takewhile(lambda miss: not miss, seen)))
    if sound == len(seen):
        return bool(seen)
    lucky = seen[sound:].count(False)
    by_luck = (lucky / (len(seen) - sound)) ** sound if lucky > 1 else 0
    if sound >= _SOUND and by_luck < _CHANCE_OF_RECOVERY:
        return True
    recent = seen[:_RECENT]
    return recent.count(False) >= max(_SOUND + 2, 0.9 * usual * len(recent)) and not all(recent[:_SOUND])


def _past_lucky_ones(misses: Sequence[bool], length: int) -> int:
    """Where the break began, if a few sound stories fell within it."""
    reached = length
    for miss, group in groupby(misses[length:]):
        reached += (size := len(list(group)))
        if not miss and size >= _SOUND:
            break
        if miss and misses[:reached].count(False) * 4 <= reached:
            length = reached
    return length


def _is_rare(past: Sequence[bool], after: int) -> bool:
    return len(past) >= LEAST_PAST and _usual_rate(past[:PAST], after) <= _RARE


def _usual_rate(past: Sequence[bool], after: int) -> float:
    """An earlier break, in a past that is otherwise sound, does not make the fault usual."""
    runs = [len(list(group)) for miss, group in groupby(past) if miss]
    broken = sum(run for run in runs if run >= after)
    if (rest := len(past) - broken) >= LEAST_PAST and (rate := (sum(runs) - broken) / rest) <= _RARE:
        return rate
    return sum(runs) / len(past)
