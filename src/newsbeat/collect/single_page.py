"""The steps for one page, outside any round."""

from newsbeat.crawl import Context, CrawlError, Failure, Fetcher, Options, Response
from newsbeat.records import Article, Page
from newsbeat.runtime.scripting import SiteScript
from newsbeat.runtime.services import options_for
from newsbeat.sites import ScriptRunner, Site

# A person is waiting, and it is one request after robots.txt.
_OPTIONS = Options(crawl_delay=0, retries=1)


async def fetch_page(url: str, site: Site | None) -> Response:
    """With the site's delay and logins, if it is a site's. Raises CrawlError unless it is an HTML page."""
    async with Fetcher(options_for(site) if site else _OPTIONS) as fetcher:
        page = await fetcher.fetch(ctx := Context(url))
    if not page.ok:
        raise CrawlError.for_status(ctx, page.status)
    if not page.is_html:
        raise CrawlError(ctx, Failure.BINARY, f"it is not a web page ({page.content_type or 'no type given'})")
    return page


async def apply_script(page: Page, article: Article, site: Site, notes: list[str]) -> Article:
    runner = ScriptRunner()
    try:
        return await SiteScript(runner, site, notes).finish(page, article)
    finally:
        await runner.close()
