"""Posts events, signed as the Standard Webhooks specification says."""

import base64
import hmac
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from dataclasses import dataclass
from datetime import datetime
from hashlib import blake2b
from http import HTTPStatus
from urllib.parse import quote, urlsplit
from urllib.request import getproxies, proxy_bypass

import aiohttp

from newsbeat._version import __version__
from newsbeat.crawl import retry_after
from newsbeat.text.sanitize import as_json
from newsbeat.watches.watch import Webhook

_TIME_LIMIT = 20.0
_REST_WHEN_GONE = 24 * 3600.0
_OVERLOADED = (HTTPStatus.TOO_MANY_REQUESTS, HTTPStatus.BAD_GATEWAY, HTTPStatus.GATEWAY_TIMEOUT)


@dataclass(frozen=True, slots=True)
class Event:
    watch: str
    subject: str  # with the watch, it makes the id, which every try keeps
    type: str
    timestamp: datetime
    data: object

    @property
    def id(self) -> str:
        return "msg_" + blake2b(ascii((self.watch, self.type, self.subject)).encode(), digest_size=16).hexdigest()


@dataclass(frozen=True, slots=True)
class Refusal:
    why: str
    is_down: bool = False  # it says nothing of this event, so the next would fare no better
    wait: float = 0.0  # seconds, as the receiver asked


def signature(key: bytes, event_id: str, seconds: int, body: bytes) -> str:
    return "v1," + base64.b64encode(hmac.digest(key, f"{event_id}.{seconds}.".encode() + body, "sha256")).decode()


@asynccontextmanager
async def open_session() -> AsyncIterator[aiohttp.ClientSession]:
    async with aiohttp.ClientSession(
        timeout=aiohttp.ClientTimeout(total=_TIME_LIMIT),
        cookie_jar=aiohttp.DummyCookieJar(),
        headers={"User-Agent": f"newsbeat/{__version__}"},
    ) as session:
        yield session


async def post(session: aiohttp.ClientSession, webhook: Webhook, event: Event, now: datetime) -> Refusal | None:
    """None if it was taken. No reason quotes the address, of which any part may be a secret."""
    if webhook.problem:
        return Refusal(webhook.problem, is_down=True)
    payload = {"type": event.type, "timestamp": event.timestamp.isoformat(timespec="seconds"), "data": event.data}
    body, seconds = as_json(payload).encode(errors="backslashreplace"), int(now.timestamp())
    headers = {
        "Content-Type": "application/json",
        "webhook-id": event.id,
        "webhook-timestamp": str(seconds),
        "newsbeat-watch": quote(event.watch, errors="replace"),
    }
    if webhook.signing_key:
        headers["webhook-signature"] = signature(webhook.signing_key, event.id, seconds, body)
    try:
        proxy = _proxy_for(address := webhook.address)
        async with session.post(address, data=body, headers=headers, allow_redirects=False, proxy=proxy) as answer:
            return _refusal(answer.status, retry_after(answer.headers.get("Retry-After", ""), now))
    except (aiohttp.ClientError, OSError, ValueError) as error:
        return Refusal(_cause(error), is_down=True)


def _proxy_for(address: str) -> str | None:
    """With aiohttp's own reading of the environment, a login in ~/.netrc would go to any webhook."""
    parts = urlsplit(address)
    proxy = getproxies().get(parts.scheme)
    if not proxy or proxy_bypass(parts.netloc.rpartition("@")[2]):
        return None
    return proxy if "://" in proxy else f"http://{proxy}"


def _refusal(status: int, wait: float) -> Refusal | None:
    if 200 <= status < 300:
        return None
    if 300 <= status < 400:
        return Refusal(f"it answered {status}, and no redirect is followed. Write the new address.", is_down=True)
    if status == HTTPStatus.GONE:
        return Refusal("it answered 410, which asks for no more. It is tried once a day.", True, _REST_WHEN_GONE)
    return Refusal(f"it answered {status}.", bool(wait) or status in _OVERLOADED, wait)


def _cause(error: Exception) -> str:
    match error:
        case TimeoutError():
            return f"it did not answer within {_TIME_LIMIT:g} s."
        case aiohttp.ClientConnectorCertificateError():
            return "its certificate is not trusted."
        case aiohttp.ClientSSLError():
            return "no TLS connection could be made."
        case aiohttp.ClientConnectorDNSError():
            return "its host's name was not found."
        case aiohttp.ClientProxyConnectionError() | aiohttp.ClientHttpProxyError():
            return "the proxy did not connect to it."
        case aiohttp.ClientConnectorError():
            return "no connection could be made."
        case ValueError():
            return "its address cannot be used."
    return "it closed the connection, or its answer was not HTTP."
