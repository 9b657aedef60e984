"""The kinds of record that a copy moves: how each is read, written, and told to be the later of two."""

from collections.abc import Callable, Collection, Iterable, Sequence
from dataclasses import dataclass
from datetime import datetime
from hashlib import blake2b
from typing import Any, Generic

from newsbeat._structs import replace
from newsbeat.records import ARTICLE_FIELDS
from newsbeat.store._interface import Store
from newsbeat.store._json_records import KINDS, Kind, T, to_json
from newsbeat.store.records._articles import ArticleBundle, Fingerprint, LinkRecord, LinkState
from newsbeat.store.records._health import Message

# Receipts hold hashes, which a later field of the article must not change until it has a value.
_UNSET = [f',"{each.name}":{to_json(each.default)}' for each in ARTICLE_FIELDS if each.added]


def _hash(record: object, without: Iterable[str] = ()) -> bytes:
    text = to_json(record, "deterministic")
    for member in without:
        text = text.replace(member, "")
    return blake2b(text.encode(), digest_size=8).digest()


@dataclass(frozen=True, kw_only=True)
class TableCopier(Generic[T]):
    table: str
    batch: int  # records in memory at a time
    read: Callable[[Store, Collection[str]], dict[str, T]]
    write: Callable[[Store, Sequence[tuple[T, T | None]]], None]  # each comes with the record that it replaces
    age: Callable[[T], tuple[Any, ...]]  # never falls in a record's life
    tie_break: Callable[[T], tuple[Any, ...]] = lambda _: ()  # seldom falls; decides where nothing else does
    hash: Callable[[T], bytes] = _hash
    holds: Callable[[T, T], bool] = lambda kept, sent: kept == sent
    is_damaged: Callable[[T], bool] = lambda _: False
    may_expire: bool = False  # the target may drop one as it arrives


def _write_bundles(store: Store, pairs: Sequence[tuple[ArticleBundle, ArticleBundle | None]]) -> None:
    for new, old in pairs:
        reached = old.revisions[-1].revision if old else None
        for article, page in zip(new.revisions, new.pages, strict=True):
            fingerprint = new.fingerprint if article is new.revisions[-1] else Fingerprint()
            if reached is None:
                store.articles.add(article, page, fingerprint, [])
                reached = article.revision
            elif article.revision >= reached:
                store.articles.revise(article, page, fingerprint)
            else:
                store.articles.update([(article, fingerprint)])
                if page:
                    store.transfer.put_page(article, page)


def _bundle_hash(bundle: ArticleBundle) -> bytes:
    """Without the pages, which either store may prune. A new page comes with a new time of fetch."""
    return _hash([bundle.revisions, bundle.fingerprint.passages.hex()], without=_UNSET)


def _holds_bundle(kept: ArticleBundle, sent: ArticleBundle) -> bool:
    """The target may have more: keys of an earlier text, or a page that the source has lost."""
    pages = tuple(theirs and ours for ours, theirs in zip(kept.pages, sent.pages, strict=False))
    keys = tuple(key for key in kept.fingerprint.keys if key in sent.fingerprint.keys)
    return ArticleBundle(kept.revisions, pages, replace(kept.fingerprint, keys=keys)) == sent


def _write_messages(store: Store, pairs: Sequence[tuple[Message, Message | None]]) -> None:
    store.messages.update([new for new, old in pairs if old])
    for message in (new for new, old in pairs if not old):
        store.messages.add(message)


def _seconds(moment: datetime | None) -> float:
    return moment.timestamp() if moment else 0.0


_ARTICLES = TableCopier[ArticleBundle](
    table="articles",
    batch=50,
    read=lambda store, ids: store.transfer.bundles(ids),
    write=_write_bundles,
    age=lambda each: (each.revisions[-1].revision, _seconds(each.revisions[-1].fetched)),
    tie_break=lambda each: (_seconds(each.revisions[-1].taken_down),),
    hash=_bundle_hash,
    holds=_holds_bundle,
    is_damaged=lambda each: each.damaged,
)
_LINKS = TableCopier[LinkRecord](
    table="links",
    batch=1000,
    read=lambda store, ids: store.links.get(ids),
    write=lambda store, pairs: store.links.put([link for link, _ in pairs]),
    age=lambda link: (link.state is LinkState.STORED,),
    tie_break=lambda link: (link.state is LinkState.DROPPED, link.checked or 0, link.attempts),
)
_MESSAGES = TableCopier[Message](
    table="messages",
    batch=200,
    read=lambda store, ids: store.transfer.messages(ids),
    write=_write_messages,
    age=lambda message: (not message.waiting, len(message.sent_to)),
    may_expire=True,
)


def _keyed(kind: Kind[T]) -> TableCopier[T]:
    return TableCopier(
        table=kind.name,
        batch=50,
        read=lambda store, keys: store.records(kind).get(keys),
        write=lambda store, pairs: store.records(kind).put([new for new, _ in pairs]),
        age=kind.age,
    )


def table_copiers() -> list[TableCopier[Any]]:
    """In this order, a half-filled target is sound: no done link lacks its article, and no read listing its links."""
    return [_ARTICLES, _LINKS, *map(_keyed, KINDS), _MESSAGES]
