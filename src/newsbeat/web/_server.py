"""Listens, and serves from a thread with a loop of its own. So it answers even while the collector is stuck."""

import errno
import os
import selectors
import socket
import threading
from contextlib import ExitStack, suppress
from typing import TYPE_CHECKING, Self

from newsbeat.errors import NewsbeatError, SettingsError
from newsbeat.sites import Listening
from newsbeat.web._context import Context
from newsbeat.web.access._announcement import announced

if TYPE_CHECKING:
    import uvicorn

_GRACE = 1  # second, for requests in flight
_LOOPBACK_OF = {"0.0.0.0": "127.0.0.1", "::": "::1"}
_ADVICE = {
    errno.EADDRINUSE: "Another program, perhaps another newsbeat, is there. Choose another port with --listen.",
    errno.EACCES: "Choose a port above 1023 with --listen.",
}


class CannotListenError(NewsbeatError):
    """The address is taken, or is not this machine's."""


class Server:
    """Takes its port at once, and serves inside a `with`."""

    def __init__(self, context: Context) -> None:
        self._context, self._socket = context, _bind(context.listening)
        host, port = self._socket.getsockname()[:2]
        self.url = f"http://{_host_and_port(host, port)}/"
        self._local_url = f"http://{_host_and_port(_LOOPBACK_OF.get(host, host), port)}/"
        self._announcement = ExitStack()
        self._thread = threading.Thread(target=self._serve, name="web", daemon=True)
        self._woken, self._waker = socket.socketpair()
        self._uvicorn: uvicorn.Server | None = None
        self._stopping = False
        with suppress(SettingsError):  # a read-only home has no owner
            context.owner.make_key()

    def __enter__(self) -> Self:
        context = self._context
        self._announcement.enter_context(announced(context.home.path, self._local_url, collects=bool(context.schedule)))
        self._thread.start()
        return self

    def __exit__(self, *_: object) -> None:
        self._stopping = True
        self._announcement.close()
        self._waker.close()
        if self._uvicorn:
            self._uvicorn.should_exit = True
        self._thread.join(2 * _GRACE)
        self._context.close()

    def _serve(self) -> None:
        with self._socket, self._woken:
            # The framework costs more time and memory than the collector, so it is loaded for the first visitor.
            with selectors.DefaultSelector() as selector:
                selector.register(self._socket, selectors.EVENT_READ)
                selector.register(self._woken, selectors.EVENT_READ)
                selector.select()
            if not self._stopping:
                self._uvicorn = _uvicorn_for(self._context)
                if not self._stopping:
                    self._uvicorn.run([self._socket])


def _uvicorn_for(context: Context) -> "uvicorn.Server":
    import uvicorn

    from newsbeat.web._app import create_app

    config = uvicorn.Config(
        create_app(context),
        loop="asyncio",
        ws="none",
        log_config=None,
        log_level="critical",  # it remarks on every odd request; our own faults are logged by the app
        access_log=False,
        server_header=False,
        timeout_graceful_shutdown=_GRACE,
    )
    return uvicorn.Server(config)


def _bind(listening: Listening) -> socket.socket:
    host, port = listening.host, listening.port
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        both = host == "::" and socket.has_dualstack_ipv6()
        bound = socket.create_server((host, port), family=family, dualstack_ipv6=both)
    except OSError as error:
        code = error.errno or 0
        why = os.strerror(code) if code > 0 else "That name is unknown"
        advice = _ADVICE.get(code, "Give an address of this machine with --listen.")
        raise CannotListenError(f"Cannot listen on {_host_and_port(host, port)}: {why}. {advice}") from None
    bound.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)  # its connections inherit that
    return bound


def _host_and_port(host: str, port: int) -> str:
    return f"[{host}]:{port}" if ":" in host else f"{host}:{port}"
