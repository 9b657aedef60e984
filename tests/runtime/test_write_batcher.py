import asyncio
from contextlib import closing
from functools import partial
from sqlite3 import connect

import pytest

from newsbeat._structs import replace
from newsbeat.errors import StoreError
from newsbeat.runtime.write_batcher import WriteBatcher
from newsbeat.store import SiteRecord, open_store


@pytest.fixture
def store(tmp_path):
    with closing(open_store(tmp_path / "news.db")) as opened:
        yield opened


def saving(store, *records):
    writes = WriteBatcher(store)
    return [asyncio.create_task(writes.enter(partial(store.sites.put, each))) for each in records]


async def test_a_record_that_cannot_be_written_costs_only_its_own_round(store):
    records = [SiteRecord(name=name, rounds=object() if name == "b" else "kept") for name in "abc"]
    outcomes = await asyncio.gather(*saving(store, *records), return_exceptions=True)
    assert [each is None for each in outcomes] == [True, False, True]
    assert [store.sites.get(name).rounds for name in "abc"] == ["kept", "", "kept"]


async def test_a_round_that_is_cancelled_while_it_waits_saves_nothing(store):
    first, second = saving(store, *(SiteRecord(name=name, rounds="kept") for name in "ab"))
    await asyncio.sleep(0)
    first.cancel()
    await second
    assert [store.sites.get(name).rounds for name in "ab"] == ["", "kept"]


async def test_every_round_learns_that_the_store_is_locked(store, tmp_path):
    with (
        closing(open_store(tmp_path / "news.db", lock_wait=0)) as impatient,
        closing(connect(tmp_path / "news.db")) as other,
    ):
        other.execute("BEGIN IMMEDIATE")
        tasks = saving(impatient, SiteRecord(name="a"), SiteRecord(name="b"))
        assert all(isinstance(each, StoreError) for each in await asyncio.gather(*tasks, return_exceptions=True))


async def test_each_of_many_writes_sees_those_before_it_and_is_stored_when_it_returns(store, tmp_path):
    def count():
        record = store.sites.get("a")
        store.sites.put(replace(record, rounds=record.rounds + "x"))
        return len(record.rounds)

    async def write():
        before = await writes.enter(partial(count))
        assert len(other.sites.get("a").rounds) > before
        return before

    writes = WriteBatcher(store)
    with closing(open_store(tmp_path / "news.db")) as other:
        assert await asyncio.gather(*(write() for _ in range(150))) == list(range(150))
