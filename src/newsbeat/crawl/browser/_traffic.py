"""What one page has asked for: its budget, what it still waits for, and what it was denied."""

import re
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager

from newsbeat.crawl._context import Context
from newsbeat.crawl._errors import CrawlError, Failure
from newsbeat.crawl.browser._job import Job

MAX_REQUESTS, _MAX_TO_OTHERS = 400, 200
_BYTES_PER_MAX_SIZE = 4
_POLLING_AFTER = 2  # answers to the same request that changed no text
_DIGITS = re.compile(rb"\d+")


class Traffic:
    def __init__(self, job: Job) -> None:
        self._job = job
        self.given = [job.document.url.encode(), job.document.body]  # all that the page has to go by
        self.failures: dict[str, CrawlError] = {}  # by address, until it is asked for again
        self.waiting: list[str] = []
        self.sockets = 0
        self._bytes_left = _BYTES_PER_MAX_SIZE * job.options.max_size
        self._counts: Counter[bool] = Counter()  # by whether they go to the page's own site
        self._answered: Counter[int] = Counter()
        self._lately: set[str] = set()

    def admit(self, url: str) -> None:
        """Counts a request that is about to be sent, or raises CrawlError."""
        own = self._job.is_own(url)
        if self._counts.total() >= MAX_REQUESTS or (not own and self._counts[own] >= _MAX_TO_OTHERS):
            raise CrawlError(Context(url), Failure.TOO_LARGE, "the page has made too many requests")
        self.receive(url, b"")
        self._counts[own] += 1
        self.failures.pop(url, None)

    def receive(self, url: str, body: bytes) -> None:
        self._bytes_left -= len(body)
        if self._bytes_left < 0:
            raise CrawlError(Context(url), Failure.TOO_LARGE, "the page has loaded too much")
        if body:
            self.given.append(body)

    def fail(self, error: CrawlError) -> None:
        if len(self.failures) < MAX_REQUESTS:
            self.failures[error.ctx.url] = error

    @contextmanager
    def waiting_for(self, url: str, upload: bytes = b"") -> Iterator[None]:
        page, _, query = url.partition("?")
        key = hash((page, _DIGITS.sub(b"", query.encode() + upload)))
        if counts := self._answered[key] < _POLLING_AFTER:
            self.waiting.append(url)
        try:
            yield
        finally:
            self._answered[key] += 1
            if counts:
                self.waiting.remove(url)
                self._lately.add(url)

    def note_new_text(self) -> None:
        self._answered.clear()

    def take_activity(self) -> tuple[bool, bool]:
        """Whether it has waited for its own site since the last call, and whether for another."""
        own = set(map(self._job.is_own, self._lately.union(self.waiting)))
        self._lately.clear()
        return True in own, False in own
