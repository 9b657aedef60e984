"""Sorts the entries of a feed or a sitemap into stories, further sitemaps, and the rest. No I/O."""

from collections.abc import Iterable

from newsbeat import extraction
from newsbeat.discovery.date_window import Window, date_of, sitemap_period, story_period
from newsbeat.discovery.findings import Findings, Found, Search, why_ruled_out
from newsbeat.discovery.link_filter import LinkContext, Skip, is_file, why_not_story_link
from newsbeat.discovery.link_shapes import unsure_entry
from newsbeat.discovery.pager import Older
from newsbeat.discovery.shared_pages import stories_of
from newsbeat.discovery.sitemaps import is_for_other_pages, is_for_stories, is_outside, parts_to_read
from newsbeat.discovery.undated import MOST_ADDED, added_since, hashes_after, hashes_between
from newsbeat.records import Entry
from newsbeat.store import Role
from newsbeat.urls.addresses import address_id, without_tracking

_MOST_FIRST = 100  # undated entries that count as new in a sitemap that has never had any


def in_feed(feed: "extraction.Feed", url: str, search: Search) -> Findings:
    if feed.of_comments and search.ref.role is not Role.START:
        return Findings(of_comments=True)
    findings = Findings(runs=[[]], is_feed=True)
    for key, story in stories_of(feed.entries, search.ref.url):
        assert story.entry is not None
        entry, skip = story.entry, _why_skip_entry(story.entry, search, vouched=True, key=key)
        if skip:
            findings.skip(story.url, skip, date_of(entry))
        else:
            findings.stories[key] = story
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
    of_stories = is_for_stories(search.ref.url)
    news_only = search.ref.role is not Role.START and is_for_other_pages(search.ref.url)
    unlikely: set[str] = set()  # addresses
    parts = []  # an index may be written as a plain sitemap
    period = sitemap_period(search.ref.url)
    named_fresh = (
        period is not None and period.start <= window.now and (window.archive or period.start >= window.oldest)
    )
    for entry in feed.entries:
        # A plain sitemap lists every page, and a news sitemap only stories.
        skip = _why_skip_entry(entry, search, vouched=entry.published is not None)
        findings.is_news |= entry.published is not None
        if skip is Skip.UNLIKELY and not (of_stories or news_only):
            unlikely.add(entry.url)
            skip = None
        if news_only and not entry.published:
            findings.skip(entry.url, skip or Skip.UNLIKELY)
        elif skip and not (of_stories and skip is Skip.UNLIKELY):
            findings.skip(entry.url, skip, date_of(entry))
            if entry.url.endswith((".xml", ".xml.gz")) and "sitemap" in entry.url.lower():
                parts.append(entry)
            elif skip is Skip.NOT_IN_ARTICLES_RULE and entry.published:
                findings.strays.append(entry.url)
        elif date_of(entry) or named_fresh or search.ref.role is Role.START or _is_dated_by_address(entry, window):
            fresh.append(entry)
        else:
            undated[address_id(entry.url)] = entry.url  # it may be any age, and so may 50,000 more
    findings.leads, findings.is_index = in_index(parts, search).leads, bool(parts)
    fresh.sort(key=lambda entry: date_of(entry) or window.oldest, reverse=True)
    findings.newest = next((date_of(entry) for entry in fresh if entry.url not in unlikely), None)
    fresh += [Entry(undated[key]) for key in _new_among(undated, unlikely, findings, search)]
    findings.stories = {address_id(entry.url): _found(entry) for entry in fresh if entry.url not in unlikely}
    for entry in (entry for entry in fresh if entry.url in unlikely):
        findings.skip(without_tracking(entry.url), Skip.UNLIKELY, date_of(entry))
        if unsure := unsure_entry(entry):
            findings.unsure[address_id(entry.url)] = unsure
    return findings


def _new_among(undated: dict[str, str], unlikely: set[str], findings: Findings, search: Search) -> list[str]:
    """At a sitemap's first reading none of its undated entries is known to be new."""
    ids, before = list(undated), search.known.undated
    if before is None and search.known.ends is not None:
        before = hashes_between(search.known.ends, ids)
    added = [] if before is None or not ids else added_since([before, *search.undated], ids)
    if search.known.tried is None:  # its unlikely entries have not been looked at before
        added = [key for key in added if undated[key] not in unlikely]
    if search.known.read and not before and len(added) > _MOST_FIRST:  # it was empty only for a moment
        added = []
    added = [key for key in added if not search.window.excludes_address(undated[key])]
    if len(added) > MOST_ADDED:
        added, findings.overflow = added[: MOST_ADDED // 2] + added[-MOST_ADDED // 2 :], True
    added = list(dict.fromkeys([*added, *(key for key in search.sought if key in undated)]))
    taken = set(added)
    for key in (key for key in ids if key not in taken):
        findings.skip(undated[key], Skip.UNLIKELY if undated[key] in unlikely else Skip.UNDATED)
    findings.undated = hashes_after(ids, before)
    return added


def in_index(entries: Iterable[Entry], search: Search) -> Findings:
    """For a sitemap index, and for the sitemaps in robots.txt."""
    findings, parts = Findings(is_index=True), []
    for part in entries:
        if search.rules.ignores(part.url):
            findings.skip(part.url, Skip.IGNORED_BY_RULE)
        else:
            parts.append(part)
    findings.leads = parts_to_read(parts, search.window)
    before = search.known.undated if search.known.is_index else None
    ids = {address_id(ref.url): ref.url for ref in findings.leads if ref.role is Role.SITEMAP}
    findings.new_parts = [ids[key] for key in added_since([before], list(ids))] if before else []
    findings.undated = hashes_after([address_id(part.url) for part in parts], before)
    chosen = {ref.url for ref in findings.leads}
    for part in parts:
        if part.url not in chosen and is_outside(part, search.window):
            findings.skip(part.url, Skip.TOO_OLD, date_of(part))
    return findings


def _why_skip_entry(entry: Entry, search: Search, *, vouched: bool, key: str | None = None) -> Skip | None:
    window, dated = search.window, date_of(entry)
    old = (dated and window.excludes(dated)) or (
        window.archive and not entry.published and window.excludes_address(entry.url)
    )
    if old and not (search.sought and (key or address_id(entry.url)) in search.sought):
        return Skip.TOO_OLD
    if (skip := why_ruled_out(entry.url, search.rules)) or search.rules.articles:
        return skip
    if vouched:
        return Skip.FILE if not entry.has_text and is_file(entry.url) else None
    return why_not_story_link(LinkContext(entry.url, entry.text))


def _is_dated_by_address(entry: Entry, window: Window) -> bool:
    period = story_period(entry.url)
    return period is not None and (window.archive or period.start >= window.oldest)


def _found(entry: Entry) -> Found:
    return Found(without_tracking(entry.url), entry.text, entry)
