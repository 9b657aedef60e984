"""Runs libcurl's transfers on the event loop.

pycurl's AsyncCurlMulti would not do: it refuses Windows's loop, and removes a finished handle, with which one that
only connects loses its connection.
"""

import asyncio
import selectors

import pycurl

POLL_INTERVAL = 0.01  # seconds
CLOSED = "the fetcher is closed"

_MOST_TRANSFERS = 10_000
_EVENTS = {
    pycurl.POLL_IN: selectors.EVENT_READ,
    pycurl.POLL_OUT: selectors.EVENT_WRITE,
    pycurl.POLL_INOUT: selectors.EVENT_READ | selectors.EVENT_WRITE,
}


class Multi:
    """The loop watches one selector that holds all of libcurl's sockets. Where it cannot, as on Windows, it polls."""

    def __init__(self) -> None:
        self._loop, self._multi = asyncio.get_running_loop(), pycurl.CurlMulti()
        self._ends: dict[pycurl.Curl, asyncio.Future[None]] = {}
        self._transfers = 0
        self._timer: asyncio.TimerHandle | None = None
        self._selector = selectors.DefaultSelector()
        self._watched: set[int] = set()
        self._descriptor: int | None = self._selector.fileno() if hasattr(self._selector, "fileno") else None
        if self._descriptor is not None:
            self._multi.setopt(pycurl.M_SOCKETFUNCTION, self._watch)
            self._loop.add_reader(self._descriptor, self._on_sockets)

    @property
    def is_busy(self) -> bool:
        return bool(self._ends)

    @property
    def needs_renewal(self) -> bool:
        """pycurl keeps 256 bytes for each CurlShare that has passed through a CurlMulti, until that is closed."""
        return self._transfers >= _MOST_TRANSFERS

    def add(self, curl: pycurl.Curl) -> asyncio.Future[None]:
        """The future raises pycurl.error."""
        self._multi.add_handle(curl)
        self._transfers += 1
        end = self._ends[curl] = self._loop.create_future()
        self._wake_in(0)
        return end

    def remove(self, curl: pycurl.Curl) -> None:
        if (end := self._ends.pop(curl, None)) is not None:
            self._multi.remove_handle(curl)
            end.cancel()

    def close(self) -> None:
        for curl, end in list(self._ends.items()):
            if not end.done():  # to cancel it would end its task without a word
                end.set_exception(RuntimeError(CLOSED))
            self.remove(curl)
        if self._timer is not None:
            self._timer.cancel()
        if self._descriptor is not None:
            self._loop.remove_reader(self._descriptor)
        self._multi.close()
        self._selector.close()

    def _watch(self, wanted: int, socket: int, *_: object) -> None:
        if wanted in _EVENTS:
            (self._selector.modify if socket in self._watched else self._selector.register)(socket, _EVENTS[wanted])
            self._watched.add(socket)
        elif socket in self._watched:
            self._selector.unregister(socket)
            self._watched.remove(socket)

    def _on_sockets(self) -> None:
        for key, _ in self._selector.select(0):
            self._multi.socket_action(key.fd, 0)
        self._end_finished()
        self._wake_when_asked()

    def _on_timer(self) -> None:
        self._timer = None
        if self._descriptor is not None:
            self._multi.socket_action(pycurl.SOCKET_TIMEOUT, 0)
            self._wake_when_asked()
        elif self._multi.perform()[1]:
            self._wake_in(POLL_INTERVAL)
        self._end_finished()

    def _end_finished(self) -> None:
        _, succeeded, failed = self._multi.info_read()
        for curl in succeeded:
            if not self._ends[curl].done():
                self._ends[curl].set_result(None)
        for curl, code, message in failed:
            if not self._ends[curl].done():
                self._ends[curl].set_exception(pycurl.error(code, message))

    def _wake_when_asked(self) -> None:
        if (milliseconds := self._multi.timeout()) >= 0:
            self._wake_in(milliseconds / 1000)

    def _wake_in(self, seconds: float) -> None:
        """Or sooner, which does no harm."""
        when = self._loop.time() + seconds
        if self._timer is None or when < self._timer.when():
            if self._timer is not None:
                self._timer.cancel()
            self._timer = self._loop.call_at(when, self._on_timer)
