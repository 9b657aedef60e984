"""Extracts stored pages again. It writes nothing, so any process may do it, and do it twice."""

import asyncio
from collections.abc import Callable, Sequence
from enum import Enum, auto
from typing import Protocol

from msgspec import Struct

from newsbeat import extraction
from newsbeat.errors import MarkupError
from newsbeat.records import Article, Page
from newsbeat.runtime.scripting import SiteScript, finished
from newsbeat.sites import ScriptRunner, Site
from newsbeat.store import Articles

Batch = Sequence[tuple[str, int]]  # the id and revision of each article
ReadPage = Callable[[Page, extraction.Rules], "extraction.Reading"]  # raises MarkupError


class Failure(Enum):
    PRUNED = auto()
    UNREADABLE = auto()
    SCRIPT = auto()


class Reread(Struct, frozen=True):
    article: Article
    passages: bytes


class Readers(Protocol):
    """Other processes that read batches."""

    @property
    def width(self) -> int:
        """How many there are."""

    async def read(self, site: Site, batch: Batch) -> list[Reread | None] | None:
        """None, for a page or for all, leaves it to the caller, who then sees for itself what is wrong."""


async def read_again(
    key: str, revision: int, site: Site, articles: Articles, script: SiteScript, read_page: ReadPage | None = None
) -> Reread | Failure:
    if (page := articles.page(key, revision)) is None:
        return Failure.PRUNED
    try:
        reading = (read_page or extraction.read_page)(page, site.rules)
    except MarkupError:
        return Failure.UNREADABLE
    new = await finished(page, reading, site, script)
    return Failure.SCRIPT if new.rules is None else Reread(new, reading.passages)


async def read_batch(site: Site, batch: Batch, articles: Articles, scripts: ScriptRunner) -> list[Reread | None]:
    script, results = SiteScript(scripts, site, []), list[Reread | None]()
    for key, revision in batch:
        result = await read_again(key, revision, site, articles, script)
        results.append(result if isinstance(result, Reread) else None)
        await asyncio.sleep(0)
    return results
