import asyncio
import gzip
from collections import Counter
from itertools import count

import pytest

from newsbeat.crawl.http._compression import _BYTES_A_TURN, Inflater


@pytest.mark.parametrize(("size", "most"), [(_BYTES_A_TURN + 1, 1), (_BYTES_A_TURN // 4 + 1, 4)])
async def test_answers_that_come_in_together_are_handed_out_a_few_in_each_turn_of_the_loop(size, most):
    inflater, packed, turn, by_turn = Inflater(), gzip.compress(bytes(size), 1), 0, Counter()

    async def take():
        assert len(await inflater.in_turn(lambda: gzip.decompress(packed))) == size
        by_turn[turn] += 1

    takers = asyncio.gather(*(take() for _ in range(40)))
    turns = count(1)
    while not takers.done():
        turn = next(turns)
        await asyncio.sleep(0)
    await takers
    assert max(by_turn.values()) == most
    assert inflater.caught_up.is_set()
