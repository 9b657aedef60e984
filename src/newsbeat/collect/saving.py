"""Puts a story's page into the archive: as a new article, as a revision of one, or as nothing new."""

from dataclasses import replace
from datetime import datetime
from functools import partial
from typing import NamedTuple

from newsbeat import extraction
from newsbeat.collect.context import RoundContext
from newsbeat.collect.page_fetch import Fetched
from newsbeat.collect.retry import RetryPolicy, after_failure
from newsbeat.dedup.duplicates import ArticleFeatures, find_duplicate, is_a_copy, may_be_a_notice
from newsbeat.errors import MarkupError
from newsbeat.records import Article, Page
from newsbeat.reextract.site_job import reread_earlier
from newsbeat.runtime.scripting import finished
from newsbeat.sites import Site
from newsbeat.store import LinkRecord, LinkState
from newsbeat.urls.addresses import address_id
from newsbeat.urls.variants import is_a_part


class Saved(NamedTuple):
    is_new: bool
    merged_with: str | None = None  # the address of the article that it repeats


async def save_story(context: RoundContext, link: LinkRecord, fetched: Fetched) -> Saved:
    """Stores the story that a waiting link led to."""
    store, page, own_id = context.store, fetched.page, address_id(fetched.page.url)
    article = await _finished(context, fetched)
    article.id, article.site, article.first_seen = own_id, context.site.name, link.found
    twin, added = await context.services.writes.enter(
        partial(_add_if_new, context, link, fetched, ArticleFeatures(article))
    )
    if added:
        context.progress.headlines.append((own_id, article.title or page.url))
        return Saved(is_new=True)
    if twin is None:
        context.progress.counts["duplicate"] += 1
    elif may_be_a_notice(twin, article):  # then the story itself is still to come
        context.progress.counts["duplicate"] += 1
        store.links.update([after_failure(link, "duplicate", RetryPolicy.DOUBTFUL, page.fetched)])
    else:
        await _merge(context, twin, fetched)
        store.links.update([settled(link, twin.id), _link_to(page, link, twin.id)])
        return Saved(is_new=False, merged_with=twin.url)
    return Saved(is_new=False)


def _add_if_new(
    context: RoundContext, link: LinkRecord, fetched: Fetched, features: ArticleFeatures
) -> tuple[Article | None, bool]:
    """The article's twin under another address, if it has one, and whether it was added."""
    articles, article, page = context.store.articles, features.article, fetched.page
    duplicate = find_duplicate(features, articles)
    if duplicate.twin:
        return duplicate.twin, False
    article.story = duplicate.story or article.id
    own = _link_to(page, link, article.id)
    if not _is_history(article, context.site):
        own = replace(own, checked=max((page.fetched - link.found).total_seconds(), 0), etag=fetched.etag)
    links = [own] if article.id == link.id else [own, settled(link, article.id)]
    if (shown := address_id(article.url)) != article.id and not context.store.links.get([shown]):
        links.append(replace(own, id=shown, checked=None, etag=None))  # so that its record's address finds it too
    return None, articles.add(article, page, features.fingerprint(fetched.reading.passages), links)


async def _merge(context: RoundContext, twin: Article, fetched: Fetched) -> None:
    """An AMP copy, a second page or a print view differs without being an edit. The original replaces it."""
    new = fetched.reading.article
    lesser = is_a_copy(new, twin) or (is_a_part(new.url, twin.url) and not is_a_copy(twin, new))
    if not lesser and (is_a_copy(twin, new) or (is_a_part(twin.url, new.url) and _opens_otherwise(twin, new))):
        await replace_article(context, twin, fetched, twin.revision)
    elif not lesser and was_edited(context, twin, fetched):
        await replace_article(context, twin, fetched, twin.revision + 1)
        return
    context.progress.counts["duplicate"] += 1


def _opens_otherwise(one: Article, other: Article) -> bool:
    return (one.body or "").partition("\n")[0] not in (other.body or "")


def was_edited(context: RoundContext, old: Article, fetched: Fetched) -> bool:
    """The old page is read again, so that a change of rules is no edit."""
    page = context.store.articles.page(old.id or "", old.revision)
    try:
        if page is None:  # it was pruned, and the record can stand in only if today's rules alone made it
            comparable = old.rules == context.site.rules_version and context.site.script is None
            return comparable and extraction.is_edit(None, old, fetched.page, fetched.reading.article)
        before = extraction.read_page(page, context.site.rules).article
        return extraction.is_edit(page, before, fetched.page, fetched.reading.article)
    except MarkupError:
        return False


async def replace_article(context: RoundContext, old: Article, fetched: Fetched, revision: int) -> None:
    store, page = context.store, fetched.page
    article = await _finished(context, fetched)
    article.id, article.site, article.first_seen, article.story = old.id, old.site, old.first_seen, old.story
    article.revision = revision
    before, now = address_id(old.url), address_id(page.url)
    has_moved = before not in (now, address_id(article.url))  # a record may have its address with or without its key
    if has_moved and (link := store.links.get([before]).get(before)):  # the rechecks move with it
        store.links.put([replace(link, id=now, url=page.url, etag=None), replace(link, checked=None)])
    store.articles.revise(article, page, ArticleFeatures(article).fingerprint(fetched.reading.passages))
    if revision > 1:
        await reread_earlier(old.id or "", context.site, store, context.script)
    if revision > old.revision:
        context.progress.revised.append((old.id or "", article.title or page.url))


async def update_reservations(context: RoundContext, old: Article, fetched: Fetched) -> None:
    """A publisher may add or lift one without an edit."""
    if (reservations := await _reservations(context, fetched)) != old.reservations:
        context.store.articles.set_reservations(old.id or "", reservations)


def settled(link: LinkRecord, article_id: str | None) -> LinkRecord:
    return replace(link, state=LinkState.STORED, article=article_id, reason=None, due=None, entry=None)


def _link_to(page: Page, link: LinkRecord, article_id: str | None) -> LinkRecord:
    return replace(settled(link, article_id), id=address_id(page.url), url=page.url)


async def _finished(context: RoundContext, fetched: Fetched) -> Article:
    article = await finished(fetched.page, fetched.reading, context.site, context.script)
    article.reservations = await _reservations(context, fetched)
    return article


async def _reservations(context: RoundContext, fetched: Fetched) -> list[str]:
    return await context.tdm.reservations_of(fetched.page.url, fetched.reservations, public_only=not fetched.private)


def _is_history(article: Article, site: Site) -> bool:
    """A story that was old when it was found is past its edits."""
    assert article.first_seen is not None
    if not article.published:
        return False
    days = (article.first_seen.date() - datetime.fromisoformat(article.published).date()).days
    return (days - 1) * 86400 > site.max_age
