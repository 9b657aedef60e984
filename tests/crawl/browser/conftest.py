import pytest
import pytest_asyncio

from newsbeat.crawl import Context, CrawlError, Fetcher, Options

from support.servers import require
from support.web import FakeNames


@pytest.fixture
def host(new_host):
    return new_host()


@pytest.fixture(scope="module")
def names():
    return {}


@pytest_asyncio.fixture(scope="module", loop_scope="module")
async def fetcher(names):
    """A module's tests share one browser."""
    require("chromium", "playwright")
    async with Fetcher(resolver=FakeNames(names)) as made:
        yield made


@pytest.fixture
def render(fetcher):
    """Gives the page as drawn, or the error."""

    async def run(url, may_follow=None, **options):
        options = Options(**{"crawl_delay": 0, "browser": "always", "timeout": 20} | options)
        try:
            return await fetcher.fetch(Context(url), options=options, may_follow=may_follow)
        except CrawlError as error:
            return error

    return run
