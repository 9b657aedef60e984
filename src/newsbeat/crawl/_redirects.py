"""Where a redirect leads."""

from collections.abc import Mapping

from newsbeat.crawl._context import Context
from newsbeat.crawl._credentials import may_share_secrets
from newsbeat.crawl._errors import CrawlError, Failure
from newsbeat.crawl._response import Response
from newsbeat.urls.addresses import resolve

_REDIRECTS = frozenset({301, 302, 303, 307, 308})
_VALIDATORS = ("if-none-match", "if-modified-since")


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


def headers_for_hop(headers: Mapping[str, str], url: str, first: str, validated_at: str) -> dict[str, str]:
    """Those of a caller's headers that go to `url`, on the way from `first`."""
    trusted = may_share_secrets(first, url)
    # RFC 9110 8.8.1: a validator tells apart the versions of one resource, and another may have the same.
    return {
        name: value
        for name, value in headers.items()
        if (url == validated_at if name.lower() in _VALIDATORS else trusted or name.lower() == "accept")
    }


def _escaped(location: str) -> str:
    """Bytes that were not UTF-8 go back to the server as they came."""
    if location.isascii():
        return location
    return "".join(f"%{ord(char) - 0xDC00:02X}" if "\udc80" <= char <= "\udcff" else char for char in location)
