"""Tunes the process and stops it on a signal. That is a command's business: a library must not touch these settings."""

import asyncio
import gc
import os
import signal
import socket
import sys
import threading
import time
from collections.abc import Callable, Coroutine
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from functools import cache

_M_TRIM_THRESHOLD, _M_MMAP_THRESHOLD = -1, -3
_OPEN_FILES = 4096
_BETWEEN_TRIMS = 5  # seconds
_SIGNALS = (signal.SIGINT, signal.SIGTERM)
_GRACE = 4.0  # seconds from the signal to a service's exit, whatever it is stuck in
_THREADS = 64  # name lookups run in them, and a few that hang must not hold up the others


def tune_process(*, one_round: bool = False) -> None:
    """A command that ends after one round looks for garbage less often than one that lives for months."""
    gc.set_threshold(100_000 if one_round else 20_000, 20, 20)
    if sys.platform != "win32":
        import resource

        soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
        if 0 <= soft < _OPEN_FILES:
            with suppress(OSError, ValueError):
                resource.setrlimit(resource.RLIMIT_NOFILE, (_OPEN_FILES if hard < 0 else min(_OPEN_FILES, hard), hard))
    if sys.platform == "linux":
        # glibc otherwise hands each page's memory back to the kernel, and faults it in again for the next page.
        with suppress(ImportError, OSError, AttributeError):
            import ctypes

            mallopt = ctypes.CDLL(None).mallopt
            mallopt(_M_TRIM_THRESHOLD, 32 << 20)
            mallopt(_M_MMAP_THRESHOLD, 4 << 20)


@cache
def hand_back_spare_memory() -> None:
    """For a service. glibc keeps the gaps in its heap, so the process would stay as large as in its busiest moment."""
    if sys.platform == "linux":
        with suppress(ImportError, OSError, AttributeError):
            import ctypes

            threading.Thread(target=_keep_trimming, args=[ctypes.CDLL(None).malloc_trim], daemon=True).start()


def _keep_trimming(trim: Callable[[int], int]) -> None:
    while True:
        time.sleep(_BETWEEN_TRIMS)
        trim(0)


def run_until_stopped(work: Coroutine[object, object, None]) -> int:
    """0 if `work` ran to its end. Ctrl-C or SIGTERM cancels it, and gives the exit status for that signal."""

    async def guarded() -> int:
        asyncio.get_running_loop().set_default_executor(ThreadPoolExecutor(_THREADS))
        task, received = asyncio.ensure_future(work), []

        def stop(number: int) -> None:
            received.append(number)
            task.cancel()

        for number in _SIGNALS:
            with suppress(NotImplementedError, RuntimeError):  # on Windows, and outside the main thread
                asyncio.get_running_loop().add_signal_handler(number, stop, number)
        try:
            await task
        except asyncio.CancelledError:
            if not received:
                raise
        return 128 + received[0] if received else 0

    gc.freeze()  # what was loaded so far stays to the end
    try:
        return asyncio.run(guarded())
    except KeyboardInterrupt:
        return 128 + signal.SIGINT


def run_service(work: Callable[[], Coroutine[object, object, None]]) -> None:
    """Runs `work` until a signal cancels it. If the process still lives after the grace, it exits with 0."""
    with asyncio.Runner() as runner:
        loop = runner.get_loop()
        loop.set_default_executor(ThreadPoolExecutor(_THREADS))
        task = loop.create_task(work())
        _on_signal(lambda: loop.call_soon_threadsafe(task.cancel))
        with suppress(asyncio.CancelledError):
            loop.run_until_complete(task)


def _on_signal(stop: Callable[[], object]) -> None:
    """Neither a name lookup nor SQLite's wait for a lock can be interrupted, and the second keeps Python's signal
    handlers from running. So a thread of its own hears the signal.
    """
    reader, writer = socket.socketpair()
    writer.setblocking(False)
    signal.set_wakeup_fd(writer.fileno(), warn_on_full_buffer=False)
    for number in _SIGNALS:
        signal.signal(number, lambda *_: None)

    def listen() -> None:
        with reader, writer:
            while reader.recv(1)[0] not in _SIGNALS:
                pass
            with suppress(RuntimeError):  # the loop has closed already
                stop()
            time.sleep(_GRACE)
            os._exit(0)  # the store is as safe as after a kill

    threading.Thread(target=listen, name="signals", daemon=True).start()
