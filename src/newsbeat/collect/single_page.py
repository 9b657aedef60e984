"""Fetches one story and runs a site's script on it, outside any round: for `extract`."""

from datetime import datetime
from functools import partial

from newsbeat import extraction
from newsbeat._clock import Clock
from newsbeat._structs import replace
from newsbeat.collect.attached_pdf import address_of_pdf, fetch_pdf, with_pdf
from newsbeat.collect.browser_use import BrowserUse
from newsbeat.collect.page_fetch import NoPage, fetch_page
from newsbeat.collect.page_reading import Fetched, read_alone
from newsbeat.collect.stories.parts import PartJoiner
from newsbeat.collect.story_rendering import with_browser
from newsbeat.crawl import Context, CrawlError, Failure, Fetcher, Options, Response
from newsbeat.errors import MarkupError
from newsbeat.records import Article, Entry, Page
from newsbeat.runtime.scripting import SiteScript
from newsbeat.runtime.services import options_for
from newsbeat.sites import ScriptRunner, Site
from newsbeat.store import SiteRecord

_OPTIONS = Options(retries=1)


async def fetch_one(url: str, site: Site | None, rules: "extraction.Rules", now: datetime) -> Fetched:
    """With its other pages, and with the site's delay and logins if it is a site's.

    Raises CrawlError unless the page at `url` is a whole HTML page or a PDF.
    """
    options = options_for(site) if site else _OPTIONS
    # A person is waiting, and most stories are one request after robots.txt.
    at_first = options if site else replace(options, crawl_delay=0)
    site = replace(site or Site(name="", start=()), rules=rules)
    async with Fetcher(at_first) as fetcher:
        answer = await fetch_page(fetcher, at_first, url, trust_ending=True)
        if isinstance(answer, NoPage):
            raise answer.error or CrawlError(Context(answer.url), Failure.BROKEN, answer.text)
        source = _Source(fetcher, options, site)
        if isinstance(fetched := await source.read(answer, now, None), NoPage):
            raise fetched.error or CrawlError(Context(fetched.url), Failure.BROKEN, fetched.text)
        if file := address_of_pdf(fetched, site.links):
            answer = await fetch_pdf(fetcher, options, file, fetched, site.links)
            if isinstance(fetched := await with_pdf(fetched, answer, partial(_read_pdf, site, now)), NoPage):
                raise CrawlError(Context(file), Failure.BROKEN, fetched.text)
        if fetched.reading.refusal:
            return fetched
        return await PartJoiner(source, site.links).from_start(fetched)


async def _read_pdf(site: Site, now: datetime, response: Response, entry: Entry) -> Fetched:
    return read_alone(response, site, now, entry=entry)


class _Source:
    def __init__(self, fetcher: Fetcher, options: Options, site: Site) -> None:
        self._fetcher, self._options, self._site = fetcher, options, site
        self._browser = BrowserUse(site, SiteRecord(name=site.name), fetcher, options, Clock())

    async def read(self, response: Response, now: datetime, place: tuple[str, int] | None) -> Fetched | NoPage:
        """Raises MarkupError."""

        async def plainly(page: Response) -> Fetched:
            return read_alone(page, self._site, now, place)

        return await with_browser(self._browser, self._site.links, await plainly(response), plainly)

    async def fetch(self, url: str, first: Fetched, place: tuple[str, int] | None) -> Fetched | NoPage:
        answer = await fetch_page(
            self._fetcher,
            self._options,
            url,
            public_only=not first.private,
            may_follow=lambda target: not self._site.links.ignores(target),
            trust_ending=True,
        )
        try:
            return answer if isinstance(answer, NoPage) else await self.read(answer, first.page.fetched, place)
        except MarkupError as error:
            return NoPage(url, Failure.MARKUP, str(error))

    async def read_again(self, fetched: Fetched) -> Fetched:
        return replace(fetched, reading=extraction.read_page(fetched.page, self._site.rules))


async def apply_script(page: Page, article: Article, site: Site, notes: list[str]) -> Article:
    runner = ScriptRunner()
    try:
        return await SiteScript(runner, site, notes).finish(page, article)
    finally:
        await runner.close()
