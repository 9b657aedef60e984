"""Child processes that miss the terminal's Ctrl-C, and that end together with all that they have started.

POSIX has process groups for both. Windows has groups for the first, and job objects for the second.
"""

import os
import signal
import sys
from contextlib import suppress
from typing import TYPE_CHECKING, Any, NoReturn

if TYPE_CHECKING:
    from asyncio.subprocess import Process

_CREATE_NEW_PROCESS_GROUP = 0x200
_EXTENDED_LIMIT_INFORMATION, _KILL_ON_JOB_CLOSE = 9, 0x2000

# Arguments for subprocess.
OWN_GROUP: dict[str, Any] = (
    {"creationflags": _CREATE_NEW_PROCESS_GROUP} if sys.platform == "win32" else {"start_new_session": True}
)


def lead_group() -> None:
    """A child calls this first. On Windows, what it starts from then on ends when it does, however it ends."""
    if sys.platform == "win32":
        import ctypes

        kernel = ctypes.WinDLL("kernel32")
        kernel.CreateJobObjectW.restype = ctypes.c_void_p
        job = ctypes.c_void_p(kernel.CreateJobObjectW(None, None))  # its only handle, which the process's end closes
        # JOBOBJECT_EXTENDED_LIMIT_INFORMATION, in which the flags follow two 64-bit times.
        limits = (ctypes.c_uint32 * (36 if sys.maxsize > 2**32 else 28))(0, 0, 0, 0, _KILL_ON_JOB_CLOSE)
        kernel.SetInformationJobObject(job, _EXTENDED_LIMIT_INFORMATION, limits, ctypes.sizeof(limits))
        kernel.AssignProcessToJobObject(job, ctypes.c_void_p(kernel.GetCurrentProcess()))


def kill_group(child: "Process") -> None:
    """Kills a child that was started with OWN_GROUP, and what it has started."""
    with suppress(ProcessLookupError, PermissionError):
        if not _killed_group(child.pid):
            child.terminate()  # on Windows it cannot be caught


def exit_with_group() -> NoReturn:
    """The same from within the child, on any thread."""
    _killed_group(os.getpid())
    os._exit(1)


def _killed_group(leader: int) -> bool:
    if hasattr(os, "killpg") and hasattr(signal, "SIGKILL"):
        os.killpg(leader, signal.SIGKILL)
        return True
    return False
