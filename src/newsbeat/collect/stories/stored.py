"""A story as the store has it, read once for all the steps that compare a fetched page with it."""

from functools import cached_property

from newsbeat.records import Article, Page
from newsbeat.store import Articles


class StoredStory:
    def __init__(self, article: Article, articles: Articles) -> None:
        self.article, self._articles = article, articles

    @cached_property
    def page(self) -> Page | None:
        """None if it was pruned. Most steps need none, so it is read when it is first asked for."""
        return self._articles.page(self.article.id or "", self.article.revision)


def stored_story(article_id: str | None, articles: Articles) -> StoredStory | None:
    article = articles.get(article_id) if article_id else None
    return StoredStory(article, articles) if article else None
