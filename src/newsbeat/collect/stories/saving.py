"""Puts a story's page into the archive: as a new article, as a revision of one, or as nothing new."""

from collections.abc import Sequence
from datetime import datetime
from functools import partial
from typing import NamedTuple

from newsbeat._structs import replace
from newsbeat.collect.context import RoundContext
from newsbeat.collect.page_reading import Fetched
from newsbeat.collect.retry import RetryPolicy, after_failure
from newsbeat.collect.stories.feed_entries import as_another_story, noting_entry
from newsbeat.collect.stories.ignored_parts import ignored_parts
from newsbeat.collect.stories.revisions import as_kept, completes, finished_article, replace_article, revises
from newsbeat.collect.stories.stored import StoredStory, stored_story
from newsbeat.dedup.duplicates import (
    ArticleFeatures,
    find_duplicate,
    is_a_copy,
    may_be_a_notice,
)
from newsbeat.records import Article, Page, is_from_feed, is_from_pdf
from newsbeat.sites import Site
from newsbeat.store import LinkRecord, LinkState
from newsbeat.urls.addresses import address_id, points_into_page
from newsbeat.urls.variants import is_a_part


class Saved(NamedTuple):
    is_new: bool
    merged_with: str | None = None  # the address of the article that it repeats
    link: LinkRecord | None = None  # as it is now, if it is still to be tried again


async def save_story(
    context: RoundContext, link: LinkRecord, fetched: Fetched, earlier: StoredStory | None, *, is_last_try: bool = True
) -> Saved:
    """Stores the story that a waiting link led to. Unless `is_last_try`, the link waits on for the rest.

    `earlier` is what the link's earlier tries stored.
    """
    store, page, own_id = context.store, fetched.page, address_id(fetched.page.url)
    is_of_entry = not page.html or points_into_page(page.url)
    if is_of_entry and earlier and (other := as_another_story(link, earlier, fetched.reading.article)):
        known = store.links.get([other.id]).get(other.id)
        other = replace(other, article=known.article if known else None)
        saved = await save_story(context, other, fetched.at(other.url), stored_story(other.article, store.articles))
        store.links.update([link := settled(noting_entry(link), link.article) if is_last_try else noting_entry(link)])
        return saved._replace(link=None if is_last_try else link)
    article = await finished_article(context, fetched)
    article.id, article.site, article.first_seen = link.article or own_id, context.site.name, link.found
    twin, added = await context.services.writes.enter(
        partial(_add_if_new, context, link, fetched, ArticleFeatures(article), is_last_try)
    )
    if added:
        context.progress.headlines.append((article.id, article.title or page.url))
        context.progress.from_feed += not page.html
        return Saved(is_new=True, link=None if is_last_try else _still_waiting(link, article.id))
    if twin is None:
        context.progress.counts["duplicate"] += 1
    elif twin.id != article.id and page.html and not is_from_feed(twin) and may_be_a_notice(twin, article):
        context.progress.counts["duplicate"] += 1  # the story itself is still to come
        store.links.update([after_failure(link, "duplicate", RetryPolicy.DOUBTFUL, page.fetched)])
    else:  # the twin was read in the write itself, as another link may have changed it meanwhile
        stored = earlier if earlier and earlier.article == twin else StoredStory(twin, store.articles)
        is_more = completes(context.site, stored, fetched)
        if is_more or twin.id == article.id or (is_from_feed(twin) and not is_last_try):
            if is_more or revises(context.site, stored, fetched):
                await replace_article(context, twin, fetched, twin.revision if is_more else twin.revision + 1)
            return _after_renewal(context, link, twin, fetched, is_last_try)
        await _merge(context, stored, fetched)
        settle_as(context, link, twin.id, also=[_link_to(page, link, twin.id)])
        return Saved(is_new=False, merged_with=twin.url)
    return Saved(is_new=False)


def _add_if_new(
    context: RoundContext, link: LinkRecord, fetched: Fetched, features: ArticleFeatures, is_last_try: bool
) -> tuple[Article | None, bool]:
    """The article's twin, if it has one, and whether it was added. The twin may be what an earlier try left."""
    articles, article = context.store.articles, features.article
    if link.article and not fetched.page.html:
        return articles.get(link.article), False
    duplicate = find_duplicate(features, articles)
    if twin := duplicate.twin or (articles.get(link.article) if link.article else None):
        return twin, False
    article.story = duplicate.story or article.id
    links = _links_to(context, link, article, fetched) if is_last_try else [_still_waiting(link, article.id)]
    links = [*ignored_parts(link, article.id, fetched, context.site.links), *links]
    if articles.add(article, as_kept(fetched), features.fingerprint(fetched.reading.passages), links):
        return None, True
    there = articles.get(article.id or "")
    return there if there and (there.partial or there.imported or is_from_feed(there)) else None, False


def _links_to(context: RoundContext, link: LinkRecord, article: Article, fetched: Fetched) -> list[LinkRecord]:
    """Each address that leads to the story. Its rechecks hang on that of its page."""
    page = fetched.page
    if points_into_page(page.url):
        return [settled(noting_entry(link), article.id)]
    link = replace(link, etag=None)
    own = _link_to(page, link, article.id)
    others = [link, *(replace(link, id=address_id(part.url), url=part.url) for part in page.parts)]
    links = [settled(each, article.id) for each in others if each.id != own.id]
    if (shown := address_id(article.url)) != own.id and not context.store.links.get([shown]):
        links.append(replace(own, id=shown))  # so that its record's address finds it too
    if not _is_history(article, context.site):
        own = replace(own, checked=max((page.fetched - link.found).total_seconds(), 0), etag=fetched.etag)
    return [own, *links]


def _still_waiting(link: LinkRecord, article_id: str | None) -> LinkRecord:
    return replace(noting_entry(link), article=article_id)


def _after_renewal(context: RoundContext, link: LinkRecord, old: Article, fetched: Fetched, is_last_try: bool) -> Saved:
    """For a story that was stored from its entry, or without some of its pages."""
    if old.taken_down and fetched.page.html:
        context.store.articles.mark_taken_down(old.id or "", None)
    context.progress.read_again += bool(fetched.page.html)
    if not is_last_try and link.article in (None, old.id):
        context.store.links.update([waiting := _still_waiting(link, old.id)])
        return Saved(is_new=False, link=waiting)
    if ignored := ignored_parts(link, old.id, fetched, context.site.links):
        context.store.links.update(ignored)  # first, since a kill must not leave the story settled without them
    links = _links_to(context, link, replace(old, url=fetched.reading.article.url), fetched)
    if is_last_try and (first := context.store.links.get([old.id or ""]).get(old.id or "")) and first.id != link.id:
        links.append(settled(first, old.id))  # the link that it was first stored under waits no more
    settle_as(context, link, old.id, also=links)
    return Saved(is_new=False)


def settle_as(context: RoundContext, link: LinkRecord, article_id: str | None, also: Sequence[LinkRecord] = ()) -> None:
    """The link leads to that article. What was stored from its entry meanwhile goes, unless it has more of the text."""
    store = context.store
    spare = store.articles.get(link.article) if link.article and link.article != article_id else None
    if spare and is_from_feed(spare) and (other := store.articles.get(article_id or "")):
        if other.partial and len(spare.body or "") > len(other.body or ""):
            store.links.update([settled(link, spare.id)])
            return
        store.pruning.drop_articles([spare.id or ""])
    links = {each.id: each for each in (settled(noting_entry(link), article_id), *reversed(also))}
    store.links.update(list(links.values()))


async def _merge(context: RoundContext, stored: StoredStory, fetched: Fetched) -> None:
    twin, lesser = stored.article, is_lesser(fetched, stored.article)
    if not lesser and is_original_of(fetched.reading.article, twin):
        await replace_article(context, twin, fetched, twin.revision)
    elif not lesser and revises(context.site, stored, fetched):
        await replace_article(context, twin, fetched, twin.revision + 1)
        return
    context.progress.counts["duplicate"] += 1


def is_lesser(fetched: Fetched, twin: Article) -> bool:
    """An AMP copy, a second page, a print view or a PDF differs from its story without being an edit."""
    new = fetched.reading.article
    is_a_view = is_a_copy(new, twin) or (is_a_part(new.url, twin.url) and not is_a_copy(twin, new))
    is_a_view |= is_from_pdf(new) and not is_from_pdf(twin)
    return is_a_view or is_from_feed(new) or fetched.page.lacks_part or points_into_page(new.url)


def is_original_of(new: Article, twin: Article) -> bool:
    """Whether the stored `twin` is such a copy, which `new` replaces."""
    if is_from_pdf(twin) and not is_from_pdf(new):
        return True
    return is_a_copy(twin, new) or (is_a_part(twin.url, new.url) and _opens_otherwise(twin, new))


def _opens_otherwise(one: Article, other: Article) -> bool:
    return (one.body or "").partition("\n")[0] not in (other.body or "")


def settled(link: LinkRecord, article_id: str | None) -> LinkRecord:
    return replace(link, state=LinkState.STORED, article=article_id, reason=None, due=None, entry=None)


def _link_to(page: Page, link: LinkRecord, article_id: str | None) -> LinkRecord:
    return replace(settled(link, article_id), id=address_id(page.url), url=page.url)


def _is_history(article: Article, site: Site) -> bool:
    """A story that was old when it was found is past its edits."""
    assert article.first_seen is not None
    if not article.published:
        return False
    days = (article.first_seen.date() - datetime.fromisoformat(article.published).date()).days
    return (days - 1) * 86400 > site.max_age
