"""Asks a server whose headers browsers accept and libcurl refuses. libcurl then only connects."""

import re
from functools import partial

import h11
from multidict import CIMultiDict

from newsbeat.crawl._context import Request
from newsbeat.crawl._errors import CrawlError, Failure
from newsbeat.crawl.http._answer import CUT_SHORT, NOT_HTTP, Answer
from newsbeat.crawl.http._connections import Connection, when_ready
from newsbeat.crawl.http._headers import as_bytes

_END_OF_HEAD = re.compile(rb"\r?\n\r?\n")
_FOLD = re.compile(rb"\r?\n[ \t]+")
_FIELD = re.compile(rb"([\w!#$%&'*+.^`|~-]++)[ \t]*+:[ \t]*+([^\x00-\x08\x0a-\x1f\x7f]*+)").fullmatch
_LONG_LINES = 8  # the head may be as long as this many of the longest lines that are allowed
_CHUNK = 1 << 16


def tidy_head(head: bytes) -> bytes:
    """Less the lines that are no header or repeat one, and less a length that chunks override (RFC 9112 6.3)."""
    status, *lines = _FOLD.sub(b" ", head).splitlines() or [b""]
    fields = dict.fromkeys((found[1].lower(), found[2].rstrip()) for found in map(_FIELD, lines) if found)
    chunked = any(name == b"transfer-encoding" and value.lower().endswith(b"chunked") for name, value in fields)
    framing = (b"transfer-encoding", b"content-length") if chunked else (b"transfer-encoding",)
    kept = [name + b": " + value for name, value in fields if name not in framing]
    return b"\r\n".join([status, *kept, *[b"transfer-encoding: chunked"] * chunked])


async def ask_leniently(connection: Connection, request: Request, headers: CIMultiDict[str], answer: Answer) -> None:
    """On a connection that is open and unused. Raises CrawlError and pycurl.error."""
    longest = _LONG_LINES * max(request.options.max_header, _CHUNK)
    client, receive = h11.Connection(h11.CLIENT, longest), partial(connection.curl.recv, _CHUNK)
    try:
        unsent = _serialised(client, connection, request, headers)
        while unsent:
            unsent = unsent[await when_ready(partial(connection.curl.send, unsent)) :]
        held = b""
        while not answer.head:
            while not (end := _END_OF_HEAD.search(held)):
                if len(held) > longest or not (chunk := await when_ready(receive)):
                    raise CrawlError(request.ctx, Failure.BROKEN, NOT_HTTP if held else CUT_SHORT)
                held = (held + chunk).lstrip()
            head, held = tidy_head(held[: end.start()]) + b"\r\n\r\n", held[end.end() :]
            client.receive_data(head)
            if isinstance(client.next_event(), h11.Response):  # and not an interim answer
                answer.head += head.splitlines(keepends=True)
        answer.read_head()
        if answer.is_enough:
            return
        if held:
            client.receive_data(held)
        while not isinstance(event := client.next_event(), h11.EndOfMessage):
            if not isinstance(event, h11.Data):
                client.receive_data(await when_ready(receive))
            elif not answer.receive(bytes(event.data)):
                break
    except h11.ProtocolError:
        raise CrawlError(request.ctx, Failure.BROKEN, CUT_SHORT if answer.status else NOT_HTTP) from None


def _serialised(client: h11.Connection, connection: Connection, request: Request, headers: CIMultiDict[str]) -> bytes:
    route, headers = connection.route, headers.copy()
    headers.setdefault("Host", route.origin.partition("://")[2])
    headers["Connection"] = "close"
    if request.has_body:
        headers["Content-Length"] = str(len(request.body or b""))
    if route.forward_proxy:
        headers.update(route.forward_proxy.headers)
    fields = [(name.encode(), as_bytes(value.strip())) for name, value in headers.items()]
    head = h11.Request(method=request.method, target=route.target_of(request.ctx.url), headers=fields)
    return client.send(head) + client.send(h11.Data(request.body or b"")) + client.send(h11.EndOfMessage())
