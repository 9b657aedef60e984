import asyncio
import threading

import pytest

from newsbeat.cli.opening import store_of
from newsbeat.runtime.progress import Progress
from newsbeat.service.collect_once import collect
from newsbeat.sites import Home

from support.web import Answer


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


def test_hosts_that_keep_silent_hold_up_no_other_round(newsbeat, new_host):
    hosts = [new_host() for _ in range(30)]
    together = threading.Barrier(len(hosts), timeout=30)

    def once_all_are_asked(asked):
        together.wait()
        return Answer(status=404)

    for number, host in enumerate(hosts):
        host.pages["/robots.txt"] = once_all_are_asked
        newsbeat.site(f"site{number}", host.url)
    home = Home(newsbeat.home)
    sites = home.load_sites().sites
    with store_of(home, create=True) as store:
        asyncio.run(collect([(site, Progress(name)) for name, site in sites.items()], store, set(sites)))
    assert not together.broken
    assert all("/" in host.paths for host in hosts)
