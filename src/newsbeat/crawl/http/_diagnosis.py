"""Turns the HTTP client's exceptions into failures that an operator can act on."""

import os
import socket
import ssl

import aiohttp

from newsbeat.crawl._context import Context
from newsbeat.crawl._errors import CrawlError, Failure
from newsbeat.crawl.http._connections import PRIVATE_ADDRESS_REASON, PrivateAddressError
from newsbeat.urls.addresses import host_of

_CA_FILE_HINT = 'If you trust its authority, name that in "ca_file"'
# By OpenSSL's verification codes.
_CERTIFICATE_FAULTS = {
    9: "is not valid yet. Check this machine's clock",
    10: "has expired, or this machine's clock is wrong",
    **dict.fromkeys((18, 19), f"is not trusted: it is self-signed. {_CA_FILE_HINT}"),
    **dict.fromkeys(
        (20, 21), f"is not trusted: its authority is unknown, or a link of its chain is missing. {_CA_FILE_HINT}"
    ),
    **dict.fromkeys((62, 64), "is for another name. Check the address, with and without www"),
}
_PROXY_REFUSALS = {403: "it does not allow this address", 407: "it wants a name and a password"}


def diagnose(error: Exception, ctx: Context, timeout: float) -> CrawlError:
    kind, reason = _classify(error, host_of(ctx.url), timeout)
    if isinstance(error, aiohttp.ClientResponseError):
        error = ConnectionError(reason)  # the original prints the request's headers, and with them any credentials
    return CrawlError(ctx, kind, reason, cause=error)


def _classify(error: Exception, host: str, timeout: float) -> tuple[Failure, str]:
    match error:
        case TimeoutError():
            return Failure.TIMEOUT, f"no whole answer came within {timeout:g} s"
        case aiohttp.ClientHttpProxyError():
            return (
                Failure.PROXY,
                f"the proxy answered {error.status}: {_PROXY_REFUSALS.get(error.status, f'it cannot reach {host}')}",
            )
        case aiohttp.ClientProxyConnectionError():
            return Failure.PROXY, f"the proxy {error.host}:{error.port} cannot be reached ({_cause(error.os_error)})"
        case aiohttp.ClientConnectorCertificateError():
            why = getattr(error.certificate_error, "verify_message", error.certificate_error)
            code = getattr(error.certificate_error, "verify_code", 0)
            return Failure.TLS, f"the certificate of {host} {_CERTIFICATE_FAULTS.get(code, f'is not trusted ({why})')}"
        case aiohttp.ClientSSLError() | ssl.SSLError():
            return Failure.TLS, f"no secure connection could be made. Does {host} speak https on that port?"
        case aiohttp.ClientConnectorDNSError() if error.os_error.errno == socket.EAI_AGAIN:
            return Failure.DNS, f"the name {error.host} could not be looked up. Check this machine's network and DNS"
        case aiohttp.ClientConnectorDNSError():
            return Failure.DNS, f"the name {error.host} was not found. Check its spelling and this machine's DNS"
        case aiohttp.ClientConnectorError() if isinstance(error.os_error, PrivateAddressError):
            return Failure.PRIVATE_ADDRESS, PRIVATE_ADDRESS_REASON
        case aiohttp.ClientConnectorError():
            return Failure.CONNECT, f"cannot connect to {error.host}:{error.port} ({_cause(error.os_error)})"
        case aiohttp.ClientResponseError():
            return Failure.BROKEN, "the answer is not valid HTTP, or has a header that is too long"
        case ValueError():
            return Failure.DNS, f"{host} is not a usable host name"
    return Failure.BROKEN, "the connection closed before the whole answer came"


def _cause(error: OSError) -> str:
    return os.strerror(error.errno).lower() if error.errno and error.errno > 0 else str(error)
