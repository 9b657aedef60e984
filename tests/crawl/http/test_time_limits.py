import asyncio

import pytest

from newsbeat.crawl.http._time_limits import TimeLimits


async def hang(limits, seconds):
    with limits.of(seconds):
        await asyncio.Event().wait()


async def test_each_limit_ends_its_own_task_alone_whatever_the_order_in_which_they_began():
    limits = TimeLimits()
    with limits.of(0.001):
        pass
    patient, *hasty = [asyncio.create_task(hang(limits, seconds)) for seconds in (1000, 0.02, 0.01, 0.03)]
    assert [type(each) for each in await asyncio.gather(*hasty, return_exceptions=True)] == [TimeoutError] * 3
    assert [task.cancelling() for task in (patient, *hasty, asyncio.current_task())] == [0] * 5
    patient.cancel()
    with pytest.raises(asyncio.CancelledError):
        await patient
    assert not limits.running


async def test_a_task_that_is_cancelled_as_its_time_runs_out_stays_cancelled():
    async def linger():
        with TimeLimits().of(0):
            try:
                await asyncio.Event().wait()
            finally:
                asyncio.current_task().cancel()

    with pytest.raises(asyncio.CancelledError):
        await asyncio.create_task(linger())
