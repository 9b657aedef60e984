import asyncio

import pytest

from newsbeat.collect.limits import TimeLimit


@pytest.mark.parametrize(("delay", "seconds"), [(1, 600), (60, 600), (600, 3900), (86400, 30_000)])
def test_a_round_has_time_for_a_few_requests_however_long_the_delay(clock, delay, seconds):
    assert TimeLimit(600, lambda: delay, clock).seconds == seconds


async def test_a_delay_that_is_learnt_during_the_round_stretches_it(clock):
    delays, steps = [0], []
    with pytest.raises(TimeoutError):
        async with TimeLimit(0.02, lambda: delays[-1], clock).enforced():
            delays.append(0.15)
            for wait in (0.04, 60):
                await asyncio.sleep(wait)
                steps.append(wait)
    assert steps == [0.04]
