"""Makes a story of a feed's entry, where its page cannot be read or is shared with others."""

import re
from dataclasses import replace
from zlib import crc32

from newsbeat import extraction
from newsbeat.collect.context import RoundContext
from newsbeat.collect.page_fetch import Fetched, NoPage, Slimmed, fetch_page, read_page, read_slim_page
from newsbeat.crawl import Response
from newsbeat.errors import MarkupError
from newsbeat.records import INVENTED_ANCHOR, Entry, Page
from newsbeat.store import LinkRecord, LinkState
from newsbeat.urls.addresses import address_id

_MARK = "entry"  # begins the `etag` of a link whose story came from its entry; the hashes of its texts follow
_VERSIONS = 3  # two feeds of a site may give one story at different lengths
_TAG = re.compile(r"<[^<>]*>|\s")


def is_in_shared_page(link: LinkRecord) -> bool:
    return "#" in link.url


def noting_entry(link: LinkRecord) -> LinkRecord:
    """Once its entry's text is in the store, or has proved to be of no use."""
    if link.entry is None or not (link.entry.has_text or is_in_shared_page(link)):
        return link
    known = (link.etag or "").split()[1:] if _came_from_entry(link) else []
    hashes = [*dict.fromkeys([*known, _hash_of(link.entry)])][-_VERSIONS:]
    return replace(link, entry=link.entry.without_text(), etag=" ".join([_MARK, *hashes]))


def with_entry(link: LinkRecord, entry: Entry | None) -> LinkRecord | None:
    """The link with what a listing now says of it, or None if that adds nothing."""
    if entry is None or (link.state is LinkState.STORED and not (link.etag and is_in_shared_page(link))):
        return None
    if link.entry is None and link.state is LinkState.WAITING:
        return replace(link, entry=entry, due=None if entry.has_text else link.due)
    if _came_from_entry(link):
        if _hash_of(entry) in (link.etag or "") or link.entry == entry or not entry.has_text:
            return None
        is_due = link.state is LinkState.STORED  # any other waits for the next try of its page
        return replace(link, entry=entry, state=LinkState.WAITING) if is_due else replace(link, entry=entry)
    speaks_for_it = link.reason in ("unlike_stories", "shop_page") and (entry.text or entry.published)
    if (speaks_for_it or (entry.has_text and not (link.entry and link.entry.has_text))) and link.article is None:
        return replace(link, entry=entry, state=LinkState.WAITING, due=None)
    return None


def _came_from_entry(link: LinkRecord) -> bool:
    return link.etag is not None and link.etag.partition(" ")[0] == _MARK


def _hash_of(entry: Entry) -> str:
    return f"{crc32(_TAG.sub('', entry.text + (entry.content or entry.summary)).encode(errors='replace')):08x}"


async def read_entry(context: RoundContext, link: LinkRecord) -> Fetched | None:
    """None if the entry has no text."""
    if link.entry is None or not link.entry.has_text:
        return None
    entry = link.entry.with_keys_masked(context.site.keys) if context.site.keys else link.entry
    page = Page(link.url, b"", context.services.clock.now(), 0, entry)
    try:
        fetched = await read_slim_page(context, Slimmed(page, None, {}, not link.public_only, extraction.PartLinks()))
    except MarkupError:
        return None
    return fetched if fetched.reading.article.body else None


class SharedPages:
    """The pages that entries point into. Each is asked for once in a round."""

    def __init__(self, context: RoundContext) -> None:
        self._context = context
        self._last: tuple[str, Response | NoPage] | None = None  # the entries of one page come in a row
        self._failed: dict[str, NoPage] = {}

    async def read(self, link: LinkRecord) -> Fetched | NoPage | None:
        """The entry's place on its page. None if it has none."""
        url, _, fragment = link.url.partition("#")
        if fragment.startswith(INVENTED_ANCHOR) or link.entry is None:
            return None
        if isinstance(answer := await self._fetch(url, link), NoPage):
            return answer
        for section in (fragment, None):  # the page may be its own after all
            read = await read_page(self._context, answer, link.entry, section=section)
            if isinstance(read, Fetched) and read.reading.article.body and (section or _is_of(link.entry, read)):
                page, article = replace(read.page, url=link.url), replace(read.reading.article, url=link.url)
                return replace(read, page=page, reading=replace(read.reading, article=article), etag=None)
        return None

    async def _fetch(self, url: str, link: LinkRecord) -> Response | NoPage:
        context, key = self._context, address_id(url)
        if key in self._failed:
            return self._failed[key]
        if self._last is None or self._last[0] != key:
            context.budget.spend(url)
            answer = await fetch_page(
                context.services.fetcher,
                context.options,
                url,
                public_only=link.public_only,
                may_follow=lambda target: not context.site.links.ignores(target),
                trust_ending=link.attempts > 1,
            )
            self._last = (key, answer)
            self._failed |= {key: answer} if isinstance(answer, NoPage) else {}
        return self._last[1]


def _is_of(entry: Entry, read: Fetched) -> bool:
    article = read.reading.article
    is_named = article.title == entry.text and article.sources.get("title") != "feed"
    return is_named and read.reading.not_story is None and extraction.dates_itself(article)
