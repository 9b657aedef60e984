"""Stands between a client and a test's mongod, counts commands, and can cut the line at a chosen write."""

import socket
import socketserver
import threading
from contextlib import suppress

_WRITES = {"insert", "update", "delete", "findAndModify", "createIndexes"}
_HEARTBEATS = {"hello", "ismaster", "isMaster", "endSessions"}
_OP_MSG = 2013


class Relay(socketserver.ThreadingTCPServer):
    daemon_threads = True

    def __init__(self, address):
        super().__init__(("127.0.0.1", 0), _Line)
        host, _, database = address.removeprefix("mongodb://").partition("/")
        self.upstream = ("127.0.0.1", int(host.partition(":")[2]))
        self.address = f"mongodb://127.0.0.1:{self.server_address[1]}/{database}?serverMonitoringMode=poll"
        self.commands = []
        self.cut(None)
        threading.Thread(target=self.serve_forever, args=[0.01], daemon=True).start()

    def cut(self, after, *, lands=False):
        """Lets `after` writes through, and no more. If the next `lands`, it is made but never answered."""
        self.left, self.lands, self.was_cut = after, lands, False

    def __exit__(self, *_):
        self.shutdown()
        self.server_close()


class _Line(socketserver.BaseRequestHandler):
    def handle(self):
        relay = self.server
        with suppress(OSError), socket.create_connection(relay.upstream) as upstream:
            while request := _message(self.request):
                if (name := _command(request)) not in _HEARTBEATS:
                    relay.commands.append(name)
                if name in _WRITES and relay.left is not None:
                    if relay.left == 0:
                        if relay.lands and not relay.was_cut:
                            upstream.sendall(request)
                            _message(upstream)
                        relay.was_cut = True
                        return
                    relay.left -= 1
                upstream.sendall(request)
                self.request.sendall(_message(upstream))


def _message(connection):
    head = connection.recv(4, socket.MSG_WAITALL)
    return head and head + connection.recv(int.from_bytes(head, "little") - 4, socket.MSG_WAITALL)


def _command(request):
    """The first key of the body, which follows the header, the flags, and the body's kind, length and first type."""
    if int.from_bytes(request[12:16], "little") != _OP_MSG:
        return "hello"
    return request[26 : request.index(0, 26)].decode()
