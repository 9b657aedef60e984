import math
import re

import pytest

from newsbeat.collect import Progress, _leases, collect
from newsbeat.sites import LinkRules, Site


@pytest.fixture
def one_round(store, clock, monkeypatch):
    monkeypatch.setattr(_leases, "_RENEW_EVERY", math.inf)  # or its sleeps would race the fake clock ahead

    async def run(start, name="daily", links=None, since=None, **settings):
        rules = LinkRules(**{kind: (re.compile(pattern),) for kind, pattern in (links or {}).items()})
        site, progress = Site(name=name, start=(start,), delay=0, links=rules, **settings), Progress(name)
        await collect([(site, progress)], store, {name}, clock, since=since)
        return progress

    return run


@pytest.fixture
def stored(store):
    """The paths of the stored articles."""
    return lambda: sorted("/" + article.url.split("/", 3)[3] for article in store.articles.each())
