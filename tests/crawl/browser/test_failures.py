"""A page that misbehaves costs that page only, and the browser leaves nothing behind."""

import asyncio
import os
import signal
import subprocess
import sys
import tempfile
import threading
from pathlib import Path

import pytest

from newsbeat.crawl import Failure
from newsbeat.crawl.browser import _chromium, _pool

from support.apps import STORY, TEXT, app, descendants, living, plain, shown
from support.command import COMMAND
from support.servers import require
from support.web import eventually

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="it reads /proc")
on_the_module_s_loop = pytest.mark.asyncio(loop_scope="module")


def chromium_processes():
    """The browser's own comes first."""
    names = {pid: Path(f"/proc/{pid}/comm") for pid in descendants(os.getpid())}
    return [pid for pid, name in names.items() if name.exists() and name.read_text().startswith("chrom")]


@on_the_module_s_loop
async def test_a_page_that_hangs_costs_no_other_and_the_queue_is_no_page_s_timeout(render, host):
    def never(asked):
        host.stopped.wait()
        yield b""

    host.pages = {
        "/loop": app("for (;;) {}"),
        "/dialogs": app("show(); setTimeout(() => { for (;;) alert(1) }, 50)"),
        "/waits": app("fetch('/never')"),
        "/sound": app("show()"),
        "/never": never,
    }
    paths = ("/loop", "/dialogs", "/waits", "/sound")
    *errors, page = await asyncio.gather(*(render(host.url + path, timeout=3) for path in paths))
    assert [each.kind for each in errors] == [Failure.BROWSER, Failure.BROWSER, Failure.TIMEOUT]
    assert all(each.passing for each in errors) and TEXT in shown(page)


@on_the_module_s_loop
async def test_a_page_that_eats_memory_costs_no_other(render, host, monkeypatch):
    monkeypatch.setattr(_chromium, "MAX_MEMORY", 250 << 20)
    # Each stops by itself at about a gigabyte.
    host.pages = {
        "/heap": app("window.all = []; for (let n = 0; n < 1000; n++) all.push(Array(250000).fill(n))"),
        "/buffers": app("window.all = []; for (let n = 0; n < 100; n++) all.push(new Uint8Array(1e7).fill(1))"),
        "/dom": app("for (let n = 0; n < 1e4; n++) root.append(...Array.from({length: 1000}, () => new Comment()))"),
        "/sound": app("setTimeout(show, 500)"),
    }
    page, *errors = await asyncio.gather(*(render(host.url + each) for each in ("/sound", "/heap", "/buffers", "/dom")))
    assert [(each.kind, "memory" in each.reason) for each in errors] == [(Failure.BROWSER, True)] * 3
    assert TEXT in shown(page)


@on_the_module_s_loop
async def test_a_page_that_ends_the_whole_browser_costs_no_other(render, host):
    opened, killed = threading.Event(), threading.Event()

    def kill(asked):
        opened.wait(30)
        os.kill(chromium_processes()[0], signal.SIGKILL)
        killed.set()
        return plain("")

    def data(asked):
        opened.set()
        killed.wait(30)
        return plain(STORY)

    host.pages = {"/fatal": app("fetch('/kill')"), "/kill": kill, "/data": data}
    host.pages["/sound"] = app("fetch('/data').then(reply => reply.text()).then(show)")
    error, page = await asyncio.gather(render(host.url + "/fatal"), render(host.url + "/sound"))
    assert (error.kind, error.reason) == (Failure.BROWSER, "it crashed the browser") and TEXT in shown(page)


@on_the_module_s_loop
async def test_the_loss_of_the_driver_is_outlived_and_an_idle_browser_closes(render, host, monkeypatch):
    host.pages["/"] = app("show()")
    await render(host.url)
    os.kill(living()[chromium_processes()[0]], signal.SIGKILL)
    monkeypatch.setattr(_pool, "IDLE_TIMEOUT", 0.1)
    assert TEXT in shown(await render(host.url))
    await asyncio.to_thread(eventually, lambda: not chromium_processes())


@pytest.fixture
def scratch():
    """Its path is short, as Chromium makes a socket in it."""
    with tempfile.TemporaryDirectory() as folder:
        yield Path(folder)


def test_nothing_outlives_a_command_however_it_ends(host, scratch):
    require("chromium", "playwright")
    host.pages["/"] = app("navigator.sendBeacon('/x'); const ask = new XMLHttpRequest(); "
                          "ask.open('GET', '/begun', false); ask.send(); for (;;) {}")  # fmt: skip
    # The second clears away the profile that the first leaves, whose driver is killed with it.
    for kill, number in ((os.killpg, signal.SIGKILL), (os.kill, signal.SIGKILL), (os.killpg, signal.SIGINT)):
        host.asked.clear()
        with subprocess.Popen(
            [*COMMAND, "crawl", host.url, "--delay", "0", "--browser", "always"],
            env=os.environ | {"TMPDIR": str(scratch)},
            stderr=subprocess.PIPE,
            text=True,
            start_new_session=True,
        ) as command:
            try:
                eventually(lambda: "/begun" in host.paths, 60)
                started = descendants(command.pid)
            finally:
                kill(command.pid, number)
            said = command.communicate(timeout=30)[1]
        assert len(started) > 2
        eventually(lambda started=started: not living().keys() & started)
        assert "Error" not in said and "Traceback" not in said, said
    assert (command.returncode, list(scratch.iterdir())) == (130, [])
