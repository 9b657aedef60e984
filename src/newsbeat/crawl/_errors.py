"""Why an address failed: a kind for programs, and a sentence for people."""

from enum import StrEnum

from newsbeat.crawl._context import Context
from newsbeat.errors import NewsbeatError


class Failure(StrEnum):
    STATUS = "status"
    DNS = "dns"
    CONNECT = "connect"
    TLS = "tls"
    PROXY = "proxy"
    TIMEOUT = "timeout"
    BROKEN = "broken_response"
    TOO_LARGE = "too_large"
    BINARY = "binary"
    MARKUP = "markup"
    REDIRECT_LOOP = "redirect_loop"
    REDIRECT_REFUSED = "redirect_refused"
    OUT_OF_SCOPE = "out_of_scope"
    DISALLOWED = "disallowed"
    ROBOTS_UNREADABLE = "robots_unreadable"
    PRIVATE_ADDRESS = "private_address"
    PAUSED = "paused"
    LOGIN = "login"
    NO_BROWSER = "no_browser"
    BROWSER = "browser_failed"
    CHALLENGE = "challenge"
    HOOK = "hook"
    UNEXPECTED = "unexpected"


PRIVATE_ADDRESS_REASON = "a public page may not lead to a private address"

# Statuses that say "not now" rather than "no". The 52x ones come from gateways whose origin is down.
TRANSIENT_STATUSES = frozenset({408, 425, 429, 500, 502, 503, 504, 520, 521, 522, 523, 524})
NETWORK_FAILURES = frozenset({Failure.DNS, Failure.CONNECT, Failure.PROXY, Failure.TIMEOUT, Failure.BROKEN})
_TRANSIENT_FAILURES = NETWORK_FAILURES | {
    Failure.TLS,
    Failure.ROBOTS_UNREADABLE,
    Failure.PAUSED,
    Failure.LOGIN,
    Failure.BROWSER,
}


class CrawlError(NewsbeatError):
    """An address that could not be had."""

    def __init__(
        self, ctx: Context, kind: Failure, reason: str, *, status: int | None = None, cause: BaseException | None = None
    ) -> None:
        super().__init__(f"{ctx.url}: {reason}" if ctx.url else reason)
        self.ctx, self.kind, self.reason, self.status, self.cause = ctx, kind, reason, status, cause

    @classmethod
    def for_status(cls, ctx: Context, status: int) -> "CrawlError":
        from http.client import responses

        reason = f"the server answered {status} {responses.get(status, '')}".rstrip()
        return cls(ctx, Failure.STATUS, reason, status=status)

    @property
    def label(self) -> str:
        """What it is counted under: its kind, or a status as in "http_404"."""
        return f"http_{self.status}" if self.kind is Failure.STATUS else self.kind.value

    @property
    def passing(self) -> bool:
        """Whether the failure is transient: it lies with the host's present state, so a later try may succeed."""
        return self.kind in _TRANSIENT_FAILURES or self.status in TRANSIENT_STATUSES


class StaleConnectionError(CrawlError):
    """The connection was at fault, and not the host: another may work."""
