import signal
import sqlite3
import time
from contextlib import closing

import pytest

from support.command import patch_commands
from support.paper import as_html, story
from support.web import Answer, eventually


def read_until(process, text):
    lines = []
    while not lines or text not in lines[-1]:
        lines.append(process.stderr.readline())
        assert lines[-1], lines
    return lines


def stop(newsbeat, process, number=signal.SIGTERM):
    process.send_signal(number)
    process.wait(15)
    return newsbeat.finish(process).stderr


def test_it_waits_for_sites_and_logs_only_rounds_that_bring_something(newsbeat, new_paper):
    paper, process = new_paper(3), newsbeat.start("run")
    read_until(process, "no sites")
    newsbeat.site("daily", paper.url, "every = 0.05")
    read_until(process, "daily: 3 new")
    eventually(lambda: paper.host.paths.count("/") > 4)
    (report,) = paper.publish(1)
    (line,) = read_until(process, "daily: 1 new")
    assert report.title in line
    assert "Stopped" in stop(newsbeat, process)


def test_a_failure_is_told_once_and_so_is_the_recovery(newsbeat, new_paper):
    paper = new_paper(1)
    front, paper.host.pages["/"] = paper.host.pages["/"], Answer(status=403)
    newsbeat.site("daily", paper.url, "every = 0.02")
    process = newsbeat.start("run")
    eventually(lambda: paper.host.paths.count("/") > 3)
    paper.host.pages["/"] = front
    assert sum("daily failed" in line for line in read_until(process, "works again")) == 1


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM])
def test_a_signal_in_mid_request_ends_it_with_0_and_gives_the_leases_back(newsbeat, host, number):
    host.pages["/"] = lambda asked: host.stopped.wait(60) and ""
    newsbeat.site("daily", host.url)
    process = newsbeat.start("run")
    eventually(lambda: "/" in host.paths)
    stop(newsbeat, process, number)
    with closing(sqlite3.connect(newsbeat.home / "newsbeat.db")) as database:
        assert database.execute("SELECT holder FROM leases").fetchall() == [(None,), (None,)]


def test_a_hung_name_lookup_does_not_keep_it_alive(newsbeat, monkeypatch):
    hang = "lambda *_, **__: print('looking', file=sys.stderr, flush=True) or time.sleep(99)"
    patch_commands(monkeypatch, "socket.getaddrinfo", hang)
    newsbeat.site("daily", "http://localhost/")
    process = newsbeat.start("run")
    read_until(process, "looking")
    assert "Stopped" in stop(newsbeat, process)


def test_a_locked_store_does_not_keep_it_alive(newsbeat, new_paper):
    newsbeat.site("daily", new_paper(1).url, "every = 0.02")
    process = newsbeat.start("run")
    read_until(process, "1 new")
    with closing(sqlite3.connect(newsbeat.home / "newsbeat.db")) as database:
        database.execute("BEGIN IMMEDIATE")
        time.sleep(0.3)
        stop(newsbeat, process)


def test_a_locked_store_is_waited_out(newsbeat, new_paper, monkeypatch):
    patch_commands(monkeypatch, "newsbeat.cli.opening._SERVICE_LOCK_TIMEOUT", "0.1")
    paper = new_paper(1)
    newsbeat.site("daily", paper.url, "every = 0.02")
    process = newsbeat.start("run")
    read_until(process, "1 new")
    with closing(sqlite3.connect(newsbeat.home / "newsbeat.db")) as database:
        database.execute("BEGIN IMMEDIATE")
        read_until(process, "locked")
        paper.publish(2)
    assert any("The store works again" in line for line in read_until(process, "2 new"))


def test_a_fault_of_ours_costs_its_round_and_shows_in_the_status(newsbeat, new_paper, monkeypatch):
    fault = "lambda site, *rest: 1 / 0 if site.name == 'odd' else real(site, *rest)"
    patch_commands(monkeypatch, "newsbeat.service.jobs.run_round", fault)
    newsbeat.site("odd", new_paper(1).url)
    newsbeat.site("daily", new_paper(1).url)
    assert any("ZeroDivisionError" in line for line in read_until(newsbeat.start("run"), "daily: 1 new"))
    assert "odd: failing" in newsbeat("status", "odd").stdout


def test_a_second_run_doubles_no_round(newsbeat, new_paper):
    paper = new_paper(8)
    newsbeat.site("daily", paper.url, 'every = "1h"\ndelay = 0.2')
    processes = [newsbeat.start("run") for _ in range(2)]
    for process in processes:
        read_until(process, "Watching 1 site")
    eventually(lambda: len(paper.reports_asked) == 8)
    time.sleep(1)
    for process in processes:
        stop(newsbeat, process)
    assert paper.host.paths.count("/") == 1


def test_wrong_settings_end_it_at_once(newsbeat):
    (newsbeat.home / "newsbeat.toml").write_text('[defaults]\nevery = "0 0 31 4 *"')
    assert "never fires" in newsbeat("run", status=2).stderr


def test_an_edit_is_seen_at_its_recheck_time_though_no_round_is_due(newsbeat, new_paper):
    paper = new_paper(1)
    newsbeat.site("daily", paper.url, 'every = "1h"\nrecheck = [1, 2, 4]')
    pages, (report,) = paper.host.pages, paper.reports
    pages[report.path] = story(body=as_html(report.paragraphs))  # undated, since an old story is not rechecked
    process = newsbeat.start("run")
    read_until(process, "1 new")
    pages[report.path] = pages[report.path].replace(report.paragraphs[1], "The figure was later withdrawn in full.")
    read_until(process, "daily: 1 revised")
    assert paper.host.paths.count("/") == 1
