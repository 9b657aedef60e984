import asyncio

import pytest

from newsbeat.cli.opening import store_of
from newsbeat.runtime.progress import Progress
from newsbeat.service.collect_once import collect
from newsbeat.sites import Home


@pytest.mark.parametrize("was_collected", [False, True])
def test_a_site_that_is_renamed_after_it_was_loaded_gets_no_round(newsbeat, new_paper, was_collected):
    paper = new_paper(1)
    newsbeat.site("daily", paper.url)
    if was_collected:
        newsbeat("collect")
    home, progress = Home(newsbeat.home), Progress("daily")
    site, asked = home.load_sites().sites["daily"], len(paper.host.asked)
    with store_of(home, create=True) as store:
        newsbeat("rename", "daily", "herald")
        asyncio.run(collect([(site, progress)], store, {"daily"}, home=home.path))
        assert store.sites.get("daily").last_round is None
    assert progress.notes == ["it has just been renamed. To collect it: newsbeat collect herald"]
    assert len(paper.host.asked) == asked
