import shutil

import pytest

from support.served import Running, Served
from support.servers import require
from support.tabs import QUIET, Tabs


@pytest.fixture
def serve(tmp_path, clock):
    """Takes the text of newsbeat.toml, a `schedule`, a `token` and further `hosts`."""
    started = []

    def start(settings="", **options):
        home = tmp_path / f"served{len(started)}"
        home.mkdir()
        (home / "newsbeat.toml").write_text(settings)
        started.append(Served(home, clock, **options))
        return started[-1]

    yield start
    for each in started:
        each.stop()


@pytest.fixture
def served(serve):
    return serve()


@pytest.fixture
def running(newsbeat, address):
    """`newsbeat run` on an empty home, with each kind of store."""
    store = f'store = "{address}"\n' if isinstance(address, str) else ""
    (newsbeat.home / "newsbeat.toml").write_text(f"{store}[defaults]\ndelay = 0\n")
    yield (started := Running(newsbeat))
    started.stop()


@pytest.fixture(scope="module")
def browser():
    require("chromium", "playwright")
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=shutil.which("chromium"), args=QUIET)


@pytest.fixture
def tabs(browser):
    yield (opened := Tabs(browser))
    opened.close()
