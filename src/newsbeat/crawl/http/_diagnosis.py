"""Turns the errors of libcurl and of the resolver into failures that an operator can act on."""

import os
import socket
from collections.abc import Sequence

import pycurl

from newsbeat.crawl._context import Request
from newsbeat.crawl._errors import PRIVATE_ADDRESS_REASON, CrawlError, Failure
from newsbeat.crawl.http._answer import CUT_SHORT, NOT_HTTP
from newsbeat.crawl.http._connections import Connection
from newsbeat.crawl.http._trust import USES_SCHANNEL
from newsbeat.urls.addresses import host_of, is_private, port_of

_CA_FILE_HINT = 'If you trust its authority, name that in "ca_file"'
# By OpenSSL's verification codes. libcurl compares the names itself, before or after a chain that is in order.
_CERTIFICATE_FAULTS = {
    9: "is not valid yet. Check this machine's clock",
    10: "has expired, or this machine's clock is wrong",
    **dict.fromkeys((18, 19), f"is not trusted: it is self-signed. {_CA_FILE_HINT}"),
    **dict.fromkeys(
        (20, 21), f"is not trusted: its authority is unknown, or a link of its chain is missing. {_CA_FILE_HINT}"
    ),
    **dict.fromkeys((0, 1), "is for another name. Check the address, with and without www"),
}
_PROXY_REFUSALS = {403: "it does not allow this address", 407: "it wants a name and a password"}
_WEIRD_SERVER_REPLY, _HEAD_TOO_LARGE = 8, 100  # libcurl's codes, which pycurl does not name
_REFUSED_HEADS = (
    _WEIRD_SERVER_REPLY,
    pycurl.E_UNSUPPORTED_PROTOCOL,
    pycurl.E_BAD_CONTENT_ENCODING,
    _HEAD_TOO_LARGE,
)


def diagnose(error: Exception, request: Request, connection: Connection, addresses: Sequence[str]) -> CrawlError:
    """`addresses` are those that were tried."""
    if isinstance(error, TimeoutError) or code_of(error) == pycurl.E_OPERATION_TIMEDOUT:
        kind, reason = Failure.TIMEOUT, f"no whole answer came within {request.options.timeout:g} s"
    elif not isinstance(error, pycurl.error):
        kind, reason = _of_lookup(error, host_of(f"{connection.route.first_hop}/"))
    elif connection.route.guarded and all(map(is_private, addresses)):
        kind, reason = Failure.PRIVATE_ADDRESS, PRIVATE_ADDRESS_REASON
    else:
        kind, reason = _of_libcurl(error, request, connection)
    return CrawlError(request.ctx, kind, reason, cause=error.with_traceback(None))


def code_of(error: Exception) -> object:
    return error.args[0] if isinstance(error, pycurl.error) else None


def refuses_head(error: Exception) -> bool:
    return code_of(error) in _REFUSED_HEADS


def is_abrupt_end(error: Exception) -> bool:
    """The server reset the connection, or closed it without a word of TLS, as many do after their answer."""
    return code_of(error) == pycurl.E_RECV_ERROR


def no_certificates(request: Request) -> str:
    return f"{request.options.ca_file or 'the certificate store'} cannot be read, or holds no PEM certificate"


def _of_lookup(error: Exception, host: str) -> tuple[Failure, str]:
    if not isinstance(error, OSError):
        return Failure.DNS, f"{host} is not a usable host name"
    if error.errno == socket.EAI_AGAIN:
        return Failure.DNS, f"the name {host} could not be looked up. Check this machine's network and DNS"
    return Failure.DNS, f"the name {host} was not found. Check its spelling and this machine's DNS"


def _of_libcurl(error: pycurl.error, request: Request, connection: Connection) -> tuple[Failure, str]:
    code, info, route, host = code_of(error), connection.curl.getinfo, connection.route, host_of(request.ctx.url)
    if (status := info(pycurl.HTTP_CONNECTCODE)) >= 300:
        return Failure.PROXY, f"the proxy answered {status}: {_PROXY_REFUSALS.get(status, f'it cannot reach {host}')}"
    is_cut_off = code == pycurl.E_SSL_CONNECT_ERROR and (info(pycurl.OS_ERRNO) or " eof " in str(error).lower())
    if code == pycurl.E_COULDNT_CONNECT or is_cut_off:
        place = f"{host_of(f'{route.first_hop}/')}:{port_of(route.first_hop)}"
        cause = os.strerror(number).lower() if (number := info(pycurl.OS_ERRNO)) else "it hung up"
        if route.proxy:
            return Failure.PROXY, f"the proxy {place} cannot be reached ({cause})"
        return Failure.CONNECT, f"cannot connect to {place} ({cause})"
    match code:
        case pycurl.E_PEER_FAILED_VERIFICATION:
            at_proxy = route.proxy and route.proxy.origin.startswith("https:") and not status
            result = info(pycurl.PROXY_SSL_VERIFYRESULT if at_proxy else pycurl.SSL_VERIFYRESULT)
            fault = None if USES_SCHANNEL else _CERTIFICATE_FAULTS.get(result)  # it gives no such codes
            owner = "the proxy" if at_proxy else host
            return Failure.TLS, f"the certificate of {owner} {fault or f'is not trusted ({error.args[-1]})'}"
        case pycurl.E_SSL_CACERT_BADFILE:
            return Failure.TLS, no_certificates(request)
        case pycurl.E_SSL_CONNECT_ERROR:
            return Failure.TLS, f"no secure connection could be made. Check that {host} speaks https on that port"
        case pycurl.E_URL_MALFORMAT | pycurl.E_COULDNT_RESOLVE_HOST:
            return Failure.DNS, f"{host} is not a usable host name"
    return Failure.BROKEN, NOT_HTTP if refuses_head(error) else CUT_SHORT
