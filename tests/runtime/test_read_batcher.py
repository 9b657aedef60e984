import asyncio

import pytest

from newsbeat.errors import StoreError
from newsbeat.runtime.read_batcher import ReadBatcher


async def test_the_sites_of_one_turn_share_a_query_and_a_later_turn_reads_afresh():
    stored, queries = {"a": 1, "b": 2}, []

    def read(sites):
        queries.append(sorted(sites))
        return {site: stored[site] for site in sites if site in stored}

    batcher = ReadBatcher(read)
    assert await asyncio.gather(*map(batcher.get, "abc")) == [1, 2, None]
    stored["b"] = 3
    assert await batcher.get("b") == 3
    assert queries == [["a", "b", "c"], ["b"]]


async def test_a_round_that_is_cancelled_leaves_no_answer_for_the_next():
    stored = {"a": 1, "b": 2}

    def read(sites):
        second.cancel()
        return {site: stored[site] for site in sites}

    batcher = ReadBatcher(read)
    first, second = (asyncio.create_task(batcher.get(site)) for site in "ab")
    assert await first == 1
    with pytest.raises(asyncio.CancelledError):
        await second
    stored["b"] = 3
    assert await batcher.get("b") == 3


async def test_each_round_hears_of_a_failing_store():
    def read(sites):
        raise StoreError("it is locked.")

    errors = await asyncio.gather(*map(ReadBatcher(read).get, "ab"), return_exceptions=True)
    assert [type(each) for each in errors] == [StoreError, StoreError]
