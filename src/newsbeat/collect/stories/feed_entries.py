"""Makes a story of a feed's entry, where its page cannot be read or is shared with others."""

import re
from datetime import UTC, timedelta
from zlib import crc32

from newsbeat import extraction
from newsbeat._structs import replace
from newsbeat.collect.context import RoundContext
from newsbeat.collect.page_fetch import NoPage, fetch_page
from newsbeat.collect.page_reading import Fetched, Slimmed, read_page, read_slim_page
from newsbeat.collect.stories.stored import StoredStory, stored_story
from newsbeat.crawl import Response
from newsbeat.discovery.findings import Found
from newsbeat.discovery.link_filter import LinkContext, why_not_story_link
from newsbeat.discovery.shared_pages import INVENTED, invented_anchor, runs_of
from newsbeat.errors import MarkupError
from newsbeat.records import Article, Entry, Page, is_from_feed
from newsbeat.store import Articles, LinkRecord, LinkState
from newsbeat.text.minhash import containment, runs_in, words_in
from newsbeat.urls.addresses import address_id, points_into_page

_MARK = "entry"  # begins the `etag` of a link whose story came from its entry; the hashes of its texts follow
_VERSIONS = 3  # two feeds of a site may give one story at different lengths
_STILL_ITSELF = 0.3  # of the shorter text
_SAME_TITLE = 0.8  # of the shorter one's words
_RETITLED = 0.5
_LATER = timedelta(hours=15)  # more than a zone can account for
_TAG = re.compile(r"<[^<>]*>|\s")


def noting_entry(link: LinkRecord) -> LinkRecord:
    """Once its entry's text is in the store, or has proved to be of no use."""
    if link.entry is None or not (link.entry.has_text or points_into_page(link.url)):
        return link
    known = (link.etag or "").split()[1:] if _came_from_entry(link) else []
    hashes = [*dict.fromkeys([*known, _hash_of(link.entry)])][-_VERSIONS:]
    return replace(link, entry=link.entry.without_text(), etag=" ".join([_MARK, *hashes]))


def with_entry(link: LinkRecord, entry: Entry | None) -> LinkRecord | None:
    """The link with what a listing now says of it, or None if that adds nothing."""
    if entry is None or (link.state is LinkState.STORED and not (link.etag and points_into_page(link.url))):
        return None
    if entry.of_link and (link.entry or link.state is not LinkState.WAITING):
        return None
    if (link.entry is None or link.entry.of_link) and link.state is LinkState.WAITING:
        return replace(link, entry=entry, due=None if entry.has_text else link.due)
    if _came_from_entry(link):
        if link.entry == entry or not entry.has_text or _hash_of(entry) in (link.etag or ""):
            return None
        # An edit waits for the next try of its page. Another story under this address cannot.
        is_due = link.state is LinkState.STORED or (link.entry is not None and link.entry.text != entry.text)
        return replace(link, entry=entry, state=LinkState.WAITING, due=None) if is_due else replace(link, entry=entry)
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


def as_another_story(link: LinkRecord, stored: StoredStory, new: Article) -> LinkRecord | None:
    """A link of its own for an entry that has taken over the address of a stored one, as anchors by position do."""
    entry, old = link.entry, stored.article
    if entry is None or (new.title, new.published) == (old.title, old.published) or not _other_entry(stored, entry):
        return None
    if containment(runs_in(old.body or ""), runs_in(new.body or "")) >= _STILL_ITSELF:
        return None
    if address_id(url := _own_address(link.url, entry)) == link.id:
        return None
    return LinkRecord(
        id=address_id(url),
        site=link.site,
        url=url,
        found=new.fetched or link.found,
        public_only=link.public_only,
        entry=entry,
    )


def next_at_its_address(link: LinkRecord, story: Found, articles: Articles) -> Found | None:
    """An entry for another story at a stored one's address, as with a daily briefing. Its feed's text is kept."""
    entry = story.entry
    if link.state is not LinkState.STORED or not (entry and entry.published and entry.guid and entry.has_text):
        return None
    if entry.published.replace(tzinfo=entry.published.tzinfo or UTC) < link.found + _LATER or points_into_page(
        link.url
    ):
        return None
    if (stored := stored_story(link.article, articles)) is None or stored.article.title == entry.text:
        return None
    if not ((before := _other_entry(stored, entry)) and before.guid):
        return None
    is_retold = containment(*(set(words_in(each)) for each in (entry.text, before.text))) >= _RETITLED
    is_retold &= containment(runs_of(entry), runs_in(stored.article.body or "")) > 0
    return None if is_retold else replace(story, url=_own_address(story.url, entry))


def _other_entry(stored: StoredStory, entry: Entry) -> Entry | None:
    """The entry that the story was stored with, unless its guid shows it to be this one."""
    before = stored.page.entry if stored.page else None
    return None if before and entry.guid and entry.guid == before.guid else before


def _own_address(url: str, entry: Entry) -> str:
    return f"{url.partition('#')[0]}#{invented_anchor(entry)}"


def may_have_own_page(link: LinkRecord) -> bool:
    url, _, fragment = link.url.partition("#")
    return not fragment.startswith(INVENTED) and why_not_story_link(LinkContext(url)) is None


def is_announced_by(entry: Entry, article: Article) -> bool:
    titles = (set(words_in(each)) for each in (entry.text, article.title or ""))
    return article.sources.get("title") != "feed" and containment(*titles) >= _SAME_TITLE


class SharedPages:
    """The pages that entries point into. Each is asked for once in a round."""

    def __init__(self, context: RoundContext) -> None:
        self._context = context
        self._last: tuple[str, Response | NoPage] | None = None  # the entries of one page come in a row
        self._failed: dict[str, NoPage] = {}

    async def read(self, link: LinkRecord) -> Fetched | NoPage | None:
        """The entry's place on its page, or that page if it is its own after all. None if it has neither."""
        url, _, fragment = link.url.partition("#")
        if fragment.startswith(INVENTED) or link.entry is None:
            return None
        if isinstance(answer := await self._fetch(url, link), NoPage):
            return answer
        read = await read_page(self._context, answer, link.entry, section=fragment)
        if isinstance(read, Fetched) and read.reading.article.body and not is_from_feed(read.reading.article):
            return replace(read.at(link.url), etag=None)
        read = await read_page(self._context, answer, link.entry)
        is_story = (
            isinstance(read, Fetched) and not read.reading.refusal and extraction.dates_itself(read.reading.article)
        )
        return (
            read
            if isinstance(read, Fetched) and is_story and is_announced_by(link.entry, read.reading.article)
            else None
        )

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
