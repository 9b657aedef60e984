"""Ends a service within seconds of SIGTERM or Ctrl-C, whatever it is stuck in.

Neither a name lookup nor SQLite's wait for a lock can be interrupted, and the second keeps Python's signal handlers
from running. So a thread of its own hears the signal.
"""

import asyncio
import os
import signal
import socket
import threading
import time
from collections.abc import Callable, Coroutine
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress

_SIGNALS = (signal.SIGINT, signal.SIGTERM)
_GRACE = 4.0
_THREADS = 64  # name lookups run in them, and a few that hang must not hold up the others


def serve(work: Callable[[], Coroutine[object, object, None]]) -> None:
    """Runs `work` until a signal cancels it. If the process still lives after the grace, it exits with 0."""
    with asyncio.Runner() as runner:
        loop = runner.get_loop()
        loop.set_default_executor(ThreadPoolExecutor(_THREADS))
        task = loop.create_task(work())
        _on_signal(lambda: loop.call_soon_threadsafe(task.cancel))
        with suppress(asyncio.CancelledError):
            loop.run_until_complete(task)


def _on_signal(stop: Callable[[], object]) -> None:
    heard, rung = socket.socketpair()
    rung.setblocking(False)
    signal.set_wakeup_fd(rung.fileno(), warn_on_full_buffer=False)
    for number in _SIGNALS:
        signal.signal(number, lambda *_: None)

    def listen() -> None:
        with heard, rung:
            while heard.recv(1)[0] not in _SIGNALS:
                pass
            with suppress(RuntimeError):  # the loop has closed already
                stop()
            time.sleep(_GRACE)
            os._exit(0)  # the store is as safe as after a kill

    threading.Thread(target=listen, name="signals", daemon=True).start()
