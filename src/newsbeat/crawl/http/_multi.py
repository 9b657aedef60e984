"""Runs libcurl's transfers on the event loop."""

import asyncio

import pycurl

POLL_INTERVAL = 0.01  # seconds


class PollingMulti:
    """Unlike AsyncCurlMulti it needs no loop that watches sockets, and leaves a finished handle in until it is removed.

    Windows's loop watches none, and a handle that only connects loses its connection when it is removed.
    """

    def __init__(self) -> None:
        self._multi = pycurl.CurlMulti()
        self._ends: dict[pycurl.Curl, asyncio.Future[pycurl.Curl]] = {}
        self._next_poll: asyncio.Handle | None = None

    def add_handle(self, curl: pycurl.Curl) -> asyncio.Future[pycurl.Curl]:
        loop = asyncio.get_running_loop()
        self._multi.add_handle(curl)
        self._ends[curl] = loop.create_future()
        self._next_poll = self._next_poll or loop.call_soon(self._poll)
        return self._ends[curl]

    def remove_handle(self, curl: pycurl.Curl) -> None:
        self._multi.remove_handle(curl)
        self._ends.pop(curl).cancel()

    async def aclose(self) -> None:
        if self._next_poll is not None:
            self._next_poll.cancel()
        for curl in list(self._ends):
            self.remove_handle(curl)
        self._multi.close()

    def _poll(self) -> None:
        _, running = self._multi.perform()
        _, succeeded, failed = self._multi.info_read()
        for curl in succeeded:
            if not self._ends[curl].done():
                self._ends[curl].set_result(curl)
        for curl, code, message in failed:
            if not self._ends[curl].done():
                self._ends[curl].set_exception(pycurl.error(code, message))
        self._next_poll = asyncio.get_running_loop().call_later(POLL_INTERVAL, self._poll) if running else None


Multi = pycurl.AsyncCurlMulti | PollingMulti


def multi_for_this_loop() -> Multi:
    is_proactor = isinstance(asyncio.get_running_loop(), getattr(asyncio, "ProactorEventLoop", ()))
    return PollingMulti() if is_proactor else pycurl.AsyncCurlMulti()
