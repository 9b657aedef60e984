"""Child processes that miss the terminal's Ctrl-C and end with their input. ProcessPoolExecutor gives neither.

`Child` calls our own functions in one, within limits. Site scripts speak JSON, and use only the process groups.
"""

import atexit
import faulthandler
import os
import pickle
import signal
import subprocess
import sys
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, closing, contextmanager, suppress
from pathlib import Path
from typing import IO, TYPE_CHECKING, Any, NoReturn, TypeVar

if TYPE_CHECKING:
    from asyncio.subprocess import Process

T = TypeVar("T")

_READY = b"newsbeat is ready\n"  # a sitecustomize may have printed before it
_WATCH_EVERY = 0.02  # seconds
_CREATE_NEW_PROCESS_GROUP, _QUERY_LIMITED_INFORMATION = 0x200, 0x1000
_EXTENDED_LIMIT_INFORMATION, _LIMIT_PROCESS_MEMORY, _KILL_ON_JOB_CLOSE = 9, 0x100, 0x2000

# Arguments for subprocess.
OWN_GROUP: dict[str, Any] = (
    {"creationflags": _CREATE_NEW_PROCESS_GROUP} if sys.platform == "win32" else {"start_new_session": True}
)
# In a child, what its calls keep open. It is closed when the input ends.
RESOURCES = ExitStack()


class ChildError(Exception):
    """The child died, or the function raised an error."""


class Child:
    """A Python process that takes one call at a time, and lasts until a call fails.

    `memory` is in bytes. With `quiet`, its standard error is discarded. Raises OSError if none can be started.
    """

    def __init__(self, memory: int | None = None, *, quiet: bool = True) -> None:
        self.memory, self._ready, self._late = memory, False, False
        path = [*map(str, filter(None, sys.path)), str(Path(__file__).parents[1])]
        self._process = subprocess.Popen(
            [_interpreter(), "-Pc", f"from {__name__} import serve; serve({memory})"],
            bufsize=0,  # buffers have locks, which a fork of the host program might find taken
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL if quiet else None,
            env=os.environ | {"PYTHONPATH": os.pathsep.join(path)},
            **OWN_GROUP,
        )
        assert self._process.stdin and self._process.stdout
        self._input, self._output = self._process.stdin, self._process.stdout

    @property
    def is_alive(self) -> bool:
        return self._process.poll() is None

    def call(
        self, function: Callable[..., T], *arguments: object, timeout: float | None = None, cpu: float | None = None
    ) -> T:
        """Raises TimeoutError after `timeout` seconds or `cpu` seconds of CPU time, MemoryError, or ChildError.

        The function, its arguments and its result are pickled.
        """
        try:
            with _after(timeout, self._time_out):
                answer: T | Exception = self._exchange(pickle.dumps((function, arguments)), timeout, cpu)
            if isinstance(answer, Exception):
                raise answer
            return answer
        except BaseException:
            self.kill()
            self.close()
            raise

    def kill(self) -> None:
        """From any thread. A call in flight raises ChildError."""
        self._process.kill()

    def close(self) -> None:
        """Ends its input, and waits for it to end. Not during a call."""
        self._input.close()
        self._output.close()
        self._process.wait()

    def _time_out(self) -> None:
        self._late = True
        self.kill()

    def _exchange(self, call: bytes, timeout: float | None, cpu: float | None) -> Any:
        try:
            with open(self._output.fileno(), "rb", closefd=False) as answers:
                self._ready = self._ready or any(line.endswith(_READY) for line in answers)
                if self._ready:
                    _send(self._input, (call, timeout, cpu))
                    return pickle.load(answers)
        except (OSError, EOFError, pickle.UnpicklingError):
            pass
        if self._late:
            return TimeoutError()
        return ChildError(f"status {self._process.wait()}")


async def call_in_child(
    function: Callable[..., T], *arguments: object, memory: int | None = None, timeout: float | None = None
) -> T:
    """One call in a child of its own. However it ends, by cancellation too, the child has been waited for."""
    import asyncio
    from concurrent.futures import ThreadPoolExecutor

    def call() -> T:
        with closing(child):
            return child.call(function, *arguments, timeout=timeout)

    # It is closed here too, since a call that is cancelled early never begins.
    with closing(Child(memory)) as child, ThreadPoolExecutor(1) as thread:
        try:
            return await asyncio.wrap_future(thread.submit(call))
        finally:
            child.kill()


class ChildKeeper:
    """Keeps a child from call to call, for the life of the process. A fork does not inherit it."""

    def __init__(self) -> None:
        self._one_call = threading.Lock()  # each may take much memory
        self._child: Child | None = None
        atexit.register(self.end_child)
        if hasattr(os, "register_at_fork"):
            os.register_at_fork(after_in_child=self.after_fork)

    def end_child(self) -> None:
        child, self._child = self._child, None
        if child:
            child.kill()
            child.close()

    def after_fork(self) -> None:
        """The child still serves the parent. Only our copies of its pipes are closed."""
        child, self._child, self._one_call = self._child, None, threading.Lock()
        if child:
            child.close()


def _interpreter() -> str:
    """In a frozen or embedding program, `sys.executable` is that program, which must not be started again."""
    if getattr(sys, "frozen", False):
        raise OSError("a frozen program has no Python to start")
    if Path(sys.executable or "").name.lower().startswith("python"):
        return sys.executable
    name = "python.exe" if sys.platform == "win32" else "bin/python{}.{}".format(*sys.version_info)
    return str(Path(sys.base_exec_prefix, name))


@contextmanager
def _after(seconds: float | None, action: Callable[[], None]) -> Iterator[None]:
    timer = threading.Timer(seconds or 0, action)
    timer.daemon = True
    if seconds is not None:
        timer.start()
    try:
        yield
    finally:
        timer.cancel()


def _send(pipe: IO[bytes], message: object) -> None:
    rest = memoryview(pickle.dumps(message))
    while rest:
        rest = rest[os.write(pipe.fileno(), rest) :]


def serve(memory: int | None) -> None:
    """The child's side of `Child`."""
    lead_group(memory)
    with os.fdopen(os.dup(1), "wb", 0) as answers, Path(os.devnull).open("wb") as nowhere, RESOURCES:
        os.dup2(nowhere.fileno(), 1)  # so that no print is taken for an answer
        with suppress(OSError, EOFError, pickle.UnpicklingError):  # the parent is gone
            answers.write(_READY)
            while True:
                call, timeout, cpu = pickle.load(sys.stdin.buffer)
                if timeout:  # this ends even a stuck child whose parent was killed
                    faulthandler.dump_traceback_later(2 * timeout, exit=True, file=nowhere)
                with _watchdog(cpu, memory, answers):
                    answer = _answer_to(call)
                faulthandler.cancel_dump_traceback_later()
                _send(answers, answer)


def _answer_to(call: bytes) -> object:
    try:
        function, arguments = pickle.loads(call)
        return function(*arguments)
    except MemoryError:
        return MemoryError()
    except Exception as error:  # not every error can be pickled
        return ChildError(f"{type(error).__name__}: {error}")


@contextmanager
def _watchdog(cpu: float | None, memory: int | None, answers: IO[bytes]) -> Iterator[None]:
    """Answers in place of a call that passes a limit, and exits. Native code must release the GIL, as lexbor does."""
    if not (cpu or (memory and _unlimited_memory())):  # each look takes the GIL from the call
        yield
        return
    done, began = threading.Event(), time.process_time()

    def watch() -> None:
        while not done.wait(_WATCH_EVERY):
            slow = cpu and time.process_time() - began > cpu
            if slow or (memory and _unlimited_memory() > memory):
                with suppress(OSError):
                    _send(answers, TimeoutError() if slow else MemoryError())
                os._exit(1)

    threading.stack_size(1 << 20)  # it counts as memory, and the default may be huge
    (watcher := threading.Thread(target=watch)).start()
    threading.stack_size(0)
    try:
        yield
    finally:
        done.set()
        watcher.join()


def _unlimited_memory() -> int:
    """The peak in bytes on macOS, which enforces no limit on memory. Elsewhere 0."""
    if sys.platform == "darwin":
        import resource

        return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    return 0


def lead_group(memory: int | None = None) -> None:
    """A child calls this first. On Windows, what it starts from then on ends when it does, however it ends."""
    if sys.platform == "win32":
        import ctypes

        kernel = ctypes.WinDLL("kernel32")
        kernel.CreateJobObjectW.restype = ctypes.c_void_p
        job = ctypes.c_void_p(kernel.CreateJobObjectW(None, None))  # its only handle, which the process's end closes
        # JOBOBJECT_EXTENDED_LIMIT_INFORMATION: the flags follow two 64-bit times, and four sizes end it.
        limits = (ctypes.c_size_t * (18 if sys.maxsize > 2**32 else 28))()
        limits[16 // ctypes.sizeof(ctypes.c_size_t)] = _KILL_ON_JOB_CLOSE | (_LIMIT_PROCESS_MEMORY if memory else 0)
        limits[-4] = memory or 0
        kernel.SetInformationJobObject(job, _EXTENDED_LIMIT_INFORMATION, limits, ctypes.sizeof(limits))
        kernel.AssignProcessToJobObject(job, ctypes.c_void_p(kernel.GetCurrentProcess()))
    elif memory:
        import resource

        # RLIMIT_AS would count mapped files too, and a locale archive alone can be 200 MB.
        for kind, limit in ((resource.RLIMIT_CORE, 0), (resource.RLIMIT_DATA, memory)):
            with suppress(OSError, ValueError):
                resource.setrlimit(kind, (limit, limit))


def kill_group(child: "Process") -> None:
    """Kills a child that was started with OWN_GROUP, and what it has started."""
    with suppress(ProcessLookupError, PermissionError):
        if not _killed_group(child.pid):
            child.terminate()  # on Windows it cannot be caught


def kill_process(pid: int, *, group: bool = False) -> None:
    """Kills a process that a child has started. With `group`, also the group that it leads, if any."""
    with suppress(OSError):
        if group:
            _killed_group(pid)
    with suppress(OSError):
        os.kill(pid, getattr(signal, "SIGKILL", signal.SIGTERM))


def private_memory(pid: int) -> int:
    """The bytes that a process holds, less mapped files. 0 if it has ended."""
    import ctypes

    if sys.platform == "win32":
        kernel = ctypes.WinDLL("kernel32")
        kernel.OpenProcess.restype = ctypes.c_void_p
        process = ctypes.c_void_p(kernel.OpenProcess(_QUERY_LIMITED_INFORMATION, False, pid))
        # PROCESS_MEMORY_COUNTERS: the commit charge and its peak end it.
        counters = (ctypes.c_size_t * (9 if sys.maxsize > 2**32 else 10))()
        kernel.K32GetProcessMemoryInfo(process, counters, ctypes.sizeof(counters))
        kernel.CloseHandle(process)
        return int(counters[-2])
    if sys.platform == "darwin":
        usage = (ctypes.c_uint64 * 12)()  # rusage_info_v0, whose tenth word is the physical footprint
        ctypes.CDLL(None).proc_pid_rusage(pid, 0, usage)
        return int(usage[9])
    try:
        lines = Path(f"/proc/{pid}/status").read_bytes().splitlines()
    except OSError:
        return 0
    return sum(int(line.split()[1]) for line in lines if line.startswith((b"RssAnon", b"RssShmem", b"VmSwap"))) << 10


def exit_with_group() -> NoReturn:
    """The same from within the child, on any thread."""
    _killed_group(os.getpid())
    os._exit(1)


def _killed_group(leader: int) -> bool:
    if hasattr(os, "killpg") and hasattr(signal, "SIGKILL"):
        os.killpg(leader, signal.SIGKILL)
        return True
    return False
