"""Fetches a round's stories in several goes, as a catch-up finds them page by page."""

from newsbeat.collect._link_gate import Skip
from newsbeat.collect._stories import StoryFetcher
from newsbeat.collect._window import window_of
from newsbeat.collect._work import Work, without_stalling
from newsbeat.crawl import Response
from newsbeat.errors import MarkupError
from newsbeat.extraction import extract
from newsbeat.store import LinkRecord


class StoryBatches(StoryFetcher):
    def __init__(self, work: Work) -> None:
        super().__init__(work)
        self._tried: set[str] = set()

    def date_of(self, link: LinkRecord) -> str | None:
        article = self._store.articles.get(link.article) if link.article else None
        return article.published if article else None

    async def fetch_all(self) -> None:
        budget, tried = self._work.budget, len(self._tried)
        await super().fetch_all()
        self._work.budget = budget - (len(self._tried) - tried)

    def _due(self) -> list[LinkRecord]:
        """A link that failed in an earlier go waits for the next round."""
        if self._tried and self._work.budget <= 0:
            return []
        links = [link for link in super()._due() if link.id not in self._tried]
        self._tried.update(link.id for link in links)
        return links

    async def _keep(self, link: LinkRecord, response: Response) -> None:
        if self._work.window.archive and await self._is_before_window(link, response):
            self._progress.counts[Skip.TOO_OLD] += 1
            self._store.links.forget([link.id])  # an earlier date may ask for it later
        else:
            await super()._keep(link, response)

    async def _is_before_window(self, link: LinkRecord, response: Response) -> bool:
        """A link that an ordinary round left waiting is kept if such a round would still want it."""
        work = self._work
        if not response.is_html:
            return False
        try:
            article = await without_stalling(
                len(response.body), extract, response.utf8, response.url, rules=work.site.rules, fetched=work.window.now
            )
        except MarkupError:
            return False
        ordinary = window_of(work.window.now, work.site.max_age, None)
        inherited = link.found < work.window.now and not ordinary.excludes_date(article.published)
        return work.window.excludes_date(article.published) and not inherited
