"""One site's script in one round. Its failure costs no link and no article."""

import asyncio
from collections.abc import Awaitable, Callable, Sequence
from typing import TypeVar

from newsbeat import extraction
from newsbeat._structs import replace
from newsbeat.errors import ScriptError
from newsbeat.records import Article, Page
from newsbeat.sites import ScriptRunner, ScriptTimeoutError, Site

T = TypeVar("T")

_MAX_FAILURES = 3  # failures of one function in a row, after which it rests until the next round


class SiteScript:
    def __init__(self, runner: ScriptRunner, site: Site, notes: list[str]) -> None:
        self._runner, self._script, self._limit, self._notes = runner, site.script, site.script_timeout, notes
        self._turn = asyncio.Lock()  # so that calls that wait behind a hanging one are not made
        self._failures = {"should_visit": 0, "extract": 0}  # in a row, by function
        self._hung = False
        self._note: str | None = None

    async def wanted(self, links: Sequence[tuple[str, str]]) -> list[bool] | None:
        """For each link's address and text, whether to visit it. None if the script failed."""
        if (script := self._script) is None or not links:
            return [True] * len(links)
        return await self._tried("should_visit", lambda: self._runner.should_visit(script, links, self._limit))

    async def finish(self, page: Page, article: Article) -> Article:
        """The article as the script leaves it. If the script fails, as it came, and marked so in its sources."""
        if (script := self._script) is None:
            return article
        finished = await self._tried("extract", lambda: self._runner.extract(script, page, article, self._limit))
        return finished or replace(article, sources=article.sources | {"script": "failed"})

    async def _tried(self, hook: str, call: Callable[[], Awaitable[T]]) -> T | None:
        async with self._turn:
            if self._rests(hook):
                return None
            try:
                result = await call()
            except ScriptError as error:
                self._failures[hook] += 1
                self._hung = isinstance(error, ScriptTimeoutError)
                self._tell(error, hook)
                return None
            self._failures[hook] = 0
            return result

    def _rests(self, hook: str) -> bool:
        return self._hung or self._failures[hook] >= _MAX_FAILURES

    def _tell(self, error: ScriptError, hook: str) -> None:
        """A round has one note: of the first failure, or else of the one that ended the calls."""
        note = f"its script failed: {str(error).removesuffix('.')}."
        if self._rests(hook):
            note += f" {'It' if self._hung else hook + '()'} was not called again in this round."
        elif self._note:
            return
        if self._note in self._notes:
            self._notes.remove(self._note)
        self._notes.append(note)
        self._note = note


async def finished(page: Page, reading: "extraction.Reading", site: Site, script: SiteScript) -> Article:
    """The article after the site's script, with the version of its rules. Where the script failed it has no version."""
    shown = replace(page, html=page.as_html()) if site.script else page
    article = (await script.finish(shown, reading.article)).without_keys(site.keys)
    if not page.html:  # a script is written for pages, and may find nothing in a feed's text
        kept = {name: getattr(reading.article, name) for name in extraction.RULE_FIELDS if not getattr(article, name)}
        sources = {name: source for name, source in reading.article.sources.items() if name in (*kept, "body")}
        article = replace(article, sources=article.sources | sources, **kept)
    return replace(article, rules=None if article.sources.get("script") == "failed" else site.rules_version)
