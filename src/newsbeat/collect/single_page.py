"""Fetches one page and runs a site's script on it, outside any round: for `extract`."""

from newsbeat.collect.page_fetch import NoPage, fetch_page
from newsbeat.crawl import Context, CrawlError, Failure, Fetcher, Options, Response
from newsbeat.records import Article, Page
from newsbeat.runtime.scripting import SiteScript
from newsbeat.runtime.services import options_for
from newsbeat.sites import ScriptRunner, Site

# A person is waiting, and it is one request after robots.txt.
_OPTIONS = Options(crawl_delay=0, retries=1)


async def fetch_one(url: str, site: Site | None) -> Response:
    """With the site's delay and logins, if it is a site's. Raises CrawlError unless it is a whole HTML page."""
    async with Fetcher(options_for(site) if site else _OPTIONS) as fetcher:
        page = await fetch_page(fetcher, fetcher.options, url, trust_ending=True)
    if isinstance(page, NoPage):
        raise page.error or CrawlError(Context(page.url), Failure.BROKEN, page.text)
    return page


async def apply_script(page: Page, article: Article, site: Site, notes: list[str]) -> Article:
    runner = ScriptRunner()
    try:
        return await SiteScript(runner, site, notes).finish(page, article)
    finally:
        await runner.close()
