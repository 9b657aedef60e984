"""A page to be rendered, with what the fetcher lends the browser for it."""

from collections.abc import Hashable, Mapping, Sequence
from contextlib import AbstractAsyncContextManager
from dataclasses import dataclass
from typing import Any, Protocol

from newsbeat.crawl._context import Context, Request
from newsbeat.crawl._credentials import FormLogin, with_login_for
from newsbeat.crawl._errors import CrawlError, Failure
from newsbeat.crawl._options import Options
from newsbeat.crawl._response import Response
from newsbeat.crawl.http._websockets import WebSocket
from newsbeat.urls.addresses import host_of, same_domain


class Network(Protocol):
    """Each raises CrawlError. None follows a redirect."""

    async def check(self, request: Request) -> None:
        """Whether robots.txt allows it."""

    async def send(self, request: Request, *, paced: bool) -> Response: ...

    def connect(self, request: Request, protocols: Sequence[str]) -> AbstractAsyncContextManager[WebSocket]:
        """Opens a WebSocket."""


@dataclass(frozen=True, slots=True)
class Job:
    document: Response  # its address may have a route
    ctx: Context
    options: Options
    network: Network
    identity: Hashable  # pages share scripts only if it is equal
    cookies: Sequence[Mapping[str, Any]]  # the site's, as Playwright takes them

    @property
    def url(self) -> str:
        return self.document.url.partition("#")[0]

    @property
    def public_only(self) -> bool:
        return self.ctx.public_only or not self.document.private

    @property
    def login(self) -> FormLogin | None:
        credentials = with_login_for(self.url, self.options.credentials)
        return credentials.login if credentials else None

    def is_own(self, url: str) -> bool:
        return same_domain(host_of(self.url), host_of(url))

    def error(self, kind: Failure, reason: str, status: int | None = None) -> CrawlError:
        return CrawlError(self.ctx, kind, reason, status=status)
