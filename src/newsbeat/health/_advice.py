"""The next step for the operator, to fit the cause and the site."""

import re
import shlex
from collections.abc import Mapping
from datetime import datetime

from newsbeat.health._reasons import PAYWALL, SUMMARY_ONLY
from newsbeat.sites import Site
from newsbeat.store import Incident, Listing, SiteSetup, Symptom
from newsbeat.urls.addresses import origin_of
from newsbeat.urls.redaction import masked

SCRIPTED = "needs_javascript"  # a cause: a start page or a story shows nothing without it

# For a start that has never answered.
_FEED_LIKE = re.compile(r"//(?:feeds?\.|rss\.|[^/]*/(?!.*sitemap).*\b(?:feeds?|rss2?|atom|rdf|xml)\b)", re.I).search
_REFUSALS = ("http_401", "http_403", "wall", "challenge")
_OTHER_PAGES = ("listing", "standing_page", "shop_page", "unlike_stories")
_DEAD = ("http_404", "http_410", "not_found_page", "redirect_to_front_page", "redirect_loop", "redirect_refused")

# For a start page and a story's page alike.
_BY_CAUSE = {
    "disallowed": "newsbeat obeys robots.txt, so ask the publisher to allow it there.",
    "robots_unreadable": "Nothing is fetched until its robots.txt answers again.",
    "http_429": 'Give it a longer "delay" in {file}.',
    "paused": 'Give it a longer "delay" in {file}.',
    "http_451": 'It is closed to this machine\'s country or network. Ask the publisher, or set a "proxy" in {file}.',
    "timeout": 'If it is only slow, give it a longer "timeout" in {file}.',
    "too_large": 'Raise "max_size" in {file}.',
    "tls": 'If it has a certificate authority of its own, name that as "ca_file" in {file}.',
    "proxy": 'Check its "proxy" in {file}.',
    "login": "Check its [login] in {file}.",
}
_FOR_PAGES = {
    "other_site": 'If the site that it leads to is wanted, add that to "start" in {file}.',
    "ignored_by_rule": "It redirects to an address that [links] ignore in {file} matches. Narrow that rule to have it.",
    "private_address": "A public listing may not lead to a private address. Give the site a start at that address.",
    "duplicate": "It has the text of another story, which may be a notice in the place of both.",
    **dict.fromkeys(("binary", "not_html", "file"), "Only web pages and PDFs are read, and no setting changes that."),
    "pdf_scanned": "newsbeat reads no text from pictures. Ask the publisher for a PDF with text, or for a feed.",
    "pdf_garbled": "Its text cannot be copied in any program. Ask the publisher to export it anew.",
    "pdf_locked": "Ask the publisher for a copy that opens without a password.",
    "pdf_damaged": "Open it in a PDF viewer. If that fails too, tell the publisher.",
    "pdf_too_large": "The limits on a PDF's pages, time and memory are fixed.",
    **dict.fromkeys(("extraction_error", "kills_the_process"), "The fault is newsbeat's. Please report the address."),
}
_FOR_SKIPS = {
    "ignored_by_rule": "Narrow [links] ignore in {file}.",
    "not_in_articles_rule": "Add a pattern for it to [links] articles in {file}.",
    "skipped_by_script": "Have should_visit in sites/{site}.py accept it.",
    "file": "If it is a PDF, add a pattern for it to [links] articles in {file}. No other files are read.",
    "pdf_copy": "The web page is collected in its place.",
    "trap": "Only a feed or a sitemap that lists it can have it fetched.",
}


def setup_of(site: Site, listings: Mapping[str, Listing], browser_problem: str | None) -> SiteSetup:
    starts = ((url, listings.get(url)) for url in site.start)
    found = (url for url, each in listings.items() if each.is_feed and each.stories and url not in site.start)
    access, feed = site.access, next(found, None)
    return SiteSetup(
        starts_at_feed=any(each.is_feed if each and each.read else _FEED_LIKE(url) for url, each in starts),
        feed=feed and masked(feed, site.keys),
        moved_to=next(filter(None, (listings[url].moved_to for url in site.start if url in listings)), None),
        has_rule=bool(site.links.articles),
        has_login=bool(site.keys or access.login or access.accounts or access.cookies or access.basic),
        forbids_browser=site.browser == "never",
        browser_problem=browser_problem,
    )


def next_step(site: str, incident: Incident) -> str:
    """For an incident of anything but a field."""
    name, file, cause, setup = shlex.quote(site), f"sites/{site}.toml", incident.cause, incident.setup
    match incident.symptom:
        case Symptom.LINK_RULE:
            return f"Put this under [links] in {file}:\n  {incident.proposal}\nThen run: newsbeat collect {name}"
        case Symptom.GAP:
            return (
                f"If it has a sitemap, an archive page or any listing that goes further back, add that to the starts "
                f"in {file}.\nThen, or to end this alert: newsbeat collect --since {incident.since:%Y-%m-%d} {name}"
            )
        case Symptom.SILENT:
            what = "whether it has moved" + ", whether its [links] articles rule still fits" * setup.has_rule
            return f"See {what}, and what was skipped: newsbeat status {name}"
        case Symptom.NO_LINKS | Symptom.EMPTY if not incident.of_pages:
            return f"{advice_without_links(cause, site, setup)}\nSee what was skipped: newsbeat status {name}"
        case Symptom.BLOCKED | Symptom.DOWN if not (incident.of_pages or incident.samples):
            again = "Then run" if incident.symptom is Symptom.BLOCKED else "It is tried again by itself. To try now"
            return f"{_advice_for_start(cause, file, setup)} {again}: newsbeat collect {name}".lstrip()
    advice = advice_for_pages(cause, site, setup, incident.samples[0][1] if incident.samples else "")
    again = "They are tried again by themselves.\n" * (incident.symptom is Symptom.DOWN)
    return f"{again}{advice}\nSee which, and why: newsbeat why --site {name}"


def _advice_for_start(cause: str, file: str, setup: SiteSetup) -> str:
    if cause in _REFUSALS:
        advice = _way_in(file, setup)
    elif cause in (*_DEAD, "dns", "markup"):
        advice = f'See whether it has moved, and mend "start" in {file}.'
    else:
        advice = _BY_CAUSE.get(cause, "").format(file=file)
    if cause not in (*_REFUSALS, *_DEAD, "disallowed"):
        return advice
    if setup.starts_at_feed:
        return f"{advice} Or try another of the site's pages as its start."
    return f"{advice} Or try {f'its feed, {setup.feed},' if setup.feed else 'a feed'} as its start."


def _way_in(file: str, setup: SiteSetup) -> str:
    if setup.has_login:
        return f"Check that its login or key in {file} is still valid."
    return f'Try a longer "delay" or a login in {file}, or ask the publisher to let newsbeat in.'


def _way_to_browser(file: str, setup: SiteSetup) -> str:
    if setup.forbids_browser:
        return f'Take browser = "never" out of {file}, or out of [defaults], so that its pages are rendered.'
    problem = setup.browser_problem or "See what the browser lacks: newsbeat doctor"
    return problem[0].upper() + problem[1:]


def advice_without_links(cause: str, site: str, setup: SiteSetup) -> str:
    """For a site whose listings show no story that is taken."""
    file = f"sites/{site}.toml"
    if setup.moved_to:
        return (
            f'Its start page says that it has moved to {setup.moved_to}. If that is so, make that its "start" in '
            f"{file}, and its stories will follow."
        )
    if cause == "too_old":
        return f'Raise "max_age" in {file}, or fetch older ones once: newsbeat collect --since DATE {shlex.quote(site)}'
    if cause == "skipped_by_script":
        return f"Have should_visit in sites/{site}.py accept some."
    if cause == SCRIPTED and (setup.forbids_browser or setup.browser_problem):
        return _way_to_browser(file, setup)
    if setup.feed:
        return f'Its feed still has stories. Make that its "start" in {file}: {setup.feed}'
    if cause == SCRIPTED:
        return "The browser gave no story links either. If the site has a feed or a sitemap, make that its start."
    if setup.has_rule:
        return f"Mend [links] articles in {file}, or take that rule out."
    if cause == "ignored_by_rule":
        return _FOR_SKIPS[cause].format(file=file)
    if setup.starts_at_feed:
        return f"See whether it has moved, or make the site's front page its start in {file}."
    return "Give it a feed as its start, or a [links] articles rule. If the page names a new address, start there."


def advice_for_pages(cause: str, site: str, setup: SiteSetup, url: str) -> str:
    """For stories whose pages gave no text, or not all of it. `url` is that of one."""
    if cause == "part_ignored_by_rule":
        return f"Narrow [links] ignore in sites/{site}.toml, and the next round fetches the rest."
    file, cause = f"sites/{site}.toml", cause.removeprefix("part_")
    look = f"See how it is read: newsbeat extract {shlex.quote(url)}" if url else ""
    if setup.starts_at_feed or setup.feed:
        instead = "Or ask the publisher to list whole texts, which are then kept without the pages."
    else:
        instead = 'If it has a feed, add that to "start": its entries are kept when their pages cannot be read.'
    if cause in (PAYWALL, "http_402"):
        lines = [
            _way_in(file, setup) if setup.has_login else f"A subscriber's login in {file} may give the whole text."
        ]
    elif cause == SUMMARY_ONLY:
        lines = ['If the site has pages for its stories, make the page that lists them its "start".', instead]
    elif cause in _REFUSALS:
        lines = [_way_in(file, setup), instead]
    elif cause in (SCRIPTED, "no_browser"):
        lines = [_way_to_browser(file, setup)]
    elif cause in ("browser_failed", "stays_blank"):
        lines = [f'If its scripts are only slow, give it a longer "timeout" in {file}.', instead, look]
    elif cause == "no_text":
        shell = f'If JavaScript draws the text, try browser = "always" in {file}.'
        lines = [f"{shell} If the text is in its HTML, write a body rule under [fields] there.", instead, look]
    elif cause in _OTHER_PAGES and not setup.has_rule:
        lines = [f"If it is a story, a [links] articles rule in {file} vouches for it.", look]
    elif cause in _OTHER_PAGES:
        lines = [f"If it is no story, narrow [links] articles in {file}. If it is one, write a body rule there.", look]
    elif cause in _DEAD:
        lines = [
            f"Only the publisher can mend a dead link. If it is no story's, put it under [links] ignore in {file}."
        ]
    else:
        known = (_BY_CAUSE | _FOR_PAGES).get(cause, "").format(file=file)
        lines = [known or look, instead * (cause == "disallowed")]
    return "\n".join(filter(None, lines)) or "No setting changes that."


def advice_for_skip(reason: str, site: Site, url: str = "", dated: datetime | None = None) -> str:
    """What would have a link taken that was skipped for this reason."""
    name, file = shlex.quote(site.name), f"sites/{site.name}.toml"
    if reason in ("too_old", "undated_in_sitemap", "forgotten"):
        since = f"newsbeat collect --since {dated.date().isoformat() if dated else 'DATE'} {name}"
        if reason == "undated_in_sitemap":
            return (
                f'Undated entries are taken only as they are added. To take all, add the sitemap to "start" in {file}.'
            )
        return f"To fetch the stories back to its day, while a listing shows it: {since}"
    if reason == "other_site":
        return f"To collect that site too: newsbeat collect {shlex.quote(origin_of(url) + '/')}"
    if reason == "file" and url and ".pdf" not in url.lower():
        return _FOR_PAGES[reason]
    if reason in _FOR_SKIPS:
        return _FOR_SKIPS[reason].format(file=file, site=site.name)
    return f"If it is a story, write a [links] articles rule in {file} that matches it and the site's other stories."
