"""Previews of sites that are not added yet. They run on the collector's loop, and so keep each host's pace."""

import asyncio
from collections.abc import Sequence
from concurrent.futures import wait
from dataclasses import asdict, dataclass
from functools import partial
from typing import TYPE_CHECKING

from newsbeat._structs import replace
from newsbeat.errors import ConflictError
from newsbeat.records import Article
from newsbeat.sites import site_from_web
from newsbeat.web._context import Context
from newsbeat.web._tasks import Task
from newsbeat.web.actions._site_lists import NewSite

if TYPE_CHECKING:
    from newsbeat.collect.preview import SitePreview
    from newsbeat.runtime.services import Services

_OPENING = 300  # characters
_LOOK_EVERY = 0.2  # seconds


@dataclass(slots=True)
class Preview:
    site: NewSite
    found: "SitePreview | None" = None  # at first without articles
    is_whole: bool = False

    def to_dict(self) -> dict[str, object]:
        assert self.found is not None
        articles = [
            {"url": each.url, "title": each.title, "authors": each.authors, "published": each.published}
            | {"opening": opening_of(each)}
            for each in self.found.articles
        ]
        found = asdict(replace(self.found, articles=()))
        return {"name": self.site.name, "address": self.site.address, **found, "articles": articles}


def opening_of(article: Article) -> str:
    text = " ".join((article.body or "")[: 2 * _OPENING].split())
    return text if len(text) <= _OPENING else f"{text[:_OPENING].rpartition(' ')[0] or text[:_OPENING]}…"


def start_previews(context: Context, previews: Sequence[Preview], subject: str) -> Task:
    """They run side by side, and the task's result is the first. Raises ConflictError."""
    if (collector := context.collector) is None:
        raise ConflictError("A preview needs the collector, and this server only shows the archive: newsbeat run")

    def work(task: Task) -> dict[str, object]:
        task.total = len(previews)
        futures = [collector.submit(partial(_fill, context, each)) for each in previews]
        while task.done < task.total and not task.stopping.is_set():
            task.done = len(wait(futures, _LOOK_EVERY).done)
        for future in futures:
            future.cancel()
        for future in futures:
            future.result()
        return previews[0].to_dict()

    return context.tasks.start("preview", subject, work)


async def _fill(context: Context, preview: Preview, services: "Services") -> None:
    from newsbeat.collect.listings.scheme import working_address
    from newsbeat.collect.preview import preview_site

    def show(found: "SitePreview") -> None:
        preview.found = found

    new = preview.site
    if not new.start.has_scheme:
        url = await asyncio.to_thread(working_address, new.start.url)
        new.start = replace(new.start, url=url, has_scheme=True)
    site = site_from_web(context.home, new.offered_name, new.start.url, new.start.userinfo, context.secrets)
    show(await preview_site(site, services, show))
    preview.is_whole = True
