"""Where a redirect leads."""

from newsbeat._addresses import resolve
from newsbeat.crawl._context import Context
from newsbeat.crawl._errors import CrawlError, Failure
from newsbeat.crawl._response import Response

_REDIRECTS = frozenset({301, 302, 303, 307, 308})


def next_hop(ctx: Context, response: Response, hops: int, most: int) -> str | None:
    """The address that `response` redirects to, if it does. `hops` is how many redirects led to it."""
    if response.status not in _REDIRECTS or (location := response.headers.get("Location")) is None:
        return None
    if hops >= most:
        reason = f"still redirecting after {most} hops"
        raise CrawlError(ctx, Failure.REDIRECT_LOOP, reason, status=response.status)
    if (target := resolve(ctx.url, _escaped(location))) is None:
        reason = "it redirects to something that is not a web address"
        raise CrawlError(ctx, Failure.REDIRECT_REFUSED, reason, status=response.status)
    return target


def move(ctx: Context, response: Response, target: str) -> None:
    ctx.url = target
    ctx.public_only = ctx.public_only or not response.private


def _escaped(location: str) -> str:
    """Bytes that were not UTF-8 go back to the server as they came."""
    if location.isascii():
        return location
    return "".join(f"%{ord(char) - 0xDC00:02X}" if "\udc80" <= char <= "\udcff" else char for char in location)
