"""newsbeat listens on every address, and is visited from another host over plain HTTP.

A browser sends no Sec-Fetch headers there, so the guard has only Origin to go by.
"""

import shlex
import shutil
import subprocess
from contextlib import closing
from types import SimpleNamespace

import pytest

from support.networks import SERVER, Network
from support.served import Running
from support.servers import require
from support.tabs import QUIET, Tabs

TOKEN = "the-token-that-only-reads"
URL = f"http://{SERVER}:8477"


@pytest.fixture
def network():
    with closing(Network()) as made:
        yield made


@pytest.fixture
def listening(newsbeat, network, monkeypatch):
    monkeypatch.setenv("NEWSBEAT_TOKEN", TOKEN)
    newsbeat.site("daily", f"{URL}/healthz", "paused = true\n")
    yield (running := Running(newsbeat, "0.0.0.0:8477", network.server))
    running.stop()


def status(network, address, *flags):
    """0 if nothing answers."""
    require("curl")
    command = [*network.visitor, "curl", "--silent", "--write-out", "\n%{http_code}", *flags, address]
    return int(subprocess.run(command, capture_output=True, text=True).stdout.rpartition("\n")[2])


def test_by_default_no_other_host_reaches_it_and_opening_up_needs_a_token(newsbeat, network):
    refused = newsbeat.finish(newsbeat.start("run", "--listen", "0.0.0.0:8477", within=network.server), status=2)
    assert "needs a token" in refused.stderr
    running = Running(newsbeat, "8477", network.server)
    assert status(network, f"{URL}/healthz") == 0
    running.stop()


def test_another_host_reads_with_the_token_and_changes_with_the_key_alone(listening, network):
    token, key = ("--user", f"me:{TOKEN}"), ("--header", f"Authorization: {listening.key['Authorization']}")
    assert [status(network, URL + path) for path in ("/healthz", "/", "/api/sites")] == [200, 401, 401]
    assert status(network, f"{URL}/api/sites", *token) == 200
    assert status(network, f"{URL}/api/sites", *token, "--header", "Host: other.example") == 421
    removal = (f"{URL}/api/sites/daily", "--request", "DELETE")
    for flags in ((), token, (*key, "--header", f"Origin: http://{SERVER}")):
        assert status(network, *removal, *flags) == 403
    assert (listening.home / "sites" / "daily.toml").exists()
    assert status(network, *removal, *key) == 204
    assert not (listening.home / "sites" / "daily.toml").exists()


def test_the_owner_s_browser_on_another_host(listening, network, browser, tmp_path):
    assert listening.sign_in_link().startswith("http://127.0.0.1:8477/")
    program = tmp_path / "chromium"
    program.write_text(f'#!/bin/sh\nexec {shlex.join([*network.visitor, shutil.which("chromium")])} "$@"\n')
    program.chmod(0o700)
    server = SimpleNamespace(url=URL, sign_in_link=lambda: listening.sign_in_link("--url", URL))
    with closing(browser.browser_type.launch(executable_path=program, args=QUIET)) as far, closing(Tabs(far)) as tabs:
        tab = tabs.open(server, "/sites/daily", owner=True)
        tab.get_by_role("button", name="Resume").click()
        tab.get_by_role("button", name="Pause").wait_for()
    assert "paused" not in (listening.home / "sites" / "daily.toml").read_text()
