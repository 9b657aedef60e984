"""A dry run under rules that nobody has vouched for. A selector can run for ever, and no thread can be stopped."""

import math
import time
from collections.abc import Callable
from typing import Self, TypeVar

from newsbeat import extraction
from newsbeat._processes import Child, ChildError
from newsbeat.errors import MarkupError, UsageError
from newsbeat.records import Page
from newsbeat.reextract.site_job import Reextraction, Selection, reread_site
from newsbeat.sites import ScriptRunner, Site
from newsbeat.store import Store

T = TypeVar("T")

TIME_LIMIT = 8.0  # seconds
_MEMORY = 2_000_000_000  # bytes


class Trial:
    """Reads pages in a child process. A rule that is too slow or too large raises UsageError.

    `limit` is on each call, and `in_all` on the sum of them. A site's script has limits of its own.
    """

    def __init__(self, limit: float = TIME_LIMIT, *, in_all: float = math.inf) -> None:
        self._limit, self._left, self._in_all = limit, in_all, in_all
        self._child: Child | None = None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        if self._child:
            self._child.kill()
            self._child.close()

    async def dry_run(
        self,
        site: Site,
        store: Store,
        selection: Selection,
        result: Reextraction,
        on_article: Callable[[], None] = lambda: None,
    ) -> None:
        scripts = ScriptRunner()
        try:
            await reread_site(
                site, store, scripts, selection, result, dry_run=True, on_article=on_article, read_page=self._read_page
            )
        finally:
            await scripts.close()

    def call(self, function: Callable[..., T], *arguments: object) -> T:
        if self._left <= 0:
            raise UsageError(
                f"The trial was stopped after {self._in_all:g} seconds. The rule is slow, or this machine is busy."
            )
        began = time.monotonic()
        try:
            self._child = self._child or Child(_MEMORY)
            return self._child.call(function, *arguments, timeout=self._limit)
        except TimeoutError:
            raise UsageError(
                f"This rule was stopped after {self._limit:g} seconds, and would stall the site's rounds too. "
                "Simplify it: the usual cause is a nested :has(), or a long chain of tags."
            ) from None
        except (OSError, ChildError, MemoryError) as error:
            why = str(error)[:200] or "out of memory"
            raise UsageError(f"This rule could not be tried ({why}). Try a simpler one.") from None
        finally:
            self._left -= time.monotonic() - began

    def _read_page(self, page: Page, rules: extraction.Rules) -> "extraction.Reading":
        if (reading := self.call(_reading_of, page, rules)) is None:
            raise MarkupError("The page is beyond the limits on markup.")
        return reading


def _reading_of(page: Page, rules: extraction.Rules) -> "extraction.Reading | None":
    try:
        return extraction.read_page(page, rules)
    except MarkupError:
        return None
