"""Makes as sure as a writer can that its output has arrived."""

import os
import stat
import sys
from typing import BinaryIO

_LOOKS, _PAUSE = 300, 10  # milliseconds; a reader that is there after all these is taken to be merely slow


def hand_over(stream: BinaryIO) -> None:
    """Raises BrokenPipeError if the reader of a pipe ends with some of it unread."""
    stream.flush()
    mode = os.fstat(stream.fileno()).st_mode
    if stat.S_ISREG(mode):
        os.fsync(stream.fileno())
    elif stat.S_ISFIFO(mode):
        _wait_until_read(stream.fileno())


def _wait_until_read(pipe: int) -> None:
    """A short export fits into the pipe, so its writes succeed even if the reader fails before it reads any."""
    if sys.platform != "linux":
        return
    import fcntl
    import select
    import termios

    reader = select.poll()
    reader.register(pipe, select.POLLERR)
    for _ in range(_LOOKS):
        gone = reader.poll(_PAUSE)
        if not any(fcntl.ioctl(pipe, termios.FIONREAD, bytes(4))):
            return
        if gone:
            raise BrokenPipeError
