"""Finds the revision of an article that a request names."""

from fastapi import HTTPException

from newsbeat._structs import replace
from newsbeat.archive import find_article
from newsbeat.records import Article
from newsbeat.store import Store


def revision_of(key: str, revision: int | None, store: Store) -> tuple[Article, Article]:
    """That revision, and the latest."""
    latest = find_article(key, store)
    if revision in (None, latest.revision):
        return latest, latest
    for each in store.articles.earlier(latest.id or key):
        if each.revision == revision:
            return replace(each, site=latest.site), latest
    raise HTTPException(404, f"There is no revision {revision}. The latest is {latest.revision}.")
