"""Reads a listing's answer, through the browser if it proves to be a shell."""

from newsbeat.collect.context import RoundContext
from newsbeat.collect.listings.request import findings_in
from newsbeat.crawl import CrawlError, Failure, Response
from newsbeat.discovery.findings import Findings, Search, Shell
from newsbeat.store import Role


async def read_listing(
    context: RoundContext, response: Response, search: Search, *, may_be_story: bool = False
) -> tuple[Response, Findings]:
    """The response that was read in the end, and what it shows. Raises as `findings_in` does.

    `may_be_story`: it was fetched to find that out, so it tells nothing of what the site's listings need.
    """
    browser, findings = context.browser, await findings_in(context, response, search)
    if response.rendered or not findings.is_page:
        return response, findings
    if not (browser.is_always_used or _is_worth_rendering(context, findings, search, may_be_story=may_be_story)):
        if findings.stories and search.ref.role is Role.START:
            browser.note_plain("listings")
        return response, findings
    is_telling = not may_be_story and search.number == 1
    try:
        rendered = await browser.render(response, lambda url: search.ref.role is Role.START or url in context.scope)
    except CrawlError as error:
        if error.kind is Failure.NO_BROWSER and not browser.is_always_used:
            return response, findings  # which leads to its feeds, and tells that it needs JavaScript
        if browser.is_always_used or browser.is_needed("listings") or may_be_story:
            raise
        if not (error.passing and findings.shell is Shell.SURE) or error.kind is Failure.BROWSER:
            browser.note_rendered("listings", helped=False)
        context.progress.counts[f"listing_{error.label}"] += 1
        context.progress.notes.append(f"{response.url} could not be rendered: {error.reason.rstrip('.')}.")
        return response, findings
    if search.ref.role is Role.START:
        context.scope.widen(rendered.url)
    shown = await findings_in(context, rendered, search)
    helped = bool(shown.ids - findings.ids) or len(shown.unsure) > len(findings.unsure)
    if is_telling:
        browser.note_rendered("listings", helped=helped)
    return (rendered, shown) if helped or may_be_story or not findings.shell else (rendered, findings)


def _is_worth_rendering(context: RoundContext, findings: Findings, search: Search, *, may_be_story: bool) -> bool:
    """A plain site may have a game or a weather map among its sections, so these follow its start pages."""
    browser = context.browser
    if findings.shell is None or browser.rests("listings"):
        return False
    if browser.is_needed("listings") or (may_be_story and browser.is_needed("stories")):
        return True
    if findings.shell is Shell.SURE:
        return search.ref.role in (Role.START, Role.FOLLOW) or browser.is_likely_needed("listings")
    return not may_be_story and (search.ref.role is Role.START or browser.is_likely_needed("listings"))
