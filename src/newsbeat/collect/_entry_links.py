"""Sorts the entries of a feed or a sitemap into stories, further sitemaps, and the rest. No I/O."""

from collections.abc import Iterable

from newsbeat import extraction
from newsbeat._addresses import address_id, without_tracking
from newsbeat.collect._discovery import Findings, Found, Search, why_ruled_out
from newsbeat.collect._link_gate import Skip, is_file, why_not_story_link
from newsbeat.collect._pager import Older
from newsbeat.collect._periods import sitemap_period, story_period
from newsbeat.collect._sightings import Sighting
from newsbeat.collect._sitemaps import (
    added_since,
    ends_of,
    is_for_news,
    is_for_stories,
    is_outside,
    likeliest_parts,
    stamp_of,
)
from newsbeat.collect._window import Window, date_of
from newsbeat.records import Entry
from newsbeat.store import Lead, Role


def in_feed(feed: "extraction.Feed", url: str, search: Search) -> Findings:
    if feed.of_comments and search.lead.role is not Role.START:
        return Findings(of_comments=True)
    findings = Findings(runs=[[]])
    for entry in feed.entries:
        key, skip = address_id(entry.url), _why_skip_entry(entry, search, vouched=True)
        if skip:
            findings.skipped[skip] += 1
        else:
            findings.stories[key] = _found(entry)
        if skip is Skip.NOT_IN_ARTICLES_RULE:
            findings.strays.append(entry.url)
        if skip is Skip.TOO_OLD:
            findings.too_old.add(key)
        if skip in (None, Skip.TOO_OLD):
            findings.runs[0].append(key)
    if feed.older:
        findings.older = Older(feed.older) if search.is_further(feed.older, url) else None
    elif feed.wordpress or url.partition("?")[0].endswith("/feed/"):
        findings.older = search.guess(url, feed=True)
    return findings


def in_sitemap(feed: "extraction.Feed", search: Search) -> Findings:
    findings, window, fresh = Findings(), search.window, []
    undated: dict[str, str] = {}  # addresses by id
    of_stories = is_for_stories(search.lead.url)
    parts = []  # an index may be written as a plain sitemap
    period = sitemap_period(search.lead.url)
    named_fresh = (
        period is not None and period.start <= window.now and (window.archive or period.start >= window.oldest)
    )
    for entry in feed.entries:
        # A plain sitemap lists every page, and a news sitemap only stories.
        skip = _why_skip_entry(entry, search, vouched=entry.published is not None)
        if skip and not (of_stories and skip is Skip.UNLIKELY):
            findings.skipped[skip] += 1
            if entry.url.endswith((".xml", ".xml.gz")) and "sitemap" in entry.url.lower():
                parts.append(entry)
            elif skip is Skip.NOT_IN_ARTICLES_RULE and entry.published:
                findings.strays.append(entry.url)
        elif date_of(entry) or named_fresh or search.lead.role is Role.START or _is_dated_by_address(entry, window):
            fresh.append(entry)
        else:
            undated[address_id(entry.url)] = entry.url  # it may be any age, and so may 50,000 more
    ids, findings.leads = list(undated), in_index(parts, search).leads
    added = () if search.ends is None else added_since(search.ends, ids)
    if len(ids) > len(added):
        findings.skipped[Skip.UNDATED] = len(ids) - len(added)
    findings.ends = ends_of(ids)
    fresh.sort(key=lambda entry: date_of(entry) or window.oldest, reverse=True)
    fresh += [Entry(undated[key]) for key in added if not window.excludes_address(undated[key])]
    findings.stories = {address_id(entry.url): _found(entry) for entry in fresh}
    return findings


def in_index(entries: Iterable[Entry], search: Search) -> Findings:
    """For a sitemap index, and for the sitemaps in robots.txt."""
    findings, parts = Findings(), []
    for part in entries:
        if search.rules.ignores(part.url):
            findings.skipped[Skip.IGNORED_BY_RULE] += 1
        elif is_outside(part, search.window):
            findings.skipped[Skip.TOO_OLD] += 1
        else:
            parts.append(part)
    chosen = likeliest_parts(parts, search.window)
    news_suffices = not search.window.archive and any(map(is_for_news, chosen))
    for part in chosen:
        role = Role.RESERVE if news_suffices and not is_for_news(part) else Role.SITEMAP
        findings.leads.append(Lead(part.url, role, stamp=stamp_of(part, search.window.now)))
    return findings


def _why_skip_entry(entry: Entry, search: Search, *, vouched: bool) -> Skip | None:
    window, dated = search.window, date_of(entry)
    if (dated and window.excludes(dated)) or (
        window.archive and not entry.published and window.excludes_address(entry.url)
    ):
        return Skip.TOO_OLD
    if (skip := why_ruled_out(entry.url, search.rules)) or search.rules.articles:
        return skip
    if vouched:
        return Skip.FILE if is_file(entry.url) else None
    return why_not_story_link(Sighting(entry.url, entry.text))


def _is_dated_by_address(entry: Entry, window: Window) -> bool:
    period = story_period(entry.url)
    return period is not None and (window.archive or period.start >= window.oldest)


def _found(entry: Entry) -> Found:
    return Found(without_tracking(entry.url), entry.text, entry)
