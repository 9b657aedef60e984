"""A web host on loopback that speaks just enough HTTP, and can be told to speak it badly."""

import socket
import socketserver
import threading
import time
from contextlib import suppress
from dataclasses import dataclass, field
from itertools import count

import pytest

_numbers = count(2)


@dataclass
class Asked:
    method: str
    path: str
    headers: dict
    body: bytes
    at: float


@dataclass
class Answer:
    body: bytes | str = b""
    status: int = 200
    headers: dict = field(default_factory=dict)

    def wire(self, method):
        body = self.body.encode() if isinstance(self.body, str) else self.body
        headers = {"Content-Type": "text/html", "Content-Length": len(body)} | self.headers
        lines = "".join(f"{name}: {value}\r\n" for name, value in headers.items() if value is not None)
        head = f"HTTP/1.1 {self.status} Status\r\n{lines}\r\n".encode(errors="surrogateescape")
        return head if method == "HEAD" else head + body


def moved(location, status=302, **headers):
    return Answer(status=status, headers={"Location": location} | headers)


def in_turn(*answers):
    """Gives these answers one after another, and the last one from then on."""
    left = list(answers)
    return lambda asked: left.pop(0) if len(left) > 1 else left[0]


class Host(socketserver.ThreadingTCPServer):
    """`pages` maps a path to text, an Answer, or a function of the request.

    A function may also yield raw bytes, after which the connection is closed.
    """

    daemon_threads = True
    request_queue_size = 128

    def __init__(self, tls=None, clock=time.monotonic):
        number = next(_numbers)
        try:
            super().__init__((f"127.9.{number // 250}.{number % 250 + 1}", 0), _Conversation)
        except OSError:
            pytest.skip("this system has only one loopback address")
        self.name, self.port = self.server_address
        self.url = f"{'https' if tls else 'http'}://{self.name}:{self.port}"
        self.pages, self.asked, self.tls, self.clock = {}, [], tls, clock
        self.otherwise = Answer("Nothing here", 404)
        self.connections = set()
        self.stopped = threading.Event()
        threading.Thread(target=self.serve_forever, args=[0.01], daemon=True).start()

    @property
    def paths(self):
        return [asked.path for asked in self.asked]

    @property
    def gaps(self):
        return [later.at - earlier.at for earlier, later in zip(self.asked, self.asked[1:], strict=False)]

    def stop(self):
        if not self.stopped.is_set():
            self.stopped.set()
            self.shutdown()
            self.server_close()
            for connection in list(self.connections):
                with suppress(OSError):
                    connection.shutdown(socket.SHUT_RDWR)


class _Conversation(socketserver.BaseRequestHandler):
    def handle(self):
        host = self.server
        with suppress(OSError):
            connection = host.tls.wrap_socket(self.request, server_side=True) if host.tls else self.request
            host.connections.add(connection)
            try:
                with connection, connection.makefile("rb") as incoming:
                    while (asked := self._read(incoming)) and self._answer(asked, connection):
                        pass
            finally:
                host.connections.discard(connection)

    def _read(self, incoming):
        words = incoming.readline().decode("latin-1").split()
        if len(words) != 3:
            return None
        headers = {}
        while line := incoming.readline().decode("latin-1").strip():
            name, _, value = line.partition(":")
            headers[name.lower()] = value.strip()
        body = incoming.read(int(headers.get("content-length", 0)))
        return Asked(words[0], words[1], headers, body, self.server.clock())

    def _answer(self, asked, connection):
        self.server.asked.append(asked)
        answer = self.server.pages.get(asked.path, self.server.otherwise)
        answer = answer(asked) if callable(answer) else answer
        answer = Answer(answer) if isinstance(answer, str | bytes) else answer
        if isinstance(answer, Answer):
            connection.sendall(answer.wire(asked.method))
            return True
        for chunk in answer:
            connection.sendall(chunk)
        return False


def eventually(condition, seconds=30):
    deadline = time.monotonic() + seconds
    while not condition():
        assert time.monotonic() < deadline, "it never came true"
        time.sleep(0.005)


class FakeNames:
    """Knows only the names that it is given, and lets nothing connect beyond loopback."""

    def __init__(self, addresses):
        self.addresses = addresses

    async def resolve(self, host, port=0, family=socket.AF_INET):
        address = self.addresses.get(host)
        if address is None or (port and not address.startswith("127.")):
            raise socket.gaierror(socket.EAI_NONAME, "Name or service not known")
        return [{"host": address, "port": port}]


def linking(*addresses):
    return "".join(f'<a href="{address}">to {address}</a>' for address in addresses)
