"""Reads captures in child processes, one for each core. A page that ends a child costs that page alone."""

import asyncio
import gc
from collections.abc import Callable, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from typing import NamedTuple, TypeVar

from newsbeat import extraction
from newsbeat._processes import Child, ChildError
from newsbeat._structs import replace
from newsbeat.collect.page_fetch import CUT_SHORT, FATAL, NOT_HTML, Ending, NoPage, ending_of, is_closed
from newsbeat.collect.page_reading import Fetched, ReadingJob, Slimmed, read_slimmed, slim_response
from newsbeat.crawl import Failure
from newsbeat.dedup.duplicates import ArticleFeatures
from newsbeat.errors import MarkupError, NewsbeatError
from newsbeat.importing.captures import Capture, LeftOut
from newsbeat.importing.gates import is_unrendered, why_not_story
from newsbeat.importing.warc.payloads import response_of
from newsbeat.records import Article
from newsbeat.sites import Site
from newsbeat.urls.redaction import without_named_keys

T = TypeVar("T")

_MEMORY = 1 << 30  # bytes, and more for a larger `max_size`
_TIMEOUT = 300.0  # seconds, for a batch


class Task(NamedTuple):
    capture: Capture
    site: str
    place: tuple[str, int] | None = None  # see read_page


class Result(NamedTuple):
    fetched: Fetched | None = None
    refusal: str | None = None  # by the gates, if there is a page
    features: ArticleFeatures | None = None


class Workers:
    def __init__(self, width: int, largest_page: int, set_up: Callable[[], object]) -> None:
        """Each child calls `set_up` first. They are started as they are needed."""
        self.width, self._memory, self._set_up = width, max(_MEMORY, 100 * largest_page), set_up
        self._seats, self._threads = asyncio.Semaphore(width), ThreadPoolExecutor(width)
        self._idle: list[Child] = []
        self._busy: set[Child] = set()

    async def read(self, tasks: Sequence[Task], site_of: Callable[[str], Site]) -> list[Result]:
        if not tasks:
            return []
        try:
            return await self._call(read_all, tasks, {task.site: site_of(task.site) for task in tasks})
        except (ChildError, MemoryError, TimeoutError):
            if len(tasks) == 1:
                return [Result(refusal=FATAL)]
        return [result for task in tasks for result in await self.read([task], site_of)]

    async def aclose(self) -> None:
        for child in self._busy:
            child.kill()
        await asyncio.to_thread(self._threads.shutdown)
        await asyncio.gather(*(asyncio.to_thread(child.close) for child in (*self._idle, *self._busy)))

    async def _call(self, function: Callable[..., T], *arguments: object) -> T:
        async with self._seats:
            run = partial(asyncio.get_running_loop().run_in_executor, self._threads)
            child = self._idle.pop() if self._idle else None
            if child is None:
                try:
                    self._busy.add(child := Child(self._memory))
                    await run(child.call, self._set_up)
                except (OSError, ChildError, MemoryError) as error:
                    raise NewsbeatError(f"No process could be started to read the pages: {error!r}.") from None
            self._busy.add(child)
            try:
                result = await run(partial(child.call, function, *arguments, timeout=_TIMEOUT))
            except Exception:  # the child has ended
                self._busy.discard(child)
                raise
            self._busy.discard(child)
            self._idle.append(child)
            return result


def read_all(tasks: Sequence[Task], sites: Mapping[str, Site]) -> list[Result]:
    """Each step is taken for all pages in turn, so that its code stays in the CPU's cache."""
    gc.collect(1)  # a cycle may hold a whole tree
    slimmed = [_guarded(_slimmed, task, sites[task.site]) for task in tasks]
    return [
        Result(refusal=each) if isinstance(each, str) else _as_result(_guarded(_read, each, task, sites[task.site]))
        for task, each in zip(tasks, slimmed, strict=True)
    ]


def _as_result(read: Result | str) -> Result:
    return Result(refusal=read) if isinstance(read, str) else read


def _guarded(step: Callable[..., T], *arguments: object) -> T | str:
    try:
        return step(*arguments)
    except extraction.PdfError as error:
        return error.reason
    except MarkupError:
        return Failure.MARKUP
    except MemoryError:
        raise
    except Exception:  # a fault of ours must cost this page alone
        return "extraction_error"


def _slimmed(task: Task, site: Site) -> Slimmed | str:
    response, is_cut = response_of(task.capture, site.max_size)
    if len(response.body) > site.max_size:
        return Failure.TOO_LARGE
    if not response.body or response.body.isspace():
        return "empty_answer"
    if extraction.is_pdf(response.body):
        is_cut = False  # its reader knows better
    elif not response.is_html:
        return NOT_HTML
    else:
        is_cut = not is_closed(response) and (is_cut or ending_of(response) is Ending.CUT)
    slimmed = slim_response(response, ReadingJob(None, site, task.capture.time, task.place, None))
    return replace(slimmed, page=replace(slimmed.page, lacks_part=is_cut), response=None)


def _read(slimmed: Slimmed, task: Task, site: Site) -> Result:
    fetched = read_slimmed(slimmed, site)
    if is_unrendered(fetched) and not slimmed.page.lacks_part:
        return Result(refusal=LeftOut.NOT_RENDERED)
    if refusal := why_not_story(task.capture, fetched, site.links):
        return Result(fetched, CUT_SHORT if slimmed.page.lacks_part else refusal)
    if fetched.is_teaser and not slimmed.page.lacks_part:
        fetched = fetched.lacking(NoPage(fetched.page.url, LeftOut.NOT_RENDERED, "scripts had yet to draw its text"))
    return Result(fetched, None, features_of(fetched.reading.article, site.name))


def features_of(article: Article, site: str) -> ArticleFeatures:
    """The article is given its site, and loses the keys that a member's or a gift link has."""
    article.site, article.url = site, without_named_keys(article.url)
    article.canonical_url = article.canonical_url and without_named_keys(article.canonical_url)
    features = ArticleFeatures(article)
    features.sought()  # here, and not in the one process that writes
    return features
