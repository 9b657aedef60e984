import asyncio

from newsbeat.search.engine import Searcher
from newsbeat.service.collector_service import keep_indexed

from support.archive import add, story


async def test_new_articles_are_indexed_in_the_background(store, clock):
    add(store, *(story(str(n), "Ferry") for n in range(250)))
    task = asyncio.create_task(keep_indexed(store, clock))
    seen = {250}
    while min(seen):
        await asyncio.sleep(0)
        seen.add(Searcher(store).behind())
    task.cancel()
    assert len(seen) > 2  # the loop had its turns in between
