import asyncio
import os
import signal
import subprocess
import sys
import time
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import closing

import pytest

from newsbeat._processes import Child, ChildError, call_in_child

from support.web import eventually


@pytest.fixture
def child():
    with closing(Child(100_000_000)) as started:
        yield started


def test_one_process_takes_call_after_call_outside_the_terminal_s_group(child):
    assert child.call(os.getpid) == child.call(os.getpgrp) != os.getpgrp()
    assert child.call(bytes.upper, b"a" * 3_000_000) == b"A" * 3_000_000


def test_what_it_prints_is_not_taken_for_an_answer(tmp_path, monkeypatch):
    (tmp_path / "sitecustomize.py").write_text("print('hello', end='', flush=True)")
    monkeypatch.syspath_prepend(tmp_path)
    with closing(Child()) as child:
        assert child.call(os.write, 1, b"noise") == 5


@pytest.mark.parametrize(
    ("call", "limits", "error", "words"),
    [
        ((time.sleep, 600), {"timeout": 0.5}, TimeoutError, None),
        ((exec, "while True: pass"), {"cpu": 0.1}, TimeoutError, None),
        ((bytearray, 200_000_000), {}, MemoryError, None),
        ((int, "x"), {}, ChildError, "ValueError: invalid literal"),
        ((signal.raise_signal, signal.SIGKILL), {}, ChildError, "status -9"),
    ],
)
def test_a_call_that_fails_says_how_and_ends_the_child(child, call, limits, error, words):
    with pytest.raises(error, match=words):
        child.call(*call, **limits)
    assert not child.is_alive


def test_waiting_is_not_cpu_time(child):
    assert child.call(time.sleep, 0.3, cpu=0.2) is None


@pytest.mark.parametrize("last", ["pass", "child.call(eval, stuck, timeout=2)"], ids=["idle", "stuck"])
def test_it_does_not_outlive_a_killed_parent(last):
    program = (
        "import os; from newsbeat._processes import Child\n"
        "child = Child(quiet=False); child.call(int)\n"
        "stuck = '__import__(\"os\").kill(%d, 9) or sum(range(10**11))' % os.getpid()\n"
        f"{last}\nos.kill(os.getpid(), 9)"
    )
    # The child shares the pipe of standard error, so this returns when both have ended.
    ended = subprocess.run([sys.executable, "-c", program], capture_output=True, timeout=60)
    assert (ended.returncode, ended.stderr) == (-signal.SIGKILL, b"")


def test_a_program_that_embeds_python_is_not_started_again(monkeypatch):
    monkeypatch.setattr(sys, "executable", "/absent/uwsgi")
    with closing(Child()) as child:
        assert child.call(abs, -1) == 1
    monkeypatch.setattr(sys, "frozen", True, raising=False)
    with pytest.raises(OSError, match="frozen"):
        Child()


@pytest.fixture
def started(monkeypatch):
    processes, start = [], subprocess.Popen
    monkeypatch.setattr(
        subprocess, "Popen", lambda *given, **more: processes.append(start(*given, **more)) or processes[-1]
    )
    return processes


async def test_the_child_of_a_single_call_ends_by_itself(started):
    assert await call_in_child(os.getpid) == started[0].pid
    assert started[0].returncode == 0


@pytest.mark.parametrize("begins", [True, False])
async def test_a_cancelled_call_leaves_no_process_and_no_pipe(started, monkeypatch, tmp_path, begins):
    if not begins:
        monkeypatch.setattr(ThreadPoolExecutor, "submit", lambda *_: Future())
    source = f"import os, time; os.mkdir({str(tmp_path / 'begun')!r}); time.sleep(600)"
    call = asyncio.create_task(call_in_child(exec, source))
    await asyncio.sleep(0)
    if begins:
        await asyncio.to_thread(eventually, (tmp_path / "begun").exists)
    call.cancel()
    with pytest.raises(asyncio.CancelledError):
        await call
    assert started[0].returncode is not None and started[0].stdin.closed and started[0].stdout.closed
