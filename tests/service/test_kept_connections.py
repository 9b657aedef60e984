import asyncio

import pytest

from newsbeat._clock import Clock
from newsbeat.cli.opening import store_of
from newsbeat.collect.round import run_round
from newsbeat.runtime.progress import Progress
from newsbeat.runtime.services import open_services
from newsbeat.sites import Home

from support.web import eventually


@pytest.mark.parametrize(("lasting", "every", "kept"), [(True, "1m", True), (True, "5m", False), (False, "1m", False)])
async def test_a_connection_is_kept_only_for_a_round_that_comes_soon(newsbeat, new_paper, lasting, every, kept):
    paper = new_paper(1)
    newsbeat.site("daily", paper.url, f'every = "{every}"')
    site = (home := Home(newsbeat.home)).load_sites().sites["daily"]
    with store_of(home, create=True) as store:
        async with open_services(store, {"daily"}, Clock(), lasting=lasting) as services:
            await run_round(site, store.sites.get("daily"), services, Progress("daily"))
            first = set(paper.host.connections)
            if kept:
                await run_round(site, store.sites.get("daily"), services, Progress("daily"))
                assert first and paper.host.connections == first
            else:
                await asyncio.to_thread(eventually, lambda: not paper.host.connections)
