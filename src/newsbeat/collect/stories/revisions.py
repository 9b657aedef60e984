"""What a page fetched again is to its stored story: an edit, more of the same text, or nothing new."""

from newsbeat import extraction
from newsbeat._structs import replace
from newsbeat.collect.context import RoundContext
from newsbeat.collect.page_reading import Fetched
from newsbeat.collect.stories.stored import StoredStory
from newsbeat.dedup.duplicates import (
    ArticleFeatures,
    find_story,
)
from newsbeat.errors import MarkupError
from newsbeat.records import Article, Page, is_from_feed
from newsbeat.reextract.site_job import reread_earlier
from newsbeat.runtime.scripting import finished
from newsbeat.sites import Site
from newsbeat.store import WATCH_LOG, WATCH_REPLACED, LinkState, ReplacedTexts, Store
from newsbeat.text.minhash import containment, runs_in
from newsbeat.urls.addresses import address_id

_KEPT = 0.95  # of a first page's text, once the others are joined to it


def next_revision(context: RoundContext, old: Article, fetched: Fetched) -> int | None:
    """The revision that a page is of its stored story: the same if it only has more of it, and None if no other."""
    if completes(context.site, stored := StoredStory(old, context.store.articles), fetched):
        return old.revision
    return old.revision + 1 if revises(context.site, stored, fetched) else None


def revises(site: Site, stored: StoredStory, fetched: Fetched) -> bool:
    """For a page that does not complete the story. One that merely has less of it is no edit."""
    old, new = stored.article, fetched.reading.article
    has_less = (new.partial and not old.partial and not new.paywalled) or (is_from_feed(new) and not is_from_feed(old))
    breaks_off = not fetched.is_closed and new.title == old.title and (old.body or "").startswith(new.body or "")
    if has_less or breaks_off:
        return False
    if fetched.page.lacks_part and len(new.body or "") < len(old.body or ""):
        before = stored.page
        if not (before and before.lacks_part and len(before.parts) == len(fetched.page.parts)):
            return False
    return _was_edited(site, stored, fetched)


def completes(site: Site, stored: StoredStory, fetched: Fetched) -> bool:
    old, new, page = stored.article, fetched.reading.article, fetched.page
    is_longer = len(new.body or "") > len(old.body or "")
    if is_from_feed(old) and not is_from_feed(new):
        return is_longer or not new.partial
    if old.partial and not new.partial:
        return True
    if is_longer and was_slimmed_to_less(stored, page):
        return not _was_edited(site, stored, fetched)
    if not (page.parts or is_from_feed(old) or (old.paywalled and is_longer)):
        return False
    if (before := stored.page) is None:
        return False
    if is_from_feed(old):  # the page may bring a byline, though the text is still the feed's
        return bool(page.html) and not before.html and len(new.body or "") >= len(old.body or "")
    if page.parts:
        is_more = len(page.parts) > len(before.parts) and (before.lacks_part or not before.parts)
        return (
            is_more
            and is_longer
            and (old.partial or containment(runs_in(old.body or ""), runs_in(new.body or "")) > _KEPT)
        )
    return not new.partial and _was_partial(before, site)


def was_slimmed_to_less(stored: StoredStory, page: Page) -> bool:
    """Whether `page` may have more text only because today's slimmer keeps it."""
    return bool(extraction.assembly_of(page) and stored.page and extraction.assembled_since(stored.page, page))


def _was_partial(page: Page, site: Site) -> bool:
    """The records of the first release do not say."""
    try:
        return extraction.read_page(page, site.rules).article.partial
    except MarkupError:
        return False


def _was_edited(site: Site, stored: StoredStory, fetched: Fetched) -> bool:
    """The old page is read again, so that a change of rules or of the extractor is no edit."""
    old, page = stored.article, stored.page
    try:
        if page is None:  # it was pruned, and the record can stand in only if today's rules alone made it
            comparable = old.rules == site.rules_version and site.script is None
            return comparable and extraction.is_edit(None, old, fetched.page, fetched.reading.article)
        before = extraction.read_page(page, site.rules).article
        return extraction.is_edit(page, before, fetched.page, fetched.reading.article)
    except MarkupError:
        return False


async def replace_article(context: RoundContext, old: Article, fetched: Fetched, revision: int) -> None:
    store, page = context.store, fetched.page
    article = await finished_article(context, fetched)
    article.id, article.site, article.first_seen, article.story = old.id, old.site, old.first_seen, old.story
    article.revision = revision
    before, now = address_id(old.url), address_id(page.url)
    has_moved = before not in (now, address_id(article.url))  # a record may have its address with or without its key
    link = store.links.get([before]).get(before) if has_moved else None
    if link and link.state is LinkState.STORED:  # the rechecks move with it
        store.links.put([replace(link, id=now, url=page.url, etag=None), replace(link, checked=None)])
    features = ArticleFeatures(article)
    if old.partial:  # too little of it may have been there to tell
        article.story = find_story(features, store.articles)
    keep_for_watches(store, old, article)
    store.articles.revise(article, as_kept(fetched), features.fingerprint(fetched.reading.passages))
    if revision > 1:
        await reread_earlier(old.id or "", context.site, store, context.script)
    if revision > old.revision:
        context.progress.revised.append((old.id or "", article.title or page.url))


def keep_for_watches(store: Store, old: Article, new: Article) -> None:
    """Before a completion replaces `old`: a story is no news to a watch that had matched it already."""
    if new.revision == old.revision and new.fetched and any(log.cursors for log in store.records(WATCH_LOG).each()):
        records, key = store.records(WATCH_REPLACED), old.id or ""
        earlier = [text for each in records.get([key]).values() for text in each.texts if text.fetched != old.fetched]
        records.put([ReplacedTexts(article=key, texts=(*earlier, old), at=new.fetched)])


async def update_reservations(context: RoundContext, old: Article, fetched: Fetched) -> None:
    """A publisher may add or lift one without an edit."""
    if (reservations := await _reservations(context, fetched)) != old.reservations:
        context.store.articles.set_reservations(old.id or "", reservations)


def as_kept(fetched: Fetched) -> Page:
    page = fetched.page
    is_spare = page.entry and page.entry.has_text and not is_from_feed(fetched.reading.article)
    return replace(page, entry=page.entry.without_text()) if page.entry and is_spare else page


async def finished_article(context: RoundContext, fetched: Fetched) -> Article:
    article = await finished(fetched.page, fetched.reading, context.site, context.script)
    article.reservations = await _reservations(context, fetched)
    return article


async def _reservations(context: RoundContext, fetched: Fetched) -> list[str]:
    return await context.tdm.reservations_of(fetched.page.url, fetched.reservations, public_only=not fetched.private)
