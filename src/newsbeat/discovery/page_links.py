"""Sorts the links on a web page into stories, further listings, and the rest. No I/O."""

from newsbeat.crawl import Response, is_shell, may_be_shell
from newsbeat.discovery.autodiscovery import announced_feeds, other_listings
from newsbeat.discovery.embedded_links import embedded_links
from newsbeat.discovery.findings import Findings, Found, Search, Shell, why_ruled_out
from newsbeat.discovery.link_filter import LinkContext, Skip, is_headline, links_on, why_not_story_link
from newsbeat.discovery.link_shapes import judge_links
from newsbeat.discovery.pager import Older, older_pages, runs_on
from newsbeat.discovery.pdf_links import Verdict
from newsbeat.discovery.sections import likeliest_sections
from newsbeat.sites import LinkRules
from newsbeat.store import ListingRef, Role
from newsbeat.text.lazy_patterns import compile_lazily
from newsbeat.urls.addresses import address_id
from newsbeat.urls.traps import is_overgrown

_DIGITS = compile_lazily(r"//[^/]*/.*\d")
_FEW = 3  # stories; a shell's footer may have links that look like them
_WORDPRESS = "link[rel='https://api.w.org/'],meta[name=generator][content^=WordPress]"


def on_page(page: Response, search: Search) -> Findings:
    """What a shell carries as data counts as shown."""
    findings = _sort_links(page, links := links_on(page), search)
    if len(findings.ids) >= _FEW or page.rendered:
        findings.by_markup_alone = len(findings.stories) >= _FEW
        findings.by_links_alone = findings.by_markup_alone and not any(each.in_context for each in links.values())
        return findings
    is_sure = is_shell(page.tree)
    if not (is_sure or (not (findings.ids or announced_feeds(page)) and may_be_shell(page.tree))):
        return findings
    findings = _sort_links(page, embedded_links(page) | links, search, may_be_scripted=True)
    if len(findings.ids) < _FEW and not any(ref.role is Role.START for ref in findings.leads):
        findings.shell = Shell.SURE if is_sure else Shell.POSSIBLE
    return findings


def _sort_links(
    page: Response, links: dict[str, LinkContext], search: Search, *, may_be_scripted: bool = False
) -> Findings:
    findings, rules, listings, left = Findings(is_page=True), search.rules, [], {}
    links_shown = dict(links)
    for itself in (page.url, search.ref.url):
        links_shown.pop(address_id(itself), None)
    for key, link in links_shown.items():
        is_own = link.url in search.scope
        if not (is_own or link.pdf is Verdict.STORY):  # files often lie on a document server or a CDN
            findings.skip(link.url, Skip.OTHER_SITE)
        elif is_overgrown(link.url):
            findings.skip(link.url, Skip.TRAP)
        elif is_own and rules.follows(link.url) and not rules.ignores(link.url) and _is_only_listing(link, rules):
            findings.leads.append(ListingRef(link.url, Role.FOLLOW))
        elif skip := why_ruled_out(link.url, rules):
            findings.skip(link.url, skip)
            if skip is Skip.NOT_IN_ARTICLES_RULE:
                skip = why_not_story_link(link)
                (findings.others if skip else findings.strays).append(link.url)
            if skip in (Skip.LISTING, Skip.UNLIKELY):
                listings.append(link)
        else:
            left[key] = link
    skips, findings.unsure = ({}, {}) if rules.articles else judge_links(left)
    for key, link in left.items():
        if skip := skips.get(key):
            findings.skip(link.url, skip)
            if skip in (Skip.LISTING, Skip.UNLIKELY):
                listings.append(link)
        else:
            findings.stories[key] = Found(link.url, link.text, link.entry)
    _find_older_page(page, links_shown, findings, search)
    findings.scripted = may_be_scripted and not findings.stories
    if search.ref.role is Role.START and search.number == 1:
        ways = [ListingRef(url, Role.FEED) for url in announced_feeds(page)]
        if not (ways or findings.stories):
            ways = other_listings(page, search.scope, scripted=findings.scripted)
        findings.leads[:0] = [ref for ref in ways if not rules.ignores(ref.url)]
        if not rules.follow:  # else the operator has chosen the sections
            sure = any(
                is_headline(links_shown[key]) or _DIGITS.search(links_shown[key].url) for key in findings.stories
            )
            listings = [link for link in listings if not findings.older or link.url != findings.older.url]
            findings.leads += [
                ListingRef(url, Role.SECTION) for url in likeliest_sections(listings, page.url, anywhere=not sure)
            ]
    if search.window.archive or search.number > 1:
        findings.too_old = {key for key, link in findings.stories.items() if search.window.excludes_address(link.url)}
        for key in findings.too_old:
            findings.skip(findings.stories.pop(key).url, Skip.TOO_OLD)
    return findings


def _find_older_page(page: Response, links_shown: dict[str, LinkContext], findings: Findings, search: Search) -> None:
    offered = older_pages(page, links_shown, findings.stories, search.number)
    if url := next((url for url in offered if url in search.scope and search.is_further(url, page.url)), None):
        findings.older = Older(url)
        findings.stories.pop(address_id(url), None)
        findings.unsure.pop(address_id(url), None)
    elif search.ref.role is Role.START and page.tree.css_first(_WORDPRESS):  # its pager may be a script's button
        findings.older = search.guess(page.url, feed=False)
    if findings.older or search.with_runs:
        findings.runs = runs_on(page, findings.stories)


def _is_only_listing(link: LinkContext, rules: LinkRules) -> bool:
    """`follow = ['/sport/']` also matches the stories under /sport/, and those stay stories."""
    if rules.articles:
        return not rules.is_article(link.url)
    return why_not_story_link(link) is not None or (rules.is_followed_in_full(link.url) and not is_headline(link))
