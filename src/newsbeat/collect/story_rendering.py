"""Takes a story's page to the browser when plain HTTP and its embedded data have given too little."""

from collections.abc import Awaitable, Callable
from typing import TYPE_CHECKING

from newsbeat import extraction
from newsbeat._structs import replace
from newsbeat.collect.browser_use import BrowserUse
from newsbeat.collect.page_fetch import NoPage
from newsbeat.crawl import CrawlError, Failure, Response
from newsbeat.discovery.findings import Shell
from newsbeat.records import is_from_feed
from newsbeat.sites import LinkRules
from newsbeat.urls.addresses import host_of, route_of, same_domain

if TYPE_CHECKING:
    from newsbeat.collect.page_reading import Fetched

_ENOUGH = 300  # characters; a shell may show a teaser


async def with_browser(
    browser: BrowserUse, rules: LinkRules, plain: "Fetched", read: Callable[[Response], Awaitable["Fetched | NoPage"]]
) -> "Fetched | NoPage":
    """`plain`, or what `read` makes of its page once that is rendered. A round may hold it, so it has no response."""
    result = await with_rendered_response(browser, rules, plain, read)
    return result if isinstance(result, NoPage) or result.response is None else replace(result, response=None)


async def with_rendered_response(
    browser: BrowserUse, rules: LinkRules, plain: "Fetched", read: Callable[[Response], Awaitable["Fetched | NoPage"]]
) -> "Fetched | NoPage":
    """As `with_browser`, but a rendered page keeps its response."""
    if (page := plain.response) is not None:
        plain = replace(plain, response=None)
    if page is not None and page.rendered:
        return replace(plain, response=page)
    # A bot check is never run, since that may be all it takes to pass it.
    if page is None or plain.reading.is_notice or not (browser.is_always_used or _lacks_text(plain, browser)):
        if _own_size(plain) and not plain.reading.not_story:
            browser.note_plain("stories")
        url = plain.page.url
        return plain.at(url.partition("#")[0]) if route_of(url) else plain  # there it is no more than an anchor
    if route_of(page.url) and plain.shell is None and plain.page.entry and plain.page.entry.has_text:
        return NoPage(page.url, extraction.NotStory.NO_TEXT, "it shares a plain page with other entries")
    is_enough = _will_do(plain) and not (browser.is_always_used or browser.is_needed("stories"))

    def without_browser(why: NoPage) -> "Fetched | NoPage":
        return plain.lacking(why) if plain.is_teaser else plain if is_enough else why

    if browser.rests("stories"):
        return without_browser(_blank(page.url, "it was not rendered, since the site's last pages stayed blank"))

    def may_follow(url: str) -> bool:
        return same_domain(host_of(url), host_of(page.url)) and not rules.ignores(url)

    try:
        rendered = await read(await browser.render(page, may_follow))
    except CrawlError as error:
        # A rest after transient failures would cost the site's other shells their turn.
        if error.kind is not Failure.NO_BROWSER and (is_enough or not error.passing):
            browser.note_rendered("stories", helped=False)
        return without_browser(NoPage(page.url, error.label, error.reason, error.passing, error))
    if isinstance(rendered, NoPage):
        return rendered
    gain = _own_size(rendered) - (0 if route_of(page.url) or plain.reading.not_story else _own_size(plain))
    browser.note_rendered("stories", helped=gain > 0 and not rendered.reading.not_story)
    if gain < 0 and is_enough:
        return plain
    is_blank = rendered.shell is Shell.SURE and not (_own_size(rendered) or rendered.reading.is_notice)
    return _blank(rendered.page.url) if is_blank and not rendered.reading.article.paywalled else rendered


def _lacks_text(plain: "Fetched", browser: BrowserUse) -> bool:
    article, verdict = plain.reading.article, plain.reading.not_story
    if route_of(plain.page.url):  # the server was not told which page is meant
        return bool(plain.reading.refusal or not (_own_size(plain) and extraction.dates_itself(article)))
    if is_from_feed(article) and not (verdict or article.partial):
        return False
    if plain.is_teaser:
        return True
    if plain.shell is Shell.SURE:
        return bool(verdict) or _own_size(plain) < _ENOUGH
    if verdict is extraction.NotStory.LISTING:
        return browser.is_needed("stories")
    return verdict is extraction.NotStory.NO_TEXT or not (verdict or _own_size(plain) or article.paywalled)


def _will_do(plain: "Fetched") -> bool:
    """Whether it stands if the browser cannot be had."""
    if route_of(plain.page.url):
        return False
    article = plain.reading.article
    has_story = not plain.reading.not_story and bool(_own_size(plain) or article.paywalled)
    return has_story or plain.shell is not Shell.SURE


def _own_size(fetched: "Fetched") -> int:
    article = fetched.reading.article
    return 0 if is_from_feed(article) else len(article.body or "")


def _blank(url: str, text: str = "its scripts show no text") -> NoPage:
    return NoPage(url, "stays_blank", text)
