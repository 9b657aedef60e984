"""Joins two sites that are one: it moved, and its file was replaced by one under another name."""

import shlex
from collections import Counter
from collections.abc import Callable, Collection, Iterator, Mapping
from datetime import datetime
from hashlib import blake2b
from itertools import islice

from newsbeat import extraction
from newsbeat._structs import replace
from newsbeat.collect.moves.evidence import host_key, is_same_story, path_and_query
from newsbeat.collect.stories.revisions import keep_for_watches
from newsbeat.collect.stories.saving import settled
from newsbeat.dedup.duplicates import ArticleFeatures
from newsbeat.records import IMPORTED_STORY, Article, Page, is_from_feed
from newsbeat.store import LinkRecord, Message, MessageKind, Store
from newsbeat.urls.addresses import address_id
from newsbeat.urls.redaction import redacted_name

_SAMPLE, _ENOUGH = 9, 3  # stories; unrelated sites may share an agency's story or two
_MOST_COMPARED = 12
_BATCH = 2000  # links
_FEW_SITES = 1000  # to list more takes as long as to look for the twins of a sample


def earlier_name(store: Store, name: str, is_candidate: Callable[[str], bool]) -> str | None:
    """The site that has this one's first stories on another host."""
    first = [article for _, article in store.changes.arrived(0, [name], _SAMPLE)]
    found = (_twin_of(each, store, is_candidate) for each in first if each.imported != IMPORTED_STORY)
    twins = Counter(twin.site for twin in found if twin and twin.imported != IMPORTED_STORY)
    return next((site for site, number in twins.most_common(1) if number >= min(_ENOUGH, len(first))), None)


def tell_of_earlier_name(store: Store, name: str, with_files: Collection[str], now: datetime) -> list[Message]:
    """For the round that gave a site its first stories. Gives what was queued."""
    if len(with_files) <= _FEW_SITES and all(site == name or site in with_files for site in store.articles.sites()):
        return []
    if (old := earlier_name(store, name, lambda site: site != name and site not in with_files)) is None:
        return []
    key, shown = blake2b(ascii((old, name)).encode(), digest_size=8).hexdigest(), redacted_name(old)
    text = (
        f'{name}: it has the stories of "{shown}", which has no file any more, so they are kept twice.\n'
        f"If it is that site at a new address, join the two: newsbeat rename {shlex.quote(shown)} {shlex.quote(name)}"
    )
    title = f"{name}: its stories are kept twice"
    store.messages.add(message := Message(id=key, site=name, at=now, kind=MessageKind.ALERT, title=title, text=text))
    return [message]


def find_doubles(store: Store, old: str, new: str) -> Iterator[tuple[str, str | None]]:
    """The id of each article of `new`, with that of the article of `old` that it repeats."""
    hosts, taken = (
        {host_key(each.url) for each in islice(store.articles.latest(old, with_imported=True), _SAMPLE)},
        set(),
    )
    for article in store.articles.each(new):
        twin = _at_same_path(article, store, old, hosts) or _twin_of(article, store, old.__eq__)
        yield article.id or "", twin.id if twin and twin.id not in taken else None
        taken.add(twin and twin.id)


def merge_doubles(store: Store, doubles: Mapping[str, str]) -> Iterator[None]:
    """The earlier article keeps its id, and takes the double's address, links and edits. It may be repeated."""
    for double_id, kept_id in doubles.items():
        _take_over(store, kept_id, double_id)
        yield
    kept_ids = set(doubles.values())
    for ids in store.transfer.ids("links", _BATCH) if doubles else ():
        links = [each for each in store.links.get(ids).values() if each.article in doubles or each.article in kept_ids]
        store.links.put([_relinked(link, doubles, store) for link in links])
        yield
    for double_id in doubles:
        own = store.links.get([double_id]).values()
        store.pruning.drop_articles([double_id])
        store.links.put(list(own))  # its story was not pruned
        yield


def _relinked(link: LinkRecord, doubles: Mapping[str, str], store: Store) -> LinkRecord:
    """Only the links on the new host are fetched again."""
    if link.article and link.article in doubles:
        return replace(link, article=doubles[link.article])
    kept = store.articles.get(link.article or "")
    has_left = kept and host_key(kept.url) != host_key(link.url)
    return replace(settled(link, link.article), checked=None, etag=None) if has_left else link


def _take_over(store: Store, kept_id: str, double_id: str) -> None:
    if not ((double := store.transfer.bundles([double_id]).get(double_id)) and (kept := store.articles.get(kept_id))):
        return
    for later, page in zip(double.revisions, double.pages, strict=True):
        before = store.articles.page(kept_id, kept.revision)
        if (revision := _revision_of(kept, before, later, page)) is not None:
            later = replace(later, id=kept.id, site=kept.site, first_seen=kept.first_seen, story=kept.story)
            keep_for_watches(store, kept, later := replace(later, revision=revision))
            store.articles.revise(kept := later, page, double.fingerprint)
    store.articles.set_url(kept_id, double.revisions[-1].url)
    store.articles.mark_taken_down(kept_id, double.revisions[-1].taken_down)


def _revision_of(kept: Article, before: Page | None, later: Article, page: Page | None) -> int | None:
    """The same one if `later` only has more of the story, and None if it adds nothing."""
    had, has = ((not each.partial, not is_from_feed(each)) for each in (kept, later))
    if had != has:
        return kept.revision if has > had else None
    if not (kept.fetched and later.fetched and kept.fetched < later.fetched):
        return None
    differs = (kept.title, kept.body) != (later.title, later.body)
    return kept.revision + 1 if differs and (not page or extraction.is_edit(before, kept, page, later)) else None


def _at_same_path(article: Article, store: Store, old: str, hosts: set[str]) -> Article | None:
    ids = [address_id(f"http://{host}{path_and_query(article.url)}") for host in hosts]
    found = (store.articles.get(link.article or "") for link in store.links.get(ids).values())
    return next((each for each in found if each and each.site == old and _is_double(each, article)), None)


def _twin_of(article: Article, store: Store, is_candidate: Callable[[str], bool]) -> Article | None:
    features = ArticleFeatures(article)
    alike = store.articles.alike({*features.sought(), *features.fingerprint(b"").keys})
    found = map(store.articles.get, [key for key, site in alike if is_candidate(site)][:_MOST_COMPARED])
    return next((each for each in found if each and _is_double(each, article)), None)


def _is_double(old: Article, new: Article) -> bool:
    same_path = path_and_query(old.url) == path_and_query(new.url)
    return host_key(old.url) != host_key(new.url) and is_same_story(old, new, at_its_address=same_path)
