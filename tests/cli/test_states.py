"""`status`, the API, the metrics and the dashboard agree, whatever goes wrong beside the sites."""

import json
import re
import resource
import signal
import sqlite3
from contextlib import closing, contextmanager

import pytest

from support.command import patch_commands
from support.served import address_of, ask
from support.web import Answer, eventually

SETTINGS = "[defaults]\ndelay = 0\n"


def in_status(newsbeat):
    (report,) = json.loads(newsbeat("status", "--json").stdout)["sites"]
    return report


def on_the_web(url):
    (counted,) = re.findall(r'newsbeat_sites\{state="(\w+)"\} 1', ask(url, "/metrics").text)
    pages = (
        re.search(r'class="badge .*</svg>\s*(\w+)', ask(url, path).text)[1].lower() for path in ("/", "/sites/daily")
    )
    listed, alone = ask(url, "/api/sites").json()["items"][0], ask(url, "/api/sites/daily").json()
    return {counted, *pages, listed["state"], alone["state"]}


def becomes(state, newsbeat, *urls):
    eventually(lambda: all(on_the_web(url) == {state} for url in urls) and in_status(newsbeat)["state"] == state)


@pytest.fixture
def paper(newsbeat, new_paper):
    paper = new_paper(2)
    newsbeat.site("daily", paper.url, "every = 0.2")
    newsbeat("collect")
    return paper


@pytest.fixture
def notifications(newsbeat, new_host):
    host, notifications = new_host(), []
    host.pages["/"] = lambda asked: notifications.append(json.loads(asked.body)["title"]) or Answer()
    (newsbeat.home / "newsbeat.toml").write_text(f'{SETTINGS}[alerts]\nnotify = ["json://{host.name}:{host.port}/"]\n')
    return notifications


@pytest.mark.parametrize("service", ["run", "serve"])
def test_a_file_that_breaks_fails_its_sites_everywhere_until_it_is_mended(newsbeat, paper, service):
    url = address_of(newsbeat.start(service, "--listen", "0"))
    for name, text in (("sites/daily.toml", "dealy = 1"), ("sites/daily.py", "def ("), ("newsbeat.toml", "evry = 1")):
        file = newsbeat.home / name
        good = file.read_text() if file.exists() else ""
        file.write_text(f"{good}\n{text}\n")
        becomes("failing", newsbeat, url)
        assert file.name in ask(url, "/api/sites/daily").json()["error"] and file.name in ask(url, "/").text
        file.write_text(good)
        becomes("ok", newsbeat, url)


def test_a_secret_that_the_collector_lacks_shows_in_other_processes(newsbeat, paper):
    process = newsbeat.start("run", "--listen", "0")
    urls = address_of(process), address_of(newsbeat.start("serve", "--listen", "0"))
    newsbeat.site("daily", paper.url, 'cookies = {id = "${NOT_SET}"}')
    becomes("failing", newsbeat, *urls)
    assert "NOT_SET" in in_status(newsbeat)["error"]
    process.send_signal(signal.SIGTERM)
    newsbeat.finish(process)
    assert in_status(newsbeat)["state"] == "ok"


@contextmanager
def no_room(newsbeat, process):
    if not hasattr(resource, "prlimit"):
        pytest.skip("needs a limit on another process")
    before = resource.prlimit(process.pid, resource.RLIMIT_FSIZE)
    resource.prlimit(process.pid, resource.RLIMIT_FSIZE, (0, before[1]))
    yield
    resource.prlimit(process.pid, resource.RLIMIT_FSIZE, before)


@contextmanager
def room_for_small_writes(newsbeat, process=None):
    with closing(sqlite3.connect(newsbeat.home / "newsbeat.db", timeout=30)) as database:
        database.execute("CREATE TRIGGER full BEFORE INSERT ON articles BEGIN SELECT RAISE(FAIL, 'no room'); END")
        yield
        database.execute("DROP TRIGGER full")


@pytest.mark.parametrize("fault", [no_room, room_for_small_writes])
def test_a_store_that_cannot_be_written_is_told_once_and_shows_everywhere(
    newsbeat, paper, notifications, monkeypatch, fault
):
    shown = address_of(newsbeat.start("serve", "--listen", "0"))
    with monkeypatch.context() as patch:
        patch_commands(patch, "newsbeat.alerts.store_alarm._LASTING", "1")
        url = address_of(process := newsbeat.start("run", "--listen", "0"))
    with fault(newsbeat, process):
        paper.publish(2)
        eventually(lambda: notifications)
        becomes("failing", newsbeat, url, shown)
        assert newsbeat("status").stdout.count("The store cannot be written") == 1
        assert "newsbeat_store_writable 0" in ask(url, "/metrics").text and ask(url, "/healthz").status == 503
    becomes("ok", newsbeat, url, shown)
    eventually(lambda: len(notifications) > 1)
    assert (
        notifications == ["newsbeat: the store: it cannot be written", "newsbeat: the store: all clear"]
        and len(newsbeat.export()) == 4
    )


def test_collect_tells_of_it_once_however_often_it_fails(newsbeat, paper, notifications):
    paper.publish(2)
    with room_for_small_writes(newsbeat):
        for _ in range(2):
            newsbeat("collect", status=1)
        assert "no room" in in_status(newsbeat)["error"] and len(notifications) == 1
    newsbeat("collect")
    assert notifications[1:] == ["newsbeat: the store: all clear"] and in_status(newsbeat)["state"] == "ok"
    assert [json.loads(line)["kind"] for line in newsbeat("alerts", "--json").stdout.splitlines()] == [
        "alert",
        "all_clear",
    ]


def test_a_service_that_is_restarted_on_a_store_that_does_not_open_alerts_once(newsbeat, notifications):
    (newsbeat.home / "newsbeat.db").mkdir()
    for _ in range(2):
        newsbeat("run", status=1)
    assert notifications == ["newsbeat: the store: it cannot be written"]
