"""The hooks through which a program steers a crawl, the report that it gets, and the calling of those hooks."""

import asyncio
from collections import Counter
from collections.abc import Awaitable, Callable, Iterable, Mapping
from dataclasses import dataclass
from inspect import isawaitable
from typing import Any, Literal, TypeAlias, TypeVar

from newsbeat.crawl._context import Context
from newsbeat.crawl._errors import CrawlError, Failure
from newsbeat.crawl._links import Link
from newsbeat.crawl._response import Response
from newsbeat.crawl.fetch._pace import DelayInfo
from newsbeat.errors import MarkupError

Reason = Literal["done", "max_visits", "stopped"]

T = TypeVar("T")

Links: TypeAlias = str | Iterable[str | Link] | Mapping[str, Any]  # a mapping gives each address its state
Maybe: TypeAlias = T | Awaitable[T]


@dataclass(frozen=True, slots=True, kw_only=True)
class Report:
    """What a crawl has done."""

    reason: Reason | None  # why the crawl ended; None until it has
    visits: int
    errors: int
    queued: int  # addresses left in the frontier
    hosts: int  # workers alive
    seconds: float
    counts: Counter[str]  # "visited", and each address that was not, by reason


class Extender:
    """Override the hooks that you need. Each may be plain or `async`; plain ones run on the loop and must not block.

    A hook that raises is reported to `error`, and costs the address that it was called for.
    """

    def start(self, seeds: Links) -> Maybe[Links]:
        """Called once. Returns the seeds."""
        return seeds

    def filter(self, ctx: Context, seen: bool) -> Maybe[bool]:
        """Whether to queue a seed or a link; scope and depth are checked afterwards. `seen`: it was queued before."""
        return not seen

    def enqueued(self, ctx: Context) -> Maybe[None]:
        """A link, or a host's robots.txt, was queued."""

    def request_robots(self, ctx: Context, agent: str) -> Maybe[bytes | None]:
        """May return a robots.txt to use in place of a request."""
        return None

    def fetched_robots(self, ctx: Context, response: Response) -> Maybe[None]:
        """A request for robots.txt was answered, with any status."""

    def disallowed(self, ctx: Context) -> Maybe[None]:
        """robots.txt forbids this address."""

    def compute_delay(self, host: str, info: DelayInfo) -> Maybe[float]:
        """The seconds from the host's last response to the coming request."""
        return info.usual_delay

    def fetch(self, ctx: Context, method: str) -> Maybe[Response | None]:
        """May return a response of its own, as from a cache or a browser. None makes the HTTP request."""
        return None

    def request_get(self, ctx: Context, head: Response) -> Maybe[bool]:
        """Whether a GET should follow this answer to a HEAD."""
        return head.ok

    def visit(self, ctx: Context, page: Response) -> Maybe[Links | None]:
        """A page that answered 2xx. Returns the links to follow; None follows the page's own, less `nofollow`."""
        return None

    def visited(self, ctx: Context, links: Links) -> Maybe[None]:
        """The page is done, and `links` were offered to `filter`."""

    def error(self, error: CrawlError) -> Maybe[None]:
        """An address failed for good, or a hook raised."""

    def end(self, report: Report) -> Maybe[None]:
        """Called once, however the crawl ends."""


_NAMES = [name for name in vars(Extender) if not name.startswith("_")]


class Hooks:
    """Calls an extender's hooks, plain or async, and turns what they raise into the crawl's own errors."""

    def __init__(self, extender: Extender | None) -> None:
        if isinstance(extender, type):
            raise TypeError(f"the extender must be an instance: write {extender.__name__}()")
        default = Extender()
        self._hooks: dict[str, Callable[..., Any]] = {
            name: getattr(extender, name, None) or getattr(default, name) for name in _NAMES
        }
        # A hook that was left as it is need not be called, and what only it would see need not be made.
        self.overridden = frozenset(
            name for name, hook in self._hooks.items() if getattr(hook, "__func__", None) is not getattr(Extender, name)
        )

    async def call(self, name: str, ctx: Context, *arguments: object) -> Any:
        """`ctx` is the address that a failure would cost."""
        try:
            result = self._hooks[name](*arguments)
            return await result if result is not None and isawaitable(result) else result
        except asyncio.CancelledError as error:
            if (task := asyncio.current_task()) is not None and task.cancelling():
                raise
            raise hook_failure(name, ctx, error) from error  # something that the hook awaited was cancelled, not we
        except Exception as error:
            raise hook_failure(name, ctx, error) from error


def hook_failure(name: str, ctx: Context, error: BaseException) -> CrawlError:
    if isinstance(error, MarkupError):
        return CrawlError(ctx, Failure.MARKUP, str(error), cause=error)
    # The exception's own text stays out of the message: it may quote anything, a password included.
    return CrawlError(ctx, Failure.HOOK, f"the {name} hook raised {type(error).__name__}", cause=error)


def unexpected(ctx: Context, error: Exception) -> CrawlError:
    return CrawlError(ctx, Failure.UNEXPECTED, f"handling it raised {type(error).__name__}", cause=error)


def wrong_result(name: str, ctx: Context, result: object, wanted: str) -> CrawlError:
    reason = f"the {name} hook gave {type(result).__name__}, where {wanted} is needed"
    return CrawlError(ctx, Failure.HOOK, reason, cause=TypeError(reason))
