import pytest

from support.outlet import Followed
from support.servers import require


@pytest.fixture
def followed(host, clock, store, one_round):
    """Gives a site that has had its first round. `pages` gives the site's own answer for a path, if it has one."""

    async def start(settings=(), pages=lambda site, path: None, first=5, **shape):
        site = Followed(host, clock, **shape)
        site.one_round, site.store, site.settings = one_round, store, dict(settings)
        site.instead = lambda path: pages(site, path)
        await site.go_on(1, first)
        return site

    return start


@pytest.fixture
def chromium():
    require("chromium", "playwright")
