"""Which certificates are trusted, and the TLS sessions that spare a later connection the full handshake."""

import ssl
from collections import OrderedDict
from collections.abc import Hashable
from contextvars import ContextVar
from typing import Any, NamedTuple

from newsbeat._clock import Clock

_LONGEST_SESSION = 3600.0  # seconds from the handshake that verified the certificate
_MOST_SESSIONS = 2000  # of about 15 KB each
# An ECDSA chain may cost as much to verify as the rest of the handshake. An RSA one costs less than keeping a session.
_ECDSA_SIGNATURE = bytes.fromhex("06082a8648ce3d0403")  # how its object identifiers begin, in DER

# Neither aiohttp nor asyncio takes a session, so it reaches the context by way of the task that connects.
offered_session: ContextVar[ssl.SSLSession | None] = ContextVar("offered_session", default=None)


class _ResumingContext(ssl.SSLContext):
    def wrap_bio(self, *arguments: Any, **keywords: Any) -> ssl.SSLObject:
        keywords["session"] = offered_session.get()
        return super().wrap_bio(*arguments, **keywords)


def tls_context(ca_file: str | None) -> ssl.SSLContext:
    """Raises OSError for a file without a certificate. Loading takes a while, so it waits for an https address."""
    context = ssl.create_default_context()
    context.__class__ = _ResumingContext
    # Python 3.13 asks for X.509 extensions that browsers do not, and that an authority made with plain openssl lacks.
    context.verify_flags &= ~ssl.VERIFY_X509_STRICT
    if ca_file is not None:
        context.load_verify_locations(ca_file)
        context.verify_flags |= ssl.VERIFY_X509_PARTIAL_CHAIN  # the file may hold just the intermediate that is missing
    context.set_alpn_protocols(["http/1.1"])
    return context


class KeptSession(NamedTuple):
    session: ssl.SSLSession
    expires: float


class TlsSessions:
    """A resumed session skips the check of the certificate, so its key must hold the origin and the trust settings."""

    def __init__(self, clock: Clock) -> None:
        self._clock = clock
        self._kept: OrderedDict[Hashable, KeptSession] = OrderedDict()

    def take(self, key: Hashable) -> KeptSession | None:
        """Each is offered once, as RFC 8446 C.4 advises. So one that a server chokes on is not offered again."""
        kept = self._kept.pop(key, None)
        return kept if kept and kept.expires > self._clock.monotonic() else None

    def keep(self, key: Hashable, connection: ssl.SSLObject, offered: KeptSession | None) -> None:
        """Once an answer has come, since TLS 1.3 sends its tickets after the handshake."""
        now = self._clock.monotonic()
        while self._kept and next(iter(self._kept.values())).expires <= now:
            self._kept.popitem(last=False)
        # Sites are visited in turn, so pushing out the oldest would leave none for any.
        if len(self._kept) >= _MOST_SESSIONS or _ECDSA_SIGNATURE not in (connection.getpeercert(True) or b""):
            return
        expires = (offered and offered.expires) if connection.session_reused else now + _LONGEST_SESSION
        if expires and (session := connection.session):
            self._kept[key] = KeptSession(session, expires)
