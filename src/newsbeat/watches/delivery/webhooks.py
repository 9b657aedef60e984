"""Posts events, signed as the Standard Webhooks specification says."""

import base64
import hmac
from dataclasses import dataclass
from datetime import datetime
from hashlib import blake2b
from http import HTTPStatus
from urllib.parse import quote, urlsplit
from urllib.request import getproxies, proxy_bypass

from newsbeat._version import __version__
from newsbeat.crawl import CrawlError, Failure, Fetcher, Options, retry_after
from newsbeat.text.sanitize import as_json
from newsbeat.watches.watch import Webhook

_TIME_LIMIT = 20.0
_REST_WHEN_GONE = 24 * 3600.0
_OVERLOADED = (HTTPStatus.TOO_MANY_REQUESTS, HTTPStatus.BAD_GATEWAY, HTTPStatus.GATEWAY_TIMEOUT)
_CAUSES = {
    Failure.TIMEOUT: f"it did not answer within {_TIME_LIMIT:g} s.",
    Failure.TLS: "no TLS connection could be made.",
    Failure.DNS: "its host's name was not found.",
    Failure.PROXY: "the proxy did not connect to it.",
    Failure.CONNECT: "no connection could be made.",
}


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


async def post(fetcher: Fetcher, webhook: Webhook, event: Event, now: datetime) -> Refusal | None:
    """None if it was taken. No reason quotes the address, of which any part may be a secret."""
    if webhook.problem:
        return Refusal(webhook.problem, is_down=True)
    payload = {"type": event.type, "timestamp": event.timestamp.isoformat(timespec="seconds"), "data": event.data}
    body, seconds = as_json(payload).encode(errors="backslashreplace"), int(now.timestamp())
    headers = {
        "Accept": "*/*",
        "Content-Type": "application/json",
        "webhook-id": event.id,
        "webhook-timestamp": str(seconds),
        "newsbeat-watch": quote(event.watch, errors="replace"),
    }
    if webhook.signing_key:
        headers["webhook-signature"] = signature(webhook.signing_key, event.id, seconds, body)
    try:
        options = Options(user_agent=f"newsbeat/{__version__}", timeout=_TIME_LIMIT, proxy=_proxy_for(webhook.address))
        answer = await fetcher.post(webhook.address, body, headers, options=options)
    except CrawlError as error:
        return Refusal(_cause(error), is_down=True)
    except ValueError:
        return Refusal("its address or the proxy's cannot be used.", is_down=True)
    return _refusal(answer.status, retry_after(answer.headers.get("Retry-After", ""), now))


def _proxy_for(address: str) -> str:
    """As the system's settings say, on Windows and macOS too."""
    parts = urlsplit(address)
    return "" if proxy_bypass(parts.netloc.rpartition("@")[2]) else getproxies().get(parts.scheme, "")


def _refusal(status: int, wait: float) -> Refusal | None:
    if 200 <= status < 300:
        return None
    if 300 <= status < 400:
        return Refusal(f"it answered {status}, and no redirect is followed. Write the new address.", is_down=True)
    if status == HTTPStatus.GONE:
        return Refusal("it answered 410, which asks for no more. It is tried once a day.", True, _REST_WHEN_GONE)
    return Refusal(f"it answered {status}.", bool(wait) or status in _OVERLOADED, wait)


def _cause(error: CrawlError) -> str:
    if error.kind is Failure.TLS and "certificate" in error.reason:
        return "its certificate is not trusted."
    return _CAUSES.get(error.kind, "it closed the connection, or its answer was not HTTP.")
