"""Runs the sites' scripts in a small pool of child processes."""

import asyncio
from collections import Counter, defaultdict
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

from newsbeat.errors import ScriptError
from newsbeat.records import Article, Page
from newsbeat.sites._script import Script
from newsbeat.sites._script_changes import changed_by_script
from newsbeat.sites._script_child import Child, failure

_USUAL = 4  # children, not counting those that a slow call holds
_MOST = 32
_LOOK_AGAIN = 0.1  # seconds; a site that waits for a child moves to another once a slow call holds it
_SPARE = 60.0  # seconds without work, after which a child beyond the usual number is ended


class ScriptRunner:
    """A script makes one call at a time, and keeps to one child, where its module lives on.

    Calls raise ScriptError, which names the file and the line. `limit` is in seconds.
    """

    def __init__(self) -> None:
        self._children: list[Child] = []
        self._seats: dict[Path, Child] = {}
        self._turns: defaultdict[Path, asyncio.Lock] = defaultdict(asyncio.Lock)
        self._lacking: dict[tuple[Path, str], str] = {}  # by script and hook: the source that does not define it

    async def should_visit(self, script: Script, links: Sequence[tuple[str, str]], limit: float) -> list[bool]:
        verdicts: list[bool] | None = await self._call(script, "should_visit", list(links), limit)
        return [True] * len(links) if verdicts is None else verdicts

    async def extract(self, script: Script, page: Page, article: Article, limit: float) -> Article:
        """The article that is given stays as it is."""
        shown = {"url": page.url, "html": page.html.decode(errors="replace"), "fetched": page.fetched.isoformat()}
        record = await self._call(script, "extract", {"page": shown, "article": article.to_dict()}, limit)
        try:
            return article if record is None else changed_by_script(article, record)
        except ValueError as error:
            raise ScriptError(failure(script, script.line_that_sets(error.args[0]), error.args[1])) from None

    async def close(self) -> None:
        children, self._children, self._seats = self._children, [], {}
        await asyncio.gather(*(child.stop() for child in children))

    async def _call(self, script: Script, hook: str, given: object, limit: float) -> Any:
        if self._lacking.get((script.path, hook)) == script.source:
            return None
        async with self._turns[script.path]:
            await self._end_spare_children()
            child = await self._acquire(script.path)
            try:
                result = await child.call(script, hook, given, limit)
            finally:
                child.lock.release()
        if result is None:
            self._lacking[script.path, hook] = script.source
        return result

    async def _acquire(self, path: Path) -> Child:
        while True:
            child = self._seats.get(path)
            if child is None or child.held:
                child = self._seats[path] = self._least_crowded()
            with suppress(TimeoutError):
                async with asyncio.timeout(_LOOK_AGAIN):
                    await child.lock.acquire()
                if child in self._children:
                    return child
                child.lock.release()

    def _least_crowded(self) -> Child:
        free = [child for child in self._children if not child.held]
        if len(free) < _USUAL and len(self._children) < _MOST:
            self._children.append(Child())
            return self._children[-1]
        seated = Counter(self._seats.values())
        return min(free or self._children, key=seated.__getitem__)

    async def _end_spare_children(self) -> None:
        while len(self._children) > _USUAL:
            child = min(self._children, key=lambda each: (each.lock.locked(), each.last_used))
            if child.lock.locked() or asyncio.get_running_loop().time() - child.last_used < _SPARE:
                return
            self._children.remove(child)
            self._seats = {path: each for path, each in self._seats.items() if each is not child}
            await child.stop()
