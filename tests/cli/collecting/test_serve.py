import signal
import socket
from urllib.parse import urlsplit

import pytest

from support.command import patch_commands
from support.served import address_of, ask
from support.web import eventually


@pytest.fixture
def taken():
    with socket.create_server(("127.0.0.1", 0)) as other:
        yield other.getsockname()[1]


@pytest.mark.parametrize("command", ["run", "serve"])
def test_sigterm_ends_it_with_connections_open(newsbeat, command):
    url = address_of(process := newsbeat.start(command, "--listen", "0"))
    with socket.create_connection(("127.0.0.1", urlsplit(url).port)) as half:
        half.sendall(b"GET / HTTP/1.1\r\n")
        assert ask(url, "/healthz").status == 200
        process.send_signal(signal.SIGTERM)
        assert process.wait(15) == 0
    newsbeat.finish(process)


def test_run_serves_what_it_collects(newsbeat, new_paper):
    newsbeat.site("daily", new_paper(3).url)
    url = address_of(newsbeat.start("run", "--listen", "0"))
    eventually(lambda: 'newsbeat_rounds_total{outcome="ok"} 1.0' in ask(url, "/metrics").text)
    assert len(ask(url, "/api/articles").json()["items"]) == 3


def test_serve_follows_the_site_files_and_needs_none_of_their_secrets(newsbeat):
    url = address_of(newsbeat.start("serve", "--listen", "0"))
    newsbeat.site("daily", "https://example.org/", 'cookies = {id = "${NOT_SET}"}')
    eventually(lambda: [each["state"] for each in ask(url, "/api/sites").json()["items"]] == ["ok"])
    assert not list(newsbeat.home.glob("*.db"))


@pytest.mark.parametrize("command", ["run", "serve"])
def test_a_port_that_was_asked_for_and_is_taken_is_fatal(newsbeat, taken, command):
    assert f"Cannot listen on 127.0.0.1:{taken}" in newsbeat(command, "--listen", taken, status=1).stderr


def test_run_goes_on_collecting_when_the_default_port_is_taken(newsbeat, new_paper, taken, monkeypatch):
    patch_commands(monkeypatch, "newsbeat.sites.config._endpoints._DEFAULT_PORT", str(taken))
    monkeypatch.delenv("NEWSBEAT_LISTEN")
    newsbeat.site("daily", new_paper(3).url)
    process = newsbeat.start("run")
    eventually(lambda: len(newsbeat.export()) == 3)
    process.send_signal(signal.SIGTERM)
    assert "goes on without the dashboard" in newsbeat.finish(process).stderr


def test_serve_cannot_be_off(newsbeat):
    assert "--listen 8477" in newsbeat("serve", status=2).stderr
